//! The tree of TrialDesignBench, its questions, and a model's proposals.

use super::*;
use equipoise_http::scripted::{Server, Step};
use std::sync::{Arc, Mutex};

fn choose(facts: Value) -> Value {
    dose("choose", with(&json!({ "trials": 0 }), facts))
}

fn plain_mtd() -> Value {
    json!({ "goal": "mtd", "combination": false, "prior_information": false, "graded_toxicity": false, "waiting": "waits", "doses": 5 })
}

fn keys(result: &Value, changes_design: bool) -> Vec<&str> {
    let questions =
        items(&result["questions"]).iter().filter(|own| own["changes_design"] == changes_design);
    questions.map(|own| own["key"].as_str().unwrap()).collect()
}

#[test]
fn every_leaf_is_reached_is_simulated_and_gives_a_file_that_runs() {
    let utility = json!({ "goal": "obd", "utility": true, "mtd_secondary": false });
    let leaves = [
        (json!({}), "boin"),
        (json!({ "doses": 2 }), "3+3"),
        (json!({ "waiting": "proceeds", "doses": 2 }), "tite-boin"),
        (json!({ "graded_toxicity": true }), "gboin"),
        (json!({ "prior_information": true }), "iboin"),
        (json!({ "combination": true, "contour": false, "doses": "2x3" }), "boin-comb"),
        (json!({ "combination": true, "contour": true, "doses": "2x3" }), "waterfall"),
        (json!({ "goal": "obd", "utility": false }), "boin-et"),
        (utility.clone(), "boin12"),
        (with(&utility, json!({ "waiting": "proceeds" })), "tite-boin12"),
        (with(&utility, json!({ "mtd_secondary": true })), "u-boin"),
    ];
    for (facts, leaf) in leaves {
        let request = with(&with(&plain_mtd(), facts), json!({ "trials": 3 }));
        let response = equipoise::call("dose_choose", request, &Context::default()).unwrap();
        let result = response.result();
        assert_eq!(
            (&result["first_choice"], &result["simulation"]["designs"][0]["design"]),
            (&json!(leaf), &json!(leaf))
        );
        assert_eq!(result["optimus"].is_string(), result["path"][1]["answer"] == "mtd", "{leaf}");
        let file =
            response.files().unwrap().into_iter().find(|file| file.name == "trial.toml").unwrap();
        let trial = Text(String::from_utf8(file.bytes).unwrap());
        assert_eq!(trial.call("dose_choose", json!({ "trials": 0 }))["first_choice"], leaf);
        assert_eq!(
            trial.call("dose_next", json!({ "outcomes": "", "prior_mtd": 1 }))["design"],
            leaf
        );
    }
    let none = choose(json!({ "dose_finding": false }));
    assert_eq!(
        (&none["settled"], &none["first_choice"], &none["questions"]),
        (&json!(true), &Value::Null, &json!([]))
    );
}

#[test]
fn an_unknown_is_marked_and_only_what_matters_is_asked() {
    let result = choose(json!({ "goal": "obd", "utility": true }));
    assert_eq!(
        (&result["first_choice"], &result["provisional_choice"]),
        (&Value::Null, &json!("boin12"))
    );
    assert_eq!(
        each(&result["path"], "basis"),
        json!(["derived", "stated", "stated", "assumed", "assumed"])
    );
    assert_eq!(keys(&result, true), ["mtd_secondary", "waiting"]);
    assert_eq!(
        each(&result["questions"][0]["answers"], "designs"),
        json!([["boin12", "tite-boin12"], ["u-boin"]])
    );
    assert!(warns(&result, "provisional"));
    assert_eq!(
        keys(&result, false),
        ["doses", "drug_class", "therapeutic_window", "steepness", "risk_tolerance"]
    );
    assert_eq!(items(&choose(json!({}))["possible"]).len(), 11);
    let both =
        choose(with(&plain_mtd(), json!({ "prior_information": true, "waiting": "proceeds" })));
    assert!(warns(&both, "iBOIN takes no account that `waiting` is proceeds"));
}

