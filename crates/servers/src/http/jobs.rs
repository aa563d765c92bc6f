//! Long work, which waits its turn and can be watched and cancelled.

use crate::command_line;
use crate::fault::{Fault, Kind};
use crate::service::{Out, Service, fresh_name, output_folder};
use crate::watch::Watch;
use equipoise_operations::Operation;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use tokio::sync::{Notify, Semaphore};

const RUNNING: usize = 2;
/// Running or waiting.
pub const MOST_UNFINISHED: usize = 32;
/// The files of an older one stay on disk.
const MOST_KEPT: usize = 200;

struct Done {
    folder: PathBuf,
    files: Vec<String>,
    result: Value,
    warnings: Vec<String>,
}

pub struct Job {
    id: String,
    operation: &'static str,
    command: Option<String>,
    watch: Arc<Watch>,
    cancelled: Notify,
    end: OnceLock<Result<Done, Fault>>,
}

impl Job {
    pub fn cancel(&self) {
        self.watch.cancel();
        self.cancelled.notify_one();
    }

    /// One of its own files, from the root.
    pub fn file(&self, name: &str) -> Result<PathBuf, Fault> {
        let done = self
            .end
            .get()
            .and_then(|own| own.as_ref().ok())
            .filter(|own| own.files.iter().any(|it| it == name));
        done.map(|own| own.folder.join(name)).ok_or_else(|| {
            Fault::new(Kind::NotFound, "the job has no such file", "See its `files`.")
        })
    }

    pub fn shown(&self, with_result: bool) -> Value {
        let (done, error) =
            self.end.get().map_or((None, None), |own| (own.as_ref().ok(), own.as_ref().err()));
        let state = match (done, error) {
            (Some(_), _) => "done",
            (_, Some(own)) if own.kind == Kind::Cancelled => "cancelled",
            (_, Some(_)) => "failed",
            _ if self.watch.has_started() => "running",
            _ => "queued",
        };
        json!({
            "id": self.id, "operation": self.operation, "state": state, "progress": self.watch.progress(),
            "command": self.command, "error": error, "folder": done.map(|own| &own.folder),
            "files": done.map_or(&[][..], |own| &own.files), "warnings": done.map_or(&[][..], |own| &own.warnings),
            "result": done.filter(|_| with_result).map(|own| &own.result),
        })
    }
}

pub struct Jobs {
    /// The oldest first.
    all: Mutex<Vec<Arc<Job>>>,
    turns: Arc<Semaphore>,
}

impl Jobs {
    pub fn new() -> Self {
        Self { all: Mutex::default(), turns: Semaphore::new(RUNNING).into() }
    }

    pub fn all(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, id: &str) -> Result<Arc<Job>, Fault> {
        let found = self.all().iter().find(|own| own.id == id).cloned();
        found.ok_or_else(|| {
            Fault::new(
                Kind::NotFound,
                "there is no such job",
                format!("The last {MOST_KEPT} are at /v1/jobs."),
            )
        })
    }

    fn admit(&self, job: Arc<Job>) -> Result<(), Fault> {
        let mut all = self.all();
        if all.iter().filter(|own| own.end.get().is_none()).count() >= MOST_UNFINISHED {
            return Err(Fault::new(
                Kind::Busy,
                format!("{MOST_UNFINISHED} jobs are unfinished"),
                "Wait for one, or cancel one.",
            ));
        }
        let oldest =
            all.iter().position(|own| own.end.get().is_some()).filter(|_| all.len() >= MOST_KEPT);
        oldest.into_iter().for_each(|at| drop(all.remove(at)));
        all.push(job);
        Ok(())
    }

    pub fn start(
        &self,
        service: Arc<Service>,
        operation: &'static Operation,
        request: Value,
        out: Option<PathBuf>,
    ) -> Result<Arc<Job>, Fault> {
        let id = fresh_name(operation.name())?;
        let out = out.unwrap_or_else(|| output_folder(&id));
        let command = command_line::of(operation, &request, &out);
        let job = Job {
            id,
            operation: operation.name(),
            command,
            watch: Arc::default(),
            cancelled: Notify::new(),
            end: OnceLock::new(),
        };
        let (job, turns) = (Arc::new(job), self.turns.clone());
        self.admit(job.clone())?;
        let own = job.clone();
        tokio::spawn(async move {
            // One that is cancelled while it waits is refused by the service at once.
            let _turn = tokio::select! { turn = turns.acquire() => turn.ok(), () = own.cancelled.notified() => None };
            let outcome = service.run(operation, request, Out::Named(out), own.watch.clone()).await;
            own.end.get_or_init(|| {
                outcome.map(|it| Done {
                    folder: it.folder.unwrap_or_default(),
                    files: it.files,
                    result: it.response.result().clone(),
                    warnings: [it.response.warnings(), it.response.errors()].concat(),
                })
            });
        });
        Ok(job)
    }
}
