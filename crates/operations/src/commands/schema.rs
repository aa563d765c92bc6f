//! `schema`.

use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A kind of file that users keep.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    #[default]
    Trial,
    Evidence,
    Prior,
    Figure,
    Programme,
}

/// A request for a file's JSON Schema.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    /// The kind of file.
    #[arg(value_enum, default_value_t)]
    #[serde(default)]
    file: FileKind,
}

/// A JSON Schema.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FileSchema {
    /// The schema of the file.
    schema: Value,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Trial => "trial",
            Self::Evidence => "evidence",
            Self::Prior => "prior",
            Self::Figure => "figure",
            Self::Programme => "programme",
        }
    }

    /// The schema, in draft 7, which is the one that TOML editors read.
    fn schema(self) -> Value {
        let generator = SchemaSettings::draft07().into_generator();
        let schema = match self {
            Self::Trial => generator.into_root_schema_for::<equipoise_trial::Trial>(),
            Self::Evidence => {
                generator.into_root_schema_for::<equipoise_evidence::file::EvidenceFile>()
            }
            Self::Prior => generator.into_root_schema_for::<equipoise_trial::prior::Prior>(),
            Self::Figure => generator.into_root_schema_for::<equipoise_figures::layout::Layout>(),
            Self::Programme => generator.into_root_schema_for::<equipoise_programme::Programme>(),
        };
        schema.to_value()
    }

    /// The schema as a file, to lie beside one of this kind.
    pub fn schema_file(self) -> File {
        File::new(format!("{}.schema.json", self.name()), format!("{:#}\n", self.schema()))
    }
}

impl Request for Schema {
    const NAME: &'static str = "schema";
    const SUMMARY: &'static str =
        "Print a file's JSON Schema, for completion and checks in an editor";
    type Result = FileSchema;

    fn answer(self, _: &Context) -> Result<Answer<FileSchema>, Error> {
        let schema = self.file.schema();
        let shown = Shown::Verbatim(format!("{schema:#}\n"));
        Ok(Answer {
            files: vec![self.file.schema_file()],
            ..Answer::new(FileSchema { schema }, shown)
        })
    }
}
