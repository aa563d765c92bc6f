//! The cases of regression models, proportions, propensity scores and competing risks.

use super::got::{Got, LEVEL};
use super::prepared::{Prepared, texts};
use anyhow::{Result, bail};
use equipoise_estimators::gee::{self, Correlation};
use equipoise_estimators::glm::Family;
use equipoise_estimators::negative_binomial::{self, Dispersion};
use equipoise_estimators::propensity::{Propensity, Target};
use equipoise_estimators::proportions::{self, Difference};
use equipoise_estimators::{clustered, competing_risks, linear, mmrm, standardised};
use equipoise_numerics::chi_square;
use serde_json::Value;

fn successes(case: &Prepared) -> Vec<bool> {
    case.outcome.iter().map(|&outcome| outcome == 1.0).collect()
}

fn family(options: &Value, default: Family) -> Result<Family> {
    Ok(match options["family"].as_str() {
        None => default,
        Some("binomial") => Family::Binomial,
        Some("poisson") => Family::Poisson,
        Some("gaussian") => Family::Gaussian,
        Some(other) => bail!("unknown family `{other}`"),
    })
}

pub fn logistic_standardised(case: &Prepared, _: &Value, got: &mut Got) -> Result<()> {
    let fit = standardised::logistic(&successes(case), &case.treated, &case.covariates)?;
    for (name, wald) in fit.model.names().iter().zip(fit.model.coefficients()) {
        got.set(format!("coef.{name}"), wald.estimate).set(format!("se.{name}"), wald.se);
    }
    got.wald("log_or", fit.conditional_log_odds_ratio)
        .by_arm("risk", fit.risks.map(|risk| risk.estimate))
        .set("difference", fit.difference.estimate)
        .set("difference_se_ye", fit.difference.se)
        .set("difference_se_delta_hc0", fit.difference_se_delta_hc0)
        .set("difference_se_delta_model", fit.difference_se_delta_model)
        .wald("marginal_log_rr", fit.log_risk_ratio)
        .wald("marginal_log_or", fit.marginal_log_odds_ratio);
    Ok(())
}

pub fn two_proportions(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let result = proportions::compare(&successes(case), &case.treated, LEVEL)?;
    let Difference { estimate, lower, upper } = result.difference;
    got.by_arm("events", result.table.events)
        .by_arm("n", result.table.patients)
        .set("difference", estimate)
        .limits("mn_rd", [lower, upper])
        .ratio("mn_rr", result.risk_ratio)
        .ratio("mn_or", result.odds_ratio)
        .set("mn_z", result.score_z(options["null"].as_f64().unwrap_or(0.0)))
        .limits("newcombe", result.newcombe)
        .set("fisher_p", result.fisher_p)
        .set("pearson_chisq", result.pearson_chi_square);
    Ok(())
}

pub fn cmh(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let result = proportions::stratified(&successes(case), &case.treated, &case.strata, LEVEL)?;
    let Difference { estimate, lower, upper } = result.difference;
    got.set("chisq", result.chi_square)
        .set("p", result.chi_square.map(|statistic| chi_square::tail(statistic, 1.0)))
        .ratio("mh_or", result.odds_ratio)
        .ratio("mh_rr", result.risk_ratio)
        .set("mh_rd", estimate)
        .limits("stratified_mn", [lower, upper])
        .set("mn_z", result.score_z(options["null"].as_f64().unwrap_or(0.0)));
    Ok(())
}

pub fn ancova(case: &Prepared, _: &Value, got: &mut Got) -> Result<()> {
    let fit = linear::ancova(&case.outcome, &case.treated, &case.covariates)?;
    got.wald("difference", fit.difference)
        .set("df", fit.difference.df)
        .set("sigma", fit.sigma)
        .set("se_hc0", fit.se_hc0)
        .set("se_hc1", fit.se_hc1)
        .set("se_hc3", fit.se_hc3)
        .by_arm("lsmean", fit.ls_means.map(|mean| mean.estimate))
        .by_arm("lsmean_se", fit.ls_means.map(|mean| mean.se));
    Ok(())
}

pub fn repeated_measures(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let by_visit = texts(&options["by_visit"]);
    let by_visit: Vec<&str> = by_visit.iter().map(String::as_str).collect();
    let visits =
        mmrm::Visits { subject: &case.subject, visit: &case.visit, names: &case.visit_names };
    let result = mmrm::compare(&case.outcome, &case.treated, &case.covariates, &by_visit, &visits)?;
    got.set("subjects", result.fit.subjects).set("reml_deviance", result.fit.reml_deviance);
    for (a, (name, at)) in case.visit_names.iter().zip(&result.visits).enumerate() {
        let mmrm::Contrast { satterthwaite, kenward_roger } = at.difference;
        got.wald(&format!("{name}.difference"), satterthwaite)
            .set(format!("{name}.df"), satterthwaite.df)
            .set(format!("{name}.difference_se_kenward_roger_linear"), kenward_roger.se)
            .by_arm(&format!("lsmean@{name}"), at.ls_means.map(|mean| mean.satterthwaite.estimate))
            .by_arm(&format!("lsmean_se@{name}"), at.ls_means.map(|mean| mean.satterthwaite.se));
        for b in 0..=a {
            got.set(format!("cov.{}.{}", a + 1, b + 1), result.fit.covariance[(a, b)]);
        }
    }
    Ok(())
}

fn exposure(case: &Prepared) -> Option<&[f64]> {
    Some(case.exposure.as_slice()).filter(|exposure| !exposure.is_empty())
}

