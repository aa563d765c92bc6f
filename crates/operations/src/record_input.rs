//! An input that holds registry records, or names one by its NCT number.

use crate::input::Input;
use crate::{Context, Error};
use equipoise_records::{Item, Labels, Record, export, nct_number};
use equipoise_registry::Store;
use equipoise_registry::files::{self, Entry, Sink};
use equipoise_registry::import::{MOST_LISTED, Rejection};
use equipoise_services::ctgov::Ctgov;
use equipoise_trial::{Problem, Source, Trial};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// The records that are worked on at once.
const CHUNK: usize = 256;
const MOST_FILES: usize = 2_000_000;
/// The bad records that are named on standard error.
const MOST_TOLD: usize = 20;

/// Where a trial is looked for.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Lookup {
    /// The NCT number of the record that is wanted, in a file of many.
    #[arg(long, value_name = "NCT")]
    pub id: Option<String>,
    /// The store; by default $EQUIPOISE_STORE, or the user's own.
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// Never ask ClinicalTrials.gov for an NCT number that is not in the store.
    #[arg(long)]
    pub offline: bool,
}

/// The trial that a command is about.
pub struct Subject {
    pub record: Record,
    /// Its text, if it is a trial file.
    pub source: Option<Source>,
    /// The name of its file, if that holds other records too.
    pub among: Option<String>,
}

impl Subject {
    /// Refuses the first of many, for a command that would then answer for the wrong trial.
    pub fn only(self) -> Result<Self, Problem> {
        let Some(file) = &self.among else { return Ok(self) };
        let mend = format!(
            "Pick one: `equipoise registry show FILE --id {} --as-trial` prints its trial file.",
            self.record.id()
        );
        Err(Problem::value(format!("{file} holds more than one record"), mend))
    }
}

/// The lines that tell of a batch's bad records, of which there are `count`.
pub fn told(rejections: &[Rejection], count: u64) -> Vec<String> {
    let lines = rejections.iter().take(MOST_TOLD).map(ToString::to_string);
    let more = count.saturating_sub(MOST_TOLD as u64);
    let rest = format!("{more} more were rejected. --json lists the first {MOST_LISTED}.");
    lines.chain((more > 0).then_some(rest)).collect()
}

/// The bad records of a batch.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Rejections {
    /// How many records could not be read.
    pub rejected: u64,
    /// The first 1,000 of those.
    pub errors: Vec<Rejection>,
}

impl Rejections {
    pub fn add(&mut self, rejection: Rejection) {
        self.rejected += 1;
        self.errors.push(rejection);
        self.errors.truncate(MOST_LISTED);
    }

    pub fn told(&self) -> Vec<String> {
        told(&self.errors, self.rejected)
    }
}

/// The trial in an entry.
fn trial_in(entry: Entry) -> Result<Record, Rejection> {
    let other = || Problem::value("this is a document of FDA's, not a trial", "Give a trial.");
    match entry.item {
        Ok(Item::Trial(record)) => Ok(*record),
        Ok(Item::Document(_)) => Err(Rejection::new(entry.place, other())),
        Err(problem) => Err(Rejection::new(entry.place, problem).of(entry.nct_id)),
    }
}

/// A trial file, as a record.
pub fn described(trial: &Trial) -> Record {
    Record {
        description: trial.description(),
        labels: Labels::of(&trial.registry, None),
        registration: trial.registry.clone(),
        source: "trial file".to_owned(),
        ..Record::default()
    }
}

fn is_named_for_records(path: &Path) -> bool {
    path.file_name().is_some_and(|name| files::may_hold_records(&name.to_string_lossy()))
}

fn read_file(path: &Path, context: &Context, sink: Sink) -> ControlFlow<()> {
    let place = path.display().to_string();
    match context.open(path) {
        Ok(file) => files::read(&place, file, sink),
        Err(problem) => sink(Entry::new(place, Err(problem))),
    }
}

impl Input {
    /// Refuses a path that leads nowhere, before any work is done.
    pub fn check(&self, context: &Context) -> Result<(), Problem> {
        match self {
            Self::Path(path) if !context.is_dir(path) => context.open(path).map(drop),
            _ => Ok(()),
        }
    }

    /// Gives `sink` every record of a file, or of a folder's files.
    pub fn entries(&self, context: &Context, sink: Sink) -> ControlFlow<()> {
        let folder = match self {
            Self::Inline { text } => return files::read(&self.name(), Cursor::new(text), sink),
            Self::Path(path) if !context.is_dir(path) => return read_file(path, context, sink),
            Self::Path(folder) => folder,
        };
        let found = context.within(folder, MOST_FILES).and_then(|mut paths| {
            paths.retain(|path| files::may_hold_records(&path.to_string_lossy()));
            let none = Problem::value("the folder has no JSON, XML or CSV file", "Check the path.");
            if paths.is_empty() { Err(none) } else { Ok(paths) }
        });
        match found {
            Ok(paths) => {
                paths.iter().try_for_each(|own| read_file(&folder.join(own), context, sink))
            }
            Err(problem) => sink(Entry::new(self.name(), Err(problem))),
        }
    }

