//! A language model as an agent: alone, with a tool that runs code, or with the operations.

use super::agent::Turn;
use super::{answer, process};
use crate::folder::Attempt;
use crate::suite::Files;
use equipoise_llm::{Call, Chat, Client, Error, Message, Reply, Tool, Tools};
use itertools::{Itertools, chain};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::cell::RefCell;
use std::process::Command;
use std::time::Instant;

const SYSTEM: &str = include_str!("system.txt");
const REMINDER: &str =
    "Now give your answer as the JSON object that the task asks for, and nothing else.";
const MOST_REPLIES: usize = 30;
const PREVIEW_ROWS: usize = 5;
/// The parts of a result that are for a report's pictures.
const BULKY: [&str; 8] = [
    "provenance",
    "traces",
    "curves",
    "baseline",
    "trial_file",
    "simulation",
    "null_simulation",
    "description",
];

/// The tools that a model has.
#[derive(Clone, Copy)]
pub struct Kit {
    pub code: bool,
    pub operations: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Language {
    Python,
    R,
    Shell,
}

#[derive(Deserialize, JsonSchema)]
struct Program {
    language: Language,
    code: String,
}

struct Workshop<'a> {
    kit: Kit,
    turn: &'a Turn<'a>,
    attempt: &'a RefCell<&'a mut Attempt>,
}

fn trim(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|key, own| !own.is_null() && !BULKY.contains(&key.as_str()));
            entries.values_mut().for_each(trim);
        }
        Value::Array(items) => items.iter_mut().for_each(trim),
        _ => {}
    }
}

impl Workshop<'_> {
    fn run_code(&self, Program { language, code }: Program) -> Result<String, String> {
        let (program, file) = match language {
            Language::Python => ("python3", "code.py"),
            Language::R => ("Rscript", "code.R"),
            Language::Shell => ("sh", "code.sh"),
        };
        let folder = self.turn.bench.folder;
        crate::folder::put(&folder.join(file), code.as_bytes()).map_err(|own| own.to_string())?;
        let mut command = self
            .turn
            .sandbox
            .map_or_else(|| Command::new(program), |own| own.for_code(program, folder));
        let ended = process::run(
            command.arg(file).current_dir(folder),
            self.turn.deadline,
            self.turn.watcher,
        );
        let fault = ended.fault.map(|own| format!("The program {own}."));
        Ok(chain([ended.output, ended.errors], fault).filter(|own| !own.is_empty()).join("\n"))
    }
}

impl Tools for Workshop<'_> {
    fn offered(&self) -> Vec<Tool> {
        let does = "Runs a whole program in the task's folder, and gives what it prints. It has no network.";
        let code = self.kit.code.then(|| Tool::of::<Program>("run_code", does));
        let operations = self.turn.suite.operations().iter().filter(|_| self.kit.operations);
        chain(code, operations.filter_map(|own| self.turn.bench.desk.tool(own))).collect()
    }

    fn run(&mut self, call: &Call) -> Result<String, String> {
        let result = match call.name.as_str() {
            "run_code" => Program::deserialize(&call.arguments)
                .map_err(|own| own.to_string())
                .and_then(|own| self.run_code(own)),
            operation => {
                self.turn.bench.call(operation, call.arguments.clone()).map(|mut result| {
                    trim(&mut result);
                    result.to_string()
                })
            }
        };
        let result = result.map(|own| process::clipped(&own));
        self.attempt
            .borrow_mut()
            .log("tool", result.clone().unwrap_or_else(|own| format!("Error: {own}")));
        result
    }
}

fn preview(files: &Files, name: &str) -> Option<String> {
    let table = files.table(name).ok()?;
    let row = |row| table.columns().iter().map(|own| own.text(row).unwrap_or_default()).join(",");
    let header = table.columns().iter().map(|own| own.name()).join(",");
    let rows = (0..table.rows().min(PREVIEW_ROWS)).map(row).join("\n");
    Some(format!("{} rows, which begin:\n{header}\n{rows}", table.rows()))
}

/// The task's documents, the start of each table, and last the question.
fn briefing(files: &Files) -> String {
    let shown =
        files.0.iter().sorted_by_key(|own| own.0 == "prompt.md").filter_map(|(name, bytes)| {
            let text = match name.rsplit('.').next() {
                Some("md") => String::from_utf8_lossy(bytes).into_owned(),
                Some("parquet") => preview(files, name)?,
                _ => return None,
            };
            Some(format!("=== {name} ===\n{}", text.trim()))
        });
    shown.collect_vec().join("\n\n")
}

pub struct Model<'a> {
    pub client: &'a Client,
    pub kit: Kit,
}

impl Model<'_> {
    pub fn answer(&self, turn: &Turn, attempt: &mut Attempt) -> Result<Value, String> {
        // Without the number, a repeat would be answered from the cache.
        let mut chat =
            Chat::new(format!("{SYSTEM}This is attempt {}.", turn.repeat), briefing(turn.files));
        attempt.log("task", briefing(turn.files));
        let attempt = &RefCell::new(attempt);
        let is_in_time = || Instant::now() < turn.deadline && !turn.watcher.cancelled();
        let mut watch = |reply: &Reply, usage| {
            let mut attempt = attempt.borrow_mut();
            attempt.spend(&usage);
            attempt.log("model", &reply.text);
            reply
                .calls
                .iter()
                .for_each(|own| attempt.log("call", format!("{} {}", own.name, own.arguments)));
            is_in_time()
        };
        let tools = &mut Workshop { kit: self.kit, turn, attempt };
        for _ in 0..2 {
            let text = match self.client.act_watched(chat.clone(), tools, MOST_REPLIES, &mut watch)
            {
                Ok(outcome) => outcome.answer,
                Err(_) if !is_in_time() => return Err("it ran out of time".to_owned()),
                Err(error) => {
                    attempt.borrow_mut().is_interrupted = !matches!(error, Error::Reply { .. });
                    return Err(error.to_string());
                }
            };
            if let Some(answer) = answer::last_object(&text) {
                return Ok(answer);
            }
            let text = if text.trim().is_empty() { "…".to_owned() } else { text };
            chat.messages.extend([
                Message::Model(Reply { text, calls: Vec::new() }),
                Message::User(REMINDER.into()),
            ]);
        }
        Err("its replies hold no JSON object".to_owned())
    }
}
