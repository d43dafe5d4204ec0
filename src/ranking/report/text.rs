//! The terminal summary. The answer comes first. The advice comes last, where it stays in sight however long the tables are.

use unicode_width::UnicodeWidthStr;

use super::advice::{advice, findings};
use super::answer::answer;
use super::caveats::{caveats, overview};
use super::tables::{self, Column, Kind};
use crate::ranking::Evaluation;

/// `detail` is a further section, after the standings.
pub fn summary(evaluation: &Evaluation, detail: Option<String>) -> String {
    let (title, mixtures) = tables::mixtures(evaluation);
    let notes: Vec<String> = caveats(evaluation).iter().map(|note| format!("- {note}")).collect();
    let findings: Vec<String> =
        findings(evaluation).iter().map(|(title, text)| format!("{title:<24} {text}")).collect();
    let gauntlet =
        tables::gauntlet(evaluation).map(|(title, columns)| format!("{title}\n{}", table(&columns)));
    let mut sections = vec![answer(evaluation), overview(evaluation), table(&tables::standings(evaluation))];
    sections.extend(gauntlet.into_iter().chain(detail));
    sections.extend([
        format!("{title}\n{}", table(&mixtures)),
        notes.join("\n"),
        findings.join("\n"),
        advice(evaluation).text,
    ]);
    sections.join("\n\n")
}

fn table(columns: &[Column]) -> String {
    let mut lines = vec![String::new(); 1 + columns[0].cells.len()];
    for column in columns {
        let cells = || [&column.title].into_iter().chain(&column.cells);
        let width = cells().map(|cell| cell.width()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            let padding = " ".repeat(width - cell.width());
            *line += &if column.kind == Kind::Number {
                format!("{padding}{cell}  ")
            } else {
                format!("{cell}{padding}  ")
            };
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
