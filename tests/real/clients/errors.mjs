// Makes each request on standard input with an official Node client, and prints its error as people would.
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { fetch, ProxyAgent } from "undici";

function send({ url, api, body, proxy, seconds }) {
  const options = { apiKey: "k", maxRetries: 0, timeout: seconds * 1000 };
  if (proxy) Object.assign(options, { fetch, fetchOptions: { dispatcher: new ProxyAgent(proxy) } });
  if (api === "messages")
    return new Anthropic({ ...options, baseURL: url.replace(/\/v1$/, "") }).messages.create(body);
  const client = new OpenAI({ ...options, baseURL: url });
  return api === "responses" ? client.responses.create(body) : client.chat.completions.create(body);
}

async function pastesOf(request) {
  try {
    const reply = await send(request);
    if (request.body.stream) for await (const _event of reply);
    return {};
  } catch (error) {
    return { message: error.message, stack: error.stack, inspected: inspect(error) };
  }
}

const requests = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(await Promise.all(requests.map(pastesOf))));
