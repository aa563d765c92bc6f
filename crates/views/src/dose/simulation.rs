//! The operating characteristics of phase I designs.

use super::{along_doses, dose_axis, named};
use crate::words::{column, count, full_column, percent, seed_note, series, short};
use equipoise_dose::simulate::{Characteristics, DesignCharacteristics, DoseSimulation, Headline};
use equipoise_report::{Axis, Chart, Document, Series, Stroke, Table, Text};
use itertools::Itertools;

/// With more scenarios than this, only the JSON has each one's doses.
const MOST_IN_DETAIL: usize = 12;
const MOST_COLUMNS: usize = 8;
const MOST_LINES: usize = 7;

/// A row of figures for each name.
fn headlines(caption: &str, first: &str, rows: &[(String, Headline)]) -> Table {
    let of = |heading: &str, value: fn(&Headline) -> f64, show: fn(f64) -> String| {
        full_column(heading, rows, |own| show(value(&own.1)))
    };
    let [share, mean]: [fn(f64) -> String; 2] = [|own| percent(own, 1), |own| format!("{own:.1}")];
    let backfills = rows.iter().any(|own| own.1.patients_backfilled > 0.0);
    let columns = vec![
        full_column(first, rows, |own| own.0.clone()),
        of("Correct selection", |own| own.correct_selection, share),
        of("Overdose selected", |own| own.overdose_selection, share),
        of("Stopped early", |own| own.stopped_early, share),
        of("No dose selected", |own| own.no_selection, share),
        of("Patients", |own| own.expected_patients, mean),
        of("Patients overdosed", |own| own.patients_overdosed, mean),
        column(
            "Back-filled",
            rows.iter().map(|own| backfills.then_some(own.1.patients_backfilled)),
            mean,
        ),
        of("Months", |own| own.expected_months, mean),
    ];
    Table::of_columns(caption, columns)
}

/// One scenario, dose by dose.
fn by_dose(document: &mut Document, result: &DoseSimulation, at: usize) {
    let (scenario, first) = (&result.scenarios[at], &result.designs[0].scenarios[at]);
    let rates =
        |rates: &[f64]| rates.iter().map(|&rate| short(rate, 3).to_string()).collect::<Vec<_>>();
    let scored = result
        .designs
        .iter()
        .map(|own| &own.scenarios[at].true_toxicity)
        .find(|own| **own != scenario.dlt);
    let truths = [
        ("True DLT rate", Some(&scenario.dlt)),
        ("True mean score", scored),
        ("True response rate", scenario.response.as_ref()),
    ];
    let mut rows: Vec<(String, Vec<String>)> =
        truths.into_iter().filter_map(|(name, own)| Some((name.to_owned(), rates(own?)))).collect();
    for design in &result.designs {
        let own = &design.scenarios[at];
        let share = |(dose, &share): (usize, &f64)| {
            percent(share, 1) + if own.correct_doses.contains(&(dose + 1)) { "*" } else { "" }
        };
        rows.push((
            format!("{}: selected", design.design),
            own.selection.iter().enumerate().map(share).collect(),
        ));
        rows.push((
            format!("{}: patients", design.design),
            own.patients.iter().map(|mean| format!("{mean:.1}")).collect(),
        ));
    }
    let caption =
        format!("{} (right: {})", scenario.name, named(&first.correct_doses, &result.labels));
    // A grid is shown a level of drug A at a time.
    let row_of_grid = result.labels.iter().filter(|label| label.starts_with("1.")).count();
    let width = if row_of_grid > 1 {
        row_of_grid
    } else {
        result.labels.len().div_ceil(result.labels.len().div_ceil(MOST_COLUMNS))
    };
    for (part, labels) in result.labels.chunks(width).enumerate() {
        let header = ["Dose"].into_iter().chain(labels.iter().map(String::as_str));
        let mut table = Table::new(if part == 0 { &caption } else { "" }, header);
        rows.iter().for_each(|(name, cells)| {
            table.row([name].into_iter().chain(cells.iter().skip(part * width)))
        });
        document.table(table);
    }
}

fn chart(result: &DoseSimulation) -> Option<Chart> {
    let (x, y, caption, values): (_, _, _, fn(&DesignCharacteristics) -> Vec<f64>) =
        match result.scenarios.len() {
            1 if result.labels[0].contains('.') => return None,
            1 => (
                dose_axis(result.labels.len()),
                "Trials that select the dose",
                "The selected dose",
                |own| own.scenarios[0].selection.clone(),
            ),
            scenarios => (
                Axis { label: "Scenario, in the order listed".to_owned(), ..dose_axis(scenarios) },
                "Trials that select rightly",
                "Correct selection",
                |own| own.scenarios.iter().map(|own| own.headline.correct_selection).collect(),
            ),
        };
    let line = |(colour, own): (usize, &DesignCharacteristics)| Series {
        name: own.design.to_string(),
        points: along_doses(values(own)),
        colour,
        stroke: Stroke::Marked,
    };
    let series = result.designs.iter().enumerate().map(line).collect();
    let fits = result.designs.len() <= MOST_LINES && result.scenarios.len() <= MOST_IN_DETAIL;
    fits.then(|| Chart {
        caption: caption.to_owned(),
        x,
        y: Axis::share(y),
        series,
        guides: Vec::new(),
        counts: None,
    })
}

