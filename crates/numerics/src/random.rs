//! Draws from the common distributions, in double precision.

use crate::monte_carlo::Draws;
use crate::normal;

/// The draws of one numbered stream.
pub struct Random(Draws);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Draws::new(seed, stream))
    }

    /// Two draws, so that a million of them hold no ties.
    pub fn uniform(&mut self) -> f64 {
        self.0.uniform() + (self.0.uniform() - 0.5) / f64::from(1 << 23)
    }

    pub fn normal(&mut self) -> f64 {
        normal::quantile(self.uniform())
    }

    pub fn exponential(&mut self) -> f64 {
        -self.uniform().ln()
    }

    /// A whole number under `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((self.uniform() * count as f64) as usize).min(count.saturating_sub(1))
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.uniform()
    }

    /// The items in a random order.
    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut keyed: Vec<_> = items.into_iter().map(|item| (self.uniform(), item)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|own| own.1).collect()
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }
}
