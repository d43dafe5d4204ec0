//! What a ranking needs of a game in PGN, SGF or GGF. No move is checked.

use anyhow::{Result, bail, ensure};
use compact_str::CompactString;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::formats::{GameTree, Node, Syntax, ggf, pgn};

#[derive(Debug)]
pub struct Game {
    /// Of the side that opens a game, and of the other.
    pub names: [CompactString; 2],
    /// The first side's; `None` if the game is unfinished.
    pub score: Option<f64>,
    pub round: CompactString,
    pub start_time: CompactString,
    /// A hash of the position and the moves from the book; `None` if there is neither.
    pub opening: Option<u64>,
    /// A hash of the position and the main line; `None` without moves.
    pub fingerprint: Option<u64>,
}

impl Game {
    pub fn of(tree: &GameTree, syntax: Syntax) -> Result<Self> {
        let root = &tree[GameTree::ROOT];
        let (players, round, position, score): (_, _, &[&str], _) = match syntax {
            Syntax::Pgn => (["White", "Black"], "Round", &["FEN"], pgn_score(tree)?),
            Syntax::Sgf => (["PB", "PW"], "RO", &["BO", "AB", "AW"], sgf_score(tree)?),
        };
        let names = players.map(|key| CompactString::new(tree.tag(key).unwrap_or_default()));
        for (key, name) in players.iter().zip(&names) {
            let is_named = !name.is_empty() && name != "?";
            ensure!(is_named || score.is_none(), "the game's {key} tag is missing or names nobody");
        }
        let position: String = position.iter().flat_map(|key| root.values(key)).collect();
        let is_ggf = syntax == Syntax::Sgf && ggf::is_ggf(tree);
        let (mut moves, mut book_length) = (Vec::with_capacity(768), 0);
        for node in tree.main_moves().map(|node| &tree[node]) {
            let follows_book = book_length == moves.len();
            let name = if is_ggf { ggf::Move::parse(&node.mv).name } else { &node.mv };
            // So that a move is the same however it is written.
            match name.bytes().fold(true, |all, byte| all & byte.is_ascii_alphanumeric()) {
                true => moves.extend(name.bytes()),
                false => moves.extend(name.bytes().filter(u8::is_ascii_alphanumeric)),
            }
            if if is_ggf { follows_book && took_no_thought(node) } else { is_marked_as_book(node) } {
                book_length = moves.len();
            }
        }
        let hash = |moves: &[u8]| xxh3_64_with_seed(moves, xxh3_64(position.as_bytes()));
        let [round, start_time] = [round, "GameStartTime"].map(|key| root.values(key).collect());
        Ok(Self {
            names,
            score,
            round,
            start_time,
            opening: (book_length > 0 || !position.is_empty()).then(|| hash(&moves[..book_length])),
            fingerprint: (!moves.is_empty()).then(|| hash(&moves)),
        })
    }
}

fn is_marked_as_book(node: &Node) -> bool {
    node.comments.iter().any(|comment| comment.starts_with("book"))
}

fn took_no_thought(node: &Node) -> bool {
    let mv = ggf::Move::parse(&node.mv);
    mv.evaluation.is_none() && mv.time.is_zero()
}

/// What the Result tag and the end of the moves agree on, where both are given.
fn pgn_score(tree: &GameTree) -> Result<Option<f64>> {
    let tagged = pgn::tagged_result(tree)?;
    if let Some((tagged, other)) = tagged.zip(tree.termination).filter(|(tagged, other)| tagged != other) {
        bail!("the moves end in {other}, but the Result tag says {tagged}");
    }
    let result = tagged.or(tree.termination);
    Ok(pgn::RESULTS.iter().position(|&it| Some(it) == result).map(|halves| halves as f64 / 2.0))
}

/// SGF names the winner, and GGF gives Black's margin.
fn sgf_score(tree: &GameTree) -> Result<Option<f64>> {
    let result = tree.tag("RE").unwrap_or_default();
    let margin = result.split(':').next().and_then(|it| it.parse::<f64>().ok()).filter(|it| it.is_finite());
    Ok(match (result.to_ascii_lowercase().as_str(), margin) {
        ("" | "?" | "void" | "unknown", _) => None,
        ("draw" | "jigo", _) | (_, Some(0.0)) => Some(0.5),
        (_, Some(margin)) => Some(f64::from(margin > 0.0)),
        (text, _) if text.starts_with("b+") => Some(1.0),
        (text, _) if text.starts_with("w+") => Some(0.0),
        _ => bail!("the result {result:?} is none of B+…, W+…, a margin and ?"),
    })
}
