//! Warnings about the type I error and the power.

use super::Review;
use crate::model::Endpoint;
use crate::result::EndpointResult;
use crate::simulation::Share;
use equipoise_numerics::monte_carlo::standard_error;
use equipoise_trial::Method;
use equipoise_trial::wording::{percent, short};

impl Review<'_> {
    pub(super) fn error_rate(&self, said: &mut Vec<String>) {
        let (model, level) = (&self.plan.model, self.plan.model.total_alpha());
        let chance = standard_error(level, self.result.null_simulation.trials);
        let inflated = |error: &Share| error.estimate > level + 3.0 * error.se.max(chance);
        if let Some(error) = self.result.null_simulation.family_wise_error.filter(inflated) {
            let diluted = |e: &Endpoint| {
                e.is_noninferiority() && e.survival().is_some_and(|s| s.switching.is_some())
            };
            let why = if model.endpoints.iter().any(diluted) {
                "Switching makes the arms alike, which hides inferiority; prevent it, or plan an \
                 analysis that adjusts for it."
            } else {
                "The bounds rest on a large-sample approximation that is too generous here; lower \
                 alpha, balance the arms or enlarge the trial."
            };
            said.push(format!(
                "Under the null hypothesis {} of simulated trials reject it, against a level of \
                 {}. {why}",
                percent(error.estimate, 2),
                percent(level, 2)
            ));
        }
        let is_summed = model.endpoints.iter().filter(|own| own.alpha > 0.0).count() > 1;
        if level > 0.025 + 1e-9 && (self.confirmatory() || is_summed) {
            let order = " An endpoint that is tested only after another wins has an alpha of 0.";
            said.push(format!(
                "The one-sided alpha totals {}. Regulators expect 0.025 (0.05 two-sided) of a \
                 confirmatory trial.{}",
                short(level, 5),
                if is_summed { order } else { "" }
            ));
        }
        if model.endpoints.len() > 1
            && model.endpoints.iter().all(|e| e.passes.iter().all(|&share| share == 0.0))
        {
            said.push(
                "No endpoint passes its alpha on. With `passes_alpha_to`, a win on one raises the \
                 power of the others at no cost in error."
                    .to_owned(),
            );
        }
    }

    pub(super) fn power(
        &self,
        endpoint: &Endpoint,
        result: &EndpointResult,
        said: &mut Vec<String>,
    ) {
        let name = &endpoint.name;
        let at = result.sized();
        match endpoint.wanted_power {
            _ if endpoint.is_null() => said.push(format!(
                "The assumed effect on {name} is no better than its null hypothesis. Is it the \
                 right way round? Ratios and differences are experimental against control, and \
                 `better` says which way is good."
            )),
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
                "Allowing for uncertainty in the effect, the chance of a win on {name} is {}, \
                 well below its power of {}. Plan the programme on the lower figure.",
                percent(assurance.probability, 0),
                percent(at.power, 0)
            ));
        }
    }

    pub(super) fn futility(&self, said: &mut Vec<String>) {
        let (driver, model) = (self.driver(), &self.plan.model);
        let cost = driver.sized().power_ignoring_futility - driver.sized().power;
        if cost > 0.02 {
            let delayed = model.endpoints[model.driver]
                .survival()
                .is_some_and(|survival| survival.delay() > 0.0);
            let why =
                if delayed { " A delayed effect looks weakest at an early look." } else { "" };
            said.push(format!(
                "The futility rule stops {} of trials in which the assumptions hold, and costs {} \
                 {:.1} points of power.{why}",
                percent(self.result.simulation.stopped_for_futility.estimate, 1),
                driver.name,
                100.0 * cost
            ));
        }
        if model.binding {
            said.push(
                "Futility is binding: if the trial goes on past a futility bound, its type I \
                 error is no longer controlled. Regulators prefer non-binding rules."
                    .to_owned(),
            );
        }
    }
}
