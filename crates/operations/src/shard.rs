//! The file that one shard of a job leaves, and the checks before such files are merged.

use crate::Error;
use crate::response::{Answer, File, Shown};
use equipoise_trial::{Problem, Shard};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One part of a job, for `merge`.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Part {
    shard: Shard,
    job: Job,
    /// What it computed, in a form that only this version reads.
    pieces: Value,
}

/// What all the parts of a job have in common.
#[derive(Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "ShardedJob")]
pub struct Job {
    pub operation: String,
    version: String,
    /// The request, without its `shard`.
    request: Value,
    /// The SHA-256 of what its input held.
    input: String,
}

pub fn sha256(bytes: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    digest.as_ref().iter().map(|own| format!("{own:02x}")).collect()
}

fn damaged(cause: impl ToString) -> Problem {
    Problem::value(format!("a shard is damaged: {}", cause.to_string()), "Run it again.")
}

impl Job {
    pub fn new(operation: &str, request: Value, input: &[u8]) -> Self {
        Self { operation: operation.into(), version: VERSION.into(), request, input: sha256(input) }
    }

    pub fn request<R: DeserializeOwned>(&self) -> Result<R, Problem> {
        R::deserialize(&self.request).map_err(damaged)
    }

    /// Refuses an input that is not the one that the shards were of.
    pub fn check(&self, name: &str, input: &[u8]) -> Result<(), Problem> {
        let changed = || {
            Problem::value(
                format!("{name} has changed since the shards were run"),
                "Restore it, or run them again.",
            )
        };
        (self.input == sha256(input)).then_some(()).ok_or_else(changed)
    }

    /// The answer to a request for one shard. `result` makes it the operation's own type.
    pub fn answer<R>(
        self,
        shard: Shard,
        pieces: impl Serialize,
        result: fn(Part) -> R,
    ) -> Result<Answer<R>, Error> {
        let pieces = serde_json::to_value(pieces).map_err(Error::failed)?;
        let (part, Shard { part: number, of }) = (Part { shard, job: self, pieces }, shard);
        let mut stored = json!(part);
        stored["format"] = FORMAT.into();
        let files = vec![File::new(format!("shard-{number}-of-{of}.json"), stored.to_string())];
        let text =
            format!("Shard {number} of {of} is done. --out keeps it for `equipoise merge`.\n");
        Ok(Answer { files, ..Answer::new(result(part), Shown::Verbatim(text)) })
    }
}

/// Every part of one job, in order.
pub struct Parts {
    pub job: Job,
    pieces: Vec<Value>,
}

impl Parts {
    /// Each part comes with the name of its file.
    pub fn of(mut all: Vec<(String, Part)>) -> Result<Self, Problem> {
        all.sort_by_key(|own| own.1.shard.part);
        let none = || {
            Problem::new(
                "shards",
                "there is no shard here",
                "Give the files that --shard wrote, or their folder.",
            )
        };
        let (name, first) = all.first().ok_or_else(none)?;
        let (job, of) = (first.job.clone(), first.shard.of);
        if let Some((other, _)) = all.iter().find(|own| own.1.job != job || own.1.shard.of != of) {
            let mend = "Merge only shards with the same input, flags, version and number of parts.";
            return Err(Problem::value(format!("{name} and {other} are of different jobs"), mend));
        } else if job.version != VERSION {
            let cause = format!("{name} is from version {}, and this is {VERSION}", job.version);
            return Err(Problem::value(cause, "Merge with that version, or run the shards again."));
        }
        // A shard that was run twice gave the same both times.
        all.dedup_by_key(|own| own.1.shard.part);
        let is_there =
            |part: &u32| all.get(*part as usize - 1).is_some_and(|own| own.1.shard.part == *part);
        match (1..=of).find(|own| !is_there(own)) {
            Some(part) => Err(Problem::value(
                format!("shard {part} of {of} is missing"),
                format!("Run it with --shard {part}/{of}."),
            )),
            None => Ok(Self { job, pieces: all.into_iter().map(|own| own.1.pieces).collect() }),
        }
    }

    pub fn pieces<P: DeserializeOwned>(&self) -> Result<Vec<P>, Problem> {
        let each: Result<Vec<Vec<P>>, _> = self.pieces.iter().map(Vec::deserialize).collect();
        Ok(each.map_err(damaged)?.into_iter().flatten().collect())
    }
}
