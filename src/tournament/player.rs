//! A player: as the user describes it, and as a program that is known to exist.

use std::collections::BTreeMap;
use std::fs;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::Plan;
use super::entry::Identity;
use super::shared_options::turns_pondering_on;
use crate::engine::options::{Options, is_same_option};
use crate::io::file_hash;
use crate::protocol::client::{Control, TimeControl};
use crate::protocol::{Features, Protocol, Registry, UCI};

const OWN_NAME: &str = "Sigmacut";
/// Options whose file is part of the player.
const FILE_OPTIONS: [&str; 3] = ["EvalFile", "ProbCutFile", "BookFile"];
const LIMIT_KEYS: [&str; 4] = ["tc", "movetime", "depth", "nodes"];
const MAX_VARIATIONS: usize = 1000;

/// An option's value, which TOML may give as a number or a boolean.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Setting(String);

impl TryFrom<toml::Value> for Setting {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Integer(_) | toml::Value::Float(_) | toml::Value::Boolean(_) => {
                Ok(Self(value.to_string()))
            }
            _ => Err("expected a string, a number or a boolean"),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerSpec {
    name: Option<String>,
    /// `None` for this program.
    cmd: Option<PathBuf>,
    args: Vec<String>,
    dir: Option<PathBuf>,
    pub(super) protocol: Option<Spanned<String>>,
    tc: Option<TimeControl>,
    movetime: Option<NonZeroU32>,
    depth: Option<NonZeroU32>,
    nodes: Option<NonZeroU64>,
    options: BTreeMap<String, Setting>,
    /// Options or limits with several values: the player stands for every combination of them.
    vary: BTreeMap<String, Vec<Setting>>,
}

impl PlayerSpec {
    /// Reads the `KEY=VALUE` words of a command line.
    pub fn from_words(words: &[String], registry: Registry) -> Result<Self> {
        let mut spec = Self::default();
        for word in words {
            let (key, value) =
                word.split_once('=').with_context(|| format!("expected KEY=VALUE, not {word:?}"))?;
            spec.set(key, value, registry).with_context(|| format!("{word:?}"))?;
        }
        Ok(spec)
    }

    fn set(&mut self, key: &str, value: &str, registry: Registry) -> Result<()> {
        match key {
            "name" => self.name = Some(value.into()),
            "cmd" => self.cmd = Some(value.into()),
            "arg" => self.args.push(value.into()),
            "dir" => self.dir = Some(value.into()),
            "protocol" => {
                self.protocol = Some(Spanned::new(
                    0..0,
                    registry.protocol(value).map_err(anyhow::Error::msg)?.name.into(),
                ))
            }
            "tc" => self.tc = Some(value.parse().map_err(|error: String| anyhow!(error))?),
            "movetime" => self.movetime = Some(value.parse()?),
            "depth" => self.depth = Some(value.parse()?),
            "nodes" => self.nodes = Some(value.parse()?),
            _ => match key.strip_prefix("option.") {
                Some(name) => drop(self.options.insert(name.into(), Setting(value.into()))),
                None => bail!(
                    "the keys are name, cmd, arg, dir, protocol, tc, movetime, depth, nodes and option.NAME"
                ),
            },
        }
        Ok(())
    }

    /// The name given, or else the program's with the player's own options and limits.
    pub fn name(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let program = self.cmd.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let limits = [
            self.tc.map(|tc| format!("tc={tc}")),
            self.movetime.map(|time| format!("movetime={time}")),
            self.depth.map(|depth| format!("depth={depth}")),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
        ];
        let options = self.options.iter().map(|(name, value)| format!("{name}={}", value.0));
        let words = options.chain(limits.into_iter().flatten());
        words.fold(program.map_or(OWN_NAME.into(), String::from), |name, word| name + " " + &word)
    }

    /// Tells two players apart that the user left with one name.
    pub fn number(&mut self, number: usize) {
        if self.name.is_none() {
            self.name = Some(format!("{} {number}", self.name()));
        }
    }

