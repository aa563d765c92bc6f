//! `schema`.

use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A request for the trial file's JSON Schema.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Schema {}

/// A JSON Schema.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FileSchema {
    /// The schema of the trial file.
    schema: Value,
}

/// The schema, in draft 7, which is the one that TOML editors read.
fn schema() -> Value {
    SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<equipoise_trial::Trial>()
        .to_value()
}

/// The schema as a file, to lie beside a trial file.
pub fn schema_file() -> File {
    File::new("trial.schema.json", format!("{:#}\n", schema()))
}

impl Request for Schema {
    const NAME: &'static str = "schema";
    const SUMMARY: &'static str =
        "Print the trial file's JSON Schema, for completion and checks in an editor";
    type Result = FileSchema;

    fn answer(self, _: &Context) -> Result<Answer<FileSchema>, Error> {
        let shown = Shown::Verbatim(format!("{:#}\n", schema()));
        Ok(Answer {
            files: vec![schema_file()],
            ..Answer::new(FileSchema { schema: schema() }, shown)
        })
    }
}
