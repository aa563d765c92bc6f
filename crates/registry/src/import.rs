//! Files into the store. One thread reads them while another writes.

use crate::files::{Entry, Sink};
use crate::store::{self, Fate, Ready};
use crate::{Contents, Error, Store, Tally};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_records::{Document, Item};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;

/// The corpus lines in one transaction.
const BATCH: usize = 4000;
/// The most rejections and notes that a result lists.
pub const MOST_LISTED: usize = 1000;

/// What an import did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Imported {
    #[serde(flatten)]
    pub tally: Tally,
    /// The same counts for each file or folder that was named.
    pub inputs: Vec<InputTally>,
    /// The first 1,000 records that were rejected.
    pub errors: Vec<Rejection>,
    /// The first 1,000 values that were left out of records which were loaded.
    pub notes: Vec<String>,
    /// What the store now holds.
    pub store: Contents,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InputTally {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
}

/// A record that could not be read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rejection {
    /// The file, and the line or the record's number in it.
    pub place: String,
    /// Where that much can be read.
    pub nct_id: Option<String>,
    pub key: Option<String>,
    pub cause: String,
    pub mend: String,
}

impl Rejection {
    pub fn new(place: String, problem: Problem) -> Self {
        let Problem { key, cause, mend } = problem;
        Self { place, nct_id: None, key: Some(key).filter(|key| key.len() > 1), cause, mend }
    }

    pub fn of(self, nct_id: Option<String>) -> Self {
        Self { nct_id, ..self }
    }

    /// The place, the key and the cause.
    pub fn what(&self) -> String {
        let key = self.key.as_ref().map(|key| format!("{key}: ")).unwrap_or_default();
        format!("{}: {key}{}", self.place, self.cause)
    }
}

/// What is wrong, and its mend.
impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}. {}", self.what(), self.mend)
    }
}

/// Some entries of one input.
#[derive(Default)]
struct Batch {
    input: usize,
    ready: Vec<Ready>,
    errors: Vec<Rejection>,
    notes: Vec<String>,
    /// Its size, in corpus lines.
    weight: usize,
}

impl Batch {
    fn add(&mut self, entry: Entry) {
        self.weight += match &entry.item {
            Ok(Item::Trial(record)) => {
                self.notes
                    .extend(record.notes.iter().map(|note| format!("{}: {note}", record.id())));
                if record.source.starts_with("corpus") { 1 } else { 4 }
            }
            Ok(Item::Document(own)) if matches!(**own, Document::Label(_)) => 40,
            _ => 4,
        };
        match entry.item {
            Ok(item) => self.ready.push(Ready::of(item)),
            Err(problem) => self.errors.push(Rejection::new(entry.place, problem).of(entry.nct_id)),
        }
    }
}

/// Imports each of the named inputs. `read` gives a sink the entries of the input with that index.
pub fn import(
    store: &mut Store,
    names: &[String],
    read: impl Fn(usize, Sink) -> ControlFlow<()> + Send,
    watcher: &dyn Watcher,
) -> Result<Imported, Error> {
    let blank = |name: &String| InputTally { name: name.clone(), tally: Tally::default() };
    let mut done = Imported { inputs: names.iter().map(blank).collect(), ..Imported::default() };
    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel(0);
        scope.spawn(move || {
            let send =
                |batch| sender.send(batch).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            (0..names.len()).try_for_each(|input| {
                let mut batch = Batch { input, ..Batch::default() };
                read(input, &mut |entry| {
                    batch.add(entry);
                    match batch.weight {
                        ..BATCH => ControlFlow::Continue(()),
                        _ => {
                            send(std::mem::replace(&mut batch, Batch { input, ..Batch::default() }))
                        }
                    }
                })?;
                send(batch)
            })
        });
        for batch in batches {
            if watcher.cancelled() {
                return Err(Error::Cancelled);
            }
            let within = store.begin()?;
            let fates = store::write(&within, batch.ready)?;
            within.commit()?;
            for fate in fates.into_iter().chain(batch.errors.iter().map(|_| Fate::Rejected)) {
                done.tally.count(fate);
                done.inputs[batch.input].tally.count(fate);
            }
            done.errors.extend(batch.errors.into_iter().take(MOST_LISTED - done.errors.len()));
            done.notes.extend(batch.notes.into_iter().take(MOST_LISTED - done.notes.len()));
        }
        Ok(())
    })?;
    Ok(Imported { store: store.contents()?, ..done })
}
