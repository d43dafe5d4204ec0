//! The files in which players exchange games and positions.
//!
//! [`pgn`], [`sgf`] and [`ggf`] are syntax alone: they read and write a [`GameTree`] and check no move.
//! A game's [`Recorded`] turns such a tree into a [`Record`], whose moves are legal.

pub mod epd;
pub mod ggf;
mod items;
pub mod pgn;
mod picture;
mod record;
pub mod sgf;
mod suite;
#[cfg(test)]
pub mod tests;
mod tree;

pub use items::{Items, Sifter, items, map_in_parallel};
pub use picture::Picture;
pub use record::{Mark, Record, Recorded, SEAL_TAG, Source, Turn};
pub use suite::{Answer, Problem, problems};
pub use tree::{GameTree, Node, NodeId, Syntax};
