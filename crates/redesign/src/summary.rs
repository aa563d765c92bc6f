//! The parts of the result that tell of the edits.

use crate::analyzer::barrier::plain;
use crate::analyzer::{Kind, Line};
use crate::evaluator::recommend::in_order;
use crate::evaluator::shares::shares;
use crate::evaluator::{Candidate, Evaluator, Scorer};
use crate::proposal::{Proposal, Target};
use crate::safety::{Knowledge, Validator, label_name};
use crate::*;
use equipoise_trial::wording::{counted, series};
use itertools::Itertools;

pub const PREDICTED_LOSS: &str = "An edit that a label, the review or a calculation calls for lowers \
    some predicted success by over a point. The models associate safeguards with the risky trials that \
    have them.";

pub fn missing(case: &Case, knowledge: &Knowledge, lines: &[Line]) -> Vec<String> {
    if !case.review.scope.reviewed {
        return vec![case.review.scope.note.clone()];
    }
    let criteria = lines.iter().all(|own| own.span.is_none()).then(|| {
        "The trial states no eligibility criteria, so none was edited or added. Add `criteria` under \
         [eligibility]."
            .to_owned()
    });
    let labels = (!knowledge.is_complete()).then(|| {
        format!(
            "There is no label at hand for {}, so contraindications, warnings, interactions and the \
             range of doses were not checked, and whatever may be a safeguard was kept. Give a label \
             with --label, `registry import` or --online.",
            series(&knowledge.unlabelled)
        )
    });
    let design = case.review.numbers.as_ref().is_none_or(|own| own.power.is_none()).then(|| {
        "No assumed effect is stated, so the power was not checked. Add an [[endpoint]] to the trial file."
            .to_owned()
    });
    [criteria, labels, design].into_iter().flatten().collect()
}

pub fn consulted(knowledge: &Knowledge, articles: &[Article]) -> Vec<Source> {
    let labels = knowledge.labels.iter().map(|own| (label_name(own), None));
    let articles = articles.iter().map(|own| {
        let name = format!("PMID {}: {}", own.pmid, own.title.as_deref().unwrap_or_default());
        (name, Some(format!("https://pubmed.ncbi.nlm.nih.gov/{}", own.pmid)))
    });
    labels.chain(articles).map(|(name, url)| Source { name, url, quote: None }).collect()
}

pub fn prospects(evaluator: &Evaluator, chosen: &Candidate) -> Vec<Prospect> {
    let each = Failure::ALL.map(|failure| {
        let by = |scorer| {
            [&Candidate::new(), chosen].map(|own| evaluator.success(scorer, own)[failure as usize])
        };
        Prospect { failure, searched: by(Scorer::Searched), second: by(Scorer::Second) }
    });
    each.into()
}

fn edit(evaluator: &Evaluator, own: &Proposal) -> Edit {
    own.edit(evaluator.original.trial, evaluator.original.lines)
}

/// The chosen edits with their shares of the gain, the best supported first.
pub fn edits(
    evaluator: &Evaluator,
    chosen: &Candidate,
    mut agreement: Option<&mut Agreement>,
    seed: u64,
) -> Vec<Edit> {
    let [searched, second] =
        [Scorer::Searched, Scorer::Second].map(|own| shares(evaluator, own, chosen, seed));
    let order = in_order(evaluator, chosen);
    let each = order.iter().map(|at| Edit {
        gain: searched.get(at).copied(),
        second_gain: second.get(at).copied(),
        agreement: agreement.as_mut().map(|own| own.weigh(&evaluator.proposals[*at])),
        ..edit(evaluator, &evaluator.proposals[*at])
    });
    each.collect()
}

/// Each vetoed edit. Of the rules' several wordings of one, only the first is given.
pub fn vetoed(evaluator: &Evaluator) -> Vec<Edit> {
    let all = evaluator.proposals.iter().filter(|own| !own.verdict.allowed);
    let distinct =
        all.dedup_by(|a, b| !b.by_model && a.rivals(b) && a.verdict.why == b.verdict.why);
    distinct.map(|own| edit(evaluator, own)).collect()
}

/// The safe edits that were not chosen, other than the rules' other wordings of those that were.
pub fn set_aside(evaluator: &Evaluator, chosen: &Candidate) -> Vec<Edit> {
    let made = evaluator.edits(chosen);
    let left = evaluator
        .allowed()
        .filter(|at| !chosen.contains(at))
        .map(|at| (at, &evaluator.proposals[at]));
    let is_reworded = |own: &Proposal, other: &Proposal| {
        !own.by_model && own.tactic == other.tactic && own.rivals(other)
    };
    let left = left.filter(|own| !made.iter().any(|it| is_reworded(own.1, it)));
    let each = left.dedup_by(|a, b| is_reworded(a.1, b.1)).map(|(at, own)| {
        let Effect { searched, second, .. } = evaluator.effect(&Candidate::from([at]));
        Edit { gain: Some(searched), second_gain: Some(second), ..edit(evaluator, own) }
    });
    each.collect()
}

pub fn elements(lines: &[Line], made: &[&Proposal], validator: &Validator) -> Vec<Element> {
    let each = lines.iter().enumerate().map(|(at, line)| {
        let mut element = line.element();
        let known = &validator.knowledge;
        let guarded = match line.kind {
            Kind::Barrier(own) => known.known.iter().find(|it| own.hazards.contains(&it.hazard.id)),
            Kind::Safeguard | Kind::Enrichment => known.guarded_by(&plain(&line.text)),
            _ => None,
        };
        if let Some(own) = guarded {
            (element.class, element.why) =
                (Class::Safeguard, format!("It guards against {}.", own.hazard.name));
        }
        let edit = made.iter().find(|own| own.target == Target::Line(at));
        Element {
            action: edit
                .map(|own| if own.after.is_some() { Action::Modify } else { Action::Delete }),
            confidence: edit.map(|own| own.confidence),
            ..element
        }
    });
    each.collect()
}

pub fn recommendation(edits: &[Edit], gain: &Gain, has_rejected: bool) -> String {
    let supported = edits.iter().filter(|own| own.support > Support::Prediction).count();
    let why = match edits.len() - supported {
        _ if edits.is_empty() && has_rejected => {
            return "Change nothing: every edit was rejected.".to_owned();
        }
        _ if edits.is_empty() => {
            return "Change nothing: no safe edit beats random ones, and none that guidance supports is \
                    free of a predicted cost."
                .to_owned();
        }
        0 => "Guidance, a label, the review or a calculation supports each.".to_owned(),
        others => format!("For {others}, the only support is a predicted gain."),
    };
    let control = match gain.beats_control {
        true => "By a second model, the search's best beats random deletions",
        false => {
            "By a second model, the search's best does not beat random deletions, so no edit is made for its predicted gain"
        }
    };
    format!("Make {}. {why} {control}.", counted(edits.len(), "edit"))
}
