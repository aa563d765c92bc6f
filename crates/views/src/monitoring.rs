//! The report of a look at a running trial.

use crate::words::{
    self, chance, column, count, estimate, full_column, look_name, p_value, percent, scale_heading,
    scale_name, short,
};
use equipoise_design::monitor::{Decision, Inference, Monitoring, NextLook};
use equipoise_report::{Axis, Chart, Document, Series, Stroke, Table, Text};
use equipoise_trial::Trial;

/// The report of one look.
pub fn monitoring(trial: &Trial, result: &Monitoring) -> Document {
    let mut document = words::document(trial, &format!("Monitoring of {}", result.endpoint));
    document.heading("Decision");
    document.paragraph(decision(result));
    if let Some(inference) = &result.inference {
        document.paragraph(adjusted(result, inference));
    }
    if let Some(next) = &result.next_look {
        document.paragraph(forecast(result, next));
    }
    document.warnings(&result.warnings);
    if !result.efficacy_z.is_empty() {
        bounds(&mut document, result);
    }
    if let Some((conditional, predictive)) = result.conditional_power.zip(result.predictive_power) {
        let rows = [
            ("Conditional power, if the design's assumptions hold", Some(conditional.as_planned)),
            ("Conditional power, if the trend so far is the truth", Some(conditional.on_trend)),
            ("Conditional power, if the null hypothesis is true", Some(conditional.under_null)),
            ("Predictive power, from a flat prior", Some(predictive.flat_prior)),
            ("Predictive power, from the design's prior", predictive.design_prior),
        ];
        let mut table =
            Table::new("The chance of a rejection at a later look", ["Measure", "Chance"]);
        rows.into_iter()
            .filter_map(|(name, power)| Some([name.to_owned(), chance(power?, 1)]))
            .for_each(|row| table.row(row));
        document.heading("Outlook");
        document.table(table);
    }
    document.note(format!("Made by Equipoise {}.", env!("CARGO_PKG_VERSION")));
    document
}

fn decision(result: &Monitoring) -> Text {
    let k = result.inference.as_ref().map_or(result.look, |inference| inference.look) - 1;
    let bound = result
        .efficacy_z
        .get(k)
        .copied()
        .flatten()
        .zip(result.nominal_p_one_sided.get(k).copied().flatten());
    let bound = bound.map(|(z, p)| {
        format!(
            "The efficacy bound at look {} is z = {z:.3} (one-sided p = {}).",
            k + 1,
            p_value(p)
        )
    });
    let seen = result.observed.iter().rfind(|seen| seen.look <= k + 1).map(|seen| {
        match (seen.z, seen.estimate) {
            (Some(z), _) => format!("The observed z is {z:.3}."),
            (None, rate) => format!("The observed rate is {}.", percent(rate.unwrap_or(0.0), 1)),
        }
    });
    let facts: String =
        [bound, seen].into_iter().flatten().map(|fact| format!(" {fact}")).collect();
    let margin = result.noninferiority_margin.map(|margin| {
        format!(
            " Each z and p is against the margin of {}.",
            estimate(result.estimate_scale, margin)
        )
    });
    let facts = facts + margin.as_deref().unwrap_or("");
    let verdict = match result.decision {
        Some(Decision::Reject) if margin.is_some() => {
            "Reject the null hypothesis: non-inferiority is shown."
        }
        Some(Decision::Reject) => "Reject the null hypothesis: benefit is shown.",
        Some(Decision::RejectForHarm) => "Reject the null hypothesis, in the direction of harm.",
        Some(Decision::StopForFutility) => "The futility rule is met.",
        Some(Decision::Continue) => "Continue the trial.",
        Some(Decision::NotRejected) => "The null hypothesis is not rejected.",
        None => {
            return Text::from(
                format!("{} No result was given, so there is no decision.", facts.trim())
                    .trim_start(),
            );
        }
    };
    Text::default().strong(verdict).plain(facts)
}

fn adjusted(result: &Monitoring, inference: &Inference) -> String {
    let show = |value: Option<f64>| value.map(|value| estimate(result.estimate_scale, value));
    let p = format!(
        "By the stagewise ordering, which allows for earlier looks, the one-sided p-value is {} \
         (two-sided {}).",
        p_value(inference.p_one_sided),
        p_value(inference.p_value)
    );
    match (
        result.estimate_scale,
        show(inference.estimate),
        show(inference.lower),
        show(inference.upper),
    ) {
        (Some(scale), Some(middle), Some(lower), Some(upper)) => format!(
            "{p} The median-unbiased {} is {middle} ({}% confidence interval {lower} to {upper}).",
            scale_name(scale),
            short(100.0 * inference.level, 2)
        ),
        _ => p,
    }
}

