import { time } from "../format.js";
import type { Change } from "../link/use-link.js";
import { Select, TextField } from "../parts/fields.js";
import { PolicyName } from "../parts/labels.js";
import { type Checked, type Draft, FIELDS, type Field } from "./draft.js";
import { OpenPolicy } from "./open-policy.js";
import { RetryFields } from "./retry-fields.js";

const PRESETS = { smoke: "smoke: a quick gate after set-up", wait: "wait: for a server that is starting" };

const CHOICES: Partial<Record<Field, Record<string, string>>> = {
  backoff: { constant: "constant", linear: "linear", exponential: "exponential", adaptive: "adaptive" },
  doubleTimeout: { false: "keep it", true: "double it" },
};

const MEANINGS: Record<Field, string> = {
  attempts: "The most attempts, or unlimited.",
  deadline: "The time for the whole run. With unlimited, it follows from the attempts and sleeps.",
  attemptTimeout: "The time for one attempt.",
  connectTimeout: "The part of an attempt that may go to connecting.",
  doubleTimeout: "Whether the next attempt gets twice the time.",
  overhead: "What to allow the process beyond the deadline.",
  backoff: "How the sleep between attempts grows. Adaptive follows the time that has passed.",
  delay: "The first sleep; under adaptive, the least one after a response.",
  maxDelay: "The longest sleep, unless a server asks for more.",
  jitter: "The share of a sleep that chance may take off it.",
  factor: "The growth of an exponential backoff.",
};

const FIELD_NAMES = Object.keys(FIELDS) as Field[];

/** What each field comes to, which a blank one shows. */
function resolved({ budget: { policy } }: Checked): Record<Field, string> {
  return {
    attempts: String(policy.attempts ?? "unlimited"),
    deadline: time(policy.deadlineMs),
    attemptTimeout: time(policy.attemptTimeoutMs),
    connectTimeout: time(policy.connectTimeoutMs),
    doubleTimeout: String(policy.doubleTimeout),
    backoff: policy.backoff,
    delay: time(policy.delayMs),
    maxDelay: policy.maxDelayMs === null ? "default" : time(policy.maxDelayMs),
    jitter: String(policy.jitter),
    factor: String(policy.factor),
    overhead: time(policy.overheadMs),
  };
}

interface Props {
  policies: [Checked, Checked];
  editing: 0 | 1;
  draft: Draft;
  onChoose: (editing: 0 | 1) => void;
  onChange: Change<Draft>;
}

export function Editor({ policies, editing, draft, onChoose, onChange }: Props) {
  const policy = policies[editing];
  const values = resolved(policy);

  function control(field: Field) {
    const shared = { label: FIELDS[field].label, problem: policy.problems[field] };
    const options = CHOICES[field];
    return options ? (
      <Select
        key={field}
        {...shared}
        value={values[field]}
        options={options}
        onChange={(choice) => onChange({ ...draft, [field]: choice })}
      />
    ) : (
      <TextField
        key={field}
        {...shared}
        value={draft[field]}
        placeholder={values[field]}
        onInput={(text) => onChange({ ...draft, [field]: text || undefined }, field)}
      />
    );
  }

  return (
    <section id="editor" aria-labelledby="editor-title">
      <h2 id="editor-title">Edit a policy</h2>
      <div class="tabs">
        {([0, 1] as const).map((index) => (
          <button key={index} type="button" aria-pressed={index === editing} onClick={() => onChoose(index)}>
            <PolicyName policy={policies[index]} />
          </button>
        ))}
      </div>
      <OpenPolicy draft={draft} onOpen={onChange} />
      <Select
        label="Start from"
        value={draft.preset}
        options={PRESETS}
        onChange={(preset) => onChange({ preset })}
      />
      <div class="fields">{FIELD_NAMES.map(control)}</div>
      <small>A blank field keeps the value shown. Write times as 500ms, 5s, 2m or 1h.</small>
      <RetryFields draft={draft} policy={policy} onChange={onChange} />
      <details class="help">
        <summary>What the fields mean</summary>
        {FIELD_NAMES.map((field) => (
          <p key={field}>
            <b>{FIELDS[field].label}.</b> {MEANINGS[field]}
          </p>
        ))}
      </details>
    </section>
  );
}
