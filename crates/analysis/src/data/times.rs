//! Reads times to an event, and how each ended.

use super::frame::{Field, Frame};
use super::names::{NAMES, plain};
use super::sieve::Sieve;
use crate::cohort::Times;
use crate::wording::series;
use crate::{Options, variable::pick};
use equipoise_estimators::Ending;
use equipoise_estimators::merge_near_ties;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

/// No trial has a time this long in any unit, and squares of it stay finite.
const LONGEST: f64 = 1e12;

/// A column with no number below this holds dates as counts of days, as Excel, SAS and R keep them.
const EARLIEST_SERIAL: f64 = 7300.0;

/// Reads the columns, and drops the rows that lack one of them. Also says whether the times are
/// the days between two dates.
pub fn read(
    frame: &Frame<'_>,
    field: Field<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Times, bool), Problem> {
    let (time, from_dates) = lengths(frame, field, options, sieve)?;
    let within = |field: Field<'_>, times: &[f64], rows: &[usize]| {
        let Some(&row) = rows.iter().find(|&&row| times[row] < 0.0 || times[row] > LONGEST) else {
            return Ok(());
        };
        let cause = match times[row] < 0.0 {
            true if from_dates => "is before the patient's entry, and gives a negative time",
            true => "is a negative time",
            false => "is too long for a time",
        };
        Err(field.fault(row, cause, "Correct it, or empty the cell if the time is unknown."))
    };
    within(field, &time, &sieve.rows)?;
    let (marks, ending) = endings(frame, options, sieve)?;
    sieve.require_value(field.name(), |row| !time[row].is_nan());
    sieve.require_value(marks.name(), |row| ending[row].is_some());
    if sieve.rows.iter().all(|&row| time[row] == 0.0) && !sieve.rows.is_empty() {
        let cause = format!("`{}` is zero in every row", field.name());
        return Err(Problem::new("--time", cause, "Name the column of times since randomisation."));
    }
    let mut start = None;
    if let Some(first) = frame.optional("--start", &options.start)? {
        let start = start.insert(first.numbers()?);
        within(first, start, &sieve.rows)?;
        sieve.require_value(first.name(), |row| !start[row].is_nan());
        if let Some(&row) = sieve.rows.iter().find(|&&row| start[row] >= time[row]) {
            let cause = format!("is not before `{}`", field.name());
            return Err(first.fault(row, &cause, "Make each row end after it starts."));
        }
    }
    if !sieve.rows.is_empty() && !sieve.rows.iter().any(|&row| ending[row] == Some(Ending::Event)) {
        return Err(Problem::value(
            format!("there are no events: `{}` marks none in the rows that are left", marks.name()),
            "If its values mean something else, give --event-value or --censor. With no events \
             there is nothing to compare.",
        ));
    }
    let rows = &sieve.rows;
    let mut time = pick(&time, rows);
    time.extend(start.iter().flat_map(|start| pick(start, rows)));
    merge_near_ties(&mut time);
    let start = start.map(|_| time.split_off(rows.len()));
    let ending = rows.iter().filter_map(|&row| ending[row]).collect_vec();
    let event = ending.iter().map(|&ending| ending == Ending::Event).collect();
    Ok((Times { start, time, ending, event }, from_dates))
}

/// The time of every row, and whether it is the days since the date of entry.
fn lengths(
    frame: &Frame<'_>,
    field: Field<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Vec<f64>, bool), Problem> {
    let (entry, are_dates) = (frame.optional("--entry", &options.entry)?, field.holds_dates());
    let ends = if are_dates { field.days()? } else { field.numbers()? };
    let is_serial = |values: &[f64]| !values.iter().any(|&value| value < EARLIEST_SERIAL);
    let (entry, starts) = match entry {
        Some(entry) if are_dates => (entry, entry.days()?),
        Some(entry) if is_serial(&ends) && !entry.holds_dates() && is_serial(&entry.numbers()?) => {
            (entry, entry.numbers()?)
        }
        _ if are_dates || (entry.is_some() && is_serial(&ends)) => {
            let mend = "Give --entry with the dates of randomisation, written the same way.";
            return Err(Problem::new("--time", format!("`{}` holds dates", field.name()), mend));
        }
        _ => return Ok((ends, false)),
    };
    sieve.notes.push(format!("Times are the days from `{}` to `{}`.", entry.name(), field.name()));
    Ok((ends.iter().zip(starts).map(|(end, start)| end - start).collect(), true))
}

