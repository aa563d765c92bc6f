//! The reports of a programme, for a governance committee: the recommendation, the reason, and what
//! would change it come first.

mod decision;
mod nomination;

pub use decision::decision;
pub use nomination::nomination;

use crate::words::{capitalised, chance, count};
use equipoise_programme::record::Entry;
use equipoise_programme::{Chances, Effect, NextPhase, Programme, Unit};
use equipoise_report::{Document, ForestRow, Table, Text};
use itertools::Itertools;

fn opening(programme: &Programme, subtitle: &str, reason: &str) -> Document {
    let mut document =
        Document::new(programme.title.as_deref().unwrap_or("Development programme"), subtitle);
    let (first, rest) =
        reason.split_once(". ").map_or((reason, ""), |own| (&reason[..=own.0.len()], own.1));
    document.paragraph(Text::default().strong(first).plain(format!(" {rest}")));
    document
}

fn changes(document: &mut Document, changes: &[String], warnings: &[String]) {
    document.warnings(warnings);
    document.heading("What would change it");
    document.list(changes);
}

fn money(amount: f64) -> String {
    format!("{}{}", if amount <= -0.5 { "-" } else { "" }, count(amount.abs().round() as u64))
}

/// What an effect is multiplied by in a chart, and the name of that unit.
fn plotted(unit: Unit) -> (f64, &'static str) {
    if unit == Unit::Risk { (100.0, ", in points") } else { (1.0, "") }
}

fn forest_row(label: &str, own: Effect, unit: Unit, strong: bool) -> ForestRow {
    let scale = plotted(unit).0;
    let (centre, interval) =
        (Some([scale * own.estimate; 2]), Some([scale * own.lower, scale * own.upper]));
    ForestRow {
        label: label.to_owned(),
        centre,
        interval,
        text: own.words(unit).replace(" points", ""),
        strong,
    }
}

fn chances(caption: &str, what: &str, unit: Unit, all: &[Chances]) -> Table {
    let mut table =
        Table::new(caption, [&format!("If the true {what} is"), "Go", "Consider", "Stop"]);
    for own in all {
        table.row([
            unit.words(own.truth),
            chance(own.go, 1),
            chance(own.consider, 1),
            chance(own.stop, 1),
        ]);
    }
    table
}

fn next_phase(document: &mut Document, programme: &Programme, next: &NextPhase) {
    let unit = programme.efficacy.unit();
    document.heading(format!("Phase {}", next.phase));
    let powers = [
        next.efficacy_power.map(|own| {
            format!(
                "It has a {} chance of a go if the benefit is the target, {}.",
                chance(own, 0),
                unit.words(programme.efficacy.target())
            )
        }),
        next.safety_power.map(|own| {
            format!(
                "It has a {} chance of passing on safety if there is no excess of harm.",
                chance(own, 0)
            )
        }),
        next.budget_left.map(|own| {
            format!("It costs {}, which leaves {} of the budget.", money(next.cost), money(own))
        }),
    ];
    document.paragraph(format!(
        "It needs {} patients, and its endpoint is {}. {} --out writes it as trial.toml.",
        count(next.patients),
        next.endpoint,
        powers.into_iter().flatten().join(" ")
    ));
    if let (Some(assurance), Some(naive), Some(benefit)) =
        (next.assurance, next.undiscounted_assurance, next.discounted_benefit)
    {
        document.paragraph(Text::default().strong(format!("Its assurance, the chance of a go on efficacy, is {}. ", chance(assurance, 0))).plain(format!(
            "A result that is carried forward because it looked good is likely to be overstated, so the \
             benefit is discounted to {}, as past trials suggest. With no discount it would be {}.",
            unit.words(benefit),
            chance(naive, 0)
        )));
    }
    if !next.chances.is_empty() {
        document.table(chances(
            "What its rule on efficacy will do",
            "benefit",
            unit,
            &next.chances,
        ));
    }
}

fn record(document: &mut Document, entries: &[Entry]) {
    document.heading("The record");
    let mut table = Table::new(
        "Every decision so far",
        ["Date", "After", "Recommendation", "Evidence, with its SHA-256"],
    )
    .of_words();
    for own in entries {
        let stage =
            if own.phase == 0 { "The extract".to_owned() } else { format!("Phase {}", own.phase) };
        let amended =
            own.stamp.amendment.as_ref().map(|why| format!(". The rules were amended: {why}"));
        let name = own.candidate.as_ref().map(|name| format!(": {name}"));
        let evidence = own
            .stamp
            .evidence
            .iter()
            .map(|own| format!("{} ({:.8})", own.file, own.sha256))
            .join(", ");
        let what = capitalised(&own.recommendation)
            + &name.unwrap_or_default()
            + &amended.unwrap_or_default();
        table.row([own.stamp.date.clone(), stage, what, evidence]);
    }
    document.table(table);
}
