//! The weights and the ProbCut table that the options name, and the search settings that follow from them.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};

use super::Playable;
use super::book::Book;
use super::options::Options;
use crate::io::{Text, read_bytes};
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::{Fit, Mode, Plan, ProbCutTable, feature_names};
use crate::search::{Evaluator, Heuristics, Pool};

#[derive(Clone)]
pub struct Assets<G: Playable> {
    pub evaluator: G::Evaluator,
    pub table: ProbCutTable,
    /// The rule that the embedded ones among them are for.
    pub(super) rule_index: usize,
}

impl<G: Playable> Assets<G> {
    pub fn load(options: &Options) -> Result<Self> {
        let rule_index = options.variant.rule;
        let evaluator = Self::load_evaluator(options, rule_index)?;
        Ok(Self { evaluator, table: Self::load_table(options, rule_index)?, rule_index })
    }

    /// What the options name serves every rule; what is embedded gives way to the rule's own.
    pub fn adopt_rule(&mut self, rule_index: usize, options: &Options) {
        if std::mem::replace(&mut self.rule_index, rule_index) == rule_index {
            return;
        }
        if options.eval_file.is_empty() {
            self.evaluator = G::embedded_evaluator(rule_index);
        }
        if options.probcut_file.is_empty() {
            self.table = Self::load_table(options, rule_index).expect("the embedded tables are tested");
        }
    }

    pub fn load_evaluator(options: &Options, rule_index: usize) -> Result<G::Evaluator> {
        match options.eval_file.as_str() {
            "" => Ok(G::embedded_evaluator(rule_index)),
            path => read_bytes(path.as_ref())
                .and_then(|bytes| G::read_evaluator(&bytes))
                .with_context(|| format!("EvalFile {path}")),
        }
    }

    pub fn load_table(options: &Options, rule_index: usize) -> Result<ProbCutTable> {
        let (path, embedded) = (options.probcut_file.as_str(), G::embedded_probcut_table(rule_index));
        if path.is_empty() && embedded.is_empty() {
            return Ok(ProbCutTable { game: G::NAME.into(), evaluation: String::new(), fits: Vec::new() });
        }
        let load = || {
            let text = match path {
                "" => embedded.into(),
                _ => Text::new(path, Cursor::new(read_bytes(path.as_ref())?))?.whole(usize::MAX)?,
            };
            let table = ProbCutTable::parse(&text)?;
            ensure!(table.game == G::NAME, "the table is for {:?}, not {}", table.game, G::NAME);
            if let Some(unknown) = table.features().find(|name| !feature_names::<G>().contains(name)) {
                bail!("the table weighs the feature {unknown:?}, which {} does not have", G::NAME);
            }
            Ok(table)
        };
        load().with_context(|| format!("ProbCutFile {path}"))
    }

    pub fn open_book(options: &Options) -> Result<Option<Book>> {
        match options.book_file.as_str() {
            "" => Ok(Book::embedded::<G>()),
            path => Book::open::<G>(path.as_ref()).map(Some).with_context(|| format!("BookFile {path}")),
        }
    }

    pub fn fit(&self, options: &Options) -> Option<&Fit> {
        // A game that has no heuristic pruning has one fit.
        self.table.fit(options.heuristic_pruning && G::Heuristics::TECHNIQUES.prunes())
    }

    fn probcut_mode(options: &Options) -> Mode {
        options.probcut_mode(G::Heuristics::TUNING.cheap_tries.is_none_or(|tries| tries.gain_in_play))
    }

    pub fn settings(&self, options: &Options) -> Settings {
        let plan = self.fit(options).map(|fit| {
            Plan::new(
                fit,
                Self::probcut_mode(options),
                options.probcut_model,
                options.probcut_threshold(),
                &feature_names::<G>(),
            )
        });
        Settings {
            techniques: options.techniques(),
            probcut: plan.unwrap_or_default(),
            #[cfg(feature = "tune")]
            tuning: Some(options.tunables.tuning(options.variant.game))
                .filter(|_| options.variant.game == G::ENTRY),
        }
    }

