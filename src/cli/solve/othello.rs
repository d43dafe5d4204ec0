//! `solve` in Othello.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::{Value, json};

use super::Args;
use crate::cli::common::{Common, load_assets};
use crate::engine::DisplayedScore;
use crate::engine::bench::nodes_per_second;
use crate::formats::{Items, epd};
use crate::game::Game;
use crate::games::othello::problems::Problem;
use crate::games::othello::{DISC, Othello, Square};
use crate::io::{Interrupt, Interrupted};
use crate::search::{Bound, Certainty, Limits, Line, Order, Report, Request, Supervisor};

/// A solve that has lasted this long shows its steps.
const LONG: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Totals {
    solved: usize,
    with_answers: usize,
    wrong: usize,
    nodes: u64,
    elapsed: Duration,
}

pub fn solve(args: &Args, common: &Common) -> Result<()> {
    let options = common.options()?;
    let (mut pool, mut totals) = (load_assets::<Othello>(&options)?.pool(&options)?, Totals::default());
    let read = |line: &str| Problem::parse(line).map_err(|cause| anyhow!(cause));
    let read_all = |text| -> Items<_> {
        Box::new(epd::lines(text).map(move |(number, line)| (number, line.and_then(|it| read(&it)))))
    };
    let bad = args.for_each(read, read_all, |line, problem| {
        if totals.solved == 0 {
            common.say(" line  empties  score  move          nodes    seconds")?;
        }
        // So that a position's figures do not depend on those before it.
        pool.clear();
        let lines = if args.all { problem.game.count_moves().max(1) } else { 1 };
        let mut watcher =
            Watcher { interrupt: Interrupt::catch()?, line, shown: Certainty::Estimate, last: None };
        let report = pool.search(&problem.game, &Request { lines, ..Limits::exact().into() }, &mut watcher);
        if report.certainty != Certainty::Exact {
            let (value, text) = unfinished(line, &problem, &watcher.best_of(report), args.all);
            common.print(&value, text)?;
            bail!(Interrupted(String::new()));
        }
        let (value, text) = totals.add(line, &problem, &report, args.all);
        common.print(&value, text)
    })?;
    let Totals { solved, with_answers, wrong, nodes, elapsed } = totals;
    let (seconds, speed) = (elapsed.as_secs_f64(), nodes_per_second(nodes, elapsed));
    common.say(format!("{solved} solved in {seconds:.3} s, {nodes} nodes, {speed} nps"))?;
    if with_answers > 0 {
        common.say(format!("{} of {with_answers} agree with their answers", with_answers - wrong))?;
    }
    ensure!(bad == 0, "{bad} lines could not be read");
    ensure!(wrong == 0, "{wrong} results differ from their answers");
    Ok(())
}

/// Stops the search at Ctrl-C, and shows each certainty on standard error.
struct Watcher {
    interrupt: Interrupt,
    line: u64,
    shown: Certainty,
    /// The last whole iteration.
    last: Option<Report<Square>>,
}

impl Watcher {
    /// A stopped search answers with whatever its unfinished iteration has, which may be only a bound.
    fn best_of(self, stopped: Report<Square>) -> Report<Square> {
        let (nodes, elapsed) = (stopped.nodes, stopped.elapsed);
        Report { nodes, elapsed, ..self.last.unwrap_or(stopped) }
    }

    fn show_last_step(&mut self, elapsed: Duration) {
        let is_news = |it: &&Report<Square>| it.certainty > self.shown && it.certainty != Certainty::Exact;
        if let Some(report) = self.last.as_ref().filter(is_news).filter(|_| elapsed >= LONG) {
            let (line, certainty, seconds) = (self.line, report.certainty, report.elapsed.as_secs_f64());
            let best = scored_move(&report.lines[0]);
            // Progress is no reason to fail.
            let _ = writeln!(io::stderr(), "line {line}: {best} is {certainty} certain after {seconds:.1} s");
            self.shown = certainty;
        }
    }
}

impl Supervisor<Square> for Watcher {
    fn order(&mut self) -> Order {
        if self.interrupt.has_come() { Order::Stop } else { Order::Search(None) }
    }

