//! Single-arm trials of a response rate against a historical one, by exact binomial sums.

mod outcome;
mod search;
mod stages;

pub use outcome::{Candidate, Ends, SingleArmResult};
pub use stages::{FirstStage, Stages};

use crate::limits;
use crate::plan::Unknown;
use crate::read::{self, stated};
use equipoise_numerics::solve;
use equipoise_trial::{Better, Endpoint, Kind, Method, Problem, Scenario, Trial};
use search::{Goal, one_stage};

/// A single-arm design, and the true response rate under which it is run.
#[derive(Clone, Debug)]
pub struct SingleArm {
    pub name: String,
    pub method: Method,
    /// The historical rate.
    pub null: f64,
    pub rate: f64,
    pub alpha: f64,
    pub wanted_power: Option<f64>,
    pub stages: Stages,
    /// The designs that meet the same goal, this one among them.
    pub candidates: Vec<(Method, Stages)>,
    /// The most patients that the search allowed.
    pub searched_to: usize,
    pub solved: Unknown,
}

impl SingleArm {
    /// Reads a single-arm trial, and solves for its patients, its power or its effect.
    pub fn solve(trial: &Trial) -> Result<Self, Problem> {
        let raw = sole_endpoint(trial)?;
        let here = |problem: Problem| problem.within("endpoint[0]");
        let refuse = |key: &str, cause: &str, mend: &str| here(Problem::new(key, cause, mend));
        let alpha = read::alpha(raw).map_err(here)?.0;
        if alpha == 0.0 {
            return Err(refuse(
                "alpha_one_sided",
                "the only endpoint has no alpha",
                "Write a level such as 0.05.",
            ));
        }
        let wanted_power = read::wanted_power(raw, alpha).map_err(here)?;
        let null = raw
            .historical_rate
            .map(|rate| rate.0)
            .filter(|&rate| rate > 0.0 && rate < 1.0)
            .ok_or_else(|| {
                refuse(
                    "historical_rate",
                    "a single-arm trial needs a rate to rule out, between 0 and 1",
                    "Add it, as in historical_rate = \"20%\".",
                )
            })?;
        let rate = raw.experimental_rate.map(|rate| rate.0);
        if rate.is_some_and(|rate| rate <= null) {
            return Err(refuse(
                "experimental_rate",
                "the assumed rate is no higher than the historical one",
                "State both as rates of the good outcome, this one the higher.",
            ));
        }
        let method = raw.method.unwrap_or(Method::Exact);
        let limit = match method {
            Method::Exact => limits::SINGLE_ARM_PATIENTS,
            Method::SimonOptimal | Method::SimonMinimax => limits::SIMON_PATIENTS,
            _ => {
                return Err(refuse(
                    "method",
                    "this method is for two arms",
                    "Use \"exact\", \"simon-optimal\" or \"simon-minimax\".",
                ));
            }
        };
        let [patients, most] = [trial.accrual.patients, trial.accrual.max_patients]
            .map(|n| n.map(|n| n.get() as usize));
        read::at_most("accrual.patients", patients.unwrap_or(0), limit, "patients")?;
        read::at_most("accrual.max_patients", most.unwrap_or(0), limit, "patients")?;
        let mut design = Self {
            name: raw.name.clone(),
            method,
            null,
            rate: rate.unwrap_or(1.0),
            alpha,
            wanted_power,
            stages: one_stage(patients.unwrap_or(1), null, alpha),
            candidates: Vec::new(),
            searched_to: patients.or(most).unwrap_or(limit),
            solved: Unknown::Power,
        };
        match (method, patients, rate, wanted_power) {
            (Method::Exact, Some(n), ..) if design.stages.min_responses > n => {
                return Err(Problem::new(
                    "accrual.patients",
                    format!("no result of {n} patients is significant at this alpha"),
                    "Enrol more patients.",
                ));
            }
            (Method::Exact, Some(_), Some(_), _) => {}
            (Method::Exact, Some(_), None, Some(power)) => {
                design.rate =
                    solve::root(|rate| design.stages.power(rate) - power, null, 1.0, 1e-10)
                        .unwrap_or(1.0);
                design.solved = Unknown::Effect;
            }
            (_, _, Some(rate), Some(power)) => {
                design.search(Goal { null, rate, alpha, power }, patients, most.is_some())?
            }
            _ => {
                let mend = "Give `experimental_rate` and `power`. A one-stage design can take \
                            `patients` in place of either.";
                return Err(refuse("", "too much is left out to solve for", mend));
            }
        }
        Ok(design)
    }

