//! The report of a redesign: what to change, how far to believe the gain, and what was refused.

mod memory;
mod redline;

use equipoise_trial::wording::words_for;
pub use memory::{forgotten, memory};
pub use redline::redline;

use crate::registry::{clipped, document, many};
use crate::words::{capitalised, chance, count, figure, model_usage};
use equipoise_records::Record;
use equipoise_redesign::{Class, Edit, Effect, Match, Redesign, Source, Support};
use equipoise_report::{Document, Table, Text};
use itertools::Itertools;
use std::collections::BTreeMap;

const ASSOCIATION: &str = "A predicted gain is an association among registered trials, not proof that \
    an edit helps. The models read words, so a rewording can move them without changing the trial. \
    Every edit needs a clinician's judgement.";

fn points(gain: f64) -> String {
    format!("{:+.2}", 100.0 * gain).replace("-0.00", "+0.00")
}

fn cited(own: &Source) -> String {
    let quote = own.quote.as_ref().map(|quote| format!(": \"{}\"", clipped(quote, 300)));
    let url = own.url.as_ref().map(|url| format!(", {url}"));
    format!("{}{}{}", own.name, quote.unwrap_or_default(), url.unwrap_or_default())
}

fn title(own: &Edit) -> String {
    let writer = if own.by_model { ", by the language model" } else { "" };
    format!("{} ({}{writer})", capitalised(&words_for(own.action)), words_for(own.part))
}

fn marked(document: &mut Document, own: &Edit) {
    let [before, after] = [&own.before, &own.after].map(|own| own.as_deref().unwrap_or_default());
    document.redline(before, after);
}

fn edit(document: &mut Document, number: usize, own: &Edit) {
    document.paragraph(
        Text::default().strong(format!("{number}. {}. ", title(own))).plain(&own.reason),
    );
    marked(document, own);
    let support = match own.support {
        Support::Prediction => "only its predicted gain",
        Support::Guidance => "guidance",
        Support::Review => "a finding of the review",
        Support::Design => "a calculation",
        Support::Label => "the drug's label",
    };
    let power =
        own.power.map(|[was, is]| format!("Power: from {} to {}.", chance(was, 1), chance(is, 1)));
    let gain =
        own.gain.zip(own.second_gain).filter(|_| power.is_none()).map(|(searched, second)| {
            format!(
                "Gain: {} points, and {} by the second model.",
                points(searched),
                points(second)
            )
        });
    let agreement = own.agreement.map(|own| match own {
        Match::Agrees => "The trial's team did the same.",
        Match::AlsoChanged => "The trial's team changed this too.",
        Match::Opposes => "The trial's team went the other way.",
        Match::Untouched => "The trial's team made no such change.",
    });
    let sources =
        own.sources.iter().chain(&own.safety.sources).unique_by(|own| (&own.name, &own.quote));
    let lines = [
        power.or(gain),
        Some(format!("Support: {support}, with a confidence of {}.", chance(own.confidence, 0))),
        Some(format!("Safety: allowed. {}", own.safety.why)),
        agreement.map(str::to_owned),
    ];
    let sources = sources.map(|own| format!("Source: {}", cited(own)));
    document.list(&lines.into_iter().flatten().chain(sources).collect_vec());
}

fn gains(document: &mut Document, result: &Redesign) {
    let (gain, search) = (&result.gain, &result.search);
    document.heading("How far to believe the gain");
    let caption = format!("Points added to the chance of {}", result.diagnosis.failure.success());
    let mut table = Table::new(caption, ["", "Edits", "Searched model", "Second model"]);
    let rows = [
        ("Recommended", gain.recommended),
        ("The search's best", gain.best),
        ("Random deletions, with no care for safety", gain.control),
    ];
    for (name, Effect { edits, searched, second }) in rows {
        table.row([name.to_owned(), edits.to_string(), points(searched), points(second)]);
    }
    document.table(table);
    let header = ["Success", "Searched model", "Second model"];
    let mut table = Table::new("Before and after the recommended edits", header);
    for own in &gain.success {
        let change = |[was, is]: [f64; 2]| format!("{} to {}", chance(was, 1), chance(is, 1));
        table.row([capitalised(own.failure.success()), change(own.searched), change(own.second)]);
    }
    document.table(table);
    document.paragraph(format!(
        "The search scored {} from {} in {}, by logistic regression. The control had as many tries. The \
         second model is boosted trees: the search never saw it, but it learnt from the same trials.",
        many(search.scored, "candidate"),
        many(search.proposed, "proposed edit"),
        many(search.rounds.len(), "round")
    ));
}

