//! Phase I dose finding: the choice of a design, its rules, and its operating characteristics.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. Every design is a
//! `DoseRule` inside a [`Protocol`], and [`conduct`], [`tables`] and [`simulate`] all ask that
//! protocol, so a printed table, a simulated trial and the advice at the bedside cannot disagree.
//!
//! ```
//! use equipoise_dose::{Brief, Protocol, Purpose, conduct};
//! use equipoise_trial::dose::{Design, Dose};
//! let dose: Dose = toml::from_str("doses = 3\ntarget = 0.25")?;
//! let brief = Brief { dose: &dose, table: None, purpose: Purpose::Conduct };
//! let protocol = Protocol::new(Design::Boin, &brief)?;
//! let log = conduct::Log::of_notation("2TTT 1NNN", &protocol.plan)?;
//! assert_eq!(conduct::next(&protocol, &log, false, 1).next_dose, Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod choose;
pub mod conduct;
mod data;
mod designs;
mod estimate;
mod ladder;
pub mod limits;
mod names;
mod patient;
mod plan;
mod protocol;
mod rule;
pub mod simulate;
pub mod tables;

pub use designs::Brief;
pub use designs::efftox::Contour;
pub use designs::own_table::OwnTable;
pub use estimate::Estimate;
pub use plan::{Purpose, doubts};
pub use protocol::{OPTIMUS, Protocol};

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
