// Chat streams that are no simple removal. Most were reported of some real server.
import { all, changing, DONE, drop, each, has, insert, objects, set } from "./edits.mjs";

const isCall = has("function");
const isChoice = has("delta");
const isLastChoice = (found) => found.finish_reason;
const carriesCall = (event) => objects(event).some(isCall);
const isFirst = (found) => isCall(found) && found.id;
const isLater = (found) => isCall(found) && !found.id;
const chunk = (fields) => ({
  id: "chatcmpl-1",
  object: "chat.completion.chunk",
  created: 1,
  model: "m",
  ...fields,
});
const delta = (fields) => chunk({ choices: [{ index: 0, delta: fields, finish_reason: null }] });
const functions = (fields, where = isCall) => each(where, (call) => Object.assign(call.function, fields));
const finishing = (reason) => set(isLastChoice, { finish_reason: reason });

function inOnePiece(events) {
  const [first, ...rest] = objects(events).filter(isCall);
  for (const piece of rest) first.function.arguments += piece.function.arguments;
  return events.filter((event) => !objects(event).some((found) => rest.includes(found)));
}

const withArguments = (change) =>
  all(
    inOnePiece,
    each(isCall, (call) => Object.assign(call.function, { arguments: change(call.function.arguments) })),
  );

/** The call's chunks once more, as a second call with these fields. */
const secondCall = (fields) => (events) => {
  const again = each(isCall, (call) => Object.assign(call, call.id && { id: "call_2" }, fields))(
    structuredClone(events.filter(carriesCall)),
  );
  return events.toSpliced(events.findLastIndex(carriesCall) + 1, 0, ...again);
};

/** Folds the last chunk with content into the one with the finish reason. */
function finishOnContent(events) {
  const [content, last] = events.splice(-3, 2);
  last.choices[0].delta = content.choices[0].delta;
  return events.toSpliced(-1, 0, last);
}

function usageApart(choices) {
  return (events) => {
    const { usage } = events.at(-2);
    return insert(-1, chunk({ choices, usage }))(drop("usage")(events));
  };
}

function nameInHalves(events) {
  const [first, second] = objects(events).filter(isCall);
  if (first) [first.function.name, second.function.name] = ["get_", "weather"];
  return events;
}

function nameComesLate(events) {
  const [first, second] = objects(events).filter(isCall);
  if (first) [first.function.name, second.function.name] = [undefined, first.function.name];
  return events;
}

function argumentsBeforeName(events) {
  const [first, second, third] = objects(events).filter(isCall);
  if (first) [first.function.name, second.function.name, third.function.name] = ["", "", first.function.name];
  return events;
}

function idComesLate(events) {
  const [first, second] = objects(events).filter(isCall);
  if (first) [first.id, second.id] = [undefined, first.id];
  return events;
}

function cumulativeArguments(events) {
  let soFar = "";
  return each(isCall, (call) => {
    soFar += call.function.arguments;
    call.function.arguments = soFar;
  })(events);
}

const afterCall = (piece) => (events) =>
  events.some(carriesCall) ? insert(-2, delta({ tool_calls: [{ index: 0, ...piece }] }))(events) : events;
const roleMoved = (at) =>
  all(drop("role"), (events) => {
    events.at(at).choices[0].delta.role = "assistant";
    return events;
  });
const deltas = (fields) =>
  each(isChoice, (choice) => Object.assign(choice, { delta: { ...fields, ...choice.delta } }));