fn forecast(result: &Monitoring, next: &NextLook) -> String {
    let unit = if result.events.is_empty() { "patients" } else { "events" };
    let when = |date: &Option<String>, month: Option<f64>| {
        date.clone().or(month.map(|month| format!("month {month:.1}")))
    };
    let Some(middle) = when(&next.date, next.month) else {
        return format!(
            "At the pace so far, the {} {unit} of the next look are not expected ever to come.",
            count(next.after)
        );
    };
    let range = when(&next.earliest_date, next.earliest_month).map_or(String::new(), |earliest| {
        let latest = when(&next.latest_date, next.latest_month).unwrap_or("never".to_owned());
        format!(" (90% range: {earliest} to {})", latest.trim_start_matches("month "))
    });
    let fitted = [("a hazard", next.hazard_factor), ("enrolment", next.accrual_factor)];
    let fitted =
        words::series(fitted.into_iter().filter_map(|(what, factor)| {
            Some(format!("{what} {:.2} times that planned", factor?))
        }));
    let basis = if fitted.is_empty() {
        " This follows the plan's pace.".to_owned()
    } else {
        format!(" The data so far fit {fitted}.")
    };
    format!(
        "The next look, at {} {unit}, is expected around {middle}{range}.{basis}",
        count(next.after)
    )
}

fn bounds(document: &mut Document, result: &Monitoring) {
    let (looks, scale) = (result.efficacy_z.len(), result.estimate_scale);
    let z = |z: f64| format!("{z:.3}");
    let name = |k: usize| {
        format!("{}{}", look_name(k, looks), if k < result.look { "" } else { " (to come)" })
    };
    let columns = vec![
        full_column("Look", 0..looks, name),
        full_column("Events", result.events.iter().copied(), count),
        full_column("Patients", result.patients_analysed.iter().copied(), count),
        full_column("Spending time", &result.spending_time, |&time| percent(time, 1)),
        full_column("Alpha spent", &result.alpha_spent, |alpha| format!("{alpha:.5}")),
        column("Efficacy z", result.efficacy_z.iter().copied(), z),
        column("p", result.nominal_p_one_sided.iter().copied(), p_value),
        column(
            format!("Efficacy {}", scale_heading(scale)),
            result.efficacy_effect.iter().copied(),
            |x| estimate(scale, x),
        ),
        column("Futility z", result.futility_z.iter().copied(), z),
    ];
    document.heading("Bounds");
    document.table(Table::of_columns(
        format!("At one-sided alpha {}", short(result.alpha_one_sided, 6)),
        columns,
    ));
    let seen = &result.observed;
    let columns = vec![
        full_column("Look", seen, |seen| name(seen.look - 1)),
        column("z", seen.iter().map(|seen| seen.z), z),
        column(
            format!("Observed {}", scale_heading(scale)),
            seen.iter().map(|seen| seen.estimate),
            |x| estimate(scale, x),
        ),
        column(
            "Repeated confidence interval",
            seen.iter().map(|seen| Some([seen.repeated_lower?, seen.repeated_upper?])),
            |ends| ends.map(|x| estimate(scale, x)).join(" to "),
        ),
    ];
    document.table(Table::of_columns("Results so far", columns));

    let counts = if result.events.is_empty() { &result.patients_analysed } else { &result.events };
    let observed = (1..=looks)
        .map(|look| seen.iter().find(|seen| seen.look == look).and_then(|seen| seen.z))
        .collect();
    let line = |(name, values, colour): (&str, &Vec<Option<f64>>, usize)| {
        let points: Vec<_> =
            counts.iter().zip(values).filter_map(|(&n, z)| Some((n as f64, (*z)?))).collect();
        (!points.is_empty()).then(|| Series {
            name: name.to_owned(),
            points,
            colour,
            stroke: Stroke::Marked,
        })
    };
    let lines = [
        ("Efficacy", &result.efficacy_z, 0),
        ("Futility", &result.futility_z, 1),
        ("Observed", &observed, 6),
    ];
    document.chart(Chart {
        caption: "The trial against its bounds".to_owned(),
        x: Axis::from_zero(if result.events.is_empty() { "Patients" } else { "Events" }),
        y: Axis::from_zero("z (positive means benefit)"),
        series: lines.into_iter().filter_map(line).collect(),
        guides: Vec::new(),
        counts: None,
    });
}
