//! Reads when patients entered, and when their clusters crossed over.

use super::frame::{Field, Frame};
use super::names::NAMES;
use super::sieve::Sieve;
use crate::Options;
use crate::cohort::{Calendar, MOST_PERIODS};
use crate::options::TimeUnit;
use crate::variable::pick;
use equipoise_trial::Problem;
use itertools::Itertools;

/// Calendar times for every row of the frame.
pub enum CalendarColumns<'a> {
    Entry { entry: Vec<f64>, switch: Option<Vec<f64>> },
    Period(Field<'a>),
}

/// Reads the columns that the options name, and drops the rows that lack them. Dates become times
/// in `unit`, which is days if it is unknown.
pub fn read<'a>(
    frame: &'a Frame<'_>,
    options: &Options,
    unit: Option<TimeUnit>,
    sieve: &mut Sieve,
) -> Result<Option<CalendarColumns<'a>>, Problem> {
    let day = TimeUnit::Days.months() / unit.unwrap_or(TimeUnit::Days).months();
    let times = |field: Field<'_>| match field.holds_dates() {
        true => field.days().map(|days| days.into_iter().map(|days| days * day).collect_vec()),
        false => field.numbers(),
    };
    let switch = frame.optional("--switch", &options.switch)?;
    if let Some(period) = frame.optional("--period", &options.period)?.filter(|_| switch.is_none())
    {
        sieve.require_value(period.name(), |row| period.text(row).is_some());
        if period.factor(&sieve.rows).levels.len() > MOST_PERIODS {
            let cause = format!("`{}` has over {MOST_PERIODS} periods", period.name());
            return Err(Problem::new("--period", cause, "Join them into longer ones."));
        }
        return Ok(Some(CalendarColumns::Period(period)));
    }
    let named = frame.optional("--entry", &options.entry)?;
    let Some(switch) = switch else {
        let Some(field) = named else {
            if let Some(period) = frame.all_of(&NAMES.period).find(|_| options.cluster.is_some()) {
                sieve.warnings.push(format!(
                    "`{0}` is not used. If the arm changes with it, as in a stepped wedge or a \
                     crossover, give --period {0}.",
                    period.name()
                ));
            }
            // An entry date that was not asked for serves the check alone, and never costs a row.
            let whole = |entry: &Vec<f64>| sieve.rows.iter().all(|&row| !entry[row].is_nan());
            let found = frame.all_of(&NAMES.entry).filter(|field| field.holds_dates());
            let found = found.filter_map(|field| times(field).ok()).find(whole);
            return Ok(found.map(|entry| CalendarColumns::Entry { entry, switch: None }));
        };
        let entry = times(field)?;
        sieve.require_value(field.name(), |row| !entry[row].is_nan());
        return Ok(Some(CalendarColumns::Entry { entry, switch: None }));
    };
    let (Some(field), Some(cluster)) = (named, frame.optional("--cluster", &options.cluster)?)
    else {
        let mend = "Give --entry and --cluster too.";
        return Err(Problem::new(
            "--switch",
            "a stepped wedge needs each patient's entry and cluster",
            mend,
        ));
    };
    let (entry, stated) = (times(field)?, times(switch)?);
    sieve.require_value(field.name(), |row| !entry[row].is_nan());
    if unit.is_none() && field.holds_dates() && options.time.is_some() {
        sieve.warnings.push(
            "To lay the times on the calendar, they are taken to be days. If they are \
             not, give --time-unit."
                .to_owned(),
        );
    }
    let clusters = cluster.factor(&sieve.rows).rows_by_level();
    let shared = |time: &dyn Fn(usize) -> Option<f64>, slack: f64| {
        clusters.iter().all(|members| {
            let times = members.iter().filter_map(|&member| time(sieve.rows[member]));
            times
                .filter(|time| !time.is_nan())
                .minmax()
                .into_option()
                .is_none_or(|(low, high)| high - low <= slack)
        })
    };
    let since_entry = |row: usize| (stated[row] > 0.0).then(|| entry[row] + stated[row]);
    let crossing: Vec<f64> =
        if switch.holds_dates() == field.holds_dates() && shared(&|row| Some(stated[row]), 0.0) {
            stated
        } else if !switch.holds_dates() && shared(&since_entry, 1.01 * day) {
            sieve
                .notes
                .push(format!("`{}` is read as a time since each patient's entry.", switch.name()));
            entry.iter().zip(&stated).map(|(entry, wait)| entry + wait).collect()
        } else {
            return Err(Problem::new(
                "--switch",
                format!("`{}` does not give each cluster one time of crossover", switch.name()),
                format!(
                    "Write it on the calendar of `{}`, or as the time from each patient's entry.",
                    field.name()
                ),
            ));
        };
    let switch = crossing.into_iter().map(|time| if time.is_nan() { f64::INFINITY } else { time });
    Ok(Some(CalendarColumns::Entry { entry, switch: Some(switch.collect()) }))
}

impl CalendarColumns<'_> {
    /// Whether each row's cluster had crossed over when the patient entered.
    pub fn crossed_at_entry(&self) -> Option<Vec<bool>> {
        let Self::Entry { entry, switch: Some(switch) } = self else { return None };
        Some(entry.iter().zip(switch).map(|(entry, switch)| switch <= entry).collect())
    }

    pub fn of(&self, rows: &[usize]) -> Calendar {
        match self {
            Self::Period(period) => Calendar::Period(period.factor(rows)),
            Self::Entry { entry, switch } => {
                let first = rows.iter().map(|&row| entry[row]).fold(f64::INFINITY, f64::min);
                let since =
                    |times: &Vec<f64>| pick(times, rows).iter().map(|time| time - first).collect();
                Calendar::Entry { entry: since(entry), switch: switch.as_ref().map(since) }
            }
        }
    }
}
