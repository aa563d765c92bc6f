//! Ordinary slips and ordinary labels, none of which may give a wrong answer in silence.

use crate::harness::{ARMS, near, survival, warns};
use crate::home::Home;
use crate::patients::*;
use serde_json::{Value, json};

/// Patients whose true difference is 1 at the first of these visits, 2 at the next, and so on.
/// Their rows run backwards.
fn visited(visits: &[&str]) -> Csv {
    simulated(200, "arm,visit,y", |p| {
        let (arm, own) = (u8::from(p.treated), p.normal());
        let rows = visits.iter().enumerate().rev().map(|(at, visit)| {
            let y = f64::from(arm) * (at + 1) as f64 + 0.3 * (own + p.normal());
            format!("{arm},{visit},{y:.3}\n")
        });
        rows.collect()
    })
}

fn by_visit(more: Value) -> Value {
    merged(json!({ "arm": "arm", "outcome": "y", "visit": "visit" }), more)
}

fn plan(keys: &str) -> Value {
    json!({ "text": format!("{ARMS}[[endpoint]]\nname = 'y'\nalpha_one_sided = 0.025\n{keys}") })
}

#[test]
fn visits_are_put_in_order_of_time_by_their_names() {
    for visits in [
        ["Baseline", "Day 28", "Week 12", "Month 6"],
        ["Screening", "Week 4", "Week 12", "End of treatment"],
        ["Day -14", "4 weeks", "3 months", "1 year"],
        ["Screening", "Baseline", "V2", "V10"],
        ["Visit 1 (Day 1)", "Visit 2 (Day 8)", "Visit 3 (Week 4)", "Visit 4 (Month 3)"],
        ["C1D1", "C1D15", "C2D1", "C10D1"],
        ["-2", "0.5", "2", "10"],
    ] {
        let result = visited(&visits).analyze(by_visit(json!({})));
        let order = result["visits"].as_array().unwrap().iter().map(|own| &own["visit"]);
        assert_eq!(order.collect::<Vec<_>>(), visits);
        near(&result["primary"]["estimate"], 4.0, 0.25);
    }
}

#[test]
fn the_visit_is_asked_for_where_the_names_do_not_give_the_last() {
    for visits in [
        ["Baseline", "Mid", "Post"],
        ["W4", "W12", "M6"],
        ["Week 4", "EOT", "Follow-up"],
        ["Week 8", "Week 12", "Follow-up Week 4"],
    ] {
        let table = visited(&visits);
        table.refuses(by_visit(json!({})), &["do not settle which visit is the last"]);
        let result = table.analyze(by_visit(json!({ "at_visit": visits[2] })));
        near(&result["primary"]["estimate"], 3.0, 0.25);
    }
}

#[test]
fn a_plan_is_tested_at_its_own_time_of_assessment() {
    let table = visited(&["Visit 2 (Week 4)", "Visit 3 (Week 12)", "Visit 4 (Week 24)"]);
    let at = |time: &str| {
        let plan = plan(&format!("type = 'continuous'\nassessed_at = '{time}'"));
        table.analyze(by_visit(json!({ "control": "0", "plan": plan })))
    };
    near(&at("3 months")["primary"]["estimate"], 2.0, 0.25);
    assert!(warns(&at("1 year"), "No visit is named for the plan's"));
}

#[test]
fn a_margin_on_a_difference_must_say_which_way_is_good() {
    let keys = "type = 'binary'\npower = 0.9\ncontrol_rate = 0.15\nexperimental_rate = 0.15\n\
        noninferiority_margin = '10%'";
    let home = Home::new();
    home.write("open.toml", plan(keys)["text"].as_str().unwrap());
    home.fails("design open.toml", 2, &["which way is worse", "better = \"lower\""]);

    let table = simulated(600, "arm,y", |p| {
        let fails = p.uniform() < if p.treated { 0.3 } else { 0.15 };
        format!("{},{}", if p.treated { "E" } else { "C" }, u8::from(fails))
    });
    let request = |keys: &str| json!({ "arm": "arm", "outcome": "y", "plan": plan(keys) });
    table.refuses(request(keys), &["which way is worse"]);
    let stated = request(&format!("{keys}\nbetter = 'lower'"));
    assert_eq!(table.analyze(stated.clone())["planned_test"]["rejected"], false);
    table.refuses(merged(stated, json!({ "better": "higher" })), &["the other way"]);
}

