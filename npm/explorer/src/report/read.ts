// The reports in a file, and a word about each part of it that is none.
import { InputError, parseReport } from "inferprobe";
import { FOR_CLI } from "../format.js";
import { orRefusal } from "../input.js";
import { type Piece, split } from "./split.js";

export type AnyReport = ReturnType<typeof parseReport>;

export interface Entry {
  /** The target's name or, for want of one, its place in the file. */
  name: string;
  /** Its place in the file, from 1. */
  place: number;
  report: AnyReport;
}

export interface ReportFile {
  source: string;
  entries: Entry[];
  /** What was left out, and why. */
  problems: string[];
}

/** A file with so many parts that are no reports is some other file, and is read no further. */
const MAX_PROBLEMS = 1000;

function readPiece({ kind, text, line }: Piece): AnyReport | string {
  if (kind === "cut") return `The JSON that starts on line ${line} is cut short.`;
  if (kind === "other") return `Line ${line} is not a JSON report.`;
  const report = orRefusal(() => parseReport(text, FOR_CLI));
  if (!(report instanceof InputError)) return report;
  // The core counts lines within the one object that it is given.
  const problem = report.message.replace(/line (\d+)/, (_, within) => `line ${line - 1 + Number(within)}`);
  return `The JSON that starts on line ${line} is no report: ${problem}.`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the colours of `jq -C`, and the marks of `jq --seq`.
const DECORATION = /\u001b\[[\d;]*m|\u001e/g;

export function readReports(text: string, source: string): ReportFile {
  const entries: Entry[] = [];
  const problems: string[] = [];
  for (const piece of split(text.replace(DECORATION, ""))) {
    if (problems.length === MAX_PROBLEMS) {
      problems.unshift(`Too much of it is no report, so nothing from line ${piece.line} on was read.`);
      break;
    }
    const report = readPiece(piece);
    if (typeof report === "string") {
      problems.push(report);
    } else {
      const place = entries.length + 1;
      entries.push({ name: ("name" in report && report.name) || `Report ${place}`, place, report });
    }
  }
  if (entries.length + problems.length === 0) problems.push("It is empty.");
  return { source, entries, problems };
}
