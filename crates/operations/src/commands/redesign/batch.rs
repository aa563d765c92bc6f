//! The redesign of many records, with one line for each.

use super::shelf::Shelf;
use super::{RedesignTrial, Redesigned, fresh_file};
use crate::record_input::Rejections;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, batch};
use equipoise_records::Record;
use equipoise_redesign::{Case, Sources, redesign};
use equipoise_review::{Dossier, review};
use equipoise_risk::Model;
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// What a batch held.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "RedesignCounts")]
pub struct Counts {
    redesigned: u64,
    /// Those of them for which no edit is recommended.
    unchanged: u64,
    #[serde(flatten)]
    rejections: Rejections,
    /// How often each tactic is recommended.
    tactics: BTreeMap<String, u64>,
}

impl RedesignTrial {
    /// Every trial recalls the memory as it stood at the start, so the order of work changes nothing.
    pub(super) fn many(
        &self,
        model: &Model,
        context: &Context,
    ) -> Result<Answer<Redesigned>, Error> {
        for (flag, is_set) in [
            ("--successor", self.successor.is_some()),
            ("--online", self.online),
            ("--reject", !self.reject.is_empty()),
        ] {
            if is_set {
                return Err(
                    Problem::new(flag, "this is for one trial", "Pick one with --id.").into()
                );
            }
        }
        let mut warnings =
            Vec::from_iter(
                self.model.name.iter().filter(|own| *own != "none").map(|_| {
                    "A batch uses no language model. Pick one trial with --id.".to_owned()
                }),
            );
        let shelf = Mutex::new(Shelf::open(self, context, &mut warnings)?);
        let shelf = || shelf.lock().unwrap_or_else(PoisonError::into_inner);
        let (today, settings) = (context.day()?, self.settings());
        let work = |record: &Record| -> Result<_, Error> {
            let (dossier, (labels, memory)) =
                (&Dossier::new(record, None), shelf().recall(record)?);
            let review = &review(
                dossier,
                equipoise_review::Sources { model, store: None, today, seed: self.seed },
            )?;
            let case = Case { dossier, review, file: &fresh_file(record)?, successor: None };
            let sources =
                Sources { model, labels: &labels, articles: &[], memory: memory.as_ref() };
            let (result, episode) = redesign(&case, sources, None, &settings)?;
            let tactics: Vec<String> = result.edits.iter().map(|own| own.tactic.clone()).collect();
            Ok((result, (tactics, episode)))
        };
        let (mut counts, mut episodes) = (Counts::default(), Vec::new());
        let (lines, rejections) = batch::lines(
            "redesign",
            self.seed,
            &self.trial,
            context,
            work,
            |(tactics, episode)| {
                counts.redesigned += 1;
                counts.unchanged += u64::from(tactics.is_empty());
                tactics.into_iter().for_each(|own| *counts.tactics.entry(own).or_default() += 1);
                episodes.push(episode);
            },
        )?;
        warnings.extend(shelf().remember(&episodes));
        let totals = [counts.redesigned, counts.unchanged, rejections.rejected];
        let shown = Shown::Report(equipoise_views::redesign::batch(totals, &counts.tactics));
        Ok(Answer {
            errors: rejections.told(),
            warnings,
            files: vec![File::new(batch::REDESIGNS, lines)],
            inputs: self.trial.path().into_iter().collect(),
            ..Answer::new(Redesigned::Many(Counts { rejections, ..counts }), shown)
        })
    }
}
