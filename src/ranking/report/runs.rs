//! Self-play runs as terminal text and as JSON.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::caveats::on_replays;
use super::words::{Names, counted, list, percent};
use crate::io::printable;
use crate::ranking::learners::{Plan, Run, State, Status};
use crate::ranking::{Payoffs, Samples, Variant, mean_payoff};

/// The text shows this many states of a walk.
const STATES_SHOWN: usize = 9;

pub struct Runs<'a> {
    pub names: &'a [String],
    pub plan: &'a Plan,
    pub runs: Vec<Run>,
    pub basis: Basis<'a>,
    pub input_notes: Vec<String>,
}

pub enum Basis<'a> {
    Exact(&'a Payoffs),
    Measured { samples: Samples, error: f64 },
}

fn learnt_in<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<usize> {
    let strategies = runs.flat_map(|run| &run.learnt).map(|&(strategy, _)| strategy);
    Vec::from_iter(strategies.collect::<BTreeSet<_>>())
}

impl Runs<'_> {
    fn of(&self, variant: Variant) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| run.variant == variant)
    }

    pub fn json(&self) -> Value {
        let (names, plan) = (Names(self.names), self.plan);
        let mut object = json!({
            "players": self.names,
            "basis": if matches!(self.basis, Basis::Exact(_)) { "exact" } else { "measured" },
            "seed": plan.seed,
            "episodes": plan.episodes,
            "memory": plan.memory,
            "notes": self.input_notes,
        });
        for &variant in &plan.variants {
            let all_sinks = match self.basis {
                Basis::Exact(payoffs) => Some(names.raw(&variant.learnt_set(payoffs))),
                Basis::Measured { .. } => None,
            };
            object[if variant == Variant::Strict { "strict" } else { "weak" }] = json!({
                "learnt": names.raw(&learnt_in(self.of(variant))),
                "converged": self.of(variant).all(|run| run.status == Status::Converged),
                "all_sinks": all_sinks,
                "runs": Value::from_iter(self.of(variant).map(|run| self.run_json(run))),
            });
        }
        if let Basis::Measured { samples, error } = &self.basis {
            let pairings = samples.pairings().map(|(players, scores)| {
                json!({ "players": names.raw(&players), "samples": scores.len(), "score": 0.5 + mean_payoff(scores) })
            });
            object["measured"] =
                json!({ "error": error, "counts": samples.census, "pairings": Value::from_iter(pairings) });
        }
        object
    }

    fn run_json(&self, run: &Run) -> Value {
        let names = Names(self.names);
        let walk =
            run.walk.iter().map(|step| json!({ "episode": step.episode, "state": names.raw(&step.state) }));
        let learnt = run
            .learnt
            .iter()
            .map(|&(strategy, share)| json!({ "name": self.names[strategy], "frequency": share }));
        let doubts = run.doubts.iter();
        let doubts = doubts.map(|doubt| json!({ "opponent": self.names[doubt.opponent], "contenders": names.raw(&doubt.contenders) }));
        json!({
            "status": run.status,
            "walk": Value::from_iter(walk),
            "moves": run.moves,
            "end": names.raw(&run.end),
            "learnt": Value::from_iter(learnt),
            "remembers_approach": run.remembers_approach,
            "unresolved": Value::from_iter(doubts),
            "point_estimate": run.point_estimate.as_ref().map(|run| self.run_json(run)),
        })
    }

    pub fn text(&self) -> String {
        let Plan { episodes, memory, seed, .. } = self.plan;
        let players = counted(self.names.len(), "player");
        let mut lines =
            vec![format!("{players}; {episodes} episodes a run, the last {memory} remembered; seed {seed}.")];
        lines.extend(self.input_notes.iter().map(|note| printable(note)));
        if let Basis::Measured { samples, .. } = &self.basis {
            lines.extend(self.games_text(samples));
        }
        for &variant in &self.plan.variants {
            lines.push(match variant {
                Variant::Strict => "\nStrictly best-response self-play".into(),
                Variant::Weak => "\nWeakly better-response self-play".into(),
            });
            lines.extend(self.of(variant).zip(1..).flat_map(|(run, number)| self.run_text(run, number)));
            if let Basis::Exact(payoffs) = self.basis {
                let (all, found) = (variant.learnt_set(payoffs), learnt_in(self.of(variant)));
                let is_whole = all.iter().all(|strategy| found.contains(strategy));
                let hint = if is_whole { "" } else { " More --restarts or --episodes may find the rest." };
                lines.push(format!("  All sinks together hold {}.{hint}", Names(self.names).list(&all)));
            }
        }
        lines.join("\n")
    }

    fn games_text(&self, samples: &Samples) -> Vec<String> {
        let names = Names(self.names);
        let pairings = samples.pairings().map(|([a, b], scores)| {
            let (score, pairs) = (percent(0.5 + mean_payoff(scores)), counted(scores.len(), "pair"));
            format!("  {} scored {score} against {} in {pairs}", names.one(a), names.one(b))
        });
        let total = format!("The steps rest on {}.", counted(samples.census.games, "game"));
        [total].into_iter().chain(pairings).chain(on_replays(samples)).collect()
    }

    fn run_text(&self, run: &Run, number: usize) -> Vec<String> {
        let names = Names(self.names);
        let status = match run.status {
            Status::Converged => "converged",
            Status::OutOfEpisodes => "out of episodes, not converged",
            Status::OutOfBudget => "out of budget, not converged",
            Status::OutOfOpenings => {
                "out of openings (further games only replay earlier ones), not converged"
            }
        };
        let heading = if run.status == Status::Converged { "Learnt" } else { "In memory" };
        let mut lines = vec![
            format!(
                "  Run {number}: {status}, at {} after {}.",
                self.state(run.end),
                counted(run.moves as usize, "move")
            ),
            format!("    Walk: {}", self.walk(run)),
            format!("    {heading}: {}.", names.shares(&run.learnt)),
        ];
        if run.remembers_approach {
            lines.push(
                "    The memory reaches back to before the sink; a shorter --memory leaves that out.".into(),
            );
        }
        let doubt = |opponent, contenders| {
            format!("how {} compare against {}", names.list(contenders), names.one(opponent))
        };
        if !run.doubts.is_empty() {
            let doubts = list(run.doubts.iter().map(|open| doubt(open.opponent, &open.contenders)));
            lines.push(format!("    Unresolved: {doubts}."));
        }
        if let Some(guess) = &run.point_estimate {
            lines.push(format!(
                "    Point estimate, not certain: it would learn {}.",
                names.shares(&guess.learnt)
            ));
        }
        lines
    }

    fn state(&self, [a, b]: State) -> String {
        format!("({}, {})", Names(self.names).one(a), Names(self.names).one(b))
    }

    fn walk(&self, run: &Run) -> String {
        let mut states: Vec<String> =
            run.walk.iter().take(STATES_SHOWN).map(|step| self.state(step.state)).collect();
        if run.moves >= STATES_SHOWN as u64 {
            states.push("...".into());
        }
        states.join(" -> ")
    }
}
