//! A team of language models that looks for what the rules missed.
//!
//! A coordinator plans, specialists research with tools, code checks every quote and citation, and a
//! critic may strike out what is left. A call that fails costs only its own part.

mod briefing;
mod claims;
mod result;

use equipoise_patterns::data_file;
pub use result::*;

use crate::{Dossier, Review};
use claims::Claims;
use equipoise_llm::{Call, Chat, Client, Error, Tool, Tools, fenced};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A specialist's replies in its research.
const TURNS: usize = 4;
/// The tool calls of the whole team.
const MOST_CALLS: usize = 24;
const LONGEST_SOURCE: usize = 6000;

static PROMPTS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| data_file(include_str!("prompts.toml")));

fn prompt(parts: &[&str]) -> String {
    ["common"].iter().chain(parts).filter_map(|part| PROMPTS.get(*part)).join("\n")
}

/// The operations that specialists may call.
pub trait Desk {
    fn tools(&self, specialist: Specialist) -> Vec<Tool>;

    /// The result as text, or what was wrong with the call.
    fn run(&self, call: &Call) -> Result<String, String>;

    /// Whether to go on, after so many steps out of about so many.
    fn goes_on(&self, done: usize, total: usize) -> bool;
}

#[derive(Deserialize, JsonSchema)]
struct Plan {
    tasks: Vec<Task>,
}

#[derive(Deserialize, JsonSchema)]
struct Critique {
    rejected: Vec<Objection>,
}

#[derive(Deserialize, JsonSchema)]
struct Objection {
    number: usize,
    reason: String,
}

/// One specialist's use of the desk. Every result is kept, so that a citation can be checked.
struct Research<'a> {
    desk: &'a dyn Desk,
    specialist: Specialist,
    report: &'a mut TeamReport,
    room: usize,
}

impl Tools for Research<'_> {
    fn offered(&self) -> Vec<Tool> {
        self.desk.tools(self.specialist)
    }

    fn run(&mut self, call: &Call) -> Result<String, String> {
        if self.report.calls >= MOST_CALLS {
            return Err("the team has used all its calls".to_owned());
        }
        self.report.calls += 1;
        let (name, asked) = (self.specialist.name(), format!("{} {}", call.name, call.arguments));
        let result = self.desk.run(call);
        let mut text = result.inspect_err(|fault| self.report.note(name, &asked, fault))?;
        text.truncate(text.floor_char_boundary(self.room));
        let id = format!("S{}", self.report.sources.len() + 1);
        self.report.note(name, &asked, &format!("{id}: {text}"));
        self.report.sources.push(Source { id: id.clone(), call: asked, text: text.clone() });
        Ok(format!("Source {id}\n{text}"))
    }
}

struct Team<'a> {
    client: &'a Client,
    desk: &'a dyn Desk,
    briefing: String,
    report: TeamReport,
    /// A cap has been reached, or the server is gone.
    is_stopped: bool,
    /// The last agent's call failed at the server.
    was_refused: bool,
}

