//! Tests that read the shared reference folder beside the checkout. They fail without it, so they
//! run only when asked for: `cargo test -- --ignored`.

use crate::harness::*;
use serde_json::json;

fn shared(name: &str) -> Text {
    let path = format!("{}/../../../shared/{name}", env!("CARGO_MANIFEST_DIR"));
    Text(std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}")))
}

#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn the_shared_lung_file_gives_the_worked_answer() {
    crate::published::assert_worked_example(&shared("design/nsclc.toml").call("design", json!({})));
}

/// rpact's 40,000 trials of this job have 89.69% power, with a standard error of 0.15.
#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn the_shared_speed_file_has_its_power() {
    let speed = shared("design/speed.toml");
    near(&speed.call("simulate", json!({}))["endpoints"][0]["simulated_power"], 0.8969, 0.006);
    all_near(&speed.design()["endpoints"][0]["efficacy_z"], &[2.962588, 2.359018, 2.014084], 1e-5);
}
