//! A paragraph with its changes marked.

use crate::printable;
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

/// With less than this share in common, a paragraph is easier to read as replaced whole.
const LEAST_LIKENESS: f32 = 0.6;

/// A paragraph before and after. Either may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Redline {
    pub before: String,
    pub after: String,
}

impl Redline {
    pub fn new(before: &str, after: &str) -> Self {
        Self { before: printable(before), after: printable(after) }
    }

    /// The runs of words that stay, go and come, in order.
    pub fn runs(&self) -> Vec<(ChangeTag, String)> {
        let (before, after) = (&self.before, &self.after);
        let diff = TextDiff::from_words(before, after);
        let runs = match after.strip_prefix(before) {
            Some(rest) => {
                vec![(ChangeTag::Equal, before.clone()), (ChangeTag::Insert, rest.into())]
            }
            None if diff.ratio() < LEAST_LIKENESS => {
                vec![(ChangeTag::Delete, before.clone()), (ChangeTag::Insert, after.clone())]
            }
            None => diff.iter_all_changes().map(|own| (own.tag(), own.value().into())).collect(),
        };
        let joined = runs
            .into_iter()
            .filter(|run| !run.1.is_empty())
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + &b.1)) } else { Err((a, b)) });
        joined.collect()
    }
}

#[test]
fn the_runs_give_back_both_texts() {
    let pairs = [("Within 4 weeks of entry", "Within 2 weeks of entry"), ("A", "A. B"), ("A", "")];
    for (before, after) in pairs {
        let runs = Redline::new(before, after).runs();
        let without = |tag| runs.iter().filter(|run| run.0 != tag).map(|run| &run.1).join("");
        assert_eq!([without(ChangeTag::Insert), without(ChangeTag::Delete)], [before, after]);
    }
    assert_eq!(Redline::new(pairs[0].0, pairs[0].1).runs()[1], (ChangeTag::Delete, "4".into()));
}
