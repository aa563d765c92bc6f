//! The result of `design`. Lists by look have one entry for each look of the trial.

use crate::model::Scale;
use crate::plan::Unknown;
use crate::simulation::Characteristics;
use crate::single_arm::SingleArmResult;
use equipoise_trial::{Kind, Method};
use schemars::JsonSchema;
use serde::Serialize;

/// A sized trial, with its bounds and its check by simulation.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DesignResult {
    /// Patients in all arms together.
    pub patients: u64,
    /// The arms, control first.
    pub arms: Vec<ArmSize>,
    /// What the file left out.
    pub solved_for: Vec<Unknown>,
    /// How long enrolment lasts; `null` where accrual has no pace.
    pub accrual_months: Option<f64>,
    /// The endpoint that times the looks and bears the futility rule.
    pub driven_by: String,
    pub looks: Vec<Look>,
    /// The endpoints, in file order.
    pub endpoints: Vec<EndpointResult>,
    /// The size before rounding, as other design software reports it.
    pub unrounded: Option<Unrounded>,
    /// The rules of a single-arm trial.
    pub single_arm: Option<SingleArmResult>,
    /// Simulated trials in which the assumptions hold.
    pub simulation: Characteristics,
    /// Simulated trials in which every null hypothesis holds.
    pub null_simulation: Characteristics,
    /// The power averaged over the file's prior.
    pub assurance: Option<AssuranceResult>,
    /// The driving endpoint's power under other assumptions, by formula.
    pub sensitivity: Sensitivity,
    /// What each sizing method says of a proportional-hazards design.
    pub methods: Vec<MethodResult>,
    /// What a design for proportional hazards would deliver, where they are not.
    pub if_proportional: Option<IfProportional>,
    /// What a senior statistician would point out.
    pub warnings: Vec<String>,
}

/// One arm's size.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ArmSize {
    pub name: String,
    pub patients: u64,
}

/// One look, as expected under the assumptions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Look {
    /// Months since enrolment opened; `null` where accrual has no pace.
    pub month: Option<f64>,
    /// The same as a date, where the file gives a start.
    pub date: Option<String>,
    /// Patients enrolled by then.
    pub enrolled: u64,
    /// The events that trigger the look, if events do.
    pub after_events: Option<u64>,
    /// The patients whose assessment triggers the look, if patients do.
    pub after_patients: Option<u64>,
}

/// One endpoint's design.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EndpointResult {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The test, in words.
    pub test: String,
    /// The sizing method, where there is a choice.
    pub method: Option<Method>,
    pub effect: Effect,
    /// Events at each look; empty unless the endpoint is a time to an event.
    pub events: Vec<u64>,
    /// Patients with an outcome at each look; empty for a time to an event.
    pub patients_analysed: Vec<u64>,
    /// Each look's share of the endpoint's final information; `null` where it has no statistic.
    pub information_fraction: Vec<Option<f64>>,
    /// The bounds and power at the endpoint's own alpha.
    #[serde(flatten)]
    pub own: AtAlpha,
    /// The power that the file asked for.
    pub wanted_power: Option<f64>,
    /// The share of simulated trials that reject at the endpoint's own alpha, obeying futility.
    pub simulated_power: f64,
    /// The Monte Carlo standard error of `simulated_power`.
    pub simulated_power_se: f64,
    /// The share of simulated trials that reject when alpha is passed between endpoints.
    pub simulated_power_with_recycling: f64,
    /// The bounds and power at each larger alpha that the endpoint may be passed.
    pub recycled: Vec<AtAlpha>,
    /// The z at or below which the trial stops for futility; `null` where there is no such rule.
    pub futility_z: Vec<Option<f64>>,
    /// The same bounds as approximate estimates, on `effect.futility_scale`.
    pub futility_effect: Vec<Option<f64>>,
}

impl EndpointResult {
    /// The bounds and power at the alpha for which it is sized: its own, unless it has none.
    pub fn sized(&self) -> &AtAlpha {
        self.recycled.last().filter(|_| self.own.alpha_one_sided == 0.0).unwrap_or(&self.own)
    }
}

