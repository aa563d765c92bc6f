//! The conventions of CDISC's Analysis Data Model: which columns to use, and which records.

use super::condition::Condition;
use super::frame::{Field, Frame};
use super::names::NAMES;
use super::sieve::Sieve;
use crate::Options;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

/// Whether a table has the basic data structure: a value for each subject and parameter.
pub fn recognises(frame: &Frame<'_>, options: &Options) -> bool {
    let has = |name: &str| frame.table.column(name).is_some();
    !options.no_adam && has("AVAL") && (has("PARAMCD") || has("CNSR") || has("USUBJID"))
}

/// Names the columns that the user did not.
pub fn fill_columns(frame: &Frame<'_>, options: &mut Options, sieve: &mut Sieve) {
    let name = |name: &str| frame.find(name).map(|field| field.name().to_owned());
    let mut fill = |slot: &mut Option<String>, role: &str, found: Option<String>| {
        if let (None, Some(found)) = (&slot, found) {
            sieve.notes.push(format!("By ADaM's conventions, `{found}` is {role}."));
            *slot = Some(found);
        }
    };
    let arm = frame.all_of(&NAMES.planned_arm).chain(frame.all_of(&NAMES.actual_arm)).next();
    fill(&mut options.arm, "the arm", arm.map(|field| field.name().to_owned()));
    if options.outcome.is_none() && (name("CNSR").is_some() || options.time.is_some()) {
        fill(&mut options.time, "the time", name("AVAL"));
        if options.event.is_none() {
            fill(&mut options.censor, "the censoring flag", name("CNSR"));
        }
    } else if options.event.is_none() {
        fill(&mut options.outcome, "the outcome", name("CHG").or(name("AVAL")));
        fill(&mut options.visit, "the visit", name("AVISIT").or(name("AVISITN")));
    }
}

/// Keeps one parameter's records, and returns its name.
pub fn choose_parameter(
    frame: &Frame<'_>,
    options: &Options,
    planned: &[String],
    sieve: &mut Sieve,
) -> Result<Option<String>, Problem> {
    let field = match (&options.paramcd, frame.find("PARAMCD")) {
        (Some(_), _) => frame.field("--paramcd", "PARAMCD")?,
        (None, Some(field)) if !options.no_adam => field,
        _ => return Ok(None),
    };
    let levels = field.levels();
    let conditions: Vec<_> = options
        .conditions
        .iter()
        .map(|text| Condition::read(frame, "--where", text))
        .try_collect()?;
    let asked =
        sieve.rows.iter().filter(|&&row| conditions.iter().all(|condition| condition.met[row]));
    let present = asked.map(|&row| levels.codes[row]).filter(|&code| code != MISSING);
    let present = present.unique().sorted().collect_vec();
    let code = match (&options.paramcd, present.as_slice()) {
        (Some(code), _) => field.code("--paramcd", &levels, code)?,
        (None, []) => return Ok(None),
        (None, [only]) => *only,
        _ => planned.iter().find_map(|name| levels.find(name)).ok_or_else(|| {
            let codes =
                present.iter().take(40).map(|&code| &levels.names[code as usize]).join(", ");
            Problem::new(
                "--paramcd",
                format!("{} holds {} parameters", frame.table.name(), present.len()),
                format!("Choose one of {codes}."),
            )
        })?,
    };
    let name = &levels.names[code as usize];
    sieve.keep(format!("{} is {name}", field.name()), |row| levels.codes[row] == code);
    let described = frame.find("PARAM").and_then(|field| field.text(*sieve.rows.first()?));
    Ok(Some(described.map_or(name.clone(), |text| format!("{text} ({name})"))))
}

/// The population flags to apply: the user's, or the first that stands for all who were randomised.
/// That one also comes before a flag that the primary analysis will hold back.
pub fn populations<'a>(frame: &'a Frame<'_>, options: &Options) -> Result<Vec<Field<'a>>, Problem> {
    let usual = frame.all_of(&NAMES.population).next().filter(|_| !options.no_adam);
    match options.population.as_deref() {
        Some(all) if all.eq_ignore_ascii_case("all") => Ok(Vec::new()),
        Some(name) => {
            let flag = frame.find(&format!("{name}FL"));
            let named = frame.field("--population", name).or_else(|problem| flag.ok_or(problem))?;
            let is_later = NAMES.is_after_randomisation(named.name(), &options.at_baseline);
            Ok(usual.filter(|_| is_later).into_iter().chain([named]).collect())
        }
        None => Ok(usual.into_iter().collect()),
    }
}

/// Whether a flag is set in each row.
pub fn flagged(field: Field<'_>) -> Vec<bool> {
    let levels = field.levels();
    let set = levels.names.iter().map(|name| NAMES.truth(name) == Some(true)).collect_vec();
    levels.codes.iter().map(|&code| set.get(code as usize) == Some(&true)).collect()
}

/// Keeps the records of a measurement that are meant for analysis: one for each visit after
/// baseline. The baseline value becomes a covariate.
pub fn choose_records(frame: &Frame<'_>, options: &mut Options, sieve: &mut Sieve) {
    let set = |name: &str, sieve: &Sieve| {
        let flags = flagged(frame.find(name)?);
        sieve.rows.iter().any(|&row| flags[row]).then_some(flags)
    };
    if let Some(chosen) = set("ANL01FL", sieve) {
        sieve.keep("ANL01FL is Y", |row| chosen[row]);
    }
    if options.time.is_some() {
        return;
    }
    let baseline = set("ABLFL", sieve);
    let number = frame.find("AVISITN").and_then(|field| field.numbers().ok());
    sieve.require("The visit is after baseline", |row| {
        !(baseline.as_ref().is_some_and(|flags| flags[row])
            || number.as_ref().is_some_and(|number| number[row] <= 0.0))
    });
    if let Some(derived) = frame.find("DTYPE") {
        let visit = options.visit.as_deref().and_then(|name| frame.find(name));
        if visit.is_some_and(|visit| visit.factor(&sieve.rows).levels.len() > 1) {
            sieve.require("The value is observed, not imputed (DTYPE is empty)", |row| {
                derived.text(row).is_none()
            });
        } else if let imputed @ 1.. = sieve.rows.iter().filter_map(|&row| derived.text(row)).count()
        {
            sieve.warnings.push(format!(
                "{imputed} of the values are imputed (DTYPE is set), and are analysed as if they \
                 had been seen. Analysing all the visits together needs no imputation."
            ));
        }
    }
    let base =
        frame.find("BASE").filter(|base| sieve.rows.iter().any(|&row| base.text(row).is_some()));
    if let Some(base) = base.filter(|_| options.covariates.is_empty()) {
        sieve.notes.push(format!("By ADaM's conventions, `{}` is a covariate.", base.name()));
        options.covariates.push(base.name().to_owned());
    } else if let Some(base) = base
        && !options.covariates.iter().filter_map(|name| frame.find(name)).any(|own| own.is(base))
    {
        sieve.warnings.push(format!(
            "The analysis is not adjusted for `{}`, as --covariates does not name it.",
            base.name()
        ));
    }
}
