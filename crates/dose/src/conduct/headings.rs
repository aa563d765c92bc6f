//! Which column of a log was taken for what. A column that was passed over must not be one whose
//! absence would make the trial look safer than it is.

use crate::names::{cell, column, means, plain};
use crate::plan::Plan;
use equipoise_table::{Column, Kind, Table};
use equipoise_trial::Problem;
use equipoise_trial::wording::series;
use itertools::Itertools;

const ROLES: [&str; 18] = [
    "patient",
    "level",
    "dose",
    "drug_a",
    "drug_b",
    "cohort",
    "stage",
    "start",
    "last_seen",
    "follow_up",
    "dlt",
    "dlt_date",
    "response",
    "response_date",
    "grade",
    "score",
    "evaluable",
    "patients",
];

fn mentions(column: &Column, stems: &[&str]) -> bool {
    stems.iter().any(|stem| plain(column.name()).contains(stem))
}

fn doubt(table: &Table, column: &Column, what: &str, name: &str) -> Problem {
    let cause = format!(
        "{}: column `{}` may give {what}, but its name does not settle that",
        table.name(),
        column.name()
    );
    Problem::value(cause, format!("Name it `{name}` if it does, and `other` if it does not."))
}

/// Whether a column tells patients apart by their leaving, in a log that has no other way to.
fn may_mark_leavers(table: &Table, own: &Column) -> bool {
    let stems =
        ["offstudy", "endofstudy", "withdr", "discontinu", "replac", "dropout", "complet", "lost"];
    let cells = |column| (0..table.rows()).map(move |row| cell(column, row));
    let is_said =
        ["evaluable", "last_seen", "follow_up"].iter().any(|role| column(table, role).is_some())
            || column(table, "dlt")
                .is_some_and(|dlts| cells(dlts).any(|own| means(&own, "not_evaluable")));
    mentions(own, &stems) && !is_said && !cells(own).all_equal()
}

/// A note of how the columns were read, unless one that matters may have been missed.
pub fn checked(table: &Table, plan: &Plan) -> Result<String, Problem> {
    let taken: Vec<(&str, &Column)> =
        ROLES.into_iter().filter_map(|role| Some((role, column(table, role)?))).collect();
    let others: Vec<&Column> = table
        .columns()
        .iter()
        .filter(|own| taken.iter().all(|(_, other)| other.name() != own.name()))
        .collect();
    let lacks = |role: &str| column(table, role).is_none();
    let starts_at_enrolment = column(table, "start")
        .is_some_and(|own| !mentions(own, &["dos", "treat", "trt", "c1d1", "start"]));
    for &own in &others {
        let (is_date, of_dlts) = (own.kind() == Kind::Date, mentions(own, &["dlt", "toxicit"]));
        let of_dosing =
            mentions(own, &["dos", "treat", "infus"]) && !mentions(own, &["last", "end"]);
        let doubts = [
            (lacks("evaluable") && mentions(own, &["evaluab"]), "who is evaluable", "evaluable"),
            (
                lacks("dlt") && of_dlts && !is_date && !mentions(own, &["evaluab"]),
                "the DLTs",
                "dlt",
            ),
            (
                lacks("dlt") && lacks("dlt_date") && of_dlts && is_date,
                "the date of a DLT",
                "dlt_date",
            ),
            (
                is_date
                    && !of_dlts
                    && ((lacks("start") && lacks("follow_up"))
                        || (starts_at_enrolment && of_dosing)),
                "the date of the first dose",
                "start",
            ),
            (
                lacks("start") && lacks("follow_up") && mentions(own, &["follow", "days"]),
                "the days since the first dose",
                "follow_up",
            ),
            (
                lacks("patients") && lacks("patient") && mentions(own, &["patients", "subjects"]),
                "the patients of each cohort",
                "patients",
            ),
            (
                plan.needs_responses()
                    && lacks("response")
                    && !is_date
                    && mentions(own, &["respon"]),
                "the responses",
                "response",
            ),
        ];
        if let Some((_, what, name)) = doubts.into_iter().find(|own| own.0) {
            return Err(doubt(table, own, what, name));
        }
    }
    if let Some(own) = others.iter().find(|own| may_mark_leavers(table, own)) {
        let cause = format!(
            "{}: column `{}` may mark patients who left before their window closed",
            table.name(),
            own.name()
        );
        let mend = "Add a column `evaluable` with yes or no, or `last_seen` with dates. If no one \
                    left early, name it `other`.";
        return Err(Problem::value(cause, mend));
    }
    let numbers_rows = |own: &&Column| {
        let is_next = |row: usize| {
            cell(own, row).parse()
                == cell(own, row - 1).parse().map(|above: u64| above.saturating_add(1))
        };
        plain(own.name()) == "n" && table.rows() > 1 && (1..table.rows()).all(is_next)
    };
    if let Some(own) = column(table, "patients").filter(numbers_rows) {
        return Err(doubt(table, own, "the patients of each cohort", "patients"));
    }
    let read = series(taken.iter().map(|(role, own)| {
        format!("`{}` as {}", own.name(), role.replace('_', " ").replace("dlt", "DLT"))
    }));
    let passed = series(others.iter().take(20).map(|own| format!("`{}`", own.name())));
    Ok(format!(
        "The log's columns were read thus: {read}.{}",
        if others.is_empty() { String::new() } else { format!(" Not used: {passed}.") }
    ))
}
