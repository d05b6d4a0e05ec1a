// Responses streams that are no simple removal. Most were reported of some real server.
import { all, changing, DONE, drop, each, has, insert, objects, set, typed, without } from "./edits.mjs";

const isCall = typed("function_call");
const isItem = (found) => ["function_call", "message", "reasoning"].includes(found.type);
const named = (...kinds) => kinds.map((kind) => `response.${kind}`);
const within = (kind, edit) => each(typed(`response.${kind}`), edit);
const ending = (fields) => within("completed", (event) => Object.assign(event.response, fields));
const only =
  (...kinds) =>
  (events) =>
    events.filter((event) => named(...kinds).includes(event.type));
const DELTAS = named("output_text.delta", "function_call_arguments.delta");
const PARTS = named("content_part.added", "content_part.done");

/** Puts another item, with these events of its own, before the others. */
const itemFirst =
  (item, shift, ...inner) =>
  (events) => {
    each(has("output_index"), (event) => Object.assign(event, { output_index: event.output_index + shift }))(
      events,
    );
    events.at(-1).response.output.unshift(item);
    const [added, done] = named("output_item.added", "output_item.done").map((type) => ({
      type,
      output_index: 0,
      item,
    }));
    return events.toSpliced(2, 0, added, ...inner, done);
  };
/** Puts another call first, in the turn that has one. */
const callFirst = (call) => (events) => (objects(events).some(isCall) ? itemFirst(call, 1)(events) : events);
const emptyMessage = { id: "msg_0", type: "message", role: "assistant", status: "completed", content: [] };
const thought = { id: "rs_0", type: "reasoning", summary: [] };
const rawThought = {
  type: "response.reasoning_text.delta",
  item_id: "rs_0",
  output_index: 0,
  content_index: 0,
  delta: "Hm.",
};
const otherCall = {
  id: "fc_0",
  type: "function_call",
  status: "completed",
  call_id: "call_0",
  name: "get_weather",
  arguments: '{"city":"Paris"}',
};

