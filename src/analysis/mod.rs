//! Reviews of whole games: their mistakes, their annotations and their graphs.

mod annotation;
mod graph;
mod review;

pub use self::annotation::annotate;
pub use self::graph::Graph;
pub use self::review::{Review, Verdict};
