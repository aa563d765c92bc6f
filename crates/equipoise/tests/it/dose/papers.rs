//! Designs against their papers' tables, as github.com/gosukehommaEX/simFastBOIN transcribes them.

use super::*;

const TRIALS: f64 = 4000.0;

/// Each share must be within four standard errors of the paper's, which had so many `trials`.
#[track_caller]
fn agree(shares: &Value, published: &[f64], trials: f64) {
    assert_eq!(items(shares).len(), published.len());
    for (ours, theirs) in
        numbers(shares).into_iter().zip(published.iter().map(|percent| percent / 100.0))
    {
        let share = ours.midpoint(theirs).max(0.002);
        let error = (share * (1.0 - share) * (1.0 / trials + 1.0 / TRIALS)).sqrt();
        assert!((ours - theirs).abs() < 4.0 * error, "{shares} against {published:?}");
    }
}

fn simulated(design: &Value, more: Value) -> Value {
    characteristics(&with(design, json!({ "trials": TRIALS as u64 })), more)
}

fn table(design: &Value) -> Value {
    dose("table", with(design, json!({ "ahead": 0 })))
}

/// One key of a decision table, after each cohort of three.
fn by_cohort(table: &Value, key: &str) -> Vec<u64> {
    items(&table["rows"]).iter().skip(2).step_by(3).map(|row| row[key].as_u64().unwrap()).collect()
}

fn cell(table: &Value, [patients, dlts, responses]: [u32; 3], both: Option<u32>) -> &Value {
    let is_it = |row: &&Value| {
        [&row["patients"], &row["dlts"], &row["responses"], &row["both"]]
            == [&json!(patients), &json!(dlts), &json!(responses), &json!(both)]
    };
    items(&table["efficacy"]).iter().find(is_it).unwrap()
}

