//! Arms in prose: their sizes, and which of them a number is of.

use crate::paper::{Paper, Part};
use crate::pattern::Pattern;
use crate::result::Arm;
use crate::text::plain;
use itertools::Itertools;
use std::ops::Range;

/// The arms of the first sentence on allocation that gives two sizes or more, as in "assigned to
/// receive A (n=533) or B (n=530)".
pub fn allocated(paper: &Paper) -> Vec<Arm> {
    static LEAD: Pattern = Pattern::new(
        r"\b(?:randomi[sz]ed|assigned|allocated)\b.*?\b(?:to|into)(?: receive)?(?: either)?:? ",
    );
    static ARM: Pattern = Pattern::new(
        r"(?:^|,? or |,? and |[,;] )(?:to )?(?:the |an? )?([^()]{2,80}?) \((?:[^()]*[;,] )?(?:n ?= ?(\d+)|(\d+) {{people}})[^()]*\)",
    );
    let of_sentence = |(passage, sentence): (&crate::paper::Passage, &str)| {
        let text = plain(sentence);
        let arms = ARM.all(&text[LEAD.find(&text)?.end()..]).map(|found| Arm {
            name: found[1].to_owned(),
            patients: found.get(2).or(found.get(3)).and_then(|own| own.as_str().parse().ok()),
            source: passage.source(sentence),
        });
        Some(arms.collect_vec()).filter(|arms| arms.len() > 1)
    };
    let mut sentences =
        paper.sentences(&[Part::Abstract, Part::Results, Part::Methods, Part::Other]);
    sentences.find_map(of_sentence).unwrap_or_default()
}

/// The words of a text, with their bytes. A lone letter or digit counts only after "arm" or
/// "group".
fn words(text: &str) -> Vec<(usize, String)> {
    static WORD: Pattern = Pattern::new(r"\b(?:arm|group)s? ((?-i:[A-Z\d]))\b|([\pL\d]{2,})");
    static COMMON: Pattern = Pattern::new(r"^(?:{{not_an_arm}}|\d\d+)$");
    let all = WORD.all(text).filter_map(|own| {
        Some((own.get_match().start(), own.get(1).or(own.get(2))?.as_str().to_lowercase()))
    });
    all.filter(|own| own.1.len() == 1 || !COMMON.is_in(&own.1)).collect()
}

/// Where each arm is first named by a word that no other arm has, in order.
fn mentions(text: &str, arms: &[Arm]) -> Vec<(usize, usize)> {
    let names = arms.iter().map(|arm| words(&plain(&arm.name))).collect_vec();
    let owner = |word: &str| {
        names.iter().positions(|own| own.iter().any(|own| own.1 == word)).exactly_one().ok()
    };
    let is_denied =
        |at: usize| ["without ", "no ", "non-"].iter().any(|own| text[..at].ends_with(own));
    let found = words(text).into_iter().filter(|own| !is_denied(own.0));
    let found = found.filter_map(|(at, word)| Some((at, owner(&word)?))).unique_by(|own| own.1);
    // "A and B" starts at A, though only B tells it from "A".
    let start = |at: usize, arm: usize| {
        let name = plain(&arms[arm].name);
        let leads = |&from: &usize| {
            text.get(from..at)
                .zip(name.get(..at - from))
                .is_some_and(|own| own.0.eq_ignore_ascii_case(own.1))
        };
        names[arm]
            .iter()
            .filter_map(|word| at.checked_sub(word.0))
            .filter(leads)
            .min()
            .unwrap_or(at)
    };
    found.map(|(at, arm)| (start(at, arm), arm)).collect()
}

/// Of the arms `named` in a text, that against which another is held: "compared with placebo".
fn comparator(text: &str, named: &[(usize, usize)]) -> Option<(usize, usize)> {
    static AGAINST: Pattern = Pattern::new(
        r"\b(?:than|versus|vs\.?|over|relative to|compar(?:ed|ison) (?:with|to))(?: [a-z]+){0,3} $",
    );
    named.iter().copied().find(|own| AGAINST.is_in(&text[..own.0]))
}

/// The arm that is over the other, in words such as "for A versus B".
pub fn numerator(text: &str, arms: &[Arm]) -> Option<usize> {
    let [over, under] = mentions(text, arms).into_iter().collect_array()?;
    (comparator(text, &[over, under])? == under).then_some(over.1)
}

/// The arms of two values that stand together, where the wording orders them otherwise than the
/// names: "from" the comparator's "to" the other's, or the subject's first after "compared with".
fn reordered(sentence: &str, [first, second]: [usize; 2], arms: &[Arm]) -> Option<Vec<usize>> {
    if !mentions(&sentence[first..second], arms).is_empty() || sentence.contains("respectively") {
        return None;
    }
    let named = mentions(sentence, arms);
    let comparator = comparator(sentence, &named);
    if sentence[..first].ends_with("from ") {
        let base = comparator.map(|own| own.1).or(named.first().map(|own| 1 - own.1))?;
        return Some(vec![base, 1 - base]);
    }
    comparator.filter(|own| own.0 < first).map(|(_, base)| vec![1 - base, base])
}

/// The arm of each of the values at `places`, which lie within `clause` of a plain sentence.
pub fn owners(
    sentence: &str,
    clause: Range<usize>,
    places: &[usize],
    arms: &[Arm],
) -> Option<Vec<usize>> {
    static SECOND: Pattern =
        Pattern::new(r"\b(?:than|versus|vs\.?|compared (?:with|to)|and)(?: [a-z]+){0,3} $");
    if arms.len() == 1 {
        return (places.len() == 1).then(|| vec![0]);
    }
    if let (&[first, second], 2) = (places, arms.len())
        && let Some(owners) = reordered(sentence, [first, second], arms)
    {
        return Some(owners);
    }
    let within = mentions(&sentence[clause.clone()], arms)
        .into_iter()
        .map(|own| (own.0 + clause.start, own.1));
    let within = within.collect_vec();
    let named = if within.is_empty() { mentions(sentence, arms) } else { within };
    match (&named[..], places) {
        _ if named.len() == places.len() => Some(named.iter().map(|own| own.1).collect()),
        // Of two arms, one may go by a word such as "control".
        (&[(at, arm)], &[first, second]) if arms.len() == 2 => {
            let is_second = match at > second && !sentence.contains("respectively") {
                true => true,
                false => SECOND.is_in(&sentence[if at > first { first } else { 0 }..at]),
            };
            Some(if is_second { vec![1 - arm, arm] } else { vec![arm, 1 - arm] })
        }
        _ => None,
    }
}
