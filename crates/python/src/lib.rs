//! `equipoise._native`: JSON in and JSON out, for the Python package in `python/` to wrap.
//!
//! Internal to Equipoise: the public interface is that package.

use equipoise::{Context, Error, Watcher};
use equipoise_operations::doors;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// How often Python is asked about Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);
/// In bytes: that of a program's main thread.
const STACK: usize = 8 << 20;

pyo3::import_exception!(equipoise._errors, EquipoiseError);
pyo3::import_exception!(equipoise._errors, InputError);

fn raised(error: Error) -> PyErr {
    let message = doors::with_keys(&error.to_string());
    match error {
        Error::Input(own) => InputError::new_err((message, own.line())),
        _ => EquipoiseError::new_err(message),
    }
}

#[derive(Default)]
struct Interruption(AtomicBool);

impl Watcher for Interruption {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[pyclass(frozen)]
struct Response(equipoise::Response);

#[pymethods]
impl Response {
    fn json(&self) -> String {
        self.0.result().to_string()
    }

    fn text(&self) -> String {
        self.0.text(100)
    }

    fn warnings(&self) -> Vec<String> {
        [self.0.warnings(), self.0.errors()].concat()
    }

    fn lines(&self) -> Option<&[u8]> {
        self.0.lines()
    }

    fn files<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyBytes>)>> {
        let files = py.detach(|| self.0.files()).map_err(raised)?;
        Ok(files.into_iter().map(|own| (own.name, PyBytes::new(py, &own.bytes))).collect())
    }

    fn write_into(&self, py: Python<'_>, folder: PathBuf) -> PyResult<Vec<String>> {
        py.detach(|| self.0.write_into(&folder, &Context::default())).map_err(raised)
    }
}

/// Runs an operation on a thread of its own, so that this one can hear Ctrl-C. `held` are files that
/// exist only in memory.
#[pyfunction]
fn call(
    py: Python<'_>,
    name: String,
    request: &str,
    held: Vec<(PathBuf, Bound<'_, PyBytes>)>,
    threads: Option<NonZeroUsize>,
) -> PyResult<Response> {
    let request =
        serde_json::from_str(request).map_err(|own| InputError::new_err(own.to_string()))?;
    let interruption = Arc::new(Interruption::default());
    let context = threads.into_iter().fold(Context::default(), Context::with_threads);
    let context =
        held.into_iter().fold(context, |own, file| own.with_file(file.0, file.1.as_bytes()));
    let (context, (sender, receiver)) = (context.with_watcher(interruption.clone()), channel());
    let work = move || sender.send(equipoise::call(&name, request, &context)).is_ok();
    std::thread::Builder::new().stack_size(STACK).spawn(work)?;
    let wait = move || loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(outcome) => return outcome.map(Response).map_err(raised),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(error) => return Err(EquipoiseError::new_err(error.to_string())),
        }
    };
    py.detach(wait).inspect_err(|_| interruption.0.store(true, Relaxed))
}

/// Each operation's name and summary, the keys that are given by place, and its request's schema.
#[pyfunction]
fn operations() -> Vec<(&'static str, &'static str, Vec<String>, String)> {
    let each = equipoise::operations().iter().map(|own| {
        let places =
            doors::command(own).get_positionals().map(|it| it.get_id().to_string()).collect();
        (own.name(), own.summary(), places, own.request_schema().to_string())
    });
    each.collect()
}

#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| equipoise::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Response, call, operations, run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
