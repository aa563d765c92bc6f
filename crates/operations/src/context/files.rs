//! An operation's only way to the user's files.

use super::Context;
use equipoise_table::{Options, Table};
use equipoise_trial::Problem;
use std::io::Read;
use std::path::{Path, PathBuf};

impl Context {
    /// Where a path that a request gave leads, if it may be used.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf, Problem> {
        self.root.as_ref().map_or_else(|| Ok(path.to_owned()), |root| root.locate(path))
    }

    /// The same, for a folder whose files another crate will open.
    pub(crate) fn locate_tree(&self, path: &Path) -> Result<PathBuf, Problem> {
        self.root.as_ref().map_or_else(|| Ok(path.to_owned()), |root| root.locate_tree(path))
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.locate(path).is_ok_and(|own| own.is_file())
    }

    pub(crate) fn is_dir(&self, path: &Path) -> bool {
        self.locate(path).is_ok_and(|own| own.is_dir())
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.locate(path).is_ok_and(|own| own.exists())
    }

    pub(crate) fn table(
        &self,
        name: &str,
        bytes: &[u8],
        options: &Options,
    ) -> Result<Table, Problem> {
        let options = Options { is_discreet: self.is_discreet, ..options.clone() };
        equipoise_table::read(name, bytes, &options).map_err(Problem::from)
    }

    /// A file that is to be read as a stream.
    pub(crate) fn open(&self, path: &Path) -> Result<std::fs::File, Problem> {
        std::fs::File::open(self.locate(path)?).map_err(|error| {
            Problem::value(format!("cannot read {}: {error}", path.display()), "Check the path.")
        })
    }

    /// The bytes of a file. One of over `limit` is refused, unread if it states its size.
    pub(crate) fn read(&self, path: &Path, limit: usize, mend: &str) -> Result<Vec<u8>, Problem> {
        let too_large = || {
            let cause = format!("{} is over {} MiB", path.display(), limit >> 20);
            Problem::value(
                cause,
                "Check that it is the right file, or give only the part that matters.",
            )
        };
        let stated = self.locate(path).ok().and_then(|own| own.metadata().ok());
        if stated.is_some_and(|own| own.len() > limit as u64) {
            return Err(too_large());
        }
        Some(self.head(path, limit, mend)?).filter(|own| own.len() <= limit).ok_or_else(too_large)
    }

    /// The start of a file, as far as the first byte past `limit`.
    pub(crate) fn head(&self, path: &Path, limit: usize, mend: &str) -> Result<Vec<u8>, Problem> {
        if let Some((_, bytes)) = self.held.iter().find(|own| own.0 == path) {
            return Ok(bytes.to_vec());
        }
        let mut bytes = Vec::new();
        std::fs::File::open(self.locate(path)?)
            .and_then(|file| {
                bytes.reserve_exact(limit.min(file.metadata()?.len() as usize));
                file.take(limit as u64 + 1).read_to_end(&mut bytes)
            })
            .map_err(|error| {
                Problem::value(format!("cannot read {}: {error}", path.display()), mend)
            })?;
        Ok(bytes)
    }

    /// The files in the same folder as `path`, in order.
    pub(crate) fn beside(&self, path: &Path) -> Vec<PathBuf> {
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let entries =
            self.locate(folder).into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut files: Vec<PathBuf> =
            entries.map(|entry| path.with_file_name(entry.file_name())).collect();
        files.retain(|file| self.is_file(file));
        files.sort();
        files
    }

    /// The files of a folder and its subfolders, as paths from it, in order. Hidden ones are left out.
    pub(crate) fn within(&self, folder: &Path, most: usize) -> Result<Vec<PathBuf>, Problem> {
        let (shown, folder) = (folder.display(), &self.locate(folder)?);
        if !folder.is_dir() {
            return Err(Problem::value(format!("{shown} is no folder"), "Check the path."));
        }
        let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|own| !own.file_name().to_string_lossy().starts_with('.'));
        let files = walk.flatten().filter(|own| self.is_file(own.path())).take(most + 1);
        let files: Vec<PathBuf> =
            files.filter_map(|own| Some(own.path().strip_prefix(folder).ok()?.into())).collect();
        if files.len() > most {
            let mend = "Put the files that are wanted in a folder of their own.";
            return Err(Problem::value(format!("{shown} has over {most} files"), mend));
        }
        Ok(files)
    }
}
