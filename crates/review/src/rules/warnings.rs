//! Whether a trial guards against the risks that its drugs' labels, or its own background, warn of.

use super::Verdict::{self, Silent, Unknown};
use super::catalogue::Hazard;
use super::{CATALOGUE, fine};
use crate::dossier::{Dossier, WORDS, normal};
use crate::{Citation, Evidence};
use equipoise_protocols::Section;
use itertools::Itertools;

pub fn unmonitored(dossier: &Dossier, labels: &[Citation]) -> Option<Verdict> {
    // Without the criteria and every outcome, silence means nothing.
    let has_criteria = dossier.about().eligibility.criteria.is_some();
    if !((dossier.is_full_record() && has_criteria) || dossier.is_whole_protocol()) {
        let is_known =
            |own: &&Hazard| labels.iter().any(|it| own.warning.is_in(&normal(&it.quote)));
        let known = CATALOGUE.hazard.iter().filter(is_known).map(|own| &own.name).join("; ");
        let why =
            format!("The label warns of: {known}. Check for an exclusion or a test for each.");
        return (!known.is_empty()).then_some(Unknown(why));
    }
    let (text, mut is_any_known) = (&dossier.text, false);
    for hazard in &CATALOGUE.hazard {
        let label = labels.iter().find(|label| hazard.warning.is_in(&normal(&label.quote)));
        let mut told = text.anywhere(&hazard.warning).filter(|(own, is_denied)| {
            let is_of_the_drug = WORDS.harm.is_in(&normal(&own.evidence.place))
                || WORDS.harm.is_in(text.normal(own));
            let is_cleared =
                ["negative", "excluded", "did not"].iter().any(|w| text.normal(own).contains(w));
            own.section == Section::Background && !is_denied && !is_cleared && is_of_the_drug
        });
        let label = label.map(|label| Evidence::new(&label.source, &label.quote));
        let Some(warning) = label.or_else(|| Some(told.next()?.0.evidence.clone())) else {
            continue;
        };
        is_any_known = true;
        // A section on risks may say there and then how each is watched for.
        let mut guards = text.anywhere(&hazard.guard).filter(|(own, _)| {
            own.section != Section::Background || WORDS.watched.is_in(text.normal(own))
        });
        if guards.all(|(_, is_denied)| is_denied && dossier.protocol.is_some()) {
            let (name, noun) = (&hazard.name, dossier.noun());
            let message = format!(
                "There is a known risk of {name}, and the {noun} does not mention an exclusion or a test for it."
            );
            return Some(Silent(message, vec![warning]));
        }
    }
    is_any_known.then(|| fine("It has an exclusion or a test for each known risk that was read."))
}
