//! The nine series of TrialAgentBench, as generators of our own. Each breaks one assumption of the
//! default analysis, as strongly as its `severity` says: 1 is the benchmark's hardest tier.

use super::patients::{HORIZON, Patient};
use equipoise_numerics::random::Random;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
pub enum Series {
    /// Treatment harms at first and helps later.
    ChangingEffect,
    /// Older patients leave the treated arm; the estimand is the restricted mean.
    TiedDropout,
    /// Frail patients stop treatment, and frail controls are rescued with it.
    Nonadherence,
    /// The same, with dropout that follows age, or else an unrecorded frailty.
    PragmaticDropout { recorded: bool },
    /// Risk is U-shaped in BMI, and treatment fades with it.
    CurvedPrognosis,
    /// Routine records miss more events on treatment; one stratum may have no adjudication.
    Misclassified { all_validated: bool },
    /// Forty unequal clusters, with dropout that follows age.
    Clusters,
    /// Twenty-four clusters cross over in four sequences, while risk rises with the calendar.
    SteppedWedge,
    /// Looks after 50%, 75% and all of the patients.
    InterimLooks,
}

use Series::*;

const CLUSTERS: usize = 40;
pub const WEDGE_CLUSTERS: usize = 24;
pub const OBESE: f64 = 35.0;

/// One series at one severity.
#[derive(Clone, Copy)]
pub struct Scenario {
    pub series: Series,
    pub severity: f64,
    /// What multiplies the series' usual log hazard ratio. Below 0 the treatment harms.
    pub strength: f64,
}

/// A patient as a trial records them.
#[derive(Clone)]
pub struct Row {
    /// In a stepped wedge this means nothing: treatment starts on the day `switch`.
    pub treated: bool,
    pub time: f64,
    pub event: bool,
    pub adherent: bool,
    pub older: bool,
    pub site: usize,
    /// Days since the trial opened.
    pub entry: f64,
    pub switch: f64,
    /// Whether adjudication, if there was any, found an event by the horizon.
    pub verdict: Option<bool>,
    pub covariates: [f64; 5],
}

/// A patient, with what would happen under each arm.
pub struct Course {
    pub patient: Patient,
    /// An unrecorded predictor of the event.
    frailty: f64,
    entry: f64,
    adheres: [bool; 2],
    pub event: [f64; 2],
}

impl Scenario {
    pub fn patients(self) -> usize {
        match self.series {
            ChangingEffect | TiedDropout | Misclassified { .. } => 4000,
            Nonadherence | PragmaticDropout { .. } | CurvedPrognosis | Clusters => 6000,
            SteppedWedge => 10_000,
            InterimLooks => 4800,
        }
    }

    fn ratio(self, usual: f64) -> f64 {
        usual.powf(self.strength)
    }

    /// The multiplier of risk in a cluster.
    fn cluster_effect(self, random: &mut Random) -> f64 {
        if matches!(self.series, Clusters | SteppedWedge) {
            (0.2 * random.normal()).exp()
        } else {
            1.0
        }
    }

    /// The time of the event for a patient whose cluster crosses over `wait` days after entry.
    fn wedge_time(self, patient: &Patient, hazard: f64, entry: f64, wait: f64) -> f64 {
        let days =
            (0..=26).map(|fortnight| 14.0 * f64::from(fortnight)).chain([wait.clamp(0.0, HORIZON)]);
        let factor = |day: f64| {
            1.65f64.powf(self.severity * (entry + day) / 280.0)
                * if day >= wait { self.ratio(0.8) } else { 1.0 }
        };
        patient.event_time(
            hazard,
            &days.sorted_by(f64::total_cmp).dedup().map(|day| (day, factor(day))).collect_vec(),
        )
    }

