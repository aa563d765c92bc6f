//! Why an operation gave no result.

use equipoise_report::printable;
use equipoise_trial::{InputError, Problem};
use std::ops::Range;

/// Why an operation gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is at fault, and the caller can mend it.
    #[error("{0}. {mend}", mend = .0.mend())]
    Input(InputFault),
    /// The context's watcher asked for the work to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// Anything else.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    /// A fault in one of a door's own arguments. This is no part of the public interface.
    #[doc(hidden)]
    pub fn in_argument(name: &str, cause: String, mend: &str) -> Self {
        Problem::new(name, cause, mend).into()
    }
}

/// A fault in an input. It displays as its file, line, key and cause.
#[derive(Debug)]
pub struct InputFault(InputError);

impl std::fmt::Display for InputFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(self.0.to_string()))
    }
}

impl InputFault {
    /// How to mend it.
    pub fn mend(&self) -> String {
        printable(&self.0.problem.mend)
    }

    /// The line of the file, counted from 1, if the fault is in one.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// That file's name and text, and the bytes at fault.
    pub fn excerpt(&self) -> Option<(&str, &str, Range<usize>)> {
        self.0
            .place
            .as_ref()
            .map(|place| (place.file.as_str(), place.text.as_str(), place.span.clone()))
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::Input(InputFault(error))
    }
}

impl From<equipoise_llm::Error> for Error {
    fn from(error: equipoise_llm::Error) -> Self {
        match error {
            equipoise_llm::Error::Setting { place, cause, mend } => {
                Problem::new(place, cause, mend).into()
            }
            other => Self::Failed(printable(other.to_string())),
        }
    }
}

impl From<equipoise_services::Error> for Error {
    fn from(error: equipoise_services::Error) -> Self {
        match error {
            equipoise_services::Error::Input(problem) => problem.into(),
            other => Self::Failed(printable(other.to_string())),
        }
    }
}

impl From<equipoise_registry::Error> for Error {
    fn from(error: equipoise_registry::Error) -> Self {
        match error {
            equipoise_registry::Error::Input(problem) => problem.into(),
            equipoise_registry::Error::Service(error) => error.into(),
            equipoise_registry::Error::Failed(cause) => Self::Failed(printable(cause)),
            equipoise_registry::Error::Cancelled => Self::Cancelled,
        }
    }
}

impl From<equipoise_bench::Error> for Error {
    fn from(error: equipoise_bench::Error) -> Self {
        match error {
            equipoise_bench::Error::Input(problem) => problem.into(),
            equipoise_bench::Error::Failed(cause) => Self::Failed(printable(cause)),
            equipoise_bench::Error::Cancelled => Self::Cancelled,
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        InputError::from(problem).into()
    }
}

/// A message with each `--flag-name` as the key `flag_name`. This is no part of the public
/// interface.
#[doc(hidden)]
pub fn with_keys(message: &str) -> String {
    let word = |word: &str| {
        let Some(flag) = word.strip_prefix("--").filter(|own| own.starts_with(char::is_alphabetic))
        else {
            return word.to_owned();
        };
        let end = flag.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(flag.len());
        format!("`{}`{}", flag[..end].replace('-', "_"), &flag[end..])
    };
    message.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_flag_is_named_as_its_key() {
    assert_eq!(
        with_keys("--time-unit: give --arm, or -- not."),
        "`time_unit`: give `arm`, or -- not."
    );
}
