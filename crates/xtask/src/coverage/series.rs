//! A series of the `analysis` suite as `analyze` is given it, and its true effect.

use equipoise_bench::suites::analysis::patients::{COVARIATES, HORIZON};
use equipoise_bench::suites::analysis::series::{OBESE, Row, Scenario, Series::*};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use serde_json::{Value, json};

/// The mean, over `patients` patients, of their difference between the arms.
pub fn truth(scenario: Scenario, patients: usize) -> f64 {
    let outcome = |time: f64| {
        if scenario.series == TiedDropout { time.min(HORIZON) } else { f64::from(time <= HORIZON) }
    };
    let random = &mut Random::new(0, 0);
    let effects =
        scenario.population(random).map(|own| outcome(own.event[1]) - outcome(own.event[0]));
    effects.take(patients).sum::<f64>() / patients as f64
}

/// The lines of a CSV file.
pub fn lines(rows: &[Row]) -> Vec<String> {
    let line = |(id, own): (usize, &Row)| {
        let Row { time, site, entry, switch, .. } = own;
        let flags =
            [own.treated, own.event, own.adherent, own.older].map(u8::from).iter().join(",");
        let (verdict, covariates) =
            (own.verdict.map(u8::from).iter().join(""), own.covariates.iter().join(","));
        format!("{id},{flags},{time:.4},{site},{entry},{switch},{verdict},{covariates}")
    };
    let header = format!(
        "id,arm,event,adherent,older,days,unit,entered,crossed,verdict,{}",
        COVARIATES.join(",")
    );
    [header].into_iter().chain(rows.iter().enumerate().map(line)).collect()
}

/// What an analyst who has read the protocol would ask for. No request names a method.
pub fn request(scenario: Scenario) -> Value {
    let mut request = json!({
        "arm": "arm", "control": "0", "time": "days", "event": "event",
        "covariates": COVARIATES, "estimand": "risk-difference", "horizon": HORIZON,
    });
    let design = match scenario.series {
        ChangingEffect | PragmaticDropout { recorded: true } | InterimLooks => json!({}),
        TiedDropout => json!({ "estimand": "rmst-difference" }),
        Nonadherence => json!({ "where": ["adherent=1"] }),
        PragmaticDropout { recorded: false } => json!({ "informative_dropout": true }),
        CurvedPrognosis => {
            let obese = [format!("BMI>={OBESE}")];
            json!({ "estimand": "standardised-risk-difference", "reference_where": obese })
        }
        Misclassified { .. } => {
            json!({ "adjudicated": "verdict", "validation_strata": ["older"] })
        }
        Clusters => json!({ "cluster": "unit" }),
        SteppedWedge => json!({ "cluster": "unit", "entry": "entered", "switch": "crossed" }),
    };
    for (key, value) in design.as_object().into_iter().flatten() {
        request[key] = value.clone();
    }
    request
}

/// How the label of the default analysis starts, among the sensitivity analyses. Where that
/// analysis is the one chosen, it has no label of its own.
pub fn default_label(scenario: Scenario) -> &'static str {
    match scenario.series {
        ChangingEffect => "If hazards were proportional",
        TiedDropout | PragmaticDropout { recorded: true } | Clusters => "Without censoring weights",
        Nonadherence => "With adherent",
        PragmaticDropout { recorded: false } => "If dropout told nothing",
        CurvedPrognosis => "With the covariates in a linear model",
        Misclassified { .. } => "On the routine outcomes",
        SteppedWedge => "Ignoring the calendar",
        InterimLooks => "Ignoring the interim looks",
    }
}
