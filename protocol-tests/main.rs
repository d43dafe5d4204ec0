//! Tests of the real binary: the transcripts, what no transcript can say, and the subcommands.

mod client;
mod folder;
mod gomoku;
mod matches;
mod process;
mod ranking;
mod subcommands;
mod transcript;
