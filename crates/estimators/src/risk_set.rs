//! Patients, and who is at risk at each event time.

/// One patient's follow-up.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// Time from randomisation to the event or to censoring.
    pub time: f64,
    /// Whether the event was seen.
    pub event: bool,
    /// Whether the patient is in the experimental arm.
    pub experimental: bool,
}

/// The counts at one event time, control arm first.
pub(crate) struct RiskSet {
    pub time: f64,
    pub at_risk: [f64; 2],
    pub events: [f64; 2],
}

/// One risk set for each distinct event time, in order. A patient censored at that time is in it.
pub(crate) fn risk_sets(patients: &[Observation]) -> Vec<RiskSet> {
    let mut sorted = patients.to_vec();
    sorted.sort_unstable_by(|a, b| b.time.total_cmp(&a.time));
    let mut at_risk = [0.0; 2];
    let mut sets = Vec::new();
    for tied in sorted.chunk_by(|a, b| a.time == b.time) {
        let mut events = [0.0; 2];
        for patient in tied {
            at_risk[usize::from(patient.experimental)] += 1.0;
            events[usize::from(patient.experimental)] += f64::from(patient.event);
        }
        if events != [0.0; 2] {
            sets.push(RiskSet { time: tied[0].time, at_risk, events });
        }
    }
    sets.reverse();
    sets
}
