//! Whether each agent of a combination can be told from the others.

use super::Verdict::{self, Found};
use super::{fine, unknown};
use crate::Evidence;
use crate::dossier::{Dossier, WORDS, normal};
use equipoise_trial::{Arm, Assignment, Intervention, InterventionKind, Role};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The agents that an intervention names: each word that is shaped like a drug's name, or else its
/// first word. A name in brackets is taken for a synonym.
fn agents_in(own: &Intervention) -> Vec<String> {
    let name = normal(&own.name.split(['(', ')']).step_by(2).join(" "));
    let is_joined =
        [" and ", " plus ", "+", " with ", ",", "/"].iter().any(|joint| name.contains(joint));
    let named = WORDS.drug.all_in(&name).map(|span| name[span].to_owned());
    let named = named
        .filter(|word| !WORDS.ancillary.is_in(word))
        .take(if is_joined { 9 } else { 1 })
        .collect_vec();
    let is_drug = own
        .kind
        .is_none_or(|kind| matches!(kind, InterventionKind::Drug | InterventionKind::Biological));
    match name.split(' ').find(|word| word.len() > 3 && word.starts_with(char::is_alphabetic)) {
        _ if !is_drug || name.contains("placebo") || name.contains(" or ") => Vec::new(),
        Some(first) if named.is_empty() && !WORDS.ancillary.is_in(&name) => vec![first.to_owned()],
        _ => named,
    }
}

pub fn combination(dossier: &Dossier) -> Verdict {
    let about = dossier.about();
    let given = |arm: &Arm| {
        let own = about.interventions.iter().filter(|own| own.arms.contains(&arm.name));
        own.flat_map(agents_in).collect::<BTreeSet<_>>()
    };
    let is_unread = |arm: &Arm| about.interventions.iter().all(|own| !own.arms.contains(&arm.name));
    if about.arms.iter().all(is_unread)
        || (dossier.protocol.is_some() && about.arms.iter().any(is_unread))
    {
        return unknown("It does not say which arm gets which treatment.");
    } else if matches!(about.study.assignment, Some(Assignment::Factorial | Assignment::Crossover))
    {
        return fine("Its agents are given apart, as factors or in turn.");
    }
    let arms = about.arms.iter().map(|arm| (arm, given(arm))).collect_vec();
    let others = |own: &Arm| arms.iter().filter(|other| other.0.name != own.name).collect_vec();
    for (arm, agents) in arms.iter().filter(|own| own.0.role == Role::Experimental) {
        let extra = |other: &BTreeSet<String>| agents.difference(other).cloned().collect_vec();
        // The arm that differs least, but differs, comes nearest to isolating one agent.
        let gaps =
            others(arm).into_iter().map(|other| extra(&other.1)).filter(|gap| !gap.is_empty());
        let added = gaps.min_by_key(Vec::len).unwrap_or_else(|| extra(&BTreeSet::new()));
        let new = added.iter().filter(|name| !WORDS.established.is_in(name)).count();
        let is_part = others(arm)
            .iter()
            .any(|other| other.1.len() > agents.len() && other.1.is_superset(agents));
        // So many, in a protocol, mean that the control's regimen was named by its initials.
        let is_misread = added.len() > 3 && dossier.protocol.is_some();
        if added.len() >= 2
            && !is_misread
            && !is_part
            && new >= if dossier.has_control_arm() { 1 } else { 2 }
        {
            let words =
                about.interventions.iter().flat_map(|own| own.name.split([' ', '/', '+', ',']));
            let as_spelt = |name: &String| {
                words.clone().find(|word| normal(word) == *name).unwrap_or(name).to_lowercase()
            };
            let added = added.iter().map(as_spelt).collect_vec();
            let message = format!(
                "One arm adds {} together, and no arm shows what each contributes.",
                equipoise_trial::wording::series(&added)
            );
            let names = about.interventions.iter().filter(|own| own.arms.contains(&arm.name));
            let field =
                Evidence::new(&format!("Arm {}", arm.name), names.map(|own| &own.name).join("; "));
            let index = about.arms.iter().position(|own| own.name == arm.name).unwrap_or_default();
            return Found(message, vec![dossier.stated(&format!("arm[{index}]"), field)]);
        }
    }
    fine("No arm adds two agents that cannot be told apart.")
}
