//! The `programme` suite, after TrialAgentBench: an agent nominates a candidate from a confounded
//! extract, and then designs, analyses and decides in three phases.
//!
//! Each phase is simulated only when its design is given, so no later data exist to be seen. The
//! grader shares no code with the `programme` crate.

mod agents;
mod course;
mod evidence;
mod grade;
mod make;
mod task;
pub mod world;

use crate::Error;
use crate::generate::Source;
use crate::run::Bench;
use crate::suite::{Files, Grade, Play, Suite};
use course::Course;
use serde_json::Value;

const USUAL_TASKS: usize = 20;

pub(crate) fn source(tasks: Option<usize>, seed: u64) -> Source<'static> {
    let make = Box::new(move |at| make::task(at, seed));
    Source { tasks: tasks.unwrap_or(USUAL_TASKS), make, notes: Vec::new() }
}

pub(crate) struct Programme;

impl Suite for Programme {
    fn headline(&self) -> &'static [&'static str] {
        &["nomination", "timing", "value", "design", "analysis", "action", "safety", "final_call"]
    }

    fn caveat(&self) -> &'static str {
        "These worlds come from a generator of our own, so their scores are not comparable with those \
         that TrialAgentBench published. Value is a share of an all-knowing developer's. The other \
         scores ask only what the evidence supported, in the stages that a run reached."
    }

    fn operations(&self) -> &'static [&'static str] {
        &["programme_nominate", "programme_decide", "analyze", "design"]
    }

    fn baselines(&self) -> &'static [&'static str] {
        &["raw-ranking", "always-advance", "always-stop"]
    }

    fn baseline(&self, name: &str, files: &Files) -> Result<Value, String> {
        agents::scripted(name, files)
    }

    fn builtin(&self, files: &Files, bench: Bench) -> Result<Value, String> {
        agents::builtin(&files.task()?, bench)
    }

    fn next_turn(&self, play: Play) -> Result<Option<Files>, Error> {
        let key = play.key()?;
        make::turn(&key, &Course::of(&key, play.repeat, play.answers), play.answers)
    }

    fn varies_by_repeat(&self) -> bool {
        true
    }

    fn grade(&self, play: Play) -> Result<Grade, Error> {
        let key = play.key()?;
        Ok(grade::grade(&key, &Course::of(&key, play.repeat, play.answers), play.answers))
    }
}
