//! What an operation gives back: a JSON result, words for people, and files.

use crate::envelope::{Provenance, enveloped};
use crate::folder::{self, Folder};
use crate::{Context, Error, doors, seal};
use equipoise_report::{Document, printable};
use equipoise_trial::{Problem, Source};
use serde::Serialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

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
    /// Whether the result is that a check failed.
    pub has_failed: bool,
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
            has_failed: false,
            files: Vec::new(),
            withdrawn: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// The same answer of `operation`, with its result in another type.
    pub fn of<S>(self, operation: &'static str, wrap: fn(R) -> S) -> Answer<S> {
        Answer {
            result: wrap(self.result),
            operation: Some(operation),
            source: self.source,
            seed: self.seed,
            shown: self.shown,
            warnings: self.warnings,
            errors: self.errors,
            has_failed: self.has_failed,
            files: self.files,
            withdrawn: self.withdrawn,
            inputs: self.inputs,
        }
    }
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
    /// For a record that only grows, whether it holds all that an existing one does.
    pub(crate) extends: Option<Extends>,
}

type Extends = fn(new: &[u8], existing: &[u8]) -> bool;

impl File {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), editable: false, extends: None }
    }

    /// Whether this editable file may take the place of one with these bytes. It replaces only its
    /// own copy, or one that the same kind of operation wrote, and that no one has edited since.
    fn may_replace(&self, existing: &[u8]) -> bool {
        self.bytes == existing || [&self.bytes[..], existing].into_iter().all(seal::is_unbroken)
    }
}

/// What an operation gave back.
#[derive(Debug)]
pub struct Response {
    result: Value,
    pub(crate) shown: Shown,
    pub(crate) has_failed: bool,
    warnings: Vec<String>,
    errors: Vec<String>,
    files: Vec<File>,
    withdrawn: Vec<&'static str>,
    inputs: Vec<PathBuf>,
}

impl Response {
    pub(crate) fn new<R: Serialize>(
        operation: &'static str,
        answer: Answer<R>,
    ) -> Result<Self, Error> {
        let operation = answer.operation.unwrap_or(operation);
        let warnings: Vec<String> = answer.warnings.iter().map(printable).collect();
        let provenance = Provenance::new(operation, answer.seed, answer.source);
        Ok(Self {
            result: enveloped(answer.result, &warnings, provenance)?,
            shown: answer.shown,
            has_failed: answer.has_failed,
            warnings,
            errors: answer.errors.iter().map(printable).collect(),
            files: answer.files,
            withdrawn: answer.withdrawn,
            inputs: answer.inputs,
        })
    }

    /// The result: an object with `format`, `warnings`, `provenance` and the operation's own keys.
    pub fn result(&self) -> &Value {
        &self.result
    }

    /// The results of a batch, one to a line, if this is one.
    pub fn lines(&self) -> Option<&[u8]> {
        let lines = self.files.iter().find(|file| crate::batch::is_its_file(&file.name));
        lines.map(|file| &file.bytes[..])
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

    /// Writes [`Response::files`] into a folder, as `--out` does, and returns their names. It replaces
    /// no input, no file that a user has edited, and no record of decisions that it does not extend.
    pub fn write_into(&self, folder: &Path, context: &Context) -> Result<Vec<String>, Error> {
        let files = self.files()?;
        let place = Folder::open(folder, context)?;
        let canonical = |path: &Path| context.locate(path).ok()?.canonicalize().ok();
        let inputs: Vec<PathBuf> = self.inputs.iter().filter_map(|own| canonical(own)).collect();
        let old = |name: &str| doors::saved(&place.real.join(name), context);
        for file in files.iter().filter(|own| place.real.join(&own.name).exists()) {
            let refused = |cause: &str, mend: &str| {
                let cause = format!("{} {cause}", folder.join(&file.name).display());
                Err(Problem::new("--out", cause, mend).into())
            };
            let unless =
                |is_safe: &dyn Fn(&[u8]) -> bool| !old(&file.name).is_ok_and(|own| is_safe(&own));
            if canonical(&place.real.join(&file.name)).is_some_and(|own| inputs.contains(&own))
                || (file.editable && unless(&|own| file.may_replace(own)))
            {
                return refused("already exists", "Name another folder, or move that file first.");
            } else if file.extends.is_some_and(|extends| unless(&|own| extends(&file.bytes, own))) {
                let mend = "Decide again with this folder as --out, so that they are read first.";
                return refused("holds decisions that this result does not", mend);
            }
        }
        place.write(&files)?;
        // An earlier run's unedited file would now mislead.
        let mut stale =
            self.withdrawn.iter().filter(|own| old(own).is_ok_and(|it| seal::is_unbroken(&it)));
        stale.try_for_each(|own| place.remove(own))?;
        Ok(files.into_iter().map(|own| own.name).collect())
    }

    /// Renders the report in each form, beside `result.json` and the operation's own files.
    pub fn files(&self) -> Result<Vec<File>, Error> {
        let Shown::Report(document) = &self.shown else { return Ok(self.files.clone()) };
        let markdown = document.to_markdown();
        let reports = [
            File::new("report.html", document.to_html()),
            File::new("report.docx", document.to_word().map_err(Error::failed)?),
            File::new("report.md", markdown.text),
            File::new(folder::RESULT, format!("{:#}\n", self.result)),
        ];
        let pictures = markdown.pictures.into_iter().map(|(name, svg)| File::new(name, svg));
        Ok(reports.into_iter().chain(self.files.iter().cloned()).chain(pictures).collect())
    }
}