/// An endpoint's bounds and power at one alpha.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AtAlpha {
    pub alpha_one_sided: f64,
    /// The z at or above which the hypothesis is rejected; `null` where there is no test.
    pub efficacy_z: Vec<Option<f64>>,
    /// The one-sided normal tail beyond each bound.
    pub nominal_p_one_sided: Vec<Option<f64>>,
    /// The same bounds as approximate estimates, on `effect.estimate_scale`.
    pub efficacy_effect: Vec<Option<f64>>,
    /// `power` by each look.
    pub cumulative_power: Vec<f64>,
    /// The power by formula, obeying futility.
    pub power: f64,
    /// The same if futility rules are ignored.
    pub power_ignoring_futility: f64,
}

/// The assumed effect, or the one solved for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Effect {
    pub scale: Scale,
    /// Where the hazard ratio changes over time, its last value; for a prediction, its average.
    pub value: f64,
    /// The value under the null hypothesis.
    pub null: f64,
    /// Whether `value` was solved for.
    pub solved: bool,
    /// Whether its course over time is a prediction's.
    pub predicted: bool,
    /// What the test estimates; `null` for a weighted log-rank test or MaxCombo.
    pub estimate_scale: Option<Scale>,
    /// What the futility statistic estimates.
    pub futility_scale: Option<Scale>,
    /// The medians in months, control first; `null` where fewer than half ever have the event.
    pub medians: Vec<Option<f64>>,
    /// The hazard ratio averaged over the events expected by the endpoint's last look.
    pub average_hazard_ratio: Option<f64>,
}

/// A design before its patients and events are made whole.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unrounded {
    pub patients: f64,
    pub accrual_months: Option<f64>,
    /// Patients a month in each step of the ramp; empty where accrual has no pace.
    pub accrual_rates: Vec<f64>,
    /// The driving endpoint's events, or patients with an outcome, at each look.
    pub analysed: Vec<f64>,
    pub months: Vec<Option<f64>>,
    /// The driving endpoint's efficacy bounds as approximate estimates.
    pub efficacy_effect: Vec<Option<f64>>,
}

/// Power averaged over a prior (O'Hagan, Stevens and Campbell, 2005).
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AssuranceResult {
    pub endpoint: String,
    /// The chance of a rejection, obeying futility. False positives count.
    pub probability: f64,
    /// The alpha at which it is computed.
    pub alpha_one_sided: f64,
    /// The prior probability that the effect is on the good side of the null.
    pub prior_probability_of_benefit: f64,
}

/// Power under other assumptions, with the patients, looks and bounds as planned.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Sensitivity {
    /// Power against the effect: one curve for each delay, or a single one.
    pub curves: Vec<PowerCurve>,
    /// A stronger, the planned and a weaker effect, at each delay.
    pub grid: Vec<PowerCurve>,
    /// One assumption changed at a time, the most harmful first.
    pub changes: Vec<Change>,
}

/// Power at several effects.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PowerCurve {
    /// The delay of the effect, for a time-to-event endpoint.
    pub delay_months: Option<f64>,
    pub effect: Vec<f64>,
    pub power: Vec<f64>,
}

/// One changed assumption.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    /// The change, in words.
    pub change: String,
    pub power: f64,
    /// The month of the final look; `null` if accrual has no pace or the events never come.
    pub final_month: Option<f64>,
}

/// One sizing method's view of the design.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MethodResult {
    pub method: Method,
    /// The power of the design as planned.
    pub power: f64,
    /// The events for the wanted power, with patients scaled in proportion.
    pub events_needed: Option<f64>,
}

/// The trial as Schoenfeld's formula would size it from the last hazard ratio alone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct IfProportional {
    pub events: u64,
    /// The power that the formula promises.
    pub promised_power: f64,
    /// The power that the log-rank test has with those events, under the file's hazards.
    pub power: f64,
}
