//! The binary: its streams, exit codes and files.

use crate::harness::*;
use assert_cmd::{Command, cargo::cargo_bin_cmd};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tempfile::TempDir;

/// A folder that holds `trial.toml`.
fn folder(bytes: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("trial.toml"), bytes).unwrap();
    folder
}

fn equipoise(folder: &TempDir, arguments: &str) -> Command {
    let mut command = cargo_bin_cmd!("equipoise");
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn printed(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_slice(&equipoise(folder, arguments).assert().success().get_output().stdout)
        .unwrap()
}

fn read(folder: &TempDir, name: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.path().join(name)).unwrap()).into_owned()
}

#[test]
fn design_prints_json_alone_and_writes_every_file() {
    let folder = folder(template("nsclc").0);
    let output = equipoise(&folder, "design trial.toml --trials 100 --json --out a/b")
        .assert()
        .success()
        .get_output()
        .clone();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result, template("nsclc").design(), "the library and the command agree");
    assert_eq!((&result["format"], &result["provenance"]["seed"]), (&json!(1), &json!(1)));
    assert_eq!(read(&folder, "a/b/result.json").as_bytes(), output.stdout);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("warning: Hazards are not proportional")
    );
    let html = read(&folder, "a/b/report.html");
    let sections = [
        "Decision",
        "Assumptions",
        "Looks and bounds",
        "Operating characteristics",
        "Sensitivity",
        "Protocol text",
    ];
    assert!(sections.map(|name| html.find(&format!("<h2>{name}</h2>")).unwrap()).is_sorted());
    assert!(html.matches("<svg").count() == 4 && !html.contains("src=") && !html.contains("href="));
    assert!(
        read(&folder, "a/b/report.md").contains("(chart-4.svg)")
            && read(&folder, "a/b/chart-4.svg").starts_with("<svg")
    );
    assert!(
        read(&folder, "a/b/report.docx").starts_with("PK")
            && read(&folder, "a/b/design.R").contains("library(rpact)")
    );
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let folder = folder(template("nsclc").0);
    let run =
        |more: &str| printed(&folder, &format!("simulate trial.toml --trials 5001 --json {more}"));
    assert_eq!(run("--threads 1"), run("--threads 3"));
    assert_ne!(run("--seed 1")["endpoints"], run("--seed 2")["endpoints"]);
}

#[test]
fn bad_input_exits_2_and_shows_the_line() {
    let folder = folder(template("nsclc").with("\"18 months\"", "18").0);
    let failure =
        equipoise(&folder, "design trial.toml --json --out report").assert().code(2).stdout("");
    let message = String::from_utf8_lossy(&failure.get_output().stderr).into_owned();
    for part in [
        "trial.toml, line 31",
        "endpoint.control_median",
        "control_median = 18",
        "Write \"18 months\"",
    ] {
        assert!(message.contains(part), "{message}");
    }
    assert!(!folder.path().join("report").exists());
    for arguments in ["design missing.toml", "design trial.toml --threads 0", "desing"] {
        equipoise(&folder, arguments).assert().code(2);
    }
    equipoise(&folder, "schema --out trial.toml").assert().code(2);
    std::fs::create_dir_all(folder.path().join("taken/trial.schema.json")).unwrap();
    equipoise(&folder, "schema --out taken").assert().code(1);
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_design() {
    let clean = template("survival");
    let windows = format!("\u{feff}{}", clean.0.replace('\n', "\r\n"));
    for bytes in
        [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        assert_eq!(
            printed(&folder(bytes), "design trial.toml --trials 100 --json")["endpoints"],
            clean.design()["endpoints"]
        );
    }
}

#[test]
fn init_writes_a_trial_with_its_schema_and_never_replaces_one() {
    let folder = folder("mine");
    equipoise(&folder, "init --out .").assert().code(2);
    assert_eq!(read(&folder, "trial.toml"), "mine");
    equipoise(&folder, "init binary --out new").assert().success();
    assert!(read(&folder, "new/trial.schema.json").contains("control_median"));
    assert_eq!(
        printed(&folder, "design new/trial.toml --trials 100 --json")["patients"],
        template("binary").design()["patients"]
    );
}

#[test]
fn names_stay_text_in_the_report_and_the_script() {
    let name = r#"<b>"); quit() # é\"#;
    let folder = folder(template("survival").with("\"OS\"", &format!("'{name}'")).0);
    equipoise(&folder, "design trial.toml --trials 100 --out .").assert().success();
    assert!(
        !read(&folder, "report.html").contains("<b>")
            && !read(&folder, "report.md").contains("<b>")
    );
    assert!(read(&folder, "design.R").contains(r#"endpoint <- "<b>\"); quit() # \U{e9}\\""#));
}

#[test]
fn monitor_takes_lists_and_negative_numbers() {
    let result = printed(
        &folder(template("survival").0),
        "monitor trial.toml --events 170,260 --z -0.5,1.2 --json",
    );
    assert_eq!([&result["observed"][0]["z"], &result["observed"][1]["z"]], [-0.5, 1.2]);
}

#[test]
fn a_watcher_sees_progress_and_can_cancel() {
    struct Impatient(AtomicU64);
    impl equipoise::Watcher for Impatient {
        fn advance(&self, trials: u64) {
            self.0.fetch_add(trials, Ordering::Relaxed);
        }
        fn cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed) >= 2000
        }
    }
    let watcher = Arc::new(Impatient(AtomicU64::new(0)));
    let request = json!({ "trial": { "text": template("survival").0 }, "trials": 100_000_000 });
    let outcome = equipoise::call(
        "simulate",
        request,
        &equipoise::Context::default().with_watcher(watcher.clone()),
    );
    assert!(
        matches!(outcome, Err(equipoise::Error::Cancelled))
            && watcher.0.load(Ordering::Relaxed) >= 2000
    );
}
