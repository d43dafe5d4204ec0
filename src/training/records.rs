//! Training data: whole games from the start position, with the search's score for each move.

use std::collections::HashSet;
use std::num::NonZeroU16;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::{Game, Move, Notation, Score};
use crate::io::record_file::{Format, RecordReader};

/// The games of version 1 all begin in the usual position, and its settings have no `start`.
pub const FORMAT: Format = Format { name: "sigmacut-games", version: 2 };

/// Stands for the score of a random move.
const UNSCORED: i16 = i16::MIN;

/// One game of self-play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord<M> {
    /// With the seed, the number decides the game.
    pub number: u64,
    /// The first player's margin: in a game without margins, 1, 0 or −1.
    pub result: i16,
    /// Each move, with the mover's score of the position before it.
    pub moves: Vec<(M, Option<Score>)>,
}

impl<M: Move> GameRecord<M> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&self.number.to_le_bytes()[..], &self.result.to_le_bytes()].concat();
        for (mv, score) in &self.moves {
            bytes.extend(mv.to_bits().get().to_le_bytes());
            bytes.extend(score.map_or(UNSCORED, |score| score.0 as i16).to_le_bytes());
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (&number, rest) = bytes.split_first_chunk().context("a game is too short")?;
        let (&result, rest) = rest.split_first_chunk().context("a game is too short")?;
        let (moves, []) = rest.as_chunks() else { bail!("a game ends within a move") };
        let read_move = |&[mv_low, mv_high, score_low, score_high]: &[u8; 4]| {
            let bits =
                NonZeroU16::new(u16::from_le_bytes([mv_low, mv_high])).context("a game has an empty move")?;
            let score = i16::from_le_bytes([score_low, score_high]);
            Ok((M::from_bits(bits), (score != UNSCORED).then_some(Score(score.into()))))
        };
        let moves = moves.iter().map(read_move).collect::<Result<_>>()?;
        Ok(Self { number: u64::from_le_bytes(number), result: i16::from_le_bytes(result), moves })
    }
}

/// A scored position of a recorded game. Score and result are the mover's.
pub struct Labelled<'a, G: Game> {
    pub game: &'a G,
    pub game_number: u64,
    pub mv: G::Move,
    pub score: Score,
    pub result: i16,
    /// The moves after `mv`, each with its own mover's score.
    pub later: &'a [(G::Move, Option<Score>)],
}

impl<G: Game> Labelled<'_, G> {
    /// The `worth` of the position's score, blended with the same blend of the next position, which has the share
    /// `carry`. It looks ahead as far as a random move or the end. What a change from one ply to the next has beyond
    /// `max_swing` is put down to a blunder, and taken off all that follow.
    pub fn blended(&self, carry: f32, max_swing: Option<f32>, worth: impl Fn(Score) -> f32) -> f32 {
        let (mut sum, mut share, mut latest, mut blundered) = (0.0, 1.0_f32, worth(self.score), 0.0);
        for (score, sign) in self.later.iter().map_while(|(_, score)| *score).zip([-1, 1].into_iter().cycle())
        {
            sum += share * (1.0 - carry) * (latest - blundered);
            let next = worth(Score(sign * score.0));
            blundered += max_swing.map_or(0.0, |most| next - next.clamp(latest - most, latest + most));
            (share, latest) = (share * carry, next);
        }
        sum + share * (latest - blundered)
    }
}

/// Opens a data file of this game.
pub fn open<G: Game>(path: &Path) -> Result<RecordReader> {
    let reader = RecordReader::open(path, FORMAT)?;
    let recorded = &reader.settings["game"];
    ensure!(recorded == G::NAME, "{} holds games of {recorded}, not {}", path.display(), G::NAME);
    Ok(reader)
}

/// Where the games of a data file begin.
pub fn start_of<G: Notation>(reader: &RecordReader) -> Result<G> {
    Ok(G::after::<&str>(reader.settings["start"].as_str(), &[])?)
}

/// Replays every whole game of the data files once, however many of them hold it.
pub fn for_each_position<G: Notation>(
    files: &[impl AsRef<Path>],
    mut visit: impl FnMut(Labelled<G>),
) -> Result<()> {
    let mut seen = HashSet::new();
    for path in files {
        let (mut reader, shown) = (open::<G>(path.as_ref())?, path.as_ref().display());
        let start: G = start_of(&reader).with_context(|| shown.to_string())?;
        // Equal moves under another seed, number or rule are an independent draw, and count.
        let seed = reader.settings["seed"].as_u64().unwrap_or_default() ^ start.zobrist_key();
        let (mut games, mut repeats) = (0, 0);
        while let Some(bytes) = reader.next_record()? {
            games += 1;
            if seen.insert(xxh3_64_with_seed(&bytes, seed)) {
                let replayed =
                    GameRecord::from_bytes(&bytes).and_then(|record| replay(&start, &record, &mut visit));
                replayed.with_context(|| shown.to_string())?;
            } else {
                repeats += 1;
            }
        }
        if reader.is_torn {
            log::warn!("{shown} is torn: it ends within a game, so only the {games} before that are read");
        }
        if repeats > 0 {
            log::warn!(
                "{shown}: {repeats} of its {games} games are duplicates of earlier ones and are left out; \
                 give each run of datagen its own --seed"
            );
        }
    }
    Ok(())
}

fn replay<G: Game>(
    start: &G,
    record: &GameRecord<G::Move>,
    visit: &mut impl FnMut(Labelled<G>),
) -> Result<()> {
    let (mut game, mut result) = (start.clone(), record.result);
    for (ply, &(mv, score)) in record.moves.iter().enumerate() {
        ensure!(game.is_legal(mv), "game {} has an illegal move", record.number);
        if let Some(score) = score {
            let later = &record.moves[ply + 1..];
            visit(Labelled { game: &game, game_number: record.number, mv, score, result, later });
        }
        game.play(mv);
        result = result.wrapping_neg();
    }
    Ok(())
}