    fn course(self, random: &mut Random, cluster_effect: f64) -> Course {
        let (patient, frailty, entry) =
            (Patient::draw(random), random.normal(), (168.0 * random.uniform()).floor());
        let (hazard, s) = (patient.hazard() * cluster_effect, self.severity);
        let steady = |hazard: f64, ratio: f64| {
            [1.0, ratio].map(|ratio| patient.event_time(hazard, &[(0.0, ratio)]))
        };
        let mut adheres = [true; 2];
        let event = match self.series {
            ChangingEffect => {
                let factors = [(0.0, 2f64.powf(s)), (90.0, 0.6f64.powf(s))]
                    .map(|(from, factor)| (from, self.ratio(0.8) * factor));
                [steady(hazard, 1.0)[0], patient.event_time(hazard, &factors)]
            }
            Nonadherence | PragmaticDropout { .. } => {
                let pace = if self.series == Nonadherence { s } else { 1.0 };
                let (hazard, changes) =
                    (hazard * (0.6 * frailty).exp(), 400.0 / pace * random.exponential());
                let changes = [changes * (-frailty).exp() * 3.0, changes * (-frailty).exp()];
                adheres = changes.map(|day| day >= HORIZON);
                let ratio = self.ratio(0.65);
                let factors =
                    [[(0.0, 1.0), (changes[0], ratio)], [(0.0, ratio), (changes[1], 1.0)]];
                factors.map(|factors| patient.event_time(hazard, &factors))
            }
            CurvedPrognosis => {
                let bend = s * (patient.bmi.hypot(1.0) - 1.0);
                steady(
                    hazard * (0.7 * bend).exp(),
                    self.ratio(0.65) * (0.05 * patient.bmi + 0.35 * bend).exp(),
                )
            }
            SteppedWedge => {
                [f64::INFINITY, 0.0].map(|wait| self.wedge_time(&patient, hazard, entry, wait))
            }
            InterimLooks => steady(hazard, self.ratio(0.87)),
            _ => steady(hazard, self.ratio(0.75)),
        };
        Course { patient, frailty, entry, adheres, event }
    }

    /// Patients of the population that the series asks about, with no end.
    pub fn population(self, random: &mut Random) -> impl Iterator<Item = Course> {
        let courses = std::iter::repeat_with(move || {
            let effect = self.cluster_effect(random);
            self.course(random, effect)
        });
        courses.filter(move |course| {
            self.series != CurvedPrognosis || course.patient.covariates()[1] >= OBESE
        })
    }

    fn dropout_time(self, course: &Course, treated: bool, random: &mut Random) -> f64 {
        let tie = self.severity * if treated { 0.9 } else { -0.3 };
        let hazard = match self.series {
            TiedDropout => 0.0016 * (tie * course.patient.age).exp(),
            PragmaticDropout { recorded: true } | Clusters => {
                0.0009 * (tie * course.patient.age).exp()
            }
            PragmaticDropout { recorded: false } => 0.0005 * (tie * course.frailty).exp(),
            InterimLooks | Misclassified { .. } => 0.0001,
            _ => 0.0002,
        };
        random.exponential() / hazard
    }

    /// The patients of one trial.
    pub fn rows(self, random: &mut Random, patients: usize) -> Vec<Row> {
        let clusters = if self.series == SteppedWedge { WEDGE_CLUSTERS } else { CLUSTERS };
        let effects = (0..clusters).map(|_| self.cluster_effect(random)).collect_vec();
        let row = || {
            // Clusters that come later in the list are up to three times as large.
            let site =
                (clusters as f64 * ((1.0 + 8.0 * random.uniform()).sqrt() - 1.0) / 2.0) as usize;
            let course = self.course(random, effects[site]);
            let treated = if self.series == Clusters { site % 2 == 1 } else { random.chance(0.5) };
            let switch = 56.0 * (1 + site % 4) as f64;
            let mut event = course.event[usize::from(treated)];
            if self.series == SteppedWedge {
                event = self.wedge_time(
                    &course.patient,
                    course.patient.hazard() * effects[site],
                    course.entry,
                    switch - course.entry,
                );
            }
            let (older, mut verdict) = (course.patient.age > 0.0, None);
            if let Misclassified { all_validated } = self.series {
                let (happened, errs) = (event <= HORIZON, |rate: f64| self.severity * rate);
                let sampled = if older { 0.7 } else { 0.5 * f64::from(all_validated) };
                verdict = random.chance(sampled).then_some(happened);
                event = match happened {
                    true if random.chance(errs(if treated { 0.24 } else { 0.1 })) => f64::INFINITY,
                    false if random.chance(errs(0.08)) => HORIZON * random.uniform(),
                    _ => event,
                };
            }
            let end = self.dropout_time(&course, treated, random).min(HORIZON);
            Row {
                treated,
                time: event.min(end),
                event: event <= end,
                adherent: course.adheres[usize::from(treated)],
                older,
                site,
                entry: course.entry,
                switch,
                verdict,
                covariates: course.patient.covariates(),
            }
        };
        std::iter::repeat_with(row).take(patients).collect()
    }
}
