//! The tables that the terminal and the HTML report share. Their rows are in the order of the standings.

use std::collections::HashMap;

use super::advice::metrics;
use super::words::{amount, percent};
use crate::io::printable;
use crate::ranking::trueskill::conservative;
use crate::ranking::{Evaluation, Measured, Verdict};

pub const MARGIN_TITLE: &str = "± 95%";
const NOTHING: &str = "-";

pub struct Column {
    pub title: String,
    pub cells: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Verdict,
}

struct TextTable {
    order: Vec<usize>,
    columns: Vec<Column>,
}

impl TextTable {
    fn of_names(evaluation: &Evaluation) -> Self {
        let order = evaluation.standings();
        let places = (1..=order.len()).map(|place| place.to_string()).collect();
        let mut table =
            Self { order, columns: vec![Column { title: "#".into(), cells: places, kind: Kind::Number }] };
        table.add("Player", Kind::Name, |player| printable(&evaluation.names[player]));
        table
    }

    fn add(&mut self, title: &str, kind: Kind, cell: impl Fn(usize) -> String) {
        let cells = self.order.iter().copied().map(cell).collect();
        self.columns.push(Column { title: title.into(), cells, kind });
    }

    fn add_numbers(&mut self, title: &str, cell: impl Fn(usize) -> Option<String>) {
        self.add(title, Kind::Number, |player| cell(player).unwrap_or_else(|| NOTHING.into()));
    }

    fn add_ratings(&mut self, measured: &Measured) {
        let Measured { ratings, records, .. } = measured;
        if ratings.groups.len() > 1 {
            self.add("Group", Kind::Number, |player| (ratings.group_of(player) + 1).to_string());
        }
        self.add_numbers("Elo", |player| {
            Some(format!("{:+.1}", (ratings.rating(player)?.elo * 10.0).round() / 10.0 + 0.0))
        });
        self.add_numbers(MARGIN_TITLE, |player| {
            let rating = ratings.rating(player)?;
            let is_anchor = ratings.groups[ratings.group_of(player)].anchor == player;
            let doubt = if rating.is_reliable { "" } else { "?" };
            Some(if is_anchor { "anchor".into() } else { format!("{:.1}{doubt}", rating.margin()) })
        });
        self.add("Games", Kind::Number, |player| records[player].games().to_string());
        self.add_numbers("Score", |player| records[player].score().map(percent));
        if let Some(skills) = &measured.skills {
            self.add("TrueSkill", Kind::Number, |player| format!("{:.2}", conservative(skills[player])));
        }
    }
}

pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Preferred => "preferred",
        Verdict::Undecided => "undecided",
        Verdict::Excluded => "excluded",
    }
}

pub fn standings(evaluation: &Evaluation) -> Vec<Column> {
    let mut table = TextTable::of_names(evaluation);
    if let Some(measured) = &evaluation.measured {
        table.add_ratings(measured);
    } else {
        let scale = evaluation.payoffs.amax();
        table.add("Mean payoff", Kind::Number, |player| amount(evaluation.mean_payoff(player), scale));
        table.add("Worst payoff", Kind::Number, |player| amount(evaluation.worst_payoff(player), scale));
    }
    for (title, metric) in metrics(evaluation) {
        table.add(title, Kind::Verdict, |player| verdict_word(metric.verdicts[player]).into());
    }
    table.columns
}

/// Nash averaging and the alpha-Rank sweep, with a title.
pub fn mixtures(evaluation: &Evaluation) -> (String, Vec<Column>) {
    let mut table = TextTable::of_names(evaluation);
    if let Ok(nash) = &evaluation.nash {
        let scale = nash.averages.iter().fold(0.0, |most, average| average.abs().max(most));
        table.add("Nash weight", Kind::Number, |player| percent(nash.mixture[player]));
        table.add("Nash average", Kind::Number, |player| amount(nash.averages[player], scale));
    }
    for (alpha, scores) in evaluation.settings.alphas.iter().zip(&evaluation.alpha_rank) {
        table.add(&format!("α={alpha}"), Kind::Number, |player| percent(scores[player]));
    }
    let methods = if evaluation.nash.is_ok() { "Nash averaging and alpha-Rank" } else { "alpha-Rank" };
    let label = if evaluation.measured.is_some() { "point estimates; " } else { "" };
    (format!("{methods} ({label}population {})", evaluation.settings.population), table.columns)
}

/// A gauntlet's results against each opponent, with a title.
pub fn gauntlet(evaluation: &Evaluation) -> Option<(String, Vec<Column>)> {
    let (challenger, opponents) = evaluation.gauntlet()?;
    let summaries: HashMap<_, _> =
        opponents.iter().filter_map(|&(player, it)| Some((player, it.summary()?))).collect();
    let mut table =
        TextTable { order: opponents.iter().map(|&(player, _)| player).collect(), columns: Vec::new() };
    table.add("Opponent", Kind::Name, |player| printable(&evaluation.names[player]));
    table.add("Samples", Kind::Number, |player| summaries[&player].pairs.to_string());
    table.add("Score", Kind::Number, |player| percent(summaries[&player].score));
    table.add_numbers("Elo", |player| Some(format!("{:+.1}", summaries[&player].elo?)));
    table.add_numbers("±", |player| Some(format!("{:.1}", summaries[&player].elo_margin?)));
    Some((format!("{} against each opponent", printable(&evaluation.names[challenger])), table.columns))
}
