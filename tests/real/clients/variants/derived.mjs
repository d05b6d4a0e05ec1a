// Variants that no one thought of: each field of a healthy stream removed, null, blank or of another type, and
// each event dropped, repeated or swapped with the next.
import { each, has, objects } from "./edits.mjs";

/** What sort of event this is, whichever its place: its type, and that of the thing it carries. */
function kindOf(event) {
  if (typeof event === "string") return "[DONE]";
  if (event.type)
    return [event.type, (event.item ?? event.content_block ?? event.delta)?.type]
      .filter(Boolean)
      .join(" of ");
  const [{ delta, finish_reason }] = event.choices;
  if (finish_reason) return `${finish_reason} chunk`;
  if (delta.tool_calls) return delta.tool_calls[0].id ? "call chunk" : "arguments chunk";
  return `${Object.keys(delta).includes("role") ? "role" : Object.keys(delta)[0]} chunk`;
}

function paths(value, above = []) {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const path = [...above, key];
    return [...(Array.isArray(value) ? [] : [path]), ...paths(inner, path)];
  });
}

/** What a language with no absent values writes for a field that was never set. */
function blank(value) {
  if (typeof value === "number") return 0;
  if (value === null || typeof value === "string") return "";
  return Array.isArray(value) ? [] : {};
}

/** A value of another type. PHP and Lua, for two, mix up empty objects and empty lists. */
function mistyped(value) {
  if (typeof value === "number") return String(value);
  if (typeof value === "string") return 1;
  return value === null || Array.isArray(value) ? {} : [];
}

const replaceBy = (make) => (holder, key) => Object.assign(holder, { [key]: make(holder[key]) });

const CHANGES = {
  no: (holder, key) => delete holder[key],
  null: replaceBy(() => null),
  blank: replaceBy(blank),
  mistyped: replaceBy(mistyped),
};

function* inOneKind(events) {
  for (const event of events) {
    const kind = kindOf(event);
    for (const path of paths(event)) {
      for (const [word, change] of Object.entries(CHANGES)) {
        const edit = (sent) => {
          for (const found of sent.filter((other) => kindOf(other) === kind)) {
            const holder = path.slice(0, -1).reduce((value, key) => value?.[key], found);
            if (holder && path.at(-1) in holder) change(holder, path.at(-1));
          }
          return sent;
        };
        yield [`${word} ${path.join(".")} in ${kind}`, edit];
      }
    }
  }
}

function* everywhere(events) {
  for (const key of objects(events).flatMap(Object.keys)) {
    for (const [word, change] of Object.entries(CHANGES)) {
      yield [`${word} ${key} anywhere`, each(has(key), (found) => change(found, key))];
    }
  }
}

const MOVES = {
  "first %s dropped": (events, at) => events.toSpliced(at, 1),
  "first %s repeated": (events, at) => events.toSpliced(at, 0, events[at]),
  "last %s after the next event": (events, _, at) =>
    events.toSpliced(at, 2, ...events.slice(at, at + 2).reverse()),
};

function* moved(events) {
  for (const kind of events.map(kindOf)) {
    const ofKind = (event) => kindOf(event) === kind;
    yield [`every ${kind} dropped`, (sent) => sent.filter((event) => !ofKind(event))];
    for (const [name, move] of Object.entries(MOVES)) {
      const edit = (sent) =>
        sent.some(ofKind) ? move(sent, sent.findIndex(ofKind), sent.findLastIndex(ofKind)) : sent;
      yield [name.replace("%s", kind), edit];
    }
  }
  for (const { type } of events.filter((event) => event.type)) {
    yield [`every ${type} dropped`, (sent) => sent.filter((event) => event.type !== type)];
  }
}

/** The edits, by name, that can be derived from the events of a conversation's turns. */
export const derive = (turns) =>
  new Map([inOneKind, everywhere, moved].flatMap((way) => [...way(turns.flat())]));
