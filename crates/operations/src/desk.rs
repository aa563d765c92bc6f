//! The operations, as a language model's tools. A tool takes words, never a path.

use crate::{Context, Error, find};
use equipoise_llm::{Call, Client, Tool, Tools};
use equipoise_registry::Store;
use equipoise_review::team::{Desk, Specialist, TeamReport, convene};
use equipoise_review::{Dossier, Review};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

const MOST_LESSONS: u32 = 5;
const LONGEST_RESULT: usize = 2000;

/// Each tool's user, its name, and what it does.
const TOOLS: [(Specialist, &str, &str); 7] = [
    (
        Specialist::CompetingTrials,
        "search_trials",
        "Finds registered trials that have all of these words.",
    ),
    (Specialist::CompetingTrials, "get_trial", "Gives the trial with this NCT number."),
    (Specialist::Literature, "search_pubmed", "Finds articles in PubMed."),
    (
        Specialist::Literature,
        "search_labels",
        "Finds the sections of drug labels that have all of these words.",
    ),
    (
        Specialist::RegulatoryPrecedent,
        "search_letters",
        "Finds passages of FDA's Complete Response Letters.",
    ),
    (
        Specialist::RegulatoryPrecedent,
        "search_labels",
        "Finds the sections of drug labels that have all of these words.",
    ),
    (
        Specialist::Statistics,
        "design",
        "Sizes a trial, or gives its power, from TOML such as:\nformat = 1\n\
         arm = [{ name = 'C', role = 'control' }, { name = 'E', role = 'experimental' }]\n\
         accrual = { patients = 600, duration = '24 months' }\n[[endpoint]]\nname = 'OS'\n\
         type = 'time-to-event'\nalpha_one_sided = 0.025\npower = 0.9\ncontrol_median = '12 months'\n\
         hazard_ratio = 0.75",
    ),
];

#[derive(Deserialize, JsonSchema)]
struct Words {
    text: String,
}

pub struct Operations<'a> {
    pub store: Option<&'a Path>,
    pub online: bool,
    pub context: &'a Context,
}

/// The keys of a result that tell a specialist nothing, or only what it asked.
const IDLE: [&str; 9] = [
    "format",
    "provenance",
    "store",
    "snippet",
    "sensitivity",
    "simulation",
    "null_simulation",
    "words",
    "query",
];

/// A result's values as plain lines, so that they can be quoted. A design's words may be the
/// model's own, and are left out so that it cannot cite itself.
fn flattened(key: &str, value: &Value, is_design: bool, lines: &mut String) {
    let mut inner = |key: &str, own: &Value| flattened(key, own, is_design, lines);
    match value {
        _ if IDLE.contains(&key) || (key == "criteria" && !value.is_string()) => {}
        Value::Null => {}
        Value::Object(entries) => entries.iter().for_each(|(key, own)| inner(key, own)),
        Value::Array(items) => items.iter().for_each(|own| inner(key, own)),
        Value::String(_) if is_design && !matches!(key, "scale" | "type") => {}
        Value::String(text) => *lines += &format!("{key}: {text}\n"),
        other => *lines += &format!("{key}: {other}\n"),
    }
}

impl Desk for Operations<'_> {
    fn tools(&self, specialist: Specialist) -> Vec<Tool> {
        let own = TOOLS
            .iter()
            .filter(|own| own.0 == specialist && (self.online || own.1 != "search_pubmed"));
        own.map(|(_, name, does)| Tool::of::<Words>(name, does)).collect()
    }

    fn run(&self, call: &Call) -> Result<String, String> {
        let Words { text } =
            serde_json::from_value(call.arguments.clone()).map_err(|error| error.to_string())?;
        let search = |shelf: &str| {
            (
                "registry_search",
                json!({ "words": text, "in": shelf, "limit": 4, "store": self.store }),
            )
        };
        let is_number = equipoise_records::nct_number(&text).is_some();
        let (operation, request) = match call.name.as_str() {
            "search_trials" => search("trials"),
            "search_letters" => search("letters"),
            "search_labels" => search("labels"),
            "search_pubmed" => ("registry_pubmed", json!({ "words": text, "limit": 3 })),
            "get_trial" if is_number => (
                "registry_show",
                json!({ "record": { "text": text }, "store": self.store, "offline": !self.online }),
            ),
            "get_trial" => return Err("give NCT and eight digits".to_owned()),
            _ => {
                let trial =
                    equipoise_trial::Trial::read(&equipoise_trial::Source::new("trial", &text));
                let trial = trial.map_err(|error| Error::from(error).to_string())?;
                if trial.endpoints.iter().any(|own| own.prediction.is_some()) {
                    return Err("a trial may name no file here".to_owned());
                }
                ("design", json!({ "trial": { "text": text }, "trials": 1000 }))
            }
        };
        let response = find(operation).and_then(|own| own.call(request, self.context));
        let mut lines = String::new();
        flattened(
            "",
            response.map_err(|error| error.to_string())?.result(),
            operation == "design",
            &mut lines,
        );
        Ok(lines)
    }

    fn goes_on(&self, done: usize, total: usize) -> bool {
        self.context.asking(done, total)
    }
}

/// A redesign's analyzer has the tools of the specialists in trials and in the literature.
impl Tools for Operations<'_> {
    fn offered(&self) -> Vec<Tool> {
        [Specialist::CompetingTrials, Specialist::Literature].map(|own| self.tools(own)).concat()
    }

    fn run(&mut self, call: &Call) -> Result<String, String> {
        let mut text = Desk::run(self, call)?;
        text.truncate(text.floor_char_boundary(LONGEST_RESULT));
        Ok(text)
    }
}

impl Operations<'_> {
    /// Runs the team, with the lessons in `memory`, and adds what it learnt.
    pub fn convene(
        &self,
        dossier: &Dossier,
        review: &Review,
        client: &Client,
        memory: Option<&mut Store>,
    ) -> Result<TeamReport, Error> {
        let topic = dossier.record.description.conditions.join(" ");
        let recalled =
            memory.as_ref().map(|store| store.lessons(&topic, MOST_LESSONS)).transpose()?;
        let letters = review.findings.iter().filter_map(|finding| {
            let letter = finding.precedents.first().filter(|own| own.is_known)?;
            Some(format!("{}. FDA wrote in {}: \"{}\"", finding.title, letter.source, letter.quote))
        });
        let lessons =
            recalled.into_iter().flatten().chain(letters.take(MOST_LESSONS as usize)).collect();
        let report = convene(dossier, review, lessons, client, self);
        if self.context.watcher().cancelled() {
            return Err(Error::Cancelled);
        }
        memory.map(|store| store.learn(&topic, &report.learnt())).transpose()?;
        Ok(report)
    }
}
