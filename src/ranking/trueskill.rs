//! TrueSkill, one against one. Microsoft holds the trade mark and has patents on the method.

use skillratings::Outcomes;
use skillratings::trueskill::{TrueSkillConfig, TrueSkillRating, trueskill};

use super::Results;

/// What players are ranked by.
pub fn conservative(skill: TrueSkillRating) -> f64 {
    skill.rating - 3.0 * skill.uncertainty
}

/// The two skills after a game in which the first player got `score`.
pub fn update([first, second]: [TrueSkillRating; 2], score: f64) -> [TrueSkillRating; 2] {
    let outcome = match score {
        1.0 => Outcomes::WIN,
        0.0 => Outcomes::LOSS,
        _ => Outcomes::DRAW,
    };
    trueskill(&first, &second, &outcome, &TrueSkillConfig::new()).into()
}

pub fn rate(results: &Results) -> Vec<TrueSkillRating> {
    let mut skills = vec![TrueSkillRating::new(); results.names.len()];
    for game in &results.games {
        let [first, second] = game.players;
        [skills[first], skills[second]] = update([skills[first], skills[second]], game.score);
    }
    skills
}
