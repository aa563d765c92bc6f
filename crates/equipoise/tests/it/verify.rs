//! `verify`. The expected values are those of R's packages, in `crates/verify/cases`.

use crate::home::Home;
use serde_json::{Value, json};

const SIMON: &str = include_str!("../../../verify/cases/design.jsonl");

fn simon() -> Value {
    serde_json::from_str(SIMON.lines().find(|line| line.contains("\"simon\"")).unwrap()).unwrap()
}

#[test]
fn every_embedded_case_holds_and_is_in_the_report() {
    let home = Home::new();
    let result = home.json("verify --out record");
    assert!(result["passed"].as_u64() >= Some(2000) && result["failed"] == 0);
    let cases = result["cases"].as_array().unwrap();
    let ids: std::collections::HashSet<_> = cases.iter().map(|case| &case["id"]).collect();
    assert_eq!(ids.len(), cases.len());
    let report = std::fs::read_to_string(home.path("record/report.html")).unwrap();
    let known =
        [env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, "rpact 4.4.0", "3.7103028732625"];
    assert!(known.iter().all(|words| report.contains(words)));
}

#[test]
fn an_altered_value_fails_and_is_named() {
    let (home, mut case) = (Home::new(), simon());
    home.write("sound.jsonl", case.to_string());
    assert_eq!(home.json("verify --cases sound.jsonl")["passed"], 1);
    let patients = case["expected"]["optimal_n"].as_u64().unwrap();
    case["expected"]["optimal_n"] = json!(patients + 1);
    home.write("altered.jsonl", case.to_string());
    let result = home.json_exiting("verify --cases altered.jsonl --out record", 1);
    assert_eq!([&result["passed"], &result["failed"]], [0, 1]);
    let report = std::fs::read_to_string(home.path("record/report.md")).unwrap();
    assert!(
        report.contains(&format!("| optimal\\_n | {} | {patients} |", patients + 1)),
        "{report}"
    );
}

#[test]
fn a_case_that_cannot_be_compared_fails() {
    let changes = [
        ("kind", json!("simone")),
        ("input", json!({ "p0": 2 })),
        ("input", json!([])),
        ("expected", json!({})),
        ("expected", json!({ "no_such_value": null })),
    ];
    let (home, count) = (Home::new(), changes.len());
    let cases = changes.map(|(key, value)| {
        let mut case = simon();
        case[key] = value;
        case
    });
    home.write("cases.jsonl", crate::registry::lines(cases));
    assert_eq!(home.json_exiting("verify --cases cases.jsonl", 1)["failed"], count);
    home.write("empty.jsonl", "\n");
    home.fails("verify --cases empty.jsonl", 2, &["no case"]);
    home.fails("verify --kinds simone", 2, &["Did you mean `simon`?"]);
}

/// Each value of one case of each kind is in turn removed, zero, huge or of another type.
#[test]
fn no_case_of_a_users_own_causes_a_panic() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../verify/cases");
    let (mut kinds, mut lines) = (std::collections::HashSet::new(), Vec::new());
    for file in ["design", "dose", "evidence"] {
        for line in std::fs::read_to_string(format!("{folder}/{file}.jsonl")).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let kind = case["kind"].to_string();
            let is_slow = ["_oc", "simulation", "efftox_post"].iter().any(|own| kind.contains(own));
            let keys = case["input"].as_object().unwrap().keys();
            for key in keys.filter(|_| !is_slow && !kinds.contains(&kind)) {
                for value in [json!(null), json!(0), json!(1e18), json!([[0]]), json!([0, 1e18])] {
                    let mut case = case.clone();
                    case["input"][key] = value;
                    lines.push(case);
                }
            }
            kinds.insert(kind);
        }
    }
    let (home, count) = (Home::new(), lines.len());
    home.write("cases.jsonl", crate::registry::lines(lines));
    assert_eq!(
        home.json_exiting("verify --cases cases.jsonl", 1)["cases"].as_array().unwrap().len(),
        count
    );
}
