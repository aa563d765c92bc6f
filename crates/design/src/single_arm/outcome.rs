//! A single-arm design's result, and its check by simulation.

use super::{SingleArm, Stages};
use crate::Error;
use crate::assurance::{beta_points, only_on};
use crate::model::Scale;
use crate::plan::Unknown;
use crate::result::{
    ArmSize, AssuranceResult, AtAlpha, Change, DesignResult, Effect, EndpointResult, Look,
    PowerCurve, Sensitivity,
};
use crate::scenarios::{AS_ASSUMED, NO_EFFECT};
use crate::simulation::{Characteristics, Run, Share, SimulatedEndpoint, SimulatedLook};
use equipoise_numerics::monte_carlo::{self, Cancelled, Draws, Tally};
use equipoise_trial::wording::{percent, short};
use equipoise_trial::{Assurance, Kind, Method, Problem, Trial};
use schemars::JsonSchema;
use serde::Serialize;

/// The rules of a single-arm trial.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SingleArmResult {
    /// The design that the file asks for.
    pub chosen: Candidate,
    /// Every design that meets the same goal.
    pub candidates: Vec<Candidate>,
}

/// A single-arm design with its exact properties.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Candidate {
    pub method: Method,
    #[serde(flatten)]
    pub stages: Stages,
    /// The true one-sided type I error.
    pub type_one_error: f64,
    pub power: f64,
    /// The chance of stopping after the first stage, at the historical rate.
    pub early_stop_under_null: f64,
    /// The mean number of patients, at the historical rate.
    pub expected_patients_under_null: f64,
}

/// Simulated trials that stopped early, and that declared the treatment active.
#[derive(Default, serde::Deserialize, Serialize)]
pub struct Ends(u64, u64);

impl Tally for Ends {
    fn merge(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}

impl SingleArm {
    fn candidate(&self, method: Method, stages: Stages) -> Candidate {
        Candidate {
            method,
            stages,
            type_one_error: stages.power(self.null),
            power: stages.power(self.rate),
            early_stop_under_null: stages.early_stop(self.null),
            expected_patients_under_null: stages.expected_patients(self.null),
        }
    }

    /// `last` at the final look, after `early` at a first stage if there is one.
    fn by_look<T>(&self, early: T, last: T) -> Vec<T> {
        self.stages.first.map(|_| early).into_iter().chain([last]).collect()
    }

    /// Simulates the design at its own rate, which `name` describes.
    pub fn simulate(&self, name: String, run: Run<'_>) -> Result<Characteristics, Cancelled> {
        Ok(self.characteristics(name, run.trials, self.count(0..run.trials, run)?))
    }

    /// Simulates some of the run's trials.
    pub(crate) fn count(
        &self,
        trials: std::ops::Range<u64>,
        run: Run<'_>,
    ) -> Result<Ends, Cancelled> {
        let Stages { first, patients, min_responses } = self.stages;
        let early = first.map_or(0, |stage| stage.patients);
        monte_carlo::run(trials, 4096, run.watcher, Ends::default, |trials, ends| {
            for trial in trials {
                let mut draws = Draws::new(run.seed, trial);
                let mut responses =
                    |patients: usize| (0..patients).filter(|_| draws.uniform() < self.rate).count();
                let so_far = responses(early);
                if first.is_some_and(|stage| so_far <= stage.stop_at_most) {
                    ends.0 += 1;
                } else {
                    ends.1 += u64::from(so_far + responses(patients - early) >= min_responses);
                }
            }
        })
    }

    pub(crate) fn characteristics(&self, name: String, trials: u64, ends: Ends) -> Characteristics {
        let (patients, early) =
            (self.stages.patients, self.stages.first.map_or(0, |own| own.patients));
        let (stopped, active) = (Share::of(ends.0, trials), Share::of(ends.1, trials));
        let look = |ended: f64, stopped_for_futility: f64| SimulatedLook {
            month: None,
            ended,
            stopped_for_futility,
            events_not_reached: 0.0,
        };
        let endpoint = SimulatedEndpoint {
            name: self.name.clone(),
            power: self.stages.power(self.rate),
            simulated_power: active.estimate,
            simulated_power_se: active.se,
            simulated_cumulative_power: self.by_look(0.0, active.estimate),
            simulated_power_with_recycling: active.estimate,
            simulated_power_with_recycling_se: active.se,
            simulated_cumulative_power_with_recycling: self.by_look(0.0, active.estimate),
            mean_analysed: self.stages.looks().into_iter().map(|n| Some(n as f64)).collect(),
        };
        Characteristics {
            name,
            trials,
            endpoints: vec![endpoint],
            any_rejected: active,
            all_rejected: active,
            family_wise_error: (self.rate <= self.null).then_some(active),
            stopped_for_futility: stopped,
            expected_patients: patients as f64 - stopped.estimate * (patients - early) as f64,
            expected_months: None,
            looks: self.by_look(
                look(stopped.estimate, stopped.estimate),
                look(1.0 - stopped.estimate, 0.0),
            ),
        }
    }

