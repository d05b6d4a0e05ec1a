// Finds the JSON objects in a text, whether they stand one to a line, are spread out as jq prints them, or
// are the items of an array. It only matches brackets; the core reads each object.

export interface Piece {
  /** `cut` has no end, and `other` is a line that starts no object. */
  kind: "object" | "cut" | "other";
  text: string;
  /** Where it starts, from 1. */
  line: number;
}

/** Where the object that opens at `start` ends, and whether it was closed. */
function endOfObject(text: string, start: number): { end: number; isClosed: boolean } {
  let depth = 0;
  let inString = false;

  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === "\n") {
      // A run that was killed leaves half a report, and the next run's may follow it at the start of a line.
      if (inString || text[at + 1] === "{") return { end: at, isClosed: false };
    } else if (inString) {
      if (char === "\\" && text[at + 1] !== "\n") at++;
      else if (char === '"') inString = false;
    } else if (char === '"') {
      inString = true;
    } else if (char === "{") {
      depth++;
    } else if (char === "}" && --depth === 0) {
      return { end: at + 1, isClosed: true };
    }
  }
  return { end: text.length, isClosed: false };
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

export function* split(text: string): Generator<Piece> {
  let line = 1;
  let at = 0;
  let isInArray = false;
  while (at < text.length) {
    const char = text.charAt(at);
    if (char === "{") {
      const { end, isClosed } = endOfObject(text, at);
      const piece: Piece = { kind: isClosed ? "object" : "cut", text: text.slice(at, end), line };
      yield piece;
      isInArray &&= isClosed;
      line += piece.text.split("\n").length - 1;
      at = end;
    } else if (/[\s,[\]]/.test(char)) {
      if (char === "\n") line++;
      if (char === "[" || char === "]") isInArray = char === "[";
      at++;
    } else {
      const end = endOfLine(text, at);
      yield { kind: "other", text: text.slice(at, end), line };
      // Such a bracket began a line of a log, not an array.
      isInArray = false;
      at = end;
    }
  }
  if (isInArray) yield { kind: "cut", text: "", line: text.trimEnd().split("\n").length };
}
