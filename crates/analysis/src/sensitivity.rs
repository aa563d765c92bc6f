//! Other ways to analyse the same data: each changes one choice of the primary analysis.

use crate::checks::Findings;
use crate::choice::{check_fits, usual, valid};
use crate::methods::Recipe;
use crate::options::Options;
use crate::result::{Answer, Estimand, Method, Sensitivity};
use crate::study::Study;
use crate::variable::Variable;
use equipoise_estimators::cox::Ties;
use equipoise_trial::Kind;

/// Past this product of rows and squared columns (100,000 rows with five covariates), an analysis
/// that refits a model many times is run only if a check asks for it.
const MOST_WORK: usize = 100_000 * 11 * 11;

/// The recipes to try beside `primary`. `base` has everything that the user named switched on.
fn candidates(
    primary: Recipe,
    base: Recipe,
    study: &Study<'_>,
    options: &Options,
    findings: &Findings,
) -> Vec<(String, Recipe)> {
    let (cohort, mut all) = (study.all, Vec::new());
    let mut add = |wanted: bool, label: &str, recipe: Recipe| {
        all.extend(wanted.then(|| (label.to_owned(), recipe)))
    };
    let base = Recipe { estimand: primary.estimand, ..base };
    let plain = usual(
        Recipe {
            adjusted: false,
            stratified: primary.stratified,
            clustered: primary.clustered,
            ..base
        },
        study,
    );
    let advised = |estimand| {
        Some(valid(Recipe { estimand, ..base }, study, options, findings))
            .filter(|choice| choice.refusal.is_none())
    };
    let (is_time, is_small) = (
        cohort.kind() == Kind::TimeToEvent,
        cohort.rows() * (6 + cohort.covariates.iter().map(Variable::columns).sum::<usize>()).pow(2)
            <= MOST_WORK,
    );
    let standardised = primary.estimand == Estimand::StandardisedRiskDifference;
    let is_risk = primary.estimand == Estimand::RiskDifference;

    let label = match primary.method {
        Method::CensoringWeights => "Without censoring weights",
        Method::PeriodAdjusted => "Ignoring the calendar",
        Method::AdjudicationCorrected => "On the routine outcomes",
        Method::Bounds => "If dropout told nothing",
        _ => "Without the covariates",
    };
    add(!standardised, label, plain);
    add(
        true,
        "With the covariates in a linear model",
        usual(Recipe { clustered: primary.clustered, ..base }, study),
    );
    if let Some(choice) = advised(primary.estimand) {
        add(true, "As the checks advise", choice.recipe);
    }
    add(
        base.clustered,
        "Ignoring the clusters",
        usual(Recipe { clustered: false, adjusted: primary.adjusted, ..base }, study),
    );
    add(
        primary.stratified,
        "Without the strata",
        usual(
            Recipe {
                stratified: false,
                adjusted: primary.adjusted,
                clustered: primary.clustered,
                ..base
            },
            study,
        ),
    );
    let splines = Recipe { splines: true, adjusted: true, ..primary };
    let takes_splines = matches!(
        primary.method,
        Method::Cox
            | Method::Ancova
            | Method::LogisticStandardisation
            | Method::NegativeBinomial
            | Method::CensoringWeights
    );
    add(findings.covariates_bend && takes_splines, "With splines", splines);
    match primary.method {
        Method::Cox => {
            let tied = cohort.times().is_ok_and(|times| {
                let mut events =
                    times.time.iter().zip(&times.event).filter(|pair| *pair.1).map(|pair| pair.0);
                let repeats =
                    events.clone().zip(events.by_ref().skip(1)).filter(|(a, b)| a == b).count();
                100 * repeats > cohort.rows()
            });
            let (label, ties) = match primary.ties {
                Ties::Efron => ("With Breslow's rule for ties, as in SAS", Ties::Breslow),
                Ties::Breslow => ("With Efron's rule for ties, as in R", Ties::Efron),
            };
            add(tied && is_small, label, Recipe { ties, ..primary });
        }
        Method::Ancova => add(
            true,
            if primary.robust { "With equal variances" } else { "With robust errors" },
            Recipe { robust: !primary.robust, ..primary },
        ),
        Method::KaplanMeier | Method::AalenJohansen => {
            let weighted = Recipe {
                method: Method::CensoringWeights,
                adjusted: true,
                weighted: true,
                ..primary
            };
            let leaves =
                (0..cohort.rows()).any(|row| cohort.routine(row, primary.horizon).is_none());
            add(base.adjusted && leaves && is_small, "With censoring weights", weighted);
        }
        Method::NegativeBinomial => add(
            true,
            "By a Poisson model with robust errors",
            Recipe { method: Method::Poisson, ..primary },
        ),
        Method::Gee => {
            add(true, "With an exchangeable correlation", Recipe { robust: false, ..primary })
        }
        _ => {}
    }
    if findings.is_confounded
        && !primary.estimand.is_hazard()
        && !standardised
        && cohort.kind() != Kind::Count
        && cohort.patients() == cohort.rows()
    {
        let weighted = Recipe { adjusted: true, ..primary };
        add(
            true,
            "By inverse probability of treatment",
            Recipe { method: Method::Iptw, ..weighted },
        );
        add(
            true,
            "Among patients who might have had either treatment",
            Recipe { method: Method::OverlapWeights, ..weighted },
        );
    }
    if is_time
        && is_small
        && (is_risk || standardised)
        && check_fits("", Estimand::StandardisedRiskDifference, cohort).is_ok()
        && !findings.needs_periods
    {
        let model = Recipe {
            method: Method::CoxStandardisation,
            adjusted: false,
            stratified: false,
            weighted: false,
            ..primary
        };
        add(is_risk, "If hazards were proportional", model);
        add(
            base.adjusted && is_risk,
            "Standardised by a linear Cox model",
            Recipe { adjusted: true, ..model },
        );
        add(
            standardised,
            "With splines in each arm",
            Recipe { method: Method::SplineStandardisation, ..primary },
        );
    }
    let bounded = primary.method == Method::Bounds
        || (!is_time && is_risk && cohort.unseen != [0; 2] && cohort.patients() == cohort.rows());
    let unchecked = primary.method == Method::AdjudicationCorrected
        && cohort
            .audit
            .as_ref()
            .is_some_and(|audit| !crate::methods::is_identified(cohort, audit, primary.horizon));
    for delta in [Some(0.05), Some(0.1), Some(0.2), None] {
        let label = delta.map_or("Worst-case bounds".to_owned(), |delta| {
            format!("Bounds, if unseen risks are within {delta}")
        });
        add(
            bounded,
            &label,
            Recipe { method: Method::Bounds, adjusted: false, stratified: false, delta, ..primary },
        );
        add(unchecked, &label, Recipe { delta, ..primary });
    }
    let others: &[Estimand] = match cohort.kind() {
        Kind::TimeToEvent => &[
            Estimand::HazardRatio,
            Estimand::SubdistributionHazardRatio,
            Estimand::RmstDifference,
            Estimand::RiskDifference,
        ],
        Kind::Binary => &[Estimand::RiskDifference, Estimand::RiskRatio, Estimand::OddsRatio],
        _ => &[],
    };
    for &estimand in
        options.estimand.iter().chain(others).filter(|&&estimand| estimand != primary.estimand)
    {
        if let Some(choice) = advised(estimand).filter(|_| check_fits("", estimand, cohort).is_ok())
        {
            let is_asked = options.estimand == Some(estimand);
            let refits = choice.recipe.method == Method::CensoringWeights;
            add(is_small || is_asked || !refits, "Another summary", choice.recipe);
        }
    }
    all
}

pub fn run(
    primary: Recipe,
    base: Recipe,
    study: &Study<'_>,
    options: &Options,
    findings: &Findings,
) -> Vec<Sensitivity> {
    let (mut tried, mut results) = (vec![primary], Vec::new());
    for (label, recipe) in candidates(primary, base, study, options, findings) {
        if !tried.contains(&recipe) {
            tried.push(recipe);
            results.push(Sensitivity { label, estimate: recipe.run(study).estimate });
        }
    }
    results.retain(|result| result.estimate.answer != Answer::None);
    results
}
