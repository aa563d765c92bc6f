//! Why a request got no reply.

use std::time::Duration;

/// Why a request got no reply that can be used. Each reads on from the server's name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("answered with status {status}")]
    Status {
        status: u16,
        body: String,
        /// How long the server asked to be left alone.
        retry_after: Option<Duration>,
    },
    /// The request never arrived.
    #[error("cannot be reached: {0}")]
    Unreachable(String),
    #[error("did not answer in time")]
    TimedOut,
    /// The connection failed after the request may have arrived.
    #[error("broke off: {0}")]
    Broken(String),
    #[error("sent a reply of over {0} bytes")]
    TooLarge(u64),
}

/// The message in the body of a refusal, which servers usually send as JSON.
pub fn message_in(body: &str) -> String {
    let json: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(body).to_owned()
}

impl Failure {
    /// Whether the same request may do better later.
    pub(crate) fn is_passing(&self) -> bool {
        match self {
            Self::Status { status, .. } => matches!(status, 408 | 409 | 429 | 500 | 502..),
            Self::Unreachable(_) | Self::TimedOut | Self::Broken(_) => true,
            Self::TooLarge(_) => false,
        }
    }

    /// Whether the server may have done the work all the same. Status 504 and 524 are a gateway's
    /// time-outs.
    pub(crate) fn may_have_been_served(&self) -> bool {
        match self {
            Self::Status { status, .. } => matches!(status, 504 | 524),
            Self::Unreachable(_) => false,
            Self::TimedOut | Self::Broken(_) | Self::TooLarge(_) => true,
        }
    }
}
