// The two lists of causes that a policy may have.
import { budget, causes, InputError } from "inferprobe";
import { orRefusal } from "../input.js";
import { Menu, Select } from "../parts/fields.js";
import { CAUSE_LISTS, type CauseList, type Checked, type Draft } from "./draft.js";

const CAUSES = causes().flatMap(({ cause }) => cause ?? []);

/** The causes that the core takes in a list. */
const allowedIn = (list: CauseList) =>
  CAUSES.filter((cause) => !(orRefusal(() => budget({ [list]: [cause] })) instanceof InputError));

const ALLOWED = { retry: allowedIn("retry"), alsoRetry: allowedIn("alsoRetry") };

interface ListProps {
  list: CauseList;
  chosen: string[];
  problem: string | undefined;
  onChange: (chosen: string[]) => void;
}

function Causes({ list, chosen, problem, onChange }: ListProps) {
  const { label } = CAUSE_LISTS[list];
  const rest = ALLOWED[list].filter((cause) => !chosen.includes(cause));
  return (
    <div class="chips">
      {chosen.map((cause) => (
        <button
          key={cause}
          type="button"
          class="chip"
          aria-label={`Remove ${cause} from ${label}`}
          onClick={() => onChange(chosen.filter((other) => other !== cause))}
        >
          <code>{cause}</code> ×
        </button>
      ))}
      <Menu
        label={`${label} a cause`}
        options={Object.fromEntries(rest.map((cause) => [cause, cause]))}
        disabled={rest.length === 0}
        onChoose={(cause) => onChange([...chosen, cause])}
      />
      {problem && <small class="problem">{problem}</small>}
    </div>
  );
}

interface Props {
  draft: Draft;
  policy: Checked;
  onChange: (draft: Draft) => void;
}

export function RetryFields({ draft, policy, onChange }: Props) {
  const { preset, retry, alsoRetry = [] } = draft;
  const ofPreset = budget(preset).policy.retry;
  return (
    <div class="stack tight">
      <Select
        label="Causes to retry"
        value={retry ? "own" : "preset"}
        options={{ preset: `the ${ofPreset.length} that ${preset} retries`, own: "only those listed here" }}
        onChange={(choice) => onChange({ ...draft, retry: choice === "own" ? ofPreset : undefined })}
      />
      {retry && (
        <Causes
          list="retry"
          chosen={retry}
          problem={policy.problems.retry}
          onChange={(chosen) => onChange({ ...draft, retry: chosen })}
        />
      )}
      {alsoRetry.length > 0 && <small>And these too, even where waiting would not usually help</small>}
      <Causes
        list="alsoRetry"
        chosen={alsoRetry}
        problem={policy.problems.alsoRetry}
        onChange={(chosen) => onChange({ ...draft, alsoRetry: chosen })}
      />
      {policy.budget.policy.retryBareRateLimit && (
        <small>A list that names rate_limited also retries a 429 that gives no delay.</small>
      )}
    </div>
  );
}
