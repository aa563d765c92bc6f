//! What each release promised, from `released/VERSION/`: its interface, and its stored files.
//! Nothing there is changed once its version is out.

mod interface;
mod promises;
mod stored;

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of each version.
fn releases() -> Vec<PathBuf> {
    let folders = std::fs::read_dir(root().join("released")).unwrap();
    let all: Vec<PathBuf> = folders.map(|own| own.unwrap().path()).collect();
    assert!(!all.is_empty());
    all
}
