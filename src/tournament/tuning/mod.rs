//! Tuning a player's options by games against itself.

mod parameter;
pub mod plot;
mod spsa;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

pub use self::parameter::Parameter;
#[cfg(feature = "tune")]
pub use self::parameter::USUAL_RATE;
pub use self::spsa::Spsa;
use super::referee::Referee;
use super::seats::Seats;
use super::{Fixture, Plan};
use crate::engine::options::is_same_option;
use crate::io::record_file::{Format, Journal};

const FORMAT: Format = Format { name: "sigmacut-tuning", version: 1 };

/// One record of the journal. The values follow from the records in their order.
#[derive(Serialize, Deserialize)]
struct PlayedPair {
    pair: u64,
    /// The first player's wins less its losses.
    lead: i8,
    forfeits: u64,
}

pub struct Tuner {
    referee: Referee,
    pub spsa: Spsa,
    pub forfeits: u64,
}

impl Tuner {
    /// The plan has one player, which is tried out at both ends of every range.
    pub fn new(mut plan: Plan, parameters: Vec<Parameter>, pairs: u64) -> Result<Self> {
        for (index, Parameter { name, .. }) in parameters.iter().enumerate() {
            let is_repeated = parameters[..index].iter().any(|earlier| is_same_option(&earlier.name, name));
            ensure!(!is_repeated, "{name:?} is to be tuned twice");
        }
        let at = |end: &str, value: fn(&Parameter) -> f64| {
            let options = parameters.iter().map(|it| (it.name.clone(), it.text(value(it))));
            plan.players[0]
                .with_options(options)
                .renamed(format!("{} at the {end} values", plan.players[0].name()))
        };
        plan.players = vec![at("least", |it| it.min), at("greatest", |it| it.max)];
        let spsa = Spsa::new(parameters, pairs, plan.seed);
        Ok(Self { referee: plan.check()?.referee, spsa, forfeits: 0 })
    }

    /// All that a journal must agree on to be continued.
    fn settings(&self) -> Value {
        let parameters = json!(self.spsa.parameters).to_string();
        json!({
            "player": self.referee.players[0].identity,
            "conditions": self.referee.conditions(),
            "parameters": format!("{:016x}", xxh3_64(parameters.as_bytes())),
            "games": 2 * self.spsa.pairs,
            "seed": self.referee.plan.seed,
        })
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(self.settings().to_string().as_bytes())
    }

    /// Plays the pairs that the journal lacks, and calls `watch` at the start and after each.
    /// Each begins with the values of that moment, so no thread waits for another.
    pub fn run(
        &mut self,
        journal: &Path,
        concurrency: usize,
        mut watch: impl FnMut(&Spsa) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings();
        let (Self { referee, spsa, forfeits }, mut played) = (self, BTreeSet::new());
        let mut journal = Journal::resume(journal, FORMAT, &settings, |record| {
            let record: PlayedPair = serde_json::from_slice(record)?;
            ensure!(record.pair > 0 && played.insert(record.pair), "pair {} is impossible", record.pair);
            spsa.learn(record.pair, record.lead);
            *forfeits += record.forfeits;
            Ok(())
        })?;
        watch(spsa)?;
        let unclaimed = Mutex::new((1..=spsa.pairs).filter(|pair| !played.contains(pair)));
        let (spsa, is_called_off) = (Mutex::new(spsa), AtomicBool::new(false));
        let play_next = || {
            let pair = unclaimed.lock().next()?;
            let options = spsa.lock().options(pair);
            play_pair(referee, pair, options, &is_called_off).transpose()
        };
        thread::scope(|scope| {
            // Without room in the channel, a pair is learnt from before its thread has played another.
            let (sender, finished) = crossbeam_channel::bounded(0);
            let keep_pairs = || {
                for sender in std::iter::repeat_n(sender, concurrency) {
                    let play_all =
                        move || std::iter::from_fn(play_next).all(|pair| sender.send(pair).is_ok());
                    thread::Builder::new().spawn_scoped(scope, play_all)?;
                }
                for record in finished {
                    let (record, mut spsa) = (record?, spsa.lock());
                    journal.append(&serde_json::to_vec(&record)?)?;
                    spsa.learn(record.pair, record.lead);
                    *forfeits += record.forfeits;
                    watch(&spsa)?;
                }
                Ok(())
            };
            let result = keep_pairs();
            is_called_off.store(true, Relaxed);
            result
        })
    }
}

/// Each pair starts its programs afresh, since not every protocol can change an option later.
fn play_pair(
    referee: &Referee,
    pair: u64,
    options: [Vec<(String, String)>; 2],
    is_called_off: &AtomicBool,
) -> Result<Option<PlayedPair>> {
    let tried = &referee.players[0];
    let varied = |options: Vec<_>| {
        let mut player = referee.plan.players[0].with_options(options).resolve(&referee.plan)?;
        let is_same = player.identity.program == tried.identity.program
            && player.identity.files == tried.identity.files;
        ensure!(is_same, "its program or one of its files changed during the run");
        tried
            .identity
            .options
            .iter()
            .for_each(|(name, value)| player.offer_option(name.clone(), value.clone()));
        Ok(player)
    };
    let players = options.into_iter().map(varied).collect::<Result<Vec<_>>>().context("the player")?;
    let (mut seats, mut played) = (Seats::of(referee, &players), PlayedPair { pair, lead: 0, forfeits: 0 });
    for (fixture, sign) in Fixture::both(pair, [0, 1]).into_iter().zip([1, -1]) {
        let Some(game) = referee.play(fixture, &mut seats, is_called_off)? else { return Ok(None) };
        played.lead += sign * (2.0 * game.score - 1.0) as i8;
        played.forfeits += u64::from(game.forfeit.is_some());
    }
    Ok(Some(played))
}
