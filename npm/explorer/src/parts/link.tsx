import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { toHash } from "../link/hash.js";
import type { State } from "../link/state.js";
import { LinkedState } from "../link/use-link.js";

interface Props {
  to: Partial<State>;
  isCurrent?: boolean;
  children: ComponentChildren;
}

/** A link to the present state with the changes in `to`. */
export function Link({ to, isCurrent, children }: Props) {
  const state = useContext(LinkedState);
  return (
    <a href={toHash({ ...state, ...to })} aria-current={isCurrent ? "page" : undefined}>
      {children}
    </a>
  );
}

/** The name of a cause, reason or warning, which leads to its entry. */
export function Term({ name }: { name: string }) {
  return (
    <Link to={{ view: "causes", find: name }}>
      <code>{name}</code>
    </Link>
  );
}
