//! A trial's precedents.

use super::{clipped, design, document, many, named, patients, status, store_note};
use crate::words::{capitalised, column, count, figure, full_column, percent, series};
use equipoise_records::Record;
use equipoise_registry::precedents::{
    Kind, Precedent, Precedents, Respect, Share, Spread, Summary,
};
use equipoise_report::{Document, Table};
use equipoise_trial::wording::words_for;
use itertools::Itertools;

/// Fewer trials than this are given no percentage and no quartiles.
const FEWEST: usize = 5;

fn why(own: &Precedent) -> String {
    let close = own.reasons.iter().filter(|reason| reason.likeness >= 0.6);
    let mut parts = close.map(|reason| match reason.respect {
        Respect::Disease | Respect::Treatment | Respect::Endpoint => {
            format!("{} ({})", words_for(reason.respect), clipped(&reason.shared, 45))
        }
        other => words_for(other),
    });
    capitalised(&parts.join(", "))
}

fn share(own: &Share) -> String {
    let [estimate, lower, upper] = [own.estimate, own.lower, own.upper].map(|p| percent(p, 0));
    match own.of {
        ..FEWEST => format!("{} of {}", own.count, own.of),
        _ => format!("{} of {}: {estimate} (95% interval {lower} to {upper})", own.count, own.of),
    }
}

fn spread(own: &Spread) -> String {
    let [lower, median, upper] =
        [own.lower_quartile, own.median, own.upper_quartile].map(|n| count(n.round() as u64));
    let quartiles = (own.trials >= FEWEST).then(|| format!(", quartiles {lower} to {upper}"));
    format!("Median {median}{} ({})", quartiles.unwrap_or_default(), many(own.trials, "trial"))
}

fn kinds(kinds: &[Kind]) -> Option<String> {
    let mut named =
        kinds.iter().map(|kind| format!("{} ({})", clipped(&kind.name, 80), kind.trials));
    (!kinds.is_empty()).then(|| capitalised(&named.join("; ")))
}

fn summary(own: &Summary, by: Respect) -> Table {
    let caption = format!("The closest {} with this {}", many(own.trials, "trial"), words_for(by));
    let uncounted = (own.ended_uncounted > 0).then(|| {
        format!("Not counted: {} from collections chosen by how trials ended", own.ended_uncounted)
    });
    let stopped = own.stopped.iter().map(share).chain(uncounted).collect_vec();
    let mut table = Table::new(caption, ["Question", "Answer"]).of_words();
    for (name, value) in [
        ("Designs", kinds(&own.designs)),
        ("Primary outcomes", kinds(&own.endpoints)),
        ("Patients planned", own.planned_patients.as_ref().map(spread)),
        ("Patients, if completed", own.actual_patients.as_ref().map(spread)),
        ("Months to primary completion", own.months.as_ref().map(spread)),
        ("Stopped early", Some(stopped.join(". ")).filter(|words| !words.is_empty())),
        ("Reasons for stopping", kinds(&own.stop_reasons)),
        ("Primary p < 0.05", own.primary_significant.as_ref().map(share)),
    ] {
        value.iter().for_each(|value| table.row([name, value]));
    }
    table
}

pub fn similar_trials(similar: &[Precedent]) -> Table {
    let trials = || similar.iter().map(|own| &own.trial);
    let columns = vec![
        full_column("Trial", trials(), named),
        full_column("Alike in", similar, |own| {
            format!("{}: {}", percent(own.similarity, 0), why(own))
        }),
        column("Design", trials().map(design), |own| own),
        column("Patients", trials().map(patients), |own| own),
        column("Status", trials().map(status), |own| own),
    ];
    Table::of_columns("The closest first", columns).of_words()
}

fn competing(document: &mut Document, result: &Precedents) {
    document.heading("Competing trials");
    let listed = &result.competing;
    document.paragraph(format!(
        "The store has {} in this disease whose ages, sexes and countries overlap this one's. \
         Of those, {} a record that is recent enough to show that it is still open.",
        many(result.competing_total, "open trial"),
        match result.competing_current {
            0 => "none has".to_owned(),
            1 => "one has".to_owned(),
            n => format!("{n} have"),
        }
    ));
    if listed.is_empty() {
        return;
    }
    let trials = || listed.iter().map(|own| &own.precedent.trial);
    let countries =
        listed.iter().map(|own| Some(&own.shared_countries).filter(|own| !own.is_empty()));
    let columns = vec![
        full_column("Trial", trials(), named),
        column("Design", trials().map(design), |own| own),
        column("Patients", trials().map(patients), |own| own),
        column("Shared countries", countries, |own| clipped(&series(own), 60)),
        full_column("Open as of", listed, |own| {
            let day = own.precedent.trial.as_of.map_or("undated".into(), |day| day.to_string());
            if own.is_current { day } else { format!("{day}; may have closed") }
        }),
    ];
    document.table(Table::of_columns("Open trials", columns).of_words());
}

/// The report of `registry precedents`.
pub fn precedents(subject: &Record, result: &Precedents) -> Document {
    let mut document = document(subject, "Precedents");
    let own = &result.summary;
    let figures = [
        Some(figure(own.trials.to_string(), "similar trials")),
        own.actual_patients
            .as_ref()
            .map(|n| figure(count(n.median.round() as u64), "median patients")),
        (own.stopped.as_ref())
            .map(|own| figure(format!("{} of {}", own.count, own.of), "stopped early")),
        Some(figure(result.competing_current.to_string(), "known to compete now")),
    ];
    document.figures(figures.into_iter().flatten().collect());
    document.warnings(&result.warnings);
    if own.trials > 0 {
        document.table(summary(own, result.summary_by));
    }
    if !result.similar.is_empty() {
        document.heading("The most similar trials");
        document.table(similar_trials(&result.similar));
    }
    competing(&mut document, result);
    document.note(
        "Trials are compared by the words of their records. The reasons for stopping are a \
         keyword rule's. Trials that post a p-value are more often the successful ones.",
    );
    document.note(store_note(&result.store));
    document
}
