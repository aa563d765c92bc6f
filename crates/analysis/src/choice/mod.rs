//! Chooses the estimand where no one has, and a method that is valid for it.

mod estimand;
mod method;

pub use estimand::check_fits;
pub use method::{usual, valid};

use crate::checks::Findings;
use crate::methods::Recipe;
use crate::options::Options;
use crate::result::Status;
use crate::study::Study;

/// A recipe, and why.
pub struct Choice {
    pub recipe: Recipe,
    pub reasons: Vec<String>,
    /// Why the data cannot answer the question at all.
    pub refusal: Option<String>,
}

/// The primary analysis: the planned one, or else one that suits the data. `everything` uses all
/// the columns that the user named.
pub fn choose(
    planned: Option<Recipe>,
    everything: Recipe,
    study: &Study<'_>,
    options: &Options,
    findings: &Findings,
) -> (Status, Choice) {
    if let Some(planned) = planned {
        let reason = "The plan fixes the primary analysis. The checks add only warnings and \
                      sensitivity \
                      analyses, since a test chosen after a look at the data has more false \
                      positives than its level.";
        let recipe = usual(planned, study);
        let reaches = study.all.reaches(recipe.horizon);
        let refusal = (!recipe.estimand.is_hazard() && !reaches).then(|| {
            "The planned analysis has no answer: no patient of one arm is followed to its \
             horizon."
                .to_owned()
        });
        let choice = Choice { recipe, reasons: vec![reason.to_owned()], refusal };
        // Periods that the user names are part of the design, as clusters are.
        return match findings.needs_periods && options.period.is_some() || options.switch.is_some()
        {
            true => (Status::Planned, method::within_periods(choice, planned, study)),
            false => (Status::Planned, choice),
        };
    }
    let (status, (estimand, reason)) = match options.estimand {
        Some(estimand) => (
            Status::StatedEstimand,
            (estimand, "The estimand was stated, and only the method is chosen."),
        ),
        None => (Status::Exploratory, estimand::suited(study, options, findings)),
    };
    let mut choice = valid(Recipe { estimand, ..everything }, study, options, findings);
    choice.reasons.insert(0, reason.to_owned());
    (status, choice)
}
