//! The review of many records, with one line for each.
//!
//! A shard reads every record and reviews its own. Merging reads them again, and looks each up.

use super::{ReviewTrial, Reviewed};
use crate::operation::Request;
use crate::record_input::Rejections;
use crate::response::{Answer, File, Shown};
use crate::shard::{Job, Parts, sha256};
use crate::{Context, Error, batch};
use equipoise_records::Record;
use equipoise_review::{Dossier, Review, Sources, review};
use equipoise_risk::Model;
use equipoise_trial::Shard;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};

/// What a batch held.
#[derive(Default, Serialize, JsonSchema)]
pub struct Counts {
    reviewed: u64,
    #[serde(flatten)]
    rejections: Rejections,
    /// How many trials each rule found a fault in.
    found: BTreeMap<String, u64>,
}

/// A review, and the rules that found a fault.
type Done<R> = (R, Vec<String>);

/// The same for records that are the same.
fn key(record: &Record) -> String {
    sha256(&serde_json::to_vec(record).unwrap_or_default())
}

fn counted<R: Serialize>(
    request: &ReviewTrial,
    context: &Context,
    work: impl Fn(&Record) -> Result<Done<R>, Error> + Sync,
) -> Result<Answer<Counts>, Error> {
    let mut counts = Counts::default();
    let (lines, rejections) =
        batch::lines("review", request.seed, &request.trial, context, work, |rules| {
            counts.reviewed += 1;
            rules.into_iter().for_each(|rule| *counts.found.entry(rule).or_default() += 1);
        })?;
    let shown = Shown::Report(equipoise_views::reviews(
        counts.reviewed,
        rejections.rejected,
        &counts.found,
    ));
    let (errors, files) = (rejections.told(), vec![File::new(batch::REVIEWS, lines)]);
    Ok(Answer { errors, files, ..Answer::new(Counts { rejections, ..counts }, shown) })
}

impl ReviewTrial {
    fn line(
        &self,
        record: &Record,
        model: &Model,
        context: &Context,
    ) -> Result<Done<Review>, Error> {
        let sources = Sources { model, store: None, today: context.day()?, seed: self.seed };
        let mut own = review(&Dossier::new(record, None), sources)?;
        own.checks.iter_mut().for_each(|check| (check.why, check.evidence) = (None, None));
        let rules = own.findings.iter().map(|finding| finding.rule.clone()).collect();
        Ok((own, rules))
    }

    pub(super) fn many(&self, model: &Model, context: &Context) -> Result<Answer<Reviewed>, Error> {
        let answer = counted(self, context, |record| self.line(record, model, context))?;
        Ok(answer.of(Self::NAME, Reviewed::Many))
    }

    pub(super) fn part(
        &self,
        shard: Shard,
        model: &Model,
        context: &Context,
    ) -> Result<Answer<Reviewed>, Error> {
        let work = |record: Record| {
            let key = key(&record);
            let is_own = shard.is_dealt(crc32fast::hash(key.as_bytes()).into());
            // One that fails is tried again, and reported, when the shards are merged.
            (key, is_own.then(|| self.line(&record, model, context).ok()).flatten())
        };
        let (mut keys, mut pieces) = (String::new(), Vec::new());
        self.trial.each_trial(context, work, |outcome| {
            let Ok((key, done)) = outcome else { return };
            keys += &key;
            pieces.extend(done.map(|own| (key, own)));
        })?;
        let request = json!({ "trial": self.trial.as_json()?, "risk_model": self.risk_model.as_ref().map(|own| own.to_string_lossy()), "seed": self.seed });
        Job::new(Self::NAME, request, keys.as_bytes()).answer(shard, pieces, Reviewed::Part)
    }
}

pub fn merged(parts: &Parts, context: &Context) -> Result<Answer<Counts>, Error> {
    let (request, mut keys): (ReviewTrial, _) = (parts.job.request()?, String::new());
    request.trial.each_trial(context, |record| key(&record), |own| keys.extend(own))?;
    parts.job.check(&request.trial.name(), keys.as_bytes())?;
    let known: HashMap<String, Done<Value>> = parts.pieces()?.into_iter().collect();
    let model = context.risk_model(request.risk_model.as_deref())?;
    counted(&request, context, |record| match known.get(&key(record)) {
        Some(done) => Ok(done.clone()),
        None => request.line(record, &model, context).map(|own| (json!(own.0), own.1)),
    })
}
