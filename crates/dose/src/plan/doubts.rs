//! Settings that a design ignores, or that may not mean what was meant.

use equipoise_trial::dose::Design::{self, *};
use equipoise_trial::dose::Dose;
use equipoise_trial::wording::series;
use equipoise_trial::{Doses, Level};

fn reads(design: Design, key: &str, dose: &Dose) -> bool {
    let is = |designs: &[Design]| designs.contains(&design);
    let weighs_responses = super::weighs_responses(design);
    let compares = dose.compare_doses.is_some();
    match key {
        "deescalate" => is(&[ThreePlusThree]),
        "low_rate" | "high_rate" => {
            !is(&[ThreePlusThree, Keyboard, Mtpi, Mtpi2, Crm, TiteCrm, Blrm, EffTox, Table])
        }
        "target_interval" => is(&[Keyboard, Mtpi, Mtpi2, Blrm]),
        "grade_scores" | "continuous" => is(&[Gboin]),
        "most_pending" | "wait_at_lowest" => super::uses_pending(design),
        "pending_rule" => is(&[TiteBoin]),
        "skeleton" | "prior_mtd" | "halfwidth" => is(&[Crm, TiteCrm, Iboin]),
        "crm_model" | "crm_intercept" | "crm_prior_sd" => is(&[Crm, TiteCrm]),
        "select_untried" => is(&[Crm, TiteCrm, Blrm]),
        "prior_patients" | "robust_prior" => is(&[Iboin]),
        "reference_dose" | "overdose_limit" => is(&[Blrm]),
        "bar_above_toxic" => is(&[BoinComb]),
        "subtrial_cohorts" => is(&[Waterfall]),
        "min_response" | "futility" => weighs_responses || compares,
        "response_window" => weighs_responses || compares || dose.backfill.is_some(),
        "utilities" => is(&[Boin12, TiteBoin12, Uboin]) || compares,
        "settle_at" => is(&[Boin12, TiteBoin12]),
        "first_stage" => is(&[Uboin]),
        "target_response" | "low_response" => is(&[BoinEt]),
        "trade_off" => is(&[EffTox]),
        "backfill_without_response" => dose.backfill.is_some(),
        "compare_patients" => compares,
        _ if key.starts_with("blrm_") => is(&[Blrm]),
        _ if key.starts_with("efftox_") => is(&[EffTox]),
        _ => true,
    }
}

/// A warning of the settings that none of these designs reads.
fn unused(dose: &Dose, designs: &[Design]) -> Option<String> {
    let mut keys = dose.stated();
    keys.retain(|key| !designs.iter().any(|&design| reads(design, key, dose)));
    let verb = if keys.len() == 1 { "has" } else { "have" };
    let names = series(keys.iter().map(|key| format!("`{key}`")));
    (!keys.is_empty())
        .then(|| format!("{names} {verb} no effect on {} as stated.", series(designs)))
}

/// A warning of a starting level that is also the amount of another dose.
fn start(dose: &Dose) -> Option<String> {
    let (Some(Doses::Amounts(amounts)), Level(level, _)) = (&dose.doses, dose.start?) else {
        return None;
    };
    let taken = amounts.get(level.checked_sub(1)?)?;
    let other = 1 + amounts.iter().position(|&amount| amount == level as f64)?;
    (other != level).then(|| {
        format!(
            "`start` is a level, so the trial starts at an amount of {taken}. To start at an \
             amount of {level}, give {other}."
        )
    })
}

/// Warnings of these designs' settings.
pub fn doubts(dose: &Dose, designs: &[Design]) -> impl Iterator<Item = String> + use<> {
    unused(dose, designs).into_iter().chain(start(dose))
}
