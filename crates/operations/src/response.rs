//! What an operation gives back: a JSON result, words for people, and files.

use crate::{Context, Error, folder, seal};
use equipoise_numerics::monte_carlo::GENERATOR;
use equipoise_report::{Document, printable};
use equipoise_trial::Source;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The format of every result.
const FORMAT: u32 = 1;

/// A typed result, with what goes along with it.
pub(crate) struct Answer<R> {
    pub result: R,
    /// The operation whose result this is, if another one gives it.
    pub operation: Option<&'static str>,
    pub source: Option<Source>,
    pub seed: Option<u64>,
    pub shown: Shown,
    pub warnings: Vec<String>,
    /// The bad records of a batch whose other records are in the result.
    pub errors: Vec<String>,
    /// The operation's own files.
    pub files: Vec<File>,
    /// Sealed files that another run may have made, but this one has not.
    pub withdrawn: Vec<&'static str>,
    /// The user's files that one of this run's could have the name of.
    pub inputs: Vec<PathBuf>,
}

/// How a result is shown to people.
#[derive(Debug)]
pub(crate) enum Shown {
    Report(Document),
    /// Text to be printed as it is, and no report.
    Verbatim(String),
}

impl<R> Answer<R> {
    pub fn new(result: R, shown: Shown) -> Self {
        Self {
            result,
            operation: None,
            source: None,
            seed: None,
            shown,
            warnings: Vec::new(),
            errors: Vec::new(),
            files: Vec::new(),
            withdrawn: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// The same answer of `operation`, with its result in another type.
    pub fn of<S>(self, operation: &'static str, wrap: fn(R) -> S) -> Answer<S> {
        let Self {
            result, source, seed, shown, warnings, errors, files, withdrawn, inputs, ..
        } = self;
        let (result, operation) = (wrap(result), Some(operation));
        Answer {
            result,
            operation,
            source,
            seed,
            shown,
            warnings,
            errors,
            files,
            withdrawn,
            inputs,
        }
    }
}

/// An operation's result.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{R}")]
pub(crate) struct Envelope<R> {
    /// The version of the result's format.
    format: u32,
    #[serde(flatten)]
    result: R,
    provenance: Provenance,
}

/// What it takes to get the same result again.
#[derive(Serialize, JsonSchema)]
struct Provenance {
    program: &'static str,
    version: &'static str,
    operation: &'static str,
    /// The seed, if anything was simulated.
    seed: Option<u64>,
    /// The random number generator, if anything was simulated.
    generator: Option<&'static str>,
    /// The text of the trial file or evidence file, which holds every assumption.
    trial_file: Option<String>,
}

/// A file that an operation made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// A plain name, with no folder.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Whether users edit this file, so that their edits must not be replaced.
    pub editable: bool,
}

impl File {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), editable: false }
    }

    /// Whether this file may take the place of one with these bytes. An editable file replaces only
    /// one that the same kind of operation wrote, and that no one has edited since.
    pub fn may_replace(&self, existing: &[u8]) -> bool {
        !self.editable || [&self.bytes[..], existing].into_iter().all(seal::is_unbroken)
    }
}

/// What an operation gave back.
#[derive(Debug)]
pub struct Response {
    result: Value,
    shown: Shown,
    warnings: Vec<String>,
    errors: Vec<String>,
    files: Vec<File>,
    withdrawn: Vec<&'static str>,
    inputs: Vec<PathBuf>,
}

/// The key of the first number that is not finite. JSON would turn it into `null`, which has a
/// meaning of its own, so the search runs on a value that can hold one.
fn not_finite(value: &ciborium::Value) -> Option<String> {
    match value {
        ciborium::Value::Float(number) => (!number.is_finite()).then(String::new),
        ciborium::Value::Array(items) => items.iter().find_map(not_finite),
        ciborium::Value::Map(entries) => entries
            .iter()
            .find_map(|(key, value)| Some(format!("/{}{}", key.as_text()?, not_finite(value)?))),
        _ => None,
    }
}

fn failed(error: impl ToString) -> Error {
    Error::Failed(error.to_string())
}

impl<R: Serialize> Envelope<R> {
    fn new(
        operation: &'static str,
        result: R,
        seed: Option<u64>,
        source: Option<Source>,
    ) -> Result<Self, Error> {
        if let Some(key) = not_finite(&ciborium::Value::serialized(&result).map_err(failed)?) {
            return Err(failed(format!(
                "the calculation gave no finite number for {key}; the inputs may be too extreme"
            )));
        }
        let provenance = Provenance {
            program: "equipoise",
            version: env!("CARGO_PKG_VERSION"),
            operation,
            seed,
            generator: seed.map(|_| GENERATOR),
            trial_file: source.map(|source| source.text),
        };
        Ok(Self { format: FORMAT, result, provenance })
    }
}

