import type { Change } from "../link/use-link.js";
import { Select, TextField } from "../parts/fields.js";
import { type CheckedReply, hasStatus, KINDS, REPEATS, type ReplyDraft } from "./reply.js";

/** What a field starts with when a choice brings it into the form. */
const STARTERS = { status: "503", times: "3", until: "30 s" };

interface Props {
  place: number;
  draft: ReplyDraft;
  problems: CheckedReply["problems"];
  onChange: Change<ReplyDraft>;
  /** Absent for the first reply. */
  onMoveUp: (() => void) | undefined;
  onRemove: () => void;
}

export function ReplyEditor({ place, draft, problems, onChange, onMoveUp, onRemove }: Props) {
  const choose = (choice: Partial<ReplyDraft>) => onChange({ ...STARTERS, ...draft, ...choice });
  const typed = (field: keyof CheckedReply["problems"]) => ({
    value: draft[field],
    problem: problems[field],
    onInput: (text: string) => onChange({ ...draft, [field]: text }, `${field} of reply ${place}`),
  });
  return (
    <fieldset class="reply">
      <legend>Reply {place}</legend>
      <div class="row actions">
        {onMoveUp && (
          <button type="button" class="quiet" aria-label={`Move up reply ${place}`} onClick={onMoveUp}>
            Move up
          </button>
        )}
        <button type="button" class="quiet" aria-label={`Remove reply ${place}`} onClick={onRemove}>
          Remove
        </button>
      </div>
      <div class="stack tight">
        <div class="kind">
          <Select
            label="What happens"
            value={draft.kind}
            options={KINDS}
            onChange={(kind) => choose({ kind })}
          />
          {draft.kind !== "silence" && <TextField label="Takes" placeholder="0 s" {...typed("takes")} />}
        </div>
        <div class="fields">
          {hasStatus(draft) && (
            <>
              <TextField label="Status" {...typed("status")} />
              <TextField label="Retry-After" placeholder="none" {...typed("retryAfter")} />
            </>
          )}
          <Select
            label="Happens"
            value={draft.repeat}
            options={REPEATS}
            onChange={(repeat) => choose({ repeat })}
          />
          {draft.repeat === "times" && <TextField label="Times" {...typed("times")} />}
          {draft.repeat === "until" && <TextField label="Until" {...typed("until")} />}
        </div>
        {hasStatus(draft) && <TextField label="Body" rows={2} placeholder="none" {...typed("body")} />}
      </div>
    </fieldset>
  );
}
