//! The Universal Chess Interface.
//!
//! vampirc-uci reads the simple commands and writes the replies. It is not given `position`, `go` or
//! `setoption`: it drops limits that come together, panics on `movestogo 300`, cuts move lists short
//! without a word, refuses Chess960 castling rights, and ends an option's name at the word "Value".

mod go;
mod input;
mod output;

pub use input::interpret;
pub use output::render;
