//! The choice of estimand and method, on simulated trials whose truth is known.

use crate::harness::{ARMS, Text, near, number, survival, warns};
use crate::patients::*;
use serde_json::{Value, json};

/// Treatment doubles the hazard for four months, and then halves it.
fn crossing() -> Csv {
    simulated(1200, "arm,months,event", |p| {
        let control = p.time(0.05);
        let treated = if control < 8.0 { control / 2.0 } else { 4.0 + 2.0 * (control - 8.0) };
        p.followed(if p.treated { treated } else { control }, f64::INFINITY)
    })
}

/// Treatment does nothing, but its frailest patients leave.
fn tied_dropout() -> Csv {
    simulated(4000, "arm,months,event", |p| {
        let (event, dropout) =
            (p.time(0.04 * p.x.exp()), p.time(0.03 * (f64::from(p.treated) * p.x).exp()));
        p.followed(event, dropout)
    })
}

fn plan(tables: &str, endpoint: &str) -> Value {
    let text =
        survival(tables, &format!("control_median = '14 months'\nhazard_ratio = 0.7\n{endpoint}"))
            .0;
    json!({ "text": text })
}

fn named(result: &Value) -> [&str; 3] {
    ["estimand", "method", "status"].map(|key| result["primary"][key].as_str().unwrap())
}

#[test]
fn sound_data_get_a_hazard_ratio_that_is_labelled_exploratory() {
    let result = proportional(1500).analyze(timed(json!({ "covariates": ["x"] })));
    assert_eq!(named(&result), ["hazard-ratio", "cox", "exploratory"]);
    assert!(covers(&result["primary"], 0.7) && warns(&result, "exploratory"));
    for check in ["proportional-hazards", "dropout", "model-form", "overlap"] {
        assert_eq!(verdict(&result, check), "passed", "{check}");
    }
    assert_eq!(result["estimand"].as_object().unwrap().len(), 5);
}

#[test]
fn crossing_hazards_rule_out_a_hazard_ratio_unless_it_was_fixed() {
    let chosen = crossing().analyze(timed(json!({})));
    assert_eq!(named(&chosen), ["rmst-difference", "kaplan-meier", "exploratory"]);
    // The true areas to 24 months: 13.976 on control, and 3.297 + 10.550 on treatment.
    assert!(covers(&chosen["primary"], -0.129) && warns(&chosen, "curves cross"));
    assert_eq!(chosen["primary"]["unit"], "months");

    let stated = crossing().analyze(timed(json!({ "estimand": "hazard-ratio" })));
    assert_eq!(named(&stated), ["hazard-ratio", "cox", "stated-estimand"]);
    let planned = crossing()
        .analyze(timed(json!({ "plan": plan("", "power = 0.9"), "estimand": "rmst-ratio" })));
    assert_eq!(named(&planned), ["hazard-ratio", "cox", "planned"]);
    assert!(warns(&planned, "not proportional") && warns(&stated, "not proportional"));
    assert_eq!(other(&planned, "Another")["estimand"], "rmst-ratio");
}

#[test]
fn tied_dropout_gets_censoring_weights_unless_there_is_a_plan() {
    let request =
        json!({ "covariates": ["x"], "estimand": "risk-difference", "horizon": "1.5 years" });
    let result = tied_dropout().analyze(timed(request));
    assert_eq!(named(&result), ["risk-difference", "censoring-weights", "stated-estimand"]);
    assert_eq!(result["primary"]["horizon"], 18.0);
    assert!(covers(&result["primary"], 0.0) && !covers(other(&result, "Without censoring"), 0.0));

    let plan = plan("", "power = 0.9\ntest = 'milestone(18 months)'");
    let planned = tied_dropout().analyze(timed(json!({ "covariates": ["x"], "plan": plan })));
    assert_eq!(named(&planned), ["risk-difference", "kaplan-meier", "planned"]);
    assert_eq!(other(&planned, "As the checks advise")["estimate"], result["primary"]["estimate"]);
    assert!(warns(&planned, "Dropout is tied to prognosis"));
}

