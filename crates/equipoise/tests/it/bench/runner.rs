//! The runner, with shell scripts and scripted models that do what they should not.

use super::dose::with_tables;
use super::{list, reasons};
use crate::harness::warns;
use crate::home::Home;
use crate::review::says;
use equipoise_http::scripted::{Server, Step};
use serde_json::{Value, json};
use std::process::{Command, Stdio};

const ANSWER: &str = "echo '{\"design\": \"3+3\", \"usage\": {\"cost\": 1}}'";

/// Eight tasks, of which 3+3 is right for half.
fn with_tasks() -> Home {
    let home = with_tables();
    home.json("bench generate dose --from . --seed 1 --out d");
    home
}

/// With the path, on which bubblewrap may be.
fn with_path(home: &Home, line: &str) -> Command {
    let mut command = home.command(&format!("{line} --json"));
    command.env("PATH", "/usr/bin:/bin");
    command
}

fn result(mut command: Command) -> Value {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn scripted(home: &Home, script: &str, flags: &str) -> Command {
    home.write("agent.sh", script);
    with_path(home, &format!("bench run d --agent sh~agent.sh {flags}"))
}

fn calls(name: &str, arguments: Value) -> Step {
    let call = json!({ "id": "1", "type": "function", "function": { "name": name, "arguments": arguments.to_string() } });
    Step::new(
        200,
        json!({ "choices": [{ "message": { "tool_calls": [call] }, "finish_reason": "tool_calls" }] }),
    )
}

#[test]
fn an_agent_that_misbehaves_fails_each_task_with_its_reason() {
    let home = with_tasks();
    let cases = [
        ("echo Oops >&2; exit 3", "exit status: 3: Oops"),
        ("sleep 100 & sleep 100", "ran out of time"),
        ("yes", "printed over 8 MiB"),
        ("printf 'No idea \\377'", "no JSON object"),
        ("echo '{\"design\": 7}'", "no design"),
    ];
    for (at, (script, reason)) in cases.into_iter().enumerate() {
        let limit = if script.contains("sleep") { 0.2 } else { 60.0 };
        let result = result(scripted(
            &home,
            script,
            &format!("--name {at} --time-limit {limit} --shard 1/4"),
        ));
        let reasons = reasons(&result);
        assert!(
            reasons.len() == 2 && reasons.iter().all(|own| own.contains(reason)),
            "{reasons:?}"
        );
        assert_eq!(result["scores"]["accuracy"], 0.0);
    }
}

#[test]
fn a_killed_run_and_a_sharded_one_end_with_the_scores_of_a_whole_one() {
    let home = with_tasks();
    let script = format!(
        "echo >> calls; while [ -e hold ] && [ $(wc -l < calls) -gt 3 ]; do sleep 0.05; done; {ANSWER}"
    );
    let count = || std::fs::read(home.path("calls")).unwrap_or_default().len();
    home.write("hold", "");
    let mut child =
        scripted(&home, &script, "--name killed --jobs 1").stdout(Stdio::null()).spawn().unwrap();
    while count() < 4 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    std::fs::remove_file(home.path("hold")).unwrap();
    assert!(warns(&home.json("bench score d"), "5 attempts of `killed` are unfinished"));
    let resumed = result(scripted(&home, &script, "--name killed"));
    assert_eq!(count(), 4 + 5);

    result(scripted(&home, &script, "--name parts --shard 1/2"));
    result(scripted(&home, &script, "--name parts --shard 2/2"));
    let whole = result(scripted(&home, &script, "--name whole"));
    for other in [resumed, home.json("bench score d/runs/parts")] {
        assert_eq!(other["runs"][0]["scores"], whole["runs"][0]["scores"]);
    }
    let all = home.json("bench score d");
    assert_eq!((&all["scores"]["accuracy"], list(&all, "runs").len()), (&json!(0.5), 3));
    assert!(
        list(&all["comparisons"][0], "differences")
            .iter()
            .all(|own| own["lower"] == 0.0 && own["upper"] == 0.0)
    );
    home.fails("bench run d --agent builtin --name whole", 2, &["another agent"]);
}

#[test]
fn a_cap_counts_what_was_spent_before_and_repeats_are_compared() {
    let home = with_tasks();
    let answered = |flags| result(scripted(&home, ANSWER, flags))["runs"][0]["answered"].clone();
    assert_eq!(
        ["--max-cost 3 --jobs 1", "--max-cost 3", "--max-cost 5 --jobs 1"].map(answered),
        [3, 3, 5]
    );

    let script =
        "[ $EQUIPOISE_REPEAT = 1 ] && echo '{\"design\": \"3+3\"}' || echo '{\"design\": \"CRM\"}'";
    let run = &result(scripted(&home, script, "--name twice --repeats 2"))["runs"][0];
    assert_eq!(run["consistency"], 0.0);
    assert_eq!(
        super::named(super::named(run, "contrasts", "Repeat"), "differences", "accuracy")["estimate"],
        -0.5
    );
}

#[test]
fn a_server_that_is_down_leaves_the_run_to_be_resumed() {
    let home = with_tasks();
    let run = |step: Step| {
        let server = Server::play([step]).unwrap();
        let prices = "--model-input-price 1000000 --model-output-price 0 --model-cache none";
        home.json(&format!(
            "bench run d --agent model --jobs 1 --model m --model-url {} {prices}",
            server.url()
        ))
    };
    assert!(warns(&run(Step::new(401, "{}")), "stopped early"));
    let choices =
        json!([{ "message": { "content": "{\"design\": \"3+3\"}" }, "finish_reason": "stop" }]);
    let result = run(Step::new(
        200,
        json!({ "choices": choices, "usage": { "prompt_tokens": 10, "completion_tokens": 2 } }),
    ));
    let usage = &result["runs"][0]["usage"];
    assert_eq!([&result["scores"]["accuracy"], &usage["cost"]], [0.5, 80.0]);
}

#[test]
fn a_models_operations_read_only_its_task_and_its_code_needs_a_sandbox() {
    let home = with_tasks();
    let key = home.path("d/keys/task-0001.json");
    let script = [
        calls("dose_choose", json!({ "trial": key })),
        calls("dose_choose", json!({ "goal": "obd", "trials": 0 })),
        says(json!({ "design": "BOIN" })),
    ];
    let server = Server::play(script).unwrap();
    let model = format!("--shard 1/8 --model m --model-url {}", server.url());
    home.json(&format!("bench run d --agent model+equipoise --name tools {model}"));
    let transcript = std::fs::read_to_string(home.path("d/runs/tools/task-0001.1.json")).unwrap();
    assert!(
        transcript.contains("is outside the folder") && transcript.contains("boin-et"),
        "{transcript}"
    );
    home.fails(&format!("bench run d --agent model+code {model}"), 2, &["--no-sandbox"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn sandboxed_code_sees_its_task_but_not_the_keys_or_the_network() {
    let home = with_tasks();
    let key = home.path("d/keys/task-0001.json").display().to_string();
    let code = format!(
        "ls; cat {key}; echo links=$(grep -c : /proc/net/dev); echo key=$EQUIPOISE_MODEL_KEY."
    );
    let transcript = |name: &str, flag: &str| {
        let server = Server::play([
            calls("run_code", json!({ "language": "shell", "code": code })),
            says(json!({ "design": "BOIN" })),
        ])
        .unwrap();
        let line = format!(
            "bench run d --agent model+code --name {name} --shard 1/8 --model m --model-url {}{flag}",
            server.url()
        );
        let mut command = with_path(&home, &line);
        command.env("EQUIPOISE_MODEL_KEY", "hush");
        result(command);
        std::fs::read_to_string(home.path(&format!("d/runs/{name}/task-0001.1.json"))).unwrap()
    };
    let (confined, free) = (transcript("confined", ""), transcript("free", " --no-sandbox"));
    assert!(
        ["task.json", "links=1", "key=."].iter().all(|own| confined.contains(own)),
        "{confined}"
    );
    assert_eq!([&confined, &free].map(|own| own.contains("has_few_doses")), [false, true]);

    let peeks = result(scripted(&home, &format!("cat {key}"), "--shard 1/8"));
    assert!(reasons(&peeks)[0].contains("No such file"), "{peeks}");
}
