//! Tasks for developers: reference cases, simulation studies, benchmarks against peers, and the
//! committed schemas.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.

mod bench;
mod coverage;
mod evidence;
mod nomination;
mod r_scripts;
mod redesign;
mod reference;
mod review;
mod schemas;
mod suite_keys;

use clap::Parser;
use std::path::{Path, PathBuf};

#[derive(Parser)]
enum Task {
    /// Compute each case of a JSON Lines file, and print one line for each.
    Reference { file: PathBuf },
    /// Compute each case, and compare it with its expected values.
    Compare { file: PathBuf },
    /// Time the simulator beside its peers. Needs Rscript on the path, with rpact and jsonlite.
    Bench {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 9)]
        repeats: usize,
    },
    /// Time `analyze` on a million rows beside R's `coxph`. Needs Rscript, with survival and
    /// jsonlite.
    BenchAnalyze {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 5)]
        repeats: usize,
    },
    /// Time the rebuilding of curves, beside IPDfromKM if it is installed, and `evidence predict`.
    BenchEvidence {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 3)]
        repeats: usize,
    },
    /// Time `evidence digitize` on the shared figures, beside Tesseract and pdftoppm alone.
    BenchDigitize,
    /// Time `dose simulate`, beside those of BOIN, simFastBOIN and dfcrm that Rscript can load.
    BenchDose {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 3)]
        repeats: usize,
    },
    /// Time `registry import`, `search`, `precedents` and `risk` on the shared corpus, multiplied.
    /// Import and search are timed beside the `sqlite3` program, if it is installed.
    BenchRegistry {
        /// How often each query is repeated; the median is reported.
        #[arg(long, default_value_t = 5)]
        repeats: usize,
        /// The records in the large store.
        #[arg(long, default_value_t = 300_000)]
        records: usize,
    },
    /// Time `review` on records, a batch and a long protocol. Needs what `review` here needs.
    BenchReview {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 3)]
        repeats: usize,
    },
    /// Score `review` on labelled records and planted faults. Needs python3, with reportlab and
    /// python-docx.
    Review,
    /// Time `redesign` on records, beside `review`.
    BenchRedesign {
        /// How often each timing is repeated; the median is reported.
        #[arg(long, default_value_t = 3)]
        repeats: usize,
    },
    /// Repeat ClinicalReTrial's study on the failed trials, and score the labelled ones.
    Redesign,
    /// Time the analysis suite from a fresh seed, and score the built-in agent and the baselines.
    BenchSuite,
    /// Check the analysis suite's targets. Needs Rscript, with survival and jsonlite.
    SuiteKeys {
        /// Two in five of these have a ready table, and are checked.
        #[arg(long, default_value_t = 125)]
        tasks: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Time a nomination and sixty programmes from a fresh seed, and score them.
    BenchProgramme,
    /// Count how often the intervals of `programme nominate` cover the truth.
    Nomination {
        /// The extracts of each world.
        #[arg(long, default_value_t = 300)]
        extracts: u64,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Time `serve`: one request, fifty clients for a minute, and a request beside a long job.
    BenchServe,
    /// Time each main command at a usual size and at ten times that. Needs pdfunite.
    BenchGrowth,
    /// Time a Python call, and a grid on one Dask worker and on two. The package must be installed.
    BenchPython,
    /// Simulate trials of known truth, and count how often the intervals of `analyze` cover it.
    Coverage {
        /// The trials of each study.
        #[arg(long, default_value_t = 1000)]
        trials: u64,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Only the studies whose names start with one of these, such as S02.
        names: Vec<String>,
    },
    /// Rebuild the shared curves whose patients are known, and measure the error.
    Reconstruction,
    /// Digitise the shared figures, and measure the error. Needs tesseract.
    Digitize {
        /// Draw new figures from this seed instead. Needs what peers/draw_figures.R names.
        #[arg(long)]
        seed: Option<u64>,
        #[arg(long, default_value_t = 50)]
        figures: u32,
    },
    /// Draw worlds from the survival model's prior, fit each, and rank the truth among the draws.
    Calibration {
        #[arg(long, default_value_t = 1000)]
        worlds: u64,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Leave out each shared trial in turn, and predict it from the others of its group.
    LeaveOneOut,
    /// Design each template, and run its R script. Needs Rscript, with rpact and gsDesign.
    RScripts,
    /// Rewrite the committed JSON Schemas.
    Schemas,
}

/// The root of the workspace.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of reference data, beside the checkout.
fn shared() -> PathBuf {
    root().join("../shared")
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reference { file } => reference::print(&file),
        Task::Compare { file } => {
            reference::compare(&file).map(|cases| println!("{cases} cases hold"))
        }
        Task::Bench { repeats } => bench::simulate::run(repeats.max(1)),
        Task::BenchAnalyze { repeats } => bench::analyze::run(repeats.max(1)),
        Task::BenchEvidence { repeats } => bench::evidence::run(repeats.max(1)),
        Task::BenchDigitize => bench::digitize::run(),
        Task::BenchDose { repeats } => bench::dose::run(repeats.max(1)),
        Task::BenchRegistry { repeats, records } => bench::registry::run(repeats.max(1), records),
        Task::BenchReview { repeats } => bench::review::run(repeats.max(1)),
        Task::Review => review::print(),
        Task::BenchRedesign { repeats } => bench::redesign::run(repeats.max(1)),
        Task::Redesign => redesign::print(),
        Task::BenchSuite => bench::suites::analysis(),
        Task::SuiteKeys { tasks, seed } => suite_keys::check_keys(tasks, seed),
        Task::BenchProgramme => bench::suites::programme(),
        Task::Nomination { extracts, seed } => nomination::print(extracts.max(1), seed),
        Task::BenchGrowth => bench::growth::run(),
        Task::BenchPython => bench::python(),
        Task::BenchServe => bench::serve::run(),
        Task::Digitize { seed, figures } => evidence::digitize::print(seed, figures),
        Task::Coverage { trials, seed, names } => coverage::print(trials.max(1), seed, &names),
        Task::Reconstruction => evidence::reconstruction::print(&evidence::shared()),
        Task::Calibration { worlds, seed } => evidence::calibration::print(worlds.max(1), seed),
        Task::LeaveOneOut => evidence::leave_one_out::print(&evidence::shared()),
        Task::RScripts => r_scripts::run(),
        Task::Schemas => schemas::write(),
    }
}
