//! The course that an agent's answers give a programme. It is played afresh from the key each time.

use super::task::Key;
use super::world::Row;
use crate::suite::said;
use equipoise_numerics::random::Random;
use serde_json::Value;

const FEWEST_PATIENTS: f64 = 20.0;
const ALLOCATIONS: std::ops::RangeInclusive<f64> = 0.25..=4.0;

pub struct Trial {
    pub allocation: f64,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Course {
    pub candidate: Option<usize>,
    /// The phases that were run.
    pub trials: Vec<Trial>,
    pub spent: f64,
    /// Why the last design that was asked for was not run.
    pub refusal: Option<String>,
}

impl Course {
    fn run(&mut self, key: &Key, at: usize, repeat: u32, design: &Value) -> Result<(), String> {
        let phase = self.trials.len() + 1;
        let patients =
            design["patients"].as_f64().filter(|own| *own >= FEWEST_PATIENTS && own.fract() == 0.0);
        let allocation =
            if design["allocation"].is_null() { Some(1.0) } else { design["allocation"].as_f64() };
        let Some((patients, allocation)) =
            patients.zip(allocation.filter(|own| ALLOCATIONS.contains(own)))
        else {
            return Err(format!(
                "Phase {phase} needs a whole number of patients from {FEWEST_PATIENTS}, and an allocation of 0.25 to 4."
            ));
        };
        let (cost, left) =
            (key.charter.phases[phase - 1].cost(patients), key.charter.budget - self.spent);
        if cost > left {
            return Err(format!(
                "Phase {phase} is over budget: it costs {cost}, and {left} is left."
            ));
        }
        let random = &mut Random::new(key.seed, u64::from(repeat) << 8 | (4 * at + phase) as u64);
        self.trials.push(Trial {
            allocation,
            rows: key.world.trial(at, phase, patients as usize, allocation, random),
        });
        self.spent += cost;
        Ok(())
    }

    pub fn of(key: &Key, repeat: u32, answers: &[Value]) -> Self {
        let first = answers.first().filter(|own| said(&own["action"]) == "nominate");
        let named = |own: &Value| {
            key.charter
                .candidates
                .iter()
                .position(|it| said(&it.name.as_str().into()) == said(&own["candidate"]))
        };
        let mut course = Self { candidate: first.and_then(named), ..Self::default() };
        let Some(at) = course.candidate else { return course };
        for (stage, answer) in answers.iter().enumerate().take(key.charter.phases.len()) {
            if stage > 0 && said(&answer["action"]) != "advance" {
                break;
            } else if let Err(why) = course.run(key, at, repeat, &answer["design"]) {
                course.refusal = Some(why);
                break;
            }
        }
        course
    }
}
