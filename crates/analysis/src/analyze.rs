//! The whole job: read, check, choose, estimate, and describe.

use crate::checks::{self};
use crate::choice::{self};
use crate::data::{self, Data, Scope, Tables};
use crate::level::{self, Confidence};
use crate::methods::{Fitted, Recipe};
use crate::options::{Options, TiesRule};
use crate::plan::Plan;
use crate::question::{self};
use crate::result::{Analysis, Estimand, Method, Primary, Sensitivity};
use crate::study::{Setting, Study};
use crate::wording::{series, significant};
use crate::{attributes, describe, next_trial, sensitivity, significance, subgroups, warnings};
use equipoise_estimators::cox::Ties;
use equipoise_trial::{Kind, Problem, Trial};

/// Analyses two arms of `tables`. A `trial` file fixes the primary analysis.
pub fn analyze(
    tables: &Tables,
    options: &Options,
    trial: Option<&Trial>,
) -> Result<Analysis, Problem> {
    level::check_ranges(options)?;
    let plan = trial.map(|trial| Plan::choose(trial, options, &tables.data)).transpose()?;
    let plan = plan.as_ref();
    let mut data = data::read(tables, options, plan, Scope::AsRandomised)?;
    let cluster_is_suspected = data.suspected_cluster.is_some();
    data.cohort.cluster = data.cohort.cluster.take().or(data.suspected_cluster.take());
    let mut question = question::read(&mut data, plan)?;
    let mut warnings = std::mem::take(&mut data.warnings);
    let (data, cohort) = (&data, &data.cohort);
    let levels = level::find(options, plan, cohort, &mut warnings)?;

    let setting = Setting {
        reference: data.reference.as_ref(),
        ties: if options.ties == Some(TiesRule::Breslow) { Ties::Breslow } else { Ties::Efron },
        at_visit: question.at_visit.as_deref(),
        period_length: question.period_length,
        may_impute: !options.observational && data.reference.is_none(),
        unit: match cohort.kind() {
            Kind::TimeToEvent => {
                data.scale.unit.map_or("the data's unit of time", |unit| unit.name())
            }
            _ => "the outcome's unit",
        },
    };
    let study = Study::new(cohort, setting);
    let mut everything = Recipe {
        estimand: Estimand::HazardRatio,
        method: Method::Cox,
        horizon: question.horizon,
        confidence: levels.confidence,
        adjusted: study.has_covariates(),
        splines: false,
        stratified: cohort.stratum.is_some(),
        clustered: cohort.cluster.is_some(),
        weighted: false,
        robust: false,
        ties: setting.ties,
        delta: options.delta,
    };
    let as_planned = |everything: Recipe| {
        plan.map(|plan| Recipe {
            estimand: plan.estimand(),
            adjusted: !plan.endpoint.covariates.is_empty(),
            stratified: everything.stratified && plan.is_stratified(true),
            clustered: everything.clustered && !cluster_is_suspected,
            ..everything
        })
    };
    let standardising = options
        .estimand
        .map_or(data.reference.is_some(), |own| own == Estimand::StandardisedRiskDifference);
    let usual = as_planned(everything).unwrap_or(everything);
    let mut context = checks::Context {
        arms: &data.arms,
        scale: data.scale,
        horizon: question.horizon,
        adjusted: usual.adjusted,
        stratified: usual.stratified,
        observational: options.observational,
        informative_dropout: options.informative_dropout,
        standardising,
        cluster_is_suspected,
    };
    let mut findings = checks::run(&study, &context);
    // A horizon of our own choosing moves earlier, until censoring weights can reach it.
    for _ in (0..6).filter(|_| question.horizon_is_chosen) {
        if findings.dropout_is_unweighable {
            context.horizon = significant(0.75 * context.horizon, 2);
            findings = checks::run(&study, &context);
        }
    }
    (question.horizon, everything.horizon) = (context.horizon, context.horizon);

    let (status, mut choice) =
        choice::choose(as_planned(everything), everything, &study, options, &findings);
    let recipe = choice.recipe;
    let fitted = match choice.refusal.take() {
        Some(cause) => Fitted {
            estimate: recipe.refusal(&study, cause),
            coefficients: Vec::new(),
            visits: Vec::new(),
        },
        None => recipe.run(&study),
    };
    if fitted.estimate.horizon.is_some() && question.horizon_is_chosen {
        let horizon = data.scale.words(question.horizon);
        choice.reasons.push(format!(
            "No horizon was given, so it is {horizon}, about the last time at which \
             enough of each arm is still at risk."
        ));
    }
    let mut sensitivity = sensitivity::run(recipe, everything, &study, options, &findings);
    if levels.interim.is_some() {
        choice.reasons.push(
            "The data have interim looks, so the interval is a repeated one: it reaches \
             this look's own bound, and holds wherever the trial stops."
                .to_owned(),
        );
        let naive = Recipe { confidence: Confidence::fixed(levels.confidence.level), ..recipe };
        sensitivity.insert(
            0,
            Sensitivity {
                label: "Ignoring the interim looks".to_owned(),
                estimate: naive.run(&study).estimate,
            },
        );
    }
    sensitivity.extend(as_asked(tables, data, plan, recipe, setting));

    let mut analysis = Analysis {
        estimand: attributes::state(data, &study, &recipe, findings.is_confounded),
        planned_test: plan.map(|plan| {
            significance::planned(
                plan,
                &study,
                (&recipe, &fitted.estimate),
                &levels,
                question.until,
            )
        }),
        primary: Primary { estimate: fitted.estimate, status, reasons: choice.reasons },
        outcome_type: cohort.kind(),
        better: question.better,
        time_unit: data.scale.unit,
        arms: describe::arms(data, &study, levels.confidence.level),
        tests: if findings.needs_periods {
            Vec::new()
        } else {
            significance::usual(&study, context.stratified, question.better)
        },
        subgroups: subgroups::run(data, recipe, setting)?,
        coefficients: fitted.coefficients,
        visits: fitted.visits,
        curves: describe::curves(data, &study, levels.confidence.level),
        baseline: describe::baseline(data),
        adverse_events: describe::adverse_events(tables, data, &mut warnings),
        interim: levels.interim,
        checks: Vec::new(),
        next_trial: None,
        no_next_trial: None,
        data: data.account.after(study.cohort(recipe.adjusted).rows()),
        sensitivity,
        warnings,
    };
    match next_trial::size(&analysis, data, &study, &findings, &recipe) {
        Ok(next) => analysis.next_trial = Some(next),
        Err(cause) => analysis.no_next_trial = Some(cause),
    }
    analysis.checks = findings.checks;
    warnings::complete(&mut analysis, data, &study, plan, &question);
    Ok(analysis)
}

/// The primary analysis with the conditions, or the arms, that were held back from it.
fn as_asked(
    tables: &Tables,
    data: &Data<'_>,
    plan: Option<&Plan<'_>>,
    recipe: Recipe,
    setting: Setting<'_>,
) -> Option<Sensitivity> {
    let held_back = data.selection.held_back.first().map(|_| series(&data.selection.held_back))?;
    let mut asked = data::read(tables, data.asked, plan, Scope::AsAsked).ok()?;
    asked.cohort.cluster = asked.cohort.cluster.take().or(asked.suspected_cluster.take());
    let estimate = recipe.run(&Study::new(&asked.cohort, setting)).estimate;
    Some(Sensitivity { label: format!("With {held_back} (not a randomised comparison)"), estimate })
}
