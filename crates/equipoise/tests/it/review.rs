//! `review` as users run it, with invented trials and a scripted language model.

use crate::home::Home;
use crate::registry::{id, line, lines, study};
use equipoise_http::scripted::{Server, Step};
use serde_json::{Value, json};

fn rules(review: &Value) -> Vec<&str> {
    review["findings"].as_array().unwrap().iter().map(|own| own["rule"].as_str().unwrap()).collect()
}

fn answer<'a>(review: &'a Value, rule: &str) -> &'a Value {
    &review["checks"].as_array().unwrap().iter().find(|own| own["rule"] == rule).unwrap()["answer"]
}

/// An open trial in lung cancer, with no survival outcome and no central review.
fn open_trial() -> Value {
    let info = json!({ "allocation": "RANDOMIZED", "maskingInfo": { "masking": "NONE" } });
    let arms = json!([{ "label": "A", "type": "EXPERIMENTAL" }, { "label": "B", "type": "ACTIVE_COMPARATOR" }]);
    let modules = json!({
        "conditionsModule": { "conditions": ["Lung Cancer"] },
        "descriptionModule": { "briefSummary": "Scans are read by the treating physician." },
        "designModule": { "phases": ["PHASE3"], "designInfo": info, "enrollmentInfo": { "count": 400, "type": "ESTIMATED" } },
        "armsInterventionsModule": { "armGroups": arms },
        "outcomesModule": { "primaryOutcomes": [{ "measure": "Progression-free survival", "timeFrame": "3 years" }] },
    });
    study(1, modules)
}

fn with_letter() -> Home {
    let letter = json!({
        "candidate_id": 104, "application_normalized": "NDA 204408", "letter_date": "01/02/2020",
        "source_excerpt": "An invented passage: harm to overall survival was not excluded.",
    });
    Home::holding([open_trial(), letter])
}

#[test]
fn a_record_gets_three_kinds_of_answer_and_cites_only_what_is_in_the_store() {
    let home = with_letter();
    let review = home.json("review NCT00000001 --out report");
    let mut found = rules(&review);
    found.sort_unstable();
    assert_eq!(
        found,
        ["no-independent-review", "no-survival-endpoint", "open-label-judged-endpoint"]
    );
    assert_eq!(
        ["not-randomised", "estimand-missing"].map(|rule| answer(&review, rule)),
        ["fine", "not-assessed"]
    );
    for finding in review["findings"].as_array().unwrap() {
        let is_cited = finding["rule"] == "no-survival-endpoint";
        assert_eq!(
            finding["precedents"][0]["source"] == "NDA204408, 2020-01-02",
            is_cited,
            "{finding}"
        );
    }
    // Schoenfeld (1983), for the assumed 280 events at 80% power.
    crate::harness::near(
        &review["numbers"]["detectable"]["effect"],
        (-2.0 * 2.801_585 / 280_f64.sqrt()).exp(),
        0.001,
    );
    assert!(review["risks"]["stopped_early"].is_f64() && home.path("report/report.docx").exists());
}

#[test]
fn a_batch_gives_a_line_for_each_record_and_names_what_is_out_of_scope() {
    let home = Home::new();
    let observed = line(2, json!({ "study_type": "Observational" }));
    home.write(
        "many.jsonl",
        format!(
            "{}{{\"nct_id\": \"NCT00000007\", broken\n{}",
            lines([open_trial()]),
            lines([observed])
        ),
    );
    let output = home.command("review many.jsonl --json").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let results: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((output.status.code(), results.len()), (Some(2), 3));
    assert_eq!((&results[0]["nct_id"], rules(&results[0]).len()), (&json!(id(1)), 3));
    assert_eq!(results[1]["error"]["place"], "many.jsonl, line 2");
    assert_eq!(results[1]["nct_id"], id(7));
    assert!(
        results[2]["scope"]["note"].as_str().unwrap().contains("observational")
            && rules(&results[2]).is_empty()
    );
}

