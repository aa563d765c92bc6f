//! What the runner and the scorer ask of a suite.

use crate::run::Bench;
use crate::{Error, suites};
use equipoise_table::Table;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SuiteName {
    /// Analyse simulated patients, after TrialAgentBench.
    Analysis,
    /// Choose a phase I design, from your copy of TrialDesignBench.
    Dose,
    /// Review a trial, from your copy of TrialAtlasBench.
    Atlas,
    /// Take a drug from a confounded extract through three phases, after TrialAgentBench.
    Programme,
}

impl SuiteName {
    pub fn name(self) -> &'static str {
        ["analysis", "dose", "atlas", "programme"][self as usize]
    }

    pub(crate) fn suite(self) -> &'static dyn Suite {
        match self {
            Self::Analysis => &suites::analysis::Analysis,
            Self::Dose => &suites::dose::Dose,
            Self::Atlas => &suites::atlas::Atlas,
            Self::Programme => &suites::programme::Programme,
        }
    }
}

/// What an agent is given, by file name.
#[derive(Clone, Debug, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    /// The two files that every task has: its facts for programs, and the same in words.
    pub fn of(task: &impl Serialize, prompt: String) -> Result<Self, Error> {
        let task = crate::folder::stamped(task)?;
        Ok(Self([("task.json".into(), task), ("prompt.md".into(), prompt.into())].into()))
    }

    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.to_owned(), bytes.into());
    }

    fn bytes(&self, name: &str) -> Result<&[u8], String> {
        self.0.get(name).map(Vec::as_slice).ok_or_else(|| format!("the task has no {name}"))
    }

    pub fn task<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_slice(self.bytes("task.json")?).map_err(|own| format!("task.json: {own}"))
    }

    pub fn table(&self, name: &str) -> Result<Table, String> {
        equipoise_table::read(name, self.bytes(name)?, &Default::default()).map_err(|own| own.cause)
    }
}

/// A template with each `{name}` filled in. What is filled in is not read again.
pub fn filled(template: &str, values: &[(&str, &dyn ToString)]) -> String {
    let mut pieces = template.split('{');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            Some(values.iter().find(|own| own.0 == name)?.1.to_string() + rest)
        });
        text + &known.unwrap_or_else(|| format!("{{{piece}"))
    })
}

/// A value's name in JSON.
pub fn word(value: impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A word of an answer, whatever its case, its spaces and its spelling of "-ise".
pub fn said(value: &Value) -> String {
    format!("{:.60}", word(value).trim())
        .to_lowercase()
        .replace([' ', '_'], "-")
        .replace("iz", "is")
}

pub struct Task {
    pub files: Files,
    pub key: Value,
}

impl Task {
    pub fn new(files: Files, key: impl Serialize) -> Result<Self, Error> {
        Ok(Self { files, key: serde_json::to_value(key).map_err(Error::failed)? })
    }
}

/// A task's key, with an agent's answer to each turn so far.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub key: &'a Value,
    /// Counted from 1.
    pub repeat: u32,
    pub answers: &'a [Value],
}

impl Play<'_> {
    pub fn key<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(self.key)
            .map_err(|error| Error::failed(format!("a key is damaged: {error}")))
    }

    /// The answer of a task that has one turn, which is `null` if none was given.
    pub fn answer(&self) -> &Value {
        self.answers.first().unwrap_or(&Value::Null)
    }
}

/// How one attempt fared.
#[derive(Default)]
pub struct Grade {
    /// What is resampled whole, if that is more than the task.
    pub unit: Option<String>,
    /// Each way of splitting the tasks, and this one's part.
    pub groups: Vec<(&'static str, String)>,
    /// Each score's name, what was earned, and what could have been.
    pub marks: Vec<(String, f64, f64)>,
    /// For scores of classification: their prefix, the true label and the one that was given.
    pub labels: Vec<(&'static str, String, String)>,
    pub faults: Vec<String>,
}

impl Grade {
    /// Marks something right, unless it has a fault.
    pub fn mark(&mut self, name: &str, fault: Option<String>) {
        self.marks.push((name.to_owned(), f64::from(fault.is_none()), 1.0));
        self.faults.extend(fault.filter(|own| !own.is_empty()));
    }
}

/// A difference between two parts of one way of splitting the tasks.
pub struct Contrast {
    pub name: &'static str,
    pub by: &'static str,
    pub parts: [&'static str; 2],
}

pub trait Suite: Sync {
    /// The scores that lead a report.
    fn headline(&self) -> &'static [&'static str];

    /// What a reader of its scores must know.
    fn caveat(&self) -> &'static str;

    /// The operations that a language model may be given.
    fn operations(&self) -> &'static [&'static str];

    fn baselines(&self) -> &'static [&'static str];

    fn baseline(&self, name: &str, files: &Files) -> Result<Value, String>;

    fn builtin(&self, files: &Files, bench: Bench) -> Result<Value, String>;

    /// The files that the next turn adds or replaces, if there is one.
    fn next_turn(&self, _play: Play) -> Result<Option<Files>, Error> {
        Ok(None)
    }

    /// Whether each repeat draws data of its own.
    fn varies_by_repeat(&self) -> bool {
        false
    }

    fn grade(&self, play: Play) -> Result<Grade, Error>;

    fn contrasts(&self) -> &'static [Contrast] {
        &[]
    }
}

#[test]
fn a_filled_value_stays_as_it_is() {
    assert_eq!(filled("{a} {\"b\": {b}}", &[("a", &"{b}"), ("b", &2)]), "{b} {\"b\": 2}");
}
