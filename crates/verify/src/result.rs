//! What a verification found.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The reference cases, each beside what this build gives.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Verification {
    /// The cases in which every value is within its tolerance.
    pub passed: usize,
    /// The other cases.
    pub failed: usize,
    /// The operating system and the processor.
    pub platform: String,
    /// The day of the check, in UTC.
    pub date: String,
    /// The file of the cases; `null` for those that come with the program.
    pub cases_file: Option<String>,
    /// The only kinds that were asked for; empty if all were.
    pub kinds: Vec<String>,
    pub methods: Vec<CheckedMethod>,
    pub cases: Vec<CheckedCase>,
}

/// The cases of one kind.
#[derive(Debug, Serialize, JsonSchema)]
pub struct CheckedMethod {
    pub kind: String,
    /// The method, in words.
    pub method: &'static str,
    /// Where its expected values come from.
    pub sources: Vec<String>,
    pub passed: usize,
    pub failed: usize,
}

/// One case.
#[derive(Debug, Serialize, JsonSchema)]
pub struct CheckedCase {
    pub id: String,
    pub kind: String,
    /// Where the expected values come from.
    pub source: String,
    /// Whether every value holds.
    pub holds: bool,
    /// Why nothing could be compared.
    pub error: Option<String>,
    pub input: Value,
    pub values: Vec<CheckedValue>,
}

/// One value of a case: a number, a word, a list, or `null` for none.
#[derive(Debug, Serialize, JsonSchema)]
pub struct CheckedValue {
    pub key: String,
    pub expected: Value,
    pub actual: Value,
    /// Absolute. One number covers a whole list.
    pub tolerance: Value,
    /// Whether it is within that.
    pub holds: bool,
}
