//! Numbers with a range, written bare or as percentages.

use crate::Problem;
use std::str::FromStr;

/// Nothing in a trial is larger than this, or nearer to zero than its reciprocal.
const LARGEST: f64 = 1e9;

/// Any number: `-2.5`, or `"10%"` for 0.1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

/// A number above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Positive(pub f64);

/// A number from 0 to 1: `0.9` or `"90%"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability(pub f64);

written_as_text!(Number, { "type": ["number", "string"], "examples": [2.5, "10%"] });
written_as_text!(Positive, { "type": ["number", "string"], "exclusiveMinimum": 0 });
written_as_text!(Probability, {
    "type": ["number", "string"], "minimum": 0, "maximum": 1, "examples": [0.9, "90%"]
});

impl FromStr for Number {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let text = text.trim();
        let (digits, scale) = text.strip_suffix('%').map_or((text, 1.0), |d| (d.trim(), 100.0));
        if let Some((whole, part)) = digits.split_once(',')
            && part.len() == 3
            && !matches!(whole, "0" | "-0")
        {
            return Err(Problem::value(
                format!("`{digits}` could hold a decimal comma or a thousands separator"),
                format!("Write {whole}.{part} or {whole}{part}."),
            ));
        }
        match digits.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
            Ok(x) if x == 0.0 || (1.0 / LARGEST..=LARGEST).contains(&x.abs()) => {
                Ok(Self(x / scale))
            }
            Ok(_) => Err(Problem::value(
                format!("{text} is out of range"),
                "Write 0, or a number between 1e-9 and 1e9 in size.",
            )),
            Err(_) => Err(Problem::value(
                format!("`{text}` is not a number"),
                "Write a number such as 0.7, or a percentage such as \"30%\".",
            )),
        }
    }
}

impl FromStr for Positive {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        match text.parse()? {
            Number(x) if x > 0.0 => Ok(Self(x)),
            _ => {
                Err(Problem::value(format!("{text} is not above zero"), "Write a positive number."))
            }
        }
    }
}

impl FromStr for Probability {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let Number(x) = text.parse()?;
        if (0.0..=1.0).contains(&x) {
            return Ok(Self(x));
        }
        let mend = if (1.0..=100.0).contains(&x) && !text.contains('%') {
            format!("Write a probability between 0 and 1, or \"{x}%\" if you mean a percentage.")
        } else {
            "Write a probability between 0 and 1, such as 0.9 or \"90%\".".to_owned()
        };
        Err(Problem::value(format!("{text} is outside 0 to 1"), mend))
    }
}
