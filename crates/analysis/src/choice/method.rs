//! The usual method for an estimand, and the one that stays valid after the checks.

use super::Choice;
use crate::checks::Findings;
use crate::cohort::Outcome;
use crate::methods::{Recipe, is_identified};
use crate::options::Options;
use crate::result::{Assumption, Estimand, Method, Verdict};
use crate::study::Study;
use equipoise_trial::Kind;

/// The method that takes the data at face value. A plan gets no other.
pub fn usual(base: Recipe, study: &Study<'_>) -> Recipe {
    let cohort = study.all;
    let related = base.clustered || cohort.patients() < cohort.rows();
    let method = match (&cohort.outcome, base.estimand) {
        (_, Estimand::HazardRatio) => Method::Cox,
        (_, Estimand::SubdistributionHazardRatio) => Method::FineGray,
        (_, Estimand::StandardisedRiskDifference) => Method::CoxStandardisation,
        (Outcome::Times(times), _) if times.has_competing() => Method::AalenJohansen,
        (Outcome::Times(_), _) => Method::KaplanMeier,
        (Outcome::Values(values), Estimand::MeanDifference)
            if values.visit.is_some() && !base.clustered =>
        {
            Method::Mmrm
        }
        (_, Estimand::MeanDifference | Estimand::RiskDifference) if related => {
            Method::ClusterRobust
        }
        _ if related => Method::Gee,
        (_, Estimand::MeanDifference) => Method::Ancova,
        (_, Estimand::RateRatio) => Method::NegativeBinomial,
        _ if base.adjusted => Method::LogisticStandardisation,
        _ if base.stratified => Method::MantelHaenszel,
        _ => Method::MiettinenNurminen,
    };
    let by_curve = matches!(method, Method::KaplanMeier | Method::AalenJohansen);
    let by_model = !by_curve && method != Method::CoxStandardisation;
    Recipe {
        method,
        adjusted: base.adjusted && !by_curve,
        stratified: base.stratified && by_model,
        clustered: base.clustered || (related && method == Method::Cox),
        robust: method == Method::Gee,
        ..base
    }
}

impl Choice {
    fn because(mut self, reason: &str, change: impl FnOnce(&mut Recipe)) -> Self {
        change(&mut self.recipe);
        self.reasons.push(reason.to_owned());
        self
    }

    fn saying(self, reason: &str) -> Self {
        self.because(reason, |_| {})
    }

    fn refusing(self, cause: &str) -> Self {
        Self {
            refusal: Some(format!(
                "The data cannot identify the {}: {cause}.",
                self.recipe.estimand.words()
            )),
            ..self
        }
    }

    fn bounding(self, cause: &str) -> Self {
        let reason = format!("The data cannot identify the effect, so it is bounded: {cause}.");
        self.because(&reason, |recipe| {
            (recipe.method, recipe.adjusted, recipe.stratified) = (Method::Bounds, false, false)
        })
    }
}

/// Compares the arms within periods.
pub fn within_periods(choice: Choice, base: Recipe, study: &Study<'_>) -> Choice {
    let (cohort, is_time) = (study.all, study.all.kind() == Kind::TimeToEvent);
    let fits = cohort.times().is_ok_and(|times| times.start.is_none() && !times.has_competing())
        && base.estimand != Estimand::StandardisedRiskDifference;
    if is_time && !fits {
        return choice
            .refusing("treatment goes with the calendar, and no period-adjusted method gives it");
    }
    let reason = "Treatment arrives with the calendar, so arms are compared within periods, \
             whether or not a trend is seen.";
    choice.because(reason, |recipe| {
        (recipe.method, recipe.robust) = (Method::PeriodAdjusted, !is_time);
        (recipe.adjusted, recipe.stratified) = (base.adjusted, base.stratified && !is_time);
    })
}

/// A method that is valid for the estimand of `base`, given what the checks found.
pub fn valid(base: Recipe, study: &Study<'_>, options: &Options, findings: &Findings) -> Choice {
    let (cohort, estimand) = (study.all, base.estimand);
    let mut choice = Choice { recipe: usual(base, study), reasons: Vec::new(), refusal: None };
    if base.clustered {
        choice = choice.saying(
            "Patients of one cluster are alike, so the error is judged between clusters. \
             Every patient counts equally.",
        );
    }
    let is_time = cohort.kind() == Kind::TimeToEvent;
    let unseen = cohort.unseen != [0; 2]
        || (is_time && (0..cohort.rows()).any(|row| cohort.routine(row, base.horizon).is_none()));
    if options.informative_dropout && unseen {
        let cause = "dropout follows prognosis in a way that was not recorded";
        let boundable = matches!(estimand, Estimand::RiskDifference | Estimand::RiskRatio)
            || estimand.is_rmst();
        return match boundable
            && !findings.needs_periods
            && !findings.is_confounded
            && cohort.patients() == cohort.rows()
        {
            true => choice.bounding(cause),
            false => choice.refusing(cause),
        };
    }
    if findings.needs_periods {
        return within_periods(choice, base, study);
    }
    if findings.lacks_overlap && !estimand.is_hazard() {
        return choice.refusing("some kinds of patient had only one of the treatments");
    }
    if let Some(audit) = cohort.audit.as_ref().filter(|_| findings.is_misclassified) {
        if matches!(estimand, Estimand::RiskDifference | Estimand::RiskRatio)
            && !findings.is_confounded
        {
            let reason = match is_identified(cohort, audit, base.horizon) {
                true => {
                    "The routine outcomes hold errors, so the adjudicated sample \
                     corrects them within each arm."
                }
                false => {
                    "Some routine outcomes were never checked, so the effect on the \
                     adjudicated endpoint is bounded. --delta narrows the bounds by \
                     an assumption."
                }
            };
            let weighted = findings.dropout_is_tied && !findings.dropout_is_unweighable;
            return choice.because(reason, |recipe| {
                (recipe.method, recipe.adjusted, recipe.weighted, recipe.stratified) =
                    (Method::AdjudicationCorrected, weighted, weighted, false);
            });
        }
        choice = choice.saying(
            "This estimate is of the routine endpoint: the adjudicated sample corrects \
             only a randomised comparison of risks.",
        );
    }
    match is_time {
        true => for_times(choice, study, findings),
        false => for_values(choice, study, findings),
    }
}

