//! A plan's looks and endpoints, in the terms of the result.

use crate::model::{Kernel, Measure, Outcome, Scale};
use crate::plan::Plan;
use crate::power::Precision;
use crate::result::{AtAlpha, Effect, EndpointResult, Look, Unrounded};
use crate::rules::{Level, Sequence};
use crate::schedule::Trigger;
use crate::sequential::no_futility;
use crate::simulation::SimulatedEndpoint;
use equipoise_numerics::normal;
use equipoise_trial::{Date, Months, Test};

/// A bound as a result gives it: `None` where there is no test.
pub fn finite(values: &[f64]) -> Vec<Option<f64>> {
    values.iter().map(|&value| value.is_finite().then_some(value)).collect()
}

/// The one-sided p-value at each bound that is there.
pub fn nominal_p_one_sided(bounds: &[f64]) -> Vec<Option<f64>> {
    finite(bounds).into_iter().map(|z| z.map(normal::tail)).collect()
}

impl Sequence<'_> {
    /// The estimate at which z would equal each of `bounds`.
    pub fn estimates_at(&self, bounds: &[f64]) -> Vec<Option<f64>> {
        let endpoint = &self.timeline.model.endpoints[self.endpoint];
        bounds
            .iter()
            .zip(&self.law.information)
            .map(|(z, information)| endpoint.estimate(z / information.sqrt()))
            .collect()
    }

    /// The same for futility bounds, which may be on the log-rank statistic.
    pub fn futility_estimates(&self, bounds: &[f64]) -> Vec<Option<f64>> {
        let model = self.timeline.model;
        if !model.futility_on_log_rank() {
            return self.estimates_at(bounds);
        }
        let ratio = |(k, &z): (usize, &f64)| {
            z.is_finite().then(|| {
                model.endpoints[self.endpoint].effect_with(z / self.futility_information(k).sqrt())
            })
        };
        bounds.iter().enumerate().map(ratio).collect()
    }
}

impl Plan {
    /// The month, where accrual has a pace.
    pub(crate) fn clock(&self, month: f64) -> Option<f64> {
        self.schedule.enrolment.timed.then_some(month)
    }

    pub(crate) fn looks(&self, start: Option<Date>) -> Vec<Look> {
        let look = |(cut, &time): (&crate::schedule::Cut, &f64)| {
            let (after_events, after_patients) = match cut.trigger {
                Trigger::Events(events) => (Some(events as u64), None),
                Trigger::Patients(patients) => (None, Some(patients as u64)),
                Trigger::Time(_) => (None, None),
            };
            let month = self.clock(time);
            let enrolled = month.map(|month| self.schedule.enrolment.by(month).round() as u64);
            Look {
                month,
                date: start.zip(month).map(|(start, month)| start.after(Months(month)).to_string()),
                enrolled: enrolled.or(after_patients).unwrap_or(0),
                after_events,
                after_patients,
            }
        };
        self.schedule.cuts.iter().zip(&self.timeline().times).map(look).collect()
    }

    /// The size as it stands, which for an exact plan is not whole.
    pub fn unrounded(&self) -> Unrounded {
        let timeline = self.timeline();
        let driver = Sequence::planned(&timeline, self.model.driver);
        Unrounded {
            patients: self.schedule.enrolment.patients,
            accrual_months: self.clock(self.schedule.enrolment.end),
            accrual_rates: self
                .schedule
                .enrolment
                .rate
                .pieces()
                .iter()
                .filter_map(|step| self.clock(step.value))
                .collect(),
            months: timeline.times.iter().map(|&time| self.clock(time)).collect(),
            efficacy_effect: driver.estimates_at(&self.rules.levels[self.model.driver][0].efficacy),
            analysed: driver.law.analysed,
        }
    }

    /// An endpoint's test, in words.
    pub fn test_name(&self, e: usize) -> String {
        match &self.model.endpoints[e].outcome {
            Outcome::TimeToEvent(survival) => {
                let ranks = !matches!(survival.test, Test::Rmst { .. } | Test::Milestone { .. });
                let stratified = ranks && survival.stratified && self.model.strata.len() > 1;
                format!("{}{}", if stratified { "stratified " } else { "" }, survival.test)
            }
            Outcome::Measured { measure, .. } => match measure {
                Measure::Binary { .. } if self.model.endpoints[e].null != 0.0 => {
                    "Farrington-Manning score test"
                }
                Measure::Binary { .. } => "pooled z test of two rates",
                Measure::Continuous { .. } => "two-sample t test",
                Measure::Count { .. } => "negative binomial Wald test",
            }
            .to_owned(),
        }
    }

