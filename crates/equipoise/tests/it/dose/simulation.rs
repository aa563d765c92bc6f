//! The enumeration, the two simulators and hand arithmetic, against each other.

use super::*;
use std::num::NonZeroUsize;

fn short_trial(name: &str) -> Value {
    let doses = if name == "boin-comb" { json!("2x2") } else { json!(4) };
    let truth = json!({ "doses": doses, "cohorts": 3, "true_dlt": [0.1, 0.25, 0.4, 0.6], "true_response": [0.2, 0.5, 0.5, 0.4], "odds_ratio": 3 });
    with(&design(name), truth)
}

#[test]
fn simulation_agrees_with_enumeration() {
    const TRIALS: f64 = 20_000.0;
    for name in ["3+3", "crm", "gboin", "boin-comb", "boin12"] {
        let exact = characteristics(&short_trial(name), json!({ "exact": true }));
        let simulated = characteristics(&short_trial(name), json!({ "trials": TRIALS as u64 }));
        let error = 0.5 / TRIALS.sqrt();
        all_near(&simulated["selection"], &numbers(&exact["selection"]), 4.0 * error);
        all_near(&simulated["patients"], &numbers(&exact["patients"]), 4.0 * 9.0 * error);
        assert_eq!(exact["correct_selection_se"], 0.0);
    }
}

/// A backfill that can never open sends the trial through the day-by-day simulator.
#[test]
fn the_mean_duration_is_that_of_trials_run_day_by_day() {
    let timing =
        json!({ "window": "60 days", "accrual": "3/month", "late": 0.7, "elimination": 1 });
    let trial = with(&short_trial("boin"), timing);
    let (exact, daily) = (
        characteristics(&trial, json!({})),
        characteristics(&trial, json!({ "backfill": 1, "trials": 10_000 })),
    );
    near(&daily["expected_months"], number(&exact["expected_months"]), 0.04);
    // With no DLT, each cohort takes three arrivals and one whole window.
    let clear = characteristics(&trial, json!({ "true_dlt": [0, 0, 0, 0], "window": "1 month" }));
    near(&clear["expected_months"], 3.0 * (1.0 + 1.0), 0.001);
}

#[test]
fn overdoses_and_early_stops_match_hand_arithmetic() {
    // One dose at 0.5, which is too toxic: 3 DLTs in the first cohort stop the trial.
    let own =
        characteristics(&design("boin"), json!({ "doses": 1, "cohorts": 2, "true_dlt": [0.5] }));
    near(&own["stopped_early"], 1.0 / 8.0, 1e-12);
    near(&own["patients_overdosed"], 3.0 + 3.0 * 7.0 / 8.0, 1e-12);
    // No dose is also selected after 4 DLTs or more in 6: from 1 and 3, or 2 and at least 2.
    near(&own["correct_selection"], 1.0 / 8.0 + 3.0 / 8.0 * (1.0 / 8.0 + 4.0 / 8.0), 1e-12);
}

#[test]
fn designs_meet_the_same_patients_on_any_number_of_threads() {
    let request = with(&design("keyboard,mtpi-2,tite-boin"), json!({ "random": 2, "trials": 600 }));
    let on = |threads| {
        let context = Context::default().with_threads(NonZeroUsize::new(threads).unwrap());
        equipoise::call("dose_simulate", request.clone(), &context).unwrap().result().clone()
    };
    let result = on(1);
    assert_eq!(result, on(3));
    assert_eq!(
        result["designs"][0]["scenarios"], result["designs"][1]["scenarios"],
        "they decide alike"
    );
    assert_ne!(
        result["selection"],
        dose("simulate", with(&request, json!({ "seed": 2 })))["selection"]
    );
}

#[test]
fn pending_outcomes_shorten_a_trial_and_late_ones_cost_more_overdoses() {
    let slow = json!({ "window": "90 days", "accrual": "3/month", "true_dlt": [0.05, 0.3, 0.55, 0.7, 0.8], "trials": 1500 });
    let of = |name: &str, late: f64| {
        characteristics(&with(&design(name), json!({ "late": late })), slow.clone())
    };
    assert!(
        number(&of("tite-boin", 0.5)["expected_months"])
            < 0.75 * number(&of("boin", 0.5)["expected_months"])
    );
    assert!(
        number(&of("tite-crm", 0.9)["patients_overdosed"])
            > number(&of("tite-crm", 0.1)["patients_overdosed"]) + 1.0
    );
}

#[test]
fn a_comparison_finds_the_plateau_below_the_mtd() {
    let truth = json!({ "doses": 3, "true_dlt": [0.02, 0.05, 0.3], "true_response": [0.1, 0.6, 0.6], "trials": 500 });
    let plain = characteristics(&design("boin"), truth.clone());
    let compared = characteristics(&with(&design("boin"), json!({ "compare_doses": 2 })), truth);
    assert_eq!((&plain["correct_doses"], &compared["correct_doses"]), (&json!([3]), &json!([2])));
    assert!(number(&plain["selection"][1]) < 0.3 && number(&compared["selection"][1]) > 0.7);
    near(&compared["largest_trial_patients"], 18.0 + 2.0 * 20.0, 0.0);
}

#[test]
fn generated_scenarios_put_the_mtd_at_each_dose_and_then_nowhere() {
    let result = dose("simulate", with(&design("boin"), json!({ "doses": 3 })));
    assert_eq!(
        each(&result["designs"][0]["scenarios"], "correct_doses"),
        json!([[1], [2], [3], []])
    );
    assert_eq!(
        (&result["designs"][0]["trials"], &result["provenance"]["seed"]),
        (&Value::Null, &Value::Null)
    );
    for name in ["dose", "dose-optimal"] {
        let result = template(name).call("dose_simulate", json!({ "trials": 50 }));
        assert_eq!((items(&result["designs"]).len(), &result["warnings"]), (3, &json!([])));
    }
}
