//! The kinds of case: each one's name, its method in words, and how it is computed.

mod design;
mod dose;
mod meta_normal;
mod patients;

use crate::{Case, Product};
use anyhow::{Context, Result, ensure};
use dose::{conduct, simulation, tables};
use patients::{fitted, regression, survival};
use serde_json::Value;

/// A case's input, with the program to which it is put.
#[derive(Clone, Copy)]
struct Input<'a> {
    case: &'a Case,
    product: &'a dyn Product,
}

impl std::ops::Deref for Input<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.case.input
    }
}

type Compute = fn(Input<'_>) -> Result<Value>;

#[rustfmt::skip]
const KINDS: &[(&str, &str, Compute)] = &[
    ("gs_design", "Group sequential bounds, inflation and power", design::gs_design),
    ("gs_update", "Bounds at the observed events", design::gs_update),
    ("survival_schoenfeld", "Survival size, by Schoenfeld", |own| design::survival(own, "schoenfeld")),
    ("survival_lachin_foulkes", "Survival size, by Lachin and Foulkes", |own| design::survival(own, "lachin-foulkes")),
    ("expected_events", "Expected events under a delayed effect", design::expected_events),
    ("binary", "Size for two proportions", design::binary),
    ("continuous_t", "Size for the t test", design::continuous),
    ("counts", "Size for counts", design::counts),
    ("simon", "Simon's optimal and minimax designs", design::simon),
    ("conditional_power", "Conditional power", design::conditional_power),
    ("stagewise_inference", "Stagewise inference and repeated intervals", design::stagewise_inference),
    ("assurance", "Assurance", design::assurance),
    ("survival_simulation", "Simulated power of a survival trial", design::survival_simulation),

    ("three_plus_three_exact", "3+3: exact operating characteristics", |own| simulation::exact("3+3", own)),
    ("boin_boundary", "BOIN: boundaries and table", tables::boin),
    ("boin_select_mtd", "BOIN: the selected dose", conduct::boin_select),
    ("boin_oc", "BOIN: simulated operating characteristics", |own| simulation::simulated("boin", own)),
    ("boin_oc_exact", "BOIN: exact operating characteristics", |own| simulation::exact("boin", own)),
    ("keyboard_boundary", "Keyboard: table", tables::keyboard),
    ("keyboard_oc", "Keyboard: simulated operating characteristics", |own| simulation::simulated("keyboard", own)),
    ("mtpi_table", "mTPI: table", |own| tables::mtpi("mtpi", own)),
    ("mtpi2_table", "mTPI-2: table", |own| tables::mtpi("mtpi-2", own)),
    ("crm_skeleton", "CRM: skeleton", tables::skeleton),
    ("crm_posterior", "CRM: posterior", conduct::crm),
    ("crm_oc", "CRM: simulated operating characteristics", simulation::crm),
    ("tite_crm_posterior", "TITE-CRM: posterior", conduct::tite_crm),
    ("blrm_posterior", "BLRM: posterior", conduct::blrm),
    ("tite_boin_stft_table", "TITE-BOIN: table", tables::tite_boin),
    ("tite_boin_next", "TITE-BOIN: the next dose", conduct::tite_boin),
    ("tite_boin_oc", "TITE-BOIN: simulated operating characteristics", simulation::tite_boin),
    ("gboin_oc", "gBOIN: simulated operating characteristics", simulation::gboin),
    ("boin_comb_next", "BOIN Comb: the next pair", conduct::combination_next),
    ("boin_comb_select", "BOIN Comb: the selected pair", conduct::combination_select),
    ("boin_comb_oc", "BOIN Comb: simulated operating characteristics", simulation::combination),
    ("boin_et_boundary", "BOIN-ET: boundaries", tables::boin_et),
    ("boin12_next", "BOIN12: the next dose", conduct::boin12),
    ("efftox_contour", "EffTox: contour", tables::contour),
    ("efftox_posterior", "EffTox: posterior", conduct::efftox),

    ("km", "Kaplan-Meier curves and quantiles", |own| fitted(own, survival::kaplan_meier)),
    ("logrank", "Log-rank tests, stratified and weighted", |own| fitted(own, survival::log_rank)),
    ("maxcombo", "MaxCombo", |own| fitted(own, survival::max_combo)),
    ("rmst", "Restricted mean survival time", |own| fitted(own, survival::restricted_mean)),
    ("milestone_risk", "Risk at a milestone", |own| fitted(own, survival::milestone_risk)),
    ("cox", "Cox model", |own| fitted(own, survival::cox_model)),
    ("cox_zph", "Test of proportional hazards", |own| fitted(own, survival::hazards_test)),
    ("cox_standardised_risk", "Risk standardised by a Cox model", |own| fitted(own, survival::standardised_risk)),
    ("competing_risks", "Cumulative incidence, Gray's test, and Fine and Gray", |own| fitted(own, regression::competing)),
    ("two_proportions", "Two proportions", |own| fitted(own, regression::two_proportions)),
    ("cmh", "Cochran-Mantel-Haenszel", |own| fitted(own, regression::cmh)),
    ("logistic_standardised", "Standardised logistic regression", |own| fitted(own, regression::logistic_standardised)),
    ("ancova", "ANCOVA", |own| fitted(own, regression::ancova)),
    ("mmrm", "Mixed model for repeated measures", |own| fitted(own, regression::repeated_measures)),
    ("negative_binomial", "Negative binomial regression", |own| fitted(own, regression::counts)),
    ("cluster_robust_ols", "Cluster-robust least squares", |own| fitted(own, regression::cluster_robust_ols)),
    ("gee", "Generalised estimating equations", |own| fitted(own, regression::estimating_equations)),
    ("iptw_aipw", "Propensity weights, plain and augmented", |own| fitted(own, regression::iptw_aipw)),
    ("analyze", "Whole analyses: weights, splines, wedges, bounds and looks", patients::analyze),

    ("meta_normal", "Normal-normal hierarchical model", meta_normal::compute),
];

/// The name of each kind.
pub fn kind_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.0)
}

/// A kind's method, in words.
pub fn method(kind: &str) -> &'static str {
    KINDS.iter().find(|own| own.0 == kind).map_or("Unknown", |own| own.1)
}

/// What the program gives for a case, under the keys of its expected values.
pub fn compute(case: &Case, product: &dyn Product) -> Result<Value> {
    let kind = KINDS.iter().find(|own| own.0 == case.kind);
    let (.., compute) = kind.with_context(|| format!("unknown kind `{}`", case.kind))?;
    ensure!(case.input.is_object(), "its input is no object");
    compute(Input { case, product })
}
