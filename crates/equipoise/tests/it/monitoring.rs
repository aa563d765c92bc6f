//! `monitor`. Bounds, conditional power and adjusted inference also have reference cases.

use crate::harness::*;
use equipoise_numerics::monte_carlo::Draws;
use equipoise_numerics::normal;
use serde_json::json;

fn trial(looks: &str) -> Text {
    let tables = format!(
        "accrual = {{ patients = 600, rate = '30/month', start = 2027-01-01 }}\nlooks = {{ \
         {looks} }}"
    );
    survival(&tables, "control_median = '14 months'\nhazard_ratio = 0.7")
}

/// Every bound is from gsDesign, given `n.I = c(230, 300, 400)` and each clock as `usTime`.
#[test]
fn each_clock_spends_alpha_its_own_way() {
    let trial = trial("events = [200, 300, 400]");
    let bounds = |clock: &str| {
        trial.call("monitor", json!({ "events": [230], "spending_time": clock }))["efficacy_z"]
            .clone()
    };
    all_near(&bounds("information"), &[2.7351239, 2.3782804, 2.0156441], 1e-5);
    for clock in ["planned", "minimum", "0.5"] {
        all_near(&bounds(clock), &[2.9625880, 2.3503296, 2.0127530], 1e-5);
    }
    let end = number(&trial.design()["looks"][2]["month"]);
    let calendar = trial.call(
        "monitor",
        json!({ "events": [230], "months": [end / 2.0], "spending_time": "calendar" }),
    );
    near(&calendar["efficacy_z"][0], 2.962588, 1e-5);
}

#[test]
fn a_bound_once_used_never_moves() {
    for futility in [
        "futility_spending = 'hwang-shih-decani(-2)'",
        "futility = [{ look = 1, conditional_power = 0.2 }, { look = 2, conditional_power = 0.2 }]",
    ] {
        let trial = trial(&format!("events = [200, 300, 400], {futility}, binding = true"));
        let at = |events: &[u32]| {
            trial.call("monitor", json!({ "events": events, "interim": events.len() == 3 }))
        };
        let (first, second, later) = (at(&[215]), at(&[215, 280]), at(&[215, 280, 350]));
        assert_eq!(later["events"], json!([215, 280, 350, 400]));
        for key in ["efficacy_z", "futility_z"] {
            near(&later[key][0], number(&first[key][0]), 1e-7);
            near(&later[key][1], number(&second[key][1]), 1e-7);
        }
    }
}

#[test]
fn a_look_that_leaves_no_alpha_or_reopens_a_final_look_is_pointed_out() {
    let at = |request| trial("events = [200, 300, 400]").call("monitor", request);
    assert!(warns(
        &at(json!({ "events": [200, 300], "spending_time": "0.5,1" })),
        "no later look can reject"
    ));
    assert!(warns(&at(json!({ "events": [200, 300, 320, 400] })), "not as the final look"));
    let short = at(json!({ "events": [100, 200, 300, 360] }));
    assert!(short["is_final"] == true && warns(&short, "360 of the 400"));
    near(&at(json!({ "events": [200], "information": [0.8] }))["spending_time"][0], 0.8, 1e-12);
}

/// With one look left and a flat prior, predictive power has the closed form of Spiegelhalter,
/// Freedman and Blackburn (1986).
#[test]
fn predictive_power_has_its_closed_form() {
    let result =
        trial("events = [160, 400]").call("monitor", json!({ "events": [160], "z": [1.1] }));
    let (t, bound) = (0.4f64, number(&result["efficacy_z"][1]));
    near(
        &result["predictive_power"]["flat_prior"],
        normal::cdf((1.1 - bound * t.sqrt()) / (1.0 - t).sqrt()),
        1e-6,
    );

    // A normal prior worth 100 events, centred on no effect, has one too.
    let prior = Text(
        trial("events = [160, 400]").0 + "[assurance]\nhazard_ratio = { median = 1, log_sd = 0.2 }",
    );
    let (score, left) = (1.1 * 160f64.sqrt(), 240.0f64);
    let expected = normal::cdf(
        (score + left * score / 260.0 - bound * 20.0) / (left + left * left / 260.0).sqrt(),
    );
    near(
        &prior.call("monitor", json!({ "events": [160], "z": [1.1] }))["predictive_power"]["design_prior"],
        expected,
        1e-5,
    );
}

#[test]
fn the_decision_follows_the_bounds() {
    let trial = trial("events = [200, 400], futility = [{ look = 1, hazard_ratio = 1.0 }]");
    let decide = |events: &[u32], ratio: f64| {
        trial.call("monitor", json!({ "events": events, "estimate": [ratio] }))["decision"].clone()
    };
    assert_eq!(
        [decide(&[200], 0.6), decide(&[200], 0.8), decide(&[200], 1.02)],
        ["reject", "continue", "stop-for-futility"]
    );
    assert_eq!([decide(&[200, 395], 0.8), decide(&[200, 395], 0.85)], ["reject", "not-rejected"]);
}

