//! Edits that lower a barrier to entry.

use super::Generator;
use crate::Support;
use crate::analyzer::Line;
use crate::analyzer::barrier::{limits, unanchored, waits};
use crate::proposal::{Proposal, Target, appended};
use crate::tables::{Barrier, Wording, demands, finds, sources};
use equipoise_criteria::Side;

/// The age of an adult, where no floor is stated.
const ADULT: f64 = 18.0;

impl Generator<'_> {
    fn youngest(&self, line: &Line, barrier: &Barrier) -> f64 {
        let admitted =
            barrier.limit.as_ref().and_then(|own| own.admitted(&limits(line.side, &line.text)));
        let stated = admitted.and_then(|own| Some(own.lower?.value));
        stated.or(self.trial.trial.eligibility.min_age.map(|age| age.years())).unwrap_or(ADULT)
    }

    /// A line in one wording, if that suits it. An empty text is a deletion.
    fn reworded(&self, line: &Line, barrier: &Barrier, own: &Wording) -> Option<String> {
        let (plain, waits) = (unanchored(&line.text, self.trial), waits(&line.text));
        let is_in_time = |[least, most]: [f64; 2]| {
            waits.first().is_some_and(|wait| !wait.is_range && (least..=most).contains(&wait.days))
        };
        let suits = demands(&own.with, &plain)
            && !finds(&own.unless, &plain)
            && demands(&own.beside, &self.trial.criteria)
            && own.days.is_none_or(is_in_time)
            && (own.shorten.is_none() || waits.len() == 1);
        let mut text = suits.then(|| line.text.clone())?;
        let wait = waits.first().map(|own| own.span.clone()).unwrap_or_default();
        let whole = if line.side == Side::Inclusion { &own.inclusion } else { &own.exclusion };
        if own.delete {
            text.clear();
        } else if let Some(whole) = whole {
            let youngest = self.youngest(line, barrier);
            // With no floor, an exclusion by age has nothing left to say.
            let is_idle = line.side == Side::Exclusion && whole.contains('{') && youngest == 0.0;
            let stop = if text.ends_with('.') { "." } else { "" };
            text = (!is_idle).then(|| whole.replace("{youngest}", &youngest.to_string()) + stop)?;
        } else if let Some(shorter) = &own.shorten {
            text.replace_range(wait.clone(), &shorter.replace("{wait}", &line.text[wait.clone()]));
        } else if let Some(at) = &own.at {
            let end = at.all(&line.text).next()?.get(1)?.end();
            text.insert_str(end, &format!(" {}", own.insert));
        }
        let sentence = own.append.as_ref().map(|own| own.replace("{wait}", &line.text[wait]));
        Some(sentence.map_or(text.clone(), |sentence| appended(&text, &sentence)))
    }

    pub(super) fn lowerings(&self) -> Vec<Proposal> {
        let barriers =
            self.lines.iter().enumerate().filter_map(|(at, own)| Some((at, own, own.barrier()?)));
        let each = barriers.flat_map(|(at, line, barrier)| {
            barrier.wording.iter().filter_map(move |wording| {
                let after =
                    Some(self.reworded(line, barrier, wording)?).filter(|own| !own.is_empty());
                Some(Proposal {
                    wording: wording.id.clone(),
                    reason: barrier.reason.clone(),
                    support: Support::Guidance,
                    sources: sources(&barrier.sources),
                    confidence: barrier.confidence,
                    ..Proposal::new(Target::Line(at), &barrier.id, after)
                })
            })
        });
        each.collect()
    }
}
