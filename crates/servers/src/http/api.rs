//! The routes of the JSON API.

use super::jobs::Jobs;
use super::{LARGEST_REQUEST, openapi};
use crate::fault::{Fault, Kind};
use crate::service::{self, Out, Service, fresh_name, offered, output_folder};
use crate::watch::Waiting;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use equipoise_operations::doors;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokio::sync::Semaphore;

/// In bytes: one upload, and all of a server's together.
pub const LARGEST_UPLOAD: usize = 256 << 20;
const ALL_UPLOADS: usize = 4 << 30;
const UPLOADS_AT_ONCE: usize = 4;

struct Api {
    service: Arc<Service>,
    jobs: Jobs,
    uploaded: AtomicUsize,
    uploading: Semaphore,
}

type Shared = State<Arc<Api>>;
type InPath<T> = Result<Path<T>, PathRejection>;
type InQuery<T> = Result<Query<T>, QueryRejection>;
type Reply = Result<Response, Fault>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Destination {
    out: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Upload {
    name: String,
}

fn misaddressed(cause: impl ToString) -> Fault {
    Fault::new(Kind::Input, cause, "See /openapi.json.")
}

/// A body that says it is too long is refused before any of it is read.
async fn bytes(body: Body, most: usize) -> Result<Bytes, Fault> {
    let mend = "Put the file under the root, and give its path.";
    let too_large = || {
        Fault::new(
            Kind::TooLarge,
            format!("the body is over {} MiB, or was cut off", most >> 20),
            mend,
        )
    };
    if body.size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    axum::body::to_bytes(body, most).await.map_err(|_| too_large())
}

pub async fn json<T: DeserializeOwned>(body: Body) -> Result<T, Fault> {
    let bytes = bytes(body, LARGEST_REQUEST).await?;
    let read = serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes });
    read.map_err(|own| {
        Fault::new(Kind::Input, format!("the body cannot be read: {own}"), "Send one JSON object.")
    })
}

async fn request(body: Body) -> Result<Value, Fault> {
    json(body).await.map(Value::Object)
}

async fn operations() -> Json<Value> {
    let each = offered().map(|own| json!({ "name": own.name(), "summary": own.summary() }));
    Json(json!({ "version": env!("CARGO_PKG_VERSION"), "operations": each.collect::<Vec<_>>() }))
}

async fn call(
    State(api): Shared,
    name: InPath<String>,
    to: InQuery<Destination>,
    body: Body,
) -> Reply {
    let (operation, waiting) = (service::find(&name.map_err(misaddressed)?)?, Waiting::default());
    let out = to.map_err(misaddressed)?.0.out.map_or(Out::None, Out::Named);
    let outcome = api.service.run(operation, request(body).await?, out, waiting.0.clone()).await?;
    let folder = outcome.folder.and_then(|own| header::HeaderValue::from_str(own.to_str()?).ok());
    Ok((folder.map(|own| [("equipoise-folder", own)]), Json(outcome.response.result()))
        .into_response())
}

async fn start(
    State(api): Shared,
    name: InPath<String>,
    to: InQuery<Destination>,
    body: Body,
) -> Reply {
    let (operation, out) =
        (service::find(&name.map_err(misaddressed)?)?, to.map_err(misaddressed)?.0.out);
    let job = api.jobs.start(api.service.clone(), operation, request(body).await?, out)?;
    Ok((StatusCode::ACCEPTED, Json(job.shown(false))).into_response())
}

async fn jobs(State(api): Shared) -> Json<Value> {
    Json(json!({ "jobs": api.jobs.all().iter().map(|own| own.shown(false)).collect::<Vec<_>>() }))
}

async fn job(State(api): Shared, id: InPath<String>) -> Reply {
    Ok(Json(api.jobs.find(&id.map_err(misaddressed)?)?.shown(true)).into_response())
}

async fn cancel(State(api): Shared, id: InPath<String>) -> Reply {
    let job = api.jobs.find(&id.map_err(misaddressed)?)?;
    job.cancel();
    Ok(Json(job.shown(false)).into_response())
}

/// Always as a download, so that no file is run as a page of ours.
async fn file(State(api): Shared, names: InPath<(String, String)>) -> Reply {
    let Path((id, name)) = names.map_err(misaddressed)?;
    let path = api.jobs.find(&id)?.file(&name)?;
    let bytes = tokio::task::block_in_place(|| doors::saved(&path, &api.service.context))?;
    let kind = if name.ends_with(".png") { "image/png" } else { "application/octet-stream" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], bytes)
        .into_response())
}

/// A name that any file system takes, and that leads to no other folder.
fn plain_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_. ".contains(c) { c } else { '_' };
    let name: String = name.chars().map(plain).collect();
    let name =
        name[name.ceil_char_boundary(name.len().saturating_sub(120))..].trim_matches(['.', ' ']);
    if name.is_empty() { "file".to_owned() } else { name.to_owned() }
}

async fn upload(State(api): Shared, file: InQuery<Upload>, body: Body) -> Reply {
    let (folder, name) =
        (output_folder(&fresh_name("upload")?), plain_name(&file.map_err(misaddressed)?.name));
    let _turn = api.uploading.acquire().await.map_err(Fault::internal)?;
    let bytes = bytes(body, LARGEST_UPLOAD).await?;
    // Each takes a folder and a block, however small it is.
    let within =
        |sum: usize| sum.checked_add(bytes.len().max(8192)).filter(|&own| own <= ALL_UPLOADS);
    let full = |_| {
        Fault::new(
            Kind::TooLarge,
            format!("the server has taken its {} GiB of uploads", ALL_UPLOADS >> 30),
            "Clear equipoise-out, and start it again.",
        )
    };
    api.uploaded.fetch_update(Relaxed, Relaxed, within).map_err(full)?;
    tokio::task::block_in_place(|| doors::save(&folder, &name, &bytes, &api.service.context))?;
    Ok((StatusCode::CREATED, Json(json!({ "path": folder.join(name) }))).into_response())
}

pub fn routes(service: Arc<Service>) -> Router {
    let api = Api {
        service,
        jobs: Jobs::new(),
        uploaded: AtomicUsize::new(0),
        uploading: Semaphore::new(UPLOADS_AT_ONCE),
    };
    Router::new()
        .route("/openapi.json", get(async || Json(&*openapi::DOCUMENT)))
        .route("/v1/operations", get(operations))
        .route("/v1/operations/{name}", post(call))
        .route("/v1/operations/{name}/jobs", post(start))
        .route("/v1/jobs", get(jobs))
        .route("/v1/jobs/{id}", get(job).delete(cancel))
        .route("/v1/jobs/{id}/files/{name}", get(file))
        .route("/v1/uploads", post(upload))
        .with_state(Arc::new(api))
}

#[test]
fn an_uploads_name_leads_nowhere() {
    assert_eq!(
        ["../../a b.csv", "..", "<é>\0.pdf"].map(plain_name),
        ["_.._a b.csv", "file", "_é__.pdf"]
    );
}
