//! Which of a trial's arms is its control.

use equipoise_trial::names::words;
use itertools::Itertools;

/// Words of a control arm's name, the surest first.
const CONTROLS: &str = include_str!("controls.txt");

/// Whether a name has every word of a phrase.
pub fn holds(name: &str, phrase: &str) -> bool {
    let (name, phrase) = (words(name), words(phrase));
    !phrase.is_empty() && phrase.iter().all(|word| name.contains(word))
}

/// Whether an arm adds its placebo to a drug that no other arm has, as a double dummy does.
fn is_dummy(name: &str, names: &[&str]) -> bool {
    let mut own = words(name);
    let is_joined = name.contains('+') || own.iter().any(|word| word == "plus");
    own.retain(|word| !["placebo", "plus"].contains(&word.as_str()));
    let is_shared = |word: &String| names.iter().filter(|other| holds(other, word)).count() > 1;
    is_joined && !own.iter().any(is_shared)
}

/// The arm that a stated or a usual word names, or else that which the others add to. Of several
/// that a word names it is the one that the rest add to: "Docetaxel", beside "Drug + docetaxel".
pub fn control(names: &[&str], stated: &[String]) -> Option<usize> {
    let base = |among: &[usize]| {
        let is_base = |own: &&usize| among.iter().all(|&other| holds(names[other], names[**own]));
        among.iter().filter(is_base).exactly_one().ok().copied()
    };
    let is_named = |name: &&str, phrase: &str| {
        holds(name, phrase) && !(phrase == "placebo" && is_dummy(name, names))
    };
    let named =
        |phrase: &str| base(&names.iter().positions(|own| is_named(own, phrase)).collect_vec());
    let phrases = stated.iter().map(String::as_str).chain(CONTROLS.lines());
    phrases.into_iter().find_map(named).or_else(|| base(&(0..names.len()).collect_vec()))
}

#[test]
fn a_control_is_known_by_its_name_or_not_at_all() {
    for (names, expected) in [
        (["Drug + chemotherapy", "Placebo + chemotherapy"], Some(1)),
        (["Chemotherapy", "Drug plus chemotherapy"], Some(0)),
        (["FOLFIRI", "FOLFIRI-Bev"], Some(0)),
        (["Drug", "Docetaxel"], Some(1)),
        (["Drug plus placebo", "Paclitaxel"], None),
        (["Drug plus docetaxel", "Placebo plus docetaxel"], Some(1)),
        (["Once daily", "Twice daily"], None),
    ] {
        assert_eq!(control(&names, &["docetaxel".to_owned()]), expected, "{names:?}");
    }
}
