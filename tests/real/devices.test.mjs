// Results sent to paths in /dev, to mounts and to other users' files. These tests need root. Each
// runs in a mount namespace with a /dev of its own, so that a fault cannot damage the machine's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/endpoint.mjs";
import { binary } from "../support/paths.mjs";
import { run, scratch } from "../support/run.mjs";

const PASS = "INFERENCE_SMOKE_OK PONG\n";
const PRIVATE_DEV = `set -e
mount -t tmpfs tmpfs /dev
mknod -m 666 /dev/null c 1 3
mknod -m 666 /dev/full c 1 7
ln -s /proc/self/fd /dev/fd
ln -s /proc/self/fd/1 /dev/stdout
ln -s /proc/self/fd/2 /dev/stderr
cp "$0" inferprobe
chmod 755 .
origin=$1
check() { $as ./inferprobe check "$origin" --model m "$@"; }
set +e
`;
const AS_NOBODY = 'as="setpriv --reuid=65534 --regid=65534 --clear-groups"';

const { origin } = await serve();

/** What the script prints. In it, `check` probes a healthy endpoint. */
async function privately(script) {
  const args = [
    "--mount",
    "--propagation=private",
    "bash",
    "--norc",
    "-c",
    PRIVATE_DEV + script,
    binary,
    origin,
  ];
  const { status, stdout, stderr } = await run("unshare", args, { cwd: scratch() });
  assert.equal(status, 0, stderr);
  return stdout + stderr;
}

test("a descriptor is written to where it stands, under each of its names", async () => {
  for (const path of ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/stderr", "/dev/fd/3", "link"]) {
    for (const redirect of [">", ">>"]) {
      const log = await privately(`ln -s /dev/stdout link
        { echo before; check --output ${path}; echo after; } ${redirect} log 2>&1 3>&1
        cat log`);
      assert.equal(log, `before\n${PASS}after\n`, `${path} ${redirect}`);
    }
  }
});

test("--dump-body /dev/stderr adds to the log, and leaves its mode alone", async () => {
  const printed = await privately(`echo before > log; chmod 644 log
    check --dump-body /dev/stderr 2>> log; stat -c %a log; cat log`);
  assert.match(printed, /^INFERENCE_SMOKE_OK PONG\n644\nbefore\n\{.*PONG/);
});

test("/dev/stdout stays a link when the file behind it is gone", async () => {
  const printed = await privately(`exec 3> log 4< log; rm log
    check --output /dev/stdout >&3; readlink /dev/stdout; cat <&4`);
  assert.equal(printed, `/proc/self/fd/1\n${PASS}`);
});

test("a socket, and a sandbox with no /dev/stdout, take the result too", async () => {
  // Node gives its children sockets, which cannot be opened by name.
  assert.equal(await privately("check --output /dev/stdout"), PASS);
  assert.equal(
    await privately("rm /dev/stdout; check --output /dev/stdout; ls /dev"),
    `${PASS}fd\nfull\nnull\nstderr\n`,
  );
});

test("another process's descriptor is added to", async () => {
  const printed = await privately(
    "exec 5>> log; echo before >&5; (check --output /proc/$$/fd/5 5>&-); echo after >&5; cat log",
  );
  assert.equal(printed, `before\n${PASS}after\n`);
});

test("a descriptor that is closed or read-only is refused", async () => {
  const refusal = "error: --output: cannot write: the descriptor is not open for writing\n";
  const printed = await privately("check -o /dev/fd/9; echo $?; check -o /dev/fd/9 9< inferprobe; echo $?");
  assert.equal(printed, `2\n2\n${refusal}${refusal}`);
});

test("a device stays one, and a result that it cannot take is printed", async () => {
  assert.equal(await privately("check --output /dev/null; stat -c %F /dev/null"), "character special file\n");
  assert.match(
    await privately("check --output /dev/full; echo $?"),
    /^INFERENCE_SMOKE_OK PONG\n2\n.*No space left/,
  );
  assert.match(await privately("check -o /dev/fd/3 3> /dev/full; echo $?"), /^INFERENCE_SMOKE_OK PONG\n2\n/);
  assert.match(
    await privately("check > /dev/full; echo $?"),
    /^2\nerror: standard output: cannot write: No space left/,
  );
});

test("a replaced file keeps its owner and group", async () => {
  const printed = await privately(`touch report body; chown 12:34 report body; chmod 640 report body
    check --output report --dump-body body; stat -c '%u:%g %a' report body; cat report`);
  assert.equal(printed, `12:34 640\n12:34 600\n${PASS}`);
});

test("a file that no other can stand in for is written in place", async () => {
  const old = "yes old | head -n 50 >";
  const setUps = {
    "another user's": `mkdir -m 777 d; ${old} d/f; chmod 666 d/f; ${AS_NOBODY}`,
    "in a closed folder": `mkdir -m 755 d; ${old} d/f; chmod 666 d/f; ${AS_NOBODY}`,
    "mounted by itself": `mkdir d; touch d/f; ${old} host; mount --bind host d/f`,
  };
  for (const [name, setUp] of Object.entries(setUps)) {
    const printed = await privately(`${setUp}; check --output d/f; stat -c %u d/f; ls -A d; cat d/f`);
    assert.equal(printed, `0\nf\n${PASS}`, name);
  }
});

test("a process that may start no thread still prints its result", async () => {
  assert.equal(await privately(`${AS_NOBODY}; as+=" prlimit --nproc=1"; check`), PASS);
});
