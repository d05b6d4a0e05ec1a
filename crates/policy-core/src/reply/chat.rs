//! OpenAI chat completions, whole and streamed.

use super::{
    Ending,
    answer::{Answer, Stop},
    evidence::error_in,
};
use crate::{Ask, Cause, Json, json::Look};

pub(super) fn read(json: &Json, ask: &Ask, answer: &mut Answer) -> Ending {
    answer.envelope(json, ask);
    match json.get("choices").as_array() {
        // OpenRouter's form of an upstream failure.
        Some([]) => Ending::Broken(Cause::ProviderBusy),
        Some([choice, ..]) => match read_choice(choice, choice.get("message"), answer) {
            Some(error) => error,
            None if matches!(choice.get("message"), Json::Object(_))
                || answer.stop.is_some_and(|stop| stop != Stop::Done) =>
            {
                Ending::Whole
            }
            None => Ending::Broken(Cause::InvalidResponse),
        },
        None => Ending::error(json, Cause::InvalidResponse),
    }
}

/// Chunks may lack a choice or a delta: Azure's filter results and the usage chunk do.
pub(super) fn event(json: &Json, ask: &Ask, answer: &mut Answer) -> Option<Ending> {
    let (stop, pieces) = (answer.stop, answer.pieces);
    // The events of the other two APIs are typed and have no choices.
    if json.list("choices").is_empty()
        && matches!(json.text("type"), "message_start" | "response.created")
    {
        return Some(Ending::Broken(Cause::StreamInvalid));
    }
    answer.envelope(json, ask);
    let choice = json.list("choices").first()?;
    let error = read_choice(choice, choice.get("delta"), answer);
    // Open WebUI puts `stop` on reasoning chunks; more content shows that it was not the end.
    if stop == Some(Stop::Done) && answer.pieces > pieces && choice.text("finish_reason").is_empty()
    {
        answer.stop = None;
    }
    error
}

fn read_choice(choice: &Json, message: &Json, answer: &mut Answer) -> Option<Ending> {
    answer.content(message);
    answer.refuse(message.text("refusal"));
    let reasoning = ["reasoning_content", "reasoning"]
        .into_iter()
        .any(|key| !message.text(key).is_empty());
    if reasoning || !message.list("reasoning_details").is_empty() {
        answer.reason();
    }
    for (position, call) in (0..).zip(message.list("tool_calls")) {
        let (index, function) = (
            call.get("index").as_u64().unwrap_or(position),
            call.get("function"),
        );
        answer.call_piece(index, function.text("name"), function.text("arguments"));
        if !function.text("name").is_empty() {
            answer.call_whole(index, "", function.get("arguments"));
        }
    }
    let stop = match choice.text("finish_reason") {
        "" => None,
        "length" => Some(Stop::Cap),
        "content_filter" => Some(Stop::Refused),
        "error" | "insufficient_system_resource" => Some(Stop::Busy),
        _ => Some(Stop::Done),
    };
    if !matches!(answer.stop, Some(Stop::Refused | Stop::Busy)) {
        answer.stop = stop.or(answer.stop);
    }
    error_in(choice)
}
