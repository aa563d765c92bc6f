//! A trial's power, and the effect that it can detect, from the design engine.

mod detectable;
mod price;
mod stand_in;
mod working;

pub use price::Price;

use crate::dossier::Dossier;
use equipoise_design::model::Scale;
use equipoise_design::{Basis, Plan, design, plan};
use equipoise_numerics::monte_carlo::Unwatched;
use equipoise_registry::precedents::{Spread, Summary};
use equipoise_trial::{Kind, Problem, Trial};
use schemars::JsonSchema;
use serde::Serialize;

const USUAL_POWER: f64 = 0.8;
/// The patients, over all trials, in the simulation that checks a stated design.
const SIMULATED_PATIENTS: u64 = 2_000_000;

/// What a trial's size allows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Numbers {
    pub endpoint: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    /// In the arms that are compared.
    pub patients: u64,
    pub events: Option<u64>,
    pub alpha_one_sided: f64,
    /// The scale of the effects. With no stated spread, a mean difference is in standard deviations.
    pub scale: Scale,
    /// The effect that the trial assumes, if it says and that is one number.
    pub assumed_effect: Option<f64>,
    pub stated_power: Option<f64>,
    /// The power at the assumed effect.
    pub power: Option<f64>,
    /// The same, by simulation.
    pub simulated_power: Option<f64>,
    /// The power averaged over the trial file's own prior.
    pub assurance: Option<f64>,
    pub noninferiority: bool,
    pub other_endpoints: Vec<OtherEndpoint>,
    /// For a test of superiority. An effect that varies with time or by stratum is given as one.
    pub detectable: Option<Detectable>,
    /// For a test of non-inferiority, the narrowest margin that it can rule out.
    pub narrowest_margin: Option<Detectable>,
    /// The primary hazard ratios that similar trials posted.
    pub precedents_saw: Option<Spread>,
    /// The patients in similar trials that completed.
    pub precedents_enrolled: Option<Spread>,
    /// What had to be assumed, as the trial does not state it.
    pub assumptions: Vec<String>,
    /// The design engine's own warnings on a trial file.
    pub warnings: Vec<String>,
}

/// An endpoint of a trial file that does not time the trial.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OtherEndpoint {
    pub name: String,
    pub stated_power: Option<f64>,
    pub power: f64,
}

/// The least benefit that the trial detects with some power.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Detectable {
    pub effect: f64,
    pub power: f64,
}

/// A design that the engine can solve, and which stands for the trial.
pub(crate) struct Working {
    pub numbers: Numbers,
    /// One endpoint, with its effect and its size. `None` where that cannot be had alone.
    core: Option<(Trial, Plan)>,
    /// Whether `core` is the parallel trial that is as precise as a single-arm or crossover one.
    stands_in: bool,
}

fn effect_of(plan: &Plan) -> f64 {
    plan.model.endpoints[plan.model.driver].outcome.effect()
}

impl Working {
    /// `None` where there is no size. Where the stated design cannot be solved, a warning says why
    /// and the size alone is used.
    pub fn of(
        dossier: &Dossier,
        similar: Option<&Summary>,
        seed: u64,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let mut assumptions = Vec::new();
        let stated = dossier.trial.filter(|trial| !trial.endpoints.is_empty());
        let solvable = match (stated, dossier.protocol) {
            (Some(trial), None) => {
                let mut trial = trial.clone();
                if trial.arms.len() > 2 {
                    working::two_arms(&mut trial, &mut assumptions);
                }
                // A draft that its user has confirmed may still lack what only the dates need.
                match Basis::of(&trial) {
                    Err(problem) if trial.endpoints.len() == 1 => {
                        let completed = working::completed(&trial, &mut assumptions);
                        completed.ok().flatten().map(Some).ok_or(problem)
                    }
                    _ => Ok(Some(trial)),
                }
            }
            (Some(draft), Some(_)) => working::completed(draft, &mut assumptions),
            (None, _) => Ok(None),
        };
        let solved = solvable.and_then(|own| own.map(|own| Self::stated(&own, seed)).transpose());
        let solved = solved.unwrap_or_else(|Problem { key, cause, mend }| {
            let key = if key.is_empty() { key } else { format!("{key}: ") };
            warnings.push(format!("The power was not recomputed: {key}{cause}. {mend}"));
            None
        });
        let mut own = solved.or_else(|| {
            assumptions.clear();
            Self::unstated(dossier, &mut assumptions)
        })?;
        let is_timed = own.numbers.kind == Kind::TimeToEvent && !own.stands_in;
        own.numbers.assumptions = assumptions;
        own.numbers.warnings.retain(|_| dossier.protocol.is_none());
        own.numbers.precedents_saw =
            similar.filter(|_| is_timed).and_then(|own| own.hazard_ratios.clone());
        own.numbers.precedents_enrolled = similar.and_then(|own| own.actual_patients.clone());
        Some(own)
    }

