//! Anthropic Messages, whole and streamed.

use super::{
    Ending,
    answer::{Answer, Stop},
};
use crate::{Ask, Cause, Json, json::Look};

pub(super) fn read(json: &Json, ask: &Ask, answer: &mut Answer) -> Ending {
    if json.get("content").as_array().is_none() && json.text("type") != "message" {
        return Ending::error(json, Cause::InvalidResponse);
    }
    answer.envelope(json, ask);
    answer.content(json);
    read_stop(json, answer);
    Ending::Whole
}

fn read_stop(holder: &Json, answer: &mut Answer) {
    answer.stop = match holder.text("stop_reason") {
        "" => answer.stop,
        "max_tokens" => Some(Stop::Cap),
        "refusal" => Some(Stop::Refused),
        _ => Some(Stop::Done),
    };
}

/// The order that Anthropic's stream helpers need: one start, and no delta before its block.
#[derive(Clone, Default)]
pub(super) struct Order {
    started: bool,
    blocks: u64,
}

impl Order {
    /// `name` is the event's SSE name, by which the official clients choose what to read.
    pub(super) fn event(
        &mut self,
        name: &str,
        json: &Json,
        ask: &Ask,
        answer: &mut Answer,
    ) -> Option<Ending> {
        let invalid = Some(Ending::Broken(Cause::StreamInvalid));
        let (index, delta) = (json.get("index").as_u64(), json.get("delta"));
        match name {
            "message_start" if !self.started => {
                self.started = true;
                answer.envelope(json.get("message"), ask);
            }
            _ if !self.started => return invalid,
            "message_start" => return invalid,
            "content_block_start" => {
                answer.part(self.blocks, json.get("content_block"));
                self.blocks += 1;
            }
            "content_block_delta" | "content_block_stop"
                if index.is_none_or(|index| index >= self.blocks) =>
            {
                return invalid;
            }
            "content_block_delta" => match delta.text("type") {
                "text_delta" => answer.say(delta.text("text")),
                "input_json_delta" => answer.call_piece(index?, "", delta.text("partial_json")),
                _ => {}
            },
            "message_delta" => {
                answer.envelope(json, ask);
                read_stop(delta, answer);
            }
            "message_stop" => return Some(Ending::Whole),
            _ => {}
        }
        None
    }
}
