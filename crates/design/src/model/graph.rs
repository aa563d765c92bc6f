//! Graphical multiplicity (Bretz, Maurer, Brannath and Posch, 2009).

use super::Model;

impl Model {
    /// Each endpoint's alpha once those in the bit set `rejected` have passed theirs on.
    pub fn alphas(&self, rejected: usize) -> Vec<f64> {
        let mut alpha: Vec<f64> = self.endpoints.iter().map(|e| e.alpha).collect();
        let mut edges: Vec<Vec<f64>> = self.endpoints.iter().map(|e| e.passes.clone()).collect();
        for j in (0..alpha.len()).filter(|j| rejected >> j & 1 == 1) {
            let (freed, onward) = (std::mem::take(&mut alpha[j]), edges[j].clone());
            for (i, row) in edges.iter_mut().enumerate() {
                alpha[i] += freed * onward[i];
                let through = row[j];
                let kept = 1.0 - through * onward[i];
                for (k, edge) in row.iter_mut().enumerate() {
                    let closed = k == i || k == j || i == j || kept < 1e-12;
                    *edge = if closed { 0.0 } else { (*edge + through * onward[k]) / kept };
                }
            }
        }
        alpha
    }

    /// The distinct alphas at which an endpoint may come to be tested, its own first.
    pub fn alpha_levels(&self, endpoint: usize) -> Vec<f64> {
        let others = (0..1 << self.endpoints.len()).filter(|set| set >> endpoint & 1 == 0);
        let mut levels: Vec<f64> = others.map(|set| self.alphas(set)[endpoint]).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup_by(|a, b| (*a - *b).abs() < 1e-12);
        levels
    }

    /// The alpha at which an endpoint's stated power is meant: its own, or if it has none, the
    /// most that it can be passed.
    pub fn sizing_alpha(&self, endpoint: usize) -> f64 {
        match self.endpoints[endpoint].alpha {
            0.0 => self.alpha_levels(endpoint).last().copied().unwrap_or(0.0),
            own => own,
        }
    }

    /// The family-wise one-sided level.
    pub fn total_alpha(&self) -> f64 {
        self.endpoints.iter().map(|endpoint| endpoint.alpha).sum()
    }
}
