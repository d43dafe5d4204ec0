//! The verdict in one plain sentence.

use super::words::{Names, confidence};
use crate::ranking::{Evaluation, Verdict};

pub fn answer(evaluation: &Evaluation) -> String {
    let (names, metric, rigour) =
        (Names(&evaluation.names), &evaluation.best_dominating, evaluation.settings.rigour);
    let with_verdict = |verdict| {
        let players = evaluation.standings().into_iter();
        players.filter(|&player| metric.verdicts[player] == verdict).collect::<Vec<_>>()
    };
    let [preferred, undecided, excluded] =
        [Verdict::Preferred, Verdict::Undecided, Verdict::Excluded].map(with_verdict);
    let contenders = [&preferred[..], &undecided].concat();
    let finding = match (&contenders[..], &undecided[..], &excluded[..]) {
        (&[best], ..) => format!("The best player is {}", names.one(best)),
        (_, [], _) if preferred.iter().all(|&player| metric.edges.certain[(player, player)]) => {
            let within = (rigour.margin > 0.0).then(|| format!(", to within {} Elo", rigour.margin));
            format!("{} share the first place{}", names.list(&preferred), within.unwrap_or_default())
        }
        (_, [], _) => {
            format!("{} share the first place, since each has an answer among them", names.list(&preferred))
        }
        (_, _, []) => return "There is no verdict yet: any of the players may be the best.".into(),
        _ => {
            format!("There is no full verdict yet, but the best player is among {}", names.list(&contenders))
        }
    };
    match evaluation.measured {
        Some(_) => format!("{finding} ({} confidence).", confidence(rigour.error)),
        None => format!("{finding}."),
    }
}
