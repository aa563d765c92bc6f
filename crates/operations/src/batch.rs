//! A file of many records, answered with one line for each.

use crate::envelope::{Provenance, enveloped, result_schema};
use crate::input::Input;
use crate::record_input::Rejections;
use crate::{Context, Error};
use equipoise_records::Record;
use equipoise_registry::import::Rejection;
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub const REVIEWS: &str = "reviews.jsonl";
pub const REDESIGNS: &str = "redesigns.jsonl";

/// Whether a file of this name holds the lines of a batch.
pub fn is_its_file(name: &str) -> bool {
    [REVIEWS, REDESIGNS].contains(&name)
}

/// The line for a record that could not be read.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RejectedRecord")]
struct Failed<'a> {
    nct_id: &'a Option<String>,
    error: &'a Rejection,
}

/// The JSON Schema of that line.
pub fn rejection_schema() -> Value {
    result_schema::<Failed<'_>>()
}

fn line_of(result: impl Serialize, operation: &'static str, seed: u64) -> Result<String, Error> {
    Ok(format!("{}\n", enveloped(result, &[], Provenance::new(operation, Some(seed), None))?))
}

/// The lines, and the bad records. `work` gives a result and a summary of it, and `take` gets each
/// summary in the file's order.
pub fn lines<R: Serialize, S: Send>(
    operation: &'static str,
    seed: u64,
    input: &Input,
    context: &Context,
    work: impl Fn(&Record) -> Result<(R, S), Error> + Sync,
    mut take: impl FnMut(S),
) -> Result<(String, Rejections), Error> {
    let line = |record: Record| {
        let done = work(&record).and_then(|own| Ok((line_of(own.0, operation, seed)?, own.1)));
        done.map_err(|error| {
            let problem = Problem::value(error.to_string(), "Try it alone, with --id.");
            Rejection::new(record.id().to_owned(), problem).of(record.registration.nct_id)
        })
    };
    let (mut lines, mut rejections) = (String::new(), Rejections::default());
    input.each_trial(context, line, |outcome| match outcome.flatten() {
        Ok((line, summary)) => {
            lines += &line;
            take(summary);
        }
        Err(error) => {
            let failed = Failed { nct_id: &error.nct_id, error: &error };
            lines += &line_of(failed, operation, seed).unwrap_or_default();
            rejections.add(error);
        }
    })?;
    Ok((lines, rejections))
}
