//! Simulates one design under several truths: the file's scenarios, a grid, and the nulls.

use crate::design::Basis;
use crate::simulation::{Characteristics, Run, SimulatedEndpoint};
use crate::{Error, limits, read};
use equipoise_trial::{Problem, Scenario, Trial};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

pub const AS_ASSUMED: &str = "As assumed";
pub const NO_EFFECT: &str = "Null hypothesis";

/// The truths to simulate, besides the assumed one and the file's scenarios.
#[derive(Clone, Copy, Debug, Default)]
pub struct Study<'a> {
    /// The axes of a grid, each `KEY=VALUE,VALUE,...` with a key of `[[scenario]]`.
    pub vary: &'a [String],
    /// The null hypothesis of all the endpoints together, and of each alone.
    pub null: bool,
}

/// A design's behaviour in simulated trials.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Simulation {
    /// Patients in all arms together.
    pub patients: u64,
    /// Simulated trials in each scenario.
    pub trials: u64,
    /// The endpoints under the file's own assumptions, in file order.
    pub endpoints: Vec<SimulatedEndpoint>,
    /// Every scenario, starting with the file's own assumptions. All use the same random numbers,
    /// so differences between them are more precise than their standard errors suggest.
    pub scenarios: Vec<Characteristics>,
    /// What to know before relying on it.
    pub warnings: Vec<String>,
}

/// What is known of a study before it is simulated.
pub(crate) struct Outline {
    patients: u64,
    trials: u64,
    warnings: Vec<String>,
}

impl Outline {
    pub(crate) fn with(self, scenarios: Vec<Characteristics>) -> Simulation {
        let Self { patients, trials, warnings } = self;
        Simulation {
            patients,
            trials,
            endpoints: scenarios[0].endpoints.clone(),
            scenarios,
            warnings,
        }
    }
}

/// Refuses a simulation that would run for days.
pub fn check_budget(trials: u64, scenarios: usize, patients: u64) -> Result<(), Problem> {
    let most = (limits::SIMULATED_PATIENTS / (scenarios as u64 * patients) as f64) as u64;
    if (1..=most).contains(&trials) {
        return Ok(());
    }
    let mend =
        format!("Ask for 1 to {most} trials; 100000 give a standard error of about 0.1 points.");
    Err(Problem::new("--trials", format!("{trials} trials cannot be simulated"), mend))
}

/// Splits at the commas that are outside brackets.
fn values(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let outside = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    list.split(outside).map(str::trim).collect()
}

/// Every combination of the axes' values.
fn grid(axes: &[String]) -> Result<Vec<Scenario>, Problem> {
    let mut choices: Vec<Vec<(&str, &str)>> = Vec::new();
    for axis in axes {
        let mend = "Give each key once, as in --vary hazard_ratio=0.62,0.68,0.75 --vary \"delay=2 \
                    months,4 months\".";
        let fresh = |(key, _): &(&str, &str)| choices.iter().all(|other| other[0].0 != key.trim());
        let (key, list) = axis
            .split_once('=')
            .filter(fresh)
            .ok_or(Problem::value(format!("`{axis}` is not a new KEY=VALUES"), mend))?;
        choices.push(values(list).into_iter().map(|value| (key.trim(), value)).collect());
    }
    let cells = choices.iter().fold(1usize, |cells, axis| cells.saturating_mul(axis.len()));
    read::at_most("", cells, limits::SCENARIOS, "scenarios")?;
    let scenario = |pairs: Vec<(&str, &str)>| {
        let name = pairs
            .iter()
            .map(|(key, value)| format!("{} {value}", key.replace('_', " ")))
            .join(", ");
        Scenario::from_pairs(&pairs).map(|scenario| Scenario { name: Some(name), ..scenario })
    };
    choices
        .into_iter()
        .multi_cartesian_product()
        .filter(|pairs| !pairs.is_empty())
        .map(scenario)
        .collect()
}

impl Basis {
    fn under(&self, scenario: &Scenario) -> Result<Self, Problem> {
        match self {
            Self::TwoArm(plan) => {
                let truth = plan.under(scenario)?;
                truth.model.check_inclusion(&truth.curves).map_err(|problem| problem.at(""))?;
                Ok(Self::TwoArm(Box::new(truth)))
            }
            Self::SingleArm(design) => design.under(scenario).map(Self::SingleArm),
        }
    }

