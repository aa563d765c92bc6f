//! `merge`.

use super::review::{self, Counts};
use super::{ReviewTrial, Simulate};
use crate::input::{Input, one_or_more};
use crate::operation::Request;
use crate::response::Answer;
use crate::shard::{FORMAT, Part, Parts};
use crate::{Context, Error};
use equipoise_design::Simulation;
use equipoise_trial::{Problem, stored};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_FILES: usize = 100_000;

/// A request to put a job's shards together.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    /// The files that `simulate --shard` or `review --shard` wrote, or folders that hold them.
    #[arg(required = true)]
    #[serde(deserialize_with = "one_or_more")]
    shards: Vec<Input>,
}

/// What the job gives when it is run whole.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Merged {
    Simulation(Simulation),
    Reviews(Counts),
}

fn read(input: &Input, context: &Context) -> Result<(String, Part), Problem> {
    let (name, bytes) = input.bytes("a shard", context)?;
    let part = stored::read_json(&name, &bytes, FORMAT, |cause| {
        Problem::value(format!("{name} is no shard: {cause}"), "Give a file that --shard wrote.")
    })?;
    Ok((name, part))
}

impl Request for Merge {
    const NAME: &'static str = "merge";
    const SUMMARY: &'static str =
        "Put the shards of a simulation or of a batch of reviews together";
    type Result = Merged;

    fn answer(self, context: &Context) -> Result<Answer<Merged>, Error> {
        let mut all = Vec::new();
        for input in self.shards {
            let Some(folder) = input.path().filter(|own| context.is_dir(own)) else {
                all.push(read(&input, context)?);
                continue;
            };
            for file in context.within(&folder, MOST_FILES)? {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                if name.starts_with("shard-") && name.ends_with(".json") {
                    all.push(read(&Input::Path(folder.join(&file)), context)?);
                }
            }
        }
        let parts = &Parts::of(all)?;
        match &*parts.job.operation {
            Simulate::NAME => {
                Ok(Simulate::merged(parts, context)?.of(Simulate::NAME, Merged::Simulation))
            }
            ReviewTrial::NAME => {
                Ok(review::merged(parts, context)?.of(ReviewTrial::NAME, Merged::Reviews))
            }
            other => {
                Err(Problem::value(format!("`{other}` has no shards"), "Run them again.").into())
            }
        }
    }
}
