//! A running trial: bounds at the observed events, the outlook, and inference after a stop.

mod forecast;
mod input;
mod looks;
mod matching;
mod outlook;
mod responses;
mod result;
mod verdict;
mod warnings;

pub use result::*;

use crate::design::Basis;
use crate::plan::Plan;
use crate::rules::Sequence;
use crate::summary::{finite, nominal_p_one_sided};
use equipoise_trial::{Date, Problem, Trial};
use std::str::FromStr;

/// What has been seen so far. Lists have one entry a look, or one for the latest look alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    pub endpoint: Option<String>,
    pub events: Vec<u64>,
    /// Patients with an outcome, for an endpoint that is not a time to an event.
    pub patients: Vec<u64>,
    pub z: Vec<f64>,
    /// In place of `z`: the estimate, such as a hazard ratio.
    pub estimate: Vec<f64>,
    /// The same, for a hazard ratio only.
    pub hazard_ratio: Vec<f64>,
    /// Responses so far, in a single-arm trial.
    pub responses: Option<u64>,
    /// Each look's information as a share of that planned for the last, in place of the model's.
    pub information: Vec<f64>,
    pub spending_time: SpendingTime,
    /// The one-sided alpha now held, if some has been passed to the endpoint.
    pub alpha: Option<f64>,
    /// Whether the latest look is the final one; by default it is if the plan says so.
    pub is_final: Option<bool>,
    /// The planned look, from 1, that each look stands for; 0 for an unplanned one.
    pub looks: Vec<usize>,
    /// The data cuts, in months since enrolment opened.
    pub months: Vec<f64>,
    /// In place of `months`.
    pub dates: Vec<Date>,
    /// Patients enrolled at the latest cut.
    pub enrolled: Option<u64>,
}

/// The clock by which alpha is spent. Correlations always follow the observed information.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SpendingTime {
    /// Observed information over that planned for the final look.
    #[default]
    Information,
    /// The planned fraction of each look, whatever was observed.
    Planned,
    /// The smaller of those two, which keeps alpha for the end when events come fast.
    Minimum,
    /// Calendar time over the planned duration.
    Calendar,
    /// A stated fraction for each look so far.
    Stated(Vec<f64>),
}

impl FromStr for SpendingTime {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let names = ["information", "planned", "minimum", "calendar"];
        let clocks = [Self::Information, Self::Planned, Self::Minimum, Self::Calendar];
        let fraction = |text: &str| text.parse::<equipoise_trial::Probability>().map(|p| p.0);
        match crate::read::position("spending time", text, &names) {
            Ok(i) => Ok(clocks[i].clone()),
            Err(problem) if text.starts_with(char::is_alphabetic) => Err(problem),
            Err(_) => text.split(',').map(fraction).collect::<Result<_, _>>().map(Self::Stated),
        }
    }
}

/// Brings a design up to date with what has been seen.
pub fn monitor(trial: &Trial, observed: &Observed) -> Result<Monitoring, Problem> {
    match Basis::of(trial)? {
        Basis::TwoArm(plan) => two_arm(trial, &plan, observed),
        Basis::SingleArm(design) => responses::monitor(&design, observed),
    }
}

/// One endpoint of a running trial, at its observed and its remaining looks.
struct Running<'a> {
    plan: &'a Plan,
    sequence: Sequence<'a>,
    /// The index of the latest observed look.
    now: usize,
    alpha: f64,
    efficacy: Vec<f64>,
    futility: Vec<f64>,
    /// The observed z at each look so far, where it was given.
    z: Vec<Option<f64>>,
}

fn two_arm(trial: &Trial, plan: &Plan, observed: &Observed) -> Result<Monitoring, Problem> {
    let e =
        plan.model.endpoint_named(observed.endpoint.as_deref()).map_err(|p| p.at("--endpoint"))?;
    let endpoint = &plan.model.endpoints[e];
    let alpha = observed.alpha.unwrap_or(plan.model.sizing_alpha(e));
    if !(alpha > 0.0 && alpha <= plan.model.total_alpha() + 1e-12) {
        let mend = format!(
            "Give a one-sided level above 0 and at most the trial's {}.",
            plan.model.total_alpha()
        );
        return Err(Problem::new(
            "--alpha-one-sided",
            format!("the endpoint cannot hold an alpha of {alpha}"),
            mend,
        ));
    }
    let course = looks::Course::of(trial, plan, e, observed)?;
    let timeline = course.timeline(plan);
    let law = course.law(&timeline)?;
    let sequence = Sequence {
        spending_time: course.spending_times(&law, &observed.spending_time)?,
        planned_as: course.planned_as.clone(),
        planned_information: course.planned.information.clone(),
        timeline: &timeline,
        endpoint: e,
        law,
    };
    let futility = match e == plan.model.driver {
        true => sequence.futility(plan.rules.alternative),
        false => crate::sequential::no_futility(course.counts.len()),
    };
    let efficacy = sequence.efficacy(alpha, &futility);
    let z = course.statistics(&sequence, observed)?;
    let running =
        Running { plan, now: course.observed - 1, alpha, efficacy, futility, z, sequence };
    let (decision, inference) = running.verdict();
    let open = running.now + 1 < course.counts.len() && running.ended_early().is_none();
    let outlook = if open { running.outlook(trial, &course)? } else { None };
    Ok(Monitoring {
        endpoint: endpoint.name.clone(),
        alpha_one_sided: alpha,
        look: course.observed,
        is_final: course.observed == course.counts.len(),
        events: course.whole(endpoint.survival().is_some()),
        patients_analysed: course.whole(endpoint.survival().is_none()),
        spending_time: running.sequence.spending_time.clone(),
        alpha_spent: running.sequence.alpha_spent(alpha),
        efficacy_z: finite(&running.efficacy),
        nominal_p_one_sided: nominal_p_one_sided(&running.efficacy),
        efficacy_effect: running.sequence.estimates_at(&running.efficacy),
        futility_z: finite(&running.futility),
        futility_effect: running.sequence.futility_estimates(&running.futility),
        estimate_scale: endpoint.estimated_scale(),
        noninferiority_margin: endpoint.is_noninferiority().then_some(endpoint.null),
        planned_look: course.planned_as.iter().map(|k| k.map(|k| k + 1)).collect(),
        observed: running.observations(),
        decision,
        conditional_power: outlook.as_ref().map(|outlook| outlook.0),
        predictive_power: outlook.map(|outlook| outlook.1),
        next_look: if open { forecast::next_look(trial, plan, &course, observed)? } else { None },
        inference,
        warnings: trial.endpoints[e]
            .assumed_direction()
            .into_iter()
            .chain(running.warnings(&course, observed))
            .collect(),
    })
}
