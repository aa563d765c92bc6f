//! The real records of `../shared`. Counts are those of its READMEs, or are made here from the
//! files' own fields.

use super::*;
use equipoise::{Context, call};
use std::path::Path;
use std::path::PathBuf;

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(name)
}

fn show(record: Value) -> Value {
    call("registry_show", json!({ "record": record }), &Context::default())
        .unwrap()
        .result()
        .clone()
}

#[test]
#[ignore = "needs ../shared"]
fn each_of_the_300_studies_is_shown_and_makes_a_trial_file_that_says_the_same() {
    let paths: Vec<_> = std::fs::read_dir(shared("registry/studies")).unwrap().flatten().collect();
    assert_eq!(paths.len(), 300);
    for path in paths.iter().map(|entry| entry.path()) {
        let raw: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let (shown, design) = (show(json!(path)), &raw["protocolSection"]["designModule"]);
        let is_planned = design["enrollmentInfo"]["type"] == "ESTIMATED";
        let planned = if is_planned { &design["enrollmentInfo"]["count"] } else { &Value::Null };
        assert_eq!(
            (&shown["description"]["planned_patients"], &shown["notes"]),
            (planned, &json!([])),
            "{path:?}"
        );

        let request = json!({ "record": path, "as_trial": true });
        let text = call("registry_show", request, &Context::default()).unwrap().text(100);
        let again = show(json!({ "text": text }));
        assert!(
            ["description", "registration"].iter().all(|key| shown[key] == again[key]),
            "{path:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_loads_and_fdas_documents_can_be_searched() {
    let home = Home::new();
    let trials = home.json(
        "registry import $S/registry/studies $S/registry/xml $S/registry/pages $S/registry/csv",
    );
    assert_eq!([0, 1].map(|input| counts(&trials["inputs"][input])[0]), [300, 10]);
    assert_eq!((&trials["rejected"], &trials["notes"]), (&json!(0), &json!([])));

    let store = &home.json(
        "registry import $S/review/crl_letters_index.jsonl $S/review/crl_deficiency_passages.jsonl \
         $S/review/api_samples/spl_humira.xml $S/review/api_samples/spl_lipitor-orig.xml",
    )["store"];
    assert_eq!(json!([store["letters"], store["passages"], store["labels"]]), json!([442, 950, 2]));
    let found = home.json(
        "registry search atorvastatin \"active~liver~disease\" contraindications --in labels",
    );
    assert!(
        found["excerpts"][0]["heading"].as_str().unwrap().starts_with("contraindications"),
        "{found}"
    );
    let found = home.json("registry search tuberculosis boxed --in labels");
    assert_eq!(found["excerpts"][0]["citation"], "Humira, Adalimumab, BLA125057");
    assert_ne!(
        home.json("registry search \"adequate~and~well-controlled\" --in letters")["total"],
        0
    );
}

/// The registry's own subject headings are the truth, and are hidden from both sides.
#[test]
#[ignore = "needs ../shared"]
fn most_precedents_share_a_subject_heading_that_they_were_not_shown() {
    use std::io::BufRead;
    let file =
        std::fs::File::open(shared("registry/corpus/registry_2023_blocks.jsonl.gz")).unwrap();
    let rows = std::io::BufReader::new(flate2::read::GzDecoder::new(file)).lines();
    let mut rows: Vec<Value> =
        rows.map(|row| serde_json::from_str(&row.unwrap()).unwrap()).collect();
    rows.retain(|row| row["condition_mesh"].as_array().is_some_and(|own| !own.is_empty()));
    let hide = |row: &mut Value| (row["nct_id"].to_string(), row["condition_mesh"].take());
    let headings: std::collections::HashMap<_, _> = rows.iter_mut().map(hide).collect();
    let of = |trial: &Value| headings[&trial["nct_id"].to_string()].as_array().unwrap();
    let (home, mut hits) = (Home::holding(rows.clone()), Vec::new());
    for row in rows.iter().step_by(100) {
        let found = home
            .json(&format!("registry precedents {} --limit 5", row["nct_id"].as_str().unwrap()));
        let shares = |other: &Value| of(other).iter().any(|own| of(row).contains(own));
        hits.extend(found["similar"].as_array().unwrap().iter().map(shares));
    }
    let right = hits.iter().filter(|&&hit| hit).count();
    println!("{right} of {} share a heading", hits.len());
    assert!(hits.len() > 200 && right * 10 >= hits.len() * 8, "{right} of {}", hits.len());
}
