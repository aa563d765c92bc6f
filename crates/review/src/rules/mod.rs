//! The rules. Each is a row of `catalogue.toml`; its wording in prose is in `cues.toml`, and what a
//! record's fields decide is code.

mod agents;
mod catalogue;
mod design;
mod endpoints;
mod schedules;
mod statistics;
mod warnings;

pub(crate) use catalogue::{CATALOGUE, Rule};
pub use catalogue::{guidance, title_of};

use crate::dossier::{Cue, Dossier, normal};
use crate::numbers::Numbers;
use crate::{Answer, Check, Citation, Evidence, Finding, Scope};
use catalogue::{Cues, Reach};
use equipoise_protocols::Section;
use itertools::Itertools;

const MOST_QUOTES: usize = 3;

/// What a rule makes of a trial.
#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    Found(String, Vec<Evidence>),
    /// Found in what is not said.
    Silent(String, Vec<Evidence>),
    Fine(String, Option<Evidence>),
    Unknown(String),
    Exempt(String),
}

use Verdict::{Exempt, Fine, Found, Silent, Unknown};

fn fine(why: &str) -> Verdict {
    Fine(why.to_owned(), None)
}

fn unknown(why: &str) -> Verdict {
    Unknown(why.to_owned())
}

fn exempt(why: &str) -> Verdict {
    Exempt(why.to_owned())
}

/// What the rules may look at.
pub(crate) struct Case<'a> {
    pub dossier: &'a Dossier<'a>,
    pub scope: &'a Scope,
    pub numbers: Option<&'a Numbers>,
    /// The warnings in the labels of the trial's drugs.
    pub labels: &'a [Citation],
}

