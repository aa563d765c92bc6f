//! A paper's reported results, each given once.

use super::estimates::Sentence;
use super::{endpoints, tabled};
use crate::paper::{Paper, Part};
use crate::pattern::Pattern;
use crate::result::{Arm, Finding};
use crate::text::{plain, sentences};

/// More results than a paper has.
const MOST: usize = 2000;
/// In bytes. A longer run of text is no sentence.
const LONGEST_SENTENCE: usize = 3000;
pub static NOT_MAIN: Pattern = Pattern::new("{{not_main}}");

fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_none() || b.is_none() || a == b
}

/// Adds a result. Where it repeats an earlier one, the fuller of the two stands in the first's
/// place, with its own source.
pub fn add(findings: &mut Vec<Finding>, mut new: Finding) {
    let is_kin = |own: &Finding| own.measure == new.measure && own.time == new.time;
    let repeats = |own: &Finding| {
        let is_beside = own.source == new.source && own.arm.is_none() && new.arm.is_none();
        is_kin(own)
            && !is_beside
            && own.estimate == new.estimate
            && agree(&own.endpoint, &new.endpoint)
            && agree(&own.arm, &new.arm)
            && agree(&own.lower, &new.lower)
            && agree(&own.upper, &new.upper)
    };
    let detail = |own: &Finding| {
        (own.endpoint.is_some(), own.arm.is_some(), own.lower.is_some(), own.unit.is_some())
    };
    let place = findings.iter().position(repeats);
    let is_rival = |(at, own): (usize, &Finding)| {
        let is_pair =
            own.source == new.source && own.measure != crate::result::Measure::HazardRatio;
        Some(at) != place
            && own.is_main
            && is_kin(own)
            && own.endpoint == new.endpoint
            && agree(&own.arm, &new.arm)
            && !is_pair
    };
    new.is_main &= new.endpoint.is_some() && !findings.iter().enumerate().any(is_rival);
    match place {
        Some(at) => {
            let is_main = findings[at].is_main || new.is_main;
            if detail(&new) > detail(&findings[at]) {
                findings[at] = new;
            }
            findings[at].is_main = is_main;
        }
        None if findings.len() < MOST => findings.push(new),
        None => {}
    }
}

/// The results in the abstract, then in the body, and then in every table but the baseline.
pub fn results(paper: &Paper, arms: &[Arm], baseline: Option<&str>) -> Vec<Finding> {
    static NOT_A_RESULT: Pattern = Pattern::new("{{not_a_result}}");
    static UPDATE: Pattern = Pattern::new(r"\b(?:here,? we|we now) (?:report|present)");
    let mut findings = Vec::new();
    for part in [Part::Abstract, Part::Results, Part::Other] {
        for passage in paper.passages.iter().filter(|passage| passage.part == part) {
            // What comes before "here we report" is of an earlier analysis.
            let (mut topic, mut is_earlier) = (None, UPDATE.is_in(&passage.text));
            for quote in
                sentences(&passage.text).into_iter().filter(|own| own.len() < LONGEST_SENTENCE)
            {
                let text = &plain(quote);
                is_earlier &= !UPDATE.is_in(text);
                let sentence = Sentence { text, topic, source: passage.source(quote), arms };
                if !NOT_A_RESULT.is_in(text) {
                    for own in
                        sentence.medians_and_rates().into_iter().chain(sentence.hazard_ratios())
                    {
                        add(&mut findings, Finding { is_main: own.is_main && !is_earlier, ..own });
                    }
                }
                topic = endpoints::mentions(text).last().map(|own| own.1);
            }
        }
    }
    for grid in paper.tables.iter().filter(|grid| Some(grid.label.as_str()) != baseline) {
        for own in tabled::findings(grid, arms) {
            add(
                &mut findings,
                Finding { is_main: own.is_main && !NOT_MAIN.is_in(&grid.caption), ..own },
            );
        }
    }
    findings
}
