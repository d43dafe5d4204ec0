//! Othello in GGF, with the clocks that NBoard keeps in it.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Othello, Square};
use crate::formats::ggf::{self, Allowance};
use crate::formats::{GameTree, Record, Recorded, Turn, sgf};
use crate::game::{Game, Side};
use crate::search::Clock;

/// What GGF says of a game beside its position, moves and clocks.
const GAME_INFO: [&str; 7] = ["PC", "DT", "PB", "PW", "RE", "RB", "RW"];
/// Of both sides, of Black and of White.
const CLOCK_TAGS: [&str; 3] = ["TI", "TB", "TW"];

pub fn parse(text: &str) -> Result<Record<Othello>> {
    read(&sgf::parse(text).map_err(|cause| anyhow!("GGF: {cause:#}"))?)
}

pub fn read(tree: &GameTree) -> Result<Record<Othello>> {
    let mut game = start_of(tree)?;
    let mut record = Record::new(game.clone(), []);
    for key in CLOCK_TAGS {
        tree.tag(key).map(Allowance::parse).transpose().context(key)?;
    }
    record.tree.add_tags(tree.tags(GAME_INFO.into_iter().chain(CLOCK_TAGS)));
    for node in tree.main_moves().map(|node| &tree[node]) {
        let key = sgf::MOVE_KEYS[node.side.unwrap_or(Side::First) as usize];
        add(&mut record, &mut game, &node.mv).context(key)?;
        let is_in_turn = node.side != Some(game.side_to_move()) || game.outcome().is_some();
        ensure!(is_in_turn, "{:?} is played out of turn", node.mv);
    }
    Ok(record)
}

fn start_of(tree: &GameTree) -> Result<Othello> {
    if let Some(name) = tree.tag("GM") {
        let is_othello = ["othello", "reversi"].iter().any(|it| it.eq_ignore_ascii_case(name));
        ensure!(is_othello, "the game is {name:?}, not Othello");
    }
    let kind = tree.tag("TY").unwrap_or_default();
    ensure!(!kind.contains(['a', 'A']), "anti-Othello is not supported");
    let size = kind.split(|sign: char| !sign.is_ascii_digit()).find(|number| !number.is_empty());
    ensure!(matches!(size, None | Some("8")), "TY: the board is of type {kind:?}; only 8 is supported");
    ensure!(
        tree.main_moves().all(|node| tree[node].values("BO").next().is_none()),
        "the board comes after a move"
    );
    match tree.tag("BO").map(|board| board.split_once(char::is_whitespace)) {
        None => Ok(Othello::default()),
        Some(Some(("8", board))) => Othello::parse_board(board),
        Some(_) => bail!("only boards of size 8 are supported"),
    }
}

/// Adds a move with its evaluation and time. `game` is kept at the record's end.
pub fn add(record: &mut Record<Othello>, game: &mut Othello, text: &str) -> Result<()> {
    let ggf::Move { name, evaluation, time } = ggf::Move::parse(text);
    let square = Square::named(name).with_context(|| format!("{text:?} is no move"))?;
    if record.try_extend(game, square)?
        && let Some(turn) = record.turns.last_mut()
    {
        (turn.evaluation, turn.time) = (evaluation, time);
    }
    Ok(())
}

pub fn move_text(turn: &Turn<Square>) -> String {
    ggf::Move { name: &turn.mv.short_name(), evaluation: turn.evaluation, time: turn.time }.to_string()
}

/// On one line, and with nothing that NBoard's strict reader refuses.
pub fn write(record: &Record<Othello>) -> String {
    let (given, start) = (&record.tree, &record.start);
    let mut tree = record.spelled(|_, turn| move_text(turn));
    let info = given.tags(GAME_INFO).map(|(key, value)| (key, value.trim_end_matches(":s").into()));
    let clock = |key| Some((key, Allowance::parse(given.tag(key)?).ok()??.to_string()));
    let board =
        format!("8 {} {}", start.squares_text(['*', 'O', '-']), ['*', 'O'][start.side_to_move() as usize]);
    tree[GameTree::ROOT].properties.clear();
    tree.add_tags([("GM", "Othello")]);
    tree.add_tags(record.annotation().map(|text| (Othello::ANNOTATOR_TAG, text)).into_iter().chain(info));
    tree.add_tags(CLOCK_TAGS.into_iter().filter_map(clock).chain([("TY", "8".into()), ("BO", board)]));
    ggf::write(&tree)
}

/// The tags for these clocks, which are by side.
pub fn clock_tags(clocks: [Option<Allowance>; 2]) -> Vec<(&'static str, String)> {
    let [both, black, white] = CLOCK_TAGS;
    let tagged = if clocks[0] == clocks[1] { vec![both] } else { vec![black, white] };
    tagged.into_iter().zip(clocks).filter_map(|(key, clock)| Some((key, clock?.to_string()))).collect()
}

/// What `side` has left after the record's moves, if it has a clock.
pub fn clock(record: &Record<Othello>, side: Side) -> Option<Clock> {
    let text = record.tree.tag(CLOCK_TAGS[1 + side as usize]).or(record.tree.tag(CLOCK_TAGS[0]))?;
    let Allowance { main, increment } = Allowance::parse(text).ok()??;
    let own = record.turns.iter().skip(usize::from(side != record.start.side_to_move())).step_by(2);
    let remaining = own.fold(main, |left, turn| left.saturating_sub(turn.time) + increment);
    Some(Clock { remaining, increment, moves_to_go: None })
}
