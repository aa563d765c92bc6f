//! The trial file: one statement of a trial, which every command reads.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. This crate checks each
//! value alone (its unit, its range, its key). Whether the values make a trial is for the command
//! that uses them, which reports a [`Problem`] that [`Source::locate`] turns into a line.
//!
//! ```
//! use equipoise_trial::{Source, Trial};
//! let source = Source::new("trial.toml", "format = 1\n[accrual]\nduration = \"2 years\"");
//! let trial = Trial::read(&source).unwrap();
//! assert_eq!(trial.accrual.duration.unwrap().0, 24.0);
//! ```

mod file;
pub mod names;
pub mod prior;
mod problem;
mod quantity;
mod shard;
mod slips;
mod source;
pub mod stored;
pub mod wording;

pub use file::*;
pub use names::name_key;
pub use problem::{InputError, Place, Problem, nearest};
pub use quantity::*;
pub use shard::Shard;
pub use source::Source;