#[test]
fn an_event_flag_that_is_given_as_censoring_is_pointed_out() {
    let read_as_censoring = |name: &str| {
        let table = proportional(200).with(",event\n", &format!(",{name}\n"));
        let result = table.analyze(json!({ "arm": "arm", "time": "months", "censor": name }));
        warns(&result, "named like an event flag")
    };
    assert_eq!(["death", "death_cnsr"].map(read_as_censoring), [true, false]);
    let alive = proportional(200).with(",event\n", ",alive\n");
    assert!(warns(&alive.analyze(timed(json!({ "event": "alive" }))), "named like a censoring"));
}

#[test]
fn a_code_for_a_missing_value_is_pointed_out_unless_it_lies_among_the_others() {
    let is_noticed = |code: f64, mean: f64| {
        let table = simulated(200, "arm,y", |p| {
            let y = if p.id % 20 < 2 { code } else { mean + p.normal() };
            format!("{},{y:.1}", u8::from(p.treated))
        });
        warns(&table.analyze(json!({ "arm": "arm", "outcome": "y" })), "codes a missing value")
    };
    assert!(is_noticed(-999.0, 0.0) && is_noticed(99.0, 7.0) && !is_noticed(99.0, 97.0));
}

#[test]
fn a_two_sided_alpha_is_not_offered_a_one_sided_flag_at_the_same_value() {
    Home::new().fails("monitor t.toml --alpha-two-sided 0.05", 2, &["half", "--alpha-one-sided"]);
}

/// Cohen's formula: arms of 220 and 110 detect 2.8016 * sqrt(1/220 + 1/110) standard deviations.
#[test]
fn a_review_says_why_it_passed_over_a_stated_effect_and_keeps_the_allocation() {
    let home = Home::new();
    home.write(
        "p.md",
        "# A Phase 3, Randomized, Double-Blind, Placebo-Controlled Study of Zentamab\n\n\
         ## Endpoints\nThe primary endpoint is the change in pain score at Week 12.\n\n\
         ## Study design\nApproximately 330 participants will be randomized in a 2:1 ratio to \
         zentamab 300 mg or placebo.\n\n## Sample size\nThis provides 90% power to detect a \
         difference of 1.5 points, with an SD of 4, at the 5% significance level.",
    );
    let review = home.json("review p.md");
    assert!(warns(&review, "one-sided or two-sided"));
    near(&review["numbers"]["detectable"]["effect"], 0.3272, 0.002);
}

#[test]
fn an_analysis_that_pools_visits_leaves_out_the_baseline_and_keeps_to_the_plans_visit() {
    let table = simulated(2000, "arm,visit,y", |p| {
        let arm = if p.treated { "E" } else { "C" };
        let rows = [("Baseline", 0.0), ("Week 4", 0.2), ("Week 12", 0.4)].map(|(visit, gain)| {
            let chance = 0.3 + gain * f64::from(p.treated);
            format!("{arm},{visit},{}\n", u8::from(p.uniform() < chance))
        });
        rows.concat()
    });
    let planned = plan("type = 'binary'\nbetter = 'higher'\nassessed_at = '12 weeks'");
    for (more, truth) in [
        (json!({ "control": "C", "estimand": "risk-difference" }), 0.3),
        (json!({ "control": "C", "estimand": "risk-difference", "at_visit": "Week 4" }), 0.2),
        (json!({ "plan": planned }), 0.4),
    ] {
        near(&table.analyze(by_visit(more))["primary"]["estimate"], truth, 0.05);
    }
}

#[test]
fn what_is_counted_and_which_way_is_good_are_not_guessed_in_silence() {
    let worded = |[bad, good]: [&str; 2]| {
        simulated(200, "arm,y", |p| {
            let arm = if p.treated { "E" } else { "C" };
            format!("{arm},{}", if p.uniform() < 0.3 { bad } else { good })
        })
    };
    let planned = |keys: &str| json!({ "arm": "arm", "outcome": "y", "plan": plan(&format!("type = 'binary'\n{keys}")) });
    worded(["Failure", "Success"]).refuses(planned("better = 'lower'"), &["--outcome-value"]);
    let deaths = worded(["Dead", "Alive"]);
    deaths.refuses(planned("control_rate = 0.3\nexperimental_rate = 0.2"), &["is a harm"]);
    let open = deaths.analyze(planned(""));
    assert!(warns(&open, "`Dead` is what is counted") && warns(&open, "is taken to be good"));
}

