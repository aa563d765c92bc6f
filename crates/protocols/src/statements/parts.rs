//! The studies, parts or cohorts of a protocol that sizes each of several on its own.

use super::{Sentence, errors, labelled};
use crate::Section::*;
use crate::pattern::{groups, patterns};
use itertools::Itertools;

patterns!("parts.toml": name, several, opening, title, itself, sizing, pivotal);

/// The one part that a draft is of.
pub struct Part<'a> {
    /// Such as "part 3" or "the induction study".
    pub name: String,
    /// The names of the other parts that are sized.
    pub others: Vec<String>,
    /// The sentences about this part alone.
    pub own: Vec<Sentence<'a>>,
    /// Those, with the sentences that are about no one part.
    pub sentences: Vec<Sentence<'a>>,
}

impl Part<'_> {
    /// Whether a sentence of the protocol holds for this part, and is more than a part's title.
    pub fn has(&self, sentence: &Sentence) -> bool {
        let at = self.sentences.binary_search_by_key(&sentence.order, |own| own.order);
        at.is_ok_and(|at| !self.sentences[at].is_partial) && !is_title(sentence)
    }
}

/// Stands for the name under a title that names several parts.
const SEVERAL: &str = "several";

/// The part that a sentence is about.
struct Place {
    name: String,
    /// Whether a heading, a label or a sentence's first words say so, and not a passing mention.
    is_declared: bool,
}

/// The part that some words name, if they name just one.
fn named(text: &str) -> Option<String> {
    let names = SAYS.name.all(text).map(|found| {
        let words = groups(&found).map(|own| own.as_str()).collect_vec();
        match words.as_slice() {
            [kind, mark] => format!("{} {}", kind.to_lowercase(), mark.to_uppercase()),
            other => format!("the {} study", other.concat().to_lowercase()),
        }
    });
    names.dedup().exactly_one().ok().filter(|_| !SAYS.several.is_in(text))
}

/// A sentence without the label of the row that it starts.
fn words<'s>(sentence: &'s Sentence) -> &'s str {
    match labelled(&sentence.plain) {
        (label, rest) if !SAYS.name.is_in(label) && !SAYS.several.is_in(label) => rest,
        _ => &sentence.plain,
    }
}

fn is_title(sentence: &Sentence) -> bool {
    let text = words(sentence);
    sentence.passage.depth == 0
        && SAYS.title.is_in(text)
        && (SAYS.name.is_in(text) || SAYS.several.is_in(text))
}

/// The part that a sentence titles, or with whose name it opens.
fn opened(sentence: &Sentence) -> Option<String> {
    let text = words(sentence);
    if is_title(sentence) {
        return named(text).or(Some(SEVERAL.to_owned()));
    }
    let found = SAYS.name.find(text)?;
    let opens = SAYS.opening.is_in(&text[..found.start()]);
    named(found.as_str()).filter(|_| opens && !SAYS.several.is_in(text))
}

/// A heading names the part for all that is under it, and a label or a short line for the rest of
/// its section. A sentence that opens with a name does so for the rest of its passage.
fn places(sentences: &[Sentence]) -> Vec<Option<Place>> {
    let mut places = Vec::new();
    for section in sentences.chunk_by(Sentence::shares_heading) {
        let headed = section[0].headings().rev().find_map(named);
        let mut running = None;
        for passage in section.chunk_by(Sentence::shares_passage) {
            let first = &passage[0];
            let is_line = passage.len() == 1 && is_title(first);
            let labelled = named(first.label).or_else(|| opened(first).filter(|_| is_line));
            let is_field = first.is_in(&[Title, Synopsis]) && !first.label.is_empty();
            let mut current = labelled.clone().or(running.clone());
            // A list's item speaks for itself alone, and a synopsis's next field starts afresh.
            if first.passage.depth == 0 && (labelled.is_some() || is_field) {
                (current, running) = (labelled.clone(), labelled);
            }
            for own in passage {
                current = opened(own).or(current);
                let declared = headed.clone().or(current.clone());
                let is_declared = declared.is_some();
                let name = declared.or_else(|| named(&own.plain));
                places.push(name.map(|name| Place { name, is_declared }));
            }
        }
    }
    places
}

/// The pivotal part, or else the first with a stated power; `None` unless several are sized.
pub fn primary<'a>(sentences: &[Sentence<'a>]) -> Option<Part<'a>> {
    let placed = sentences.iter().zip(places(sentences)).collect_vec();
    let is_sizing = |own: &Sentence| {
        own.is_in(&[Synopsis, Statistics])
            && own.headings().chain([own.label]).any(|own| SAYS.sizing.is_in(own))
    };
    let sizing = placed.iter().filter(|own| is_sizing(own.0)).filter_map(|(own, place)| {
        Some((*own, &place.as_ref().filter(|own| own.is_declared && own.name != SEVERAL)?.name))
    });
    let sizing = sizing.collect_vec();
    let names = sizing.iter().map(|own| own.1).unique().collect_vec();
    let is_pivotal = |name: &&String| {
        let mut own = sizing.iter().filter(|own| own.1 == *name);
        own.any(|own| own.0.says(&SAYS.pivotal) || own.0.is_under(&SAYS.pivotal))
    };
    let powered = sizing.iter().filter(|own| !errors::powers_in(own.0).is_empty());
    let powered = powered.map(|own| own.1).unique().collect_vec();
    let name = powered.iter().copied().find(is_pivotal).or(powered.first().copied());
    let name = name.filter(|_| names.len() > 1)?;
    let others = names.iter().copied().filter(|own| *own != name).cloned().collect();
    let mut part = Part { name: name.clone(), others, own: Vec::new(), sentences: Vec::new() };
    for (sentence, place) in &placed {
        match place {
            Some(place) if place.name == *name => {
                let own = as_whole(sentence, name);
                part.own.push(own.clone());
                part.sentences.push(own);
            }
            Some(place) if place.name == SEVERAL => {
                part.sentences.push(Sentence { is_partial: true, ..(*sentence).clone() });
            }
            Some(place) if names.contains(&&place.name) && !sentence.is_in(&[Title]) => {}
            _ => part.sentences.push((*sentence).clone()),
        }
    }
    Some(part)
}

/// A part's sentence, as it would be read if that part were the whole trial.
fn as_whole<'a>(sentence: &Sentence<'a>, name: &str) -> Sentence<'a> {
    let is_ours = |text: &str| named(text).is_some_and(|own| own == name);
    let text = SAYS.itself.removed(&sentence.plain);
    let text = if is_ours(&text) { SAYS.name.replaced(&text, " ") } else { text };
    let mut headings = sentence.headings().chain([sentence.label]).filter(|own| !is_ours(own));
    let is_partial = super::sentence::confines(&text) || headings.any(super::sentence::heads_part);
    Sentence { is_partial, ..sentence.clone() }
}
