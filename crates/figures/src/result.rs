//! What `evidence digitize` gives. Times are in each panel's own unit.

use crate::layout::Layout;
use equipoise_evidence::reconstruct;
use equipoise_table::{Cell, write_csv};
use schemars::JsonSchema;
use serde::Serialize;

/// The survival curves of a figure or a paper.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Digitised {
    pub panels: Vec<Panel>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub layout: Layout,
}

/// Where a panel's curves were read from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ReadFrom {
    /// The paths of a PDF, exactly.
    Paths,
    Pixels,
}

/// One pair of axes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Panel {
    /// A letter from A, in reading order.
    pub name: String,
    /// Its page in a PDF, from 1.
    pub page: Option<usize>,
    pub caption: Option<String>,
    /// The title of its upright axis.
    pub title: Option<String>,
    pub time_unit: Option<String>,
    pub read_from: ReadFrom,
    /// Whether the figure draws a rising incidence. The curves are survival all the same.
    pub rises: bool,
    /// From 0 to 1: a score of the checks that it passed, and no probability.
    pub confidence: f64,
    /// Whether it must be checked before it is used.
    pub flagged: bool,
    /// What lowered its confidence.
    pub doubts: Vec<String>,
    pub arms: Vec<Arm>,
    pub printed_hazard_ratio: Option<f64>,
    /// Its patients, and their hazard ratios against the last arm.
    pub rebuilt: Option<reconstruct::Panel>,
    /// Why there are no patients, if there are none.
    pub not_rebuilt: Option<String>,
    pub overlay: Overlay,
}

/// The picture of the curves over the original. Its measures are in pixels.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Overlay {
    #[serde(skip)]
    pub png: Vec<u8>,
    /// Its width and height.
    pub size: [u32; 2],
    /// Where the figure file's two `places` of each axis are.
    pub x: [f64; 2],
    pub y: [f64; 2],
}

/// One curve.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Arm {
    pub name: String,
    pub colour: String,
    /// Its patients, as printed.
    pub patients: Option<u32>,
    /// The first time at which the curve is at or below a half.
    pub median: Option<f64>,
    pub printed_median: Option<f64>,
    pub at_risk: Vec<AtRisk>,
    /// The times of its censoring marks, which are read from paths only.
    pub censored: Vec<f64>,
    #[serde(skip)]
    pub points: Vec<(f64, f64)>,
}

/// A printed number at risk.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct AtRisk {
    pub time: f64,
    pub n_risk: u32,
}

fn patients_csv(panels: &[Panel]) -> std::io::Result<Vec<u8>> {
    let panels = panels.iter().filter_map(|panel| panel.rebuilt.clone()).collect();
    reconstruct::Reconstruction { panels, notes: Vec::new(), warnings: Vec::new() }.patients_csv()
}

impl Panel {
    /// Its patients as CSV, if they were rebuilt.
    pub fn patients_csv(&self) -> Option<Vec<u8>> {
        patients_csv(std::slice::from_ref(self)).ok().filter(|_| self.rebuilt.is_some())
    }
}

impl Digitised {
    fn csv(&self, last: &str, rows: fn(&Arm) -> Vec<(f64, f64)>) -> std::io::Result<Vec<u8>> {
        let arms =
            self.panels.iter().flat_map(|panel| panel.arms.iter().map(move |arm| (panel, arm)));
        let rows = arms.flat_map(|(panel, arm)| {
            rows(arm).into_iter().map(|(time, value)| {
                [
                    Cell::Text(&panel.name),
                    Cell::Text(&arm.name),
                    Cell::Number(time),
                    Cell::Number(value),
                ]
            })
        });
        write_csv(["panel", "arm", "time", last], rows)
    }

    /// `curves.csv`, `at_risk.csv` and `patients.csv`.
    pub fn tables(&self) -> std::io::Result<[(&'static str, Vec<u8>); 3]> {
        Ok([
            ("curves.csv", self.csv("surv", |arm| arm.points.clone())?),
            (
                "at_risk.csv",
                self.csv("n_risk", |arm| {
                    arm.at_risk.iter().map(|own| (own.time, own.n_risk.into())).collect()
                })?,
            ),
            ("patients.csv", patients_csv(&self.panels)?),
        ])
    }
}
