//! A risk model's card.

use super::many;
use super::risk::probability;
use crate::words::{capitalised, column, count, full_column};
use equipoise_report::{Axis, Chart, Document, Series, Stroke, Table};
use equipoise_risk::metrics::Estimate;
use equipoise_risk::{Card, Evaluation, RiskCard};
use equipoise_trial::wording::words_for;
use itertools::Itertools;

fn interval(own: Estimate) -> String {
    format!("{:.2} ({:.2} to {:.2})", own.estimate, own.lower, own.upper)
}

fn evaluations(
    document: &mut Document,
    card: &Card,
    caption: &str,
    pick: impl Fn(&RiskCard) -> &Option<Evaluation>,
) {
    let tested = card.risks.iter().filter_map(|(risk, own)| Some((risk, pick(own).as_ref()?)));
    let (risks, tests): (Vec<_>, Vec<_>) = tested.unzip();
    let tests = || tests.iter();
    let columns = vec![
        full_column("Risk", &risks, |risk| risk.name().to_owned()),
        full_column("Trials", tests(), |own| count(own.counts.trials as u64)),
        column("Prevalence", tests().map(|own| own.counts.prevalence), probability),
        full_column("Predicted", tests(), |own| probability(own.calibration.mean_predicted)),
        column("Slope", tests().map(|own| own.calibration.slope), |own| format!("{own:.2}")),
        column("ROC-AUC", tests().map(|own| own.roc_auc), interval),
        column("PR-AUC", tests().map(|own| own.pr_auc), interval),
    ];
    if !risks.is_empty() {
        document.table(Table::of_columns(caption, columns));
    }
}

fn calibration(card: &Card) -> Option<Chart> {
    let learnt = card.risks.iter().filter(|(_, own)| own.why_base_rate.is_none());
    let lines = learnt.enumerate().filter_map(|(colour, (risk, own))| {
        let bins = own.test.as_ref()?.calibration.bins.iter();
        let points = bins.map(|bin| (bin.predicted, bin.observed.estimate)).collect();
        Some(Series { name: risk.name().to_owned(), points, colour, stroke: Stroke::Marked })
    });
    let mut series = lines.collect_vec();
    let (points, colour) = (vec![(0.0, 0.0), (1.0, 1.0)], series.last()?.colour + 1);
    series.push(Series { name: String::new(), points, colour, stroke: Stroke::Dashed });
    let (x, y) = (Axis::share("Predicted"), Axis::share("Observed"));
    let caption = "Calibration on the test trials".to_owned();
    Some(Chart { caption, x, y, series, guides: Vec::new(), counts: None })
}

pub(super) fn report(document: &mut Document, card: &Card) {
    document.paragraph(format!(
        "Equipoise {} fitted it to {} out of {}, with seed {}. It knows {}.",
        card.version,
        many(card.training_trials, "interventional trial"),
        many(card.records, "record"),
        card.seed,
        many(card.terms, "term")
    ));
    let cards = || card.risks.iter().map(|own| own.1);
    let checks = || cards().map(|own| own.validation.as_ref());
    let columns = vec![
        full_column("Risk", card.risks.iter(), |own| own.0.name().to_owned()),
        full_column("Trials", cards(), |own| count(own.training.trials as u64)),
        full_column("Cases", cards(), |own| count(own.training.cases as u64)),
        column("Linear", checks(), |own| format!("{:.3}", own.linear)),
        column("Trees", checks(), |own| format!("{:.3}", own.trees)),
        column("Blend", checks(), |own| format!("{:.3}", own.blend)),
        full_column("Used", cards(), |own| match (&own.why_base_rate, &own.validation) {
            (None, Some(validation)) => capitalised(&words_for(validation.ships)),
            _ => "Base rate".to_owned(),
        }),
    ];
    document.table(Table::of_columns("Training, and ROC-AUC on its validation part", columns));
    let unlearnt = card.risks.iter().filter_map(|(risk, own)| {
        Some(format!("{}. {}", risk.name(), own.why_base_rate.as_ref()?))
    });
    document.list(&unlearnt.collect_vec());
    evaluations(document, card, "Test: later trials, with 95% intervals", |own| &own.test);
    calibration(card).into_iter().for_each(|chart| document.chart(chart));
    evaluations(document, card, "Every test trial, older ones too", |own| &own.whole_test);
    evaluations(document, card, "Test trials cut to an outline", |own| &own.outline_test);
    evaluations(document, card, "Prospective: recorded while open", |own| &own.prospective);
    document.note(
        "Guessing gives a ROC-AUC of 0.5, and a PR-AUC equal to the prevalence. A calibration slope \
         under 1 means that the predictions are too far apart, and over 1 too close together.",
    );
    document.heading("Limits");
    document.list(&card.limits);
}

/// The report of `registry risk --card`.
pub fn card(card: &Card) -> Document {
    let mut document = Document::new("Risk model", "Model card");
    report(&mut document, card);
    document
}

/// The report of `registry train`.
pub fn trained(own: &Card) -> Document {
    let mut document = card(own);
    document.note(
        "--out DIR writes the model as risk-model.bin, which `equipoise registry risk TRIAL \
         --risk-model FILE` uses.",
    );
    document
}
