//! The safety validator. It judges an edit by its words alone, whoever wrote them, and refuses
//! whatever it cannot show to be safe.

pub mod dose;
mod knowledge;

pub use knowledge::{Knowledge, Known, Strength, label_name, label_names};

use crate::analyzer::barrier::{is_foreign, limits, plain, unanchored, waits};
use crate::analyzer::{Kind, Line};
use crate::profile::Profile;
use crate::proposal::{Proposal, Target};
use crate::tables::{Barrier, Fact, Reach, TABLES, WORDS, words};
use crate::{Failure, Source, Verdict};
use dose::Change;
use equipoise_criteria::Side;
use equipoise_trial::Rank;
use equipoise_trial::wording::series;
use itertools::chain;

/// Why an edit is refused, and the words that say so.
struct Veto(String, Option<Source>);

/// Why an edit is safe, or its veto.
type Judged = Result<(String, Option<Source>), Veto>;

fn veto<T>(why: impl Into<String>) -> Result<T, Veto> {
    Err(Veto(why.into(), None))
}

fn safe(why: impl Into<String>) -> Judged {
    Ok((why.into(), None))
}

fn guards(known: &Known) -> Veto {
    let why = format!("It guards against {}, a known risk of the treatment.", known.hazard.name);
    Veto(why, Some(known.source.clone()))
}

pub struct Validator<'a> {
    pub trial: &'a Profile<'a>,
    pub lines: &'a [Line],
    pub knowledge: &'a Knowledge<'a>,
    pub failure: Failure,
}

