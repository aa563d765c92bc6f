//! Design, simulate and monitor clinical trials.
//!
//! Each capability is an operation with a JSON request and a JSON result. [`operations`] lists
//! them with their schemas, [`call`] runs one, and [`run`] is the whole command line.

mod cli;

pub use equipoise_operations::{Context, Error, File, InputFault, Operation, Response, Watcher};

use std::ffi::OsString;

/// Every operation.
///
/// ```
/// assert!(equipoise::operations().iter().any(|operation| operation.name() == "design"));
/// ```
pub fn operations() -> &'static [Operation] {
    equipoise_operations::operations()
}

/// Runs the operation called `name`. The request's keys are its command's arguments and flags.
///
/// ```
/// use equipoise::{Context, call};
/// use serde_json::json;
///
/// let template = call("init", json!({ "template": "simon" }), &Context::default())?;
/// let request = json!({ "trial": { "text": template.result()["text"] } });
/// let design = call("design", request, &Context::default())?;
/// assert_eq!(design.result()["patients"], 43);
/// # Ok::<(), equipoise::Error>(())
/// ```
pub fn call(name: &str, request: serde_json::Value, context: &Context) -> Result<Response, Error> {
    equipoise_operations::find(name)?.call(request, context)
}

/// Runs the command line, whose first argument is the program's name, and returns its exit code:
/// 0 for a result, 2 for bad input, and 1 for anything else.
///
/// ```
/// assert_eq!(equipoise::run(["equipoise", "init", "no-such-template"]), 2);
/// ```
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    cli::run(args.into_iter().map(Into::into).collect())
}
