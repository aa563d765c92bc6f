//! The error rates: alpha, with its sides, and power.

use super::quantity::{rounded, share};
use super::{Sentence, Stated};
use crate::Section::*;
use crate::pattern::patterns;
use std::fmt;

patterns!("errors.toml": alpha, sides, interval, limit, power, aside, secondary, primary, interim, overall, divided);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alpha {
    pub level: f64,
    /// 1 or 2, if it is stated.
    pub sides: Option<u8>,
}

impl Alpha {
    /// Whether the two could be one test, as 0.05 two-sided and 0.025 one-sided are. A little may
    /// have been spent at an interim analysis.
    pub fn agrees(self, other: Self) -> bool {
        let one_sided = |own: Self| {
            let sides =
                [1, 2].into_iter().filter(move |&sides| own.sides.is_none_or(|own| own == sides));
            sides.map(move |sides| own.level / f64::from(sides))
        };
        one_sided(self).any(|own| one_sided(other).any(|other| (own - other).abs() < 0.045 * own))
    }
}

impl fmt::Display for Alpha {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.sides.map_or("", |own| if own == 1 { " one-sided" } else { " two-sided" });
        write!(f, "{}{sides}", self.level)
    }
}

/// The levels in a sentence, each with the nearest mention of sides.
pub fn alphas_in(sentence: &Sentence) -> Vec<Alpha> {
    let text = &sentence.plain;
    let levels = SAYS.alpha.each(text).filter(|own| !SAYS.interval.is_in(&text[own.end()..]));
    let alphas = levels.filter_map(|found| {
        let level = share(found.as_str()).filter(|&level| level <= 0.25)?;
        let sides = SAYS.sides.each(text).filter(|own| {
            !SAYS.interval.is_in(text[own.end()..].trim_start_matches(|own: char| own != ' '))
        });
        let nearest = sides.min_by_key(|own| own.start().abs_diff(found.start()));
        Some(Alpha { level, sides: nearest.and_then(|own| own.as_str().parse().ok()) })
    });
    alphas.collect()
}

/// The level of the test that a power is stated for, where a lower confidence limit makes it. An
/// interval has two sides unless it is said to have one.
pub fn alpha_of_limit(sentence: &Sentence) -> Option<Alpha> {
    let found = SAYS.limit.first(&sentence.plain).filter(|_| !powers_in(sentence).is_empty())?;
    let is_one_sided = found.get(1).or(found.get(3)).is_some_and(|own| own.as_str() == "1");
    let outside = 1.0 - share(found.get(2)?.as_str())?;
    let level = rounded(if is_one_sided { outside } else { outside / 2.0 });
    (level <= 0.25).then_some(Alpha { level, sides: Some(1) })
}

/// The sides of the test that a sentence names.
pub fn sides_in(sentence: &Sentence) -> Option<u8> {
    SAYS.sides.group(&sentence.plain)?.parse().ok()
}

pub fn powers_in(sentence: &Sentence) -> Vec<f64> {
    let powers = SAYS.power.each(&sentence.plain).filter_map(|own| share(own.as_str()));
    powers.filter(|&power| power >= 0.3).collect()
}

/// A sentence without its levels and powers, so that its other shares can be read.
pub fn without_errors(text: &str) -> String {
    SAYS.alpha.removed(&SAYS.power.removed(text))
}

/// Whether a sentence could be about the primary test.
pub fn is_primary(sentence: &Sentence) -> bool {
    sentence.is_in(&[Title, Synopsis, Design, Statistics, Other])
        && !sentence.is_partial
        && !sentence.says(&SAYS.aside)
        && !sentence.is_under(&SAYS.aside)
        && !sentence.is_under(&SAYS.secondary)
        && (!sentence.says(&SAYS.secondary) || sentence.says(&SAYS.primary))
}

/// Every statement of the primary test's alpha.
pub fn alphas<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Stated<'a, Alpha>> {
    let is_overall = |own: &Sentence| {
        let says_overall = own.says(&SAYS.overall) && alphas_in(own).len() == 1;
        !own.says(&SAYS.interim) && !own.is_under(&SAYS.interim)
            || !powers_in(own).is_empty()
            || says_overall
    };
    let own = sentences.iter().filter(|own| is_primary(own) && is_overall(own));
    own.flat_map(|own| alphas_in(own).into_iter().map(|alpha| own.states(alpha))).collect()
}

/// Whether alpha is shared between several tests.
pub fn is_divided(sentences: &[Sentence]) -> bool {
    sentences.iter().any(|own| own.is_in(&[Synopsis, Statistics]) && own.says(&SAYS.divided))
}
