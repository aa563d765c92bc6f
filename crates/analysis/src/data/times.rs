//! Reads times to an event.

use super::endings;
use super::frame::{Field, Frame};
use super::sieve::Sieve;
use crate::cohort::Times;
use crate::{Options, variable::pick};
use equipoise_estimators::Ending;
use equipoise_estimators::merge_near_ties;
use equipoise_trial::Problem;
use itertools::Itertools;

/// No trial has a time this long in any unit, and squares of it stay finite.
const LONGEST: f64 = 1e12;

/// A column with no number below this holds dates as counts of days, as Excel, SAS and R keep them.
const EARLIEST_SERIAL: f64 = 7300.0;

/// Reads the columns, and drops the rows that lack one of them. Also says whether the times are
/// the days between two dates.
pub fn read(
    frame: &Frame<'_>,
    field: Field<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Times, bool), Problem> {
    let (time, from_dates) = lengths(frame, field, options, sieve)?;
    let within = |field: Field<'_>, times: &[f64], rows: &[usize]| {
        let Some(&row) = rows.iter().find(|&&row| times[row] < 0.0 || times[row] > LONGEST) else {
            return Ok(());
        };
        let cause = match times[row] < 0.0 {
            true if from_dates => "is before the patient's entry, and gives a negative time",
            true => "is a negative time",
            false => "is too long for a time",
        };
        Err(field.fault(row, cause, "Correct it, or empty the cell if the time is unknown."))
    };
    within(field, &time, &sieve.rows)?;
    let (marks, ending) = endings::read(frame, options, sieve)?;
    sieve.require_value(field.name(), |row| !time[row].is_nan());
    sieve.require_value(marks.name(), |row| ending[row].is_some());
    if sieve.rows.iter().all(|&row| time[row] == 0.0) && !sieve.rows.is_empty() {
        let cause = format!("`{}` is zero in every row", field.name());
        return Err(Problem::new("--time", cause, "Name the column of times since randomisation."));
    }
    let mut start = None;
    if let Some(first) = frame.optional("--start", &options.start)? {
        let start = start.insert(first.numbers()?);
        within(first, start, &sieve.rows)?;
        sieve.require_value(first.name(), |row| !start[row].is_nan());
        if let Some(&row) = sieve.rows.iter().find(|&&row| start[row] >= time[row]) {
            let cause = format!("is not before `{}`", field.name());
            return Err(first.fault(row, &cause, "Make each row end after it starts."));
        }
    }
    if !sieve.rows.is_empty() && !sieve.rows.iter().any(|&row| ending[row] == Some(Ending::Event)) {
        return Err(Problem::value(
            format!("there are no events: `{}` marks none in the rows that are left", marks.name()),
            "If its values mean something else, give --event-value or --censor. With no events \
             there is nothing to compare.",
        ));
    }
    let rows = &sieve.rows;
    let mut time = pick(&time, rows);
    time.extend(start.iter().flat_map(|start| pick(start, rows)));
    merge_near_ties(&mut time);
    let start = start.map(|_| time.split_off(rows.len()));
    let ending = rows.iter().filter_map(|&row| ending[row]).collect_vec();
    let event = ending.iter().map(|&ending| ending == Ending::Event).collect();
    Ok((Times { start, time, ending, event }, from_dates))
}

/// The time of every row, and whether it is the days since the date of entry.
fn lengths(
    frame: &Frame<'_>,
    field: Field<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Vec<f64>, bool), Problem> {
    let (entry, are_dates) = (frame.optional("--entry", &options.entry)?, field.holds_dates());
    let ends = if are_dates { field.days()? } else { field.numbers()? };
    let is_serial = |values: &[f64]| !values.iter().any(|&value| value < EARLIEST_SERIAL);
    let (entry, starts) = match entry {
        Some(entry) if are_dates => (entry, entry.days()?),
        Some(entry) if is_serial(&ends) && !entry.holds_dates() && is_serial(&entry.numbers()?) => {
            (entry, entry.numbers()?)
        }
        _ if are_dates || (entry.is_some() && is_serial(&ends)) => {
            let mend = "Give --entry with the dates of randomisation, written the same way.";
            return Err(Problem::new("--time", format!("`{}` holds dates", field.name()), mend));
        }
        _ => return Ok((ends, false)),
    };
    sieve.notes.push(format!("Times are the days from `{}` to `{}`.", entry.name(), field.name()));
    Ok((ends.iter().zip(starts).map(|(end, start)| end - start).collect(), true))
}
