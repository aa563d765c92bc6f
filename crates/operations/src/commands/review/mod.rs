//! `review`.

mod batch;

pub use batch::{Counts, merged};

use super::usual_seed;
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::record_input::Lookup;
use crate::response::{Answer, File, Shown};
use crate::shard::Part;
use crate::trial_input::AnyTrial;
use crate::{Context, Error, desk, online, seal};
use equipoise_review::{Review, Sources, review};
use equipoise_risk::Model;
use equipoise_trial::{Problem, Shard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A request to review a trial.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct ReviewTrial {
    /// A trial file, a registry record, an NCT number, a protocol as PDF, Word or text, or a file
    /// of many records.
    trial: Input,
    /// Fetch the drugs' labels and FDA's letters from openFDA, and search PubMed. This sends the
    /// names of the drugs and of the disease.
    #[arg(long, conflicts_with = "offline")]
    #[serde(default)]
    online: bool,
    /// Use no language model, even if one is configured.
    #[arg(long)]
    #[serde(default)]
    no_team: bool,
    /// The team neither recalls lessons from the store nor adds to them.
    #[arg(long)]
    #[serde(default)]
    no_memory: bool,
    /// A risk-model.bin from `registry train`, in place of the default model.
    #[arg(long, value_name = "FILE")]
    risk_model: Option<PathBuf>,
    /// The seed of the simulation that checks a stated power.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    /// Review one part of a file of many records, such as 2/8, for `merge` to put together.
    #[arg(long, value_name = "PART/PARTS")]
    shard: Option<Shard>,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    lookup: Lookup,
    #[command(flatten)]
    #[serde(default)]
    model: equipoise_llm::Settings,
}

/// The review of one trial; or, for many, the counts. Their reviews are the lines of reviews.jsonl.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Reviewed {
    One(Box<Review>),
    Many(Counts),
    Part(Part),
}

impl ReviewTrial {
    fn one(
        &self,
        reading: AnyTrial,
        model: &Model,
        context: &Context,
    ) -> Result<Answer<Reviewed>, Error> {
        let client = if self.no_team { None } else { context.model(&self.model)? };
        let (dossier, mut warnings) = (reading.dossier(), Vec::new());
        let mut store = self.lookup.optional_store(context, &mut warnings)?;
        if let Some(store) = store.as_mut().filter(|_| self.online) {
            warnings.extend(
                online::fetch(store, &reading.record, context).err().map(|own| own.to_string()),
            );
        }
        let sources =
            Sources { model, store: store.as_ref(), today: context.day()?, seed: self.seed };
        let mut result = review(&dossier, sources)?;
        if self.online {
            match online::literature(&reading.record, context) {
                Ok(found) => result.literature = Some(found),
                Err(error) => warnings.push(error.to_string()),
            }
        }
        let mut files = Vec::new();
        if let Some(client) = client.filter(|_| result.scope.reviewed) {
            let memory = store.as_mut().filter(|_| !self.no_memory);
            let desk = desk::Operations {
                store: self.lookup.store.as_deref(),
                online: self.online,
                context,
            };
            let team = desk.convene(&dossier, &result, &client, memory)?;
            let transcript = serde_json::json!({ "format": 1, "steps": team.transcript });
            files.push(File::new("transcript.json", format!("{transcript:#}\n")));
            warnings.extend(team.warnings.iter().cloned());
            result.team = Some(team);
        }
        if let Some((_, draft)) = &reading.protocol {
            files.push(File {
                editable: true,
                ..File::new("trial.toml", seal::sealed(&draft.text))
            });
        }
        result.warnings.extend(warnings);
        let shown = Shown::Report(equipoise_views::review(&reading.record, &result));
        let is_simulated = result.numbers.as_ref().is_some_and(|own| own.simulated_power.is_some());
        let (seed, warnings) = (is_simulated.then_some(self.seed), result.warnings.clone());
        let source = reading.file.map(|file| file.source);
        Ok(Answer {
            source,
            seed,
            warnings,
            files,
            inputs: self.trial.path().into_iter().collect(),
            ..Answer::new(Reviewed::One(Box::new(result)), shown)
        })
    }
}

impl Request for ReviewTrial {
    const NAME: &'static str = "review";
    const SUMMARY: &'static str =
        "Find a trial's design faults, their remedies and its chance of success";
    type Result = Reviewed;

    fn answer(self, context: &Context) -> Result<Answer<Reviewed>, Error> {
        let model = context.risk_model(self.risk_model.as_deref())?;
        match (AnyTrial::of(&self.trial, &self.lookup, context)?, self.shard) {
            (Some(reading), None) => self.one(reading, &model, context),
            (Some(_), Some(_)) => Err(Problem::new(
                "--shard",
                "one trial cannot be split",
                "Give a file of many records.",
            )
            .into()),
            (None, None) => self.many(&model, context),
            (None, Some(shard)) => self.part(shard, &model, context),
        }
    }
}