fn method(result: &DoseSimulation) -> String {
    let (exact, simulated): (Vec<_>, Vec<_>) =
        result.designs.iter().partition(|own| own.trials.is_none());
    let names = |designs: &[&DesignCharacteristics]| series(designs.iter().map(|own| own.design));
    let errors = simulated
        .iter()
        .flat_map(|own| &own.scenarios)
        .map(|own: &Characteristics| own.correct_selection_se);
    let sentences = [
        (!exact.is_empty()).then(|| {
            format!("The figures of {} are exact: every path was enumerated.", names(&exact))
        }),
        simulated.first().and_then(|own| own.trials).map(|trials| {
            format!(
                "The figures of {} come from {} simulated trials in each scenario{}. A correct \
                 selection has a standard error of at most {:.1} points.",
                names(&simulated),
                count(trials),
                if simulated.len() > 1 { ", with the same patients for each design" } else { "" },
                100.0 * errors.fold(0.0, f64::max)
            )
        }),
    ];
    sentences.into_iter().flatten().join(" ")
}

/// The comparison of designs, and with `in_detail` each scenario dose by dose.
pub(super) fn add(
    document: &mut Document,
    result: &DoseSimulation,
    in_detail: bool,
    seed: Option<u64>,
) {
    let (designs, scenarios) = (&result.designs, &result.scenarios);
    let means: Vec<_> = designs.iter().map(|own| (own.design.to_string(), own.mean)).collect();
    let caption = if scenarios.len() > 1 {
        format!("The mean of {} scenarios", scenarios.len())
    } else {
        String::new()
    };
    document.table(headlines(&caption, "Design", &means));
    document.note(method(result));
    if let Some(chart) = chart(result) {
        document.chart(chart);
    }
    let is_listed = (2..=MOST_IN_DETAIL).contains(&scenarios.len());
    for design in designs.iter().filter(|_| is_listed).take(if in_detail { usize::MAX } else { 1 })
    {
        let rows: Vec<_> = scenarios
            .iter()
            .zip(&design.scenarios)
            .map(|(truth, own)| (truth.name.clone(), own.headline))
            .collect();
        document.table(headlines(
            &format!("{} in each scenario", design.design),
            "Scenario",
            &rows,
        ));
    }
    if in_detail && scenarios.len() <= MOST_IN_DETAIL {
        document.heading("Dose by dose");
        (0..scenarios.len()).for_each(|at| by_dose(document, result, at));
        document.note("* marks a right dose. Patients are the mean number treated.");
    }
    document.note(
        "The right MTD is the dose nearest the target, or none if the lowest is over it by more \
         than 0.1. The right optimal dose is the best of those that are safe and active enough, by \
         the design's own measure. An overdose is over the target, and is no MTD.",
    );
    document.note(result.assumptions.join(" "));
    seed.into_iter().for_each(|seed| document.note(seed_note(seed)));
}

/// The report of `dose simulate`.
pub fn simulation(title: Option<&str>, result: &DoseSimulation, seed: Option<u64>) -> Document {
    let mut document = super::document(title, "Operating characteristics");
    let by = |of: fn(&Headline) -> f64| {
        result.designs.iter().rev().max_by(|a, b| of(&a.mean).total_cmp(&of(&b.mean)))
    };
    if let (Some(surest), Some(safest)) =
        (by(|own| own.correct_selection), by(|own| -own.patients_overdosed))
    {
        let several = result.designs.len() > 1;
        let text = Text::from(format!(
            "{} selects rightly {}in ",
            surest.design,
            if several { "most often, " } else { "" }
        ))
        .strong(percent(surest.mean.correct_selection, 1))
        .plain(match several {
            true => format!(" of trials. {} overdoses the fewest patients, ", safest.design),
            false => " of trials, and overdoses ".to_owned(),
        })
        .strong(format!(
            "{:.1} of {:.1}",
            safest.mean.patients_overdosed, safest.mean.expected_patients
        ));
        document.paragraph(text.plain(if several {
            " on average."
        } else {
            " patients on average."
        }));
    }
    document.warnings(&result.warnings);
    add(&mut document, result, true, seed);
    document
}
