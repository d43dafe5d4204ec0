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

// A build with fewer games leaves some of the generic code unused.
#![cfg_attr(
    not(all(feature = "chess", feature = "othello", feature = "gomoku")),
    allow(dead_code, unused_imports)
)]

// Each module imports only from those listed before it, which `layout_tests` checks.
mod game;

mod io;

mod search;

mod formats;

mod engine;

mod training;

mod ranking;

mod analysis;

mod protocol;

mod tournament;

mod games;

mod api;

mod cli;

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod layout_tests;

pub use api::{Engine, Error, Limit, Line, Score};
pub use cli::{run, run_engine, run_game};
pub use games::custom::{Ending, Rules};
