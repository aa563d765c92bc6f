//! Which classes the trials join by randomised comparisons.

use super::{Evidence, Study};
use crate::file::Question;
use equipoise_trial::wording::series;
use equipoise_trial::{Problem, name_key};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The classes that a chain of trials joins to `class`, itself included.
pub(crate) fn connected<'a>(
    studies: impl IntoIterator<Item = &'a Study>,
    class: usize,
) -> BTreeSet<usize> {
    let links = studies.into_iter().flat_map(|study| match study.ratios.is_empty() {
        true => vec![study.classes()],
        false => study.ratios.iter().map(|ratio| ratio.classes.to_vec()).collect(),
    });
    let (links, mut found) = (links.collect_vec(), BTreeSet::from([class]));
    for _ in 0..links.len() {
        let touched = links.iter().filter(|link| link.iter().any(|class| found.contains(class)));
        found.extend(touched.flatten().collect_vec());
    }
    found
}

impl Evidence {
    /// The trials with a comparison that leads nowhere: all their classes but one are in no other
    /// trial, and are not the question's. A misspelt class does that.
    fn dead_ends(&self) -> impl Iterator<Item = String> {
        let [treatment, control] = self.comparison.map(|class| &self.classes[class]);
        let uses = self.studies.iter().flat_map(Study::classes).counts();
        self.studies.iter().filter_map(move |study| {
            let is_stray = |class: &usize| uses[class] == 1 && !self.comparison.contains(class);
            let (stray, rest): (Vec<_>, Vec<_>) = study.classes().into_iter().partition(is_stray);
            (!stray.is_empty() && rest.len() == 1).then(|| {
                format!(
                    "{} does not bear on the effect of {treatment} against {control}, since no \
                     other trial has {}. If that is one of those, give it the same class.",
                    study.name,
                    series(stray.iter().map(|&class| &self.classes[class]))
                )
            })
        })
    }

    /// Finds the question's classes, and leaves out the trials that no chain joins to them.
    pub(super) fn keep_connected(&mut self, question: &Question) -> Result<(), Problem> {
        let names = self.classes.iter().map(String::as_str).collect_vec();
        let find = |key: &str, name: &str| {
            let found = names.iter().position(|class| name_key(class) == name_key(name));
            found
                .ok_or_else(|| Problem::unknown("class", name, &names).at(format!("predict.{key}")))
        };
        let (treatment, control) =
            (find("treatment", &question.treatment)?, find("control", &question.control)?);
        if treatment == control {
            let cause = "the treatment and the control are the same class";
            return Err(Problem::new("predict.control", cause, "Name two classes."));
        }
        let joined = connected(&self.studies, control);
        if !joined.contains(&treatment) {
            let partners = |class: usize| {
                let others = connected(&self.studies, class).into_iter().filter(|&c| c != class);
                match series(others.map(|other| names[other])) {
                    none if none.is_empty() => format!("{} is compared with nothing", names[class]),
                    some => format!("{} is joined only to {some}", names[class]),
                }
            };
            return Err(Problem::new(
                "predict",
                format!(
                    "no chain of trials connects {} with {}: {}, and {}",
                    names[treatment],
                    names[control],
                    partners(treatment),
                    partners(control)
                ),
                "Add a trial that joins them, or give arms that had the same treatment one class.",
            ));
        }
        let (kept, apart): (Vec<_>, Vec<_>) = std::mem::take(&mut self.studies)
            .into_iter()
            .partition(|study| study.classes().iter().any(|class| joined.contains(class)));
        self.warnings.extend(apart.iter().map(|study| {
            format!(
                "{} is left out: no chain of trials joins its arms to the comparison.",
                study.name
            )
        }));
        (self.studies, self.comparison) = (kept, [treatment, control]);
        self.warnings.extend(self.dead_ends().collect_vec());
        Ok(())
    }
}