/// Zhou and others (2021), tables 1 and 2.
#[test]
fn iboin() {
    let iboin = with(
        &design("iboin"),
        json!({ "skeleton": [0.10, 0.19, 0.30, 0.42, 0.54], "cohorts": 10 }),
    );
    let published = [
        ([1, 1, 2, 3, 4, 4, 5, 6, 6, 7], [2, 3, 4, 5, 7, 8, 9, 10, 11, 12]),
        ([0, 1, 2, 3, 3, 4, 5, 5, 6, 7], [2, 3, 4, 5, 6, 7, 8, 9, 11, 12]),
        ([0, 1, 2, 2, 3, 4, 4, 5, 6, 7], [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
        ([0, 1, 1, 2, 3, 3, 4, 5, 6, 6], [1, 2, 3, 4, 6, 7, 8, 9, 10, 11]),
        ([0, 0, 1, 2, 2, 3, 4, 5, 5, 6], [1, 2, 3, 4, 5, 6, 7, 8, 10, 11]),
    ];
    let tables = &table(&iboin)["tables"];
    for (dose, (up, down)) in published.into_iter().enumerate() {
        assert_eq!(by_cohort(&tables[dose], "escalate_at_most"), up);
        assert_eq!(by_cohort(&tables[dose], "deescalate_at_least"), down);
    }
    let own = simulated(&iboin, json!({ "true_dlt": [0.08, 0.15, 0.31, 0.45, 0.55] }));
    agree(&json!([own["correct_selection"]]), &[59.7], 2000.0);
    let misled = json!({ "true_dlt": [0.04, 0.08, 0.10, 0.18, 0.27], "skeleton": [0.04, 0.09, 0.30, 0.40, 0.45] });
    let [plain, robust] = [false, true]
        .map(|robust| simulated(&iboin, with(&misled, json!({ "robust_prior": robust }))));
    agree(&json!([plain["correct_selection"], robust["correct_selection"]]), &[51.7, 67.9], 2000.0);
}

/// Mu and others (2019), table 2: the quasi-Bernoulli boundaries, some of them cut and not rounded.
#[test]
fn gboin() {
    for (target, up, down) in
        [(0.1, 0.078, 0.119), (0.2, 0.157, 0.238), (0.35, 0.276, 0.419), (0.4, 0.316, 0.479)]
    {
        let own = table(&with(
            &design("gboin"),
            json!({ "target": target, "grade_scores": [0, 0, 0.3, 0.6, 1] }),
        ));
        all_near(
            &json!([own["boundaries"]["escalate"], own["boundaries"]["deescalate"]]),
            &[up, down],
            0.001,
        );
    }
}

/// Zhou, Lee and Yuan (2019), tables S2, S4 to S6, and 3.
#[test]
fn u_boin() {
    let u_boin = with(
        &design("u-boin"),
        json!({ "min_response": 0.2, "cohorts": 18, "utilities": [100, 30, 50, 0] }),
    );
    let own = table(&with(&u_boin, json!({ "up_to": 24, "utilities": [100, 15, 25, 0] })));
    assert_eq!(by_cohort(&own["tables"][0], "escalate_at_most"), [0, 1, 1, 2, 2, 3, 4, 4]);
    assert_eq!(by_cohort(&own["tables"][0], "deescalate_at_least"), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(by_cohort(&own["tables"][0], "eliminate_at_least"), [3, 4, 5, 7, 8, 9, 10, 11]);
    for (counts, both, utility) in
        [([3, 0, 1], 0, 0.412), ([3, 1, 2], 1, 0.438), ([6, 2, 4], 1, 0.536), ([9, 3, 5], 2, 0.430)]
    {
        near(&cell(&own, counts, Some(both))["score"], utility, 0.00051);
    }
    let first = json!({ "true_dlt": [0.02, 0.15, 0.30, 0.45, 0.60], "true_response": [0.20, 0.65, 0.65, 0.65, 0.65] });
    agree(&simulated(&u_boin, first)["selection"], &[1.7, 72.9, 22.4, 2.8, 0.0], 2000.0);
    let last = json!({ "true_dlt": [0.22, 0.45, 0.55, 0.65, 0.70], "true_response": [0.03, 0.10, 0.20, 0.35, 0.40] });
    agree(&simulated(&u_boin, last)["selection"], &[0.8, 5.5, 1.7, 0.0, 0.0], 2000.0);
}

/// Lin and others (2020), table 3 and figure 3.
#[test]
fn boin12() {
    let boin12 = with(&design("boin12"), json!({ "target": 0.35, "cohorts": 12 }));
    let own = table(&boin12);
    let ranks = |patients, dlts| {
        (0..=patients)
            .map(|responses| cell(&own, [patients, dlts, responses], None)["rank"].clone())
            .collect::<Value>()
    };
    assert_eq!((ranks(0, 0), ranks(3, 1)), (json!([60]), json!([24, 44, 63, 80])));
    assert_eq!(ranks(6, 2), json!([8, 19, 34, 47, 64, 77, 90]));
    assert_eq!(ranks(9, 0), json!([null, 25, 36, 49, 61, 74, 85, 94, 99, 102]));
    assert_eq!(cell(&own, [6, 5, 6], None)["decision"], "eliminate");
    let third = json!({ "true_dlt": [0.03, 0.05, 0.20, 0.22, 0.45], "true_response": [0.05, 0.10, 0.50, 0.68, 0.70] });
    agree(&json!([simulated(&boin12, third)["correct_selection"]]), &[58.6], 10_000.0);
}

/// Zhou and others (2022): the worked example of table 2, on the days of table S.3.
#[test]
fn tite_boin12() {
    let patients = [
        (1, 1, 0, 0),
        (1, 11, 0, 0),
        (1, 21, 0, 0),
        (2, 72, 0, 40),
        (2, 82, 30, 0),
        (2, 92, 0, 0),
        (3, 143, 0, 40),
        (3, 153, 25, 0),
        (3, 163, 0, 0),
        (4, 214, 0, 0),
        (4, 224, 40, 0),
        (4, 234, 35, 0),
    ];
    let tite = with(
        &design("tite-boin12"),
        json!({ "target": 0.35, "window": "45 days", "response_window": "60 days" }),
    );
    let on = |day: i32| {
        let row = |&(dose, entry, dlt, response): &(i32, i32, i32, i32)| {
            let seen = |at: i32| u8::from(at > 0 && entry + at <= day);
            format!("{dose},{},{},{}\n", day - entry, seen(dlt), seen(response))
        };
        let rows: String = patients.iter().filter(|own| own.1 <= day).map(row).collect();
        logged(&tite, &format!("dose,follow_up,dlt,response\n{rows}"))
    };
    assert_eq!([71, 142, 213, 284].map(|day| on(day)["next_dose"].as_u64().unwrap()), [2, 3, 4, 3]);
    near(&on(71)["doses"][0]["chance_desirable"], 0.113, 0.0005);
    near(&on(142)["doses"][1]["response"], 0.35, 0.005);
    near(&on(213)["doses"][1]["chance_desirable"], 0.156, 0.0005);
    near(&on(284)["doses"][3]["chance_desirable"], 0.022, 0.0005);
}

/// Zhang and Yuan (2016), table III, and the example in the manual of the BOIN package.
#[test]
fn waterfall() {
    let waterfall = json!({ "design": "waterfall", "target": 0.3 });
    let own = simulated(&waterfall, json!({ "true_dlt": "0.03,0.10,0.28;0.10,0.30,0.50" }));
    agree(&own["selection"], &[0.3, 15.5, 84.2, 21.1, 59.8, 18.5], 1000.0);
    agree(&json!([own["correct_selection"]]), &[50.4], 1000.0);
    let own = simulated(&waterfall, json!({ "true_dlt": "0.30,0.40,0.50;0.42,0.49,0.55" }));
    agree(&own["selection"], &[56.5, 24.4, 6.9, 23.4, 5.9, 0.3], 1000.0);
    let grid = with(&waterfall, json!({ "doses": "3x4" }));
    assert_eq!(
        next_dose(&grid, "1.1:0/6 2.1:1/6 3.1:2/9 3.2:3/12 2.2:1/10 2.3:4/12"),
        Some(4),
        "pair 1.4"
    );
}

/// Takeda, Taguri and Morita (2018), table 2.
#[test]
fn boin_et() {
    let own = table(&design("boin-et"));
    let published = [
        ([3, 0, 1], "escalate"),
        ([3, 0, 2], "stay"),
        ([3, 1, 1], "best-neighbour"),
        ([3, 2, 3], "de-escalate"),
        ([6, 0, 2], "escalate"),
        ([6, 1, 2], "best-neighbour"),
        ([6, 2, 3], "stay"),
        ([6, 3, 3], "de-escalate"),
    ];
    published
        .into_iter()
        .for_each(|(counts, decision)| assert_eq!(cell(&own, counts, None)["decision"], decision));
}

/// The patients at each dose in 10,000 trials of its authors' package, boinet 1.5.0. Both drop no
/// dose here, since their rules for that differ.
#[test]
fn boin_et_allocates_as_its_package_does() {
    let boin_et = json!({ "design": "boin-et", "target": 0.3, "cohorts": 12, "elimination": 1, "futility": 1 });
    let peer: [(&str, &str, &[f64]); 3] = [
        ("0.05,0.1,0.25,0.4,0.6", "0.2,0.45,0.7,0.65,0.55", &[3.7, 12.2, 17.6, 2.2, 0.2]),
        ("0.1,0.2,0.3,0.45,0.6", "0.5,0.6,0.6,0.6,0.6", &[14.9, 14.7, 5.0, 1.2, 0.2]),
        ("0.3,0.45,0.55,0.65", "0.3,0.4,0.5,0.6", &[19.8, 12.0, 3.6, 0.6]),
    ];
    for (dlt, response, patients) in peer {
        let own = simulated(&boin_et, json!({ "true_dlt": dlt, "true_response": response }));
        // The difference has a standard error of at most 0.25 patients.
        all_near(&own["patients"], patients, 0.8);
    }
}

/// Yuan and others (2018), table 1.
#[test]
fn tite_boin() {
    let own =
        table(&with(&design("tite-boin"), json!({ "target": 0.2, "pending_rule": "imputed" })));
    let row = |counts: [u32; 3]| {
        let is_it =
            |row: &&Value| json!([row["patients"], row["dlts"], row["pending"]]) == json!(counts);
        items(&own["pending"]).iter().find(is_it).unwrap()
    };
    let plain = [
        ([3, 0, 1], "escalate"),
        ([3, 0, 2], "wait"),
        ([3, 1, 2], "de-escalate"),
        ([6, 1, 3], "stay"),
        ([12, 2, 6], "stay"),
        ([9, 4, 5], "eliminate"),
    ];
    plain.into_iter().for_each(|(counts, decision)| assert_eq!(row(counts)["otherwise"], decision));
    near(&row([9, 1, 4])["escalate_if_stft_at_least"], 2.15, 0.005);
    near(&row([15, 3, 7])["deescalate_if_stft_at_most"], 5.90, 0.005);
}

/// Zhao and others (2024), table 4, whose BOIN stays at one DLT in three.
#[test]
fn backfill() {
    let boin = with(&design("boin"), json!({ "target": 0.25, "up_to": 48 }));
    let row = |row: &Value| {
        let down = if row["patients"] == 3 { &json!(2) } else { &row["deescalate_at_least"] };
        format!(
            "{},{},{down},{}\n",
            row["patients"], row["escalate_at_most"], row["eliminate_at_least"]
        )
        .replace("null", "")
    };
    let rows: String = items(&table(&boin)["tables"][0]["rows"]).iter().map(row).collect();
    let own = json!({
        "table": { "text": format!("patients,escalate,deescalate,eliminate\n{rows}") },
        "target": 0.25, "cohorts": 10, "stop_at": 9, "window": "1 month", "accrual": "3/month",
        "true_dlt": [0.04, 0.12, 0.25, 0.43, 0.63], "true_response": [0.10, 0.20, 0.30, 0.45, 0.58],
    });
    let (without, backfilled) =
        (simulated(&own, json!({})), simulated(&own, json!({ "backfill": 12 })));
    agree(
        &json!([backfilled["correct_selection"], without["correct_selection"]]),
        &[57.6, 56.7],
        10_000.0,
    );
    all_near(
        &json!([backfilled["expected_patients"], without["expected_patients"]]),
        &[30.9, 23.9],
        1.0,
    );
    assert!(
        number(&backfilled["expected_months"]) < number(&without["expected_months"]) + 0.3,
        "backfill takes no longer"
    );
}
