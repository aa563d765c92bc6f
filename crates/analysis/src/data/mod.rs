//! From tables to a cohort: which rows and columns, with an account of every choice.

mod adam;
mod arms;
mod baseline;
mod calendar;
mod codes;
mod condition;
mod endings;
pub(crate) mod frame;
pub(crate) mod names;
mod outcome;
mod repeats;
mod selection;
pub(crate) mod several;
mod sieve;
mod tables;
mod times;
mod units;
mod unrecorded;
mod values;
pub(crate) mod visits;

pub(crate) use adam::flagged;
pub use baseline::Reference;
pub(crate) use baseline::variable;
pub(crate) use selection::refuse_if_later;
pub use tables::Tables;
pub use units::TimeScale;

use crate::Options;
use crate::cohort::{Cohort, Outcome};
use crate::options::TimeUnit;
use crate::plan::Plan;
use crate::result::Account;
use crate::variable::{Factor, pick};
use crate::wording::counted;
use equipoise_trial::Problem;
use frame::{Field, Frame};
use itertools::Itertools;
use selection::Selection;
use sieve::Sieve;

/// Whether what happened after randomisation may choose patients, arms or covariates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    AsRandomised,
    /// For a sensitivity analysis.
    AsAsked,
}

/// A cohort, with where it came from.
pub struct Data<'a> {
    pub cohort: Cohort,
    pub(crate) frame: Frame<'a>,
    /// The options as they were given.
    pub(crate) asked: &'a Options,
    /// The options, with the columns that were found by their names.
    pub(crate) options: Options,
    pub(crate) arms: [String; 2],
    /// The outcome in words.
    pub(crate) outcome: String,
    pub(crate) selection: Selection,
    pub(crate) scale: TimeScale,
    pub(crate) reference: Option<Reference>,
    /// A column that was not named as the cluster, but looks like it.
    pub(crate) suspected_cluster: Option<Factor>,
    pub account: Account,
    pub(crate) warnings: Vec<String>,
}

