//! The review's findings whose remedies can be written as an edit.

use super::Generator;
use crate::proposal::{Proposal, Target, appended};
use crate::tables::{WORDS, normal, sources};
use crate::{Failure, Source, Support};
use equipoise_trial::Rank;

const COMMITTEE: &str = "An independent data monitoring committee reviews unblinded safety data at \
                         least every 6 months, under a written charter.";

/// Each rule, where its remedy goes, and the words. `Outcome` stands for the first primary one.
const REMEDIES: [(&str, Target, &str); 9] = [
    ("no-survival-endpoint", Target::NewOutcome, "Overall survival"),
    (
        "immunogenicity-not-assessed",
        Target::NewOutcome,
        "Incidence of anti-drug antibodies in all treated patients",
    ),
    (
        "no-independent-review",
        Target::Outcome(0),
        "Its primary analysis rests on blinded independent central review.",
    ),
    ("no-monitoring-committee", Target::Committee, COMMITTEE),
    (
        "multiple-primaries",
        Target::Analysis,
        "The primary outcomes are tested in a fixed sequence, in the order listed, and testing stops \
         at the first that misses significance.",
    ),
    (
        "analysis-set-drops-patients",
        Target::Analysis,
        "The primary analysis includes all randomised patients, in the arms to which they were assigned.",
    ),
    (
        "missing-data-unplanned",
        Target::Analysis,
        "Patients who stop treatment are still followed. Missing outcomes are multiply imputed, with \
         a tipping-point analysis.",
    ),
    (
        "prognostic-factors-unbalanced",
        Target::Analysis,
        "Randomisation is stratified by region and by the severity of disease at baseline, and the \
         primary analysis adjusts for both.",
    ),
    (
        "switching-confounds-survival",
        Target::Analysis,
        "A sensitivity analysis of overall survival adjusts for switching, by a rank-preserving \
         structural failure time model.",
    ),
];

impl Generator<'_> {
    /// A committee, for a trial that fails on safety and says that it has none.
    fn committee(&self) -> Option<Proposal> {
        let why_stopped = self.case.dossier.record.registration.why_stopped.as_deref();
        let lacks = self.trial.trial.study.monitoring_committee == Some(false)
            && !WORDS.had_look.is_in(&normal(why_stopped.unwrap_or_default()));
        (lacks && self.diagnosis.failure == Failure::Safety).then(|| Proposal {
            reason: "No one independent of the sponsor watches the harms as they mount.".into(),
            support: self.once_known(Support::Guidance),
            sources: sources(&["DMC"]),
            confidence: 0.7,
            ..Proposal::new(Target::Committee, "no-monitoring-committee", COMMITTEE.to_owned())
        })
    }

    pub(super) fn remedies(&self) -> Vec<Proposal> {
        let outcomes = &self.trial.trial.outcomes;
        let mut all = Vec::from_iter(REMEDIES.into_iter().filter_map(|(rule, target, words)| {
            let finding = self.case.review.findings.iter().find(|own| own.rule == rule)?;
            let (target, after) = match target {
                Target::Outcome(_) => {
                    let is_quoted = |measure: &String| {
                        finding.evidence.iter().any(|it| it.quote.contains(measure))
                    };
                    let at = outcomes
                        .iter()
                        .position(|own| own.rank == Rank::Primary && is_quoted(&own.measure))?;
                    (Target::Outcome(at), appended(&outcomes[at].measure, words))
                }
                // A trial file shares its alpha in its own keys.
                _ if rule == "multiple-primaries" && !finding.from_silence => return None,
                _ => (target, words.to_owned()),
            };
            Some(Proposal {
                reason: finding.message.clone(),
                support: Support::Review,
                sources: finding.guidance.iter().map(Source::from).collect(),
                confidence: if finding.from_silence { 0.5 } else { 0.8 },
                ..Proposal::new(target, rule, after)
            })
        }));
        if all.iter().all(|own| own.target != Target::Committee) {
            all.extend(self.committee());
        }
        all
    }
}
