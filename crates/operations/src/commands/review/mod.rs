//! `review`.

mod batch;
mod desk;
mod online;

use super::usual_seed;
use crate::input::{Input, TrialFile};
use crate::operation::{Request, with_keys};
use crate::record_input::{Lookup, described};
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_protocols::{Draft, Protocol};
use equipoise_records::Record;
use equipoise_registry::Store;
use equipoise_review::{Dossier, Review, Sources, review};
use equipoise_risk::Model;
use equipoise_trial::{Problem, Source, Trial};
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
    no_lessons: bool,
    /// A risk-model.bin from `registry train`, in place of the default model.
    #[arg(long, value_name = "FILE")]
    risk_model: Option<PathBuf>,
    /// The seed of the simulation that checks a stated power.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "with_keys")]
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
    Many(batch::Counts),
}

/// The one trial that an input holds.
struct Reading {
    record: Record,
    file: Option<TrialFile>,
    protocol: Option<(Protocol, Draft)>,
}

impl Reading {
    fn of_protocol(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let named = |own: Problem| match own.cause.contains(name) {
            true => own,
            false => Problem::value(format!("{name}: {}", own.cause), own.mend),
        };
        let protocol = equipoise_protocols::read(name, bytes).map_err(named)?;
        let draft = equipoise_protocols::draft(&protocol).map_err(named)?;
        let source = Source::new("the draft trial file", draft.text.clone());
        let trial = Trial::read(&source)?;
        let record = described(&trial);
        Ok(Self {
            record,
            file: Some(TrialFile { source, trial }),
            protocol: Some((protocol, draft)),
        })
    }

    fn dossier(&self) -> Dossier<'_> {
        let trial = self.file.as_ref().map(|file| &file.trial);
        match trial.zip(self.protocol.as_ref()) {
            Some((trial, (protocol, draft))) => {
                Dossier::of_protocol(&self.record, trial, protocol, &draft.values)
            }
            None => Dossier::new(&self.record, trial),
        }
    }
}

impl ReviewTrial {
    /// `None` for a file of many records.
    fn read(&self, context: &Context) -> Result<Option<Reading>, Error> {
        let input = &self.trial;
        if let Some(bytes) = input.document(context)? {
            return Reading::of_protocol(&input.name(), &bytes).map(Some);
        } else if input.name().to_lowercase().contains(".jsonl") && self.lookup.id.is_none() {
            return Ok(input.check(context).map(|()| None)?);
        } else if input.is_trial_file(context) {
            let file = input.trial(context)?;
            return Ok(Some(Reading {
                record: described(&file.trial),
                file: Some(file),
                protocol: None,
            }));
        }
        let subject = input.subject(&self.lookup, context)?;
        Ok(subject.among.is_none().then_some(Reading {
            record: subject.record,
            file: None,
            protocol: None,
        }))
    }

    /// The store. If the usual one cannot be opened, the review goes on without it.
    fn store(&self, context: &Context, warnings: &mut Vec<String>) -> Result<Option<Store>, Error> {
        match context.store(self.lookup.store.as_deref()) {
            Err(error) if self.lookup.store.is_none() => {
                warnings.push(format!("No precedents were looked for: {error}"));
                Ok(None)
            }
            store => store.map(Some),
        }
    }

    fn one(
        &self,
        reading: Reading,
        model: &Model,
        context: &Context,
    ) -> Result<Answer<Reviewed>, Error> {
        let client = if self.no_team { None } else { context.model(&self.model)? };
        let (dossier, mut warnings) = (reading.dossier(), Vec::new());
        let mut store = self.store(context, &mut warnings)?;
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
            let memory = store.as_mut().filter(|_| !self.no_lessons);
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
        match self.read(context)? {
            Some(reading) => self.one(reading, &model, context),
            None => batch::review_all(&self.trial, &model, self.seed, context),
        }
    }
}