/// The column that says how each time ended, and what it says.
fn endings<'a>(
    frame: &'a Frame<'_>,
    options: &Options,
    sieve: &mut Sieve,
) -> Result<(Field<'a>, Vec<Option<Ending>>), Problem> {
    let named =
        (frame.optional("--event", &options.event)?, frame.optional("--censor", &options.censor)?);
    let (field, marks_censoring) = match named {
        (Some(field), None) => (field, plain(field.name()).contains("cnsr")),
        (None, Some(field)) => (field, true),
        (event, _) => {
            let cause = if event.is_some() {
                "--event and --censor are both given"
            } else {
                "nothing says which times are events"
            };
            let mend = "Give --event for a column in which 1 is an event, or --censor for one in \
                        which 0 is.";
            return Err(Problem::new("--event", cause, mend));
        }
    };
    let levels = field.levels();
    let codes = |flag: &str, values: &[String]| -> Result<Vec<u32>, Problem> {
        values.iter().map(|value| field.code(flag, &levels, value)).try_collect()
    };
    let events = codes("--event-value", &options.event_value)?;
    let competing = codes("--competing-value", &options.competing_value)?;
    if events.iter().any(|code| competing.contains(code)) {
        let cause = "a value marks both the event and a competing one";
        return Err(Problem::new("--competing-value", cause, "Give it one meaning."));
    }
    let usual = |name: &str| match (marks_censoring, name.parse::<u32>()) {
        // In a time to an event, failure is the event, and success may mean either.
        _ if plain(name).starts_with("fail") => Some(true),
        _ if plain(name) == "success" => None,
        (true, Ok(reason)) => Some(reason == 0),
        (true, _) => match plain(name).as_str() {
            "censored" => Some(false),
            "true" | "t" | "yes" | "y" | "false" | "f" | "no" | "n" => {
                NAMES.truth(name).map(|is| !is)
            }
            _ => NAMES.truth(name),
        },
        (false, _) => NAMES.truth(name),
    };
    let meaning = |(name, code): (&String, u32)| {
        let event = if events.is_empty() { usual(name) } else { Some(events.contains(&code)) };
        let ending = event.map(|event| if event { Ending::Event } else { Ending::Censored });
        competing.contains(&code).then_some(Ending::Competing).or(ending)
    };
    let meanings = levels.names.iter().zip(0..).map(meaning).collect_vec();
    let present = sieve.rows.iter().copied().filter(|&row| levels.codes[row] != MISSING);
    let firsts = present.unique_by(|&row| levels.codes[row]).collect_vec();
    let shown = field.shown(&levels);
    if let Some(&row) = firsts.iter().find(|&&row| meanings[levels.codes[row] as usize].is_none()) {
        let mend = format!(
            "Correct it, or give --event-value with the values that are events, and \
             --competing-value with any that compete. The column holds {}.",
            series(firsts.iter().take(10).map(|&row| &shown[levels.codes[row] as usize]).sorted()),
        );
        return Err(field.fault(row, "marks neither an event nor censoring", &mend));
    }
    let values = |ending: Ending| {
        let codes = firsts.iter().map(|&row| levels.codes[row] as usize).sorted();
        codes
            .filter(|&code| meanings[code] == Some(ending))
            .map(|code| &shown[code])
            .take(10)
            .join(" or ")
    };
    let parts = [
        (Ending::Event, "an event"),
        (Ending::Competing, "a competing event"),
        (Ending::Censored, "censored"),
    ];
    let parts = parts.map(|(ending, words)| (values(ending), words));
    let parts = parts
        .iter()
        .filter(|part| !part.0.is_empty())
        .map(|(values, words)| format!("{values} is {words}"));
    sieve.notes.push(format!("In `{}`, {}.", field.name(), series(parts)));
    let reads_as_censoring = marks_censoring || plain(field.name()).contains("cens");
    if reads_as_censoring
        && levels.find("1").is_some_and(|one| meanings[one as usize] == Some(Ending::Event))
    {
        sieve.warnings.push(format!(
            "`{0}` is named like a censoring flag, but 1 is read as an event. If 0 is the event, \
             give --censor {0} alone.",
            field.name()
        ));
    }
    if marks_censoring
        && NAMES.is_like_an_event(field.name())
        && levels.find("1").is_some_and(|one| meanings[one as usize] == Some(Ending::Censored))
    {
        sieve.warnings.push(format!(
            "`{0}` is named like an event flag, but 1 is read as censored. If 1 is the event, give \
             --event {0} in place of --censor.",
            field.name()
        ));
    }
    Ok((field, levels.codes.iter().map(|&code| *meanings.get(code as usize)?).collect()))
}
