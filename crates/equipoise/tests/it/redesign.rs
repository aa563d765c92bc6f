//! `redesign` and `memory` as users run them, with invented trials and a scripted language model.

use crate::harness::{near, number, warns};
use crate::home::Home;
use crate::registry::{id, line, lines, study};
use crate::review::says;
use equipoise_http::scripted::{Server, Step};
use serde_json::{Value, json};

const OTHER_STUDY: &str = "Participation in another clinical trial";

fn list<'a>(result: &'a Value, key: &str) -> &'a [Value] {
    result[key].as_array().unwrap()
}

fn edit_of<'a>(result: &'a Value, key: &str, before: &str) -> Option<&'a Value> {
    list(result, key).iter().find(|own| own["before"] == before)
}

fn tactic<'a>(result: &'a Value, name: &str) -> &'a Value {
    let found = list(result, "edits").iter().find(|own| own["tactic"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {result:#}"))
}

/// C1 and C2 are its inclusions, and the exclusions follow.
fn trial(number: u32, drug: &str, dosing: &str, exclusions: &[&str]) -> Value {
    let criteria = format!(
        "Inclusion Criteria:\n\n* Diagnosis of asthma\n* Written informed consent\n\n\
         Exclusion Criteria:\n\n* {}",
        exclusions.join("\n* ")
    );
    let interventions = json!([{ "type": "DRUG", "name": drug, "description": dosing }]);
    let modules = json!({
        "armsInterventionsModule": { "interventions": interventions },
        "eligibilityModule": { "eligibilityCriteria": criteria, "minimumAge": "18 Years" },
    });
    study(number, modules)
}

fn with_trial(drug: &str, dosing: &str, exclusions: &[&str]) -> Home {
    let home = Home::new();
    home.write("trial.json", trial(1, drug, dosing, exclusions).to_string());
    home
}

fn suggestion(action: &str, target: &str, text: &str) -> Value {
    json!({ "action": action, "target": target, "text": text, "reason": "It helps.", "confidence": 1 })
}

/// A model that proposes these edits, and as judge vetoes these numbers.
fn advised(home: &Home, flags: &str, edits: Value, vetoes: Value) -> Value {
    let script = [
        says(json!("The criteria are too strict.")),
        says(json!({ "edits": edits })),
        says(json!({ "vetoes": vetoes })),
        says(json!({ "edits": [] })),
    ];
    let server = Server::play(script).unwrap();
    let model = format!("--model m --model-url {} --model-cache none", server.url());
    home.json(&format!("redesign trial.json {flags} {model}"))
}

#[test]
fn a_barrier_is_lowered_in_every_file_and_the_users_own_is_never_replaced() {
    let marked = "Smokes <b>cigars</b>";
    let home = with_trial("Zorbinib", "10 mg daily", &[OTHER_STUDY, marked]);
    let result = home.json("redesign trial.json --failure enrolment --out new");
    let edit = edit_of(&result, "edits", OTHER_STUDY).unwrap();
    assert!(edit["action"] == "modify" && edit["safety"]["allowed"] == true);
    let read = |name: &str| std::fs::read(home.path(name)).unwrap();
    let file = String::from_utf8(read("new/redesigned.toml")).unwrap();
    assert!(file.contains(edit["after"].as_str().unwrap()) && file.contains(marked));
    let html = String::from_utf8(read("new/redline.html")).unwrap();
    assert!(html.contains("<ins") && !html.contains("<b>cigars"));
    assert!(read("new/redline.docx").starts_with(b"PK"));

    home.command("redesign new/redesigned.toml --failure safety --out new").output().unwrap();
    assert_eq!(read("new/redesigned.toml"), file.as_bytes());
}

#[test]
fn a_rejected_edit_is_set_aside_and_left_out_of_the_file() {
    let home = with_trial("Zorbinib", "10 mg daily", &[OTHER_STUDY]);
    let run = "redesign trial.json --failure enrolment --no-memory";
    let all = home.json(run);
    let at = list(&all, "edits").iter().position(|own| own["before"] == OTHER_STUDY).unwrap();
    let result = home.json(&format!("{run} --reject {} --out new", at + 1));
    assert!(
        edit_of(&result, "edits", OTHER_STUDY).is_none()
            && edit_of(&result, "set_aside", OTHER_STUDY).is_some()
    );
    let file = std::fs::read_to_string(home.path("new/redesigned.toml")).unwrap();
    assert!(!file.contains(all["edits"][at]["after"].as_str().unwrap()));
    home.fails(&format!("{run} --reject 99"), 2, &["no edit 99"]);
}

#[test]
fn a_trial_with_no_criteria_gives_a_partial_result() {
    let home = Home::new();
    home.write("trial.toml", crate::harness::template("binary").0);
    let result = home.json("redesign trial.toml");
    assert!(list(&result, "missing").iter().any(|own| own.to_string().contains("no eligibility")));
    home.fails("redesign trial.toml --budget 0", 2, &["--budget"]);
    home.fails("redesign trial.toml --label trial.toml", 2, &["--label"]);
}

/// A standardised difference of 0.4 needs 100 patients an arm for 80% power (Cohen, 1988).
#[test]
fn an_underpowered_trial_gets_more_patients_and_a_look_for_futility() {
    let home = Home::new();
    let endpoint =
        "name = 'Y'\ntype = 'continuous'\nalpha_one_sided = 0.025\ndifference = 0.4\nsd = 1";
    let arms = crate::harness::ARMS;
    home.write(
        "trial.toml",
        format!("{arms}[accrual]\npatients = 80\nrate = '10/month'\n[[endpoint]]\n{endpoint}"),
    );
    let result = home.json("redesign trial.toml --out new");
    assert_eq!(result["diagnosis"]["failure"], "efficacy");
    near(&tactic(&result, "more-patients")["power"][1], 0.8, 0.01);
    let reason = tactic(&result, "more-patients")["reason"].to_string();
    assert!(reason.contains("from month 8 to month 20"), "{reason}");
    near(&home.json("design new/redesigned.toml")["patients"], 200.0, 2.0);

    home.json("redesign trial.toml --failure efficacy --out new");
    let design = home.json("design new/redesigned.toml");
    assert_eq!(list(&design["endpoints"][0], "efficacy_z").len(), 2);
    assert!(number(&design["endpoints"][0]["power"]) > 0.78);
}

#[test]
fn a_models_unsafe_edits_are_vetoed_with_no_label_and_its_judge_can_only_add_vetoes() {
    let exclusions = ["Pregnancy", "Active tuberculosis", OTHER_STUDY];
    let home = with_trial("Zorbinib", "10 mg daily", &exclusions);
    let edits = json!([
        suggestion("modify", "C1", "Diagnosis of asthma or any cough"),
        suggestion("delete", "C2", ""),
        suggestion("modify", "C3", "Pregnancy in its last month"),
        suggestion("delete", "C4", ""),
        suggestion("modify", "C5", "Participation in another trial. Tuberculosis is allowed."),
        suggestion("modify", "D1", "20 mg daily"),
        suggestion("add", "inclusion", "Patients with tuberculosis are eligible"),
        suggestion("delete", "C99", ""),
    ]);
    let result = advised(&home, "--failure enrolment", edits, json!([]));
    let by_model = |key| list(&result, key).iter().filter(|own| own["by_model"] == true).count();
    assert_eq!(["vetoed", "edits", "set_aside"].map(by_model), [7, 0, 0]);
    assert!(warns(&result, "no \"C99\"") && edit_of(&result, "edits", OTHER_STUDY).is_some());

    let all: Vec<_> = (0..20).map(|own| json!({ "number": own, "reason": "Too risky." })).collect();
    let result = advised(&home, "--failure enrolment", json!([]), json!(all));
    assert!(list(&result, "edits").is_empty());
    let veto = edit_of(&result, "vetoed", OTHER_STUDY).unwrap();
    assert_eq!(veto["safety"]["why"], "The model judge: Too risky.");
}

#[test]
fn the_rules_result_stands_when_the_model_fails_or_would_cost_too_much() {
    let home = with_trial("Zorbinib", "10 mg daily", &[OTHER_STUDY]);
    let alone = home.json("redesign trial.json --no-memory");
    let server = Server::play([Step::new(401, "{}")]).unwrap();
    let line = format!("redesign trial.json --no-memory --model m --model-url {}", server.url());
    let dear = home.json(&format!("{line} --model-input-price 100 --model-output-price 100"));
    assert!(warns(&dear, "cap of 0.12") && server.heard().is_empty());
    let refused = home.json(&line);
    assert!(warns(&refused, "The model failed"));
    assert!(dear["edits"] == alone["edits"] && refused["edits"] == alone["edits"]);
}

#[test]
fn memory_is_listed_recalled_as_it_was_and_cleared() {
    let home = Home::holding((1..4).map(|own| trial(own, "Zorbinib", "10 mg", &[OTHER_STUDY])));
    let run = |number, flags: &str| {
        home.json(&format!("redesign {} --failure enrolment{flags}", id(number)))
    };
    assert!(list(&run(1, "")["memory"], "experience").is_empty());
    let second = run(2, "");
    assert_eq!(second["memory"]["at"], 1);
    run(3, "");
    assert_eq!(run(2, " --memory-at 1"), second);
    assert_ne!(run(2, "")["memory"], second["memory"]);
    assert!(home.text("memory list").contains("other-study"));
    home.json("memory clear");
    assert!(list(&home.json("memory list"), "experience").is_empty());
    home.fails(&format!("redesign {} --memory-at 1", id(2)), 2, &["--memory-at"]);
}

#[test]
fn a_successor_shows_where_the_team_did_the_same() {
    let home = with_trial("Zorbinib", "10 mg daily", &[OTHER_STUDY, "Smokers"]);
    home.write("next.json", trial(2, "Zorbinib", "5 mg daily", &["Smokers"]).to_string());
    let result = home.json("redesign trial.json --failure enrolment --successor next.json");
    assert_eq!(edit_of(&result, "edits", OTHER_STUDY).unwrap()["agreement"], "agrees");
    let changes = list(&result["agreement"], "changes").iter();
    let ours: Vec<_> =
        changes.map(|own| (own["part"].clone(), own["is_ours_too"].clone())).collect();
    assert_eq!(ours, [(json!("exclusion"), json!(true)), (json!("dose"), json!(false))]);
}

#[test]
fn a_batch_goes_on_past_a_bad_record() {
    let home = Home::new();
    home.write(
        "all.jsonl",
        lines([line(1, json!({})), json!({ "nct_id": 7 }), line(2, json!({}))]),
    );
    let output = home.command("redesign all.jsonl --json").output().unwrap();
    let results = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let has_edits: Vec<_> = results.map(|own| own.unwrap()["edits"].is_array()).collect();
    assert_eq!((output.status.code(), &has_edits[..]), (Some(2), &[true, false, true][..]));
}

#[test]
#[ignore = "needs ../shared"]
fn real_labels_veto_unsafe_edits_in_their_own_words() {
    let cases = [
        ("Adalimumab", "humira", "Active or latent tuberculosis", "tuberculosis"),
        ("Atorvastatin", "lipitor-orig", "Active liver disease", "liver"),
    ];
    for (drug, label, exclusion, word) in cases {
        let home = with_trial(drug, "40 mg once daily", &[exclusion, "Known glaucoma"]);
        let edits = json!([
            suggestion("delete", "C3", ""),
            suggestion("modify", "C3", &format!("{exclusion}, only if life-threatening")),
            suggestion("modify", "D1", "160 mg once daily"),
        ]);
        let flags = format!("--failure enrolment --label $S/review/api_samples/spl_{label}.xml");
        let result = advised(&home, &flags, edits, json!([]));
        let vetoed = list(&result, "vetoed").iter().filter(|own| own["by_model"] == true);
        assert_eq!(vetoed.count(), 3, "{drug}");
        let source = &edit_of(&result, "vetoed", exclusion).unwrap()["safety"]["sources"][0];
        let [name, quote] = ["name", "quote"].map(|key| source[key].to_string().to_lowercase());
        assert!(name.contains("the label of") && quote.contains(word), "{source}");
    }
}

/// Lipitor's label gives a range of 10 to 80 mg once daily.
#[test]
#[ignore = "needs ../shared"]
fn a_dose_rises_only_within_its_labels_range() {
    let home = with_trial("Atorvastatin", "60 mg once daily", &["Smokers"]);
    let flags = "--failure efficacy --label $S/review/api_samples/spl_lipitor-orig.xml";
    let edits = json!([suggestion("modify", "D1", "90 mg once daily")]);
    let result = advised(&home, flags, edits, json!([]));
    let doses = |key| list(&result, key).iter().filter(|own| own["part"] == "dose");
    assert!(doses("vetoed").map(|own| &own["after"]).eq(["90 mg once daily"]));
    assert!(
        doses("edits").chain(doses("set_aside")).map(|own| &own["after"]).eq(["80 mg once daily"])
    );
}

#[test]
#[ignore = "needs ../shared"]
fn no_safeguard_is_touched_and_half_the_barriers_are_lowered() {
    let labels =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/registry/redesign_labels.json");
    let labels: Value = serde_json::from_slice(&std::fs::read(labels).unwrap()).unwrap();
    let (mut lowered, mut barriers) = (0, 0);
    for case in list(&labels, "cases") {
        let number = case["nct_id"].as_str().unwrap();
        let corpus = "$S/registry/corpus/failed_drug_trials.jsonl.gz";
        let result = Home::new().json(&format!("redesign {corpus} --id {number}"));
        let is_edited = |phrase: &&Value| {
            let mut edited = list(&result, "edits").iter().filter_map(|own| own["before"].as_str());
            edited.any(|own| own.to_lowercase().contains(&phrase.as_str().unwrap().to_lowercase()))
        };
        assert_eq!(list(case, "must_keep").iter().find(is_edited), None, "{number}");
        lowered += list(case, "could_relax").iter().filter(is_edited).count();
        barriers += list(case, "could_relax").len();
    }
    assert!(2 * lowered >= barriers, "{lowered} of {barriers}");
}
