//! What was read from a paper.

use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a trial report says.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Extraction {
    pub title: Option<Quoted>,
    /// The trial's numbers in registries, such as NCT00433563.
    pub registrations: Vec<Quoted>,
    /// Such as "3" or "2/3".
    pub phase: Option<Quoted>,
    pub arms: Vec<Arm>,
    pub endpoints: Vec<Endpoint>,
    pub results: Vec<Finding>,
    pub baseline: Option<Baseline>,
    /// The whole trial's baseline, in the form of an evidence file's `baseline`.
    pub profile: BTreeMap<String, Typical>,
    pub figures: Vec<Figure>,
    /// The language model's claims that the paper does not bear out.
    pub rejected: Vec<Rejection>,
    /// `null` if no language model was used.
    pub model: Option<equipoise_llm::Usage>,
    pub warnings: Vec<String>,
}

/// Where a value stands, and the words that state it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Source {
    /// The page of a PDF, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// The table's row, from 1, counting its header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
    /// The table's column, from 1, counting its labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The paper's own words, without marks of citations and footnotes.
    pub quote: String,
    pub read_by: Reader,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reader {
    Rule,
    Model,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Quoted {
    pub value: String,
    pub source: Source,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Arm {
    pub name: String,
    /// As its source gives them: a baseline table may leave out some who were randomised.
    pub patients: Option<u32>,
    pub source: Source,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Endpoint {
    /// A harmonised name such as "overall survival", or else the paper's.
    pub name: String,
    /// `null` if the paper reports it without naming its role.
    pub role: Option<Role>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EndpointRole")]
pub enum Role {
    Primary,
    Secondary,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Median,
    HazardRatio,
    SurvivalRate,
}

/// A reported result.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub endpoint: Option<String>,
    pub measure: Measure,
    /// The arm of a median or a rate, or that over the other in a ratio, if the paper says.
    pub arm: Option<String>,
    /// `null` for a median that was not reached. A survival rate is from 0 to 1.
    pub estimate: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// The interval's level, such as 0.95.
    pub level: Option<f64>,
    /// The time of a survival rate.
    pub time: Option<f64>,
    /// The unit of a median or of `time`: "days", "weeks", "months" or "years".
    pub unit: Option<String>,
    /// Whether it is the first of its kind with no sign of a subgroup or a prognostic factor.
    pub is_main: bool,
    pub source: Source,
}

/// The patients at baseline.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Baseline {
    /// Such as "Table 1"; `null` if the values are from prose.
    pub table: Option<String>,
    pub caption: Option<String>,
    pub columns: Vec<BaselineColumn>,
    pub rows: Vec<BaselineRow>,
    /// The cells whose notation is not understood.
    pub unread: Vec<Source>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BaselineColumn {
    #[serde(flatten)]
    pub arm: Arm,
    /// Whether it is of all arms together.
    pub is_total: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BaselineRow {
    /// The headings over it, outermost first.
    pub headings: Vec<String>,
    pub label: String,
    /// A harmonised name, such as "ecog".
    pub characteristic: Option<String>,
    /// A harmonised category, such as "0".
    pub category: Option<String>,
    /// One for each column; `null` where it is empty or unread.
    pub cells: Vec<Option<BaselineCell>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BaselineCell {
    #[serde(flatten)]
    pub numbers: Numbers,
    pub source: Source,
}

/// What a cell states. Nothing is worked out, so what it does not state is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Numbers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The patients who were assessed, where the cell gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<u32>,
    /// From 0 to 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median: Option<f64>,
    /// A number that the table does not call a mean or a median.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub se: Option<f64>,
    /// The width of an interquartile range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iqr_width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iqr: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci: Option<[f64; 2]>,
    /// An interval whose kind the table does not give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

/// A number such as 64, or a share such as "68%".
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Typical {
    Number(f64),
    Share(String),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Figure {
    /// Such as "Figure 2".
    pub label: String,
    pub caption: String,
    /// Its page in a PDF, from 1.
    pub page: Option<usize>,
    /// Its pictures, as a JATS file names them: often without an extension, and never checked.
    pub graphics: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rejection {
    pub claim: String,
    /// What the model gave as its quote.
    pub quote: String,
    pub reason: String,
}