    fn progress(&mut self, report: &Report<Square>) {
        self.show_last_step(report.elapsed);
        if report.lines[0].bound == Bound::Exact {
            self.last = Some(report.clone());
            self.show_last_step(report.elapsed);
        }
    }

    /// Only a long search says this.
    fn current_move(&mut self, _mv: Square, _number: usize) {
        self.show_last_step(LONG);
    }
}

fn move_name(line: &Line<Square>) -> Option<String> {
    line.moves.first().map(|mv| mv.name())
}

/// To the nearest whole number, for an estimate.
fn discs(line: &Line<Square>) -> i32 {
    (f64::from(line.score.0) / f64::from(DISC)).round() as i32
}

fn scored_move(line: &Line<Square>) -> String {
    format!("{} {:+}", move_name(line).as_deref().unwrap_or("-"), discs(line))
}

/// As JSON, and as a row of the table that ends in `remark`.
fn result(line: u64, problem: &Problem, report: &Report<Square>, all: bool, remark: &str) -> (Value, String) {
    let (best, nodes, seconds) = (&report.lines[0], report.nodes, report.elapsed.as_secs_f64());
    let (score, name, empties) = (discs(best), move_name(best), problem.game.empties());
    let variation = |line: &Line<Square>| line.moves.iter().map(|mv| mv.name()).collect::<Vec<_>>();
    let mut value = json!({
        "line": line, "empties": empties, "score": score, "move": name, "pv": variation(best),
        "certainty": report.certainty.to_string(), "nodes": nodes, "seconds": seconds,
        "expected": problem.best_score(), "correct": null,
    });
    let name = name.as_deref().unwrap_or("-");
    let mut text = format!("{line:5} {empties:8} {score:+6}  {name:4} {nodes:14} {seconds:10.3}{remark}");
    if all {
        let lines = || report.lines.iter().filter(|line| !line.moves.is_empty());
        value["moves"] = lines()
            .map(|it| json!({ "move": move_name(it), "score": discs(it), "pv": variation(it) }))
            .collect();
        text.extend(
            lines().skip(1).map(|it| format!("\n{:+21}  {}", discs(it), move_name(it).unwrap_or_default())),
        );
    }
    (value, text)
}

fn unfinished(line: u64, problem: &Problem, report: &Report<Square>, all: bool) -> (Value, String) {
    let remark = match report.certainty {
        Certainty::Estimate => {
            let estimate = DisplayedScore::Centipawns(report.lines[0].score.0 * 100 / DISC).signed();
            format!("  only an estimate, {estimate} at depth {}", report.depth)
        }
        certainty => format!("  only {certainty} certain"),
    };
    result(line, problem, report, all, &remark)
}

impl Totals {
    fn add(&mut self, line: u64, problem: &Problem, report: &Report<Square>, all: bool) -> (Value, String) {
        let (best, expected) = (&report.lines[0], problem.best_score());
        let is_best_right = problem.is_solved_by(best.moves.first().copied(), discs(best));
        let differing = report.lines.iter().find(|it| problem.refutes(it.moves.first().copied(), discs(it)));
        let correct = is_best_right.map(|is_right| is_right && differing.is_none());
        self.solved += 1;
        self.with_answers += usize::from(correct.is_some());
        self.wrong += usize::from(correct == Some(false));
        self.nodes += report.nodes;
        self.elapsed += report.elapsed;
        let remark = match (correct.zip(expected), differing) {
            (Some((true, _)), _) => "  as answered".into(),
            (Some((false, _)), Some(line)) if is_best_right == Some(true) => {
                format!("  DIFFERS from the answer in {}", scored_move(line))
            }
            (Some((false, expected)), _) if expected == discs(best) => {
                "  DIFFERS from the answer in its move".into()
            }
            (Some((false, expected)), _) => format!("  DIFFERS from the answer, {expected:+}"),
            (None, _) => String::new(),
        };
        let (mut value, text) = result(line, problem, report, all, &remark);
        value["correct"] = correct.into();
        (value, text)
    }
}