fn not_made(document: &mut Document, result: &Redesign) {
    if !result.vetoed.is_empty() {
        document.heading("Vetoed");
    }
    for own in &result.vetoed {
        document
            .paragraph(Text::default().strong(format!("{}. ", title(own))).plain(&own.safety.why));
        marked(document, own);
        document.list(
            &own.safety.sources.iter().map(|own| format!("Source: {}", cited(own))).collect_vec(),
        );
    }
    if !result.set_aside.is_empty() {
        document.heading("Safe, but not recommended");
        document.note("These have no support but a gain that the control matches, or they are predicted to cost over a point of some success.");
    }
    for own in &result.set_aside {
        let gain = own.gain.map(|gain| format!(" Alone it gains {} points.", points(gain)));
        let words = format!("{}{}", own.reason, gain.unwrap_or_default());
        document.paragraph(Text::default().strong(format!("{}. ", title(own))).plain(words));
        marked(document, own);
    }
}

fn agreement(document: &mut Document, result: &Redesign) {
    let Some(agreement) = &result.agreement else { return };
    document.heading("What the trial's team did");
    let agreed = result.edits.iter().filter(|own| own.agreement == Some(Match::Agrees)).count();
    document.paragraph(format!(
        "It made {}, and agrees with {agreed} of our {}. Lines are matched by their words.",
        many(agreement.changes.len(), "change"),
        many(result.edits.len(), "edit")
    ));
    let mut table = Table::new("Its changes", ["Part", "Was", "Became", "Ours too"]).of_words();
    for own in &agreement.changes {
        let [before, after] =
            [&own.before, &own.after].map(|own| clipped(own.as_deref().unwrap_or("–"), 200));
        let ours = if own.is_ours_too { "yes" } else { "no" };
        table.row([capitalised(&words_for(own.part)), before, after, ours.to_owned()]);
    }
    document.table(table);
}

pub fn report(record: &Record, result: &Redesign) -> Document {
    let (mut document, diagnosis) = (document(record, "Redesign"), &result.diagnosis);
    document.paragraph(Text::default().strong(&result.recommendation));
    document.figures(vec![
        figure(result.edits.len().to_string(), "recommended edits"),
        figure(result.vetoed.len().to_string(), "vetoed"),
        figure(points(result.gain.recommended.second), "points, by the second model"),
        figure(points(result.gain.control.second), "points for random deletions"),
    ]);
    let failure = match diagnosis.is_stated {
        true => format!("The failure is of {}.", diagnosis.failure.name()),
        false => format!(
            "The likeliest failure is of {}, with a confidence of {}.",
            diagnosis.failure.name(),
            chance(diagnosis.confidence, 0)
        ),
    };
    document.paragraph(format!("{failure} {}", diagnosis.reasons.join(" ")));
    document.paragraph(ASSOCIATION);
    document.warnings(&result.warnings);
    if !result.edits.is_empty() {
        document.heading("The edits");
    }
    result.edits.iter().zip(1..).for_each(|(own, number)| edit(&mut document, number, own));
    gains(&mut document, result);
    not_made(&mut document, result);
    agreement(&mut document, result);

    document.heading("What was checked");
    let class = |class| result.elements.iter().filter(|own| own.class == class).count();
    if !result.elements.is_empty() {
        document.paragraph(format!(
            "The criteria hold {} to entry, {} or what may be, {} that define the disease, and {} that enrich it.",
            many(class(Class::Barrier), "barrier"),
            many(class(Class::Safeguard), "safeguard"),
            class(Class::Selection),
            class(Class::Enrichment)
        ));
    }
    let read = result.consulted.iter().map(|own| format!("Read: {}", cited(own)));
    document.list(&read.chain(result.missing.iter().cloned()).collect_vec());
    let cost = result.model.as_ref().map(|own| format!("It used {}.", model_usage(own)));
    let memory = result.memory.as_ref().map(|own| format!("--memory-at {}", own.at));
    document.note(format!(
        "{} To repeat this run, use the same seed and {}.",
        cost.unwrap_or_else(|| "No language model was used, so it cost nothing.".to_owned()),
        memory.unwrap_or_else(|| "--no-memory".to_owned())
    ));
    document
}

/// The counts of trials that were redesigned, of those with no edit, and of bad records.
pub fn batch(
    [redesigned, unchanged, rejected]: [u64; 3],
    tactics: &BTreeMap<String, u64>,
) -> Document {
    let mut document = Document::new("Redesigns", many(redesigned, "trial"));
    document.paragraph(format!(
        "No change is recommended for {}, and {} could not be read. --json prints each redesign.",
        many(unchanged, "trial"),
        many(rejected, "record")
    ));
    let mut table = Table::new("The recommended edits", ["Tactic", "Edits"]);
    for (tactic, times) in tactics.iter().sorted_by_key(|own| std::cmp::Reverse(own.1)) {
        table.row([tactic, &count(*times)]);
    }
    document.table(table);
    document.note(ASSOCIATION);
    document
}