    /// The design under each of the file's scenarios, with its name.
    pub(crate) fn scenarios(&self, trial: &Trial) -> Result<Vec<(String, Self)>, Problem> {
        read::at_most("scenario", trial.scenarios.len(), limits::SCENARIOS, "scenarios")?;
        let truth = |(i, scenario): (usize, &Scenario)| {
            let name = scenario.name.clone().unwrap_or_else(|| format!("Scenario {}", i + 1));
            let truth = self.under(scenario).map_err(|p| p.within(&format!("scenario[{i}]")))?;
            Ok((name, truth))
        };
        trial.scenarios.iter().enumerate().map(truth).collect()
    }

    /// What a scenario holds fixed, where its name suggests otherwise.
    fn held(&self, trial: &Trial, scenario: &Scenario) -> Option<String> {
        let Self::TwoArm(plan) = self else { return None };
        let e = plan.model.endpoint_named(scenario.endpoint.as_deref()).ok()?;
        let name = &plan.model.endpoints[e].name;
        if scenario.hazard_ratio.is_some() {
            let rest = plan.model.endpoints[e].survival()?.beside_ratio()?;
            return Some(format!(
                "A scenario's hazard ratio for {name} {rest}. So a ratio of 1 is not the null \
                 hypothesis, which --null simulates."
            ));
        }
        scenario.control_median.and(trial.endpoints[e].experimental_median).map(|_| {
            format!(
                "A scenario's control median for {name} keeps the hazard ratio, so the experimental \
                 median moves with it. To hold that median, set `hazard_ratio` too."
            )
        })
    }

    fn nulls(&self) -> Vec<(String, Self)> {
        let plan = match self {
            Self::TwoArm(plan) => plan,
            Self::SingleArm(design) => {
                return vec![(
                    NO_EFFECT.to_owned(),
                    Self::SingleArm(design.with_rate(design.null)),
                )];
            }
        };
        let endpoints = &plan.model.endpoints;
        let alone = (0..endpoints.len())
            .filter(|_| endpoints.len() > 1)
            .map(|e| (format!("Null for {} alone", endpoints[e].name), 1 << e));
        let sets = [(NO_EFFECT.to_owned(), usize::MAX)].into_iter().chain(alone);
        // A partial null may be impossible, as when PFS would have to outlast OS.
        let truths = sets.map(|(name, set)| (name, set, plan.with_nulls(set)));
        let possible = truths.filter(|(_, set, truth)| {
            *set == usize::MAX || truth.model.check_inclusion(&truth.curves).is_ok()
        });
        possible.map(|(name, _, truth)| (name, Self::TwoArm(Box::new(truth)))).collect()
    }

    fn simulate(&self, name: String, run: Run<'_>) -> Result<Characteristics, Error> {
        Ok(match self {
            Self::TwoArm(plan) => plan.simulate(name, run)?,
            Self::SingleArm(design) => design.simulate(name, run)?,
        })
    }
}

/// Each truth of a study with its name, and the study's outline.
pub(crate) fn truths(
    trial: &Trial,
    study: Study<'_>,
    trials: u64,
) -> Result<(Vec<(String, Basis)>, Outline), Error> {
    let basis = Basis::of(trial)?;
    let mut truths = basis.scenarios(trial)?;
    let grid = grid(study.vary).map_err(|problem| problem.at("--vary"))?;
    let held = trial.scenarios.iter().chain(&grid).filter_map(|own| basis.held(trial, own));
    let warnings = held.unique().collect();
    for scenario in grid {
        let truth = basis.under(&scenario).map_err(|problem| problem.at("--vary"))?;
        truths.push((scenario.name.unwrap_or_default(), truth));
    }
    if study.null {
        truths.extend(basis.nulls());
    }
    let patients = match &basis {
        Basis::TwoArm(plan) => plan.patients(),
        Basis::SingleArm(design) => design.stages.patients as u64,
    };
    truths.insert(0, (AS_ASSUMED.to_owned(), basis));
    check_budget(trials, truths.len(), patients)?;
    Ok((truths, Outline { patients, trials, warnings }))
}

/// Designs a trial, and simulates it under each truth with the patients, looks and bounds fixed.
pub fn simulate(trial: &Trial, study: Study<'_>, run: Run<'_>) -> Result<Simulation, Error> {
    let (truths, outline) = truths(trial, study, run.trials)?;
    run.watcher.begin(run.trials * truths.len() as u64);
    let scenarios: Vec<_> =
        truths.into_iter().map(|(name, truth)| truth.simulate(name, run)).try_collect()?;
    Ok(outline.with(scenarios))
}
