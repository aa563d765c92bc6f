//! What a new trial is predicted to show, and how large it must be.

use super::{ratio, time};
use crate::words::{chance, count, figure, months, short};
use equipoise_evidence::file::SizedOn;
use equipoise_evidence::interval::Interval;
use equipoise_evidence::predict::result::{NextTrial, Outlook, Prediction};
use equipoise_report::{Document, Text};

/// The gain that counts, in words.
pub fn gain(result: &Prediction) -> String {
    result
        .gain_months
        .map_or("a longer median".to_owned(), |gain| format!("gaining {} or more", months(gain)))
}

/// The difference in medians and the chance of the gain, unless they are mostly extrapolated.
fn medians(result: &Prediction) -> Option<(Interval, f64)> {
    let Outlook { effect, median_extrapolated, .. } = &result.new_trial;
    let is_seen = median_extrapolated.is_none_or(|chance| chance <= 0.5) || result.anchor.is_none();
    effect.median_difference.zip(effect.probability_of_gain).filter(|_| is_seen)
}

fn effect(result: &Prediction) -> Text {
    let effect = &result.new_trial.effect;
    let population = if result.adjusted_for.is_empty() {
        "like the past ones"
    } else {
        "in the target population"
    };
    let mut text = Text::from(format!(
        "In a new trial {population}, {} against {} has a predicted hazard ratio of ",
        result.treatment, result.control
    ))
    .strong(ratio(effect.hazard_ratio))
    .plain(format!(", with a {} chance of benefit.", chance(effect.probability_of_benefit, 0)));
    if let Some((difference, probability)) = medians(result) {
        text = (text.plain(" The difference in medians is ").strong(time(difference)))
            .plain(format!(" months, and the chance of {} is ", gain(result)))
            .strong(chance(probability, 0))
            .plain(".");
    } else if let Some((difference, horizon)) =
        result.new_trial.rmst_difference.zip(result.horizon_months)
    {
        text = text
            .plain(format!(" The difference in RMST to {} is ", months(horizon)))
            .strong(time(difference))
            .plain(" months; a median lies after the follow-up.");
    }
    text.plain(" Intervals hold 95%.")
}

fn size(result: &Prediction, next: &NextTrial) -> Text {
    let events =
        next.events.map_or(String::new(), |events| format!(" and {} events", count(events)));
    let effect = match (next.sized_on, result.gain_months) {
        (SizedOn::Gain, Some(gain)) => format!("a gain of {}", months(gain)),
        _ => "the predicted effect".to_owned(),
    };
    let length = next.months.map_or(String::new(), |time| format!(", over {time:.0} months"));
    let mut text =
        Text::from(format!("To detect {effect} with {} power takes ", chance(next.power, 0)))
            .strong(format!("{} patients{events}", count(next.patients)))
            .plain(format!("{length} ({} power by simulation).", chance(next.simulated_power, 1)));
    if let Some(assurance) = next.assurance {
        text = (text
            .plain(" Over all that the evidence allows, its chance of success (assurance) is "))
        .strong(chance(assurance, 0))
        .plain(".");
    }
    text.plain(" With --out, its trial file is trial.toml.")
}

pub fn add(document: &mut Document, result: &Prediction) {
    let (effect, next) = (&result.new_trial.effect, result.next_trial.as_ref());
    let figures = [
        medians(result).map(|(gain, _)| {
            figure(format!("{:+.1}", short(gain.estimate, 1)), "months on the median")
        }),
        medians(result).map(|(_, p)| figure(chance(p, 0), format!("chance of {}", gain(result)))),
        Some(figure(format!("{:.2}", effect.hazard_ratio.estimate), "hazard ratio")),
        next.map(|next| figure(count(next.patients), "patients")),
        next.and_then(|next| next.assurance).map(|p| figure(chance(p, 0), "assurance")),
    ];
    document.heading("Prediction");
    document.figures(figures.into_iter().flatten().collect());
    document.paragraph(self::effect(result));
    match (next, &result.no_next_trial) {
        (Some(next), _) => document.paragraph(size(result, next)),
        (None, Some(reason)) => document.paragraph(reason),
        (None, None) => {}
    }
    document.warnings(&result.warnings);
}
