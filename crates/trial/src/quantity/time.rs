//! Times, rates and dates. Inside the program, time is always in months.

use crate::{Number, Probability, Problem};
use std::str::FromStr;

const DAYS_A_MONTH: f64 = 365.25 / 12.0;

/// Each unit's spellings, and its length in months.
const UNITS: [(&[&str], f64); 4] = [
    (&["months", "month", "mo", "mos", "mth", "mths"], 1.0),
    (&["years", "year", "yr", "yrs", "y"], 12.0),
    (&["weeks", "week", "wk", "wks", "w"], 7.0 / DAYS_A_MONTH),
    (&["days", "day", "d"], 1.0 / DAYS_A_MONTH),
];

/// A length of time: `"18 months"`, `"1.5 years"`, `"26 weeks"` or `"90 days"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Months(pub f64);

/// A unit of time, such as `"weeks"`, as its length in months.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit(pub f64);

/// So many a month: `"45/month"`, `"1.4 per year"` or `"3.5 per 100 years"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate(pub f64);

/// A share of patients at a time: `"60% at 12 months"` or `"3% by 12 months"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShareAt {
    pub share: f64,
    pub time: Months,
}

/// Patients lost: at a steady hazard, or as a plain share where time plays no part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Hazard(Rate),
    Share(f64),
}

/// A calendar date: `2027-03-01`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date(pub(crate) jiff::civil::Date);

written_as_text!(Months, { "type": "string", "examples": ["18 months", "1.5 years", "26 weeks"] });
written_as_text!(Unit, { "type": "string", "examples": ["months", "years", "weeks", "days"] });
written_as_text!(Rate, { "type": "string", "examples": ["45/month", "1.4 per year"] });
written_as_text!(ShareAt, { "type": "string", "examples": ["60% at 12 months"] });
written_as_text!(Loss, {
    "type": ["string", "number"], "examples": ["3% by 12 months", "0.001/month", "10%"]
});
written_as_text!(Date, { "type": "string", "examples": ["2027-03-01"] });

impl Months {
    /// The longest time that a trial may state or need: a century.
    pub const LONGEST: f64 = 1200.0;

    pub fn of_days(days: f64) -> Self {
        Self(days / DAYS_A_MONTH)
    }

    /// The time in days, rounded so that whole days stay whole.
    pub fn days(self) -> f64 {
        crate::wording::short(self.0 * DAYS_A_MONTH, 9)
    }
}

fn unit(word: &str) -> Result<f64, Problem> {
    let word = word.trim().to_lowercase();
    let found = UNITS.iter().find(|(spellings, _)| spellings.contains(&word.as_str()));
    found.map(|unit| unit.1).ok_or_else(|| Problem::unknown("unit", &word, &UNITS.map(|u| u.0[0])))
}

/// Splits `"18 months"` before its last run of letters.
fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim().trim_end_matches('.');
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    (number.trim(), unit)
}

fn not_negative(text: &str) -> Result<f64, Problem> {
    match text.parse()? {
        Number(x) if x >= 0.0 => Ok(x),
        _ => Err(Problem::value(format!("{} is negative", text.trim()), "Write zero or more.")),
    }
}

impl FromStr for Months {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let months = match split_unit(text) {
            (number, _) if number.is_empty() || number.contains(' ') => {
                let mend = "Write one number and one unit, such as \"18 months\".";
                return Err(Problem::value(format!("`{text}` is not a length of time"), mend));
            }
            (number, "") => {
                let mend = format!("Write \"{number} months\", or years, weeks or days.");
                return Err(Problem::value(format!("{number} has no unit of time"), mend));
            }
            (number, word) => unit(word)? * not_negative(number)?,
        };
        if months > Self::LONGEST {
            return Err(Problem::value(format!("{text} is over 100 years"), "Check the unit."));
        }
        Ok(Self(months))
    }
}

impl FromStr for Unit {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        unit(text).map(Self)
    }
}

