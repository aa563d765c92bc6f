//! Why an operation gave no result.

use equipoise_report::printable;
use equipoise_trial::{InputError, Problem};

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
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

/// A fault in an input. It displays as its file, line, key and cause.
#[derive(Debug)]
pub struct InputFault(pub(crate) InputError);

/// A message without the middle of any huge value that it quotes.
fn clipped(mut message: String) -> String {
    const KEPT: usize = 1000;
    if message.len() > 3 * KEPT {
        let [from, to] = [KEPT, message.len() - KEPT].map(|at| message.floor_char_boundary(at));
        message.replace_range(from..to, " ... ");
    }
    printable(message)
}

impl std::fmt::Display for InputFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&clipped(self.0.to_string()))
    }
}

impl InputFault {
    /// How to mend it.
    pub fn mend(&self) -> String {
        clipped(self.0.problem.mend.clone())
    }

    /// The line of the file, counted from 1, if the fault is in one.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }
}

#[doc(hidden)]
impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::Input(InputFault(error))
    }
}

#[doc(hidden)]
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

#[doc(hidden)]
impl From<equipoise_services::Error> for Error {
    fn from(error: equipoise_services::Error) -> Self {
        match error {
            equipoise_services::Error::Input(problem) => problem.into(),
            other => Self::Failed(printable(other.to_string())),
        }
    }
}

#[doc(hidden)]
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

#[doc(hidden)]
impl From<equipoise_bench::Error> for Error {
    fn from(error: equipoise_bench::Error) -> Self {
        match error {
            equipoise_bench::Error::Input(problem) => problem.into(),
            equipoise_bench::Error::Failed(cause) => Self::Failed(printable(cause)),
            equipoise_bench::Error::Cancelled => Self::Cancelled,
        }
    }
}

#[doc(hidden)]
impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        InputError::from(problem).into()
    }
}
