//! Evaluations and self-play runs as terminal text, JSON and HTML.

mod advice;
mod answer;
mod caveats;
pub mod html;
pub mod json;
pub mod runs;
mod tables;
pub mod text;
mod words;

pub use self::words::percent;
