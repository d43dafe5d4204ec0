//! A game whose moves are legal, and what each kind of game must say to be read and written.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{GameTree, Items, Node, NodeId, Picture, Problem, Syntax, epd};
use crate::game::{Dialect, Game, Notation, NotationError, Side};
use crate::io::Text;

/// Holds [`crate::io::BLANK_SEAL`] in the first game of a file that may be replaced.
pub const SEAL_TAG: &str = "SEAL";

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// A move of the main line.
#[derive(Clone, Copy, Debug)]
pub struct Turn<M> {
    pub mv: M,
    /// Where the tree keeps what is said about it.
    pub node: NodeId,
    pub time: Duration,
    /// For the mover, in pawns or discs.
    pub evaluation: Option<f64>,
}

/// A game tree whose main line has been played through.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    pub start: G,
    pub turns: Vec<Turn<G::Move>>,
    /// In the terms of the format that [`Recorded::write`] writes.
    pub tree: GameTree,
}

impl<G: Recorded> Record<G> {
    pub fn new(start: G, moves: impl IntoIterator<Item = G::Move>) -> Self {
        let mut record = Self { start, turns: Vec::new(), tree: GameTree::default() };
        moves.into_iter().for_each(|mv| _ = record.push(mv));
        record
    }

    /// Takes the tree's main line, as `read` finds each move of it in its position.
    pub fn of_tree(
        start: G,
        tree: GameTree,
        mut read: impl FnMut(&G, &Node) -> Result<G::Move>,
    ) -> Result<Self> {
        let (mut game, mut turns) = (None, Vec::new());
        for node in tree.main_moves() {
            let game = game.get_or_insert_with(|| start.clone());
            let mv = read(game, &tree[node])?;
            game.replay(mv);
            turns.push(Turn { mv, node, time: Duration::ZERO, evaluation: None });
        }
        Ok(Self { start, turns, tree })
    }

    pub fn push(&mut self, mv: G::Move) -> &mut Turn<G::Move> {
        let node = self.tree.add(self.last_node(), Node::default());
        self.turns.push_mut(Turn { mv, node, time: Duration::ZERO, evaluation: None })
    }

    pub fn truncate(&mut self, plies: usize) {
        self.turns.truncate(plies);
        self.tree.cut_after(self.last_node());
    }

    pub fn last_node(&self) -> NodeId {
        self.turns.last().map_or(GameTree::ROOT, |turn| turn.node)
    }

    /// Adds a comment after the last move.
    pub fn comment(&mut self, text: &str) {
        let node = self.last_node();
        self.tree[node].comments.push(text.into());
    }

    /// By side. One that the record does not name goes by its colour.
    pub fn players(&self) -> [String; 2] {
        let name =
            |side: usize| self.tree.tag(G::PLAYER_TAGS[side]).filter(|name| !matches!(*name, "" | "?"));
        [0, 1].map(|side| name(side).unwrap_or(G::SIDES[side]).to_owned())
    }

    pub fn moves(&self) -> impl Iterator<Item = G::Move> {
        self.turns.iter().map(|turn| turn.mv)
    }

    /// After the last move.
    pub fn position(&self) -> G {
        let mut game = self.start.clone();
        self.moves().for_each(|mv| game.replay(mv));
        game
    }

    /// The tree, with each move of the main line as `spell` has it.
    pub fn spelled(&self, spell: impl Fn(&G, &Turn<G::Move>) -> String) -> GameTree {
        let (mut tree, mut game) = (self.tree.clone(), self.start.clone());
        for turn in &self.turns {
            (tree[turn.node].mv, tree[turn.node].side) =
                (spell(&game, turn).into(), Some(game.side_to_move()));
            game.replay(turn.mv);
        }
        tree
    }

    /// The same game in the SGF tree that it was read from, if the record's own tree lacks what is said there.
    pub fn in_sgf(&self, mut tree: GameTree) -> Option<Self> {
        let mut nodes = G::sgf_move_nodes(&tree)?.into_iter();
        let mut turns = self.turns.clone();
        for turn in &mut turns {
            turn.node = if G::is_pass(turn.mv) { tree.detached() } else { nodes.next()? };
        }
        Some(Self { start: self.start.clone(), turns, tree })
    }

    /// The annotator and the numbers of the marked moves, for a format that has no marks.
    pub fn annotation(&self) -> Option<String> {
        let mark = |turn: &Turn<_>| {
            Mark::ALL.into_iter().find(|it| self.tree[turn.node].glyphs.contains(&it.glyph()))
        };
        let mut game = self.start.clone();
        let marks = self.turns.iter().enumerate().filter_map(|(ply, turn)| {
            let number = game.move_number(ply);
            game.replay(turn.mv);
            Some(format!(" {}{}", number.trim_end_matches('.'), mark(turn)?.sign()))
        });
        let seal = self.tree.tag(SEAL_TAG).map(|seal| format!(" ({seal})")).unwrap_or_default();
        Some(format!("{}{seal}:{}", self.tree.tag(G::ANNOTATOR_TAG)?, marks.collect::<String>()))
    }
}

/// One game of a file, before its moves are checked.
pub enum Source<G: Game> {
    Line(String),
    Tree(Syntax, GameTree),
    /// From a format of one game's own, whose reader has done the checking.
    Record(Box<Record<G>>),
}

impl<G: Game> Source<G> {
    pub fn lines(text: Text) -> Items<'static, Self> {
        Box::new(epd::lines(text).map(|(number, line)| (number, line.map(Self::Line))))
    }

    pub fn trees(syntax: Syntax, text: Text) -> Items<'static, Self> {
        Box::new(syntax.read(text).map(move |(line, tree)| (line, tree.map(|it| Self::Tree(syntax, it)))))
    }

    pub fn records(records: Items<'_, Record<G>>) -> Items<'_, Self> {
        Box::new(records.map(|(number, record)| (number, record.map(|it| Self::Record(it.into())))))
    }
}

