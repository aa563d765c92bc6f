//! The runner: gives each task that is not yet done to an agent, and records the attempt.

mod agent;
mod answer;
mod model;
mod process;
mod sandbox;

pub use agent::{Agent, Bench, Desk};
pub use sandbox::sandbox;

use crate::folder::{Attempt, RunFile};
use crate::{Error, Folder};
use equipoise_llm::Usage;
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::{Problem, Shard};
use itertools::iproduct;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::{Mutex, PoisonError};

/// The run stops after so many attempts in a row are interrupted.
const MOST_INTERRUPTED: usize = 5;

/// How much of a suite is run, and within what limits.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The run's folder under runs/; by default it is named after the agent. A run of that name is
    /// resumed.
    #[arg(long)]
    name: Option<String>,
    /// How often each task is attempted.
    #[arg(long, value_name = "N", default_value_t = Limits::default().repeats)]
    repeats: u32,
    /// Run one part of the tasks, such as 2/8.
    #[arg(long, value_name = "PART/PARTS")]
    pub shard: Option<Shard>,
    /// The tasks that are worked on at once; by default one for each thread.
    #[arg(long, value_name = "N")]
    jobs: Option<usize>,
    /// The seconds that a command or a model has for each turn of a task.
    #[arg(long, value_name = "SECONDS")]
    #[arg(default_value_t = Limits::default().time_limit)]
    pub time_limit: f64,
    /// The most that the run may cost, counting what it cost before it was resumed.
    #[arg(long, value_name = "COST")]
    pub max_cost: Option<f64>,
    /// Run a command, or code that a model wrote, with no sandbox: it can then read the keys and
    /// your files, and reach the network.
    #[arg(long)]
    no_sandbox: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let (name, shard, jobs, max_cost) = (None, None, None, None);
        Self { name, repeats: 1, shard, jobs, time_limit: 600.0, max_cost, no_sandbox: false }
    }
}

impl Limits {
    pub fn check(&self) -> Result<(), Problem> {
        let ranges = [
            ("--repeats", f64::from(self.repeats), 1.0, 1000.0),
            ("--jobs", self.jobs.unwrap_or(1) as f64, 1.0, 1024.0),
            ("--time-limit", self.time_limit, 0.01, 86_400.0),
            ("--max-cost", self.max_cost.unwrap_or_default(), 0.0, 1e9),
        ];
        if let Some((flag, _, least, most)) =
            ranges.into_iter().find(|own| !(own.2..=own.3).contains(&own.1))
        {
            return Err(Problem::new(
                flag,
                "this is out of range",
                format!("Use {least} to {most}."),
            ));
        }
        match &self.name {
            Some(name) if name.is_empty() || agent::slug(name) != *name => {
                let mend = "Use up to 60 letters, digits and hyphens.";
                Err(Problem::new("--name", "this is no plain name for a folder", mend))
            }
            _ => Ok(()),
        }
    }
}

/// The work that is left, which the workers share.
#[derive(Default)]
struct Queue {
    /// Each task and repeat, last first, with what an interrupted attempt at it spent.
    waiting: Vec<((usize, u32), Option<Usage>)>,
    spent: Usage,
    interrupted: usize,
    /// Why the run stopped early.
    stop: Option<String>,
}

/// Makes or resumes the run's own file.
fn begin(folder: &Folder, name: &str, new: RunFile) -> Result<u32, Error> {
    let old = folder.run(name)?.unwrap_or(new.clone());
    let repeats = old.repeats.max(new.repeats);
    if (RunFile { repeats: new.repeats, ..old }) != new {
        let cause = format!("the run `{name}` was begun with another agent, time limit or sandbox");
        return Err(Problem::new("--name", cause, "Give this run a name of its own.").into());
    }
    folder.begin(name, &RunFile { repeats, ..new })?;
    Ok(repeats)
}

/// Returns the run's name, and warnings.
pub fn run(
    folder: &Folder,
    mut agent: Agent,
    limits: &Limits,
    watcher: &dyn Watcher,
) -> Result<(String, Vec<String>), Error> {
    let mut warnings = Vec::from_iter(agent.confine(folder, limits.no_sandbox)?);
    let (agent, name) = (&agent, limits.name.clone().unwrap_or_else(|| agent.run_name()));
    let repeats = begin(folder, &name, agent.run_file(folder, limits))?;

    let mut queue = Queue::default();
    for (repeat, task) in iproduct!(1..=repeats, folder.tasks(limits.shard)) {
        let old = folder.attempt(&name, (task, repeat))?;
        old.iter().flat_map(|own| &own.usage).for_each(|own| queue.spent.add(own));
        if old.as_ref().is_none_or(|own| own.is_interrupted) {
            queue.waiting.push(((task, repeat), old.and_then(|own| own.usage)));
        }
    }
    queue.waiting.reverse();
    agent.resume(&queue.spent);
    watcher.begin(queue.waiting.len() as u64);
    watcher.count_in("tasks");

    let queue = Mutex::new(queue);
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || {
        let mut queue = lock();
        let is_spent = limits.max_cost.zip(queue.spent.cost).is_some_and(|(cap, cost)| cost >= cap);
        if is_spent && !queue.waiting.is_empty() {
            queue.stop = Some("it has spent its --max-cost".to_owned());
        }
        if queue.stop.is_some() || watcher.cancelled() { None } else { queue.waiting.pop() }
    };
    let work = || -> Result<(), Error> {
        while let Some((item, earlier)) = next() {
            let mut attempt: Attempt = agent.attempt(folder, item, limits.time_limit, watcher)?;
            let mut queue = lock();
            attempt.usage.iter().for_each(|own| queue.spent.add(own));
            queue.interrupted = if attempt.is_interrupted { queue.interrupted + 1 } else { 0 };
            if queue.interrupted >= MOST_INTERRUPTED {
                queue.stop.clone_from(&attempt.failure);
            }
            drop(queue);
            earlier.iter().for_each(|own| attempt.spend(own));
            folder.record(&name, item, &attempt)?;
            watcher.advance(1);
        }
        Ok(())
    };
    let jobs = limits.jobs.unwrap_or_else(rayon::current_num_threads);
    std::thread::scope(|scope| {
        let halting = || work().inspect_err(|error| lock().stop = Some(error.to_string()));
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(halting)).collect();
        workers
            .into_iter()
            .try_for_each(|own| own.join().map_err(|_| Error::failed("a worker failed"))?)
    })?;
    if watcher.cancelled() {
        return Err(Error::Cancelled);
    }
    let stop = lock().stop.take();
    warnings
        .extend(stop.map(|why| format!("The run stopped early: {}.", why.trim_end_matches('.'))));
    Ok((name, warnings))
}
