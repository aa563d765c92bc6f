//! `programme nominate` and `programme decide`.

use super::usual_seed;
use crate::input::Input;
use crate::operation::Request;
use crate::reading::Reading;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_analysis::Tables;
use equipoise_programme::record::{self, Entry, Evidence, Record, Stamp};
use equipoise_programme::{
    Decision, NextPhase, Nomination, Programme, Resampling, Results, decide, nominate,
};
use equipoise_trial::{Problem, Source, stored};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

const RECORD: &str = "decisions.json";
const DRAWS: std::ops::RangeInclusive<u64> = 100..=100_000;

const fn usual_draws() -> u64 {
    500
}

/// What both kinds of decision take.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
struct Keeping {
    /// The decisions.json of the decision before. One that is in the --out folder is always read.
    #[arg(long, value_name = "FILE")]
    record: Option<Input>,
    /// Why the programme file has changed since the decision before.
    #[arg(long, value_name = "REASON")]
    amendment: Option<String>,
    /// The size of the next phase, in place of the one that its power needs.
    #[arg(long, value_name = "N")]
    patients: Option<u64>,
    /// Write the report, the record and the next trial's file into this folder.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A programme, with what is known of its earlier decisions.
struct Dossier {
    source: Source,
    programme: Programme,
    record: Record,
    stamp: Stamp,
}

fn read_record(name: &str, bytes: &[u8]) -> Result<Record, Problem> {
    stored::read_json(name, bytes, record::FORMAT, |cause| {
        let mend = "Give the decisions.json of an earlier decision.";
        Problem::value(format!("{name}: {cause}"), mend)
    })
}

/// Whether a record holds every decision of another, to which a second command may have added.
fn extends(new: &[u8], existing: &[u8]) -> bool {
    let both = read_record(RECORD, new).ok().zip(read_record(RECORD, existing).ok());
    both.is_some_and(|(new, old)| old.decisions.iter().all(|own| new.decisions.contains(own)))
}

impl Keeping {
    fn open(&self, programme: &Input, context: &Context) -> Result<Dossier, Error> {
        if self.patients.is_some_and(|own| own < 4) {
            return Err(Problem::new(
                "--patients",
                "this is too few for two arms",
                "Give 4 or more.",
            )
            .into());
        }
        let (source, mut record) =
            (programme.source::<Programme>("programme", context)?, Record::default());
        let there = self
            .out
            .iter()
            .map(|own| own.join(RECORD))
            .find(|own| context.exists(own))
            .map(Input::Path);
        for input in there.iter().chain(&self.record) {
            let new = input
                .bytes("the record", context)
                .and_then(|(name, bytes)| read_record(&name, &bytes))
                .map_err(|own| own.at("--record"))?
                .decisions
                .into_iter()
                .filter(|own| !record.decisions.contains(own));
            record.decisions.extend(new.collect::<Vec<_>>());
        }
        let stamp = Stamp {
            date: context.today().to_string(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            evidence: Vec::new(),
            rules: source.text.clone(),
            amendment: self.amendment.clone().filter(|own| !own.trim().is_empty()),
        };
        Ok(Dossier { programme: Programme::read(&source)?, source, record, stamp })
    }
}

impl Dossier {
    /// Reads some patients, and notes their file among the evidence.
    fn patients(
        &mut self,
        input: &Input,
        role: &str,
        reading: &Reading,
        context: &Context,
    ) -> Result<Tables, Error> {
        let (file, bytes) = input.bytes(role, context)?;
        let table = context.table(&file, &bytes, &reading.options())?;
        self.stamp.evidence.push(Evidence { file, sha256: crate::shard::sha256(&bytes) });
        Ok(Tables::of(table))
    }
}

fn files(decisions: &[Entry], next: Option<&NextPhase>) -> Result<Vec<File>, Error> {
    let record =
        serde_json::to_vec_pretty(&Record { decisions: decisions.to_vec(), ..Record::default() });
    let record =
        File { extends: Some(extends), ..File::new(RECORD, record.map_err(Error::failed)?) };
    let trial = next.map(|own| File {
        editable: true,
        ..File::new("trial.toml", seal::sealed(&own.trial_file))
    });
    Ok([record].into_iter().chain(trial).collect())
}

/// A request to pick a candidate from observational data.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct ProgrammeNominate {
    /// The programme file.
    programme: Input,
    /// The extract, with a row for each patient: CSV, TSV, xlsx, Parquet, XPT, sas7bdat or Dataset-JSON.
    data: Input,
    /// The resamples of the bootstrap.
    #[arg(long, value_name = "N", default_value_t = usual_draws())]
    #[serde(default = "usual_draws")]
    draws: u64,
    /// The seed of the bootstrap.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "crate::operation::remaining_keys")]
    keeping: Keeping,
}

impl Request for ProgrammeNominate {
    const NAME: &'static str = "programme_nominate";
    const SUMMARY: &'static str =
        "Pick the candidate that an observational extract supports, or none";
    const READS_ITS_FOLDER: bool = true;
    type Result = Nomination;

