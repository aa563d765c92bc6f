//! The review of many records, with one line for each.

use super::Reviewed;
use crate::input::Input;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, batch};
use equipoise_records::Record;
use equipoise_review::{Dossier, Sources, review};
use equipoise_risk::Model;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a batch held.
#[derive(Default, Serialize, JsonSchema)]
pub struct Counts {
    reviewed: u64,
    rejected: u64,
    /// How many trials each rule found a fault in.
    found: BTreeMap<String, u64>,
}

pub fn review_all(
    input: &Input,
    model: &Model,
    seed: u64,
    context: &Context,
) -> Result<Answer<Reviewed>, Error> {
    let today = context.day()?;
    let work = |record: &Record| -> Result<_, Error> {
        let mut own =
            review(&Dossier::new(record, None), Sources { model, store: None, today, seed })?;
        own.checks.iter_mut().for_each(|check| (check.why, check.evidence) = (None, None));
        let rules: Vec<String> = own.findings.iter().map(|finding| finding.rule.clone()).collect();
        Ok((own, rules))
    };
    let mut counts = Counts::default();
    let (lines, rejections) = batch::lines("review", input, context, work, |rules| {
        counts.reviewed += 1;
        rules.into_iter().for_each(|rule| *counts.found.entry(rule).or_default() += 1);
    })?;
    counts.rejected = rejections.rejected;
    let shown =
        Shown::Report(equipoise_views::reviews(counts.reviewed, counts.rejected, &counts.found));
    let (errors, files) = (rejections.told(), vec![File::new("reviews.jsonl", lines)]);
    Ok(Answer { errors, files, ..Answer::new(Reviewed::Many(counts), shown) })
}
