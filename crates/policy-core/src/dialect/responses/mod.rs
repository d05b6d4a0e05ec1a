//! OpenAI Responses.

mod address;
mod closing;
mod fields;
mod item;
mod stream;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use super::{Assembler, Call, Dialect, Prompt, Stop, Tool, Turn};
use crate::{
    diagnose::{Cause, Detail, Problem},
    json::Fields,
    route::{OPENAI, Url, Vendor},
};

pub(super) struct Responses;

impl Dialect for Responses {
    fn route(&self) -> &'static str {
        "/responses"
    }

    fn vendor(&self) -> &'static Vendor {
        &OPENAI
    }

    fn azure_base_path(&self, url: &Url, _: &str) -> String {
        let path = if url.has_dated_api_version() {
            "/openai"
        } else {
            "/openai/v1"
        };
        path.to_owned()
    }

    fn cap_fields(&self, _: &str) -> &'static [&'static str] {
        &["max_output_tokens"]
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let mut body = json!({ "input": prompt.turns() });
        if let Some(system) = prompt.system {
            body["instructions"] = system.into();
        }
        prompt.offer_tools(&mut body, describe);
        body
    }

    fn recognises(&self, json: &Value) -> bool {
        json["output"].is_array()
            || json["object"] == "response"
            || json["type"] == "response.created"
    }

    fn read(&self, reply: &Value) -> Result<Turn, Problem> {
        if !self.recognises(reply) {
            return Err(Problem::new(Cause::InvalidResponse, Detail::NotThisApi));
        }
        let mut turn = Turn {
            own_form: reply["output"].clone(),
            ..Turn::of_envelope(reply)
        };
        for item in reply.list("output") {
            match item.text("type") {
                "message" => turn.read_content(item),
                "reasoning" => turn.reasoned = true,
                "function_call" => {
                    turn.calls.push(Call::new(
                        item.text("call_id"),
                        item.text("name"),
                        &item["arguments"],
                    ));
                }
                _ => {}
            }
        }
        turn.stop = stop_of(reply, &turn);
        Ok(turn)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Box::new(stream::Assembly::default())
    }

    fn hand_back(&self, turn: &Turn, result: &str) -> Vec<Value> {
        let answer = |call: &Call| json!({ "type": "function_call_output", "call_id": call.id, "output": result });
        let mut items = turn.own_form.as_array().cloned().unwrap_or_default();
        items.extend(turn.calls.iter().map(answer));
        items
    }
}

fn describe(tool: &Tool) -> Value {
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema })
}

fn stop_of(reply: &Value, turn: &Turn) -> Option<Stop> {
    if matches!(
        reply.text("status"),
        "failed" | "queued" | "in_progress" | "cancelled"
    ) {
        return Some(Stop::Aborted);
    }
    let said_nothing = turn.text.trim().is_empty() && turn.calls.is_empty();
    match reply["incomplete_details"].text("reason") {
        "reasoning_deadline_exceeded" if said_nothing => Some(Stop::Aborted),
        // With no reason, nothing is known: llama.cpp and Ollama call a reply that hit the cap completed.
        reason => Stop::of(reason),
    }
}
