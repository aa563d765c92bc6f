//! How many patients, and at how many sites.

use super::quantity::before;
use super::{Sentence, Stated};
use crate::Section::{self, *};
use crate::pattern::{groups, patterns};
use crate::text::shortened;
use itertools::Itertools;

patterns!("size.toml": count, other_thing, label, approximate, bound, not_before, not_after, aside, allowance, completers,
    per_arm, per_arm_before, one_arm, planned_before, closing, planned_people, planned_after, needed, bare, regional, kind, subgroup, funnel, total, share_of_total,
    sites, site_bound, site_context);

const SECTIONS: [Section; 7] = [Title, Synopsis, Design, Population, Treatment, Statistics, Other];

/// What a number of patients is the number of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counts {
    /// Those to be enrolled or randomised.
    Planned,
    /// Those that the calculation needs, perhaps before an allowance for dropout.
    Needed,
    /// A least or a greatest number to be enrolled, or that of one kind of patient.
    Bound,
    /// Those in each arm.
    EachArm,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub patients: u32,
    pub counts: Counts,
    pub is_approximate: bool,
}

impl Size {
    /// Whether another number could be this one, rounded or before rounding.
    pub fn admits(self, patients: u32) -> bool {
        let slack = if self.is_approximate { 0.03 * f64::from(self.patients) } else { 0.0 };
        f64::from(self.patients.abs_diff(patients)) <= slack
    }
}

/// Every number of patients that is said of the whole trial or of each arm.
pub fn sizes<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Stated<'a, Size>> {
    let own = sentences.iter().filter(|own| own.is_in(&SECTIONS) && own.is_general());
    let all = own.flat_map(|own| sizes_in(own).into_iter().map(|size| own.states(size)));
    let mut all = all.take(super::MOST_STATEMENTS).collect_vec();
    let funnels = all.iter().tuple_windows().filter(|(many, few)| {
        std::ptr::eq(many.at, few.at)
            && few.value.counts == Counts::Planned
            && many.at.says(&SAYS.funnel)
    });
    let screened =
        funnels.map(|(many, few)| many.value.patients.max(few.value.patients)).collect_vec();
    all.retain(|own| !screened.contains(&own.value.patients));
    all
}

fn sizes_in(sentence: &Sentence) -> Vec<Size> {
    let (text, mut sizes) = (&sentence.plain, Vec::<Size>::new());
    for found in SAYS.count.all(text) {
        let Some(figures) = groups(&found).next() else { continue };
        let (before, after) = (before(text, figures.start()), &text[figures.end()..]);
        let is_other = SAYS.other_thing.is_in(after)
            || !SAYS.bare.is_in(after)
            || sentence.says(&SAYS.regional)
            || SAYS.not_before.is_in(before)
            || SAYS.not_after.is_in(after)
            || SAYS.aside.is_in(&text[..figures.end() + shortened(after, 50).len()]);
        let is_first = sizes.iter().all(|own| own.counts == Counts::EachArm);
        let is_field = SAYS.label.is_in(sentence.label) && text.starts_with(sentence.label);
        let counts = if SAYS.closing.is_in(before) && SAYS.planned_people.is_in(after) {
            Counts::Planned
        } else if SAYS.allowance.is_in(after) && !SAYS.not_before.is_in(before) {
            Counts::Bound
        } else if is_other {
            continue;
        } else if SAYS.per_arm.is_in(after) || SAYS.per_arm_before.is_in(before) {
            Counts::EachArm
        } else if SAYS.planned_before.is_in(before) && !SAYS.one_arm.is_in(after) {
            Counts::Planned
        } else if SAYS.one_arm.is_in(after) && !SAYS.total.is_in(before) {
            continue;
        } else if SAYS.planned_after.is_in(after) && !found[0].contains('=')
            || is_first && is_field && !text.contains("power")
        {
            Counts::Planned
        } else if (is_first || SAYS.total.is_in(before))
            && sentence.says(&SAYS.needed)
            && (sentence.is_in(&[Statistics, Synopsis]) || sentence.is_under(&SAYS.label))
        {
            Counts::Needed
        } else {
            continue;
        };
        let is_bound = counts != Counts::EachArm
            && (SAYS.bound.is_in(before)
                || SAYS.kind.is_in(after)
                || sentence.says(&SAYS.subgroup));
        sizes.extend(figures.as_str().parse().ok().filter(|&own| own > 0).map(|patients| Size {
            patients,
            counts: if is_bound { Counts::Bound } else { counts },
            is_approximate: SAYS.approximate.is_in(before),
        }));
    }
    sizes
}

/// The patients who must finish the trial, where a sentence counts those of all its arms.
pub fn completers(sentence: &Sentence) -> Option<u32> {
    let figures = SAYS.completers.each(&sentence.plain).exactly_one().ok()?;
    let after = &sentence.plain[figures.end()..];
    let is_total = !SAYS.per_arm.is_in(after)
        && !SAYS.one_arm.is_in(after)
        && !SAYS.per_arm_before.is_in(before(&sentence.plain, figures.start()));
    figures.as_str().parse().ok().filter(|&own| own > 0 && is_total)
}

/// The sizes of the arms, where a sentence lists them after the total.
pub fn arm_sizes(sentence: &Sentence, total: u32) -> Vec<u32> {
    let text = &sentence.plain;
    let Some(at) = text.find(&total.to_string()) else { return Vec::new() };
    let listed = SAYS.share_of_total.each(text).filter(|own| own.start() > at);
    let listed = listed.filter(|own| {
        let after = &text[own.end()..];
        !SAYS.other_thing.is_in(after) && !SAYS.not_after.is_in(after) && !SAYS.per_arm.is_in(after)
    });
    listed.filter_map(|own| own.as_str().parse().ok()).filter(|&own| own < total).collect()
}

/// Every statement of the number of sites.
pub fn sites<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Stated<'a, u32>> {
    let read = |own: &'a Sentence<'a>| {
        let mut all = SAYS.sites.each(&own.plain);
        let (found, other) = (all.next()?, all.next());
        let is_plain = other.is_none() && !SAYS.site_bound.is_in(before(&own.plain, found.start()));
        let sites = found.as_str().parse().ok().filter(|&sites| sites > 0)?;
        (is_plain && own.says(&SAYS.site_context)).then(|| own.states(sites))
    };
    sentences
        .iter()
        .filter(|own| own.is_in(&SECTIONS) && own.is_general())
        .filter_map(read)
        .collect()
}
