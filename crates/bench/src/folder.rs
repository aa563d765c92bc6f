//! A benchmark on disk. Each file appears whole or not at all, so a killed run can go on.

use crate::suite::{Files, Task};
use crate::{Error, SuiteName};
use equipoise_llm::Usage;
use equipoise_trial::{Problem, Shard, stored};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const MANIFEST: &str = "suite.json";
const RUN: &str = "run.json";

/// The JSON of a stored file, with its `format`.
pub fn stamped(content: impl Serialize) -> Result<Vec<u8>, Error> {
    #[derive(Serialize)]
    struct Stored<T> {
        format: u32,
        #[serde(flatten)]
        content: T,
    }
    serde_json::to_vec_pretty(&Stored { format: FORMAT, content }).map_err(Error::failed)
}

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    pub suite: SuiteName,
    pub tasks: usize,
    /// A checksum of the keys, by which a run is known to be of these tasks.
    pub fingerprint: u32,
    pub notes: Vec<String>,
}

/// What must stay the same for a run to be resumed, and its repeats.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct RunFile {
    pub agent: String,
    pub model: Option<String>,
    pub time_limit: f64,
    pub is_sandboxed: bool,
    pub fingerprint: u32,
    pub repeats: u32,
}

/// One agent's work on one task.
#[derive(Default, Deserialize, Serialize)]
pub struct Attempt {
    /// One for each turn.
    pub answers: Vec<Value>,
    pub failure: Option<String>,
    /// The failure was a server's or a cap's, so a resumed run tries again.
    pub is_interrupted: bool,
    pub seconds: f64,
    pub usage: Option<Usage>,
    pub transcript: Vec<Said>,
}

#[derive(Deserialize, Serialize)]
pub struct Said {
    pub role: String,
    pub text: String,
}

impl Attempt {
    pub fn log(&mut self, role: &str, text: impl Into<String>) {
        let said = Said { role: role.to_owned(), text: text.into() };
        self.transcript.extend((!said.text.is_empty()).then_some(said));
    }

    pub fn spend(&mut self, usage: &Usage) {
        self.usage.get_or_insert_default().add(usage);
    }
}

fn unwritten(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::failed(format!("cannot write {}: {error}", path.display()))
}

/// Puts a file in place. It replaces a link of that name, and does not follow it.
pub fn put(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut staged =
            tempfile::Builder::new().make_in(folder, |own| std::fs::File::create_new(own))?;
        staged.write_all(bytes)?;
        staged.persist(path).map(drop).map_err(|own| own.error)
    };
    write().map_err(unwritten(path))
}

fn store(path: &Path, content: impl Serialize) -> Result<(), Error> {
    put(path, &stamped(content)?)
}

fn unreadable(path: &Path, cause: impl ToString) -> Problem {
    let cause = format!("cannot read {}: {}", path.display(), cause.to_string());
    Problem::value(
        cause,
        "Restore the file. If it is one of a run's, removing it runs that task again.",
    )
}

/// `None` if there is no such file.
fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Problem> {
    let bytes = match std::fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        other => other.map_err(|error| unreadable(path, error))?,
    };
    let name = path.display().to_string();
    stored::read_json(&name, &bytes, FORMAT, |error| unreadable(path, error)).map(Some)
}

pub fn task_name(task: usize) -> String {
    format!("task-{:04}", task + 1)
}

/// Tasks that are being written. They take their place only when all are there.
pub struct Staging(tempfile::TempDir, PathBuf);

impl Staging {
    pub fn new(root: &Path) -> Result<Self, Error> {
        let names = [MANIFEST, "tasks", "keys", "runs"].map(|name| root.join(name));
        let files = root.ancestors().filter(|own| own.is_file());
        if let Some(taken) =
            names.iter().map(PathBuf::as_path).chain(files).find(|own| own.exists())
        {
            let cause = format!("{} already exists", taken.display());
            return Err(Problem::new("--out", cause, "Name another folder.").into());
        }
        let made = std::fs::create_dir_all(root).and_then(|()| tempfile::tempdir_in(root));
        Ok(Self(made.map_err(unwritten(root))?, root.to_owned()))
    }

    /// Returns the checksum of its key.
    pub fn add(&self, at: usize, task: &Task) -> Result<u32, Error> {
        let (root, name) = (self.0.path(), task_name(at));
        for (file, bytes) in &task.files.0 {
            put(&root.join("tasks").join(&name).join(file), bytes)?;
        }
        store(&root.join(format!("keys/{name}.json")), &task.key)?;
        Ok(crc32fast::hash(format!("{at}{}", task.key).as_bytes()))
    }

    pub fn finish(self, manifest: &Manifest, seed: u64) -> Result<(), Error> {
        let Self(staged, root) = &self;
        store(&staged.path().join("keys/seed.json"), serde_json::json!({ "seed": seed }))?;
        store(&staged.path().join(MANIFEST), manifest)?;
        let moved = |name: &str| std::fs::rename(staged.path().join(name), root.join(name));
        ["keys", "tasks", MANIFEST].into_iter().try_for_each(moved).map_err(unwritten(root))
    }
}

