//! The top of the file, `[study]` and `[registry]`.

use super::arms::Arm;
use super::sheet::Sheet;
use crate::Section::*;
use crate::pattern::{Names, Pattern, patterns};
use crate::statements::{Sentence, Stated, commonest, design, labelled, size};
use itertools::Itertools;

patterns!("study.toml": title_label, title, not_title, condition_label, afflicted, address, sponsor_label,
    sponsored, aim, observational, interventional, randomising, switch, blinded, not_blinded,
    nct, nct_label, conducted, country, region;
    conditions: Vec<Pattern>, allocations: Names, assignments: Names, parties: Names, country_names: Names);

/// The value of the first field of the title page or synopsis with such a label. The label may be
/// a heading, or stand on a line of its own.
fn field<'a>(sentences: &'a [Sentence<'a>], label: &Pattern) -> Option<Stated<'a, &'a str>> {
    let is_label = |text: &str| label.is_in(text.trim_end_matches(':'));
    let front = sentences.iter().enumerate().filter(|own| own.1.is_in(&[Title, Synopsis, Other]));
    front.take(400).find_map(|(at, own)| {
        let above = at.checked_sub(1).map(|at| &sentences[at]);
        let is_below = above.is_some_and(|above| is_label(above.text))
            || is_label(&own.passage.heading)
                && above.is_none_or(|above| !above.shares_heading(own));
        let value = match labelled(own.text) {
            (label, value) if is_label(label) => value,
            _ if is_below => own.text,
            _ => return None,
        };
        let value = value.split(" | ").next()?.trim_end_matches([',', ' ']);
        (value.len() > 1 && !value.ends_with(':')).then(|| own.states(value))
    })
}

/// The trial's title.
pub fn title<'a>(sentences: &'a [Sentence<'a>]) -> Option<Stated<'a, &'a str>> {
    let unlabelled = || {
        let front = sentences.iter().take(40).filter(|own| own.is_in(&[Title, Synopsis, Other]));
        let mut titles =
            front.filter(|own| SAYS.title.is_in(own.text) && !SAYS.not_title.is_in(own.text));
        titles.next().map(|own| own.states(own.text))
    };
    field(sentences, &SAYS.title_label).filter(|own| own.value.len() > 15).or_else(unlabelled)
}

pub fn write<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    title: Option<Stated<'a, &'a str>>,
    arms: &[Arm],
) {
    let descriptions =
        title.map(|own| own.at).into_iter().chain(design::descriptions(sentences)).collect_vec();
    let describing = |pattern: &Pattern| descriptions.iter().find(|own| own.says(pattern));
    let named = |names: &'static Names| {
        let name = |own: &Sentence| names.of(&SAYS.switch.removed(&own.plain)).map(String::as_str);
        descriptions.iter().find_map(|own| Some(own.states(name(own)?)))
    };
    let in_title = || {
        title.and_then(|own| {
            Some(own.at.states(SAYS.conditions.iter().find_map(|each| each.group(own.value))?))
        })
    };
    let disease = |text: &'a str| SAYS.afflicted.find(text).map_or(text, |own| &text[own.end()..]);
    let condition =
        field(sentences, &SAYS.condition_label).map(|own| own.map(disease)).or_else(in_title);
    sheet.want("title", title);
    sheet.want("phase", design::phases(sentences).into_iter().next());
    sheet.want("condition", condition.map(|own| own.map(|own| own.trim_end_matches('.'))));

    sheet.table("study");
    let randomising = sentences
        .iter()
        .find(|own| arms.len() != 1 && own.is_general() && own.says(&SAYS.randomising));
    let allocation = named(&SAYS.allocations).or(randomising.map(|own| own.states("randomised")));
    let observational = describing(&SAYS.observational)
        .filter(|_| allocation.is_none_or(|own| own.value != "randomised"))
        .map(|own| own.states("observational"));
    let interventional = describing(&SAYS.interventional).copied().or(randomising);
    sheet.want("type", observational.or(interventional.map(|own| own.states("interventional"))));
    if arms.len() == 1 {
        sheet.offer("allocation", allocation);
    } else {
        sheet.want("allocation", allocation);
    }
    sheet.want("assignment", named(&SAYS.assignments));
    let masking = design::maskings(sentences).into_iter().min_by_key(|own| own.at.is_partial);
    sheet.want("masking", masking);
    sheet.offer(
        "masked",
        masked(sentences).filter(|_| masking.is_none_or(|own| own.value != "none")),
    );
    let committee = design::committees(sentences).into_iter().min_by_key(|own| own.value);
    sheet.want("monitoring_committee", committee);
    let sponsored = || {
        sentences.iter().take(400).find_map(|own| Some(own.states(SAYS.sponsored.group(own.text)?)))
    };
    let sponsor = field(sentences, &SAYS.sponsor_label).or_else(sponsored);
    sheet.want("sponsor", sponsor.map(|own| own.map(|name| SAYS.address.removed(name))));
    let aim = sentences.iter().find(|own| {
        own.is_in(&[Title, Synopsis, Objectives]) && own.is_general() && own.says(&SAYS.aim)
    });
    sheet.want(
        "summary",
        aim.map(|own| own.states(labelled(own.text).1.split(" | ").next().unwrap_or(own.text))),
    );
}

/// Whether the document says that the trial has one arm.
pub fn single_arm<'a>(sentences: &'a [Sentence<'a>]) -> Option<&'a Sentence<'a>> {
    let is_single =
        |own: &&Sentence| SAYS.assignments.of(&own.plain).is_some_and(|own| own == "single-group");
    design::descriptions(sentences).into_iter().find(is_single)
}

fn masked<'a>(sentences: &'a [Sentence<'a>]) -> Option<Stated<'a, Vec<&'static str>>> {
    let own = sentences.iter().filter(|own| own.is_general() && !own.says(&SAYS.not_blinded));
    let lists = own.filter_map(|own| {
        let subject = &own.plain[..SAYS.blinded.find(&own.plain)?.start()];
        Some(own.states(SAYS.parties.all(subject).map(String::as_str).collect_vec()))
    });
    lists.filter(|own| !own.value.is_empty()).rev().max_by_key(|own| own.value.len())
}

pub fn write_registry<'a>(sheet: &mut Sheet, sentences: &'a [Sentence<'a>]) {
    sheet.table("registry");
    let front = sentences.iter().filter(|own| !own.is_elsewhere).filter(|own| {
        let is_field = SAYS.nct_label.is_in(own.label) || own.plain.contains("registered");
        own.is_in(&[Title]) && own.text.len() < 120
            || is_field && own.is_in(&[Title, Synopsis, Oversight, Other])
    });
    let ids = front.filter_map(|own| Some(own.states(SAYS.nct.group(own.text)?.to_uppercase())));
    sheet.want("nct_id", ids.unique_by(|own| own.value.clone()).exactly_one().ok());
    sheet.want("sites", commonest(&size::sites(sentences)));
    let mut lists = sentences.iter().filter_map(|own| {
        let is_ours =
            own.is_in(&[Title, Synopsis, Objectives, Design, Population]) && own.is_general();
        let place = SAYS.conducted.find(own.text).filter(|_| is_ours && !own.says(&SAYS.region))?;
        let names = SAYS.country.each(&own.text[place.end()..]).map(|own| own.as_str());
        let names = names
            .map(|own| SAYS.country_names.of(own).map_or(own, String::as_str))
            .unique()
            .collect_vec();
        (!names.is_empty()).then(|| own.states(names))
    });
    sheet.want("countries", lists.next());
}
