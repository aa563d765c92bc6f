//! Times each main command at a usual size and at ten times that, on one thread.

use super::{Bench, peak_memory};
use anyhow::ensure;
use equipoise_numerics::random::Random;
use itertools::Itertools;
use std::process::Command;
use std::time::Instant;

/// A command, in which `FILE` is its input and `N` its size; what grows; its usual size; and its input.
type Case = (&'static str, &'static str, usize, fn(usize) -> anyhow::Result<Vec<u8>>);

#[rustfmt::skip]
const CASES: [Case; 19] = [
    ("design FILE.toml", "looks", 3, |looks| trial(0.7, looks)),
    ("design FILE.toml", "patients, roughly", 500, |size| trial((-8.0 / (size as f64).sqrt()).exp(), 3)),
    ("simulate FILE.toml --trials N", "trials", 100_000, |_| trial(0.7, 3)),
    ("monitor FILE.toml --events 150 --z 1", "looks", 3, |looks| trial(0.7, looks)),
    ("dose simulate --design boin --target 0.3 --doses 6 --trials N", "trials", 100_000, nothing),
    ("dose simulate --design crm --target 0.3 --doses 6 --trials 1000 --patients N", "patients", 30, nothing),
    ("dose table --design boin --target 0.3 --doses 6 --patients N", "patients", 30, nothing),
    ("evidence digitize FILE.pdf", "pages with a figure", 3, figures),
    ("evidence extract FILE.xml", "paragraphs", 100, paper),
    ("evidence reconstruct FILE.csv --patients 500", "points", 1000, curve),
    ("evidence predict FILE.toml --no-sensitivity", "trials", 3, evidence),
    (ANALYZE, "rows", 20_000, |rows| patients(rows, 4)),
    (ANALYZE, "levels of a covariate, in 5,000 rows", 10, |levels| patients(5000, levels)),
    ("programme nominate programme.toml FILE.csv", "rows", 2400, extract),
    ("review FILE.md", "sections", 100, protocol),
    ("redesign FILE.json --no-memory", "criteria", 20, criteria),
    ("registry import FILE.jsonl --store N.sqlite", "records", 3000, records),
    ("review FILE.jsonl", "records", 300, records),
    ("bench generate analysis --seed 1 --tasks N --out tasks-N", "tasks", 10, nothing),
];

const ANALYZE: &str =
    "analyze FILE.csv --arm arm --control 0 --time time --event died --covariates age,site";

fn example(name: &str) -> anyhow::Result<String> {
    Ok(std::fs::read_to_string(crate::root().join("examples").join(name))?)
}

fn nothing(_: usize) -> anyhow::Result<Vec<u8>> {
    Ok(Vec::new())
}

fn trial(ratio: f64, looks: usize) -> anyhow::Result<Vec<u8>> {
    let fractions = (1..=looks).map(|look| look as f64 / looks as f64).collect_vec();
    let text = format!(
        "format = 1\narm = [{{ name = 'C', role = 'control' }}, {{ name = 'E', role = 'experimental' }}]\n\
        accrual = {{ duration = '24 months', follow_up = '12 months' }}\nlooks.information = {fractions:?}\n\
        [[endpoint]]\nname = 'OS'\ntype = 'time-to-event'\nalpha_one_sided = 0.025\npower = 0.9\n\
        control_median = '12 months'\nhazard_ratio = {ratio}"
    );
    Ok(text.into())
}

fn figures(pages: usize) -> anyhow::Result<Vec<u8>> {
    let (page, joined) =
        (crate::root().join("examples/simulated-figure.pdf"), tempfile::NamedTempFile::new()?);
    let status = Command::new("pdfunite").args(vec![page; pages]).arg(joined.path()).status()?;
    ensure!(status.success(), "pdfunite failed");
    Ok(std::fs::read(joined.path())?)
}

fn paper(paragraphs: usize) -> anyhow::Result<Vec<u8>> {
    let each = (0..paragraphs)
        .map(|at| format!("<p>In subgroup {at}, median survival was 12.{at} months.</p>"));
    let more = format!("<sec><title>Results</title>{}</sec></body>", each.format(""));
    Ok(example("invented-paper.xml")?.replace("</body>", &more).into())
}

fn curve(points: usize) -> anyhow::Result<Vec<u8>> {
    let times = (0..points).map(|at| 36.0 * at as f64 / points as f64);
    let rows = times.map(|time| format!("{time:.5},{:.5}\n", (-time / 20.0).exp()));
    Ok(format!("time,surv\n{}", rows.format("")).into())
}

