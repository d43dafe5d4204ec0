//! The files that `analyze` reads, and the games in them that are asked for.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Args, Contents, game_of, is_sgf};
use crate::cli::common::{Common, Usage};
use crate::engine::Playable;
use crate::formats::{GameTree, Record, Sifter, Source, Syntax};
use crate::io::Text;

/// A file that has been opened and looked into.
pub struct InputFile {
    pub text: Text,
    pub contents: Contents,
    pub sifter: Sifter,
}

impl InputFile {
    pub fn open<G: Playable>(path: &Path, args: &Args) -> Result<Self> {
        let text = Text::open_or_stdin(path)?;
        let (name, is_binary, holds_games) = (text.name(), text.is_binary(), G::holds_games(text.head()));
        ensure!(!is_binary || holds_games, "{name} is not text, and no file of {} games", G::NAME);
        let contents = match args.contents {
            _ if is_binary => Contents::Games,
            Some(contents) => contents,
            None if holds_games || args.needs_games() => Contents::Games,
            None => Contents::Suite,
        };
        let sifter = Sifter::new(name, if is_binary { "game" } else { "line" }, log::Level::Error);
        Ok(Self { text, contents, sifter })
    }
}

/// A game to review.
pub struct Input<G: Playable> {
    pub file: String,
    pub line: u64,
    pub record: Record<G>,
    /// What it was read from, where the record does not keep all of that.
    pub sgf: Option<GameTree>,
}

/// Hands the chosen games of `file` to `take`, and returns how many of them could not be read.
pub fn read_games<G: Playable>(
    common: &Common,
    args: &Args,
    (path, InputFile { text, contents, mut sifter }): (&Path, InputFile),
    mut take: impl FnMut(Input<G>) -> Result<()>,
) -> Result<u64> {
    let (like, file): (G, _) = (common.options()?.variant.start(), text.name().to_owned());
    if contents != Contents::Games {
        bail!(Usage(format!(
            "{file} is a suite among files of games; if it holds games too, say --as games"
        )));
    }
    let read = |source| {
        let mut sgf = None;
        if let Source::Tree(syntax, tree) = &source {
            if common.is_game_implied && is_sgf(path) {
                let game = game_of(tree)?.name;
                ensure!(game == G::NAME, "this is a game of {game} among games of {}", G::NAME);
            }
            sgf = (*syntax == Syntax::Sgf && G::sgf_move_nodes(tree).is_some()).then(|| tree.clone());
        }
        Ok((like.read_source(source)?, sgf))
    };
    let (skipped, taken) = args.number.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
    let mut seen = 0;
    let sources = like.split_games(text).inspect(|_| seen += 1).skip(skipped).take(taken);
    let mut games = sources.map(|(line, source)| (line, source.and_then(read)));
    while let Some((line, (record, sgf))) = sifter.next(&mut games)? {
        if args.player.is_none() || record.players().iter().any(|name| args.is_player(name)) {
            take(Input { file: file.clone(), line, record, sgf })?;
        }
    }
    drop(games);
    ensure!(seen == 0 || seen > skipped, "{file} has no game {}: its last is game {seen}", skipped + 1);
    if sifter.sound == 0 {
        log::error!("{file} holds no game; is --game right?");
    }
    Ok(sifter.bad.max(u64::from(sifter.sound == 0)))
}
