//! An R script with which a second statistician can check a design in rpact or gsDesign.

mod bounds;
mod power;

use equipoise_design::result::DesignResult;
use equipoise_design::single_arm::SingleArm;
use equipoise_design::{Basis, Design};
use itertools::Itertools;

/// The script for a design.
pub fn r_script(design: &Design) -> String {
    let body = match &design.basis {
        Basis::SingleArm(basis) => single_arm(basis, &design.result),
        Basis::TwoArm(plan) => {
            let endpoint = |(e, result)| {
                let script = bounds::Endpoint { plan, e, result };
                format!(
                    "\nendpoint <- {}\n{}{}",
                    quoted(&script.result.name),
                    script.bounds(),
                    script.power(&design.result)
                )
            };
            let endpoints: String =
                design.result.endpoints.iter().enumerate().map(endpoint).collect();
            format!("\nsuppressPackageStartupMessages(library(rpact))\n{endpoints}")
        }
    };
    [include_str!("checks.R"), &body, include_str!("verdict.R")].concat()
}

/// A string literal that is plain ASCII, so that no text can end it or depend on the locale.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ if c.is_control() => " ".to_owned(),
        _ => format!("\\U{{{:x}}}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// A number to ten digits; `NA` if it is not finite.
fn number(value: f64) -> String {
    match format!("{value:.9e}").parse::<f64>() {
        Ok(value) if value.is_finite() && (value == 0.0 || value.abs() > 1e-6) => value.to_string(),
        Ok(value) if value.is_finite() => format!("{value:e}"),
        _ => "NA".to_owned(),
    }
}

/// A vector, over as many lines as it needs.
fn vector(values: impl IntoIterator<Item = f64>) -> String {
    let values = values.into_iter().map(number).collect_vec();
    match values.as_slice() {
        [only] => only.clone(),
        _ => format!("c({})", values.chunks(6).map(|line| line.join(", ")).join(",\n    ")),
    }
}

/// A call with one named argument a line.
fn call(function: &str, arguments: &[(&str, String)]) -> String {
    format!(
        "{function}(\n{}\n)",
        arguments.iter().map(|(name, value)| format!("  {name} = {value}")).join(",\n")
    )
}

/// A comparison of one of our figures with the peer's.
fn check(what: &str, ours: &str, peer: &str, tolerance: f64) -> String {
    format!("check(paste(endpoint, \"{what}\"), {ours}, {peer}, {})\n", number(tolerance))
}

fn not_checked(what: &str) -> String {
    format!("not_checked(paste(endpoint, \"{what}\"))\n")
}

/// Exact binomial sums need nothing beyond R itself.
fn single_arm(design: &SingleArm, result: &DesignResult) -> String {
    let (n1, r1) =
        design.stages.first.map_or((0, -1), |stage| (stage.patients, stage.stop_at_most as i64));
    let mut script = format!(
        "\nendpoint <- {}\n# Stop with r1 or fewer responses of n1; declare activity with \
         `needed` or more of n.\nn1 <- {n1}; r1 <- {r1}; n <- {}; needed <- {}\nactive <- \
         function(p) {{\n  first <- (r1 + 1):n1\n  sum(dbinom(first, n1, p) * pbinom(needed - \
         first - 1, n - n1, p, lower.tail = FALSE))\n}}\n",
        quoted(&design.name),
        design.stages.patients,
        design.stages.min_responses
    );
    if let Some(chosen) = result.single_arm.as_ref().map(|rules| &rules.chosen) {
        let (null, rate) = (number(design.null), number(design.rate));
        script += &check(
            "type I error",
            &number(chosen.type_one_error),
            &format!("active({null})"),
            1e-8,
        );
        script += &check("power", &number(chosen.power), &format!("active({rate})"), 1e-8);
        script += &check(
            "mean patients",
            &number(chosen.expected_patients_under_null),
            &format!("n - (n - n1) * pbinom(r1, n1, {null})"),
            1e-6,
        );
    }
    script
}