export default {
  "item_id changes": changing("item_id"),
  "item_id is empty": set(has("item_id"), { item_id: "" }),
  "item_id is the call_id": set((found) => found.item_id === "fc_1", { item_id: "call_1" }),
  "item's id changes": changing("id", isItem),
  "item's id changes when it is done": within("output_item.done", (event) =>
    Object.assign(event.item, { id: "other" }),
  ),
  "item's id changes in the closing event": within("completed", changing("id", isItem)),
  "item without id": drop("id", isItem),
  "response's id changes": changing("id", has("output")),
  "call_id changes": changing("call_id"),
  "call_id is empty": set(isCall, { call_id: "" }),
  "call without status": drop("status", isCall),
  "call's status stays in_progress": set(isCall, { status: "in_progress" }),
  "arguments as an object": each(
    (found) => isCall(found) && found.arguments,
    (call) => Object.assign(call, { arguments: JSON.parse(call.arguments) }),
  ),
  "arguments whole from the start": all(
    set(isCall, { arguments: '{"city":"Paris"}' }),
    without(...named("function_call_arguments.delta")),
  ),
  "arguments whole from the start, and in deltas": set(isCall, { arguments: '{"city":"Paris"}' }),
  "arguments only in deltas": set(isCall, { arguments: "" }),
  "output_index starts at 1": each(has("output_index"), (event) =>
    Object.assign(event, { output_index: event.output_index + 1 }),
  ),
  "output_index is always 0": set(has("output_index"), { output_index: 0 }),
  "content_index starts at 1": set(has("content_index"), { content_index: 1 }),
  "summary_index starts at 1": set(has("summary_index"), { summary_index: 1 }),
  "sequence_number is always 0": set(has("sequence_number"), { sequence_number: 0 }),
  "created_at has a fraction": set(has("created_at"), { created_at: 1.5 }),
  "created_at is text": set(has("created_at"), { created_at: "2026-01-01" }),
  "usage is null until the end": set((found) => found.output && !found.usage, { usage: null }),
  "usage in chat's words": ending({ usage: { prompt_tokens: 9, completion_tokens: 5, total_tokens: 14 } }),
  "usage without details": all(drop("input_tokens_details"), drop("output_tokens_details")),
  "completed with no output": ending({ output: [] }),
  "completed, yet in progress": ending({ status: "in_progress" }),
  "ends with response.done": set(typed("response.completed"), { type: "response.done" }),
  "ends incomplete at the cap": all(
    ending({ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }),
    set(typed("response.completed"), { type: "response.incomplete" }),
  ),
  "ends with [DONE] too": (events) => [...events, DONE],
  "ends with [DONE] alone": (events) => [...events.slice(0, -1), DONE],
  "queued after created": (events) => insert(1, { ...events[0], type: "response.queued" })(events),
  "no deltas": without(...DELTAS),
  "no parts": without(...PARTS),
  "no items": without(...named("output_item.added", "output_item.done")),
  "nothing is done": (events) => events.filter((event) => !event.type.endsWith(".done")),
  "nothing is added": (events) => events.filter((event) => !event.type.endsWith(".added")),
  "only the first and last event": only("created", "completed"),
  "only the last event": only("completed"),
  "only whole items": only("created", "output_item.done", "completed"),
  "only items": only("created", "output_item.added", "output_item.done", "completed"),
  "only deltas": only("created", "output_text.delta", "function_call_arguments.delta", "completed"),
  "message starts with an empty part": all(
    without(...PARTS),
    each(
      (found) => found.type === "message" && found.content.length === 0,
      (item) => item.content.push({ type: "output_text", text: "", annotations: [] }),
    ),
  ),
  "part's type is text": set(typed("output_text"), { type: "text" }),
  "two calls": callFirst(otherCall),
  "two calls with one call_id": callFirst({ ...otherCall, call_id: "call_1" }),
  "two reasoning items with one id": all(itemFirst(thought, 1), itemFirst(thought, 1)),
  "incomplete_details is empty": ending({ incomplete_details: {} }),
  "incomplete_details is null": ending({ incomplete_details: null }),
  "incomplete_details has an empty reason": ending({ incomplete_details: { reason: "" } }),
  "reasoning settings as text": ending({ reasoning: "low" }),
  "reasoning settings": ending({ reasoning: { effort: null, summary: null }, service_tier: "default" }),
  "service_tier is a number": ending({ service_tier: 0 }),
  "message's phase is empty": set(typed("message"), { phase: "" }),
  "message's phase is commentary": set(typed("message"), { phase: "commentary" }),
  "message's phase is final_answer": set(typed("message"), { phase: "final_answer" }),
  "an empty message first": itemFirst(emptyMessage, 1),
  "an empty message at the same output_index": itemFirst(emptyMessage, 0),
  "reasoning with no summary first": itemFirst(thought, 1),
  "reasoning at the same output_index": itemFirst(thought, 0),
  "raw reasoning without a part": itemFirst(thought, 1, rawThought),
  "raw reasoning in an item that has a part": itemFirst(
    { ...thought, content: [{ type: "reasoning_text", text: "" }] },
    1,
    rawThought,
  ),
  "raw reasoning with its part": itemFirst(
    { ...thought, content: [] },
    1,
    { ...rawThought, type: "response.content_part.added", part: { type: "reasoning_text", text: "" } },
    rawThought,
  ),
  "an item of a new type first": itemFirst({ id: "x_0", type: "novelty" }, 1),
  "a keepalive event": insert(1, { type: "keepalive", sequence_number: 1 }),
  "a keepalive event first": insert(0, { type: "keepalive", sequence_number: 0 }),
  "an unknown response event": insert(1, { type: "response.novelty", sequence_number: 1 }),
};
