//! What the user should know before relying on an analysis.

use crate::data::Data;
use crate::data::names::{NAMES, plain};
use crate::options::Direction;
use crate::plan::Plan;
use crate::question::Question;
use crate::result::{Analysis, Answer, Status, Verdict};
use crate::study::Study;
use crate::wording::{columns, counted, series};
use equipoise_trial::Kind;

/// Puts first what most limits the result.
pub fn complete(
    analysis: &mut Analysis,
    data: &Data<'_>,
    study: &Study<'_>,
    plan: Option<&Plan<'_>>,
    question: &Question,
) {
    let primary = &analysis.primary.estimate;
    let mut first: Vec<String> = primary.note.iter().cloned().collect();
    if primary.answer == Answer::Bounds {
        first.push(
            "The data cannot identify the effect, so it has bounds and no estimate.".to_owned(),
        );
    }
    let faults = analysis.checks.iter().filter(|check| check.verdict >= Verdict::Doubtful);
    first.extend(faults.map(|check| check.finding.clone()));
    let (warnings, options) = (&mut analysis.warnings, &data.options);
    warnings.splice(0..0, first);
    if let lost @ 1.. = study.all.patients() - study.complete.patients() {
        warnings.push(format!(
            "Analyses that use the covariates leave out {} who lack one.",
            counted(lost, "patient")
        ));
    }
    if study.is_imputed {
        warnings.push(
            "Over a tenth of the patients lack a covariate. To keep them, a missing \
             number takes the mean and an indicator, and a missing label is a level. That \
             is sound only in a randomised comparison."
                .to_owned(),
        );
    }
    for term in analysis.coefficients.iter().filter(|term| term.ratio.is_none()) {
        warnings.push(format!(
            "The coefficient of `{}` is infinite, or is fixed by the other terms.",
            term.term
        ));
    }
    if let Some(plan) = plan {
        warnings.extend(plan.endpoint.assumed_direction());
        if plan.endpoint.covariates.is_empty() && !options.covariates.is_empty() {
            warnings.push(format!(
                "The plan names no `covariates`, so its analysis is not adjusted for {}.",
                columns(options.covariates.iter().map(String::as_str))
            ));
        }
        if plan.by_default {
            warnings.push(format!(
                "The data are taken to be the plan's `{}`. For another endpoint, give --endpoint.",
                plan.endpoint.name
            ));
        }
        if !data.asked.conditions.is_empty()
            && primary.patients
                < plan.trial.accrual.patients.map_or(usize::MAX, |planned| planned.get() as usize)
        {
            warnings.push(
                "The plan states no conditions on its patients. If --where picks a \
                 subgroup, this is not the planned test."
                    .to_owned(),
            );
        }
        if options.cluster.is_some()
            && study.all.kind() == Kind::TimeToEvent
            && primary.estimand.is_hazard()
        {
            warnings.push(format!(
                "The {} assumes independent patients, so with --cluster a Wald test \
                 stands in for it.",
                plan.test()
            ));
        }
        let futility = analysis.interim.as_ref().and_then(|look| look.futility_z);
        if let Some((z, bound)) = analysis
            .planned_test
            .as_ref()
            .and_then(|test| test.z)
            .zip(futility)
            .filter(|(z, bound)| z <= bound)
        {
            warnings.push(format!(
                "The plan's futility rule is met: z is {z:.2}, and its bound is {bound:.2}."
            ));
        }
        if options.estimand.is_some_and(|estimand| estimand != primary.estimand) {
            warnings.push(
                "The plan's estimand stays primary; the one given by --estimand is among \
                 the sensitivity analyses."
                    .to_owned(),
            );
        }
    }
    let names = [Some(&data.outcome), options.time.as_ref()].into_iter().flatten();
    let sounds_good = names
        .map(|own| plain(own))
        .any(|own| NAMES.good_events.iter().any(|stem| own.contains(stem)));
    let is_stated = plan.map_or(options.better.is_some(), |plan| plan.endpoint.better.is_some());
    if sounds_good && !is_stated && analysis.better == Some(Direction::Lower) {
        let mend =
            if plan.is_some() { "write better = \"higher\"" } else { "give --better higher" };
        warnings.push(format!(
            "The event is taken to be a bad one. If it is good, as a recovery is, {mend}."
        ));
    }
    let has_bounds = [primary]
        .into_iter()
        .chain(analysis.sensitivity.iter().map(|other| &other.estimate))
        .any(|own| own.bounds.is_some());
    let is_time = study.all.kind() == Kind::TimeToEvent;
    let idle = [
        ("--endpoint", options.endpoint.is_some() && plan.is_none()),
        ("--level", options.level.is_some_and(|level| level != primary.level)),
        ("--spending", options.spending.is_some() && options.information.is_empty()),
        (
            "--validation-strata",
            !options.validation_strata.is_empty() && options.adjudicated.is_none(),
        ),
        ("--delta", options.delta.is_some() && !has_bounds),
        ("--period-length", options.period_length.is_some() && options.entry.is_none()),
        ("--outcome-value", !options.outcome_value.is_empty() && options.outcome.is_none()),
        ("--outcome-type", options.outcome_type.is_some() && is_time),
        ("--competing-value", !options.competing_value.is_empty() && !is_time),
        ("--censor", options.censor.is_some() && !is_time),
    ];
    if let flags @ [_, ..] =
        &idle.iter().filter(|flag| flag.1).map(|flag| flag.0).collect::<Vec<_>>()[..]
    {
        warnings.push(format!("This analysis makes no use of {}.", series(flags)));
    }
    if !analysis.subgroups.is_empty() {
        warnings.push(
            "Subgroup results are exploratory: among many, some differ by chance.".to_owned(),
        );
    }
    if analysis.primary.status == Status::Exploratory {
        warnings.push(
            "This result is exploratory: the estimand and the method were chosen after a \
             look at the data. Give --plan or --estimand to fix them."
                .to_owned(),
        );
    } else if primary.horizon.is_some() && question.horizon_is_chosen {
        warnings.push("The horizon was chosen from the data. Give --horizon to fix it.".to_owned());
    }
}
