//! Reads the patients of several treatments, with one or more outcomes.

use super::frame::Frame;
use super::sieve::Sieve;
use super::{Scope, Tables, TimeScale, baseline, outcome, repeats, units};
use crate::Options;
use crate::cohort::Outcome;
use crate::result::Account;
use crate::several::Question;
use crate::variable::Variable;
use crate::wording::counted;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

/// A treatment with fewer patients cannot be weighted or resampled.
const FEWEST: usize = 10;

pub struct Patients {
    /// Each one's treatment, as an index into the question's names.
    pub given: Vec<u32>,
    /// None is missing.
    pub covariates: Vec<Variable>,
    /// Each outcome with its horizon, in the unit of its times.
    pub outcomes: Vec<(Outcome, f64)>,
    pub account: Account,
    pub warnings: Vec<String>,
}

fn one_outcome(
    frame: &Frame<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Outcome, f64), Problem> {
    let time = frame.optional("--time", &options.time)?;
    let mut unit = units::of(frame, time, options.time_unit, &sieve.rows)?;
    let (outcome, _) = outcome::read(frame, options, None, &mut unit, sieve)?;
    let (Outcome::Times(times), Some(horizon)) = (&outcome, &options.horizon) else {
        return Ok((outcome, 0.0));
    };
    let mut scale = TimeScale { unit, end: times.time.iter().copied().fold(0.0, f64::max) };
    sieve.warnings.extend(scale.doubt());
    let horizon = scale.read("--horizon", horizon, &mut sieve.warnings)?;
    Ok((outcome, horizon))
}

/// A fault in an outcome has a key under that outcome's name.
pub fn read(tables: &Tables, question: &Question) -> Result<Patients, Problem> {
    let (frame, options) = (&Frame::alone(&tables.data), question.patients);
    let mut sieve = Sieve::new(frame.table.rows());
    repeats::remove(frame, repeats::subject(frame, options)?, &[], options, &mut sieve)?;
    let field = frame.field("--arm", options.arm.as_deref().unwrap_or_default())?;
    let levels = field.levels();
    let code = |name: &String| {
        let cause = format!("no patient of {} had `{name}`", frame.table.name());
        let mend = |own: Problem| {
            if levels.names.is_empty() { "Give a table with rows.".to_owned() } else { own.mend }
        };
        field.code("--arm", &levels, name).map_err(|own| Problem::new("--arm", cause, mend(own)))
    };
    let codes: Vec<u32> = question.treatments.iter().map(code).try_collect()?;
    sieve.require_value(field.name(), |row| levels.codes[row] != MISSING);
    let others = sieve.rows.iter().map(|&row| levels.codes[row]).filter(|own| !codes.contains(own));
    let shown = field.shown(&levels);
    let others =
        others.unique().take(10).map(|own| format!("`{}`", shown[own as usize])).join(", ");
    let is_listed = |row: usize| codes.contains(&levels.codes[row]);
    if let left_out @ 1.. = sieve.require("The treatment is the control or a candidate", is_listed)
    {
        sieve.warnings.push(format!(
            "{} had a treatment that the programme does not name, and are left out: {others}.",
            counted(left_out, "patient")
        ));
    }

    let each = |sieve: &mut Sieve| -> Result<Vec<_>, Problem> {
        let read = |(name, own): &(&str, Options)| {
            one_outcome(frame, own, sieve).map_err(|it| it.within(name))
        };
        question.outcomes.iter().map(read).collect()
    };
    // A later outcome may drop rows that an earlier one has, so all are read again.
    each(&mut sieve)?;
    let outcomes = each(&mut sieve)?;
    for own in [&mut sieve.warnings, &mut sieve.notes] {
        *own = own.drain(..).unique().collect();
    }
    let given =
        sieve.rows.iter().filter_map(|&row| codes.iter().position(|&own| own == levels.codes[row]));
    let given = given.map(|own| own as u32).collect_vec();
    for (name, code) in question.treatments.iter().zip(0..) {
        if let few @ ..FEWEST = given.iter().filter(|&&own| own == code).count() {
            let cause =
                format!("`{name}` has {} whose outcomes are known", counted(few, "patient"));
            return Err(Problem::new(
                "--arm",
                cause,
                format!("Leave it out, or find at least {FEWEST}."),
            ));
        }
    }

    let mut covariates = Vec::new();
    for own in baseline::covariates(frame, options, Scope::AsRandomised, &mut sieve)? {
        if let missing @ 1.. = (0..given.len()).filter(|&row| !own.has(row)).count() {
            sieve.warnings.push(format!(
                "`{}` is missing in {}. They are kept, with an indicator, which leaves some of its confounding.",
                own.name(),
                counted(missing, "row")
            ));
        }
        covariates.extend(own.imputed().into_iter().filter(Variable::varies));
    }
    let (account, warnings) = tables.account(sieve);
    Ok(Patients { given, covariates, outcomes, account, warnings })
}
