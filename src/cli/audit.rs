//! `sigmacut audit`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::common::{Common, load_assets};
use crate::engine::Playable;
use crate::io::Output;
use crate::io::progress::progress_bar;
use crate::ranking::report::percent;
use crate::search::Depth;
use crate::training::probcut::audit::{Audit, Findings, Part, Reach, TAIL_TOLERANCE};
use crate::training::probcut::certainty::Label;
use crate::training::probcut::rates::Rates;
use crate::training::probcut::{Calibrated, audit_plot};

const EXAMPLES: &str = "\
Examples:
  sigmacut audit --game othello --plot audit.svg
  sigmacut audit --set EvalFile=my.nnue --set ProbCutFile=my.toml
  sigmacut audit --game othello --empties 20";

/// Test the ProbCut table's error rate on fresh positions; the status is 1 if it fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Search at least this many real cuts again
    #[arg(long, default_value_t = 2500, value_parser = clap::value_parser!(u64).range(1..))]
    cuts: u64,
    /// Audit the heights up to this [default: the game's own, which keeps the audit quick]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=40))]
    max_height: Option<Depth>,
    /// Draw the promised and the measured errors as SVG
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "audit.svg")]
    plot: Option<PathBuf>,
    /// Test Othello's certainties instead, on endgames with this many empty squares
    #[arg(long, conflicts_with_all = ["cuts", "max_height", "plot"], value_parser = clap::value_parser!(i32).range(1..=40))]
    empties: Option<Depth>,
    /// The number of those endgames
    #[arg(long, requires = "empties", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    positions: u64,
}

impl Args {
    pub fn run<G: Playable + Calibrated>(self, common: &Common) -> Result<()> {
        let options = common.options()?.with_probcut();
        let assets = load_assets::<G>(&options)?;
        let audit = Audit::<G> {
            start: options.variant.start(),
            evaluator: &assets.evaluator,
            settings: &assets.settings(&options),
            fit: assets.fit(&options).context("there is nothing to audit")?,
            seed: options.seed,
            threads: common.job_threads()?,
        };
        let passed = match self.empties {
            Some(empties) => self.test_labels(&audit, empties, common)?,
            None => self.test_cuts(&audit, common)?,
        };
        ensure!(passed, "the table failed the audit");
        Ok(())
    }

    fn test_cuts<G: Calibrated>(&self, audit: &Audit<G>, common: &Common) -> Result<bool> {
        let plot =
            self.plot.as_ref().map(|path| Output::claim_sealed(path, "an audit's plot")).transpose()?;
        let usual = || Reach::usual(&G::design(audit.fit.heuristic_pruning), &audit.settings.probcut);
        let bar = progress_bar(self.cuts, "cuts");
        let findings = audit
            .run(self.max_height.map_or_else(usual, Reach::up_to), self.cuts, |it| bar.set_position(it))?;
        drop(bar);
        if let Some(mut plot) = plot {
            plot.write(audit_plot::svg(&findings).as_bytes())?;
        }
        common.print(&findings, report(&findings, !audit.fit.position.is_empty()))?;
        Ok(findings.passed)
    }

    fn test_labels<G: Calibrated>(&self, audit: &Audit<G>, empties: Depth, common: &Common) -> Result<bool> {
        let bar = progress_bar(self.positions, "positions");
        let labels = audit.labels(empties, self.positions, |done| bar.set_position(done))?;
        drop(bar);
        let line = |&Label { percent, positions, right, right_rate, right_rate_interval, passed }: &Label| {
            let rate = with_interval(right_rate, right_rate_interval);
            format!(
                "{percent}% certain: the right sign in {right} of {positions}, {rate}: {}",
                verdict(passed)
            )
        };
        let (passed, lines) =
            (labels.iter().all(|it| it.passed), labels.iter().map(line).collect::<Vec<_>>());
        common.print(&json!({ "passed": passed, "empties": empties, "labels": labels }), lines.join("\n"))?;
        Ok(passed)
    }
}

fn verdict(passed: bool) -> &'static str {
    if passed { "pass" } else { "FAIL" }
}

fn with_interval(share: f64, [low, high]: [f64; 2]) -> String {
    format!("{} ({} to {})", percent(share), percent(low), percent(high))
}

fn table_line(first: &str, second: &str, rates: &Rates) -> String {
    let shown = |share, count| if count > 0 { percent(share) } else { "-".into() };
    let [wrong, promised_rate] =
        [rates.wrong_rate, rates.promised_rate].map(|share| shown(share, rates.cuts));
    let [upper, lower, promised] =
        [rates.upper_tail, rates.lower_tail, rates.promised_tail].map(|share| shown(share, rates.residuals));
    let (cuts, residuals, mark) = (rates.cuts, rates.residuals, if rates.is_astray() { " *" } else { "" });
    format!(
        "{first:>5} {second:>6} {cuts:6} {wrong:>6} {promised_rate:>8} {residuals:11} {upper:>6} {lower:>6} {promised:>8}{mark}\n"
    )
}

fn report(findings: &Findings, has_position_model: bool) -> String {
    const COLUMNS: &str = "   cuts  wrong promised   residuals  above  below promised\n";
    let Findings { pooled, cells, by_height, by_risk, .. } = findings;
    let or_all = |number: Option<String>| number.unwrap_or("all".into());
    let mut text = format!("stage height{COLUMNS}");
    for Part { stage, height, rates, .. } in cells.iter().chain(by_height) {
        text += &table_line(
            &or_all(stage.map(|it| it.to_string())),
            &or_all(height.map(|it| it.to_string())),
            rates,
        );
    }
    text += &table_line("all", "all", pooled);
    if has_position_model {
        text += &format!("\nfifth factor{COLUMNS}");
        for (fifth, Part { sigma, rates, .. }) in (1..).zip(by_risk) {
            text += &table_line(&fifth.to_string(), &format!("{sigma:.2}"), rates);
        }
    }
    if text.contains('*') {
        text += "* A tail is clearly less than half of the promise, or more than 1.5 times it.\n";
    }
    let [least, most] =
        [TAIL_TOLERANCE.start(), TAIL_TOLERANCE.end()].map(|factor| percent(factor * pooled.promised_tail));
    format!(
        "{text}\nWrong cuts: {}; at most {} allowed: {}\nBeyond t·σ: {} above, {} below; {least} to {most} allowed: {}",
        with_interval(pooled.wrong_rate, pooled.wrong_rate_interval),
        percent(pooled.promised_rate),
        verdict(findings.cuts_passed),
        with_interval(pooled.upper_tail, pooled.upper_tail_interval),
        with_interval(pooled.lower_tail, pooled.lower_tail_interval),
        verdict(findings.tails_passed),
    )
}
