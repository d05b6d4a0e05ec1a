import {
  type Api,
  type Classification,
  classifyResponse,
  explain,
  explainDecision,
  InputError,
} from "inferprobe";
import { useState } from "preact/hooks";
import { orRefusal, time } from "../format.js";
import { VerdictBadge } from "../parts/labels.js";
import { Select } from "../parts/select.js";

const EXAMPLE =
  'HTTP/1.1 429 Too Many Requests\nRetry-After: 20\n\n{"error": {"code": "insufficient_quota"}}';
const APIS: Record<Api, string> = {
  chat: "Chat completions",
  responses: "Responses",
  messages: "Anthropic Messages",
};

function Finding({ found }: { found: Classification }) {
  return (
    <>
      <p class="outcome">
        <code>{found.cause ?? "answer"}</code> {found.cause && explain(found.cause).meaning}
      </p>
      <ul class="decisions">
        {(["smoke", "wait"] as const).map((preset) => {
          const { decision, verdict, waitMs } = found[preset];
          return (
            <li key={preset}>
              <span class="when">{preset}</span>
              <span>
                {verdict ? (
                  <VerdictBadge verdict={verdict} />
                ) : (
                  `tries again ${waitMs ? `in ${time(waitMs)}` : "at once"}`
                )}
                <small>{decision && explainDecision(decision)}</small>
              </span>
            </li>
          );
        })}
      </ul>
      {found.hint && <p class="hint">Next: {found.hint}</p>}
    </>
  );
}

export function Diagnose() {
  const [text, setText] = useState(EXAMPLE);
  const [api, setApi] = useState<Api>("chat");
  const found = text.trim() && orRefusal(() => classifyResponse(text, { api }));
  return (
    <section id="diagnose" aria-labelledby="diagnose-title">
      <div class="heading">
        <h2 id="diagnose-title">Explain a failure</h2>
        <Select label="The request was for" value={api} options={APIS} onChange={setApi} />
      </div>
      <div class="pair">
        <div class="field">
          <label for="pasted">A response from curl -i, or curl's exit code. It stays out of links.</label>
          <textarea
            id="pasted"
            rows={7}
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </div>
        <div class="finding" aria-live="polite">
          {found instanceof InputError ? (
            <p class="notice">This cannot be read: {found.problem}.</p>
          ) : (
            found && <Finding found={found} />
          )}
        </div>
      </div>
    </section>
  );
}
