//! The labels and the memory that a redesign draws on.

use super::RedesignTrial;
use crate::input::Input;
use crate::{Context, Error, online};
use equipoise_records::fda::DrugLabel;
use equipoise_records::{Document, Item, Record};
use equipoise_redesign::{Redesign, label_name, label_names, remembered_as};
use equipoise_registry::Store;
use equipoise_registry::import::Rejection;
use equipoise_registry::memory::{Episode, Memory};
use equipoise_trial::Problem;
use std::ops::ControlFlow;

/// The most labels that are asked of openFDA.
const MOST_FETCHED: usize = 8;

pub struct Shelf {
    pub store: Option<Store>,
    /// Those of `--label`.
    given: Vec<DrugLabel>,
    /// The last redesign that is recalled. `None` where memory is not used.
    memory_at: Option<u32>,
}

fn labels_in(input: &Input, context: &Context) -> Result<Vec<DrugLabel>, Problem> {
    let (mut labels, mut fault) = (Vec::new(), None);
    let _ = input.entries(context, &mut |entry| {
        match entry.item {
            Ok(Item::Document(own)) => {
                if let Document::Label(label) = *own {
                    labels.push(label);
                }
            }
            Ok(_) => {}
            Err(problem) => fault = Some(Rejection::new(entry.place, problem)),
        }
        if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    match fault {
        Some(own) => Err(Problem::new("--label", own.what(), own.mend)),
        None if labels.is_empty() => {
            let cause = format!("{} holds no drug label", input.name());
            Err(Problem::new("--label", cause, "Give SPL XML from DailyMed, or openFDA's JSON."))
        }
        None => Ok(labels),
    }
}

impl Shelf {
    pub fn open(
        request: &RedesignTrial,
        context: &Context,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let given = request.label.iter().map(|own| labels_in(own, context));
        let given = given.collect::<Result<Vec<_>, _>>()?.concat();
        let store = request.lookup.optional_store(context, warnings)?;
        let remembering = store.as_ref().filter(|_| !request.no_memory);
        let last = remembering.map(|own| own.memory(None, None)).transpose()?.map(|own| own.at);
        if request.memory_at > last {
            let cause = format!("the store remembers only {} redesigns", last.unwrap_or_default());
            return Err(
                Problem::new("--memory-at", cause, "Use the store of the first run.").into()
            );
        }
        Ok(Self { store, given, memory_at: request.memory_at.or(last) })
    }

    pub fn fetch(&mut self, record: &Record, context: &Context) -> Result<(), Error> {
        let mut names = label_names(&record.description);
        names.truncate(MOST_FETCHED);
        self.store.as_mut().map_or(Ok(()), |store| online::labels(store, &names, context))
    }

    /// The labels that may be of a trial's drugs, and what other trials have taught.
    pub fn recall(&self, record: &Record) -> Result<(Vec<DrugLabel>, Option<Memory>), Error> {
        let mut labels = self.given.clone();
        let Some(store) = &self.store else { return Ok((labels, None)) };
        for name in label_names(&record.description) {
            labels.extend(store.label(&name)?);
        }
        let memory = self.memory_at.map(|at| store.memory(Some(at), Some(&remembered_as(record))));
        Ok((labels, memory.transpose()?))
    }

    /// Gives a warning if the store cannot be written to.
    pub fn remember(&mut self, episodes: &[Episode]) -> Option<String> {
        let store = self.store.as_mut().filter(|_| self.memory_at.is_some())?;
        store.remember(episodes).err().map(|error| format!("Nothing was remembered: {error}"))
    }

    /// A warning for each label that was given and is of no drug in the trial.
    pub fn unused(&self, result: &Redesign) -> impl Iterator<Item = String> {
        let names = self.given.iter().map(label_name);
        let unused = names.filter(|name| result.consulted.iter().all(|own| own.name != *name));
        unused.map(|name| {
            format!(
                "{name} was not used, as no intervention has that name. Add it to `other_names`."
            )
        })
    }
}
