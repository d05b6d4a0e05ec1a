import { useState } from "preact/hooks";
import { FORMS } from "../export.js";
import { time } from "../format.js";
import { CopyButton } from "../parts/copy-button.js";
import { PolicyName } from "../parts/labels.js";
import { Select } from "../parts/select.js";
import { type Checked, type Draft, FIELDS, type Field } from "../policy.js";

const CHOICES: Partial<Record<Field, Record<string, string>>> = {
  backoff: { constant: "constant", linear: "linear", exponential: "exponential", adaptive: "adaptive" },
  doubleTimeout: { false: "keep it", true: "double it" },
};

/** What each field comes to, which a blank one shows. */
function resolved({ budget: { policy } }: Checked): Record<Field, string> {
  return {
    attempts: String(policy.attempts ?? "unlimited"),
    deadline: time(policy.deadlineMs),
    attemptTimeout: time(policy.attemptTimeoutMs),
    doubleTimeout: String(policy.doubleTimeout),
    backoff: policy.backoff,
    delay: time(policy.delayMs),
    maxDelay: policy.maxDelayMs === null ? "default" : time(policy.maxDelayMs),
    jitter: String(policy.jitter),
    factor: String(policy.factor),
    overhead: time(policy.overheadMs),
  };
}

function Export({ policy }: { policy: Checked }) {
  const [form, setForm] = useState<keyof typeof FORMS>("toml");
  if (Object.keys(policy.problems).length)
    return <p class="hint">Mend the marked fields to export this policy.</p>;
  const { file, write } = FORMS[form];
  const text = write(policy.spec);
  return (
    <div class="export">
      <Select label="Export as" value={form} options={FORMS} onChange={setForm} />
      <pre>{text}</pre>
      <div class="row">
        <CopyButton label="Copy" text={() => text} />
        {file && (
          <a class="button" download={file} href={`data:text/plain,${encodeURIComponent(text)}`}>
            Download {file}
          </a>
        )}
      </div>
    </div>
  );
}

interface Props {
  drafts: Draft[];
  policies: Checked[];
  onChange: (drafts: Draft[]) => void;
}

export function Editor({ drafts, policies, onChange }: Props) {
  const [chosen, setChosen] = useState(0);
  const [draft, policy] = [drafts[chosen] as Draft, policies[chosen] as Checked];
  const values = resolved(policy);

  function input([field, label]: [Field, string]) {
    const set = (text: string) => onChange(drafts.with(chosen, { ...draft, [field]: text }));
    const [choices, problem] = [CHOICES[field], policy.problems[field]];
    if (choices && !problem)
      return (
        <Select
          key={field}
          label={label}
          value={draft[field] || values[field]}
          options={choices}
          onChange={set}
        />
      );
    return (
      <div key={field} class="field">
        <label for={field}>{label}</label>
        <input
          id={field}
          value={draft[field] ?? ""}
          placeholder={values[field]}
          maxLength={40}
          autocomplete="off"
          aria-invalid={Boolean(problem)}
          aria-describedby={`${field}-problem`}
          onInput={(event) => set(event.currentTarget.value)}
        />
        <small id={`${field}-problem`} class="problem" aria-live="polite">
          {problem}
        </small>
      </div>
    );
  }

  return (
    <section id="editor" aria-labelledby="editor-title">
      <h2 id="editor-title">Edit a policy</h2>
      <div class="tabs">
        {policies.map((each, index) => (
          <button
            key={each.letter}
            type="button"
            aria-pressed={index === chosen}
            onClick={() => setChosen(index)}
          >
            <PolicyName policy={{ ...each, problems: {} }} />
          </button>
        ))}
      </div>
      <Select
        label="Start from"
        value={draft.preset}
        options={{ smoke: "smoke: a gate after set-up", wait: "wait: an endpoint that is starting" }}
        onChange={(preset) => onChange(drafts.with(chosen, { preset }))}
      />
      <div class="fields">{(Object.entries(FIELDS) as [Field, string][]).map(input)}</div>
      <p class="hint">A blank field keeps the value shown. Write times as 500ms, 5s or 2m.</p>
      <Export policy={policy} />
    </section>
  );
}
