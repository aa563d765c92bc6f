//! Patient logs, as people keep them.

use super::*;

const LOG: &str = "patient,dose,start,dlt,dlt_date
101,10,2026-08-03,no,
102,10,2026-08-06,no,
103,10,2026-08-13,no,
104,20,2026-09-14,no,
105,20,2026-09-18,yes,2026-09-30
106,20,2026-09-25,no,
107,20,2026-10-28,no,
108,20,2026-11-19,pending,
109,20,2026-12-03,,
";

fn tite() -> Value {
    with(
        &design("tite-boin"),
        json!({ "doses": [10, 20, 40], "unit": "mg", "as_of": "2026-12-10" }),
    )
}

fn advice(result: &Value) -> Value {
    json!([result["decision"], result["next_dose"], result["reason"], result["doses"]])
}

#[test]
fn pending_patients_count_by_their_days() {
    let result = logged(&tite(), LOG);
    // 21 and 7 of 28 days make one patient, beside the four who are assessed.
    assert!(result["reason"].as_str().unwrap().contains("is 0.200"), "{}", result["reason"]);
    assert_eq!(
        (&result["decision"], &result["doses"][1]["pending"]),
        (&json!("escalate"), &json!(2))
    );
    assert_eq!(logged(&with(&tite(), json!({ "design": "boin" })), LOG)["decision"], "wait");
}

#[test]
fn a_log_gives_the_same_advice_however_it_is_saved() {
    let (header, rows) = LOG.split_once('\n').unwrap();
    let european = |row: &str| {
        let dates = row.split(',').map(|cell| cell.split('-').rev().collect::<Vec<_>>().join("."));
        dates.collect::<Vec<_>>().join(";") + "\r\n"
    };
    let forms = [
        format!(
            "\u{feff}Study 12\r\n\r\nSubject ID;Dose (mg);First dose;DLT?;DLT date\r\n{}",
            rows.lines().map(european).collect::<String>()
        ),
        format!("{header}\n{}\n", rows.lines().rev().collect::<Vec<_>>().join("\n")),
        LOG.replace(",no,", ",0,").replace(",yes,", ",1,").replace(",20,", ",20 mg,"),
        LOG.replace("dose", "Dose level").replace(",10,", ",DL1,").replace(",20,", ",DL2,"),
        LOG.replace("pending", "no").replace(",,\n", ",N,\n"),
        LOG.replace("106,", "199,20,2026-09-20,NE,\n106,"),
    ];
    for form in forms {
        assert_eq!(advice(&logged(&tite(), &form)), advice(&logged(&tite(), LOG)), "{form}");
    }
}

#[test]
fn an_overdue_outcome_is_not_taken_for_no_dlt() {
    let result = logged(&with(&tite(), json!({ "as_of": "2027-03-01", "design": "boin" })), LOG);
    assert_eq!(result["decision"], "wait");
    assert!(warns(&result, "line 9 (patient 108), the DLT window of 28 days has closed"));
}

#[test]
fn a_cohort_is_filled_unless_its_dlts_already_decide() {
    let boin = design("boin");
    let short = logged(&boin, "dose,dlt\n1,no\n1,no\n1,no\n2,yes\n");
    assert_eq!(json!([short["next_dose"], short["next_patients"]]), json!([2, 2]));
    assert_eq!(logged(&boin, "dose,dlt\n1,no\n1,no\n1,no\n2,yes\n2,yes\n")["next_dose"], 1);
}

#[test]
fn a_cohort_is_not_filled_against_a_safety_rule_or_past_its_size() {
    let cleared = "dose,dlt,stage\n1,no,\n1,no,\n1,no,\n";
    let then = |name: &str, rows: &str| logged(&design(name), &format!("{cleared}{rows}"));
    assert_eq!(then("blrm", "2,yes,\n2,no,\n2,no,\n2,yes,\n")["next_dose"], 1);
    let backfilled = "2,no,\n".repeat(3) + "3,yes,\n" + &"2,yes,Backfill 1\n".repeat(3);
    assert_eq!(then("boin", &backfilled)["next_dose"], 1);
    assert_eq!(then("boin", "4,pending,\n")["decision"], "wait");
    assert_eq!(then("3+3", "1,no,\n")["decision"], "escalate");
}

#[test]
fn a_column_that_could_be_read_two_ways_is_refused() {
    let refusal = |doses: Value, text: &str| {
        attempt("next", with(&design("boin"), json!({ "doses": doses, "log": { "text": text } })))
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal(json!(3), "N,dose,dlt\n1,1,0\n2,1,1\n3,1,1\n")
            .contains("column `N` may give the patients")
    );
    assert!(
        refusal(json!([1, 2, 4, 8]), "dose,dlt\n1,0\n3,0\n4,0\n")
            .contains("`3` is none of the doses")
    );
    assert!(
        refusal(json!([10, 20, 40]), "level,dose,dlt\n1,10,0\n2,40,0\n")
            .contains("not the amount of dose 2")
    );
    assert!(refusal(json!(3), "dose,start,dlt\n1,2999-01-01,0\n").contains("after the as-of date"));
}