    fn answer(self, context: &Context) -> Result<Answer<Nomination>, Error> {
        if !DRAWS.contains(&self.draws) {
            let mend = format!("Give {} to {}.", DRAWS.start(), DRAWS.end());
            return Err(Problem::new("--draws", "this is out of range", mend).into());
        }
        let mut dossier = self.keeping.open(&self.programme, context)?;
        let tables = dossier.patients(&self.data, "data", &self.reading, context)?;
        let Dossier { source, programme, record, stamp } = dossier;
        let result = nominate(
            &programme,
            &tables,
            Resampling { draws: self.draws, seed: self.seed, watcher: context.watcher() },
            self.keeping.patients,
            record,
            stamp,
        );
        if context.watcher().cancelled() {
            return Err(Error::Cancelled);
        }
        let result = result.map_err(|problem| source.locate(problem))?;
        let shown = Shown::Report(equipoise_views::programme::nomination(&programme, &result));
        Ok(Answer {
            source: Some(source),
            seed: Some(self.seed),
            warnings: result.warnings.clone(),
            files: files(&result.record, result.next_phase.as_ref())?,
            withdrawn: result.next_phase.is_none().then_some("trial.toml").into_iter().collect(),
            ..Answer::new(result, shown)
        })
    }
}

/// A request to decide on a candidate, after the phases so far.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct ProgrammeDecide {
    /// The programme file.
    programme: Input,
    /// The patients of phase 1, as a table.
    #[arg(long, value_name = "FILE")]
    phase1: Option<Input>,
    /// The patients of phase 2.
    #[arg(long, value_name = "FILE")]
    phase2: Option<Input>,
    /// The patients of phase 3.
    #[arg(long, value_name = "FILE")]
    phase3: Option<Input>,
    /// The candidate that was tried; by default the one in the record, or the only one.
    #[arg(long, value_name = "NAME")]
    candidate: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "crate::operation::remaining_keys")]
    keeping: Keeping,
}

impl Request for ProgrammeDecide {
    const NAME: &'static str = "programme_decide";
    const SUMMARY: &'static str =
        "Recommend advance, stop or inconclusive after a phase, and size the next";
    const READS_ITS_FOLDER: bool = true;
    type Result = Decision;

    fn answer(self, context: &Context) -> Result<Answer<Decision>, Error> {
        let mut dossier = self.keeping.open(&self.programme, context)?;
        let mut read = |input: &Option<Input>, role| {
            input
                .as_ref()
                .map(|own| dossier.patients(own, role, &self.reading, context))
                .transpose()
        };
        let phases = &[
            read(&self.phase1, "phase1")?,
            read(&self.phase2, "phase2")?,
            read(&self.phase3, "phase3")?,
        ];
        let Dossier { source, programme, record, stamp } = dossier;
        let results = Results {
            candidate: self.candidate.as_deref(),
            phases,
            patients: self.keeping.patients,
        };
        let result = decide(&programme, &results, record, stamp)
            .map_err(|problem| source.locate(problem))?;
        let shown = Shown::Report(equipoise_views::programme::decision(&programme, &result));
        Ok(Answer {
            source: Some(source),
            warnings: result.warnings.clone(),
            files: files(&result.record, result.next_phase.as_ref())?,
            withdrawn: result.next_phase.is_none().then_some("trial.toml").into_iter().collect(),
            ..Answer::new(result, shown)
        })
    }
}
