//! Numbers with a range, written bare or as percentages.

use crate::Problem;
use std::str::FromStr;

/// Nothing in a trial is larger than this, or nearer to zero than its reciprocal.
const LARGEST: f64 = 1e9;

/// Any number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

/// A number above zero.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Positive(pub f64);

/// A number that may be a percentage, where the thing measured is a share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    /// 0.1 for `"10%"`.
    pub value: f64,
    pub is_percentage: bool,
}

/// A number from 0 to 1: `0.9`, `"90%"` or `"2/3"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability(pub f64);

written_as_text!(Number, { "type": ["number", "string"] });
written_as_text!(Amount, { "type": ["number", "string"], "examples": [2.5, "10%"] });
written_as_text!(Positive, { "type": ["number", "string"], "exclusiveMinimum": 0 });
written_as_text!(Probability, {
    "type": ["number", "string"], "minimum": 0, "maximum": 1, "examples": [0.9, "90%"]
});

impl FromStr for Number {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let digits = text.trim();
        let groups: Vec<&str> = digits.split(',').collect();
        if groups.len() > 2 && groups[1..].iter().all(|group| group.len() == 3) {
            return groups.concat().parse();
        }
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
            Ok(x) if x == 0.0 || (1.0 / LARGEST..=LARGEST).contains(&x.abs()) => Ok(Self(x)),
            Ok(_) => Err(Problem::value(
                format!("{digits} is out of range"),
                "Write 0, or a number between 1e-9 and 1e9 in size.",
            )),
            Err(_) => Err(Problem::value(
                format!("`{digits}` is not a plain number"),
                "Write one number, such as 0.7 or 2, with no sign of a unit, percentage or ratio.",
            )),
        }
    }
}

impl FromStr for Amount {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let percentage = text.trim().strip_suffix('%');
        let Number(x) = percentage.unwrap_or(text).parse()?;
        Ok(Self { value: percentage.map_or(x, |_| x / 100.0), is_percentage: percentage.is_some() })
    }
}

impl Amount {
    /// The value of something that is no share, so that `"0.3%"` must not become 0.003.
    pub fn in_own_units(self) -> Result<f64, Problem> {
        let mend = "Write it in the outcome's own units, without the percent sign.";
        (!self.is_percentage)
            .then_some(self.value)
            .ok_or(Problem::value("only a rate can be a percentage", mend))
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
        let x = match text.split_once('/') {
            Some((part, whole)) => part.parse::<Number>()?.0 / whole.parse::<Positive>()?.0,
            None => text.parse::<Amount>()?.value,
        };
        if (0.0..=1.0).contains(&x) {
            return Ok(Self(x));
        }
        let mend = if (1.0..=100.0).contains(&x) && !text.contains(['%', '/']) {
            format!("Write a probability between 0 and 1, or \"{x}%\" if you mean a percentage.")
        } else {
            "Write a probability between 0 and 1, such as 0.9 or \"90%\".".to_owned()
        };
        Err(Problem::value(format!("{text} is outside 0 to 1"), mend))
    }
}
