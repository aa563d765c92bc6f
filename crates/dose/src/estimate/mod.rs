//! Estimates at each dose, and the numerical methods behind them.

pub mod beta;
pub mod fractional;
pub mod grid;
pub mod isotonic;
pub mod logistic;
pub mod two_way;

use crate::data::{Count, Data};
use crate::plan::Plan;
use beta::Beta;
use schemars::JsonSchema;
use serde::Serialize;

pub use equipoise_numerics::odds::{expit, logit};

/// What the design makes of one dose. What it does not estimate is `null`.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Estimate {
    /// The DLT rate, or for gBOIN the mean score.
    pub toxicity: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// The chance that toxicity is over the target; for BLRM, over the target interval.
    pub chance_too_toxic: Option<f64>,
    /// The chance that it is within the target interval.
    pub chance_on_target: Option<f64>,
    /// The response rate.
    pub response: Option<f64>,
    /// The chance that the response rate is below the lowest acceptable one.
    pub chance_futile: Option<f64>,
    /// The posterior mean utility, from 0 to 1; for EffTox, the desirability.
    pub utility: Option<f64>,
    /// BOIN12's chance that the utility is above its benchmark.
    pub chance_desirable: Option<f64>,
}

/// The posterior of CRM's parameter.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Parameter {
    pub mean: f64,
    pub variance: f64,
}

/// The estimates of all doses.
#[derive(Clone, Debug)]
pub struct Fit {
    pub doses: Vec<Estimate>,
    /// How they were made, as a sentence.
    pub method: &'static str,
    /// That of the intervals.
    pub level: f64,
    pub parameter: Option<Parameter>,
    /// The dose that a model would choose with no safety rule.
    pub model_dose: Option<usize>,
}

impl Fit {
    pub fn new(doses: Vec<Estimate>, method: &'static str) -> Self {
        Self { doses, method, level: 0.95, parameter: None, model_dose: None }
    }

    /// The rates and their limits, each made to rise with the dose, at every dose that was tried.
    pub fn isotonic(plan: &Plan, data: &Data, count: impl Fn(usize) -> Count) -> Self {
        let tried = data.tried().filter(|dose| count(dose).patients > 0.0);
        let limit = |level: f64| {
            isotonic::fitted(data, tried, |dose| {
                let own = Beta::vague(count(dose));
                (own.quantile(level), 1.0 / own.variance())
            })
        };
        let (rates, lower, upper) =
            (isotonic::rates(data, tried, &count), limit(0.025), limit(0.975));
        let estimate = |dose: usize| Estimate {
            toxicity: rates[dose],
            lower: lower[dose],
            upper: upper[dose],
            chance_too_toxic: rates[dose].map(|_| Beta::uniform(count(dose)).above(plan.target)),
            ..Estimate::default()
        };
        let method = "DLT rates and their limits come from a Beta(0.05, 0.05) prior, and are made \
                      to rise with the dose by isotonic regression.";
        Self::new(data.all().iter().map(estimate).collect(), method)
    }

    /// Adds each tried dose's response rate, and its `utility`.
    pub fn with_responses(
        mut self,
        plan: &Plan,
        data: &Data,
        utility: impl Fn(usize) -> Option<f64>,
    ) -> Self {
        for dose in data.tried().iter() {
            let (estimate, responses) = (&mut self.doses[dose], data.efficacy(dose).effective());
            estimate.response = Some(responses.rate());
            estimate.chance_futile = Some(plan.efficacy.chance_futile(responses));
            estimate.utility = utility(dose);
        }
        self
    }
}
