//! The protocol's answers.

use crate::engine::options::MAX_THREADS;
use crate::engine::{DisplayedLine, Info};
use crate::games::gomoku::{Gomoku, Point, Size};

/// Yixin-Board offers a Hash of up to two to this power, in kilobytes.
const MAX_HASH_POWER: u32 = 24;

pub fn about() -> String {
    format!(r#"name="Sigmacut", version="{}", author="the Sigmacut developers""#, env!("CARGO_PKG_VERSION"))
}

pub fn capacities() -> String {
    format!("MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}\nMESSAGE INFO MAX_HASH_SIZE {MAX_HASH_POWER}")
}

pub fn forbidden(game: &Gomoku) -> String {
    let digits: String =
        game.forbidden_points().map(Point::coordinates).map(|(x, y)| format!("{x:02}{y:02}")).collect();
    format!("FORBID {digits}.")
}

/// A message for each line.
pub fn progress(info: &Info) -> String {
    let Info { depth, selective_depth, nodes, elapsed, .. } = info;
    let message = |(line, number): (&DisplayedLine, usize)| {
        let place = if info.lines.len() > 1 { format!("line {number} ") } else { String::new() };
        let points =
            line.moves.iter().filter_map(|name| Point::named(name, Size::LARGEST)).map(Point::numbers);
        let (score, time, moves) = (line.score, elapsed.as_millis(), points.collect::<Vec<_>>().join(" "));
        format!(
            "MESSAGE {place}depth {depth}-{selective_depth} score {score} nodes {nodes} time {time} pv {moves}"
        )
    };
    info.lines.iter().zip(1..).map(message).collect::<Vec<_>>().join("\n")
}
