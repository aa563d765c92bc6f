//! How wide intervals must be: the confidence level, and the bound of an interim look.
//!
//! An interval that reaches the look's own bound each way is a repeated confidence interval
//! (Jennison and Turnbull, 1989). It keeps its level whenever, and for whatever reason, the trial
//! stops.

use crate::Options;
use crate::cohort::Cohort;
use crate::plan::Plan;
use crate::result::Interim;
use crate::wording::series;
use equipoise_design::monitor::{Observed, monitor};
use equipoise_design::sequential::{LEAST_GROWTH, efficacy_bounds, no_futility, spent};
use equipoise_numerics::normal;
use equipoise_trial::{Problem, Spending};
use itertools::Itertools;

/// A confidence level, and the standard errors that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    pub level: f64,
    pub z: f64,
}

impl Confidence {
    /// With no interim looks.
    pub fn fixed(level: f64) -> Self {
        Self { level, z: normal::critical((1.0 - level) / 2.0) }
    }

    /// The level of a single interval of the same width.
    pub fn nominal(self) -> f64 {
        1.0 - 2.0 * normal::tail(self.z).max(1e-15)
    }
}

/// The confidence of the intervals, and what the planned test must reach.
pub struct Levels {
    pub confidence: Confidence,
    pub alpha: f64,
    pub interim: Option<Interim>,
}

fn in_range(
    flag: &str,
    value: Option<f64>,
    [low, high]: [f64; 2],
    example: f64,
) -> Result<Option<f64>, Problem> {
    match value {
        Some(value) if !(low..=high).contains(&value) => Err(Problem::new(
            flag,
            format!("{value} is out of range"),
            format!("Give a number from {low} to {high}, such as {example}."),
        )),
        value => Ok(value),
    }
}

/// Checks the options that are plain numbers.
pub fn check_ranges(options: &Options) -> Result<(), Problem> {
    let ranges = [
        ("--level", options.level, [0.5, 0.999999], 0.95),
        ("--delta", options.delta, [0.0, 1.0], 0.1),
        ("--alpha-one-sided", options.alpha_one_sided, [1e-7, 0.25], 0.025),
        ("--efficacy-z", options.efficacy_z, [0.5, 8.0], 2.298),
        ("--next-power", options.next_power, [0.5, 0.999], 0.9),
        ("--next-alpha-one-sided", options.next_alpha_one_sided, [1e-6, 0.25], 0.025),
        ("--next-allocation", options.next_allocation, [0.1, 10.0], 2.0),
        ("--next-event-probability", options.next_event_probability, [0.001, 0.95], 0.6),
    ];
    ranges.into_iter().try_for_each(|(flag, value, range, example)| {
        in_range(flag, value, range, example).map(drop)
    })
}

pub fn find(
    options: &Options,
    plan: Option<&Plan<'_>>,
    cohort: &Cohort,
    warnings: &mut Vec<String>,
) -> Result<Levels, Problem> {
    let alpha = match (options.alpha_one_sided, plan.map(Plan::alphas)) {
        (Some(alpha), _) => alpha,
        (None, None) => (1.0 - options.level.unwrap_or(0.95)) / 2.0,
        (None, Some([own, _])) if own > 0.0 && own < 0.5 => own,
        (None, Some([0.0, all])) if all > 0.0 && all < 0.5 => {
            warnings.push(format!(
                "The endpoint has no alpha of its own. It is tested at the trial's {all}, which \
                 holds only once the endpoints before it are rejected."
            ));
            all
        }
        _ => {
            return Err(Problem::new(
                "endpoint",
                "the plan gives no usable alpha",
                "Add alpha_one_sided = 0.025.",
            ));
        }
    };
    let level = options.level.unwrap_or(equipoise_trial::wording::short(1.0 - 2.0 * alpha, 12));
    let stated = options.efficacy_z.is_some() || !options.information.is_empty();
    let interim = match plan.filter(|plan| plan.has_interims()) {
        Some(_) if stated => {
            let mend = "Give --earlier-looks, and leave out --information and --efficacy-z.";
            return Err(Problem::new("--information", "the plan already fixes the looks", mend));
        }
        Some(plan) => Some(planned(plan, options, alpha, cohort, warnings)?),
        None if !options.earlier_looks.is_empty() || options.look.is_some_and(|look| look != 1) => {
            let mend = "Give a --plan with [looks], or give --information.";
            return Err(Problem::new("--earlier-looks", "no plan states any interim looks", mend));
        }
        None if stated => Some(unplanned(options, alpha)?),
        None => None,
    };
    let confidence = match &interim {
        Some(interim) if plan.is_some() => {
            Confidence { level: 1.0 - 2.0 * alpha, z: interim.efficacy_z }
        }
        Some(interim) => Confidence { level, z: interim.efficacy_z },
        None => Confidence::fixed(level),
    };
    Ok(Levels { confidence, alpha, interim })
}

