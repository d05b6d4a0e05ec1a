import { explain, type Reason, type Warning } from "inferprobe";
import { Term } from "./link.js";

export function Meaning({ name }: { name: Reason | Warning }) {
  return (
    <p>
      <Term name={name} /> <Prose text={explain(name).meaning} />
    </p>
  );
}

/** A sentence of the core, with what it puts in backticks as code. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
  );
}

export function Hint({ hint }: { hint: string | null | undefined }) {
  if (!hint) return null;
  return (
    <p class="next">
      <b>Next:</b> <Prose text={hint} />
    </p>
  );
}
