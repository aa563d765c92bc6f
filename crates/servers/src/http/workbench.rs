//! The workbench's pages and examples, which are embedded as they are written.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};

macro_rules! embedded {
    ($($folder:literal as $route:literal: $($name:literal)*;)*) => {
        [$($((concat!($route, $name), include_bytes!(concat!($folder, $name)).as_slice()),)*)*]
    };
}

const FILES: &[(&str, &[u8])] = &embedded! {
    "../../workbench/" as "/": "index.html" "style.css" "icon.svg" "main.js" "api.js" "dom.js" "parts.js" "chart.js"
        "pages/design.js" "pages/design-form.js" "pages/design-results.js" "pages/evidence.js" "pages/overlay.js"
        "pages/dose.js" "pages/analyse.js" "pages/review.js";
    "../../../../examples/" as "/examples/": "simulated-figure.pdf" "simulated-trial.csv" "invented-protocol.md";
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
    FILES.iter().fold(own, |routes, &(name, bytes)| {
        routes.route(
            name.trim_end_matches("index.html"),
            get(async move || ([(CONTENT_TYPE, kind(name))], bytes)),
        )
    })
}
