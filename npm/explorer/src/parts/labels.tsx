import type { Verdict } from "inferprobe";
import type { Checked } from "../policy.js";

export function PolicyName({ policy: { letter, name, problems } }: { policy: Checked }) {
  return (
    <span class={`policy ${letter}`}>
      <b>{letter}</b> {name}
      {Object.keys(problems).length > 0 && <em> (without its invalid fields)</em>}
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <span class={`badge ${verdict}`}>{verdict}</span>;
}
