//! What the figures rest on, and where they are missing or weak.

use super::words::{Names, confidence, counted, list};
use crate::io::printable;
use crate::ranking::{Evaluation, Measured, Samples, Verdict};

const TRUESKILL_NOTE: &str = "TrueSkill is a trade mark of Microsoft, which also has patents on the method. \
    The figure is mu - 3 sigma, and depends on the order of the games.";

/// One line on what was evaluated.
pub fn overview(evaluation: &Evaluation) -> String {
    let players = counted(evaluation.names.len(), "player");
    let Some(measured) = &evaluation.measured else { return format!("{players}, exact payoffs.") };
    let census = measured.samples.census;
    format!(
        "{players}, {}: {} and {}. The verdicts hold together with {} confidence.",
        counted(census.games, "game"),
        counted(census.pairs, "colour-swapped pair"),
        counted(census.unpaired_games, "unpaired game"),
        confidence(evaluation.settings.rigour.error)
    )
}

pub fn caveats(evaluation: &Evaluation) -> Vec<String> {
    let mut notes: Vec<String> = evaluation.input_notes.iter().map(|note| printable(note)).collect();
    if let Some(measured) = &evaluation.measured {
        notes.extend(on_samples(evaluation, &measured.samples));
        notes.extend(on_elo(evaluation, measured));
        notes.extend(measured.skills.as_ref().map(|_| TRUESKILL_NOTE.into()));
    }
    notes.push(match &evaluation.nash {
        Ok(_) if evaluation.settings.log_odds => {
            "Nash averaging uses the log-odds of the mean scores.".into()
        }
        Ok(_) => "Nash averaging uses the payoffs as they are, not their log-odds.".into(),
        Err(reason) => format!("There is no Nash averaging: {reason}."),
    });
    notes
}

pub fn on_replays(samples: &Samples) -> Option<String> {
    let replayed = samples.census.replayed_games;
    (replayed > 0).then(|| {
        format!(
            "{} repeated earlier ones move for move and added no sample; use more openings.",
            counted(replayed, "game")
        )
    })
}

fn on_samples(evaluation: &Evaluation, samples: &Samples) -> Vec<String> {
    let names = Names(&evaluation.names);
    let mut notes = Vec::from_iter(on_replays(samples));
    let waiting = samples.census.games_awaiting_their_pair;
    if waiting > 0 {
        notes.push(format!(
            "{} will count as a sample once the other half of the pair is played.",
            counted(waiting, "game")
        ));
    }
    let unmet = samples.unmet();
    if !unmet.is_empty() {
        notes.push(format!(
            "These never met: {}. The verdicts assume nothing about them. The point estimates take what Elo \
             predicts through common opponents, or an even score where there are none.",
            list(unmet.iter().map(|&[a, b]| format!("{} v {}", names.one(a), names.one(b))))
        ));
    }
    if evaluation.best_dominating.verdicts.contains(&Verdict::Undecided) {
        let for_ties =
            if evaluation.settings.rigour.margin > 0.0 { "" } else { " A true tie needs --margin too." };
        notes.push(format!("More games can settle what is undecided; `league --extra-games` plays them where they are needed.{for_ties}"));
    }
    notes
}

fn on_elo(evaluation: &Evaluation, measured: &Measured) -> Vec<String> {
    let (names, ratings) = (Names(&evaluation.names), &measured.ratings);
    let mut notes = Vec::new();
    let anchors: Vec<usize> =
        ratings.groups.iter().filter(|group| group.members.len() > 1).map(|group| group.anchor).collect();
    if !anchors.is_empty() {
        notes.push(format!("Elo and its 95% interval are relative to {}.", names.list(&anchors)));
    }
    if ratings.groups.len() > 1 {
        notes.push(format!(
            "Elo rates {} groups apart, since between them there were no games or one side took every point, \
             which leaves no finite difference. A player alone in its group has no rating.",
            ratings.groups.len()
        ));
    }
    let records = measured.records.iter().enumerate();
    for (score, verb) in [(1.0, "won"), (0.0, "lost")] {
        let perfect: Vec<usize> = records
            .clone()
            .filter(|(_, record)| record.score() == Some(score))
            .map(|(player, _)| player)
            .collect();
        if !perfect.is_empty() && evaluation.settings.prior == 0.0 {
            notes.push(format!(
                "{} {verb} every game; --prior 1 gives a finite rating all the same.",
                names.list(&perfect)
            ));
        }
    }
    if evaluation.settings.prior > 0.0 {
        notes.push(format!(
            "Elo includes a prior: virtual draws in each pairing that met, {} each.",
            evaluation.settings.prior
        ));
    }
    if (0..evaluation.names.len())
        .any(|player| ratings.rating(player).is_some_and(|rating| !rating.is_reliable))
    {
        notes.push(
            "An interval marked ? is unreliable: it rests on few samples, or on ones that do not vary."
                .into(),
        );
    }
    notes
}
