import { InputError } from "inferprobe";
import { useState } from "preact/hooks";
import { orRefusal } from "../input.js";
import { TextField } from "../parts/fields.js";
import { FileButton, type Receiver, useDropAndPaste } from "../parts/opener.js";
import type { Draft } from "./draft.js";
import { readPolicyText } from "./policy-text.js";

interface Props {
  draft: Draft;
  onOpen: (draft: Draft) => void;
}

interface Message {
  words: string;
  isProblem: boolean;
  /** It is shown only for as long as this draft is. */
  draft: Draft;
}

/** Takes a policy from a file, a drop or a paste, in place of `draft`. */
export function OpenPolicy({ draft, onOpen }: Props) {
  const [pasted, setPasted] = useState<string>();
  const [message, setMessage] = useState<Message>();

  const onProblem = (words: string) => setMessage({ words, isProblem: true, draft });
  function onText(text: string, source: string) {
    const fields = orRefusal(() => readPolicyText(text));
    if (fields instanceof InputError) return onProblem(`${source} is no policy: ${fields.message}.`);

    const opened = { ...fields, preset: fields.preset ?? draft.preset };
    const assumed = fields.preset ? "" : ` It names no preset, so it starts from ${draft.preset}.`;
    setMessage({ words: `${source} is open.${assumed}`, isProblem: false, draft: opened });
    setPasted(undefined);
    onOpen(opened);
  }
  const receiver: Receiver = { maxMiB: 1, onText, onProblem };
  useDropAndPaste(receiver);

  const isPasting = pasted !== undefined;
  return (
    <div class="stack tight">
      <div class="row">
        <FileButton label="Open a file" receiver={receiver} />
        <button type="button" aria-expanded={isPasting} onClick={() => setPasted(isPasting ? undefined : "")}>
          Paste
        </button>
        <small>or drop it here</small>
      </div>
      {isPasting && (
        <>
          <TextField
            label="A policy in TOML or JSON"
            rows={5}
            placeholder={'preset = "wait"\ndeadline = "10m"'}
            value={pasted}
            onInput={setPasted}
          />
          <button type="button" class="primary" onClick={() => onText(pasted, "The pasted text")}>
            Use this policy
          </button>
        </>
      )}
      {message?.draft === draft && (
        <p class={message.isProblem ? "notice" : "notice good"} role={message.isProblem ? "alert" : "status"}>
          {message.words}
        </p>
      )}
    </div>
  );
}
