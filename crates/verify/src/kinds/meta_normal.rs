//! Cases of the normal-normal hierarchical model.

use super::Input;
use anyhow::ensure;
use equipoise_estimators::Wald;
use equipoise_evidence::normal_normal::NormalNormal;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Studies {
    y: Vec<f64>,
    se: Vec<f64>,
    mu_sd: f64,
    tau_scale: f64,
}

pub fn compute(input: Input<'_>) -> anyhow::Result<Value> {
    let Studies { y, se, mu_sd, tau_scale } = Studies::deserialize(&*input)?;
    ensure!(y.len() == se.len(), "`y` and `se` differ in length");
    let is_ordinary = |scale: &f64| (1e-6..1e6).contains(scale);
    ensure!(se.iter().chain([&mu_sd, &tau_scale]).all(is_ordinary), "a scale is out of range");
    let estimates: Vec<Wald> = y.into_iter().zip(se).map(|(y, se)| Wald::normal(y, se)).collect();
    let fit = NormalNormal::fit(&estimates, mu_sd, tau_scale);
    let ([mean, sd], new) = (fit.mean_and_sd(), fit.new_trial());
    Ok(json!({
        "mu_mean": mean,
        "mu_sd": sd,
        "tau_median": fit.heterogeneity().estimate,
        "new_q025": new.lower,
        "new_median": new.estimate,
        "new_q975": new.upper,
    }))
}
