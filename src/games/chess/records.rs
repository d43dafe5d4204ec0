//! Chess for players: standard algebraic notation (SAN), EPD and PGN.

use anyhow::{Context, Result, ensure};
use cozy_chess::{File, Rank, Square};

use super::Chess;
use super::moves::ChessMove;
use crate::formats::{
    GameTree, Items, Node, NodeId, Picture, Problem, Record, Recorded, Source, Syntax, epd, pgn,
};
use crate::game::{Dialect, Game, Notation, NotationError, Side};
use crate::io::Text;

/// Ends a line that a review has added, so that the next review can tell it from the owner's.
const LINE_SIGNATURE: &str = "Sigmacut";
/// The tags that every game has, in their order, with what stands for an unknown value.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// The values of the Variant tag under which the rules are ours, in lower-case letters and digits alone.
const OUR_VARIANTS: &str = "standard chess normal classical orthodox fromposition odds thematic chess960 960 frc \
                            dfrc fischerandom fischerrandom fischerrandomchess freestyle freestylechess wildfr";
const NULL_MOVES: [&str; 6] = ["--", "Z0", "0000", "@@@@", "null", "pass"];
const FIGURINES: [(&str, char); 6] =
    [("♔♚", 'K'), ("♕♛", 'Q'), ("♖♜", 'R'), ("♗♝", 'B'), ("♘♞", 'N'), ("♙♟", 'P')];
/// Signs of capture, check, promotion and merit, which the position makes needless, and how a figurine is drawn.
const NEEDLESS_SIGNS: &str = "x×:-–—‑=/()+#†‡!? \u{fe0e}\u{fe0f}";

impl Recorded for Chess {
    const EXTENSION: &'static str = "pgn";
    const PLAYER_TAGS: [&'static str; 2] = ["White", "Black"];
    const ANNOTATOR_TAG: &'static str = "Annotator";

    fn replay(&mut self, mv: ChessMove) {
        if mv == ChessMove::NULL { _ = self.play_null() } else { self.play(mv) }
    }

    fn written_move(&self, mv: ChessMove) -> String {
        if mv == ChessMove::NULL { NULL_MOVES[0].into() } else { self.san(mv) }
    }

    fn read_move(&self, text: &str) -> Result<ChessMove, NotationError> {
        let as_typed = || self.parse_bare_san(text);
        let in_any_spelling = || {
            let bare = letters_and_digits(text)?;
            // A lower-case b is a pawn's file unless only a bishop can be meant.
            let capitalised = || self.parse_bare_san(&(bare.get(..1)?.to_uppercase() + &bare[1..]));
            let by_squares = || self.parse_move(&bare).ok();
            self.parse_bare_san(&bare)
                .or_else(by_squares)
                .or_else(capitalised)
                .or_else(|| self.parse_bare_san(&bare.to_uppercase()))
        };
        as_typed().or_else(in_any_spelling).ok_or_else(|| NotationError::Move(text.into()))
    }

    fn move_number(&self, _ply: usize) -> String {
        pgn::move_number(self.ply())
    }

    fn written_line(&self, moves: &[ChessMove]) -> String {
        let numbered = |(ply, name): (usize, String)| match ply == self.ply() || ply.is_multiple_of(2) {
            true => format!("{} {name}", pgn::move_number(ply)),
            false => name,
        };
        (self.ply()..).zip(self.written_moves(moves)).map(numbered).collect::<Vec<_>>().join(" ")
    }

    fn board_for(&self, side: Side) -> String {
        self.drawing(side)
    }

    fn picture(&self) -> Picture {
        let row = |&rank| File::ALL.map(|file| self.letter(Square::new(file, rank))).iter().collect();
        Picture::Chequered(Rank::ALL.iter().rev().map(row).collect())
    }

    /// A FEN or an EPD, moves from the usual start, or both with `moves` between them.
    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let (start, moves) = if begins_with_fen(text) {
            let (fen, operations) = epd::split_fen(text);
            let start = position_of(fen, operations)?;
            if operations.is_empty() {
                return Ok(Record::new(start, []));
            }
            let (word, rest) = epd::operations(operations).next().unwrap_or_default();
            let is_move =
                word.starts_with(|sign: char| sign.is_ascii_digit()) || start.read_move(word).is_ok();
            ensure!(!is_move, "put the word `moves` between the FEN and {word:?}");
            (start, if word == "moves" { rest } else { "" })
        } else {
            let moves = text.trim_start().trim_start_matches("startpos").trim_start();
            (Self::default(), moves.trim_start_matches("moves"))
        };
        replay(start, pgn::parse_moves(moves)?)
    }

