//! `sigmacut solve`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::common::{Common, Usage, load_assets};
use crate::engine::Playable;
use crate::engine::bench::nodes_per_second;
use crate::formats::{Items, Sifter, epd};
use crate::game::Notation;
use crate::games::othello::problems::Problem;
use crate::games::othello::{DISC, Othello, Square};
use crate::io::progress::progress_count;
use crate::io::{Text, stdout};
use crate::search::{Limits, Report, Unsupervised};

/// Find the exact value and a best move of Othello positions; the status is 1 if a line is bad or an answer differs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut solve --threads 2 --set Hash=256 endgames.obf")]
pub struct Args {
    /// A position a line: OBF, a transcript or GGF [default: standard input]
    file: Option<PathBuf>,
    /// One position, in any of those forms
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    position: Option<String>,
}

#[derive(Default)]
struct Totals {
    with_answers: usize,
    wrong: usize,
    nodes: u64,
    elapsed: Duration,
}

impl Args {
    pub fn run(self, common: Common) -> Result<()> {
        let common = &common.bound_to_game(Othello::ENTRY)?;
        let (name, mut problems) = self.problems()?;
        let mut sifter = Sifter::new(&name, "line", log::Level::Error);
        stdout::exit_when_closed()?;
        let options = common.options()?;
        let mut pool = load_assets::<Othello>(&options)?.pool(&options)?;
        let (bar, mut totals) = (progress_count("positions"), Totals::default());
        while let Some((line, problem)) = &bar.suspend(|| sifter.next(&mut problems))? {
            if sifter.sound == 1 {
                common.say(" line  empties  score  move          nodes    seconds")?;
            }
            // So that a position's figures do not depend on those before it.
            pool.clear();
            let report = pool.search(&problem.game, &Limits::exact().into(), &mut Unsupervised);
            let (value, text) = totals.add(*line, problem, &report);
            bar.suspend(|| common.print(&value, text))?;
            bar.inc(1);
        }
        drop(bar);
        ensure!(sifter.sound > 0, "{name} holds no position");
        let (solved, Totals { with_answers, wrong, nodes, elapsed }) = (sifter.sound, totals);
        let (seconds, speed) = (elapsed.as_secs_f64(), nodes_per_second(nodes, elapsed));
        common.say(format!("{solved} solved in {seconds:.3} s, {nodes} nodes, {speed} nps"))?;
        if with_answers > 0 {
            common.say(format!("{} of {with_answers} agree with their answers", with_answers - wrong))?;
        }
        ensure!(sifter.bad == 0, "{} lines could not be read", sifter.bad);
        ensure!(wrong == 0, "{wrong} results differ from their answers");
        Ok(())
    }

    /// With the name of where they come from.
    fn problems(&self) -> Result<(String, Items<'static, Problem>)> {
        if let Some(text) = &self.position {
            let game =
                Othello::parse_position(text).map_err(|error| Usage(format!("--position: {error}")))?;
            return Ok((String::new(), Box::new([(1, Ok(game.into()))].into_iter())));
        }
        let text = Text::open_or_stdin(self.file.as_deref().unwrap_or("-".as_ref()))?;
        let parse = |line: String| Problem::parse(&line).map_err(|cause| anyhow!(cause));
        Ok((
            text.name().into(),
            Box::new(epd::lines(text).map(move |(number, line)| (number, line.and_then(parse)))),
        ))
    }
}

impl Totals {
    /// Counts a result, and returns it as JSON and as a row of the table.
    fn add(&mut self, line: u64, problem: &Problem, report: &Report<Square>) -> (Value, String) {
        let (best, nodes, seconds) = (&report.lines[0], report.nodes, report.elapsed.as_secs_f64());
        let (score, mv, empties) = (best.score.0 / DISC, best.moves.first().copied(), problem.game.empties());
        let (correct, expected) = (problem.is_solved_by(mv, score), problem.best_score());
        self.with_answers += usize::from(correct.is_some());
        self.wrong += usize::from(correct == Some(false));
        self.nodes += nodes;
        self.elapsed += report.elapsed;
        let verdict = match correct.zip(expected) {
            Some((true, _)) => "  as answered".into(),
            Some((false, expected)) if expected == score => "  DIFFERS from the answer in its move".into(),
            Some((false, expected)) => format!("  DIFFERS from the answer, {expected:+}"),
            None => String::new(),
        };
        let (name, variation) =
            (mv.map(|mv| mv.name()), best.moves.iter().map(|mv| mv.name()).collect::<Vec<_>>());
        let value = json!({
            "line": line, "empties": empties, "score": score, "move": name, "pv": variation,
            "nodes": nodes, "seconds": seconds, "expected": expected, "correct": correct,
        });
        let name = name.as_deref().unwrap_or("-");
        (value, format!("{line:5} {empties:8} {score:+6}  {name:4} {nodes:14} {seconds:10.3}{verdict}"))
    }
}
