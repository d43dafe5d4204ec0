//! Tests of the real binary: the transcripts, what no transcript can say, and the subcommands.

mod analysis;
mod client;
mod files;
mod folder;
mod gomoku;
mod machines;
#[cfg(unix)]
mod manual;
mod matches;
mod process;
mod ranking;
mod stress;
mod subcommands;
mod transcript;
mod tuning;
