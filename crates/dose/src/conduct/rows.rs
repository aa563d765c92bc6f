//! The columns of a patient log, and what each row says.

use super::headings;
use super::leavers::Leavers;
use super::notation::{counted, scored};
use super::outcomes::{Endpoint, Span, Values};
use crate::data::Outcome;
use crate::names::{cell, column, fault, means, missing};
use crate::patient::{Stage, Watch};
use crate::plan::{Plan, Scale};
use equipoise_table::{Column, Table};
use equipoise_trial::{Date, Problem};
use itertools::Itertools;

#[derive(PartialEq)]
enum Standing {
    Unsaid,
    Evaluable,
    NotEvaluable,
    Pending,
}

pub struct Reader<'a> {
    table: &'a Table,
    plan: &'a Plan,
    pub start: Values<'a>,
    last_seen: Values<'a>,
    follow_up: Values<'a>,
    pub patients: Values<'a>,
    scores: Values<'a>,
    leavers: Leavers<'a>,
    dlt: Endpoint<'a>,
    pub response: Endpoint<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table, plan: &'a Plan) -> Result<Self, Problem> {
        let dlt = Endpoint::read(table, "DLT", plan.window)?;
        let score = match plan.scale {
            Scale::Continuous => "score",
            Scale::Dlt if dlt.is_logged() => "",
            _ => "grade",
        };
        let reader = Self {
            table,
            plan,
            start: Values::days(table, "start")?,
            last_seen: Values::days(table, "last_seen")?,
            follow_up: Values::numbers(table, "follow_up")?,
            patients: Values::numbers(table, "patients")?,
            scores: Values::numbers(table, score)?,
            leavers: Leavers::new(table, headings::others(table)),
            dlt,
            response: Endpoint::read(table, "response", plan.response_window)?,
        };
        let has_dates = [&reader.last_seen, &reader.dlt.dates, &reader.response.dates]
            .iter()
            .any(|own| own.latest().is_finite());
        let lacks = [
            (
                plan.scale == Scale::Continuous && reader.scores.column.is_none(),
                "the toxicity score",
                "score",
            ),
            (!reader.dlt.is_logged() && reader.scores.column.is_none(), "the DLTs", "dlt"),
            (plan.weighs_responses() && !reader.response.is_logged(), "the responses", "response"),
            (has_dates && reader.start.column.is_none(), "the date of the first dose", "start"),
        ];
        match lacks.into_iter().find(|own| own.0) {
            Some((_, what, name)) => Err(missing(table, what, name)),
            None => Ok(reader),
        }
    }

    pub fn place(&self, row: usize) -> String {
        let id =
            column(self.table, "patient").map(|own| cell(own, row)).filter(|id| !id.is_empty());
        format!(
            "{}{}",
            self.table.place(row),
            id.map(|id| format!(" (patient {id})")).unwrap_or_default()
        )
    }

    /// What the column `evaluable` says of a patient.
    fn standing(&self, row: usize) -> Result<Standing, Problem> {
        let Some(column) = column(self.table, "evaluable") else { return Ok(Standing::Unsaid) };
        let word = cell(column, row);
        // A reason may follow, as in "No (withdrew)".
        let is =
            |meaning| means(word.split(['(', ',', ':']).next().unwrap_or_default().trim(), meaning);
        match () {
            () if word.is_empty() => Ok(Standing::Unsaid),
            () if is("yes") || is("evaluable") => Ok(Standing::Evaluable),
            () if is("no") || is("not_evaluable") => Ok(Standing::NotEvaluable),
            () if is("pending") => Ok(Standing::Pending),
            () => {
                let cause = format!("`{word}` does not say whether the patient is evaluable");
                Err(fault(self.table, row, column, &cause, "Write yes, no or pending."))
            }
        }
    }

    fn says_of_dlt(&self, row: usize, meaning: &str) -> bool {
        self.dlt.words.is_some_and(|own| means(&cell(own, row), meaning))
    }

    fn had_dlt(&self, row: usize) -> bool {
        self.says_of_dlt(row, "yes") || self.dlt.dates.get(row).is_some()
    }

    pub fn is_evaluable(&self, row: usize) -> Result<bool, Problem> {
        Ok(self.had_dlt(row)
            || !(self.says_of_dlt(row, "not_evaluable")
                || self.standing(row)? == Standing::NotEvaluable))
    }

    /// The rows from first to last. A log may run newest first, but no other order can be told from
    /// a mistyped date.
    pub fn in_order(&self) -> Result<Vec<usize>, Problem> {
        let (table, mut rows): (_, Vec<usize>) = (self.table, (0..self.table.rows()).collect());
        // A sheet may be numbered for patients who have yet to come.
        let id = column(table, "patient").map(Column::name);
        let is_unused = |row: usize| {
            table.columns().iter().all(|own| Some(own.name()) == id || own.text(row).is_none())
        };
        while rows.pop_if(|row| is_unused(*row)).is_some() {}
        if let Some(ids) = column(table, "patient")
            && let Some(&row) = rows
                .iter()
                .filter(|&&row| ids.text(row).is_some())
                .duplicates_by(|&&row| cell(ids, row))
                .next()
        {
            let cause = format!("patient {} has an earlier row", cell(ids, row));
            return Err(fault(table, row, ids, &cause, "Give each patient one row."));
        }
        let Some(column) = self.start.column else { return Ok(rows) };
        let day = |&row: &usize| {
            let day = self.start.get(row).map(|own| own.0);
            day.ok_or_else(|| {
                fault(
                    table,
                    row,
                    column,
                    "the date is missing",
                    "Give the date of the first dose, or remove the row.",
                )
            })
        };
        let days: Vec<f64> = rows.iter().map(day).collect::<Result<_, _>>()?;
        match days.windows(2).position(|two| two[1] < two[0]) {
            Some(_) if days.iter().rev().is_sorted() && days.iter().dedup().count() > 2 => {
                rows.reverse()
            }
            Some(row) => {
                let [earlier, later] = [row + 1, row].map(|row| Date::of_day(days[row]));
                let cause = format!("{earlier} is before the {later} of the row above");
                return Err(fault(
                    table,
                    row + 1,
                    column,
                    &cause,
                    "Correct the date, or sort the log by this column.",
                ));
            }
            None => {}
        }
        Ok(rows)
    }

    pub fn span(&self, row: usize, now: f64) -> Result<Span, Problem> {
        let followed = self.follow_up.get(row);
        if let Some((days, column)) = followed.filter(|own| own.0 < 0.0) {
            return Err(fault(
                self.table,
                row,
                column,
                &format!("{days} is negative"),
                "Write the days since the first dose.",
            ));
        }
        // An empty cell is a whole window only if someone who came later has had one.
        let is_whole =
            |later| self.follow_up.get(later).is_some_and(|own| own.0 >= self.plan.window);
        if let (Some(column), None, None) = (self.follow_up.column, followed, self.start.column)
            && self.says_of_dlt(row, "no")
            && !(row..self.table.rows()).any(is_whole)
        {
            let mend = "Write the days since the first dose.";
            return Err(fault(self.table, row, column, "the follow-up is missing", mend));
        }
        let mut span = Span { entry: f64::NEG_INFINITY, last_seen: None, now };
        span.entry = match self.start.get(row) {
            Some(start) => span.check(self.table, row, start)?,
            None => followed.map_or(Span::LONG_AGO, |own| now - own.0),
        };
        let seen =
            self.last_seen.get(row).map(|date| span.check(self.table, row, date)).transpose()?;
        span.last_seen = seen.or(followed.map(|own| now.min(span.entry + own.0)));
        Ok(span)
    }

    pub fn stage(&self, row: usize, cohort: u32) -> Result<Stage, Problem> {
        let is = |role, meaning| {
            let unnumbered =
                |own| cell(own, row).trim_end_matches(|c: char| !c.is_alphabetic()).to_owned();
            column(self.table, role).is_some_and(|own| means(&unnumbered(own), meaning))
        };
        match column(self.table, "stage") {
            _ if is("stage", "backfill") || is("cohort", "backfill") => Ok(Stage::Backfill),
            _ if is("stage", "comparison") || is("cohort", "comparison") => Ok(Stage::Comparison),
            Some(own) if !is("stage", "escalation") => {
                let cause = format!("`{}` is no stage of the trial", cell(own, row));
                Err(fault(
                    self.table,
                    row,
                    own,
                    &cause,
                    "Write escalation, backfill or comparison, or rename the column.",
                ))
            }
            _ => Ok(Stage::Escalation(cohort)),
        }
    }

    /// The watch for a DLT and the score of each patient of a row.
    pub fn toxicity(
        &self,
        row: usize,
        span: Span,
        warn: &mut dyn FnMut(String),
    ) -> Result<Vec<(Watch, f64)>, Problem> {
        let at = |column| move |own: Problem| fault(self.table, row, column, &own.cause, own.mend);
        if let (Some(patients), Some(dlts)) = (self.patients.column, self.dlt.words) {
            let count = |column| cell(column, row).parse().unwrap_or(f64::NAN);
            let each =
                |own: Outcome| Ok((self.dlt.watch(row, Some(own.dlt), span, warn)?, own.score));
            return counted(count(dlts), count(patients), self.plan)
                .map_err(at(dlts))?
                .into_iter()
                .map(each)
                .collect();
        }
        let scored = self
            .scores
            .get(row)
            .map(|(value, column)| scored(value, self.plan).map_err(at(column)))
            .transpose()?;
        let stated = match self.dlt.is_logged() {
            true => self
                .dlt
                .stated(row)?
                .filter(|&dlt| scored.is_some() || dlt || self.scores.column.is_none()),
            false => scored.map(|own| own.dlt),
        };
        let stated = stated.filter(|_| scored.is_some() || self.plan.scale != Scale::Continuous);
        let is_graded = matches!(self.plan.scale, Scale::Graded(_));
        let too_mild = |own: &Outcome| is_graded && stated == Some(true) && !own.dlt;
        if scored.as_ref().is_some_and(too_mild) {
            warn("a DLT has a grade below 3, and is scored as grade 3".to_owned());
        }
        let score = scored
            .filter(|own| !too_mild(own))
            .unwrap_or(self.plan.scale.ungraded(stated == Some(true)))
            .score;
        let standing =
            if stated == Some(false) { self.standing(row)? } else { Standing::Evaluable };
        let stated = stated.filter(|_| standing != Standing::Pending);
        let is_over = span.last_seen.unwrap_or(span.now) >= span.entry + self.plan.window;
        if standing == Standing::Unsaid && is_over {
            self.leavers.check(row, span, self.plan.window)?.into_iter().for_each(&mut *warn);
        }
        Ok(vec![(self.dlt.watch(row, stated, span, warn)?, score)])
    }
}
