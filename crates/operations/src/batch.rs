//! A file of many records, answered with one line for each.

use crate::input::Input;
use crate::record_input::Rejections;
use crate::response::result_line;
use crate::{Context, Error};
use equipoise_records::Record;
use equipoise_registry::import::Rejection;
use equipoise_trial::Problem;
use serde::Serialize;

/// The line for a record that could not be read.
#[derive(Serialize)]
struct Failed<'a> {
    nct_id: &'a Option<String>,
    error: &'a Rejection,
}

/// The lines, and the bad records. `work` gives a result and a summary of it, and `take` gets each
/// summary in the file's order.
pub fn lines<R: Serialize, S: Send>(
    operation: &'static str,
    input: &Input,
    context: &Context,
    work: impl Fn(&Record) -> Result<(R, S), Error> + Sync,
    mut take: impl FnMut(S),
) -> Result<(Vec<u8>, Rejections), Error> {
    let line = |record: Record| {
        let done = work(&record).and_then(|own| Ok((result_line(operation, own.0)?, own.1)));
        done.map_err(|error| {
            let problem = Problem::value(error.to_string(), "Try it alone, with --id.");
            Rejection::new(record.id().to_owned(), problem).of(record.registration.nct_id)
        })
    };
    let (mut lines, mut rejections) = (Vec::new(), Rejections::default());
    input.each_trial(context, line, |outcome| match outcome.flatten() {
        Ok((line, summary)) => {
            lines.extend(line);
            take(summary);
        }
        Err(error) => {
            let failed = Failed { nct_id: &error.nct_id, error: &error };
            lines.extend(result_line(operation, failed).unwrap_or_default());
            rejections.add(error);
        }
    })?;
    Ok((lines, rejections))
}
