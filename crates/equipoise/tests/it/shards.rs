//! Shards, whose truth is the same job run whole; and what comes with an installation.

use crate::harness::template;
use crate::home::Home;
use crate::registry::{line, lines};
use serde_json::json;

fn run(home: &Home, job: &str, parts: u32, folder: &str) {
    (1..=parts)
        .for_each(|own| drop(home.text(&format!("{job} --shard {own}/{parts} --out {folder}"))));
}

#[test]
fn any_number_of_shards_merges_to_the_whole_simulation() {
    for (name, axis) in [
        ("survival", "hazard_ratio=0.6,0.8"),
        ("binary", "experimental_rate=0.4"),
        ("simon", "experimental_rate=0.3"),
    ] {
        let home = Home::new();
        home.write("t.toml", template(name).0);
        let job = format!("simulate t.toml --trials 301 --null --vary {axis}");
        for parts in [1, 2, 7] {
            run(&home, &job, parts, &format!("of{parts}"));
            assert_eq!(home.json(&format!("merge of{parts}")), home.json(&job), "{name}, {parts}");
        }
    }
}

#[test]
fn shards_of_a_batch_merge_to_its_lines_bad_records_and_all() {
    let home = Home::new();
    let records =
        |count| (1..count).map(|own| line(own % 9, json!({}))).chain([json!({ "nct_id": 5 })]);
    home.write("all.jsonl", lines(records(12)));
    run(&home, "review all.jsonl", 3, "parts");
    let [whole, merged] = ["review all.jsonl --json", "merge parts --json"]
        .map(|own| home.command(own).output().unwrap());
    assert!(merged == whole && whole.status.code() == Some(2));
    assert_eq!(String::from_utf8(merged.stdout).unwrap().lines().count(), 12);
    home.write("all.jsonl", lines(records(11)));
    home.fails("merge parts", 2, &["all.jsonl has changed"]);
}

#[test]
fn shards_that_are_not_one_whole_job_are_refused() {
    let home = Home::new();
    home.write("t.toml", template("binary").0);
    run(&home, "simulate t.toml --trials 100", 2, "a");
    run(&home, "simulate t.toml --trials 100 --seed 2", 2, "b");
    home.fails("merge a/shard-1-of-2.json b/shard-2-of-2.json", 2, &["different jobs"]);
    home.fails("merge a/shard-2-of-2.json", 2, &["shard 1 of 2 is missing"]);
    home.fails("merge t.toml", 2, &["t.toml is no shard"]);
    home.write("t.toml", template("survival").0);
    home.fails("merge a", 2, &["t.toml has changed"]);
}

#[test]
fn every_embedded_example_runs_by_its_command() {
    let home = Home::new();
    for command in home.text("examples --out .").lines() {
        let quick = if command.starts_with("equipoise design ") {
            " --trials 1000"
        } else if command.contains("predict") {
            " --no-sensitivity"
        } else {
            ""
        };
        let line = &command["equipoise ".len()..];
        assert_eq!(home.json(&format!("{line}{quick}"))["format"], 1);
    }
}

#[test]
fn the_doctor_says_how_to_get_what_is_missing_and_makes_nothing() {
    let home = Home::new();
    let output = home.command("doctor --json").env("PATH", home.path("")).output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!((0..4).all(
        |at| result["parts"][at]["present"] == false && result["parts"][at]["mend"].is_string()
    ));
    assert!(!home.path(".local").exists());
    assert_eq!(Home::holding([line(1, json!({}))]).json("doctor")["parts"][3]["present"], true);
}

#[test]
fn each_shell_has_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Home::new().text(&format!("completions {shell}")).contains("spending-time"));
    }
}
