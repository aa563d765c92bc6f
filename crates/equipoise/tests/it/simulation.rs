//! The simulator and the formulas are written apart, so each checks the other; and under the null
//! hypothesis the truth is known.

use crate::harness::*;
use serde_json::{Value, json};

const TRIALS: u64 = 20_000;
const TABLES: &str = "accrual = { patients = 500, rate = '30/month', dropout = '5% by 12 months' \
                      }\nlooks = { events = [240, 350], futility = [{ look = 1, hazard_ratio = \
                      0.95 }] }";
const DELAYED: &str = "control_median = '12 months'\nhazard_ratio = 0.62\ndelay = '3 months'";

/// Large-sample formulas are allowed a point of power, besides three Monte Carlo errors.
#[track_caller]
fn assert_confirmed(trial: &Text) -> Value {
    let result = trial.call("design", json!({ "trials": TRIALS }));
    for endpoint in result["endpoints"].as_array().unwrap() {
        near(
            &endpoint["simulated_power"],
            number(&endpoint["power"]),
            0.01 + 3.0 * number(&endpoint["simulated_power_se"]),
        );
    }
    result
}

#[test]
fn every_template_is_confirmed_by_simulation() {
    for name in template_names() {
        assert_confirmed(&template(&name));
    }
}

#[test]
fn every_survival_test_has_its_power_and_its_level() {
    let tests = [
        "log-rank",
        "fleming-harrington(0, 1)",
        "modestly-weighted(6 months)",
        "maxcombo",
        "rmst(15 months)",
        "milestone(15 months)",
    ];
    for test in tests {
        let result = assert_confirmed(&survival(TABLES, &format!("{DELAYED}\ntest = '{test}'")));
        near(&result["null_simulation"]["family_wise_error"]["estimate"], 0.025, 0.004);
    }
}

#[test]
fn every_survival_model_has_the_power_of_its_formula() {
    let models = [
        "control_median = '12 months'\nweibull_shape = 0.6\nhazard_ratio = 0.74",
        "control_median = '9 months'\ncure_fraction = 0.1\nexperimental_cure_fraction = 0.22",
        "control_median = '12 months'\nhazard_ratio = 0.65\nswitching = { rate = '40% by 12 \
         months' }",
        "control_median = '12 months'\nhazard_ratio = 1.35\nbetter = 'higher'",
        "control_hazard = [{ median = '5 months', for = '3 months' }, { rate = '0.04/month' \
         }]\nhazard_ratio = [{ value = 1.2, for = '2 months' }, { value = 0.55 }]",
    ];
    for model in models {
        assert_confirmed(&survival(TABLES, model));
    }
    assert_confirmed(
        &template("strata").with("# stratified", "stratified").with("# stratum", "stratum"),
    );
}

/// Binding bounds spend all of alpha only if futility is obeyed, as the simulated error does.
#[test]
fn binding_futility_keeps_the_level() {
    let tables = TABLES.replace(
        "futility = [{ look = 1, hazard_ratio = 0.95 }]",
        "futility = [{ look = 1, z = 1.5 }], binding = true",
    );
    let result =
        assert_confirmed(&survival(&tables, "control_median = '12 months'\nhazard_ratio = 0.7"));
    assert!(number(&result["endpoints"][0]["efficacy_z"][1]) < 1.9);
    near(&result["null_simulation"]["family_wise_error"]["estimate"], 0.025, 0.004);
}

/// Half of the would-be switchers switch at once and have half the hazard, so the control arm is a
/// mixture of two exponentials: with x = 2^(-t/24), its median solves x^2 + x = 1.
#[test]
fn switching_gives_the_control_arm_its_closed_form_median() {
    let switching = "switching = { rate = '10000/month', share = 0.5, hazard_ratio = 0.5 }";
    let result =
        survival(TABLES, &format!("control_median = '12 months'\nhazard_ratio = 0.5\n{switching}"))
            .design();
    near(
        &result["endpoints"][0]["effect"]["medians"][0],
        -24.0 * ((5f64.sqrt() - 1.0) / 2.0).log2(),
        0.01,
    );
}

/// The cells are those of the worked example, which simulated the first and the fourth.
#[test]
fn a_grid_runs_every_combination_and_each_null() {
    let vary = ["delay=2 months, 4 months", "hazard_ratio=0.62,0.68"];
    let result =
        template("nsclc").call("simulate", json!({ "trials": TRIALS, "vary": vary, "null": true }));
    let scenarios = result["scenarios"].as_array().unwrap();
    assert_eq!(
        (scenarios.len(), &scenarios[2]["name"]),
        (8, &json!("delay 2 months, hazard ratio 0.68"))
    );
    near(&scenarios[1]["endpoints"][0]["simulated_power"], 0.996, 0.003);
    near(&scenarios[4]["endpoints"][0]["simulated_power"], 0.894, 0.012);
    assert_eq!(scenarios[4]["endpoints"], result["endpoints"], "a scenario that changes nothing");
    for null in &scenarios[5..] {
        near(&null["family_wise_error"]["estimate"], 0.025, 0.004);
    }
}

#[test]
fn a_calendar_limit_holds_in_every_simulated_trial() {
    let tables = TABLES
        .replace("[240, 350]", "[240, 350], calendar = [{ look = 2, not_after = '30 months' }]");
    let result = assert_confirmed(&survival(&tables, DELAYED));
    assert_eq!(result["simulation"]["looks"][1]["month"]["upper"], 30.0);
    assert!(number(&result["simulation"]["endpoints"][0]["mean_analysed"][1]) < 340.0);
}

#[test]
fn switching_inflates_the_error_of_a_non_inferiority_trial() {
    let endpoint = "control_median = '12 months'\nhazard_ratio = 1\nnoninferiority_margin = \
                    1.3\nswitching = { rate = '40% by 12 months' }";
    let result = assert_confirmed(&survival(&TABLES.replace("0.95", "1.3"), endpoint));
    assert!(
        number(&result["null_simulation"]["family_wise_error"]["estimate"]) > 0.05
            && warns(&result, "hides inferiority")
    );
}

#[test]
fn a_restricted_mean_keeps_its_power_when_events_come_before_the_horizon() {
    let trial = survival(
        "accrual = { patients = 600, rate = '30/month' }\nlooks = { events = [300] }",
        "control_median = '12 months'\nhazard_ratio = 0.65\ntest = 'rmst(24 months)'",
    );
    let result = trial.call("simulate", json!({ "trials": TRIALS, "vary": ["hazard_ratio=0.8"] }));
    let weaker = &result["scenarios"][1]["endpoints"][0];
    near(&weaker["power"], number(&weaker["simulated_power"]), 0.03);
    assert!(warns(&trial.design(), "24-month horizon"));
}
