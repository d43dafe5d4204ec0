//! The arguments of `go`, in any order and any mix.

use std::time::Duration;

use super::complaint;
use crate::engine::{Command, Go};
use crate::search::{Limits, MAX_DEPTH};

const FLAGS: [&str; 3] = ["infinite", "ponder", "searchmoves"];
const NUMBERED: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate", "perft"];
/// Thirty years: longer times are cut to this, so that no sum of them overflows.
const MAX_MILLISECONDS: u64 = 1_000_000_000_000;
/// A line of rubbish gets no more complaints than this.
const MAX_COMPLAINTS: usize = 4;

/// Complaints about the words that make no sense, then the command that the others make.
pub fn parse(text: &str) -> Vec<Command> {
    let text = text.to_lowercase();
    let mut words = text.split_whitespace().peekable();
    let is_argument = |word: &&str| !FLAGS.contains(word) && !NUMBERED.contains(word);
    let (mut go, mut perft, mut faults) = (Go::default(), None, Vec::new());
    while let Some(word) = words.next() {
        match word {
            "infinite" => go.infinite = true,
            "ponder" => go.ponder = true,
            "searchmoves" => {
                go.only_moves.extend(std::iter::from_fn(|| words.next_if(is_argument)).map(str::to_owned))
            }
            _ if NUMBERED.contains(&word) => {
                let argument = words.next_if(is_argument).unwrap_or_default();
                match number(argument) {
                    Some(depth) if word == "perft" => perft = Some(narrow(depth)),
                    Some(value) => set_limit(&mut go, word, value),
                    None => faults.push(format!("go {word} takes a number, not {argument:?}")),
                }
            }
            _ => faults.push(format!("go: unknown word {word:?}")),
        }
    }
    // A client whose limit was lost will never send `stop`.
    let has_no_limit = go.limits == Limits::default() && go.remaining == [None; 2] && !go.infinite;
    let has_increment = go.increment != [Duration::ZERO; 2] || go.moves_to_go.is_some();
    if has_no_limit && (has_increment || !faults.is_empty()) {
        go.limits.move_time = Some(Duration::ZERO);
    }
    let command = perft.map_or_else(|| Command::Go(go.into()), Command::Perft);
    faults.into_iter().take(MAX_COMPLAINTS).map(complaint).chain([command]).collect()
}

/// The `go` that is answered at once.
pub fn at_once() -> Command {
    let limits = Limits { move_time: Some(Duration::ZERO), ..Limits::default() };
    Command::Go(Go { limits, ..Go::default() }.into())
}

/// A negative number counts as zero, a fraction is rounded down, and a huge number is as large as can be.
fn number(word: &str) -> Option<u64> {
    word.parse()
        .ok()
        .or_else(|| word.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value as u64))
}

fn narrow(value: u64) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}

fn set_limit(go: &mut Go, name: &str, value: u64) {
    let time = Duration::from_millis(value.min(MAX_MILLISECONDS));
    match name {
        "wtime" => go.remaining[0] = Some(time),
        "btime" => go.remaining[1] = Some(time),
        "winc" => go.increment[0] = time,
        "binc" => go.increment[1] = time,
        "movestogo" => go.moves_to_go = (value > 0).then(|| narrow(value)),
        "movetime" => go.limits.move_time = Some(time),
        "depth" => go.limits.depth = Some(value.min(MAX_DEPTH as u64) as i32),
        "nodes" => go.limits.nodes = Some(value),
        _ => go.limits.mate = Some(narrow(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Go {
        match parse(text).pop() {
            Some(Command::Go(go)) => *go,
            other => panic!("{other:?}"),
        }
    }

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn every_limit_survives_beside_every_other() {
        let go = read(
            "ponder wtime 1 btime 2 winc 3 binc 4 searchmoves e2e4 d2d4 movestogo 300 movetime 5 \
             infinite depth 1000 nodes 1000000000000 mate 999 ",
        );
        let limits = Limits {
            move_time: Some(ms(5)),
            depth: Some(MAX_DEPTH),
            nodes: Some(1_000_000_000_000),
            mate: Some(999),
            ..Limits::default()
        };
        let expected = Go {
            limits,
            remaining: [Some(ms(1)), Some(ms(2))],
            increment: [ms(3), ms(4)],
            moves_to_go: Some(300),
            only_moves: vec!["e2e4".into(), "d2d4".into()],
            lines: None,
            infinite: true,
            ponder: true,
            is_analysis: false,
            received: go.received,
        };
        assert_eq!(go, expected);
    }

    #[test]
    fn numbers_out_of_range_are_brought_into_it() {
        let go = read("wtime -50 btime 99999999999999999999999 movetime 2.5");
        assert_eq!(go.remaining, [Some(ms(0)), Some(ms(MAX_MILLISECONDS))]);
        assert_eq!(go.limits.move_time, Some(ms(2)));
    }

    #[test]
    fn a_bad_word_spoils_no_other_and_never_makes_a_search_endless() {
        assert_eq!(read("joho depth nodes 7").limits, Limits { nodes: Some(7), ..Limits::default() });
        assert_eq!(read("depth x").limits.move_time, Some(ms(0)));
        assert_eq!(read("").limits, Limits::default());
    }
}
