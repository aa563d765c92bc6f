//! Applies the bounds to one simulated trial, look by look.

use super::batch::Sighting;
use crate::plan::Plan;

/// The decision rules, laid out for speed.
pub struct Judge<'a> {
    plan: &'a Plan,
    /// For each bit set of rejected endpoints, each endpoint's efficacy bounds.
    bounds: Vec<Vec<&'a [f64]>>,
}

/// How one trial ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The look at which each endpoint was rejected.
    pub rejected_at: [Option<u8>; crate::limits::ENDPOINTS],
    /// The same, as a bit set.
    pub rejected: usize,
    pub last_look: usize,
    pub futile: bool,
}

impl<'a> Judge<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let at = |rejected: usize| {
            let alphas = plan.model.alphas(rejected).into_iter().enumerate();
            alphas.map(|(e, alpha)| plan.rules.level(e, alpha).efficacy.as_slice()).collect()
        };
        Self { plan, bounds: (0..1 << plan.model.endpoints.len()).map(at).collect() }
    }

    /// With `recycle`, a rejection passes its alpha on and the other endpoints' looks so far are
    /// judged again at their new bounds (Maurer and Bretz, 2013). The trial runs until no endpoint
    /// is left to test or, with `obey_futility`, until the unrejected driver falls to its bound.
    pub fn judge(&self, trial: &Sighting, recycle: bool, obey_futility: bool) -> Verdict {
        let model = &self.plan.model;
        let mut verdict =
            Verdict { rejected_at: Default::default(), rejected: 0, last_look: 0, futile: false };
        for (k, look) in trial.looks.iter().enumerate() {
            verdict.last_look = k;
            loop {
                let bounds = &self.bounds[if recycle { verdict.rejected } else { 0 }];
                let crossed = |&e: &usize| {
                    let mut so_far = trial.tests[e][..=k].iter().zip(bounds[e]);
                    verdict.rejected >> e & 1 == 0
                        && so_far.any(|(test, &bound)| f64::from(test.0) >= bound)
                };
                let Some(e) = (0..bounds.len()).find(crossed) else { break };
                verdict.rejected |= 1 << e;
                verdict.rejected_at[e] = Some(k as u8);
            }
            let open = |e: usize| verdict.rejected >> e & 1 == 0;
            verdict.futile = obey_futility
                && open(model.driver)
                && f64::from(look.futility_z) <= self.plan.rules.futility[k];
            let testable = |(e, endpoint): (usize, &crate::model::Endpoint)| {
                open(e) && *endpoint.looks.end() > k
            };
            if verdict.futile || !model.endpoints.iter().enumerate().any(testable) {
                break;
            }
        }
        verdict
    }
}
