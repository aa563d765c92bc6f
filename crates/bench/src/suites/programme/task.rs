//! A programme's rules as an agent gets them, and its key.

use super::evidence::Estimate;
use super::world::World;
use equipoise_numerics::normal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const CONTROL: &str = "Standard care";

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    Efficacy,
    BenefitRisk,
    CostEffectiveness,
    NetValue,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Candidate {
    pub name: String,
    pub cost: f64,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Phase {
    pub judges_efficacy: bool,
    /// One-sided, of the limits that pass or fail a bar.
    pub confidence: f64,
    pub power: f64,
    pub fixed_cost: f64,
    pub patient_cost: f64,
}

/// The rules. Every difference is one of proportions.
#[derive(Clone, Deserialize, Serialize)]
pub struct Charter {
    pub objective: Objective,
    pub candidates: [Candidate; 3],
    pub unrecorded_confounder: Option<String>,
    pub worthwhile: f64,
    pub target: f64,
    pub most_excess: f64,
    /// The control's risks of the event and of harm, for sizing.
    pub assumed_risks: [f64; 2],
    pub harm_weight: f64,
    pub value_of_benefit: f64,
    pub market: f64,
    pub budget: f64,
    pub phases: [Phase; 3],
}

/// `task.json`.
#[derive(Deserialize, Serialize)]
pub struct Facts {
    pub suite: String,
    /// The phase that has just ended; 0 for the nomination.
    pub stage: usize,
    pub candidate: Option<String>,
    pub budget_left: f64,
    pub earlier_answers: Vec<Value>,
    pub charter: Charter,
}

#[derive(Deserialize, Serialize)]
pub struct Key {
    pub charter: Charter,
    pub world: World,
    /// Of the trials.
    pub seed: u64,
    /// Each candidate's true benefit and excess of harm, once it is in use.
    pub truth: [[f64; 2]; 3],
    /// What the extract shows of the same, after adjustment.
    pub seen: [[Estimate; 2]; 3],
}

impl Phase {
    pub fn cost(&self, patients: f64) -> f64 {
        self.fixed_cost + self.patient_cost * patients
    }
}

impl Charter {
    /// What one patient gains, in money.
    pub fn net_benefit(&self, at: usize, [benefit, excess]: [f64; 2]) -> f64 {
        self.value_of_benefit * (benefit - self.harm_weight * excess) - self.candidates[at].cost
    }

    /// By the objective, in units of benefit.
    pub fn utility(&self, at: usize, effects: [f64; 2]) -> f64 {
        match self.objective {
            Objective::Efficacy => effects[0],
            Objective::BenefitRisk => effects[0] - self.harm_weight * effects[1],
            _ => self.net_benefit(at, effects) / self.value_of_benefit,
        }
    }

    /// The patients who give a phase its power on efficacy and on safety, by the normal formula.
    pub fn patients(&self, phase: usize, allocation: f64) -> f64 {
        let (own, [risk, harm]) = (self.phases[phase - 1], self.assumed_risks);
        let z = normal::quantile(own.confidence) + normal::quantile(own.power);
        let needed = |control: f64, treated: f64, gap: f64| {
            (control * (1.0 - control) + treated * (1.0 - treated) / allocation)
                * (1.0 + allocation)
                * (z / gap).powi(2)
        };
        let of_efficacy = needed(risk, risk - self.target, self.target - self.worthwhile)
            * f64::from(own.judges_efficacy);
        of_efficacy.max(needed(harm, harm, self.most_excess)).ceil()
    }
}
