//! Which of an agent's usual chat extras the server takes: all at once, and singly only after a refusal.

use crate::{
    diagnose::{Cause, Problem},
    dialect::{Prompt, chat::Feature},
    flow::{
        Next, Plan,
        client::Client,
        conversation::{SAY_PONG, SYSTEM_PROMPT, weather_tool},
    },
    reply::{Expectation, Response, Wanted},
};

#[derive(Clone)]
pub(super) struct FeatureCheck {
    /// One that has passed on chat.
    client: Client,
    /// The features of the next request.
    sending: &'static [Feature],
    /// A feature whose request failed for another reason, such as a rate limit, is not here.
    pub found: Vec<(Feature, bool)>,
}

impl FeatureCheck {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            sending: Feature::ALL,
            found: Vec::new(),
        }
    }

    pub fn plan(&self) -> Plan {
        let prompt = Prompt {
            system: Some(SYSTEM_PROMPT),
            user: SAY_PONG.to_owned(),
            tools: vec![weather_tool()],
            later_turns: Vec::new(),
        };
        let expectation = Expectation {
            strict: false,
            ..self.client.expect(Wanted::Anything)
        };
        let mut body = self.client.body(&prompt, &expectation);
        for feature in self.sending {
            feature.add_to(&mut body);
        }
        self.client.post(&body, expectation)
    }

    /// It never fails: what the server refuses is a finding.
    pub fn handle(&mut self, response: &Response) -> Next {
        let taken = was_taken(response.problem);
        let next = match (self.sending, taken) {
            ([feature], _) => {
                self.found.extend(taken.map(|taken| (*feature, taken)));
                *feature as usize + 1
            }
            (_, Some(false)) => 0,
            (all, Some(true)) => {
                self.found
                    .extend(all.iter().map(|feature| (*feature, true)));
                return Next::Pass;
            }
            (_, None) => return Next::Pass,
        };
        match Feature::ALL.get(next..=next) {
            Some(one) => self.sending = one,
            None => return Next::Pass,
        }
        Next::Request
    }
}

fn was_taken(problem: Option<Problem>) -> Option<bool> {
    let Some(problem) = problem else {
        return Some(true);
    };
    match problem.cause {
        Cause::ReasoningExhausted | Cause::StreamInvalid => Some(true),
        Cause::RequestRejected | Cause::TokenFieldRejected | Cause::InvalidResponse => Some(false),
        // This model has just answered at this path. OpenRouter says so when no provider takes a field.
        Cause::ModelNotFound | Cause::WrongUrl => Some(false),
        // A chat template that raises on a role makes llama.cpp answer 500.
        Cause::ServerError => matches!(problem.status, Some(500 | 501)).then_some(false),
        _ => None,
    }
}
