//! A design, set out for a protocol.

use super::{decision_tables, named, simulation, verb};
use crate::words::{Column, column, figure, full_column};
use equipoise_dose::tables::{DoseTables, Pathway};
use equipoise_report::{Document, Table};

fn pathways(result: &DoseTables) -> Table {
    let (paths, labels) = (&result.pathways, &result.labels);
    let longest = paths.iter().map(|path| path.cohorts.len()).max().unwrap_or(0);
    let cohort = |at: usize| -> Column {
        let cells = paths.iter().map(|path| path.cohorts.get(at));
        column(format!("Cohort {}", at + 1), cells, |own| {
            format!("{} {}", labels[own.dose - 1], own.outcomes)
        })
    };
    let then = |path: &Pathway| {
        let doses = match path.next_any_of.is_empty() {
            true => named(&path.selected_doses, labels),
            false => {
                named(&path.next_any_of, labels).replace("doses", "dose").replace(" and ", " or ")
            }
        };
        format!("{} {doses}", verb(path.decision))
    };
    let lowest_eliminated = paths.iter().map(|path| path.eliminated.first());
    let last = [
        full_column("Then", paths, then),
        column("Eliminated from", lowest_eliminated, |dose| named(&[*dose], labels)),
    ];
    Table::of_columns("", (0..longest).map(cohort).chain(last).collect()).of_words()
}

/// The report of `dose table`, whose pathways go on from the outcomes `so_far`.
pub fn tables(
    title: Option<&str>,
    so_far: Option<&str>,
    result: &DoseTables,
    seed: Option<u64>,
) -> Document {
    let mut document = super::document(title, &format!("The {} design", result.design));
    if let Some(own) = &result.boundaries {
        let each = [
            (Some(own.escalate), "escalation boundary"),
            (Some(own.deescalate), "de-escalation boundary"),
            (own.response, "response boundary"),
        ];
        document.figures(
            each.into_iter()
                .filter_map(|(value, name)| Some(figure(format!("{:.3}", value?), name)))
                .collect(),
        );
    }
    document.warnings(&result.warnings);
    decision_tables::add(&mut document, result);
    document.heading("Protocol section");
    document.quote(&result.protocol);
    result.optimus.into_iter().for_each(|text| document.note(text));
    if let Some(characteristics) = &result.simulation {
        document.heading("Operating characteristics");
        simulation::add(&mut document, characteristics, true, seed);
    }
    if !result.pathways.is_empty() {
        document.heading("Dose transition pathways");
        let from = so_far.map_or("the start of the trial".to_owned(), |own| format!("\"{own}\""));
        let key = match result
            .pathways
            .iter()
            .flat_map(|own| &own.cohorts)
            .any(|own| own.outcomes.starts_with('['))
        {
            true => {
                "its patients' worst grades, each standing for the higher ones of the same score"
            }
            false
                if result.efficacy.is_empty()
                    && result.design != equipoise_trial::dose::Design::EffTox =>
            {
                "a letter for each patient: T for a DLT, N for none"
            }
            false => {
                "a letter for each patient: T for a DLT, E for a response, B for both, N for neither"
            }
        };
        document.paragraph(format!("Every way in which the next cohorts may go, from {from}. A cohort is its dose and {key}."));
        document.table(pathways(result));
    }
    document
}
