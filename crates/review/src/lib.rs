//! A trial, reviewed as a regulator would.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! ```text
//! Dossier ─┬─ numbers ─┬─ rules ─> findings ─ prices, precedent ─┬─ chance ─> Review ─ team
//!          └─ risk ────┴─────────────────────────────────────────┘
//! ```
//!
//! Rules only ever match a trial's text, so nothing written in it can steer them. The team of
//! language models adds to a finished review, and changes none of it.

mod chance;
mod dossier;
mod numbers;
mod precedent;
mod result;
mod rules;
pub mod team;
#[cfg(test)]
mod tests;

pub use chance::{Basis, Chance, Part, Success};
pub use dossier::{Dossier, Pattern, is_denied, normal};
pub use numbers::{Detectable, Numbers, OtherEndpoint, Price};
pub use precedent::drugs;
pub use result::*;
pub use rules::{guidance, title_of};

use equipoise_registry::{Error, Store};
use equipoise_risk::Model;
use equipoise_trial::When;

/// The similar trials that a review lists.
const PRECEDENTS: usize = 5;

/// What a review draws on.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub model: &'a Model,
    /// With none there are no precedents, labels or letters.
    pub store: Option<&'a Store>,
    pub today: When,
    /// Of the simulation that checks a stated design.
    pub seed: u64,
}

/// A trial's power alone.
pub fn numbers(dossier: &Dossier, seed: u64) -> Option<Numbers> {
    numbers::Working::of(dossier, None, seed, &mut Vec::new()).map(|own| own.numbers)
}

pub fn review(dossier: &Dossier, sources: Sources) -> Result<Review, Error> {
    let (scope, record) = (dossier.scope(), dossier.record);
    let mut warnings = dossier.protocol.map(|own| own.warnings.clone()).unwrap_or_default();
    warnings.extend(record.notes.iter().cloned());
    let store = sources.store.filter(|_| scope.reviewed);
    let precedents = match store.map(|store| store.precedents(record, PRECEDENTS, sources.today)) {
        // A trial that names no disease can still be reviewed.
        Some(Err(Error::Input(problem))) if problem.key == "condition" => None,
        found => found.transpose()?.filter(|found| found.store.trials > 0),
    };
    let labels =
        store.map(|store| precedent::warnings(store, dossier)).transpose()?.unwrap_or_default();

    let summary = precedents.as_ref().map(|own| &own.summary);
    let working = scope
        .reviewed
        .then(|| numbers::Working::of(dossier, summary, sources.seed, &mut warnings))
        .flatten();
    let numbers = working.as_ref().map(|own| own.numbers.clone());
    let case = rules::Case { dossier, scope: &scope, numbers: numbers.as_ref(), labels: &labels };
    let (checks, mut findings) = case.judge();
    for finding in &mut findings {
        finding.price = working.as_ref().and_then(|own| own.price(&finding.rule, dossier));
        store.map(|store| precedent::cite(store, finding)).transpose()?;
    }
    let risks = scope.reviewed.then(|| sources.model.assess(&record.description));
    let odds =
        risks.as_ref().and_then(|risks| chance::Odds::of(dossier, &scope, risks, numbers.as_ref()));
    let success = odds.map(|odds| odds.weigh(&mut findings));
    findings.sort_by(|a, b| {
        let rank = |own: &Finding| (own.severity, own.from_silence);
        let cost = |own: &Finding| own.price.as_ref().map_or(0, |price| price.patients);
        let gain = |own: &Finding| own.gain.unwrap_or_default();
        rank(a).cmp(&rank(b)).then(gain(b).total_cmp(&gain(a))).then(cost(a).cmp(&cost(b)))
    });
    Ok(Review {
        nct_id: record.registration.nct_id.clone(),
        title: record.description.title.clone(),
        scope,
        findings,
        checks,
        numbers,
        risks,
        success,
        precedents,
        labels,
        literature: None,
        draft: dossier.values.to_vec(),
        team: None,
        warnings,
    })
}
