//! What the command line, the servers and Python need beyond the public interface. The `equipoise`
//! crate exports none of this, so it may change.

use crate::response::Shown;
use crate::{Context, Error, File, InputFault, Operation, Response, folder};
use clap::{ArgMatches, Command};
use equipoise_trial::Problem;
use serde_json::Value;
use std::ops::Range;
use std::path::Path;

pub use crate::batch::{is_its_file as is_batch_file, rejection_schema};
pub use crate::context::Asker;

/// An operation's subcommand.
pub fn command(operation: &Operation) -> Command {
    let word = operation.name.split_once('_').map_or(operation.name, |words| words.1);
    (operation.arguments)(Command::new(word)).about(operation.summary).long_about(None)
}

/// Runs what [`command`] parsed.
pub fn call_with(
    operation: &Operation,
    arguments: &ArgMatches,
    context: &Context,
) -> Result<Response, Error> {
    (operation.from_arguments)(arguments, context)
}

/// Whether a server may offer an operation.
pub fn is_served(operation: &Operation) -> bool {
    operation.is_served
}

/// Whether an operation's request has `out` as a key.
pub fn reads_its_folder(operation: &Operation) -> bool {
    operation.reads_its_folder
}

/// The schema of a request, as a server takes it.
pub fn served_schema(operation: &Operation) -> Value {
    let mut schema = operation.request_schema();
    if let Some(Value::Object(keys)) = schema.pointer_mut("/$defs/ModelSettings/properties") {
        keys.retain(|key, _| key == "name");
        schema["$defs"].as_object_mut().and_then(|own| own.shift_remove("Api"));
    }
    schema
}

pub fn has_report(response: &Response) -> bool {
    matches!(response.shown, Shown::Report(_))
}

/// The status with which a command exits after a result.
pub fn exit_status(response: &Response) -> u8 {
    if response.errors().is_empty() { response.has_failed.into() } else { 2 }
}

/// Lets operations put questions to a person.
pub fn with_asker(context: Context, asker: Asker) -> Context {
    context.with_asker(asker)
}

/// Checks that files may be written into a folder.
pub fn check_folder(folder: &Path, context: &Context) -> Result<(), Error> {
    folder::locate(folder, context).map(drop)
}

/// Writes one file.
pub fn save(folder: &Path, name: &str, bytes: &[u8], context: &Context) -> Result<(), Error> {
    folder::Folder::open(folder, context)?.write(&[File::new(name, bytes)])
}

/// Reads a file that was written.
pub fn saved(path: &Path, context: &Context) -> Result<Vec<u8>, Error> {
    Ok(context.read(path, isize::MAX as usize, "Make the request again.")?)
}

/// A fault in one of a door's own arguments.
pub fn bad_argument(name: &str, cause: String, mend: &str) -> Error {
    Problem::new(name, cause, mend).into()
}

/// The name and text of the file at fault, and the bytes at fault.
pub fn excerpt(fault: &InputFault) -> Option<(&str, &str, Range<usize>)> {
    let place = fault.0.place.as_ref()?;
    Some((&place.file, &place.text, place.span.clone()))
}

/// A message with each `--flag-name` as the key `flag_name`.
pub fn with_keys(message: &str) -> String {
    equipoise_trial::wording::without_flags(message, |flag| flag.replace('-', "_"))
}
