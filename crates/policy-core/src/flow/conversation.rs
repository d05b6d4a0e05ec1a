//! Talking to the model: a plain answer, a tool call, or an agent's two turns.

use serde_json::{Value, json};

use super::{Next, Plan, client::Client};
use crate::{
    config::Checks,
    diagnose::{Cause, Detail, Problem},
    dialect::{Prompt, Tool},
    reply::{Response, TOOL_ARGUMENT, TOOL_NAME, TOOL_RESULT_VALUE, Wanted},
    report::StepName,
};

pub(super) const SAY_PONG: &str = "Reply with exactly: PONG";
const ASK_WEATHER: &str = "What is the weather in Paris? Use the get_weather tool.";
pub(super) const SYSTEM_PROMPT: &str =
    "You are a helpful assistant. Use your tools when they help, and answer briefly.";

#[derive(Clone)]
pub(super) struct Conversation {
    pub step: StepName,
    /// The model's first turn and the tool's result. It is server text, of at most one reply's size.
    later_turns: Vec<Value>,
}

impl Conversation {
    pub fn new(checks: &Checks) -> Self {
        let calls_tool = checks.tools == Some(true) || checks.plays_agent();
        Self {
            step: if calls_tool {
                StepName::ToolCall
            } else {
                StepName::Answer
            },
            later_turns: Vec::new(),
        }
    }

    pub fn plan(&self, client: &Client) -> Plan {
        if self.step == StepName::Answer {
            let prompt = Prompt {
                user: SAY_PONG.to_owned(),
                ..Prompt::default()
            };
            return client.ask(&prompt, client.expect(Wanted::Pong));
        }
        let mut prompt = Prompt {
            system: None,
            user: ASK_WEATHER.to_owned(),
            tools: vec![weather_tool()],
            later_turns: self.later_turns.clone(),
        };
        if client.target.checks.plays_agent() {
            prompt.system = Some(SYSTEM_PROMPT);
            prompt.tools.extend(other_tools());
        }
        let wanted = if self.step == StepName::ToolCall {
            Wanted::Call
        } else {
            Wanted::UseOfResult
        };
        client.ask(&prompt, client.expect(wanted))
    }

    pub fn handle(&mut self, client: &Client, response: &Response) -> Next {
        let plays_agent = client.target.checks.plays_agent();
        if let Some(problem) = response.problem {
            return Next::Fail(if plays_agent {
                self.as_agents(problem, &client.target.checks)
            } else {
                problem
            });
        }
        if !plays_agent || self.step == StepName::ToolResult {
            return Next::Pass;
        }
        let result = format!("{TOOL_RESULT_VALUE} degrees Celsius and sunny");
        let hand_back = |turn| client.api.dialect().hand_back(turn, &result);
        self.later_turns = response.turn.as_ref().map_or_default(hand_back);
        self.step = StepName::ToolResult;
        Next::Request
    }

    /// The second request differs from the first only by the turns handed back, so they are what was refused.
    fn as_agents(&self, mut problem: Problem, checks: &Checks) -> Problem {
        // That reason's advice is about the caller's own fields, and here the fields are an agent's.
        let blames_callers_fields = problem.is_because(Detail::FieldRejected);
        if blames_callers_fields
            && (self.step == StepName::ToolResult || checks.extra_body.is_none())
        {
            problem.reason = None;
        }
        match (self.step, problem.cause) {
            (StepName::ToolCall, Cause::RequestRejected) => {
                problem.or_because(Detail::AgentRequestRefused)
            }
            (
                StepName::ToolResult,
                Cause::RequestRejected | Cause::InvalidResponse | Cause::ContentRefused,
            ) => Problem {
                cause: Cause::ToolResultFailed,
                ..problem
            }
            .or_because(Detail::ToolResultRefused),
            // A chat template that raises on a tool's result makes the server answer 500.
            (StepName::ToolResult, Cause::ServerError)
                if problem.is_because(Detail::Unexplained) =>
            {
                problem.becomes(Cause::ServerError, Detail::ToolResultRefused)
            }
            (StepName::ToolResult, Cause::EmptyAnswer) => {
                problem.becomes(Cause::ToolResultFailed, Detail::ToolResultUnanswered)
            }
            _ => problem,
        }
    }
}

pub(super) fn weather_tool() -> Tool {
    Tool {
        name: TOOL_NAME,
        description: "Get the current weather in a city.",
        schema: json!({
            "type": "object",
            "properties": { TOOL_ARGUMENT: { "type": "string" } },
            "required": [TOOL_ARGUMENT],
        }),
    }
}

/// An agent offers several tools, and their schemas nest, which some servers' grammars cannot take.
fn other_tools() -> [Tool; 2] {
    let read_file = Tool {
        name: "read_file",
        description: "Read a text file.",
        schema: json!({
            "type": "object",
            "properties": { "path": { "type": "string" }, "limit": { "type": "integer" } },
            "required": ["path"],
        }),
    };
    let step = json!({
        "type": "object",
        "properties": {
            "title": { "type": "string" },
            "status": { "type": "string", "enum": ["pending", "done"] },
        },
        "required": ["title", "status"],
    });
    let update_plan = Tool {
        name: "update_plan",
        description: "Replace the list of planned steps.",
        schema: json!({
            "type": "object",
            "properties": { "steps": { "type": "array", "items": step } },
            "required": ["steps"],
        }),
    };
    [read_file, update_plan]
}
