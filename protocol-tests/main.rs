//! Tests of the real binary: the transcripts, what no transcript can say, and the subcommands.

mod analysis;
mod books;
mod client;
mod files;
mod folder;
mod gomoku;
mod gomoku_nets;
mod leagues;
mod machines;
#[cfg(unix)]
mod manual;
mod matches;
mod probcut;
mod process;
mod ranking;
mod reviews;
mod solving;
mod stress;
mod subcommands;
mod transcript;
mod tuning;
