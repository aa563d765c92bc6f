//! Runs the operations for a server: within its root and its limits, off its own threads.

use crate::Confines;
use crate::fault::{Fault, Kind};
use crate::watch::Watch;
use equipoise_operations::{Context, Error, Operation, Response, Watcher, doors, operations};
use serde_json::Value;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;

/// Under the root: uploads, and the files of each result for which no folder is named.
const OUTPUTS: &str = "equipoise-out";
/// The requests that may be worked on at once.
pub const MOST_AT_ONCE: usize = 128;

#[derive(Clone)]
pub struct Service {
    pub context: Context,
    time_limit: Duration,
    places: Arc<Semaphore>,
}

/// Where a result's files go.
pub enum Out {
    /// Nowhere, unless it is a batch, whose lines are in no other place.
    None,
    /// A new folder, if there is more to the result than its JSON.
    New,
    Named(PathBuf),
}

pub struct Outcome {
    pub response: Response,
    /// From the root.
    pub folder: Option<PathBuf>,
    pub files: Vec<String>,
}

/// The operations that run no command or code of a caller's.
pub fn offered() -> impl Iterator<Item = &'static Operation> + Clone {
    operations().iter().filter(|own| doors::is_served(own))
}

pub fn find(name: &str) -> Result<&'static Operation, Fault> {
    offered().find(|own| own.name() == name).ok_or_else(|| {
        let mend = match equipoise_operations::find(name) {
            Err(Error::Input(own)) => own.mend(),
            _ => "It runs a caller's own command, so it is only on the command line.".to_owned(),
        };
        Fault::new(Kind::NotFound, format!("there is no operation `{name}` here"), mend)
    })
}

/// A name that is not to be guessed or repeated.
pub fn fresh_name(kind: &str) -> Result<String, Fault> {
    Ok(format!("{kind}-{:010x}", getrandom::u64().map_err(Fault::internal)? >> 24))
}

pub fn output_folder(name: &str) -> PathBuf {
    Path::new(OUTPUTS).join(name)
}

impl Service {
    pub fn new(confines: &Confines, threads: Option<NonZeroUsize>) -> Result<Self, Error> {
        // With a pool of its own for each request, a short one need not wait behind a long one.
        let threads =
            threads.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let context = Context::default().within_root(&confines.root)?.with_threads(threads);
        Ok(Self {
            context: confines.store.iter().fold(context, |own, store| own.with_store(store)),
            time_limit: Duration::from_secs(confines.time_limit.min(1 << 30)),
            places: Semaphore::new(MOST_AT_ONCE).into(),
        })
    }

    /// The same, within the same limits, for a caller who may not be shown a patient's cells.
    pub fn discreet(&self) -> Self {
        Self { context: self.context.clone().discreet(), ..self.clone() }
    }

    fn work(
        context: &Context,
        operation: &Operation,
        mut request: Value,
        out: Out,
    ) -> Result<Outcome, Fault> {
        let stated = request
            .get("out")
            .and_then(Value::as_str)
            .filter(|_| doors::reads_its_folder(operation));
        let out = stated.map_or(out, |own| Out::Named(own.into()));
        let folder = match &out {
            Out::Named(folder) => doors::check_folder(folder, context).map(|()| folder.clone())?,
            _ => output_folder(&fresh_name(operation.name())?),
        };
        if let Some(keys) = request.as_object_mut().filter(|_| doors::reads_its_folder(operation)) {
            keys.insert("out".to_owned(), folder.to_string_lossy().into());
        }
        let response = operation.call(request, context)?;
        let is_written = match out {
            Out::None => response.lines().is_some(),
            Out::New => doors::has_report(&response),
            Out::Named(_) => true,
        };
        let files = if is_written { response.write_into(&folder, context)? } else { Vec::new() };
        Ok(Outcome { response, folder: is_written.then_some(folder), files })
    }

    pub async fn run(
        &self,
        operation: &'static Operation,
        request: Value,
        out: Out,
        watch: Arc<Watch>,
    ) -> Result<Outcome, Fault> {
        let busy = |_| {
            Fault::new(
                Kind::Busy,
                format!("{MOST_AT_ONCE} requests are being worked on"),
                "Try again shortly.",
            )
        };
        let place = self.places.clone().try_acquire_owned().map_err(busy)?;
        if watch.cancelled() {
            return Err(Error::Cancelled.into());
        }
        watch.start(self.time_limit);
        let context = self.context.clone().with_watcher(watch.clone());
        let work = tokio::task::spawn_blocking(move || {
            (Self::work(&context, operation, request, out), place).0
        });
        work.await
            .map_err(Fault::internal)?
            .map_err(|own| watch.overrun().filter(|_| own.kind == Kind::Cancelled).unwrap_or(own))
    }
}
