import { render } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { CopyButton } from "./parts/copy-button.js";
import { checkDraft } from "./policy.js";
import { fromHash, type State, toHash } from "./state.js";
import { Causes } from "./views/causes.js";
import { Compare } from "./views/compare.js";
import { Diagnose } from "./views/diagnose.js";
import { Editor } from "./views/editor.js";
import { Play } from "./views/play.js";
import { StoredReport } from "./views/stored-report.js";
import { WorstCase } from "./views/worst-case.js";

/** These keep their own state, so an edit of a policy need not draw them again. */
const reference = (
  <>
    <Diagnose />
    <StoredReport />
    <Causes />
  </>
);

function App() {
  const [{ state, problem }, setLinked] = useState(() => fromHash(location.hash));
  useEffect(() => {
    const follow = () => setLinked(fromHash(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  function change(part: Partial<State>) {
    const next = { ...state, ...part };
    setLinked({ state: next });
    history.replaceState(null, "", toHash(next));
  }

  const policies = useMemo(() => state.policies.map(checkDraft), [state.policies]);
  return (
    <>
      <header>
        <div>
          <h1>
            inferprobe <span>policy explorer</span>
          </h1>
          <p>
            See what a retry policy will do before you ship it. The real core runs in this page; nothing is
            sent.
          </p>
        </div>
        <CopyButton label="Copy link" text={() => new URL(toHash(state), location.href).href} />
      </header>
      <main>
        {problem && (
          <p id="link-problem" class="notice" role="alert">
            {problem}
          </p>
        )}
        <Compare policies={policies} outage={state.outage} onChange={(outage) => change({ outage })} />
        <Editor
          drafts={state.policies}
          policies={policies}
          onChange={(drafts) => change({ policies: drafts })}
        />
        <WorstCase policies={policies} />
        <Play policies={policies} script={state.script} onChange={(script) => change({ script })} />
        {reference}
      </main>
    </>
  );
}

render(<App />, document.getElementById("app") as HTMLElement);
