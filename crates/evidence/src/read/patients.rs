//! A table of patients: `arm`, `time` and `event`.

use super::columns::{Columns, Label, NAMES, words};
use crate::patients::{Patient, Patients};
use equipoise_table::{Column, Table};
use equipoise_trial::Problem;
use itertools::Itertools;

/// Refuses times that are ages, or that are of another endpoint than the events.
fn belong_together(columns: &Columns<'_>, time: &Column, event: &Column) -> Result<(), Problem> {
    let has = |column: &Column, list: &[String]| {
        words(column.name()).iter().any(|own| list.contains(own))
    };
    if has(time, &NAMES.ages) {
        return Err(columns.lacks("times", "time"));
    } else if has(time, &NAMES.composites) && has(event, &NAMES.deaths) {
        let (file, time, event) = (columns.table.name(), time.name(), event.name());
        let cause = format!("{file}: `{time}` and `{event}` seem to be of different endpoints");
        return Err(Problem::value(cause, "Name one endpoint's columns `time` and `event`."));
    }
    Ok(())
}

pub fn patients(table: &Table, notes: &mut Vec<String>) -> Result<Vec<(Label, Patients)>, Problem> {
    let mut columns = Columns::new(table)?;
    let event = columns.like(&NAMES.event).ok_or_else(|| columns.lacks("events", "event"))?;
    let time = columns.like(&NAMES.time).ok_or_else(|| columns.lacks("times", "time"))?;
    belong_together(&columns, time, event)?;
    notes.push(format!(
        "{}: times from `{}`, and events from `{}`.",
        table.name(),
        time.name(),
        event.name()
    ));
    let ids = columns.named(&NAMES.patient);
    if !columns.has_arms() {
        return Err(columns.lacks("arms", "arm"));
    }
    // "Event-free" and "Censoring status" hold the opposite, and "Status: yes" could be either.
    let heading = words(event.name());
    let is_reversed = heading.iter().any(|word| NAMES.reversed.contains(word));
    let is_answered =
        event.levels().names.iter().any(|own| NAMES.answers.contains(&own.to_lowercase()));
    if is_reversed || (is_answered && heading.iter().any(|word| word == "status")) {
        let cause = format!(
            "{}: which value of `{}` is the event is not clear",
            table.name(),
            event.name()
        );
        return Err(Problem::value(
            cause,
            "Give a column `event`, with 1 for an event and 0 for none.",
        ));
    }
    let times = columns.numbers(time)?;
    let status = |row: usize| {
        let word = event.text(row)?.to_lowercase();
        [&NAMES.was_censored, &NAMES.had_event].iter().position(|list| list.contains(&word))
    };
    let patient = |row: usize| match (times[row], status(row)) {
        (time @ 0.0.., Some(status)) => Ok(Patient { time, event: status == 1 }),
        (0.0.., _) => Err(columns.fault(
            event,
            row,
            "this is neither 0 nor 1",
            "Write 1 for an event, and 0 for a censored patient.",
        )),
        _ => Err(columns.fault(
            time,
            row,
            "the time is missing or negative",
            "Write a time of 0 or more.",
        )),
    };
    let arm = |(label, rows): (Label, Vec<usize>)| {
        let named = ids
            .iter()
            .flat_map(|ids| rows.iter().filter_map(move |&row| Some((ids, row, ids.text(row)?))));
        if let Some((ids, row, _)) = named.duplicates_by(|own| own.2.clone()).next() {
            let mend = "Keep one row for each patient, of one endpoint.";
            return Err(columns.fault(ids, row, "this patient has an earlier row", mend));
        }
        Ok((label, rows.into_iter().map(patient).collect::<Result<_, _>>()?))
    };
    columns.groups(0..table.rows())?.into_iter().map(arm).collect()
}
