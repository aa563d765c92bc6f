//! Turns the options and the plan into the numbers of a question: its horizon, visit and direction.

use crate::choice;
use crate::cohort::Cohort;
use crate::data::{Data, visits};
use crate::options::{Direction, TimeUnit};
use crate::plan::Plan;
use crate::result::Estimand;
use crate::variable::Factor;
use crate::wording::significant;
use equipoise_trial::{Kind, Problem, Test};

/// The parts of a question that depend on the data's units and names.
pub struct Question {
    /// Infinite where the outcome is not a time.
    pub horizon: f64,
    pub horizon_is_chosen: bool,
    /// The time at which a planned modest weight stops growing.
    pub until: f64,
    pub at_visit: Option<String>,
    pub period_length: Option<f64>,
    pub better: Option<Direction>,
}

/// A round time at which a twentieth of each arm, and five patients, are still at risk.
fn usual_horizon(cohort: &Cohort) -> f64 {
    let Ok(times) = cohort.times() else { return f64::INFINITY };
    let arms = cohort.arms();
    let reach = arms.iter().filter(|rows| !rows.is_empty()).map(|rows| {
        times.time[rows[rows.len() - rows.len().div_ceil(20).max(5).min(rows.len().div_ceil(2))]]
    });
    match reach.fold(times.end(), f64::min) {
        time if time <= 0.0 || time == times.end() => times.end(),
        time => {
            let step = 10f64.powf(time.log10().floor() - 1.0);
            significant((time / step + 1e-9).floor() * step, 2).min(time).max(step)
        }
    }
}

/// The visit at the plan's time of assessment, or else the last.
fn usual_visit(
    visit: &Factor,
    is_last_known: bool,
    plan: Option<&Plan<'_>>,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, Problem> {
    let time = plan.and_then(|plan| plan.endpoint.assessed_at);
    if let Some(planned) = time.and_then(|time| visits::planned(visit, time)) {
        return Ok(Some(planned.clone()));
    } else if !is_last_known {
        let cause = format!("the names in `{}` do not settle which visit is the last", visit.name);
        let mend = format!(
            "Give the visit to compare, or number the visits in a column `{}N`.",
            visit.name
        );
        return Err(Problem::new("--at-visit", cause, mend));
    }
    warnings.extend(time.map(|_| {
        format!("{}, so the last one is compared. For another, give --at-visit.", visits::UNPLANNED)
    }));
    Ok(visit.levels.last().cloned())
}

/// Refuses a question that these data do not have.
fn check(data: &Data<'_>, plan: Option<&Plan<'_>>) -> Result<(), Problem> {
    let (options, cohort) = (&data.options, &data.cohort);
    if plan.zip(options.better).is_some_and(|(plan, better)| plan.better() != better) {
        let mend = "Leave it out, or correct `better` in the plan's [[endpoint]].";
        return Err(Problem::new("--better", "the plan takes the other way to be good", mend));
    }
    plan.map(|plan| choice::check_fits("--plan", plan.estimand(), cohort)).transpose()?;
    if plan.is_some_and(|plan| plan.endpoint.kind != cohort.kind()) {
        return Err(Problem::new(
            "--plan",
            "the plan's endpoint is another kind of outcome",
            "Name the endpoint with --endpoint.",
        ));
    }
    options
        .estimand
        .map(|estimand| choice::check_fits("--estimand", estimand, cohort))
        .transpose()?;
    if data.reference.is_some() {
        choice::check_fits("--reference", Estimand::StandardisedRiskDifference, cohort)?;
    }
    let needs = [
        (options.observational, "--observational"),
        (options.estimand == Some(Estimand::StandardisedRiskDifference), "--estimand"),
    ];
    if let Some((_, flag)) = needs.iter().find(|need| need.0 && cohort.covariates.is_empty()) {
        return Err(Problem::new(
            *flag,
            "there are no covariates to adjust for",
            "Give --covariates.",
        ));
    }
    if data.reference.is_some()
        && options.estimand.is_some_and(|own| own != Estimand::StandardisedRiskDifference)
    {
        let mend = "Give --estimand standardised-risk-difference.";
        return Err(Problem::new("--reference", "this estimand has no reference population", mend));
    }
    if cohort.audit.is_some()
        && (!matches!(cohort.kind(), Kind::TimeToEvent | Kind::Binary)
            || cohort.patients() < cohort.rows())
    {
        return Err(Problem::new(
            "--adjudicated",
            "only one event for each patient can be corrected",
            "Leave it out.",
        ));
    }
    if cohort.audit.is_some()
        && cohort.kind() == Kind::TimeToEvent
        && options.horizon.is_none()
        && plan.is_none_or(|plan| plan.estimand().is_hazard())
    {
        return Err(Problem::new(
            "--horizon",
            "an adjudicated outcome is one by a stated time",
            "Give --horizon.",
        ));
    }
    Ok(())
}

