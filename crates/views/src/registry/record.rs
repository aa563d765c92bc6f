//! One registry record.

use super::{document, many, results};
use crate::words::{capitalised, count, figure};
use equipoise_criteria::Criterion;
use equipoise_records::Record;
use equipoise_registry::{ShownRecord, design_words};
use equipoise_report::{Document, Table};
use equipoise_trial::wording::words_for;
use equipoise_trial::{Eligibility, Sex};
use itertools::{Itertools, chain};

fn who(own: &Eligibility) -> String {
    let ages = match (own.min_age, own.max_age) {
        (Some(least), Some(most)) => Some(format!("{least} to {most}")),
        (Some(least), None) => Some(format!("from {least}")),
        (None, most) => most.map(|most| format!("up to {most}")),
    };
    let sex = own.sex.map(|sex| if sex == Sex::All { "either sex".into() } else { words_for(sex) });
    let healthy = (own.healthy_volunteers == Some(true)).then(|| "healthy volunteers too".into());
    [sex, ages, healthy].into_iter().flatten().join(", ")
}

fn sizes(record: &Record) -> impl Iterator<Item = (String, &'static str)> {
    let sizes = [
        (record.description.planned_patients.map(u32::from), "planned"),
        (record.registration.actual_patients, "enrolled"),
        (record.registration.unqualified_patients, "planned or enrolled"),
    ];
    sizes.into_iter().filter_map(|(n, label)| Some((count(n?.into()), label)))
}

fn facts(record: &Record) -> Table {
    let (trial, entry) = (&record.description, &record.registration);
    let date = |date: Option<equipoise_trial::When>| date.iter().join("");
    let class = trial.study.sponsor_class.map(|class| format!("({})", words_for(class)));
    let sites = entry.sites.map(|sites| many(sites, "site"));
    let committee = trial.study.monitoring_committee.map(|has| if has { "yes" } else { "no" });
    let mut table = Table::new("The trial", ["Item", "As registered"]).of_words();
    for (name, value) in [
        ("Official title", trial.study.official_title.iter().join("")),
        ("Former numbers", entry.former_ids.join(", ")),
        ("Status", capitalised(&words_for(entry.status))),
        ("Patients", sizes(record).map(|(n, label)| format!("{n} {label}")).join("; ")),
        ("Why it stopped", entry.why_stopped.iter().join("")),
        ("Conditions", trial.conditions.join("; ")),
        ("Design", capitalised(&design_words(trial).join(", "))),
        ("Purpose", capitalised(&words_for(trial.study.purpose))),
        ("Masked", capitalised(&trial.study.masked.iter().map(words_for).join(", "))),
        ("Monitoring committee", capitalised(committee.unwrap_or_default())),
        ("Open to", capitalised(&who(&trial.eligibility))),
        ("Sponsor", chain(&trial.study.sponsor, &class).join(" ")),
        ("Where", chain(&sites, &entry.countries).join("; ")),
        ("Start", date(entry.start)),
        ("Primary completion", date(entry.primary_completion)),
        ("Completion", date(entry.completion)),
        ("Record as of", date(entry.as_of)),
    ] {
        if !value.is_empty() {
            table.row([name, &value]);
        }
    }
    table
}

fn treatments(document: &mut Document, record: &Record) {
    let trial = &record.description;
    if !trial.arms.is_empty() {
        let mut table = Table::new("Arms", ["Arm", "Role", "Gets"]).of_words();
        for arm in &trial.arms {
            let role = chain(arm.comparator.map(words_for), [words_for(arm.role)]).join(" ");
            let given = trial.interventions.iter().filter(|own| own.arms.contains(&arm.name));
            table.row([&arm.name, &capitalised(&role), &given.map(|own| &own.name).join("; ")]);
        }
        document.table(table);
    }
    if !trial.interventions.is_empty() {
        let mut table = Table::new("Interventions", ["Name", "Type", "Description"]).of_words();
        for own in &trial.interventions {
            let description = own.description.iter().join("");
            table.row([&own.name, &capitalised(&words_for(own.kind)), &description]);
        }
        document.table(table);
    }
    if !trial.outcomes.is_empty() {
        let mut table = Table::new("Outcomes", ["Rank", "Measure", "Time frame"]).of_words();
        for own in &trial.outcomes {
            let time = own.time_frame.iter().join("");
            table.row([&capitalised(&words_for(own.rank)), &own.measure, &time]);
        }
        document.table(table);
    }
}

/// What a criterion was read as.
fn reading(own: &Criterion) -> String {
    let topics =
        if own.understood { own.topics.iter().join(", ") } else { "not understood".into() };
    capitalised(&chain([topics], own.limits.iter().map(ToString::to_string)).join("; "))
}

/// A table for each run of criteria that belong to one cohort.
fn criteria(document: &mut Document, side: &str, list: &[Criterion]) {
    for run in list.chunk_by(|a, b| a.cohort == b.cohort) {
        let caption = chain([side], run.iter().find_map(|own| own.cohort.as_deref())).join(": ");
        let mut table = Table::new(caption, ["Criterion", "Read as"]).of_words();
        for own in run {
            let mut lines = own.text.lines().map(|line| line.trim().trim_start_matches("- "));
            table.row([lines.join(" • "), reading(own)]);
        }
        document.table(table);
    }
}

/// The report of `registry show`.
pub fn record(shown: &ShownRecord) -> Document {
    let ShownRecord { record, criteria: parsed, .. } = shown;
    let (trial, entry) = (&record.description, &record.registration);
    let mut document = document(record, "Registry record");
    let sizes = sizes(record).map(|(n, label)| figure(n, format!("patients {label}")));
    let status = entry.status.map(|status| figure(capitalised(&words_for(status)), "status"));
    document.figures(chain(status, sizes).collect());
    for paragraph in trial.study.summary.iter().flat_map(|summary| summary.split("\n\n")) {
        document.paragraph(paragraph.to_owned());
    }
    document.table(facts(record));
    treatments(&mut document, record);

    document.heading("Eligibility");
    if parsed.is_empty() {
        document.paragraph("This copy of the record has no criteria.".to_owned());
    } else if !parsed.has_headings {
        let note = "The text has no headings, so each criterion's side is judged from its wording.";
        document.paragraph(note.to_owned());
    }
    criteria(&mut document, "Inclusion", &parsed.inclusion);
    criteria(&mut document, "Exclusion", &parsed.exclusion);
    if !parsed.notes.is_empty() {
        document.paragraph("Text that is no criterion:".to_owned());
        document.list(&parsed.notes);
    }
    record.results.iter().for_each(|own| results::report(&mut document, own));
    if !record.notes.is_empty() {
        document.warnings(&record.notes);
    }
    document
}
