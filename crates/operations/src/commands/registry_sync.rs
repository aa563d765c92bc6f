//! `registry sync`.

use crate::operation::{Request, remaining_keys};
use crate::record_input::told;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_records::Filter;
use equipoise_registry::sync::{Plan, Synced, sync};
use equipoise_services::ctgov::{Ctgov, Query};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroU32;
use std::path::PathBuf;

/// A request to fetch trials from ClinicalTrials.gov into the store.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RegistrySync {
    /// Words anywhere in a record, in the registry's own query language.
    words: Option<String>,
    /// Fetch the whole registry, where no words or filters are given.
    #[arg(long)]
    #[serde(default)]
    all: bool,
    /// Fetch every match again, and not just what has changed.
    #[arg(long)]
    #[serde(default)]
    afresh: bool,
    /// Stop after this many pages of 200. The same command goes on from there.
    #[arg(long, value_name = "N")]
    pages: Option<NonZeroU32>,
    /// The store; by default $EQUIPOISE_STORE, or the user's own.
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    filter: Filter,
}

impl Request for RegistrySync {
    const NAME: &'static str = "registry_sync";
    const SUMMARY: &'static str = "Fetch new and changed trials from ClinicalTrials.gov";
    type Result = Synced;

    fn answer(self, context: &Context) -> Result<Answer<Synced>, Error> {
        self.filter.check()?;
        let query = Query { words: self.words, filter: self.filter, updated_from: None };
        if query.parameters().is_empty() && !self.all {
            let mend = "Give words or a filter, as in --condition \"lung cancer\", or --all for the \
                        whole registry. With no network, `equipoise registry import FILE` loads \
                        records offline.";
            return Err(Problem::value("nothing says which trials to fetch", mend).into());
        }
        let most_pages = self.pages.map(u32::from);
        let plan = Plan { query, afresh: self.afresh, most_pages, today: context.day()? };
        let client = Ctgov::new(&context.access(false))?;
        let mut store = context.store(self.store.as_deref())?;
        let result = sync(&mut store, &client, &plan, context.watcher())?;
        let errors = told(&result.errors, result.tally.rejected);
        let shown = Shown::Report(equipoise_views::registry::synced(&result));
        Ok(Answer { errors, warnings: result.warnings.clone(), ..Answer::new(result, shown) })
    }
}
