//! Which failure to redesign for.

use crate::{Diagnosis, Failure};
use equipoise_records::{Record, StopReason};
use equipoise_review::Review;
use equipoise_risk::{Model, Part, Risk};
use equipoise_trial::wording::percent;

/// The trials that failed in each way in TrialBench's failure-reason set.
const FAILED: [f64; 3] = [7229.0, 1384.0, 2217.0];
/// The power to which each risk's ratio to its base rate is raised. Serious events mostly tell how
/// ill the patients are, so they count for less.
const WEIGHTS: [f64; 3] = [1.0, 0.5, 1.0];
/// The failure that a finding of the review points to, and what it multiplies its weight by.
const FINDINGS: [(&str, Failure, f64); 6] = [
    ("underpowered", Failure::Efficacy, 10.0),
    ("instrument-unfit", Failure::Efficacy, 2.0),
    ("vague-primary-endpoint", Failure::Efficacy, 2.0),
    ("dose-not-justified", Failure::Safety, 2.0),
    ("known-risk-unmonitored", Failure::Safety, 4.0),
    ("no-monitoring-committee", Failure::Safety, 2.0),
];

/// `chosen` is the user's own answer.
pub fn diagnose(
    record: &Record,
    review: &Review,
    model: &Model,
    chosen: Option<Failure>,
) -> Diagnosis {
    let stated = |failure, reason| Diagnosis {
        failure,
        is_stated: true,
        confidence: 1.0,
        reasons: vec![reason],
    };
    let stopped = match record.labels.stop_reason {
        Some(StopReason::Enrolment) => Some(Failure::Enrolment),
        Some(StopReason::Safety) => Some(Failure::Safety),
        Some(StopReason::Efficacy) => Some(Failure::Efficacy),
        _ => None,
    };
    let why = record.registration.why_stopped.as_deref().unwrap_or_default();
    if let Some(failure) = chosen {
        return stated(failure, "It was chosen with --failure.".to_owned());
    } else if let Some(failure) = stopped {
        return stated(failure, format!("The trial stopped, and its record says: \"{why}\""));
    } else if record.labels.primary_significant == Some(false) {
        return stated(
            Failure::Efficacy,
            "No primary result that it posted is significant.".into(),
        );
    }

    // The second model must play no part in what the search is aimed at.
    let risks = model.risks_by(Part::Linear, &record.description);
    let mut weights = FAILED;
    let [enrolment, safety, efficacy] =
        FAILED.map(|own| percent(own / FAILED.iter().sum::<f64>(), 0));
    let mut reasons = vec![format!(
        "Of trials that failed, {enrolment} did so for enrolment, {safety} for safety and {efficacy} \
         for efficacy, and this trial's risks by the searched model shift those shares."
    )];
    let of_each = [
        (Risk::StoppedForEnrolment, "a stop for slow enrolment"),
        (Risk::SeriousEvents, "serious events in over 10% of patients"),
        (Risk::PrimarySignificant, "no significant primary result"),
    ];
    for (index, (risk, name)) in of_each.into_iter().enumerate() {
        let [own, usual] = [risks[risk], model.card().risks[risk].base_rate.estimate]
            .map(|p| if risk == Risk::PrimarySignificant { 1.0 - p } else { p });
        weights[index] *= (own.max(1e-6) / usual.max(1e-6)).powf(WEIGHTS[index]);
        let [own, usual] = [own, usual].map(|p| percent(p, 0));
        reasons.push(format!("Its risk of {name} is {own}, against a base rate of {usual}."));
    }
    for (rule, failure, factor) in FINDINGS {
        if let Some(finding) = review.findings.iter().find(|own| own.rule == rule) {
            weights[failure as usize] *= factor;
            reasons.push(format!("The review found: {}", finding.message));
        }
    }
    let weight = |own: &Failure| weights[*own as usize];
    let likeliest = Failure::ALL.into_iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let failure = likeliest.unwrap_or(Failure::Enrolment);
    let confidence = weight(&failure) / weights.iter().sum::<f64>();
    Diagnosis { failure, is_stated: false, confidence, reasons }
}
