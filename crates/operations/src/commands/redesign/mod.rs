//! `redesign`.

mod batch;
mod shelf;

use super::usual_seed;
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::record_input::Lookup;
use crate::response::{Answer, File, Shown};
use crate::trial_input::AnyTrial;
use crate::{Context, Error, desk, online, seal};
use equipoise_llm::Allowance;
use equipoise_records::Record;
use equipoise_redesign::{Adviser, Case, Failure, Redesign, Settings, Sources, redesign};
use equipoise_review::review;
use equipoise_risk::Model;
use equipoise_trial::{Problem, Registration};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shelf::Shelf;
use std::path::PathBuf;

/// What ClinicalReTrial spends on a trial. Replies are kept short, as the most that one could cost
/// must fit under the cap before it is asked for.
const ALLOWANCE: Allowance = Allowance { cost: Some(0.12), reply_tokens: 1500 };
const LARGEST_BUDGET: usize = 10_000;

fn usual_budget() -> usize {
    Settings::default().budget
}

/// A request to redesign a trial.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RedesignTrial {
    /// A trial file, a registry record, an NCT number, a protocol as PDF, Word or text, or a file
    /// of many records.
    trial: Input,
    /// The failure to redesign for; by default the one that is stated, or else the likeliest.
    #[arg(long, value_name = "KIND")]
    failure: Option<Failure>,
    /// A drug's label, as SPL XML or openFDA's JSON, beside those in the store. Repeat it for each.
    #[arg(long, value_name = "FILE")]
    #[serde(default)]
    label: Vec<Input>,
    /// The trial's real amendment or successor, to compare the edits with.
    #[arg(long, value_name = "TRIAL")]
    successor: Option<Input>,
    /// Fetch the drugs' labels from openFDA, and search PubMed for their harms. This sends the
    /// names of the drugs.
    #[arg(long, conflicts_with = "offline")]
    #[serde(default)]
    online: bool,
    /// The most candidates that the search scores.
    #[arg(long, value_name = "N", default_value_t = usual_budget())]
    #[serde(default = "usual_budget")]
    budget: usize,
    /// Recommended edits to leave out, by their numbers in the same run's report. Repeat that run
    /// with --no-memory or --memory-at.
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[serde(default)]
    reject: Vec<usize>,
    /// Neither recall earlier redesigns from the store, nor add this one.
    #[arg(long)]
    #[serde(default)]
    no_memory: bool,
    /// Recall only the first N redesigns. An earlier result's `memory.at` repeats that run.
    #[arg(long, value_name = "N", conflicts_with = "no_memory")]
    memory_at: Option<u32>,
    /// A risk-model.bin from `registry train`, in place of the default model.
    #[arg(long, value_name = "FILE")]
    risk_model: Option<PathBuf>,
    /// The seed of the search and of its random control.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    lookup: Lookup,
    #[command(flatten)]
    #[serde(default)]
    model: equipoise_llm::Settings,
}

/// The redesign of one trial; or, for many, the counts. Their redesigns are the lines of
/// redesigns.jsonl.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Redesigned {
    One(Box<Redesign>),
    Many(batch::Counts),
}

/// A record as the trial file of a trial that is yet to run.
fn fresh_file(record: &Record) -> Result<String, Problem> {
    let Registration { nct_id, sites, countries, .. } = record.registration.clone();
    let registration = Registration { nct_id, sites, countries, ..Registration::default() };
    Record { description: record.description.clone(), registration, ..Record::default() }
        .trial_file()
}

impl RedesignTrial {
    fn settings(&self) -> Settings {
        Settings {
            failure: self.failure,
            budget: self.budget,
            rejected: self.reject.clone(),
            seed: self.seed,
            ..Settings::default()
        }
    }

    fn successor(&self, context: &Context) -> Result<Option<Record>, Error> {
        let Some(input) = &self.successor else { return Ok(None) };
        let cause = format!("{} holds more than one record", input.name());
        let reading = AnyTrial::of(input, &Lookup { id: None, ..self.lookup.clone() }, context)?;
        Ok(Some(
            reading.ok_or_else(|| Problem::new("--successor", cause, "Give one trial."))?.record,
        ))
    }

