//! Faults reported against the peers, with the right answers. The two in simtrial are tested where
//! the cut and the tests are: in the `design` and `estimators` crates.

use crate::harness::*;
use serde_json::json;

/// rpact issue 23.
#[test]
fn relative_accrual_rates_add_up_to_the_patients() {
    let accrual = "accrual = { duration = '12 months', follow_up = '6 months', ramp = [{ relative \
                   = 1, for = '3 months' }, { relative = 2 }] }";
    let trial = survival(accrual, "power = 0.9\ncontrol_median = '9 months'\nhazard_ratio = 0.7");
    let size = &trial.design()["unrounded"];
    near(&size["patients"], 647.7166505085, 1e-3);
    all_near(&size["accrual_rates"], &[30.8436500242, 61.6873000484], 1e-4);
}

/// rpact issue 114.
#[test]
fn a_stop_on_the_lower_bound_takes_its_p_value_from_that_tail() {
    let tables = "accrual = { patients = 400, rate = '20/month' }\nlooks = { events = [152, 230] }";
    let trial = survival(tables, "control_median = '12 months'\nhazard_ratio = 0.7")
        .with("alpha_one_sided = 0.025", "alpha_two_sided = 0.05");
    let result = trial.call("monitor", json!({ "events": [152], "z": [-3] }));
    assert_eq!(result["decision"], "reject-for-harm");
    near(&result["inference"]["p_value"], 0.0026997960633, 1e-12);
    near(&result["inference"]["p_one_sided"], 0.0013498980316, 1e-12);
    assert!(number(&result["inference"]["lower"]) > 1.0);
}

/// rpact issue 86.
#[test]
fn many_short_accrual_pieces_enrol_rate_times_time() {
    let ramp = vec!["{ rate = '700/year', for = '0.02 years' }"; 100].join(", ");
    let endpoint = "name = 'N', type = 'count', alpha_one_sided = 0.025, control_event_rate = \
                    '0.22/year', rate_ratio = 0.6, overdispersion = 1.4, exposure = '1.5 years'";
    let trial =
        Text(format!("{ARMS}accrual = {{ ramp = [{ramp}] }}\nendpoint = [{{ {endpoint} }}]"));
    assert_eq!(trial.design()["patients"], 1400);
}

/// gsDesign issue 42.
#[test]
fn updating_a_non_inferiority_design_keeps_its_margin() {
    let result = template("examine")
        .with("[550, 600, 650]", "[450, 650]")
        .call("monitor", json!({ "events": [400, 650] }));
    all_near(&result["efficacy_effect"], &[0.99939783612, 1.1126775792], 1e-6);
}

/// gsDesign issue 274.
#[test]
fn a_ramp_longer_than_the_accrual_window_is_cut_and_said_to_be() {
    let ramp = [1, 6, 10, 20, 30]
        .map(|rate| format!("{{ rate = '{rate}/month', for = '1 month' }}"))
        .join(", ");
    let accrual = format!(
        "accrual = {{ ramp = [{ramp}], trial_duration = '12 months', follow_up = '8 months' }}"
    );
    let result = survival(&accrual, "control_median = '20 months'\nhazard_ratio = 0.65").design();
    assert_eq!(result["patients"], 1 + 6 + 10 + 20);
    assert!(warns(&result, "5-month ramp exceeds the 4-month accrual window"));
}

/// gsDesign issue 6. Lachin and Foulkes's count is from gsDesign's `nSurv`.
#[test]
fn the_sizing_method_is_named_and_both_are_offered() {
    let ramp = "[{ relative = 1, for = '2 months' }, { relative = 2, for = '2 months' }, { \
                relative = 4 }]";
    let accrual = format!(
        "accrual = {{ ramp = {ramp}, duration = '14 months', follow_up = '18 months', dropout = \
         '5% by 12 months' }}"
    );
    let trial =
        survival(&accrual, "power = 0.9\ncontrol_median = '13 months'\nhazard_ratio = 0.65")
            .two_to_one();
    let (usual, other) = (
        trial.call("design", json!({ "trials": 20_000 })),
        trial.with("power", "method = 'lachin-foulkes'\npower").design(),
    );
    assert_eq!(
        (&usual["endpoints"][0]["method"], &other["endpoints"][0]["method"]),
        (&json!("schoenfeld"), &json!("lachin-foulkes"))
    );
    near(&usual["unrounded"]["analysed"][0], 254.7955206927, 1e-6);
    near(&other["unrounded"]["analysed"][0], 246.1189679, 1e-3);
    near(&usual["endpoints"][0]["simulated_power"], 0.9, 0.02);
    assert!(warns(&usual, "Schoenfeld's method"));
}
