// Keeps the state and the browser's history in step.
import { createContext } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { fromHash, MAX_HASH_LENGTH, type Opened, toHash } from "./hash.js";
import { FIRST_STATE, type State } from "./state.js";

/** Browsers refuse a page that rewrites its address at the pace of a dragged slider. */
const ADDRESS_DELAY_MS = 100;
const TOO_LARGE = "This no longer fits in a link. Shorten the bodies of the incident's replies.";

/**
 * Changes a part of the state, as one step of the history. Changes in a row that name the same
 * `typedInto` share their step, so that Back undoes a word and not a letter.
 */
export type Change<T> = (value: T, typedInto?: string) => void;

/** The present state, for links that keep all of it but a part. */
export const LinkedState = createContext(FIRST_STATE);

export function useLink(): Opened & { change: Change<Partial<State>> } {
  const [opened, setOpened] = useState(() => fromHash(location.hash));
  const step = useRef<{ typedInto?: string; unwritten?: string; timer?: number }>({});

  useEffect(() => {
    function follow() {
      clearTimeout(step.current.timer);
      step.current = {};
      setOpened(fromHash(location.hash));
    }
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  function writeAddress() {
    if (step.current.unwritten) history.replaceState(null, "", step.current.unwritten);
    step.current.unwritten = undefined;
  }

  function change(part: Partial<State>, typedInto?: string) {
    const state = { ...opened.state, ...part };
    const hash = toHash(state);
    if (hash.length > MAX_HASH_LENGTH) return setOpened({ state, problem: TOO_LARGE });

    setOpened({ state });
    clearTimeout(step.current.timer);
    if (typedInto !== undefined && typedInto === step.current.typedInto) {
      step.current = { typedInto, unwritten: hash, timer: setTimeout(writeAddress, ADDRESS_DELAY_MS) };
    } else {
      writeAddress();
      if (hash !== location.hash) history.pushState(null, "", hash);
      step.current = { typedInto };
    }
  }

  return { ...opened, change };
}
