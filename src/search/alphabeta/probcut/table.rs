//! The ProbCut table as it is stored: versioned TOML with one row a line.

use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::{Family, Risk, Weight};
use crate::game::Score;
use crate::io::line_at;
use crate::search::{Depth, MAX_DEPTH};

const FORMAT: &str = "sigmacut-probcut";
/// Version 1 has no position model.
const VERSION: u32 = 2;
const MAX_STAGES: usize = 256;

/// The model `deep = a · shallow + b + e` for one stage, height and try.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub stage: usize,
    pub height: Depth,
    /// The depth of the check search.
    pub shallow: Depth,
    pub t: f64,
    pub a: f64,
    pub b: f64,
    pub sigma: f64,
    /// Errors upward have σ times this, and errors downward σ over this.
    #[serde(default = "no_skew")]
    pub skew: f64,
    /// The correlation of the samples.
    #[serde(default)]
    pub r: f64,
    #[serde(default)]
    pub samples: usize,
    /// The row follows from the trend of the others, not from samples of its own.
    #[serde(default)]
    pub extrapolated: bool,
}

fn no_skew() -> f64 {
    1.0
}

impl Default for Row {
    fn default() -> Self {
        Self {
            stage: 0,
            height: 0,
            shallow: 0,
            t: 0.0,
            a: 1.0,
            b: 0.0,
            sigma: 0.0,
            skew: no_skew(),
            r: 0.0,
            samples: 0,
            extrapolated: false,
        }
    }
}

impl Row {
    pub fn cell(&self) -> (usize, Depth) {
        (self.stage, self.height)
    }

    fn validate(&self) -> Result<()> {
        let Self { stage, height, shallow, t, a, b, sigma, skew, .. } = *self;
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        let fault = if stage >= MAX_STAGES || height > MAX_DEPTH {
            "the stage or the height is too large"
        } else if !(0..height).contains(&shallow) {
            "shallow must be at least 0 and below the height"
        } else if ![t, a, sigma, skew].into_iter().all(is_positive) || !b.is_finite() {
            "t, a, sigma and skew must be positive, and b finite"
        } else {
            return Ok(());
        };
        bail!("stage {stage}, height {height}: {fault}")
    }
}

/// The position model of one family of tries.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PositionFit {
    pub family: Family,
    pub weights: Vec<Weight>,
    pub rows: Vec<Row>,
}

/// The rows fitted under one value of `HeuristicPruning`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fit {
    pub heuristic_pruning: bool,
    /// The techniques that the sampled searches used.
    pub techniques: Vec<String>,
    /// The one height at which `ProbCut=single` cuts.
    pub single_height: Depth,
    /// Shallow scores beyond this were not fitted, so no check looks there.
    pub score_limit: i32,
    /// Of the linear model.
    pub rows: Vec<Row>,
    #[serde(default)]
    pub position: Vec<PositionFit>,
}

/// The fits for one game and one evaluation.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ProbCutTable {
    pub game: String,
    /// The evaluation's hash, as [`Self::hash_text`] writes it.
    pub evaluation: String,
    #[serde(rename = "fit")]
    pub fits: Vec<Fit>,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u32>,
}

impl ProbCutTable {
    pub fn hash_text(hash: u64) -> String {
        format!("{hash:016x}")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let located = |error: toml::de::Error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            anyhow!("line {line}: {}", error.message())
        };
        let header: Header = toml::from_str(text).map_err(located)?;
        let (Some(FORMAT), Some(version)) = (header.format.as_deref(), header.version) else {
            bail!("not a ProbCut table: no format = {FORMAT:?} with a version");
        };
        ensure!(
            (1..=VERSION).contains(&version),
            "the table has version {version}; this release reads 1 to {VERSION}"
        );
        let table: Self = toml::from_str(text).map_err(located)?;
        table.fits.iter().try_for_each(Fit::validate)?;
        Ok(table)
    }

    /// The names of the features that it weighs.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.fits.iter().flat_map(|fit| &fit.position).flat_map(|it| &it.weights).map(|it| &*it.feature)
    }

    pub fn fit(&self, heuristic_pruning: bool) -> Option<&Fit> {
        self.fits.iter().find(|fit| fit.heuristic_pruning == heuristic_pruning)
    }
}

impl Fit {
    /// `features` are the names of the game's.
    pub fn risk(&self, family: Family, features: &[&str]) -> Risk {
        let model = self.position.iter().find(|it| it.family == family);
        model.map(|it| Risk::new(&it.weights, features)).unwrap_or_default()
    }

    fn validate(&self) -> Result<()> {
        let limit = self.score_limit;
        let is_undecided = || !(Score(limit.min(Score::INFINITE.0)) + 1).is_decided();
        ensure!(limit > 0 && is_undecided(), "score_limit {limit} is not a positive, undecided score");
        for Weight { feature, shift, risk, skew } in self.position.iter().flat_map(|it| &it.weights) {
            ensure!(
                [shift, risk, skew].iter().all(|it| it.is_finite()),
                "the weights of {feature:?} must be finite"
            );
        }
        self.rows.iter().chain(self.position.iter().flat_map(|it| &it.rows)).try_for_each(Row::validate)
    }
}

