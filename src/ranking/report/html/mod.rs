//! The report: one HTML file with no script and no outside resource.

mod heat_map;
mod response_graph;
mod standings;

use maud::{DOCTYPE, PreEscaped, html};

use super::advice::{advice, findings};
use super::answer::answer;
use super::caveats::{caveats, overview};
use super::tables;
use crate::io::{BLANK_SEAL, printable};
use crate::ranking::Evaluation;

const STYLE: &str = include_str!("style.css");

pub fn page(evaluation: &Evaluation) -> String {
    let (mixtures_title, mixtures) = tables::mixtures(evaluation);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content={ "Sigmacut league report, " (BLANK_SEAL) };
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "League report" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "League report" }
                p.advice { b { (answer(evaluation)) } br; (advice(evaluation).text) }
                p.quiet { (overview(evaluation)) }
                dl { @for (title, text) in findings(evaluation) { dt { (title) } dd { (text) } } }
                h2 { "Standings" }
                (standings::table(&tables::standings(evaluation), &standings::interval_bars(evaluation)))
                ul.quiet { @for note in caveats(evaluation) { li { (note) } } }
                @if let Some((title, columns)) = tables::gauntlet(evaluation) {
                    h2 { (title) }
                    (standings::table(&columns, &[]))
                }
                h2 { "Payoffs" }
                (heat_map::section(evaluation))
                h2 { "Response graph" }
                (response_graph::section(evaluation))
                h2 { (mixtures_title) }
                p.quiet {
                    "Nash weights are the mix that no player beats, and a Nash average is what a player earns against it. "
                    "An alpha-Rank score is the share of time that a player rules an evolving population; "
                    "selection sharpens with α."
                }
                (standings::table(&mixtures, &[]))
            }
        }
    };
    page.into_string() + "\n"
}

fn one_decimal(number: f64) -> String {
    format!("{number:.1}")
}

/// At most `length` characters. The middle goes, since configurations often differ only at the end.
fn shorten(name: &str, length: usize) -> String {
    let signs: Vec<char> = printable(name).chars().collect();
    if signs.len() <= length {
        return String::from_iter(signs);
    }
    let (head, tail) = ((length - 1) / 2, length / 2);
    String::from_iter([&signs[..head], &['…'], &signs[signs.len() - tail..]].concat())
}
