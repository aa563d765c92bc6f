//! Reads whichever kind of outcome the options name, and any adjudication of it.

use super::frame::{Field, Frame};
use super::sieve::Sieve;
use super::{times, values};
use crate::Options;
use crate::cohort::{Audit, Outcome};
use crate::options::TimeUnit;
use crate::plan::Plan;
use crate::variable::{Factor, pick};
use equipoise_trial::Problem;

/// The outcome of the rows that have one, and the column that names it.
pub fn read<'a>(
    frame: &'a Frame<'_>,
    options: &Options,
    plan: Option<&Plan<'_>>,
    unit: &mut Option<TimeUnit>,
    sieve: &mut Sieve,
) -> Result<(Outcome, Field<'a>), Problem> {
    let measured = frame.optional("--outcome", &options.outcome)?;
    let event = frame.optional("--event", &options.event)?;
    match (frame.optional("--time", &options.time)?, measured.or(event)) {
        (Some(_), _)
            if measured.is_some() || options.visit.is_some() || options.exposure.is_some() =>
        {
            let mend = "Give --time with --event, or --outcome with any --visit or --exposure.";
            Err(Problem::new("--time", "the flags name two kinds of outcome", mend))
        }
        (Some(time), _) => {
            let (times, from_dates) = times::read(frame, time, options, sieve)?;
            *unit = from_dates.then_some(TimeUnit::Days).or(*unit);
            Ok((Outcome::Times(times), event.unwrap_or(time)))
        }
        (None, Some(_)) if options.switch.is_some() || options.start.is_some() => {
            let mend = "For another outcome in a stepped wedge, give --arm and --period.";
            Err(Problem::new("--time", "--switch and --start are for a time to an event", mend))
        }
        (None, Some(field)) => {
            let values = values::read(frame, field, options, plan, sieve)?;
            Ok((Outcome::Values(values), field))
        }
        (None, None) => {
            let mend = "Give --time COL and --event COL, or --outcome COL.";
            Err(frame.unnamed("--time", "the outcome", mend))
        }
    }
}

pub fn audit(
    frame: &Frame<'_>,
    options: &Options,
    rows: &[usize],
) -> Result<Option<Audit>, Problem> {
    let Some(field) = frame.optional("--adjudicated", &options.adjudicated)? else {
        return Ok(None);
    };
    let verdict = pick(&values::yes_or_no(field, "--adjudicated", &[], rows)?, rows);
    let stratum = frame.crossed("--validation-strata", &options.validation_strata, rows)?;
    let stratum = stratum.map(Factor::with_missing_level);
    Ok(Some(Audit { verdict, stratum }))
}
