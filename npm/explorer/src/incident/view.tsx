import { InputError, type Reply, simulate } from "inferprobe";
import type { Checked } from "../design/draft.js";
import { FOR_CLI } from "../format.js";
import { orRefusal } from "../input.js";
import type { State } from "../link/state.js";
import type { Change } from "../link/use-link.js";
import { Menu } from "../parts/fields.js";
import { LeftOut, PolicyName } from "../parts/labels.js";
import { Link } from "../parts/link.js";
import { Hint } from "../parts/prose.js";
import { Attempts, RunOutcome } from "../parts/run.js";
import { Legend } from "../parts/timeline.js";
import { EXAMPLES, REPLIES } from "./catalogue.js";
import { checkReply, MAX_REPLIES, type ReplyDraft } from "./reply.js";
import { ReplyEditor } from "./reply-editor.js";

function Runs({ policies, steps }: { policies: Checked[]; steps: Reply[] }) {
  const runs = policies.map((policy) => ({
    policy,
    report: orRefusal(() => simulate(policy.spec, { steps }, FOR_CLI)),
  }));
  const scaleMs = Math.max(
    ...runs.map(({ report }) => (report instanceof InputError ? 0 : report.elapsedMs)),
  );
  return (
    <div class="runs">
      {runs.map(({ policy, report }) => (
        <div key={policy.letter} class={`run stack tight ${policy.letter}`}>
          <h3>
            <PolicyName policy={policy} />
          </h3>
          <LeftOut policy={policy} />
          {report instanceof InputError ? (
            <p class="notice">This cannot be replayed: {report.problem}.</p>
          ) : (
            <>
              <RunOutcome report={report} />
              <Attempts report={report} scaleMs={scaleMs} />
              <Hint hint={report.hint} />
            </>
          )}
          {policy.budget.policy.jitter > 0 && (
            <small>This is one draw of its jitter; a real run may sleep otherwise.</small>
          )}
        </div>
      ))}
    </div>
  );
}

interface Props {
  incident: ReplyDraft[];
  policies: Checked[];
  onChange: Change<Partial<State>>;
}

export function IncidentView({ incident, policies, onChange }: Props) {
  const set: Change<ReplyDraft[]> = (replies, typedInto) => onChange({ incident: replies }, typedInto);
  const checked = incident.map((draft) => ({ draft, ...checkReply(draft) }));
  const invalid = checked.findIndex(({ problems }) => Object.keys(problems).length > 0);
  const endless = incident.findIndex(({ repeat }) => repeat === "forever");
  return (
    <div class="sidebar">
      <section id="script" aria-labelledby="script-title">
        <h2 id="script-title">What the endpoint did</h2>
        <Menu
          label="Start from an example"
          options={EXAMPLES}
          onChoose={(key) => set(EXAMPLES[key].replies)}
        />
        {checked.map(({ draft, problems }, index) => (
          <ReplyEditor
            key={index}
            place={index + 1}
            draft={draft}
            problems={problems}
            onChange={(changed, typedInto) => set(incident.with(index, changed), typedInto)}
            onMoveUp={
              index > 0 ? () => set(incident.toSpliced(index, 1).toSpliced(index - 1, 0, draft)) : undefined
            }
            onRemove={() => set(incident.toSpliced(index, 1))}
          />
        ))}
        <Menu
          label="Add a reply"
          options={REPLIES}
          disabled={incident.length >= MAX_REPLIES}
          onChoose={(key) => set([...incident, REPLIES[key].reply])}
        />
        <small>
          {endless < 0 ? "After these, the endpoint answers." : `Reply ${endless + 1} never ends.`} "Until"
          counts from the start of the run. A link holds all of this, so keep secrets out of the bodies.
        </small>
      </section>
      <section id="replay" aria-labelledby="replay-title">
        <div class="heading">
          <h2 id="replay-title">What each policy would have done</h2>
          <Legend kinds={["attempt", "sleep", "answer"]} />
        </div>
        {invalid < 0 ? (
          <Runs policies={policies} steps={checked.map(({ reply }) => reply)} />
        ) : (
          <p class="hint">Mend the marked field of reply {invalid + 1} to replay this incident.</p>
        )}
        <small>
          <Link to={{ view: "design" }}>Edit the policies</Link>
        </small>
      </section>
    </div>
  );
}
