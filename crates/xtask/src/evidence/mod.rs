//! Studies of `evidence` against known truth. Each prints a table of `docs/validation.md`.

pub mod calibration;
pub mod digitize;
pub mod leave_one_out;
pub mod reconstruction;

use equipoise_table::Table;
use std::path::{Path, PathBuf};

/// The shared folder of evidence, beside the checkout.
pub fn shared() -> PathBuf {
    crate::shared().join("evidence")
}

fn table(path: &Path) -> anyhow::Result<Table> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| anyhow::anyhow!("{name}: {error}"))?;
    Ok(equipoise_table::read(&name, &bytes, &Default::default())?)
}

/// The paths in a folder, in order.
pub fn entries(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<anyhow::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
