//! A kill, a full disk, two commands at once, a closed pipe and Ctrl-C.
#![cfg(target_os = "linux")]

use crate::home::Home;
use crate::registry::{line, lines};
use serde_json::json;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

fn start(home: &Home, line: &str) -> Child {
    home.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn until(is_so: impl Fn() -> bool) {
    assert!((0..6000).any(|_| (is_so(), std::thread::sleep(Duration::from_millis(10))).0));
}

/// Runs a command for which no file can grow past so many blocks of 512 bytes.
fn on_a_full_disk(home: &Home, blocks: u32, line: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_equipoise")]);
    shell.current_dir(home.path("")).env_clear().env("HOME", home.path("")).output().unwrap()
}

fn names(home: &Home, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(home.path(folder)).unwrap();
    entries.map(|own| own.unwrap().file_name().into_string().unwrap()).collect()
}

fn with_records(count: u32) -> Home {
    let home = Home::new();
    home.write("all.jsonl", lines((1..=count).map(|number| line(number, json!({})))));
    home
}

#[test]
fn an_import_that_is_killed_or_fills_the_disk_leaves_a_store_that_it_can_finish() {
    let (home, import) = (with_records(6000), "registry import all.jsonl --store store");
    assert_eq!(on_a_full_disk(&home, 2000, import).status.code(), Some(1));
    let mut child = start(&home, import);
    until(|| {
        home.path("store-journal").exists()
            || home.path("store").metadata().unwrap().len() > 1 << 20
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(home.json(import)["store"]["trials"], 6000);
    assert_eq!(home.json("registry search asthma --store store")["total"], 6000);
}

#[test]
fn two_imports_at_once_share_a_new_store() {
    let (home, import) = (with_records(300), "registry import all.jsonl");
    for child in [start(&home, import), start(&home, import)] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(home.json("registry search asthma")["total"], 300);
}

#[test]
fn a_folder_holds_one_runs_report_whatever_befalls_the_next() {
    let home = Home::new();
    let design = |title: &str| {
        let text =
            home.text("init simon").replace("\ntitle = \"", &format!("\ntitle = \"{title} "));
        home.write(title, text);
        format!("design {title} --trials 100 --out report")
    };
    let has =
        |name: &str, title: &str| std::fs::read_to_string(home.path(name)).unwrap().contains(title);
    let is_of = |title| {
        ["report/report.html", "report/report.md", "report/result.json"]
            .map(|name| has(name, title))
    };
    for child in [start(&home, &design("First")), start(&home, &design("Second"))] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert!([is_of("First"), is_of("Second")].contains(&[true; 3]));

    let before = (names(&home, "report").len(), is_of("First"));
    home.write("report/.equipoise-staged-by-a-killed-run", "half");
    let full = on_a_full_disk(&home, 4, &design("Third"));
    assert!(
        full.status.code() == Some(1)
            && String::from_utf8_lossy(&full.stderr).contains("cannot write")
    );
    assert_eq!((names(&home, "report").len(), is_of("First")), before);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Home::new().command("schema").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn ctrl_c_ends_a_benchmark_quietly_with_its_agent_and_its_task_will_be_run_again() {
    let home = Home::new();
    home.json("bench generate analysis --tasks 1 --seed 1 --out tasks");
    let (script, noted) = (home.path("slow.sh"), home.path("pid"));
    home.write("slow.sh", format!("echo $$ > {}; exec /bin/sleep 600", noted.display()));
    let run =
        format!("bench run tasks --no-sandbox --name slow --agent /bin/sh~{}", script.display());
    let child = start(&home, &run);
    let agent = || std::fs::read_to_string(&noted).unwrap_or_default();
    until(|| agent().ends_with('\n'));
    Command::new("/bin/sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(130), Vec::new()));
    assert!(!std::path::Path::new("/proc").join(agent().trim()).exists());
    let attempt = std::fs::read_to_string(home.path("tasks/runs/slow/task-0001.1.json")).unwrap();
    assert!(attempt.contains("\"is_interrupted\": true"));
}