    pub(crate) fn result(&self, trial: &Trial, run: Run<'_>) -> Result<DesignResult, Error> {
        let assurance = trial.assurance.as_ref().map(|prior| self.assurance(prior)).transpose()?;
        let simulation = self.simulate(AS_ASSUMED.to_owned(), run)?;
        let patients = self.stages.patients as u64;
        let look = |n: usize| Look {
            month: None,
            date: None,
            enrolled: n as u64,
            after_events: None,
            after_patients: Some(n as u64),
        };
        Ok(DesignResult {
            patients,
            arms: trial
                .arms
                .iter()
                .map(|arm| ArmSize { name: arm.name.clone(), patients })
                .collect(),
            solved_for: vec![self.solved],
            accrual_months: None,
            driven_by: self.name.clone(),
            looks: self.stages.looks().into_iter().map(look).collect(),
            endpoints: vec![self.endpoint_result(&simulation.endpoints[0])],
            unrounded: None,
            single_arm: Some(SingleArmResult {
                chosen: self.candidate(self.method, self.stages),
                candidates: self
                    .candidates
                    .iter()
                    .map(|&(method, stages)| self.candidate(method, stages))
                    .collect(),
            }),
            null_simulation: self.with_rate(self.null).simulate(NO_EFFECT.to_owned(), run)?,
            simulation,
            assurance,
            sensitivity: self.sensitivity(),
            methods: Vec::new(),
            if_proportional: None,
            warnings: self.warnings(),
        })
    }

    fn endpoint_result(&self, simulated: &SimulatedEndpoint) -> EndpointResult {
        let Stages { first, patients, min_responses } = self.stages;
        let (none, scale) = (self.by_look(None, None), Scale::ResponseRate);
        EndpointResult {
            name: self.name.clone(),
            kind: Kind::Binary,
            test: "exact binomial test".to_owned(),
            method: Some(self.method),
            effect: Effect {
                scale,
                value: self.rate,
                null: self.null,
                solved: self.solved == Unknown::Effect,
                predicted: false,
                estimate_scale: Some(scale),
                futility_scale: Some(scale),
                medians: Vec::new(),
                average_hazard_ratio: None,
            },
            events: Vec::new(),
            patients_analysed: self.stages.looks().into_iter().map(|n| n as u64).collect(),
            information_fraction: self
                .stages
                .looks()
                .into_iter()
                .map(|n| Some(n as f64 / patients as f64))
                .collect(),
            own: AtAlpha {
                alpha_one_sided: self.alpha,
                efficacy_z: none.clone(),
                nominal_p_one_sided: none.clone(),
                efficacy_effect: self.by_look(None, Some(min_responses as f64 / patients as f64)),
                cumulative_power: self.by_look(0.0, simulated.power),
                power: simulated.power,
                power_ignoring_futility: Stages { first: None, ..self.stages }.power(self.rate),
            },
            wanted_power: self.wanted_power,
            simulated_power: simulated.simulated_power,
            simulated_power_se: simulated.simulated_power_se,
            simulated_power_with_recycling: simulated.simulated_power,
            recycled: Vec::new(),
            futility_z: none,
            futility_effect: self.by_look(
                first.map(|stage| stage.stop_at_most as f64 / stage.patients as f64),
                None,
            ),
        }
    }

    fn assurance(&self, raw: &Assurance) -> Result<AssuranceResult, Problem> {
        only_on(raw, "experimental_rate")?;
        let points = raw.experimental_rate.map(beta_points).transpose()?.unwrap_or_default();
        let mean = |f: &dyn Fn(f64) -> f64| {
            points.iter().map(|&(rate, weight)| weight * f(rate)).sum::<f64>().min(1.0)
        };
        Ok(AssuranceResult {
            endpoint: self.name.clone(),
            probability: mean(&|rate| self.stages.power(rate)),
            alpha_one_sided: self.alpha,
            prior_probability_of_benefit: mean(&|rate| f64::from(rate > self.null)),
        })
    }

    fn sensitivity(&self) -> Sensitivity {
        let rate_at = |share: f64| (self.null + share * (self.rate - self.null)).min(1.0);
        let curve = |effect: Vec<f64>| {
            vec![PowerCurve {
                delay_months: None,
                power: effect.iter().map(|&rate| self.stages.power(rate)).collect(),
                effect,
            }]
        };
        let weaker = short(rate_at(0.75), 3);
        Sensitivity {
            curves: curve((0..=30).map(|i| rate_at(f64::from(i) / 20.0)).collect()),
            grid: curve(vec![short(rate_at(1.25), 3), self.rate, weaker]),
            changes: vec![Change {
                change: format!("a true rate of {}", percent(weaker, 1)),
                power: self.stages.power(weaker),
                final_month: None,
            }],
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (power, higher) =
            (self.stages.power(self.rate), self.null + 0.25 * (self.rate - self.null));
        let mut said = Vec::new();
        if power < self.wanted_power.unwrap_or(0.795) - 1e-6 {
            said.push(format!(
                "{} has only {} power at the stated size.",
                self.name,
                percent(power, 1)
            ));
        }
        said.push(format!(
            "The comparison is with history. If these patients would have responded at {} rather \
             than {}, the chance of a false claim is {}, not {}.",
            percent(higher, 1),
            percent(self.null, 1),
            percent(self.stages.power(higher), 1),
            percent(self.stages.power(self.null), 1)
        ));
        let sizes = (1..=5).map(|more| self.stages.patients + more);
        let dips = sizes.map(|n| (n, super::one_stage(n, self.null, self.alpha).power(self.rate)));
        if let Some((n, less)) = dips.into_iter().find(|dip| {
            self.method == Method::Exact
                && self.wanted_power.is_some_and(|wanted| dip.1 < wanted && wanted <= power)
        }) {
            said.push(format!(
                "Exact power does not rise smoothly with size: with {n} evaluable patients it \
                 would fall to {}.",
                percent(less, 1)
            ));
        }
        if self.method == Method::SimonOptimal
            && self.candidates.len() > 1
            && self.stages.patients + 2 >= self.searched_to
        {
            said.push(format!(
                "The design is near the search's limit of {} patients; a larger `max_patients` \
                 may give a better one.",
                self.searched_to
            ));
        }
        said
    }
}