fn evidence(trials: usize) -> anyhow::Result<Vec<u8>> {
    let arm = |name: &str, median: usize| {
        format!("{{ name = '{name}', patients = 250, median = '{median} months' }}")
    };
    let each = (0..trials).map(|at| {
        let arms = [arm("old", 11 + at % 3), arm("new", 14 + at % 4)].join(", ");
        format!(
            "[[trial]]\nname = 'T{at}'\nfollow_up = ['24 months', '42 months']\narm = [{arms}]\n"
        )
    });
    let question =
        "format = 1\npredict = { treatment = 'new', control = 'old', gain = '3 months' }";
    Ok(format!("{question}\n{}", each.format("")).into())
}

fn patients(rows: usize, levels: usize) -> anyhow::Result<Vec<u8>> {
    let mut random = Random::new(1, 0);
    let each = (0..rows).map(|row| {
        let [event, leaves] = [12.0, 40.0].map(|mean| -mean * random.uniform().ln());
        let (age, died) = (40.0 + 40.0 * random.uniform(), u8::from(event < leaves));
        format!("{},{age:.0},s{},{:.4},{died}\n", row % 2, row / 2 % levels, event.min(leaves))
    });
    Ok(format!("arm,age,site,time,died\n{}", each.format("")).into())
}

fn extract(rows: usize) -> anyhow::Result<Vec<u8>> {
    let text = example("simulated-extract.csv")?;
    Ok(text.lines().take(1).chain(text.lines().skip(1).cycle().take(rows)).join("\n").into())
}

fn protocol(sections: usize) -> anyhow::Result<Vec<u8>> {
    let prose =
        "Participants attend the clinic, where vital signs and adverse events are recorded. "
            .repeat(12);
    let each = (0..sections).map(|at| format!("\n## {} Visit {at}\n\n{prose}\n", 10 + at));
    Ok((example("invented-protocol.md")? + &each.collect::<String>()).into())
}

fn criteria(count: usize) -> anyhow::Result<Vec<u8>> {
    let kinds = [
        "Chemotherapy within N weeks",
        "Hemoglobin below N g/dL",
        "Surgery at site N",
        "A cancer in the last N years",
    ];
    let each = (0..count)
        .map(|at| format!("* {}\\n", kinds[at % 4].replace('N', &(5 + at / 4).to_string())));
    let first = example("invented-records.jsonl")?.lines().next().unwrap_or_default().to_owned();
    Ok(first.replace("* Brain metastases\\n", &each.collect::<String>()).into())
}

fn records(count: usize) -> anyhow::Result<Vec<u8>> {
    let text = example("invented-records.jsonl")?;
    let each = text.lines().cycle().zip(0..count);
    Ok(each.map(|(line, at)| line.replace("NCT999000", &format!("NCT{at:06}"))).join("\n").into())
}

impl Bench {
    /// The seconds and the MB of one case at one size.
    fn at_size(&self, (line, .., input): Case, size: usize) -> anyhow::Result<(f64, f64)> {
        let words = line.replace('N', &size.to_string());
        for name in words.split(' ').filter(|word| word.starts_with("FILE")) {
            std::fs::write(self.folder.path().join(name), input(size)?)?;
        }
        let mut command = Command::new(&self.binary);
        command.args(words.split(' ')).args(["--threads", "1"]).current_dir(self.folder.path());
        command.env("EQUIPOISE_STORE", "usual.sqlite").env("EQUIPOISE_MODEL", "none");
        let start = Instant::now();
        let memory = peak_memory(&mut command)?;
        Ok((start.elapsed().as_secs_f64(), memory.unwrap_or_default()))
    }
}

pub fn run() -> anyhow::Result<()> {
    let bench = Bench::new()?;
    std::fs::write(bench.folder.path().join("programme.toml"), example("programme.toml")?)?;
    println!(
        "| Command | Usual size | Seconds | At ten times | MB | At ten times |\n|---|---|--:|--:|--:|--:|"
    );
    for case @ (line, what, size, _) in CASES {
        let (usual, large) = (bench.at_size(case, size)?, bench.at_size(case, 10 * size)?);
        let is_name = |word: &&str| word.chars().all(|own| own.is_ascii_lowercase());
        let name = line.split(' ').take_while(is_name).take(2).join(" ");
        println!(
            "| `{name}` | {size} {what} | {:.2} | {:.2} | {:.0} | {:.0} |",
            usual.0, large.0, usual.1, large.1
        );
    }
    Ok(())
}
