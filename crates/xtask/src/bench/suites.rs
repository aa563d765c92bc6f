//! Generates a suite from a fresh seed and runs the built-in agent: the time, memory and scores.

use super::registry::measure;
use super::{Bench, Job, peak_memory, peer};
use equipoise_bench::suites::programme::world::{Kind, World};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use serde_json::Value;
use std::time::Instant;

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + Clone + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn row(label: &str, of: &Value, names: &[&Value]) {
    let cell = |name: &&Value| {
        let own = list(of, "scores").find(|own| own["name"] == **name)?;
        let [estimate, lower, upper] =
            ["estimate", "lower", "upper"].map(|key| 100.0 * own[key].as_f64().unwrap_or(f64::NAN));
        Some(format!("{estimate:.1} ({lower:.0} to {upper:.0})"))
    };
    println!("| {label} | {} |", names.iter().map(|own| cell(own).unwrap_or_default()).join(" | "));
}

impl Bench {
    /// `flags` go to `bench generate`.
    pub(super) fn suite(&self, flags: &[&str]) -> anyhow::Result<()> {
        let folder = self.folder.path().join(flags[0]).to_string_lossy().into_owned();
        let steps = [
            [&["bench", "generate", "--out", &folder], flags].concat(),
            vec!["bench", "run", &folder, "--agent", "builtin"],
        ];
        for words in steps {
            let start = Instant::now();
            let memory = peak_memory(&mut self.stored(&words))?.unwrap_or_default();
            println!("bench {}: {:.1} s, {memory:.0} MB.", words[1], start.elapsed().as_secs_f64());
        }
        let mut job = Job::new("bench score", self.stored(&["bench", "score", &folder]), 1);
        job.time()?;
        let names = list(&job.output, "headline").collect_vec();
        println!(
            "\n| | {} |\n|---|{}",
            names.iter().filter_map(|own| own.as_str()).join(" | "),
            "--:|".repeat(names.len())
        );
        for run in list(&job.output, "runs").chain(list(&job.output, "baselines")) {
            row(run["name"].as_str().unwrap_or_default(), run, &names);
            for group in
                list(run, "groups").filter(|own| own["by"] == "assumption" || own["by"] == "world")
            {
                row(&format!("in {}", group["name"]), group, &names);
            }
        }
        Ok(())
    }
}

pub fn analysis() -> anyhow::Result<()> {
    Bench::new()?.suite(&["analysis"])
}

/// One nomination, beside the same weights and risks in R if it has nnet; and then sixty runs.
pub fn programme() -> anyhow::Result<()> {
    let (bench, random) = (Bench::new()?, &mut Random::new(1, 0));
    let request = crate::nomination::request(
        &World::draw(Kind::ReversedRanking, false, random),
        10_000,
        random,
    )?;
    let mut command = bench.stored(&["programme", "nominate"]);
    let files = [("programme", "programme.toml"), ("data", "extract.csv")]
        .map(|own| (own.0, bench.folder.path().join(own.1)));
    for (key, path) in &files {
        std::fs::write(path, request[key]["text"].as_str().unwrap_or_default())?;
        command.arg(path);
    }
    let (seconds, memory, _) = measure(command, 5)?;
    println!(
        "A nomination on 10,000 patients, with 500 resamples: {seconds:.2} s, {memory:.0} MB."
    );
    if let Some(mut command) = peer("nnet", "nominate_speed.R") {
        command.arg(&files[1].1);
        let mut job = Job::new("R", command, 1);
        job.time()?;
        println!(
            "R takes {:.0} times as long for each resample.",
            job.median() / (seconds / 500.0)
        );
    }
    bench.suite(&["programme", "--tasks", "60"])
}
