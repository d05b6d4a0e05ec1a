//! What the pretend model decides to say, in no API's words.

use serde_json::Value;

pub const TOOL: &str = "get_weather";
pub const ARGUMENTS: &str = r#"{"city":"Paris"}"#;
pub const CALL_ID: &str = "call_1";
pub const THOUGHT: &str = "A tool will know.";
pub const SIGNATURE: &str = "c2lnbmF0dXJl";
pub const OUTPUT_TOKENS: usize = 5;

/// Under this name the model puts signed reasoning before each answer.
const THINKING_MODEL: &str = "thinker";
const BYTES_PER_TOKEN: usize = 4;

pub enum Saying {
    Text(String),
    Call,
}

pub struct Turn {
    pub model: Value,
    pub thinks: bool,
    pub says: Saying,
    pub input_tokens: usize,
}

impl Turn {
    /// Repeats a tool's result; else calls the tool, if any is offered; else says PONG.
    pub fn answering(request: &Value) -> Self {
        let says = match tool_result(request) {
            Some(result) => Saying::Text(format!("It is {result}")),
            None if request["tools"].is_array() => Saying::Call,
            None => Saying::Text("PONG".to_owned()),
        };
        Self {
            model: request["model"].clone(),
            thinks: request["model"] == THINKING_MODEL,
            says,
            input_tokens: request.to_string().len() / BYTES_PER_TOKEN,
        }
    }
}

fn tool_result(request: &Value) -> Option<String> {
    let history = request["messages"]
        .as_array()
        .or(request["input"].as_array())?;
    let last = history.last()?;
    let result = if last["role"] == "tool" {
        &last["content"]
    } else if last["type"] == "function_call_output" {
        &last["output"]
    } else if last["content"][0]["type"] == "tool_result" {
        &last["content"][0]["content"]
    } else {
        return None;
    };
    let text = result.as_str().or(result[0]["text"].as_str())?;
    Some(text.to_owned())
}
