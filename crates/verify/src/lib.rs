//! The reference cases, and the check that this build gives their expected values.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. A case is put to the
//! command that a user would run wherever one gives its values, and otherwise to the function that
//! the command calls. The scripts in `peers/` draw the random cases and ask R for their answers.

mod case;
mod check;
mod kinds;
mod result;

pub use case::{Case, embedded_cases, embedded_data, read_cases};
pub use check::verify;
pub use kinds::{compute, kind_names};
pub use result::{CheckedCase, CheckedMethod, CheckedValue, Verification};

use serde_json::Value;
use std::path::PathBuf;

/// The program that is under test.
pub trait Product: Sync {
    /// The result of an operation.
    fn call(&self, operation: &str, request: Value) -> anyhow::Result<Value>;
    /// The path by which a request names a case's data.
    fn locate(&self, data: &str) -> PathBuf;
    /// The bytes of a case's data.
    fn read(&self, data: &str) -> anyhow::Result<Vec<u8>>;
}

/// The operating system and the processor that this build is for.
pub fn platform() -> String {
    format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH)
}
