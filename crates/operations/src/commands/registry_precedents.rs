//! `registry precedents`.

use super::usual_limit;
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::record_input::{Lookup, Subject};
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_registry::precedents::Precedents;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request for the trials most like one.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RegistryPrecedents {
    /// A trial file, a registry record, or an NCT number.
    trial: Input,
    /// The most similar trials to list, and the most competing ones.
    #[arg(long, value_name = "N", default_value_t = usual_limit())]
    #[serde(default = "usual_limit")]
    limit: u32,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    lookup: Lookup,
}

impl Request for RegistryPrecedents {
    const NAME: &'static str = "registry_precedents";
    const SUMMARY: &'static str = "Find similar trials, how they ended, and those that compete now";
    type Result = Precedents;

    fn answer(self, context: &Context) -> Result<Answer<Precedents>, Error> {
        let Subject { record, source, .. } = self.trial.subject(&self.lookup, context)?.only()?;
        let store = context.store(self.lookup.store.as_deref())?;
        let result = store.precedents(&record, self.limit as usize, context.day()?)?;
        let shown = Shown::Report(equipoise_views::registry::precedents(&record, &result));
        Ok(Answer { source, warnings: result.warnings.clone(), ..Answer::new(result, shown) })
    }
}