    pub fn pool(&self, options: &Options) -> Result<Pool<G>> {
        let mut pool = Pool::new(self.evaluator.clone(), self.settings(options), 1)?;
        pool.allocate(options.searcher, options.hash_megabytes as usize)?;
        pool.monte_carlo = options.monte_carlo();
        pool.set_threads(options.threads as usize);
        Ok(pool)
    }

    /// Why ProbCut cannot keep its promised error rate under these options, if it cannot.
    pub fn misfit(&self, options: &Options) -> Option<String> {
        if Self::probcut_mode(options) == Mode::Off {
            return None;
        }
        let loaded = ProbCutTable::hash_text(self.evaluator.hash());
        let remedy = "run `calibrate` and set ProbCutFile, or set ProbCut to off";
        match self.fit(options) {
            None if self.table.fits.is_empty() => Some(format!("there is no ProbCut table; {remedy}")),
            None => Some(format!(
                "the ProbCut table has no fit for HeuristicPruning={}, so ProbCut is off",
                options.heuristic_pruning
            )),
            Some(_) if self.table.evaluation != loaded => Some(format!(
                "the ProbCut table does not match the evaluation: it was fitted for {}, not {loaded}; {remedy}",
                self.table.evaluation
            )),
            Some(fit) if fit.techniques != (options.techniques() & G::Heuristics::TECHNIQUES).names() => {
                Some(format!(
                    "the ProbCut table was fitted with other search techniques switched on; {remedy}"
                ))
            }
            Some(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Chess;
    use crate::games::chess::nnue::{Network, Nnue};
    use crate::games::gomoku::Gomoku;
    use crate::games::othello::Othello;

    #[test]
    fn the_embedded_table_fits_the_embedded_weights() {
        let mut options = Options::default().with_probcut();
        let (chess, othello) =
            (Assets::<Chess>::load(&options).unwrap(), Assets::<Othello>::load(&options).unwrap());
        let mut gomoku = Assets::<Gomoku>::load(&options).unwrap();
        for heuristic_pruning in [true, false] {
            options.heuristic_pruning = heuristic_pruning;
            assert_eq!([chess.misfit(&options), othello.misfit(&options)], [None, None]);
            for rule_index in 0..Gomoku::RULES.len() {
                gomoku.adopt_rule(rule_index, &options);
                assert_eq!(gomoku.misfit(&options), None);
            }
        }
    }

    #[test]
    fn other_weights_are_a_misfit_unless_probcut_is_off() {
        let mut options = Options::default().with_probcut();
        let assets =
            Assets { evaluator: Nnue::new(Network::material()), ..Assets::<Chess>::load(&options).unwrap() };
        assert!(assets.misfit(&options).unwrap().contains("does not match the evaluation"));
        options.probcut = Some(Mode::Off);
        assert_eq!(assets.misfit(&options), None);
    }

    fn cuts<G: Playable>(settings: &[(&str, &str)]) -> bool {
        let mut options = Options::default();
        let assets = Assets::<G>::load(&options).unwrap();
        for (name, value) in settings {
            options.set(name, value).unwrap();
        }
        assets.settings(&options).probcut.threshold().is_some()
    }

    #[test]
    fn probcut_is_on_where_it_gains_and_for_whoever_adjusts_it() {
        assert!(cuts::<Othello>(&[]) && cuts::<Gomoku>(&[]) && !cuts::<Chess>(&[]));
        assert!(!cuts::<Chess>(&[("ProbCut", "multi"), ("ProbCut", "auto"), ("ProbCutThreshold", "0")]));
        for setting in [
            ("HeuristicPruning", "false"),
            ("ProbCutFile", "my.toml"),
            ("ProbCutModel", "linear"),
            ("ProbCutThreshold", "150"),
        ] {
            assert!(cuts::<Chess>(&[setting]), "{setting:?}");
            assert!(!cuts::<Chess>(&[setting, ("ProbCut", "off")]), "{setting:?}");
        }
    }
}
