//! The JSON API and the workbench.

mod api;
mod guard;
mod jobs;
mod openapi;
mod toml_form;
mod workbench;

use crate::fault::{Fault, Kind};
use crate::service::Service;
use crate::{Announce, Listening, failed};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use equipoise_operations::{Error, doors};
use serde_json::json;
use std::sync::Arc;

/// In bytes of JSON. A larger file is uploaded, or put under the root.
pub const LARGEST_REQUEST: usize = 16 << 20;

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let status = match self.kind {
            Kind::Input | Kind::Failed => StatusCode::UNPROCESSABLE_ENTITY,
            Kind::Cancelled => StatusCode::CONFLICT,
            Kind::NotFound => StatusCode::NOT_FOUND,
            Kind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Kind::Busy => StatusCode::TOO_MANY_REQUESTS,
            Kind::Unauthorised => StatusCode::UNAUTHORIZED,
            Kind::Forbidden => StatusCode::FORBIDDEN,
            Kind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(json!({ "error": self }))).into_response()
    }
}

pub fn routes(service: Arc<Service>) -> Router {
    api::routes(service).merge(workbench::routes())
}

/// Serves until the program is stopped. `start` is the path that is announced.
pub async fn listen(
    routes: Router,
    start: &str,
    listening: &Listening,
    announce: Announce<'_>,
) -> Result<(), Error> {
    let guard = Arc::new(guard::Guard::new(listening)?);
    let listener =
        tokio::net::TcpListener::bind((listening.host, listening.port)).await.map_err(|error| {
            doors::bad_argument(
                "--port",
                format!("cannot listen on port {}: {error}", listening.port),
                "Give another, or 0 for any.",
            )
        })?;
    let note = if guard.has_token() { " (add ?token=… in a browser)" } else { "" };
    announce(&format!(
        "Listening on http://{}{start}{note}",
        listener.local_addr().map_err(failed)?
    ));
    let absent =
        async || Fault::new(Kind::NotFound, "there is no such route", "See /openapi.json.");
    let routes =
        routes.fallback(absent).layer(axum::middleware::from_fn_with_state(guard, guard::check));
    // A reply in two packets would otherwise wait 40 ms for the first to be acknowledged.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, routes).await.map_err(failed)
}
