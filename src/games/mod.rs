//! The games, each with its rules, notation, evaluation and heuristics.

pub mod chess;
