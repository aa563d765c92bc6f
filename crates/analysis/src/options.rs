//! What the user says about the data and the question. A field's doc comment is both its flag's
//! help and its schema's.

use crate::result::Estimand;
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const ROWS: &str = "Patients";
const TIMES: &str = "A time to an event";
const VALUES: &str = "Other outcomes";
const DESIGN: &str = "The design";
const QUESTION: &str = "The question";
const LOOKS: &str = "Interim looks";
const NEXT: &str = "The next trial";

/// The columns, the question and the design of an analysis.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields, default)]
pub struct Options {
    /// The column of the randomised arm. In ADaM, the planned treatment by default.
    #[arg(long, value_name = "COL", help_heading = ROWS)]
    pub arm: Option<String>,
    /// The control arm's value in that column.
    #[arg(long, value_name = "VALUE", help_heading = ROWS, allow_negative_numbers = true)]
    pub control: Option<String>,
    /// The treated arm's value, where there are more than two arms.
    #[arg(long, value_name = "VALUE", help_heading = ROWS, allow_negative_numbers = true)]
    pub treated: Option<String>,
    /// Keep the rows that meet a condition, such as "etype=2", "site!=3,4" or "AGE>=65".
    #[arg(long = "where", value_name = "CONDITION", help_heading = ROWS)]
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// The column that identifies a patient, or "none". By default it is found by its name.
    #[arg(long, value_name = "COL", help_heading = ROWS)]
    pub subject: Option<String>,
    /// ADaM: the parameter to analyse, where there are several.
    #[arg(long, value_name = "CODE", help_heading = ROWS)]
    pub paramcd: Option<String>,
    /// ADaM: the population flag, or "all". By default ITTFL, FASFL or RANDFL.
    #[arg(long, value_name = "FLAG", help_heading = ROWS)]
    pub population: Option<String>,
    /// Choose no parameter, population, records or columns by ADaM's conventions.
    #[arg(long, help_heading = ROWS)]
    pub no_adam: bool,

    /// The column of times to the event or to censoring; or of their dates, with `entry`.
    #[arg(long, value_name = "COL", help_heading = TIMES)]
    pub time: Option<String>,
    /// The column that marks an event, by 1, TRUE or yes. With no `time`, a binary outcome.
    #[arg(long, value_name = "COL", help_heading = TIMES)]
    pub event: Option<String>,
    /// The values that mark an event. All others mark censoring.
    #[arg(long, value_name = "VALUE", value_delimiter = ',', help_heading = TIMES)]
    pub event_value: Vec<String>,
    /// The values that mark a competing event, such as death from another cause.
    #[arg(long, value_name = "VALUE", value_delimiter = ',', help_heading = TIMES)]
    pub competing_value: Vec<String>,
    /// In place of `event`: a column in which 0 is the event, as in ADaM's CNSR.
    #[arg(long, value_name = "COL", help_heading = TIMES)]
    pub censor: Option<String>,
    /// The column of times at which rows come under risk, for recurrent events or late entry.
    #[arg(long, value_name = "COL", help_heading = TIMES)]
    pub start: Option<String>,
    /// The unit of the times. By default it is read from the data's names and labels.
    #[arg(long, value_name = "UNIT", ignore_case = true, help_heading = TIMES)]
    pub time_unit: Option<TimeUnit>,
    /// How the Cox model treats tied times; by Efron's rule, as in R, by default.
    #[arg(long, value_name = "RULE", ignore_case = true, help_heading = TIMES)]
    pub ties: Option<TiesRule>,
    /// The scale of the Kaplan-Meier intervals; log-log, as in SAS, by default.
    #[arg(long, value_name = "SCALE", ignore_case = true, help_heading = TIMES)]
    pub km_interval: Option<CurveInterval>,

    /// The column of a binary, continuous or count outcome.
    #[arg(long, value_name = "COL", help_heading = VALUES)]
    pub outcome: Option<String>,
    /// The values that count as a yes in a binary outcome.
    #[arg(long, value_name = "VALUE", value_delimiter = ',', help_heading = VALUES)]
    pub outcome_value: Vec<String>,
    /// The kind of outcome. By default one with two values is binary, one with an `exposure` is a
    /// count, and any other is continuous.
    #[arg(long, value_name = "TYPE", ignore_case = true, help_heading = VALUES)]
    pub outcome_type: Option<OutcomeType>,
    /// The column of each patient's time under observation, for a count.
    #[arg(long, value_name = "COL", help_heading = VALUES)]
    pub exposure: Option<String>,
    /// The column of visits, for repeated measures.
    #[arg(long, value_name = "COL", help_heading = VALUES)]
    pub visit: Option<String>,
    /// The visit at which the arms are compared; by default the last.
    #[arg(long, value_name = "VALUE", help_heading = VALUES)]
    pub at_visit: Option<String>,
    /// Which way is good. By default lower for hazards, events and counts.
    #[arg(long, value_name = "WAY", ignore_case = true, help_heading = VALUES)]
    pub better: Option<Direction>,

