//! Ages, and dates that may lack their day, as registries write them.

use crate::{Number, Problem};
use jiff::civil::Date;
use std::{fmt, str::FromStr};

/// Each unit of age, and how many make a year.
const UNITS: [(&str, f64); 6] = [
    ("year", 1.0),
    ("month", 12.0),
    ("week", 365.25 / 7.0),
    ("day", 365.25),
    ("hour", 8766.0),
    ("minute", 525_960.0),
];

/// An age, in the unit in which it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Age {
    amount: f64,
    unit: usize,
}

impl Age {
    pub fn years(self) -> f64 {
        self.amount / UNITS[self.unit].1
    }
}

impl FromStr for Age {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let lower = text.trim().to_lowercase();
        let (amount, unit) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
        let unit = UNITS.iter().position(|own| own.0 == unit.trim_end_matches('s'));
        match (amount.trim().parse(), unit) {
            (Ok(Number(amount)), Some(unit)) if amount >= 0.0 => Ok(Self { amount, unit }),
            _ => Err(Problem::value(
                format!("`{text}` is no age"),
                "Write a number and its unit, such as \"18 years\" or \"28 days\".",
            )),
        }
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.amount == 1.0 { "" } else { "s" };
        write!(f, "{} {}{plural}", self.amount, UNITS[self.unit].0)
    }
}

/// A year, a month or a day: whichever was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct When {
    first: Date,
    last: Date,
}

impl When {
    pub fn day(date: Date) -> Self {
        Self { first: date, last: date }
    }

    /// The first day that it covers.
    pub fn first(self) -> Date {
        self.first
    }

    /// The last day that it covers.
    pub fn last(self) -> Date {
        self.last
    }

    /// The months from the middle of this to the middle of `later`.
    pub fn months_until(self, later: Self) -> f64 {
        let days = |from: Date, to: Date| from.duration_until(to).as_hours() as f64 / 24.0;
        (days(self.first, later.first) + days(self.last, later.last)) / 2.0 / (365.25 / 12.0)
    }
}

impl FromStr for When {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let text = text.trim();
        let read = |form: &str, text: &str| {
            Date::strptime(form, text).ok().filter(|date| date.year() >= 1000)
        };
        let day = || {
            let spelt = || Some(crate::Date::of_day(equipoise_table::day_of(text).ok()?).0);
            read("%Y-%m-%d", text).or_else(spelt).filter(|date| date.year() >= 1000).map(Self::day)
        };
        let month = || {
            let first = format!("{text} 1");
            let first = ["%Y-%m %d", "%B %Y %d", "%b %Y %d", "%b-%Y %d", "%m/%Y %d"]
                .into_iter()
                .find_map(|form| read(form, &first))?;
            Some(Self { first, last: first.last_of_month() })
        };
        let year = || {
            let first = read("%Y %m %d", &format!("{text} 1 1"))?;
            Some(Self { first, last: first.last_of_year() })
        };
        day().or_else(month).or_else(year).ok_or_else(|| {
            Problem::value(format!("`{text}` is no date"), "Write 2024-03-01, 2024-03 or 2024.")
        })
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last } = *self;
        match (first == last, first.month() == last.month()) {
            (true, _) => first.fmt(f),
            (_, true) => write!(f, "{}-{:02}", first.year(), first.month()),
            _ => first.year().fmt(f),
        }
    }
}

written_as_text!(Age, { "type": "string", "examples": ["18 years", "28 days"] });
written_as_text!(When, { "type": "string", "examples": ["2024-03-01", "2024-03", "2024"] });
shown_as_text!(Age, When);
