//! Whichever of patients, events, power, duration and effect is left out is solved for.

use crate::harness::*;
use serde_json::json;

const HAZARDS: &str = "control_median = '12 months'\nhazard_ratio = 0.7";

/// One design from rpact: 500 patients at 25 a month have 330.378 events, and so 90% power, in
/// month 33.2086. Each unknown in turn must come back to it.
#[test]
fn each_unknown_of_a_survival_trial() {
    let solve = |accrual: &str, looks: &str, endpoint: &str| {
        survival(&format!("accrual = {{ {accrual} }}\n{looks}"), endpoint).design()
    };
    let (powered, enrolled) =
        (format!("power = 0.9\n{HAZARDS}"), "patients = 500, rate = '25/month'");

    let events = solve(enrolled, "", &powered);
    assert_eq!(
        (&events["endpoints"][0]["events"], &events["solved_for"]),
        (&json!([331]), &json!(["events", "duration"]))
    );
    near(&events["unrounded"]["months"][0], 33.208630831943196, 1e-4);

    for accrual in [
        "rate = '25/month', follow_up = '13.20863083 months'",
        "duration = '20 months', trial_duration = '33.20863083 months'",
    ] {
        near(&solve(accrual, "", &powered)["unrounded"]["patients"], 500.0, 1e-3);
    }
    let duration = solve("patients = 500, follow_up = '13.20863083 months'", "", &powered);
    near(&duration["unrounded"]["accrual_months"], 20.0, 1e-3);

    let dated = "looks = { times = ['33.20863083 months'] }";
    near(&solve(enrolled, dated, HAZARDS)["endpoints"][0]["power"], 0.9, 1e-6);
    let effect = solve(enrolled, dated, "power = 0.9\ncontrol_median = '12 months'");
    near(&effect["endpoints"][0]["effect"]["value"], 0.7, 1e-6);
}

/// 4 (1.959964 + 1.281552)^2 / 400 is the square of ln 0.723140.
#[test]
fn the_effect_that_given_events_can_detect() {
    let tables =
        "accrual = { rate = '30/month', follow_up = '1 year' }\nlooks = { events = [400] }";
    let result = survival(tables, "power = 0.9\ncontrol_median = '12 months'").design();
    near(&result["endpoints"][0]["effect"]["value"], 0.723140, 1e-6);
    assert_eq!(result["solved_for"], json!(["patients", "effect"]));
}

/// With the worked example's events and delay, the late hazard ratio must be near its 0.68.
#[test]
fn a_delayed_effect_is_solved_for_behind_its_delay() {
    let trial = template("nsclc")
        .with(
            "hazard_ratio = [{ value = 1.0, for = \"4 months\" }, { value = 0.68 }]",
            "delay = '4 months'",
        )
        .with("information = [0.6, 0.8, 1.0]", "events = [306, 408, 510]");
    near(&trial.design()["endpoints"][0]["effect"]["value"], 0.68, 0.003);
}

/// From R's `power.t.test(n = 50, sd = 12)`, `power.prop.test(n = 150, p1 = 0.3)` and `pbinom`.
#[test]
fn power_and_effect_of_the_other_endpoints() {
    let means = template("continuous").with("dropout = \"10%\"", "patients = 100");
    near(&means.with("power = 0.90", "").design()["endpoints"][0]["power"], 0.5409901, 1e-6);
    near(
        &means.with("difference = 5 ", "#").design()["endpoints"][0]["effect"]["value"],
        7.8570302,
        1e-5,
    );
    let endpoint =
        "name = 'R', type = 'binary', alpha_one_sided = 0.025, control_rate = 0.3, power = 0.8";
    let rates =
        Text(format!("{ARMS}accrual = {{ patients = 300 }}\nendpoint = [{{ {endpoint} }}]"));
    near(&rates.design()["endpoints"][0]["effect"]["value"], 0.1562555, 1e-6);
    let single =
        template("gefitinib").with("[[endpoint]]", "[accrual]\npatients = 45\n[[endpoint]]");
    let rate = single
        .with("experimental_rate = \"20%\"", "")
        .with("power = 0.90", "power = 0.909796121158875");
    near(&rate.design()["endpoints"][0]["effect"]["value"], 0.2, 1e-8);
}

#[test]
fn a_bad_outcome_is_the_mirror_of_a_good_one() {
    let good = template("binary");
    let bad = good
        .with("\"30%\"", "\"70%\"")
        .with("\"45%\"", "\"55%\"\nbetter = 'lower'")
        .with("\"43%\"", "\"57%\"");
    let (good, bad) = (good.design(), bad.design());
    assert_eq!(good["patients"], bad["patients"]);
    near(&bad["assurance"]["probability"], number(&good["assurance"]["probability"]), 1e-9);
}

#[test]
fn the_most_demanding_endpoint_sets_the_size() {
    let result = template("nsclc").with("last_look = 2", "last_look = 2\npower = 0.95").design();
    assert!((0.95..0.952).contains(&number(&result["endpoints"][1]["power"])));
    assert!(number(&result["endpoints"][0]["power"]) > 0.91);
}

/// Holm's procedure as a graph (Bretz and others, 2009): a third, then a half, then all of alpha.
#[test]
fn alpha_flows_through_a_graph() {
    let endpoint = |[name, a, b]: [&str; 3]| {
        format!(
            "[[endpoint]]\nname = '{name}'\ntype = 'continuous'\nalpha_one_sided = \
             0.01\ndifference = 0.3\nsd = 1\npasses_alpha_to = {{ {a} = 0.5, {b} = 0.5 }}\n"
        )
    };
    let endpoints = [["X", "Y", "Z"], ["Y", "X", "Z"], ["Z", "X", "Y"]].map(endpoint).concat();
    let result = Text(format!("{ARMS}accrual = {{ patients = 400 }}\n{endpoints}"))
        .call("design", json!({}));
    let levels = result["endpoints"][1]["recycled"]
        .as_array()
        .unwrap()
        .iter()
        .map(|level| level["alpha_one_sided"].clone());
    all_near(&levels.collect(), &[0.015, 0.03], 1e-12);
    near(
        &result["null_simulation"]["family_wise_error"]["estimate"],
        1.0 - 0.99f64.powi(3),
        0.0025,
    );
}

#[test]
fn a_look_that_waits_still_has_the_events_for_its_power() {
    let tables = "accrual = { patients = 500, rate = '25/month' }\nlooks = { calendar = [{ look = \
                  1, not_before = '40 months' }] }";
    let result = survival(tables, &format!("power = 0.9\n{HAZARDS}")).design();
    assert_eq!(
        (&result["looks"][0]["after_events"], &result["looks"][0]["month"]),
        (&json!(331), &json!(40.0))
    );
}

#[test]
fn other_ways_to_state_a_trial_give_the_same_design() {
    let accrual = "accrual = { patients = 500, rate = '25/month' }";
    let usual = survival(
        &format!("{accrual}\nlooks = {{ events = [110, 220, 330] }}"),
        "control_median = '14 months'\nhazard_ratio = 0.7",
    );
    let other = usual
        .with(
            "events = [110, 220, 330]",
            "events = 330, information = ['1/3', '2/3', 1], spending = 'OBF'",
        )
        .with("hazard_ratio = 0.7", "experimental_median = '20 months'")
        .with("25/month", "300 a year")
        .with("time-to-event", "Time to event");
    assert_eq!(other.design()["endpoints"], usual.design()["endpoints"]);
}
