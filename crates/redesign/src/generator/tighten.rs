//! Edits that add a safeguard, enrich the patients, or change the dosing.

use super::Generator;
use crate::proposal::{Proposal, Target, appended};
use crate::safety::{Known, Strength, dose};
use crate::tables::{Place, TABLES, Tactic, demands, finds, sources};
use crate::{Failure, Support};
use equipoise_criteria::Side;
use equipoise_trial::Sex;

/// The most hazards that get a new exclusion, and the most that get new checks.
const MOST_HAZARDS: usize = 4;
/// The ages between which a pregnancy is guarded against.
const FERTILE: [f64; 2] = [12.0, 55.0];

impl Generator<'_> {
    fn is_at_risk(&self, known: &Known) -> bool {
        let (hazard, patients) = (known.hazard, &self.trial.trial.eligibility);
        let is_fertile = patients.sex != Some(Sex::Male)
            && patients.max_age.is_none_or(|age| age.years() >= FERTILE[0])
            && patients.min_age.is_none_or(|age| age.years() < FERTILE[1]);
        let weakest = if self.diagnosis.failure == Failure::Safety {
            Strength::OfClass
        } else {
            Strength::Grave
        };
        known.strength <= weakest
            && (known.strength != Strength::OfClass || finds(&hazard.drugs, &self.trial.given))
            && (hazard.id != "fetus" || is_fertile)
            && !hazard.guard.is_in(&self.trial.heading)
            && !finds(&hazard.unless_trial, &self.trial.heading)
    }

    /// An exclusion and checks for each known hazard that the trial does not provide for.
    pub(super) fn safeguards(&self) -> Vec<Proposal> {
        let proposal = |target, tactic: &str, text: &String, known: &Known, lacks: &str| Proposal {
            wording: known.hazard.id.clone(),
            reason: format!(
                "The treatment has a known risk of {}, and {lacks}.",
                known.hazard.name
            ),
            support: match known.strength {
                Strength::Grave => Support::Label,
                Strength::Warned => self.once_known(Support::Label),
                _ => self.once_known(Support::Guidance),
            },
            sources: [vec![known.source.clone()], sources(&["RISK"])].concat(),
            confidence: if known.strength <= Strength::Warned { 0.8 } else { 0.5 },
            ..Proposal::new(target, &format!("{tactic}-{}", known.hazard.id), text.clone())
        };
        let hazards = self.knowledge.known.iter().filter(|own| self.is_at_risk(own));
        let exclusions = hazards.clone().filter_map(|own| {
            let is_open = self.has_criteria() && !own.hazard.guard.is_in(&self.trial.criteria);
            let text = own.hazard.exclusion.as_ref().filter(|_| is_open)?;
            Some(proposal(
                Target::NewLine(Side::Exclusion),
                "exclude",
                text,
                own,
                "no criterion mentions it",
            ))
        });
        // A record seldom lists its checks, so their absence counts only where safety is the failure.
        let checks =
            hazards.filter(|_| self.diagnosis.failure == Failure::Safety).filter_map(|own| {
                let text = own
                    .hazard
                    .monitoring
                    .as_ref()
                    .filter(|_| !own.hazard.guard.is_in(&self.trial.prose))?;
                Some(proposal(
                    Target::Monitoring,
                    "monitor",
                    text,
                    own,
                    "no check for it is mentioned",
                ))
            });
        exclusions.take(MOST_HAZARDS).chain(checks.take(MOST_HAZARDS)).collect()
    }

    fn suits(&self, own: &Tactic) -> bool {
        let trial = self.trial;
        own.failure == self.diagnosis.failure
            && own.when.iter().all(|&fact| trial.is(fact))
            && demands(&own.trial, &trial.heading)
            && !finds(&own.unless_trial, &trial.heading)
            && demands(&own.drugs, &trial.treatments)
            && !finds(&own.unless_drugs, &trial.treatments)
            && !own.unless.is_in(&trial.criteria)
            && !own.unless.is_in(&trial.prose)
    }

    fn placed(&self, place: Place, words: &str) -> Option<(Target, String)> {
        let target = match place {
            Place::Inclusion => self.has_criteria().then_some(Target::NewLine(Side::Inclusion))?,
            Place::Exclusion => self.has_criteria().then_some(Target::NewLine(Side::Exclusion))?,
            Place::Monitoring => Target::Monitoring,
            Place::Analysis => Target::Analysis,
            Place::Dose => {
                let (at, drug) = self.trial.tested()?;
                return Some((Target::Dose(at), appended(drug.description.as_ref()?, words)));
            }
        };
        Some((target, words.to_owned()))
    }

    /// Twice the dose, or the top of the label's range if that is less.
    fn higher_dose(&self) -> Option<Proposal> {
        let (at, drug) =
            self.trial.tested().filter(|_| self.diagnosis.failure == Failure::Efficacy)?;
        let mut text = drug.description.clone()?;
        let (dose, span) = dose::daily_dose(&text)?;
        let (most, source) =
            dose::ceiling(drug, self.trial, self.knowledge).filter(|own| own.0 > dose)?;
        text.replace_range(span, &most.min(2.0 * dose).to_string());
        Some(Proposal {
            reason: "The dose is below the top of its label's range, and may be too low to work."
                .into(),
            sources: [vec![source], sources(&["E4"])].concat(),
            confidence: 0.3,
            ..Proposal::new(Target::Dose(at), "higher-dose", text)
        })
    }

    pub(super) fn tactics(&self) -> Vec<Proposal> {
        let each = TABLES.tactic.iter().filter(|own| self.suits(own)).flat_map(|tactic| {
            tactic.wordings.iter().zip(1..).filter_map(move |(words, number)| {
                let (target, after) = self.placed(tactic.to, words)?;
                Some(Proposal {
                    wording: number.to_string(),
                    reason: tactic.reason.clone(),
                    support: if tactic.backed {
                        self.once_known(Support::Guidance)
                    } else {
                        Support::Prediction
                    },
                    sources: sources(&tactic.sources),
                    confidence: tactic.confidence,
                    ..Proposal::new(target, &tactic.id, after)
                })
            })
        });
        each.chain(self.higher_dose()).collect()
    }
}