/// Reads the rows of one comparison.
pub fn read<'a>(
    tables: &'a Tables,
    asked: &'a Options,
    plan: Option<&Plan<'_>>,
    scope: Scope,
) -> Result<Data<'a>, Problem> {
    let (frame, mut options) = (tables.frame(asked)?, asked.clone());
    let mut sieve = Sieve::new(frame.table.rows());
    if let orphans @ 1.. = sieve.require("The patient is in ADSL", |row| frame.is_linked(row)) {
        sieve
            .warnings
            .push(format!("{} had no patient in ADSL, and are left out.", counted(orphans, "row")));
    }
    if sieve.rows.is_empty() {
        let cause = format!("{} has no rows to analyse", frame.table.name());
        return Err(Problem::value(
            cause,
            "Give a table with a row for each patient, and an ADSL of the same study.",
        ));
    }
    let is_adam = adam::recognises(&frame, &options);
    if is_adam {
        adam::fill_columns(&frame, &mut options, &mut sieve);
    }
    let planned_names = plan.iter().map(|plan| plan.endpoint.name.clone()).collect_vec();
    let parameter = adam::choose_parameter(&frame, &options, &planned_names, &mut sieve)?;
    let with_records = sieve.rows.clone();
    let mut selection = Selection::apply(&frame, &options, scope, &mut sieve)?;
    let selected = sieve.rows.clone();
    if is_adam {
        adam::choose_records(&frame, &mut options, &mut sieve);
    }
    if let Some(plan) = plan {
        plan.fill_columns(&frame, &mut options, &mut sieve.warnings)?;
    }
    let cluster_is_off =
        options.cluster.take_if(|name| name.eq_ignore_ascii_case("none")).is_some();
    let subject = repeats::subject(&frame, &options)?;
    options.subject = subject.map(|field| field.name().to_owned());
    let within = [
        ("--visit", &options.visit),
        ("--start", &options.start),
        ("--cluster", &options.cluster),
        ("--period", &options.period),
    ];
    let within: Vec<Field<'_>> =
        within.iter().map(|(flag, name)| frame.optional(flag, name)).flatten_ok().try_collect()?;
    repeats::remove(&frame, subject, &within, &options, &mut sieve)?;

    let time = frame.optional("--time", &options.time)?;
    let mut unit = match time {
        Some(time) if time.holds_dates() => Some(TimeUnit::Days),
        _ => {
            let field = time.or_else(|| frame.find(options.exposure.as_ref()?));
            units::of(&frame, field, options.time_unit, &sieve.rows)?
        }
    };
    let calendar = calendar::read(&frame, &options, unit, &mut sieve)?;
    let arms = match calendar.as_ref().and_then(|calendar| calendar.crossed_at_entry()) {
        Some(treated) => {
            let names = ["Control", "Intervention"].map(str::to_owned);
            arms::Arms { values: names.clone(), names, treated }
        }
        None => {
            let named = frame.optional("--arm", &options.arm)?;
            let named = named.ok_or_else(|| {
                frame.unnamed(
                    "--arm",
                    "the arm",
                    "Give --arm COL, and --adsl FILE if the arms are in another table.",
                )
            })?;
            let field = selection.arm(&frame, named, scope, &mut sieve);
            options.arm = Some(field.name().to_owned());
            arms::choose(
                field,
                &options,
                &plan.map(Plan::arm_names).unwrap_or_default(),
                &mut sieve,
            )?
        }
    };
    if let Some(field) = frame.optional("--cluster", &options.cluster)? {
        sieve.require_value(field.name(), |row| field.text(row).is_some());
    }
    let unrecorded = subject.zip(tables.subjects.as_ref()).map_or([0; 2], |(id, subjects)| {
        let rows = unrecorded::Rows { with_records: &with_records, selected: &selected };
        unrecorded::count(id, subjects, rows, &options, &arms.values, &mut sieve)
    });
    let several_rows = options.visit.is_some() || options.start.is_some();
    let subject = subject.filter(|_| several_rows);
    if let Some(subject) = subject {
        sieve.require_value(subject.name(), |row| subject.text(row).is_some());
    }
    let patients = |rows: &[usize]| {
        [false, true].map(|arm| {
            let own = rows.iter().filter(|&&row| arms.treated[row] == arm);
            subject.map_or(own.clone().count(), |id| {
                own.clone().unique_by(|&&row| id.key(row)).count()
            })
        })
    };
    let randomised = patients(&sieve.rows);
    let (outcome, field) = outcome::read(&frame, &options, plan, &mut unit, &mut sieve)?;
    let seen = patients(&sieve.rows);
    if let Some(empty) =
        seen.iter().position(|&patients| patients == 0).filter(|_| options.switch.is_none())
    {
        let cause =
            format!("there is only one arm: no row of `{}` has an outcome", arms.names[empty]);
        return Err(Problem::new("--arm", cause, "Check the outcome's column."));
    }
    let covariates = baseline::covariates(&frame, &options, scope, &mut sieve)?;
    let treated = pick(&arms.treated, &sieve.rows);
    let stratum = baseline::strata(&frame, &options, &treated, &mut sieve)?;
    let rows = &sieve.rows;
    let mut cohort = Cohort {
        source: rows.clone(),
        outcome,
        stratum,
        cluster: frame.optional("--cluster", &options.cluster)?.map(|field| field.factor(rows)),
        subject: subject.map(|field| field.factor(rows)),
        calendar: calendar.map(|calendar| calendar.of(rows)),
        audit: outcome::audit(&frame, &options, rows)?,
        unseen: [0, 1].map(|arm| unrecorded[arm] + randomised[arm] - seen[arm]),
        covariates,
        treated,
    };
    put_in_order(&mut cohort);
    let measured = options.time.as_deref().unwrap_or(field.name());
    sieve.warnings.extend(codes::warnings(&cohort, measured));
    let scale = TimeScale { unit, end: cohort.times().map_or(0.0, |times| times.end()) };
    sieve.warnings.extend(scale.doubt());
    let looks_for_cluster = cohort.cluster.is_none() && !cluster_is_off;
    let reference = (&frame, &pick(&cohort.source, &cohort.patient_rows())[..]);
    let reference =
        baseline::reference(reference, tables.reference.as_ref(), &options, &cohort.covariates)?;
    let outcome = parameter
        .or(field.column.label().map(str::to_owned))
        .unwrap_or(format!("`{}`", field.name()));
    let (account, warnings) = tables.account(sieve);
    Ok(Data {
        suspected_cluster: looks_for_cluster
            .then(|| baseline::suspected_cluster(&frame, &cohort.source, &cohort.treated))
            .flatten(),
        scale,
        arms: arms.names,
        cohort,
        frame,
        asked,
        options,
        outcome,
        selection,
        reference,
        account,
        warnings,
    })
}

/// Sorts times, breaking ties by the rows' contents so that their order in the file has no effect.
fn put_in_order(cohort: &mut Cohort) {
    let Outcome::Times(times) = &cohort.outcome else { return };
    let mut order = times.time.iter().copied().zip(0..).collect_vec();
    let contents = |a: usize, b: usize| {
        let key = |row: usize| (times.ending[row], cohort.treated[row]);
        let covariates = cohort.covariates.iter().map(|variable| variable.compare(a, b));
        covariates.fold(key(a).cmp(&key(b)), std::cmp::Ordering::then).then(a.cmp(&b))
    };
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| contents(a.1, b.1)));
    *cohort = cohort.select(&order.into_iter().map(|pair| pair.1).collect_vec());
}
