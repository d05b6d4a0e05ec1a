//! Defects: departures from an API that break at least one of the reference clients.
//!
//! There is one for each thing that a server's author would mend. The rules are in `dialect/`.

use super::cause::Cause;

names! {
    /// What a defect does to a probe. With `agent`, every defect fails it.
    Severity {
        Warns = "warns": "Without the agent check it is a warning, unless the reply breaks all three clients.",
        Fails = "fails": "It fails every probe.",
    }
}

macro_rules! defects {
    ($($variant:ident = $name:literal ($severity:ident):
        $meaning:literal => $hint:literal,)+) => {
        names! {
            /// A departure from an API that breaks a client.
            Defect { $($variant = $name: $meaning,)+ }
        }

        impl Defect {
            /// What it does to a probe that does not tolerate it.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)+ }
            }

            /// The cause of a probe that it fails.
            pub fn cause(self) -> Cause {
                Cause::StreamInvalid
            }

            pub(crate) fn advice(self) -> &'static str {
                match self { $(Self::$variant => $hint,)+ }
            }
        }
    };
}

defects! {
    // Any API.
    NotStreamed = "not_streamed" (Fails): "A stream was asked for, and the reply is none."
        => "No client's stream helper can read it. Let the server or gateway stream, or turn streaming off in the agent.",
    EventNotJson = "event_not_json" (Fails): "An event's data is not a JSON object."
        => "Vercel's AI SDK and OpenAI's clients fail on it. The server must send keep-alives as comments, and one object in each event.",
    EventOrder = "event_order" (Fails): "The opening event is missing or repeated, or a delta comes before the item, part or block that it adds to."
        => "The official Node and Python stream helpers fail on it. The server must open the stream once, and announce each item, part or block before its deltas.",
    EventFraming = "event_framing" (Warns): "The stream has an event with no data, a byte order mark, bare carriage returns, or no blank line after its last event."
        => "Empty data breaks all of OpenAI's clients and Vercel's AI SDK, the rest at least one. The server must give each event data and a blank line, and send keep-alives as comments.",
    UnknownEvent = "unknown_event" (Warns): "An event, block or delta is of a type that the API does not have, such as a ping in OpenAI's streams."
        => "OpenAI's Node stream helper or Vercel's AI SDK fails on it. The server must leave it out, and send keep-alives as comments.",
    UsageFields = "usage_fields" (Warns): "The usage lacks a token count, or has one that is no number."
        => "Vercel's AI SDK fails on it, and with no usage at all so do Anthropic's clients. The server must send the API's own counts, as numbers.",
    FinishReasonMissing = "finish_reason_missing" (Warns): "The stream ends without a finish reason or stop reason."
        => "Vercel's AI SDK fails on it, and in chat so does the official Node stream helper. The server must say why the model stopped.",
    StreamNotEnded = "stream_not_ended" (Warns): "After the answer, the body stays open for 3 s or breaks off. Only the agent check waits to see it."
        => "The official Node clients and Vercel's AI SDK read to the end of the body, so they hang or fail. The server or gateway must end it.",

    // Tool calls.
    CallId = "call_id" (Warns): "A tool call has no id, or takes another's."
        => "The official Python client cannot hand the result back, and outside chat no client can. The server must give each call its own id, as text.",
    ArgumentsType = "arguments_type" (Warns): "A call's arguments are an object where JSON text belongs, or the other way round."
        => "Vercel's AI SDK and the official clients cannot read them. `arguments` must be JSON text, and the `input` of Messages an object.",
    CallFinishReason = "call_finish_reason" (Warns): "A whole tool call ends with a reason that says it is not to be run."
        => "Vercel's AI SDK does not run the tool. The server must end the turn with tool_calls, tool_use or response.completed.",

    // Chat.
    RoleMissing = "role_missing" (Warns): "No chunk gives the role `assistant`."
        => "The official Node stream helper fails on it. The server must put the role in its first delta.",
    ChunkFields = "chunk_fields" (Warns): "A chunk lacks `object`, `choices`, a `delta` or an `index`, or has a field of the wrong type."
        => "The official Python or Node stream helper fails on it, or Vercel's AI SDK. Each chunk must be a chat.completion.chunk with a list of choices, each with index 0 and a delta.",
    BlankError = "blank_error" (Warns): "The chunks have an `error` that says nothing."
        => "Vercel's AI SDK takes even null for a failure, and the official clients any object. The server must leave the field out.",
    ContentAsParts = "content_as_parts" (Warns): "A delta's text is a list of parts."
        => "The official Node and Python stream helpers lose the text. The server must stream `content` as a string.",
    CallIndex = "call_index" (Warns): "Tool calls have no `index`, share one, or are not numbered from 0."
        => "The official Node and Python stream helpers lose the call. The server must give every piece its call's index, counting calls from 0.",
    CallType = "call_type" (Warns): "A call's `type` is missing, or a later piece overwrites it."
        => "The official Node stream helper fails without it, and Python's on a later null. The server must send the type `function`, and then repeat it or leave it out.",
    CallName = "call_name" (Warns): "A call's name comes in more than one piece, or is empty while its arguments come."
        => "The official Python stream helper joins repeats into a wrong name, and the other clients keep half of a split one. The server must send the name once, in the call's first piece.",

    // Responses and Messages.
    EventNames = "event_names" (Fails): "The events of a Messages stream have no names."
        => "Anthropic's Node and Python clients pass over them all. The server or gateway must put an `event:` line before each `data:` line.",
    AnswerNotStreamed = "answer_not_streamed" (Fails): "The answer is only in the closing event."
        => "Vercel's AI SDK, and any agent that reads deltas, sees no answer. The server must stream its items and their deltas.",
    ResponseLabels = "response_labels" (Warns): "`response.created` or `response.in_progress` lacks the `id`, `model` or `created_at`."
        => "Vercel's AI SDK fails on it. The server must send all three, with created_at as a number.",
    OutputMissing = "output_missing" (Warns): "A response lacks its `output` or `content` list, or the closing event lacks what was streamed."
        => "The official Node and Python stream helpers fail or end with no answer. The server must open with an empty list, and repeat every item in response.completed.",
    EventFields = "event_fields" (Warns): "An event lacks a field, such as `output_index`, `content_index`, `item_id` or `index`, or has a field of the wrong type."
        => "The official stream helpers find an item by its indexes, and Vercel's AI SDK by its id; that SDK also refuses a field of the wrong type. Update the server, or use its chat API.",
    ItemFields = "item_fields" (Warns): "An item, part or block lacks a field such as `id`, `status` or `content`, or does not start empty."
        => "Vercel's AI SDK or an official stream helper fails on it. The server must send each item with all its fields, and its content in deltas.",
    ItemIndex = "item_index" (Warns): "Items, parts or blocks share an index or are not numbered from 0, or a delta points at the wrong one."
        => "The official stream helpers or Vercel's AI SDK add to the wrong item. The server must give each its own index, counting from 0.",
    IdChanges = "id_changes" (Warns): "The id of the response, an item or a call differs between events, or two items share one."
        => "The official Python stream helper or Vercel's AI SDK fails on it. The server or gateway must give each item its own id, and keep it for the whole stream.",
    NotAnnounced = "not_announced" (Warns): "Reasoning or a finished item comes without the event that adds it."
        => "The official Node stream helper fails on it. The server must send output_item.added, and a part's own added event, first.",
    NotClosed = "not_closed" (Warns): "A tool call or another item is never closed."
        => "Vercel's AI SDK never runs the tool. The server must send output_item.done or content_block_stop.",
    EventTooLate = "event_too_late" (Warns): "An event comes after its item or block was closed, or restates the response without its items."
        => "Vercel's AI SDK or the official Node stream helper fails on it. The server must close each item once, after its last delta.",
}