impl FromStr for Rate {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let Some((count, period)) = split_rate(text) else {
            let number = text.split(' ').next().unwrap_or(text);
            let mend = format!(
                "Add the unit that is meant: \"{number}/year\", \"{number}/month\", or per week or day."
            );
            return Err(Problem::value(format!("the rate {text} has no unit of time"), mend));
        };
        let count = match split_unit(&count) {
            (number, "patients" | "pts" | "participants" | "subjects" | "events") => number,
            _ => &count,
        };
        Ok(Self(not_negative(count)? / period_of(&period)?.0))
    }
}

/// Splits `"45/month"` or `"45 a month"` at its joining word.
fn split_rate(text: &str) -> Option<(String, String)> {
    let lower = text
        .to_lowercase()
        .replace("patient-", "")
        .replace("person-", "")
        .replace("annually", "per year");
    let halves = ["/", " per ", " a "].iter().find_map(|word| lower.split_once(word));
    halves.map(|(count, period)| (count.to_owned(), period.to_owned()))
}

/// The length of `"year"` or of `"100 years"`.
fn period_of(text: &str) -> Result<Months, Problem> {
    match split_unit(text) {
        ("", word) => unit(word).map(Months),
        (number, word) => Ok(Months(unit(word)? * number.parse::<crate::Positive>()?.0)),
    }
}

/// Splits `"3% by 12 months"` at its joining word.
fn split_share(text: &str) -> Option<(String, String)> {
    let lower = text.to_lowercase();
    let halves = [" at ", " by ", " in ", " over "].iter().find_map(|word| lower.split_once(word));
    halves.map(|(share, time)| (share.to_owned(), time.to_owned()))
}

impl FromStr for ShareAt {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let mend = "Write a share below 100% and a time above zero, such as \"30% at 12 months\".";
        let Some((share, time)) = split_share(text) else {
            return Err(Problem::value(format!("{text} has no time with a unit"), mend));
        };
        let (Probability(share), time) = (share.parse()?, time.parse::<Months>()?);
        if share == 1.0 || time.0 == 0.0 {
            return Err(Problem::value(format!("no hazard gives {text}"), mend));
        }
        Ok(Self { share, time })
    }
}

impl ShareAt {
    /// The constant hazard by which this share of patients has an event by this time.
    pub fn hazard(self) -> Rate {
        Rate(-(-self.share).ln_1p() / self.time.0)
    }
}

impl FromStr for Loss {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        if split_share(text).is_some() {
            Ok(Self::Hazard(text.parse::<ShareAt>()?.hazard()))
        } else if let Some((count, period)) = split_rate(text) {
            // "10% a year" is a share lost in a year; a bare "0.1/year" is a hazard.
            let share =
                || format!("{count} by {} months", period_of(&period)?.0).parse::<ShareAt>();
            if count.contains('%') { share().map(ShareAt::hazard) } else { text.parse() }
                .map(Self::Hazard)
        } else if text.contains(' ') && text.ends_with(char::is_alphabetic) {
            let mend = "Write \"3% by 12 months\", or a hazard such as \"0.001/month\".";
            Err(Problem::value(format!("`{text}` is not a share by a time"), mend))
        } else {
            text.parse().map(|Probability(share)| Self::Share(share))
        }
    }
}

impl FromStr for Date {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        text.parse().map(Self).or_else(|_| Ok(Self::of_day(equipoise_table::day_of(text)?)))
    }
}

impl Date {
    const EPOCH: Self = Self(jiff::civil::date(1970, 1, 1));

    /// The date so many days after 1970-01-01.
    pub fn of_day(day: f64) -> Self {
        Self::EPOCH.after(Months::of_days(day))
    }

    /// The days since 1970-01-01.
    pub fn day(self) -> f64 {
        self.since(Self::EPOCH).days().round()
    }

    /// The time from `start` to this date; negative if this is the earlier.
    pub fn since(self, start: Self) -> Months {
        Months(self.0.duration_since(start.0).as_secs_f64() / 86_400.0 / DAYS_A_MONTH)
    }

    /// The date that lies `time` after this one.
    pub fn after(self, time: Months) -> Self {
        let days = (time.0 * DAYS_A_MONTH).round().clamp(-1e6, 1e6) as i64;
        Self(self.0.saturating_add(jiff::SignedDuration::from_hours(24 * days)))
    }
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
