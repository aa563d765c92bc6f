//! A column as numbers or as days, or the cell that prevents it.

use crate::column::{Column, Kind, Values, Written};
use crate::fault::quote;
use crate::notation::date::{self, SECONDS_PER_DAY};
use crate::notation::{Convention, Doubt, Hint, number};
use crate::{Fault, Table, WITHHELD};

impl Table {
    /// The values of a column, with NaN for a missing one. TRUE is 1 and FALSE is 0, and a SAS
    /// date is the number that SAS stores. Text or an infinite value is a fault.
    pub fn numbers(&self, column: &Column) -> Result<Vec<f64>, Fault> {
        self.numbers_by(column, Written::number)
    }

    /// The same, where `97.5%` is 97.5.
    pub fn percentages(&self, column: &Column) -> Result<Vec<f64>, Fault> {
        self.numbers_by(column, Written::percentage)
    }

    fn numbers_by(
        &self,
        column: &Column,
        cell: impl Fn(&Written, usize) -> Result<f64, Doubt>,
    ) -> Result<Vec<f64>, Fault> {
        let values = match &column.values {
            Values::Stored(values, _) => values.clone(),
            Values::Written(written) => convert(written, cell).map_err(|(row, doubt)| {
                let text = written.cells.get(row);
                self.fault(column, row, text, not_a_number(text, doubt))
            })?,
        };
        match values.iter().position(|value| value.is_infinite()) {
            None => Ok(values),
            Some(row) => {
                let text = column.text(row).unwrap_or_default();
                Err(self.fault(column, row, &text, Fault::new("is infinite", WRITE_A_NUMBER)))
            }
        }
    }

    /// The dates of a column as whole days since 1970-01-01, with NaN for a missing one.
    pub fn days(&self, column: &Column) -> Result<Vec<f64>, Fault> {
        let days = match &column.values {
            Values::Written(written) => convert(written, Written::day),
            Values::Stored(values, scale) => {
                let day = |value: f64| match scale.seconds(value) {
                    _ if value.is_nan() => Some(value),
                    Some(seconds) => {
                        Some((seconds / SECONDS_PER_DAY).floor()).filter(|day| day.abs() < 3e6)
                    }
                    None => date::from_digits(value),
                };
                let days = values.iter().enumerate();
                days.map(|(row, value)| day(*value).ok_or((row, Doubt::Unreadable))).collect()
            }
        };
        days.map_err(|(row, doubt)| {
            let text = column.text(row).unwrap_or_default();
            self.fault(column, row, &text, not_a_date(&text, column.kind, doubt))
        })
    }

    fn fault(&self, column: &Column, row: usize, text: &str, fault: Fault) -> Fault {
        let (file, place, name) = (self.name(), self.place(row), quote(column.name()));
        let text = if self.is_discreet() { WITHHELD.to_owned() } else { quote(text) };
        let cause = format!("{file}: {place}, column {name}: {text} {}", fault.cause);
        Fault { cause, ..fault }
    }
}

/// A lone date, as whole days since 1970-01-01.
pub fn day_of(text: &str) -> Result<f64, Fault> {
    let usual = Convention { trusts_usage: true, ..Convention::default() };
    usual.choose(date::read(text)).map_err(|doubt| {
        let cause = match doubt {
            Doubt::Ambiguous => "could start with its day or with its month",
            Doubt::Unreadable | Doubt::Contrary => "is not a date",
        };
        Fault::new(format!("{} {cause}", quote(text)), "Write year-month-day: 2027-03-01.")
    })
}

/// Converts every cell. A wrong cell is reported before an ambiguous one, since it may be what
/// kept the column from settling its convention.
fn convert(
    written: &Written,
    cell: impl Fn(&Written, usize) -> Result<f64, Doubt>,
) -> Result<Vec<f64>, (usize, Doubt)> {
    let mut values = Vec::with_capacity(written.cells.len());
    let mut ambiguous = None;
    for row in 0..written.cells.len() {
        match cell(written, row) {
            Ok(value) => values.push(value),
            Err(Doubt::Ambiguous) => ambiguous = ambiguous.or(Some((row, Doubt::Ambiguous))),
            Err(doubt) => return Err((row, doubt)),
        }
    }
    ambiguous.map_or(Ok(values), Err)
}

const WRITE_A_NUMBER: &str = "Write the number alone, or leave the cell empty if it is missing.";

fn not_a_number(text: &str, doubt: Doubt) -> Fault {
    match doubt {
        Doubt::Ambiguous => {
            let readings = number::read(text);
            let [point, comma] = [readings.first, readings.second]
                .map(|value| value.map(number::shortest).unwrap_or_default());
            Fault::new(
                format!("is {point} with a decimal point, but {comma} with a decimal comma"),
                "Say which with --decimal point or --decimal comma.",
            )
        }
        Doubt::Contrary => Fault::new(
            "is not a number with the decimal mark given",
            "Correct the cell, or change --decimal.",
        ),
        Doubt::Unreadable if date::read(text).any().is_some() => Fault::new(
            "is a date, not a number",
            "Choose a column of numbers, or write the number in place of the date.",
        ),
        Doubt::Unreadable if text.starts_with('#') => Fault::new(
            "is a spreadsheet's error, not a number",
            "Mend the formula, or leave the cell empty if the value is missing.",
        ),
        Doubt::Unreadable => Fault::new("is not a number", WRITE_A_NUMBER),
    }
}

fn not_a_date(text: &str, kind: Kind, doubt: Doubt) -> Fault {
    const SAY_THE_ORDER: &str = "Say which with --date-order day-first or --date-order month-first";
    match doubt {
        Doubt::Ambiguous if date::read(text).hint == Hint::AskUser => Fault::new(
            "could start with its day, its month or its year",
            format!("{SAY_THE_ORDER}, or write the year in full."),
        ),
        Doubt::Ambiguous => {
            Fault::new("could start with its day or with its month", format!("{SAY_THE_ORDER}."))
        }
        Doubt::Contrary => Fault::new(
            "is not a date in the order given",
            "Correct the cell, or change --date-order.",
        ),
        Doubt::Unreadable if kind == Kind::Number => Fault::new(
            "is a number, not a date",
            "Spreadsheets and SAS count days from different years, so give the column a date \
             format and save it again.",
        ),
        Doubt::Unreadable => Fault::new(
            "is not a full, valid date",
            "Write it as in 2024-01-31, or leave the cell empty if it is missing.",
        ),
    }
}
