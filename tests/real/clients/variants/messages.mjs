// Messages streams that are no simple removal. Most were reported of some real server.
import { all, DONE, drop, each, has, insert, objects, set, typed, without } from "./edits.mjs";

const isCall = typed("tool_use");
const isArguments = typed("input_json_delta");
const stopping = (reason) => set((found) => found.stop_reason, { stop_reason: reason });
const noArgumentDeltas = (events) => events.filter((event) => !objects(event).some(isArguments));
const shifted = (by) => each(has("index"), (event) => Object.assign(event, { index: event.index + by }));
const blockDelta = (delta) => ({ type: "content_block_delta", index: 0, delta });

/** Puts another block, with these deltas, before the others. */
const blockFirst = (block, shift, ...deltas) =>
  all(
    shifted(shift),
    insert(1, { type: "content_block_start", index: 0, content_block: block }, ...deltas.map(blockDelta), {
      type: "content_block_stop",
      index: 0,
    }),
  );
const words = [
  { type: "text", text: "" },
  { type: "text_delta", text: "Let me see. " },
];
const otherCall = [
  { type: "tool_use", id: "call_0", name: "get_weather", input: {} },
  { type: "input_json_delta", partial_json: '{"city":"Paris"}' },
];
const withCall = (edit) => (events) => (objects(events).some(isCall) ? edit(events) : events);

/** Adds a delta just after the last block has started. */
const firstDelta = (delta) => (events) => {
  const at = events.findLastIndex(typed("content_block_start"));
  return events.toSpliced(at + 1, 0, { ...blockDelta(delta), index: events[at].index });
};

/** Puts an empty block of this type first, with the delta after its stop. */
const lateDelta = (delta, type) => all(blockFirst({ type, [type]: "" }, 1), insert(3, blockDelta(delta)));

export default {
  "index starts at 1": shifted(1),
  "index is always 0": set(has("index"), { index: 0 }),
  "text first": blockFirst(words[0], 1, words[1]),
  "text first, at the same index": blockFirst(words[0], 0, words[1]),
  "an empty text block first": blockFirst(words[0], 1),
  "redacted thinking first": blockFirst({ type: "redacted_thinking", data: "c2VjcmV0" }, 1),
  "redacted thinking with no data first": blockFirst({ type: "redacted_thinking" }, 1),
  "unsigned thinking first": blockFirst({ type: "thinking", thinking: "" }, 1, {
    type: "thinking_delta",
    thinking: "Hm.",
  }),
  "thinking deltas in a text block": blockFirst(words[0], 1, { type: "thinking_delta", thinking: "Hm." }),
  "a block of a new type first": blockFirst({ type: "novelty" }, 1),
  "a delta of a new type": firstDelta({ type: "novelty_delta" }),
  "an empty text delta in every block": firstDelta({ type: "text_delta", text: "" }),
  "an empty thought after its block": lateDelta({ type: "thinking_delta", thinking: "" }, "thinking"),
  "an empty text after its block": lateDelta({ type: "text_delta", text: "" }, "text"),
  "an empty piece of arguments first": withCall(firstDelta({ type: "input_json_delta", partial_json: "" })),
  "an empty object of arguments first": withCall(
    firstDelta({ type: "input_json_delta", partial_json: "{}" }),
  ),
  "two calls": withCall(blockFirst(otherCall[0], 1, otherCall[1])),
  "two calls at one index": withCall(blockFirst(otherCall[0], 0, otherCall[1])),
  "input whole from the start": all(set(isCall, { input: { city: "Paris" } }), noArgumentDeltas),
  "input whole from the start, and in deltas": set(isCall, { input: { city: "Paris" } }),
  "input whole from the start, and an empty piece": all(
    set(isCall, { input: { city: "Paris" } }),
    noArgumentDeltas,
    withCall(firstDelta({ type: "input_json_delta", partial_json: "" })),
  ),
  "input starts as text": set(isCall, { input: "" }),
  "input as text": all(set(isCall, { input: '{"city":"Paris"}' }), noArgumentDeltas),
  "partial_json as an object": set(isArguments, { partial_json: { city: "Paris" } }),
  "arguments lack their last brace": each(isArguments, (delta) =>
    Object.assign(delta, { partial_json: delta.partial_json.replace("}", "") }),
  ),
  "call's id is empty": set(isCall, { id: "" }),
  "call without id": drop("id", isCall),
  "text whole from the start": (events) => {
    const text = objects(events)
      .filter(typed("text_delta"))
      .map((delta) => delta.text)
      .join("");
    return set(typed("text"), { text })(events.filter((event) => event.delta?.type !== "text_delta"));
  },
  "stop reason is end_turn": stopping("end_turn"),
  "stop reason is tool_use": stopping("tool_use"),
  "stop reason is OpenAI's": stopping("stop"),
  "stop reason is max_tokens": stopping("max_tokens"),
  "usage is empty": set(has("usage"), { usage: {} }),
  "usage is zero at the start": set(has("input_tokens"), { input_tokens: 0, output_tokens: 0 }),
  "usage in chat's words": set(has("usage"), { usage: { prompt_tokens: 9, completion_tokens: 5 } }),
  "usage has null cache counts": set(has("output_tokens"), {
    cache_read_input_tokens: null,
    cache_creation_input_tokens: null,
  }),
  "usage has cache counts as text": set(has("output_tokens"), { cache_read_input_tokens: "0" }),
  "message starts with an empty text block": all(shifted(1), set(has("role"), { content: [words[0]] })),
  "no closing events": without("message_delta", "message_stop"),
  "ends with [DONE] too": (events) => [...events, DONE],
  "ends with [DONE] alone": (events) => [...events.slice(0, -1), DONE],
  "a second start with another id": (events) =>
    insert(1, { ...events[0], message: { ...events[0].message, id: "msg_2" } })(events),
};
