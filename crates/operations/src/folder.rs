//! Writes an operation's files into a folder.

use crate::{Context, Error, File};
use equipoise_trial::Problem;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub const RESULT: &str = "result.json";
/// How the name of a file starts while it is being written.
const STAGED: &str = ".equipoise-staged-";

/// Where a folder for files is, if it may be used.
pub fn locate(folder: &Path, context: &Context) -> Result<PathBuf, Error> {
    let real = context.locate(folder).map_err(|own| own.at("--out"))?;
    match folder.ancestors().find(|own| context.is_file(own)) {
        Some(file) => {
            let cause = format!("{} is a file", file.display());
            Err(Problem::new("--out", cause, "Name a folder.").into())
        }
        None => Ok(real),
    }
}

/// A folder for files, which other commands are kept out of where the system can do so.
pub struct Folder<'a> {
    named: &'a Path,
    pub real: PathBuf,
    _lock: Option<std::fs::File>,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be, and waits for its turn there.
    pub fn open(named: &'a Path, context: &Context) -> Result<Self, Error> {
        let real = locate(named, context)?;
        std::fs::create_dir_all(&real).map_err(|error| unwritten(named, &error))?;
        Ok(Self { named, _lock: locked(&real), real })
    }

    /// Writes every file under a temporary name before any takes its own, so that a full disk leaves
    /// the last report whole. `result.json` goes first and comes back last, so where there is one, all
    /// of its run's files are in place. A link of a file's name is replaced, and not followed.
    pub fn write(&self, files: &[File]) -> Result<(), Error> {
        let write = || {
            let each = files.iter().map(|own| Ok((&own.name, stage(&self.real, own)?)));
            let mut staged = each.collect::<std::io::Result<Vec<_>>>()?;
            staged.sort_by_key(|own| own.0 == RESULT);
            if staged.last().is_some_and(|own| own.0 == RESULT) {
                let _ = std::fs::remove_file(self.real.join(RESULT));
            }
            let mut each = staged.into_iter();
            each.try_for_each(|(name, own)| Ok(own.persist(self.real.join(name)).map(drop)?))
        };
        write().map_err(|error| unwritten(self.named, &error))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        std::fs::remove_file(self.real.join(name)).map_err(|error| unwritten(self.named, &error))
    }
}

/// Locks a folder, and removes what a killed command left in it.
fn locked(folder: &Path) -> Option<std::fs::File> {
    let lock = std::fs::File::open(folder).ok().filter(|own| own.lock().is_ok())?;
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for left in entries.filter(|own| own.file_name().to_string_lossy().starts_with(STAGED)) {
        let _ = std::fs::remove_file(left.path());
    }
    Some(lock)
}

fn unwritten(folder: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!("cannot write into {}: {error}", folder.display()))
}

fn stage(folder: &Path, file: &File) -> std::io::Result<NamedTempFile> {
    // Made as an ordinary file, since a temporary one could be read by its owner alone.
    let mut staged = tempfile::Builder::new()
        .prefix(STAGED)
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    staged.write_all(&file.bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
