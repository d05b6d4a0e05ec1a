import { useState } from "preact/hooks";
import { FileButton, type Receiver, useDropAndPaste } from "../parts/opener.js";
import { Paged } from "../parts/paged.js";
import { Details } from "./details.js";
import { exampleReports } from "./example.js";
import { type ReportFile, readReports } from "./read.js";
import { Tally } from "./tally.js";

function Problems({ file: { source, entries, problems } }: { file: ReportFile }) {
  return (
    <div class={entries.length > 0 ? "notice wary" : "notice"} role="alert">
      <b>{entries.length > 0 ? "Part of it was left out." : `${source} gave no report.`}</b>
      <Paged items={problems} pageSize={4} noun="problems">
        {(shown) => (
          <ul>
            {shown.map((problem, index) => (
              <li key={index}>{problem}</li>
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}

function Contents({ file }: { file: ReportFile }) {
  const { entries, problems } = file;
  const [only] = entries.length === 1 && problems.length === 0 ? entries : [];
  return (
    <>
      {problems.length > 0 && <Problems file={file} />}
      {only && "name" in only.report && <h3>{only.name}</h3>}
      {only ? <Details report={only.report} /> : entries.length > 0 && <Tally entries={entries} />}
    </>
  );
}

export function ReportView({
  file,
  onOpen,
}: {
  file: ReportFile | undefined;
  onOpen: (file: ReportFile) => void;
}) {
  // Each file starts with no filter, and with its own rows open.
  const [opened, setOpened] = useState(0);
  function open(next: ReportFile) {
    setOpened(opened + 1);
    onOpen(next);
  }
  const receiver: Receiver = {
    maxMiB: 8,
    onText: (text, source) => open(readReports(text, source)),
    onProblem: (problem) => open({ source: "It", entries: [], problems: [problem] }),
  };
  useDropAndPaste(receiver);

  return (
    <section id="reports" class="narrow" aria-labelledby="reports-title">
      <div class="heading">
        <h2 id="reports-title">{file?.entries.length ? file.source : "Open a report"}</h2>
        {file && <FileButton label="Open a file" receiver={receiver} />}
      </div>
      {file ? (
        <Contents key={opened} file={file} />
      ) : (
        <div class="empty stack">
          <p>Drop or paste a report here, of one target or of thousands.</p>
          <pre>inferprobe check --targets targets.toml --format json &gt; report.json</pre>
          <div class="row">
            <FileButton label="Open a file" receiver={receiver} />
            <button type="button" onClick={() => receiver.onText(exampleReports(), "A simulated example")}>
              Show an example
            </button>
          </div>
          <small>Reports of check, wait, models, discover and denied open, also as jq prints them.</small>
        </div>
      )}
    </section>
  );
}
