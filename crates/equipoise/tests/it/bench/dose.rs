//! The dose suite, on invented trials and on the benchmark's own tables.

use super::{each_task, list, named, score};
use crate::home::Home;
use crate::review::says;
use equipoise_http::scripted::Server;
use serde_json::json;

const LABELS: &str = "nct_id,status,label_primary,m2_gate,tree_path
NCT00000001,leaf,TITE-BOIN,gate BEFORE_WINDOW -> TITE,dose_finding_gate=In scope -> dose_optimization=MTD -> \
mtd_modality=Single agent -> mtd_prior_info=No -> mtd_tox_multiplicity=Single -> mtd_late_onset=A/I >= 3
NCT00000002,leaf,3+3,gate AFTER_WINDOW -> BOIN,
NCT00000003,out_of_scope,,,
";
const FIELDS: &str = "nct_id,B1.phase_i_goal,B3.dose_levels_count,final_ai_ratio
NCT00000001,MTD,5,6.0-6.0
NCT00000002,MTD,2,0.5-0.5
";

pub fn with_tables() -> Home {
    let home = Home::new();
    home.write("reference_standard.csv", LABELS);
    home.write("structured_fields.csv", FIELDS);
    home
}

#[test]
fn each_condition_has_its_own_parts_and_the_ablations_are_paired() {
    let home = with_tables();
    std::fs::create_dir(home.path("x")).unwrap();
    ["x/NCT00000001.txt", "x/nct00000002.md"].iter().for_each(|own| home.write(own, "An excerpt."));
    assert_eq!(home.json("bench generate dose --from . --excerpts x --out d")["tasks"], 10);
    let prompts = each_task(&home, "d", "prompt.md");
    let with = |words| prompts.iter().filter(|own| own.contains(words)).count();
    assert_eq!(
        ["An excerpt.", "phase_i_goal", "m2_gate", "decision tree", "-> TITE"].map(with),
        [10, 8, 4, 4, 0]
    );

    // It names a design of the right class only where it sees the gate, and breaks off every walk.
    let server = Server::answer(|heard| match heard.body.to_string() {
        body if body.contains("decision tree") => {
            says(json!({ "nodes": { "dose_finding_gate": "in scope" } }))
        }
        body if body.contains("BEFORE_WINDOW") => says(json!("So: {\"design\": \"tite-crm\"}")),
        _ => says(json!({ "design": "3 + 3" })),
    });
    let server = server.unwrap();
    let result =
        home.json(&format!("bench run d --agent model --model m --model-url {}", server.url()));
    let run = &result["runs"][0];
    let scores = |condition| {
        ["accuracy", "class_credit_accuracy"].map(|own| score(named(run, "groups", condition), own))
    };
    assert_eq!(["B", "C", "D"].map(scores), [[0.5, 0.5], [0.5, 1.0], [0.5, 0.5]]);
    assert_eq!(
        ["dose_finding_gate", "mtd_late_onset"]
            .map(|own| score(run, &format!("deviation_at_{own}"))),
        [0.0, 1.0]
    );
    let latents = named(run, "contrasts", "The latent determinants");
    assert_eq!(named(latents, "differences", "class_credit_accuracy")["estimate"], 0.5);

    home.fails("bench generate dose --from . --conditions A --out e", 2, &["--excerpts"]);
    home.write("reference_standard.csv", LABELS.replace("3+3", "4+4"));
    home.fails("bench generate dose --from . --out e", 2, &["line 3", "`4+4`"]);
}

/// The table of baselines that was computed from the benchmark's repository.
#[test]
#[ignore = "needs ../shared"]
fn the_baselines_are_the_benchmarks() {
    let home = Home::new();
    home.json("bench generate dose --from $S/dose/trialdesignbench --conditions E --out d");
    let result = home.json("bench run d --agent builtin");
    let expected =
        [(473, 0.851), (366, 0.143), (450, 0.714), (428, 0.722), (378, 0.765), (473, 0.851)];
    for (run, (right, balanced)) in
        list(&result, "runs").iter().chain(list(&result, "baselines")).zip(expected)
    {
        assert_eq!((475.0 * score(run, "accuracy")).round(), f64::from(right), "{}", run["name"]);
        assert!((score(run, "balanced_accuracy") - balanced).abs() < 0.001, "{}", run["name"]);
    }
    assert!(
        (score(&result["baselines"][0], "class_credit_balanced_accuracy") - 0.286).abs() < 0.001
    );
}
