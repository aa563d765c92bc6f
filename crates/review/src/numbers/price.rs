//! What a statistical remedy costs, by sizing the trial with it and without it.

use super::detectable::widen;
use super::stand_in::parallel;
use super::working::{has_one_effect, set_effect};
use super::{USUAL_POWER, Working, effect_of};
use crate::dossier::{ALPHA, Dossier};
use equipoise_design::{Plan, plan};
use equipoise_trial::wording::percent;
use equipoise_trial::{Accrual, Kind, Months, Probability, Rate, Trial};
use schemars::JsonSchema;
use serde::Serialize;

/// What a remedy adds to the trial, at the same pace of enrolment.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Price {
    /// The change that was priced.
    pub of: String,
    pub patients: i64,
    /// `null` where the pace of enrolment is not known.
    pub months: Option<f64>,
    /// For a time to an event.
    pub events: Option<i64>,
}

#[derive(Clone, Copy)]
struct Size {
    patients: f64,
    months: Option<f64>,
    events: Option<f64>,
}

impl Size {
    fn times(self, share: f64) -> Self {
        let [months, events] = [self.months, self.events].map(|own| Some(own? * share));
        Self { patients: self.patients * share, months, events }
    }
}

impl Price {
    fn of(of: String, before: Size, after: Size) -> Self {
        // A trial that is analysed before it has enrolled everyone may need only to wait.
        let patients = (after.patients - before.patients).round().max(0.0) as i64;
        let more = |after: Option<f64>, before: Option<f64>| Some(after? - before?);
        let events = more(after.events, before.events).map(|own| own.round() as i64);
        Self { of, patients, months: more(after.months, before.months), events }
    }
}

fn size_of(plan: &Plan) -> Size {
    let (timeline, is_timed) = (plan.timeline(), plan.model.endpoints[0].survival().is_some());
    Size {
        patients: plan.patients() as f64,
        months: timeline.times.last().copied().filter(|_| plan.schedule.enrolment.timed),
        events: timeline.analysed_by_look(0).pop().filter(|_| is_timed),
    }
}

/// The size that gives `power` after a change, at the same pace and with the same follow-up.
/// `share` is the part of the patients that goes to the two arms that are compared.
fn resized(
    core: &(Trial, Plan),
    power: f64,
    share: f64,
    change: impl FnOnce(&mut Trial),
) -> Option<Size> {
    let (mut trial, enrolment) = (core.0.clone(), &core.1.schedule.enrolment);
    let own = trial.endpoints.first_mut()?;
    own.power = Some(Probability(power));
    let follow_up = size_of(&core.1).months.map(|end| Months((end - enrolment.end).max(0.1)));
    trial.accrual = Accrual {
        rate: enrolment.timed.then(|| Rate(share * enrolment.patients / enrolment.end)),
        follow_up: follow_up.filter(|_| own.kind == Kind::TimeToEvent),
        dropout: trial.accrual.dropout,
        ..Accrual::default()
    };
    trial.looks.events = None;
    change(&mut trial);
    let size = size_of(&plan(&trial).ok()?);
    Some(Size { patients: size.patients / share, ..size })
}

/// The trial when it also waits for the deaths that rule out harm. It grows only if its own
/// patients cannot give them.
fn excluding_harm(core: &(Trial, Plan), effect: f64) -> Option<Size> {
    let median = core.0.endpoints.first()?.control_median?;
    let survival = parallel(&format!(
        "[[endpoint]]\nname = 'OS'\ntype = 'time-to-event'\nalpha_one_sided = {ALPHA}\n\
         power = {USUAL_POWER}\nnoninferiority_margin = 1.3\nhazard_ratio = {effect}\n\
         control_median = '{} months'",
        2.0 * median.0
    ))?;
    let change = |trial: &mut Trial| {
        (trial.endpoints, trial.looks) = (survival.endpoints.clone(), survival.looks.clone());
    };
    let mut waiting = core.0.clone();
    change(&mut waiting);
    let (own, longer) = (size_of(&core.1), plan(&waiting).ok().map(|plan| size_of(&plan)));
    let size = longer.or_else(|| resized(core, USUAL_POWER, 1.0, change))?;
    Some(if size.months > own.months { size } else { own })
}

fn share_alpha(trial: &mut Trial, parts: f64) {
    trial
        .endpoints
        .iter_mut()
        .flat_map(|own| &mut own.alpha_one_sided)
        .for_each(|alpha| alpha.0 /= parts);
}

