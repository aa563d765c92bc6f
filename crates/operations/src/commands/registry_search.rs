//! `registry search`.

use super::usual_limit;
use crate::operation::{Request, remaining_keys};
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_records::Filter;
use equipoise_registry::search::{Found, Search, Shelf};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

/// A request to search the store.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RegistrySearch {
    /// Words that must all be there. "A phrase", a OR b, NOT word and prefix* are understood.
    #[serde(default, deserialize_with = "super::phrases")]
    #[schemars(with = "Option<String>", skip_serializing_if = "Vec::is_empty")]
    words: Vec<String>,
    /// What to search.
    #[arg(long = "in", value_name = "WHAT", value_enum, default_value_t, ignore_case = true)]
    #[serde(default, rename = "in")]
    shelf: Shelf,
    /// The most hits to give.
    #[arg(long, value_name = "N", default_value_t = usual_limit())]
    #[serde(default = "usual_limit")]
    limit: u32,
    /// The hits to pass over first.
    #[arg(long, value_name = "N", default_value_t)]
    #[serde(default)]
    skip: u32,
    /// The store; by default $EQUIPOISE_STORE, or the user's own.
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    filter: Filter,
}

impl Request for RegistrySearch {
    const NAME: &'static str = "registry_search";
    const SUMMARY: &'static str = "Search the store's trials, FDA letters or drug labels";
    type Result = Found;

    fn answer(self, context: &Context) -> Result<Answer<Found>, Error> {
        let Self { words, shelf, limit, skip, store, filter } = self;
        let search = Search { words: words.join(" "), shelf, filter, skip, limit };
        let result = context.store(store.as_deref())?.search(&search)?;
        let shown = Shown::Report(equipoise_views::registry::found(&search, &result));
        Ok(Answer::new(result, shown))
    }
}
