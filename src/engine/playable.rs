//! What the engine needs of a game beyond searching it: its files, and how its scores are shown.

use super::book::Booked;
use super::options::{GameOption, Options};
use super::{BoardSize, DisplayedScore, GameEntry, Level, RuleEntry, Variant};
use crate::formats::Recorded;
use crate::game::{Dialect, Score};
use crate::search::Depth;

pub trait Playable: Booked + Recorded {
    /// One position a line.
    const BENCH_POSITIONS: &'static str;
    const BENCH_DEPTH: Depth;
    /// What the ratings of `UCI_Elo` take in this game.
    const LEVELS: &'static [Level] = Level::UNMEASURED;
    /// In a player's mean loss, no score counts as more than this many hundredths.
    const DECISIVE_LEAD: i32 = 1000;
    /// What people win of a hundred points with a lead of so many hundredths, if that is known.
    const HUMAN_WIN_PERCENT: Option<fn(i32) -> f64> = None;
    /// These three go into its [`GameEntry`], which explains them.
    const RULES: &'static [RuleEntry] = &[];
    const UCI_VARIANTS: &'static [(&'static str, &'static [usize])] = &[(Self::NAME, &[0])];
    const OPTIONS: &'static [GameOption] = &[];
    const ENTRY: &'static GameEntry = &GameEntry::of::<Self>();

    /// The start position as text, unless it is the usual one.
    fn start_text(_variant: Variant) -> Option<String> {
        None
    }

    fn read_size(_text: &str) -> Result<BoardSize, String> {
        Err(format!("{} has one board", Self::NAME))
    }

    /// The place in [`Self::RULES`] of the rule that this position is played by.
    fn rule_index(&self) -> usize {
        0
    }

    fn embedded_evaluator(rule_index: usize) -> Self::Evaluator;

    /// Empty if the game has none.
    fn embedded_probcut_table(rule_index: usize) -> &'static str;

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<Self::Evaluator>;

    /// How UCI spells the moves.
    fn dialect(_options: &Options) -> Dialect {
        Dialect::Standard
    }

    /// The oracle whose files the options name, a summary of them, and what was wrong with any.
    fn open_oracle(_options: &Options) -> (Self::Oracle, Option<String>, Vec<String>) {
        Default::default()
    }

    /// Applies the options that need no file to be opened again.
    fn adjust_oracle(_oracle: &mut Self::Oracle, _options: &Options) {}

    /// Whether the options say that a search is for analysis, and not for a move in a game.
    fn is_analysing(_options: &Options) -> bool {
        false
    }

    /// How much less than nothing the options make a draw worth to this position's mover.
    fn contempt(&self, _evaluator: &Self::Evaluator, _options: &Options) -> i32 {
        0
    }

    /// A score of this position on a scale that does not depend on the weights.
    fn show(&self, evaluator: &Self::Evaluator, score: Score) -> DisplayedScore;

    /// The wins, draws and losses in a thousand that a score of this position promises, if a model says.
    fn chances(&self, _evaluator: &Self::Evaluator, _score: Score) -> Option<[u32; 3]> {
        None
    }
}