impl Working {
    pub fn price(&self, rule: &str, dossier: &Dossier) -> Option<Price> {
        let (core, numbers) = (self.core.as_ref()?, &self.numbers);
        let power = numbers.stated_power.unwrap_or(USUAL_POWER).max(USUAL_POWER);
        let with = |change: &dyn Fn(&mut Trial)| resized(core, power, 1.0, change);
        let effect = effect_of(&core.1);
        let can_shrink = !numbers.noninferiority && has_one_effect(core.0.endpoints.first()?);
        let shrunk = |share: f64| match numbers.scale.is_ratio() {
            true => effect.powf(share),
            false => share * effect,
        };
        let whole = size_of(&core.1);
        let own_share = numbers.patients as f64 / whole.patients;
        let (of, after) = match rule {
            "no-concurrent-control" | "weak-external-control" | "carry-over" if self.stands_in => {
                let of = "Two randomised parallel arms, with the same power for the same effect";
                return Some(Price::of(of.to_owned(), whole.times(own_share), whole));
            }
            "not-randomised" | "prognostic-factors-unbalanced" => {
                let of = "Stratified randomisation of the same patients";
                return Some(Price::of(of.to_owned(), whole, whole));
            }
            "post-hoc-claim" => {
                let of = "A new trial of this size, to test the claim";
                return Some(Price::of(of.to_owned(), whole.times(0.0), whole.times(own_share)));
            }
            // Where another endpoint is short of power, resizing for this one is no remedy.
            "underpowered" if numbers.power.is_none_or(|own| own < power - 0.01) => {
                let seen = numbers.precedents_saw.as_ref().filter(|_| numbers.power.is_none());
                let after =
                    with(&|trial| seen.iter().for_each(|seen| set_effect(trial, seen.median)));
                let what = if seen.is_some() {
                    "the precedents' median effect"
                } else {
                    "the assumed effect"
                };
                (format!("{} power at {what}", percent(power, 0)), after)
            }
            "multiple-primaries" if dossier.stated_alpha().is_some() => {
                let excess = dossier.stated_alpha()? / ALPHA;
                (
                    format!("Every alpha scaled down, to add up to {ALPHA}"),
                    with(&|trial| share_alpha(trial, excess)),
                )
            }
            "multiple-primaries" => {
                let count = dossier.efficacy_primaries().count().max(2);
                let of =
                    format!("Alpha split {count} ways; a fixed order of testing costs nothing");
                (of, with(&|trial| share_alpha(trial, count as f64)))
            }
            "single-trial" => {
                let of = "One trial as persuasive as two: alpha squared".to_owned();
                (of, with(&|trial| share_alpha(trial, 1.0 / numbers.alpha_one_sided)))
            }
            "unplanned-looks" if core.0.looks.information.is_none() => {
                let looks = Some(vec![Probability(0.5), Probability(1.0)]);
                let of = "One interim look at half the information, with O'Brien-Fleming spending";
                (of.to_owned(), with(&|trial| trial.looks.information.clone_from(&looks)))
            }
            "combination-not-separated" => {
                ("A third arm".to_owned(), resized(core, power, 2.0 / 3.0, |_| {}))
            }
            "dose-not-justified" => {
                let after = resized(core, power, 2.0 / 3.0, |trial| share_alpha(trial, 2.0));
                ("A second dose, with alpha split between the two".to_owned(), after)
            }
            "analysis-set-drops-patients"
            | "missing-data-unplanned"
            | "estimand-missing"
            | "rescue-therapy-uncontrolled"
                if can_shrink =>
            {
                let of = "Counting everyone whatever befalls them, if that dilutes the effect by a tenth";
                (of.to_owned(), with(&|trial| set_effect(trial, shrunk(0.9))))
            }
            "unsuitable-comparator" if can_shrink => {
                let of = "A better control, if that leaves two thirds of the effect";
                (of.to_owned(), with(&|trial| set_effect(trial, shrunk(2.0 / 3.0))))
            }
            "noninferiority-margin" if numbers.noninferiority => {
                let halve = |trial: &mut Trial| match numbers.power {
                    Some(_) => widen(trial, 0.5, numbers.scale.is_ratio()),
                    None => set_effect(trial, shrunk(0.5)),
                };
                ("A margin half as wide".to_owned(), with(&halve))
            }
            "no-survival-endpoint" if numbers.kind == Kind::TimeToEvent && can_shrink => {
                let of = "Deaths enough to rule out a hazard ratio of 1.3, if they come at half the \
                          rate of progression and show half its effect";
                (of.to_owned(), excluding_harm(core, shrunk(0.5)))
            }
            _ => return None,
        };
        let before = if rule == "underpowered" { whole } else { with(&|_| {})? };
        let scale = if self.stands_in { own_share } else { 1.0 };
        Some(Price::of(of, before.times(scale), after?.times(scale)))
    }
}
