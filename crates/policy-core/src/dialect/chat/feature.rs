//! The extras that agents usually put in a chat request, and that some servers refuse.

use serde_json::{Value, json};

names! {
    /// One of an agent's usual extras in a chat request.
    Feature {
        DeveloperRole = "developerRole": "The role `developer` in place of `system`.",
        Store = "store": "The field `store`.",
        StreamOptions = "streamOptions": "The field `stream_options`.",
        MaxCompletionTokens = "maxCompletionTokens": "The cap as `max_completion_tokens`.",
        StrictTools = "strictTools": "`strict` on a tool.",
        ParallelToolCalls = "parallelToolCalls": "The field `parallel_tool_calls`.",
        ReasoningEffort = "reasoningEffort": "The field `reasoning_effort`.",
    }
}

impl Feature {
    /// Adds the feature to a streamed request that has a system prompt and a tool.
    pub(crate) fn add_to(self, body: &mut Value) {
        match self {
            Self::DeveloperRole => body["messages"][0]["role"] = "developer".into(),
            Self::Store => body["store"] = false.into(),
            Self::StreamOptions => body["stream_options"] = json!({ "include_usage": true }),
            Self::MaxCompletionTokens => rename(body, "max_tokens", "max_completion_tokens"),
            Self::StrictTools => {
                let function = &mut body["tools"][0]["function"];
                function["strict"] = true.into();
                function["parameters"]["additionalProperties"] = false.into();
            }
            Self::ParallelToolCalls => body["parallel_tool_calls"] = true.into(),
            Self::ReasoningEffort => body["reasoning_effort"] = "low".into(),
        }
    }
}

fn rename(body: &mut Value, old: &str, new: &str) {
    for (field, value) in body.take().as_object().into_iter().flatten() {
        body[if field == old { new } else { field }] = value.clone();
    }
}
