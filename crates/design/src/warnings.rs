//! What a senior statistician would say of a design, the gravest first.

use crate::model::{Endpoint, Measure, Outcome};
use crate::plan::{Plan, Unknown};
use crate::power::Precision;
use crate::read::Intake;
use crate::result::{DesignResult, EndpointResult};
use crate::wording::{percent, short};
use equipoise_numerics::monte_carlo::standard_error;
use equipoise_trial::{Method, Months, Test, Trial};

/// A finished design, under review.
pub struct Review<'a> {
    pub trial: &'a Trial,
    pub intake: &'a Intake,
    pub plan: &'a Plan,
    pub result: &'a DesignResult,
}

impl Review<'_> {
    pub fn warnings(&self) -> Vec<String> {
        let mut said = Vec::new();
        self.error_rate(&mut said);
        self.hazards(&mut said);
        self.endpoints().for_each(|(endpoint, result)| self.power(endpoint, result, &mut said));
        self.futility(&mut said);
        self.timing(&mut said);
        self.endpoints()
            .for_each(|(endpoint, result)| self.assumptions(endpoint, result, &mut said));
        self.accrual(&mut said);
        said
    }

    fn endpoints(&self) -> impl Iterator<Item = (&Endpoint, &EndpointResult)> {
        self.plan.model.endpoints.iter().zip(&self.result.endpoints)
    }

    fn driver(&self) -> &EndpointResult {
        &self.result.endpoints[self.plan.model.driver]
    }

    fn confirmatory(&self) -> bool {
        self.trial.phase.as_ref().is_some_and(|phase| phase.is_confirmatory())
    }

    fn error_rate(&self, said: &mut Vec<String>) {
        let (model, level) = (&self.plan.model, self.plan.model.total_alpha());
        let inflated = |error: &crate::simulation::Share| {
            error.estimate
                > level
                    + 3.0 * error.se.max(standard_error(level, self.result.null_simulation.trials))
        };
        if let Some(error) = self.result.null_simulation.family_wise_error.filter(inflated) {
            let diluted = |e: &Endpoint| {
                e.is_noninferiority() && e.survival().is_some_and(|s| s.switching.is_some())
            };
            let why = if model.endpoints.iter().any(diluted) {
                "Switching makes the arms alike, which hides inferiority; prevent it, or plan an analysis that adjusts for it."
            } else {
                "The bounds rest on a large-sample approximation that is too generous here; lower alpha, balance the arms or enlarge the trial."
            };
            said.push(format!(
                "Under the null hypothesis {} of simulated trials reject it, against a level of {}. {why}",
                percent(error.estimate, 2), percent(level, 2)));
        }
        if level > 0.025 + 1e-9 && self.confirmatory() {
            said.push(format!("The one-sided alpha totals {}. Regulators expect 0.025 (0.05 two-sided) of a confirmatory trial.", short(level, 5)));
        }
        if model.endpoints.len() > 1
            && model.endpoints.iter().all(|e| e.passes.iter().all(|&share| share == 0.0))
        {
            said.push("No endpoint passes its alpha on. With `passes_alpha_to`, a win on one raises the power of the others at no cost in error.".to_owned());
        }
    }

    fn power(&self, endpoint: &Endpoint, result: &EndpointResult, said: &mut Vec<String>) {
        let name = &endpoint.name;
        let at = if endpoint.alpha > 0.0 {
            &result.own
        } else {
            result.recycled.last().unwrap_or(&result.own)
        };
        match endpoint.wanted_power {
_ if endpoint.is_null() => said.push(format!("The assumed effect on {name} is no better than its null hypothesis. Is it the right way round? Ratios and differences are experimental against control, and `better` says which way is good.")),
            Some(wanted) if at.power < wanted - 0.002 => {
                said.push(format!(
                    "{name} has {} power at the stated size, short of the {} asked for.",
                    percent(at.power, 1),
                    percent(wanted, 0)
                ));
            }
            None if at.power < 0.795 => said.push(format!(
                "{name} has only {} power; 80% is the usual least.",
                percent(at.power, 0)
            )),
            _ => {}
        }
        let gap = (result.simulated_power - result.own.power).abs();
        let chance = standard_error(result.own.power, self.result.simulation.trials);
        if gap > 0.01 + 3.0 * chance && self.result.simulation.trials >= 1000 {
            let mend = match result.method {
                Some(Method::Schoenfeld | Method::LachinFoulkes) => {
                    "trust the simulation, and try method = \"lakatos\""
                }
                _ => "trust the simulation",
            };
            said.push(format!(
                "For {name} the formula gives {} power but simulation gives {}: {mend}.",
                percent(result.own.power, 1),
                percent(result.simulated_power, 1)
            ));
        }
        if let Some(assurance) = self
            .result
            .assurance
            .as_ref()
            .filter(|a| a.endpoint == *name && a.probability < at.power - 0.15)
        {
            said.push(format!(
                "Allowing for uncertainty in the effect, the chance of a win on {name} is {}, well below its power of {}. Plan the programme on the lower figure.",
                percent(assurance.probability, 0), percent(at.power, 0)));
        }
    }

    fn hazards(&self, said: &mut Vec<String>) {
        let driver = self.driver();
        if let Some(naive) =
            self.result.if_proportional.as_ref().filter(|n| n.power < n.promised_power - 0.02)
        {
            said.push(format!(
                "Hazards are not proportional. Sized as if they were, at a hazard ratio of {}, {} would stop at {} events and have {} power, not {}.",
                short(driver.effect.value, 3), driver.name, naive.events, percent(naive.power, 0), percent(naive.promised_power, 0)));
        }
        if let [schoenfeld, lachin_foulkes, _] = self.result.methods.as_slice()
            && let Some((a, b)) = schoenfeld.events_needed.zip(lachin_foulkes.events_needed)
            && (a - b).abs() > 0.01 * a
        {
            said.push(format!(
                "Software will disagree on the events for {}: Schoenfeld's method (rpact, East) needs {}, and Lachin and Foulkes's (gsDesign) {}. Name the method in the protocol; simulation gives this design {} power.",
                driver.name, a.ceil(), b.ceil(), percent(driver.simulated_power, 1)));
        }
        for (e, endpoint) in self.plan.model.endpoints.iter().enumerate() {
            let Some(survival) = endpoint.survival() else { continue };
            let name = &endpoint.name;
            if survival.switching.is_some() && !endpoint.is_noninferiority() {
                let model = self.plan.model.without_switching();
                let [with, without] = [self.plan, &self.plan.if_true(model)].map(|plan| {
                    plan.power(e, plan.model.sizing_alpha(e), Precision::Power).total()
                });
                said.push(format!(
                    "Switching takes the power for {name} from {} to {}. The test compares the arms as randomised; the protocol should name that estimand.",
                    percent(without, 0), percent(with, 0)));
            }
            let last = self.result.endpoints[e]
                .information_fraction
                .iter()
                .rposition(Option::is_some)
                .unwrap_or(0);
            if let Test::Rmst { horizon } | Test::Milestone { at: horizon } = survival.test {
                let timeline = self.plan.timeline();
                let followed = timeline.follow_up(timeline.times[last]).observed(horizon.0);
                if followed < 0.15 * self.result.patients as f64 {
                    said.push(format!("At its last test only about {followed:.0} patients can have been followed to the {}-month horizon of {name}. The formula is then unreliable, and events that come sooner leave none. Shorten the horizon, or make the look wait with `calendar`.", short(horizon.0, 1)));
                }
            }
            let late = match &survival.test {
                Test::FlemingHarrington { gamma, .. } => *gamma > 0.0,
                Test::MaxCombo(weights) => weights.iter().any(|weight| weight.1 > 0.0),
                _ => false,
            };
            if late {
                said.push(format!("The test of {name} gives early events almost no weight, so it can reject when survival is never better. The modestly weighted test cannot."));
            }
            if !endpoint.is_null()
                && survival
                    .strata
                    .iter()
                    .flat_map(|s| s.ratio.pieces())
                    .any(|piece| endpoint.benefit(piece.value) < 0.0 && piece.value != 1.0)
            {
                said.push(format!("For {name} the experimental arm is worse at some time or in some stratum, so one hazard ratio will not describe the result. Plan a summary such as RMST too."));
            }
        }
    }

    fn futility(&self, said: &mut Vec<String>) {
        let (driver, model) = (self.driver(), &self.plan.model);
        let cost = driver.power_ignoring_futility - driver.own.power;
        if cost > 0.02 {
            let delayed = model.endpoints[model.driver]
                .survival()
                .is_some_and(|survival| survival.delay() > 0.0);
            let why =
                if delayed { " A delayed effect looks weakest at an early look." } else { "" };
            said.push(format!(
                "The futility rule stops {} of trials in which the assumptions hold, and costs {} {:.1} points of power.{why}",
                percent(self.result.simulation.stopped_for_futility.estimate, 1), driver.name, 100.0 * cost));
        }
        if model.binding {
            said.push("Futility is binding: if the trial goes on past a futility bound, its type I error is no longer controlled. Regulators prefer non-binding rules.".to_owned());
        }
    }

    fn timing(&self, said: &mut Vec<String>) {
        let (driver, timeline) = (self.driver(), self.plan.timeline());
        let (enrolment, last) = (&self.plan.schedule.enrolment, timeline.times.len() - 1);
        let short_share = self.result.simulation.looks[last].events_not_reached;
        if let Some(events) = self.result.looks[last].after_events {
            let share = events as f64 / timeline.counted_events(Months::LONGEST);
            if short_share > 0.001 {
                said.push(format!("In {} of simulated trials the {events} events never come. Enrol more patients, or set a latest date with `calendar`.", percent(short_share, 1)));
            } else if share > 0.85 && self.plan.schedule.cuts[last].not_after.is_infinite() {
                said.push(format!(
                    "The final look needs {} of all the events that these patients can have, so a small error in the hazard would delay it greatly. Enrol more patients, or set a latest date with `calendar`.",
                    percent(share, 0)));
            }
        }
        for (k, (cut, &month)) in self.plan.schedule.cuts.iter().zip(&timeline.times).enumerate() {
            if let Some(events) =
                self.result.looks[k].after_events.filter(|_| month == cut.not_after)
            {
                said.push(format!("Look {} is expected to reach its latest time before its {events} events; the bounds and power are for the events expected by then.", k + 1));
            }
        }
        if enrolment.timed && timeline.times[last] < enrolment.end * (1.0 - 1e-6) {
            said.push(format!(
                "The final look is expected in month {:.1}, before enrolment ends in month {:.1}: only {} of the {} patients will be in it.",
                timeline.times[last], enrolment.end, self.result.looks[last].enrolled, self.result.patients));
        }
        if let Some(k) =
            (1..=last).find(|&k| enrolment.timed && timeline.times[k] - timeline.times[k - 1] < 2.0)
        {
            said.push(format!("Looks {k} and {} are expected under two months apart, less than a data cut usually takes to clean and review.", k + 1));
        }
        let first = driver
            .own
            .efficacy_z
            .iter()
            .zip(&driver.information_fraction)
            .find_map(|(z, t)| z.and(*t));
        if let Some(fraction) = first.filter(|&fraction| fraction < 0.3) {
            said.push(format!("Efficacy is first tested at {} of the information. A stop so early exaggerates the effect and leaves little safety data.", percent(fraction, 0)));
        }
    }

    fn assumptions(&self, endpoint: &Endpoint, result: &EndpointResult, said: &mut Vec<String>) {
        let (name, effect) = (&endpoint.name, &result.effect);
        if endpoint.is_noninferiority() {
            let hopeful =
                endpoint.benefit(effect.value) > endpoint.benefit(effect.scale.no_effect()) + 1e-9;
            let more = if hopeful {
                " The power also counts on the new treatment being truly better."
            } else {
                ""
            };
            said.push(format!("The non-inferiority margin of {name} must be justified from the control's own trials, and dropout or poor adherence favours a false claim.{more}"));
        }
        if let Some(ratio) = effect
            .average_hazard_ratio
            .filter(|&ratio| ratio < 0.55 && self.confirmatory() && !effect.solved)
        {
            said.push(format!("{name} is sized on a hazard ratio of {ratio:.2}. Effects seen in early trials usually shrink; check the power at a weaker one."));
        }
        if let Outcome::Measured { measure: Measure::Binary { control, difference }, .. } =
            endpoint.outcome
        {
            let patients = result
                .patients_analysed
                .iter()
                .zip(&result.own.efficacy_z)
                .find_map(|(&n, z)| z.map(|_| n as f64));
            let cells =
                [control, control + difference].into_iter().zip(self.plan.model.allocation());
            let least = cells.map(|(rate, share)| share * rate.min(1.0 - rate)).fold(1.0, f64::min);
            if patients.is_some_and(|patients| patients * least < 5.0) {
                said.push(format!("For {name}, fewer than five patients of an arm are expected to have the rarer outcome at the first test, so the normal approximation is doubtful."));
            }
        }
    }

    fn accrual(&self, said: &mut Vec<String>) {
        let (end, (last_start, ramp_end)) =
            (self.plan.schedule.enrolment.end, self.intake.last_step);
        if last_start > 0.0 && end <= last_start * (1.0 + 1e-9) {
            said.push(format!(
                "The {}-month ramp exceeds the {}-month accrual window, so it is cut short and its last rate is never used.",
                short(ramp_end.unwrap_or(last_start), 1), short(end, 1)));
        } else if let Some(ramp_end) =
            ramp_end.filter(|&ramp_end| (end - ramp_end).abs() > 0.01 * ramp_end)
        {
            let what = if end > ramp_end { "its last rate runs on" } else { "it is cut short" };
            said.push(format!(
                "The ramp lasts {} months but enrolment takes {}, so {what}.",
                short(ramp_end, 1),
                short(end, 1)
            ));
        }
        if self.result.patients > 50_000 && self.plan.solved.contains(&Unknown::Patients) {
            said.push(format!("The design needs {} patients, more than almost any trial has had. Check the units, and the size of the effect.", self.result.patients));
        }
        if self.trial.accrual.dropout.is_none() {
            said.push("No dropout is assumed. Every trial loses some patients; state `dropout`, even if it is 0.".to_owned());
        }
    }
}
