// The view "Replay an incident".
import assert from "node:assert/strict";
import { MARKUP, onPage } from "./page.mjs";

onPage("each example plays, with a reason for each decision", "#incident", async ({ shows, field }) => {
  const examples = {
    noRoute: /ready\s+after 15 s.*route_not_ready.*may heal/,
    overload: /HTTP 504.*took 30 s.*HTTP 502.*the server asked for 20 s/,
    limited: /not_ready.*does not retry it.*ready\s+after 8 s.*named a delay/,
    reasoning: /reasoning_exhausted.*higher token cap/,
    denied: /failed\s+proxy_denied.*Waiting will not help/,
    restart: /not_ready\s+model_loading after 15 s.*ready\s+after 4\d/,
  };
  for (const [example, pattern] of Object.entries(examples)) {
    await field("Start from an example").selectOption(example);
    await shows("#replay", pattern);
  }
});

onPage("each reply has its own status, Retry-After, body and duration", "#incident", async (on) => {
  const { page, shows, field, click, problemOf } = on;
  const [first, second] = [1, 2].map((place) => page.getByRole("group", { name: `Reply ${place}` }));
  await field("Start from an example").selectOption("limited");
  await field("Status", first).fill("504");
  await field("Retry-After", first).fill("17");
  await field("Takes", first).fill("2.5s");
  await field("Body", first).fill(MARKUP);
  await field("Add a reply").selectOption("gateway");
  await field("Status", second).fill("503");
  await field("Retry-After", second).fill("1m");
  await field("Body", second).fill('{"error": {"message": "Loading model"}}');
  await shows(".run.A", /#1 at 0 s.*HTTP 504.*took 2.5 s, the server asked for 17 s/);
  await shows(".run.A", /ready\s+after 79.5 s.*#2 at 19.5 s\s*model_loading.*asked for 60 s/);

  await click("Move up reply 2");
  await shows(".run.A", /#1 at 0 s\s*model_loading.*#2 at 60 s\s*server_error/);
  await click("Remove reply 2");
  await field("What happens", first).selectOption("reset");
  await field("Happens", first).selectOption("times");
  await shows(".run.A", /not_ready\s+connection_lost after 15 s/);
  await shows(".run.B", /ready.* and 4 requests/);
  await field("Happens", first).selectOption("until");
  await field("Until", first).fill("soon");
  assert.match(await problemOf("Until", first), /expected a duration/);
  await field("What happens", first).selectOption("response");
  await field("Status", first).fill("42");
  assert.match(await problemOf("Status", first), /100 to 999/);
  await shows("#replay", "Mend the marked field of reply 1");
});

onPage("an incident is replayed under the edited policies", "#design", async ({ shows, field, visit }) => {
  await field("Attempts").fill("5");
  await visit("Replay an incident");
  await shows(".run.A", /smoke, edited\s*ready\s+after 50 s and 5 requests/);
});
