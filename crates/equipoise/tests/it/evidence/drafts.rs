//! `evidence draft` through the binary, on papers whose contents are known.

use super::desk::Desk;
use super::drawn::figure;
use equipoise_pdf::samples::{lines, pdf};
use serde_json::{Value, json};

const PAPER: &str = include_str!("../../../../../examples/invented-paper.xml");

/// A paper whose figures show progression-free survival, and then overall survival.
fn with_figures(words: &str) -> Vec<u8> {
    let pages =
        [lines(700, &[40], words), figure("Progression-free survival"), figure("Overall survival")];
    pdf(&pages, "")
}

fn gives(result: &Value) -> Value {
    result["papers"].as_array().unwrap().iter().map(|paper| paper["gives"].clone()).collect()
}

#[test]
fn a_folder_becomes_a_file_that_predicts_whatever_one_paper_holds() {
    let desk = Desk::new();
    desk.write("in/a.pdf", with_figures("A randomised trial.")).write("in/b.pdf", "%PDF-1.4");
    desk.write("in/more/c.xml", PAPER).write("in/notes.txt", "").write("in/.hidden.pdf", "");
    let result = desk.result("draft in --control docetaxel --out out");
    assert_eq!(gives(&result), json!(["patients", null, "hazard-ratio"]));
    assert_eq!(
        (&result["papers"][0]["panel"]["page"], &result["skipped"]),
        (&json!(3), &json!(["notes.txt"]))
    );
    assert!(result["papers"][1]["error"].as_str().unwrap().contains("damaged"));
    let text = desk.read("out/evidence.toml");
    for part in [
        "treatment = \"Examplumab\", control = \"Docetaxel\", estimate = 0.71, lower = 0.56, upper = 0.9",
        "Drug = \"experimental\", Placebo = \"control\"",
        "male = \"66%\"",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let prediction = desk.result("predict out/evidence.toml --no-sensitivity");
    assert!(prediction["median_difference"]["estimate"].as_f64().unwrap() > 0.0);
    assert_eq!(desk.result("draft in --endpoint pfs")["papers"][0]["panel"]["page"], 2);
}

#[test]
fn what_is_doubtful_is_only_a_comment() {
    let desk = Desk::new();
    let printed = lines(540, &[135], "Hazard ratio 0.90");
    desk.write("in/a.pdf", pdf(&[figure("Overall survival") + &printed], ""));
    desk.write("in/b.xml", PAPER).write("in/c.xml", PAPER);
    assert_eq!(gives(&desk.result("draft in")), json!([null, null, null]));
    let result = desk.result("draft in --control docetaxel --out out");
    assert_eq!(gives(&result), json!([null, "hazard-ratio", null]));
    let text = desk.read("out/evidence.toml");
    assert_eq!(text.lines().filter(|line| *line == "[[trial]]").count(), 1);
    assert!(text.contains("# patients = ") && text.contains("registration of b"), "{text}");
}

#[test]
fn a_ratio_is_turned_over_by_its_words_and_only_held_back_by_the_medians() {
    let drafted = |ratio: &str| {
        let desk = Desk::new();
        let words = format!(
            "We assigned them to zetanib (n=50) or placebo (n=48). Median OS was 14 months with \
             zetanib and 10 months with placebo ({ratio} 1.41, 95% CI 1.11 to 1.79)."
        );
        desk.write(
            "in/a.xml",
            format!("<article><front><abstract><p>{words}</p></abstract></front></article>"),
        );
        desk.result("draft in --out out");
        let text = desk.read("out/evidence.toml");
        let lines = text.lines().filter(|line| !line.starts_with('#')).collect::<String>();
        ["placebo", "zetanib"]
            .into_iter()
            .find(|arm| lines.contains(&format!("treatment = \"{arm}")))
    };
    let ratios = ["HR for placebo vs zetanib", "HR for zetanib vs placebo", "HR"];
    assert_eq!(ratios.map(drafted), [Some("placebo"), Some("zetanib"), None]);
}

#[test]
fn an_edited_draft_is_not_replaced_and_bad_requests_are_refused() {
    let desk = Desk::new();
    desk.write("in/a.xml", PAPER).write("empty/notes.txt", "").result("draft in --out out");
    let edited = desk.read("out/evidence.toml").replace("# gain", "gain");
    desk.write("out/evidence.toml", &edited);
    assert!(desk.refusal("draft in --out out", 2).contains("evidence.toml"));
    assert_eq!(desk.read("out/evidence.toml"), edited);
    assert!(desk.refusal("draft empty", 2).contains("no paper"));
    assert!(desk.refusal("draft in/a.xml", 2).contains("no folder"));
    assert!(desk.refusal("draft in --endpoint safety", 2).contains("PFS"));
}
