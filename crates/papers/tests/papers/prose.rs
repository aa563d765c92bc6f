//! Registration, phase, endpoints and results.

use crate::*;

#[test]
fn the_example_gives_its_own_facts_and_none_of_the_trial_that_it_cites() {
    let extraction = read(EXAMPLE);
    let result = json!(extraction);
    assert_eq!(extraction.registrations.len(), 1);
    assert_eq!(
        [&result["registrations"][0]["value"], &result["phase"]["value"]],
        ["NCT00000000", "3"]
    );
    assert_eq!(
        result["registrations"][0]["source"]["quote"],
        "The trial is registered as NCT00000000."
    );
    let endpoints: Value =
        extraction.endpoints.iter().map(|own| json!([own.name, own.role])).collect();
    assert_eq!(
        endpoints,
        json!([
            ["overall survival", "primary"],
            ["progression-free survival", "secondary"],
            ["safety", "secondary"]
        ])
    );
    assert_eq!(
        main_results(&extraction),
        [
            "overall survival, Examplumab: 14.2 (12.1 to 16.8)",
            "overall survival, Docetaxel: 10.3 (8.9 to 11.7)",
            "overall survival: 0.71 (0.56 to 0.9)",
            "overall survival, Examplumab: 0.31",
            "overall survival, Docetaxel: 0.18",
        ]
    );
}

#[test]
fn each_value_goes_to_its_arm_and_endpoint() {
    let cases: [(&str, &[&str]); _] = [
        (
            "Median PFS was 4·1 and 6·0 months for placebo and zetanib, respectively.",
            &["progression-free survival, placebo: 4.1", "progression-free survival, zetanib: 6"],
        ),
        (
            "Median OS was not reached with zetanib and 11.3 months with placebo.",
            &["overall survival, zetanib: not reached", "overall survival, placebo: 11.3"],
        ),
        (
            "The hazard ratio for death was 0.49 (95% confidence interval [CI], 0.38 to 0.64).",
            &["overall survival: 0.49 (0.38 to 0.64)"],
        ),
        ("The trial had 90% power to detect a hazard ratio for death of 0.70.", &[]),
        ("In the subgroup of women, the hazard ratio for death was 0.60.", &[]),
        (
            "Compared with placebo, zetanib improved overall survival (median, 14 vs 10 months).",
            &["overall survival, zetanib: 14", "overall survival, placebo: 10"],
        ),
        (
            "Zetanib raised median OS from 10 months to 14 months compared with placebo.",
            &["overall survival, placebo: 10", "overall survival, zetanib: 14"],
        ),
        (
            "Median OS rose from 10 months to 14 months with zetanib.",
            &["overall survival, placebo: 10", "overall survival, zetanib: 14"],
        ),
        (
            "Median OS was not reached (95% CI 22.1-NE) with zetanib and 11 months with placebo.",
            &["overall survival, zetanib: not reached", "overall survival, placebo: 11"],
        ),
        (
            "The hazard ratio for death for placebo versus zetanib was 1.41.",
            &["overall survival, placebo: 1.41"],
        ),
        (
            "OS was longer in the CPS ≥10 population (HR 0.55) and the total population (HR 0.85).",
            &["overall survival: 0.85"],
        ),
        ("The margin for overall survival was set at a hazard ratio of 1.08.", &[]),
        ("The hazard ratio for death was 0.64. Here we report the final analysis.", &[]),
        (
            "Median CNS PFS was 24 months with zetanib (HR 0.48).",
            &["other survival, zetanib: 24", "other survival: 0.48"],
        ),
        (
            "The hazard ratio for death was 0.64 (1-sided 95% CI, 0 to 0.90).",
            &["overall survival: 0.64"],
        ),
        ("In the PD-L1-positive population, OS was longer (HR 0.55).", &[]),
        ("After adjustment for crossover, the hazard ratio for OS was 0.50.", &[]),
        ("The 1-year all-cause mortality was 31% with zetanib and 45% with placebo.", &[]),
    ];
    for (sentence, expected) in cases {
        let words = format!("We assigned them to zetanib (n=50) or placebo (n=48). {sentence}");
        assert_eq!(main_results(&read(article(&words, ""))), expected, "{sentence}");
    }
}

#[test]
fn only_death_from_any_cause_is_overall_survival() {
    for other in [
        "Zetanib cut the risk of cardiovascular death (HR 0.62).",
        "The hazard ratio for death from cardiovascular causes was 0.62.",
        "The hazard ratio for death from lung cancer was 0.62.",
        "The hazard ratio for metastasis or death was 0.62.",
        "Other-cause mortality was lower (HR 0.62).",
        "Death or hospitalization was less common (hazard ratio, 0.62).",
        "All-cause mortality or stroke was less common (hazard ratio, 0.62).",
        "The hazard ratio for death, infarction, or stroke was 0.62.",
        "The hazard ratio for the composite of stroke and death was 0.62.",
        "The hazard ratios for progression-free survival (PFS) and OS were 0.62 and 0.88.",
        "Overall survival did not differ, but the risk of progression or death fell (HR 0.62).",
    ] {
        let words = format!("OS was primary. {other} In all, 90 died from any cause (HR 0.88).");
        let mut results = main_results(&read(article(&words, "")));
        results.retain(|own| own.starts_with("overall survival"));
        assert_eq!(results, ["overall survival: 0.88"], "{other}");
    }
}

#[test]
fn an_arm_that_adds_to_the_other_keeps_its_median_and_its_thousands() {
    let words = "We assigned them to taxel (n = 10\u{2009}450) or taxel and zetanib (n = 10,462). Median OS \
        was longer in the taxel and zetanib group (14 months) than in the taxel group (10 months).";
    let extraction = read(article(words, ""));
    assert_eq!(arms(&extraction), json!([["taxel", 10450], ["taxel and zetanib", 10462]]));
    assert_eq!(
        main_results(&extraction),
        ["overall survival, taxel and zetanib: 14", "overall survival, taxel: 10"]
    );
}

#[test]
fn of_a_tables_blocks_only_the_whole_trials_is_main() {
    let table = "Outcome|Zetanib (n=50)|Placebo (n=48)|HR (95% CI)
        Women|||
        Median OS, months|17|9|0.62 (0.45 to 0.85)
        All randomly assigned|||
        Median OS, months|14|10|0.72 (0.61 to 0.86)";
    let paper = article("We assigned them to zetanib (n=50) or placebo (n=48).", table);
    assert_eq!(
        main_results(&read(paper.replace("Baseline characteristics", "Outcomes"))),
        [
            "overall survival, zetanib: 14",
            "overall survival, placebo: 10",
            "overall survival: 0.72 (0.61 to 0.86)"
        ]
    );
}

#[test]
fn an_interval_keeps_its_level() {
    let words = "Overall survival was longer (HR 0.71, 90% two-sided CI 0.58-0.87).";
    assert_eq!(read(article(words, "")).results[0].level, Some(0.9));
}

#[test]
fn phases_and_registries_are_written_one_way() {
    let result = json!(read(article("This phase Ib/II trial is ISRCTN 12345678.", "")));
    assert_eq!(
        [&result["phase"]["value"], &result["registrations"][0]["value"]],
        ["1b/2", "ISRCTN12345678"]
    );
    assert!(read(article("We think that a further phase III trial is due.", "")).phase.is_none());
}