    /// Columns measured before randomisation that may predict the outcome.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = DESIGN)]
    pub covariates: Vec<String>,
    /// Covariates whose numbers are only labels.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = DESIGN)]
    pub categorical: Vec<String>,
    /// Columns that were known at randomisation, although they are named as if they came later.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = DESIGN)]
    pub at_baseline: Vec<String>,
    /// A yes or no may be the same in every row, as a harm that no one had is.
    #[arg(skip)]
    #[serde(skip)]
    pub may_be_constant: bool,
    /// The columns within which patients were randomised.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = DESIGN)]
    pub strata: Vec<String>,
    /// The column of the clusters that were randomised, or whose rows are related; or "none".
    #[arg(long, value_name = "COL", help_heading = DESIGN)]
    pub cluster: Option<String>,
    /// The column of the date, or calendar time, at which each patient entered.
    #[arg(long, value_name = "COL", help_heading = DESIGN)]
    pub entry: Option<String>,
    /// Stepped wedge: the column of the date or time at which the patient's cluster crossed over.
    #[arg(long, value_name = "COL", help_heading = DESIGN)]
    pub switch: Option<String>,
    /// Stepped wedge: in place of `entry`, the column of each patient's period.
    #[arg(long, value_name = "COL", help_heading = DESIGN)]
    pub period: Option<String>,
    /// Stepped wedge: the length of a calendar period; by default the gap between crossovers.
    #[arg(long, value_name = "TIME", help_heading = DESIGN)]
    pub period_length: Option<String>,
    /// The column of adjudicated outcomes by the horizon, empty where there was no adjudication.
    #[arg(long, value_name = "COL", help_heading = DESIGN)]
    pub adjudicated: Option<String>,
    /// The columns within which patients were sampled for adjudication.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = DESIGN)]
    pub validation_strata: Vec<String>,
    /// Treatment was not randomised, and the covariates hold what decided it.
    #[arg(long, help_heading = DESIGN)]
    pub observational: bool,
    /// Dropout follows something that predicts the outcome and is not in the data.
    #[arg(long, help_heading = DESIGN)]
    pub informative_dropout: bool,

    /// The effect to estimate. Without it or a plan, it is chosen from the data.
    #[arg(long, value_name = "E", ignore_case = true, help_heading = QUESTION)]
    pub estimand: Option<Estimand>,
    /// The time at which risks are compared, such as "12 months". A bare number is in the data's
    /// unit.
    #[arg(long, value_name = "TIME", help_heading = QUESTION, allow_negative_numbers = true)]
    #[serde(deserialize_with = "text_or_number")]
    #[schemars(with = "Option<TextOrNumber>")]
    pub horizon: Option<String>,
    /// The plan's endpoint; by default the one named like the outcome, or that drives the looks.
    #[arg(long, value_name = "NAME", help_heading = QUESTION)]
    pub endpoint: Option<String>,
    /// Standardise risks to the patients who meet a condition, such as "BMI>=35".
    #[arg(long, value_name = "CONDITION", help_heading = QUESTION)]
    pub reference_where: Vec<String>,
    /// For bounds: the most that an unseen patient's risk may differ from a seen one's, such as
    /// 0.1. By default anything is allowed.
    #[arg(long, value_name = "RISK", help_heading = QUESTION)]
    pub delta: Option<f64>,
    /// The two-sided confidence level; 0.95 by default, or that of the plan.
    #[arg(long, help_heading = QUESTION)]
    pub level: Option<f64>,
    /// Columns by whose values the effect is also estimated. A number is split at its median.
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = QUESTION)]
    pub subgroups: Vec<String>,

    /// With a plan: the events, or patients, at each earlier look. By default as planned.
    #[arg(long, value_name = "N", value_delimiter = ',', help_heading = LOOKS)]
    pub earlier_looks: Vec<u64>,
    /// With a plan: the planned look, from 1, that these data stand for. By default it is matched
    /// by their count.
    #[arg(long, value_name = "K", help_heading = LOOKS)]
    pub look: Option<usize>,
    /// With a plan: the one-sided alpha that the endpoint holds, if others have passed it theirs.
    #[arg(long, value_name = "ALPHA", help_heading = LOOKS)]
    pub alpha_one_sided: Option<f64>,
    /// With no plan: the share of the final information at each look so far, ending with this one.
    #[arg(long, value_name = "SHARE", value_delimiter = ',', help_heading = LOOKS)]
    pub information: Vec<f64>,
    /// With `information`: the alpha-spending function; "obrien-fleming" by default.
    #[arg(long, value_name = "FUNCTION", help_heading = LOOKS)]
    pub spending: Option<String>,
    /// In place of `information`: this look's efficacy bound.
    #[arg(long, value_name = "Z", help_heading = LOOKS)]
    pub efficacy_z: Option<f64>,

    /// The next trial's power; 0.9 by default.
    #[arg(long, value_name = "POWER", help_heading = NEXT)]
    pub next_power: Option<f64>,
    /// The next trial's one-sided alpha; 0.025 by default.
    #[arg(long, value_name = "ALPHA", help_heading = NEXT)]
    pub next_alpha_one_sided: Option<f64>,
    /// Treated patients for each control in the next trial; 1 by default.
    #[arg(long, value_name = "RATIO", help_heading = NEXT)]
    pub next_allocation: Option<f64>,
    /// The share of the next trial's patients who will have the event; by default as here.
    #[arg(long, value_name = "SHARE", help_heading = NEXT)]
    pub next_event_probability: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number, or text such as \"12 months\"")]
enum TextOrNumber {
    Text(String),
    Number(f64),
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(from)?.map(|value| match value {
        TextOrNumber::Text(text) => text,
        TextOrNumber::Number(number) => number.to_string(),
    }))
}

/// The unit of a table's times.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum TimeUnit {
    Days,
    Weeks,
    Months,
    Years,
}

/// How the Cox model treats tied times.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum TiesRule {
    Efron,
    Breslow,
}

/// The scale on which a Kaplan-Meier interval is symmetric.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CurveInterval {
    LogLog,
    Log,
    Plain,
}

/// The kind of an outcome that is not a time.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeType {
    Binary,
    Continuous,
    Count,
}

/// Which way an outcome is good.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Higher,
    Lower,
}
