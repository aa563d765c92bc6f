//! Benchmark suites and their runner.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! ```text
//! generate ─> Folder: tasks, keys ─ run ─> attempts ─ score ─> Scored
//! ```
//!
//! An agent is given a copy of a task's files and nothing else. A suite grades its answers from the
//! key alone. This crate reaches the product only through a [`Desk`], as any agent would.

mod folder;
mod generate;
mod run;
mod score;
mod suite;
pub mod suites;

pub use folder::Folder;
pub use generate::{Generated, Recipe, generate};
pub use run::{Agent, Desk, Limits, run, sandbox};
pub use score::*;
pub use suite::SuiteName;

use equipoise_trial::Problem;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] Problem),
    #[error("{0}")]
    Failed(String),
    #[error("the work was cancelled")]
    Cancelled,
}

impl Error {
    fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
