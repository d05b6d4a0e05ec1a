// What a link holds. Pasted failures and opened reports are never part of it.
import type { Draft } from "../design/draft.js";
import { EXAMPLES, type OutageKey } from "../incident/catalogue.js";
import type { ReplyDraft } from "../incident/reply.js";

/** Each view's title, by the name that links give it. A narrow window shows only the noun. */
export const VIEWS = {
  design: { verb: "Design a", noun: "policy" },
  incident: { verb: "Replay an", noun: "incident" },
  explain: { verb: "Explain a", noun: "failure" },
  report: { verb: "Open a", noun: "report" },
  causes: { verb: "Look up a", noun: "cause" },
};

export type View = keyof typeof VIEWS;

export interface State {
  view: View;
  policies: [Draft, Draft];
  /** Which of the policies the editor shows. */
  editing: 0 | 1;
  outage: OutageKey;
  /** The outage's length, as typed. */
  outageLength: string;
  incident: ReplyDraft[];
  /** The filter of the causes. */
  find: string;
}

/** A link leaves out what is as here, so a change of these values needs a new version of links. */
export const FIRST_STATE: State = {
  view: "design",
  policies: [{ preset: "smoke" }, { preset: "wait" }],
  editing: 0,
  outage: "refused",
  outageLength: "30 s",
  incident: EXAMPLES.restart.replies,
  find: "",
};
