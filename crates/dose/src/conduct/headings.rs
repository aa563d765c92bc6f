//! Which column of a log was taken for what. A column that was passed over must not be one whose
//! absence would make the trial look safer than it is.

use crate::names::{cell, column, fault, means, mentions, plain};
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

fn doubt(table: &Table, column: &Column, what: &str, name: &str) -> Problem {
    let cause = format!(
        "{}: column `{}` may give {what}, but its name does not settle that",
        table.name(),
        column.name()
    );
    Problem::value(cause, format!("Name it `{name}` if it does, and `other` if it does not."))
}

/// Refuses a second column of DLTs or of doses, at a row where it disagrees with the one in use.
fn one_account(table: &Table, own: &Column) -> Result<(), Problem> {
    let rows = || 0..table.rows();
    let is_of_dlts = mentions(own, &["dlt", "doselimit"])
        && !mentions(
            own,
            &["eval", "complet", "assess", "period", "window", "grade", "day", "cycle"],
        );
    let unlisted = column(table, "dlt").filter(|_| is_of_dlts).and_then(|dlts| {
        let row =
            rows().find(|&row| means(&cell(own, row), "yes") && !means(&cell(dlts, row), "yes"));
        Some((row?, dlts))
    });
    let is_of_doses = mentions(own, &["dose"])
        && mentions(own, &["actual", "receiv", "given", "administ", "plan", "assign"]);
    let changed = column(table, "dose").filter(|_| is_of_doses).and_then(|doses| {
        let filled = rows().filter(|&row| own.text(row).is_some());
        let (same, other): (Vec<_>, Vec<_>) =
            filled.partition(|&row| cell(own, row) == cell(doses, row));
        same.first().and(other.first()).map(|&row| (row, doses))
    });
    unlisted.or(changed).map_or(Ok(()), |(row, taken)| {
        let cause = format!("this disagrees with `{}`", taken.name());
        Err(fault(
            table,
            row,
            own,
            &cause,
            "Have one column for every DLT, and one for the dose given. Name any further one `other`.",
        ))
    })
}

/// The columns that have no role.
pub fn others(table: &Table) -> Vec<&Column> {
    let taken =
        ROLES.into_iter().filter_map(|role| column(table, role)).map(Column::name).collect_vec();
    table.columns().iter().filter(|own| !taken.contains(&own.name())).collect()
}

/// A note of how the columns were read, unless one that matters may have been missed.
pub fn checked(table: &Table, plan: &Plan) -> Result<String, Problem> {
    let taken: Vec<(&str, &Column)> =
        ROLES.into_iter().filter_map(|role| Some((role, column(table, role)?))).collect();
    let others = others(table);
    let lacks = |role: &str| column(table, role).is_none();
    let starts_at_enrolment = column(table, "start")
        .is_some_and(|own| !mentions(own, &["dos", "treat", "trt", "c1d1", "cycle1", "start"]));
    for &own in &others {
        one_account(table, own)?;
        let (is_date, of_dlts) =
            (own.kind() == Kind::Date, mentions(own, &["dlt", "toxicit", "doselimit"]));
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