    pub(super) fn renamed(self, name: String) -> Self {
        Self { name: Some(name), ..self }
    }

    /// These options replace its own, however they spell their names.
    pub(super) fn with_options(&self, options: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut spec = self.clone();
        for (name, value) in options {
            spec.options.retain(|own, _| !is_same_option(own, &name));
            spec.options.insert(name, Setting(value));
        }
        spec
    }

    /// One player for each combination of the values in `vary`.
    pub fn variations(mut self, registry: Registry) -> Result<Vec<Self>> {
        let vary = std::mem::take(&mut self.vary);
        let mut all = vec![self];
        for (option, values) in vary {
            ensure!(!values.is_empty(), "vary gives {option:?} no values");
            ensure!(all.len() * values.len() <= MAX_VARIATIONS, "vary makes over {MAX_VARIATIONS} players");
            let varied = |base: &Self, value: &Setting| {
                let mut spec = base.clone();
                spec.name = Some(format!("{} {option}={}", base.name(), value.0).trim_start().to_owned());
                if LIMIT_KEYS.contains(&option.as_str()) {
                    spec.set(&option, &value.0, registry)
                        .with_context(|| format!("vary {option}={}", value.0))?;
                } else {
                    spec.options.insert(option.clone(), value.clone());
                }
                Ok(spec)
            };
            all = all
                .iter()
                .flat_map(|base| values.iter().map(|value| varied(base, value)))
                .collect::<Result<_>>()?;
        }
        Ok(all)
    }

    /// Finds the program. The plan's own options go to this program alone, under the player's.
    pub(super) fn resolve(&self, plan: &Plan) -> Result<Player> {
        let Plan { variant, registry, folder, .. } = plan;
        let protocol = self.protocol.as_ref().map(|name| registry.protocol(name.get_ref()));
        let protocol = protocol.transpose().map_err(anyhow::Error::msg)?;
        let name = self.name();
        let is_plain = |text: &str| !text.contains(char::is_control);
        ensure!(!name.trim().is_empty() && is_plain(&name), "a name must be one line of text");
        let dir = std::path::absolute(folder.join(".").join(self.dir.clone().unwrap_or_default()))?;
        ensure!(dir.is_dir(), "{} is not a folder", dir.display());
        let (program, protocol, mut args, inherited) = match &self.cmd {
            Some(cmd) => {
                (find(cmd, folder)?, protocol.unwrap_or(plan.rulebook.usual_protocol), Vec::new(), &[][..])
            }
            None => {
                let protocol = protocol.unwrap_or(&UCI);
                let game = ["--game", variant.game.name].into_iter().filter(|_| !variant.game.stands_alone());
                let mut args: Vec<_> = game.chain(["--protocol", protocol.name]).map(String::from).collect();
                let rule = variant.start_text().map(|_| variant.game.rules[variant.rule].name);
                args.extend(rule.map(|name| format!("--rule={name}")));
                (std::env::current_exe()?, protocol, args, &plan.own_options[..])
            }
        };
        registry.ensure_plays(protocol, variant.game)?;
        args.extend(self.args.iter().cloned());
        let mut options = BTreeMap::<String, String>::new();
        let own = self.options.iter().map(|(name, value)| (name.clone(), value.0.clone()));
        let inherited =
            inherited.iter().map(|(name, value)| Ok((name.clone(), seen_from(&dir, name, value)?)));
        for (name, value) in inherited.collect::<Result<Vec<_>>>()?.into_iter().chain(own) {
            ensure!(is_plain(&name) && is_plain(&value), "option {name:?} must be one line of text");
            options.retain(|earlier, _| !is_same_option(earlier, &name));
            options.insert(name, value);
        }
        let named_files = options.iter().filter(|(name, _)| is_file_option(name)).map(|(_, path)| path);
        // Behind an interpreter's short flags comes the real program. Later arguments may name its logs.
        let script = self.args.iter().find(|arg| !(arg.starts_with('-') && arg.len() == 2));
        let files = script.into_iter().chain(named_files).filter(|file| dir.join(file).is_file());
        let files =
            files.map(|file| Ok((file.clone(), hash_file(&dir.join(file))?))).collect::<Result<_>>()?;
        let wants_to_ponder = options.iter().any(|(name, value)| turns_pondering_on(name, value));
        if self.cmd.is_none() && !protocol.features.contains(Features::SETS_OPTIONS) {
            for (name, value) in std::mem::take(&mut options) {
                Options::new(plan.games).set(&name, &value)?;
                args.push(format!("--set={name}={value}"));
            }
        }
        let limits = Control { tc: self.tc, movetime: self.movetime, depth: self.depth, nodes: self.nodes }
            .or(plan.limits.control());
        if let Some(what) = (protocol.untold_limit)(limits) {
            bail!("{protocol} cannot give {what}; give this player a plain tc of its own");
        }
        let identity = Identity {
            program: hash_file(&program)?,
            protocol: protocol.name.into(),
            args,
            dir: self.dir.as_ref().map(|dir| dir.to_string_lossy().into_owned()),
            options,
            files,
            limits,
        };
        let is_foreign = self.cmd.is_some();
        Ok(Player {
            name,
            modified: modified(&program),
            program,
            dir,
            protocol,
            identity,
            is_foreign,
            wants_to_ponder,
        })
    }
}

pub struct Player {
    pub name: String,
    pub protocol: &'static Protocol,
    pub identity: Identity,
    /// Whether it is another program than this one.
    pub is_foreign: bool,
    pub wants_to_ponder: bool,
    program: PathBuf,
    modified: Option<SystemTime>,
    dir: PathBuf,
}

impl Player {
    pub fn ponders(&self) -> bool {
        self.wants_to_ponder && self.protocol.features.contains(Features::PONDERS)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.identity.options.keys().any(|own| is_same_option(own, name))
    }

