//! The plan's test, and the usual tests of no difference.

use crate::cohort::Outcome;
use crate::level::Levels;
use crate::methods::Recipe;
use crate::options::Direction;
use crate::plan::Plan;
use crate::result::{Estimate, Method, PlannedTest, TestResult};
use crate::study::Study;
use equipoise_estimators::log_rank::{Scores, Weight};
use equipoise_estimators::{Observation, Wald, competing_risks, proportions};
use equipoise_numerics::{chi_square, normal};
use equipoise_trial::{Kind, Test};
use itertools::Itertools;

/// MaxCombo's usual weights, as `(rho, gamma)`.
pub const MAX_COMBO: [(f64, f64); 4] = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)];

/// Fleming and Harrington's weights with these exponents.
pub fn weights(exponents: &[(f64, f64)]) -> Vec<Weight> {
    exponents.iter().map(|&(rho, gamma)| Weight::FlemingHarrington { rho, gamma }).collect()
}

fn scores(strata: &[Vec<Observation>], weights: &[Weight], null_ratio: f64) -> Scores {
    Scores::of(&strata.iter().map(Vec::as_slice).collect_vec(), weights, null_ratio)
}

/// The tests that a reader expects to see. Related rows have none, since these assume independence.
pub fn usual(study: &Study<'_>, stratified: bool, better: Option<Direction>) -> Vec<TestResult> {
    let cohort = study.all;
    let sign = if better == Some(Direction::Higher) { -1.0 } else { 1.0 };
    let named = |test: &str| format!("{test}{}", if stratified { ", stratified" } else { "" });
    let by_z = |test: String, z: f64| TestResult {
        test,
        z: Some(sign * z),
        p_value: 2.0 * normal::tail(z.abs()),
    };
    let by_p = |test: &str, p_value: f64| TestResult { test: test.to_owned(), z: None, p_value };
    match &cohort.outcome {
        _ if cohort.cluster.is_some() || cohort.patients() < cohort.rows() => Vec::new(),
        Outcome::Times(times) if times.start.is_none() => {
            let scores = scores(
                &cohort.observations(stratified).unwrap_or_default(),
                &weights(&MAX_COMBO),
                1.0,
            );
            let names = [
                "Log-rank",
                "Fleming-Harrington (0, 1), for a late effect",
                "Fleming-Harrington (1, 0), for an early effect",
            ];
            let each = names
                .iter()
                .zip(scores.each())
                .filter_map(|(name, score)| Some(by_z(named(name), score.z()?)));
            let combined = scores.max_combo().map(|test| TestResult {
                test: named("MaxCombo of four weights"),
                z: None,
                p_value: test.p_value,
            });
            let gray = times
                .has_competing()
                .then(|| competing_risks::gray_z(&times.time, &times.ending, &cohort.treated).ok());
            each.chain(combined)
                .chain(
                    gray.flatten()
                        .map(|z| by_z("Gray's test of cumulative incidence".to_owned(), z)),
                )
                .collect()
        }
        Outcome::Values(values) if values.kind == Kind::Binary => {
            let (success, mut tests) = (values.successes(), Vec::new());
            if let Ok(crude) = proportions::compare(&success, &cohort.treated, 0.95) {
                tests.push(by_p("Fisher's exact test", crude.fisher_p));
                tests.extend(
                    crude
                        .pearson_chi_square
                        .map(|x| by_p("Pearson's chi-square", chi_square::tail(x, 1.0))),
                );
            }
            let within = cohort.stratum.as_ref().and_then(|strata| {
                proportions::stratified(&success, &cohort.treated, &strata.codes, 0.95).ok()
            });
            tests.extend(
                within
                    .and_then(|within| within.chi_square)
                    .map(|x| by_p("Cochran-Mantel-Haenszel", chi_square::tail(x, 1.0))),
            );
            tests
        }
        _ => Vec::new(),
    }
}

/// The plan's own test. `until` is the time of a modest weight, in the data's unit.
pub fn planned(
    plan: &Plan<'_>,
    study: &Study<'_>,
    (recipe, primary): (&Recipe, &Estimate),
    levels: &Levels,
    until: f64,
) -> PlannedTest {
    let (cohort, margin) = (study.all, plan.margin());
    let lower_is_better = plan.better() == Direction::Lower;
    let sign = if lower_is_better != recipe.estimand.is_rmst() { -1.0 } else { 1.0 };
    let weights = match plan.test() {
        _ if recipe.method != Method::Cox
            || recipe.clustered
            || cohort.times().is_ok_and(|times| times.start.is_some()) =>
        {
            None
        }
        Test::FlemingHarrington { rho, gamma } => Some(weights(&[(*rho, *gamma)])),
        Test::ModestlyWeighted { .. } => Some(vec![Weight::Modest { until }]),
        Test::MaxCombo(exponents) => Some(weights(exponents)),
        _ => (!recipe.adjusted).then(|| vec![Weight::Equal]),
    };
    let normal = |z: Option<f64>| z.filter(|z| z.is_finite()).map(|z| (z, normal::tail(z)));
    let (test, result) = match (weights, recipe.method) {
        (Some(weights), _) => {
            let mut strata = cohort.observations(recipe.stratified).unwrap_or_default();
            strata
                .iter_mut()
                .flatten()
                .for_each(|patient| patient.experimental ^= !lower_is_better);
            let scores = scores(&strata, &weights, margin.map_or(1.0, |margin| margin.powf(-sign)));
            let result = match weights.len() {
                1 => normal(scores.each().next().and_then(|score| score.z())),
                _ => scores.max_combo().map(|test| (test.z, test.p_one_sided)),
            };
            (
                format!("{}{}", if recipe.stratified { "stratified " } else { "" }, plan.test()),
                result,
            )
        }
        (None, Method::MiettinenNurminen | Method::MantelHaenszel) => {
            let success = cohort.values().map(|values| values.successes()).unwrap_or_default();
            let strata = cohort.stratum.as_ref().filter(|_| recipe.stratified);
            let codes = strata.map_or(vec![0; cohort.rows()], |strata| strata.codes.clone());
            let z = proportions::stratified(&success, &cohort.treated, &codes, 0.95)
                .ok()
                .and_then(|within| within.score_z(margin.unwrap_or(0.0)));
            ("Miettinen-Nurminen score test".to_owned(), normal(z.map(|z| sign * z)))
        }
        _ => {
            let scaled = |value: f64| if recipe.estimand.is_ratio() { value.ln() } else { value };
            let wald = primary.estimate.zip(primary.se).map(|(value, se)| Wald {
                estimate: scaled(value) - margin.map_or(0.0, scaled),
                se,
                df: primary.df,
            });
            let by_curve = matches!(plan.test(), Test::Rmst { .. } | Test::Milestone { .. });
            let name = if by_curve {
                plan.test().to_string()
            } else {
                format!("Wald test of the {}", recipe.estimand.words())
            };
            (name, normal(wald.map(|wald| sign * wald.z())))
        }
    };
    let crosses = |(z, p): (f64, f64)| {
        levels.interim.as_ref().map_or(p <= levels.alpha, |look| z >= look.efficacy_z)
    };
    PlannedTest {
        endpoint: plan.endpoint.name.clone(),
        test,
        margin,
        z: result.map(|result| result.0),
        p_one_sided: result.map(|result| result.1),
        alpha_one_sided: levels.alpha,
        rejected: result.map(crosses),
    }
}