    fn one(
        &self,
        reading: AnyTrial,
        model: &Model,
        context: &Context,
    ) -> Result<Answer<Redesigned>, Error> {
        let client = context.model_within(ALLOWANCE, &self.model)?;
        let (record, successor) = (&reading.record, self.successor(context)?);
        let (mut warnings, mut articles) = (Vec::new(), Vec::new());
        let mut shelf = Shelf::open(self, context, &mut warnings)?;
        if self.online {
            warnings.extend(shelf.fetch(record, context).err().map(|own| own.to_string()));
            match online::harms(record, context) {
                Ok(found) => articles.extend(found.into_iter().flat_map(|own| own.articles)),
                Err(error) => warnings.push(error.to_string()),
            }
        }
        let (dossier, store) = (&reading.dossier(), shelf.store.as_ref());
        let sources =
            equipoise_review::Sources { model, store, today: context.day()?, seed: self.seed };
        let review = &review(dossier, sources)?;
        let file = &match &reading.file {
            Some(own) => seal::unsealed(&own.source.text).to_owned(),
            None => fresh_file(record)?,
        };
        let (labels, memory) = shelf.recall(record)?;
        let sources =
            Sources { model, labels: &labels, articles: &articles, memory: memory.as_ref() };
        let tools = &mut desk::Operations {
            store: self.lookup.store.as_deref(),
            online: self.online,
            context,
        };
        let goes_on = &|done, total| context.asking(done, total);
        let adviser = client.as_ref().map(|client| Adviser { client, tools, goes_on });
        let case = Case { dossier, review, file, successor: successor.as_ref() };
        let (mut result, episode) = redesign(&case, sources, adviser, &self.settings())?;
        if context.watcher().cancelled() {
            return Err(Error::Cancelled);
        }
        warnings.extend(shelf.remember(&[episode]));
        warnings.extend(shelf.unused(&result));
        let mut endpoints = dossier.trial.iter().flat_map(|own| &own.endpoints);
        warnings.extend(endpoints.find_map(|own| own.prediction.as_ref()).map(|own| {
            format!(
                "The redesigned file names {}, which it looks for from its own folder.",
                own.path
            )
        }));
        result.warnings.extend(review.warnings.iter().cloned().chain(warnings));

        let redline = equipoise_views::redesign::redline(record, &result);
        let files = vec![
            File {
                editable: true,
                ..File::new("redesigned.toml", seal::sealed(&result.trial_file))
            },
            File::new("redline.html", redline.to_html()),
            File::new("redline.docx", redline.to_word().map_err(Error::failed)?),
        ];
        let shown = Shown::Report(equipoise_views::redesign::report(record, &result));
        let inputs = self.successor.iter().chain([&self.trial]).filter_map(Input::path).collect();
        Ok(Answer {
            source: reading.file.map(|own| own.source),
            seed: Some(self.seed),
            warnings: result.warnings.clone(),
            files,
            inputs,
            ..Answer::new(Redesigned::One(Box::new(result)), shown)
        })
    }
}

impl Request for RedesignTrial {
    const NAME: &'static str = "redesign";
    const SUMMARY: &'static str = "Find safe edits that make a trial likelier to succeed";
    type Result = Redesigned;

    fn answer(self, context: &Context) -> Result<Answer<Redesigned>, Error> {
        if !(1..=LARGEST_BUDGET).contains(&self.budget) {
            let mend = format!("Give a number from 1 to {LARGEST_BUDGET}.");
            return Err(Problem::new("--budget", "this is out of range", mend).into());
        }
        if !self.reject.is_empty() && !self.no_memory && self.memory_at.is_none() {
            let mend = "Add --no-memory, or --memory-at with the earlier result's `memory.at`.";
            return Err(Problem::new(
                "--reject",
                "the memory has grown since that run, so its edits may differ",
                mend,
            )
            .into());
        }
        let model = context.risk_model(self.risk_model.as_deref())?;
        match AnyTrial::of(&self.trial, &self.lookup, context)? {
            Some(reading) => self.one(reading, &model, context),
            None => self.many(&model, context),
        }
    }
}
