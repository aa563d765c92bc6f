//! `examples`.

use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! embedded {
    ($($name:literal: $command:literal,)*) => {
        &[$(Example {
            name: $name,
            command: $command,
            bytes: include_bytes!(concat!("../../../../examples/", $name)),
        },)*]
    };
}

/// A file that comes with the program.
#[derive(Serialize, JsonSchema)]
pub struct Example {
    pub name: &'static str,
    /// A command that reads it.
    command: &'static str,
    #[serde(skip)]
    pub bytes: &'static [u8],
}

pub static EXAMPLES: &[Example] = embedded! {
    "nsclc.toml": "design",
    "keynote-189.toml": "design",
    "examine.toml": "design",
    "gefitinib.toml": "design",
    "first-line-lung.toml": "evidence predict",
    "simulated-figure.pdf": "evidence digitize",
    "invented-paper.xml": "evidence extract",
    "invented-protocol.md": "review",
    "simulated-trial.csv": "columns",
};

/// A request for the example files.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Examples {}

/// The examples, which are also the result's files.
#[derive(Serialize, JsonSchema)]
pub struct ExampleList {
    examples: &'static [Example],
}

impl Request for Examples {
    const NAME: &'static str = "examples";
    const SUMMARY: &'static str = "List the example files, which --out writes";
    type Result = ExampleList;

    fn answer(self, _: &Context) -> Result<Answer<ExampleList>, Error> {
        let text = EXAMPLES
            .iter()
            .map(|own| format!("equipoise {} {}\n", own.command, own.name))
            .collect();
        let files =
            EXAMPLES.iter().map(|own| File { editable: true, ..File::new(own.name, own.bytes) });
        Ok(Answer {
            files: files.collect(),
            ..Answer::new(ExampleList { examples: EXAMPLES }, Shown::Verbatim(text))
        })
    }
}