/// In the first trial `x` predicts the event oppositely in the two arms. In the second both the
/// event and dropout are U-shaped in it. Treatment changes no one's average risk in either.
#[test]
fn dropout_is_caught_where_one_straight_model_would_miss_it() {
    let shapes: [fn(&Patient) -> [f64; 2]; 2] = [
        |p| [if p.treated { -p.x } else { p.x }, p.x],
        |p| [1.5 * p.x.abs() - 1.0, f64::from(p.treated) * (1.5 * p.x.abs() - 1.0)],
    ];
    for shape in shapes {
        let table = simulated(10_000, "arm,months,event", |p| {
            let [event, dropout] = shape(p).map(|predictor| p.time(0.04 * predictor.exp()));
            p.followed(event, dropout)
        });
        let result = table.analyze(timed(
            json!({ "covariates": ["x"], "estimand": "risk-difference", "horizon": 12 }),
        ));
        assert!(
            covers(&result["primary"], 0.0) && !covers(other(&result, "Without censoring"), 0.0)
        );
    }
}

#[test]
fn a_plan_that_its_test_cannot_honour_is_refused() {
    let with = |keys: &str| timed(json!({ "plan": plan("", keys) }));
    let table = proportional(100);
    table.refuses(
        with("noninferiority_margin = 1.25\ntest = 'milestone(12 months)'"),
        &["line", "log-rank"],
    );
    table.refuses(with("noninferiority_margin = 0.8"), &["wrong side of 1"]);
    table.refuses(with("covariates = ['x']\ntest = 'rmst(12 months)'"), &["no covariates"]);
}

#[test]
fn many_missing_covariates_or_strata_cost_no_patient() {
    let table = simulated(600, "arm,months,event,score,sex", |p| {
        let event = p.time(0.05 * p.x.exp() * if p.treated { 0.7 } else { 1.0 });
        let known =
            if p.uniform() < 0.4 { ",".to_owned() } else { format!("{},{}", p.x, p.id % 4 / 2) };
        format!("{},{known}", p.followed(event, 30.0))
    });
    let result = table.analyze(timed(
        json!({ "covariates": ["score"], "strata": ["sex"], "estimand": "hazard-ratio" }),
    ));
    assert!(result["primary"]["patients"] == 600 && covers(&result["primary"], 0.7));
    assert!(warns(&result, "takes the mean") && warns(&result, "stratum is missing"));
}

#[test]
fn censoring_weights_hold_when_times_are_quarterly() {
    let table = simulated(40_000, "arm,months,event", |p| {
        let times = [p.time(0.04 * p.x.exp()), p.time(0.04 * (f64::from(p.treated) * p.x).exp())];
        let [event, dropout] = times.map(|time| 3.0 * (time / 3.0).ceil());
        p.followed(event, dropout)
    });
    let request = json!({ "covariates": ["x"], "estimand": "risk-difference", "horizon": 18 });
    let primary = &table.analyze(timed(request))["primary"];
    assert!(primary["method"] == "censoring-weights" && covers(primary, 0.0), "{primary}");
}

/// Treatment does nothing, but no treated patient is followed past six months.
#[test]
fn no_method_answers_for_a_time_that_an_arm_never_reaches() {
    let table = simulated(600, "arm,months,event,verdict", |p| {
        let event = p.time(0.05);
        format!(
            "{},{}",
            p.followed(event, if p.treated { 6.0 } else { 24.0 }),
            u8::from(event < 15.0)
        )
    });
    let run = |more: Value| {
        table.analyze(timed(merged(json!({ "estimand": "risk-difference", "horizon": 18 }), more)))
    };
    assert!(covers(&run(json!({ "delta": 0.1 }))["primary"], 0.0));
    for more in [
        json!({ "adjudicated": "verdict" }),
        json!({ "plan": plan("", "test = 'rmst(18 months)'") }),
    ] {
        let result = run(more);
        assert!(result["primary"]["lower"].is_null() && warns(&result, "followed to"));
    }
}

#[test]
fn a_plan_uses_only_its_own_covariates() {
    let run = |keys: &str| {
        proportional(600).analyze(timed(json!({ "covariates": ["x"], "plan": plan("", keys) })))
    };
    let [plain, adjusted] = [json!({}), json!({ "covariates": ["x"] })]
        .map(|more| proportional(600).analyze(timed(more)));
    assert_eq!(run("")["primary"]["estimate"], plain["primary"]["estimate"]);
    assert_eq!(run("")["planned_test"]["z"], plain["tests"][0]["z"]);
    assert_eq!(run("covariates = ['X']")["primary"]["estimate"], adjusted["primary"]["estimate"]);
}

