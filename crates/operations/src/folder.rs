//! Writes an operation's files into a folder.

use crate::{Context, Error, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Where a folder for files is, if it may be used.
pub fn locate(folder: &Path, context: &Context) -> Result<PathBuf, Error> {
    let real = context.locate(folder).map_err(|own| own.at("--out"))?;
    match folder.ancestors().find(|own| context.is_file(own)) {
        Some(file) => Err(Error::in_argument(
            "--out",
            format!("{} is a file", file.display()),
            "Name a folder.",
        )),
        None => Ok(real),
    }
}

/// Writes every file under a temporary name before any takes its own, so that a full disk leaves
/// the last report whole. A link of a file's name is replaced, and not followed.
pub fn write(folder: &Path, files: &[File], context: &Context) -> Result<(), Error> {
    let real = &locate(folder, context)?;
    let write = || {
        std::fs::create_dir_all(real)?;
        let staged: Vec<_> = files.iter().map(|own| stage(real, own)).collect::<Result<_, _>>()?;
        let mut each = staged.into_iter().zip(files);
        each.try_for_each(|(staged, own)| Ok(staged.persist(real.join(&own.name)).map(drop)?))
    };
    write().map_err(|error| unwritten(folder, &error))
}

pub fn unwritten(folder: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!("cannot write into {}: {error}", folder.display()))
}

fn stage(folder: &Path, file: &File) -> std::io::Result<NamedTempFile> {
    // Made as an ordinary file, since a temporary one could be read by its owner alone.
    let mut staged =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    staged.write_all(&file.bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
