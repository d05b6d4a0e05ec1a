// A network namespace for one test file, whose only interface is loopback. Making it needs root.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { scratchFile } from "../support/run.mjs";

const name = `inferprobe-${process.pid}`;

const made = spawnSync("ip", ["netns", "add", name]);
assert.equal(made.status, 0, `this test needs root: ${made.stderr}`);
process.on("exit", () => spawnSync("ip", ["netns", "delete", name]));

/** Runs the `ip` command on the namespace. */
export function ip(words) {
  const { status, stderr } = spawnSync("ip", ["-n", name, ...words.split(" ")]);
  assert.equal(status, 0, String(stderr));
}
ip("link set lo up");

/** A command that runs the rest of its arguments in the namespace, with mounts of its own. */
export const enter = ["ip", "netns", "exec", name];

/** A command that runs the rest of its arguments with `text` in place of the file at `path`. Put it after `enter`. */
export const replacing = (path, text) => [
  "sh",
  "-c",
  `mount --bind "$0" ${path} && exec "$@"`,
  scratchFile("file", text),
];

/** As `enter`, with a resolver that is asked on the namespace's loopback alone. */
export const withResolver = [...enter, ...replacing("/etc/resolv.conf", "nameserver 127.0.0.1\n")];
