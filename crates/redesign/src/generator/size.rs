//! Edits of the size, the duration and the interim looks. Each is computed, and each that changes a
//! design is checked by solving the edited file.

use super::Generator;
use crate::file::{Key, with_keys};
use crate::proposal::{Proposal, Target};
use crate::tables::{Fact, WORDS, normal, sources};
use crate::{Failure, Support};
use equipoise_numerics::binomial::Binomial;
use equipoise_records::Record;
use equipoise_review::{Dossier, Numbers};
use equipoise_trial::wording::{percent, series};
use equipoise_trial::{Either, Source, Trial};
use itertools::Itertools;
use std::num::NonZeroU32;
use toml_edit::{InlineTable, Value};

const LEAST_POWER: f64 = 0.8;
/// What rounding, or an interim look, may cost in power.
const POWER_SLACK: f64 = 0.02;
/// The share of the patients that is kept where longer follow-up is to give the events.
const FEWER: f64 = 0.85;
const LONGEST_ENROLMENT: f64 = 48.0;
/// The patients after whom toxicity is reviewed, and the level of each review's exact test.
const SAFETY_LOOKS: [usize; 3] = [6, 12, 24];
const SAFETY_LEVEL: f64 = 0.05;
/// Stands for a trial that states no design: the cost of a look depends only on its power.
const USUAL_DESIGN: &str = "format = 1
    arm = [{ name = 'C', role = 'control' }, { name = 'E', role = 'experimental' }]
    accrual.patients = 786
    endpoint = [{ name = 'Y', type = 'continuous', alpha_one_sided = 0.025, difference = 0.2, sd = 1 }]";

fn months(time: f64) -> String {
    format!("{} months", (time * 10.0).round() / 10.0)
}

fn scaled(count: NonZeroU32, by: f64) -> i64 {
    (f64::from(count.get()) * by - 1e-6).ceil() as i64
}

/// A trial's size in words.
fn stated(trial: &Trial, numbers: &Numbers) -> String {
    let patients = trial.accrual.patients.map_or(numbers.patients, |own| own.get().into());
    let pace = trial.accrual.duration.map(|own| format!(" over {}", months(own.0)));
    let events = numbers.events.map(|own| format!(", with the final analysis at {own} events"));
    format!(
        "{patients} patients are enrolled{}{}.",
        pace.unwrap_or_default(),
        events.unwrap_or_default()
    )
}

/// The month of the final analysis, if the trial says how fast it enrols.
fn end(trial: &Trial) -> Option<f64> {
    let (accrual, plan) = (&trial.accrual, equipoise_design::plan(trial).ok()?);
    let is_timed = accrual.rate.is_some() || accrual.ramp.is_some() || accrual.duration.is_some();
    plan.timeline().times.last().copied().filter(|_| is_timed)
}

fn moves([was, is]: [f64; 2]) -> String {
    format!("The final analysis moves from month {was:.0} to month {is:.0}.")
}

/// The chance that some review finds at least its bound of toxicities.
fn chance_of_pause(bounds: &[usize], rate: f64) -> f64 {
    let (mut going, mut treated) = (vec![1.0], 0);
    for (&patients, &bound) in SAFETY_LOOKS.iter().zip(bounds) {
        let new = Binomial::new(patients - treated, rate);
        let reaching = |count: usize| {
            going.iter().zip(0..=count).map(|(mass, had)| mass * new.exactly(count - had)).sum()
        };
        (going, treated) = ((0..bound).map(reaching).collect(), patients);
    }
    1.0 - going.iter().sum::<f64>()
}

