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
    /// A command that reads it, in which FILE stands for its name.
    command: &'static str,
    #[serde(skip)]
    pub bytes: &'static [u8],
}

pub static EXAMPLES: &[Example] = embedded! {
    "nsclc.toml": "design FILE",
    "keynote-189.toml": "design FILE",
    "examine.toml": "design FILE",
    "gefitinib.toml": "design FILE",
    "first-line-lung.toml": "evidence predict FILE",
    "simulated-figure.pdf": "evidence digitize FILE",
    "simulated-curves.csv": "evidence reconstruct FILE --patients Zorbinib=240 --patients Placebo=240",
    "simulated-at-risk.csv": "evidence reconstruct simulated-curves.csv --at-risk FILE",
    "invented-paper.xml": "evidence extract FILE",
    "invented-protocol.md": "review FILE",
    "invented-records.jsonl": "registry import FILE",
    "invented-log.csv": "dose next --design boin --target 0.3 --doses 5 --log FILE",
    "simulated-trial.csv": "analyze FILE --arm arm --control placebo --time months --event died",
    "programme.toml": "programme nominate FILE simulated-extract.csv",
    "simulated-extract.csv": "columns FILE",
    "simulated-phase-1.csv": "columns FILE",
    "simulated-phase-2.csv": "columns FILE",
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
            .map(|own| format!("equipoise {}\n", own.command.replace("FILE", own.name)))
            .collect();
        let files =
            EXAMPLES.iter().map(|own| File { editable: true, ..File::new(own.name, own.bytes) });
        Ok(Answer {
            files: files.collect(),
            ..Answer::new(ExampleList { examples: EXAMPLES }, Shown::Verbatim(text))
        })
    }
}
