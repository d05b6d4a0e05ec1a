import {
  type Classification,
  classifyResponse,
  explain,
  explainDecision,
  InputError,
  type Reaction,
} from "inferprobe";
import { useMemo, useState } from "preact/hooks";
import type { Checked } from "../design/draft.js";
import { FOR_CLI, time } from "../format.js";
import { orRefusal } from "../input.js";
import { TextField } from "../parts/fields.js";
import { LeftOut, PolicyName, VerdictBadge } from "../parts/labels.js";
import { Link, Term } from "../parts/link.js";
import { useDropAndPaste } from "../parts/opener.js";
import { Hint, Meaning, Prose } from "../parts/prose.js";
import { EXAMPLES } from "./examples.js";

interface Judged {
  policy: Checked;
  found: Classification;
}

function PolicyReaction({ policy, found }: Judged) {
  const { decision, verdict, waitMs } = found.policy as Reaction;
  return (
    <li>
      <PolicyName policy={policy} />
      <span>
        {verdict ? (
          <VerdictBadge verdict={verdict} />
        ) : (
          `tries again ${waitMs ? `in ${time(waitMs)}` : "at once"}`
        )}
        <small>{decision && explainDecision(decision)}</small>
        <LeftOut policy={policy} />
      </span>
    </li>
  );
}

function Finding({ judged }: { judged: [Judged, Judged] }) {
  const { cause, reason, warnings, missing, hint, retryAfterMs } = judged[0].found;
  return (
    <>
      <p class="cause">{cause ? <Term name={cause} /> : "This is an answer, not a failure."}</p>
      {cause && (
        <p>
          <Prose text={explain(cause).meaning} />
        </p>
      )}
      {[reason ?? [], warnings].flat().map((name) => (
        <Meaning key={name} name={name} />
      ))}
      {retryAfterMs !== null && <p>The server asks for a delay of {time(retryAfterMs)}.</p>}
      {missing && (
        <p class="notice wary">
          <Prose text={missing} />
        </p>
      )}
      <Hint hint={hint} />
      <h3>If a first attempt met this</h3>
      <ul class="decisions">
        {judged.map((each) => (
          <PolicyReaction key={each.policy.letter} {...each} />
        ))}
      </ul>
      <small>
        <Link to={{ view: "design" }}>Edit the policies</Link>
      </small>
    </>
  );
}

interface Props {
  text: string;
  policies: [Checked, Checked];
  onChange: (text: string) => void;
}

export function ExplainView({ text, policies: [a, b], onChange }: Props) {
  const [fileProblem, setFileProblem] = useState<string>();
  function change(next: string) {
    setFileProblem(undefined);
    onChange(next);
  }
  useDropAndPaste({ maxMiB: 2, onText: change, onProblem: setFileProblem });

  const judged = useMemo(() => {
    if (!text.trim()) return undefined;
    const judge = (policy: Checked) => ({
      policy,
      found: classifyResponse(text, { ...FOR_CLI, policy: policy.spec }),
    });
    return orRefusal((): [Judged, Judged] => [judge(a), judge(b)]);
  }, [text, a, b]);

  return (
    <div class="halves">
      <section id="paste" aria-labelledby="paste-title">
        <h2 id="paste-title">Paste a failure</h2>
        <TextField
          label="What curl, a client library or a log printed"
          rows={9}
          value={text}
          problem={fileProblem}
          onInput={change}
        />
        <div class="row">
          <span class="hint">Examples:</span>
          {Object.entries(EXAMPLES).map(([name, example]) => (
            <button key={name} type="button" class="chip" onClick={() => change(example)}>
              {name}
            </button>
          ))}
        </div>
        <small>It stays in this page, and out of links.</small>
      </section>
      <section id="finding" aria-labelledby="finding-title" aria-live="polite">
        <h2 id="finding-title">What it means</h2>
        {judged instanceof InputError && <p class="notice wary">No cause can be told: {judged.problem}.</p>}
        {Array.isArray(judged) && <Finding judged={judged} />}
        {!judged && (
          <p class="hint">
            Its cause will show here, with what to try and whether each policy would wait. The output of curl
            -i tells the most.
          </p>
        )}
      </section>
    </div>
  );
}
