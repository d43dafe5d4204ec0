//! `analyze` on one position, or on a suite of them.

use anyhow::Result;
use serde_json::{Value, json};

use super::score_and_mate;
use crate::cli::common::Common;
use crate::engine::{Playable, Searcher};
use crate::formats::{Answer, Problem};
use crate::game::Dialect;
use crate::io::printable;
use crate::io::progress::progress_count;
use crate::search::{Certainty, Limits, Line, Report};

pub fn one<G: Playable>(
    common: &Common,
    searcher: &mut Searcher<G>,
    game: &G,
    limits: Limits,
    lines: usize,
) -> Result<()> {
    common.say(format!("{}\n", game.board_for(game.side_to_move())))?;
    let report = searcher.search(game, limits, lines);
    let certainty =
        Some(report.certainty).filter(|&it| it != Certainty::Estimate).map(|it| format!(" ({it})"));
    let heading = format!(
        "Scores for {}, at depth {}{} after {} nodes and {:.2} s:",
        G::SIDES[game.side_to_move() as usize],
        report.depth,
        certainty.unwrap_or_default(),
        report.nodes,
        report.elapsed.as_secs_f64()
    );
    let rows = report.lines.iter().map(|line| format!("\n{}", line_text(searcher, game, line)));
    common.print(&description(searcher, game, &report), heading + &rows.collect::<String>())
}

pub fn suite<G: Playable>(
    common: &Common,
    searcher: &mut Searcher<G>,
    limits: Limits,
    lines: usize,
    mut next_problem: impl FnMut() -> Result<Option<(u64, Problem<G>)>>,
) -> Result<()> {
    let (bar, mut right, mut answered) = (progress_count("positions"), 0, 0);
    while let Some((number, Problem { id, game, answers })) = &bar.suspend(&mut next_problem)? {
        if bar.position() == 0 {
            common.say(" line  id                result  depth    score  best line")?;
        }
        searcher.clear();
        let report = searcher.search(game, Limits { answers_early: true, ..limits }, lines);
        let Line { score, ref moves, .. } = report.lines[0];
        let is_right = answers.iter().all(|answer| answer.is_met_by(moves.first(), score));
        let correct = (!answers.is_empty()).then_some(is_right);
        (right, answered) =
            (right + u64::from(correct == Some(true)), answered + u64::from(correct.is_some()));
        let expected =
            answers.iter().map(|it| answer_text(searcher, game, it)).collect::<Vec<_>>().join(", ");
        let mut value = description(searcher, game, &report);
        (value["line"], value["id"], value["correct"]) = (json!(number), json!(id), json!(correct));
        value["expected"] = json!(correct.map(|_| &expected));
        let (name, depth) = (printable(id.as_deref().unwrap_or_default()), report.depth);
        let result = correct.map_or("", |is_right| if is_right { "right" } else { "WRONG" });
        let rows: Vec<String> = report.lines.iter().map(|line| line_text(searcher, game, line)).collect();
        let mut text =
            format!("{number:5}  {name:16}  {result:6}  {depth:5} {}", rows.join(&format!("\n{:39}", "")));
        text.extend((!is_right).then(|| format!("\n{:25}expected {expected}", "")));
        bar.suspend(|| common.print(&value, text))?;
        bar.inc(1);
    }
    let positions = bar.position();
    drop(bar);
    match (positions, answered) {
        (0, _) => Ok(()),
        (all, 0) => common.say(format!("{all} positions, none with an answer")),
        _ => {
            common.say(format!("{right} of {answered} right, {:.1}%", 100.0 * right as f64 / answered as f64))
        }
    }
}

fn line_text<G: Playable>(searcher: &Searcher<G>, game: &G, line: &Line<G::Move>) -> String {
    let moves = if line.moves.is_empty() {
        game.foul().unwrap_or("the game is over").into()
    } else {
        game.written_line(&line.moves)
    };
    format!("{:>8}  {moves}", searcher.show(game, line.score).signed())
}

fn answer_text<G: Playable>(searcher: &Searcher<G>, game: &G, answer: &Answer<G::Move>) -> String {
    let names =
        |moves: &[G::Move]| moves.iter().map(|&mv| game.written_move(mv)).collect::<Vec<_>>().join(" or ");
    match answer {
        Answer::OneOf(moves) => names(moves),
        Answer::NoneOf(moves) => format!("not {}", names(moves)),
        Answer::Mate(moves) => format!("#{moves}"),
        Answer::Win => "a win".into(),
        &Answer::Margin(margin) => searcher.show(game, margin).signed(),
    }
}

fn description<G: Playable>(searcher: &Searcher<G>, game: &G, report: &Report<G::Move>) -> Value {
    let described = |line: &Line<G::Move>| {
        let ((score, mate), moves) =
            (score_and_mate(searcher.show(game, line.score)), game.written_moves(&line.moves));
        json!({ "move": moves.first(), "score": score, "mate": mate, "pv": moves })
    };
    let lines: Vec<Value> = report.lines.iter().map(described).collect();
    json!({
        "position": game.position_text(Dialect::Standard), "side": G::SIDES[game.side_to_move() as usize],
        "move": lines[0]["move"], "score": lines[0]["score"], "mate": lines[0]["mate"], "lines": lines,
        "depth": report.depth, "certainty": report.certainty.to_string(),
        "foul": game.foul(), "nodes": report.nodes, "seconds": report.elapsed.as_secs_f64(),
    })
}
