import { InputError, simulate } from "inferprobe";
import { useState } from "preact/hooks";
import { orRefusal } from "../format.js";
import { PolicyName } from "../parts/labels.js";
import { Run } from "../parts/run.js";
import { Select } from "../parts/select.js";
import { Legend } from "../parts/timeline.js";
import type { Checked } from "../policy.js";
import {
  MAX_SECONDS,
  MAX_STEPS,
  REPLIES,
  type ReplyKey,
  SCENARIOS,
  type Script,
  stepsOf,
} from "../replies.js";

function Steps({ steps, onChange }: { steps: ReplyKey[]; onChange: (steps: ReplyKey[]) => void }) {
  return (
    <div class="steps">
      {steps.map((step, index) => (
        <div key={index} class="row">
          <Select
            label={`Attempt ${index + 1}`}
            value={step}
            options={REPLIES}
            onChange={(key) => onChange(steps.with(index, key))}
          />
          <button
            type="button"
            aria-label={`Remove attempt ${index + 1}`}
            onClick={() => onChange(steps.toSpliced(index, 1))}
          >
            Remove
          </button>
        </div>
      ))}
      <div class="row">
        <button
          type="button"
          disabled={steps.length >= MAX_STEPS}
          onClick={() => onChange([...steps, "gateway"])}
        >
          Add an attempt
        </button>
        <p class="hint">After these, the endpoint answers.</p>
      </div>
    </div>
  );
}

function Seconds({ seconds, onChange }: { seconds: number; onChange: (seconds: number) => void }) {
  // Text that is being typed stays as it is, even while it is no number.
  const [typing, setTyping] = useState<string>();
  const isValid = (text: string) => text.trim() !== "" && Number(text) >= 0 && Number(text) <= MAX_SECONDS;
  const invalid = typing !== undefined && !isValid(typing);
  function type(text: string) {
    setTyping(text);
    if (isValid(text)) onChange(Number(text));
  }
  return (
    <div class="field">
      <label for="seconds">Healthy after (seconds)</label>
      <input
        id="seconds"
        inputMode="decimal"
        value={typing ?? seconds}
        aria-invalid={invalid}
        aria-describedby="seconds-problem"
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => setTyping(undefined)}
      />
      <small id="seconds-problem" class="problem" aria-live="polite">
        {invalid && `expected a number from 0 to ${MAX_SECONDS}`}
      </small>
    </div>
  );
}

interface Props {
  policies: Checked[];
  script: Script;
  onChange: (script: Script) => void;
}

export function Play({ policies, script, onChange }: Props) {
  const runs = policies.map((policy) => ({
    policy,
    report: orRefusal(() => simulate(policy.spec, { steps: stepsOf(script) })),
  }));
  const scaleMs = Math.max(
    ...runs.map(({ report }) => (report instanceof InputError ? 0 : report.elapsedMs)),
  );
  return (
    <section id="play" aria-labelledby="play-title">
      <div class="heading">
        <h2 id="play-title">Play a scenario</h2>
        <Legend kinds={["attempt", "sleep", "answer"]} />
      </div>
      <div class="row top">
        <Select
          label="Scenario"
          value={script.scenario}
          options={SCENARIOS}
          onChange={(scenario) => onChange({ ...script, scenario })}
        />
        {"timed" in SCENARIOS[script.scenario] && (
          <Seconds seconds={script.seconds} onChange={(seconds) => onChange({ ...script, seconds })} />
        )}
      </div>
      {script.scenario === "custom" && (
        <Steps steps={script.steps} onChange={(steps) => onChange({ ...script, steps })} />
      )}
      <div class="pair">
        {runs.map(({ policy, report }) => (
          <div key={policy.letter} class="run">
            <h3>
              <PolicyName policy={policy} />
            </h3>
            {report instanceof InputError ? (
              <p class="notice">{report.problem}</p>
            ) : (
              <Run report={report} scaleMs={scaleMs} />
            )}
          </div>
        ))}
      </div>
    </section>
  );
}
