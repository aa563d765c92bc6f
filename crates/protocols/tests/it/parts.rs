use crate::{drafted, values};

const SMALL: &str = "Assuming response rates of 20% with placebo and 50% with zelumab, 80 patients give \
    80% power at a two-sided alpha of 0.1.";
const LARGE: &str = "Assuming response rates of 30% with placebo and 45% in each zelumab group, 440 patients \
    give 90% power at a two-sided alpha of 0.05.";

/// The opening comment on one line, and the size, effect, alpha and power.
fn read(sizing: &str) -> (String, String) {
    let draft = drafted(&format!(
        "Title: A phase 3 study of zelumab in adults with lupus\n\n# Design\n\nPatients will be \
         randomised 1:1 to zelumab 10 mg or placebo. In all, 520 patients will be enrolled.\n\n\
         # Sample size\n\n{sizing}"
    ));
    let keys = ["control_rate", "experimental_rate", "alpha_two_sided", "power"];
    let endpoint = keys.map(|key| values(&draft, &format!("endpoint.{key}"))).join(" ");
    let opening = draft.text.split("format =").next().unwrap().replace("\n# ", " ");
    (opening, format!("{} {endpoint}", values(&draft, "accrual.patients")))
}

#[test]
fn all_the_numbers_are_one_parts() {
    let cases = [
        (
            format!("## Induction study\n\n{LARGE}\n\n## Maintenance study\n\n{SMALL}"),
            "of the induction study, and not of the maintenance study.",
        ),
        (
            format!(
                "Part 1: Safety run-in\n\nWe will enrol 12 patients.\n\nPart 2: Randomised part\n\n{LARGE}"
            ),
            "of part 2, and not of part 1.",
        ),
        (
            format!("Cohort A: {SMALL}\n\nCohort B: This is the pivotal cohort. {LARGE}"),
            "of cohort B, and not of cohort A.",
        ),
        (
            format!("In Study 1, the test is of response. {LARGE} In Study 2, it is too. {SMALL}"),
            "of study 1, and not of study 2.",
        ),
    ];
    for (sizing, note) in cases {
        let (opening, numbers) = read(&sizing);
        assert!(opening.contains(note), "{opening}");
        assert_eq!(numbers, "440 30% 45% 0.05 0.9", "{sizing}");
    }
}

#[test]
fn a_part_borrows_no_numbers() {
    let vague = "Part A: The power is 80%.";
    assert_eq!(read(&format!("{vague}\n\nPart B: {LARGE}")).1.trim(), "");
}

#[test]
fn a_trial_that_is_sized_once_is_read_whole() {
    let (opening, numbers) = read(&format!("{LARGE} Responders go on to Part B."));
    assert!(!opening.contains("several"), "{opening}");
    assert_eq!(numbers, "520 30% 45% 0.05 0.9");
}

#[test]
fn the_outcomes_are_that_parts() {
    let draft = drafted(&format!(
        "Title: A phase 3 study of zelumab in adults with lupus\n\n# Primary endpoints\n\n\
         Run-in (part 1)\n\n- Dose-limiting toxicity\n\nRandomised comparison (part 2)\n\n\
         - Response at Week 24\n\n# Sample size\n\nPart 1: We will enrol 12 patients.\n\nPart 2: {LARGE}"
    ));
    assert_eq!(values(&draft, "outcome.measure"), "Response at Week 24");
}
