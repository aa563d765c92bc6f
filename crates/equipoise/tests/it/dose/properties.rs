//! What must hold for every design, on random trials that sometimes ignore its advice.

use super::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DESIGNS: [&str; 18] = [
    "3+3",
    "boin",
    "keyboard",
    "mtpi",
    "mtpi-2",
    "crm",
    "blrm",
    "tite-boin",
    "tite-crm",
    "gboin",
    "iboin",
    "boin-comb",
    "waterfall",
    "boin-et",
    "boin12",
    "tite-boin12",
    "u-boin",
    "efftox",
];
/// No design's limit is higher, at a target of 0.3.
const LIMIT: f64 = 0.4;

fn is_grid(name: &str) -> bool {
    matches!(name, "boin-comb" | "waterfall")
}

fn six_doses(name: &str) -> Value {
    let doses = if is_grid(name) { json!("2x3") } else { json!(6) };
    let prior_mtd = (!is_grid(name)).then_some(4);
    // With these scores a DLT is a whole event for gBOIN too.
    with(
        &design(name),
        json!({ "doses": doses, "prior_mtd": prior_mtd, "grade_scores": [0, 0, 0.5, 1, 1] }),
    )
}

/// The levels of drug A and drug B, from 0.
fn levels(name: &str, dose: usize) -> (usize, usize) {
    if is_grid(name) { (dose / 3, dose % 3) } else { (dose, 0) }
}

fn rises(name: &str, low: usize, high: usize) -> bool {
    let (from, to) = (levels(name, low), levels(name, high));
    low != high && from.0 <= to.0 && from.1 <= to.1
}

/// Each cohort has its three patients' draws, and perhaps a dose of the investigator's own.
type Cohort = ([(f64, bool); 3], Option<usize>);

fn check(name: &str, steepness: f64, cohorts: &[Cohort]) {
    let (design, mut outcomes) = (six_doses(name), String::new());
    let (mut seen, mut condemned, mut advised) = ([(0, 0); 6], Vec::new(), Some(0));
    for (patients, own_choice) in cohorts {
        let Some(dose) = own_choice.or(advised) else { return };
        let ((a, b), rate) = (levels(name, dose), steepness * (1 + dose) as f64);
        let letters: String = patients
            .iter()
            .map(|own| ['N', 'E', 'T', 'B'][2 * usize::from(own.0 < rate) + usize::from(own.1)])
            .collect();
        outcomes += &if is_grid(name) {
            format!(" {}.{}{letters}", a + 1, b + 1)
        } else {
            format!(" {}{letters}", a + 1)
        };
        seen[dose] = (seen[dose].0 + letters.matches(['T', 'B']).count(), seen[dose].1 + 3);
        let (result, context) = (after(&design, &outcomes), format!("{name} after{outcomes}"));
        let eliminated = |dose: usize| result["doses"][dose]["eliminated"] == true;
        // Under a uniform prior, these counts put over 95% above 0.3.
        if [(3, 3), (4, 6), (5, 9), (7, 12)]
            .iter()
            .any(|&(dlts, n)| seen[dose].1 == n && seen[dose].0 >= dlts)
        {
            assert!(eliminated(dose), "{context}");
        }
        condemned.extend((0..6).filter(|&dose| eliminated(dose)));
        advised = result["next_dose"].as_u64().map(|dose| dose as usize - 1);
        assert!(advised.is_none() || !condemned.contains(&0), "{context}");
        let doses = |key: &str| numbers(&result[key]).into_iter().map(|dose| dose as usize - 1);
        for offered in doses("next_any_of").chain(doses("leading_doses")) {
            assert!(
                !condemned.iter().any(|&low| low == offered || rises(name, low, offered)),
                "{context}"
            );
        }
        for next in doses("next_any_of").filter(|&next| rises(name, dose, next)) {
            assert!((seen[dose].0 as f64) < LIMIT * seen[dose].1 as f64, "{context}");
            let follows_a_tried_dose = |low: usize| {
                seen[low].1 > 0
                    && levels(name, low).0 + levels(name, low).1 + 1
                        >= levels(name, next).0 + levels(name, next).1
            };
            assert!((0..6).any(follows_a_tried_dose), "{context}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_design_escalates_after_toxicity_skips_a_dose_or_returns_to_an_eliminated_one(
        steepness in 0.04..0.25,
        cohorts in vec((any::<[bool; 3]>(), [0.0..1.0, 0.0..1.0, 0.0..1.0], prop::option::weighted(0.15, 0..6usize)), 8),
    ) {
        let cohorts: Vec<Cohort> = cohorts.iter().map(|own| ([0, 1, 2].map(|i| (own.1[i], own.0[i])), own.2)).collect();
        DESIGNS.into_iter().for_each(|name| check(name, steepness, &cohorts));
    }
}

#[test]
fn every_design_stops_when_the_lowest_dose_is_too_toxic() {
    for name in DESIGNS {
        let result = after(&six_doses(name), if is_grid(name) { "1.1BBT" } else { "1BBT" });
        assert_eq!(
            (&result["decision"], &result["selected_doses"]),
            (&json!("stop"), &json!([])),
            "{name}"
        );
        let certain = json!({ "true_dlt": vec![1; 6], "true_response": vec![0.5; 6], "trials": 20, "accrual": "0.01/month" });
        let own = characteristics(&six_doses(name), certain);
        assert_eq!(
            (&own["no_selection"], &own["correct_selection"]),
            (&json!(1.0), &json!(1.0)),
            "{name}"
        );
        assert!(number(&own["expected_patients"]) < 3.5, "{name}");
    }
}

#[test]
fn every_design_prints_its_tables_and_takes_every_wrapping_rule() {
    for name in DESIGNS {
        let compared = (name != "waterfall").then_some(2);
        let rules = json!({ "stop_at": 9, "extra_safe": 0.9, "bound_mtd": true, "titration": true, "backfill": compared.map(|_| 9), "compare_doses": compared });
        let design = with(&six_doses(name), rules);
        let tables = dose("table", with(&design, json!({ "ahead": 1 })));
        assert!(
            items(&tables["pathways"]).len() >= 2 && items(&tables["protocol"]).len() >= 4,
            "{name}"
        );
        let own = characteristics(&design, json!({ "random": 1, "trials": 20 }));
        let selected: f64 = numbers(&own["selection"]).iter().sum();
        assert!(
            name == "waterfall" || (selected + number(&own["no_selection"]) - 1.0).abs() < 1e-9,
            "{name}"
        );
    }
}