fn for_times(mut choice: Choice, study: &Study<'_>, findings: &Findings) -> Choice {
    let Recipe { estimand, horizon, adjusted, .. } = choice.recipe;
    let hazards = findings.verdict(Assumption::ProportionalHazards);
    if estimand.is_hazard() {
        if findings.dropout_is_tied || findings.is_confounded {
            choice = choice.saying(
                "The model holds the covariates that dropout or treatment follows, so it \
                 allows for them.",
            );
        }
        return choice.saying(match (hazards, adjusted) {
            (Verdict::Failed, _) => {
                "A hazard ratio was asked for, but this one is only an average over the \
                 follow-up that these patients had."
            }
            (_, true) => "The ratio compares patients who have the same covariates.",
            _ => "The model compares those still at risk in each arm, at every event.",
        });
    }
    if !study.all.reaches(horizon) {
        return match estimand == Estimand::StandardisedRiskDifference || findings.is_confounded {
            true => choice.refusing("no patient of one arm is followed to the horizon"),
            false => choice.bounding("no patient of one arm is followed to the horizon"),
        };
    }
    if estimand == Estimand::StandardisedRiskDifference {
        let elsewhere = study.setting.reference.is_some();
        return match findings.covariates_bend {
            true => choice.because(
                "A covariate's effect bends, so each arm has its own model, with \
                 splines.",
                |recipe| recipe.method = Method::SplineStandardisation,
            ),
            false if elsewhere || findings.effect_varies || hazards >= Verdict::Doubtful => choice
                .because(
                    "The effect may vary with time or with the covariates, so each arm \
                     has its own model.",
                    |recipe| recipe.method = Method::CoxStandardisationByArm,
                ),
            false => choice.saying("The checks find no fault with one linear Cox model."),
        };
    }
    if study.all.stratum.is_some() {
        choice = choice
            .saying("The curves are not stratified, which can cost precision but not validity.");
    }
    if findings.dropout_is_unweighable {
        let cause = "some kinds of patient are hardly ever followed to the horizon; an earlier \
             one may serve";
        return if findings.is_confounded {
            choice.refusing(cause)
        } else {
            choice.bounding(cause)
        };
    }
    if findings.dropout_is_tied {
        let reason = "Dropout follows the covariates, which biases a plain curve if they \
                      predict the outcome. \
                      Censoring weights, fitted within each arm, let those who stay stand for \
                      those like them who left.";
        choice = choice.because(reason, |recipe| {
            (recipe.method, recipe.adjusted, recipe.weighted) =
                (Method::CensoringWeights, true, true);
            recipe.splines = findings.dropout_bends;
        });
    }
    if findings.is_confounded {
        let reason = "The arms differ at baseline, so each is weighted to resemble all the \
             patients. This removes only the confounding that the covariates hold.";
        return choice
            .because(reason, |recipe| (recipe.method, recipe.adjusted) = (Method::Iptw, true));
    }
    choice.saying("Each arm has its own curve, so nothing is assumed about proportional hazards.")
}

fn for_values(choice: Choice, study: &Study<'_>, findings: &Findings) -> Choice {
    let [control, treated] = study.all.arms().map(|rows| rows.len() as f64);
    let bend = findings.covariates_bend;
    match choice.recipe.method {
        Method::Ancova | Method::LogisticStandardisation if findings.is_confounded => choice
            .because(
                "The arms differ at baseline. AIPW is right if either its model of treatment or \
             that of \
             the outcome is, and if the covariates hold all the confounding.",
                |recipe| (recipe.method, recipe.splines) = (Method::Aipw, bend),
            ),
        _ if findings.is_confounded => choice.because(
            "The arms differ at baseline, so the answer rests on the model's \
                 adjustment for the covariates.",
            |recipe| recipe.splines = bend,
        ),
        Method::Ancova if control.max(treated) > 1.2 * control.min(treated) => choice.because(
            "The arms differ in size, so the errors allow their variances to \
                 differ.",
            |recipe| recipe.robust = true,
        ),
        Method::Ancova => {
            choice.saying("With arms of like size, least squares is valid whatever the true model.")
        }
        Method::Mmrm => choice.saying(
            "A mixed model uses every visit, and stays valid when dropout follows earlier \
             outcomes.",
        ),
        Method::LogisticStandardisation => choice.saying(
            "Standardising gains precision from the covariates, and stays valid if the \
             model is wrong.",
        ),
        Method::NegativeBinomial => {
            choice.saying("The negative binomial model lets patients differ in their rates.")
        }
        Method::MantelHaenszel => {
            choice.saying("Patients are compared within the strata in which they were randomised.")
        }
        Method::MiettinenNurminen => {
            choice.saying("Score limits keep their level with few events.")
        }
        _ => choice.saying("The errors allow for rows that are related."),
    }
}
