//! Every curve of a figure rebuilt, and set beside what was published.

use crate::interval::Interval;
use crate::limits;
use crate::patients::Median;
use crate::read::{Figure, Label};
use crate::rebuild::{Published, Rebuilt, Scale, rebuild};
use equipoise_table::{Cell, write_csv};
use equipoise_trial::{Problem, name_key};
use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

/// Patients rebuilt from published curves. Times are in the curves' own unit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Reconstruction {
    pub panels: Vec<Panel>,
    /// How the files were read.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// The curves that share a pair of axes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Panel {
    /// As in the input; `A` if that has no panels.
    pub name: String,
    pub arms: Vec<RebuiltArm>,
    /// Each other arm against the control.
    pub hazard_ratios: Vec<ArmComparison>,
}

/// One curve's patients.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RebuiltArm {
    pub name: String,
    pub patients: usize,
    /// Whether that number was not given, but inferred from the curve.
    pub patients_inferred: bool,
    pub events: usize,
    /// The total of events that was given, if any.
    pub published_events: Option<u32>,
    /// The censoring marks that were given.
    pub marks: usize,
    pub median: Median,
    /// The first traced time at which the curve is at or below a half.
    pub traced_median: Option<f64>,
    pub at_risk: Vec<AtRiskCheck>,
    /// How the heights were read.
    pub scale: Scale,
    /// The root mean square of the gaps in survival between the trace and the rebuilt curve.
    pub typical_gap: f64,
    pub largest_gap: f64,
    /// What was mended in the trace.
    pub repairs: Vec<String>,
    #[serde(skip)]
    pub rebuilt: Rebuilt,
}

/// A published number at risk, and the rebuilt patients' own.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct AtRiskCheck {
    pub time: f64,
    pub published: u32,
    pub rebuilt: usize,
}

/// Cox's hazard ratio, with Efron's ties and no strata.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ArmComparison {
    pub arm: String,
    pub control: String,
    /// `null` if it is not finite.
    pub estimate: Option<f64>,
    /// The 95% limits; `null` too if a number of patients was only inferred.
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl RebuiltArm {
    fn new(label: &Label, published: &Published) -> Result<Self, Problem> {
        let rebuilt = rebuild(published).map_err(|problem| {
            let arm =
                label.arm.as_ref().map_or(String::new(), |_| format!(", curve {}", label.shown()));
            let files = [&label.file].into_iter().chain(&label.at_risk_file).join(" with ");
            Problem { cause: format!("{files}{arm}: {}", problem.cause), ..problem }
        })?;
        let patients = &rebuilt.patients;
        let at_risk = published.counts.iter().map(|count| AtRiskCheck {
            time: count.time,
            published: count.at_risk,
            rebuilt: patients.at_risk(count.time),
        });
        Ok(Self {
            name: label.name(),
            patients: patients.len(),
            patients_inferred: rebuilt.size_inferred,
            events: patients.events(),
            published_events: published.total_events,
            marks: published.marks.len(),
            median: patients.median(),
            traced_median: rebuilt.traced_median,
            at_risk: at_risk.collect(),
            scale: rebuilt.scale,
            typical_gap: rebuilt.gaps[0],
            largest_gap: rebuilt.gaps[1],
            repairs: rebuilt.repairs.clone(),
            rebuilt,
        })
    }

    fn against(&self, control: &Self) -> ArmComparison {
        let ratio = self
            .rebuilt
            .patients
            .log_hazard_ratio(&control.rebuilt.patients)
            .map(Interval::of_ratio);
        let limits = ratio.filter(|_| !self.patients_inferred && !control.patients_inferred);
        ArmComparison {
            arm: self.name.clone(),
            control: control.name.clone(),
            estimate: ratio.map(|ratio| ratio.estimate),
            lower: limits.map(|ratio| ratio.lower),
            upper: limits.map(|ratio| ratio.upper),
        }
    }
}

/// Rebuilds every curve. A panel's control is the arm named `control`, or else its last.
pub fn reconstruct(figure: &Figure, control: Option<&str>) -> Result<Reconstruction, Problem> {
    let mut notes = Vec::new();
    let curves = figure.gather(&mut notes)?;
    let result = of_curves(&curves, control)?;
    let scales = result.panels.iter().flat_map(|panel| &panel.arms).map(|arm| arm.scale).dedup();
    notes.extend(scales.filter_map(|scale| {
        let unit = match scale {
            Scale::Incidence => "from 0 to 1",
            Scale::IncidencePercent => "in percent",
            Scale::Survival | Scale::SurvivalPercent => return None,
        };
        Some(format!("Rising heights are read as the share who have had the event, {unit}."))
    }));
    Ok(Reconstruction { notes, ..result })
}

/// The same, for curves that are already read.
pub fn of_curves(
    curves: &[(Label, Published)],
    control: Option<&str>,
) -> Result<Reconstruction, Problem> {
    let mut result = Reconstruction { panels: Vec::new(), notes: Vec::new(), warnings: Vec::new() };
    let patients = curves
        .iter()
        .filter_map(|curve| curve.1.counts.first())
        .map(|count| count.at_risk as usize);
    limits::at_most(patients.sum(), limits::ALL_PATIENTS, "patients")?;
    let arms: Vec<_> =
        curves.par_iter().map(|(label, curve)| RebuiltArm::new(label, curve)).collect();
    for ((label, _), arm) in curves.iter().zip(arms) {
        let (arm, name) = (arm?, label.panel.as_deref().unwrap_or("A"));
        let said = arm.rebuilt.warnings.iter().chain(&arm.repairs);
        result.warnings.extend(said.map(|warning| format!("Curve {}: {warning}", label.shown())));
        match result.panels.iter_mut().find(|panel| name_key(&panel.name) == name_key(name)) {
            Some(panel) => panel.arms.push(arm),
            None => result.panels.push(Panel {
                name: name.to_owned(),
                arms: vec![arm],
                hazard_ratios: Vec::new(),
            }),
        }
    }
    let is_control =
        |arm: &RebuiltArm| control.is_some_and(|name| name_key(name) == name_key(&arm.name));
    let arms = || result.panels.iter().flat_map(|panel| &panel.arms);
    if let Some(name) = control.filter(|_| !arms().any(is_control)) {
        let names = arms().map(|arm| arm.name.as_str()).unique().collect_vec();
        return Err(Problem::unknown("arm", name, &names).at("--control"));
    }
    for Panel { arms, hazard_ratios, .. } in &mut result.panels {
        let control = arms.iter().position(is_control).unwrap_or(arms.len() - 1);
        *hazard_ratios = (0..arms.len())
            .filter(|&i| i != control)
            .map(|i| arms[i].against(&arms[control]))
            .collect();
    }
    Ok(result)
}

impl Reconstruction {
    /// The patients as CSV: `panel,arm,time,event`.
    pub fn patients_csv(&self) -> std::io::Result<Vec<u8>> {
        let arms =
            self.panels.iter().flat_map(|panel| panel.arms.iter().map(move |arm| (panel, arm)));
        let rows = arms.flat_map(|(panel, arm)| {
            arm.rebuilt.patients.iter().map(|patient| {
                let [time, event] = [patient.time, f64::from(patient.event)].map(Cell::Number);
                [Cell::Text(&panel.name), Cell::Text(&arm.name), time, event]
            })
        });
        write_csv(["panel", "arm", "time", "event"], rows)
    }
}