    fn search(
        &mut self,
        goal: Goal,
        patients: Option<usize>,
        bounded: bool,
    ) -> Result<(), Problem> {
        let single = goal.smallest_one_stage(limits::SINGLE_ARM_PATIENTS);
        if !bounded && patients.is_none() {
            // An optimal design seldom needs half as many again as the one-stage design.
            let roomy = single.map_or(0, |single| single.patients * 8 / 5 + 10);
            self.searched_to = roomy.min(self.searched_to);
        }
        // Beside a one-stage design, Simon's are shown only where the search is quick.
        let wanted = self.method != Method::Exact || self.searched_to <= 250;
        let simon = wanted.then(|| goal.simon(patients.unwrap_or(2)..=self.searched_to)).flatten();
        let found = [
            (Method::SimonOptimal, simon.map(|s| s[1])),
            (Method::SimonMinimax, simon.map(|s| s[0])),
            (Method::Exact, single),
        ];
        self.candidates =
            found.into_iter().filter_map(|(method, stages)| Some((method, stages?))).collect();
        let chosen = self
            .candidates
            .iter()
            .find(|(method, stages)| *method == self.method && stages.patients <= self.searched_to);
        self.stages = chosen.map(|chosen| chosen.1).ok_or_else(|| {
            let key = if patients.is_some() {
                "accrual.patients"
            } else if bounded {
                "accrual.max_patients"
            } else {
                "endpoint[0].power"
            };
            Problem::new(
                key,
                "no design of this size has this alpha and power",
                "Allow more patients, set the rates further apart, or ask for less power.",
            )
        })?;
        self.solved = Unknown::Patients;
        Ok(())
    }

    /// The same design, when the true rate is another.
    pub fn with_rate(&self, rate: f64) -> Self {
        Self { rate, ..self.clone() }
    }

    /// The same design under a scenario, which may change the true rate.
    pub fn under(&self, scenario: &Scenario) -> Result<Self, Problem> {
        read::nothing_left(&Scenario { experimental_rate: None, ..scenario.clone() }, &self.name)?;
        Ok(self.with_rate(scenario.experimental_rate.map_or(self.rate, |rate| rate.0)))
    }
}

/// The trial's one endpoint, once the file is known to state nothing that would be ignored.
fn sole_endpoint(trial: &Trial) -> Result<&Endpoint, Problem> {
    let raw = match trial.endpoints.as_slice() {
        [raw] if raw.kind == Kind::Binary && raw.better != Some(Better::Lower) => raw,
        _ => {
            let mend = "Give one endpoint of type \"binary\", as the rate of the good outcome; or \
                        add an [[arm]] with role = \"control\".";
            return Err(Problem::new(
                "endpoint",
                "a single-arm trial is designed for one response rate",
                mend,
            ));
        }
    };
    read::only_its_own_keys(&Endpoint { historical_rate: None, method: None, ..raw.clone() })
        .map_err(|p| p.within("endpoint[0]"))?;
    let endpoint = stated!(raw;
        control_rate, noninferiority_margin, superiority_margin, passes_alpha_to, first_look,
        last_look, spending, assessed_at
    );
    let accrual = stated!(trial.accrual;
        rate, ramp, duration, follow_up, trial_duration, dropout, arrivals, start
    );
    let looks = stated!(trial.looks;
        information, events, patients, times, dates, stratum, spending, efficacy_z,
        futility_spending, binding
    );
    let lists = [
        ("looks.futility", trial.looks.futility.len()),
        ("looks.calendar", trial.looks.calendar.len()),
        ("stratum", trial.strata.len()),
        ("arm[0].allocation", trial.arms.iter().filter_map(|arm| arm.allocation).count()),
    ];
    let mut unused = (endpoint.map(|key| format!("endpoint[0].{key}")))
        .chain(accrual.map(|key| format!("accrual.{key}")))
        .chain(looks.map(|key| format!("looks.{key}")))
        .chain(lists.iter().filter(|list| list.1 > 0).map(|list| list.0.to_owned()));
    unused.next().map_or(Ok(raw), |key| {
        let mend = "Remove it. The design counts evaluable patients against a `historical_rate`, \
                    and its `method` sets the looks.";
        Err(Problem::new(key, "a single-arm design does not use this", mend))
    })
}
