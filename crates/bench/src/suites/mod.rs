//! The suites. Each makes or loads its tasks, grades them, and has its own built-in agent.

pub mod analysis;
pub mod atlas;
mod copy;
pub mod dose;
pub mod programme;
