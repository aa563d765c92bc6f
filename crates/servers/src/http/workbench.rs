//! The workbench's pages and examples, which are embedded as they are written.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
use equipoise_operations::EXAMPLES;

macro_rules! embedded {
    ($($name:literal)*) => {
        [$(($name, include_bytes!(concat!("../../workbench/", $name)).as_slice()),)*]
    };
}

const FILES: &[(&str, &[u8])] = &embedded! {
    "index.html" "style.css" "icon.svg" "main.js" "api.js" "dom.js" "parts.js" "chart.js"
        "pages/design.js" "pages/design-form.js" "pages/design-results.js" "pages/evidence.js" "pages/overlay.js"
        "pages/dose.js" "pages/analyse.js" "pages/review.js"
};

fn kind(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

pub fn routes() -> Router {
    let own = Router::new().route("/workbench/toml", post(super::toml_form::edit));
    let pages = FILES.iter().map(|own| (format!("/{}", own.0), own.1));
    let examples = EXAMPLES.iter().map(|own| (format!("/examples/{}", own.name), own.bytes));
    pages.chain(examples).fold(own, |routes, (name, bytes)| {
        let reply = ([(CONTENT_TYPE, kind(&name))], bytes);
        routes.route(name.trim_end_matches("index.html"), get(async move || reply))
    })
}
