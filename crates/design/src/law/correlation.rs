//! Correlations between statistics of different looks, weights and endpoints.

use crate::model::Kernel;
use crate::schedule::Timeline;

/// One z: an endpoint's at a look, by one kernel if it is a time-to-event endpoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistic {
    pub endpoint: usize,
    pub look: usize,
    pub kernel: Option<Kernel>,
}

impl Timeline<'_> {
    /// The correlation matrix of some statistics.
    pub fn correlation(&self, statistics: &[Statistic]) -> Vec<Vec<f64>> {
        let spread: Vec<f64> = statistics.iter().map(|&s| self.covariance(s, s).sqrt()).collect();
        let lower: Vec<Vec<f64>> = (statistics.iter().enumerate())
            .map(|(i, &a)| {
                let with = |(j, &b): (usize, &Statistic)| match a.endpoint == b.endpoint {
                    true => self.covariance(a, b) / (spread[i] * spread[j]),
                    false => self.shared_events(a, b),
                };
                statistics[..=i].iter().enumerate().map(with).collect()
            })
            .collect();
        let all = 0..statistics.len();
        all.clone().map(|i| all.clone().map(|j| lower[i.max(j)][i.min(j)]).collect()).collect()
    }

    /// Two statistics of one endpoint covary through the events known at the earlier look.
    fn covariance(&self, a: Statistic, b: Statistic) -> f64 {
        let earlier = self.times[a.look.min(b.look)];
        let (Some(first), Some(second)) = (a.kernel, b.kernel) else {
            return self.analysed(a.endpoint, earlier);
        };
        let null = self.model.endpoints[a.endpoint].null;
        let cuts = [a, b].map(|statistic| self.follow_up(self.times[statistic.look]));
        let pooled = if matches!(first, Kernel::Weighted(_)) { second } else { first };
        let mut total = 0.0;
        for group in self.groups(a.endpoint, pooled) {
            for point in self.follow_up(earlier).points(&group, first.kink().min(second.kink())) {
                let weights = first.weight(&group, cuts[0], point.t)
                    * second.weight(&group, cuts[1], point.t);
                total += weights * point.variance(null);
            }
        }
        total
    }

    /// The log-rank statistics of OS and PFS share the deaths that come before progression. The
    /// same correlation stands in for other tests, and unlinked endpoints have none.
    fn shared_events(&self, a: Statistic, b: Statistic) -> f64 {
        let endpoints = &self.model.endpoints;
        let includes = |outer: Statistic, inner: Statistic| {
            endpoints[outer.endpoint].survival().and_then(|s| s.includes) == Some(inner.endpoint)
        };
        let Some((outer, inner)) = [(a, b), (b, a)].into_iter().find(|&(x, y)| includes(x, y))
        else {
            return 0.0;
        };
        let cut = self.follow_up(self.times[a.look.min(b.look)]);
        let mut shared = 0.0;
        for (group, deaths) in
            self.curves.by_stratum(outer.endpoint).iter().zip(&self.curves.own[inner.endpoint])
        {
            for (t, dt) in cut.nodes(group, 0.0) {
                let dying = |arm: usize| {
                    self.model.allocation()[arm] * group.survival(arm, t) * deaths[arm].at(t)
                };
                shared += cut.observed(t) * group.share() * (dying(0) + dying(1)) * dt;
            }
        }
        let events = [a, b].map(|s| self.analysed(s.endpoint, self.times[s.look]));
        endpoints[a.endpoint].sign * endpoints[b.endpoint].sign * shared
            / (events[0] * events[1]).sqrt()
    }
}
