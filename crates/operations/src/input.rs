//! A file that a request names, or holds.

use crate::record_input::Lookup;
use crate::{Context, Error};
use equipoise_evidence::file::EvidenceFile;
use equipoise_papers::Paper;
use equipoise_table::{DecimalMark, Table};
use equipoise_trial::prior::Prior;
use equipoise_trial::{Problem, Source, Trial};
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

const LARGEST_TOML_FILE: usize = 1 << 20;
const LARGEST_PRIOR_FILE: usize = 1 << 26;

/// A file's path, or its text.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a path, or an object with the file's `text`")]
pub enum Input {
    Path(PathBuf),
    Inline { text: String },
}

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self::Path(path.into())
    }
}

/// Reads one input, or a list of them.
pub fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Input>, D::Error> {
    let inputs = match Value::deserialize(from)? {
        Value::Array(inputs) => inputs,
        Value::Null => Vec::new(),
        only => vec![only],
    };
    inputs.into_iter().map(|input| Input::deserialize(input).map_err(D::Error::custom)).collect()
}

/// What marks the decimals of a number.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Point,
    Comma,
}

impl From<Mark> for DecimalMark {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Point => Self::Point,
            Mark::Comma => Self::Comma,
        }
    }
}

/// A trial, with the text that states it.
pub struct TrialFile {
    pub source: Source,
    pub trial: Trial,
}

impl Input {
    /// As a request gives it.
    pub fn as_json(&self) -> Result<Value, Error> {
        serde_json::to_value(self).map_err(|own| Error::Failed(own.to_string()))
    }

    /// The text of a TOML file of some `kind`: "trial", "evidence", "figure" or "programme".
    pub fn source(&self, kind: &str, context: &Context) -> Result<Source, Error> {
        let (name, bytes) = match self {
            Self::Path(path) => {
                let start = match kind {
                    "trial" => "init > trial.toml",
                    "figure" => "evidence digitize FIGURE --out FOLDER",
                    "programme" => "init programme > programme.toml",
                    _ => "init evidence > evidence.toml",
                };
                let mend =
                    format!("Check the path. `equipoise {start}` writes a file to start from.");
                (path.display().to_string(), context.read(path, LARGEST_TOML_FILE, &mend)?)
            }
            Self::Inline { text } => (format!("{kind}.toml"), text.clone().into_bytes()),
        };
        if bytes.len() > LARGEST_TOML_FILE {
            let mend = format!("Give the {kind} file, which is a few pages of text.");
            return Err(Problem::value(format!("{name} is over 1 MiB"), mend).into());
        }
        Ok(Source::decode(name, &bytes)?)
    }

    /// A path that this file names. It starts at the file's folder or, for a file that is given
    /// inline, at the current one. Either slash parts its folders.
    pub fn beside(&self, named: &str) -> PathBuf {
        let named = named.trim().replace('\\', "/");
        match self {
            Self::Path(path) => path.with_file_name("").join(named),
            Self::Inline { .. } => named.into(),
        }
    }

    /// Reads a trial file, and the predictions that it names. A registry record, or its NCT number,
    /// is read as the trial file that it makes.
    pub fn trial(&self, context: &Context) -> Result<TrialFile, Error> {
        let source = match self.is_trial_file(context) {
            true => self.source("trial", context)?,
            false => {
                let record = self.subject(&Lookup::default(), context)?.only()?.record;
                Source::new(format!("{} as a trial file", record.id()), record.trial_file()?)
            }
        };
        if source.parse::<EvidenceFile>().is_ok() {
            let mend = "Give a trial file. `equipoise evidence predict` reads this one.";
            return Err(Problem::value(format!("{} is an evidence file", self.name()), mend).into());
        }
        let mut trial = Trial::read(&source)?;
        for (index, endpoint) in trial.endpoints.iter_mut().enumerate() {
            let Some(prediction) = &mut endpoint.prediction else { continue };
            let mend =
                "Name the prior.json of `equipoise evidence predict`, from this file's folder.";
            let prior = (context.read(&self.beside(&prediction.path), LARGEST_PRIOR_FILE, mend))
                .and_then(|bytes| Prior::read(&bytes))
                .map_err(|problem| {
                    source.locate(problem.at(format!("endpoint[{index}].prediction")))
                })?;
            prediction.prior = Some(Arc::new(prior));
        }
        Ok(TrialFile { source, trial })
    }

