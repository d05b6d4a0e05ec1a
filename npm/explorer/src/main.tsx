import { render } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { CausesView } from "./causes/view.js";
import { type Checked, checkDraft } from "./design/draft.js";
import { DesignView } from "./design/view.js";
import { ExplainView } from "./explain/view.js";
import { IncidentView } from "./incident/view.js";
import { toHash } from "./link/hash.js";
import { type State, VIEWS, type View } from "./link/state.js";
import { LinkedState, useLink } from "./link/use-link.js";
import { CopyButton } from "./parts/copy-button.js";
import { Link } from "./parts/link.js";
import type { ReportFile } from "./report/read.js";
import { ReportView } from "./report/view.js";

function Header({ state }: { state: State }) {
  return (
    <header>
      <h1>
        inferprobe <span>explorer</span>
      </h1>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([view, { verb, noun }]) => (
          <Link key={view} to={{ view: view as View }} isCurrent={view === state.view}>
            <span class="verb">{verb} </span>
            <span class="noun">{noun}</span>
          </Link>
        ))}
      </nav>
      <CopyButton label="Copy link" text={() => new URL(toHash(state), location.href).href} />
    </header>
  );
}

function App() {
  const { state, problem, change } = useLink();
  // These outlive a change of view, but stay out of the link.
  const [pasted, setPasted] = useState("");
  const [reportFile, setReportFile] = useState<ReportFile>();

  const [draftA, draftB] = state.policies;
  const policies: [Checked, Checked] = [
    useMemo(() => checkDraft(draftA, "A"), [draftA]),
    useMemo(() => checkDraft(draftB, "B"), [draftB]),
  ];

  useEffect(() => {
    const { verb, noun } = VIEWS[state.view];
    document.title = `${verb} ${noun} · inferprobe explorer`;
    scrollTo(0, 0);
  }, [state.view]);

  const views = {
    design: <DesignView state={state} policies={policies} onChange={change} />,
    incident: <IncidentView incident={state.incident} policies={policies} onChange={change} />,
    explain: <ExplainView text={pasted} policies={policies} onChange={setPasted} />,
    report: <ReportView file={reportFile} onOpen={setReportFile} />,
    causes: <CausesView find={state.find} onChange={change} />,
  };
  return (
    <LinkedState.Provider value={state}>
      <Header state={state} />
      <main>
        {problem && (
          <p class="notice" role="alert">
            {problem}
          </p>
        )}
        {views[state.view]}
      </main>
      <footer>The prober's own core runs in this page. Nothing that you type, paste or open is sent.</footer>
    </LinkedState.Provider>
  );
}

// A file that is dropped on a view with no use for it must not take the page's place.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
render(<App />, document.getElementById("app") as HTMLElement);
