//! The predicted curves and effects, for a new trial and for the average one.

use super::{answer, ratio, time};
use crate::words::{chance, full_column, months, percent, stated_percent};
use equipoise_evidence::interval::Interval;
use equipoise_evidence::predict::result::{CurvePoint, Outlook, Prediction};
use equipoise_report::{Axis, Chart, Document, Guide, Series, Stroke, Table};

/// A band and its line, which is dashed after `followed`.
fn banded(name: &str, colour: usize, points: &[(f64, Interval)], followed: f64) -> Vec<Series> {
    let series =
        |name: &str, points, stroke| Series { name: name.to_owned(), points, colour, stroke };
    let outline = (points.iter().map(|(x, y)| (*x, y.upper)))
        .chain(points.iter().rev().map(|(x, y)| (*x, y.lower)));
    let line: Vec<_> = points.iter().map(|(x, y)| (*x, y.estimate)).collect();
    let known = line.partition_point(|point| point.0 <= followed).max(1);
    vec![
        series(name, outline.collect(), Stroke::Band),
        series(name, line[..known].to_vec(), Stroke::Solid),
        series("", line[known - 1..].to_vec(), Stroke::Dashed),
    ]
}

fn charts(document: &mut Document, result: &Prediction) {
    let (Some(followed), Some(last)) = (result.followed_months, result.new_trial.curves.last())
    else {
        return;
    };
    let chart = |caption: &str, y: Axis, series: [Vec<Series>; 2]| Chart {
        caption: format!("{caption} Dashes are extrapolated."),
        x: Axis::from_zero("Months from randomisation"),
        y,
        series: series.concat(),
        guides: vec![Guide { x: followed, label: "Follow-up ends".to_owned() }],
        counts: None,
    };
    let arm = |name: &str, colour: usize, value: fn(&CurvePoint) -> Interval| {
        let points: Vec<_> =
            result.new_trial.curves.iter().map(|point| (point.month, value(point))).collect();
        banded(name, colour, &points, followed)
    };
    document.chart(chart(
        "A new trial's curves, with 95% predictive bands.",
        Axis::share("Free of the event"),
        [
            arm(&result.control, 0, |point| point.control),
            arm(&result.treatment, 1, |point| point.treatment),
        ],
    ));
    let steps = |name: &str, colour: usize, outlook: &Outlook| {
        let ends =
            outlook.periods.iter().skip(1).map(|period| period.from_month).chain([last.month]);
        let corners = outlook.periods.iter().zip(ends).flat_map(|(period, end)| {
            let times = [
                period.from_month,
                followed.clamp(period.from_month, end.max(period.from_month)),
                end,
            ];
            times.map(|time| (time.min(last.month), period.hazard_ratio))
        });
        banded(name, colour, &corners.collect::<Vec<_>>(), followed)
    };
    if result.new_trial.periods.len() > 1 {
        document.chart(chart(
            "The hazard ratio over time, with 95% bands.",
            Axis::ratio("Hazard ratio"),
            [
                steps("The average trial", 2, &result.average),
                steps("A new trial", 1, &result.new_trial),
            ],
        ));
    }
}

pub fn add(document: &mut Document, result: &Prediction) {
    document.heading("A new trial, and the average one");
    document.paragraph(
        "The average says what is known of the treatment. A new trial also has its own patients \
         and conduct, so its interval is wider, and that is the one to plan on.",
    );
    let mut table = Table::new("Times are in months", ["", "A new trial", "The average trial"]);
    let mut row = |name: String, cell: &dyn Fn(&Outlook) -> Option<String>| {
        if let [Some(new), Some(average)] = [&result.new_trial, &result.average].map(cell) {
            table.row([name, new, average]);
        }
    };
    let horizon = result.horizon_months.map_or(String::new(), months);
    row("Hazard ratio".to_owned(), &|of| Some(ratio(of.effect.hazard_ratio)));
    row("Chance of benefit".to_owned(), &|of| Some(chance(of.effect.probability_of_benefit, 0)));
    row(format!("Median, {}", result.control), &|of| of.control_median.map(time));
    row(format!("Median, {}", result.treatment), &|of| of.treatment_median.map(time));
    row("Difference in medians".to_owned(), &|of| of.effect.median_difference.map(time));
    row(format!("Chance of {}", answer::gain(result)), &|of| {
        of.effect.probability_of_gain.map(|p| chance(p, 0))
    });
    row(format!("Difference in RMST to {horizon}"), &|of| of.rmst_difference.map(time));
    if result.new_trial.median_extrapolated.is_some_and(|chance| chance >= 0.005) {
        row("Chance that a median is extrapolated".to_owned(), &|of| {
            of.median_extrapolated.map(|p| percent(p, 0))
        });
    }
    document.table(table);
    charts(document, result);
}

pub fn robust_prior(document: &mut Document, result: &Prediction) {
    let Some(prior) = &result.robust_control else { return };
    document.heading("A prior for the control arm");
    document.paragraph(format!(
        "The past trials are worth {:.1} events, or {:.0} patients, in a new arm of {}. That is \
         with a vague component, by which the prior gives way if the new arm surprises; without \
         it they are worth {:.1} events.",
        prior.effective_events,
        prior.effective_patients,
        result.control,
        prior.effective_events_if_not_robust
    ));
    let (parts, last) = (&prior.components, prior.components.len());
    let name = |number: usize| if number == last { "Vague".to_owned() } else { number.to_string() };
    document.table(Table::of_columns(
        format!(
            "A normal mixture for the log of the events a month, up to {}",
            months(prior.horizon_months)
        ),
        vec![
            full_column("Component", 1..=last, name),
            full_column("Weight", parts, |part| stated_percent(part.weight)),
            full_column("Mean", parts, |part| format!("{:.3}", part.mean)),
            full_column("SD", parts, |part| format!("{:.3}", part.sd)),
        ],
    ));
}
