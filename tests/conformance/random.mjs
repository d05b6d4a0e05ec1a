// Seeded random runs. They have no expected report: the targets must agree with each other.
import { seeded } from "../support/seeded.mjs";

export const RANDOM_TOPIC = "random runs";

/** Builds runs from the table's own replies, whole or damaged, under random policies. */
export function randomRuns(cases, count, seed) {
  const next = seeded(seed);
  const below = (limit) => Math.floor(next() * limit);
  const pick = (items) => items[below(items.length)];
  const maybe = (value) => (next() < 0.4 ? value : undefined);

  const usable = ({ call, error, topic, args }) =>
    call === "classify" &&
    !error &&
    (topic !== "statuses" || next() < 0.1) &&
    JSON.stringify(args).length < 4000;
  const replies = cases.filter(usable).map(({ args }) => args);

  function step(reply) {
    const text = typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body);
    const damaged = text && next() < 0.2 && text.slice(0, below(text.length)) + pick(["", "}", "\n\n", '"']);
    const lasting = pick([{}, {}, { times: below(15) }, { untilMs: below(30_000) }, { forever: true }]);
    return { ...reply, ...lasting, body: damaged || reply.body, takesMs: maybe(below(10 ** below(6))) };
  }

  function policy() {
    const backoff = maybe(pick(["constant", "linear", "exponential", "adaptive"]));
    return {
      preset: pick(["smoke", "wait"]),
      backoff,
      attempts: maybe(1 + below(20)),
      attemptTimeout: maybe(`${1 + below(90_000)}ms`),
      delay: maybe((100 + below(8000)) / 1000),
      maxDelay: maybe(5 + below(60)),
      factor: backoff === "exponential" ? 1 + below(300) / 100 : undefined,
      jitter: maybe(below(101) / 100),
      doubleTimeout: maybe(next() < 0.5),
      deadline: maybe(1 + below(300)),
    };
  }

  return Array.from({ length: count }, (_, index) => {
    const chosen = Array.from({ length: 1 + below(4) }, () => pick(replies));
    // A step with no fields is a healthy response, which takes a flow on to its later requests.
    const steps = chosen.flatMap(([reply]) => [{ times: below(2) * below(6) }, step(reply)]);
    const flow = pick([
      {},
      {},
      { agent: true, minContext: 300 },
      { task: "discover", minContext: 300 },
      { task: "models" },
    ]);
    const scenario = { ...chosen[0][1], ...flow, seed: below(2 ** 32), steps };
    return {
      topic: RANDOM_TOPIC,
      name: `run ${index} of seed ${seed}`,
      call: "simulate",
      args: [policy(), scenario],
    };
  });
}
