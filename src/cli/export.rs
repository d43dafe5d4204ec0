//! `sigmacut export`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::json;

use super::common::{Common, Usage, game_of_records};
use crate::engine::GameEntry;
use crate::io::record_file::RecordReader;
use crate::io::{Output, ensure_distinct, printable, stdout};
use crate::training::export::{Layout, export_games, export_samples};
use crate::training::probcut::Calibrated;
use crate::training::probcut::calibrate::SAMPLES;
use crate::training::records;

const EXAMPLES: &str = "\
Examples:
  sigmacut export 0.games 1.games --output positions.txt
  sigmacut export 0.games --format jsonl | head
  sigmacut export my.toml.samples --output samples.csv";

/// Write training data, or the samples of a calibration, as text, JSON lines or CSV
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files written by `datagen`, or one that `calibrate` kept its samples in
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The new file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: what the output's name ends in; else jsonl with --json, text for games and csv for samples]
    #[arg(long)]
    format: Option<Layout>,
}

impl Args {
    pub fn implied_game(&self) -> Option<&'static GameEntry> {
        [records::FORMAT, SAMPLES].into_iter().find_map(|format| game_of_records(&self.files[0], format))
    }

    pub fn run<G: Calibrated>(self, common: &Common) -> Result<()> {
        let holds_samples = RecordReader::open(&self.files[0], SAMPLES).is_ok();
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let is_json = common.json && self.output.is_none();
        let layout = (self.format.or_else(|| Layout::from_str(extension?, true).ok()))
            .or(is_json.then_some(Layout::Jsonl))
            .unwrap_or(if holds_samples { Layout::Csv } else { Layout::Text });
        if is_json && layout != Layout::Jsonl {
            bail!(Usage("with --json, another --format than jsonl needs --output".into()));
        } else if holds_samples && (layout == Layout::Text || self.files.len() > 1) {
            bail!(Usage("samples are exported from one file at a time, as csv or jsonl".into()));
        }
        let export = |out: &mut dyn Write| match holds_samples {
            true => export_samples::<G>(&self.files[0], layout, &mut BufWriter::new(out)),
            false => export_games::<G>(&self.files, layout, &mut BufWriter::new(out)),
        };
        let Some(path) = &self.output else {
            stdout::exit_when_closed()?;
            return export(&mut io::stdout())
                .map(drop)
                .or_else(|it| if stdout::is_closed() { Ok(()) } else { Err(it) });
        };
        ensure_distinct(&[path], &self.files.iter().map(PathBuf::as_path).collect::<Vec<&Path>>())?;
        // Nothing in such a file could show that it is unedited.
        let count = Output::claim(path, "this export", |_| false)?.write_with(export)?;
        common.print(
            &json!({ "positions": count }),
            printable(&format!("wrote {count} positions to {}", path.display())),
        )
    }
}