    pub(crate) fn endpoint_result(
        &self,
        e: usize,
        solved: bool,
        simulated: &SimulatedEndpoint,
    ) -> EndpointResult {
        let (timeline, endpoint) = (self.timeline(), &self.model.endpoints[e]);
        let sequence = Sequence::planned(&timeline, e);
        let power = |level: &Level, futility: &[f64]| {
            timeline.power(e, &sequence.law, level, futility, Precision::Power)
        };
        let none = no_futility(timeline.times.len());
        let at_alpha = |level: &Level| {
            let power_ignoring_futility = power(level, &none).total();
            let power = power(level, &self.rules.futility);
            AtAlpha {
                alpha_one_sided: level.alpha,
                efficacy_z: finite(&level.efficacy),
                nominal_p_one_sided: nominal_p_one_sided(&level.efficacy),
                efficacy_effect: sequence.estimates_at(&level.efficacy),
                cumulative_power: power.cumulative(),
                power: power.total(),
                power_ignoring_futility,
            }
        };
        let futility = if e == self.model.driver { &self.rules.futility } else { &none };
        let whole = |wanted: bool| {
            sequence
                .law
                .analysed
                .iter()
                .filter(|_| wanted)
                .map(|count| count.round() as u64)
                .collect()
        };
        let levels = &self.rules.levels[e];
        EndpointResult {
            name: endpoint.name.clone(),
            kind: endpoint.outcome.kind(),
            test: self.test_name(e),
            method: endpoint.survival().map(|survival| survival.method()),
            effect: self.effect(e, solved),
            events: whole(endpoint.survival().is_some()),
            patients_analysed: whole(endpoint.survival().is_none()),
            information_fraction: sequence
                .spending_time
                .iter()
                .map(|&t| (t > 0.0).then_some(t))
                .collect(),
            own: at_alpha(&levels[0]),

            wanted_power: endpoint.wanted_power,
            simulated_power: simulated.simulated_power,
            simulated_power_se: simulated.simulated_power_se,
            simulated_power_with_recycling: simulated.simulated_power_with_recycling,
            recycled: levels[1..].iter().map(at_alpha).collect(),
            futility_z: finite(futility),
            futility_effect: sequence.futility_estimates(futility),
        }
    }

    fn effect(&self, e: usize, solved: bool) -> Effect {
        let endpoint = &self.model.endpoints[e];
        let on_log_rank = e == self.model.driver && self.model.futility_on_log_rank();
        let timed = endpoint.survival().map(|_| self.curves.pooled(e));
        Effect {
            scale: endpoint.outcome.scale(),
            value: endpoint.outcome.effect(),
            null: endpoint.null,
            solved,
            predicted: endpoint.survival().is_some_and(|survival| survival.average_ratio.is_some()),
            estimate_scale: endpoint.estimated_scale(),
            futility_scale: if on_log_rank {
                Some(Scale::HazardRatio)
            } else {
                endpoint.estimated_scale()
            },
            medians: timed.iter().flat_map(|curves| [curves.median(0), curves.median(1)]).collect(),
            average_hazard_ratio: timed.and_then(|_| self.average_hazard_ratio(e)),
        }
    }

    /// The log hazard ratio averaged over events, which is near what a Cox model estimates.
    fn average_hazard_ratio(&self, e: usize) -> Option<f64> {
        let timeline = self.timeline();
        let cut = timeline.follow_up(timeline.times[*self.model.endpoints[e].looks.end()]);
        let (mut sum, mut events) = (0.0, 0.0);
        for point in
            timeline.groups(e, Kernel::LOG_RANK).iter().flat_map(|group| cut.points(group, 0.0))
        {
            let hazards = [0, 1].map(|arm| point.events[arm] / point.at_risk[arm]);
            if hazards.iter().all(|&hazard| hazard > 0.0) {
                sum += (point.events[0] + point.events[1]) * (hazards[1] / hazards[0]).ln();
                events += point.events[0] + point.events[1];
            }
        }
        (events > 0.0).then(|| (sum / events).exp())
    }
}
