//! `[accrual]`, `[[endpoint]]` and `[looks]`: the sample size as the document justifies it.

use super::arms::{Arm, gives};
use super::effect::{Effect, Reader, Sides};
use super::sheet::Sheet;
use crate::Section::*;
use crate::statements::assumptions::{self, Justification};
use crate::statements::errors::{self, Alpha};
use crate::statements::outcomes::{Outcome, names_in};
use crate::statements::quantity::Time;
use crate::statements::size::{self, Counts};
use crate::statements::{Sentence, Stated, commonest, looks};
use crate::text::shortened;
use equipoise_trial::Role;
use itertools::Itertools;

/// The size and its assumptions come from `own`. In a protocol of several parts that is narrower
/// than `sentences`, in which a size may be the sum of all.
pub fn write<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    own: &'a [Sentence<'a>],
    primary: Option<Stated<'a, Outcome<'a>>>,
    arms: &[Arm<'a>],
    drugs: &[&str],
) {
    let all = assumptions::justifications(own);
    let sides = sides(arms, drugs);
    let margins = sentences.iter().filter(|own| errors::is_primary(own) && !own.is_elsewhere);
    let margin = commonest(
        &margins.filter_map(|own| Some(own.states(assumptions::margin(own)?))).collect_vec(),
    );
    let reading = all.iter().find_map(|text| {
        // The power of a non-inferiority test cannot be stated without its margin.
        let is_noninferiority =
            text.sentences.iter().any(|own| assumptions::is_noninferiority(own));
        let margin = if is_noninferiority {
            Some(text.first(assumptions::margin).or(margin)?)
        } else {
            None
        };
        Some((
            text,
            Reader { text, sides: &sides, margin, is_single_arm: arms.len() == 1 }.effect()?,
        ))
    });
    let text = reading.as_ref().map(|own| own.0).or(all.first());
    let alpha = text.and_then(|text| alpha(text, sentences));
    let is_timed = reading.as_ref().is_some_and(|own| own.1.kind.value == "time-to-event");
    write_accrual(sheet, own, &all, arms.len(), is_timed);
    match (reading, alpha) {
        (Some((text, effect)), Some(alpha)) => {
            write_endpoint(sheet, text, effect, alpha, primary);
            write_looks(sheet, sentences, text, is_timed);
        }
        (reading, alpha) => {
            sheet.miss("endpoint");
            if reading.is_some() {
                sheet.warn(
                    "The assumed effect is not used, as no alpha was found that is said to be \
                     one-sided or two-sided. State it, and the power can be checked.",
                );
            }
            let parts = [
                ("endpoint (effect)", reading.is_none()),
                ("endpoint (alpha and its sides)", alpha.is_none()),
            ];
            parts.iter().filter(|own| own.1).for_each(|own| sheet.miss(own.0));
        }
    }
}

/// The drugs and names that belong to one side alone.
fn sides(arms: &[Arm], drugs: &[&str]) -> Sides {
    let is_given = |drug: &str, role| {
        arms.iter().any(|own| own.role == role && gives(own.description.value, drug))
    };
    let names = |role, other| {
        let drugs =
            drugs.iter().copied().filter(|own| is_given(own, role) && !is_given(own, other));
        let is_own =
            |name: &&str| arms.iter().all(|own| own.role == role || !own.name.contains(name));
        let names =
            arms.iter().filter(|own| own.role == role).map(|own| own.name.as_str()).filter(is_own);
        drugs.chain(names).map(str::to_lowercase).collect_vec()
    };
    let mut experimental = names(Role::Experimental, Role::Control);
    experimental.extend(drugs.first().filter(|_| arms.is_empty()).map(|own| own.to_lowercase()));
    Sides { control: names(Role::Control, Role::Experimental), experimental }
}

/// The justification's own alpha, or else the only one in the document; with its sides.
fn alpha<'a>(text: &Justification<'a>, sentences: &'a [Sentence<'a>]) -> Option<Stated<'a, Alpha>> {
    let all = errors::alphas(sentences);
    let only =
        || all.first().copied().filter(|first| all.iter().all(|own| own.value.agrees(first.value)));
    let own = text
        .first(errors::alphas_in)
        .or_else(|| text.first(errors::alpha_of_limit))
        .or_else(only)?;
    let sided = all.iter().copied().filter(|other| other.value.level == own.value.level);
    let nearby = || {
        text.first(errors::sides_in)
            .map(|sides| own.at.states(Alpha { sides: Some(sides.value), ..own.value }))
    };
    [own].into_iter().chain(sided).find(|own| own.value.sides.is_some()).or_else(nearby)
}

