//! Who has entered the trial by when.

use super::Piecewise;

/// Patients entering at a piecewise-constant rate until all are in.
#[derive(Clone, Debug)]
pub struct Enrolment {
    /// Patients a month, in both arms together.
    pub rate: Piecewise,
    pub patients: f64,
    /// The month in which the last patient enters.
    pub end: f64,
    /// False when the file gives no pace. The rate is then nominal, and no time is reported.
    pub timed: bool,
}

impl Enrolment {
    /// Enrols `patients` at the given rates.
    pub fn at_rate(rate: Piecewise, patients: f64) -> Self {
        Self { end: rate.reaching(patients), rate, patients, timed: true }
    }

    /// Scales relative rates so that `patients` enter within `duration`.
    pub fn within(shape: &Piecewise, patients: f64, duration: f64) -> Self {
        let rate = shape.scaled(patients / shape.integral(duration));
        Self { rate, patients, end: duration, timed: true }
    }

    /// Enrols `patients` at no stated pace.
    pub fn untimed(patients: f64) -> Self {
        Self { timed: false, ..Self::at_rate(Piecewise::constant(patients), patients) }
    }

    /// Patients who have entered by month `t`.
    pub fn by(&self, t: f64) -> f64 {
        if t >= self.end { self.patients } else { self.rate.integral(t) }
    }

    /// The same patients, with every rate times `speed`.
    pub fn at_speed(&self, speed: f64) -> Self {
        Self { timed: self.timed, ..Self::at_rate(self.rate.scaled(speed), self.patients) }
    }
}