    /// A value of the player's own stands.
    pub fn offer_option(&mut self, name: String, value: String) {
        if !self.has_option(&name) {
            self.wants_to_ponder |= turns_pondering_on(&name, &value);
            self.identity.options.insert(name, value);
        }
    }

    /// Fails if the program is no longer the one whose hash the journal gets.
    pub fn command(&self) -> Result<Command> {
        let is_unchanged = modified(&self.program) == self.modified;
        ensure!(is_unchanged, "{} changed during the run", self.program.display());
        let mut command = Command::new(&self.program);
        // A protocol for people has the book on, and the player's own options come later and may put it back.
        command.args((!self.is_foreign).then_some("--set=OwnBook=false"));
        command.args(&self.identity.args).current_dir(&self.dir);
        Ok(command)
    }
}

fn is_file_option(name: &str) -> bool {
    FILE_OPTIONS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The value of one of the runner's own options for a player that works in `dir`.
fn seen_from(dir: &Path, name: &str, value: &str) -> Result<String> {
    let is_moved = is_file_option(name) && Path::new(value).is_file() && dir != std::env::current_dir()?;
    Ok(if is_moved { std::path::absolute(value)?.to_string_lossy().into() } else { value.into() })
}

/// A bare name is looked for on the PATH, and then in `folder`.
fn find(cmd: &Path, folder: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(folder.join("."))?;
    let found =
        which::which_in(cmd, std::env::var_os("PATH"), &folder).or_else(|_| which::which(folder.join(cmd)));
    let hint = if cmd.to_string_lossy().contains(' ') { "; arguments go in `arg`, not in `cmd`" } else { "" };
    found.map_err(|_| anyhow!("there is no executable program {cmd:?}{hint}"))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn hash_file(path: &Path) -> Result<String> {
    let hash = file_hash(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{hash:016x}"))
}