    /// Does `work` on every trial, on all threads, and gives `take` each outcome in the file's order.
    pub fn each_trial<T: Send>(
        &self,
        context: &Context,
        work: impl Fn(Record) -> T + Sync,
        mut take: impl FnMut(Result<T, Rejection>),
    ) -> Result<(), Error> {
        let mut flush = |waiting: Vec<Entry>| {
            let done: Vec<_> =
                waiting.into_par_iter().map(|entry| trial_in(entry).map(&work)).collect();
            done.into_iter().for_each(&mut take);
        };
        let mut waiting = Vec::new();
        let flow = self.entries(context, &mut |entry| {
            waiting.push(entry);
            if waiting.len() == CHUNK {
                flush(std::mem::take(&mut waiting));
            }
            if context.watcher().cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        flush(waiting);
        flow.continue_value().ok_or(Error::Cancelled)
    }

    /// The NCT number that stands in place of a file.
    fn nct_number(&self, context: &Context) -> Option<String> {
        match self {
            Self::Path(path) => nct_number(path.to_str()?).filter(|_| !context.exists(path)),
            Self::Inline { text } => nct_number(text),
        }
    }

    /// Whether this is to be read as a trial file, as is anything that is plainly no record.
    pub fn is_trial_file(&self, context: &Context) -> bool {
        let head = match self {
            _ if self.nct_number(context).is_some() => return false,
            Self::Inline { text } => text.bytes().take(1024).collect(),
            Self::Path(path) if is_named_for_records(path) && context.is_file(path) => {
                return false;
            }
            Self::Path(path) if context.is_dir(path) => return false,
            // A pipe can be read only once.
            Self::Path(path) if !context.is_file(path) => return true,
            Self::Path(path) => context.head(path, 1024, "").unwrap_or_default(),
        };
        let head = encoding_rs::UTF_8.decode(&head).0;
        let head = head.trim_start();
        let is_json = head.trim_start_matches('[').trim_start().starts_with('{');
        // A Markdown file may open with a comment.
        let is_xml = head.starts_with('<') && !head.starts_with("<!--");
        let is_export = head.trim_start_matches('"').starts_with(export::ID_COLUMN);
        !(is_json || is_export || is_xml)
    }

    /// The trial that this states, holds first or names.
    pub fn subject(&self, lookup: &Lookup, context: &Context) -> Result<Subject, Error> {
        let subject = |record| Subject { record, source: None, among: None };
        if let Some(id) = self.nct_number(context) {
            return lookup.find(&id, context).map(subject);
        } else if let Self::Path(path) = self
            && !context.exists(path)
            && self
                .name()
                .to_uppercase()
                .strip_prefix("NCT")
                .is_some_and(|own| own.parse::<u64>().is_ok())
        {
            let cause = format!("`{}` is no NCT number", self.name());
            return Err(Problem::value(cause, "Give NCT and eight digits.").into());
        } else if self.is_trial_file(context) {
            let source = self.source::<Trial>("trial", context)?;
            let record = described(&Trial::read(&source)?);
            return Ok(Subject { source: Some(source), ..subject(record) });
        }
        let unsound = |id| Problem::new("--id", format!("`{id}` is no NCT number"), "Check it.");
        let id =
            lookup.id.as_ref().map(|id| nct_number(id).ok_or_else(|| unsound(id))).transpose()?;
        let (mut found, mut fault, mut entries) = (None, None, 0);
        let _ = self.entries(context, &mut |entry| {
            entries += 1;
            match trial_in(entry) {
                Ok(own) if id.as_ref().is_none_or(|id| own.answers_to(id)) => {
                    _ = found.get_or_insert(own)
                }
                Ok(_) => {}
                Err(rejection) => _ = fault.get_or_insert(rejection),
            }
            let is_done = found.is_some() && (id.is_some() || entries > 1);
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let among = (id.is_none() && entries > 1).then(|| self.name());
        let lacks = |what: &str| format!("{} holds no record{what}", self.name());
        let problem = match (found, fault, id) {
            (Some(record), ..) => return Ok(Subject { among, ..subject(record) }),
            (_, Some(fault), None) => Problem::value(fault.what(), fault.mend),
            (_, Some(fault), Some(id)) => {
                let cause =
                    format!("{}, unless it is at {}", lacks(&format!(" {id}")), fault.what());
                Problem::new("--id", cause, fault.mend)
            }
            (_, None, Some(id)) => {
                Problem::new("--id", lacks(&format!(" {id}")), "Check the number.")
            }
            (_, None, None) => Problem::value(lacks(""), "Give a file that has one."),
        };
        Err(problem.into())
    }
}

impl Lookup {
    /// The store. If the usual one cannot be opened, the work goes on without it.
    pub fn optional_store(
        &self,
        context: &Context,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Store>, Error> {
        match context.store(self.store.as_deref()) {
            Err(error) if self.store.is_none() => {
                warnings.push(format!("The store was not used: {error}"));
                Ok(None)
            }
            store => store.map(Some),
        }
    }

    /// The trial from the store, or else from ClinicalTrials.gov.
    fn find(&self, id: &str, context: &Context) -> Result<Record, Error> {
        if let Some(record) = context.store(self.store.as_deref())?.trial(id)? {
            return Ok(record);
        }
        let record = Ctgov::new(&context.access(self.offline))?.study(id)?;
        let cause = format!("neither the store nor ClinicalTrials.gov has {id}");
        Ok(record.ok_or_else(|| Problem::value(cause, "Check the number."))?)
    }
}
