// Ways to change a stream, which is a list of events. A string in it is sent as raw lines.
export const DONE = "data: [DONE]";

/** Every object inside a JSON value, itself included. */
export function objects(value) {
  if (value === null || typeof value !== "object") return [];
  const inner = Object.values(value).flatMap(objects);
  return Array.isArray(value) ? inner : [value, ...inner];
}

export const typed = (type) => (found) => found.type === type;
export const has = (key) => (found) => key in found;

/** Changes in place each object for which `where` holds. */
export const each = (where, change) => (events) => {
  objects(events).filter(where).forEach(change);
  return events;
};

export const set = (where, fields) => each(where, (found) => Object.assign(found, fields));
export const drop = (key, where = has(key)) => each(where, (found) => delete found[key]);
export const without =
  (...types) =>
  (events) =>
    events.filter((event) => !types.includes(event.type));
export const insert =
  (at, ...added) =>
  (events) =>
    events.toSpliced(at, 0, ...added);
export const all =
  (...edits) =>
  (events) =>
    edits.reduce((edited, edit) => edit(edited), events);

/** Gives `key` another value wherever it appears. */
export const changing = (key, where = has(key)) =>
  each(where, (found, n) => Object.assign(found, { [key]: `other_${n}` }));
