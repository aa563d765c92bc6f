//! The result of a redesign.

use crate::agreement::{Agreement, Match};
use equipoise_criteria::Side;
use equipoise_llm::Usage;
use equipoise_registry::memory::Memory;
use equipoise_review::Guidance;
use equipoise_trial::Description;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A trial, redesigned.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Redesign {
    pub nct_id: Option<String>,
    pub title: Option<String>,
    /// What to do, in a sentence or two.
    pub recommendation: String,
    pub diagnosis: Diagnosis,
    /// The edits that are recommended. With none, the trial should stay as it is.
    pub edits: Vec<Edit>,
    /// The edits that the safety validator refused.
    pub vetoed: Vec<Edit>,
    /// Safe edits that are not recommended, each with its gain alone.
    pub set_aside: Vec<Edit>,
    pub gain: Gain,
    pub search: SearchReport,
    /// Every criterion, with its class.
    pub elements: Vec<Element>,
    /// The labels and articles that the validator read.
    pub consulted: Vec<Source>,
    /// What is missing, and so could not be checked or changed.
    pub missing: Vec<String>,
    /// What earlier trials taught of this failure. `null` if the store's memory was not used.
    pub memory: Option<Memory>,
    /// With `--successor`.
    pub agreement: Option<Agreement>,
    /// The language model's tokens and cost. `null` if none was used, which costs nothing.
    pub model: Option<Usage>,
    pub warnings: Vec<String>,
    /// The trial with the edits made.
    #[serde(skip)]
    pub description: Description,
    /// The same, as the text of a trial file.
    #[serde(skip)]
    pub trial_file: String,
}

/// A way in which a trial fails.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// Success is that it does not stop for want of patients.
    #[serde(alias = "enrollment")]
    #[value(alias = "enrollment")]
    Enrolment,
    /// Success is that at most 10% of its patients have a serious adverse event.
    Safety,
    /// Success is a significant primary result.
    Efficacy,
}

impl Failure {
    pub const ALL: [Self; 3] = [Self::Enrolment, Self::Safety, Self::Efficacy];

    pub fn name(self) -> &'static str {
        ["enrolment", "safety", "efficacy"][self as usize]
    }

    /// What counts as success.
    pub fn success(self) -> &'static str {
        match self {
            Self::Enrolment => "no stop for slow enrolment",
            Self::Safety => "serious events in at most 10% of patients",
            Self::Efficacy => "a significant primary result",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Diagnosis {
    pub failure: Failure,
    /// The user or the trial's record says so. Otherwise it is a forecast.
    pub is_stated: bool,
    /// Its share of the three failures, by assumed weights; 1 if it is stated.
    pub confidence: f64,
    pub reasons: Vec<String>,
}

/// What a criterion is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// It keeps patients out for no reason of this drug or disease.
    Barrier,
    /// It protects patients, or may.
    Safeguard,
    /// It defines the disease.
    Selection,
    /// It picks the patients in whom an effect is likeliest to show.
    Enrichment,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Element {
    pub side: Side,
    pub text: String,
    pub class: Class,
    pub why: String,
    /// What is recommended for it. `null` is to keep it.
    pub action: Option<Action>,
    pub confidence: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Delete,
    Modify,
    Add,
}

/// The part of a protocol that an edit is to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ProtocolPart")]
pub enum Part {
    Inclusion,
    Exclusion,
    Dose,
    Monitoring,
    Endpoint,
    Analysis,
    /// Patients, duration and interim looks.
    Size,
}

/// Why an edit is worth making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    /// Only the risk model's predicted gain.
    Prediction,
    Guidance,
    /// A finding of the review.
    Review,
    /// A calculation.
    Design,
    /// The drug's label.
    Label,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Edit {
    pub action: Action,
    pub part: Part,
    /// The whole criterion, or other element. `null` for an addition.
    pub before: Option<String>,
    /// `null` for a deletion.
    pub after: Option<String>,
    /// The kind of edit, by which it is remembered.
    pub tactic: String,
    pub reason: String,
    pub support: Support,
    pub sources: Vec<Source>,
    /// A language model wrote it and its reason.
    pub by_model: bool,
    /// That the action is right: an assumed figure, moved by the store's memory.
    pub confidence: f64,
    pub safety: Verdict,
    /// Its share of the change in predicted success. `null` if it was vetoed.
    pub gain: Option<f64>,
    /// The same, by the second model.
    pub second_gain: Option<f64>,
    /// The power before and after, by the design engine. The risk models cannot see it.
    pub power: Option<[f64; 2]>,
    /// What the trial's own team did, with `--successor`.
    pub agreement: Option<Match>,
}

/// What the safety validator made of an edit.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "SafetyVerdict")]
pub struct Verdict {
    pub allowed: bool,
    pub why: String,
    pub sources: Vec<Source>,
}

/// A label, a guidance document or a paper. Only what was retrieved has a quote.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "EditSource")]
pub struct Source {
    pub name: String,
    pub url: Option<String>,
    pub quote: Option<String>,
}

impl From<&Guidance> for Source {
    fn from(own: &Guidance) -> Self {
        let name = format!("FDA's guidance: {} ({})", own.subject, own.issued);
        Self { name, url: Some(own.url.clone()), quote: None }
    }
}

/// What some edits add to the probability of success.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "PredictedGain")]
pub struct Effect {
    pub edits: usize,
    /// By the model that the search used: logistic regression.
    pub searched: f64,
    /// By a model that it never saw: boosted trees, fitted to the same trials.
    pub second: f64,
}

/// The probability of one kind of success, before and after the recommended edits.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Prospect {
    pub failure: Failure,
    pub searched: [f64; 2],
    pub second: [f64; 2],
}

/// Every gain here is an association among registered trials, and no proof that an edit helps.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Gain {
    pub recommended: Effect,
    /// The search's best candidate.
    pub best: Effect,
    /// The best of as many tries at deleting as many criteria at random, with no care for safety.
    pub control: Effect,
    /// By the second model, the best candidate gains something, and more than the control.
    pub beats_control: bool,
    pub success: Vec<Prospect>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct SearchReport {
    /// The edits that were written, counting each wording.
    pub proposed: usize,
    pub budget: usize,
    /// The candidates that were scored.
    pub scored: usize,
    /// The best gain after each round.
    pub rounds: Vec<f64>,
    /// The best candidates.
    pub pool: Vec<Pooled>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Pooled {
    pub tactics: Vec<String>,
    pub gain: f64,
}
