//! `sigmacut audit`.

use anyhow::{Context, Result, ensure};

use super::common::{Common, load_assets};
use crate::engine::Playable;
use crate::io::progress::progress_bar;
use crate::ranking::report::percent;
use crate::search::Depth;
use crate::training::probcut::Calibrated;
use crate::training::probcut::audit::{Audit, Findings, Rates, TAIL_TOLERANCE};

/// Test the ProbCut table's error rate on fresh positions; the status is 1 if it fails
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sigmacut audit --game othello\n  sigmacut audit --set EvalFile=my.nnue --set ProbCutFile=my.toml"
)]
pub struct Args {
    /// Search at least this many real cuts again
    #[arg(long, default_value_t = 2500, value_parser = clap::value_parser!(u64).range(1..))]
    cuts: u64,
    /// Audit the heights up to this [default: the game's own, which keeps the audit quick]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=40))]
    max_height: Option<Depth>,
}

impl Args {
    pub fn run<G: Playable + Calibrated>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let assets = load_assets::<G>(&options)?;
        let audit = Audit::<G> {
            start: options.variant.start(),
            evaluator: &assets.evaluator,
            settings: &assets.settings(&options),
            fit: assets.fit(&options).context("there is nothing to audit")?,
            cuts: self.cuts,
            max_height: self.max_height.unwrap_or(G::design(options.heuristic_pruning).audited_height),
            seed: options.seed,
            threads: common.job_threads()?,
        };
        let bar = progress_bar(self.cuts, "cuts");
        let findings = audit.run(|cuts| bar.set_position(cuts))?;
        drop(bar);
        common.print(&findings, report(&findings))?;
        ensure!(findings.passed, "the table failed the audit");
        Ok(())
    }
}

fn table_line(stage: &str, height: &str, rates: &Rates) -> String {
    let shown = |share, count| if count > 0 { percent(share) } else { "-".into() };
    let [wrong, promised_rate] =
        [rates.wrong_rate, rates.promised_rate].map(|share| shown(share, rates.cuts));
    let [upper, lower, promised] =
        [rates.upper_tail, rates.lower_tail, rates.promised_tail].map(|share| shown(share, rates.residuals));
    let (cuts, residuals) = (rates.cuts, rates.residuals);
    format!(
        "{stage:>5} {height:>6} {cuts:6} {wrong:>6} {promised_rate:>8} {residuals:11} {upper:>6} {lower:>6} {promised:>8}\n"
    )
}

fn report(findings: &Findings) -> String {
    let pooled = &findings.pooled;
    let mut text = String::from("stage height   cuts  wrong promised   residuals  above  below promised\n");
    for cell in &findings.cells {
        text += &table_line(&cell.stage.to_string(), &cell.height.to_string(), &cell.rates);
    }
    let verdict = |passed| if passed { "pass" } else { "FAIL" };
    let with_interval =
        |share, [low, high]: [f64; 2]| format!("{} ({} to {})", percent(share), percent(low), percent(high));
    let [least, most] =
        [TAIL_TOLERANCE.start(), TAIL_TOLERANCE.end()].map(|factor| percent(factor * pooled.promised_tail));
    format!(
        "{text}{}\nWrong cuts: {}; at most {} allowed: {}\nBeyond t·σ: {} above, {} below; {least} to {most} allowed: {}",
        table_line("all", "all", pooled),
        with_interval(pooled.wrong_rate, pooled.wrong_rate_interval),
        percent(pooled.promised_rate),
        verdict(findings.cuts_passed),
        with_interval(pooled.upper_tail, pooled.upper_tail_interval),
        with_interval(pooled.lower_tail, pooled.lower_tail_interval),
        verdict(findings.tails_passed),
    )
}
