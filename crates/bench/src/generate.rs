//! Writes a suite's tasks and their keys.

use crate::folder::{Manifest, Staging};
use crate::suite::Task;
use crate::suites::{analysis, atlas, dose, programme};
use crate::{Error, SuiteName};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_numerics::random::Random;
use equipoise_trial::Problem;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MOST_TASKS: usize = 100_000;

/// What to generate.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    suite: SuiteName,
    /// The tasks: by default 400 for analysis, and 20 for programme. For dose and atlas, a random
    /// sample of so many trials or items, in place of all.
    #[arg(long, value_name = "N")]
    pub tasks: Option<usize>,
    /// By default a secret seed is drawn, and kept with the keys.
    #[arg(long)]
    seed: Option<u64>,
    /// For dose and atlas: the folder of your copy of the benchmark, or one of its files.
    #[arg(long, value_name = "PATH")]
    pub from: Option<PathBuf>,
    /// For dose: the prompt conditions; B to E by default, and A too with excerpts.
    #[arg(long, value_name = "LETTER", value_delimiter = ',', ignore_case = true)]
    #[serde(default)]
    pub conditions: Vec<dose::Condition>,
    /// For dose: a folder of protocol excerpts, each named like NCT01234567.txt.
    #[arg(long, value_name = "DIR")]
    pub excerpts: Option<PathBuf>,
    /// For dose and atlas: leave in what is known to give the answers away, as the papers did.
    #[arg(long)]
    #[serde(default)]
    pub keep_leaks: bool,
}

/// A suite that was written. Its seed is with its keys, and in no result.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Generated {
    pub suite: SuiteName,
    pub folder: PathBuf,
    pub tasks: usize,
    /// The trivial agents that `bench run` takes for this suite.
    pub baselines: Vec<String>,
    pub notes: Vec<String>,
}

/// A suite's tasks, each made when it is asked for.
pub struct Source<'a> {
    pub tasks: usize,
    pub make: Box<dyn Fn(usize) -> Result<Task, Error> + Sync + 'a>,
    /// What was masked or left out.
    pub notes: Vec<String>,
}

impl Recipe {
    fn check(&self) -> Result<(), Problem> {
        let is_loaded = matches!(self.suite, SuiteName::Dose | SuiteName::Atlas);
        let is_dose = self.suite == SuiteName::Dose;
        let stray = [
            ("--from", self.from.is_some() && !is_loaded),
            ("--keep-leaks", self.keep_leaks && !is_loaded),
            ("--conditions", !self.conditions.is_empty() && !is_dose),
            ("--excerpts", self.excerpts.is_some() && !is_dose),
        ];
        if let Some((flag, _)) = stray.into_iter().find(|own| own.1) {
            let cause = format!("the {} suite has no use for this", self.suite.name());
            return Err(Problem::new(flag, cause, "Leave it out."));
        } else if self.tasks.is_some_and(|own| !(1..=MOST_TASKS).contains(&own)) {
            let mend = format!("Give a number from 1 to {MOST_TASKS}.");
            return Err(Problem::new("--tasks", "this is out of range", mend));
        }
        Ok(())
    }
}

pub fn generate(recipe: &Recipe, out: &Path, watcher: &dyn Watcher) -> Result<Generated, Error> {
    recipe.check()?;
    // JSON readers keep 53 bits of a number.
    let drawn = || getrandom::u64().map(|own| own >> 11).map_err(Error::failed);
    let seed = recipe.seed.map_or_else(drawn, Ok)?;
    let Source { tasks, make, notes } = match recipe.suite {
        SuiteName::Analysis => analysis::source(recipe.tasks, seed),
        SuiteName::Programme => programme::source(recipe.tasks, seed),
        SuiteName::Dose => dose::source(recipe, seed)?,
        SuiteName::Atlas => atlas::source(recipe, seed)?,
    };
    let staging = Staging::new(out)?;
    watcher.begin(tasks as u64);
    watcher.count_in("tasks");
    // A task's name must tell nothing of it.
    let order = Random::new(seed, u64::MAX).shuffled(0..tasks);
    let sums = order.into_par_iter().enumerate().map(|(name, at)| {
        watcher.advance(1);
        if watcher.cancelled() { Err(Error::Cancelled) } else { staging.add(name, &make(at)?) }
    });
    let fingerprint = sums.try_reduce(|| 0, |a, b| Ok(a ^ b))?;
    let suite = recipe.suite;
    staging.finish(&Manifest { suite, tasks, fingerprint, notes: notes.clone() }, seed)?;
    let baselines = suite.suite().baselines().iter().map(|&own| own.to_owned()).collect();
    Ok(Generated { suite, folder: out.to_owned(), tasks, baselines, notes })
}
