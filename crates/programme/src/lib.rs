//! Development decisions: which candidate to take forward, and whether to go on after each phase.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! ```text
//! Programme ─┬─ nominate: an observational extract ─> Nomination ─┬─ next_phase ─> trial.toml
//!            └─ decide: each phase's patients ─> Decision ────────┴─ record
//! ```
//!
//! Every estimate is `analysis`'s and every size is `design`'s. This crate holds the rules. A
//! benefit is positive when it is good, and an excess of harm when it is bad.

mod decide;
mod file;
mod next_phase;
mod nominate;
mod outcome;
pub mod record;
mod rule;
mod sides;

pub use decide::{Decision, PhaseResult, Recommendation, Results, decide};
pub use file::{Objective, Programme};
pub use next_phase::NextPhase;
pub use nominate::{Confounding, Nomination, Resampling, Standing, nominate};
pub use outcome::{Effect, Unit};
pub use rule::{Chances, Judgement, Light};
pub use sides::Sides;
