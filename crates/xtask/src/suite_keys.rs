//! The keys of the `analysis` suite, beside R.

use anyhow::{Context as _, ensure};
use equipoise_operations::{Context, find};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;
use std::path::Path;
use std::process::Command;

/// In standard errors. A tenth of the grader's tolerance for a method that leaves room to model.
const LARGEST_GAP: f64 = 0.05;

#[derive(Deserialize)]
struct Gap {
    method: String,
    gap: f64,
}

fn as_csv(from: &Path, to: &Path) -> anyhow::Result<()> {
    let table = equipoise_table::read("table", &std::fs::read(from)?, &Default::default())?;
    let row = |row| table.columns().iter().map(|own| own.text(row).unwrap_or_default()).join(",");
    let header = table.columns().iter().map(|own| own.name()).join(",");
    Ok(std::fs::write(to, format!("{header}\n{}\n", (0..table.rows()).map(row).join("\n")))?)
}

/// Recomputes the targets of the tasks whose table is ready.
pub fn check_keys(tasks: usize, seed: u64) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let request =
        json!({ "suite": "analysis", "tasks": tasks, "seed": seed, "out": folder.path() });
    find("bench_generate")?.call(request, &Context::default())?;
    let (mut peer, mut checked) = (Command::new("Rscript"), 0);
    peer.arg(crate::root().join("crates/xtask/peers/bench_keys.R"));
    for task in std::fs::read_dir(folder.path().join("tasks"))?.flatten() {
        let stem = folder.path().join("keys").join(task.file_name());
        let tables = ["patients", "reference"]
            .map(|name| (name, task.path().join(format!("{name}.parquet"))));
        for (name, table) in tables.iter().take_while(|own| own.1.exists()) {
            as_csv(table, &stem.with_extension(format!("{name}.csv")))?;
        }
        if tables[0].1.exists() {
            peer.arg(stem);
            checked += 1;
        }
    }
    let output = peer.output().context("cannot run Rscript")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let gaps: Vec<Gap> = serde_json::from_slice(&output.stdout)?;
    println!(
        "{} targets of {checked} tasks.\n\n| Method | Targets | Largest gap, in SEs |\n|---|--:|--:|",
        gaps.len()
    );
    for (method, all) in gaps
        .iter()
        .map(|own| (&own.method, own.gap))
        .into_group_map()
        .into_iter()
        .sorted_by_key(|own| own.0)
    {
        println!("| `{method}` | {} | {:.4} |", all.len(), all.iter().copied().fold(0.0, f64::max));
    }
    ensure!(gaps.iter().all(|own| own.gap <= LARGEST_GAP), "a target differs from R's");
    Ok(())
}
