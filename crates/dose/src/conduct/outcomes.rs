//! One outcome of each patient in a log: what its cell says, and when that became known.

use crate::names::{cell, column, fault, means};
use crate::patient::Watch;
use equipoise_table::{Column, Table};
use equipoise_trial::wording::short;
use equipoise_trial::{Date, Problem};

/// A column of dates or numbers, with NaN where a cell or the whole column is missing.
pub struct Values<'a> {
    pub column: Option<&'a Column>,
    values: Vec<f64>,
}

impl<'a> Values<'a> {
    fn read(
        table: &'a Table,
        role: &str,
        convert: fn(&Table, &Column) -> Result<Vec<f64>, equipoise_table::Fault>,
    ) -> Result<Self, Problem> {
        let column = column(table, role);
        let values = column.map(|column| convert(table, column)).transpose();
        let values = values.map_err(Problem::from)?;
        Ok(Self { column, values: values.unwrap_or_default() })
    }

    pub fn days(table: &'a Table, role: &str) -> Result<Self, Problem> {
        Self::read(table, role, Table::days)
    }

    pub fn numbers(table: &'a Table, role: &str) -> Result<Self, Problem> {
        Self::read(table, role, Table::numbers)
    }

    /// A row's value, with its column.
    pub fn get(&self, row: usize) -> Option<(f64, &'a Column)> {
        self.values.get(row).copied().filter(|value| !value.is_nan()).zip(self.column)
    }

    pub fn latest(&self) -> f64 {
        self.values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }
}

/// A patient's place in time, in days.
#[derive(Clone, Copy)]
pub struct Span {
    /// Far in the past, if the log does not say.
    pub entry: f64,
    pub last_seen: Option<f64>,
    pub now: f64,
}

impl Span {
    pub const LONG_AGO: f64 = -1e9;

    /// Refuses a date that is before the first dose, or after the log's own.
    pub fn check(
        &self,
        table: &Table,
        row: usize,
        (day, column): (f64, &Column),
    ) -> Result<f64, Problem> {
        let (side, other, mend) = match day {
            _ if day < self.entry => {
                ("before the first dose, on", self.entry, "Correct one of the two dates.")
            }
            _ if day > self.now => {
                ("after the as-of date,", self.now, "Correct it, or give a later --as-of.")
            }
            _ => return Ok(day),
        };
        let cause = format!("{} is {side} {}", Date::of_day(day), Date::of_day(other));
        Err(fault(table, row, column, &cause, mend))
    }
}

/// The columns of DLTs, or those of responses.
pub struct Endpoint<'a> {
    table: &'a Table,
    /// "DLT" or "response".
    name: &'static str,
    pub words: Option<&'a Column>,
    pub dates: Values<'a>,
    window: f64,
}

impl<'a> Endpoint<'a> {
    pub fn read(table: &'a Table, name: &'static str, window: f64) -> Result<Self, Problem> {
        let role = name.to_lowercase();
        let dates = Values::days(table, &format!("{role}_date"))?;
        Ok(Self { table, name, words: column(table, &role), dates, window })
    }

    pub fn is_logged(&self) -> bool {
        self.words.is_some() || self.dates.column.is_some()
    }

    /// Whether the row has the event; `None` if it is marked as pending. With no column of words,
    /// an empty date means none so far.
    pub fn stated(&self, row: usize) -> Result<Option<bool>, Problem> {
        let is_dated = self.dates.get(row).is_some();
        let is_queried = self.dates.column.is_some_and(|own| own.is_queried(row));
        let Some(column) = self.words else { return Ok((!is_queried).then_some(is_dated)) };
        let word = cell(column, row);
        let is = |meaning: &str, of_response: &str| {
            means(&word, meaning) || (self.name == "response" && means(&word, of_response))
        };
        let (cause, mend) = match word.parse::<f64>() {
            _ if is("yes", "responded") || (word.is_empty() && is_dated) => return Ok(Some(true)),
            _ if is_dated => (
                format!("`{word}` stands beside the date of a {}", self.name),
                "Correct one of the two cells.",
            ),
            _ if is("no", "not_responded") => return Ok(Some(false)),
            _ if means(&word, "pending") => return Ok(None),
            Ok(count) if count > 1.0 => (
                format!("one patient cannot count as {count} with a {}", self.name),
                "Write 1 or 0. For a row that is a whole cohort, add a column `patients`.",
            ),
            _ if self.name == "response" => {
                (format!("`{word}` is no outcome"), "Write yes, no, pending, CR, PR, SD or PD.")
            }
            _ => (format!("`{word}` is no outcome"), "Write yes, no or pending."),
        };
        Err(fault(self.table, row, column, &cause, mend))
    }

    /// The watch for what is `stated`. "No" holds only as far as the patient has been followed. A
    /// patient who is marked as pending after the window has closed earns no unseen follow-up.
    pub fn watch(
        &self,
        row: usize,
        stated: Option<bool>,
        span: Span,
        warn: &mut dyn FnMut(String),
    ) -> Result<Watch, Problem> {
        let (end, seen) = (span.entry + self.window, span.last_seen.unwrap_or(span.now));
        let (name, days) = (self.name, short(self.window, 1));
        Ok(match (stated, self.dates.get(row)) {
            (_, Some(date)) => {
                let day = span.check(self.table, row, date)?;
                if day > end {
                    warn(format!(
                        "the {name} came after the window of {days} days, and is counted all the same"
                    ));
                }
                Watch::settled(true, day)
            }
            (Some(true), None) => Watch::settled(true, end.min(seen)),
            (Some(false), None) if seen >= end => Watch::settled(false, end),
            (None, None) if span.now >= end => {
                if span.entry > Span::LONG_AGO {
                    warn(format!(
                        "the {name} window of {days} days has closed, but the outcome is still pending"
                    ));
                }
                Watch::open(span.last_seen.unwrap_or(span.entry))
            }
            (Some(false), None) if span.now >= end => {
                warn(format!(
                    "the patient was last seen within the {name} window of {days} days, and stays \
                     pending until seen again or marked as not evaluable"
                ));
                Watch::open(seen)
            }
            _ => Watch::open(seen),
        })
    }
}
