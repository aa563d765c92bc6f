//! The unit of the data's times, and lengths of time in that unit.

use super::frame::{Field, Frame};
use super::names::NAMES;
use crate::options::TimeUnit;
use equipoise_trial::{Months, Number, Problem};
use itertools::Itertools;

impl TimeUnit {
    const ALL: [Self; 4] = [Self::Days, Self::Weeks, Self::Months, Self::Years];

    pub fn name(self) -> &'static str {
        ["days", "weeks", "months", "years"][self as usize]
    }

    /// Its length in months.
    pub fn months(self) -> f64 {
        format!("1 {}", self.name()).parse().map_or(f64::NAN, |Months(length)| length)
    }

    /// The one unit that a name or a label mentions.
    pub(super) fn mentioned(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let words = text.split(|c: char| !c.is_alphabetic()).collect_vec();
        let lists = [&NAMES.days, &NAMES.weeks, &NAMES.months, &NAMES.years];
        let mentions = |unit: &Self| {
            let listed = lists[*unit as usize].iter().any(|word| words.contains(&word.as_str()));
            listed || text.ends_with(unit.name())
        };
        Self::ALL.into_iter().filter(mentions).exactly_one().ok()
    }
}

/// The unit of a column of times: days for durations, or else the `stated` one or its own.
pub fn of(
    frame: &Frame<'_>,
    field: Option<Field<'_>>,
    stated: Option<TimeUnit>,
    rows: &[usize],
) -> Result<Option<TimeUnit>, Problem> {
    match (field.filter(|field| field.column.is_duration()), stated) {
        (None, _) => Ok(stated.or_else(|| find(frame, field?, rows))),
        (Some(_), None | Some(TimeUnit::Days)) => Ok(Some(TimeUnit::Days)),
        (Some(field), Some(_)) => {
            let cause = format!("`{}` holds durations, which are counted in days", field.name());
            let mend = "Leave it out, and give each time with its unit, such as \"12 months\".";
            Err(Problem::new("--time-unit", cause, mend))
        }
    }
}

/// The unit of a column of times, by its name, its label or ADaM's columns.
fn find(frame: &Frame<'_>, field: Field<'_>, rows: &[usize]) -> Option<TimeUnit> {
    let &first = rows.first()?;
    let in_column = |name: &str| TimeUnit::mentioned(&frame.find(name)?.text(first)?);
    let by_dates = || {
        let [from, to] = ["STARTDT", "ADT"].map(|name| frame.find(name)?.days().ok());
        let (from, to, time) = (from?, to?, field.numbers().ok()?);
        let fits = |unit: &TimeUnit| {
            let days = unit.months() / TimeUnit::Days.months();
            let close = |&&row: &&usize| {
                let span = to[row] - from[row];
                (time[row] * days - span).abs() <= 2.0 + 0.02 * span
            };
            10 * rows.iter().filter(close).count() >= 9 * rows.len()
        };
        TimeUnit::ALL.into_iter().find(fits)
    };
    let by_adam = || in_column("AVALU").or_else(by_dates).or_else(|| in_column("PARAM"));
    TimeUnit::mentioned(field.name())
        .or_else(|| TimeUnit::mentioned(field.column.label()?))
        .or_else(|| field.name().eq_ignore_ascii_case("AVAL").then(by_adam)?)
}

/// Follow-up of more years than this is likelier a wrong unit.
const LONGEST_YEARS: f64 = 50.0;

/// The scale of the data's times.
#[derive(Clone, Copy, Debug)]
pub struct TimeScale {
    pub unit: Option<TimeUnit>,
    /// The longest follow-up.
    pub end: f64,
}

impl TimeScale {
    /// A warning if the times are too long for their unit. Years may be ages.
    pub fn doubt(&self) -> Option<String> {
        let unit = self.unit.filter(|&unit| unit != TimeUnit::Years)?;
        let years = self.end * unit.months() / TimeUnit::Years.months();
        (years > LONGEST_YEARS).then(|| {
            format!(
                "The longest time is {}, or {years:.0} years. If the unit is another, give \
                 --time-unit.",
                self.words(self.end)
            )
        })
    }

    /// A length of time from a flag, in the data's unit.
    pub fn read(
        &mut self,
        flag: &str,
        text: &str,
        warnings: &mut Vec<String>,
    ) -> Result<f64, Problem> {
        let length = match text.parse::<Number>() {
            Ok(Number(length)) => length,
            Err(_) => {
                let months = text.parse().map_err(|problem: Problem| problem.at(flag))?;
                let written = TimeUnit::mentioned(text).unwrap_or(TimeUnit::Years);
                self.convert(months, written, warnings)?
            }
        };
        match length > 0.0 {
            true => Ok(length),
            false => Err(Problem::new(
                flag,
                format!("{text} is not above zero"),
                "Give a time after randomisation.",
            )),
        }
    }

    /// A length of time in the data's unit. Where that is unknown, it is taken to be the unit in
    /// which the length was `written`, with a warning, if the follow-up makes that likely.
    pub fn convert(
        &mut self,
        length: Months,
        written: TimeUnit,
        warnings: &mut Vec<String>,
    ) -> Result<f64, Problem> {
        let within = |unit: TimeUnit| equipoise_trial::wording::short(length.0 / unit.months(), 9);
        if let Some(unit) = self.unit {
            return Ok(within(unit));
        }
        let fits = match written {
            TimeUnit::Months => within(written) <= self.end && self.end <= 120.0,
            _ => (0.125 * self.end..=self.end).contains(&within(written)),
        };
        if !fits {
            let cause =
                format!("the data do not say the unit of their times, which run to {}", self.end);
            return Err(Problem::new("--time-unit", cause, "Give days, weeks, months or years."));
        }
        warnings.push(format!(
            "The data do not say the unit of their times, which is taken to be {}. If it is not, \
             give --time-unit.",
            written.name()
        ));
        self.unit = Some(written);
        Ok(within(written))
    }

    /// A time in words.
    pub fn words(&self, time: f64) -> String {
        let time = equipoise_trial::wording::significant(time, 4);
        match self.unit.map(TimeUnit::name) {
            Some(unit) => {
                format!("{time} {}", if time == 1.0 { &unit[..unit.len() - 1] } else { unit })
            }
            None => format!("time {time}"),
        }
    }
}