impl fmt::Display for ProbCutTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "# deep = a * shallow + b, give or take sigma. Written by `sigmacut calibrate`.")?;
        let version = if self.features().next().is_some() { VERSION } else { 1 };
        writeln!(out, "format = {FORMAT:?}\nversion = {version}")?;
        writeln!(out, "game = {:?}\nevaluation = {:?}", self.game, self.evaluation)?;
        for Fit { heuristic_pruning, techniques, single_height, score_limit, rows, position } in &self.fits {
            writeln!(out, "\n[[fit]]\nheuristic_pruning = {heuristic_pruning}")?;
            writeln!(out, "techniques = {techniques:?}")?;
            writeln!(out, "single_height = {single_height}\nscore_limit = {score_limit}")?;
            write_rows(out, rows, false)?;
            for PositionFit { family, weights, rows } in position {
                writeln!(out, "\n[[fit.position]]\nfamily = {:?}\nweights = [", family.name())?;
                for Weight { feature, shift, risk, skew } in weights {
                    let name = format!("{},", toml::Value::from(feature.as_str()));
                    writeln!(
                        out,
                        "  {{ feature = {name:22} shift = {shift:7.2}, risk = {risk:7.4}, skew = {skew:7.4} }},"
                    )?;
                }
                writeln!(out, "]")?;
                write_rows(out, rows, true)?;
            }
        }
        Ok(())
    }
}

fn write_rows(out: &mut fmt::Formatter, rows: &[Row], are_skewed: bool) -> fmt::Result {
    writeln!(out, "rows = [")?;
    for Row { stage, height, shallow, t, a, b, sigma, skew, r, samples, extrapolated } in rows {
        write!(out, "  {{ stage = {stage}, height = {height:2}, shallow = {shallow:2}, ")?;
        write!(out, "t = {t:.2}, a = {a:.3}, b = {b:6.1}, sigma = {sigma:5.1}, ")?;
        if are_skewed {
            write!(out, "skew = {skew:.3}, ")?;
        }
        if *extrapolated {
            writeln!(out, "extrapolated = true }},")?;
        } else {
            writeln!(out, "r = {r:.3}, samples = {samples} }},")?;
        }
    }
    writeln!(out, "]")
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_ONE: &str = r#"
format = "sigmacut-probcut"
version = 1
game = "any"
evaluation = "00000000000000ab"
[[fit]]
heuristic_pruning = true
techniques = ["NullMove"]
single_height = 8
score_limit = 900
rows = [
  { stage = 1, height = 8, shallow = 4, t = 1.5, a = 1.05, b = -2.5, sigma = 60.5, r = 0.97, samples = 300 },
  { stage = 1, height = 20, shallow = 8, t = 1.5, a = 1.1, b = 0.0, sigma = 80.0, extrapolated = true },
]
"#;

    #[test]
    fn a_table_reads_back_as_it_was_written() {
        let table = ProbCutTable::parse(VERSION_ONE).unwrap();
        assert_eq!(table.fit(true).unwrap().rows[0].sigma, 60.5);
        assert_eq!(table.fit(false), None);
        assert_eq!(ProbCutTable::parse(&table.to_string()).unwrap(), table);
    }

    #[test]
    fn the_position_model_makes_a_table_one_of_version_two() {
        let model = r#"
[[fit.position]]
family = "static"
weights = [{ feature = "behind", shift = 1.5, risk = 0.0125, skew = -0.002 }]
rows = [{ stage = 4, height = 1, shallow = 0, t = 1.5, a = 1.0, b = 3.0, sigma = 40.0, skew = 1.25 }]"#;
        let table = ProbCutTable::parse(&(VERSION_ONE.to_owned() + model)).unwrap();
        assert_eq!(table.features().collect::<Vec<_>>(), ["behind"]);
        assert!(table.to_string().contains("version = 2"));
        assert_eq!(ProbCutTable::parse(&table.to_string()).unwrap(), table);
        let error = ProbCutTable::parse(&table.to_string().replace("0.0125", "inf")).unwrap_err();
        assert!(error.to_string().contains("behind"), "{error}");
    }

    #[test]
    fn each_fault_is_named() {
        for (good, bad, message) in [
            ("version = 1", "version = 3", "version 3"),
            ("sigmacut-probcut", "other", "not a ProbCut table"),
            ("sigma = 60.5", "sigma = nan", "stage 1, height 8"),
            ("a = 1.05", "a = 0.0", "must be positive"),
            ("shallow = 4", "shallow = 8", "below the height"),
            ("height = 20", "height = 2000000000", "too large"),
            ("score_limit = 900", "score_limit = 31999", "score_limit"),
            ("b = -2.5", "b = oops", "line 12"),
            ("b = -2.5", "bee = 1", "bee"),
        ] {
            let error = ProbCutTable::parse(&VERSION_ONE.replace(good, bad)).unwrap_err().to_string();
            assert!(error.contains(message), "{bad}: {error}");
        }
    }
}
