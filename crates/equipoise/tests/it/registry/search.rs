//! Searching a store of invented trials.

use super::*;

fn home() -> Home {
    Home::holding([
        line(1, json!({ "criteria": "No heart failure", "start_date": "2019-12-31" })),
        line(
            2,
            json!({ "title": "Diuretics in heart failure", "conditions": ["Heart Failure"],
            "start_date": "2020-01", "phase": "Phase 2/Phase 3", "sponsor": "Northern Hospital" }),
        ),
        line(
            3,
            json!({ "title": "Failure of a heart valve", "start_date": "2021-06-01",
            "phase": "Phase 3", "post_hoc": { "status": "Terminated" } }),
        ),
        line(
            4,
            json!({ "title": "Sjögren's syndrome, tumours and PD-1", "study_type": "Observational", "phase": null }),
        ),
    ])
}

#[test]
fn words_are_ranked_and_filters_narrow_them() {
    let home = home();
    for (query, expected) in [
        ("heart failure", &[2, 3, 1][..]),
        ("\"heart~failure\"", &[2, 1]),
        ("heart NOT valve", &[2, 1]),
        ("heart --skip 1 --limit 1", &[3]),
        ("diuretic", &[2]),
        ("sjogren OR xylophone", &[4]),
        ("sjogren or xylophone", &[4]),
        ("diur*", &[2]),
        ("NCT00000003", &[3]),
        ("--phase 3", &[3, 2]),
        ("heart --phase 3 --status completed", &[2]),
        ("--type observational", &[4]),
        ("--sponsor northern --condition heart", &[2]),
        ("tumor pd1", &[4]),
        ("title:x'); DROP TABLE trial;-- NEAR( ^\"", &[]),
    ] {
        assert_eq!(
            numbers(&home.json(&format!("registry search {query}"))["trials"]),
            expected,
            "{query}"
        );
    }
}

/// github.com/rfhb/ctrdata/issues/39
#[test]
fn a_range_of_dates_with_one_end_is_applied() {
    let home = home();
    let found = |query| numbers(&home.json(&format!("registry search {query}"))["trials"]);
    assert_eq!(found("--started-to 2020"), [2, 1]);
    assert_eq!(found("--started-from 2020"), [3, 2]);
}

#[test]
fn a_search_that_can_match_nothing_is_refused() {
    let home = home();
    home.fails("registry search --started-from 2021 --started-to 2020", 2, &["Swap"]);
    home.fails("registry search --phase five", 2, &["`five` is no phase"]);
    home.fails("registry search a not b", 2, &["Write NOT"]);
    home.fails("registry search a OR (b c)", 2, &["brackets"]);
    home.fails("registry search ***", 2, &["no word"]);
    home.fails("registry search x --in letters --phase 3", 2, &["filters are for trials"]);
}

#[test]
fn a_json_request_takes_the_same_keys() {
    let home = home();
    let store = home.path(".local/share/equipoise/store.sqlite");
    let call =
        |request| equipoise::call("registry_search", request, &equipoise::Context::default());
    let found =
        call(json!({ "store": store, "words": "heart", "phase": [3], "status": ["terminated"] }));
    assert_eq!(numbers(&found.unwrap().result()["trials"]), [3]);
    assert!(
        call(json!({ "store": store, "phases": [3] })).unwrap_err().to_string().contains("`phase`")
    );
}
