//! The record of a programme's decisions. An entry is never changed or removed.

use crate::{Effect, Programme, Sides};
use equipoise_trial::{Problem, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Record {
    pub format: u32,
    pub decisions: Vec<Entry>,
}

/// One decision, with all that it rested on.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "RecordedDecision")]
pub struct Entry {
    /// 0 for the nomination.
    pub phase: u8,
    /// `null` if the nomination was withheld.
    pub candidate: Option<String>,
    /// nominate, withhold, advance, stop or inconclusive.
    pub recommendation: String,
    pub reason: String,
    pub benefit: Option<Effect>,
    pub excess_harm: Option<Effect>,
    /// The control's risk, or a measurement's standard deviation.
    pub spread: Sides<f64>,
    #[serde(flatten)]
    pub stamp: Stamp,
}

/// When a decision was made, by what rules and on what data.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Stamp {
    pub date: String,
    pub version: String,
    pub evidence: Vec<Evidence>,
    /// The text of the programme file.
    pub rules: String,
    /// Why the rules differ from those of the decision before.
    pub amendment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "RecordedEvidence")]
pub struct Evidence {
    pub file: String,
    pub sha256: String,
}

impl Default for Record {
    fn default() -> Self {
        Self { format: FORMAT, decisions: Vec::new() }
    }
}

impl Record {
    /// Adds an entry, unless it repeats one but for its date and its files' names.
    pub fn add(&mut self, entry: Entry) {
        let bare = |own: &Entry| {
            let sums: Vec<_> = own.stamp.evidence.iter().map(|it| it.sha256.clone()).collect();
            (Entry { stamp: Stamp::default(), ..own.clone() }, sums, own.stamp.rules.clone())
        };
        let latest = self.decisions.iter().rfind(|own| own.phase == entry.phase);
        if !self.decisions.contains(&entry) && latest.is_none_or(|own| bare(own) != bare(&entry)) {
            self.decisions.push(entry);
        }
    }

    pub fn nomination(&self) -> Option<&Entry> {
        self.decisions.iter().rfind(|own| own.phase == 0)
    }

    /// Where a decision on this phase is at odds with those before it.
    pub fn doubts(&self, phase: u8, stamp: &Stamp) -> Vec<String> {
        let earlier = self.decisions.iter().filter(|own| own.phase > 0);
        let doubts = earlier.filter_map(|own| {
            let mut files = own.stamp.evidence.iter().zip(&stamp.evidence);
            let is_changed = files.any(|(old, new)| old.sha256 != new.sha256);
            let is_passed = own.recommendation == "stop" && own.phase < phase;
            (is_changed || is_passed).then(|| {
                let data = if is_changed { ", on other data than are given now" } else { "" };
                format!(
                    "On {} the record said `{}` after phase {}{data}.",
                    own.stamp.date, own.recommendation, own.phase
                )
            })
        });
        doubts.collect()
    }

    /// Refuses a decision that goes back a phase, or whose rules have changed with no reason given.
    pub fn admit(&self, programme: &Programme, phase: u8, stamp: &Stamp) -> Result<(), Problem> {
        let Some(last) = self.decisions.last() else { return Ok(()) };
        let earlier = Programme::read(&Source::new("rules", &last.stamp.rules));
        let is_same = earlier
            .is_ok_and(|own| Programme { title: programme.title.clone(), ..own } == *programme);
        if last.phase > phase {
            let cause = format!(
                "the phases are out of order: the record has already decided phase {}",
                last.phase
            );
            return Err(Problem::new(
                "--record",
                cause,
                "Give every phase so far, or start a new record.",
            ));
        } else if !is_same && stamp.amendment.is_none() {
            let cause = format!("the rules have changed since the decision of {}", last.stamp.date);
            return Err(Problem::new(
                "--amendment",
                cause,
                "Restore them, or give the reason with --amendment.",
            ));
        }
        Ok(())
    }
}