/// rpact's O'Brien-Fleming bounds at half and three quarters of the information are 2.963 and
/// 2.359.
#[test]
fn an_interim_look_gets_a_repeated_interval() {
    let table = proportional(600);
    let events = table.0.lines().filter(|line| line.ends_with(",1")).count();
    let looks = format!(
        "[accrual]\npatients = 900\nduration = '12 months'\n[looks]\nevents = [{}, {events}, {}]",
        events * 2 / 3,
        events * 4 / 3
    );
    for request in [json!({ "plan": plan(&looks, "") }), json!({ "information": [0.5, 0.75] })] {
        let result = table.analyze(timed(request));
        let primary = &result["primary"];
        near(&result["interim"]["efficacy_z"], 2.359, 0.003);
        near(
            &json!(
                (number(&primary["upper"]) / number(&primary["estimate"])).ln()
                    / number(&primary["se"])
            ),
            2.359,
            0.003,
        );
        assert_eq!(primary["level"], 0.95);
    }
}

#[test]
fn what_cannot_be_identified_is_bounded_or_refused() {
    let request = timed(json!({ "informative_dropout": true, "horizon": 12 }));
    let bounded = tied_dropout().analyze(request.clone());
    assert!(bounded["primary"]["estimate"].is_null() && bounded["primary"]["answer"] == "bounds");
    assert!(covers(&bounded["primary"], 0.0));
    let refused = tied_dropout().analyze(merged(request, json!({ "estimand": "hazard-ratio" })));
    assert!(refused["primary"]["lower"].is_null() && warns(&refused, "cannot identify"));

    let apart =
        simulated(300, "arm,y", |p| format!("{},{}", u8::from(p.x > 0.0), p.x + p.normal()));
    let result = apart.analyze(json!({ "arm": "arm", "outcome": "y", "covariates": ["x"] }));
    assert!(result["primary"]["estimate"].is_null() && verdict(&result, "overlap") == "failed");
}

#[test]
fn confounding_is_seen_and_removed() {
    let table = simulated(3000, "arm,y", |p| {
        let treated = p.x + 1.5 * p.normal() > 0.0;
        format!("{},{}", u8::from(treated), 2.0 * p.x + f64::from(treated) + p.normal())
    });
    let result = table.analyze(json!({ "arm": "arm", "outcome": "y", "covariates": ["x"] }));
    assert_eq!(named(&result)[..2], ["mean-difference", "aipw"]);
    assert!(
        covers(&result["primary"], 1.0) && !covers(other(&result, "Without the covariates"), 1.0)
    );
}

#[test]
fn no_patient_is_dropped_or_moved_for_what_happened_later() {
    let table = simulated(400, "TRTP,months,event,TRTA,PPROTFL,TRTDUR", |p| {
        let (event, switches) = (p.time(0.05), p.id % 7 == 0);
        let received = if p.treated == switches { "Placebo" } else { "Drug" };
        format!(
            "{},{received},{},{}",
            p.followed(event, 30.0),
            if switches { "N" } else { "Y" },
            p.id
        )
    });
    let randomised = table.analyze(timed(json!({ "arm": "TRTP" })))["primary"].clone();
    for request in [
        json!({ "arm": "TRTA" }),
        json!({ "population": "PPROT" }),
        json!({ "where": ["event=1"] }),
        json!({ "covariates": ["TRTDUR"] }),
    ] {
        let result = table.analyze(timed(merged(json!({ "arm": "TRTP" }), request.clone())));
        assert_eq!(result["primary"], randomised, "{request}");
        assert!(warns(&result, "randomis"));
    }
    let result = table.analyze(timed(json!({ "arm": "TRTP", "where": ["PPROTFL=Y"] })));
    assert_eq!(other(&result, "With PPROTFL = Y")["patients"], 342);
}