impl Team<'_> {
    fn fail(&mut self, agent: &str, error: &Error) {
        self.is_stopped |= match error {
            Error::Reply { .. } => false,
            Error::Server { .. } => std::mem::replace(&mut self.was_refused, true),
            _ => true,
        };
        self.report.note(agent, "failed", &error.to_string());
        self.report.warnings.push(format!("The {} agent failed: {error}", agent.replace('-', " ")));
    }

    fn ask<T: serde::de::DeserializeOwned + JsonSchema>(
        &mut self,
        agent: &str,
        parts: &[&str],
        question: String,
    ) -> Option<T> {
        if self.is_stopped {
            return None;
        }
        let answer = self
            .client
            .ask::<T>(Chat::new(prompt(parts), format!("{}\n{question}", self.briefing)));
        self.was_refused &= answer.is_err();
        answer.inspect_err(|error| self.fail(agent, error)).ok()
    }

    fn consult(&mut self, task: &Task) -> Option<Claims> {
        let (specialist, name, first) =
            (task.specialist, task.specialist.name(), self.report.sources.len());
        let chat = Chat::new(
            prompt(&[name, "research"]),
            format!("{}\nThe question:\n{}", self.briefing, fenced(&task.question)),
        );
        let room = (self.client.room() / 8).clamp(300, LONGEST_SOURCE);
        let mut research = Research { desk: self.desk, specialist, report: &mut self.report, room };
        let answer = match self.client.act(chat, &mut research, TURNS) {
            Ok(outcome) => outcome.answer,
            Err(error) => {
                self.fail(name, &error);
                matches!(error, Error::Reply { .. }).then(String::new)?
            }
        };
        self.report.note(name, "answered", &answer);
        let sources = self.report.sources[first..].iter().take(4);
        let sources =
            sources.map(|own| format!("Source {}\n{}", own.id, fenced(&own.text))).join("\n");
        let notes = fenced(&format!("{}\n{answer}", task.question));
        let claims: Claims = self.ask(
            name,
            &[name, "claims"],
            format!("{sources}\nYour question and notes:\n{notes}"),
        )?;
        self.report.note(name, "claimed", &serde_json::to_string(&claims).unwrap_or_default());
        Some(claims)
    }

    fn criticise(&mut self) {
        let findings = self.report.findings.iter().enumerate().map(|(index, own)| {
            let cited = own.citations.iter().map(|own| &own.quote).join(" / ");
            format!(
                "{}. {}\nThe trial: {}\nCited: {cited}",
                index + 1,
                own.claim,
                own.evidence.quote
            )
        });
        let question = format!("The claims:\n{}", fenced(&findings.collect_vec().join("\n\n")));
        let Some(Critique { rejected }) = self.ask("critic", &["critic"], question) else { return };
        self.report.is_criticised = true;
        for (index, finding) in std::mem::take(&mut self.report.findings).into_iter().enumerate() {
            match rejected.iter().find(|own| own.number == index + 1) {
                Some(own) => self.report.drop(
                    finding.specialist,
                    finding.claim,
                    format!("The critic: {}", own.reason),
                ),
                None => self.report.findings.push(finding),
            }
        }
    }
}

/// Runs the team on a finished review. `lessons` are those recalled from earlier ones.
pub fn convene(
    dossier: &Dossier,
    review: &Review,
    lessons: Vec<String>,
    client: &Client,
    desk: &dyn Desk,
) -> TeamReport {
    let briefing = briefing::write(dossier, review, &lessons, client.room() / 3);
    let mut team = Team {
        client,
        desk,
        briefing,
        report: TeamReport { lessons, ..TeamReport::default() },
        is_stopped: false,
        was_refused: false,
    };
    team.report.note("all", "were told", &team.briefing);
    let plan = desk
        .goes_on(0, 6)
        .then(|| team.ask::<Plan>("coordinator", &["coordinator"], String::new()));
    let tasks = plan.flatten().map(|plan| plan.tasks).unwrap_or_default();
    team.report.plan = tasks.into_iter().unique_by(|task| task.specialist).collect();
    for (done, task) in team.report.plan.clone().iter().enumerate() {
        team.report.note(
            "coordinator",
            &format!("asked {}", task.specialist.name()),
            &task.question,
        );
        team.is_stopped |= !desk.goes_on(done + 1, 6);
        if team.is_stopped {
            let name = task.specialist.name().replace('-', " ");
            team.report.warnings.push(format!("The {name} agent was not asked."));
            continue;
        }
        let claims = team.consult(task);
        for claim in claims.into_iter().flat_map(|own| own.findings) {
            match claim.checked(task.specialist, dossier, review, &team.report) {
                Ok(finding) => team.report.findings.push(finding),
                Err(why) => team.report.drop(task.specialist, claim.claim, why),
            }
        }
    }
    if !team.report.findings.is_empty() {
        team.criticise();
    }
    team.report.warnings.extend(client.warning().map(str::to_owned));
    TeamReport { model: Some(client.usage()), ..team.report }
}
