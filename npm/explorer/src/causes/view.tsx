import { type Explanation, type Kind, search, type Treatment } from "inferprobe";
import { useMemo, useState } from "preact/hooks";
import { FOR_CLI, number } from "../format.js";
import type { State } from "../link/state.js";
import type { Change } from "../link/use-link.js";
import { TextField } from "../parts/fields.js";
import { Term } from "../parts/link.js";
import { Paged } from "../parts/paged.js";
import { Prose } from "../parts/prose.js";

const KINDS: Record<Kind, string> = {
  cause: "A cause says what happened.",
  reason: "A reason tells a cause more exactly.",
  defect: "A defect is a departure from an API that breaks a client.",
  decision: "A decision is what a policy made of an attempt.",
  warning: "A warning leaves the verdict as it is.",
};

const TREATMENTS: Record<Treatment, string> = {
  retry: "retries",
  retry_with_server_delay: "retries if the server names a delay",
  resend: "resends a changed request",
  stop: "stops",
};

function Entry({ entry }: { entry: Explanation }) {
  const { name, kind, cause, meaning, hint, severity, smoke, wait } = entry;
  return (
    <div class="entry">
      <dt>
        <code>{name ?? "no failure"}</code>
        {name && <small>{kind === "cause" ? `cause, ${entry.class}` : kind}</small>}
      </dt>
      <dd>
        <p>
          <Prose text={meaning} />
        </p>
        {hint && (
          <p class="hint">
            <Prose text={hint} />
          </p>
        )}
        {smoke && wait && (
          <p class="hint">
            <b>smoke</b> {TREATMENTS[smoke]} · <b>wait</b> {TREATMENTS[wait]}
          </p>
        )}
        {severity && cause && (
          <p class="hint">
            {severity === "fails" ? "It fails a probe as " : "It is a warning, but fails --agent as "}
            <Term name={cause} />.
          </p>
        )}
      </dd>
    </div>
  );
}

export function CausesView({ find, onChange }: { find: string; onChange: Change<Partial<State>> }) {
  // A kind is chosen among the matches of one filter, and would hide those of the next.
  const [choice, setChoice] = useState<{ kind: Kind; find: string }>();
  const chosen = choice?.find === find ? choice.kind : undefined;
  const matches = useMemo(() => search(find, FOR_CLI), [find]);
  const ofKind = (kind: string) => matches.filter((entry) => entry.kind === kind);
  const kind = chosen ?? (find.trim() ? undefined : "cause");

  return (
    <section id="glossary" class="narrow" aria-labelledby="glossary-title">
      <h2 id="glossary-title">Look up a cause</h2>
      <TextField
        label="Filter"
        placeholder="429, curl:56, rate limited…"
        value={find}
        onInput={(text) => onChange({ find: text }, "find")}
      />
      <div class="chips">
        {(Object.keys(KINDS) as Kind[]).map((each) => (
          <button
            key={each}
            type="button"
            class="chip"
            aria-pressed={each === kind}
            onClick={() => setChoice(each === chosen ? undefined : { kind: each, find })}
          >
            {each}s <b>{number(ofKind(each).length)}</b>
          </button>
        ))}
      </div>
      <p class="hint" role="status">
        {matches.length === 0
          ? "Nothing matches. Try a name, a few words, an HTTP status such as 429, or curl's exit as curl:56."
          : kind
            ? KINDS[kind]
            : `Matches of “${find.trim()}”, of every kind.`}
      </p>
      <Paged key={kind} items={kind ? ofKind(kind) : matches} pageSize={15} noun="entries">
        {(shown) => (
          <dl>
            {shown.map((entry) => (
              <Entry key={entry.name} entry={entry} />
            ))}
          </dl>
        )}
      </Paged>
    </section>
  );
}
