// Several changes at once. Each may break no client, and two of them together still can.
import { seeded } from "../../../support/seeded.mjs";

const CHANGES_IN_EACH = 10;

/** Applies an edit, unless an earlier one took away what it would change. */
function ifPossible(events, { edit }) {
  try {
    return JSON.parse(JSON.stringify(edit(structuredClone(events))));
  } catch {
    return events;
  }
}

/** Makes `count` variants, each from some of `singles` that are of one API. */
export function combine(singles, count, seed) {
  const random = seeded(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const usable = singles.filter(({ edit }) => edit);
  const apis = [...new Set(usable.map(({ api }) => api))];
  const pools = apis.map((name) => usable.filter(({ api }) => api === name));
  return Array.from({ length: count }, () => {
    const pool = pick(pools);
    const parts = Array.from({ length: CHANGES_IN_EACH }, () => pick(pool));
    return {
      api: pool[0].api,
      model: pick(parts).model,
      name: parts.map(({ name }) => name).join(" + "),
      edit: (events) => parts.reduce(ifPossible, events),
    };
  });
}
