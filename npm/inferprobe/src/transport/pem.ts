// Reading PEM files in bounded time and memory, as the native prober does.
import { call } from "../core.js";
import { builtin } from "../platform/builtin.js";
import type { FileProblem } from "../types.js";
import { faultOf } from "./faults.js";

const MAX_BYTES = 16 << 20;
/** How long a pipe, such as a shell's `<(...)`, may take to deliver. */
const PIPE_MS = 1000;
const PIPE_PAUSE_MS = 5;

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Throws the core's `InputError` for a bad file that the option `field` names. */
export function refuse(field: string, problem: FileProblem): never {
  return call("refuseFile", field, problem);
}

export const certificatesIn = (pem: string): string[] => pem.match(CERTIFICATE) ?? [];

/** The text of the file that the option `field` names. */
export function readNamed(path: string, field: string): string {
  let pem: string | undefined;
  try {
    pem = readPem(path);
  } catch {
    refuse(field, "unreadable");
  }
  return pem ?? refuse(field, "slow_pipe");
}

/** The certificates of a file that a variable names. Only a regular file counts. */
export function certificatesAt(path: string): string[] {
  return certificatesIn((isFile(path) && unlessUnreadable(() => readPem(path))) || "");
}

export function isFile(path: string): boolean {
  return unlessUnreadable(() => builtin("node:fs").statSync(path).isFile()) ?? false;
}

/** A source that cannot be read holds nothing. A lack of descriptors says nothing of it, and stays an error. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (faultOf(error) === "out_of_files") throw error;
    return undefined;
  }
}

/** Undefined for a pipe that does not deliver in time. */
function readPem(path: string): string | undefined {
  const fs = builtin("node:fs");
  // Opening a FIFO would otherwise wait for its writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const text = readToEnd(file, fs.fstatSync(file).isFile());
    // PEM is ASCII, so dropping all else undoes a byte-order mark and UTF-16. YAML leaves indents.
    return text?.replace(/[^\n -~]/g, "").replace(/^ +/gm, "");
  } finally {
    fs.closeSync(file);
  }
}

const buffer = new Uint8Array(64 << 10);

function readToEnd(file: number, isRegular: boolean): string | undefined {
  const deadline = performance.now() + PIPE_MS;
  let text = "";
  while (text.length < MAX_BYTES) {
    const length = readAvailable(file);
    if (length === 0 && (isRegular || text !== "")) break;
    if (length) text += Buffer.from(buffer.buffer, 0, length).toString("latin1");
    else if (performance.now() > deadline) return undefined;
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_PAUSE_MS);
  }
  return text;
}

/** Undefined while a pipe's writer has not finished. */
function readAvailable(file: number): number | undefined {
  try {
    return builtin("node:fs").readSync(file, buffer);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}
