// Every variant of the healthy streams, and a server that plays them.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import chat from "./chat.mjs";
import { derive } from "./derived.mjs";
import { DONE } from "./edits.mjs";
import { between, framing } from "./framing.mjs";
import messages from "./messages.mjs";
import responses from "./responses.mjs";

const APIS = {
  chat: { path: "/chat/completions", written: chat, result: { messages: [{ role: "tool", content: "17" }] } },
  responses: {
    path: "/responses",
    written: responses,
    result: { input: [{ type: "function_call_output", output: "17" }] },
  },
  messages: {
    path: "/messages",
    written: messages,
    result: { messages: [{ content: [{ type: "tool_result", content: "17" }] }] },
  },
};

const ask = async (url, body) => (await fetch(url, { method: "POST", body: JSON.stringify(body) })).text();

function parse(text) {
  const data = [...text.matchAll(/^data: (.*)$/gm)].map(([, line]) => line);
  return data.map((line) => (line === "[DONE]" ? DONE : JSON.parse(line)));
}

function frame(event) {
  if (typeof event === "string") return `${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** The body that `variant` makes of a healthy one. */
function vary({ edit = (events) => events, text = (body) => body }, healthy) {
  return text(edit(parse(healthy)).map(frame).join(""));
}

/**
 * The variants of one API, without those that repeat another's bytes.
 * The model `thinker` reasons first; of its variants, only those that the reasoning could matter to are kept.
 */
async function variantsOf(api, healthyOrigin) {
  const { path, written, result } = APIS[api];
  const kept = new Map();
  const plainNames = new Set();
  for (const model of ["m", "thinker"]) {
    const request = { model, stream: true, tools: [] };
    const turns = await Promise.all(
      [request, { ...request, ...result }].map((body) => ask(healthyOrigin + path, body)),
    );
    const edits = [
      ["healthy", undefined],
      ...derive(turns.map(parse)),
      ...Object.entries({ ...written, ...between }),
    ];
    const all = [
      ...edits.map(([name, edit]) => ({ name, edit })),
      ...Object.entries(framing).map(([name, how]) => ({ name, ...how })),
    ];
    for (const variant of all) {
      if (model === "m") plainNames.add(variant.name);
      const bytes = [variant.type, variant.whole, ...turns.map((turn) => vary(variant, turn))].join();
      const isPlain =
        model === "thinker" &&
        plainNames.has(variant.name) &&
        !/healthy|index|\bids?\b|_id|^every|^nothing|^only|where$/.test(variant.name);
      const name = `${api}${model === "thinker" ? " with reasoning" : ""}: ${variant.name}`;
      if (!kept.has(bytes) && !isPlain) kept.set(bytes, { ...variant, api, model, name });
    }
  }
  return [...kept.values()];
}

/** The variants of every API, made from the replies of the healthy server at `healthyOrigin`. */
export async function allVariants(healthyOrigin) {
  return (await Promise.all(Object.keys(APIS).map((api) => variantsOf(api, healthyOrigin)))).flat();
}

/**
 * Starts a server that changes the replies of the healthy one at `healthyOrigin`.
 * Each variant gains the `baseURL` at which it is played, as its API's official client wants it.
 */
export async function serveVariants(variants, healthyOrigin) {
  const server = createServer(async (request, response) => {
    const variant = variants[request.url.split("/")[1]];
    const body = await json(request);
    const healthy = await ask(healthyOrigin + request.url, { ...body, stream: !variant.whole });
    response.setHeader("content-type", variant.type ?? "text/event-stream");
    response.end(variant.whole ? healthy : vary(variant, healthy));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  for (const [number, variant] of variants.entries()) {
    variant.baseURL = `http://127.0.0.1:${server.address().port}/${number}${variant.api === "messages" ? "" : "/v1"}`;
  }
  return { stop: () => server.close().closeAllConnections() };
}
