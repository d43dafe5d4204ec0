//! Reviews as one web page that needs no other file. All that users wrote reaches it as text, through maud.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::graph::COLOURS;
use super::{Review, Summary, Verdict};
use crate::engine::{DisplayedScore, Playable};
use crate::formats::{Mark, Picture, Record};
use crate::game::Side;
use crate::io::{BLANK_SEAL, printable};
use crate::search::Certainty;

/// A section for each game. They wait in a temporary file.
pub struct Page(File);

impl Page {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    pub fn add<G: Playable>(&mut self, record: &Record<G>, review: &Review) -> io::Result<()> {
        writeln!(self.0, "{}", section(record, review).into_string())
    }

    pub fn finish(mut self) -> io::Result<impl Read> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content=(BLANK_SEAL);
                    link rel="icon" href="data:,";
                    title { "Game review" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    select aria-label="Game" hidden {}
                    main {}
                    script { (PreEscaped(include_str!("viewer.js"))) }
                }
            }
        };
        let mut start = page.into_string() + "\n";
        let end = start.split_off(start.find("</main>").expect("it was just written"));
        self.0.rewind()?;
        Ok(Cursor::new(start).chain(self.0).chain(Cursor::new(end)))
    }
}

fn section<G: Playable>(record: &Record<G>, review: &Review) -> Markup {
    let players = record.players().map(|name| printable(&name).to_string());
    let (look, start) = drawn(&record.start);
    let (mut game, mut rows, mut course) = (record.start.clone(), Vec::new(), Vec::new());
    for (ply, (turn, verdict)) in record.turns.iter().zip(&review.0).enumerate() {
        let is_first = game.side_to_move() == Side::First;
        course.push((if is_first { verdict.points } else { 1.0 - verdict.points }, verdict.mark()));
        let comments = record.tree[turn.node].comments.join(" ");
        rows.push(row(&mut game, ply, turn.mv, verdict, without_commands(&comments).trim()));
    }
    html! {
        section data-look=(look) data-board=(start) {
            h1 { (players.join(" – ")) }
            div.viewer {
                div.board role="img" aria-label="The board" {}
                nav {
                    button data-key="Home" aria-label="Start" { "|‹" }
                    button data-key="ArrowLeft" aria-label="Back" { "‹" }
                    button data-key="ArrowRight" aria-label="Forward" { "›" }
                    button data-key="End" aria-label="End" { "›|" }
                    button data-key="f" { "Flip" }
                }
                (graph(&course, G::SIDES[0]))
            }
            div.sheet {
                @for (name, summary) in players.iter().zip(Summary::of_game(record, review)) {
                    p { b { (name) } ": " (summary) }
                }
                p.hint { "The graph and the scores are " (G::SIDES[0]) "'s. Click a move, or use the arrow keys." }
                ol { @for row in rows { (row) } }
                @if let Some(foul) = game.foul() { p { (foul) "." } }
            }
        }
    }
}

/// Plays `mv`.
fn row<G: Playable>(game: &mut G, ply: usize, mv: G::Move, verdict: &Verdict, comment: &str) -> Markup {
    let (mut other, number, name) = (game.clone(), game.move_number(ply), game.written_move(mv));
    let is_first = game.side_to_move() == Side::First;
    let for_first = |score: DisplayedScore| if is_first { score } else { -score }.signed();
    game.replay(mv);
    html! {
        li {
            button.move data-board=(drawn(game).1) {
                span.number { (number) }
                span.name { (name) @if let Some(mark) = verdict.mark() { (mark.sign()) } }
                span.score {
                    @if verdict.certainty != Certainty::Estimate { small { (verdict.certainty) } " " }
                    @if let Some(score) = verdict.score_after() { (for_first(score)) }
                }
            }
            @if !comment.is_empty() { p.comment { (printable(comment)) } }
            @if let Some(mark) = verdict.mark() {
                p.better style={ "border-color:" (COLOURS[mark as usize]) } {
                    b { (format!("{mark:?}")) @if verdict.misses_win() { ", a missed win" } "." }
                    " Better, at " (for_first(verdict.best_score)) ": "
                    @for mv in verdict.best_line() {
                        @let name = other.written_move(mv);
                        button data-board=({ other.play(mv); drawn(&other).1 }) { (name) } " "
                    }
                }
            }
        }
    }
}

/// The first side's expected points after each ply, and the ply's mark.
fn graph(course: &[(f64, Option<Mark>)], side: &str) -> Markup {
    let height = |points: f64| format!("{:.1}", 100.0 * (1.0 - points));
    let curve: String = (1..).zip(course).map(|(ply, it)| format!(" {ply},{}", height(it.0))).collect();
    let width = course.len().max(1);
    html! {
        svg.graph viewBox={ "0 0 " (width) " 100" } preserveAspectRatio="none" role="img"
            aria-label={ "The expected points of " (side) } {
            polygon points={ "0,50" (curve) " " (width) ",50" } {}
            polyline points={ "0,50" (curve) } {}
            path.cursor d="M0 0v100" {}
            @for (ply, (points, mark)) in (1..).zip(course) {
                @if let Some(mark) = mark {
                    path.mark d={ "M" (ply) " " (height(*points)) "h0" } stroke=(COLOURS[*mark as usize]) {}
                }
            }
        }
    }
}

/// The kind of board, and its rows.
fn drawn<G: Playable>(game: &G) -> (&'static str, String) {
    match game.picture() {
        Picture::Chequered(rows) => ("chequered", rows.join("/")),
        Picture::Discs(rows) => ("discs", rows.join("/")),
        Picture::Stones(rows) => ("stones", rows.join("/")),
        Picture::Text(text) => ("text", text),
    }
}

/// Commands such as `[%clk 0:03:00]` are for programs.
fn without_commands(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest))).collect()
}
