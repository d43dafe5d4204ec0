//! The report: one HTML file with no script and no outside resource.

mod heat_map;
mod response_graph;
mod standings;

use super::advice::{advice, findings};
use super::caveats::{caveats, overview};
use super::tables;
use crate::io::printable;
use crate::league::evaluation::Evaluation;
use crate::learning::text::escape;

/// Near the start of every report, so that an earlier one is known and may be replaced.
pub const MARK: &str = r#"<meta name="generator" content="Sigmacut league report">"#;
const STYLE: &str = include_str!("style.css");

pub fn page(evaluation: &Evaluation) -> String {
    let (overview, advice) = (escape(&overview(evaluation)), escape(&advice(evaluation).text));
    let finding = |(title, text): (&str, String)| format!("<dt>{title}</dt><dd>{}</dd>\n", escape(&text));
    let findings: String = findings(evaluation).into_iter().map(finding).collect();
    let notes: String =
        caveats(evaluation).iter().map(|note| format!("<li>{}</li>\n", escape(note))).collect();
    let standings = standings::table(&tables::standings(evaluation), &standings::interval_bars(evaluation));
    let (heat_map, graphs) = (heat_map::section(evaluation), response_graph::section(evaluation));
    let (mixtures_title, mixtures) = tables::mixtures(evaluation);
    let mixtures = standings::table(&mixtures, &[]);
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{MARK}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>League report</title>
<style>
{STYLE}</style>
</head>
<body>
<h1>League report</h1>
<p class="quiet">{overview}</p>
<p class="advice">{advice}</p>
<dl>
{findings}</dl>
<h2>Standings</h2>
{standings}
<ul class="quiet">
{notes}</ul>
<h2>Payoffs</h2>
{heat_map}
<h2>Response graph</h2>
{graphs}
<h2>{mixtures_title}</h2>
<p class="quiet">Nash weights are the mix that no player beats, and a Nash average is what a player earns against it.
An alpha-Rank score is the share of time that a player rules an evolving population; selection sharpens with α.</p>
{mixtures}
</body>
</html>
"#
    )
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
