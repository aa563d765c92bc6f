//! The kinds of agent, and one agent's attempt at one task.

use super::model::{Kit, Model};
use super::sandbox::Sandbox;
use super::{Limits, answer, process};
use crate::folder::{Attempt, RunFile, put};
use crate::suite::{Files, Play, Suite};
use crate::{Error, Folder};
use equipoise_llm::{Client, Tool, Usage};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::{Problem, nearest};
use itertools::{Itertools, chain};
use serde_json::Value;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const MODELS: [(&str, Kit); 4] = [
    ("model", Kit { code: false, operations: false }),
    ("model+code", Kit { code: true, operations: false }),
    ("model+equipoise", Kit { code: false, operations: true }),
    ("model+code+equipoise", Kit { code: true, operations: true }),
];

/// The product's operations.
pub trait Desk: Sync {
    fn tool(&self, operation: &str) -> Option<Tool>;

    /// Runs an operation that can read only within `folder`.
    fn call(&self, folder: &Path, operation: &str, request: Value) -> Result<Value, String>;
}

/// The operations, at the folder that holds an agent's copy of its task.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub desk: &'a dyn Desk,
    pub folder: &'a Path,
}

impl Bench<'_> {
    pub fn call(&self, operation: &str, request: Value) -> Result<Value, String> {
        self.desk.call(self.folder, operation, request)
    }
}

enum Kind {
    Builtin,
    Baseline,
    Command(Vec<String>),
    Model(Box<Client>, Kit),
}

pub struct Agent<'a> {
    name: String,
    kind: Kind,
    desk: &'a dyn Desk,
    sandbox: Option<Sandbox>,
}

/// One turn's surroundings.
pub struct Turn<'a> {
    pub suite: &'a dyn Suite,
    pub files: &'a Files,
    pub bench: Bench<'a>,
    pub sandbox: Option<&'a Sandbox>,
    pub repeat: u32,
    pub deadline: Instant,
    pub watcher: &'a dyn Watcher,
}

pub fn slug(text: &str) -> String {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|own| !own.is_empty());
    words.join("-").chars().take(60).collect()
}

fn command(line: &str, known: &[&str]) -> Result<Vec<String>, Problem> {
    let unread =
        || Problem::new("--agent", "this command cannot be split into words", "Close its quotes.");
    let mut words = shlex::split(line).filter(|own| !own.is_empty()).ok_or_else(unread)?;
    let program = which::which(&words[0]).map_err(|_| {
        let mend = match nearest(line, known) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("Give a command that can be run, or one of `{}`.", known.join("`, `")),
        };
        Problem::new("--agent", format!("`{}` is no agent and no program", words[0]), mend)
    })?;
    words[0] = program.to_string_lossy().into_owned();
    Ok(words)
}

impl<'a> Agent<'a> {
    pub fn is_model(name: &str) -> bool {
        MODELS.iter().any(|own| own.0 == name)
    }

    pub fn named(
        name: &str,
        folder: &Folder,
        client: Option<Client>,
        desk: &'a dyn Desk,
    ) -> Result<Self, Problem> {
        let baselines = folder.manifest.suite.suite().baselines();
        let kind = match MODELS.into_iter().find(|own| own.0 == name) {
            Some((_, kit)) => {
                let lacks = || {
                    Problem::new(
                        "--model",
                        "no model is named",
                        "Add --model NAME and --model-url URL.",
                    )
                };
                Kind::Model(client.ok_or_else(lacks)?.into(), kit)
            }
            None if name == "builtin" => Kind::Builtin,
            None if baselines.contains(&name) => Kind::Baseline,
            None => {
                let known = chain!(["builtin"], baselines.iter().copied(), MODELS.map(|own| own.0));
                Kind::Command(command(name, &known.collect_vec())?)
            }
        };
        Ok(Self { name: name.to_owned(), kind, desk, sandbox: None })
    }

    /// Finds the sandbox, if this agent runs anything. Gives a warning if it is to go without.
    pub(super) fn confine(
        &mut self,
        folder: &Folder,
        opts_out: bool,
    ) -> Result<Option<String>, Error> {
        let writes_code = matches!(self.kind, Kind::Model(_, Kit { code: true, .. }));
        if !writes_code && !matches!(self.kind, Kind::Command(_)) {
            return Ok(None);
        }
        let found = if opts_out {
            Err("--no-sandbox was given".to_owned())
        } else {
            Sandbox::find(folder.secrets()?)
        };
        match found {
            Ok(sandbox) => self.sandbox = Some(sandbox),
            Err(why) if writes_code && !opts_out => {
                let mend = "Install bubblewrap, or accept the risk with --no-sandbox.";
                return Err(Problem::new(
                    "--agent",
                    format!("a model's code needs a sandbox, and {why}"),
                    mend,
                )
                .into());
            }
            Err(why) => return Ok(Some(format!("The agent could have read the keys, as {why}."))),
        }
        Ok(None)
    }

