//! The endpoints that a paper names, and their roles.

use crate::paper::{Paper, Part};
use crate::pattern::{Pattern, data_file};
use crate::result::{Endpoint, Role};
use crate::text::plain;
use itertools::Itertools;
use serde::Deserialize;
use std::ops::Range;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
struct List {
    endpoint: Vec<Known>,
    event: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    name: String,
    words: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    endpoint: Option<String>,
    words: Pattern,
}

static LIST: LazyLock<List> = LazyLock::new(|| data_file(include_str!("endpoints.toml")));

const OVERALL: &str = "overall survival";

/// The matches of some patterns in order, each with its bytes and its pattern's meaning.
fn found<T: Copy>(
    text: &str,
    patterns: impl Iterator<Item = (&'static Pattern, T)>,
) -> Vec<(Range<usize>, T)> {
    let all = patterns.flat_map(|(words, meaning)| words.all_in(text).map(move |at| (at, meaning)));
    let sorted = all.sorted_by_key(|own| own.0.start);
    sorted.coalesce(|a, b| if b.0.start < a.0.end { Ok(a) } else { Err((a, b)) }).collect()
}

/// The endpoints in some plain text, in order, with their bytes.
pub fn mentions(text: &str) -> Vec<(Range<usize>, &'static str)> {
    found(text, LIST.endpoint.iter().map(|known| (&known.words, known.name.as_str())))
}

/// The endpoint of a hazard ratio. Its clause runs up to its estimate, and holds its own words from
/// `ratio` on. With no endpoint or event in the sentence, it is the paragraph's `topic`.
pub fn of_ratio(
    sentence: &str,
    clause: Range<usize>,
    ratio: usize,
    topic: Option<&'static str>,
) -> Option<&'static str> {
    static AND: Pattern = Pattern::new(r"^(?:,? and| \(|\),?(?: and)?) ?$");
    let mentions = mentions(sentence);
    let mut earlier = mentions.iter().rev().filter(|own| own.0.start < clause.end).peekable();
    let mut before = earlier.next();
    // The first ratio after "PFS and OS" is that of PFS.
    while let Some(listed) = earlier.next_if(|own| {
        own.0.start >= clause.start
            && before.is_some_and(|at| AND.is_in(&sentence[own.0.end..at.0.start]))
    }) {
        before = Some(listed);
    }
    let other = before.filter(|own| own.0.start >= clause.start && own.1 != OVERALL);
    let events = LIST.event.iter().map(|event| (&event.words, event.endpoint.as_deref()));
    let mut events = found(sentence, events);
    events.retain(|own| {
        clause.contains(&own.0.start) && before.is_none_or(|at| at.0.end <= own.0.end)
    });
    match events.iter().find(|own| own.0.start >= ratio).or(events.last()) {
        Some((at, Some(endpoint))) if at.start >= ratio => Some(endpoint),
        Some((_, endpoint)) => other.map(|own| own.1).or(*endpoint),
        None => before.or(mentions.first()).map(|own| own.1).or(topic),
    }
}

/// The endpoints of one sentence.
fn declared(sentence: &str) -> Vec<(String, Role)> {
    static ROLE: Pattern = Pattern::new(
        r"\b(?:(?<primary>primary|main)|secondary)(?: (?:efficacy|study|clinical|trial))? (?:end[- ]?points?|outcomes?|objectives?|aims?)(?: measures?)?",
    );
    static NAMED: Pattern = Pattern::new(
        r"^[^.;]{0,40}?(?:\b(?:was|is|were|are|included?)\b:?|:) (?:the )?([^,;(]{3,120}?)(?: ?[,;(]|\.$|$)",
    );
    static DEFINITION: Pattern = Pattern::new(r"(?:defined|measured|calculated) (?:as|from)[^);]*");
    let roles = ROLE.all(sentence).collect_vec();
    let mut found = Vec::new();
    for (place, own) in roles.iter().enumerate() {
        let role = if own.name("primary").is_some() { Role::Primary } else { Role::Secondary };
        let span = own.get_match().range();
        let start = place.checked_sub(1).map_or(0, |last| roles[last].get_match().end());
        let end = roles.get(place + 1).map_or(sentence.len(), |next| next.get_match().start());
        let (before, after) = (&sentence[start..span.start], &sentence[span.end..end]);
        // "OS (the primary endpoint)" and "OS was the primary endpoint" look back.
        let lead = before.trim_end().trim_end_matches("the").trim_end();
        let looks_back = after.starts_with(')')
            || [" was", " were", " as", " is"].iter().any(|own| lead.ends_with(own));
        let names = match looks_back {
            true => mentions(before).last().map(|own| own.1).into_iter().collect_vec(),
            false => mentions(&DEFINITION.replaced(after, "")).iter().map(|own| own.1).collect(),
        };
        let unlisted =
            NAMED.first(after).filter(|_| names.is_empty() && !looks_back && role == Role::Primary);
        found.extend(unlisted.map(|own| (own[1].to_owned(), role)));
        found.extend(names.into_iter().map(|name| (name.to_owned(), role)));
    }
    found
}

/// The first sentence that names a primary endpoint settles them; later ones add secondary ones.
pub fn endpoints(paper: &Paper) -> Vec<Endpoint> {
    let mut found: Vec<Endpoint> = Vec::new();
    for (passage, sentence) in paper.sentences(&[Part::Abstract, Part::Methods, Part::Other]) {
        let has_primary = found.iter().any(|own| own.role == Some(Role::Primary));
        for (name, role) in declared(&plain(sentence)) {
            if !(has_primary && role == Role::Primary) && found.iter().all(|own| own.name != name) {
                found.push(Endpoint { name, role: Some(role), source: passage.source(sentence) });
            }
        }
    }
    found.sort_by_key(|own| own.role != Some(Role::Primary));
    found
}
