//! TrueSkill, one against one. Microsoft holds the trade mark and has patents on the method.

use serde::Serialize;
use skillratings::Outcomes;
use skillratings::trueskill::{TrueSkillConfig, TrueSkillRating, trueskill};

use super::Results;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Skill {
    pub mu: f64,
    pub sigma: f64,
}

impl Skill {
    const NEWCOMER: Self = Self { mu: 25.0, sigma: 25.0 / 3.0 };

    /// What players are ranked by.
    pub fn conservative(self) -> f64 {
        self.mu - 3.0 * self.sigma
    }
}

/// The two skills after a game in which the first player got `score`.
pub fn update(skills: [Skill; 2], score: f64) -> [Skill; 2] {
    let outcome = match score {
        1.0 => Outcomes::WIN,
        0.0 => Outcomes::LOSS,
        _ => Outcomes::DRAW,
    };
    let [first, second] = skills.map(|skill| TrueSkillRating { rating: skill.mu, uncertainty: skill.sigma });
    let updated: [TrueSkillRating; 2] = trueskill(&first, &second, &outcome, &TrueSkillConfig::new()).into();
    updated.map(|skill| Skill { mu: skill.rating, sigma: skill.uncertainty })
}

pub fn rate(results: &Results) -> Vec<Skill> {
    let mut skills = vec![Skill::NEWCOMER; results.names.len()];
    for game in &results.games {
        let [first, second] = game.players;
        [skills[first], skills[second]] = update([skills[first], skills[second]], game.score);
    }
    skills
}