/// One result of a batch, as a line of JSON.
pub(crate) fn result_line(
    operation: &'static str,
    result: impl Serialize,
) -> Result<Vec<u8>, Error> {
    let mut line =
        serde_json::to_vec(&Envelope::new(operation, result, None, None)?).map_err(failed)?;
    line.push(b'\n');
    Ok(line)
}

impl Response {
    pub(crate) fn new<R: Serialize>(
        operation: &'static str,
        answer: Answer<R>,
    ) -> Result<Self, Error> {
        let operation = answer.operation.unwrap_or(operation);
        let Answer {
            result, source, seed, shown, warnings, errors, files, withdrawn, inputs, ..
        } = answer;
        let envelope = Envelope::new(operation, result, seed, source)?;
        let result = serde_json::to_value(envelope).map_err(failed)?;
        Ok(Self {
            result,
            shown,
            warnings: warnings.iter().map(printable).collect(),
            errors: errors.iter().map(printable).collect(),
            files,
            withdrawn,
            inputs,
        })
    }

    /// The result: an object with `format`, `provenance` and the operation's own keys.
    pub fn result(&self) -> &Value {
        &self.result
    }

    /// The results of a batch, one to a line, if this is one.
    pub fn lines(&self) -> Option<&[u8]> {
        self.files.iter().find(|file| file.name.ends_with(".jsonl")).map(|file| &file.bytes[..])
    }

    /// The result in words and tables, wrapped to `width` columns. It leaves out the warnings.
    pub fn text(&self, width: u16) -> String {
        match &self.shown {
            Shown::Report(document) => document.to_text(width),
            Shown::Verbatim(text) => text.clone(),
        }
    }

    /// What the user should know before relying on the result.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The bad records of a batch, which the result leaves out. The command line then exits 2.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// Whether it has a report. This is no part of the public interface.
    #[doc(hidden)]
    pub fn has_report(&self) -> bool {
        matches!(self.shown, Shown::Report(_))
    }

    /// Writes [`Response::files`] into a folder, as `--out` does, and returns their names. It replaces
    /// no input and no file that a user has edited.
    pub fn write_into(&self, folder: &Path, context: &Context) -> Result<Vec<String>, Error> {
        let (real, files) = (folder::locate(folder, context)?, self.files()?);
        let canonical = |path: &Path| context.locate(path).ok()?.canonicalize().ok();
        let inputs: Vec<PathBuf> = self.inputs.iter().filter_map(|own| canonical(own)).collect();
        let old = |name: &str| context.saved(&real.join(name));
        let is_taken = |file: &&File| {
            let path = real.join(&file.name);
            let is_edited = || !old(&file.name).is_ok_and(|own| file.may_replace(&own));
            canonical(&path).is_some_and(|own| inputs.contains(&own))
                || (file.editable && path.exists() && is_edited())
        };
        if let Some(taken) = files.iter().find(is_taken) {
            let cause = format!("{} already exists", folder.join(&taken.name).display());
            return Err(Error::in_argument(
                "--out",
                cause,
                "Name another folder, or move that file first.",
            ));
        }
        folder::write(folder, &files, context)?;
        // An earlier run's unedited file would now mislead.
        let mut stale =
            self.withdrawn.iter().filter(|own| old(own).is_ok_and(|it| seal::is_unbroken(&it)));
        stale
            .try_for_each(|own| std::fs::remove_file(real.join(own)))
            .map_err(|error| folder::unwritten(folder, &error))?;
        Ok(files.into_iter().map(|own| own.name).collect())
    }

    /// Renders the report in each form, beside `result.json` and the operation's own files.
    pub fn files(&self) -> Result<Vec<File>, Error> {
        let Shown::Report(document) = &self.shown else { return Ok(self.files.clone()) };
        let markdown = document.to_markdown();
        let reports = [
            File::new("report.html", document.to_html()),
            File::new("report.docx", document.to_word().map_err(failed)?),
            File::new("report.md", markdown.text),
            File::new("result.json", format!("{:#}\n", self.result)),
        ];
        let pictures = markdown.pictures.into_iter().map(|(name, svg)| File::new(name, svg));
        Ok(reports.into_iter().chain(self.files.iter().cloned()).chain(pictures).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn a_number_that_is_not_finite_is_an_error_and_not_a_null() {
        let result = BTreeMap::from([("power", vec![None, Some(f64::NAN)])]);
        let error = Response::new("design", Answer::new(result, Shown::Verbatim(String::new())));
        assert!(error.unwrap_err().to_string().contains("no finite number for /power"));
    }
}
