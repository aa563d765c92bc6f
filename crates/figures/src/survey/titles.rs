//! What the titles of the axes say.

use crate::text::Word;
use itertools::Itertools;

const UNITS: [(&str, &str); 6] = [
    ("month", "months"),
    ("year", "years"),
    ("week", "weeks"),
    ("day", "days"),
    ("(mo)", "months"),
    ("(y)", "years"),
];

pub fn has_unit(phrase: &Word) -> bool {
    phrase.mentions(&UNITS.map(|unit| unit.0))
}

/// The unit of a time axis. Of several, one beside a number only dates a landmark.
pub fn unit(title: &str) -> Option<&'static str> {
    let title = title.to_lowercase();
    let words = title.split([' ', '-', '\u{2212}']).collect_vec();
    let named = words
        .iter()
        .enumerate()
        .filter_map(|(at, word)| Some((at, UNITS.iter().find(|unit| word.contains(unit.0))?.1)));
    let is_dated = |at: usize| {
        let mut near = words.iter().take(at + 2).skip(at.saturating_sub(1));
        !words[at].starts_with('(') && near.any(|word| word.starts_with(char::is_numeric))
    };
    let is_one = named.clone().map(|own| own.1).all_equal();
    named.filter(|own| is_one || !is_dated(own.0)).map(|own| own.1).unique().exactly_one().ok()
}

/// A doubt of an axis from 0 to 1 that was taken for shares. Survival in "%" is only mislabelled,
/// but the incidence of a rare event may really stay under 1%.
pub fn doubt_of_shares(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    let rises = has(&["incidence", "cumulative", "event", "risk", "mortality", "death"])
        && !has(&["surviv", "free", "without"]);
    (rises && has(&["%", "percent"])).then(|| {
        "Its axis ends at 1, which is taken for all patients. If that is 1%, set `percent = true`."
            .to_owned()
    })
}

#[test]
fn a_landmark_does_not_give_the_unit() {
    for (title, expected) in [
        ("Months since randomisation", Some("months")),
        ("Years from 6-month landmark", Some("years")),
        ("Time from Day 28 (mo)", Some("months")),
        ("Days since the week 4 visit", Some("days")),
        ("Weeks or months", None),
    ] {
        assert_eq!(unit(title), expected, "{title}");
    }
}

#[test]
fn only_an_incidence_in_percent_may_end_at_one_percent() {
    let titles = ["Cumulative incidence (%)", "Cumulative incidence", "Event-free survival (%)"];
    assert_eq!(titles.map(|title| doubt_of_shares(title).is_some()), [true, false, false]);
}