impl Case<'_> {
    /// What the trial's fields decide, for the rules that they bear on.
    fn by_fields(&self, id: &str) -> Option<Verdict> {
        let own = self.dossier;
        Some(match id {
            "no-concurrent-control" => design::concurrent_control(own),
            "not-randomised" => design::randomisation(own),
            "single-region" => design::regions(own),
            "no-monitoring-committee" => design::committee(own),
            "carry-over" => design::carry_over(own),
            "combination-not-separated" => agents::combination(own),
            "open-label-judged-endpoint" => endpoints::judged(own),
            "surrogate-endpoint" => endpoints::surrogate(own),
            "vague-primary-endpoint" => endpoints::vague(own),
            "no-independent-review" => endpoints::independent_review(own),
            "no-survival-endpoint" => endpoints::survival(own),
            "unequal-assessment" => schedules::unequal(own)?,
            "too-short" => endpoints::duration(own),
            "multiple-primaries" => statistics::multiplicity(own),
            "underpowered" => statistics::power(own, self.numbers),
            "unplanned-looks" => statistics::looks(own)?,
            "noninferiority-margin" => statistics::margin(own)?,
            "safety-database-small" => statistics::exposure(own)?,
            "known-risk-unmonitored" => warnings::unmonitored(own, self.labels)?,
            _ => return None,
        })
    }

    /// The first sentences that affirm, or deny, any of the cues.
    fn quotes<'c>(
        &self,
        rule: &Cues,
        cues: &'c [Cue],
        denied: bool,
    ) -> Option<(&'c Cue, Vec<Evidence>)> {
        cues.iter().find_map(|cue| {
            let found = self.dossier.text.cued(cue, denied);
            let found = found.filter(|own| rule.background || own.section != Section::Background);
            let found = found.map(|own| &own.evidence).dedup();
            let quotes = found.take(MOST_QUOTES).cloned().collect_vec();
            (!quotes.is_empty()).then_some((cue, quotes))
        })
    }

    /// What the trial's prose decides: a fault that it states; else a safeguard that it states;
    /// else one that it denies, or that a whole protocol never mentions.
    fn by_prose(&self, cues: &Cues) -> Option<Verdict> {
        if !cues.when.iter().all(|&fact| self.dossier.is(fact)) {
            return None;
        }
        let affirmed = |own| self.quotes(cues, own, false);
        let cleared = |(cue, quotes): (&Cue, Vec<Evidence>)| {
            let why = cue.says.as_deref().unwrap_or("It is provided for.");
            Fine(why.to_owned(), quotes.into_iter().next())
        };
        let (occasion, safeguard) = (affirmed(&cues.occasion), affirmed(&cues.safeguard));
        let is_heard = (occasion.is_some() || !cues.gated) && (safeguard.is_none() || !cues.yields);
        let is_whole = self.dossier.is_whole_protocol();
        if let Some(excuse) = affirmed(&cues.excuse) {
            Some(cleared(excuse))
        } else if let Some((cue, quotes)) = affirmed(&cues.fault).filter(|_| is_heard) {
            Some(Found(cue.says.clone().unwrap_or_default(), quotes))
        } else if !cues.occasion.is_empty() && occasion.is_none() {
            is_whole.then(|| exempt("Nothing in the protocol calls for it."))
        } else if let Some(safeguard) = safeguard {
            Some(cleared(safeguard))
        } else {
            let lacks = cues.lacks.as_ref().filter(|_| self.dossier.protocol.is_some())?;
            if let Some((_, quotes)) = self.quotes(cues, &cues.safeguard, true) {
                return Some(Found(format!("The protocol says that there is no {lacks}."), quotes));
            }
            let mut places =
                self.dossier.text.sentences.iter().map(|own| &own.evidence.place).dedup();
            let is_mentioned = cues.mention.as_ref().is_some_and(|own| {
                places.any(|place| own.is_in(&normal(place)))
                    || self.dossier.text.anywhere(own).any(|found| !found.1)
            });
            // An occasion that is also denied, as in "no interim analysis is planned", is in doubt.
            let is_in_doubt = is_mentioned || self.quotes(cues, &cues.occasion, true).is_some();
            let primary = self.dossier.primaries().take(1).map(|own| own.evidence.clone());
            let evidence = occasion.map_or_else(|| primary.collect(), |found| found.1);
            let must = cues.silence && cues.silence_when.is_none_or(|fact| self.dossier.is(fact));
            (must && self.scope.confirmatory && is_whole && !is_in_doubt)
                .then(|| Silent(format!("The protocol does not mention any {lacks}."), evidence))
        }
    }

    fn verdict(&self, rule: &Rule) -> Verdict {
        let scope = self.scope;
        let applies = match rule.reach {
            Reach::Any => scope.reviewed,
            Reach::Efficacy => scope.tests_efficacy,
            Reach::Confirmatory => scope.confirmatory && !scope.supportive,
            Reach::Supportive => scope.confirmatory,
        };
        if !applies {
            return exempt("The rule is not for this kind of trial.");
        }
        let by_fields = self.by_fields(&rule.id);
        // A record's prose is too loose to overrule its fields, and tells of other trials too.
        let is_settled = rule.by_fields && self.dossier.protocol.is_none();
        match by_fields {
            Some(verdict @ (Found(..) | Exempt(_))) => verdict,
            Some(verdict) if is_settled => verdict,
            _ => {
                match (CATALOGUE.cues.get(&rule.id).and_then(|cues| self.by_prose(cues)), by_fields)
                {
                    (Some(verdict @ Found(..)), _) | (Some(verdict), None | Some(Unknown(_))) => {
                        verdict
                    }
                    (Some(verdict @ Fine(..)), Some(Silent(..))) | (_, Some(verdict)) => verdict,
                    (None, None) => self.unsaid(rule),
                }
            }
        }
    }

    fn unsaid(&self, rule: &Rule) -> Verdict {
        let when = CATALOGUE.cues.get(&rule.id).iter().flat_map(|cues| &cues.when).collect_vec();
        match when.into_iter().all(|&fact| self.dossier.is(fact))
            || !self.dossier.is_whole_protocol()
        {
            true => Unknown(format!("Not stated. Check {}.", rule.check)),
            false => exempt("The rule is not for this kind of trial."),
        }
    }

    /// Every rule's answer, and the findings among them in the catalogue's order.
    pub fn judge(&self) -> (Vec<Check>, Vec<Finding>) {
        let (mut checks, mut findings) = (Vec::new(), Vec::new());
        for rule in &CATALOGUE.rule {
            let verdicts = match rule.id.as_str() {
                "contradiction" => contradictions(self.dossier),
                _ => vec![self.verdict(rule)],
            };
            for (index, verdict) in verdicts.into_iter().enumerate() {
                let is_silent = matches!(verdict, Silent(..));
                let (answer, why, evidence) = match verdict {
                    Found(message, evidence) | Silent(message, evidence) => {
                        findings.push(rule.finding(message.clone(), evidence, is_silent));
                        (Answer::Found, message, None)
                    }
                    Fine(why, evidence) => (Answer::Fine, why, evidence),
                    Unknown(why) => (Answer::NotAssessed, why, None),
                    Exempt(why) => (Answer::NotApplicable, why, None),
                };
                let check = Check { rule: rule.id.clone(), answer, why: Some(why), evidence };
                checks.extend((index == 0).then_some(check));
            }
        }
        (checks, findings)
    }
}

fn contradictions(dossier: &Dossier) -> Vec<Verdict> {
    let Some(protocol) = dossier.protocol else {
        return vec![design::consistency(dossier)];
    };
    let found = equipoise_protocols::contradictions(protocol).into_iter().map(|own| {
        let values =
            own.statements.iter().map(|statement| &statement.value).unique().join(" and as ");
        let message = format!("The protocol gives the {} as {values}.", own.subject);
        Found(message, own.statements.iter().map(Evidence::from).collect())
    });
    found.pad_using(1, |_| fine("The sizes, doses and times that were read agree.")).collect()
}