/// Trials are simulated here with a hazard well above the plan's, and forecast from month 24.
#[test]
fn the_forecast_interval_covers_the_true_date_nine_times_in_ten() {
    let trial = trial("events = [200, 420]");
    let covered = (0..300).filter(|&index| {
        let mut draws = Draws::new(11, index);
        let event =
            |i: u32| f64::from(i) / 30.0 - draws.uniform().ln() / [0.06, 0.042][i as usize % 2];
        let mut months: Vec<f64> = (0..600).map(event).collect();
        months.sort_by(f64::total_cmp);
        let seen = months.partition_point(|&month| month <= 24.0);
        let next = &trial
            .call("monitor", json!({ "events": [seen], "months": [24], "enrolled": 600 }))
            ["next_look"];
        (number(&next["earliest_month"])..=number(&next["latest_month"])).contains(&months[419])
    });
    assert!((255..=285).contains(&covered.count()));
}

#[test]
fn dates_and_months_give_the_same_forecast() {
    let trial = trial("events = [200, 420]");
    let by_date = trial.call("monitor", json!({ "events": [230], "dates": ["2028-12-31"] }));
    let by_month =
        trial.call("monitor", json!({ "events": [230], "months": [730.0 * 12.0 / 365.25] }));
    assert_eq!(by_date["next_look"]["date"], by_month["next_look"]["date"]);
    assert!(by_date["next_look"]["date"].as_str().unwrap().starts_with("2030-"));
}

/// At the bound, the stagewise p-value is the design's own type I error: clinfun gives 0.0495814.
#[test]
fn a_simon_trial_is_followed_through_both_stages() {
    let at = |patients: u32, responses: u32| {
        template("simon").call("monitor", json!({ "patients": [patients], "responses": responses }))
    };
    assert_eq!(
        [&at(13, 3)["decision"], &at(13, 4)["decision"], &at(43, 12)["decision"]],
        ["stop-for-futility", "continue", "not-rejected"]
    );
    near(&at(43, 13)["inference"]["p_one_sided"], 0.0495814, 1e-7);
    near(&at(42, 12)["conditional_power"]["as_planned"], 0.4, 1e-12);
}

#[test]
fn an_extra_or_a_missed_look_leaves_the_rules_where_they_were_planned() {
    let plan = trial("events = [200, 300, 400], futility = [{ look = 1, z = 0 }]");
    let extra = plan.call("monitor", json!({ "events": [110, 203], "z": [-0.5, -0.5] }));
    assert_eq!(
        (&extra["planned_look"], &extra["futility_z"]),
        (&json!([null, 1, 2, 3]), &json!([null, 0.0, null, null]))
    );
    assert_eq!(plan.call("monitor", json!({ "events": [110, 203, 305] }))["is_final"], false);
    assert_eq!(
        plan.call("monitor", json!({ "events": [110, 203], "looks": [1, 2] }))["planned_look"],
        json!([1, 2, 3])
    );

    let late = plan.with("hazard_ratio", "first_look = 2\nhazard_ratio");
    let missed = late.call("monitor", json!({ "events": [300] }));
    near(&missed["efficacy_z"][0], number(&late.design()["endpoints"][0]["efficacy_z"][1]), 1e-8);
    assert!(late.call("monitor", json!({ "events": [110, 203] }))["efficacy_z"][1].is_null());
}

/// PFS does not trigger the looks, so it may pass its planned total at the first. The bound is the
/// worked example's.
#[test]
fn an_endpoint_that_overruns_can_keep_alpha_for_its_last_look() {
    let result = template("nsclc").call(
        "monitor",
        json!({ "endpoint": "pfs", "events": [620], "z": [2.6], "spending_time": "minimum" }),
    );
    near(&result["efficacy_z"][0], 2.889, 0.005);
    assert_eq!(result["decision"], "continue");
    near(&result["next_look"]["month"], 35.8, 0.5);
}

#[test]
fn a_binding_futility_bound_cannot_be_passed() {
    let trial = trial(
        "events = [200, 300, 400], futility = [{ look = 1, z = 0 }, { look = 2, z = 1.5 }], \
         binding = true",
    );
    let result = trial.call("monitor", json!({ "events": [200, 300], "z": [-0.2, 3] }));
    assert_eq!(
        (&result["decision"], &result["inference"]["look"]),
        (&json!("stop-for-futility"), &json!(1))
    );
    // Under the null, z at the second look is normal about 0.5 * sqrt(2/3) with variance 1/3.
    let power = &trial.call("monitor", json!({ "events": [200], "z": [0.5] }))["conditional_power"]
        ["under_null"];
    assert!(number(power) < 0.3 * normal::tail((1.5 - 0.5 * (2.0f64 / 3.0).sqrt()) * 3f64.sqrt()));
}

/// 250 outcomes by month 30 are 263 patients entered by month 27, after 5% dropout.
#[test]
fn a_binary_trial_that_is_behind_is_forecast_at_its_own_pace() {
    let next = &template("binary").call("monitor", json!({ "patients": [250], "months": [30] }))["next_look"];
    near(&next["month"], 3.0 + 27.0 * 502.0 / (250.0 / 0.95), 1e-6);
}

#[test]
fn a_result_on_the_wrong_scale_is_refused() {
    for request in [
        json!({ "patients": [250], "estimate": [1.2] }),
        json!({ "patients": [250], "hazard_ratio": [0.7] }),
    ] {
        assert!(template("binary").try_call("monitor", request).is_err());
    }
    assert!(
        template("simon")
            .try_call(
                "monitor",
                json!({ "patients": [43], "responses": 12, "alpha_one_sided": 0.1 })
            )
            .is_err()
    );
}
