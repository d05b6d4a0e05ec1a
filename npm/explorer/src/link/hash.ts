// The state as a URL's hash: `#VIEW`, then `?v2=` and the JSON of whatever differs from the first state.
import { isPartOfState, keyOf } from "./shape.js";
import { FIRST_STATE, type State, VIEWS, type View } from "./state.js";
import { fromVersion1 } from "./version1.js";

const VERSION = 2;
export const MAX_HASH_LENGTH = 200_000;

export interface Opened {
  state: State;
  /** Why the link could not be followed. */
  problem?: string;
}

/** Chat programs cut a link at a bracket or quote, and read a star as markup, so those are escaped too. */
const escaped = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export function toHash({ view, ...rest }: State): string {
  const changed = Object.entries(rest).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(FIRST_STATE[name as keyof State]),
  );
  if (changed.length === 0) return `#${view}`;
  return `#${view}?v${VERSION}=${escaped(JSON.stringify(Object.fromEntries(changed)))}`;
}

function decoded(payload: string): unknown {
  try {
    return JSON.parse(decodeURIComponent(payload));
  } catch {
    return undefined;
  }
}

export function fromHash(hash: string): Opened {
  const [, name = "", version, payload = ""] = hash.match(/^#?(?:([a-z]+)\??)??(?:v(\d+)=(.*))?$/is) ?? [];
  const named = name.toLowerCase();
  const isView = keyOf(VIEWS)(named);
  const first = isView ? { ...FIRST_STATE, view: named as View } : FIRST_STATE;
  const refuse = (why: string) => ({ state: first, problem: `This link ${why}, so the presets are shown.` });

  if (hash.length > MAX_HASH_LENGTH) return refuse("is too long");
  if (Number(version) > VERSION) return refuse("was made by a later version");
  if (hash === "" || (isView && version === undefined)) return { state: first };

  const json = decoded(payload);
  if (version === "2" && isView && isPartOfState(json)) return { state: { ...first, ...(json as object) } };
  const state = version === "1" ? fromVersion1(json) : undefined;
  return state ? { state } : refuse("is broken or cut short");
}
