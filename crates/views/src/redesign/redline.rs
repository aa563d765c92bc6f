//! The trial's own words, with the recommended edits marked.

use crate::registry::document;
use equipoise_criteria::plain;
use equipoise_records::Record;
use equipoise_redesign::{Part, Redesign};
use equipoise_report::Document;
use equipoise_trial::Description;
use itertools::{EitherOrBoth, Itertools};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// How alike the openings of two lines are, for each to be taken for a version of the other.
fn is_version(old: &str, new: &str) -> bool {
    let words = |line: &str| line.split_whitespace().take(2).join(" ");
    words(old) == words(new)
}

/// A section of lines. One that has changed is marked word by word.
fn section(document: &mut Document, heading: &str, old: &[String], new: &[String]) {
    if !old.is_empty() || !new.is_empty() {
        document.heading(heading);
    }
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, was, is) = step.as_tag_tuple();
        let (mut was, is) = (&old[was], &new[is]);
        // A deleted line beside a changed one must not be paired with it.
        while tag == DiffTag::Replace && was.len() > is.len() && !is_version(&was[0], &is[0]) {
            document.redline(&was[0], "");
            was = &was[1..];
        }
        for pair in was.iter().zip_longest(is) {
            let (was, is) = EitherOrBoth::left_and_right(pair);
            document.redline(was.map_or("", |own| own), is.map_or("", |own| own));
        }
    }
}

fn lines(text: &Option<String>) -> Vec<String> {
    let text = plain(text.as_deref().unwrap_or_default());
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn sections(trial: &Description) -> [(&'static str, Vec<String>); 6] {
    let ages = [("Youngest", trial.eligibility.min_age), ("Oldest", trial.eligibility.max_age)];
    let ages = ages.into_iter().filter_map(|(name, age)| Some(format!("{name}: {}", age?)));
    let treatments = trial.interventions.iter().map(|own| {
        [own.name.clone()]
            .into_iter()
            .chain(Some(lines(&own.description).join(" ")).filter(|own| !own.is_empty()))
            .join(": ")
    });
    let outcomes = trial.outcomes.iter().map(|own| format!("{:?}: {}", own.rank, own.measure));
    [
        ("Eligibility", lines(&trial.eligibility.criteria)),
        ("Ages", ages.collect()),
        ("Treatments", treatments.collect()),
        ("Outcomes", outcomes.collect()),
        ("Design and analysis", lines(&trial.study.design_notes)),
        ("Description and monitoring", lines(&trial.study.details)),
    ]
}

pub fn redline(record: &Record, result: &Redesign) -> Document {
    let mut document = document(record, "Proposed changes");
    document.note("The report gives each change's reason, source, safety verdict and gain.");
    for ((heading, old), (_, new)) in
        sections(&record.description).into_iter().zip(sections(&result.description))
    {
        section(&mut document, heading, &old, &new);
    }
    let sizes = || result.edits.iter().filter(|own| own.part == Part::Size);
    let old = sizes().filter_map(|own| own.before.clone()).collect_vec();
    let new = sizes().filter_map(|own| own.after.clone()).collect_vec();
    section(&mut document, "Size and looks", &old, &new);
    document
}
