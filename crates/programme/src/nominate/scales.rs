//! The candidates, weighed and ranked by a programme's objective.

use super::{Standing, unfit};
use crate::file::{Candidate, amount};
use crate::{Effect, Objective, Programme};
use equipoise_analysis::several::Several;
use equipoise_analysis::variable::mean_and_sd;
use equipoise_trial::wording::series;
use itertools::Itertools;

/// The data, under a programme's objective. A treatment is known by its place, and the control's is 0.
pub struct Scales<'a> {
    pub programme: &'a Programme,
    pub several: &'a Several,
}

/// Picks each treatment's value of an outcome: raw, adjusted, or in one resample.
#[derive(Clone, Copy)]
enum View {
    Raw,
    Adjusted,
    Draw(usize),
}

impl Scales<'_> {
    pub fn draws(&self) -> usize {
        self.several.outcomes[0].draws.len()
    }

    fn means(&self, outcome: usize, view: View) -> Option<&[f64]> {
        let own = self.several.outcomes.get(outcome)?;
        Some(match view {
            View::Raw => &own.raw,
            View::Adjusted => &own.adjusted,
            View::Draw(draw) => &own.draws[draw],
        })
    }

    fn benefit(&self, at: usize, view: View) -> f64 {
        self.means(0, view).map_or(0.0, |own| self.programme.efficacy.sign() * (own[at] - own[0]))
    }

    fn excess(&self, at: usize, view: View) -> f64 {
        let harm = self.programme.harm.as_ref().zip(self.means(1, view));
        harm.map_or(0.0, |(harm, own)| -harm.sign() * (own[at] - own[0]))
    }

    /// The utility of one unit of benefit.
    pub fn worth(&self) -> f64 {
        let [each, patients] = [self.programme.value.benefit, self.programme.value.patients]
            .map(|own| own.map_or(1.0, |it| it.0));
        [1.0, 1.0, each, each * patients][self.programme.objective as usize]
    }

    fn utility(&self, at: usize, view: View) -> f64 {
        let (value, own) = (&self.programme.value, &self.programme.candidates[at - 1]);
        let net = self.benefit(at, view)
            - value.harm_weight.map_or(0.0, |own| own.0) * self.excess(at, view);
        match self.programme.objective {
            Objective::Efficacy => self.benefit(at, view),
            Objective::BenefitRisk => net,
            Objective::CostEffectiveness => self.worth() * net - amount(own.cost),
            Objective::NetValue => {
                self.worth() * net
                    - value.patients.map_or(0.0, |own| own.0) * amount(own.cost)
                    - amount(own.development_cost)
            }
        }
    }

    fn effect(&self, of: impl Fn(View) -> f64) -> Effect {
        let draws = (0..self.draws()).map(|draw| of(View::Draw(draw))).collect_vec();
        Effect::normal(of(View::Adjusted), mean_and_sd(&draws).1)
    }

    /// The candidates, the best first.
    fn order(&self, view: View) -> Vec<usize> {
        (1..=self.programme.candidates.len())
            .sorted_by(|&a, &b| self.utility(b, view).total_cmp(&self.utility(a, view)))
            .collect()
    }

    fn ruled_out(
        &self,
        at: usize,
        own: &Candidate,
        benefit: Effect,
        excess: Effect,
    ) -> Option<String> {
        let Programme { efficacy, harm, budget, phases, .. } = self.programme;
        let risk = self.effect(|view| self.means(1, view).map_or(0.0, |own| own[at]));
        let least_cost =
            amount(own.development_cost) + phases.iter().map(|own| own.cost(0)).sum::<f64>();
        let faults = [
            (
                benefit.upper < efficacy.worthwhile(),
                "its benefit is clearly less than is worthwhile",
            ),
            (
                harm.as_ref().is_some_and(|own| excess.lower > own.most_excess()),
                "its excess of harm is clearly over the limit",
            ),
            (
                harm.as_ref().and_then(|own| own.most_risk).is_some_and(|own| risk.lower > own.0),
                "its risk of harm is clearly over the limit",
            ),
            (budget.is_some_and(|own| least_cost > own.0), "developing it is over budget"),
        ];
        unfit(&self.several.overlap[at])
            .or(faults.into_iter().find(|own| own.0).map(|own| own.1.to_owned()))
    }

    pub fn standings(&self) -> Vec<(usize, Standing)> {
        let (raw, has_harm) = (self.order(View::Raw), self.programme.harm.is_some());
        let bests = (0..self.draws()).map(|draw| self.order(View::Draw(draw))[0]).counts();
        let standing = |(at, rank): (usize, usize)| {
            let (own, benefit) =
                (&self.programme.candidates[at - 1], self.effect(|view| self.benefit(at, view)));
            let excess = self.effect(|view| self.excess(at, view));
            let standing = Standing {
                name: own.name.clone(),
                patients: self.several.overlap[at].patients,
                rank,
                raw_rank: 1 + raw.iter().take_while(|&&own| own != at).count(),
                benefit,
                raw_benefit: self.benefit(at, View::Raw),
                excess_harm: has_harm.then_some(excess),
                raw_excess_harm: has_harm.then(|| self.excess(at, View::Raw)),
                utility: self.effect(|view| self.utility(at, view)),
                chance_of_best: bests.get(&at).map_or(0.0, |&own| own as f64 / self.draws() as f64),
                ruled_out: self.ruled_out(at, own, benefit, excess),
            };
            (at, standing)
        };
        self.order(View::Adjusted).into_iter().zip(1..).map(standing).collect()
    }

    /// Why nothing is nominated, and what would change that. `best` is of those not ruled out.
    pub fn withheld(
        &self,
        best: Option<&Standing>,
        all: &[(usize, Standing)],
    ) -> Option<[String; 2]> {
        let (columns, unit) = (&self.programme.columns, self.programme.efficacy.unit());
        let [why, mend] = match (unfit(&self.several.overlap[0]), best) {
            _ if !columns.unrecorded.is_empty() => [
                format!(
                    "the extract does not record {}, so it cannot rank the candidates",
                    series(&columns.unrecorded)
                ),
                "An extract that records every known confounder, or a randomised comparison."
                    .to_owned(),
            ],
            (Some(why), _) => {
                [why, "An extract of patients who could have had any of the treatments.".to_owned()]
            }
            (None, None) => {
                let each = all.iter().filter_map(|own| {
                    Some(format!("{}: {}", own.1.name, own.1.ruled_out.as_ref()?))
                });
                [
                    format!("every candidate is ruled out ({})", each.format("; ")),
                    "Another candidate, or better data on one that could not be judged.".to_owned(),
                ]
            }
            (None, Some(own)) if own.benefit.lower <= 0.0 => [
                format!(
                    "the best candidate that is left, {}, has a benefit of {}, which may be none",
                    own.name,
                    own.benefit.words(unit)
                ),
                format!(
                    "An estimate of over {} at this precision, or more patients.",
                    unit.words(own.benefit.estimate - own.benefit.lower)
                ),
            ],
            (None, Some(own)) if own.utility.estimate <= 0.0 => [
                format!(
                    "the benefit of the best candidate that is left, {}, does not outweigh its harm and cost",
                    own.name
                ),
                format!(
                    "A benefit that is larger by {}, or less harm or cost.",
                    unit.words(-own.utility.estimate / self.worth())
                ),
            ],
            _ => return None,
        };
        Some([format!("Nominate nothing: {why}."), mend])
    }
}
