//! Simulated patients of a cardiovascular trial, with their event times under both arms.

use equipoise_numerics::random::Random;

/// The horizon of every study, in days.
pub const HORIZON: f64 = 365.0;

pub const COVARIATES: [&str; 5] = ["AGE", "BMI", "HX_HTN", "HX_DM2", "HX_CKD"];

/// What is known at baseline, and the patient's own luck.
pub struct Patient {
    /// In standard deviations.
    pub age: f64,
    pub bmi: f64,
    history: [bool; 3],
    /// The cumulative hazard at which the event comes.
    pub luck: f64,
}

impl Patient {
    pub fn draw(random: &mut Random) -> Self {
        let age = random.normal();
        let bmi = 0.25 * age + (1.0 - 0.25f64.powi(2)).sqrt() * random.normal();
        Self {
            age,
            bmi,
            history: [0.55, 0.3, 0.15].map(|share| random.chance(share)),
            luck: random.exponential(),
        }
    }

    /// The values of [`COVARIATES`].
    pub fn covariates(&self) -> [f64; 5] {
        let [htn, dm2, ckd] = self.history.map(f64::from);
        [
            (64.0 + 9.0 * self.age).round(),
            (100.0 * (29.0 + 5.0 * self.bmi)).round() / 100.0,
            htn,
            dm2,
            ckd,
        ]
    }

    /// The control hazard for each day: about a 30% risk in a year.
    pub fn hazard(&self) -> f64 {
        let [htn, dm2, ckd] = self.history.map(f64::from);
        0.0006 * (0.7 * self.age + 0.25 * self.bmi + 0.2 * htn + 0.3 * dm2 + 0.5 * ckd).exp()
    }

    /// The time of the event when `hazard` is multiplied by each factor from each time on.
    pub fn event_time(&self, hazard: f64, factors: &[(f64, f64)]) -> f64 {
        let mut left = self.luck;
        let ends = factors.iter().skip(1).map(|factor| factor.0).chain([f64::INFINITY]);
        for (&(from, factor), to) in factors.iter().zip(ends) {
            let used = hazard * factor * (to - from);
            if used >= left {
                return from + left / (hazard * factor);
            }
            left -= used;
        }
        f64::INFINITY
    }
}
