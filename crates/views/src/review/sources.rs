//! What a review drew on: precedents, labels, articles, the team, and the protocol's own values.

use super::quoted;
use crate::registry::{clipped, many, similar_trials};
use crate::words::{capitalised, model_usage};
use equipoise_protocols::Quoted;
use equipoise_report::{Document, Table, Text};
use equipoise_review::Review;
use equipoise_review::team::TeamReport;
use equipoise_trial::wording::words_for;
use itertools::Itertools;

pub fn precedent(document: &mut Document, result: &Review) {
    document.heading("Precedents");
    match &result.precedents {
        Some(own) if !own.similar.is_empty() => document.table(similar_trials(&own.similar)),
        _ => document.paragraph("The store has no similar trials. `equipoise registry sync --condition WORDS` fetches some.".to_owned()),
    }
    let by_label = result.labels.iter().chunk_by(|own| &own.source);
    let labels = by_label.into_iter().map(|(source, own)| {
        format!("{source}. {}", own.map(|own| clipped(&own.quote, 160)).join("; "))
    });
    document.list(&labels.collect_vec());
    if let Some(found) = &result.literature {
        let articles = found
            .articles
            .iter()
            .map(|own| format!("PMID {}: {}", own.pmid, own.title.iter().join("")));
        document.list(&articles.collect_vec());
        document.note(found.notice);
    }
}

pub fn team(document: &mut Document, team: &TeamReport) {
    document.heading("The research team");
    let model = team.model.as_ref().map_or("a language model".to_owned(), model_usage);
    document.paragraph(format!(
        "The team was {}. It kept {} and dropped {}. Each quote was found in its source, but the claims are the model's, and change no number here.",
        model,
        many(team.findings.len(), "claim"),
        team.dropped.len()
    ));
    for own in &team.findings {
        let head =
            format!("{} ({}). ", capitalised(&words_for(own.specialist)), words_for(own.severity));
        document.paragraph(Text::default().strong(head).plain(&own.claim));
        document.quote(&[quoted(&own.evidence)]);
        let cited = own
            .citations
            .iter()
            .map(|own| format!("{}: \"{}\"", own.source, clipped(&own.quote, 320)));
        document.list(&[format!("Remedy: {}", own.remedy)].into_iter().chain(cited).collect_vec());
    }
}

pub fn draft(document: &mut Document, values: &[Quoted]) {
    if values.is_empty() {
        return;
    }
    document.heading("What was read");
    document.paragraph("Confirm these values. --out writes them as trial.toml, which `design` can run once it is complete.".to_owned());
    let mut table = Table::new("The draft trial file", ["Key", "Value", "Where"]).of_words();
    for own in values {
        let place = own.page.map_or(own.heading.clone(), |page| format!("Page {page}"));
        table.row([&own.key, &clipped(&own.value, 90), &place]);
    }
    document.table(table);
}
