//! Evidence files that are wrong, or doubtful.

use super::*;
use crate::harness::*;

const TRUTH: [f64; 3] = [10.0, 0.7, 0.0];

#[track_caller]
fn refuses(past: &Past, question: &str, words: &[&str]) {
    let error = past.try_ask(question, json!({})).unwrap_err();
    assert!(matches!(error, Error::Input(_)), "{error}");
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?}: {message}");
}

#[test]
fn mixed_units_of_time_are_refused_at_their_line() {
    let mut past = Past::new().trial("A", 200, TRUTH, "").trial("B", 200, TRUTH, "");
    past = past.trial("C", 200, TRUTH, "");
    past.trials = past.trials.replacen("months", "days", 1);
    refuses(&past, USUAL, &["line 5", "time units look mixed", "in A"]);
    past.trials = past.trials.replacen("time_unit = 'days'", "", 1);
    refuses(&past, USUAL, &["the times of A have no unit", "time_unit = \"months\""]);
}

#[test]
fn a_comparison_needs_a_chain_of_trials() {
    let past = (Past::new().ratio("A", ["Drug", "Old"], [0.7, 0.1], "")).ratio(
        "B",
        ["Other", "Placebo"],
        [0.8, 0.1],
        "",
    );
    refuses(&past, USUAL, &["no chain of trials connects Drug with Placebo", "joined only to Old"]);
    refuses(&past, "treatment = 'Drugg'\ncontrol = 'Old'", &["predict.treatment", "`Drug`"]);

    let result = past.ratio("C", ["Old", "Placebo"], [0.5, 0.1], "").predict("");
    near(&result["hazard_ratio"]["estimate"], 0.7 * 0.5, 0.05);
    assert!(!warns(&result, "A does not bear on") && !warns(&result, "C does not bear on"));
}

#[test]
fn a_trial_that_a_misspelt_class_takes_out_of_the_comparison_is_named() {
    let past = Past::new().ratio("A", PAIR, [0.7, 0.1], "");
    let result = past.ratio("B", ["Drugg", "Placebo"], [1.0, 0.05], "").predict("");
    assert!(warns(&result, "B does not bear on the effect") && warns(&result, "has Drugg"));
}

#[test]
fn each_mistake_in_an_entry_is_named() {
    let one = |keys: &str| Past::new().trial("A", 100, TRUTH, keys);
    let summary = |points: &str| {
        let keys = format!(
            "follow_up = ['20 months', '30 months']\narm = [{{ name = 'Drug', patients = 50, \
             median = '10 months', survival = [{points}] }}]"
        );
        one("").entry("B", &keys)
    };
    let backwards = "hazard_ratio = { treatment = 'Drug', control = 'Placebo', estimate = 0.7, \
                     lower = 0.9, upper = 0.5 }";
    for (past, words) in [
        (Past::new(), "no past trial"),
        (one("").entry("B", ""), "B has no results"),
        (one("").entry("B", "patients = 'gone.csv'\ntime_unit = 'months'"), "gone.csv"),
        (one("curves = 'A.csv'"), "`curves` is given beside `patients`"),
        (one("arms = { Drugs = 'Drug' }"), "arms.Drugs"),
        (one("baseline = { male = '140%' }"), "no share of patients"),
        (one("").entry("B", backwards), "no confidence interval"),
        (summary("'60% at 12 months'"), "no curve runs from"),
        (summary("'10% at 5 years'"), "after its follow-up ends"),
    ] {
        refuses(&past, USUAL, &["evidence.toml", words]);
    }
    let past = one("baseline = { squamous = '30%' }");
    refuses(&past, &format!("{USUAL}population = {{ sqamous = '30%' }}"), &["`squamous`"]);
    refuses(&past, &format!("{USUAL}gain = 3"), &["3 months"]);
    past.write("A.csv", "arm,time,event\nDrug,3,1\nPlacebo,4,2\n");
    refuses(&past, USUAL, &["line 3", "neither 0 nor 1"]);
}

#[test]
fn two_entries_of_one_trial_are_noticed_and_two_trials_are_not() {
    let past = (Past::new().trial("ALPHA", 300, TRUTH, "registration = 'NCT 01'"))
        .trial("BETA", 300, TRUTH, "")
        .ratio("Beta (5-year update)", PAIR, [0.7, 0.1], "")
        .ratio("GAMMA", PAIR, [0.75, 0.1], "registration = 'nct01'");
    std::fs::copy(past.folder.path().join("BETA.csv"), past.folder.path().join("copy.csv"))
        .unwrap();
    let result =
        past.entry("Smith 2020", "patients = 'copy.csv'\ntime_unit = 'months'").predict("");
    for words in [
        "ALPHA and GAMMA look like the same trial: they have the same registration",
        "BETA and Beta (5-year update) look like the same trial: they have the same name",
        "BETA and Smith 2020 look like the same trial: they have the same sizes",
    ] {
        assert!(warns(&result, words), "{words}");
    }
    assert_eq!(result["warnings"].to_string().matches("the same trial").count(), 3);
}

#[test]
fn a_published_hazard_ratio_checks_the_patients() {
    let swapped = "hazard_ratio = { treatment = 'Placebo', control = 'Drug', estimate = 0.7, \
                   lower = 0.6, upper = 0.82 }";
    let result = Past::new().trial("A", 1000, TRUTH, swapped).predict("");
    assert!(warns(&result, "0.70"), "{}", result["warnings"]);
}
