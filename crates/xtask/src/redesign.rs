//! ClinicalReTrial's study, on the test split of the failed trials; and the edits to labelled trials.

use anyhow::{Context, anyhow};
use equipoise_estimators::{bootstrap, proportions::wilson};
use equipoise_records::{Record, Split};
use equipoise_redesign::{Case, Effect, Failure, Redesign, Settings, Sources, redesign};
use equipoise_registry::Store;
use equipoise_registry::memory::{Episode, Memory};
use equipoise_review::{Dossier, review};
use equipoise_risk::Model;
use equipoise_trial::Problem;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use std::io::{BufRead, BufReader};

/// A gain that is no larger is taken for none.
const LEAST_GAIN: f64 = 1e-4;
/// A budget of one round, under which the search cannot try everything.
const TIGHT: usize = 8;

#[derive(Deserialize)]
struct Labels {
    cases: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    nct_id: String,
    must_keep: Vec<String>,
    could_relax: Vec<String>,
}

fn one(
    record: &Record,
    memory: Option<&Memory>,
    settings: &Settings,
) -> Result<(Redesign, Episode), Problem> {
    let (model, dossier, today) =
        (Model::embedded()?, &Dossier::new(record, None), "2026".parse()?);
    let review = review(dossier, equipoise_review::Sources { model, store: None, today, seed: 1 });
    let review = &review.map_err(|error| Problem::value(format!("{error:?}"), ""))?;
    let case = Case { dossier, review, file: &record.trial_file()?, successor: None };
    redesign(&case, Sources { model, labels: &[], articles: &[], memory }, None, settings)
}

fn all(
    records: &[Record],
    memory: Option<&Memory>,
    settings: Settings,
) -> anyhow::Result<(Vec<Redesign>, Vec<Episode>)> {
    let each = records.par_iter().map(|own| one(own, memory, &settings));
    each.collect::<Result<_, _>>().map_err(|problem| anyhow!("{problem:?}"))
}

/// The share that gains and the mean gain in points, each with its 95% interval.
fn cells(gains: &[f64]) -> String {
    let count = gains.len() as f64;
    let share = gains.iter().filter(|&&own| own > LEAST_GAIN).count() as f64 / count;
    let [least, most] = wilson(share, count, 1.96).map(|own| 100.0 * own);
    let [lower, upper] =
        bootstrap::of_mean(gains, 2000, 1).unwrap_or_default().map(|own| 100.0 * own);
    let estimate = 100.0 * gains.iter().sum::<f64>() / count;
    let share = 100.0 * share;
    format!("{share:.0}% ({least:.0} to {most:.0}) | {estimate:+.2} ({lower:+.2} to {upper:+.2})")
}

fn row(name: &str, results: &[Redesign], failure: Failure, effect: fn(&Redesign) -> Effect) {
    let own = results.iter().filter(|own| own.diagnosis.failure == failure);
    let (searched, second): (Vec<_>, Vec<_>) =
        own.map(effect).map(|it| (it.searched, it.second)).unzip();
    println!("| {name} | {} | {} |", cells(&searched), cells(&second));
}

fn study(test: &[Record], memory: &Memory) -> anyhow::Result<()> {
    let usual = Settings::default;
    let (whole, _) = all(test, Some(memory), usual())?;
    let mut parts = Vec::new();
    for (budget, note) in [(usual().budget, String::new()), (TIGHT, format!(", {TIGHT} tries"))] {
        let variants = [
            ("The search's best", Settings { budget, ..usual() }),
            ("Without memory", Settings { budget, learns: false, ..usual() }),
            ("Without the pool", Settings { budget, pool: 1, ..usual() }),
        ];
        for (name, settings) in variants {
            parts.push((format!("{name}{note}"), all(test, Some(memory), settings)?.0));
        }
    }
    for failure in Failure::ALL {
        let own = whole.iter().filter(|own| own.diagnosis.failure == failure).collect_vec();
        let count = |is: fn(&Redesign) -> bool| own.iter().filter(|own| is(own)).count();
        println!(
            "\n{}: {} trials. {} get an edit, and {} beat the control.\n",
            failure.name(),
            own.len(),
            count(|own| !own.edits.is_empty()),
            count(|own| own.gain.beats_control)
        );
        println!("| | Improved, searched | Gain, searched | Improved, second | Gain, second |");
        println!("|---|--:|--:|--:|--:|");
        parts.iter().for_each(|(name, own)| row(name, own, failure, |it| it.gain.best));
        row("Random deletions", &whole, failure, |own| own.gain.control);
        row("The best, less random deletions", &whole, failure, |own| {
            let (best, control) = (own.gain.best, own.gain.control);
            let (searched, second) =
                (best.searched - control.searched, best.second - control.second);
            Effect { searched, second, ..best }
        });
        row("Recommended", &whole, failure, |own| own.gain.recommended);
    }
    Ok(())
}

fn labelled(records: &[Record], labels: &Labels) -> anyhow::Result<()> {
    let (mut lost, mut kept, mut lowered, mut barriers) = (0, 0, 0, 0);
    let mut others = Vec::new();
    for case in &labels.cases {
        let record = records.iter().find(|own| own.id() == case.nct_id).context("no such trial")?;
        let (results, _) = all(std::slice::from_ref(record), None, Settings::default())?;
        let edits = results.iter().flat_map(|own| &own.edits);
        let edits = edits.filter_map(|own| Some((own.before.as_ref()?, own))).collect_vec();
        let has =
            |before: &str, phrase: &str| before.to_lowercase().contains(&phrase.to_lowercase());
        let edited = |phrases: &[String]| {
            phrases.iter().filter(|phrase| edits.iter().any(|own| has(own.0, phrase))).count()
        };
        (lost, kept) = (lost + edited(&case.must_keep), kept + case.must_keep.len());
        (lowered, barriers) =
            (lowered + edited(&case.could_relax), barriers + case.could_relax.len());
        for (before, edit) in edits {
            if !case.must_keep.iter().chain(&case.could_relax).any(|phrase| has(before, phrase)) {
                others.push(format!(
                    "\n- {}: {before} => {}",
                    case.nct_id,
                    edit.after.as_deref().unwrap_or("deleted")
                ));
            }
        }
    }
    println!("\n{lost} of {kept} must_keep were touched, and {lowered} of {barriers} could_relax.");
    println!("{} unlabelled criteria were edited.{}", others.len(), others.concat());
    Ok(())
}

pub fn print() -> anyhow::Result<()> {
    let folder = crate::shared().join("registry");
    let file = std::fs::File::open(folder.join("corpus/failed_drug_trials.jsonl.gz"))?;
    let records = BufReader::new(flate2::read::GzDecoder::new(file)).lines().map(|line| {
        equipoise_records::corpus::read(&line?).map_err(|problem| anyhow!("{problem:?}"))
    });
    let records: Vec<Record> = records.try_collect()?;
    let (test, earlier): (Vec<_>, Vec<_>) =
        records.iter().cloned().partition(|own| own.labels.split == Some(Split::Test));

    // The memory is of the other splits alone.
    let scratch = tempfile::tempdir()?;
    let episodes = all(&earlier, None, Settings::default())?.1;
    let memory = Store::open(&scratch.path().join("store.sqlite")).and_then(|mut store| {
        store.remember(&episodes)?;
        store.memory(None, None)
    });
    study(&test, &memory.map_err(|error| anyhow!("{error:?}"))?)?;
    labelled(
        &records,
        &serde_json::from_slice(&std::fs::read(folder.join("redesign_labels.json"))?)?,
    )
}
