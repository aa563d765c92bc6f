//! `bench generate`, `bench run` and `bench score`. They keep their own folder up to date as they
//! go, since a run must outlive a kill.

use crate::operation::{Request, remaining_keys};
use crate::response::{Answer, Shown};
use crate::{Context, Error, find};
use equipoise_bench::{Agent, Desk, Folder, Generated, Limits, Recipe, Scored};
use equipoise_llm::{Client, Settings, Tool};
use equipoise_trial::{Problem, Shard};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// A request to write a suite's tasks.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct BenchGenerate {
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    recipe: Recipe,
    /// A new folder for the tasks, their keys and their runs.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Request for BenchGenerate {
    const NAME: &'static str = "bench_generate";
    const SUMMARY: &'static str = "Write a suite's tasks, with their keys apart";
    const READS_ITS_FOLDER: bool = true;
    type Result = Generated;

    fn answer(mut self, context: &Context) -> Result<Answer<Generated>, Error> {
        let out = self
            .out
            .ok_or_else(|| Problem::new("--out", "the tasks need a folder", "Add --out DIR."))?;
        for path in self.recipe.from.iter_mut().chain(&mut self.recipe.excerpts) {
            // Given one of a benchmark's files, a suite reads those beside it too.
            if context.is_file(path) {
                context.locate_tree(&path.with_file_name("."))?;
            }
            *path = context.locate_tree(path)?;
        }
        let generated =
            equipoise_bench::generate(&self.recipe, &context.locate(&out)?, context.watcher())?;
        let generated = Generated { folder: out, ..generated };
        let shown = Shown::Report(equipoise_views::bench::generated(&generated));
        Ok(Answer::new(generated, shown))
    }
}

/// A request to run an agent on a suite, and to score it.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct BenchRun {
    /// The folder that `bench generate` wrote.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// builtin; one of the suite's baselines; model, model+code, model+equipoise or
    /// model+code+equipoise, with --model; or a command, which is given a task's folder and prints
    /// its answer.
    #[arg(long)]
    agent: String,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    limits: Limits,
    #[command(flatten)]
    #[serde(default)]
    model: Settings,
}

/// The operations, each confined to a task's folder.
struct Operations;

impl Desk for Operations {
    fn tool(&self, operation: &str) -> Option<Tool> {
        let own = find(operation).ok()?;
        let (name, description) = (own.name().to_owned(), own.summary().to_owned());
        Some(Tool { name, description, parameters: own.confined_schema() })
    }

    fn call(&self, folder: &Path, operation: &str, request: Value) -> Result<Value, String> {
        let response = Context::default()
            .within_root(folder)
            .and_then(|own| find(operation)?.call(request, &own.alone()));
        response.map(|own| own.result().clone()).map_err(|error| error.to_string())
    }
}

fn scored(result: Scored) -> Answer<Scored> {
    let shown = Shown::Report(equipoise_views::bench::scores(&result));
    Answer { warnings: result.warnings.clone(), ..Answer::new(result, shown) }
}

impl BenchRun {
    fn client(&self, context: &Context) -> Result<Option<Client>, Error> {
        let (limits, own) = (&self.limits, self.model.clone());
        if !Agent::is_model(&self.agent) {
            let stray = Problem::new(
                "--model",
                "this agent has no use for it",
                "Give --agent model, or leave it out.",
            );
            return if own.name.is_some() { Err(stray.into()) } else { Ok(None) };
        }
        let (max_cost, timeout) =
            (limits.max_cost.or(own.max_cost), own.timeout.or(Some(limits.time_limit)));
        context.model(&Settings { max_cost, timeout, ..own })
    }
}

impl Request for BenchRun {
    const NAME: &'static str = "bench_run";
    const SUMMARY: &'static str = "Run an agent on a suite's tasks, and score it";
    const IS_SERVED: bool = false;
    type Result = Scored;

    fn answer(self, context: &Context) -> Result<Answer<Scored>, Error> {
        self.limits.check()?;
        let folder = Folder::open(&self.folder)?;
        let agent = Agent::named(&self.agent, &folder, self.client(context)?, &Operations)?;
        let (name, warnings) =
            equipoise_bench::run(&folder, agent, &self.limits, context.watcher())?;
        let mut result = equipoise_bench::score(&folder, &[name], self.limits.shard)?;
        result.warnings.splice(..0, warnings);
        Ok(scored(result))
    }
}

/// A request to score and compare runs.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct BenchScore {
    /// The folder that `bench generate` wrote, or that of one of its runs.
    #[arg(value_name = "DIR", default_value = ".")]
    #[serde(default = "here")]
    folder: PathBuf,
    /// A run to score; by default all, the latest first. Repeat it for each.
    #[arg(long, value_name = "NAME")]
    #[serde(default)]
    run: Vec<String>,
    /// Score one part of the tasks, such as 2/8.
    #[arg(long, value_name = "PART/PARTS")]
    shard: Option<Shard>,
}

fn here() -> PathBuf {
    ".".into()
}

impl Request for BenchScore {
    const NAME: &'static str = "bench_score";
    const SUMMARY: &'static str = "Score runs beside the trivial baselines, and compare them";
    type Result = Scored;

    fn answer(mut self, context: &Context) -> Result<Answer<Scored>, Error> {
        let (folder, run) = Folder::holding(&self.folder, |own| context.locate_tree(own))?;
        self.run.splice(..0, run);
        Ok(scored(equipoise_bench::score(&folder, &self.run, self.shard)?))
    }
}