/// The outcome rises by 2 in each period, and the treatment does nothing.
#[test]
fn a_planned_stepped_wedge_is_compared_within_its_periods() {
    let table = simulated(1200, "arm,cluster,period,y", |p| {
        let (cluster, period) = (p.id % 12, p.id / 12 % 5);
        let arm = if period > cluster % 4 { "E" } else { "C" };
        format!("{arm},{cluster},{period},{:.2}", 2.0 * period as f64 + p.normal())
    });
    let plan = plan("type = 'continuous'\nbetter = 'higher'");
    let request = json!({ "arm": "arm", "outcome": "y", "cluster": "cluster", "plan": plan });
    assert!(warns(&table.analyze(request.clone()), "give --period period"));
    let result = table.analyze(merged(request, json!({ "period": "period" })));
    near(&result["primary"]["estimate"], 0.0, 0.35);
}

#[test]
fn a_past_trials_table_is_refused_where_its_headings_deny_what_is_taken() {
    let home = Home::new();
    home.write(
        "e.toml",
        "format = 1\n[predict]\ncontrol = 'a'\ntreatment = 'b'\n[[trial]]\nname = 'T'\n\
         patients = 'p.csv'\ntime_unit = 'months'\narms = { a = 'a', b = 'b' }",
    );
    for (header, words) in [
        ("arm,Age (years),OS,event", "which column holds the times"),
        ("arm,PFS_months,other,death", "different endpoints"),
        ("arm,Time (weeks),other,event", "headed `Time (weeks)`"),
        ("arm,time,USUBJID,event", "has an earlier row"),
    ] {
        home.write("p.csv", format!("{header}\na,3,7,1\na,5,7,0\nb,4,8,1\nb,9,9,1\n"));
        home.fails("evidence predict e.toml", 2, &[words]);
    }
    home.write("h.csv", "time,Cumulative hazard\n0,0\n6,0.5\n12,1.3\n");
    home.fails("evidence reconstruct h.csv --patients 100", 2, &["is a hazard"]);
}

#[test]
fn events_that_the_tables_own_words_deny_are_pointed_out() {
    let ended = |names: [&str; 3], header: &str| {
        simulated(200, &format!("arm,months,{header}"), |p| {
            format!("{},{:.2},{}", u8::from(p.treated), p.time(0.1), names[p.id % 3])
        })
    };
    let relapse = timed(json!({ "event_value": ["Relapse"] }));
    let causes = ended(["Censored", "Relapse", "Death in remission"], "event");
    assert!(warns(&causes.analyze(relapse.clone()), "give --competing-value"));
    let plain = ended(["Censored", "Relapse", "Alive"], "event");
    assert!(!warns(&plain.analyze(relapse), "give --competing-value"));

    let flipped = ended(["0,Alive at cutoff", "1,Death", "1,Death"], "CNSR,EVNTDESC");
    let request = json!({ "arm": "arm", "time": "months", "censor": "CNSR" });
    assert!(warns(&flipped.analyze(request), "wrong way round"));

    let recovery = ended(["0", "1", "1"], "recovered");
    let is_doubted = |better: Value| {
        let result = recovery.analyze(timed(json!({ "event": "recovered", "better": better })));
        warns(&result, "taken to be a bad one")
    };
    assert!(is_doubted(Value::Null) && !is_doubted("higher".into()));
}

#[test]
fn an_adverse_event_of_unknown_wording_is_not_counted_as_a_mild_one() {
    let events = "id,AETERM,AETOXGR,AEREL\nP1,Rash,Grade 3,Possibly\nP2,Rash,Grade 1,Perhaps\nP3,Rash,Grade 4,No\n";
    let result = proportional(40).analyze(timed(json!({ "adae": { "text": events } })));
    let rows = result["adverse_events"]["overview"].as_array().unwrap();
    assert_eq!(json!([rows.len(), rows[1]["patients"]]), json!([2, [0, 2]]));
    assert!(warns(&result, "`AEREL` is `Perhaps`"));
}