#[test]
fn a_column_of_randomised_clusters_is_noticed() {
    let table = simulated(1000, "arm,y,site", |p| {
        format!("{},{},{}", p.id % 2, ((p.id % 20) as f64).sin() + p.normal(), p.id % 20)
    });
    let request = json!({ "arm": "arm", "outcome": "y" });
    let result = table.analyze(request.clone());
    assert!(named(&result)[1] == "cluster-robust" && warns(&result, "looks cluster-randomised"));
    let ignoring = table.analyze(merged(request, json!({ "cluster": "none" })));
    assert!(number(&result["primary"]["se"]) > 3.0 * number(&ignoring["primary"]["se"]));
}

#[test]
fn a_level_with_no_events_does_not_cost_the_estimate() {
    let table = simulated(400, "arm,cured,region", |p| {
        let cured = p.id >= 6 && p.uniform() < if p.treated { 0.5 } else { 0.3 };
        format!(
            "{},{},{}",
            p.id % 2,
            u8::from(cured),
            if p.id < 6 {
                "West"
            } else if p.id % 4 < 2 {
                "East"
            } else {
                "North"
            }
        )
    });
    let result =
        table.analyze(json!({ "arm": "arm", "outcome": "cured", "covariates": ["x", "region"] }));
    assert!(named(&result)[1] == "logistic-standardisation" && covers(&result["primary"], 0.197));
    assert!(warns(&result, "leaves out `region=West`"));
}

#[test]
fn a_planned_margin_is_tested_in_the_right_direction() {
    let table = simulated(2000, "arm,cured", |p| {
        format!("{},{}", if p.treated { "E" } else { "C" }, u8::from(p.uniform() < 0.7))
    });
    let rejected = |keys: &str| {
        let text = format!(
            "{ARMS}[[endpoint]]\nname = 'Cure'\ntype = 'binary'\nalpha_one_sided = 0.025\n{keys}"
        );
        let request = json!({ "arm": "arm", "outcome": "cured", "plan": { "text": text } });
        table.analyze(request)["planned_test"]["rejected"].clone()
    };
    let margins = [
        "noninferiority_margin = '10%'\nbetter = 'higher'",
        "noninferiority_margin = '10%'\nbetter = 'lower'",
        "",
        "superiority_margin = '10%'",
    ];
    assert_eq!(margins.map(rejected), [true, true, false, false]);
}

/// The file must run, and give the size that was reported. Schoenfeld's formula gives the events.
#[test]
fn the_next_trial_is_a_file_that_design_runs() {
    let measured = simulated(600, "arm,y,cured,count,days", |p| {
        let (shift, days) = (f64::from(p.treated), 200.0 + 100.0 * p.uniform());
        let count = (p.time(1.0) * (3.0 - shift)).floor();
        format!(
            "{shift},{},{},{count},{days}",
            0.4 * shift + p.normal(),
            u8::from(p.uniform() < 0.3 + 0.2 * shift)
        )
    });
    let of = |more: Value| measured.analyze(merged(json!({ "arm": "arm" }), more));
    let results = [
        proportional(800).analyze(timed(json!({ "next_allocation": 2, "next_power": 0.8 }))),
        proportional(800).analyze(timed(json!({ "estimand": "rmst-difference", "horizon": 20 }))),
        proportional(800).analyze(timed(json!({ "estimand": "risk-ratio", "horizon": 20 }))),
        of(json!({ "outcome": "y" })),
        of(json!({ "outcome": "cured" })),
        of(json!({ "outcome": "count", "exposure": "days" })),
    ];
    for result in &results {
        let next = &result["next_trial"];
        let design = Text(next["trial_file"].as_str().unwrap().to_owned()).design();
        assert_eq!(design["patients"], next["patients"]);
        assert!(next["notes"][0].as_str().unwrap().contains("winner's curse"));
        assert!(number(&next["assurance"]) < number(&next["power"]));
        assert!(number(&next["sizes"][1]["patients"]) > number(&next["patients"]));
        if let Some(assurance) = design["assurance"]["probability"].as_f64() {
            near(&next["assurance"], assurance, 0.01);
        }
    }
    let log_ratio = number(&results[0]["primary"]["estimate"]).ln();
    assert_eq!(
        number(&results[0]["next_trial"]["events"]),
        ((1.959964 + 0.841621f64).powi(2) * 4.5 / log_ratio.powi(2)).ceil()
    );
}