    /// A `#` right after a move is a mate.
    fn read_entry(&self, line: &str) -> Result<Record<Self>> {
        let begins_comment =
            |&place: &usize| line[..place].ends_with(' ') && !line[place..].starts_with("/ ");
        let comment = memchr::memchr3_iter(b'#', b'%', b'/', line.as_bytes()).find(begins_comment);
        self.read_line(&line[..comment.unwrap_or(line.len())])
    }

    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (_, after_fen) = epd::split_fen(line);
        if begins_with_fen(line) && !after_fen.trim_start().starts_with("moves") {
            return Problem::with_operations(self.read_position(line)?, after_fen);
        }
        let (position, operations) = epd::split(line);
        Problem::with_operations(self.read_entry(position)?.position(), operations)
    }

    fn holds_games(head: &str) -> bool {
        let begins_game = |line: &str| ["1.", "1 ", "1…", "{"].iter().any(|start| line.starts_with(start));
        Syntax::of(head) == Some(Syntax::Pgn) || head.lines().map(str::trim_start).any(begins_game)
    }

    fn split_games(&self, text: Text) -> Items<'_, Source<Self>> {
        match Self::holds_games(text.head()) {
            true => Source::trees(Syntax::Pgn, text),
            false => Source::lines(text),
        }
    }

    fn read_tree(&self, _syntax: Syntax, tree: GameTree) -> Result<Record<Chess>> {
        if let Some(name) = tree.tag("Variant") {
            let bare = name.replace(|sign: char| !sign.is_alphanumeric(), "").to_lowercase();
            let is_ours = bare.is_empty() || OUR_VARIANTS.split(' ').any(|ours| ours == bare);
            ensure!(is_ours, "the variant {name:?} has other rules than chess");
        }
        pgn::tagged_result(&tree)?;
        let start = match tree.tag("FEN").filter(|fen| !fen.is_empty()).map(epd::split_fen) {
            Some((fen, operations)) => position_of(fen, operations)?,
            None => Chess::default(),
        };
        replay(start, tree)
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        Some(("Result", pgn::RESULTS[(2.0 * score) as usize].into()))
    }

    fn score_comment(score: &str) -> String {
        format!("[%eval {}]", score.replace('+', ""))
    }

    fn suggest(&self, better: &[ChessMove], tree: &mut GameTree, parent: NodeId, _played: NodeId) {
        let is_shown = |node| self.read_move(&tree[node].mv).ok() == better.first().copied();
        if !tree.children(parent).any(is_shown) {
            let names = self.written_moves(better);
            let last = names.iter().fold(parent, |parent, name| tree.add(parent, Node::new(name)));
            tree[last].comments.push(LINE_SIGNATURE.into());
        }
    }

    fn retract_suggestion(tree: &mut GameTree, parent: NodeId, played: NodeId) {
        let is_ours = |&line: &NodeId| tree.closing_comments(line).is_some_and(|it| it == [LINE_SIGNATURE]);
        let ours = tree.children(parent).filter(|&line| line != played).find(is_ours);
        if let Some(line) = ours {
            tree.remove(parent, line);
        }
    }

    fn write(record: &Record<Self>) -> String {
        let (start, given) = (&record.start, &record.tree);
        let mut tree = record.spelled(|game, turn| game.written_move(turn.mv));
        let result =
            pgn::tagged_result(given).ok().flatten().or(given.termination).unwrap_or(pgn::UNFINISHED);
        let mut tags = ROSTER.map(|(name, unknown)| (name, given.tag(name).unwrap_or(unknown))).to_vec();
        tags.push(("Result", result));
        let is_chess960 = start.is_chess960();
        tags.extend(given.tag("Variant").or(is_chess960.then_some("Chess960")).map(|name| ("Variant", name)));
        let fen = start.position_text(if is_chess960 { Dialect::Alternative } else { Dialect::Standard });
        if fen != Self::default().position_text(Dialect::Standard) {
            tags.extend([("SetUp", "1"), ("FEN", &fen)]);
        }
        tree.remove_tags(&["SetUp", "FEN"]);
        tree.lead_with_tags(&tags);
        tree.termination = Some(result);
        pgn::write(&tree, start.ply())
    }
}

impl Chess {
    /// From 0 at White's first move.
    fn ply(&self) -> usize {
        2 * (usize::from(self.board().fullmove_number()) - 1) + self.side_to_move() as usize
    }
}

/// `None` if the move has a sign that we do not know, such as a piece's letter in another alphabet.
fn letters_and_digits(name: &str) -> Option<String> {
    let name = name.trim().trim_end_matches(['+', '#', '!', '?']);
    let name = ["e.p.", "e.p", "ep"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let letter = |sign: char| match FIGURINES.iter().find(|(figurines, _)| figurines.contains(sign)) {
        Some(&(_, letter)) => Some(letter),
        None => sign.is_ascii_alphanumeric().then_some(sign),
    };
    name.chars().filter(|&sign| !NEEDLESS_SIGNS.contains(sign)).map(letter).collect()
}

fn begins_with_fen(text: &str) -> bool {
    text.trim_start().bytes().find(|byte| b"/ ".contains(byte)) == Some(b'/')
}

/// An EPD gives its counters as operations.
fn position_of(fen: &str, operations: &str) -> Result<Chess> {
    let counter = |wanted| epd::operations(operations).find(|&(opcode, _)| opcode == wanted).map(|it| it.1);
    let (clock, number) = (counter("hmvc"), counter("fmvn"));
    if clock.or(number).is_none() {
        return Ok(Chess::from_fen(fen)?);
    }
    let mut fields: Vec<&str> = fen.split_whitespace().collect();
    let own = fields.split_off(fields.len().min(4));
    fields.extend([
        clock.or(own.first().copied()).unwrap_or("0"),
        number.or(own.get(1).copied()).unwrap_or("1"),
    ]);
    Ok(Chess::from_fen(&fields.join(" "))?)
}

fn replay(start: Chess, tree: GameTree) -> Result<Record<Chess>> {
    Record::of_tree(start, tree, |game, node| {
        let is_null = NULL_MOVES.iter().any(|name| name.eq_ignore_ascii_case(&node.mv)) && !game.in_check();
        let mv = if is_null { Ok(ChessMove::NULL) } else { game.read_move(&node.mv) };
        mv.with_context(|| format!("at move {}", game.board().fullmove_number()))
    })
}
