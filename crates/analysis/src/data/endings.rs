//! Reads how each time ended, and doubts a reading that the table's own words deny.

use super::frame::{Field, Frame};
use super::names::{NAMES, is_listed, plain};
use super::sieve::Sieve;
use crate::Options;
use crate::wording::series;
use equipoise_estimators::Ending;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

/// The column that says how each time ended, and what it says.
pub fn read<'a>(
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
    let seen = firsts.iter().map(|&row| levels.codes[row] as usize);
    let seen = seen.filter_map(|code| Some((&levels.names[code], meanings[code]?))).collect_vec();
    sieve.warnings.extend(doubt_of_name(field.name(), marks_censoring, &seen));
    if !events.is_empty() && !marks_censoring && is_doubtfully_named(&seen) {
        sieve.warnings.push(format!(
            "In `{}`, {} is taken as an event, and {} as censored. If one of the latter is an event \
             too, add it to --event-value; if it prevents the event, give --competing-value.",
            field.name(),
            values(Ending::Event),
            values(Ending::Censored)
        ));
    }
    let endings = levels.codes.iter().map(|&code| *meanings.get(code as usize)?).collect_vec();
    sieve.warnings.extend(doubt_of_description(frame, field, &endings, &sieve.rows));
    Ok((field, endings))
}

/// A warning for a flag whose name says the opposite of how it is read.
fn doubt_of_name(
    column: &str,
    marks_censoring: bool,
    seen: &[(&String, Ending)],
) -> Option<String> {
    let yes_is =
        |ending| seen.iter().any(|own| is_listed(&NAMES.affirming, own.0) && own.1 == ending);
    let name = plain(column);
    let denies = name.contains("cens") || name.contains("alive") || name.ends_with("free");
    if (marks_censoring || denies) && yes_is(Ending::Event) {
        return Some(format!(
            "`{column}` is named like a censoring flag, but 1 is read as an event. If 0 is the event, \
             give --censor {column} alone."
        ));
    }
    (marks_censoring && NAMES.is_like_an_event(&name) && yes_is(Ending::Censored)).then(|| {
        format!(
            "`{column}` is named like an event flag, but 1 is read as censored. If 1 is the event, \
             give --event {column} in place of --censor."
        )
    })
}

/// Whether the values that the user left as censoring are several, or the words say the opposite.
fn is_doubtfully_named(seen: &[(&String, Ending)]) -> bool {
    let censored = || seen.iter().filter(|own| own.1 == Ending::Censored);
    let is_worded = |name: &str| name.parse::<f64>().is_err();
    let says =
        |own: &(&String, Ending), truth| is_worded(own.0) && NAMES.truth(own.0) == Some(truth);
    (censored().count() > 1 && !censored().all(|own| says(own, false)))
        || seen.iter().any(|own| own.1 == Ending::Event && says(own, false))
}

/// A warning for an ADaM table in which the patients who are described as alive are the events.
fn doubt_of_description(
    frame: &Frame<'_>,
    flag: Field<'_>,
    endings: &[Option<Ending>],
    rows: &[usize],
) -> Option<String> {
    let description = frame.find("EVNTDESC")?;
    let is_alive = |&&row: &&usize| {
        description
            .text(row)
            .is_some_and(|own| ["alive", "censor"].iter().any(|word| plain(&own).contains(word)))
    };
    let (events, censored): (Vec<usize>, Vec<usize>) =
        rows.iter().filter(is_alive).partition(|&&row| endings[row] == Some(Ending::Event));
    (events.len() > censored.len()).then(|| {
        format!(
            "`{}` may be the wrong way round: most patients whom `{}` calls alive or censored are \
             read as events.",
            flag.name(),
            description.name()
        )
    })
}
