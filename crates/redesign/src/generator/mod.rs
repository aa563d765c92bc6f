//! The generator: concrete edits, each in one or more wordings. It proposes freely, and leaves
//! safety to the validator.

mod lower;
mod remedies;
mod size;
mod tighten;

use crate::analyzer::Line;
use crate::profile::Profile;
use crate::proposal::Proposal;
use crate::safety::Knowledge;
use crate::{Case, Diagnosis, Support};
use itertools::chain;

pub struct Generator<'a> {
    pub case: &'a Case<'a>,
    pub trial: &'a Profile<'a>,
    pub lines: &'a [Line],
    pub knowledge: &'a Knowledge<'a>,
    pub diagnosis: &'a Diagnosis,
    pub seed: u64,
}

impl Generator<'_> {
    /// `missing` is told of a remedy that could not be written.
    pub fn propose(&self, missing: &mut Vec<String>) -> Vec<Proposal> {
        let (sized, lowered) = (self.sizes(missing), self.lowerings());
        chain!(sized, self.remedies(), self.safeguards(), lowered, self.tactics()).collect()
    }

    /// The support for an edit that is called for only if the trial does fail in this way.
    fn once_known(&self, support: Support) -> Support {
        if self.diagnosis.is_stated { support } else { Support::Prediction }
    }

    fn has_criteria(&self) -> bool {
        self.lines.iter().any(|own| own.span.is_some())
    }
}
