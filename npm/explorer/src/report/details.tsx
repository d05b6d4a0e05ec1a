// One report in full, and the row that opens onto it.
import type { DenialReport, StoredReport } from "inferprobe";
import { useState } from "preact/hooks";
import { roughly, time } from "../format.js";
import { toneOf, VerdictBadge } from "../parts/labels.js";
import { Hint } from "../parts/prose.js";
import { Attempts, RunOutcome } from "../parts/run.js";
import { Fact, Facts } from "./facts.js";
import type { AnyReport } from "./read.js";

/** A report's cause, reason, warnings and interruption. */
export function findingsOf(report: AnyReport): string[] {
  if ("route" in report) return toneOf(report.verdict) === "good" ? [] : [report.reason];
  const { cause, reason, warnings, interrupted } = report;
  return [cause, reason, ...warnings, interrupted ? "interrupted" : null].flatMap((name) => name ?? []);
}

function Denial({ report }: { report: DenialReport }) {
  const { verdict, reason, route, proxyVariable, httpStatus, elapsedMs } = report;
  return (
    <div class="stack tight">
      <p class="outcome">
        <VerdictBadge verdict={verdict} /> <code>{reason}</code> after {time(elapsedMs)}
      </p>
      <dl class="facts">
        <Fact label="Check">Whether a sandbox blocks a URL. Only denied is a pass.</Fact>
        <Fact label="Route">{route === "direct" ? "Direct." : `Through the proxy in ${proxyVariable}.`}</Fact>
        <Fact label="Response">{httpStatus && `HTTP ${httpStatus}`}</Fact>
      </dl>
    </div>
  );
}

function Probe({ report }: { report: StoredReport }) {
  const apis = Object.entries(report.apis ?? {});
  return (
    <div class="stack tight">
      <RunOutcome report={report} />
      {report.interrupted && <p class="notice wary">The run was interrupted before its policy was spent.</p>}
      <Hint hint={report.hint} />
      <Facts report={report} />
      <Attempts report={report} />
      {apis.length > 0 && (
        <div>
          <p class="hint">The agent check of each API</p>
          {apis.map(([api, ofApi]) => (
            <Collapsed key={api} name={api} report={ofApi} />
          ))}
        </div>
      )}
    </div>
  );
}

export function Details({ report }: { report: AnyReport }) {
  return "route" in report ? <Denial report={report} /> : <Probe report={report} />;
}

interface Props {
  name: string;
  report: AnyReport;
  startsOpen?: boolean;
}

export function Collapsed({ name, report, startsOpen = false }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="target" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <VerdictBadge verdict={report.verdict} />
        <b>{name}</b>
        <code>{findingsOf(report).join(", ")}</code>
        <span class="when">{roughly(report.elapsedMs)}</span>
      </summary>
      {isOpen && <Details report={report} />}
    </details>
  );
}
