//! The chance of technical and regulatory success, from parts that are each shown.
//!
//! It starts from how often drugs pass each phase, and moves the log odds by what is known of this
//! trial. No outcome data fit the whole, so every weight here is an assumption and is called one.

use crate::dossier::{Dossier, Fact, WORDS};
use crate::numbers::Numbers;
use crate::{Finding, Scope, Severity};
use equipoise_numerics::normal;
use equipoise_numerics::odds::{self, expit};
use equipoise_risk::{Assessment, RiskDetail};
use equipoise_trial::wording::percent;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

/// The shares that pass phase 1, phase 2, phase 3 and review. The first two rows are figure 7 of
/// BIO, Biomedtracker and Amplion, "Clinical Development Success Rates 2006-2015" (2016).
const SOLID_TUMOURS: [f64; 4] = [0.641, 0.230, 0.342, 0.796];
const BLOOD_CANCERS: [f64; 4] = [0.618, 0.287, 0.526, 0.864];
const OTHER_DISEASES: [f64; 4] = [0.6, 0.35, 0.6, 0.88];

/// The risk models know the disease, as the base rate does, so their shift counts for half.
const MODEL_WEIGHT: f64 = 0.5;
/// With no prior of its own, the true effect has this mean and spread, as shares of the assumed one.
const SCEPTICAL_PRIOR: [f64; 2] = [0.75, 0.5];
/// The standard deviation of the log odds of each step.
const DOUBT: f64 = 0.6;
const LEAST_FACTOR: f64 = 0.1;

/// The chance that the trial succeeds and that the drug is approved.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Success {
    /// The trial's result lets the drug go on. That is not approval.
    pub technical: Chance,
    /// It then passes any later phases, and is approved.
    pub regulatory: Chance,
    /// Both.
    pub overall: Chance,
    pub parts: Vec<Part>,
}

/// A probability, with a 90% interval that follows from an assumed doubt in each step.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Chance {
    pub estimate: f64,
    pub lower: f64,
    pub upper: f64,
}

/// One step from the base rate to the chance.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Part {
    pub name: String,
    /// The chance of technical, or of regulatory, success after this step.
    pub probability: f64,
    pub basis: Basis,
    pub how: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Published,
    /// Fitted to registry records, and given an assumed weight.
    Fitted,
    /// Computed from the design, and given an assumed weight.
    Computed,
    Assumed,
}

fn logit(p: f64) -> f64 {
    odds::logit(p.clamp(1e-4, 1.0 - 1e-4))
}

/// Power averaged over the sceptical prior, on the scale of the test statistic (O'Hagan, Stevens
/// and Campbell, 2005).
fn sceptical_assurance(power: f64, alpha: f64) -> f64 {
    let bound = normal::critical(alpha);
    let drift = bound + normal::quantile(power.clamp(1e-4, 0.9999));
    normal::cdf((SCEPTICAL_PRIOR[0] * drift - bound) / (SCEPTICAL_PRIOR[1] * drift).hypot(1.0))
}

/// The chance before the findings.
pub(crate) struct Odds<'a> {
    numbers: Option<&'a Numbers>,
    /// The chance that the trial is not stopped early.
    finishes: f64,
    technical: Vec<Part>,
    later_phases: f64,
    approval: Part,
}

impl<'a> Odds<'a> {
    /// `None` unless the trial is of a drug in phase 1, 2 or 3, and no supportive study in phase 3.
    pub fn of(
        dossier: &Dossier,
        scope: &Scope,
        risks: &Assessment,
        numbers: Option<&'a Numbers>,
    ) -> Option<Self> {
        let stated = dossier.about().phase.as_ref().and_then(|phase| phase.numbers().pop());
        let phase = usize::from(if scope.confirmatory { 3 } else { stated? });
        if !scope.of_a_drug || !(1..=3).contains(&phase) || (phase == 3 && scope.supportive) {
            return None;
        }
        let (area, rates) = match dossier.is(Fact::Cancer) {
            true if WORDS.blood_cancer.is_in(&dossier.heading) => ("blood cancers", BLOOD_CANCERS),
            true => ("solid tumours", SOLID_TUMOURS),
            false => ("diseases other than cancer", OTHER_DISEASES),
        };
        let (basis, source) = match dossier.is(Fact::Cancer) {
            true => (Basis::Published, "BIO, Clinical Development Success Rates 2006-2015"),
            false => (Basis::Assumed, "a round figure"),
        };
        let part = |name: &str, probability, basis, how| Part {
            name: name.to_owned(),
            probability,
            basis,
            how,
        };
        let base = rates[phase - 1];
        let mut technical = vec![part(
            "Base rate",
            base,
            basis,
            format!("Drugs for {area} that pass phase {phase}: {source}"),
        )];
        let details = &risks.risk_details;
        if phase > 1 {
            let log_odds = |pick: fn(&RiskDetail) -> f64| {
                logit((1.0 - pick(&details.stopped_early)) * pick(&details.primary_significant))
            };
            let shift =
                MODEL_WEIGHT * (log_odds(|own| own.probability) - log_odds(|own| own.base_rate));
            let how = "Half the shift in the log odds of finishing with a significant result, against the average trial";
            technical.push(part(
                "Risk models",
                expit(logit(base) + shift),
                Basis::Fitted,
                how.to_owned(),
            ));
        }
        let how = format!("Applications for {area} that are approved: {source}");
        Some(Self {
            numbers: numbers.filter(|_| phase > 1),
            finishes: 1.0 - risks.risks.stopped_early,
            technical,
            later_phases: rates[phase..3].iter().product(),
            approval: part("Approval", rates[3], basis, how),
        })
    }

