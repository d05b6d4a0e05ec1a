// A policy in the forms that the CLI and the package read.
import type { PolicySpec } from "inferprobe";

const FLAGS: Record<string, string> = {
  attempts: "--attempts",
  attemptTimeout: "--attempt-timeout",
  connectTimeout: "--connect-timeout",
  backoff: "--backoff",
  delay: "--delay",
  deadline: "--deadline",
  alsoRetry: "--also-retry",
};

const quoted = (text: string) => (/^[\w.,]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function flags(spec: PolicySpec): string {
  const entries = Object.entries(spec);
  const rest = entries.filter(([field]) => !FLAGS[field]);
  const policy = rest.length > 1 ? JSON.stringify(Object.fromEntries(rest)) : String(spec.preset);
  const pairs = [["--policy", policy], ...entries.map(([field, value]) => [FLAGS[field], String(value)])];
  return pairs.flatMap(([flag, value = ""]) => (flag ? [flag, quoted(value)] : [])).join(" ");
}

const lines = (spec: PolicySpec, line: (field: string, value: string) => string) =>
  Object.entries(spec)
    .map(([field, value]) => `${line(field, JSON.stringify(value))}\n`)
    .join("");

export const FORMS = {
  toml: {
    label: "TOML file",
    file: "policy.toml",
    write: (spec) => lines(spec, (field, value) => `${field} = ${value}`),
  },
  json: { label: "JSON file", file: "policy.json", write: (spec) => `${JSON.stringify(spec, null, 2)}\n` },
  flags: { label: "CLI flags", file: "", write: flags },
  typescript: {
    label: "TypeScript",
    file: "policy.ts",
    write: (spec) =>
      `import type { Policy } from "inferprobe";\n\nexport const policy: Policy = {\n${lines(spec, (field, value) => `  ${field}: ${value},`)}};\n`,
  },
} satisfies Record<string, { label: string; file: string; write: (spec: PolicySpec) => string }>;
