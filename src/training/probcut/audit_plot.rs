//! An audit's tails beside their promise, as SVG.

use maud::{Markup, html};

use super::audit::{Findings, Part};
use super::rates::PART_TOLERANCE;
use crate::io::markup::svg_file;

const HEIGHT: f64 = 200.0;
const MARGIN: f64 = 56.0;
const HEADING: f64 = 92.0;
const COLUMN: f64 = 40.0;
const UPWARD: &str = "#c22";
const DOWNWARD: &str = "#27b";

pub fn svg(findings: &Findings) -> String {
    let heights: Vec<Part> = findings.by_height.iter().filter(|it| it.rates.residuals > 0).cloned().collect();
    let tallest = |it: &Part| it.rates.upper_tail.max(it.rates.lower_tail).max(2.0 * it.rates.promised_tail);
    // A multiple of 4%, so that each quarter of the axis is a whole number.
    let top =
        (findings.by_risk.iter().chain(&heights).map(tallest).fold(0.01, f64::max) * 25.0).ceil() / 25.0;
    let second_left = 2.0 * MARGIN + COLUMN * findings.by_risk.len() as f64;
    let content = html! {
        text x=(MARGIN) y="26" font-size="14" { "How often the deep value missed the prediction by more than t·σ" }
        text x=(MARGIN) y="46" {
            tspan fill=(UPWARD) { "● upward" } " and " tspan fill=(DOWNWARD) { "● downward" }
            ", with 95% intervals. The black line is the promise, and the band 0.5 to 1.5 times that."
        }
        g transform={ "translate(" (MARGIN) " " (HEADING) ")" } {
            (panel("By fifths of the positions", "factor on σ, calm to wild", &findings.by_risk, top))
        }
        g transform={ "translate(" (second_left) " " (HEADING) ")" } { (panel("By height", "height", &heights, top)) }
    };
    let width = second_left + COLUMN * heights.len().max(8) as f64 + MARGIN / 2.0;
    svg_file(width, HEADING + HEIGHT + MARGIN, content)
}

fn panel(title: &str, axis: &str, parts: &[Part], top: f64) -> Markup {
    let width = COLUMN * parts.len() as f64;
    let y = |share: f64| (10.0 * HEIGHT * (1.0 - share.min(top) / top)).round() / 10.0;
    let dot = |x: f64, share, [low, high]: [f64; 2], colour| {
        html! {
            path d={ "M" (x) " " (y(low)) "V" (y(high)) } stroke=(colour) {}
            circle cx=(x) cy=(y(share)) r="3" fill=(colour) {}
        }
    };
    html! {
        text y="-12" font-weight="bold" { (title) }
        @for quarter in 0..=4 {
            @let share = top * f64::from(quarter) / 4.0;
            path d={ "M0 " (y(share)) "h" (width) } stroke="#e4e4e4" {}
            text x="-5" y=(y(share) + 4.0) text-anchor="end" { (format!("{:.0}%", 100.0 * share)) }
        }
        @for (index, Part { height, sigma, rates, .. }) in parts.iter().enumerate() {
            @let left = COLUMN * index as f64;
            @let [least, most] = [PART_TOLERANCE.start(), PART_TOLERANCE.end()].map(|it| y(it * rates.promised_tail));
            rect x=(left) y=(most) width=(COLUMN) height=(least - most) fill="#4a4" opacity="0.15" {}
            path d={ "M" (left) " " (y(rates.promised_tail)) "h" (COLUMN) } stroke="black" {}
            (dot(left + COLUMN * 0.35, rates.upper_tail, rates.upper_tail_interval, UPWARD))
            (dot(left + COLUMN * 0.65, rates.lower_tail, rates.lower_tail_interval, DOWNWARD))
            text x=(left + COLUMN / 2.0) y=(HEIGHT + 16.0) text-anchor="middle" {
                (height.map_or_else(|| format!("{sigma:.2}"), |it| it.to_string()))
            }
        }
        rect width=(width) height=(HEIGHT) fill="none" stroke="#888" {}
        text x=(width / 2.0) y=(HEIGHT + 34.0) text-anchor="middle" { (axis) }
    }
}
