// Many reports: how many had each verdict and cause, and a list with the failures first.
import { useMemo, useState } from "preact/hooks";
import { count, number } from "../format.js";
import { TextField } from "../parts/fields.js";
import { toneOf } from "../parts/labels.js";
import { Paged } from "../parts/paged.js";
import { Collapsed, findingsOf } from "./details.js";
import type { Entry } from "./read.js";

/** The verdicts of probes and of denial checks, worst first. */
const VERDICTS = ["failed", "reachable", "not_run", "not_ready", "unproven", "ready", "denied"];

interface Listed extends Entry {
  findings: string[];
}

function worstFirst(entries: Entry[]): Listed[] {
  const rank = ({ report, findings }: Listed) =>
    2 * VERDICTS.indexOf(report.verdict) - Math.sign(findings.length);
  const listed = entries.map((entry) => ({ ...entry, findings: findingsOf(entry.report) }));
  return listed.sort((one, other) => rank(one) - rank(other));
}

/** A reason only repeats its cause more exactly, so the tally leaves it to the filter. */
const headlinesOf = ({ report, findings }: Listed) => findings.filter((name) => name !== report.reason);

/** How often each name occurs, in the order of first appearance. */
function tally(names: string[]): { name: string; times: number }[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Array.from(counts, ([name, times]) => ({ name, times }));
}

export function Tally({ entries }: { entries: Entry[] }) {
  const [filter, setFilter] = useState("");
  const [label, setLabel] = useState<string>();
  const all = useMemo(() => worstFirst(entries), [entries]);
  const verdicts = tally(all.map(({ report }) => report.verdict));
  const failures = all.filter(({ report }) => toneOf(report.verdict) !== "good").length;

  const words = filter.toLowerCase().split(/\s+/);
  const shown = all.filter(({ name, report, findings }) => {
    const labels = [report.verdict, ...findings];
    const text = [name, ...labels].join(" ").toLowerCase();
    return (label === undefined || labels.includes(label)) && words.every((word) => text.includes(word));
  });
  const toggle = (name: string) => ({
    "aria-pressed": name === label,
    onClick: () => setLabel(name === label ? undefined : name),
  });

  return (
    <>
      <h3 class="headline">
        {failures > 0
          ? `${number(failures)} of ${count(all.length, "target")} did not pass`
          : `${all.length > 1 ? "All " : ""}${count(all.length, "target")} passed`}
      </h3>
      <div class="tally">
        {verdicts.map(({ name, times }) => (
          <button key={name} type="button" class={toneOf(name)} {...toggle(name)}>
            <b>{number(times)}</b> {name}
          </button>
        ))}
      </div>
      <div class="chips">
        {tally(all.flatMap(headlinesOf)).map(({ name, times }) => (
          <button key={name} type="button" class="chip" {...toggle(name)}>
            {number(times)} × <code>{name}</code>
          </button>
        ))}
      </div>
      <TextField
        label="Filter"
        placeholder="a name, verdict, cause or warning"
        value={filter}
        onInput={setFilter}
      />
      <p class="hint" role="status">
        {shown.length < all.length
          ? `${number(shown.length)} of ${number(all.length)} match.`
          : "Failures come first."}
      </p>
      <Paged items={shown} pageSize={25} noun="targets">
        {(page) => (
          <div>
            {page.map((entry) => (
              <Collapsed
                key={entry.place}
                name={entry.name}
                report={entry.report}
                startsOpen={failures > 0 && entry === all[0]}
              />
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}
