//! Numbers, shares and lengths of time, from a sentence's plain form.

use std::fmt;

/// A finite number of a size that a trial could have.
pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e8)
}

/// "5%" or "0.05", if it is between 0 and 1.
pub fn share(text: &str) -> Option<f64> {
    let share = match text.strip_suffix('%') {
        Some(percent) => rounded(number(percent)? / 100.0),
        None => number(text)?,
    };
    (share > 0.0 && share < 1.0).then_some(share)
}

/// Drops the digits that arithmetic adds.
pub fn rounded(number: f64) -> f64 {
    (number * 1e8).round() / 1e8
}

/// A share as a percentage.
pub fn percent(share: f64) -> String {
    format!("{}%", rounded(share * 100.0))
}

/// The few words before a place in a text.
pub fn before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(90))..at]
}

const UNITS: [(&str, f64); 4] = [("day", 1.0), ("week", 7.0), ("month", 30.4375), ("year", 365.25)];

/// A length of time, in the unit in which it was stated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub amount: f64,
    unit: (&'static str, f64),
}

impl Time {
    /// Reads "24 weeks", "24-week" or "Week 24".
    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let unit = UNITS.into_iter().find(|unit| text.contains(unit.0))?;
        let amount = text.split([' ', '-']).find_map(number).filter(|&amount| amount > 0.0)?;
        Some(Self { amount, unit }).filter(|time| time.days() < 100.0 * 365.25)
    }

    pub fn days(self) -> f64 {
        self.amount * self.unit.1
    }

    pub fn years(self) -> f64 {
        self.days() / 365.25
    }

    /// Whether the two could be one time, as 12 weeks and 3 months are.
    pub fn agrees(self, other: Self) -> bool {
        let slack = if self.unit == other.unit { 0.0 } else { 0.1 };
        (self.days() - other.days()).abs() <= slack * self.days().max(other.days())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.amount, self.unit.0, if self.amount == 1.0 { "" } else { "s" })
    }
}