#[test]
fn a_z_of_the_sign_that_a_cox_model_gives_is_pointed_out() {
    let tables = "accrual = { patients = 600, rate = '30/month' }\nlooks.events = [200, 400]";
    let trial = survival(tables, "control_median = '14 months'\nhazard_ratio = 0.7");
    let is_doubted = |z: f64| {
        warns(&trial.call("monitor", json!({ "events": [200], "z": [z] })), "change its sign")
    };
    assert_eq!([-3.2, 3.2].map(is_doubted), [true, false]);
}

#[test]
fn a_z_with_a_misplaced_point_or_a_wrong_digit_is_pointed_out() {
    let tables = "accrual = { patients = 600, rate = '30/month' }\nlooks.events = [300, 320, 400]";
    let trial = survival(tables, "control_median = '14 months'\nhazard_ratio = 0.7");
    let is_doubted = |z: &[f64]| {
        let events = &[300, 320][..z.len()];
        warns(&trial.call("monitor", json!({ "events": events, "z": z })), "Check the figures")
    };
    assert!(is_doubted(&[19.0]) && is_doubted(&[1.2, 3.2]));
    assert!(!is_doubted(&[0.0]) && !is_doubted(&[5.5]) && !is_doubted(&[1.2, 1.9]));
}

#[test]
fn a_scenario_says_what_it_holds_fixed() {
    let says = |effect: &str, vary: &str| {
        let tables = "accrual = { patients = 600, rate = '30/month' }\nlooks.events = [300]";
        let trial = survival(tables, &format!("control_median = '14 months'\n{effect}"));
        warns(&trial.call("simulate", json!({ "trials": 10, "vary": [vary] })), "A scenario's")
    };
    let steps = "hazard_ratio = [{ value = 0.6, for = '12 months' }, { value = 0.8 }]";
    let cure = "hazard_ratio = 0.8\ncure_fraction = 0.1\nexperimental_cure_fraction = 0.2";
    assert!(says(steps, "hazard_ratio=1") && says(cure, "hazard_ratio=1"));
    assert!(says("experimental_median = '20 months'", "control_median=20 months"));
    assert!(!says("hazard_ratio = 0.7\ndelay = '3 months'", "hazard_ratio=1"));
    assert!(!says("hazard_ratio = 0.7", "control_median=20 months"));
}

#[test]
fn durations_count_days_and_times_too_long_for_their_unit_are_pointed_out() {
    let written = |[before, after]: [&str; 2]| {
        simulated(200, "arm,months,event", |p| {
            format!("{},{before}{:.1}{after},1", u8::from(p.treated), p.time(0.002))
        })
    };
    let [bare, marked] = [["", ""], ["P", "D"]].map(|own| written(own).analyze(timed(json!({}))));
    assert!(warns(&bare, "If the unit is another") && !warns(&marked, "If the unit is another"));
    assert_eq!(marked["time_unit"], "days");
    written(["P", "D"]).refuses(timed(json!({ "time_unit": "months" })), &["counted in days"]);
}

#[test]
fn a_starting_level_that_is_another_doses_amount_is_pointed_out() {
    let is_doubted = |doses: &str| {
        let words = format!("dose table --design boin --target 0.3 --doses {doses} --start 2");
        warns(&Home::new().json(&words), "is a level")
    };
    assert_eq!(["2,4,8", "1,2,4", "10,20,40"].map(is_doubted), [true, false, false]);
}

#[test]
fn endpoints_that_each_hold_the_whole_alpha_are_pointed_out() {
    let is_doubted = |second: f64| {
        let effect = "type = 'continuous'\ndifference = 1\nsd = 2";
        let trial = plan(&format!(
            "{effect}\npower = 0.9\npasses_alpha_to = 'z'\n[[endpoint]]\nname = 'z'\n{effect}\n\
             alpha_one_sided = {second}"
        ));
        let request = json!({ "trial": trial, "trials": 100 });
        let response = equipoise::call("design", request, &equipoise::Context::default());
        warns(response.unwrap().result(), "alpha totals 0.05")
    };
    assert_eq!([0.025, 0.0].map(is_doubted), [true, false]);
}
