//! Sizing, boundaries, simulation and monitoring of phase II and III trials.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! A trial file is read into a brief, and the brief is solved into a [`Plan`]. The plan's power
//! comes from the law of its test statistics, and the simulator checks it patient by patient.
//!
//! ```
//! use equipoise_trial::{Source, Trial};
//! let text = r#"
//!     format = 1
//!     arm = [{ name = "A", role = "control" }, { name = "B", role = "experimental" }]
//!     [[endpoint]]
//!     name = "Response"
//!     type = "binary"
//!     alpha_one_sided = 0.025
//!     power = 0.9
//!     control_rate = "30%"
//!     experimental_rate = "45%"
//! "#;
//! let trial = Trial::read(&Source::new("trial.toml", text)).unwrap();
//! assert_eq!(equipoise_design::plan(&trial).unwrap().arm_sizes(), [217, 217]);
//! ```

mod assurance;
mod comparison;
mod design;
mod law;
pub mod limits;
pub mod model;
pub mod monitor;
mod plan;
mod power;
mod read;
pub mod result;
mod rules;
mod scenarios;
pub mod schedule;
mod sensitivity;
pub mod sequential;
mod shards;
pub mod simulation;
pub mod single_arm;
mod sizing;
mod summary;
mod warnings;

pub use design::{Basis, Design, design, exact_plan, plan};
pub use plan::{Plan, Unknown};
pub use power::Precision;
pub use scenarios::{Simulation, Study, simulate};
pub use shards::{Piece, merge_parts, simulate_part};

use equipoise_numerics::monte_carlo::Cancelled;
use equipoise_trial::Problem;

/// Why there is no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] Problem),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
