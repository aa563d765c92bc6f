//! The reports of rebuilt patients, and of a prediction: the answer first, then what it rests on.

mod answer;
mod checks;
mod digitised;
mod draft;
mod extraction;
mod outlook;
mod reconstruction;
mod trials;

pub use digitised::digitised;
pub use draft::draft;
use equipoise_evidence::interval::Interval;
pub use extraction::extraction;
pub use reconstruction::reconstruction;

use crate::words::seed_note;
use equipoise_evidence::predict::result::Prediction;
use equipoise_report::{Document, ForestRow};

/// The report of a prediction.
pub fn prediction(result: &Prediction, seed: u64) -> Document {
    let comparison = format!("{} against {}", result.treatment, result.control);
    let label = result.simulated_patients.then_some("Simulated patients");
    let parts = [
        Some("Prediction"),
        result.endpoint.as_deref(),
        result.title.as_ref().map(|_| comparison.as_str()),
        label,
    ];
    let subtitle = parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
    let mut document = Document::new(result.title.as_ref().unwrap_or(&comparison), subtitle);
    answer::add(&mut document, result);
    outlook::add(&mut document, result);
    trials::populations(&mut document, result);
    trials::evidence(&mut document, result);
    checks::sensitivity(&mut document, result);
    outlook::robust_prior(&mut document, result);
    checks::model(&mut document, result);
    trials::sources(&mut document, result);
    document.note(seed_note(seed));
    document
}

/// An estimate and its interval, to so many decimals.
fn with_interval(Interval { estimate, lower, upper }: Interval, digits: usize) -> String {
    // Adding zero turns a rounded -0 into 0.
    let [estimate, lower, upper] =
        [estimate, lower, upper].map(|x| crate::words::short(x, digits as i32));
    format!("{estimate:.digits$} ({lower:.digits$} to {upper:.digits$})")
}

fn ratio(interval: Interval) -> String {
    with_interval(interval, 2)
}

fn time(interval: Interval) -> String {
    if interval.upper - interval.lower < 1e-6 {
        return format!("{:.1}", interval.estimate);
    }
    let digits = 1.0 - (interval.upper - interval.lower).log10().floor();
    with_interval(interval, digits.clamp(1.0, 4.0) as usize)
}

fn forest_row(
    label: impl Into<String>,
    interval: Interval,
    show: fn(Interval) -> String,
) -> ForestRow {
    ForestRow {
        label: label.into(),
        centre: Some([interval.estimate; 2]),
        interval: Some([interval.lower, interval.upper]),
        text: show(interval),
        strong: false,
    }
}

fn forest_heading(label: impl Into<String>) -> ForestRow {
    ForestRow { label: label.into(), strong: true, ..ForestRow::default() }
}
