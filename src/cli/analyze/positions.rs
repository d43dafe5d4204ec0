//! `analyze` on one position, or on a suite of them.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::Contents;
use super::inputs::InputFile;
use crate::analysis::description;
use crate::cli::common::{Common, Usage};
use crate::engine::{Playable, Searcher};
use crate::formats::{Answer, Problem, problems};
use crate::io::printable;
use crate::io::progress::progress_count;
use crate::search::{Certainty, Limits, Line, Request, Unsupervised};

pub fn one<G: Playable>(
    common: &Common,
    searcher: &mut Searcher<G>,
    game: &G,
    request: Request<G::Move>,
) -> Result<()> {
    common.say(format!("{}\n", game.board_for(game.side_to_move())))?;
    let report = searcher.analyse(game, request, &mut Unsupervised);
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
    common.print(
        &description::of_search(searcher.evaluator(), game, &report),
        heading + &rows.collect::<String>(),
    )
}

pub fn suites<'a, G: Playable>(
    common: &Common,
    searcher: &mut Searcher<G>,
    limits: Limits,
    lines: usize,
    files: impl Iterator<Item = Result<(&'a Path, InputFile)>>,
) -> Result<()> {
    let (like, mut unread): (G, _) = (searcher.options.variant.start(), 0);
    for file in files {
        let (_, InputFile { text, contents, mut sifter }) = file?;
        let name = text.name().to_owned();
        if contents != Contents::Suite {
            bail!(Usage(format!(
                "{name} is a file of games among suites; if it is a suite too, say --as suite"
            )));
        }
        let mut problems = problems(&like, text);
        suite(common, &name, searcher, limits, lines, || sifter.next(&mut problems))?;
        ensure!(sifter.sound > 0, "{name} holds no position; is --game right?");
        unread += sifter.bad;
    }
    ensure!(unread == 0, "{unread} of the lines could not be read");
    Ok(())
}

fn suite<G: Playable>(
    common: &Common,
    file: &str,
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
        let mut value = description::of_search(searcher.evaluator(), game, &report);
        (value["line"], value["id"], value["correct"]) = (json!(number), json!(id), json!(correct));
        (value["file"], value["expected"]) = (json!(file), json!(correct.map(|_| &expected)));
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
