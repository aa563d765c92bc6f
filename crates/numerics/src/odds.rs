//! Probabilities as log odds, and back. `libm` gives the same digits on every machine.

pub fn logit(probability: f64) -> f64 {
    libm::log(probability / (1.0 - probability))
}

pub fn expit(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}
