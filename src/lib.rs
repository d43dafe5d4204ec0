//! Sigmacut: a game engine on a Multi-ProbCut search that anyone can calibrate, audit and retrain.
//!
//! The supported surface is the `sigmacut` program, its options and its files; the library only runs it.
//! Each module below imports only from those listed before it.

mod game;

mod search;

mod games;

mod engine;

mod protocol;

mod learning;

mod league;

mod cli;

pub use cli::{run, run_engine};