pub fn counts(case: &Prepared, _: &Value, got: &mut Got) -> Result<()> {
    let fit =
        negative_binomial::fit(&case.outcome, &case.treated, &case.covariates, exposure(case))?;
    let theta = match fit.dispersion {
        Dispersion::Overdispersed { theta } => Some(theta),
        Dispersion::Poisson => None,
    };
    got.wald("log_rate_ratio", fit.log_rate_ratio)
        .set("rate_ratio", fit.log_rate_ratio.estimate.exp())
        .set("theta", theta)
        .set("loglik", fit.log_likelihood)
        .set("log_rate_ratio_se_observed_information", fit.se_observed_information)
        .set("poisson_log_rate_ratio", fit.poisson.estimate)
        .set("poisson_se_hc0", fit.poisson.se);
    Ok(())
}

pub fn cluster_robust_ols(case: &Prepared, _: &Value, got: &mut Got) -> Result<()> {
    let fit =
        clustered::least_squares(&case.outcome, &case.treated, &case.covariates, &case.cluster)?;
    got.set("clusters", fit.clusters)
        .set("difference", fit.difference.estimate)
        .set("se_ignoring_clusters", fit.se_ignoring_clusters)
        .set("se_cr0", fit.se_cr0)
        .set("se_cr1_stata", fit.se_cr1)
        .set("se_cr2", fit.difference.se)
        .set("df_cr2", fit.difference.df)
        .set("p_cr2", fit.difference.p())
        .set("se_jackknife", fit.se_jackknife);
    Ok(())
}

pub fn estimating_equations(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let correlation = match options["correlation"].as_str() {
        None | Some("independence") => Correlation::Independence,
        Some("exchangeable") => Correlation::Exchangeable,
        Some(other) => bail!("unknown correlation `{other}`"),
    };
    let family = family(options, Family::Binomial)?;
    let offset: Option<Vec<f64>> =
        exposure(case).map(|times| times.iter().map(|t| t.ln()).collect());
    let Prepared { outcome, treated, covariates, cluster, .. } = case;
    let fit =
        gee::fit(family, outcome, treated, covariates, offset.as_deref(), cluster, correlation)?;
    let effect = match family {
        Family::Binomial => "log_or",
        Family::Poisson => "log_rate_ratio",
        Family::Gaussian => "difference",
    };
    got.wald(effect, fit.effect)
        .set("se_mancl_derouen", fit.corrected.map(|corrected| corrected.se))
        .set("scale", fit.scale)
        .set("alpha", fit.alpha);
    Ok(())
}

pub fn iptw_aipw(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let propensity = Propensity::fit(&case.treated, &case.covariates)?;
    let inverse = propensity.weighted(&case.outcome, Target::Everyone)?;
    let overlap = propensity.weighted(&case.outcome, Target::Overlap)?.effect.difference;
    let augmented = propensity.augmented(&case.outcome, family(options, Family::Gaussian)?)?;
    let unadjusted = linear::ancova(&case.outcome, &case.treated, &Default::default())?;
    got.set("unadjusted", unadjusted.difference.estimate)
        .set("ps_min", propensity.scores().iter().copied().reduce(f64::min))
        .set("ps_max", propensity.scores().iter().copied().reduce(f64::max))
        .by_arm("ess", inverse.effective_sizes)
        .by_arm("iptw_mean", inverse.effect.means.map(|mean| mean.estimate))
        .set("iptw_ate", inverse.effect.difference.estimate)
        .set("iptw_se_weights_fixed", inverse.se_weights_fixed)
        .set("iptw_se_m_estimation", inverse.effect.difference.se)
        .set("overlap_ato", overlap.estimate)
        .set("overlap_se_m_estimation", overlap.se)
        .set("gcomp_ate", augmented.g_computation)
        .set("aipw_ate", augmented.textbook.estimate)
        .set("aipw_se_influence", augmented.textbook.se)
        .set("aipw_normalised_ate", augmented.normalised.difference.estimate)
        .set("aipw_normalised_se_m_estimation", augmented.normalised.difference.se);
    for balance in propensity.balance(Target::Everyone) {
        got.set(format!("smd_before.{}", balance.column), balance.before);
        got.set(format!("smd_after.{}", balance.column), balance.after);
    }
    Ok(())
}

pub fn competing(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let Prepared { time, cause, treated, covariates, .. } = case;
    let curves = competing_risks::cumulative_incidence(time, cause, treated)?;
    for when in options["times"].as_array().into_iter().flatten().filter_map(Value::as_f64) {
        let at = curves.each_ref().map(|curve| curve.at(when));
        got.by_arm(&format!("cif@{when}"), at.map(|at| at.value))
            .by_arm(&format!("se_infinitesimal_jackknife@{when}"), at.map(|at| at.se_jackknife))
            .by_arm(&format!("se_aalen@{when}"), at.map(|at| at.se_aalen));
    }
    let gray = competing_risks::gray_z(time, cause, treated)?.powi(2);
    let fit = competing_risks::fine_gray(time, cause, treated, covariates)?;
    got.set("gray_chisq", gray)
        .set("gray_p", chi_square::tail(gray, 1.0))
        .set("fine_gray_log_shr", fit.log_hazard_ratio.estimate)
        .set("fine_gray_se", fit.log_hazard_ratio.se);
    for (column, wald) in covariates.columns().zip(fit.covariates) {
        got.set(format!("coef.{}", column.name), wald.estimate);
        got.set(format!("se.{}", column.name), wald.se);
    }
    Ok(())
}
