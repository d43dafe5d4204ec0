//! Sigmacut: a game engine on a Multi-ProbCut search that anyone can calibrate, audit and retrain.
//!
//! - [`Engine`] plays chess, Othello and Gomoku from Rust.
//! - [`Rules`] adds a game of your own, and [`run_game`] makes a whole program of it: a UCI engine with alpha-beta,
//!   Multi-ProbCut and Monte-Carlo tree search, and the tools that calibrate, analyse and rank it.
//! - [`run`] and [`run_engine`] are the `sigmacut` and `pbrain-sigmacut` programs.
//!
//! ```
//! use sigmacut::{Engine, Limit};
//!
//! let mut engine = Engine::othello();
//! while let Some(best) = engine.search(Limit::Nodes(200))?.first() {
//!     engine.play(&best.moves[0])?;
//! }
//! assert!(engine.result().is_some());
//! # Ok::<(), sigmacut::Error>(())
//! ```

// Each module imports only from those listed before it.
mod game;

mod io;

mod search;

mod formats;

mod games;

mod engine;

mod protocol;

mod learning;

mod league;

mod analysis;

mod custom;

mod library;

mod cli;

#[cfg(test)]
mod fuzz;

pub use cli::{run, run_engine, run_game};
pub use custom::{Ending, Rules};
pub use library::{Engine, Error, Limit, Line, Score};