/// A game's notation for people, and its files. The defaults know only lists of moves, one a line.
///
/// Where a text leaves the rules open, they are those of the position that reads it.
pub trait Recorded: Notation {
    /// Of the files that [`Self::write`] makes.
    const EXTENSION: &'static str = "txt";
    /// Of the files that are taken to be this game's, unless they or the user say otherwise.
    const OWN_EXTENSIONS: &'static [&'static str] = &[];
    /// The tags that name the first player and the second.
    const PLAYER_TAGS: [&'static str; 2] = ["PB", "PW"];
    const ANNOTATOR_TAG: &'static str = "AN";

    /// Whether an SGF tree is of this game. One that does not say goes to the first game that claims it.
    fn claims_sgf(_tree: &GameTree) -> bool {
        false
    }

    /// For a game that reads SGF but writes another format, the main line's nodes with a move other than a pass.
    fn sgf_move_nodes(_tree: &GameTree) -> Option<Vec<NodeId>> {
        None
    }

    /// Plays a move of a record. Beside the legal ones, that may be a null move, or a foul that ends the game.
    fn replay(&mut self, mv: Self::Move) {
        self.play(mv);
    }

    /// What to tell the user if the last move has lost the game by breaking a rule.
    fn foul(&self) -> Option<&'static str> {
        None
    }

    /// The empty points on which a rule bars one side from playing.
    fn forbidden(&self) -> Vec<String> {
        Vec::new()
    }

    /// A move as players write it.
    fn written_move(&self, mv: Self::Move) -> String {
        self.move_text(mv, Dialect::Standard)
    }

    /// A legal move in any spelling that a player might use.
    fn read_move(&self, text: &str) -> Result<Self::Move, NotationError> {
        self.parse_move(text)
    }

    /// The number of the next move, which is the record's `ply`th, counted from 0. Empty if it has none.
    fn move_number(&self, ply: usize) -> String {
        format!("{}.", ply + 1)
    }

    /// A line of moves that starts here.
    fn written_line(&self, moves: &[Self::Move]) -> String {
        self.written_moves(moves).join(" ")
    }

    fn written_moves(&self, moves: &[Self::Move]) -> Vec<String> {
        let mut game = self.clone();
        let write = |&mv| {
            let name = game.written_move(mv);
            game.replay(mv);
            name
        };
        moves.iter().map(write).collect()
    }

    /// The board as the player of `side` sees it.
    fn board_for(&self, _side: Side) -> String {
        self.diagram(Dialect::Standard)
    }

    /// The board for a page to draw.
    fn picture(&self) -> Picture {
        Picture::Text(self.board_for(Side::First))
    }

    /// A start and the moves after it, as someone has typed them.
    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let mut game = self.clone();
        let play = |name| game.read_move(name).inspect(|&mv| game.play(mv));
        Ok(Record::new(self.clone(), text.split_whitespace().map(play).collect::<Result<Vec<_>, _>>()?))
    }

    /// The position that such a line ends in.
    fn read_position(&self, text: &str) -> Result<Self> {
        Ok(self.read_line(text)?.position())
    }

    /// A line of a file of games or openings, which may end in a comment.
    fn read_entry(&self, line: &str) -> Result<Record<Self>> {
        self.read_line(epd::without_comment(line))
    }

    /// One line of a suite.
    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = epd::split(epd::without_comment(line));
        Problem::with_operations(self.read_position(position)?, operations)
    }

    /// Whether a file with this beginning is one of whole games rather than of positions.
    fn holds_games(_head: &str) -> bool {
        false
    }

    /// Finds where each game of a file begins and ends, which is quicker than playing them through.
    fn split_games(&self, text: Text) -> Items<'_, Source<Self>> {
        Source::lines(text)
    }

    fn read_tree(&self, _syntax: Syntax, _tree: GameTree) -> Result<Record<Self>> {
        bail!("{} has no such files", Self::NAME)
    }

    fn read_source(&self, source: Source<Self>) -> Result<Record<Self>> {
        match source {
            Source::Line(line) => self.read_entry(&line),
            Source::Tree(syntax, tree) => self.read_tree(syntax, tree),
            Source::Record(record) => Ok(*record),
        }
    }

    fn read_games(&self, text: Text) -> Items<'_, Record<Self>> {
        Box::new(
            self.split_games(text).map(|(line, source)| (line, source.and_then(|it| self.read_source(it)))),
        )
    }

    /// The tag for a game that ended here with `score` for the first player, by its rules or by resignation.
    fn result_tag(&self, _score: f64) -> Option<(&'static str, String)> {
        None
    }

    /// A comment that gives the first player's score.
    fn score_comment(score: &str) -> String {
        score.into()
    }

    /// Shows the line that should have been played here, where `played` follows `parent` in the tree.
    fn suggest(&self, _better: &[Self::Move], _tree: &mut GameTree, _parent: NodeId, _played: NodeId) {}

    /// Takes back what [`suggest`](Self::suggest) has added, unless the game's owner has worked on it.
    fn retract_suggestion(_tree: &mut GameTree, _parent: NodeId, _played: NodeId) {}

    /// Ready for the next game to follow.
    fn write(record: &Record<Self>) -> String {
        let moves = record.start.written_line(&record.moves().collect::<Vec<_>>());
        let line = format!("{} {moves}", record.start.position_text(Dialect::Standard));
        let annotator = record.annotation().map(|text| format!(" # {text}"));
        format!("{}\n", (line + &annotator.unwrap_or_default()).trim())
    }
}
