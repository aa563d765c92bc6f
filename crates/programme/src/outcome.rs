//! An outcome of the programme file, and the effects on it.

use equipoise_analysis::Options;
use equipoise_analysis::options::{Direction, OutcomeType, TimeUnit};
use equipoise_analysis::result::Estimand;
use equipoise_estimators::Wald;
use equipoise_trial::wording::significant;
use equipoise_trial::{Amount, List, Months, Positive, Probability, Problem, Word, some_case};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The outcome of efficacy or of harm: a time to an event, with `time` and `horizon`; a yes or no,
/// with `event` alone; or a measurement, with `measure`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ProgrammeOutcome")]
pub struct Outcome {
    pub name: String,
    /// The column of times to the event or to censoring.
    pub time: Option<String>,
    /// The column that marks the event, by 1, TRUE or yes.
    pub event: Option<String>,
    /// The values that mark the event instead.
    pub event_value: Option<List<Word>>,
    /// The values that mark a competing event.
    pub competing_value: Option<List<Word>>,
    /// The time by which risks are compared.
    pub horizon: Option<Months>,
    /// The unit of `time`; by default it is read from the column's name.
    #[serde(default, deserialize_with = "some_case")]
    pub time_unit: Option<TimeUnit>,
    /// The column of a measurement, whose means are compared.
    pub measure: Option<String>,
    /// Which way is good. Fewer events are, by default; a measurement, and a yes or no of efficacy, must say.
    #[serde(default, deserialize_with = "some_case")]
    pub better: Option<Direction>,
    /// Efficacy: the smallest benefit that is worth having.
    pub worthwhile: Option<Amount>,
    /// Efficacy: the benefit that is hoped for, on which trials are sized; by default twice that.
    pub target: Option<Amount>,
    /// Harm: the largest excess over the control that can be accepted.
    pub most_excess: Option<Amount>,
    /// Harm, if it is a yes or no: the largest risk that can be accepted, whatever the control's.
    pub most_risk: Option<Probability>,
    /// The control's risk, for sizing; by default it is taken from the data so far.
    pub assumed_risk: Option<Probability>,
    /// A measurement's standard deviation, for sizing; by default it is taken from the data so far.
    pub assumed_sd: Option<Positive>,
}

/// How an outcome's effects are written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EffectUnit")]
pub enum Unit {
    /// A difference of proportions.
    Risk,
    /// The measurement's own.
    Own,
}

impl Unit {
    pub fn number(self, value: f64) -> String {
        match self {
            Self::Risk => format!("{:.1}", 100.0 * value).replace("-0.0", "0.0"),
            Self::Own => significant(value, 3).to_string(),
        }
    }

    pub fn words(self, value: f64) -> String {
        self.number(value) + if self == Self::Risk { " points" } else { "" }
    }
}

/// An estimate with its standard error and its 95% limits.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "ProgrammeEffect")]
pub struct Effect {
    pub estimate: f64,
    pub se: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Effect {
    pub(crate) fn normal(estimate: f64, se: f64) -> Self {
        let [lower, upper] = Wald::normal(estimate, se).interval(0.95);
        Self { estimate, se, lower, upper }
    }

    pub fn words(self, unit: Unit) -> String {
        format!(
            "{} ({} to {})",
            unit.words(self.estimate),
            unit.number(self.lower),
            unit.number(self.upper)
        )
    }
}

fn value(amount: Option<Amount>) -> f64 {
    amount.map_or(0.0, |own| own.value)
}

impl Outcome {
    pub fn unit(&self) -> Unit {
        if self.measure.is_some() { Unit::Own } else { Unit::Risk }
    }

    /// What turns treated less control into a gain.
    pub(crate) fn sign(&self) -> f64 {
        if self.better == Some(Direction::Higher) { 1.0 } else { -1.0 }
    }

    pub fn worthwhile(&self) -> f64 {
        value(self.worthwhile)
    }

    pub fn target(&self) -> f64 {
        self.target.map_or(2.0 * self.worthwhile(), |own| own.value)
    }

    pub fn most_excess(&self) -> f64 {
        value(self.most_excess)
    }

    /// A difference that suits this outcome's unit.
    pub(crate) fn amount(&self, amount: Amount) -> Result<f64, Problem> {
        match self.unit() {
            Unit::Own => amount.in_own_units(),
            Unit::Risk if amount.value.abs() < 1.0 => Ok(amount.value),
            Unit::Risk => Err(Problem::value(
                "a difference in risk is under 1",
                "Write a proportion such as 0.05, or \"5%\".",
            )),
        }
    }

