//! The cases of survival curves, log-rank tests and the Cox model.

use super::got::{ARMS, Got, LEVEL};
use super::prepared::Prepared;
use anyhow::{Context, Result, bail};
use equipoise_analysis::{MAX_COMBO, standardised_risks, weights};
use equipoise_estimators::Wald;
use equipoise_estimators::cox::{self, ChiSquare, Clock, Ties};
use equipoise_estimators::kaplan_meier::{Estimate, Transform};
use equipoise_estimators::log_rank::Scores;
use serde_json::Value;

fn horizon(options: &Value) -> Result<f64> {
    options["tau"].as_f64().context("the case has no tau")
}

pub fn kaplan_meier(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let transform = match options["conf_type"].as_str().unwrap_or("log") {
        "log" => Transform::Log,
        "log-log" => Transform::LogLog,
        "plain" => Transform::Plain,
        other => bail!("unknown conf_type {other}"),
    };
    let times = case.cohort.times()?;
    for ((arm, curve), rows) in ARMS.iter().zip(case.cohort.curves()?).zip(case.cohort.arms()) {
        got.set(format!("{arm}.n"), rows.len());
        got.set(format!("{arm}.events"), rows.iter().filter(|&&row| times.event[row]).count());
        for (name, share) in [("q25", 0.25), ("median", 0.5), ("q75", 0.75)] {
            let (key, quantile) =
                (format!("{arm}.{name}"), curve.quantile(share, transform, LEVEL));
            got.limits(&key, [quantile.lower, quantile.upper]).set(key, quantile.time);
        }
        for time in options["times"].as_array().into_iter().flatten().filter_map(Value::as_f64) {
            let (at, key) = (curve.at(time), |name: &str| format!("{arm}.{name}@{time}"));
            let limits = at.limits(transform, LEVEL);
            got.set(key("surv"), at.value).set(key("se"), limits.map(|_| at.variance.sqrt()));
            got.set(key("lower"), limits.map(|own| own[0]))
                .set(key("upper"), limits.map(|own| own[1]));
            got.set(key("at_risk"), rows.iter().filter(|&&row| times.time[row] >= time).count());
        }
    }
    Ok(())
}

fn scores(case: &Prepared, exponents: &[(f64, f64)]) -> Result<Scores> {
    let strata = case.cohort.observations(true)?;
    Ok(Scores::of(&strata.iter().map(Vec::as_slice).collect::<Vec<_>>(), &weights(exponents), 1.0))
}

/// The cases keep R's sign, in which a negative z favours treatment.
pub fn log_rank(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let [rho, gamma] = ["rho", "gamma"].map(|key| options[key].as_f64().unwrap_or(0.0));
    let score = scores(case, &[(rho, gamma)])?.each().next().unwrap_or_default();
    let z = score.z().context("the data hold no comparison")?;
    let observed = case.cohort.arms()[1]
        .iter()
        .filter(|&&row| case.cause[row] == equipoise_estimators::Ending::Event)
        .count();
    got.set("z", -z)
        .set("chisq", z * z)
        .set("p", Wald::normal(z, 1.0).p())
        .set("variance", score.variance);
    got.set("observed_treated", observed).set("expected_treated", observed as f64 + score.value);
    Ok(())
}

pub fn max_combo(case: &Prepared, _: &Value, got: &mut Got) -> Result<()> {
    let scores = scores(case, &MAX_COMBO)?;
    let names = MAX_COMBO.map(|(rho, gamma)| format!("fh{rho}{gamma}"));
    for ((name, score), row) in names.iter().zip(scores.each()).zip(scores.correlation()) {
        got.set(format!("z.{name}"), score.z().map(|z| -z));
        for (other, correlation) in names.iter().zip(row).filter(|pair| pair.0 > name) {
            got.set(format!("corr.{name}.{other}"), correlation);
        }
    }
    let test = scores.max_combo().context("the data hold no comparison")?;
    got.set("maxcombo_p_two_sided", test.p_value).set("maxcombo_p_one_sided", test.p_one_sided);
    Ok(())
}

fn two_arms(key: &str, arms: [Estimate; 2], got: &mut Got) {
    got.by_arm(key, arms.map(|arm| arm.value)).by_arm("se", arms.map(|arm| arm.variance.sqrt()));
    got.wald("difference", equipoise_estimators::kaplan_meier::difference(arms));
}

pub fn restricted_mean(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let horizon = horizon(options)?;
    let means = case.cohort.curves()?.map(|curve| curve.restricted_mean(horizon));
    two_arms("rmst", means, got);
    let ratio = equipoise_estimators::kaplan_meier::log_ratio(means);
    got.set("ratio", ratio.estimate.exp()).limits("ratio", ratio.interval(LEVEL).map(f64::exp));
    Ok(())
}

pub fn milestone_risk(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let horizon = horizon(options)?;
    let risks = case.cohort.curves()?.map(|curve| curve.risk(horizon));
    two_arms("risk", risks, got);
    // Greenwood's variance is undefined once a curve has reached zero.
    for (arm, _) in ARMS.iter().zip(risks).filter(|pair| pair.1.value == 1.0) {
        let none = None::<f64>;
        got.set(format!("{arm}.se"), none).set("difference_se", none).set("difference_p", none);
        got.limits("difference", [none; 2]);
    }
    Ok(())
}

fn fit(case: &Prepared, options: &Value) -> Result<(cox::Fit, equipoise_estimators::Covariates)> {
    let ties = if options["ties"] == "breslow" { Ties::Breslow } else { Ties::Efron };
    let terms = case.cohort.arm_and(case.covariates.clone());
    Ok((cox::fit(case.cohort.follow_up(true)?, &terms, ties)?, terms))
}

pub fn cox_model(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let (fit, terms) = fit(case, options)?;
    let wald = |column: usize| match case.cluster.is_empty() {
        true => fit.coefficient(column),
        false => fit.robust_coefficient(column, &case.cluster),
    };
    for (j, column) in terms.columns().enumerate() {
        got.set(format!("coef.{}", column.name), wald(j).ok().map(|wald| wald.estimate));
        got.set(format!("se.{}", column.name), wald(j).ok().map(|wald| wald.se));
    }
    got.set("events", case.cohort.times()?.event.iter().filter(|&&event| event).count());
    got.wald("log_hr", wald(0)?).set("hr", wald(0)?.estimate.exp());
    got.set("log_hr_se_model_based", fit.coefficient(0)?.se)
        .set("score_chisq", fit.score_test.statistic);
    got.set("loglik_null", fit.loglik[0]).set("loglik", fit.loglik[1]);
    Ok(())
}

pub fn hazards_test(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let clock = match options["transform"].as_str().unwrap_or("km") {
        "km" => Clock::KaplanMeier,
        "rank" => Clock::Rank,
        "identity" => Clock::Identity,
        "log" => Clock::Log,
        other => bail!("unknown transform {other}"),
    };
    let (fit, terms) = fit(case, options)?;
    let test = fit.test_hazards(clock)?;
    let names = terms.terms.iter().map(|term| term.name.as_str());
    for (name, own @ ChiSquare { statistic, df }) in
        names.zip(test.terms).chain([("GLOBAL", test.global)])
    {
        got.set(format!("chisq.{name}"), statistic)
            .set(format!("df.{name}"), df)
            .set(format!("p.{name}"), own.p());
    }
    Ok(())
}

pub fn standardised_risk(case: &Prepared, options: &Value, got: &mut Got) -> Result<()> {
    let risks = standardised_risks(&case.cohort, horizon(options)?)?;
    got.by_arm("risk", risks).set("difference", risks[1] - risks[0]);
    Ok(())
}