pub struct Folder {
    pub root: PathBuf,
    pub(crate) manifest: Manifest,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self, Problem> {
        let absent = || {
            let cause = format!("{} has no {MANIFEST}", root.display());
            Problem::value(cause, "Give the folder that `equipoise bench generate` wrote.")
        };
        Ok(Self {
            manifest: load(&root.join(MANIFEST))?.ok_or_else(absent)?,
            root: root.to_owned(),
        })
    }

    /// The same, given that folder, or a run's own or its report's, whose name is then returned.
    /// Each folder is opened where `locate` says.
    pub fn holding(
        path: &Path,
        locate: impl Fn(&Path) -> Result<PathBuf, Problem>,
    ) -> Result<(Self, Option<String>), Problem> {
        #[derive(Deserialize)]
        struct Report {
            folder: PathBuf,
            run: String,
        }
        let path = &locate(path)?;
        if let Ok(Some(Report { folder, run })) = load(&path.join("result.json"))
            && !path.join(MANIFEST).exists()
        {
            return Ok((Self::open(&locate(&folder)?)?, Some(run)));
        }
        let run = path.canonicalize().ok().filter(|own| own.join(RUN).is_file());
        let root = run.as_ref().and_then(|own| own.ancestors().nth(2)).unwrap_or(path);
        let name = run.as_ref().and_then(|own| Some(own.file_name()?.to_str()?.to_owned()));
        Ok((Self::open(&locate(root)?)?, name))
    }

    /// The folders that no agent may see.
    pub(crate) fn secrets(&self) -> Result<[PathBuf; 2], Error> {
        let runs = self.root.join("runs");
        let root = std::fs::create_dir_all(&runs).and_then(|()| self.root.canonicalize());
        let root = root.map_err(unwritten(&runs))?;
        Ok(["keys", "runs"].map(|name| root.join(name)))
    }

    pub(crate) fn tasks(
        &self,
        shard: Option<Shard>,
    ) -> impl Iterator<Item = usize> + Clone + use<> {
        (0..self.manifest.tasks)
            .filter(move |&own| shard.unwrap_or(Shard::WHOLE).is_dealt(own as u64))
    }

    pub(crate) fn files(&self, task: usize) -> Result<Files, Problem> {
        let folder = self.root.join("tasks").join(task_name(task));
        let mut files = Files::default();
        for entry in std::fs::read_dir(&folder).map_err(|own| unreadable(&folder, own))?.flatten() {
            if entry.file_type().is_ok_and(|own| own.is_file()) {
                let bytes =
                    std::fs::read(entry.path()).map_err(|own| unreadable(&entry.path(), own))?;
                files.add(&entry.file_name().to_string_lossy(), bytes);
            }
        }
        Ok(files)
    }

    pub(crate) fn key(&self, task: usize) -> Result<Value, Problem> {
        let path = self.root.join(format!("keys/{}.json", task_name(task)));
        load(&path)?.ok_or_else(|| unreadable(&path, "it is missing"))
    }

    fn in_run(&self, run: &str, file: &str) -> PathBuf {
        self.root.join("runs").join(run).join(file)
    }

    /// The names of the runs, the latest first.
    pub(crate) fn runs(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.root.join("runs")).into_iter().flatten().flatten();
        let dated = entries.filter_map(|own| {
            let time = own.path().join(RUN).metadata().ok()?.modified().ok()?;
            Some((std::cmp::Reverse(time), own.file_name().into_string().ok()?))
        });
        itertools::sorted(dated).map(|own| own.1).collect()
    }

    pub(crate) fn run(&self, name: &str) -> Result<Option<RunFile>, Problem> {
        let run: Option<RunFile> = load(&self.in_run(name, RUN))?;
        if run.as_ref().is_some_and(|own| own.fingerprint != self.manifest.fingerprint) {
            let cause = format!("the run `{name}` is of other tasks");
            return Err(Problem::value(cause, "Move it to the folder of its own tasks."));
        }
        Ok(run)
    }

    pub(crate) fn begin(&self, name: &str, run: &RunFile) -> Result<(), Error> {
        store(&self.in_run(name, RUN), run)
    }

    fn attempt_path(&self, run: &str, (task, repeat): (usize, u32)) -> PathBuf {
        self.in_run(run, &format!("{}.{repeat}.json", task_name(task)))
    }

    /// An attempt, without its transcript. A power cut can leave an empty file, which is none.
    pub(crate) fn attempt(
        &self,
        run: &str,
        item: (usize, u32),
    ) -> Result<Option<Attempt>, Problem> {
        let path = self.attempt_path(run, item);
        let is_empty = path.metadata().is_ok_and(|own| own.len() == 0);
        let attempt: Option<Attempt> = if is_empty { None } else { load(&path)? };
        Ok(attempt.map(|own| Attempt { transcript: Vec::new(), ..own }))
    }

    pub(crate) fn record(
        &self,
        run: &str,
        item: (usize, u32),
        attempt: &Attempt,
    ) -> Result<(), Error> {
        store(&self.attempt_path(run, item), attempt)
    }
}
