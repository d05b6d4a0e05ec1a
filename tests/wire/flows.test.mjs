// Runs of several requests, and routes that name their addresses.
import assert from "node:assert/strict";
import { error, failed, once, PAGE, playAll, ready, refused, thrice } from "./play.mjs";

const CHAT = "POST /v1/chat/completions";
const MODELS = "GET /v1/models";
const HEALTHY = {};
const AGENT = { agent: true, minContext: 0 };

playAll("an agent's check", [
  ...["chat", "responses", "messages"].map((api) => ({
    name: `${api}, with the context check`,
    options: { api, agent: true },
    expect: { verdict: "ready" },
  })),
  { name: "two turns", options: AGENT, expect: { ...ready(), paths: [CHAT, CHAT] } },
  {
    name: "a second turn that is dropped is sent again, in an attempt of its own",
    options: AGENT,
    script: { replies: [HEALTHY, { fault: "close" }] },
    expect: { ...ready("connection_lost"), paths: [CHAT, CHAT, CHAT] },
  },
  {
    name: "a second turn that is refused",
    options: AGENT,
    script: { replies: [HEALTHY, error(400)] },
    expect: { ...failed("tool_result_failed"), paths: [CHAT, CHAT] },
  },
  {
    name: "a window that is too small",
    options: { agent: true },
    script: {
      replies: [HEALTHY, HEALTHY, { status: 200, body: { data: [{ id: "m", max_model_len: 2048 }] } }],
    },
    expect: { ...failed("context_too_small"), paths: [CHAT, CHAT, MODELS], report: { contextTokens: 2048 } },
  },
  {
    name: "through a tunnel",
    options: AGENT,
    script: { tls: "good", proxy: true },
    via: "https",
    trust: "cacert",
    expect: ready(),
    on: { fetch: refused(/the web build cannot/) },
  },
]);

const page = (id, has_more) => ({
  status: 200,
  body: { data: [{ id, type: "model" }], has_more, last_id: id },
});

playAll(
  "a list of models",
  [
    { name: "one page", expect: { ...ready(), paths: [MODELS], report: { models: [{ id: "m" }] } } },
    {
      name: "as gzip",
      script: once({ gzip: true }),
      expect: { ...ready(), report: { models: [{ id: "m" }] } },
    },
    {
      name: "two pages",
      script: { replies: [page("a", true), page("b", false)] },
      expect: { ...ready(), report: { models: [{ id: "a" }, { id: "b" }] } },
    },
    {
      name: "a GET that is dropped",
      script: once({ fault: "close" }),
      expect: { ...ready("connection_lost"), paths: [MODELS, MODELS] },
    },
    {
      name: "a redirect",
      script: once({ status: 302, headers: { location: "/elsewhere" }, forever: true }),
      expect: failed("redirect"),
      check: (requests) => assert(requests.every(({ path }) => path !== "/elsewhere")),
    },
  ].map((one) => ({ ...one, call: "listModels" })),
);

playAll(
  "discovery",
  [
    {
      name: "a healthy server",
      options: { model: undefined },
      expect: { verdict: "ready", report: { api: "chat", model: "m" } },
    },
    {
      name: "a wrong key",
      script: once({ ...error(401), forever: true }),
      expect: { verdict: "failed", report: { cause: "auth_failed" } },
    },
    { name: "a closed port", script: { closed: true }, expect: { ...thrice("connect_failed"), unseen: 3 } },
  ].map((one) => ({ ...one, call: "discover" })),
);

const denial = (verdict, reason, more) => ({ verdict, report: { reason }, ...more });
const TUNNEL = { tls: "good", proxy: true };

playAll(
  "denied",
  [
    {
      name: "an answer",
      script: once(error(403)),
      expect: denial("reachable", "answered", { paths: ["GET /"] }),
    },
    { name: "a handshake", script: { tls: "good" }, expect: denial("reachable", "tls_reply", { unseen: 1 }) },
    {
      name: "a closed port on each address",
      script: { closed: true },
      options: (port) => ({ url: `http://localhost:${port}` }),
      expect: denial("unproven", "refused", { unseen: 1 }),
    },
    {
      name: "a refused CONNECT",
      script: once({ status: 403, body: PAGE, connect: true, forever: true }, TUNNEL),
      via: "https",
      expect: denial("denied", "policy_denial", { unseen: 1 }),
      on: { native: { connections: 2 }, napi: { connections: 2 } },
    },
    {
      name: "a denial inside the tunnel",
      script: once({ status: 403, body: { error: "policy_denied" }, gzip: true }, TUNNEL),
      via: "https",
      trust: "cacert",
      expect: denial("denied", "policy_denial"),
    },
    {
      name: "a dead proxy",
      script: { closed: true },
      via: "https",
      expect: denial("unproven", "proxy_down", { unseen: 1 }),
    },
  ].map((one) => ({ ...one, call: "denied" })),
  { fetch: refused(/the web build cannot/) },
);

/** No resolver is asked about a pinned name. */
const pinned =
  (origin, ...addresses) =>
  (port) => ({ url: `${origin}:${port}`, addresses });

playAll(
  "pinned addresses",
  [
    {
      name: "the name stays for TLS and Host",
      script: { tls: "good" },
      trust: "cacert",
      options: pinned("https://inference.localhost", "127.0.0.1"),
      expect: { ...failed("tls_certificate"), reason: "certificate_other_host", unseen: 1 },
    },
    {
      name: "over TLS",
      script: { tls: "good" },
      trust: "cacert",
      options: pinned("https://localhost", "127.0.0.1"),
      expect: ready(),
    },
    {
      name: "the second of two",
      options: pinned("http://localhost", "127.0.0.2", "127.0.0.1"),
      expect: ready(),
    },
    {
      name: "the name's own address is not tried",
      options: pinned("http://localhost", "127.0.0.2"),
      expect: { ...thrice("connect_failed"), unseen: 3, connections: 0 },
    },
    {
      name: "nor is an address in the URL",
      options: pinned("http://127.0.0.1", "127.0.0.2"),
      expect: refused(/address/),
    },
  ],
  { fetch: refused(/the web build cannot|address/) },
);
