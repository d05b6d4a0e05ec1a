// The table's cases, and how a result is held against one. This file also runs in the browser.

/** Planted in servers' text and in secrets; it must reach no result. */
export const CANARY = "CANARY7f3a";

export function eventStream(events) {
  const frame = (event) =>
    typeof event === "string"
      ? event
      : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}`;
  return events.map((event) => `${frame(event)}\n\n`).join("");
}

function fill(value, each) {
  if (value === "$each") return fill(each);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => fill(item, each));
  if (value.$repeat) return value.$repeat[0].repeat(value.$repeat[1]);
  if (value.$events) return eventStream(fill(value.$events, each));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, each)]));
}

const spread = (value) =>
  value?.to ? Array.from({ length: value.to - value.from + 1 }, (_, step) => value.from + step) : [value];

/** One entry for each case of each topic, with every shorthand written out. */
export function expand(topics) {
  return Object.entries(topics).flatMap(([topic, { covers, cases }]) =>
    cases.flatMap(({ each, ...one }) =>
      (each?.flatMap(spread) ?? [undefined]).map((value) => ({
        ...one,
        topic,
        covers,
        title: one.name,
        name: each ? `${one.name} (${JSON.stringify(value).slice(0, 60)})` : one.name,
        args: fill(one.args, value),
      })),
    ),
  );
}

/** Where `actual` departs from the part that `expected` gives, or undefined. */
export function departure(actual, expected, path = "result") {
  const differs = `${path} is ${JSON.stringify(actual)?.slice(0, 200)}, expected ${JSON.stringify(expected)}`;
  if (typeof expected !== "object" || expected === null) return actual === expected ? undefined : differs;
  if (expected.$absent) return actual === undefined ? undefined : differs;
  if (expected.$has) return actual?.includes?.(expected.$has) ? undefined : differs;
  if (typeof actual !== "object" || actual === null) return differs;
  if (Array.isArray(expected) && actual.length !== expected.length) return differs;
  return Object.keys(expected)
    .map((key) => departure(actual[key], expected[key], `${path}.${key}`))
    .find(Boolean);
}

/** What is wrong with a target's result, or undefined. A refusal is `{ error: message }`. */
export function fault({ expect, error }, result) {
  if (JSON.stringify(result).includes(CANARY)) return "a secret or a server's text is in the result";
  if (!error) return result.error ? `refused: ${result.error}` : departure(result, expect);
  const named = result.error?.startsWith(error.field ? `${error.field}: ` : "");
  if (named && result.error.includes(error.problem)) return undefined;
  return `expected a refusal of ${JSON.stringify(error)}, got ${JSON.stringify(result).slice(0, 200)}`;
}

/** The causes and features that a passed case has shown. */
export function coverage({ call, args, covers, error }, result) {
  if (error) return [...covers, "bad-input"];
  const [policy, request] = call === "simulate" || call === "classify" ? args : [];
  const features = policy !== undefined && [
    request?.api ?? "chat",
    request?.stream && "stream",
    request?.tools && "tools",
    request?.agent && "agent",
    request?.task === "denied" && "denied",
    call === "simulate" && (typeof policy === "string" ? policy : "custom-policy"),
  ];
  const secrecy = JSON.stringify(args).includes(CANARY) && "secrecy";
  const causes = [result, ...(result.attempts ?? [])].map((part) => part.cause);
  const more = [secrecy, call === "budgetAll" && "targets", result.route?.trust && "tls"];
  return [...covers, ...(features || []), ...more, ...causes];
}

/** A request in the one form that every target's adapter gives. */
export const requestResult = ({ headers, body, ...request }) => ({
  ...request,
  headers: Object.fromEntries(headers),
  body: JSON.parse(body),
});

/** Answers a case through the package's public functions. */
export function callPackage(api, { call, args: [first, second, third] }) {
  const calls = {
    budget: () => api.budget(first),
    budgetAll: () => api.budgetAll({ ...first, concurrency: second }),
    classify: () => api.classifyResponse({ ...first, ...second }),
    classifyText: () => api.classifyResponse(first, second),
    endurance: () => api.endurance(first, second, third),
    explain: () => api.explain(first),
    parseReport: () => api.parseReport(first),
    readReport: () => api.readReport({ ...first, error: { code: first.errorCode } }),
    sandboxCommand: () => api.sandboxCommand({ ...first, ...second }),
    simulate: () => api.simulate(first, second),
    sweep: () => api.sweep(first, second, third),
    request: () => requestResult(api.createMachine({ ...first, env: second }).request),
  };
  try {
    return calls[call]();
  } catch (error) {
    if (!(error instanceof api.InputError)) throw error;
    return { error: error.message };
  }
}
