//! The review of many records, with one line for each.

use super::Reviewed;
use crate::input::Input;
use crate::record_input::Rejections;
use crate::response::{Answer, File, Shown, result_line};
use crate::{Context, Error};
use equipoise_records::Record;
use equipoise_registry::import::Rejection;
use equipoise_review::{Dossier, Sources, review};
use equipoise_risk::Model;
use equipoise_trial::Problem;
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

/// The line for a record that could not be read.
#[derive(Serialize)]
struct Failed<'a> {
    nct_id: Option<String>,
    error: &'a Rejection,
}

pub fn review_all(
    input: &Input,
    model: &Model,
    seed: u64,
    context: &Context,
) -> Result<Answer<Reviewed>, Error> {
    let today = context.day()?;
    let work = |record: Record| -> Result<_, Error> {
        let mut own =
            review(&Dossier::new(&record, None), Sources { model, store: None, today, seed })?;
        own.checks.iter_mut().for_each(|check| (check.why, check.evidence) = (None, None));
        let rules: Vec<String> = own.findings.iter().map(|finding| finding.rule.clone()).collect();
        Ok((result_line("review", own)?, rules))
    };
    let (mut counts, mut rejections, mut lines) =
        (Counts::default(), Rejections::default(), Vec::new());
    input.each_trial(
        context,
        |record| (record.id().to_owned(), work(record)),
        |outcome| {
            let error = match outcome {
                Ok((_, Ok((line, rules)))) => {
                    counts.reviewed += 1;
                    rules.into_iter().for_each(|rule| *counts.found.entry(rule).or_default() += 1);
                    return lines.extend(line);
                }
                Ok((id, Err(error))) => {
                    let problem = Problem::value(error.to_string(), "Review it alone, with --id.");
                    Rejection::new(id.clone(), problem).of(Some(id))
                }
                Err(rejection) => rejection,
            };
            lines.extend(
                result_line("review", Failed { nct_id: error.nct_id.clone(), error: &error })
                    .unwrap_or_default(),
            );
            rejections.add(error);
        },
    )?;
    counts.rejected = rejections.rejected;
    let shown =
        Shown::Report(equipoise_views::reviews(counts.reviewed, counts.rejected, &counts.found));
    let (errors, files) = (rejections.told(), vec![File::new("reviews.jsonl", lines)]);
    Ok(Answer { errors, files, ..Answer::new(Reviewed::Many(counts), shown) })
}