    pub(crate) fn check(&self, is_harm: bool) -> Result<(), Problem> {
        let (is_time, is_measured) = (self.time.is_some(), self.measure.is_some());
        // Each key, whether it is stated, whether it may be, and whether it must be.
        let keys = [
            ("event", self.event.is_some(), !is_measured, !is_measured),
            ("time", is_time, !is_measured, false),
            ("horizon", self.horizon.is_some(), true, is_time),
            ("event_value", self.event_value.is_some(), !is_measured, false),
            ("competing_value", self.competing_value.is_some(), is_time, false),
            ("time_unit", self.time_unit.is_some(), is_time, false),
            ("better", self.better.is_some(), true, is_measured || !(is_harm || is_time)),
            ("worthwhile", self.worthwhile.is_some(), !is_harm, !is_harm),
            ("target", self.target.is_some(), !is_harm, false),
            ("most_excess", self.most_excess.is_some(), is_harm, is_harm),
            (
                "most_risk",
                self.most_risk.is_some(),
                is_harm && !is_time && !is_measured && self.sign() < 0.0,
                false,
            ),
            ("assumed_risk", self.assumed_risk.is_some(), !is_measured, false),
            ("assumed_sd", self.assumed_sd.is_some(), is_measured, false),
        ];
        for (key, is_stated, may, must) in keys {
            if is_stated != must && (must || !may) {
                let [cause, mend] = if must {
                    ["is missing", "State it"]
                } else {
                    ["does not suit this outcome", "Remove it"]
                };
                return Err(Problem::new(
                    key,
                    format!("`{key}` {cause}"),
                    format!("{mend}. `equipoise init programme` prints a whole file."),
                ));
            }
        }
        for (key, own) in [
            ("worthwhile", self.worthwhile),
            ("target", self.target),
            ("most_excess", self.most_excess),
        ] {
            if own
                .map(|it| self.amount(it).map_err(|problem| problem.at(key)))
                .transpose()?
                .is_some_and(|it| it <= 0.0)
            {
                return Err(Problem::new(
                    key,
                    "this is not above zero",
                    "Give its size; `better` gives its direction.",
                ));
            }
        }
        if !is_harm && self.target() <= self.worthwhile() {
            return Err(Problem::new(
                "target",
                "this is not above the worthwhile benefit",
                "Raise it.",
            ));
        }
        Ok(())
    }

    /// The outcome as `analyze` is told of it.
    pub(crate) fn options(&self) -> Options {
        let listed = |own: &Option<List<Word>>| {
            own.iter().flat_map(|it| &it.0).map(|it| it.0.clone()).collect()
        };
        let is_time = self.time.is_some();
        Options {
            no_adam: true,
            time: self.time.clone(),
            event: self.event.clone(),
            event_value: listed(&self.event_value),
            competing_value: listed(&self.competing_value),
            time_unit: self.time_unit,
            horizon: self.horizon.filter(|_| is_time).map(in_words),
            outcome: self.measure.clone(),
            outcome_type: self.measure.as_ref().map(|_| OutcomeType::Continuous),
            estimand: Some(if self.measure.is_some() {
                Estimand::MeanDifference
            } else {
                Estimand::RiskDifference
            }),
            ..Options::default()
        }
    }
}

/// A time in whole days or, failing that, in months.
pub fn in_words(time: Months) -> String {
    if time.days().fract() == 0.0 {
        format!("{} days", time.days())
    } else {
        format!("{} months", time.0)
    }
}

/// The file's key for one of the flags of `analyze`.
fn key_of(flag: &str) -> String {
    match flag {
        "arm" | "treated" => "columns.treatment".to_owned(),
        "covariates" => "columns.confounders".to_owned(),
        "categorical" => "columns.categorical".to_owned(),
        "subject" => "columns.subject".to_owned(),
        "outcome" => "measure".to_owned(),
        other => other.replace('-', "_"),
    }
}

/// Words of `analyze`, with the file's keys in place of its flags.
pub fn with_keys(words: &str) -> String {
    equipoise_trial::wording::without_flags(words, key_of)
}

/// The same, for a fault that it found.
pub fn in_the_file(problem: Problem) -> Problem {
    let key = match problem.key.split_once("--").map(|(table, flag)| (table, key_of(flag))) {
        Some((_, key)) if key.contains('.') || key == "control" => key,
        Some((table, key)) => format!("{table}{key}"),
        None => problem.key,
    };
    Problem { key, cause: problem.cause, mend: with_keys(&problem.mend) }
}