#[test]
fn a_trial_file_is_checked_by_the_engine_and_a_document_with_no_trial_is_an_error() {
    let home = Home::new();
    let tables = "[accrual]\npatients = 300\nduration = '24 months'\n[looks]\nevents = 150";
    home.write(
        "trial.toml",
        crate::harness::survival(
            tables,
            "power = 0.9\ncontrol_median = '12 months'\nhazard_ratio = 0.75",
        )
        .0,
    );
    let review = home.json("review trial.toml");
    assert_eq!(rules(&review), ["underpowered"]);
    // Schoenfeld (1983).
    crate::harness::near(&review["numbers"]["power"], 0.4214, 0.001);
    // The events decide the power, so it is given even where the pace is not.
    let paceless = std::fs::read_to_string(home.path("trial.toml")).unwrap();
    home.write("paceless.toml", paceless.replace("duration = '24 months'", ""));
    assert_eq!(rules(&home.json("review paceless.toml")), ["underpowered"]);
    home.write("evidence.toml", home.command("init evidence").output().unwrap().stdout);
    home.fails("review evidence.toml", 2, &["is an evidence file"]);
    home.write("recipe.md", "# Soup\n\nBoil the carrots for ten minutes, and add salt.");
    home.fails("review recipe.md", 2, &["recipe.md"]);
    home.write("cut.pdf", "%PDF-1.7\n1 0 obj");
    home.fails("review cut.pdf", 2, &["cut.pdf"]);
}

pub fn says(content: Value) -> Step {
    let content = content.as_str().map_or(content.to_string(), str::to_owned);
    Step::new(
        200,
        json!({ "choices": [{ "message": { "content": content }, "finish_reason": "stop" }] }),
    )
}

#[test]
fn the_team_keeps_a_true_quote_drops_invented_ones_and_remembers() {
    let claim = |claim: &str, quote: &str, source: &str, cited: &str| {
        let citations = json!([{ "source": source, "quote": cited }]);
        json!({ "rule": "other", "severity": "major", "claim": claim, "quote": quote, "remedy": "Mend it.", "citations": citations })
    };
    let (true_quote, true_citation) =
        ("read by the treating physician", "harm to overall survival was not excluded");
    let call = json!({ "id": "1", "type": "function", "function": { "name": "search_letters", "arguments": "{\"text\":\"survival\"}" } });
    let script = [
        says(
            json!({ "tasks": [{ "specialist": "regulatory-precedent", "question": "What has FDA said?" }] }),
        ),
        Step::new(
            200,
            json!({ "choices": [{ "message": { "tool_calls": [call] }, "finish_reason": "tool_calls" }] }),
        ),
        says(json!("See S1.")),
        says(json!({ "findings": [
            claim("Local reading is biased.", true_quote, "S1", true_citation),
            claim("Invented quote.", "patients choose their own arm", "S1", true_citation),
            claim("Invented citation.", true_quote, "S1", "the application was refused outright"),
            claim("Unretrieved source.", true_quote, "S9", true_citation),
            claim("It fails 73% of the time.", true_quote, "S1", true_citation),
            claim("It failed in NCT09999999.", true_quote, "S1", true_citation),
            claim("In phase 3 the HR was .61.", true_quote, "S1", true_citation),
            claim("Local reading is biased.", true_quote, "S1", true_citation),
            claim("Beside the point.", true_quote, "S1", true_citation),
        ] })),
        says(json!({ "rejected": [{ "number": 2, "reason": "No fault of design." }] })),
        Step::new(401, "{}"),
    ];
    let (home, server) = (with_letter(), Server::play(script).unwrap());
    let run = |model: &str| {
        home.json(&format!(
            "review NCT00000001 --model {model} --model-url {} --out report",
            server.url()
        ))
    };
    let first = run("one");
    let team = &first["team"];
    assert_eq!(
        (team["findings"].as_array().unwrap().len(), &team["findings"][0]["claim"]),
        (1, &json!("Local reading is biased.")),
        "{team}"
    );
    let why: Vec<_> = team["dropped"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["why"].as_str().unwrap())
        .collect();
    let words = [
        "not in the trial's text",
        "not in S1",
        "not retrieved",
        "number 73",
        "09999999",
        "number .61",
        "already",
        "The critic",
    ];
    assert!(
        why.len() == 8 && why.iter().zip(words).all(|(why, words)| why.contains(words)),
        "{why:?}"
    );
    assert!(
        std::fs::read_to_string(home.path("report/transcript.json"))
            .unwrap()
            .contains("search_letters")
    );

    // The server now refuses, and the rules' review stands.
    let second = run("two");
    assert_eq!(second["findings"], first["findings"]);
    assert!(crate::harness::warns(&second, "coordinator agent failed"));
    assert!(second["team"]["lessons"][0].as_str().unwrap().starts_with("Local reading is biased."));
}

