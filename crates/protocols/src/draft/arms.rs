//! The arms, from a list of them, the sentence that randomises, or the title.

use super::study;
use crate::Section::*;
use crate::pattern::{Names, groups, patterns};
use crate::statements::doses::mentions;
use crate::statements::{Sentence, Stated, design, labelled};
use crate::text::shortened;
use equipoise_trial::Role;
use itertools::Itertools;

patterns!("arms.toml": listed, field, assigned, not_arms, not_arm, lead_in, tail, or, comma, versus,
    placebo_controlled, control, name; comparators: Names);

const MOST_ARMS: usize = 8;

pub struct Arm<'a> {
    pub name: String,
    pub role: Role,
    pub comparator: Option<&'static str>,
    pub description: Stated<'a, &'a str>,
    pub allocation: Option<Stated<'a, u32>>,
    /// Its rows in a table that has one for each drug.
    rows: Vec<Stated<'a, &'a str>>,
}

impl<'a> Arm<'a> {
    /// The sentence that gives a drug to this arm.
    pub fn giving(&self, drug: &str) -> Option<&'a Sentence<'a>> {
        let mut all = [&self.description].into_iter().chain(&self.rows);
        all.find(|own| gives(own.value, drug)).map(|own| own.at)
    }
}

/// An arm's label, if it has one, and its treatment.
type Entry<'a> = (&'a str, Stated<'a, &'a str>);

pub fn arms<'a>(sentences: &'a [Sentence<'a>], drugs: &[&'a str]) -> Vec<Arm<'a>> {
    let own = sentences
        .iter()
        .filter(|own| own.is_in(&[Title, Synopsis, Design, Treatment, Other]) && own.is_general());
    let own = own.collect_vec();
    if let Some(at) = study::single_arm(sentences) {
        let name = drugs.first().copied().unwrap_or("Study treatment");
        return vec![arm(("", at.states(name)), Role::Experimental, drugs)];
    }
    let ratios = design::ratios(sentences);
    let ratio = crate::statements::commonest(
        &ratios.iter().filter(|own| !own.value.is_empty()).cloned().collect_vec(),
    );
    let count = ratio.as_ref().map(|own| own.value.len());
    let lists = (listed(&own).into_iter())
        .chain(own.iter().map(|own| assigned(own, count)))
        .chain(bulleted(&own))
        .chain([fields(&own), compared(sentences, drugs)]);
    let fits = |list: &Vec<Entry>| {
        (2..=MOST_ARMS).contains(&list.len()) && count.is_none_or(|count| count == list.len())
    };
    let readings = lists.filter(fits).filter_map(|list| Some((roles(&list, drugs)?, list)));
    let has_drug =
        |list: &[Entry]| list.iter().any(|own| drugs.iter().any(|drug| gives(own.1.value, drug)));
    let best = readings.min_by_key(|(roles, list)| (roles.contains(&Role::Other), !has_drug(list)));
    let Some((roles, list)) = best else { return Vec::new() };
    let mut arms = list
        .into_iter()
        .zip(roles)
        .map(|(entry, role)| Arm { rows: rows(&own, entry), ..arm(entry, role, drugs) })
        .collect_vec();
    let names = arms.iter().map(|own| own.name.to_lowercase()).counts();
    let starts = arms.iter().map(|own| shortened(own.description.value, 40)).collect_vec();
    for (own, number) in
        arms.iter_mut().zip(1..).filter(|own| names[&own.0.name.to_lowercase()] > 1)
    {
        let words = shortened(own.description.value, 40);
        let is_alike = starts.iter().filter(|start| start.eq_ignore_ascii_case(words)).count() > 1;
        own.name = if is_alike { format!("{} ({number})", own.name) } else { words.to_owned() };
    }
    if let Some(ratio) = ratio {
        allocate(&mut arms, &ratio, drugs);
    }
    arms
}

