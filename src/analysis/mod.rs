//! What the engine says of positions and of whole games: as JSON, in annotations, in graphs and on a page.

mod annotation;
pub mod description;
mod graph;
mod page;
mod review;
mod summary;

pub use self::annotation::{annotate, annotate_as};
pub use self::graph::Graph;
pub use self::page::Page;
pub use self::review::{Review, Verdict};
pub use self::summary::Summary;
