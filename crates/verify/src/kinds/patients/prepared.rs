//! The rows of a patient-level case, read as `analyze` reads them.

use crate::kinds::Input;
use anyhow::{Context, Result};
use equipoise_analysis::cohort::{Cohort, Outcome};
use equipoise_analysis::data::{self, Scope};
use equipoise_analysis::options::OutcomeType;
use equipoise_analysis::variable::Factor;
use equipoise_analysis::{Options, Tables};
use equipoise_estimators::{Covariates, Ending};
use serde_json::Value;

/// A case's cohort, and the slices of it that the estimators take. A role that the case does not
/// name is empty.
pub struct Prepared {
    pub cohort: Cohort,
    pub treated: Vec<bool>,
    /// With an `outcome_value`, 1 for a success and 0 otherwise.
    pub outcome: Vec<f64>,
    pub time: Vec<f64>,
    pub cause: Vec<Ending>,
    pub exposure: Vec<f64>,
    /// The numeric covariates, then the categorical ones.
    pub covariates: Covariates,
    pub strata: Vec<u32>,
    pub cluster: Vec<u32>,
    pub subject: Vec<u32>,
    pub visit: Vec<u32>,
    pub visit_names: Vec<String>,
}

/// A value, or each of a list of values, as text.
pub fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

/// The case's roles and filter as flags. A case may list values that its data never have.
fn options(input: &Value, tables: &Tables) -> Options {
    let role = |name: &str| texts(&input["roles"][name]);
    let one = |name: &str| role(name).pop();
    let present = |column: &str, mut values: Vec<String>| {
        let levels = tables.data.column(column).map(|column| column.levels());
        values.retain(|value| {
            value.is_empty() || levels.as_ref().is_none_or(|levels| levels.find(value).is_some())
        });
        values
    };
    let filters = input["filter"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, values)| (name.clone(), texts(values)));
    let visits = one("visit")
        .map(|visit| (visit, role("visit_order")))
        .filter(|visits| !visits.1.is_empty());
    let condition = |(name, values): (String, Vec<String>)| {
        format!("{name}={}", present(&name, values).join("|"))
    };
    let in_strata = role("strata").into_iter().map(|name| format!("{name}!="));
    Options {
        at_baseline: role("strata"),
        arm: one("arm"),
        control: one("control"),
        treated: one("treated"),
        conditions: filters.chain(visits).map(condition).chain(in_strata).collect(),
        subject: one("subject").or(Some("none".to_owned())),
        no_adam: true,
        time: one("time"),
        event: one("event"),
        event_value: present(&role("event").concat(), role("event_value")),
        competing_value: present(&role("event").concat(), role("competing_value")),
        start: one("start"),
        outcome: one("outcome"),
        outcome_value: present(&role("outcome").concat(), role("outcome_value")),
        outcome_type: match (one("outcome_value"), one("exposure")) {
            (Some(_), _) => Some(OutcomeType::Binary),
            (_, Some(_)) => Some(OutcomeType::Count),
            _ => Some(OutcomeType::Continuous),
        },
        exposure: one("exposure"),
        visit: one("visit"),
        covariates: role("numeric"),
        categorical: role("categorical"),
        strata: role("strata"),
        cluster: one("cluster"),
        ..Options::default()
    }
}

impl Prepared {
    pub fn load(input: Input<'_>) -> Result<Self> {
        let name = input["data"].as_str().context("the case names no data")?;
        let bytes = input.product.read(name)?;
        let tables = Tables::of(equipoise_table::read(name, &bytes, &Default::default())?);
        let options = options(&input, &tables);
        let cohort =
            data::read(&tables, &options, None, Scope::AsAsked)?.cohort.complete().into_owned();
        let codes =
            |factor: &Option<Factor>| factor.as_ref().map_or(Vec::new(), |own| own.codes.clone());
        let (times, values) = match &cohort.outcome {
            Outcome::Times(times) => (Some(times), None),
            Outcome::Values(values) => (None, Some(values)),
        };
        // A case states the order of its visits, which their names may not give.
        let visit_names = texts(&input["roles"]["visit_order"]);
        let visit = values.and_then(|values| values.visit.as_ref()).map(|visit| {
            let place = |code: &u32| {
                visit_names.iter().position(|name| *name == visit.levels[*code as usize])
            };
            visit.codes.iter().map(|code| place(code).map_or(*code, |place| place as u32)).collect()
        });
        Ok(Self {
            treated: cohort.treated.clone(),
            outcome: values.map_or(Vec::new(), |values| values.value.clone()),
            time: times.map_or(Vec::new(), |times| times.time.clone()),
            cause: times.map_or(Vec::new(), |times| times.ending.clone()),
            exposure: values.and_then(|values| values.exposure.clone()).unwrap_or_default(),
            covariates: cohort.terms(),
            strata: codes(&cohort.stratum),
            cluster: codes(&cohort.cluster),
            subject: codes(&cohort.subject),
            visit: visit.unwrap_or_default(),
            visit_names,
            cohort,
        })
    }
}
