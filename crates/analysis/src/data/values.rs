//! Reads binary, continuous and count outcomes.

use super::frame::{Field, Frame};
use super::names::{NAMES, is_listed};
use super::sieve::Sieve;
use super::visits;
use crate::cohort::Values;
use crate::options::OutcomeType;
use crate::plan::Plan;
use crate::variable::pick;
use crate::{Options, result::Estimand};
use equipoise_trial::{Kind, Problem};
use itertools::Itertools;

/// Squares of larger outcomes would lose every digit, or overflow.
const LARGEST: f64 = 1e100;
const MOST_VISITS: usize = 24;

/// A yes or a no for each row: yes for the `stated` values or, with none, for the usual ones.
pub fn yes_or_no(
    field: Field<'_>,
    flag: &str,
    stated: &[String],
    rows: &[usize],
) -> Result<Vec<Option<bool>>, Problem> {
    let levels = field.levels();
    let yes: Vec<u32> =
        stated.iter().map(|value| field.code(flag, &levels, value)).try_collect()?;
    let truth =
        |(name, code)| if yes.is_empty() { NAMES.truth(name) } else { Some(yes.contains(&code)) };
    let truths = levels.names.iter().map(String::as_str).zip(0..).map(truth).collect_vec();
    let of = |row: usize| truths.get(levels.codes[row] as usize).copied();
    if let Some(&row) = rows.iter().find(|&&row| of(row) == Some(None)) {
        let mend = format!("Correct it, or give {flag} with the values that mean yes.");
        return Err(field.fault(row, "is neither yes nor no", &mend));
    }
    Ok((0..levels.codes.len()).map(|row| of(row).flatten()).collect())
}

fn kind(field: Field<'_>, options: &Options, planned: Option<Kind>, rows: &[usize]) -> Kind {
    use Estimand::*;
    let few = || rows.iter().filter_map(|&row| field.key(row)).unique().nth(2).is_none();
    let mostly_yes_or_no = || {
        let known = rows.iter().take(1000).filter_map(|&row| field.text(row)).collect_vec();
        let worded = |text: &str| NAMES.truth(text).is_some() && text.parse::<f64>().is_err();
        2 * known.iter().filter(|text| worded(text)).count() > known.len()
    };
    match (options.outcome_type, planned, options.estimand) {
        (Some(OutcomeType::Binary), ..) => Kind::Binary,
        (Some(OutcomeType::Continuous), ..) => Kind::Continuous,
        (Some(OutcomeType::Count), ..) => Kind::Count,
        _ if options.event.is_some() || !options.outcome_value.is_empty() => Kind::Binary,
        (_, Some(kind), _) if kind != Kind::TimeToEvent => kind,
        (.., Some(RiskDifference | RiskRatio | OddsRatio | StandardisedRiskDifference)) => {
            Kind::Binary
        }
        (.., Some(MeanDifference)) => Kind::Continuous,
        (.., Some(RateRatio)) => Kind::Count,
        _ if options.exposure.is_some() => Kind::Count,
        _ if few() || mostly_yes_or_no() => Kind::Binary,
        _ => Kind::Continuous,
    }
}

/// Reads the columns, and drops the rows that lack one of them.
pub fn read(
    frame: &Frame<'_>,
    field: Field<'_>,
    options: &Options,
    plan: Option<&Plan<'_>>,
    sieve: &mut Sieve,
) -> Result<Values, Problem> {
    let kind = kind(field, options, plan.map(|plan| plan.endpoint.kind), &sieve.rows);
    let value = match (kind, &options.outcome) {
        (Kind::Binary, outcome) => {
            let (flag, stated) = match outcome {
                Some(_) => ("--outcome-value", &options.outcome_value),
                None => ("--event-value", &options.event_value),
            };
            let truths = yes_or_no(field, flag, stated, &sieve.rows)?;
            let is_worded = |row: &&usize| {
                truths[**row] == Some(true)
                    && field.text(**row).is_some_and(|own| {
                        !is_listed(&NAMES.affirming, &own) && own.parse::<f64>().is_err()
                    })
            };
            let worded = sieve.rows.iter().find(is_worded).and_then(|&row| field.text(row));
            if let Some(word) = worded.filter(|_| stated.is_empty()) {
                sieve.warnings.push(format!(
                    "In `{}`, `{word}` is what is counted. To count another value, give {flag}.",
                    field.name()
                ));
            }
            truths.into_iter().map(|truth| truth.map_or(f64::NAN, f64::from)).collect()
        }
        _ => field.numbers()?,
    };
    sieve.require_value(field.name(), |row| !value[row].is_nan());
    let refuse =
        |field: Field<'_>, values: &[f64], rows: &[usize], bad: fn(f64) -> bool, cause: &str| {
            let found = rows.iter().find(|&&row| bad(values[row]));
            found.map_or(Ok(()), |&row| {
                Err(field.fault(row, cause, "Correct it, or empty the cell if it is unknown."))
            })
        };
    refuse(field, &value, &sieve.rows, |x| x.abs() > LARGEST, "is too large")?;
    if kind == Kind::Count {
        refuse(
            field,
            &value,
            &sieve.rows,
            |x| !(0.0..1e7).contains(&x) || x.fract() != 0.0,
            "is not a count",
        )?;
    }
    let mut exposure = None;
    if let Some(field) = frame.optional("--exposure", &options.exposure)? {
        if kind != Kind::Count {
            return Err(Problem::new(
                "--exposure",
                "only a count has an exposure",
                "Leave it out.",
            ));
        }
        let exposure = exposure.insert(field.numbers()?);
        sieve.require_value(field.name(), |row| !exposure[row].is_nan());
        refuse(
            field,
            exposure,
            &sieve.rows,
            |x| x <= 0.0 || x > LARGEST,
            "is no time under observation",
        )?;
    }
    let visit = frame.optional("--visit", &options.visit)?;
    if let Some(visit) = visit {
        sieve.require_value(visit.name(), |row| visit.text(row).is_some());
        if let count @ MOST_VISITS.. = visit.factor(&sieve.rows).levels.len().saturating_sub(1) {
            let mend = format!("Name a column of at most {MOST_VISITS} scheduled visits.");
            return Err(Problem::new(
                "--visit",
                format!("`{}` has {} values", visit.name(), count + 1),
                mend,
            ));
        }
        if kind != Kind::Continuous || options.cluster.is_some() {
            visits::keep_compared(visit, options, plan, sieve)?;
        }
    }
    let must_vary = !(options.may_be_constant && kind == Kind::Binary);
    if must_vary && !sieve.rows.is_empty() && sieve.rows.iter().map(|&row| value[row]).all_equal() {
        let none = kind != Kind::Continuous && value[sieve.rows[0]] == 0.0;
        let cause = format!(
            "{}`{}` is the same in every row",
            if none { "there are no events: " } else { "" },
            field.name()
        );
        return Err(Problem::value(
            cause,
            "Check the column. Without variation there is nothing to compare.",
        ));
    }
    let rows = &sieve.rows;
    let visit = visit.map(|visit| visits::in_order(frame, visit, rows));
    let visit = visit.filter(|own| own.0.levels.len() > 1);
    Ok(Values {
        kind,
        value: pick(&value, rows),
        exposure: exposure.map(|exposure| pick(&exposure, rows)),
        is_last_visit_known: visit.as_ref().is_none_or(|own| own.1),
        visit: visit.map(|own| own.0),
    })
}
