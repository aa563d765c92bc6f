//! Times the release binary beside its peers, and prints the tables of `docs/performance.md`.
//!
//! Every job is run once in each round, in turn, so that a slow spell of the machine falls on all
//! of them alike. A figure is the median over the rounds.

pub mod analyze;
pub mod digitize;
pub mod dose;
pub mod evidence;
pub mod growth;
pub mod redesign;
pub mod registry;
pub mod review;
pub mod serve;
pub mod simulate;
pub mod suites;

use anyhow::{Context, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// One command to time, and what it has taken and found.
struct Job {
    name: String,
    command: Command,
    trials: u64,
    seconds: Vec<f64>,
    output: Value,
}

impl Job {
    fn new(name: &str, command: Command, trials: u64) -> Self {
        Self { name: name.to_owned(), command, trials, seconds: Vec::new(), output: Value::Null }
    }

    /// A peer reports the time of its own call alone; ours is the whole command's.
    fn time(&mut self) -> anyhow::Result<()> {
        let start = Instant::now();
        let output =
            self.command.output().with_context(|| format!("cannot run {:?}", self.command))?;
        let whole = start.elapsed().as_secs_f64();
        ensure!(
            output.status.success(),
            "{} failed: {}",
            self.name,
            String::from_utf8_lossy(&output.stderr)
        );
        self.output = serde_json::from_slice(&output.stdout)?;
        self.seconds.push(self.output["seconds"].as_f64().unwrap_or(whole));
        self.seconds.sort_by(f64::total_cmp);
        Ok(())
    }

    fn median(&self) -> f64 {
        self.seconds[self.seconds.len() / 2]
    }

    fn microseconds(&self) -> f64 {
        1e6 * self.median() / self.trials as f64
    }
}

struct Bench {
    binary: PathBuf,
    folder: tempfile::TempDir,
}

impl Bench {
    fn new() -> anyhow::Result<Self> {
        let built = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--release", "--package", "equipoise"])
            .current_dir(crate::root())
            .status()?;
        ensure!(built.success(), "the release build failed");
        let binary = std::env::current_exe()?
            .with_file_name(format!("equipoise{}", std::env::consts::EXE_SUFFIX));
        Ok(Self { binary, folder: tempfile::tempdir()? })
    }
}

pub fn python() -> anyhow::Result<()> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs/python_speed.py");
    ensure!(Command::new("python3").arg(script).status()?.success(), "the benchmark failed");
    Ok(())
}

/// A peer's script, if its R package is installed.
fn peer(package: &str, script: &str) -> Option<Command> {
    let loads = Command::new("Rscript").args(["-e", &format!("library({package})")]).output();
    if !loads.is_ok_and(|output| output.status.success()) {
        eprintln!("{package} is not installed for the Rscript on the path, so it is left out.");
        return None;
    }
    let mut command = Command::new("Rscript");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script));
    Some(command)
}

/// One of Linux's measures of a process's memory, in MB.
fn memory_of(process: u32, measure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|own| own.starts_with(measure))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1000.0)
}

/// The most memory that a command holds, in MB.
fn peak_memory(command: &mut Command) -> anyhow::Result<Option<f64>> {
    let (mut child, mut peak) =
        (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?, None);
    while child.try_wait()?.is_none() {
        peak = memory_of(child.id(), "VmHWM").or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(peak)
}
