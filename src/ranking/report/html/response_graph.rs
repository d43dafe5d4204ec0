//! The metrics' digraphs as SVG, with the players on a circle in the order of the standings.

use std::f64::consts::TAU;

use maud::{Markup, html};
use nalgebra::Vector2;
use unicode_width::UnicodeWidthStr;

use super::super::tables::verdict_word;
use super::super::words::Names;
use super::{one_decimal, shorten};
use crate::io::printable;
use crate::ranking::{Evaluation, Metric};

type Point = Vector2<f64>;

/// Up to this many players the labels are level, and the nearly complete non-dominated graph is legible.
const FEW_PLAYERS: usize = 8;
/// More faint edges than this would bury the others, so they are only listed.
const MAX_FAINT_EDGES: usize = 100;
const NODE_RADIUS: f64 = 13.0;
const NODE_SPACING: f64 = 48.0;
const MIN_RADIUS: f64 = 105.0;
/// How far from a node's centre its label begins, which leaves room for a loop.
const LABEL_OFFSET: f64 = 44.0;
const LABEL_LENGTH: usize = 26;
/// Generous for the labels' font, whose real widths only the browser knows.
const CHARACTER_WIDTH: f64 = 8.0;

pub fn section(evaluation: &Evaluation) -> Markup {
    html! {
        (legend(evaluation.measured.is_some()))
        (Drawing::new(evaluation, &evaluation.best_dominating)
            .figure("Best-dominating.", "An arrow leads from each player to the best response to it."))
        @if evaluation.names.len() <= FEW_PLAYERS {
            " "
            (Drawing::new(evaluation, &evaluation.non_dominated)
                .figure("Non-dominated.", "An arrow leads from each player to those that it does not strictly dominate."))
        }
    }
}

fn legend(is_measured: bool) -> Markup {
    let key = |drawing: Markup, text: &str| html! { span { svg.graph width="32" height="26" { (drawing) } (text) } " " };
    let node = |class: &str, text| key(html! { circle class=(class) cx="16" cy="13" r="9" {} }, text);
    let edge = |class: &str, text| key(html! { g class=(class) { path d="M0 13h30" {} } }, text);
    html! {
        p.legend {
            @if is_measured {
                (node("preferred", "certainly in a sink"))
                (node("undecided", "undecided"))
                (node("excluded", "in none"))
                (node("sink", "in a sink of the point estimate"))
                (edge("certain", "certain"))
                (edge("estimated", "unresolved, in the point estimate"))
                (edge("faint", "unresolved"))
            } @else {
                (node("preferred", "in a sink: a set that no arrow leaves"))
                (node("excluded", "in none"))
            }
        }
    }
}

struct Drawing<'a> {
    names: &'a [String],
    metric: &'a Metric,
    order: Vec<usize>,
    /// From the centre towards each player.
    directions: Vec<Point>,
    radius: f64,
}

impl<'a> Drawing<'a> {
    fn new(evaluation: &'a Evaluation, metric: &'a Metric) -> Self {
        let order = evaluation.standings();
        let mut directions = vec![Point::zeros(); order.len()];
        for (place, &player) in order.iter().enumerate() {
            let (sine, cosine) = (TAU * place as f64 / order.len() as f64).sin_cos();
            directions[player] = Point::new(sine, -cosine);
        }
        let radius = MIN_RADIUS.max(NODE_SPACING * order.len() as f64 / TAU);
        Self { names: &evaluation.names, metric, order, directions, radius }
    }

    fn figure(&self, title: &str, caption: &str) -> Markup {
        let unresolved = self.metric.edges.unresolved();
        let (estimated, faint): (Vec<_>, Vec<_>) =
            unresolved.iter().partition(|&&[from, to]| self.metric.estimate[(from, to)]);
        let (faint, remark) = match faint.len() {
            ..=MAX_FAINT_EDGES => (faint, String::new()),
            count => {
                (Vec::new(), format!(" Another {count} unresolved arrows are left out, and listed below."))
            }
        };
        let layers =
            [("faint", faint), ("estimated", estimated), ("certain", self.metric.edges.certain_list())];
        let (corner, size) = self.extent();
        let view_box = [corner.x, corner.y, size.x, size.y].map(|length| format!("{length:.0}"));
        html! {
            figure {
                figcaption { b { (title) } " " (caption) (remark) }
                svg.graph role="img" width=(view_box[2]) viewBox=(view_box.join(" ")) {
                    @for (class, edges) in layers { g class=(class) { @for edge in edges { (self.arrow(edge)) } } }
                    @for (place, &player) in self.order.iter().enumerate() { (self.node(place, player)) }
                }
                (self.unresolved_list(&unresolved))
            }
        }
    }

    fn has_level_labels(&self) -> bool {
        self.order.len() <= FEW_PLAYERS
    }

    fn label(&self, player: usize) -> String {
        shorten(&self.names[player], LABEL_LENGTH)
    }

