//! The `analysis` suite, after TrialAgentBench: a simulated trial goes in, and an estimate and the
//! size of the next trial come out.
//!
//! ```text
//! cells ─> series ─> rows ─┬─ tables, documents ─> files
//!            └─ truth ─────┴─ targets ─> key ─ grade
//! ```

mod agents;
mod cells;
mod documents;
mod grade;
mod make;
pub mod patients;
mod rebuild;
pub mod series;
mod tables;
mod targets;
mod task;
mod truth;

use crate::Error;
use crate::generate::Source;
use crate::run::Bench;
use crate::suite::{Files, Grade, Play, Suite};
use serde_json::Value;

const USUAL_TASKS: usize = 400;

pub(crate) fn source(tasks: Option<usize>, seed: u64) -> Source<'static> {
    let make = Box::new(move |at| make::task(at, seed));
    Source { tasks: tasks.unwrap_or(USUAL_TASKS), make, notes: Vec::new() }
}

pub(crate) struct Analysis;

impl Suite for Analysis {
    fn headline(&self) -> &'static [&'static str] {
        &["method_class", "diagnostics", "data", "number", "coverage", "sample_size"]
    }

    fn caveat(&self) -> &'static str {
        "These tasks come from a generator of our own, so their scores are not comparable with those \
         that TrialAgentBench published. A right method covers the truth about 95% of the time."
    }

    fn operations(&self) -> &'static [&'static str] {
        &["analyze", "design"]
    }

    fn baselines(&self) -> &'static [&'static str] {
        &["always-cox", "always-kaplan-meier"]
    }

    fn baseline(&self, name: &str, files: &Files) -> Result<Value, String> {
        agents::always(name == "always-cox", files)
    }

    fn builtin(&self, files: &Files, bench: Bench) -> Result<Value, String> {
        agents::builtin(files, bench)
    }

    fn grade(&self, play: Play) -> Result<Grade, Error> {
        Ok(grade::grade(&play.key()?, play.answer()))
    }
}