    /// What a message calls this paper.
    pub fn paper_name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Inline { .. } => "paper".to_owned(),
        }
    }

    /// The bytes of a protocol, if this is one and is no trial file or record.
    pub fn document(&self, context: &Context) -> Result<Option<Vec<u8>>, Problem> {
        let is_prose = |head: &[u8]| {
            let head = String::from_utf8_lossy(head);
            let is_key = |line: &str| {
                line.trim_start_matches('\u{feff}').replace(' ', "").starts_with("format=")
            };
            self.is_trial_file(context) && !head.lines().any(is_key)
        };
        match self {
            Self::Inline { text } => {
                Ok(is_prose(text.as_bytes()).then(|| text.clone().into_bytes()))
            }
            Self::Path(path) if context.is_file(path) => {
                let head = context.read(path, 4096, "Check the path.")?;
                let is_document =
                    equipoise_protocols::is_document(&self.name(), &head) && is_prose(&head);
                is_document
                    .then(|| context.read(path, equipoise_papers::LARGEST_FILE, "Check the path."))
                    .transpose()
            }
            Self::Path(_) => Ok(None),
        }
    }

    /// Reads a PDF or a JATS article.
    pub fn paper(&self, context: &Context) -> Result<Paper, Problem> {
        let paper = match self {
            Self::Path(path) => {
                let mend = "Check the path.";
                Paper::read(&context.read(path, equipoise_papers::LARGEST_FILE, mend)?)
            }
            Self::Inline { text } => Paper::read(text.as_bytes()),
        };
        paper.map_err(|own| {
            Problem::value(format!("{}: {}", self.paper_name(), own.cause), own.mend)
        })
    }

    /// The words of a PDF, a JATS article or a text file, up to `limit` bytes.
    pub fn prose(&self, limit: usize, context: &Context) -> Result<String, Error> {
        let is_paper = |ending: &OsStr| {
            ["pdf", "xml", "nxml"].iter().any(|own| ending.eq_ignore_ascii_case(own))
        };
        let text = match self {
            Self::Inline { text } => text.clone(),
            Self::Path(path) if path.extension().is_some_and(is_paper) => {
                self.paper(context)?.text()
            }
            Self::Path(path) => {
                let source = Source::decode(
                    self.paper_name(),
                    &context.read(path, limit, "Check the path.")?,
                );
                let cause = format!("{} is neither UTF-8 text nor a PDF", self.paper_name());
                source
                    .map_err(|_| Problem::value(cause, "Save it as a PDF, or as UTF-8 text."))?
                    .text
            }
        };
        if text.len() > limit {
            let cause = format!("{} has over {} MiB of text", self.paper_name(), limit >> 20);
            return Err(Problem::value(cause, "Give the sections that matter.").into());
        }
        Ok(text)
    }

    /// A table's name and bytes. One that is given inline goes by the name of its `role`.
    pub fn table_bytes(&self, role: &str, context: &Context) -> Result<(String, Vec<u8>), Problem> {
        Ok(match self {
            Self::Path(path) => {
                (self.name(), context.read(path, equipoise_table::LARGEST_FILE, "Check the path.")?)
            }
            Self::Inline { text } => (role.to_owned(), text.clone().into_bytes()),
        })
    }

    pub fn table(
        &self,
        role: &str,
        options: &equipoise_table::Options,
        context: &Context,
    ) -> Result<Table, Problem> {
        let (name, bytes) = self.table_bytes(role, context)?;
        context.table(&name, &bytes, options)
    }
}

impl TrialFile {
    /// The design engine's error, pointing into this file.
    pub fn blame(&self, error: impl Into<equipoise_design::Error>) -> Error {
        match error.into() {
            equipoise_design::Error::Input(problem) => self.source.locate(problem).into(),
            equipoise_design::Error::Cancelled(_) => Error::Cancelled,
        }
    }
}