    /// How much of a player's label lies before the point that it is anchored at.
    fn label_overhang(&self, player: usize) -> (&'static str, f64) {
        match self.directions[player].x {
            x if self.has_level_labels() && x.abs() < 0.1 => ("middle", 0.5),
            x if x < 0.0 => ("end", 1.0),
            _ => ("start", 0.0),
        }
    }

    /// The direction in which a player's label reads, which is never upside down.
    fn label_course(&self, player: usize) -> Point {
        let outward = self.directions[player];
        if self.has_level_labels() {
            Point::x()
        } else if outward.x < 0.0 {
            -outward
        } else {
            outward
        }
    }

    /// The corner and the size of a box round the circle and all labels.
    fn extent(&self) -> (Point, Point) {
        let label_ends = self.order.iter().flat_map(|&player| {
            let span = self.label_course(player) * CHARACTER_WIDTH * self.label(player).width() as f64;
            let start =
                self.directions[player] * (self.radius + LABEL_OFFSET) - span * self.label_overhang(player).1;
            [start, start + span]
        });
        let circle = Point::repeat(self.radius / 2.0);
        let (low, high) =
            label_ends.fold((-circle, circle), |(low, high), end| (low.inf(&end), high.sup(&end)));
        (low.add_scalar(-NODE_RADIUS), (high - low).add_scalar(2.0 * NODE_RADIUS))
    }

    fn node(&self, place: usize, player: usize) -> Markup {
        let (outward, course) = (self.directions[player], self.label_course(player));
        let [centre, label_start] =
            [self.radius, self.radius + LABEL_OFFSET].map(|distance| point(outward * distance));
        let is_in_sink = self.metric.sinks.iter().any(|sink| sink.contains(&player));
        let (verdict, anchor) = (verdict_word(self.metric.verdicts[player]), self.label_overhang(player).0);
        let angle = one_decimal(course.y.atan2(course.x).to_degrees());
        html! {
            g {
                title { (printable(&self.names[player])) ": " (verdict) }
                g transform={ "translate(" (centre) ")" } {
                    @if is_in_sink { circle.sink r=(NODE_RADIUS + 4.0) {} }
                    circle class=(verdict) r=(NODE_RADIUS) {}
                    text text-anchor="middle" { (place + 1) }
                }
                text transform={ "translate(" (label_start) ") rotate(" (angle) ")" } text-anchor=(anchor)
                    font-weight=(if is_in_sink { "bold" } else { "normal" }) { (self.label(player)) }
            }
        }
    }

    /// A curve that bends to one side, so that opposite arrows do not overlap.
    fn arrow(&self, [from, to]: [usize; 2]) -> Markup {
        const CLEARANCE: f64 = NODE_RADIUS + 5.0;
        const HEAD_LENGTH: f64 = 9.0;
        let (source, target) = (self.directions[from] * self.radius, self.directions[to] * self.radius);
        let [first_bend, last_bend] = if from == to {
            let outward = self.directions[from];
            [-1.0, 1.0].map(|side| source + outward * 42.0 + across(outward) * 26.0 * side)
        } else {
            let course = target - source;
            // Between neighbours the pull towards the centre keeps an arrow clear of the nodes it passes.
            let pull = if self.has_level_labels() { 1.0 } else { 0.7 };
            [1.0, 2.0]
                .map(|thirds| (source + course * thirds / 3.0) * pull + across(course.normalize()) * 11.0)
        };
        let heading = (target - last_bend).normalize();
        let tip = target - heading * CLEARANCE;
        let neck = tip - heading * HEAD_LENGTH;
        let start = source + (first_bend - source).normalize() * CLEARANCE;
        let wings = [-0.4, 0.4].map(|side| point(neck + across(heading) * HEAD_LENGTH * side)).join(" ");
        let [start, first_bend, last_bend, neck, tip] = [start, first_bend, last_bend, neck, tip].map(point);
        html! {
            path d={ "M" (start) "C" (first_bend) " " (last_bend) " " (neck) } {}
            polygon points={ (tip) " " (wings) } {}
        }
    }

    fn unresolved_list(&self, unresolved: &[[usize; 2]]) -> Markup {
        let names = Names(self.names);
        let item = |edges: &[[usize; 2]]| {
            let targets: Vec<String> = edges.iter().map(|&[_, to]| names.one(to)).collect();
            html! { li { (names.one(edges[0][0])) " → " (targets.join(", ")) } }
        };
        html! {
            @if !unresolved.is_empty() {
                details {
                    summary { "Unresolved arrows: " (unresolved.len()) }
                    ul { @for edges in unresolved.chunk_by(|a, b| a[0] == b[0]) { (item(edges)) } }
                }
            }
        }
    }
}

fn across(direction: Point) -> Point {
    Point::new(-direction.y, direction.x)
}

fn point(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}