#[test]
fn online_fetches_a_label_whose_warning_the_trial_does_not_guard_against() {
    let label = json!({ "set_id": "a", "openfda": { "generic_name": ["ZORBINIB"] }, "boxed_warning": ["Fatal hepatotoxicity has occurred."] });
    let server = Server::answer(move |heard| match heard.path.split('?').next().unwrap() {
        "/drug/label.json" => Step::new(200, json!({ "results": [label] })),
        "/esearch.fcgi" => {
            Step::new(200, json!({ "esearchresult": { "count": "0", "idlist": [] } }))
        }
        _ => Step::new(
            404,
            json!({ "error": { "code": "NOT_FOUND", "message": "No matches found!" } }),
        ),
    });
    let server = server.unwrap();
    let home = Home::online(server.url());
    home.write("record.json", open_trial().to_string());
    assert!(
        !rules(&home.json("review record.json")).contains(&"known-risk-unmonitored")
            && server.heard().is_empty()
    );
    let review = home.json("review record.json --online");
    assert!(
        rules(&review).contains(&"known-risk-unmonitored") && review["literature"]["total"] == 0
    );
}

#[test]
fn a_word_that_only_looks_like_an_exception_clears_nothing() {
    let home = Home::new();
    let found = |path: &str, value: Value| {
        let mut record = open_trial();
        *record.pointer_mut(&format!("/protocolSection/{path}")).unwrap() = value;
        home.write("record.json", record.to_string());
        rules(&home.json("review record.json")).join(" ")
    };
    let summary = |text: &str| found("descriptionModule/briefSummary", text.into());
    assert!(
        summary("HER2 status is assessed by a central laboratory.")
            .contains("no-independent-review")
    );
    assert!(
        !summary("Progression is assessed by blinded central review.")
            .contains("no-independent-review")
    );
    let outcomes = json!([{ "measure": "AUC of pain intensity over 2 days" }, { "measure": "TNF-alpha level at week 2" }]);
    assert!(found("outcomesModule/primaryOutcomes", outcomes).contains("multiple-primaries"));
    let other = found(
        "conditionsModule/conditions",
        json!(["Colitis after Tumor Necrosis Factor Blockade"]),
    );
    assert!(!other.contains("no-survival-endpoint"));
}

#[test]
fn a_remedy_that_was_priced_gives_its_power_and_an_inflated_alpha_is_found() {
    let home = Home::new();
    let review = |patients: i64, alpha: f64| {
        let endpoint = format!(
            "name = 'Y'\ntype = 'continuous'\nalpha_one_sided = {alpha}\npower = 0.9\ndifference = 0.3\nsd = 1"
        );
        let looks = "information = [0.5, 1]\nfutility = [{ look = 1, z = 1.0 }]";
        let text = format!(
            "{}[accrual]\npatients = {patients}\n[looks]\n{looks}\n[[endpoint]]\n{endpoint}",
            crate::harness::ARMS
        );
        home.write("trial.toml", text);
        home.json("review trial.toml")
    };
    let more = review(200, 0.025)["findings"][0]["price"]["patients"].as_i64().unwrap();
    crate::harness::near(&review(200 + more, 0.025)["numbers"]["simulated_power"], 0.9, 0.02);
    assert_eq!(rules(&review(900, 0.2)), ["multiple-primaries"]);
}
