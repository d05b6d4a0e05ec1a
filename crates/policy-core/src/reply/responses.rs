//! OpenAI Responses, whole and streamed.

use super::{
    Ending,
    answer::{Answer, Stop},
    evidence::error_in,
};
use crate::{Ask, Cause, Json, json::Look};

pub(super) fn read(json: &Json, ask: &Ask, answer: &mut Answer) -> Ending {
    if json.get("output").as_array().is_none() && json.text("object") != "response" {
        return Ending::error(json, Cause::InvalidResponse);
    }
    for (index, item) in (0..).zip(json.list("output")) {
        match item.text("type") {
            "message" => answer.content(item),
            _ => read_item(index, item, answer),
        }
    }
    conclude(json, json.text("status"), ask, answer)
}

/// Reads an output item other than a message.
fn read_item(index: u64, item: &Json, answer: &mut Answer) {
    match item.text("type") {
        "reasoning" => answer.reason(),
        "function_call" => answer.call_whole(index, item.text("name"), item.get("arguments")),
        _ => {}
    }
}

fn conclude(response: &Json, status: &str, ask: &Ask, answer: &mut Answer) -> Ending {
    answer.envelope(response, ask);
    answer.stop = match (status, response.get("incomplete_details").text("reason")) {
        ("failed" | "queued" | "in_progress" | "cancelled", _) => Some(Stop::Busy),
        (_, "max_output_tokens") => Some(Stop::Cap),
        (_, "content_filter") => Some(Stop::Refused),
        (_, "reasoning_deadline_exceeded") if !answer.is_given(ask) => Some(Stop::Busy),
        // llama.cpp and Ollama call a reply that hit the cap completed, so that word proves nothing.
        (_, "") => None,
        _ => Some(Stop::Done),
    };
    error_in(response).unwrap_or(Ending::Whole)
}

/// The order that OpenAI's stream helpers need: they index into what earlier events created.
#[derive(Clone, Default)]
pub(super) struct Order {
    created: bool,
    items: u64,
    part_added: bool,
}

impl Order {
    pub(super) fn event(
        &mut self,
        kind: &str,
        json: &Json,
        ask: &Ask,
        answer: &mut Answer,
    ) -> Option<Ending> {
        let invalid = Some(Ending::Broken(Cause::StreamInvalid));
        let response = json.get("response");
        let index = json
            .get("output_index")
            .as_u64()
            .unwrap_or(self.items.saturating_sub(1));
        match kind.strip_prefix("response.").unwrap_or_default() {
            "failed" => return Some(conclude(response, "failed", ask, answer)),
            "created" => {
                self.created = true;
                answer.envelope(response, ask);
            }
            _ if matches!(kind, "ping" | "keepalive") => {}
            _ if !self.created => return invalid,
            "output_item.added" => {
                let item = json.get("item");
                read_item(
                    json.get("output_index").as_u64().unwrap_or(self.items),
                    item,
                    answer,
                );
                self.items += 1;
                self.part_added &= item.text("type") != "message";
            }
            "content_part.added" | "function_call_arguments.delta" if index >= self.items => {
                return invalid;
            }
            "content_part.added" => self.part_added = true,
            "output_text.delta" if !self.part_added || index >= self.items => return invalid,
            "output_text.delta" => answer.say(json.text("delta")),
            "refusal.delta" => answer.refuse(json.text("delta")),
            "reasoning_text.delta" | "reasoning_summary_text.delta" => answer.reason(),
            "function_call_arguments.delta" => answer.call_piece(index, "", json.text("delta")),
            "function_call_arguments.done" => answer.call_whole(index, "", json.get("arguments")),
            "output_item.done" => read_item(index, json.get("item"), answer),
            status @ ("completed" | "incomplete") => {
                if answer.is_given(ask) {
                    return Some(conclude(response, status, ask, answer));
                }
                // The closing event may tell why nothing came, but an answer there alone was never streamed.
                read(response, ask, answer);
                return if answer.is_given(ask) {
                    invalid
                } else {
                    Some(conclude(response, status, ask, answer))
                };
            }
            _ => {}
        }
        None
    }
}
