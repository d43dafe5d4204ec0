//! The protocol's answers.

use crate::engine::bench::nodes_per_second;
use crate::engine::options::MAX_THREADS;
use crate::engine::{DisplayedLine, DisplayedScore, Info};
use crate::games::gomoku::{Gomoku, Point, Size};

/// Yixin-Board offers a Hash of up to two to this power, in kilobytes.
const MAX_HASH_POWER: u32 = 24;
const SHOWS_MARKS: u64 = 1;
const SHOWS_WIN_RATES: u64 = 2;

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

/// A message for each of the `count` best lines. With `labels_of` a board, points go by Yixin-Board's labels.
pub fn progress(info: &Info, count: usize, labels_of: Option<Size>) -> String {
    let Info { depth, selective_depth, nodes, elapsed, .. } = info;
    let message = |(line, number): (&DisplayedLine, usize)| {
        let place = if info.lines.len() > 1 { format!("line {number} ") } else { String::new() };
        let moves = labels_of.map_or_else(|| numbers(&line.moves), |size| labels(&line.moves, size));
        let (score, time) = (line.score, elapsed.as_millis());
        format!(
            "MESSAGE {place}depth {depth}-{selective_depth} score {score} nodes {nodes} time {time} pv {moves}"
        )
    };
    info.lines.iter().zip(1..=count).map(message).collect::<Vec<_>>().join("\n")
}

fn numbers(moves: &[String]) -> String {
    let points = moves.iter().filter_map(|name| Point::named(name, Size::LARGEST));
    points.map(Point::numbers).collect::<Vec<_>>().join(" ")
}

/// Yixin-Board sends a point as its row from the top and then its column.
fn labels(moves: &[String], size: Size) -> String {
    let points = moves.iter().filter_map(|name| Point::named(name, size)).map(Point::coordinates);
    let label = |(row, column)| Point::at(column, size.width() - 1 - row).name();
    points.map(label).collect::<Vec<_>>().join(" ")
}

/// What Yixin-Board draws of an iteration, in as much `detail` as it has asked for.
pub fn on_the_board(info: &Info, detail: u64) -> Vec<String> {
    let (mut said, first_move) =
        (Vec::new(), |line: &DisplayedLine| numbers(&line.moves[..line.moves.len().min(1)]));
    if detail & SHOWS_WIN_RATES != 0 {
        said.extend(info.lines.iter().enumerate().map(|(place, line)| block(info, place, line)));
    }
    if detail & SHOWS_MARKS != 0 {
        let lost = info.lines.iter().filter(|line| matches!(line.score, DisplayedScore::Mate(..=0)));
        said.push("MESSAGE REALTIME REFRESH".into());
        said.extend(lost.map(|line| format!("MESSAGE REALTIME LOST {}", first_move(line))));
        said.push(format!("MESSAGE REALTIME BEST {}", first_move(&info.lines[0])));
    }
    said
}

pub fn under_way(mv: &str, detail: u64) -> Option<String> {
    (detail & SHOWS_MARKS != 0).then(|| format!("MESSAGE REALTIME POS {}", numbers(&[mv.into()])))
}

fn block(info: &Info, place: usize, line: &DisplayedLine) -> String {
    // Its mates count in plies.
    let (evaluation, win_rate) = match line.score {
        DisplayedScore::Centipawns(lead) => {
            (lead.to_string(), 1.0 / (1.0 + 3_f64.powf(f64::from(-lead) / 100.0)))
        }
        DisplayedScore::Mate(moves @ 1..) => (format!("+M{}", 2 * moves - 1), 1.0),
        DisplayedScore::Mate(moves) => (format!("-M{}", -2 * moves), 0.0),
    };
    let fields = [
        ("PV", place.to_string()),
        ("NUMPV", info.lines.len().to_string()),
        ("DEPTH", info.depth.to_string()),
        ("SELDEPTH", info.selective_depth.to_string()),
        ("NODES", info.nodes.to_string()),
        ("TOTALNODES", info.nodes.to_string()),
        ("TOTALTIME", info.elapsed.as_millis().to_string()),
        ("SPEED", nodes_per_second(info.nodes, info.elapsed).to_string()),
        ("EVAL", evaluation),
        ("WINRATE", format!("{win_rate:.3}")),
        ("BESTLINE", numbers(&line.moves)),
        ("PV", "DONE".into()),
    ];
    fields.map(|(key, value)| format!("INFO {key} {value}")).join("\n")
}