fn patients<'a>(sentences: &'a [Sentence<'a>], arms: usize) -> Option<Stated<'a, u32>> {
    let sizes = size::sizes(sentences);
    let of = |counts| {
        let own = sizes.iter().filter(|own| own.value.counts == counts);
        own.map(|own| own.map(|own| own.patients)).collect_vec()
    };
    // Of the sizes that a calculation passes through, the largest has the allowance for dropout.
    let largest = |counts| of(counts).into_iter().max_by_key(|own| own.value);
    let each =
        largest(Counts::EachArm).filter(|_| arms > 1).map(|own| own.map(|own| own * arms as u32));
    let needed = largest(Counts::Needed).into_iter().chain(each).max_by_key(|own| own.value);
    commonest(&of(Counts::Planned)).or(commonest(&of(Counts::Bound))).or(needed)
}

fn write_accrual<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    all: &[Justification<'a>],
    arms: usize,
    is_timed: bool,
) {
    let shown = |time: Stated<'a, Time>| time.map(|own| own.to_string());
    let planning = sentences
        .iter()
        .filter(|own| own.is_in(&[Synopsis, Design, Statistics]) && own.is_general());
    let duration = all.iter().find_map(|text| text.first(assumptions::accrual_time));
    let duration = duration.or_else(|| {
        planning.filter_map(|own| Some(own.states(assumptions::accrual_time(own)?))).next()
    });
    let follow_up = all.iter().find_map(|text| text.first(assumptions::follow_up));
    // A share with no time says nothing of a hazard, and the design would refuse it.
    let dropout = all.iter().find_map(|text| text.first(assumptions::dropout));
    // With a dropout beside them, the design would take it from the completers a second time.
    let completers = all.iter().find_map(|text| text.first(size::completers));
    let patients = patients(sentences, arms).or(completers.filter(|_| dropout.is_none()));
    let dropout = dropout.filter(|own| !is_timed || own.value.by.is_some());
    let dropout = dropout.map(|own| {
        own.map(|own| assumptions::Dropout { by: own.by.filter(|_| is_timed), ..own }.to_string())
    });
    sheet.table("accrual");
    sheet.want("patients", patients);
    sheet.want("duration", duration.map(shown));
    let has_events = looks::events(sentences).iter().any(|own| !own.value.is_interim);
    sheet.offer("follow_up", follow_up.filter(|_| is_timed && !has_events).map(shown));
    sheet.want("dropout", dropout);
}

fn write_endpoint<'a>(
    sheet: &mut Sheet,
    text: &Justification<'a>,
    effect: Effect<'a>,
    alpha: Stated<'a, Alpha>,
    primary: Option<Stated<'a, Outcome<'a>>>,
) {
    let named = text
        .endpoint
        .and_then(|name| text.first(|own| names_in(&own.plain).contains(&name).then_some(name)));
    let named = named.map(|own| own.map(str::to_owned));
    let measure = primary.map(|own| own.map(|own| shortened(own.core(), 80).to_owned()));
    sheet.entry("endpoint");
    sheet.put("name", named.or(measure).unwrap_or(effect.kind.at.states("Primary".to_owned())));
    sheet.put("type", effect.kind);
    for (key, value) in effect.keys {
        sheet.want(key, value);
    }
    let key = if alpha.value.sides == Some(1) { "alpha_one_sided" } else { "alpha_two_sided" };
    sheet.put(key, alpha.map(|own| own.level));
    sheet.want("power", text.first(errors::powers_in));
}

fn write_looks<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    text: &Justification<'a>,
    is_timed: bool,
) {
    let is_ours = |endpoint: Option<&str>| {
        endpoint.is_none() || text.endpoint.is_none() || endpoint == text.endpoint
    };
    let is_about_ours = |own: &Sentence| {
        let names = names_in(&own.plain);
        names.is_empty() || names.into_iter().any(|name| is_ours(Some(name)))
    };
    let mut events = looks::events(sentences);
    events.retain(|own| is_timed && is_ours(own.value.endpoint));
    let in_text = |own: &&Sentence| {
        events.iter().find(|events| !events.value.is_interim && events.at.order == own.order)
    };
    let finals = events
        .iter()
        .filter(|own| !own.value.is_interim)
        .map(|own| own.map(|own| own.count))
        .collect_vec();
    let last = text
        .sentences
        .iter()
        .find_map(in_text)
        .map(|own| own.map(|own| own.count))
        .or(commonest(&finals));
    sheet.table("looks");
    if is_timed {
        sheet.want("events", last);
    }

    let interims = looks::interims(sentences);
    let count = interims.iter().filter(|own| is_about_ours(own.at)).find_map(|own| own.value.count);
    let mut stated = looks::fractions(sentences);
    stated.retain(|own| is_about_ours(own.at));
    let counted = events.iter().filter(|own| own.value.is_interim).filter_map(|own| {
        let fraction = f64::from(own.value.count) / f64::from(last?.value);
        (fraction < 0.98).then(|| own.at.states(vec![(fraction * 1e4).round() / 1e4]))
    });
    let stated = if stated.is_empty() { counted.collect() } else { stated };
    let Some(first) = stated.first().filter(|_| count != Some(0)) else {
        if interims.iter().any(|own| own.value.count != Some(0)) {
            sheet.miss("looks.information");
        }
        return;
    };
    let fractions = stated
        .iter()
        .filter(|own| own.at.shares_heading(first.at))
        .flat_map(|own| own.value.clone());
    let mut fractions =
        fractions.sorted_by(f64::total_cmp).dedup_by(|a, b| b - a < 0.02).collect_vec();
    // With no spending function the looks may spend nothing, and the file's default would be a guess.
    let spending = looks::spendings(sentences).into_iter().find(|own| is_about_ours(own.at));
    if spending.is_none() || count.is_some_and(|count| count as usize != fractions.len()) {
        return sheet.miss(if spending.is_none() { "looks.spending" } else { "looks.information" });
    }
    fractions.push(1.0);
    sheet.put("information", first.at.states(fractions));
    sheet.offer("spending", spending);
}