export default {
  "call in one piece": inOnePiece,
  "call in one piece, without index": all(inOnePiece, drop("index", isCall)),
  "call in one piece, without id": all(inOnePiece, drop("id", isCall)),
  "call in one piece, without type": all(inOnePiece, drop("type", isCall)),
  "call in one piece, at index 1": all(inOnePiece, set(isCall, { index: 1 })),
  "call in one piece, with the finish reason": all(inOnePiece, finishOnContent),
  "call in one piece, with an empty id": all(inOnePiece, set(isCall, { id: "" })),
  "call's id changes": changing("id", isCall),
  "call's id in every piece": set(isCall, { id: "call_1" }),
  "call's id and type in every piece": set(isCall, { id: "call_1", type: "function" }),
  "call's type in every piece": set(isCall, { type: "function" }),
  "call's id is empty": set(isFirst, { id: "" }),
  "call's id is a number": set(isFirst, { id: 7 }),
  "call's id comes late": idComesLate,
  "call's type is empty": set(isFirst, { type: "" }),
  "call's type is another word": set(isFirst, { type: "tool_call" }),
  "call without index": drop("index", isCall),
  "call without index, with its id in every piece": all(drop("index", isCall), set(isCall, { id: "call_1" })),
  "call's index starts at 1": set(isCall, { index: 1 }),
  "call's index is -1": set(isCall, { index: -1 }),
  "call's index is text": set(isCall, { index: "0" }),
  "call's index counts its pieces": each(isCall, (call, index) => Object.assign(call, { index })),
  "call's name in every piece": functions({ name: "get_weather" }),
  "call's name in halves": nameInHalves,
  "call's name comes late": nameComesLate,
  "call's name comes late, after an empty one": all(nameComesLate, functions({ name: "" }, isFirst)),
  "call's arguments open under an empty name": argumentsBeforeName,
  "call's name has a prefix": functions({ name: "functions.get_weather" }, isFirst),
  "call's later pieces have an empty name": functions({ name: "" }, isLater),
  "call's later pieces have a null name": functions({ name: null }, isLater),
  "call's later pieces have an empty id": set(isLater, { id: "" }),
  "call's later pieces have an empty type": set(isLater, { type: "" }),
  "call's later pieces have a null id and type": set(isLater, { id: null, type: null }),
  "call ends with an empty piece": afterCall({ function: { arguments: "" } }),
  "call ends with a piece of null arguments": afterCall({ function: { arguments: null } }),
  "call ends with a piece that has no function": afterCall({}),
  "call ends with its arguments again": afterCall({ function: { arguments: '{"city":"Paris"}' } }),
  "call ends with an empty object": afterCall({ function: { arguments: "{}" } }),
  "arguments start with an empty object": functions({ arguments: "{}" }, isFirst),
  "arguments are cumulative": cumulativeArguments,
  "arguments as an object": withArguments(JSON.parse),
  "arguments encoded twice": withArguments(JSON.stringify),
  "arguments in a code fence": withArguments((text) => `\`\`\`json\n${text}\n\`\`\``),
  "arguments with spaces around": withArguments((text) => ` ${text}\n`),
  "arguments in single quotes": withArguments((text) => text.replaceAll('"', "'")),
  "arguments are empty": withArguments(() => ""),
  "two calls": secondCall({ index: 1 }),
  "two calls at one index": secondCall({}),
  "two whole calls at one index": all(inOnePiece, secondCall({})),
  "two whole calls without index": all(inOnePiece, secondCall({}), drop("index", isCall)),
  "two calls with one id": all(
    secondCall({ index: 1 }),
    set((found) => found.id === "call_2", { id: "call_1" }),
  ),
  "two calls with one id, which comes late": all(
    idComesLate,
    secondCall({ index: 1 }),
    set((found) => found.id === "call_2", { id: "call_1" }),
  ),
  "usage has details": set(has("prompt_tokens"), {
    prompt_tokens_details: { cached_tokens: 0 },
    completion_tokens_details: null,
  }),
  "usage has details as lists": set(has("prompt_tokens"), { prompt_tokens_details: [] }),
  "usage has reasoning tokens as text": set(has("prompt_tokens"), {
    completion_tokens_details: { reasoning_tokens: "0" },
  }),
  "reasoning as an object": insert(1, delta({ reasoning: { text: "Hm." } })),
  "tool_calls as an empty object": insert(1, delta({ tool_calls: {} })),
  "two calls with a gap between": secondCall({ index: 2 }),
  "text before the call": insert(1, delta({ content: "Let me see. " })),
  "call as a legacy function_call": each(has("tool_calls"), (found) => {
    found.function_call = found.tool_calls[0].function;
    delete found.tool_calls;
  }),
  "finish reason is stop": finishing("stop"),
  "finish reason is tool_calls": finishing("tool_calls"),
  "finish reason is function_call": finishing("function_call"),
  "finish reason is length": finishing("length"),
  "finish reason is Anthropic's": finishing("end_turn"),
  "finish reason in capitals": finishing("STOP"),
  "finish reason is empty": finishing(""),
  "finish reason is empty until the end": set((found) => found.finish_reason === null, { finish_reason: "" }),
  "finish reason on every chunk": set(isChoice, { finish_reason: "stop" }),
  "finish reason with the last content": finishOnContent,
  "finish reason, then an empty chunk": insert(-1, delta({})),
  "finish reason, then stop": insert(
    -1,
    chunk({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }),
  ),
  "neither finish reason nor [DONE]": (events) => events.slice(0, -2),
  "role in every chunk": deltas({ role: "assistant" }),
  "role is null in later chunks": deltas({ role: null }),
  "role is empty in later chunks": deltas({ role: "" }),
  "role is empty": set(has("role"), { role: "" }),
  "role is model": set(has("role"), { role: "model" }),
  "role comes second": roleMoved(1),
  "role comes last": roleMoved(-2),
  "every delta has null fields": deltas({
    content: null,
    tool_calls: null,
    refusal: null,
    function_call: null,
  }),
  "every delta has empty content": deltas({ content: "" }),
  "every delta has an empty list of calls": deltas({ tool_calls: [] }),
  "content as parts": each(
    (found) => found.content,
    (found) => Object.assign(found, { content: [{ type: "text", text: found.content }] }),
  ),
  "message in place of delta": each(isChoice, (choice) =>
    Object.assign(choice, { message: choice.delta, delta: undefined }),
  ),
  "message beside delta": each(isChoice, (choice) => Object.assign(choice, { message: choice.delta })),
  "choice's index is 1": set(isChoice, { index: 1 }),
  "choice's index counts the chunks": each(isChoice, (choice, index) => Object.assign(choice, { index })),
  "chunk's id changes": changing("id", has("choices")),
  "chunk's id is empty": set(has("choices"), { id: "" }),
  "chunk's id is a number": set(has("choices"), { id: 1 }),
  "chunk's object is chat.completion": set(has("choices"), { object: "chat.completion" }),
  "chunk's object is empty": set(has("choices"), { object: "" }),
  "chunk's created is text": set(has("choices"), { created: "2026-01-01T00:00:00Z" }),
  "chunk's created has a fraction": set(has("choices"), { created: 1.5 }),
  "chunk's logprobs are null": set(isChoice, { logprobs: null }),
  "chunk's error is null": set(has("choices"), { error: null }),
  "chunk's error is blank": set(has("choices"), { error: { message: "", code: null } }),
  "no role and no object": all(drop("role"), drop("object")),
  "no object and no finish reason": all(drop("object"), drop("finish_reason")),
  "usage is null until the end": set((found) => found.choices && !found.usage, { usage: null }),
  "usage in every chunk": set(has("choices"), {
    usage: { prompt_tokens: 9, completion_tokens: 1, total_tokens: 10 },
  }),
  "usage is empty": set(has("usage"), { usage: {} }),
  "usage as text": set(has("prompt_tokens"), { prompt_tokens: "9" }),
  "usage in a chunk of its own": usageApart([]),
  "usage in a chunk without choices": usageApart(undefined),
  "usage in a chunk with null choices": usageApart(null),
  "usage in a chunk with an empty delta": usageApart([{ index: 0, delta: {} }]),
  "no choices in the first chunk": insert(0, chunk({ choices: [] })),
  "Azure's first chunk": insert(0, {
    id: "",
    object: "",
    created: 0,
    model: "",
    choices: [],
    prompt_filter_results: [],
  }),
  "Azure's filter chunk": insert(-1, {
    id: "",
    object: "",
    created: 0,
    model: "",
    choices: [{ index: 0, finish_reason: null, content_filter_results: {} }],
  }),
  "reasoning under its other name": insert(1, delta({ reasoning: "Hm." })),
  "reasoning details": insert(
    1,
    ...["H", "m."].map((text) => delta({ reasoning_details: [{ type: "reasoning.text", index: 0, text }] })),
  ),
  "reasoning details without index": insert(
    1,
    ...["H", "m."].map((text) => delta({ reasoning_details: [{ type: "reasoning.text", text }] })),
  ),
  "an empty object": insert(1, {}),
  "a chunk after [DONE]": (events) => [...events, chunk({ choices: [] })],
  "[DONE] without a space": (events) => events.map((event) => (event === DONE ? "data:[DONE]" : event)),
  "[DONE] in quotes": (events) => events.map((event) => (event === DONE ? 'data: "[DONE]"' : event)),
};
