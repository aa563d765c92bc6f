//! Baseline tables, in the notations that journals use.

use crate::*;

#[test]
fn the_example_is_harmonised_and_each_cell_has_its_place() {
    let extraction = read(EXAMPLE);
    assert_eq!(arms(&extraction), json!([["Examplumab", 201], ["Docetaxel", 199]]));
    let rows = &extraction.baseline.as_ref().unwrap().rows;
    let names = rows.iter().map(|row| {
        row.characteristic.iter().chain(&row.category).cloned().collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        names.collect::<Vec<_>>().join(", "),
        "age, sex male, sex female, ecog 0, ecog 1, histology squamous, histology non-squamous, \
         smoking never, smoking ever, pd_l1 negative, pd_l1 1-49%, pd_l1 50%+"
    );
    assert_eq!(
        json!(rows[2].cells[1].as_ref().unwrap().source),
        json!({ "table": "Table 1", "row": 5, "column": 3, "quote": "66 (33%)", "read_by": "rule" })
    );
    // 264, 106 and 244 of 400.
    let profile = json!(extraction.profile);
    assert_eq!(
        [&profile["male"], &profile["squamous"], &profile["pd_l1_positive"]],
        ["66%", "26.5%", "61%"]
    );
    assert_eq!(extraction.warnings, [""; 0]);
}

#[test]
fn each_notation_is_named() {
    let cases = [
        ("Age, mean ± SD", "61.5 ± 9.2", json!({ "mean": 61.5, "sd": 9.2 })),
        ("Age, mean (SE)", "61·5 (0·9)", json!({ "mean": 61.5, "se": 0.9 })),
        ("Age, median [IQR]", "61 [55, 68]", json!({ "median": 61.0, "iqr": [55.0, 68.0] })),
        (
            "Age, median (min-max)",
            "61 (30 to 82)",
            json!({ "median": 61.0, "range": [30.0, 82.0] }),
        ),
        ("Age", "61 (30–82)", json!({ "value": 61.0, "interval": [30.0, 82.0] })),
        ("Base excess, mean (SD)", "−1.5 (2.0)", json!({ "mean": -1.5, "sd": 2.0 })),
        ("Male", "1,200 (60.0)", json!({ "count": 1200, "percent": 60.0 })),
        ("Male, % (n)", "60 (1200)", json!({ "count": 1200, "percent": 60.0 })),
        ("Male", "900/1500 (60%)", json!({ "count": 900, "of": 1500, "percent": 60.0 })),
        ("Male, n (%)", "1210 (60,5)", json!({ "count": 1210, "percent": 60.5 })),
        ("Male (%)", "60", json!({ "percent": 60.0 })),
    ];
    for (label, cell, numbers) in cases {
        let table = format!("|A (n=2000)|B (n=2000)\n{label}|{cell}|{cell}\nWeight, mean|70|71");
        assert_eq!(cells(&read(article("", &table)))[label], json!([numbers, numbers]), "{cell}");
    }
}

#[test]
fn counts_and_percentages_in_columns_of_their_own_are_one_arm() {
    let table = "|Drug (N=40)>2|Placebo (N=50)>2|p\n|n|%|n|%|\nAge ≥65|8|20|5|10|0.2\nFemale|10|25|20|40|0.1";
    let extraction = read(article("", table));
    assert_eq!(arms(&extraction), json!([["Drug", 40], ["Placebo", 50]]));
    assert_eq!(
        cells(&extraction)["Female"],
        json!([{ "count": 10, "percent": 25.0 }, { "count": 20, "percent": 40.0 }])
    );
}

#[test]
fn a_total_is_no_arm_and_sizes_may_have_a_row() {
    let table = "|Drug|Placebo|Total\nNo. of patients|30|32|62\nSex (M/F)|20/10|18/14|38/24";
    let extraction = read(article("", table));
    assert_eq!(arms(&extraction), json!([["Drug", 30], ["Placebo", 32]]));
    assert_eq!(
        cells(&extraction)["Sex (M/F): F"],
        json!([{ "count": 10 }, { "count": 14 }, { "count": 24 }])
    );
}

#[test]
fn a_cell_that_is_odd_or_unread_is_named() {
    let table = "|A (n=40)|B (n=40)\nAge|about sixty|61\nMale|30 (25%)|20 (50%)\nWeight|70|71";
    let warnings = read(article("", table)).warnings.join(" ");
    assert!(warnings.contains("\"30 (25%)\" for Male in A"), "{warnings}");
    assert!(warnings.contains("\"about sixty\" in row 2"), "{warnings}");
}

#[test]
fn the_profile_is_of_the_patients_themselves_at_entry() {
    let table = "Characteristic|A (n=100)|B (n=100)
        Age at diagnosis, mean (SD)|52 (9)|52 (9)
        Age at randomisation, mean (SD)|62 (9)|62 (9)
        Family history of diabetes, n (%)|60 (60)|60 (60)
        Diabetes, n (%)|10 (10)|10 (10)";
    assert_eq!(json!(read(article("", table)).profile), json!({ "age": 62.0, "diabetes": "10%" }));
}
