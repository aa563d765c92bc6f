//! Who is in the primary analysis, and by what the randomisation is stratified.

use super::{Sentence, Stated};
use crate::pattern::{Names, patterns};
use itertools::Itertools;

patterns!("analysis.toml": primary, aside, strata, not_strata, brackets, tail, parting;
    sets: Names, synonyms: Names);

/// Every statement of the primary analysis set.
pub fn primary_sets<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Stated<'a, &'static str>> {
    let own = sentences.iter().filter(|own| own.is_general() && own.says(&SAYS.primary));
    let own = own.filter(|own| !own.says(&SAYS.aside) && !own.is_under(&SAYS.aside));
    own.filter_map(|own| Some(own.states(SAYS.sets.all(&own.plain).exactly_one().ok()?.as_str())))
        .collect()
}

/// Every list of the factors by which the randomisation is stratified.
pub fn strata<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Stated<'a, Vec<String>>> {
    let read = |own: &'a Sentence<'a>| {
        let list = SAYS.strata.group(own.text).filter(|_| !own.says(&SAYS.not_strata))?;
        let list = SAYS.tail.removed(&SAYS.brackets.removed(list));
        let list = SAYS.parting.replaced(list.trim_end_matches('.'), "|");
        Some(own.states(list.split('|').map(str::to_owned).collect()))
    };
    sentences.iter().filter(|own| own.is_general()).filter_map(read).collect()
}

/// Whether some words could name this factor: by a synonym, a shared stem or an acronym.
pub fn has_factor(factors: &[String], factor: &str) -> bool {
    let words = factors.join(" ").to_lowercase();
    let stems = factor.split([' ', '-', '/']).filter(|own| own.len() > 2);
    let mut stems = stems.map(|own| own.chars().take(5).collect::<String>().to_lowercase());
    let is_acronym =
        factor.split(' ').any(|own| own.chars().filter(char::is_ascii_uppercase).count() > 1);
    match SAYS.synonyms.of(factor) {
        Some(name) if SAYS.synonyms.all(&words).contains(&name) => true,
        synonym => stems.any(|stem| words.contains(&stem)) || is_acronym && synonym.is_none(),
    }
}
