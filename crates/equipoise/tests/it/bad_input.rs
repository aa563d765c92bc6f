//! Bad input gets its line, its cause and its mend, and nothing makes the program panic.

use crate::harness::*;
use equipoise::Error;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

#[test]
fn each_fault_is_shown_at_its_line_with_a_mend() {
    let faults = [
        ("\"18 months\"", "18", "has no unit", "\"18 months\""),
        ("\"18 months\"", "\"18 monhts\"", "unknown unit", "`months`"),
        ("\"45/month\"", "45", "has no unit", "\"45/month\""),
        ("\"3% by 12 months\"", "\"3%\"", "dropout has no time", "by 12 months"),
        (
            "control_median = \"8",
            "control_medain = \"8",
            "unknown key `control_medain`",
            "`control_median`",
        ),
        ("alpha_one_sided = 0.005", "alpha = 0.005", "unknown key `alpha`", "`alpha_one_sided`"),
        ("0.90", "90", "outside 0 to 1", "\"90%\""),
        ("0.90", "1", "no trial is sized", "below 1"),
        ("[0.6, 0.8, 1.0]", "[0.8, 0.6, 1.0]", "out of order", "increasing order"),
        ("[0.6, 0.8, 1.0]", "[0.6, 0.8]", "full information", "1.0"),
        (
            "information = [0.6, 0.8, 1.0]",
            "events = [300, 400, 770]",
            "can never be reached",
            "more patients",
        ),
        ("information = [0.6, 0.8, 1.0]", "events = [300, 400.5]", "400.5", "whole number"),
        ("0.90", "0.9999", "can never be reached", "more patients"),
        ("to = \"PFS\"", "to = \"PSF\"", "unknown endpoint `PSF`", "`PFS`"),
        ("look = 1,", "look = 3,", "look 3 cannot", "from 1 to 2"),
        ("obrien-fleming", "obrien-flemming", "unknown spending function", "`obrien-fleming`"),
        ("last_look = 2", "sd = 2", "belongs to a continuous", "`type`"),
        ("last_look = 2", "method = \"schoenfeld\"", "one hazard ratio", "lakatos"),
        ("patients = 780", "patients = \"780", "not valid TOML", "double quotes"),
        ("format = 1", "format = 2", "is of format 2", "Upgrade"),
    ];
    for (old, new, cause, mend) in faults {
        let trial = template("nsclc");
        let line = 1 + trial.0[..trial.0.find(old).unwrap()].matches('\n').count();
        let Err(Error::Input(fault)) = trial.with(old, new).try_call("design", json!({})) else {
            panic!("{new} was accepted")
        };
        assert!(
            fault.to_string().contains(cause) && fault.mend().contains(mend),
            "{fault}. {}",
            fault.mend()
        );
        assert_eq!(fault.line(), Some(line), "{fault}");
    }
}

#[test]
fn a_fault_in_a_request_names_its_key() {
    let requests = [
        ("design", json!({ "trails": 5 }), "`trials`"),
        ("simulate", json!({ "trials": 0 }), "--trials"),
        ("simulate", json!({ "trials": 1e15 as u64 }), "--trials"),
        ("simulate", json!({ "vary": ["hazard=0.7"] }), "`hazard_ratio`"),
        ("simulate", json!({ "vary": ["sd=2"] }), "no `sd` to vary"),
        ("monitor", json!({}), "--events"),
        ("monitor", json!({ "events": [300, 200] }), "out of order"),
        ("monitor", json!({ "events": [300], "z": [1, 2] }), "do not match the looks"),
        ("monitor", json!({ "events": [300], "alpha_one_sided": 0.05 }), "at most"),
    ];
    for (operation, request, words) in requests {
        let error = template("nsclc").try_call(operation, request).unwrap_err();
        assert!(matches!(error, Error::Input(_)) && error.to_string().contains(words), "{error}");
    }
}

/// The text with its `index`-th number, counting only those outside comments, made `value`.
fn with_number(text: &str, index: prop::sample::Index, value: &str) -> String {
    let text: String =
        text.lines().map(|line| line.split('#').next().unwrap().to_owned() + "\n").collect();
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let starts: Vec<usize> = (1..text.len())
        .filter(|&i| text[i..].starts_with(numeric) && !text[..i].ends_with(numeric))
        .collect();
    let (before, after) = text.split_at(*index.get(&starts));
    format!("{before}{value}{}", after.trim_start_matches(numeric))
}

const EXTREMES: [&str; 11] =
    ["0", "-1", "1", "2", "0.000001", "0.5", "0.999", "99", "5000", "1e300", "nan"];

proptest! {
    #![proptest_config(Config {
        cases: 150, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_number_anywhere_gives_a_result_or_a_mend(
        name in prop::sample::select(template_names()),
        index: prop::sample::Index,
        value in prop::sample::select(&EXTREMES[..]),
    ) {
        let trial = Text(with_number(&template(&name).0, index, value));
        let outcome = trial.try_call("design", json!({ "trials": 16 }));
        let answered = matches!(outcome, Ok(_) | Err(Error::Input(_)));
        prop_assert!(answered, "{:?}\n{}", outcome.err(), trial.0);
    }
}

/// mvtnorm gives these bounds a level of 0.0318.
#[test]
fn stated_bounds_must_keep_the_stated_alpha() {
    let tables = "accrual = { patients = 500, rate = '25/month' }\nlooks = { events = [170, 255, \
                  340], efficacy_z = [2.5, 2.2, 1.96] }";
    let error = survival(tables, "control_median = '12 months'\nhazard_ratio = 0.7")
        .try_call("design", json!({}))
        .unwrap_err();
    assert!(error.to_string().contains("level of 0.0318"), "{error}");
}