#[test]
fn some_facts_follow_from_others() {
    let unruled = with(&plain_mtd(), json!({ "waiting": "no-rule", "window": "2 months" }));
    assert_eq!(keys(&choose(unruled.clone()), true), ["accrual"]);
    let at =
        |rate: &str| choose(with(&unruled, json!({ "accrual": rate })))["first_choice"].clone();
    assert_eq!([at("1.9/month"), at("2/month")], ["boin", "tite-boin"]);
    let on = |levels: &str| {
        choose(json!({ "goal": "mtd", "levels": levels }))["provisional_choice"].clone()
    };
    assert_eq!([on("10,100;20,100;20,200"), on("10,100;20,100;10,200")], ["boin", "boin-comb"]);
}

#[test]
fn the_drug_class_suggests_and_the_users_answers_decide() {
    let suggested = choose(with(&plain_mtd(), json!({ "drug_class": "cytotoxic" })));
    assert_eq!(each(&suggested["risk"], "answer"), json!(["narrow", "steep", "moderate"]));
    assert_eq!(each(&suggested["risk"], "basis"), json!(vec!["assumed"; 3]));
    let stated = json!({ "drug_class": "cytotoxic", "therapeutic_window": "wide", "steepness": "shallow", "risk_tolerance": "high" });
    let (wary, bold) = (&suggested["settings"], &choose(with(&plain_mtd(), stated))["settings"]);
    for key in ["target", "elimination", "overdose_limit"] {
        assert!(number(&wary[key]) < number(&bold[key]), "{key}");
    }
    assert!(number(&wary["scenario_odds_ratio"]) > number(&bold["scenario_odds_ratio"]));
}

#[test]
fn a_terminal_is_asked_each_question_that_matters_once() {
    let answers = ["y", "OBD", "perhaps", "no", "4", "", "narrow", "", "low"];
    let script = Arc::new(Mutex::new((answers.into_iter(), Vec::new())));
    let heard = script.clone();
    let context = equipoise_operations::doors::with_asker(
        Context::default(),
        Arc::new(move |prompt| {
            let (answers, prompts) = &mut *heard.lock().unwrap();
            prompts.push(prompt.to_owned());
            answers.next().map(str::to_owned)
        }),
    );
    let result =
        equipoise::call("dose_choose", json!({ "trials": 0 }), &context).unwrap().result().clone();
    let prompts = &script.lock().unwrap().1;
    assert_eq!(prompts.len(), answers.len(), "{prompts:#?}");
    assert!(
        prompts[2].contains("BOIN-ET") && prompts[3].contains("`perhaps` does not answer this")
    );
    assert_eq!(
        (&result["first_choice"], keys(&result, false)),
        (&json!("boin-et"), vec!["drug_class", "steepness"])
    );
}

#[test]
fn a_models_proposal_needs_its_quote_and_code_walks_the_tree() {
    let protocol = "The primary objective is to find the maximum tolerated dose.\nFive levels are planned. DLTs are \
                    assessed over 56 days. The dose may rise before the last\npatient has finished that period.";
    let fact = |key: &str, answer: &str, quote: &str| json!({ "key": key, "answer": answer, "quote": quote });
    let facts = [
        fact("goal", "mtd", "to find the maximum tolerated dose"),
        fact("waiting", "proceeds", "may rise before the last patient has finished"),
        fact("combination", "yes", "two drugs are escalated"),
        fact("window", "28 days", "assessed over 56 days"),
        fact("graded_toxicity", "yes", "DLTs are assessed"),
        fact("design", "crm", "Five levels are planned"),
    ];
    let reply =
        json!({ "choices": [{ "message": { "content": json!({ "facts": facts }).to_string() } }] });
    let server = Server::play([Step::new(200, reply)]).unwrap();
    let request = json!({ "protocol": { "text": protocol }, "graded_toxicity": false });
    let result =
        choose(with(&request, json!({ "model": { "name": "small", "url": server.url() } })));
    assert_eq!(result["provisional_choice"], "tite-boin");
    assert_eq!(
        each(&result["path"], "basis"),
        json!(["derived", "proposed", "assumed", "assumed", "stated", "proposed"])
    );
    assert_eq!(result["path"][5]["because"], "may rise before the last patient has finished");
    for words in [
        "`combination` is dropped: its quote is not",
        "`window` is dropped",
        "`graded_toxicity` is kept as no",
    ] {
        assert!(warns(&result, words), "{words}");
    }
    assert!(warns(&choose(with(&request, json!({ "model": { "name": "none" } }))), "was not read"));
}