impl Generator<'_> {
    /// A trial file with some keys changed, and its numbers.
    fn solved(&self, text: &str, keys: &[Key]) -> Option<(Trial, Numbers)> {
        let mut trial = Trial::read(&Source::new("redesign", with_keys(text, keys).ok()?)).ok()?;
        let original = self.case.dossier.trial.iter().flat_map(|own| &own.endpoints);
        for (own, original) in
            trial.endpoints.iter_mut().zip(original).filter(|own| own.0.prediction.is_some())
        {
            own.prediction.clone_from(&original.prediction);
        }
        let record = Record { description: trial.description(), ..Record::default() };
        let numbers = equipoise_review::numbers(&Dossier::new(&record, Some(&trial)), self.seed)?;
        Some((trial, numbers))
    }

    /// More patients, at the same pace and with the same follow-up, as the review priced them.
    fn more_patients(&self, reason: &str) -> Option<Proposal> {
        let (trial, old) = self.solved(self.case.file, &[])?;
        let numbers = self.case.review.numbers.as_ref()?;
        let finding = self.case.review.findings.iter().find(|own| own.rule == "underpowered")?;
        let price = finding.price.as_ref()?;
        let growth = 1.0 + price.patients as f64 / numbers.patients as f64;
        let more_events =
            price.events.zip(numbers.events).map_or(1.0, |own| 1.0 + own.0 as f64 / own.1 as f64);
        let (accrual, looks) = (&trial.accrual, &trial.looks);
        let each =
            |counts: &[NonZeroU32], by| Value::from_iter(counts.iter().map(|&own| scaled(own, by)));
        let wanted = numbers.stated_power.unwrap_or(LEAST_POWER).max(LEAST_POWER);
        let driver = trial.endpoints.iter().position(|own| own.name == numbers.endpoint);
        let is_low = numbers.stated_power.is_some_and(|own| own < wanted);
        let keys = [
            accrual.patients.map(|own| Key::new("accrual", "patients", scaled(own, growth))),
            accrual.duration.map(|own| Key::new("accrual", "duration", months(own.0 * growth))),
            (accrual.trial_duration.zip(price.months))
                .map(|(own, more)| Key::new("accrual", "trial_duration", months(own.0 + more))),
            looks.patients.as_ref().map(|own| Key::new("looks", "patients", each(own, growth))),
            looks.events.as_ref().map(|own| match own {
                Either::One(own) => Key::new("looks", "events", scaled(*own, more_events)),
                Either::Many(all) => Key::new("looks", "events", each(all, more_events)),
            }),
            driver.filter(|_| is_low).map(|at| Key::new("endpoint", "power", wanted).at(at)),
        ];
        let keys = keys.into_iter().flatten().collect_vec();
        let (resized, new) = self.solved(self.case.file, &keys).filter(|_| !keys.is_empty())?;
        let later = end(&trial).zip(end(&resized)).map(|own| format!(" {}", moves(own.into())));
        new.power.is_none_or(|own| own > wanted - POWER_SLACK).then(|| Proposal {
            was: Some(stated(&trial, &old)),
            reason: format!("{reason} This size gives {}.{}", price.of, later.unwrap_or_default()),
            support: Support::Design,
            sources: sources(&["E9"]),
            confidence: if old.power.is_some() { 0.9 } else { 0.5 },
            power: old.power.zip(new.power).map(Into::into),
            keys,
            ..Proposal::new(Target::Size, "more-patients", stated(&resized, &new))
        })
    }

    /// The same events from fewer patients, who are followed for longer.
    fn fewer_patients(&self) -> Option<Proposal> {
        let (trial, old) =
            self.solved(self.case.file, &[]).filter(|own| own.0.endpoints.len() == 1)?;
        let (patients, events) = (scaled(trial.accrual.patients?, FEWER), old.events? as i64);
        let mut keys = vec![
            Key::new("accrual", "patients", patients),
            Key::removed("accrual", "follow_up"),
            Key::removed("accrual", "trial_duration"),
        ];
        keys.extend(
            trial
                .accrual
                .duration
                .map(|own| Key::new("accrual", "duration", months(own.0 * FEWER))),
        );
        keys.extend(trial.looks.events.is_none().then(|| Key::new("looks", "events", events)));
        let (smaller, new) = self.solved(self.case.file, &keys)?;
        let (was, is, power) = (end(&trial)?, end(&smaller)?, [old.power?, new.power?]);
        (power[1] > power[0] - POWER_SLACK / 4.0 && is < 1.25 * was).then(|| Proposal {
            was: Some(stated(&trial, &old)),
            reason: format!(
                "The power comes from the events, which fewer patients can give. {}",
                moves([was, is])
            ),
            support: self.once_known(Support::Design),
            sources: sources(&["E9"]),
            power: Some(power),
            keys,
            ..Proposal::new(Target::Size, "fewer-patients", stated(&smaller, &new))
        })
    }

    /// The time, and if need be the sites, that the plan needs at the pace that was achieved.
    fn real_pace(&self) -> Option<Proposal> {
        let entry = &self.case.dossier.record.registration;
        let planned = f64::from(self.trial.trial.planned_patients?.get());
        let enrolled =
            entry.actual_patients.map(f64::from).filter(|&own| own > 0.0 && own < planned)?;
        let span = entry.start?.months_until(entry.primary_completion.or(entry.completion)?);
        let needed = (span * planned / enrolled).ceil();
        let plan = match (needed / LONGEST_ENROLMENT).ceil() {
            _ if span < 3.0 => return None,
            1.0 => format!("over {needed} months"),
            times => match entry.sites {
                Some(sites) => format!(
                    "over {LONGEST_ENROLMENT} months, at {} sites",
                    times * f64::from(sites)
                ),
                None => format!("over {LONGEST_ENROLMENT} months, at {times} times as many sites"),
            },
        };
        Some(Proposal {
            reason: format!(
                "It enrolled {enrolled} patients in at most {span:.0} months, so at that pace its plan \
                 needs up to {needed} months."
            ),
            support: Support::Design,
            sources: sources(&["E8"]),
            confidence: 0.6,
            ..Proposal::new(
                Target::Analysis,
                "real-pace",
                format!("The {planned} patients are enrolled {plan}."),
            )
        })
    }

    /// A look at half the information, on top of the `earlier` keys.
    fn futility_look(&self, earlier: &[Key]) -> Option<Proposal> {
        let why_stopped = self.case.dossier.record.registration.why_stopped.as_deref();
        let has_look = WORDS.had_look.is_in(&normal(why_stopped.unwrap_or_default()))
            || ["interim", "futil"].iter().any(|word| self.trial.prose.contains(word));
        let own = self.solved(self.case.file, earlier).filter(|own| own.1.power.is_some());
        let is_stated = own.is_some();
        let (text, earlier) =
            if is_stated { (self.case.file, earlier) } else { (USUAL_DESIGN, &[][..]) };
        let (trial, old) =
            own.or_else(|| self.solved(text, &[]).filter(|_| self.trial.is(Fact::Controlled)))?;
        if has_look || trial.looks.information.is_some() || old.noninferiority {
            return None;
        }
        let rule = InlineTable::from_iter([("look", Value::from(1)), ("z", Value::from(0.0))]);
        let keys = vec![
            Key::new("looks", "information", Value::from_iter([0.5, 1.0])),
            Key::new("looks", "futility", Value::from_iter([rule])),
        ];
        let power = [old.power?, self.solved(text, &[earlier, &keys].concat())?.1.power?];
        let after = "One interim analysis is made at half the information. The trial stops for futility \
                     if the estimate favours the control, and for efficacy at an O'Brien-Fleming bound.";
        let cost = format!("{:.1} points of power", 100.0 * (power[0] - power[1]));
        (power[1] > power[0] - POWER_SLACK).then(|| Proposal {
            reason: format!(
                "If the drug does nothing, this stops the trial early half the time. It costs {cost}{}.",
                if is_stated { "" } else { " in a trial that has 80%" }
            ),
            support: self.once_known(Support::Design),
            sources: sources(&["AD"]),
            power: is_stated.then_some(power),
            keys: if is_stated { keys } else { Vec::new() },
            ..Proposal::new(if is_stated { Target::Size } else { Target::Analysis }, "futility-look", after.to_owned())
        })
    }

    /// Exact binomial bounds on serious toxicity among the first patients.
    fn stopping_rule(&self) -> Option<Proposal> {
        let has_rule = ["stopping", "dose limiting", "dlt", "tolerated dose"]
            .iter()
            .any(|own| self.trial.prose.contains(own));
        let is_small = self
            .trial
            .trial
            .planned_patients
            .is_some_and(|own| (own.get() as usize) < SAFETY_LOOKS[2]);
        if self.trial.is(Fact::OfTheWell) {
            let after =
                "Dosing pauses for a review of safety after any related serious adverse event.";
            let reason = "No stopping rule is mentioned, and people who are well gain little to set against a harm.";
            return (!has_rule).then(|| self.rule_to_pause(after.to_owned(), reason.to_owned()));
        }
        let (bearable, harmful) =
            if self.trial.is(Fact::Cancer) { (0.2, 0.45) } else { (0.05, 0.25) };
        let bounds =
            SAFETY_LOOKS.map(|patients| Binomial::new(patients, bearable).critical(SAFETY_LEVEL));
        let counts = series(
            bounds.iter().zip(SAFETY_LOOKS).map(|(most, of)| format!("{most} of the first {of}")),
        );
        let after = format!(
            "Enrolment pauses for a review of safety if a related serious adverse event occurs in {} treated patients.",
            counts.replace(" and ", " or ")
        );
        let [false_alarm, power] =
            [bearable, harmful].map(|rate| percent(chance_of_pause(&bounds, rate), 0));
        let [bearable, harmful] = [bearable, harmful].map(|rate| percent(rate, 0));
        let reason = format!(
            "No stopping rule is mentioned. This one pauses {false_alarm} of trials if the true rate \
             is {bearable}, which is assumed to be bearable, and {power} if it is {harmful}."
        );
        (!has_rule && !is_small).then(|| self.rule_to_pause(after, reason))
    }

    fn rule_to_pause(&self, after: String, reason: String) -> Proposal {
        Proposal {
            reason,
            support: self.once_known(Support::Design),
            sources: sources(&["DMC"]),
            confidence: 0.6,
            ..Proposal::new(Target::Monitoring, "stopping-rule", after)
        }
    }

    pub(super) fn sizes(&self, missing: &mut Vec<String>) -> Vec<Proposal> {
        let short = self.case.review.findings.iter().find(|own| own.rule == "underpowered");
        let resized = short.and_then(|own| self.more_patients(&own.message));
        if let Some(finding) = short.filter(|_| resized.is_none()) {
            missing.push(format!(
                "The review finds it underpowered, but no new size could be computed. {} Size it with \
                 `equipoise design`.",
                finding.message
            ));
        }
        let others = match self.diagnosis.failure {
            Failure::Enrolment => {
                [self.real_pace(), short.is_none().then(|| self.fewer_patients()).flatten()]
            }
            Failure::Safety => [self.stopping_rule(), None],
            Failure::Efficacy => {
                [self.futility_look(resized.as_ref().map_or(&[], |own| &own.keys)), None]
            }
        };
        resized.into_iter().chain(others.into_iter().flatten()).collect()
    }
}

/// With bounds of 2 and 2, the trial goes on only if at most one of 12 patients has an event.
#[test]
fn the_chance_of_a_pause_is_the_binomial_one() {
    let at_most_one = 0.9_f64.powi(12) + 12.0 * 0.1 * 0.9_f64.powi(11);
    assert!((chance_of_pause(&[2, 2], 0.1) - (1.0 - at_most_one)).abs() < 1e-12);
}
