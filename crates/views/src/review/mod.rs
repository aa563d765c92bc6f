//! The report of a review: the three things that matter most, then the rest.

mod numbers;
mod sources;

use crate::registry::{clipped, document, many};
use crate::words::{capitalised, chance, column, count, figure, full_column, series};
use equipoise_records::Record;
use equipoise_report::{Document, Table, Text};
use equipoise_review::{Answer, Evidence, Finding, Price, Review, title_of};
use equipoise_trial::wording::words_for;
use itertools::Itertools;
use std::collections::BTreeMap;

const FOREMOST: usize = 3;

fn quoted(own: &Evidence) -> String {
    let page = own.page.map(|page| format!("page {page}"));
    let place =
        [own.place.clone()].into_iter().chain(page).filter(|own| !own.is_empty()).join(", ");
    format!("\"{}\" ({place})", clipped(&own.quote, 420)).replace(" ()", "")
}

fn cost(price: &Price) -> String {
    let months = price.months.map(|months| format!(" and {months:+.0} months"));
    format!("{:+} patients{}", price.patients, months.unwrap_or_default())
}

fn finding(document: &mut Document, number: usize, own: &Finding) {
    let head = format!("{number}. {} ({}). ", own.title, words_for(own.severity));
    document.paragraph(Text::default().strong(head).plain(&own.message));
    if !own.evidence.is_empty() {
        document.quote(&own.evidence.iter().map(quoted).collect_vec());
    }
    let price = own.price.as_ref().map(|price| format!("Cost: {}. {}.", cost(price), price.of));
    let guidance = own
        .guidance
        .iter()
        .map(|own| format!("{} ({}), {}", own.subject, own.issued, own.url))
        .join("; ");
    let letters = own.precedents.iter().map(|own| {
        let how = if own.is_known { "FDA's letter" } else { "A letter with like words" };
        format!("{how}, {}: \"{}\"", own.source, clipped(&own.quote, 320))
    });
    let leads = (!own.letters_to_fetch.is_empty())
        .then(|| format!("Not in the store: FDA's letters on {}.", series(&own.letters_to_fetch)));
    let lines = [format!("Remedy: {}", own.remedy)]
        .into_iter()
        .chain(price)
        .chain([format!("Guidance: {guidance}")]);
    document.list(&lines.chain(letters).chain(leads).collect_vec());
}

fn remedies(document: &mut Document, findings: &[Finding]) {
    let rank = |own: &Finding| {
        (own.gain.unwrap_or_default(), -own.price.as_ref().map_or(0, |own| own.patients))
    };
    let ranked = findings
        .iter()
        .sorted_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    let ranked = ranked.collect_vec();
    let prices = || ranked.iter().map(|own| own.price.as_ref());
    let columns = vec![
        full_column("To mend", &ranked, |own| own.title.clone()),
        column("Points of success", ranked.iter().map(|own| own.gain), |gain| {
            format!("{:+.1}", 100.0 * gain)
        }),
        column("Patients", prices(), |own| format!("{:+}", own.patients)),
        column("Months", prices().map(|own| own?.months), |months| format!("{months:+.0}")),
    ];
    if ranked.len() > 1 {
        document
            .table(Table::of_columns("The remedies, by assumed gain and then by cost", columns));
    }
}

fn checks(document: &mut Document, result: &Review) {
    let with = |answer| result.checks.iter().filter(move |own| own.answer == answer);
    for (caption, answer) in
        [("Checked, and fine", Answer::Fine), ("Could not be assessed", Answer::NotAssessed)]
    {
        let mut table = Table::new(caption, ["Rule", "Why"]).of_words();
        for own in with(answer) {
            let place =
                own.evidence.as_ref().and_then(|own| own.page).map(|page| format!("Page {page}."));
            table.row([title_of(&own.rule), &own.why.iter().chain(&place).join(" ")]);
        }
        if with(answer).next().is_some() {
            document.table(table);
        }
    }
    document.note(format!(
        "{} did not apply to this trial.",
        capitalised(&many(with(Answer::NotApplicable).count(), "rule"))
    ));
}

/// The report of `review`.
pub fn review(record: &Record, result: &Review) -> Document {
    let mut document = document(record, "Review");
    let answered = |answer| result.checks.iter().filter(|own| own.answer == answer).count();
    let (found, fine, open) =
        (result.findings.len(), answered(Answer::Fine), answered(Answer::NotAssessed));
    if !result.scope.reviewed {
        document.paragraph(result.scope.note.clone());
        return document;
    }
    let success = result
        .success
        .iter()
        .map(|own| figure(chance(own.overall.estimate, 0), "chance of approval, on assumptions"));
    let counts =
        [(found, "faults found"), (fine, "checked and fine"), (open, "could not be assessed")];
    document.figures(
        counts.map(|(n, label)| figure(n.to_string(), label)).into_iter().chain(success).collect(),
    );
    document.paragraph(format!(
        "{} The rules found {}; {fine} were checked and fine, and {open} could not be assessed.",
        result.scope.note,
        many(found, "fault")
    ));
    document.warnings(&result.warnings);
    for (index, own) in result.findings.iter().enumerate() {
        match index {
            0 => document.heading("What matters most"),
            FOREMOST => document.heading("The other findings"),
            _ => {}
        }
        finding(&mut document, index + 1, own);
    }
    remedies(&mut document, &result.findings);
    result.numbers.iter().for_each(|own| numbers::power(&mut document, own));
    numbers::success(&mut document, result);
    sources::precedent(&mut document, result);
    result.team.iter().for_each(|team| sources::team(&mut document, team));
    document.heading("The other rules");
    checks(&mut document, result);
    sources::draft(&mut document, &result.draft);
    document.note(
        "The rules read words, and can miss a fault or misread a sentence: check each quote. Guidance \
         is named, not quoted. This is no regulator's advice.",
    );
    document
}

/// The report of `review` on many trials, with how many each rule found a fault in.
pub fn reviews(reviewed: u64, rejected: u64, found: &BTreeMap<String, u64>) -> Document {
    let mut document = Document::new(
        "Review",
        format!("{} reviewed, {rejected} rejected", many(reviewed, "trial")),
    );
    let mut table = Table::new("Findings", ["Rule", "Trials"]);
    for (rule, &trials) in found.iter().sorted_by_key(|own| std::cmp::Reverse(own.1)) {
        table.row([title_of(rule), &count(trials)]);
    }
    if !found.is_empty() {
        document.table(table);
    }
    document.note("--json prints each trial's review on a line, --out writes those as reviews.jsonl, and --id NCT gives one trial's report.");
    document
}
