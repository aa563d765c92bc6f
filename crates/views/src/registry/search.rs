//! What a search of the store found.

use super::{clipped, design, named, patients, status, store_note};
use crate::words::{column, count, full_column};
use equipoise_registry::search::{Found, Order, Search, Shelf};
use equipoise_report::{Document, Table};
use equipoise_trial::wording::words_for;

/// The report of `registry search`.
pub fn found(search: &Search, result: &Found) -> Document {
    let mut document =
        Document::new(format!("Search of {}", words_for(search.shelf)), &search.words);
    let Found { trials, excerpts, store, .. } = result;
    let (from, shown) = (u64::from(search.skip), (trials.len() + excerpts.len()) as u64);
    let order = match result.order {
        Order::Relevance => "the most relevant first",
        Order::Start => "the latest start first",
        Order::Field => "first those with the words in a title, condition or intervention",
    };
    let held = match search.shelf {
        Shelf::Trials => store.trials,
        Shelf::Letters => store.letters + store.passages,
        Shelf::Labels => store.labels,
        Shelf::Applications => store.applications,
    };
    let total = count(result.total.into());
    document.paragraph(match shown {
        _ if held == 0 => "The store has none. `equipoise registry import FILE` loads some.".into(),
        _ if result.total == 0 => "Nothing matches.".to_owned(),
        0 => format!("Matches: {total}."),
        _ => format!("Matches {} to {} of {total}, {order}.", from + 1, from + shown),
    });
    if !trials.is_empty() {
        let columns = vec![
            full_column("Trial", trials, named),
            column("Design", trials.iter().map(design), |own| own),
            column("Patients", trials.iter().map(patients), |own| own),
            column("Start", trials.iter().map(|own| own.start), |own| {
                own.first().year().to_string()
            }),
            column("Status", trials.iter().map(status), |own| own),
        ];
        document.table(Table::of_columns("Trials", columns).of_words());
    }
    if !excerpts.is_empty() {
        let filled = |text: &str, most| Some(clipped(text, most)).filter(|own| !own.is_empty());
        let columns = vec![
            full_column("Document", excerpts, |own| own.citation.clone()),
            column("Section", excerpts.iter().map(|own| filled(&own.heading, 100)), |own| own),
            column("Words", excerpts.iter().map(|own| filled(&own.snippet, 500)), |own| own),
        ];
        document.table(Table::of_columns("Excerpts", columns).of_words());
    }
    document.note(store_note(store));
    document
}
