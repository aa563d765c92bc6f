//! Times the whole `registry` commands on a large store, beside SQLite's own program.

use super::{Bench, Job, peak_memory};
use anyhow::Context;
use itertools::Itertools;
use serde_json::Value;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// From a rare word to one that nearly every record has.
const SEARCHES: [&[&str]; 6] = [
    &["pembrolizumab"],
    &["\"heart failure\"", "--phase", "3", "--status", "terminated"],
    &["diabetes"],
    &["cancer"],
    &["patients"],
    &["--started-to", "2010"],
];
/// The shared records whose precedents are asked for.
const SUBJECTS: usize = 30;

/// The least that a search needs: every line kept, and its words indexed by FTS5.
const PLAIN_IMPORT: &str = "
    CREATE VIRTUAL TABLE words USING fts5(title, body, content = '', tokenize = 'porter unicode61');
    INSERT INTO words (rowid, title, body) SELECT rowid, json ->> 'title',
        coalesce(json ->> 'summary', '') || ' ' || coalesce(json ->> 'criteria', '') FROM line;
    SELECT count(*) AS lines FROM line;";

pub(super) fn files_in(folder: &str) -> anyhow::Result<Vec<PathBuf>> {
    let folder = crate::shared().join("registry").join(folder);
    let entries = std::fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    Ok(entries.flatten().map(|entry| entry.path()).sorted().collect())
}

impl Bench {
    /// The corpus over and over, each line under an NCT number of its own.
    pub(super) fn corpus(&self, records: usize) -> anyhow::Result<PathBuf> {
        let mut lines = Vec::new();
        for file in files_in("corpus")? {
            for line in BufReader::new(flate2::read::GzDecoder::new(File::open(file)?)).lines() {
                lines.push(serde_json::from_str::<Value>(&line?)?);
            }
        }
        let path = self.folder.path().join(format!("{records}.jsonl"));
        let mut file = BufWriter::new(File::create(&path)?);
        for (number, index) in (0..lines.len()).cycle().take(records).enumerate() {
            lines[index]["nct_id"] = format!("NCT9{number:07}").into();
            writeln!(file, "{}", lines[index])?;
        }
        file.flush()?;
        Ok(path)
    }

    /// One of our commands, on the benchmark's own store.
    pub(super) fn stored(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(words).arg("--json");
        command.env("EQUIPOISE_STORE", self.folder.path().join("store.sqlite"));
        command
    }

    fn sqlite(&self, name: &str, steps: &[&str]) -> Job {
        let mut command = Command::new("sqlite3");
        command.arg(self.folder.path().join("plain.sqlite")).arg(".mode json").args(steps);
        Job::new(name, command, 1)
    }
}

/// The median time of a command over `rounds`, its peak memory, and its result.
pub(super) fn measure(command: Command, rounds: usize) -> anyhow::Result<(f64, f64, Value)> {
    let mut job = Job::new("Equipoise", command, 1);
    let memory = peak_memory(&mut job.command)?.unwrap_or_default();
    job.command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
    (0..rounds).try_for_each(|_| job.time())?;
    Ok((job.median(), memory, job.output))
}

fn import(bench: &Bench, corpus: &Path, records: usize, has_peer: bool) -> anyhow::Result<()> {
    let mut ours = Job::new("registry import", bench.stored(&["registry", "import"]), 1);
    ours.command.arg(corpus);
    ours.time()?;
    anyhow::ensure!(ours.output["added"] == records, "not every record was added");
    let size = std::fs::metadata(bench.folder.path().join("store.sqlite"))?.len() / 1_000_000;
    let rate = records as f64 / ours.median();
    println!("Import: {rate:.0} records a second, into a store of {size} MB.");
    if has_peer {
        let load = format!(".import '{}' line", corpus.display());
        let steps = ["CREATE TABLE line (json)", ".mode ascii", ".separator \\037 \\n", &load];
        let mut peer =
            bench.sqlite("sqlite3", &[&steps[..], &[".mode json", PLAIN_IMPORT]].concat());
        peer.time()?;
        println!("That takes {:.2} times as long as sqlite3.", ours.median() / peer.median());
    }
    Ok(())
}

pub fn run(rounds: usize, records: usize) -> anyhow::Result<()> {
    let bench = Bench::new()?;
    let has_peer = Command::new("sqlite3").arg("--version").output().is_ok();
    import(&bench, &bench.corpus(records)?, records, has_peer)?;

    println!("\n| Search | Matches | ms | MB | Times sqlite3's BM25 |\n|---|--:|--:|--:|--:|");
    for arguments in SEARCHES {
        let mut command = bench.stored(&["registry", "search"]);
        command.args(arguments);
        let (seconds, memory, found) = measure(command, rounds)?;
        let mut ratio = "–".to_owned();
        if let ([word], true) = (arguments, has_peer) {
            let sql = format!("SELECT rowid FROM words('{word}') ORDER BY rank LIMIT 10");
            let mut peer = bench.sqlite("sqlite3", &[&sql]);
            (0..rounds).try_for_each(|_| peer.time())?;
            ratio = format!("{:.2}", seconds / peer.median());
        }
        let (name, total) = (arguments.join(" "), &found["total"]);
        println!("| `{name}` | {total} | {:.0} | {memory:.0} | {ratio} |", 1e3 * seconds);
    }

    let studies = files_in("studies")?;
    let (mut times, mut most) = (Vec::new(), 0.0_f64);
    for study in studies.iter().step_by(studies.len().div_ceil(SUBJECTS).max(1)) {
        let mut command = bench.stored(&["registry", "precedents"]);
        command.arg(study);
        let (seconds, memory, _) = measure(command, rounds)?;
        times.push(1e3 * seconds);
        most = most.max(memory);
    }
    times.sort_by(f64::total_cmp);
    let (median, slowest) = times.get(times.len() / 2).zip(times.last()).context("no studies")?;
    let count = times.len();
    println!(
        "\nPrecedents of {count} trials: median {median:.0} ms, slowest {slowest:.0} ms, {most:.0} MB."
    );

    let (scored, mut command) = (records.min(30_000), bench.stored(&["registry", "risk"]));
    command.arg(bench.corpus(scored)?);
    let (seconds, memory, _) = measure(command, 1)?;
    println!("Risk: {:.0} trials a second, {memory:.0} MB.", scored as f64 / seconds);
    Ok(())
}
