import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { number } from "../format.js";

interface Props<Item> {
  items: Item[];
  pageSize: number;
  /** The items in the plural. */
  noun: string;
  children: (shown: Item[]) => ComponentChildren;
}

/** The start of a long list, with a count of the rest and a way to see it. */
export function Paged<Item>({ items, pageSize, noun, children }: Props<Item>) {
  const [limit, setLimit] = useState(pageSize);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <p class="row more">
          <span class="hint">
            Showing {number(limit)} of {number(items.length)} {noun}.
          </span>
          <button type="button" onClick={() => setLimit(4 * limit)}>
            Show more {noun}
          </button>
        </p>
      )}
    </>
  );
}
