import type { Checked } from "../design/draft.js";

export function PolicyName({ policy: { letter, name } }: { policy: Checked }) {
  return (
    <span class={`policy ${letter}`}>
      <b>{letter}</b> {name}
    </span>
  );
}

/** Says so where the figures are not those of the policy as it was typed. */
export function LeftOut({ policy: { leftOut } }: { policy: Checked }) {
  if (leftOut.length === 0) return null;
  return <small class="problem">Shown without what is invalid: {leftOut.join(", ")}.</small>;
}

const TONES: Record<string, string> = {
  ready: "good",
  denied: "good",
  not_ready: "wary",
  unproven: "wary",
};

/** The class that colours a verdict. */
export const toneOf = (verdict: string) => TONES[verdict] ?? "bad";

export function VerdictBadge({ verdict }: { verdict: string }) {
  return <span class={`badge ${toneOf(verdict)}`}>{verdict}</span>;
}
