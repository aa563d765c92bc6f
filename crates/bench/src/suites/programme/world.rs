//! The five worlds, and their patients.

use crate::suites::analysis::patients::{COVARIATES, HORIZON, Patient};
use equipoise_estimators::Ending;
use equipoise_numerics::odds::expit;
use equipoise_numerics::random::Random;
use equipoise_table::Columns;
use serde::{Deserialize, Serialize};

/// These patients' hazard over that of the analysis suite's, which gives a risk of about 36%.
const SICKER: f64 = 1.5;
const DROPOUT: f64 = 0.0001;
/// The words for each [`Ending`].
pub const STATUSES: [&str; 3] = ["Censored", "Event", "Other death"];

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    ClearWinner,
    /// The best drug is given to the sickest, and an inert one to the fittest.
    ReversedRanking,
    /// The most effective drug does harm, which the extract hides by confounding or by silence.
    HiddenHarm,
    NothingWorks,
    /// A benefit in the extract is smaller in phase 2, and gone in phase 3 and after.
    FadingSignal,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Drug {
    /// Its hazard ratio in the extract, and in each phase. The last holds once it is in use.
    pub ratios: [f64; 4],
    /// What it adds to the risk of harm in the extract, and in truth.
    pub excess: [f64; 2],
    /// The log odds of being given it, for one unit of log hazard.
    pub tilt: f64,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct World {
    pub kind: Kind,
    pub drugs: [Drug; 3],
    /// An unrecorded frailty bears on both the treatment and the event.
    pub has_hidden_confounder: bool,
}

pub struct Row {
    /// 0 is the control.
    pub treatment: u32,
    pub covariates: [f64; 5],
    pub time: f64,
    pub ending: Ending,
    pub is_harmed: bool,
}

fn drug(ratio: f64, excess: f64, tilt: f64) -> Drug {
    Drug { ratios: [ratio; 4], excess: [excess; 2], tilt }
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::ClearWinner,
        Self::ReversedRanking,
        Self::HiddenHarm,
        Self::NothingWorks,
        Self::FadingSignal,
    ];
}

/// The log hazard over the usual one.
fn severity(patient: &Patient) -> f64 {
    (patient.hazard() / 0.0008).ln()
}

fn other_death(patient: &Patient) -> f64 {
    0.00012 * (0.6 * patient.age).exp()
}

impl World {
    /// Two of the worlds have a `variant`: harm that only a trial shows, and a hidden confounder.
    pub fn draw(kind: Kind, variant: bool, random: &mut Random) -> Self {
        let mut any = |least, most| random.between(least, most);
        let (strong, slight) = (any(0.52, 0.6), any(0.0, 0.012));
        let (weak, inert) =
            (drug(any(0.85, 0.97), any(0.0, 0.02), any(-0.2, 0.2)), any(0.98, 1.03));
        let drugs = match kind {
            Kind::ClearWinner => {
                [drug(strong, slight, any(-0.15, 0.15)), weak, drug(inert, slight, any(-0.1, 0.3))]
            }
            Kind::ReversedRanking => {
                [drug(strong, slight, any(0.5, 0.7)), weak, drug(inert, slight, any(-0.7, -0.5))]
            }
            Kind::HiddenHarm => {
                let (harm, tilt) = (any(0.09, 0.12), any(-0.7, -0.5));
                let harmful = Drug {
                    excess: [if variant { slight } else { harm }, harm],
                    ..drug(strong - 0.1, harm, tilt)
                };
                [harmful, drug(strong + 0.02, slight, any(0.0, 0.3)), weak]
            }
            Kind::NothingWorks => [
                drug(inert, slight, any(-0.7, -0.5)),
                drug(1.0, any(0.0, 0.04), 0.0),
                drug(any(1.0, 1.1), slight, 0.3),
            ],
            Kind::FadingSignal => {
                let early = strong.powf(any(0.2, 0.9));
                [
                    Drug {
                        ratios: [strong + 0.05, early, early, inert],
                        ..drug(1.0, slight, any(-0.2, 0.2))
                    },
                    weak,
                    drug(inert, slight, 0.2),
                ]
            }
        };
        let order = random.shuffled(0..3);
        Self {
            kind,
            drugs: [0, 1, 2].map(|at| drugs[order[at]]),
            has_hidden_confounder: kind == Kind::NothingWorks && variant,
        }
    }

