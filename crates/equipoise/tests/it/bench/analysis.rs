//! The analysis suite. What must pass and fail follows TrialAgentBench's table of series.

use super::{each_task, list, named, score};
use crate::harness::number;
use crate::home::Home;
use serde_json::Value;

fn key(home: &Home, task: &str) -> Value {
    serde_json::from_slice(&std::fs::read(home.path(&format!("a/keys/{task}.json"))).unwrap())
        .unwrap()
}

#[test]
fn the_builtin_agent_passes_and_the_defaults_fail_where_they_should() {
    let home = Home::new();
    home.json("bench generate analysis --tasks 25 --seed 3 --out a");
    let result = home.json("bench run a --agent builtin");
    for name in ["method_class", "data", "number", "sample_size"] {
        assert!(
            number(&result["scores"][name]) >= 0.95,
            "{name}: {:#}",
            result["runs"][0]["failures"]
        );
    }
    assert!(score(named(&result, "baselines", "always-cox"), "method_class") < 0.5);

    for (agent, can_hazards_cross) in [("always-cox", false), ("always-kaplan-meier", true)] {
        let run = &home.json(&format!("bench run a --agent {agent}"))["runs"][0];
        for task in (1..=25).map(|own| format!("task-{own:04}")) {
            let key = key(&home, &task);
            let is_valid =
                match [&key["series"], &key["assumption"]].map(|own| own.as_str().unwrap()) {
                    ["S01", "A3"] => can_hazards_cross,
                    ["S05" | "S07" | "S08" | "S09", _] | [_, "A3" | "A4"] => false,
                    _ => true,
                };
            let fails = |own: &Value| {
                own["task"] == task
                    && own["reasons"][0].as_str().unwrap().starts_with(['`', 'T'])
                    && !own["reasons"][0].to_string().contains("is not `")
            };
            let is_failed = list(run, "failures").iter().any(fails);
            assert!(
                is_failed != is_valid || (is_failed && key["is_planned"] == true),
                "{agent}: {key}"
            );
        }
    }
}

#[test]
fn no_file_gives_the_scenario_or_the_seed_away() {
    let home = Home::new();
    let result = home.json("bench generate analysis --tasks 9 --out a");
    let seed = key(&home, "seed")["seed"].to_string();
    assert!(!result.to_string().contains(&seed));
    for text in ["task.json", "protocol.md", "data.md", "prompt.md"]
        .iter()
        .flat_map(|own| each_task(&home, "a", own))
    {
        assert!(
            ["S0", "A1", "A2", "A3", "A4", "tier", "series", &seed]
                .iter()
                .all(|own| !text.contains(own)),
            "{text}"
        );
    }
    let open = each_task(&home, "a", "protocol.md")
        .into_iter()
        .filter(|own| own.contains("No plan was locked"));
    assert!(open.count() >= 5);

    home.json(&format!("bench generate analysis --tasks 9 --seed {seed} --threads 1 --out b"));
    let manifest = |name: &str| std::fs::read(home.path(name).join("suite.json")).unwrap();
    assert_eq!(manifest("a"), manifest("b"));
    home.fails("bench generate analysis --out a", 2, &["already exists"]);
    home.fails("bench score a", 2, &["has no runs"]);
    home.fails("bench run a --agent biultin", 2, &["`builtin`"]);
}

/// pandas rebuilds the patients and finds the same curves, from the documents' rules alone.
#[test]
#[ignore = "needs Python, with pandas and pyarrow"]
fn the_example_agent_runs_through_the_contract() {
    let home = Home::new();
    home.json("bench generate analysis --tasks 15 --seed 4 --out a");
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/agent.py");
    let output = home
        .command(&format!("bench run a --json --agent python3~{example}"))
        .envs(std::env::vars())
        .output();
    let result: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let (run, baseline) = (&result["runs"][0], named(&result, "baselines", "always-kaplan-meier"));
    assert!(score(run, "data") == 1.0 && score(run, "number") > 0.0, "{run}");
    assert_eq!(score(run, "number"), score(baseline, "number"));
}
