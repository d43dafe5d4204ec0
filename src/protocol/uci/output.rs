//! Events as UCI.
//!
//! Moves are the game's own text, and the crate's score cannot hold every mate, so those go through `Any`.

use vampirc_uci::{UciInfoAttribute as Attribute, UciMessage, UciOptionConfig};

use crate::engine::bench::nodes_per_second;
use crate::engine::options::{Options, Value};
use crate::engine::{DisplayedLine, DisplayedScore, Event, Info};
use crate::protocol::one_line;
use crate::search::{Bound, Certainty};

/// How UCI writes an empty string.
pub const EMPTY: &str = "<empty>";

/// The reply to `uci`.
pub fn identity(options: &Options) -> String {
    let name = UciMessage::id_name(concat!("Sigmacut ", env!("CARGO_PKG_VERSION")));
    let declarations =
        options.list().into_iter().map(|(name, value)| UciMessage::Option(declaration(name, value)));
    let messages = [name, UciMessage::id_author("the Sigmacut developers")].into_iter().chain(declarations);
    lines(messages.chain([UciMessage::UciOk]))
}

fn declaration(name: String, value: Value) -> UciOptionConfig {
    match value {
        Value::Number { value, min, max } => {
            let [default, min, max] = [value, min, max].map(Some);
            UciOptionConfig::Spin { name, default, min, max }
        }
        Value::Switch(on) => UciOptionConfig::Check { name, default: Some(on) },
        Value::Text(text) => UciOptionConfig::String {
            name,
            default: Some(if text.is_empty() { EMPTY.into() } else { one_line(&text) }),
        },
        Value::Choice { value, choices } => UciOptionConfig::Combo {
            name,
            default: Some(value.into()),
            var: choices.into_iter().map(String::from).collect(),
        },
        Value::Button => UciOptionConfig::Button { name },
    }
}

/// One or more lines, without the last line's ending.
pub fn render(event: Event) -> String {
    match event {
        Event::Relayed(text) | Event::Text(text) => text,
        Event::Info(info) => {
            // On a line of its own, since clients read whatever follows a PV as moves.
            let certainty = (info.certainty != Certainty::Estimate)
                .then(|| UciMessage::info_string(format!("certainty {}", info.certainty)));
            let variations =
                info.lines.iter().enumerate().map(|(index, line)| variation(&info, index + 1, line));
            lines(certainty.into_iter().chain(variations))
        }
        // No depth: an iteration may be cut off before it has a line, and then the depth would seem to fall.
        Event::CurrentMove { mv, number } => {
            let attributes = vec![any("currmove", mv), any("currmovenumber", number)];
            UciMessage::Info(attributes).to_string()
        }
        Event::BestMove { mv, ponder } => {
            let ponder = ponder.map(|mv| format!(" ponder {mv}")).unwrap_or_default();
            format!("bestmove {}{ponder}", mv.as_deref().unwrap_or("(none)"))
        }
        Event::Book(moves) => {
            lines(moves.iter().map(|(mv, score, _)| UciMessage::info_string(format!("book {mv} {score}"))))
        }
        Event::Notice(message) => info_string("", &message),
        Event::Warning(message) => info_string("WARNING ", &message),
        Event::Error(message) => info_string("ERROR ", &message),
    }
}

fn variation(info: &Info, number: usize, line: &DisplayedLine) -> UciMessage {
    let bound = match line.bound {
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
        Bound::Exact => "",
    };
    let score = match line.score {
        DisplayedScore::Centipawns(value) => format!("cp {value}{bound}"),
        DisplayedScore::Mate(moves) => format!("mate {moves}{bound}"),
    };
    let mut attributes = vec![
        Attribute::Depth(info.depth as u8),
        Attribute::SelDepth(info.selective_depth as u8),
        Attribute::MultiPv(number as u16),
        any("score", score),
    ];
    attributes.extend(line.wdl.map(|[wins, draws, losses]| any("wdl", format!("{wins} {draws} {losses}"))));
    attributes.extend([
        Attribute::Nodes(info.nodes),
        Attribute::Nps(nodes_per_second(info.nodes, info.elapsed)),
        Attribute::HashFull(info.table_fill),
        Attribute::TbHits(info.oracle_hits),
        any("time", info.elapsed.as_millis()),
    ]);
    attributes.extend((!line.moves.is_empty()).then(|| any("pv", line.moves.join(" "))));
    UciMessage::Info(attributes)
}

fn any(name: &str, value: impl ToString) -> Attribute {
    Attribute::Any(name.into(), value.to_string())
}

fn info_string(level: &str, message: &str) -> String {
    UciMessage::info_string(level.to_owned() + &one_line(message)).to_string()
}

fn lines(messages: impl Iterator<Item = UciMessage>) -> String {
    messages.map(|message| message.to_string()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_info_line_carries_every_field_and_only_a_true_bound() {
        let line =
            |score, bound| DisplayedLine { score, bound, wdl: Some([1, 2, 997]), moves: vec!["e2e4".into()] };
        let lines = vec![
            line(DisplayedScore::Centipawns(-5), Bound::Upper),
            line(DisplayedScore::Mate(-3), Bound::Exact),
        ];
        let elapsed = Duration::from_millis(500);
        let info = Info {
            depth: 9,
            certainty: Certainty::Estimate,
            selective_depth: 12,
            lines,
            nodes: 100,
            oracle_hits: 4,
            elapsed,
            table_fill: 7,
        };
        let rest = "wdl 1 2 997 nodes 100 nps 200 hashfull 7 tbhits 4 time 500 pv e2e4";
        assert_eq!(
            render(Event::Info(info)),
            format!(
                "info depth 9 seldepth 12 multipv 1 score cp -5 upperbound {rest}\n\
                 info depth 9 seldepth 12 multipv 2 score mate -3 {rest}"
            )
        );
    }

    #[test]
    fn a_message_stays_on_one_short_line() {
        assert_eq!(render(Event::Error("a\rbestmove a1a1".into())), "info string ERROR a bestmove a1a1");
        assert!(
            render(Event::Error("é".repeat(9999))).chars().count() < 2 * crate::protocol::MAX_MESSAGE_CHARS
        );
    }
}
