//! The one folder that a confined operation may use.

use equipoise_trial::Problem;
use std::path::{Component, Path, PathBuf};

const STATE: &str = ".equipoise";

#[derive(Clone)]
pub struct Root(PathBuf);

impl Root {
    /// The place of a store or a cache that would otherwise be in the user's home.
    pub fn state(&self, name: &str) -> Result<PathBuf, Problem> {
        self.locate(&Path::new(STATE).join(name))
    }

    pub fn new(folder: &Path) -> Result<Self, Problem> {
        let real = folder.canonicalize().ok().filter(|own| own.is_dir());
        let cause = || format!("{} is no folder", folder.display());
        real.map(Self).ok_or_else(|| Problem::new("--root", cause(), "Check the path."))
    }

    /// Where a path leads, starting from the root and following every link. It need not exist yet.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Problem> {
        let whole = self.0.join(path);
        let real = whole.ancestors().find(|own| own.symlink_metadata().is_ok()).and_then(|there| {
            let (mut real, new) = (there.canonicalize().ok()?, whole.strip_prefix(there).ok()?);
            // A pipe or a device could be read for ever.
            let is_plain = (real.is_dir() || real.is_file())
                && new.components().all(|own| matches!(own, Component::Normal(_)));
            real.extend(new);
            (is_plain && real.starts_with(&self.0)).then_some(real)
        });
        real.ok_or_else(|| {
            let cause = format!("{} is outside the folder that may be used", path.display());
            Problem::value(cause, "Put the file in that folder, and give its path from there.")
        })
    }

    /// The same, for a folder whose files will be opened without it: no link in it may lead out.
    pub fn locate_tree(&self, path: &Path) -> Result<PathBuf, Problem> {
        let real = self.locate(path)?;
        for entry in walkdir::WalkDir::new(&real).follow_links(true) {
            // A link to a folder above it is an error of the walk.
            let suspect = match &entry {
                Ok(own) if own.file_type().is_file() && !own.path_is_symlink() => continue,
                Ok(own) => own.path(),
                Err(error) => error.path().unwrap_or(&real),
            };
            self.locate(suspect.strip_prefix(&self.0).unwrap_or(suspect))?;
        }
        Ok(real)
    }
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("root");
    std::fs::create_dir_all(inner.join("in")).unwrap();
    std::fs::write(outer.path().join("secret"), "").unwrap();
    for (name, to) in [("file", "../secret"), ("up", ".."), ("dangling", "../new"), ("near", "in")]
    {
        std::os::unix::fs::symlink(to, inner.join(name)).unwrap();
    }
    let root = Root::new(&inner).unwrap();
    for path in ["../secret", "file", "up/secret", "up/new", "dangling", "new/../../secret", "/etc"]
    {
        assert!(root.locate(Path::new(path)).is_err(), "{path}");
    }
    assert!(
        root.locate_tree(Path::new(".")).is_err() && root.locate_tree(Path::new("near")).is_ok()
    );
    assert_eq!(root.locate(Path::new("near/new/a")).unwrap(), root.0.join("in/new/a"));
}
