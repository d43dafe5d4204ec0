//! The course of games as SVG: the first player's expected points after each move.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

use maud::{Markup, html};

use super::Review;
use crate::formats::{Mark, Record, Recorded};
use crate::game::Side;
use crate::io::markup::svg_file;
use crate::io::printable;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 160.0;
const LEFT: f64 = 56.0;
const TOP: f64 = 34.0;
const PANEL: f64 = TOP + HEIGHT + 34.0;
/// By [`Mark`].
pub(super) const COLOURS: [&str; 3] = ["#c9a400", "#e06c00", "#c22"];
const MAX_LABELS: usize = 12;

/// A panel for each game. They wait in a temporary file, since the height comes first and is known last.
pub struct Graph {
    panels: File,
    count: u64,
}

impl Graph {
    pub fn new() -> io::Result<Self> {
        Ok(Self { panels: tempfile::tempfile()?, count: 0 })
    }

    pub fn add<G: Recorded>(&mut self, record: &Record<G>, review: &Review) -> io::Result<()> {
        let y = TOP + PANEL * self.count as f64;
        self.count += 1;
        let placed =
            html! { g transform={ "translate(" (LEFT) " " (y) ")" } { (panel(record, review)) } "\n" };
        self.panels.write_all(placed.into_string().as_bytes())
    }

    pub fn finish(mut self) -> io::Result<impl Read> {
        let mut start = svg_file(LEFT + WIDTH + 24.0, PANEL * self.count as f64, html! {});
        let end = start.split_off(start.rfind('<').expect("it has a closing tag"));
        self.panels.rewind()?;
        Ok(Cursor::new(start).chain(self.panels).chain(Cursor::new(end)))
    }
}

fn panel<G: Recorded>(record: &Record<G>, review: &Review) -> Markup {
    let (plies, middle) = (record.turns.len().max(1), HEIGHT / 2.0);
    let (mut game, mut curve, mut signs) = (record.start.clone(), format!("0,{middle}"), Vec::new());
    for (ply, (verdict, mv)) in review.0.iter().zip(record.moves()).enumerate() {
        let points = if game.side_to_move() == Side::First { verdict.points } else { 1.0 - verdict.points };
        let [x, y] =
            [WIDTH * (ply + 1) as f64 / plies as f64, HEIGHT * (1.0 - points)].map(|it| format!("{it:.1}"));
        let number = game.move_number(ply);
        curve += &format!(" {x},{y}");
        signs.push(html! {
            @if ply % (2 * plies.div_ceil(2 * MAX_LABELS)) == 0 {
                text x=(x) y=(HEIGHT + 15.0) text-anchor="middle" { (number.trim_end_matches('.')) }
            }
            @if let Some(mark) = verdict.mark() {
                circle cx=(x) cy=(y) r="4" fill=(COLOURS[mark as usize]) {
                    title { (number) " " (printable(&game.written_move(mv))) (mark.sign()) }
                }
            }
        });
        game.replay(mv);
    }
    html! {
        text y="-10" font-size="13" font-weight="bold" { (printable(&record.players().join(" – "))) }
        text x=(WIDTH) y="-10" text-anchor="end" {
            "expected points of " (G::SIDES[0])
            @for mark in Mark::ALL { " " tspan fill=(COLOURS[mark as usize]) { "● " (mark.sign()) } }
        }
        polygon points={ (curve) " " (WIDTH) "," (middle) } fill="#49d" opacity="0.25" {}
        path d={ "M0 " (middle) "h" (WIDTH) } stroke="#bbb" {}
        polyline points=(curve) fill="none" stroke="#27b" stroke-width="1.5" {}
        rect width=(WIDTH) height=(HEIGHT) fill="none" stroke="#888" {}
        g text-anchor="end" {
            text x="-6" y="8" { "1" }
            text x="-6" y=(middle) dy="4" { "½" }
            text x="-6" y=(HEIGHT) { "0" }
        }
        @for sign in signs { (sign) }
    }
}
