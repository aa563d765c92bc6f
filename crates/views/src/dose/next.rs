//! The advice for a running trial.

use super::{dose_axis, named, verb};
use crate::words::{chance, column, counted, figure, full_column, percent};
use equipoise_dose::OPTIMUS;
use equipoise_dose::conduct::{Decision, DoseState, Next};
use equipoise_report::{Axis, Chart, Document, Series, Stroke, Table, Text};
use equipoise_trial::dose::Design;

fn with_amount(state: &DoseState) -> String {
    state
        .amount
        .as_ref()
        .map_or(state.label.clone(), |amount| format!("{} ({amount})", state.label))
}

fn range([lower, upper]: [f64; 2]) -> String {
    format!("{lower:.2} to {upper:.2}")
}

fn headline(result: &Next, labels: &[String]) -> String {
    let dose = |dose: usize| format!("dose {}", with_amount(&result.doses[dose - 1]));
    match (result.decision, result.next_dose, result.selected_dose) {
        (Decision::Wait, ..) => "Wait for more outcomes.".to_owned(),
        (decision, Some(next), _) | (decision, _, Some(next)) => {
            format!("{} {}.", verb(decision), dose(next))
        }
        _ if result.selected_doses.is_empty() => "Stop, and select no dose.".to_owned(),
        _ => format!("Stop and select {}.", named(&result.selected_doses, labels)),
    }
}

/// What else the team needs to know at once.
fn details(result: &Next, labels: &[String]) -> Vec<String> {
    let one = |dose: usize| named(&[dose], labels);
    let goes_on = result.decision != Decision::Stop && !result.leading_doses.is_empty();
    let sentences = [
        result.next_patients.map(|count| {
            format!("Treat {} before the next decision.", counted(count as usize, "patient"))
        }),
        (result.next_any_of.len() > 1).then(|| {
            format!("The dose was drawn at random from {}.", named(&result.next_any_of, labels))
        }),
        result
            .backfill_dose
            .map(|dose| format!("Meanwhile, a new patient may be backfilled at {}.", one(dose))),
        goes_on.then(|| {
            format!(
                "On the outcomes so far, the design would select {}.",
                named(&result.leading_doses, labels)
            )
        }),
        result.mtd.map(|dose| format!("The estimated MTD is {}.", one(dose))),
    ];
    sentences.into_iter().flatten().collect()
}

fn estimates(result: &Next) -> Table {
    let (doses, is_score) = (&result.doses, result.design == Design::Gboin);
    let of = |heading: &str, value: fn(&DoseState) -> Option<f64>, show: fn(f64) -> String| {
        column(heading, doses.iter().map(value), show)
    };
    let [two, share]: [fn(f64) -> String; 2] = [|own| format!("{own:.2}"), |own| chance(own, 0)];
    let any_pending = doses.iter().any(|own| own.pending > 0);
    let status =
        |own: &DoseState| own.eliminated.then_some("eliminated").or(own.futile.then_some("futile"));
    let columns = vec![
        full_column("Dose", doses, |own| {
            status(own).map_or(with_amount(own), |status| format!("{}, {status}", with_amount(own)))
        }),
        full_column("DLTs / patients", doses, |own| format!("{} / {}", own.dlts, own.patients)),
        column("Pending", doses.iter().map(|own| any_pending.then_some(own.pending)), |own| {
            own.to_string()
        }),
        column("Responses", doses.iter().map(|own| own.responses), |own| own.to_string()),
        of(if is_score { "Mean score" } else { "DLT rate" }, |own| own.estimate.toxicity, two),
        column(
            format!("{} interval", percent(result.level, 0)),
            doses.iter().map(|own| Some([own.estimate.lower?, own.estimate.upper?])),
            range,
        ),
        column(
            "Exact 95% interval",
            doses.iter().map(|own| {
                own.dlt_limits.filter(|limits| {
                    own.responses.is_none() && !is_score && own.estimate.upper != Some(limits[1])
                })
            }),
            range,
        ),
        of("Chance too toxic", |own| own.estimate.chance_too_toxic, share),
        of("Chance on target", |own| own.estimate.chance_on_target, share),
        of("Response rate", |own| own.estimate.response, two),
        of("Utility", |own| own.estimate.utility, two),
        of("Desirability", |own| own.estimate.chance_desirable, |own| format!("{own:.3}")),
    ];
    Table::of_columns("", columns)
}

