//! Why a request gave no result, in words for a caller who writes JSON and not flags.

use equipoise_operations::Error;
use equipoise_operations::doors::with_keys;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The request is at fault.
    Input,
    /// The request is sound, but its work gave no result.
    Failed,
    Cancelled,
    NotFound,
    TooLarge,
    Busy,
    Unauthorised,
    Forbidden,
    /// A fault of ours.
    Internal,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub kind: Kind,
    pub message: String,
    pub mend: String,
    /// Of the file at fault, from 1.
    pub line: Option<usize>,
}

impl Fault {
    pub fn new(kind: Kind, message: impl ToString, mend: impl ToString) -> Self {
        Self { kind, message: message.to_string(), mend: mend.to_string(), line: None }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(Kind::Internal, cause, "Report it, with the request.")
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(own) => Self {
                line: own.line(),
                ..Self::new(Kind::Input, with_keys(&own.to_string()), with_keys(&own.mend()))
            },
            Error::Cancelled => Self::new(Kind::Cancelled, &error, ""),
            other => Self::new(Kind::Failed, with_keys(&other.to_string()), ""),
        }
    }
}
