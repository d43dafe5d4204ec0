//! Results from files: payoff tables as CSV, and games as PGN, SGF, GGF or a journal.

mod game;
mod pairs;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::game::Game;
use super::journal::merge as merge_journals;
use super::{Entry, Tally};
use crate::formats::{Sifter, Syntax, pgn, sgf};
use crate::io::Text;
use crate::ranking::{Imported, PayoffTable, Results, payoff_csv};

const MAX_PAYOFF_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    PayoffCsv,
    Games(Syntax),
    Journal,
}

/// An open file, whose kind is told from its beginning.
pub struct Input {
    pub kind: Kind,
    text: Text,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(Text::open(path)?)
    }

    pub fn of(text: Text) -> Result<Self> {
        let (name, head) = (text.name(), text.head().trim_start());
        ensure!(!head.is_empty(), "{name} is empty");
        // A PGN may begin with a comment in braces, but no line of a journal is a tag.
        let kind = match Syntax::of(head) {
            Some(Syntax::Pgn) => Kind::Games(Syntax::Pgn),
            _ if head.starts_with('{') => Kind::Journal,
            Some(Syntax::Sgf) if head.contains('[') => Kind::Games(Syntax::Sgf),
            _ => Kind::PayoffCsv,
        };
        let is_readable = kind == Kind::Journal || !text.is_binary();
        ensure!(is_readable, "{name} is not text; unpack an archive, and save a workbook as CSV");
        Ok(Self { kind, text })
    }
}

pub fn read_payoffs(input: Input) -> Result<Imported<PayoffTable>> {
    let name = input.text.name().to_owned();
    let text =
        input.text.whole(MAX_PAYOFF_BYTES).context("a file without games is read as a payoff table")?;
    payoff_csv::parse(&text).context(name)
}

/// Merges files of games and journals. A name stands for the same player in all of them.
/// The tally is that of the journals, if there are any. `written` gives a journal's game as its record has it.
pub fn read_games(
    inputs: Vec<Input>,
    written: impl Fn(&Entry) -> Result<String>,
) -> Result<(Imported<Results>, Option<Tally>)> {
    let names = inputs.iter().map(|input| input.text.name()).collect::<Vec<_>>().join(", ");
    let (mut journals, mut files) = (Vec::new(), Vec::new());
    for Input { kind, text } in inputs {
        match kind {
            Kind::Games(syntax) => files.push((syntax, text)),
            _ => journals.push(text),
        }
    }
    let identity = |game: &Game| (game.names.clone(), game.fingerprint);
    // A match's record holds the same games as its journal.
    let (mut journalled, has_journal) = (HashSet::new(), !journals.is_empty());
    let tally = merge_journals(journals, |entry| {
        if !files.is_empty() {
            let text = Text::of(&written(entry)?);
            let syntax = Syntax::of(text.head()).expect("we wrote it");
            for (_, tree) in syntax.read(text) {
                journalled.insert(identity(&Game::of(&tree?, syntax)?));
            }
        }
        Ok(())
    })?;
    let mut collection = pairs::Collection::after(tally.results());
    for (syntax, text) in files {
        let mut sifter = Sifter::new(text.name(), "line", log::Level::Warn);
        let trees = if syntax == Syntax::Pgn { pgn::skim(text) } else { sgf::read(text) };
        let read =
            |tree: Result<_>| tree.and_then(|it| Game::of(&it, syntax)).context("the game is left out");
        let mut items = trees.map(|(line, tree)| (line, read(tree)));
        let mut games = Vec::new();
        while let Some((_, game)) = sifter.next(&mut items)? {
            match has_journal && journalled.contains(&identity(&game)) {
                true => collection.journalled += 1,
                false => games.push(game),
            }
        }
        collection.unreadable += sifter.bad as usize;
        collection.add(games);
    }
    let mut imported = collection.finish().context(names)?;
    imported.notes.extend(has_journal.then(|| tally.notes()).into_iter().flatten());
    Ok((imported, has_journal.then_some(tally)))
}