    /// The design's own chance, if it gives one, averaged with the last step. `power` replaces its own.
    fn by_design(&self, power: Option<f64>) -> Option<Part> {
        let own = self.numbers?;
        let (assurance, prior) = match own.assurance.filter(|_| power.is_none()) {
            Some(assurance) => (assurance, "the trial file's prior"),
            None if own.noninferiority => return None,
            None => (
                sceptical_assurance(power.or(own.power)?, own.alpha_one_sided),
                "an assumed prior with three quarters of the stated effect, give or take half of it",
            ),
        };
        let so_far = self.technical.last()?.probability;
        Some(Part {
            name: "Assurance".to_owned(),
            probability: expit((logit(so_far) + logit(assurance * self.finishes)) / 2.0),
            basis: Basis::Computed,
            how: format!(
                "Halfway in log odds to the design's assurance, {} over {prior}, times the chance of finishing",
                percent(assurance, 0)
            ),
        })
    }

    /// What the findings, less the one at `mended`, multiply the odds of approval by.
    fn factor(&self, findings: &[Finding], mended: Option<usize>) -> f64 {
        let is_counted = self.by_design(None).is_some();
        let factors =
            findings.iter().enumerate().filter(|own| Some(own.0) != mended).map(|(_, own)| {
                let factor: f64 = match own.severity {
                    _ if own.rule == "underpowered" && is_counted => 1.0,
                    Severity::Critical => 0.4,
                    Severity::Major => 0.7,
                    Severity::Minor => 0.9,
                };
                if own.from_silence { factor.sqrt() } else { factor }
            });
        // However many there are, the odds keep a tenth, and each still counts.
        LEAST_FACTOR + (1.0 - LEAST_FACTOR) * factors.product::<f64>()
    }

    /// The log odds of technical success and of approval.
    fn steps(&self, findings: &[Finding], mended: Option<usize>) -> [f64; 2] {
        let is_resized = mended.is_some_and(|at| findings[at].rule == "underpowered");
        let power = is_resized
            .then(|| self.numbers.and_then(|own| own.stated_power).unwrap_or(0.8).max(0.8));
        let last =
            self.by_design(None).and(self.by_design(power)).or(self.technical.last().cloned());
        let technical = last.map_or(0.0, |part| logit(part.probability));
        [technical, logit(self.approval.probability) + self.factor(findings, mended).ln()]
    }

    /// The chance with these findings. Each is given what its remedy would add.
    pub fn weigh(&self, findings: &mut [Finding]) -> Success {
        let overall = |[technical, approval]: [f64; 2]| {
            expit(technical) * self.later_phases * expit(approval)
        };
        let steps @ [technical, approval] = self.steps(findings, None);
        for at in 0..findings.len() {
            findings[at].gain = Some(overall(self.steps(findings, Some(at))) - overall(steps));
        }
        let reach = normal::quantile(0.95) * DOUBT;
        let step = |log_odds: f64, scale: f64| {
            let [lower, estimate, upper] =
                [-reach, 0.0, reach].map(|shift| scale * expit(log_odds + shift));
            Chance { estimate, lower, upper }
        };
        let nodes = (0..40)
            .map(|node| DOUBT * normal::quantile((f64::from(node) + 0.5) / 40.0))
            .collect_vec();
        let pairs = nodes.iter().cartesian_product(&nodes);
        let draws = pairs
            .map(|(a, b)| overall([technical + a, approval + b]))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let (lower, upper) = (draws[draws.len() / 20], draws[draws.len() * 19 / 20]);

        let mut parts = self.technical.iter().cloned().chain(self.by_design(None)).collect_vec();
        let mut approved = self.approval.clone();
        approved.probability *= self.later_phases;
        if self.later_phases < 1.0 {
            approved.how +=
                &format!("; times {} for the later phases", percent(self.later_phases, 0));
        }
        let regulatory = step(approval, self.later_phases);
        parts.push(approved);
        parts.extend((!findings.is_empty()).then(|| Part {
            name: "Findings".to_owned(),
            probability: regulatory.estimate,
            basis: Basis::Assumed,
            how: format!(
                "The findings multiply the odds of approval by {:.2}",
                self.factor(findings, None)
            ),
        }));
        let overall = Chance { estimate: overall(steps), lower, upper };
        Success { technical: step(technical, 1.0), regulatory, overall, parts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use equipoise_numerics::random::Random;

    #[test]
    fn the_assurance_agrees_with_simulated_trials() {
        let (mut random, drift) = (Random::new(1, 0), 1.959_964 + 1.281_552);
        let mut succeeds = || drift * (0.75 + 0.5 * random.normal()) + random.normal() > 1.959_964;
        let share = (0..200_000).filter(|_| succeeds()).count() as f64 / 200_000.0;
        assert!((sceptical_assurance(0.9, 0.025) - share).abs() < 0.004);
    }
}
