//! Writes an operation's files into the folder given by `--out`.

use equipoise_operations::{Error, File, Response};
use std::io::Write;
use std::path::Path;
use tempfile::NamedTempFile;

/// Writes every file under a temporary name before any takes its own, so that a full disk leaves
/// the last report whole. Returns a line that says what was written.
pub fn write(folder: &Path, response: &Response) -> Result<String, Error> {
    let files = &response.files()?;
    let failed = |error: std::io::Error| {
        Error::Failed(format!("cannot write into {}: {error}", folder.display()))
    };
    let is_taken = |file: &&File| {
        let path = folder.join(&file.name);
        let is_edited = || !std::fs::read(&path).is_ok_and(|old| file.may_replace(&old));
        response.has_read(&path) || (file.editable && path.exists() && is_edited())
    };
    if let Some(taken) = files.iter().find(is_taken) {
        let cause = format!("{} already exists", folder.join(&taken.name).display());
        return Err(Error::in_argument(
            "--out",
            cause,
            "Name another folder, or move that file first.",
        ));
    }
    if let Some(file) = folder.ancestors().find(|path| path.is_file()) {
        return Err(Error::in_argument(
            "--out",
            format!("{} is a file", file.display()),
            "Name a folder.",
        ));
    }
    std::fs::create_dir_all(folder).map_err(failed)?;
    let staged: Vec<_> =
        files.iter().map(|file| stage(folder, file)).collect::<Result<_, _>>().map_err(failed)?;
    for (staged, file) in staged.into_iter().zip(files) {
        staged.persist(folder.join(&file.name)).map_err(|error| failed(error.error))?;
    }
    response.withdraw_from(folder).map_err(failed)?;
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    Ok(format!("Wrote into {}: {}", folder.display(), names.join(", ")))
}

fn stage(folder: &Path, file: &File) -> std::io::Result<NamedTempFile> {
    // Made as an ordinary file, since a temporary one could be read by its owner alone.
    let mut staged =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    staged.write_all(&file.bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