    fn client(&self) -> Option<&Client> {
        if let Kind::Model(client, _) = &self.kind { Some(client) } else { None }
    }

    pub(super) fn resume(&self, spent: &Usage) {
        self.client().into_iter().for_each(|own| own.resume(spent));
    }

    pub(super) fn run_name(&self) -> String {
        let checksum = crc32fast::hash(self.name.as_bytes());
        match &self.kind {
            Kind::Command(words) => {
                let last = words.last().and_then(|own| Path::new(own).file_name());
                let last = last.unwrap_or_default().to_string_lossy();
                slug(&format!("{last:.30}-{:04x}", checksum & 0xffff))
            }
            Kind::Model(client, _) => slug(&format!("{}-{}", self.name, client.usage().name)),
            _ => self.name.clone(),
        }
    }

    pub(super) fn run_file(&self, folder: &Folder, limits: &Limits) -> RunFile {
        RunFile {
            agent: self.name.clone(),
            model: self.client().map(|own| own.usage().name),
            time_limit: limits.time_limit,
            is_sandboxed: self.sandbox.is_some(),
            fingerprint: folder.manifest.fingerprint,
            repeats: limits.repeats,
        }
    }

    fn answer(&self, turn: &Turn, attempt: &mut Attempt) -> Result<Value, String> {
        let words = match &self.kind {
            Kind::Builtin => return turn.suite.builtin(turn.files, turn.bench),
            Kind::Baseline => return turn.suite.baseline(&self.name, turn.files),
            Kind::Model(client, kit) => return Model { client, kit: *kit }.answer(turn, attempt),
            Kind::Command(words) => words,
        };
        let mut command =
            turn.sandbox.map_or_else(|| Command::new(&words[0]), |own| own.for_command(&words[0]));
        command
            .args(&words[1..])
            .arg(turn.bench.folder)
            .env("EQUIPOISE_REPEAT", turn.repeat.to_string());
        let ended = process::run(&mut command, turn.deadline, turn.watcher);
        attempt.log("output", process::clipped(&ended.output));
        attempt.log("errors", process::clipped(&ended.errors));
        if let Some(fault) = ended.fault {
            let last = ended.errors.lines().rfind(|own| !own.trim().is_empty());
            return Err(format!(
                "it {fault}{}",
                last.map(|own| format!(": {own:.200}")).unwrap_or_default()
            ));
        }
        let answer = answer::last_object(&ended.output).ok_or("it printed no JSON object")?;
        answer::reported_usage(&answer).iter().for_each(|own| attempt.spend(own));
        Ok(answer)
    }

    pub(super) fn attempt(
        &self,
        folder: &Folder,
        (task, repeat): (usize, u32),
        time_limit: f64,
        watcher: &dyn Watcher,
    ) -> Result<Attempt, Error> {
        let (suite, start) = (folder.manifest.suite.suite(), Instant::now());
        let copy = tempfile::Builder::new().prefix("task").tempdir().map_err(Error::failed)?;
        let (bench, mut attempt) =
            (Bench { desk: self.desk, folder: copy.path() }, Attempt::default());
        let (key, mut files, mut next) =
            (&folder.key(task)?, Files::default(), Some(folder.files(task)?));
        while let Some(new) = next.take() {
            let placed =
                new.0.iter().try_for_each(|(name, bytes)| put(&copy.path().join(name), bytes));
            if placed.is_err() && !attempt.answers.is_empty() {
                attempt.failure = Some("it damaged its folder".to_owned());
                break;
            }
            placed?;
            files.0.extend(new.0);
            let deadline = Instant::now() + Duration::from_secs_f64(time_limit);
            let sandbox = self.sandbox.as_ref();
            let turn = Turn { suite, files: &files, bench, sandbox, repeat, deadline, watcher };
            match self.answer(&turn, &mut attempt) {
                Ok(answer) => {
                    attempt.answers.push(answer);
                    next = suite.next_turn(Play { key, repeat, answers: &attempt.answers })?;
                }
                Err(failure) => attempt.failure = Some(failure),
            }
        }
        attempt.is_interrupted |= attempt.failure.is_some() && watcher.cancelled();
        Ok(Attempt { seconds: start.elapsed().as_secs_f64(), ..attempt })
    }
}