/// The runs of labelled arms.
fn listed<'a>(sentences: &[&'a Sentence<'a>]) -> Vec<Vec<Entry<'a>>> {
    let entries = sentences.iter().flat_map(|own| {
        let found =
            SAYS.listed.all(own.text).filter_map(|own| own.get(1).zip(own.get(0))).collect_vec();
        let ends =
            found.iter().skip(1).map(|own| own.1.start()).chain([own.text.len()]).collect_vec();
        found.into_iter().zip(ends).map(|((label, whole), end)| {
            (
                label.as_str(),
                own.states(own.text[whole.end()..end].trim_end_matches(['.', ',', ' '])),
            )
        })
    });
    let entries = entries.filter(|own| own.1.value.contains(char::is_alphabetic)).collect_vec();
    let runs = entries.chunk_by(|a, b| a.1.at.shares_heading(b.1.at));
    let key = |own: &Entry| own.0.split(" (").next().map(str::to_lowercase);
    runs.map(|run| run.iter().copied().unique_by(key).collect()).collect()
}

/// The rows that have an arm's label, under the heading that lists it.
fn rows<'a>(sentences: &[&'a Sentence<'a>], (label, first): Entry<'a>) -> Vec<Stated<'a, &'a str>> {
    let own = sentences.iter().filter(|own| !label.is_empty() && own.shares_heading(first.at));
    own.filter_map(|own| Some(own.states(own.text.strip_prefix(label)?.strip_prefix(" | ")?)))
        .collect()
}

/// The items that follow "will be randomised to one of these:".
fn bulleted<'a>(sentences: &[&'a Sentence<'a>]) -> Vec<Vec<Entry<'a>>> {
    let starts = sentences.iter().positions(|own| own.says(&SAYS.lead_in)).take(20);
    let list = |at: usize| {
        let lead = sentences[at];
        let is_item = |own: &&&Sentence| {
            own.passage.depth > lead.passage.depth
                || own.shares_passage(lead) && own.text.len() < 120
        };
        let items = sentences[at + 1..].iter().take_while(is_item);
        // An item's own list gives its details.
        let depth = sentences.get(at + 1).map_or(0, |own| own.passage.depth);
        let items = items.filter(|own| own.passage.depth <= depth.max(lead.passage.depth + 1));
        let items = items.dedup_by(|a, b| a.shares_passage(b) && !a.shares_passage(lead));
        items.map(|own| ("", own.states(own.text.trim_end_matches(['.', ',', ';'])))).collect()
    };
    starts.map(list).collect()
}

/// The fields "Intervention" and "Comparator" of a synopsis.
fn fields<'a>(sentences: &[&'a Sentence<'a>]) -> Vec<Entry<'a>> {
    let own =
        sentences.iter().filter(|own| own.is_in(&[Title, Synopsis]) && SAYS.field.is_in(own.label));
    own.unique_by(|own| own.label)
        .map(|own| (own.label, own.states(labelled(own.text).1)))
        .collect()
}

/// The treatments of "will be randomised to A, B or C".
fn assigned<'a>(sentence: &'a Sentence<'a>, count: Option<usize>) -> Vec<Entry<'a>> {
    let Some(found) = SAYS.assigned.find(sentence.text) else { return Vec::new() };
    let rest = &sentence.text[found.end()..];
    let rest = match rest.split_once(": ") {
        Some((_, list)) if SAYS.not_arms.is_in(rest) => list,
        _ => rest,
    };
    let mut parts = SAYS.or.split_outside_brackets(SAYS.tail.split_outside_brackets(rest)[0]);
    if count.is_some_and(|count| count > parts.len()) {
        parts = parts.into_iter().flat_map(|own| SAYS.comma.split_outside_brackets(own)).collect();
    }
    let is_sound = !SAYS.not_arms.is_in(rest)
        && parts.iter().all(|own| own.contains(char::is_alphabetic) && !SAYS.not_arm.is_in(own));
    parts.into_iter().filter(|_| is_sound).map(|own| ("", sentence.states(own))).collect()
}

/// The two sides of a title's "A versus B", or its drug and "placebo-controlled".
fn compared<'a>(sentences: &'a [Sentence<'a>], drugs: &[&'a str]) -> Vec<Entry<'a>> {
    let Some(title) = study::title(sentences) else { return Vec::new() };
    let sides = SAYS.versus.first(title.value).and_then(|own| groups(&own).collect_tuple());
    let sides = sides.map(|(a, b)| [a.as_str().trim(), b.as_str().trim()]).or_else(|| {
        let drug = drugs.iter().filter(|own| mentions(title.value, own)).exactly_one().ok()?;
        SAYS.placebo_controlled.is_in(title.value).then_some([*drug, "placebo"])
    });
    sides.into_iter().flatten().map(|own| ("", title.at.states(own))).collect()
}

