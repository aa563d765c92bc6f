//! A model with tools, for a bounded number of turns.

use crate::{Call, Chat, Client, Error, Message, Reply, Tool, Usage, fenced};

/// The most calls that are run in one turn.
const CALLS_IN_A_TURN: usize = 16;

/// What an agent may do.
pub trait Tools {
    fn offered(&self) -> Vec<Tool>;

    /// Runs a call of one of the offered tools. An error is shown to the model, to mend.
    fn run(&mut self, call: &Call) -> Result<String, String>;
}

/// How an agent ended.
#[derive(Debug)]
pub struct Outcome {
    pub answer: String,
    /// The calls that were run. A server may ignore tools in silence, which leaves this empty.
    pub calls: Vec<Call>,
}

impl Client {
    /// Lets the model call tools until it answers in words, for at most `turns` replies.
    pub fn act(&self, chat: Chat, tools: &mut dyn Tools, turns: usize) -> Result<Outcome, Error> {
        self.act_watched(chat, tools, turns, &mut |_, _| true)
    }

    /// The same, showing `watch` each reply and what it cost. It says whether to go on.
    pub fn act_watched(
        &self,
        chat: Chat,
        tools: &mut dyn Tools,
        turns: usize,
        watch: &mut dyn FnMut(&Reply, Usage) -> bool,
    ) -> Result<Outcome, Error> {
        let mut chat = Chat { tools: tools.offered(), ..chat };
        let mut calls = Vec::new();
        for _ in 0..turns {
            let (completion, usage) = self.complete(&chat)?;
            if !watch(&completion.reply, usage) {
                break;
            }
            let reply = self.whole(completion)?;
            if reply.calls.is_empty() {
                return Ok(Outcome { answer: reply.text, calls });
            }
            let answer = |(place, call): (usize, &Call)| {
                let result = if chat.tools.iter().all(|tool| tool.name != call.name) {
                    Err("there is no such tool".to_owned())
                } else if place >= CALLS_IN_A_TURN {
                    Err("there are too many calls in this turn".to_owned())
                } else {
                    calls.push(call.clone());
                    tools.run(call)
                };
                (call.id.clone(), fenced(&result.unwrap_or_else(|fault| format!("Error: {fault}"))))
            };
            let results = reply.calls.iter().enumerate().map(answer).collect();
            chat.messages.extend([Message::Model(reply), Message::Results(results)]);
        }
        Err(Error::reply(
            format!("the model gave no answer in {turns} turns"),
            "Try a larger model.",
        ))
    }
}
