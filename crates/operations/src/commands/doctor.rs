//! `doctor`.

use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::process::Command;

/// A request for the state of the optional parts. Nothing is made, and nothing goes to the network.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Doctor {}

/// What this installation can do.
#[derive(Serialize, JsonSchema)]
pub struct Checkup {
    /// The operating system and the processor.
    platform: String,
    parts: Vec<OptionalPart>,
}

#[derive(Serialize, JsonSchema)]
struct OptionalPart {
    /// ocr, sandbox, model or store.
    name: &'static str,
    needed_for: &'static str,
    present: bool,
    /// What was found, or why it is missing.
    detail: String,
    /// How to get it; `null` if it is present.
    mend: Option<&'static str>,
}

type Found = Result<String, String>;

fn ocr() -> Found {
    let output = Command::new("tesseract").arg("--list-langs").output();
    let output = output.map_err(|error| format!("tesseract cannot be run ({error})"))?;
    match String::from_utf8_lossy(&output.stdout).lines().any(|own| own.trim() == "eng") {
        true => Ok("tesseract, with English".to_owned()),
        false => Err("tesseract has no English data".to_owned()),
    }
}

fn model(context: &Context) -> Found {
    let client = context.model(&Default::default()).map_err(|error| error.to_string())?;
    client
        .map(|own| format!("{}, whose server was not called", own.usage().name))
        .ok_or("none is named".into())
}

fn store(context: &Context) -> Result<Found, Error> {
    let path = context.store_path(None)?;
    if !path.exists() {
        return Ok(Err(format!("there is no {}", path.display())));
    }
    let own = context.store(None)?.contents()?;
    let detail = format!(
        "{} holds {} trials, {} labels and {} letters",
        own.path, own.trials, own.labels, own.letters
    );
    Ok(if [own.trials, own.labels, own.letters] == [0; 3] { Err(detail) } else { Ok(detail) })
}

impl Request for Doctor {
    const NAME: &'static str = "doctor";
    const SUMMARY: &'static str = "Say which optional parts are present, and how to get the others";
    type Result = Checkup;

    fn answer(self, context: &Context) -> Result<Answer<Checkup>, Error> {
        let parts = [
            (
                "ocr",
                "figures that are images",
                ocr(),
                "Install Tesseract: `apt install tesseract-ocr`, `brew install tesseract`, or `winget install tesseract-ocr.tesseract`.",
            ),
            (
                "sandbox",
                "agents' code in `bench run`",
                equipoise_bench::sandbox().map(|()| "bubblewrap works".to_owned()),
                "On Linux, `apt install bubblewrap` and allow user namespaces. Elsewhere, use a Linux virtual machine.",
            ),
            (
                "model",
                "the research team, and wider reading and redesign",
                model(context),
                "Set EQUIPOISE_MODEL and EQUIPOISE_MODEL_URL, and any key in EQUIPOISE_MODEL_KEY.",
            ),
            (
                "store",
                "search, precedents and labels",
                store(context).unwrap_or_else(|error| Err(error.to_string())),
                "Fill it with `equipoise registry import FILE` or `equipoise registry sync`.",
            ),
        ];
        let parts = parts.map(|(name, needed_for, found, mend)| OptionalPart {
            name,
            needed_for,
            present: found.is_ok(),
            mend: found.is_err().then_some(mend),
            detail: equipoise_report::printable(found.unwrap_or_else(|why| why)),
        });
        let platform = equipoise_verify::platform();
        let lines = parts.iter().map(|own| {
            let mend = own.mend.map(|it| format!("{:18}It is for {}. {it}\n", "", own.needed_for));
            let state = if own.present { "present" } else { "missing" };
            format!("{:<9}{state:<9}{}\n{}", own.name, own.detail, mend.unwrap_or_default())
        });
        let text = format!(
            "Equipoise {}, for {platform}\n\n{}",
            env!("CARGO_PKG_VERSION"),
            lines.collect::<String>()
        );
        Ok(Answer::new(Checkup { platform, parts: parts.into() }, Shown::Verbatim(text)))
    }
}
