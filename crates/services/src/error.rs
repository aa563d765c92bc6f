//! Why a service gave no answer.

use crate::Service;
use equipoise_http::Failure;
use equipoise_trial::Problem;

/// Why a service gave no answer. Each message ends with what to do.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can mend it.
    #[error("{0}")]
    Input(#[from] Problem),
    #[error("{} {failure}. {}", .service.name(), .service.offline_way())]
    NoNetwork { service: Service, failure: Failure },
    #[error("{} answered with status {status}{}. {}", .service.name(), said(.body), advice(*.service, *.status))]
    Refused { service: Service, status: u16, body: String },
    #[error("{} sent a reply that cannot be used: {cause}. Try again later.", .service.name())]
    Odd { service: Service, cause: String },
}

/// The service's own message, in short.
fn said(body: &str) -> String {
    let message: String = equipoise_http::message_in(body).trim().chars().take(200).collect();
    if message.is_empty() || message.starts_with('<') {
        String::new()
    } else {
        format!(": {message}")
    }
}

fn advice(service: Service, status: u16) -> String {
    match (status, service.key_variable()) {
        (429, Some(key)) => format!("Its limit is used up: wait, or set {key} for a higher one."),
        (401 | 403, Some(key)) => format!("Check {key}."),
        (400, _) => "Check the query.".to_owned(),
        _ => format!("Try again later. {}", service.offline_way()),
    }
}

impl Error {
    pub(crate) fn of(service: Service, failure: Failure) -> Self {
        match failure {
            Failure::Status { status, body, .. } => Self::Refused { service, status, body },
            Failure::TooLarge(_) => Self::Odd { service, cause: format!("it {failure}") },
            _ => Self::NoNetwork { service, failure },
        }
    }
}