/// The bound from the flags alone.
fn unplanned(options: &Options, alpha: f64) -> Result<Interim, Problem> {
    if let Some(efficacy_z) = options.efficacy_z {
        return Ok(Interim { look: None, efficacy_z, futility_z: None, earlier_looks: Vec::new() });
    }
    let shares = &options.information;
    let rising = [0.01].iter().chain(shares).tuple_windows().all(|(a, b)| *b >= a * LEAST_GROWTH);
    if !rising
        || shares.len() > equipoise_design::limits::LOOKS
        || shares.iter().any(|&share| share > 1.0)
    {
        let mend = "Give rising shares above 0.01 and at most 1, such as 0.5,0.75.";
        return Err(Problem::new("--information", "these are not the looks of a trial", mend));
    }
    let spending = options
        .spending
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|p: Problem| p.at("--spending"))?;
    let spending = spending.unwrap_or(Spending::OBrienFleming);
    let spent = shares.iter().map(|&share| spent(spending, alpha, share)).collect_vec();
    let efficacy_z = efficacy_bounds(shares, &spent, &no_futility(shares.len()))[shares.len() - 1];
    match efficacy_z.is_finite() {
        true => Ok(Interim {
            look: Some(shares.len()),
            efficacy_z,
            futility_z: None,
            earlier_looks: Vec::new(),
        }),
        false => Err(Problem::new(
            "--information",
            "no alpha is spent at this look",
            "Check the shares.",
        )),
    }
}

/// The bound that `monitor` gives at the data's own count.
fn planned(
    plan: &Plan<'_>,
    options: &Options,
    alpha: f64,
    cohort: &Cohort,
    warnings: &mut Vec<String>,
) -> Result<Interim, Problem> {
    let design = equipoise_design::plan(plan.trial)?;
    let endpoint = design.model.endpoint_named(Some(&plan.endpoint.name))?;
    let times = cohort.times().ok();
    let count = times
        .map_or(cohort.patients(), |times| times.event.iter().filter(|&&event| event).count())
        as u64;
    let law = design.timeline().law(endpoint);
    let looks = law.analysed.iter().zip(&law.information).zip(1..).filter(|look| *look.0.1 > 0.0);
    let looks: Vec<(usize, u64)> =
        looks.map(|((count, _), look)| (look, count.round() as u64)).collect();
    let nearest = looks.iter().min_by_key(|look| look.1.abs_diff(count)).map_or(1, |look| look.0);
    let now = options.look.unwrap_or(nearest);
    let before = looks
        .iter()
        .filter(|look| look.0 < now && (look.1 as f64) * LEAST_GROWTH < count as f64)
        .collect_vec();
    let mut earlier = options.earlier_looks.clone();
    let mut stands_for = Vec::new();
    if earlier.is_empty() {
        (stands_for, earlier) = before.into_iter().copied().unzip();
        if !earlier.is_empty() {
            warnings.push(format!(
                "The earlier looks are taken to have been as planned, at {}. If they were not, \
                 give \
                 --earlier-looks.",
                series(&earlier)
            ));
        }
    } else if options.look.is_some() {
        stands_for = looks.iter().map(|look| look.0).filter(|&look| look < now).collect();
        stands_for.resize(earlier.len(), 0);
    }
    if options.earlier_looks.last().is_some_and(|&last| last >= count) {
        let cause = format!("these data have a count of {count}, which is not past the last look");
        let mend = "List only the looks before this one.";
        return Err(Problem::new("--earlier-looks", cause, mend));
    }
    let counts = earlier.iter().copied().chain([count]).collect_vec();
    let observed = Observed {
        endpoint: Some(plan.endpoint.name.clone()),
        events: times.map_or(Vec::new(), |_| counts.clone()),
        patients: times.map_or(counts.clone(), |_| Vec::new()),
        looks: options
            .look
            .map_or(Vec::new(), |look| stands_for.into_iter().chain([look]).collect()),
        alpha: Some(alpha),
        ..Observed::default()
    };
    let monitoring = monitor(plan.trial, &observed).map_err(|problem| {
        match problem.key.split('[').next().unwrap_or_default() {
            "--events" | "--patients" if options.earlier_looks.is_empty() => problem.at("--plan"),
            "--events" | "--patients" => problem.at("--earlier-looks"),
            "--looks" => Problem::new(
                "--look",
                problem.cause,
                format!("Give one of {}.", series(looks.iter().map(|look| look.0))),
            ),
            _ => problem,
        }
    })?;
    let efficacy_z =
        monitoring.efficacy_z.get(counts.len() - 1).copied().flatten().ok_or_else(|| {
            let cause =
                format!("the plan has no test of `{}` at a count of {count}", plan.endpoint.name);
            Problem::new("--look", cause, "Name the look that these data stand for.")
        })?;
    if !monitoring.is_final && options.look.is_none() {
        warnings.push(format!(
            "With a count of {count}, these data are an interim look of the plan, and have its \
             stricter bound. If this is the final analysis, give --look {}.",
            looks.last().map_or(1, |look| look.0)
        ));
    }
    let futility_z = monitoring.futility_z.get(counts.len() - 1).copied().flatten();
    let futility_z =
        futility_z.filter(|_| !monitoring.is_final && !design.model.futility_on_log_rank());
    Ok(Interim { look: Some(monitoring.look), efficacy_z, futility_z, earlier_looks: earlier })
}
