//! Designs that others have published or worked out, reproduced from trial files.

use crate::harness::*;
use serde_json::{Value, json};

/// The lung example as rpact, gsDesign2 and a separate simulator give it.
pub fn assert_worked_example(result: &Value) {
    let (os, pfs) = (&result["endpoints"][0], &result["endpoints"][1]);
    assert_eq!(result["patients"], 780);
    assert!((500.0..=530.0).contains(&number(&os["events"][2])));
    all_near(&os["efficacy_z"], &[2.786, 2.388, 2.119], 0.005);
    all_near(&os["recycled"][0]["efficacy_z"], &[2.669, 2.289, 2.031], 0.005);
    all_near(&os["efficacy_effect"], &[0.727, 0.789, 0.829], 0.002);
    all_near(&pfs["efficacy_z"], &[2.889, 2.619], 0.005);
    all_near(&pfs["recycled"][0]["efficacy_z"], &[2.217, 2.030], 0.005);
    assert!(pfs["efficacy_z"][2].is_null());
    near(&os["simulated_power"], 0.90, 0.01);
    near(&os["simulated_power_with_recycling"], 0.904, 0.01);
    near(&pfs["simulated_power_with_recycling"], 0.962, 0.01);
    near(&os["effect"]["medians"][1], 24.6, 0.05);
    near(&os["effect"]["average_hazard_ratio"], 0.74, 0.005);
    near(&result["looks"][2]["month"], 47.3, 0.5);
    near(&result["simulation"]["looks"][2]["month"]["lower"], 44.4, 0.5);
    near(&result["simulation"]["looks"][2]["month"]["upper"], 50.4, 0.5);
    near(&result["simulation"]["stopped_for_futility"]["estimate"], 0.018, 0.004);
    near(&result["null_simulation"]["stopped_for_futility"]["estimate"], 0.5, 0.01);
    near(&result["assurance"]["probability"], 0.679, 0.01);
    all_near(&result["sensitivity"]["grid"][2]["power"], &[0.940, 0.801, 0.543], 0.01);
    let error = &result["null_simulation"]["family_wise_error"];
    assert!(number(&error["estimate"]) <= 0.025 + 2.0 * number(&error["se"]));
    assert!(number(&result["if_proportional"]["power"]) < 0.6 && warns(result, "not proportional"));
}

#[test]
fn the_lung_example_gives_the_worked_answer() {
    assert_worked_example(&template("nsclc").call("design", json!({})));
}

/// The stated design, and its figures recomputed with gsDesign and rpact.
#[test]
fn keynote_189() {
    let result = template("keynote-189").design();
    assert_eq!(result["endpoints"][0]["events"], json!([240, 332, 416]));
    near(&result["endpoints"][0]["power"], 0.90, 0.001);
    assert_eq!(number(&result["looks"][2]["month"]).round(), 35.0);
    near(&result["methods"][0]["power"], 0.892786374784722, 1e-6);
    near(&result["methods"][0]["events_needed"], 425.822345123436, 0.01);
    near(&result["methods"][1]["events_needed"], 415.161396066621, 0.01);
    let first_look = template("keynote-189").call("monitor", json!({ "events": [235] }));
    near(&first_look["nominal_p_one_sided"][0], 0.00127996781035633, 1e-10);
}

#[test]
fn examine() {
    let result = template("examine").design();
    near(&result["endpoints"][0]["power"], 0.909206611461273, 1e-6);
    near(&result["looks"][2]["month"], 57.0, 0.02);
}

#[test]
fn gefitinib() {
    let result = template("gefitinib").design();
    let chosen = &result["single_arm"]["chosen"];
    assert_eq!((&result["patients"], &chosen["min_responses"]), (&json!(45), &json!(6)));
    near(&chosen["type_one_error"], 0.02386149750001, 1e-12);
    near(&chosen["power"], 0.909796121158875, 1e-12);
    let end = template("gefitinib").call("monitor", json!({ "patients": [45], "responses": 6 }));
    assert_eq!(end["decision"], "reject");
    near(&end["inference"]["lower"], 0.0505423759133262, 1e-9);
    near(&end["inference"]["upper"], 0.267924954093448, 1e-9);
}
