//! The analyzer: why a trial fails, and what each of its criteria is for.

pub mod barrier;
mod diagnosis;
mod lines;

pub use diagnosis::diagnose;
pub use lines::{Kind, Line, lines};
