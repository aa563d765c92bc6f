//! Why a request gave no result, in words for a caller who writes JSON and not flags.

use equipoise_operations::Error;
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

/// A message with each `--flag-name` as the key `flag_name`.
fn with_keys(message: &str) -> String {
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

#[test]
fn a_flag_is_named_as_its_key() {
    assert_eq!(
        with_keys("--time-unit: give --arm, or -- not."),
        "`time_unit`: give `arm`, or -- not."
    );
}