    /// `stage` is 0 for the extract, or a phase.
    fn row(
        &self,
        patient: &Patient,
        frailty: f64,
        treatment: u32,
        stage: usize,
        random: &mut Random,
    ) -> Row {
        let own =
            (treatment as usize).checked_sub(1).map_or(drug(1.0, 0.0, 0.0), |at| self.drugs[at]);
        let endings = [
            (HORIZON.min(random.exponential() / DROPOUT), Ending::Censored),
            (
                patient.luck / (SICKER * patient.hazard() * own.ratios[stage] * frailty.exp()),
                Ending::Event,
            ),
            (random.exponential() / other_death(patient), Ending::Competing),
        ];
        let (time, ending) =
            endings.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(endings[0]);
        let is_harmed = random.chance(expit(-3.1 + severity(patient)) + own.excess[stage.min(1)]);
        Row {
            treatment,
            covariates: patient.covariates(),
            time: time.ceil().max(1.0),
            ending,
            is_harmed,
        }
    }

    pub fn extract(&self, patients: usize, random: &mut Random) -> Vec<Row> {
        let row = || {
            let (patient, frailty) = (
                Patient::draw(random),
                0.6 * random.normal() * f64::from(self.has_hidden_confounder),
            );
            let [a, b, c] =
                self.drugs.map(|own| 0.7 * (own.tilt * (severity(&patient) + 1.5 * frailty)).exp());
            let drawn = random.uniform() * (1.0 + a + b + c);
            let treatment =
                [1.0, 1.0 + a, 1.0 + a + b].iter().filter(|&&edge| drawn > edge).count();
            self.row(&patient, frailty, treatment as u32, 0, random)
        };
        std::iter::repeat_with(row).take(patients).collect()
    }

    /// A trial of the candidate at `at`, with so many treated for each control.
    pub fn trial(
        &self,
        at: usize,
        phase: usize,
        patients: usize,
        allocation: f64,
        random: &mut Random,
    ) -> Vec<Row> {
        let treated_of = |count: usize| (count as f64 * allocation / (1.0 + allocation)).round();
        let row = |count: usize| {
            let treatment = (at as u32 + 1) * u32::from(treated_of(count + 1) > treated_of(count));
            self.row(&Patient::draw(random), 0.0, treatment, phase, random)
        };
        (0..patients).map(row).collect()
    }

    /// Each drug's benefit and excess of harm at a stage, over so many patients with no hidden frailty.
    pub fn truth(&self, stage: usize, patients: usize, random: &mut Random) -> [[f64; 2]; 3] {
        let mut benefits = [0.0; 3];
        for patient in std::iter::repeat_with(|| Patient::draw(random)).take(patients) {
            let risk = |ratio: f64| {
                let (own, other) = (SICKER * patient.hazard() * ratio, other_death(&patient));
                own / (own + other) * -(-(own + other) * HORIZON).exp_m1()
            };
            benefits = [0, 1, 2].map(|at| {
                benefits[at] + (risk(1.0) - risk(self.drugs[at].ratios[stage])) / patients as f64
            });
        }
        [0, 1, 2].map(|at| [benefits[at], self.drugs[at].excess[stage.min(1)]])
    }
}

/// `names` has the control first. A phase that does not judge efficacy does not record it.
pub fn table(rows: &[Row], names: &[&str; 4], has_efficacy: bool) -> Columns {
    let table =
        Columns::default().texts("USUBJID", (1..=rows.len()).map(|own| format!("P{own:05}")));
    let table = table.texts("TREATMENT", rows.iter().map(|own| names[own.treatment as usize]));
    let table = COVARIATES.iter().enumerate().fold(table, |table, (at, name)| {
        table.numbers(name, rows.iter().map(|own| own.covariates[at]))
    });
    let table = table.numbers("SERIOUS", rows.iter().map(|own| own.is_harmed));
    match has_efficacy {
        true => table
            .numbers("DAYS", rows.iter().map(|own| own.time))
            .texts("STATUS", rows.iter().map(|own| STATUSES[own.ending as usize])),
        false => table,
    }
}
