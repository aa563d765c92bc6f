//! A patient log from a table, with a row for each patient or for each cohort.

use super::doses::doses;
use super::rows::Reader;
use super::{Log, headings};
use crate::names::{cell, column, missing, plain};
use crate::patient::{Patient, Stage, Watch};
use crate::plan::Plan;
use equipoise_table::Table;
use equipoise_trial::{Date, Problem};

impl Log {
    /// Reads a log as it stands on the date `as_of`, or else `today`.
    pub fn of_table(
        table: &Table,
        plan: &Plan,
        as_of: Option<Date>,
        today: Date,
    ) -> Result<Self, Problem> {
        let (columns, reader) = (headings::checked(table, plan)?, Reader::new(table, plan)?);
        let (now, cohorts) = (as_of.unwrap_or(today).day(), column(table, "cohort"));
        if as_of.is_some() && reader.start.column.is_none() {
            return Err(missing(table, "the date of the first dose, which --as-of needs", "start"));
        }
        let mut log = Self {
            now,
            as_of: reader.start.column.map(|_| Date::of_day(now)),
            has_cohorts: cohorts.is_some() || reader.patients.column.is_some(),
            is_enrolling: reader.patients.column.is_none(),
            notes: [table.notes(), &[columns]].concat(),
            ..Self::default()
        };
        if let (Some(date), None) = (log.as_of, as_of) {
            log.warnings.push(format!(
                "The log is taken to be up to date on {date}. If it is older, give --as-of."
            ));
        }
        let (mut rows, mut left_out) = (Vec::new(), Vec::new());
        for row in reader.in_order()? {
            if reader.is_evaluable(row)? { &mut rows } else { &mut left_out }.push(row);
        }
        log.notes.extend(left_out.iter().map(|&row| {
            format!("The patient of {} is not evaluable, and is left out.", reader.place(row))
        }));
        let (mut cohort, mut last_label) = (0, None);
        for (&row, dose) in rows.iter().zip(doses(table, &rows, &plan.ladder)?) {
            let (place, span) = (reader.place(row), reader.span(row, now)?);
            // An empty cell belongs to the cohort above, as under a merged one.
            let label = cohorts.map_or(row.to_string(), |own| plain(&cell(own, row)));
            if matches!(reader.stage(row, 0)?, Stage::Escalation(_)) && !label.is_empty() {
                cohort += u32::from(last_label.replace(label.clone()) != Some(label));
            }
            let (stage, warnings) = (reader.stage(row, cohort)?, &mut log.warnings);
            if stage == Stage::Comparison && !reader.response.is_logged() {
                return Err(missing(table, "the responses", "response"));
            }
            let mut warn = |text: String| warnings.push(format!("In {place}, {text}."));
            let response = match plan.needs_responses() && reader.response.is_logged() {
                true => {
                    reader.response.watch(row, reader.response.stated(row)?, span, &mut warn)?
                }
                false => Watch::settled(false, span.entry),
            };
            for (dlt, score) in reader.toxicity(row, span, &mut warn)? {
                let patient = Patient { dose, stage, entry: span.entry, dlt, response, score };
                log.push(patient, &place, plan).map_err(|own| {
                    Problem::value(format!("{}: {place}: {}", table.name(), own.cause), own.mend)
                })?;
            }
        }
        Ok(log)
    }
}