#[test]
fn a_patient_who_left_early_is_not_counted_as_free_of_dlts() {
    let next = |column: &str, [usual, left]: [&str; 2]| {
        let text = format!(
            "dose,start,dlt,{column}\n1,2026-01-05,no,{usual}\n1,2026-01-12,no,{usual}\n1,2026-02-23,no,{left}\n"
        );
        let request = json!({ "doses": 3, "log": { "text": text }, "as_of": "2026-04-15" });
        attempt("next", with(&design("boin"), request))
    };
    let stayed = [
        ("Replaced", ["No", "No"]),
        ("Cycles completed", ["3", "2"]),
        ("Date of discontinuation", ["", "2026-04-01"]),
    ];
    for (column, cells) in stayed {
        assert_eq!(next(column, cells).unwrap()["decision"], "escalate", "{column}");
    }
    let counted = [
        ("Off study date", ["", "2026-02-27"]),
        ("DLTEVFL", ["Y", "N"]),
        ("Evaluable", ["Yes", "Not evaluable"]),
        ("Evaluable", ["Yes", "No (withdrew)"]),
        ("Evaluable", ["Yes", "Pending"]),
    ];
    for (column, cells) in counted {
        assert_ne!(next(column, cells).unwrap()["decision"], "escalate", "{column}");
    }
    let refused = [
        ("Replaced", ["No", "Yes"], "may have left"),
        ("Completed DLT period", ["Y", "N"], "may have left"),
        ("Date of death", ["", "2026-02-27"], "may have left"),
        ("EOT date", ["2026-04-01", "2026-02-27"], "may have left"),
        ("Evaluable", ["Yes", "Ask the site"], "does not say whether"),
        ("DLT (adjudicated)", ["No", "Yes"], "disagrees with `dlt`"),
        ("Dose received", ["1", "2"], "disagrees with `dose`"),
    ];
    for (column, cells, words) in refused {
        assert!(next(column, cells).unwrap_err().to_string().contains(words), "{column}");
    }
    let remarked = next("Status", ["On study", "Withdrew consent"]).unwrap();
    assert!(remarked["warnings"].to_string().contains("says that the patient left"));
}

#[test]
fn follow_up_that_is_not_shown_is_not_credited() {
    let next = |text: &str, more: Value| {
        let request = with(&json!({ "doses": 3, "log": { "text": text } }), more);
        attempt("next", with(&design("boin"), request))
    };
    let blank = next("dose,dlt,follow_up\n1,no,40\n1,no,\n1,no,\n", json!({}));
    assert!(blank.unwrap_err().to_string().contains("the follow-up is missing"));
    let earlier = next("dose,dlt,follow_up\n1,no,\n1,no,\n1,no,28\n", json!({}));
    assert_eq!(earlier.unwrap()["decision"], "escalate");
    let queried = "dose,start,dlt_date\n1,2026-01-05,\n1,2026-01-06,\n1,2026-01-07,?\n";
    assert_eq!(next(queried, json!({ "as_of": "2026-04-01" })).unwrap()["doses"][0]["pending"], 1);
    for header in ["Enrolment date,Cycle 1 Day 1", "Start date,First dose"] {
        let text = format!("dose,dlt,{header}\n{}", "1,no,2026-01-07,2026-01-27\n".repeat(3));
        let result = next(&text, json!({ "as_of": "2026-02-05" })).unwrap();
        assert_eq!(result["doses"][0]["pending"], 3, "{header}");
    }
}

#[test]
fn escalating_before_the_window_closes_is_a_departure() {
    let early = LOG.replace("2026-09-14", "2026-08-20");
    let departures =
        logged(&with(&tite(), json!({ "design": "boin" })), &early)["departures"].clone();
    assert_eq!(
        departures[0],
        "In line 5 (patient 104), dose 2 (20 mg) was given, where the design advised waiting."
    );
}

#[test]
fn a_fault_names_its_cell() {
    let faults = [
        (
            "2026-09-30",
            "2026-09-01",
            "line 6, column `dlt_date`: 2026-09-01 is before the first dose",
        ),
        ("2026-09-25", "2026-09-15", "line 7, column `start`: 2026-09-15 is before the 2026-09-18"),
        ("2026-12-03", "2027-12-03", "line 10, column `start`: 2027-12-03 is after the as-of date"),
        ("104,20", "104,25", "line 5, column `dose`: `25` is none of the doses"),
        ("2026-08-06,no", "2026-08-06,2", "line 3, column `dlt`: one patient cannot count as 2"),
        ("2026-08-06,no", "2026-08-06,maybe", "line 3, column `dlt`: `maybe` is no outcome"),
        ("yes", "no", "line 6, column `dlt`: `no` stands beside the date"),
        ("102", "101", "line 3, column `patient`: patient 101 has an earlier row"),
        ("104,20", "104,20 mcg", "`20 mcg` is none of the doses"),
        (",dlt,", ",Had a DLT,", "column `Had a DLT` may give the DLTs"),
        ("start", "Day one", "column `Day one` may give the date of the first dose"),
        ("dose", "drug", "no column gives the dose"),
    ];
    for (old, new, expected) in faults {
        let error =
            attempt("next", with(&tite(), json!({ "log": { "text": LOG.replacen(old, new, 1) } })))
                .unwrap_err();
        assert!(
            matches!(error, Error::Input(_)) && error.to_string().contains(expected),
            "{error}"
        );
    }
    let error = attempt(
        "next",
        with(&design("boin"), json!({ "log": { "text": "dose,patients,dlts\n1,3,0\n2,3,4\n" } })),
    );
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("line 3, column `dlts`: there are more DLTs (4) than patients (3)")
    );
}

#[test]
fn a_lowest_dose_that_looks_too_toxic_waits_for_its_pending_patients() {
    let log = "dose,follow_up,dlt\n1,30,yes\n1,25,yes\n1,20,no\n";
    for name in ["tite-boin", "tite-crm"] {
        assert_eq!(logged(&design(name), log)["decision"], "wait", "{name}");
    }
    let bolder = with(&design("tite-boin"), json!({ "wait_at_lowest": false }));
    assert_eq!(logged(&bolder, log)["decision"], "stay");
}
