//! Text in and files out. Every file of a user's is read and written through here.

mod distinct;
mod interrupt;
mod lines;
mod lock;
pub mod markup;
mod output;
mod printable;
pub mod progress;
pub mod record_file;
mod seal;
pub mod stdout;
mod text;

pub use distinct::ensure_distinct;
pub use interrupt::{Interrupt, Interrupted};
pub use lines::{LineEnd, Lines};
pub use lock::{InUse, LockedFile};
pub use output::{Output, file_hash, sibling};
pub use printable::printable;
pub use seal::BLANK_SEAL;
#[cfg(test)]
pub use text::tests::as_people_save_it;
pub use text::{Text, line_at, read_bytes, read_text};
