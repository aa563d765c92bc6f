//! The operations as MCP tools.

mod compact;
mod tools;

use crate::fault::{Fault, Kind};
use crate::guide::{self, GUIDE};
use crate::service::{self, Out, Outcome, Service};
use crate::watch::{Waiting, Watch};
use equipoise_operations::{Error, doors};
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const PROGRESS_EVERY: Duration = Duration::from_millis(250);
const MOST_REMEMBERED: usize = 1000;

#[derive(Clone)]
struct Server {
    service: Service,
    /// The latest results. Only these can be read, so that no table of patients can be.
    saved: Arc<Mutex<VecDeque<Saved>>>,
}

/// A result's folder, with the file of a batch's lines.
type Saved = (PathBuf, Option<String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reading {
    folder: PathBuf,
    path: String,
    #[serde(default)]
    from: usize,
}

/// Tells the client how far the work has come, and passes on its cancellation. It never ends.
async fn report(watch: &Watch, context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    let mut told = 0;
    loop {
        if tokio::time::timeout(PROGRESS_EVERY, context.ct.cancelled()).await.is_ok() {
            watch.cancel();
            return std::future::pending().await;
        }
        let now = watch.progress();
        if let Some(token) = context.meta.get_progress_token().filter(|_| now.all_done > told) {
            let total = now.all_done + now.total.saturating_sub(now.done);
            let note = ProgressNotificationParam::new(token, now.all_done as f64)
                .with_total(total as f64)
                .with_message(now.units);
            // A client that has gone is noticed by the transport.
            let _ = context.peer.notify_progress(note).await;
            told = now.all_done;
        }
    }
}

impl Server {
    fn new(service: &Service) -> Self {
        Self { service: service.discreet(), saved: Arc::default() }
    }

    fn shown(&self, Outcome { response, folder, files }: Outcome) -> Value {
        let mut result = response.result().clone();
        let Some(folder) = folder else { return result };
        let omitted = compact::compact(&mut result, "");
        let lines = files.iter().find(|own| doors::is_batch_file(own)).cloned();
        let note = lines
            .as_ref()
            .map(|_| "read_result gives the result of each record, at the path /lines.");
        result["saved"] = json!({ "folder": folder, "files": files, "note": note });
        result["omitted"] = json!(omitted);
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        saved.push_front((folder, lines));
        saved.truncate(MOST_REMEMBERED);
        result
    }

    fn read(&self, arguments: Value) -> Result<Value, Fault> {
        let mend = "Give the `saved.folder` of an earlier result, and a `path` such as /findings.";
        let Reading { folder, path, from } =
            serde_json::from_value(arguments).map_err(|own| Fault::new(Kind::Input, own, mend))?;
        let known = self
            .saved
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(|own| own.0 == folder)
            .cloned();
        let (_, lines) = known.ok_or_else(|| {
            Fault::new(Kind::NotFound, "this server has saved no result there", mend)
        })?;
        let lines = lines.filter(|_| path.starts_with("/lines"));
        let bytes = doors::saved(
            &folder.join(lines.as_deref().unwrap_or("result.json")),
            &self.service.context,
        )?;
        let values = serde_json::Deserializer::from_slice(&bytes)
            .into_iter()
            .collect::<Result<Vec<Value>, _>>();
        let mut values =
            values.map_err(|own| Fault::new(Kind::Failed, own, "Make the call again."))?;
        let whole = if lines.is_some() {
            json!({ "lines": values })
        } else {
            values.pop().unwrap_or_default()
        };
        let absent = || {
            Fault::new(
                Kind::NotFound,
                format!("the result has nothing at `{path}`"),
                "Give a path from its `omitted`, or \"\" for the whole.",
            )
        };
        Ok(compact::page(whole.pointer(&path).ok_or_else(absent)?, &path, from))
    }

    async fn call(
        &self,
        name: &str,
        mut arguments: JsonObject,
        context: &RequestContext<RoleServer>,
    ) -> Result<Value, Fault> {
        if name == tools::READ_RESULT {
            return tokio::task::block_in_place(|| self.read(arguments.into()));
        }
        let operation = service::find(name)?;
        let out = match arguments.shift_remove("out") {
            Some(Value::String(folder)) => Out::Named(folder.into()),
            None | Some(Value::Null) => Out::New,
            Some(_) => {
                return Err(Fault::new(Kind::Input, "`out` is no text", "Give a folder's path."));
            }
        };
        let waiting = Waiting::default();
        let outcome = tokio::select! {
            outcome = self.service.run(operation, arguments.into(), out, waiting.0.clone()) => outcome,
            never = report(&waiting.0, context) => match never {},
        };
        outcome.map(|own| self.shown(own)).map_err(|own| {
            match own.kind == Kind::Input && own.line.is_none() {
                true => Fault {
                    mend: format!(
                        "{}\nA call looks like this: {}",
                        own.mend,
                        guide::example(operation)
                    ),
                    ..own
                },
                false => own,
            }
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("equipoise", env!("CARGO_PKG_VERSION")))
            .with_instructions(GUIDE.instructions.trim())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::TOOLS.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result =
            match self.call(&request.name, request.arguments.unwrap_or_default(), &context).await {
                Ok(result) => CallToolResult::structured(result),
                Err(own) => CallToolResult::error(vec![ContentBlock::text(format!(
                    "{}. {}",
                    own.message.trim_end_matches('.'),
                    own.mend
                ))]),
            };
        Ok(result.into())
    }
}

pub async fn over_stdio(service: &Service) -> Result<(), Error> {
    match Server::new(service).serve(rmcp::transport::stdio()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(crate::failed),
        Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(crate::failed(error)),
    }
}

/// `Host` and `Origin` are checked before any route.
pub fn routes(service: &Service) -> axum::Router {
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().disable_allowed_origins();
    let (server, sessions) = (Server::new(service), Arc::new(LocalSessionManager::default()));
    let config = config.with_max_request_body_bytes(crate::http::LARGEST_REQUEST);
    axum::Router::new().route_service(
        "/mcp",
        StreamableHttpService::new(move || Ok(server.clone()), sessions, config),
    )
}
