// A policy file's text, as a draft for the form.
import { InputError, type Preset, readPolicy } from "inferprobe";
import { parse, TomlError } from "smol-toml";
import { time } from "../format.js";
import { readDuration } from "../input.js";
import { type Draft, FIELDS, type Field } from "./draft.js";

/** No TOML starts with a brace or a slash, so the text decides, as it does for the CLI. */
function parseText(text: string): object {
  const isJson = /^\s*[{/]/.test(text);
  try {
    return isJson ? JSON.parse(text) : parse(text);
  } catch (error) {
    if (error instanceof TomlError) throw new InputError("", `not valid TOML, at line ${error.line}`);
    throw new InputError("", `not valid ${isJson ? "JSON" : "TOML"}`);
  }
}

/** In a file a bare duration is seconds, however large. From JavaScript the core takes 1,000 or more only as text. */
const largeNumbersAsText = (fields: object) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      typeof value === "number" && value >= 1000 ? String(value) : value,
    ]),
  );

function textOf(field: Field, value: unknown): string {
  const ms = FIELDS[field].type === "duration" ? readDuration(String(value)) : undefined;
  return typeof ms === "number" ? time(ms) : String(value);
}

/** Throws an `InputError` for text that is no policy. */
export function readPolicyText(text: string): Omit<Draft, "preset"> & { preset?: Preset } {
  const fields = parseText(text.replace(/^\ufeff/, ""));
  if (Object.keys(fields).length === 0) throw new InputError("", "it holds no field");

  const spec = readPolicy(largeNumbersAsText(fields));
  const given = (Object.keys(FIELDS) as Field[]).filter((field) => spec[field] !== undefined);
  const texts = Object.fromEntries(given.map((field) => [field, textOf(field, spec[field])]));
  return { ...texts, preset: spec.preset, retry: spec.retry, alsoRetry: spec.alsoRetry };
}