pub fn read(data: &mut Data<'_>, plan: Option<&Plan<'_>>) -> Result<Question, Problem> {
    check(data, plan)?;
    let Data { cohort, options, scale, warnings, .. } = data;
    let is_time = cohort.kind() == Kind::TimeToEvent;
    if options.horizon.is_some() && !is_time {
        return Err(Problem::new(
            "--horizon",
            "only a time to an event has a horizon",
            "Give --time, or leave it out.",
        ));
    }
    let mut stated = |flag, text: &Option<String>| {
        text.as_ref().map(|text| scale.read(flag, text, warnings)).transpose()
    };
    let (mut horizon, period_length) = (
        stated("--horizon", &options.horizon)?,
        stated("--period-length", &options.period_length)?,
    );
    let mut until = f64::INFINITY;
    match plan.filter(|_| is_time).map(Plan::test) {
        Some(Test::Rmst { horizon: planned } | Test::Milestone { at: planned }) => {
            let planned = scale.convert(*planned, TimeUnit::Months, warnings)?;
            if horizon
                .replace(planned)
                .is_some_and(|asked| (asked - planned).abs() > 1e-6 * planned)
            {
                warnings.push(format!(
                    "The plan's horizon of {} stands, and --horizon is not used.",
                    scale.words(planned)
                ));
            }
        }
        Some(Test::ModestlyWeighted { until: planned }) => {
            until = scale.convert(*planned, TimeUnit::Months, warnings)?
        }
        _ => {}
    }
    let visit = cohort.values().ok().and_then(|values| values.visit.as_ref());
    let at_visit = match (visit, &options.at_visit) {
        (None, Some(_)) if options.visit.is_some() => None,
        (None, Some(_)) => {
            return Err(Problem::new(
                "--at-visit",
                "the data have no visits to choose from",
                "Give --visit COL, or leave it out.",
            ));
        }
        (Some(_), Some(_)) if cohort.cluster.is_some() => {
            return Err(Problem::new(
                "--at-visit",
                "a column looks like a cluster, and clusters are compared over all visits",
                "Name it with --cluster, or give --cluster none.",
            ));
        }
        (Some(visit), Some(name)) => {
            let levels = equipoise_table::Levels { names: visit.levels.clone(), codes: Vec::new() };
            let code =
                data.frame.field("--visit", &visit.name)?.code("--at-visit", &levels, name)?;
            Some(visit.levels[code as usize].clone())
        }
        (Some(visit), None) if cohort.kind() == Kind::Continuous && cohort.cluster.is_none() => {
            let is_last_known = cohort.values().is_ok_and(|own| own.is_last_visit_known);
            usual_visit(visit, is_last_known, plan, warnings)?
        }
        (Some(_), None) if cohort.cluster.is_some() && options.cluster.is_none() => {
            warnings.push("A column is taken for a cluster, so all the visits are pooled, any baseline too. Name it with --cluster, or give --cluster none.".to_owned());
            None
        }
        (visit, None) => visit.and_then(|visit| visit.levels.last().cloned()),
    };
    if visit.is_some() && cohort.subject.is_none() {
        return Err(Problem::new(
            "--subject",
            "repeated measures need the patient of each row",
            "Give --subject COL.",
        ));
    }
    if let Some(subject) = cohort
        .subject
        .as_ref()
        .filter(|subject| !subject.is_within_arms(&cohort.treated) && visit.is_some())
    {
        let cause = format!("a `{}` is in both arms", subject.name);
        return Err(Problem::new("--subject", cause, "Name a column that no two patients share."));
    }
    let is_bad = is_time || cohort.kind() == Kind::Count || options.event.is_some();
    Ok(Question {
        horizon_is_chosen: horizon.is_none(),
        horizon: horizon.unwrap_or_else(|| usual_horizon(cohort)),
        better: plan.map(Plan::better).or(options.better).or(is_bad.then_some(Direction::Lower)),
        until,
        at_visit,
        period_length,
    })
}
