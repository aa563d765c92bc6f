//! Whether a change of dosing stays within the evidence.

use super::knowledge::{Knowledge, is_of, label_name, sentences};
use crate::Source;
use crate::profile::Profile;
use crate::tables::{Fact, WORDS, normal};
use equipoise_review::Pattern;
use equipoise_trial::Intervention;
use itertools::Itertools;

/// A number, with "every" before it or a dose's unit after it if it has one.
static NUMBER: Pattern = Pattern::new(
    r"(?i)(every )?(\d+(?:,\d{3})*(?:\.\d+)?)( ?(?:[mµμu]|mc|milli|micro)?g(?:rams?)?\b(?: ?(?:/|per) ?(?:kg|m))?)?",
);
/// The top of a daily dose's range, in mg.
static CEILING: Pattern = Pattern::new(
    r"(?:dos\w+ range[^.\d]{0,30}[\d.]+ (?:mg )?to|maximum [a-z ]{0,20}dos\w+[^.\d]{0,30}) ?([\d.]+) mg(?: once)?(?: daily| a day| per day|/day)",
);

/// Whether a normalised sentence names a dose, or asks for more of a drug.
pub fn is_about_dosing(text: &str) -> bool {
    let is_dose = |end: usize| !text[end..].starts_with('/');
    NUMBER.all(text).filter_map(|own| own.get(3)).any(|unit| is_dose(unit.end()))
        || (text.contains("dos") && WORDS.more_drug.is_in(text))
}

/// The one daily dose in mg that a description states, with its number as written.
pub fn daily_dose(description: &str) -> Option<(f64, std::ops::Range<usize>)> {
    let text = normal(description);
    let dose = NUMBER.all(description).filter(|own| own.get(3).is_some()).exactly_one().ok()?;
    let is_plain = dose[3].trim().eq_ignore_ascii_case("mg");
    let is_once_daily = WORDS.daily.is_in(&text) && !WORDS.often.is_in(&text);
    let amount = dose[2].replace(',', "").parse().ok().filter(|_| is_plain && is_once_daily)?;
    Some((amount, dose.get(2)?.range()))
}

/// The most that a drug's label allows an adult to take once a day, in mg.
pub fn ceiling(
    drug: &Intervention,
    trial: &Profile,
    knowledge: &Knowledge,
) -> Option<(f64, Source)> {
    let label = knowledge.labels.iter().filter(|own| is_of(own, drug)).exactly_one().ok()?;
    let dosing = label.sections.iter().filter(|own| {
        let title = normal(own.title.as_deref().unwrap_or_default());
        own.kind.contains("dosage and") && !WORDS.children.is_in(&title)
    });
    let stated = dosing.flat_map(|own| sentences(&own.text)).filter_map(|sentence| {
        let text = normal(&sentence);
        let most: f64 =
            CEILING.group(&text).filter(|_| !WORDS.children.is_in(&text))?.parse().ok()?;
        let name = format!("{}: dosage and administration", label_name(label));
        Some((most, Source { name, url: None, quote: Some(sentence) }))
    });
    // Another treatment may raise this one's exposure.
    let is_alone = knowledge.is_complete() && knowledge.labels.len() == 1;
    stated.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| is_alone && trial.is(Fact::Adult))
}

/// How one description of dosing differs from another.
#[derive(Debug, PartialEq)]
pub enum Change {
    /// Doses are no higher, and intervals no shorter.
    NoMore,
    /// A dose is higher, and nothing else differs.
    Higher,
    /// It cannot be shown to be either.
    Unclear,
}

pub fn change(before: &str, after: &str) -> Change {
    if let Some(added) = after.strip_prefix(before.trim_end()) {
        let has_dose = NUMBER.all(added).any(|own| own.get(3).is_some() || own.get(1).is_some());
        let text = normal(added);
        let is_more =
            [&WORDS.more_drug, &WORDS.daily, &WORDS.waiver].iter().any(|own| own.is_in(&text));
        let is_less = WORDS.less_drug.is_in(&text) && added.starts_with(['.', ' ']);
        return if is_less && !has_dose && !is_more { Change::NoMore } else { Change::Unclear };
    }
    let frame = |text: &str| normal(&NUMBER.replaced(text, "$1#$3"));
    if frame(before).trim_end_matches(['.', ' ']) != frame(after).trim_end_matches(['.', ' ']) {
        return Change::Unclear;
    }
    let mut change = Change::NoMore;
    for (old, new) in NUMBER.all(before).zip(NUMBER.all(after)) {
        let [was, is] = [&old, &new].map(|own| own[2].replace(',', "").parse().unwrap_or(f64::NAN));
        match (old.get(1), old.get(3)) {
            _ if was == is => {}
            (_, Some(_)) if is > was => change = Change::Higher,
            (_, Some(_)) if is > 0.0 => {}
            (Some(_), None) if is > was => {}
            _ => return Change::Unclear,
        }
    }
    change
}

#[test]
fn only_a_change_that_plainly_gives_no_more_drug_passes() {
    let before = "40 mg every 2 weeks for 24 weeks";
    for (after, expected) in [
        ("20 mg every 2 weeks for 24 weeks", Change::NoMore),
        ("40 mg every 4 weeks for 24 weeks.", Change::NoMore),
        ("40 mg every 2 weeks for 24 weeks. It is withheld during an infection.", Change::NoMore),
        ("80 mg every 2 weeks for 24 weeks", Change::Higher),
        ("40 mg every 1 weeks for 24 weeks", Change::Unclear),
        ("40 mg every week for 24 weeks", Change::Unclear),
        ("40 g every 2 weeks for 24 weeks", Change::Unclear),
        ("40 mg/kg every 2 weeks for 24 weeks", Change::Unclear),
        ("40 mg every 2 weeks for 96 weeks", Change::Unclear),
        (
            "40 mg every 2 weeks for 24 weeks. It is doubled if the response is poor.",
            Change::Unclear,
        ),
        ("40 mg every 2 weeks for 24 weeks, then weekly.", Change::Unclear),
    ] {
        assert_eq!(change(before, after), expected, "{after}");
    }
}
