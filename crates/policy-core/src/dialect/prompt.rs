//! What is asked of a model, in no API's words.

use serde_json::{Value, json};

#[derive(Clone, Default)]
pub(crate) struct Prompt {
    pub system: Option<&'static str>,
    pub user: String,
    pub tools: Vec<Tool>,
    /// What follows the user's message, from `Dialect::hand_back`.
    pub later_turns: Vec<Value>,
}

impl Prompt {
    /// The user's message and the turns after it, which have one form in every API.
    pub(super) fn turns(&self) -> Vec<Value> {
        let mut turns = vec![json!({ "role": "user", "content": self.user })];
        turns.extend_from_slice(&self.later_turns);
        turns
    }

    /// Adds the tools to a body, each as `describe` writes it.
    pub(super) fn offer_tools(&self, body: &mut Value, describe: fn(&Tool) -> Value) {
        if !self.tools.is_empty() {
            body["tools"] = self.tools.iter().map(describe).collect();
        }
    }
}

#[derive(Clone)]
pub(crate) struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON Schema of its arguments.
    pub schema: Value,
}
