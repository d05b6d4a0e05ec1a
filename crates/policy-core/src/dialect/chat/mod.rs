//! OpenAI chat completions.

mod calls;
mod chunk;
mod feature;
mod reasoning;
mod stream;

pub use feature::Feature;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Assembler, Call, Dialect, Prompt, Stop, Tool, Turn};
use crate::{
    diagnose::{Cause, Detail, Problem},
    json::Fields,
    route::{OPENAI, Url, Vendor},
};

/// The fields in which servers put reasoning as text.
const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];

pub(super) struct Chat;

impl Dialect for Chat {
    fn route(&self) -> &'static str {
        "/chat/completions"
    }

    fn vendor(&self) -> &'static Vendor {
        &OPENAI
    }

    fn azure_base_path(&self, url: &Url, model: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
        if url.has_dated_api_version() {
            format!(
                "/openai/deployments/{}",
                utf8_percent_encode(model, ESCAPED)
            )
        } else {
            "/openai/v1".to_owned()
        }
    }

    /// OpenAI's reasoning families refuse `max_tokens`. The rest get it first, since Ollama reads no other cap.
    fn cap_fields(&self, model: &str) -> &'static [&'static str] {
        let name = model
            .rsplit('/')
            .next()
            .unwrap_or(model)
            .to_ascii_lowercase();
        let is_of_family = |family| {
            let rest = name.strip_prefix(family);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
        };
        if ["gpt-5", "gpt-6", "o1", "o3", "o4"]
            .into_iter()
            .any(is_of_family)
        {
            &["max_completion_tokens", "max_tokens"]
        } else {
            &["max_tokens", "max_completion_tokens"]
        }
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let system = prompt
            .system
            .map(|text| json!({ "role": "system", "content": text }));
        let messages: Value = system.into_iter().chain(prompt.turns()).collect();
        let mut body = json!({ "messages": messages });
        prompt.offer_tools(&mut body, describe);
        body
    }

    fn recognises(&self, json: &Value) -> bool {
        json["choices"].is_array()
    }

    fn read(&self, reply: &Value) -> Result<Turn, Problem> {
        let not_chat = Problem::new(Cause::InvalidResponse, Detail::NotThisApi);
        let choices = reply["choices"].as_array().ok_or(not_chat)?;
        // No choice at all is OpenRouter's form of an upstream failure.
        let choice = choices.first().ok_or(Cause::ProviderBusy)?;
        let message = &choice["message"];
        let stop = Stop::of(choice.text("finish_reason"));
        if !message.is_object() && matches!(stop, None | Some(Stop::Done)) {
            return Err(not_chat);
        }
        let reasoning: String = REASONING_FIELDS
            .iter()
            .map(|field| message.text(field))
            .collect();
        let mut turn = Turn {
            reasoned: !reasoning.is_empty() || !message.list("reasoning_details").is_empty(),
            reasoning,
            refused: !message.text("refusal").trim().is_empty(),
            calls: message.list("tool_calls").iter().map(read_call).collect(),
            stop,
            own_form: message.clone(),
            ..Turn::of_envelope(reply)
        };
        turn.read_content(message);
        Ok(turn)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Box::new(stream::Assembly::default())
    }

    fn hand_back(&self, turn: &Turn, result: &str) -> Vec<Value> {
        let answer =
            |call: &Call| json!({ "role": "tool", "tool_call_id": call.id, "content": result });
        let mut turns = vec![turn.own_form.clone()];
        turns.extend(turn.calls.iter().map(answer));
        turns
    }
}

fn describe(tool: &Tool) -> Value {
    let function =
        json!({ "name": tool.name, "description": tool.description, "parameters": tool.schema });
    json!({ "type": "function", "function": function })
}

fn read_call(call: &Value) -> Call {
    let function = &call["function"];
    Call::new(
        call.text("id"),
        function.text("name"),
        &function["arguments"],
    )
}
