//! `[[arm]]` and `[[intervention]]`.

use super::arms::{Arm, gives};
use super::sheet::Sheet;
use crate::pattern::{Names, patterns};
use crate::statements::{Sentence, doses, labelled};
use equipoise_trial::Role;
use itertools::Itertools;

patterns!("treatments.toml": biological; kinds: Names);

pub fn write<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    arms: &[Arm<'a>],
    drugs: &[&'a str],
) {
    if arms.is_empty() {
        sheet.miss("arm");
    }
    for arm in arms {
        let at = arm.description.at;
        let role = match arm.role {
            Role::Control => "control",
            Role::Experimental => "experimental",
            Role::Other => "other",
        };
        sheet.entry("arm");
        sheet.put("name", at.states(arm.name.as_str()));
        sheet.put("role", at.states(role));
        sheet.offer("comparator", arm.comparator.map(|own| at.states(own)));
        sheet.offer("description", Some(arm.description).filter(|own| own.value != arm.name));
        if arms.len() > 1 {
            sheet.want("allocation", arm.allocation);
        }
    }
    if write_drugs(sheet, sentences, arms, drugs) + write_others(sheet, arms, drugs) == 0 {
        sheet.miss("intervention");
    }
}

/// Writes the drugs that an arm gets or the title names, and counts them.
fn write_drugs<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    arms: &[Arm<'a>],
    drugs: &[&'a str],
) -> usize {
    let (doses, title) = (doses::doses(sentences, drugs), super::title(sentences));
    let mut count = 0;
    for &drug in drugs {
        let given = arms.iter().filter(|own| own.giving(drug).is_some()).collect_vec();
        let dosed = doses.iter().filter(|own| own.value.drug == drug && own.value.amount.is_some());
        let dosed = dosed.min_by_key(|own| own.value.schedule.is_none());
        let titled = title.filter(|own| dosed.is_some() && doses::mentions(own.value, drug));
        let Some(at) = given.first().and_then(|own| own.giving(drug)).or(titled.map(|own| own.at))
        else {
            continue;
        };
        sheet.entry("intervention");
        sheet.put("name", at.states(drug));
        sheet.put(
            "type",
            at.states(if SAYS.biological.is_in(drug) { "biological" } else { "drug" }),
        );
        if !given.is_empty() {
            sheet.put("arms", at.states(given.iter().map(|own| own.name.as_str()).collect_vec()));
        }
        sheet.want("description", dosed.map(|own| own.at.states(labelled(own.at.text).1)));
        count += 1;
    }
    count
}

/// Writes what the arms with no drug get, and counts those.
fn write_others(sheet: &mut Sheet, arms: &[Arm], drugs: &[&str]) -> usize {
    let others = arms.iter().filter(|own| {
        own.comparator != Some("no-intervention")
            && !drugs.iter().any(|drug| gives(own.description.value, drug))
    });
    let others = others.collect_vec();
    for arm in &others {
        let at = arm.description.at;
        sheet.entry("intervention");
        sheet.put("name", at.states(arm.name.as_str()));
        sheet
            .offer("type", SAYS.kinds.of(arm.description.value).map(|own| at.states(own.as_str())));
        sheet.put("arms", at.states(vec![arm.name.as_str()]));
        sheet.offer("description", Some(arm.description).filter(|own| own.value != arm.name));
    }
    others.len()
}
