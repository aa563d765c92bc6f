//! Each typed result as a `Document`, and a design as an R script.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. A view words and lays
//! out numbers that it is given; it holds no statistics.

mod analysis;
pub mod bench;
mod design;
pub mod dose;
mod evidence;
mod monitoring;
pub mod programme;
mod r_script;
pub mod redesign;
pub mod registry;
mod review;
mod simulation;
mod verification;
mod words;

pub use analysis::analysis;
pub use design::design;
pub use evidence::{digitised, draft, extraction, prediction, reconstruction};
pub use monitoring::monitoring;
pub use r_script::r_script;
pub use review::{review, reviews};
pub use simulation::simulation;
pub use verification::verification;
