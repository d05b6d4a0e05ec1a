//! Anthropic Messages.

mod block;
mod stream;

use serde_json::{Value, json};

use super::{Assembler, Call, Dialect, Prompt, Stop, Tool, Turn};
use crate::{
    diagnose::{Cause, Detail, Problem},
    json::Fields,
    route::{ANTHROPIC, Auth, Url, Vendor},
};

pub(super) struct Messages;

impl Dialect for Messages {
    fn route(&self) -> &'static str {
        "/messages"
    }

    fn vendor(&self) -> &'static Vendor {
        &ANTHROPIC
    }

    fn client_prefix(&self) -> &'static str {
        "/v1"
    }

    fn azure_base_path(&self, _: &Url, _: &str) -> String {
        "/anthropic/v1".to_owned()
    }

    fn usual_auth(&self, _: &Url) -> Auth {
        Auth::XApiKey
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2023-06-01")]
    }

    fn cap_fields(&self, _: &str) -> &'static [&'static str] {
        &["max_tokens"]
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let mut body = json!({ "messages": prompt.turns() });
        if let Some(system) = prompt.system {
            body["system"] = system.into();
        }
        prompt.offer_tools(&mut body, describe);
        body
    }

    fn recognises(&self, json: &Value) -> bool {
        json["content"].is_array() || matches!(json.text("type"), "message" | "message_start")
    }

    fn read(&self, reply: &Value) -> Result<Turn, Problem> {
        if !self.recognises(reply) {
            return Err(Problem::new(Cause::InvalidResponse, Detail::NotThisApi));
        }
        let uses = reply
            .list("content")
            .iter()
            .filter(|block| block["type"] == "tool_use");
        let read_call =
            |block: &Value| Call::new(block.text("id"), block.text("name"), &block["input"]);
        let mut turn = Turn {
            calls: uses.map(read_call).collect(),
            stop: Stop::of(reply.text("stop_reason")),
            own_form: reply["content"].clone(),
            ..Turn::of_envelope(reply)
        };
        turn.read_content(reply);
        // This API counts cached tokens apart from the rest.
        let cached = ["cache_read_input_tokens", "cache_creation_input_tokens"];
        let cached = cached
            .iter()
            .filter_map(|field| reply["usage"][field].as_u64());
        turn.input_tokens = turn
            .input_tokens
            .map(|fresh| cached.fold(fresh, u64::saturating_add));
        Ok(turn)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Box::new(stream::Assembly::default())
    }

    fn hand_back(&self, turn: &Turn, result: &str) -> Vec<Value> {
        let answer = |call: &Call| json!({ "type": "tool_result", "tool_use_id": call.id, "content": result });
        let results: Value = turn.calls.iter().map(answer).collect();
        // Anthropic refuses a text block with nothing in it, although its models write them.
        let is_blank =
            |block: &&Value| block["type"] == "text" && block.text("text").trim().is_empty();
        let blocks = turn.own_form.as_array().into_iter().flatten();
        let content: Vec<&Value> = blocks.filter(|block| !is_blank(block)).collect();
        vec![
            json!({ "role": "assistant", "content": content }),
            json!({ "role": "user", "content": results }),
        ]
    }
}

fn describe(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.schema })
}