    fn stated(trial: &Trial, seed: u64) -> Result<Self, Problem> {
        let patients = plan(trial).map_or(1000, |plan| plan.patients());
        let trials = (SIMULATED_PATIENTS / patients.max(1)).clamp(200, 4000);
        let designed =
            design(trial, Some(trials), seed, &Unwatched).map_err(|error| match error {
                equipoise_design::Error::Input(problem) => problem,
                other => Problem::value(other.to_string(), "Run it again."),
            })?;
        let result = &designed.result;
        let index = result
            .endpoints
            .iter()
            .position(|own| own.name == result.driven_by)
            .unwrap_or_default();
        let driver = &result.endpoints[index];
        let power = driver.wanted_power.unwrap_or(USUAL_POWER);
        let stated = &trial.endpoints[index];
        let (is_plain, noninferiority) =
            (working::has_one_effect(stated), stated.noninferiority_margin.is_some());
        let (core, least) = match &designed.basis {
            Basis::SingleArm(own) => (stand_in::randomised(own), detectable::rate(own, power)),
            Basis::TwoArm(plan) => {
                let core = working::alone(trial, plan);
                let least = core.as_ref().and_then(|(core, _)| match noninferiority {
                    true => detectable::margin(core, power, driver.effect.scale.is_ratio()),
                    false => detectable::effect(core, power),
                });
                (core, least)
            }
        };
        let others =
            result.endpoints.iter().filter(|own| own.name != driver.name && !own.effect.solved);
        let others = others.map(|own| OtherEndpoint {
            name: own.name.clone(),
            stated_power: own.wanted_power,
            power: own.sized().power,
        });
        let is_assumed = !driver.effect.solved;
        let numbers = Numbers {
            endpoint: driver.name.clone(),
            kind: driver.kind,
            patients: result.patients,
            events: driver.events.last().copied().filter(|_| driver.kind == Kind::TimeToEvent),
            alpha_one_sided: driver.sized().alpha_one_sided,
            scale: driver.effect.scale,
            assumed_effect: (is_assumed && is_plain).then_some(driver.effect.value),
            stated_power: driver.wanted_power,
            power: is_assumed.then_some(driver.sized().power),
            simulated_power: (is_assumed && driver.own.alpha_one_sided > 0.0)
                .then_some(driver.simulated_power),
            assurance: result.assurance.as_ref().map(|own| own.probability),
            noninferiority,
            other_endpoints: others.collect(),
            detectable: least.clone().filter(|_| !noninferiority),
            narrowest_margin: least.filter(|_| noninferiority),
            precedents_saw: None,
            precedents_enrolled: None,
            assumptions: Vec::new(),
            warnings: result.warnings.clone(),
        };
        Ok(Self { numbers, core, stands_in: matches!(designed.basis, Basis::SingleArm(_)) })
    }

    /// A design that states its size alone.
    fn unstated(dossier: &Dossier, assumptions: &mut Vec<String>) -> Option<Self> {
        let (mut trial, worth) = stand_in::usual(dossier, assumptions)?;
        let plan = detectable::solved(&trial, USUAL_POWER)?;
        let (endpoint, effect) = (&plan.model.endpoints[0], effect_of(&plan));
        let kind = endpoint.outcome.kind();
        let events =
            plan.timeline().analysed_by_look(0).pop().filter(|_| kind == Kind::TimeToEvent);
        // If the arms are alike, a trial rules out a harm as large as the benefit that it detects.
        let noninferiority = dossier.heading.contains("inferior");
        assumptions.extend(noninferiority.then(|| "The treatments are equally good.".to_owned()));
        let harm = if endpoint.outcome.scale().is_ratio() { 1.0 / effect } else { effect };
        let least = |effect| Detectable { effect, power: USUAL_POWER };
        let numbers = Numbers {
            endpoint: endpoint.name.clone(),
            kind,
            patients: plan.patients() / u64::from(worth),
            events: events.map(|events| (events / f64::from(worth)).round() as u64),
            alpha_one_sided: endpoint.alpha,
            scale: endpoint.outcome.scale(),
            assumed_effect: None,
            stated_power: None,
            power: None,
            simulated_power: None,
            assurance: None,
            noninferiority,
            other_endpoints: Vec::new(),
            detectable: (!noninferiority).then(|| least(effect)),
            narrowest_margin: noninferiority.then(|| least(harm)),
            precedents_saw: None,
            precedents_enrolled: None,
            assumptions: Vec::new(),
            warnings: Vec::new(),
        };
        working::set_effect(&mut trial, effect);
        Some(Self { numbers, core: Some((trial, plan)), stands_in: worth > 1 })
    }
}
