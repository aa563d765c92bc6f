//! `dose choose`.

use super::usual_seed;
use crate::dose_input::{DoseInput, study};
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::response::{Answer, File};
use crate::{Context, Error, seal};
use equipoise_dose::choose::{Choice, Knowledge, choose, trial_file};
use equipoise_dose::simulate::Method;
use equipoise_trial::dose::{Dose, Facts};
use equipoise_trial::{Amount, Doses, Months, Rate};
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to choose a phase I design.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct DoseChoose {
    /// A trial file with the facts in [dose.facts], a registry record, or an NCT number. Flags
    /// replace what it says.
    trial: Option<Input>,
    /// The doses that can be made: their number (5), their amounts (10,20,40), or a grid (3x4).
    #[arg(long)]
    doses: Option<Doses>,
    /// The DLT window, such as "28 days".
    #[arg(long, value_name = "TIME")]
    window: Option<Months>,
    /// The rate at which patients arrive, such as "2/month".
    #[arg(long, value_name = "RATE")]
    accrual: Option<Rate>,
    /// The target DLT rate, if it is already settled.
    #[arg(long, value_name = "P")]
    target: Option<Amount>,
    /// The most patients in the escalation; 6 for each dose by default.
    #[arg(long, value_name = "N")]
    patients: Option<u32>,
    /// A protocol as text, PDF or JATS, from which a language model proposes the facts.
    #[arg(long, value_name = "FILE")]
    protocol: Option<Input>,
    /// The simulated trials of each candidate in each scenario; 0 leaves the simulation out.
    #[arg(long, value_name = "N", default_value_t = usual_trials())]
    #[serde(default = "usual_trials")]
    trials: u64,
    /// The seed of the simulation.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    /// Ask nothing, even at a terminal.
    #[arg(long)]
    #[serde(skip)]
    no_questions: bool,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    facts: Facts,
    #[command(flatten)]
    #[serde(default)]
    model: equipoise_llm::Settings,
}

const fn usual_trials() -> u64 {
    2000
}

impl DoseChoose {
    /// Adds what a language model reads in the protocol. Returns a warning if there is no model.
    fn read_protocol(
        &self,
        knowledge: &mut Knowledge,
        context: &Context,
    ) -> Result<Option<String>, Error> {
        let Some(protocol) = &self.protocol else { return Ok(None) };
        let text = protocol.prose(equipoise_dose::limits::PROTOCOL_TEXT, context)?;
        let Some(client) = context.model(&self.model)? else {
            return Ok(Some(
                "The protocol was not read, since no language model is named. Give --model."
                    .to_owned(),
            ));
        };
        knowledge.propose(&text, &client, &|done, total| context.asking(done, total))?;
        if context.watcher().cancelled() { Err(Error::Cancelled) } else { Ok(None) }
    }
}

impl Request for DoseChoose {
    const NAME: &'static str = "dose_choose";
    const SUMMARY: &'static str =
        "Choose a phase I design by a decision tree, and simulate the candidates";
    type Result = Choice;

    fn answer(self, context: &Context) -> Result<Answer<Choice>, Error> {
        let Self { window, accrual, target, patients, .. } = self;
        let (doses, facts) = (self.doses.clone(), Some(self.facts.clone()));
        let flags = Dose { doses, window, accrual, target, patients, facts, ..Dose::default() };
        let input = DoseInput::read(self.trial.as_ref(), flags, context)?;
        let mut knowledge =
            Knowledge::new(input.dose.clone()).map_err(|problem| input.blame(problem))?;
        let unread = self.read_protocol(&mut knowledge, context)?;
        input.record().iter().for_each(|record| knowledge.read(record));
        if let Some(asker) = context.asker().filter(|_| !self.no_questions) {
            let mut is_there = true;
            knowledge.interview(&mut |question, refusal| {
                let answer = is_there
                    .then(|| asker(&equipoise_views::dose::prompt(question, refusal)))
                    .flatten();
                is_there = answer.is_some();
                answer.filter(|answer| !answer.trim().is_empty())
            });
        }
        let study =
            (self.trials > 0).then(|| study(Method::Simulate(self.trials), self.seed, context));
        let mut result = choose(&knowledge, study.as_ref()).map_err(|error| input.blame(error))?;
        result.warnings.extend(unread);
        let file = trial_file(&knowledge, &result)
            .map(|text| File { editable: true, ..File::new("trial.toml", seal::sealed(&text)) });
        let (warnings, seed) =
            (result.warnings.clone(), result.simulation.as_ref().map(|_| self.seed));
        let document = equipoise_views::dose::choice(input.title(), &result, seed);
        Ok(Answer {
            withdrawn: file.is_none().then_some("trial.toml").into_iter().collect(),
            files: file.into_iter().collect(),
            ..input.answer(result, document, warnings, seed)
        })
    }
}
