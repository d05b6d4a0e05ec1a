// Real llama.cpp, Ollama, LiteLLM, nginx and Squid on loopback. `enter` is the command that puts one in a namespace.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after } from "node:test";
import { until } from "../support/cli.mjs";
import { cacheDir } from "../support/paths.mjs";
import { cleanEnv, run, scratch, scratchFile } from "../support/run.mjs";
import { JINJA, modelfile } from "./templates.mjs";

export const KEY = "test-key";
export const GATEWAY_KEY = "sk-gateway";
const gguf = join(cacheDir, "smol.gguf");
const running = new Set();
const stopAll = () => Promise.all([...running].map((server) => server.stop()));
after(stopAll);
process.on("exit", stopAll);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a server in a process group of its own, and waits until `path` on its port gives `status`. */
export async function launch([command, ...args], { port, path = "/", status = /^[1-5]/, enter = [], env }) {
  const [program, ...rest] = [...enter, command, ...args];
  const child = spawn(program, rest, {
    env: cleanEnv(env),
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const server = { port, origin: `http://127.0.0.1:${port}`, log: "" };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      server.log += text;
    });
  }
  const ended = once(child, "exit");
  server.stop = async () => {
    if (running.delete(server) && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    await ended;
  };
  running.add(server);
  const [curl, ...ask] = [
    ...enter,
    "curl",
    "-s",
    "-m",
    "2",
    "-o",
    "/dev/null",
    "-w",
    "%{http_code}",
    server.origin + path,
  ];
  await until(async () => {
    assert.equal(child.exitCode, null, server.log.slice(-1000));
    return port === undefined || status.test((await run(curl, ask)).stdout);
  });
  return server;
}

export async function llama({
  port,
  template = JINJA,
  model = gguf,
  flags = [],
  status = /200/,
  enter,
} = {}) {
  port ??= await freePort();
  const options = `-a smol --host 127.0.0.1 --port ${port} --api-key ${KEY} --offline --no-ui -c 1024 -np 1 -t 1 --temp 0`;
  const files = ["-m", model, "--chat-template-file", scratchFile("template.jinja", template)];
  return launch([join(cacheDir, "llama/bin/llama-server"), ...options.split(" "), ...files, ...flags], {
    port,
    path: "/health",
    status,
    enter,
  });
}

/** An Ollama with no model yet. `create()` adds the model "smol". */
export async function emptyOllama() {
  const [program, port] = [join(cacheDir, "ollama/bin/ollama"), await freePort()];
  const env = { HOME: scratch(), OLLAMA_HOST: `127.0.0.1:${port}` };
  const server = await launch([program, "serve"], { port, env });
  server.create = async () => {
    const file = scratchFile("Modelfile", modelfile(gguf));
    const { status, stderr } = await run(program, ["create", "smol", "-f", file], { env });
    assert.equal(status, 0, stderr);
  };
  return server;
}

export async function ollama() {
  const server = await emptyOllama();
  await server.create();
  return server;
}

/**
 * LiteLLM, which takes GATEWAY_KEY. `models` maps each name that it serves to that model's `litellm_params`.
 * It retries nothing, so that a failure upstream shows at once.
 */
export async function litellm(models) {
  const port = await freePort();
  const config = {
    model_list: Object.entries(models).map(([name, params]) => ({
      model_name: name,
      litellm_params: { model: "openai/smol", ...params },
    })),
    router_settings: { num_retries: 0, cooldown_time: 30 },
    general_settings: { master_key: GATEWAY_KEY },
  };
  const file = scratchFile("litellm.yaml", JSON.stringify(config));
  const options = `--host 127.0.0.1 --port ${port} --telemetry False`;
  // It would fetch each of these from GitHub.
  const tables = [
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "POLICY_TEMPLATES",
  ];
  const env = Object.fromEntries(tables.map((name) => [`LITELLM_LOCAL_${name}`, "True"]));
  return launch([join(cacheDir, "litellm/bin/litellm"), "--config", file, ...options.split(" ")], {
    port,
    path: "/health/liveliness",
    status: /200/,
    env,
  });
}

const sbin = (name) => [`/usr/sbin/${name}`].find(existsSync) ?? name;

/** A folder that a server may still write to after it has dropped root. */
function configure(text) {
  const folder = scratch();
  chmodSync(folder, 0o777);
  writeFileSync(join(folder, "conf"), text(folder));
  return folder;
}

export async function nginx(upstream, { port, tls, directives = "", serverDirectives = "", enter } = {}) {
  port ??= await freePort();
  const temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const folder = configure(
    (folder) => `daemon off; master_process off; pid ${folder}/pid; events {}
      http { access_log off; ${temporaries.map((name) => `${name}_temp_path ${folder};`).join(" ")}
        server { listen 127.0.0.1:${port} ${tls ? `ssl; ssl_certificate ${tls.certificate}; ssl_certificate_key ${tls.key}` : ""};
          ${serverDirectives}
          location = /up { return 204; }
          location / { proxy_pass ${upstream}; proxy_http_version 1.1; proxy_buffering off; ${directives} } } }`,
  );
  return launch([sbin("nginx"), "-e", "stderr", "-c", join(folder, "conf")], { port, path: "/up", enter });
}

/** Allows `user:password` to reach model.test alone, a name that only this proxy knows. */
export function squid({ port, enter }) {
  const folder = configure((folder) => {
    writeFileSync(join(folder, "hosts"), "127.0.0.1 model.test blocked.test\n");
    const helper =
      '#!/bin/sh\nwhile read -r line; do [ "$line" = "user password" ] && echo OK || echo ERR; done\n';
    writeFileSync(join(folder, "auth"), helper, { mode: 0o755 });
    return `http_port 127.0.0.1:${port}
      visible_hostname proxy.test
      pid_filename none
      access_log none
      cache_log /dev/null
      netdb_filename none
      pinger_enable off
      dns_nameservers 127.0.0.1
      udp_incoming_address 127.0.0.1
      hosts_file ${folder}/hosts
      auth_param basic program ${folder}/auth
      acl known proxy_auth REQUIRED
      acl allowed dstdomain -n model.test
      http_access deny !known
      http_access allow allowed
      http_access deny all\n`;
  });
  return launch([sbin("squid"), "-N", "-d1", "-n", `inferprobe${process.pid}`, "-f", join(folder, "conf")], {
    port,
    enter,
  });
}
