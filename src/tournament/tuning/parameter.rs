//! An option to tune: from the command line, or from a file of OpenBench's tuning inputs.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::io::Text;

/// OpenBench's usual one.
pub const USUAL_RATE: f64 = 0.002;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    pub name: String,
    pub is_whole: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far to either side of the value the two players are, at the end of the run.
    pub step: f64,
    /// The share of a step by which a won game moves the value, at the end of the run.
    pub rate: f64,
}

impl Parameter {
    /// Large enough to change the result of games, and in a whole number not to be rounded away.
    pub fn usual_step(start: f64, min: f64, max: f64, is_whole: bool) -> f64 {
        let step = (start.abs() / 4.0).max((max - min) / 20.0).min((max - min) / 2.0);
        if is_whole { step.max(0.5) } else { step }
    }

    /// `numbers` are the start, the least and the greatest value, and perhaps the step and the rate.
    fn new(name: &str, is_whole: bool, numbers: &[&str]) -> Result<Self> {
        let read = |text: &&str| {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            number.with_context(|| format!("{text:?} is not a number"))
        };
        let numbers = numbers.iter().map(read).collect::<Result<Vec<f64>>>()?;
        let (&[start, min, max], rest @ ([] | [_] | [_, _])) = numbers.split_at(numbers.len().min(3)) else {
            bail!("expected the start, the least and the greatest value, and perhaps a step and a rate");
        };
        ensure!(!name.is_empty(), "the option has no name");
        ensure!(
            min < max && (min..=max).contains(&start),
            "{start} must lie in a range from {min} up to {max}"
        );
        ensure!(!is_whole || min.fract() == 0.0 && max.fract() == 0.0, "the range must end on whole numbers");
        ensure!(rest.iter().all(|&number| number > 0.0), "a step and a rate must be greater than 0");
        let step = rest.first().copied().unwrap_or(Self::usual_step(start, min, max, is_whole));
        Ok(Self {
            name: name.into(),
            is_whole,
            start,
            min,
            max,
            step,
            rate: *rest.get(1).unwrap_or(&USUAL_RATE),
        })
    }

    /// Lines of `NAME, int|float, START, MIN, MAX, STEP, RATE`.
    pub fn read_all(mut text: Text) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        while let Some(line) = text.next_line()? {
            let fields: Vec<&str> = line.trim().trim_end_matches(',').split(',').map(str::trim).collect();
            let read = match fields[..] {
                [""] => continue,
                [comment, ..] if comment.starts_with('#') => continue,
                [name, kind @ ("int" | "float"), ref numbers @ ..] => Self::new(name, kind == "int", numbers),
                _ => Err(anyhow::anyhow!("expected NAME, int or float, START, MIN, MAX, STEP, RATE")),
            };
            all.push(read.with_context(|| format!("{}, line {}", text.name(), text.line_number()))?);
        }
        Ok(all)
    }

    /// `value` as the option takes it.
    pub fn text(&self, value: f64) -> String {
        const DECIMALS: f64 = 1e6;
        let rounded = if self.is_whole { value.round() } else { (value * DECIMALS).round() / DECIMALS };
        // Adding zero turns -0 into 0.
        (rounded.clamp(self.min, self.max) + 0.0).to_string()
    }
}

impl FromStr for Parameter {
    type Err = anyhow::Error;

    /// `NAME=START,MIN,MAX[,STEP[,RATE]]`. The values are whole unless one of the first three has a point.
    fn from_str(text: &str) -> Result<Self> {
        let (name, numbers) = text.split_once('=').context("expected NAME=START,MIN,MAX")?;
        let numbers: Vec<&str> = numbers.split(',').map(str::trim).collect();
        Self::new(name.trim(), !numbers.iter().take(3).any(|number| number.contains('.')), &numbers)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::io::as_people_save_it;

    #[test]
    fn a_file_says_what_the_command_line_does_however_it_is_saved() {
        let wanted =
            ["Größe=80,0,200,20,0.002", "Share=0.5,0,1,0.1,0.01"].map(|it| it.parse::<Parameter>().unwrap());
        for bytes in as_people_save_it("# mine\nGröße, int, 80, 0, 200\n\nShare,float,0.5,0,1,0.1,0.01,\n")
        {
            assert_eq!(Parameter::read_all(Text::new("a", Cursor::new(bytes)).unwrap()).unwrap(), wanted);
        }
    }

    #[test]
    fn a_fault_is_named() {
        for (text, cause) in [
            ("A", "NAME=START"),
            ("A=1,2", "the greatest value"),
            ("A=1,2,3", "must lie in"),
            ("A=1,1,1", "must lie in"),
            ("A=1,0,nan", "not a number"),
            ("A=1,0,2,0", "greater than 0"),
        ] {
            assert!(text.parse::<Parameter>().unwrap_err().to_string().contains(cause), "{text}");
        }
        let error = Parameter::read_all(Text::of("A, int, 1, 0, 2\nB, 1, 0, 2")).unwrap_err();
        assert!(format!("{error:#}").contains("line 2: expected NAME, int or float"), "{error:#}");
    }
}