/// Whether some words give the drug itself, and not a placebo that matches it.
pub fn gives(text: &str, drug: &str) -> bool {
    let (text, drug) = (text.to_lowercase(), drug.to_lowercase());
    text.match_indices(&drug).any(|(at, _)| {
        let (before, after) =
            (text[..at].trim_end(), text[at + drug.len()..].trim_start_matches([' ', '-']));
        !["placebo for", "placebo to", "to match", "matching", "matched to", "identical to"]
            .iter()
            .any(|own| before.ends_with(own))
            && !["placebo", "match"].iter().any(|own| after.starts_with(own))
    })
}

/// Each arm's role, if the list can be told apart into experimental arms and others.
fn roles(list: &[Entry], drugs: &[&str]) -> Option<Vec<Role>> {
    let lead = drugs.first().filter(|drug| {
        let having = list.iter().filter(|own| gives(own.1.value, drug)).count();
        (1..list.len()).contains(&having)
    });
    let is_control = |(label, text): &Entry| match lead {
        _ if list.iter().any(|own| SAYS.control.is_in(own.0)) => SAYS.control.is_in(label),
        Some(drug) => !gives(text.value, drug),
        None => SAYS.control.is_in(text.value),
    };
    let mut controls = list.iter().map(is_control).collect_vec();
    if controls.iter().all(|&own| own) {
        // "Exercise plus usual care" against "usual care".
        let starts =
            |own: &Entry| SAYS.control.find(own.1.value).is_some_and(|own| own.start() < 10);
        let adds = |own: &Entry| own.1.value.contains(" plus ") || own.1.value.contains('+');
        controls = list.iter().map(|own| starts(own) && !adds(own)).collect();
    }
    let role = |&is_control: &bool| if is_control { Role::Control } else { Role::Experimental };
    if controls.iter().all_equal() {
        return list.iter().all(|own| !own.0.is_empty()).then(|| vec![Role::Other; list.len()]);
    }
    Some(controls.iter().map(role).collect())
}

fn arm<'a>((label, description): Entry<'a>, role: Role, drugs: &[&str]) -> Arm<'a> {
    let text = description.value;
    let comparator = SAYS.comparators.of(text).or(SAYS.comparators.of(label)).map(String::as_str);
    let given = drugs.iter().copied().filter(|own| gives(text, own)).collect_vec();
    let name = match (given.as_slice(), comparator) {
        ([], Some("placebo")) if role == Role::Control => "placebo".to_owned(),
        ([], _) => SAYS.name.group(text).unwrap_or(shortened(text, 60)).to_owned(),
        (_, Some("placebo")) if role == Role::Control => format!("placebo + {}", given.join(" + ")),
        _ => given.join(" + "),
    };
    // A control with a drug of its own and a dummy of the other's is an active one.
    let is_dummy = text.contains("dummy")
        || drugs.iter().any(|own| mentions(text, own) && !gives(text, own)) && !given.is_empty();
    let comparator =
        comparator.filter(|_| !is_dummy).or(Some("active").filter(|_| !given.is_empty()));
    Arm {
        name,
        role,
        comparator: comparator.filter(|_| role == Role::Control),
        description,
        allocation: None,
        rows: Vec::new(),
    }
}

/// Gives each arm its weight, in the order in which the ratio's own sentence names the arms.
fn allocate<'a>(arms: &mut [Arm<'a>], ratio: &Stated<'a, Vec<u32>>, drugs: &[&str]) {
    let mut weights = ratio.value.clone();
    if let [first, second] = arms
        && !first.description.at.shares_passage(ratio.at)
        && first.role != second.role
    {
        let text = ratio.at.plain.to_lowercase();
        let control = if first.role == Role::Control { &*first } else { &*second };
        let control_at = text
            .find(&control.name.to_lowercase())
            .or(SAYS.control.find(&text).map(|own| own.start()));
        let drug_at = drugs.first().and_then(|own| text.find(&own.to_lowercase()));
        // A ratio with no names is, by convention, experimental to control.
        let is_control_first = control_at
            .zip(drug_at)
            .is_some_and(|(control, drug)| control < drug && !text.contains("placebo-controlled"));
        if is_control_first != (first.role == Role::Control) {
            weights.reverse();
        }
    }
    for (arm, weight) in arms.iter_mut().zip(weights) {
        arm.allocation = Some(ratio.at.states(weight));
    }
}
