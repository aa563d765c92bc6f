//! `memory list` and `memory clear`.

use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_registry::Store;
use equipoise_registry::memory::Memory;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A request for what reviews and redesigns have learnt.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct MemoryList {
    /// The store; by default $EQUIPOISE_STORE, or the user's own.
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
}

/// A request to forget it. Trials, labels and letters stay in the store.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct MemoryClear {
    /// The store; by default $EQUIPOISE_STORE, or the user's own.
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
}

/// What the store remembers, or remembered until it was cleared.
#[derive(Serialize, JsonSchema)]
pub struct Remembered {
    #[serde(flatten)]
    redesigns: Memory,
    /// The redesigns' experience in words.
    lessons: Vec<String>,
    /// What the research team's reviews have taught, each after its disease.
    review_lessons: Vec<String>,
}

impl Remembered {
    fn of(store: &Store) -> Result<Self, Error> {
        let redesigns = store.memory(None, None)?;
        let reviews = store.all_lessons()?.into_iter().map(|own| format!("{}: {}", own.0, own.1));
        let lessons = equipoise_redesign::lessons(&redesigns.experience);
        Ok(Self { redesigns, lessons, review_lessons: reviews.collect() })
    }
}

impl Request for MemoryList {
    const NAME: &'static str = "memory_list";
    const SUMMARY: &'static str = "List what reviews and redesigns have learnt";
    type Result = Remembered;

    fn answer(self, context: &Context) -> Result<Answer<Remembered>, Error> {
        let own = Remembered::of(&context.store(self.store.as_deref())?)?;
        let shown =
            Shown::Report(equipoise_views::redesign::memory(&own.redesigns, &own.review_lessons));
        Ok(Answer::new(own, shown))
    }
}

impl Request for MemoryClear {
    const NAME: &'static str = "memory_clear";
    const SUMMARY: &'static str = "Forget what reviews and redesigns have learnt";
    type Result = Remembered;

    fn answer(self, context: &Context) -> Result<Answer<Remembered>, Error> {
        let mut store = context.store(self.store.as_deref())?;
        let own = Remembered::of(&store)?;
        store.forget()?;
        let shown = equipoise_views::redesign::forgotten(&own.redesigns, &own.review_lessons);
        Ok(Answer::new(own, Shown::Report(shown)))
    }
}
