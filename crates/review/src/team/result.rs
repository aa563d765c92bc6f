//! What the team did.

use crate::{Citation, Evidence, Severity};
use equipoise_llm::Usage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Specialist {
    CompetingTrials,
    Literature,
    RegulatoryPrecedent,
    Statistics,
}

impl Specialist {
    pub fn name(self) -> &'static str {
        match self {
            Self::CompetingTrials => "competing-trials",
            Self::Literature => "literature",
            Self::RegulatoryPrecedent => "regulatory-precedent",
            Self::Statistics => "statistics",
        }
    }
}

/// A question for a specialist.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Task {
    pub specialist: Specialist,
    pub question: String,
}

/// What a team of language models added. None of it changes the rules' findings or any number.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct TeamReport {
    pub plan: Vec<Task>,
    /// The claims whose quotes and citations were found in their sources. They may still be wrong.
    pub findings: Vec<TeamFinding>,
    pub dropped: Vec<Dropped>,
    /// Whether the critic saw the findings.
    pub is_criticised: bool,
    /// What the tools gave.
    pub sources: Vec<Source>,
    /// The tool calls that were asked for.
    pub calls: usize,
    /// What was recalled from earlier letters and reviews.
    pub lessons: Vec<String>,
    pub model: Option<Usage>,
    pub warnings: Vec<String>,
    /// Written as transcript.json.
    #[serde(skip)]
    pub transcript: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TeamFinding {
    pub specialist: Specialist,
    /// The nearest rule, if there is one.
    pub rule: Option<String>,
    pub severity: Severity,
    pub claim: String,
    pub evidence: Evidence,
    pub remedy: String,
    pub citations: Vec<Citation>,
}

/// A claim that failed a check.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Dropped {
    pub specialist: Specialist,
    pub claim: String,
    pub why: String,
}

/// The result of a tool call.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Source {
    pub id: String,
    pub call: String,
    pub text: String,
}

/// One step of the transcript.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub agent: String,
    pub did: String,
    pub text: String,
}

impl TeamReport {
    pub(super) fn note(&mut self, agent: &str, did: &str, text: &str) {
        self.transcript.push(Entry {
            agent: agent.to_owned(),
            did: did.to_owned(),
            text: text.to_owned(),
        });
    }

    pub(super) fn drop(&mut self, specialist: Specialist, claim: String, why: String) {
        self.note(specialist.name(), "had a claim dropped", &format!("{claim} {why}"));
        self.dropped.push(Dropped { specialist, claim, why });
    }

    /// What later reviews should recall: each claim that has a citation and that the critic let
    /// stand, with what it cited. The trial's own words are no part of a lesson.
    pub fn learnt(&self) -> Vec<String> {
        let cited = self.findings.iter().filter(|_| self.is_criticised).filter_map(|own| {
            Some(format!(
                "{} Remedy: {} Source: \"{}\"",
                own.claim,
                own.remedy,
                own.citations.first()?.quote
            ))
        });
        cited.collect()
    }
}
