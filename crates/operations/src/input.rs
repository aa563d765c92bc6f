//! A file that a request names, or holds.

use crate::record_input::Lookup;
use crate::{Context, Error};
use equipoise_evidence::file::EvidenceFile;
use equipoise_papers::Paper;
use equipoise_table::Table;
use equipoise_trial::prior::Prior;
use equipoise_trial::{Problem, Source, Trial};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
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

/// A trial, with the text that states it.
pub struct TrialFile {
    pub source: Source,
    pub trial: Trial,
}

impl Input {
    /// What a message calls it.
    pub fn name(&self) -> String {
        self.path().map_or_else(|| "the text".to_owned(), |path| path.display().to_string())
    }

    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Path(path) => Some(path.clone()),
            Self::Inline { .. } => None,
        }
    }

    /// As a request gives it.
    pub fn as_json(&self) -> Result<Value, Error> {
        serde_json::to_value(self).map_err(Error::failed)
    }

    /// The text of a TOML file of some `kind`: "trial", "evidence", "figure" or "programme".
    pub fn source<T: DeserializeOwned>(
        &self,
        kind: &str,
        context: &Context,
    ) -> Result<Source, Error> {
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
        Ok(Source::decode(name, &bytes)?.without_slips::<T>())
    }

    /// A path that this file names. It starts at the file's folder or, for a file that is given
    /// inline, at the current one. Either slash parts its folders.
    pub fn beside(&self, named: &str) -> PathBuf {
        // In double quotes, TOML has already made a tab of the backslash and "t" of data\trial.csv.
        let escapes = [
            ('\t', "/t"),
            ('\n', "/n"),
            ('\r', "/r"),
            ('\x08', "/b"),
            ('\x0c', "/f"),
            ('\x1b', "/e"),
            ('\\', "/"),
        ];
        let named =
            escapes.iter().fold(named.trim().to_owned(), |path, own| path.replace(own.0, own.1));
        match self {
            Self::Path(path) => path.with_file_name("").join(named),
            Self::Inline { .. } => named.into(),
        }
    }

    /// Reads a trial file, and the predictions that it names. A registry record, or its NCT number,
    /// is read as the trial file that it makes.
    pub fn trial(&self, context: &Context) -> Result<TrialFile, Error> {
        let source = match self.is_trial_file(context) {
            true => self.source::<Trial>("trial", context)?,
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

    /// The bytes of a protocol, if this is one and is no trial file or record.
    pub fn document(&self, context: &Context) -> Result<Option<Vec<u8>>, Problem> {
        let is_prose = |head: &[u8]| {
            let head = encoding_rs::UTF_8.decode(head).0.to_lowercase();
            let is_key = |line: &str| line.replace(char::is_whitespace, "").starts_with("format=");
            self.is_trial_file(context) && !head.split(['\n', '\r']).any(is_key)
        };
        match self {
            Self::Inline { text } => {
                Ok(is_prose(text.as_bytes()).then(|| text.clone().into_bytes()))
            }
            Self::Path(path) if context.is_file(path) => {
                let head = context.head(path, 4096, "Check the path.")?;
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
        paper.map_err(|own| Problem::value(format!("{}: {}", self.name(), own.cause), own.mend))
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
                let source =
                    Source::decode(self.name(), &context.read(path, limit, "Check the path.")?);
                let cause = format!("{} is neither UTF-8 text nor a PDF", self.name());
                source
                    .map_err(|_| Problem::value(cause, "Save it as a PDF, or as UTF-8 text."))?
                    .text
            }
        };
        if text.len() > limit {
            let cause = format!("{} has over {} MiB of text", self.name(), limit >> 20);
            return Err(Problem::value(cause, "Give the sections that matter.").into());
        }
        Ok(text)
    }

    /// A file's name and bytes. One that is given inline goes by the name of its `role`.
    pub fn bytes(&self, role: &str, context: &Context) -> Result<(String, Vec<u8>), Problem> {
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
        let (name, bytes) = self.bytes(role, context)?;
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
