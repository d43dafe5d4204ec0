//! How a match was begun, noted beside its journal so that the journal's name is enough to go on.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::parser::ValueSource;
use serde::{Deserialize, Serialize};

use super::playing::tell;
use crate::io::{Output, read_text, sibling};
use crate::ranking::Sprt;

const FORMAT: &str = "sigmacut-match";
const VERSION: u32 = 1;
/// These leave the games as they are, so they may be given anew.
const RUNNING_FLAGS: [&str; 7] =
    ["journal", "games", "concurrency", "record", "any_build", "json", "log_file"];

#[derive(Serialize, Deserialize)]
pub struct MatchNote {
    format: String,
    version: u32,
    /// Where the arguments' paths count from, and the journal as seen from there.
    folder: PathBuf,
    journal: PathBuf,
    arguments: Vec<String>,
    /// The player from whose side the score is given.
    pub first: String,
    pub sprt: Option<Sprt>,
}

impl MatchNote {
    pub fn write(journal: &Path, words: &[OsString], first: &str, sprt: Option<Sprt>) -> Result<()> {
        let arguments = words[1..].iter().filter(|&word| word != "--json" && word != "--any-build");
        let note = Self {
            format: FORMAT.into(),
            version: VERSION,
            folder: std::env::current_dir()?,
            journal: journal.into(),
            arguments: arguments.map(|word| word.to_string_lossy().into()).collect(),
            first: first.into(),
            sprt,
        };
        let is_ours =
            |file: &fs::File| serde_json::from_reader(file).is_ok_and(|it: Self| it.format == FORMAT);
        Output::claim(&path_of(journal), "a match's command", is_ours)?
            .write(&*serde_json::to_vec_pretty(&note)?)
    }

    pub fn of(journal: &Path) -> Result<Option<Self>> {
        let path = path_of(journal);
        let read = || {
            let note: Self = serde_json::from_str(&read_text(&path)?)?;
            ensure!(note.version == VERSION, "it has version {}; this release reads {VERSION}", note.version);
            Ok(note)
        };
        path.is_file().then(read).transpose().with_context(|| path.display().to_string())
    }

    /// The whole command line, if `words` name a match's journal and say nothing of its games.
    pub fn complete(command: &clap::Command, words: Vec<OsString>) -> Result<Vec<OsString>> {
        let matches =
            words.iter().any(|word| word == "match").then(|| command.clone().try_get_matches_from(&words));
        let Some(Ok(matches)) = matches else { return Ok(words) };
        let Some(("match", flags)) = matches.subcommand() else { return Ok(words) };
        let described =
            command.find_subcommand("match").into_iter().chain([command]).flat_map(|it| it.get_arguments());
        let is_given = |flag: &&clap::Arg| {
            flags.ids().any(|id| id == flag.get_id())
                && flags.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let given: Vec<_> = described.filter(is_given).collect();
        let is_alone = given.iter().all(|flag| RUNNING_FLAGS.contains(&flag.get_id().as_str()));
        let Some(journal) = flags.get_one::<PathBuf>("journal").filter(|_| is_alone) else {
            return Ok(words);
        };
        let Some(note) = Self::of(journal)? else { return Ok(words) };
        // A journal that was moved, with the files that it needs, goes on where the user is now.
        let is_in_place = same_file::is_same_file(note.folder.join(&note.journal), journal).unwrap_or(false);
        let mut whole: Vec<OsString> =
            words.into_iter().take(1).chain(note.arguments.iter().map(Into::into)).collect();
        for flag in given {
            let mut word = OsString::from(format!("--{}", flag.get_long().unwrap_or_default()));
            if let Ok(Some(path)) = flags.try_get_one::<PathBuf>(flag.get_id().as_str()) {
                word.extend(["=".as_ref(), std::path::absolute(path)?.as_os_str()]);
            } else if flag.get_action().takes_values() {
                word.extend(
                    ["=".as_ref()]
                        .into_iter()
                        .chain(flags.get_raw(flag.get_id().as_str()).into_iter().flatten()),
                );
            }
            whole.retain(|known| *known != word);
            whole.push(word);
        }
        if is_in_place {
            std::env::set_current_dir(&note.folder)?;
        }
        tell(&format!("Going on with: {}", note.arguments.join(" ")));
        Ok(whole)
    }
}

fn path_of(journal: &Path) -> PathBuf {
    sibling(journal, ".command")
}