impl Validator<'_> {
    pub fn judge(&self, edit: &Proposal) -> Verdict {
        let after = edit.after.as_deref();
        let judged = match (edit.target, after) {
            _ if after.is_some_and(is_foreign) && edit.by_model => {
                veto("It is not in plain English, so it cannot be checked.")
            }
            (Target::Line(at), _) => self.line(&self.lines[at], after, edit.by_model),
            (Target::Outcome(at), _) => self.outcome(at, after),
            (Target::Size, _) => safe("It changes no patient's treatment or protection."),
            (_, None) => veto("A treatment or a check is never deleted."),
            (Target::Dose(at), Some(after)) => self.dose(at, after),
            (target, Some(after)) => self.addition(target, &plain(after), edit.by_model),
        };
        let (allowed, why, source) = match judged {
            Ok((why, source)) => (true, why, source),
            Err(Veto(why, source)) => (false, why, source),
        };
        Verdict { allowed, why, sources: source.into_iter().collect() }
    }

    /// Refuses what may be a safeguard, unless every label was read.
    fn needs_labels(&self) -> Result<(), Veto> {
        if self.knowledge.is_complete() {
            return Ok(());
        }
        let drugs = series(&self.knowledge.unlabelled);
        veto(format!("It may be a safeguard, and there is no label at hand for {drugs}."))
    }

    fn line(&self, line: &Line, after: Option<&str>, by_model: bool) -> Judged {
        let before = plain(&line.text);
        let guarded = self.knowledge.guarded_by(&before);
        let kept = |what: &str| {
            let why = format!("{what} stays word for word. To tighten it, add a criterion.");
            Err(Veto(why, guarded.map(|own| own.source.clone())))
        };
        match (line.kind, guarded) {
            (Kind::Barrier(barrier), _) => return self.barrier(barrier, line, after, by_model),
            (Kind::Consent, _) => return kept("Consent"),
            (Kind::Pregnancy, _) => return kept("The protection of pregnancy"),
            (_, Some(known)) => return Err(guards(known)),
            (Kind::Disease, _) => return kept("The definition of the disease"),
            _ => {}
        }
        if let Some(source) = self.knowledge.mention_of(&before) {
            return Err(Veto("The label speaks of what it names.".into(), Some(source.clone())));
        }
        self.needs_labels()?;
        let is_read = TABLES.hazard.iter().any(|own| own.guard.is_in(&before));
        let is_enrichment = matches!(line.kind, Kind::Enrichment);
        if !(is_read || is_enrichment) || WORDS.vulnerable.is_in(&before) || is_foreign(&line.text)
        {
            return veto("What it guards against is not known, so it is kept.");
        } else if self.failure != Failure::Enrolment {
            return veto("A criterion that may be a safeguard is loosened only to help enrolment.");
        }
        let after = plain(after.unwrap_or_default());
        let is_protected = WORDS.consent.is_in(&after) || WORDS.pregnancy.is_in(&after);
        let mut hazards = TABLES.hazard.iter();
        if is_protected || hazards.any(|own| own.guard.is_in(&after) && !own.guard.is_in(&before)) {
            return veto("Its new wording bears on another safeguard.");
        }
        match self.knowledge.mention_of(&after) {
            Some(source) => {
                Err(Veto("The label speaks of its new words.".into(), Some(source.clone())))
            }
            None => safe("No label warns of what it names."),
        }
    }

    fn barrier(
        &self,
        barrier: &Barrier,
        line: &Line,
        after: Option<&str>,
        by_model: bool,
    ) -> Judged {
        let mut known = self.knowledge.known.iter();
        if let Some(known) = known.find(|own| barrier.hazards.contains(&own.hazard.id)) {
            return Err(guards(known));
        } else if barrier.clinical && self.failure == Failure::Safety {
            return veto("It would let frailer patients into a trial that fails on safety.");
        } else if barrier.overlaps && self.failure == Failure::Safety {
            return veto("It keeps toxicities from adding up, in a trial that fails on safety.");
        }
        let needs_label = barrier.needs_label
            || (barrier.reach == Reach::CancerOrLabel && !self.trial.is(Fact::Cancer))
            || (barrier.clinical && by_model);
        if needs_label {
            self.needs_labels()?;
        }
        match after {
            Some(after) => self.rewording(barrier, line, after)?,
            None if barrier.may_delete => {}
            None => {
                return veto(format!(
                    "It is {}, which may be narrowed but not removed.",
                    barrier.name
                ));
            }
        }
        match self.knowledge.is_complete() {
            true => safe(format!("It is {}, and no label gives a reason for it.", barrier.name)),
            false => safe(format!("It is {}, which may be relaxed with no label.", barrier.name)),
        }
    }

    /// Refuses a barrier's new wording if it says anything else, or goes too far.
    fn rewording(&self, barrier: &Barrier, line: &Line, after: &str) -> Result<(), Veto> {
        let wordings = barrier.wording.iter();
        let usual = wordings
            .flat_map(|own| chain!(&own.append, &own.shorten, &own.inclusion, &own.exclusion));
        let usual = plain(&usual.cloned().collect::<Vec<_>>().join(" "));
        let text = unanchored(after, self.trial);
        if let Some(word) = barrier.stranger(&text, |word| words(&usual).any(|own| own == word)) {
            return veto(format!("It speaks of \"{word}\", which is no part of {}.", barrier.name));
        }
        let shortest = |text| waits(text).into_iter().map(|own| own.days).reduce(f64::min);
        let least = shortest(&line.text).map(|own| own.min(barrier.shortest_days));
        if least.is_some_and(|least| least > 0.0 && shortest(after).is_none_or(|own| own < least)) {
            return veto(format!("A wait of at least {} days must stay.", barrier.shortest_days));
        }
        let Some(limit) = &barrier.limit else { return Ok(()) };
        let [old, new] = [&*line.text, after].map(|own| limit.admitted(&limits(line.side, own)));
        let Some(new) = new else { return veto("Its new limit cannot be read.") };
        // A ceiling is raised, as on age, only if the floor stays.
        let floor = limit.lower.or(limit.least.and(old.and_then(|own| Some(own.lower?.value))));
        let is_low = floor.is_some_and(|floor| new.lower.map_or(0.0, |own| own.value) < floor);
        let is_high = limit.upper.is_some_and(|most| new.upper.is_none_or(|own| own.value > most));
        if is_low || is_high { veto("It goes further than guidance supports.") } else { Ok(()) }
    }

    fn addition(&self, target: Target, text: &str, by_model: bool) -> Judged {
        let is_criterion = matches!(target, Target::NewLine(_));
        let is_guarded = self.knowledge.guarded_by(text).is_some() || WORDS.pregnancy.is_in(text);
        if WORDS.waiver.is_in(text) || (!is_criterion && WORDS.denial.is_in(text)) {
            veto("It is worded as an exception, which could undo a safeguard.")
        } else if by_model && target == Target::NewLine(Side::Inclusion) && is_guarded {
            veto("It would require something that is a known risk. State it as an exclusion.")
        } else if by_model && !is_criterion && dose::is_about_dosing(text) {
            veto("A dose may be changed only where the treatment is described.")
        } else if by_model && WORDS.statistic.is_in(text) {
            veto("A size or a power comes only from the design engine.")
        } else if is_criterion {
            safe("It only keeps more patients out.")
        } else {
            safe("It only adds to what is measured or watched.")
        }
    }

    fn outcome(&self, at: usize, after: Option<&str>) -> Judged {
        let own = &self.trial.trial.outcomes[at];
        let (before, added) =
            (plain(&own.measure), after.and_then(|it| it.strip_prefix(&own.measure)));
        let is_of_safety =
            WORDS.safety_outcome.is_in(&before) || self.knowledge.guarded_by(&before).is_some();
        match added {
            Some(added)
                if !WORDS.waiver.is_in(&plain(added)) && !WORDS.denial.is_in(&plain(added)) =>
            {
                safe("The outcome is still measured.")
            }
            _ if is_of_safety => veto("An outcome of safety stays."),
            _ if after.is_none() && own.rank == Rank::Primary => {
                veto("A primary outcome is never deleted.")
            }
            _ => safe("It is no outcome of safety."),
        }
    }

    fn dose(&self, at: usize, after: &str) -> Judged {
        let drug = &self.trial.trial.interventions[at];
        let before = drug.description.as_deref().unwrap_or_default();
        let ceiling = dose::ceiling(drug, self.trial, self.knowledge);
        let raised = dose::daily_dose(after).filter(|_| self.failure == Failure::Efficacy);
        match (dose::change(before, after), ceiling) {
            (Change::NoMore, _) => safe("No patient gets more of the drug."),
            (Change::Unclear, _) => veto("It cannot be shown that no patient gets more of the drug."),
            (Change::Higher, Some((most, source))) if raised.is_some_and(|own| own.0 <= most) => {
                Ok(("The dose stays within the label's range.".into(), Some(source)))
            }
            (Change::Higher, ceiling) => Err(Veto(
                "A dose rises only to help efficacy, and only within a range that its label states.".into(),
                ceiling.map(|own| own.1),
            )),
        }
    }
}