fn comparison(result: &Next) -> Table {
    let arms = &result.comparison;
    let columns = vec![
        full_column("Dose", arms, |own| {
            with_amount(&result.doses[own.dose - 1]) + if own.open { "" } else { ", closed" }
        }),
        full_column("Patients", arms, |own| own.patients.to_string()),
        full_column("Pending", arms, |own| own.pending.to_string()),
        full_column("DLTs (95% interval of the rate)", arms, |own| {
            format!("{} ({})", own.dlts, range(own.dlt_limits))
        }),
        full_column("Responses (95% interval of the rate)", arms, |own| {
            format!("{} ({})", own.responses, range(own.response_limits))
        }),
        full_column("Utility", arms, |own| format!("{:.2}", own.utility)),
    ];
    Table::of_columns("The randomised patients", columns)
}

fn chart(result: &Next) -> Chart {
    let each = |points: fn(&DoseState) -> Option<Vec<f64>>| -> Vec<(f64, f64)> {
        let at = |own: &DoseState| {
            points(own).into_iter().flatten().map(|y| (own.dose as f64, y)).collect::<Vec<_>>()
        };
        result.doses.iter().flat_map(at).collect()
    };
    let line = |name: &str, points, colour, stroke| Series {
        name: name.to_owned(),
        points,
        colour,
        stroke,
    };
    let doses = result.doses.len();
    let mut series = vec![
        line(
            "Estimated toxicity",
            each(|own| Some(vec![own.estimate.toxicity?])),
            0,
            Stroke::Marked,
        ),
        line(
            "",
            each(|own| Some(vec![own.estimate.lower?, own.estimate.upper?])),
            0,
            Stroke::Whiskers,
        ),
        line(
            "Target",
            vec![(1.0, result.target), (doses as f64, result.target)],
            1,
            Stroke::Dashed,
        ),
        line("Response rate", each(|own| Some(vec![own.estimate.response?])), 2, Stroke::Marked),
    ];
    series.retain(|own| !own.points.is_empty());
    Chart {
        caption: format!("The estimates, with {} intervals of toxicity", percent(result.level, 0)),
        x: dose_axis(doses),
        y: if result.design == Design::Gboin {
            Axis::from_zero("Mean score")
        } else {
            Axis::share("Rate")
        },
        series,
        guides: Vec::new(),
        counts: None,
    }
}

/// The report of `dose next`.
pub fn next(title: Option<&str>, result: &Next) -> Document {
    let as_of = result.as_of.as_ref().map(|date| format!("  ·  as of {date}")).unwrap_or_default();
    let mut document =
        super::document(title, &format!("The next dose by {}{as_of}", result.design));
    let labels: Vec<String> = result.doses.iter().map(|own| own.label.clone()).collect();
    let total = |of: fn(&DoseState) -> u32| result.doses.iter().map(of).sum::<u32>().to_string();
    let (dose, role) = match result.decision {
        Decision::Stop => (named(&result.selected_doses, &labels), "is selected"),
        Decision::Wait => ("wait".to_owned(), "for more outcomes"),
        _ => (named(result.next_dose.as_slice(), &labels), "is next"),
    };
    document.figures(vec![
        figure(crate::words::capitalised(&dose), role),
        figure(total(|own| own.patients), "patients"),
        figure(total(|own| own.dlts), "with a DLT"),
        figure(total(|own| own.pending), "pending"),
    ]);
    document.paragraph(
        Text::default().strong(headline(result, &labels)).plain(format!(" {}", result.reason)),
    );
    document.list(&details(result, &labels));
    document.warnings(&result.warnings);
    document.heading("Estimates");
    document.table(estimates(result));
    document.note(&result.method);
    document.table(comparison(result));
    let is_grid = labels[0].contains('.');
    if !is_grid && result.doses.iter().any(|own| own.estimate.toxicity.is_some()) {
        document.chart(chart(result));
    }
    if !result.selected_doses.is_empty() && result.mtd.is_none() && result.comparison.is_empty() {
        document.note(OPTIMUS);
    }
    document.heading("The design");
    result.protocol.iter().chain(&result.notes).for_each(|text| document.note(text));
    document
}
