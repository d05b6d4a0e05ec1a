// A program that uses the package's types. It is only type-checked, by tarball.test.mjs.
import {
  budget,
  type Cause,
  discover,
  listModels,
  type Policy,
  probe,
  probeAll,
  readReport,
  sandboxCommand,
  simulate,
} from "inferprobe";
import { classifyCurlExit } from "inferprobe/smoke";

declare const env: Record<string, string | undefined>;
declare function execFile(file: string, args: string[]): Promise<{ stdout: string; stderr: string }>;

export async function verdictNarrows(): Promise<[Cause, string] | [null, null]> {
  const report = await probe({ model: "m" });
  // @ts-expect-error: the verdict has not been looked at.
  report.hint.trim();
  if (report.verdict === "ready") return [report.cause, report.hint] satisfies [null, null];
  return [report.cause, report.hint.trim()];
}

export async function readyDiscoveriesHaveTheirFields(): Promise<string[]> {
  const [listed, found] = [await listModels({ url: new URL("http://localhost") }), await discover({})];
  if (listed.verdict !== "ready" || found.verdict !== "ready") return [];
  return [found.api, found.baseUrl, found.model, ...listed.models.map(({ id }) => id)];
}

const policy = { retry: ["timeout"], delay: undefined } as const satisfies Policy;
const targets = [{ model: "a", tolerate: ["call_index"] }, { models: ["b", "c"] }] as const;

export const optionsMayBeUndefinedOrReadonly = [
  probe({
    url: env.URL,
    model: env.MODEL,
    apiKey: env.KEY,
    headers: { a: env.A },
    signal: undefined,
    policy,
  }),
  probeAll({ targets, defaults: undefined, concurrency: undefined, env }),
  simulate(policy, { steps: [{ status: 503, times: undefined }] } as const),
];

export async function argvHasAProgram() {
  const { argv } = sandboxCommand({ command: "discover", apiKeyFile: env.FILE, policy });
  return readReport(await execFile(argv[0], argv.slice(1)));
}

export const facts: [number, "transient" | "permanent"] = [
  budget("wait").parentTimeoutMs,
  classifyCurlExit(7),
];

// @ts-expect-error: causes are a closed set.
export const unknown: Cause = "no_such_cause";
// @ts-expect-error: a key would show in the process list.
sandboxCommand({ apiKey: "k" });
