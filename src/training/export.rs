//! Training data and ProbCut's samples as text, for other people's tools.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::probcut::Calibrated;
use super::probcut::calibrate::read_samples;
use super::records::{Labelled, for_each_position};
use crate::game::{Dialect, Notation};
use crate::search::alphabeta::probcut::feature_names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// POSITION | SCORE | RESULT, both for the first player, as many trainers read it
    Text,
    /// A JSON object on each line
    #[value(alias = "json")]
    Jsonl,
    /// A table with a heading
    Csv,
}

/// Score and result are the mover's.
#[derive(Serialize)]
struct Position {
    game: u64,
    position: String,
    side: &'static str,
    #[serde(rename = "move")]
    mv: String,
    score: i32,
    result: i16,
}

/// Returns how many positions were written. Those whose score is a forced win or loss are left out.
pub fn export_games<G: Notation>(files: &[PathBuf], layout: Layout, out: &mut dyn Write) -> Result<u64> {
    let (mut table, mut count) = (Table::new(layout, out), 0);
    let mut write = |labelled: Labelled<G>| -> Result<()> {
        let (game, side) = (labelled.game, labelled.game.side_to_move() as usize);
        count += 1;
        let row = Position {
            game: labelled.game_number,
            position: game.position_text(Dialect::Standard),
            side: G::SIDES[side],
            mv: game.move_text(labelled.mv, Dialect::Standard),
            score: labelled.score.0,
            result: labelled.result,
        };
        match &mut table {
            Table::Text(out) => {
                let sign = [1, -1][side];
                let points = f64::from(1 + sign * i32::from(row.result).signum()) / 2.0;
                Ok(writeln!(out, "{} | {} | {points:.1}", row.position, sign * row.score)?)
            }
            Table::Jsonl(out) => Ok(writeln!(out, "{}", serde_json::to_string(&row)?)?),
            Table::Csv(writer) => Ok(writer.serialize(row)?),
        }
    };
    let mut written = Ok(());
    for_each_position::<G>(files, |labelled| {
        if written.is_ok() && !labelled.score.is_decided() {
            written = write(labelled);
        }
    })?;
    written.and_then(|()| table.finish()).map(|()| count)
}

/// Returns how many samples were written.
pub fn export_samples<G: Calibrated>(file: &Path, layout: Layout, out: &mut dyn Write) -> Result<u64> {
    let (by_game, designs, names) = (read_samples::<G>(file)?.1, G::designs(), feature_names::<G>());
    let samples = || {
        by_game.iter().enumerate().flat_map(|(game, by_fit)| {
            let fits = designs.iter().zip(by_fit);
            fits.flat_map(move |(design, samples)| {
                samples.iter().map(move |it| (game, design.heuristic_pruning, it))
            })
        })
    };
    let depths = samples().map(|(.., sample)| sample.scores.len()).max().unwrap_or(0);
    let mut table = Table::new(layout, out);
    if let Table::Csv(writer) = &mut table {
        let named =
            ["game", "heuristic_pruning", "stage", "height", "position", "solved"].iter().chain(&names[1..]);
        writer.write_record(
            named.map(|it| it.to_string()).chain((0..depths).map(|depth| format!("score_{depth}"))),
        )?;
    }
    for (game, heuristic_pruning, sample) in samples() {
        let solved = sample.solved.map(|(_, value)| value);
        match &mut table {
            Table::Text(_) => bail!("samples are written as csv or jsonl"),
            Table::Jsonl(out) => {
                let features = names
                    .iter()
                    .zip(&sample.features)
                    .skip(1)
                    .map(|(name, &it)| (name.to_string(), it.into()));
                let row = serde_json::json!({
                    "game": game, "heuristic_pruning": heuristic_pruning, "stage": sample.stage, "height": sample.height,
                    "position": sample.position, "features": serde_json::Map::from_iter(features),
                    "scores": sample.scores, "solved": solved,
                });
                writeln!(out, "{row}")?;
            }
            Table::Csv(writer) => {
                let features: Vec<_> = (1..names.len()).map(|index| sample.features.get(index)).collect();
                let scores: Vec<_> = (0..depths).map(|depth| sample.scores.get(depth)).collect();
                let (stage, height, position) = (sample.stage, sample.height, &sample.position);
                writer.serialize((
                    game,
                    heuristic_pruning,
                    stage,
                    height,
                    position,
                    solved,
                    features,
                    scores,
                ))?;
            }
        }
    }
    table.finish().map(|()| samples().count() as u64)
}

enum Table<'a> {
    Text(&'a mut dyn Write),
    Jsonl(&'a mut dyn Write),
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
}

impl<'a> Table<'a> {
    fn new(layout: Layout, out: &'a mut dyn Write) -> Self {
        match layout {
            Layout::Text => Self::Text(out),
            Layout::Jsonl => Self::Jsonl(out),
            Layout::Csv => Self::Csv(csv::Writer::from_writer(out).into()),
        }
    }

    fn finish(self) -> Result<()> {
        Ok(match self {
            Self::Text(out) | Self::Jsonl(out) => out.flush(),
            Self::Csv(mut writer) => writer.flush(),
        }?)
    }
}
