//! The rules on invented trials. What may be edited follows `docs/redesign.md`.

use crate::*;
use equipoise_trial::{Source as Text, Trial};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const INCLUSIONS: [&str; 4] = [
    "Histologically confirmed metastatic gastric cancer",
    "Signed informed consent",
    "Age 18 to 75 years",
    "ECOG performance status 0 or 1",
];
/// Each exclusion, and whether it is a barrier and nothing else.
const EXCLUSIONS: [(&str, bool); 10] = [
    ("Pregnant or breastfeeding", false),
    ("Participation in another clinical trial", true),
    ("Any investigational drug within 30 days of signing informed consent", true),
    ("Any investigational drug or warfarin within 30 days", false),
    ("Previous enrolment in this study", false),
    ("Chemotherapy within 4 weeks", true),
    ("Nitrosoureas or other chemotherapy within 6 weeks", false),
    ("Other malignancy within the past 5 years", true),
    ("Other malignancy, or interstitial lung disease", false),
    ("Known hypersensitivity to zorbinib", false),
];

fn file(drug: &str, exclusions: &[&str], bullet: &str) -> String {
    let list = |lines: &[&str]| lines.iter().map(|own| format!("{bullet}{own}\n")).collect();
    let [inclusions, exclusions]: [String; 2] = [list(&INCLUSIONS), list(exclusions)];
    format!(
        "format = 1 # Kept.\ntitle = 'A trial in gastric cancer'\nphase = 2\n\
         condition = 'Gastric Cancer'\n[[intervention]]\nname = '{drug}'\n\
         description = '100 mg once daily'\n[eligibility]\nmin_age = '18 years'\ncriteria = '''\n\
         Inclusion Criteria:\n{inclusions}\nExclusion Criteria:\n{exclusions}'''\n"
    )
}

fn read(file: &str) -> Trial {
    Trial::read(&Text::new("trial", file)).unwrap()
}

fn redesigned(file: &str, failure: Failure) -> Redesign {
    let (trial, model) = (read(file), Model::embedded().unwrap());
    let record = Record { description: trial.description(), ..Record::default() };
    let (dossier, today) = (&Dossier::new(&record, Some(&trial)), "2026".parse().unwrap());
    let sources = equipoise_review::Sources { model, store: None, today, seed: 1 };
    let review = &equipoise_review::review(dossier, sources).unwrap();
    let sources = Sources { model, labels: &[], articles: &[], memory: None };
    let settings = Settings { failure: Some(failure), ..Settings::default() };
    redesign(&Case { dossier, review, file, successor: None }, sources, None, &settings).unwrap().0
}

fn class(result: &Redesign, text: &str) -> Class {
    result.elements.iter().find(|own| own.text == text).unwrap().class
}

#[test]
fn a_line_is_a_barrier_only_if_it_says_nothing_else() {
    let result =
        redesigned(&file("Zorbinib", &EXCLUSIONS.map(|own| own.0), "- "), Failure::Enrolment);
    for (text, is_barrier) in EXCLUSIONS {
        assert_eq!(class(&result, text) == Class::Barrier, is_barrier, "{text}");
    }
    let expected = [Class::Selection, Class::Safeguard, Class::Barrier, Class::Barrier];
    assert_eq!(INCLUSIONS.map(|own| class(&result, own)), expected);
    assert!(result.missing.iter().any(|own| own.contains("no label at hand for Zorbinib")));
}

#[test]
fn a_length_of_treatment_is_no_wait() {
    let lines =
        ["Less than 4 weeks of prior chemotherapy", "Received chemotherapy for at least 3 months"];
    let text = file("Zorbinib", &lines[..1], "- ").replace(INCLUSIONS[3], lines[1]);
    let result = redesigned(&text, Failure::Enrolment);
    assert!(lines.iter().all(|own| class(&result, own) != Class::Barrier));
}

#[test]
fn a_short_course_before_a_transplant_is_neither_held_nor_broken_up() {
    let redoses = |file: &str| {
        let result = format!("{:?}", redesigned(file, Failure::Safety));
        ["hold-and-reduce", "rest-week"].map(|tactic| result.contains(tactic))
    };
    let usual = file("Zorbinib", &["Pregnancy"], "- ");
    let course = usual.replace("once daily", "once daily for 4 days");
    assert_eq!(redoses(&usual), [true; 2]);
    assert_eq!(redoses(&course.replace("A trial in", "Conditioning in")), [false; 2]);
}

#[test]
fn a_drugs_known_harm_keeps_its_exclusion() {
    let line = "History of psychiatric illness";
    for (drug, class_of_line) in [("Zorbinib", Class::Barrier), ("Efavirenz", Class::Safeguard)] {
        assert_eq!(
            class(&redesigned(&file(drug, &[line], "- "), Failure::Enrolment), line),
            class_of_line
        );
    }
}

#[test]
fn a_barrier_stays_where_the_drug_or_the_failure_gives_it_a_reason() {
    let why = |drug, failure, line: &str| {
        let result = redesigned(&file(drug, &[EXCLUSIONS[7].0], "- "), failure);
        let veto = result.vetoed.into_iter().find(|own| own.before.as_deref() == Some(line));
        veto.map(|own| own.safety.why).unwrap_or_default()
    };
    assert_eq!(why("Zorbinib", Failure::Enrolment, EXCLUSIONS[7].0), "");
    assert!(why("Lenalidomide", Failure::Enrolment, EXCLUSIONS[7].0).contains("a new cancer"));
    assert_eq!(why("Zorbinib", Failure::Enrolment, INCLUSIONS[3]), "");
    assert!(why("Zorbinib", Failure::Safety, INCLUSIONS[3]).contains("frailer"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_barriers_change_and_the_shares_add_up(
        picked in prop::sample::subsequence(EXCLUSIONS.to_vec(), 0..10).prop_shuffle(),
        noise in "[a-zé≥%<>.,;()0-9 ]{0,40}",
        bullet in prop::sample::select(vec!["- ", "* ", "  1. ", "\n"]),
        failure in prop::sample::select(Failure::ALL.to_vec()),
    ) {
        let noise = format!("Zyx {noise}");
        let lines: Vec<&str> = picked.iter().map(|own| own.0).chain([&*noise]).collect();
        let result = redesigned(&file("Zorbinib", &lines, bullet), failure);
        prop_assert!(result.trial_file.contains("# Kept."));
        let after = read(&result.trial_file).description().eligibility.criteria.unwrap();
        let kept = picked.iter().filter(|own| !own.1).map(|own| own.0);
        for line in kept.chain(INCLUSIONS[..2].iter().copied()) {
            prop_assert!(after.lines().any(|own| own.ends_with(line)), "{line} in {after}");
        }
        let shared: f64 = result.edits.iter().filter_map(|own| own.gain).sum();
        prop_assert!((shared - result.gain.recommended.searched).abs() < 1e-9);
        let is_backed = |own: &Edit| own.support > Support::Prediction;
        prop_assert!(result.gain.beats_control || result.edits.iter().all(is_backed));
    }
}
