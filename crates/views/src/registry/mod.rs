//! The results of the `registry` commands.

mod card;
mod loading;
mod outside;
mod precedents;
mod record;
mod results;
mod risk;
mod search;

pub use card::{card, trained};
use equipoise_trial::wording::words_for;
pub use loading::{imported, synced};
pub use outside::{articles, fda};
pub use precedents::precedents;
pub(crate) use precedents::similar_trials;
pub use record::record;
pub(crate) use risk::probabilities;
pub use risk::{many_risks, risks};
pub use search::found;

use crate::words::{capitalised, count, series};
use equipoise_records::Record;
use equipoise_registry::{Contents, Outline};
use equipoise_report::Document;
use itertools::Itertools;

/// A report on one trial, under its title.
pub(crate) fn document(record: &Record, kind: &str) -> Document {
    let trial = &record.description;
    let phase = trial.phase.as_ref().map(|phase| format!("Phase {phase}"));
    let id = record.registration.nct_id.clone();
    let parts = [Some(kind.to_owned()), id, phase, trial.conditions.first().cloned()];
    let title = trial.title.as_ref().or(trial.study.official_title.as_ref());
    Document::new(title.map_or("Clinical trial", |own| own), parts.iter().flatten().join("  ·  "))
}

/// A count and its noun.
pub(crate) fn many(n: impl TryInto<u64>, noun: &str) -> String {
    let n = n.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// The text, cut at a word if it is over `most` characters.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let text = text.split_whitespace().join(" ");
    match text.char_indices().nth(most) {
        Some((end, _)) => {
            format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |o| o.0))
        }
        None => text,
    }
}

fn store_note(store: &Contents) -> String {
    let documents = [
        (store.labels, "drug label"),
        (store.letters, "FDA letter"),
        (store.passages, "letter passage"),
        (store.applications, "application"),
    ];
    let held =
        [(store.trials, "trial")].into_iter().chain(documents.into_iter().filter(|n| n.0 > 0));
    format!("The store, {}, holds {}.", store.path, series(held.map(|(n, noun)| many(n, noun))))
}

/// A trial's number and title.
fn named(trial: &Outline) -> String {
    format!("{}: {}", trial.nct_id, clipped(trial.title.as_deref().unwrap_or("untitled"), 110))
}

fn design(trial: &Outline) -> Option<String> {
    let phase = trial.phase.as_ref().map(|phase| format!("phase {phase}"));
    let words = phase.iter().chain([&trial.design]).filter(|own| !own.is_empty()).join(", ");
    Some(capitalised(&words)).filter(|words| !words.is_empty())
}

fn patients(trial: &Outline) -> Option<String> {
    let actual = trial.actual_patients.map(|n| count(n.into()));
    actual.or(trial.planned_patients.map(|n| format!("{} planned", count(n.into()))))
}

fn status(trial: &Outline) -> Option<String> {
    let why = trial.why_stopped.as_ref().map(|why| format!(": {}", clipped(why, 80)));
    Some(capitalised(&words_for(trial.status?)) + &why.unwrap_or_default())
}
