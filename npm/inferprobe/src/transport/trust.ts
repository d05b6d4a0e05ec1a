// The certificate authorities of a route, as one TLS context.
import type { SecureContext, SecureContextOptions } from "node:tls";
import type { Machine } from "../machine.js";
import { builtin } from "../platform/builtin.js";
import type { Trust } from "../types.js";

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export interface Authorities {
  context: SecureContext;
  /** A variable names a source that is not there. */
  incomplete: boolean;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** OpenSSL needs tens of milliseconds for a bundle, so the last context is kept while its PEM stays the same. */
let last: { ca: string; context: SecureContext } | undefined;

export function loadAuthorities(trust: Trust, machine: Machine): Authorities {
  const [fs, tls] = [builtin("node:fs"), builtin("node:tls")];
  const read = (path: string) => attempt((): string[] => fs.readFileSync(path, "latin1").match(PEM) ?? []);
  const readFile = (path: string) => (attempt(() => fs.statSync(path).isFile()) ? read(path) : undefined);
  const readFolder = (path: string) =>
    attempt(() => fs.readdirSync(path))?.flatMap((name) => readFile(`${path}/${name}`) ?? []);

  const own = trust.cacert === null ? [] : read(trust.cacert);
  if (trust.cacert !== null && !own?.length) machine.call("unusableCacert", 0, own !== undefined);
  const named = [...trust.files.map(readFile), ...trust.folders.map(readFolder)];
  const system = trust.system.map(readFile).find((found) => found?.length) ?? tls.rootCertificates;
  const certificates = [...new Set([own, ...named, system].flatMap((found) => found ?? []))];

  const ca = certificates.join("\n");
  if (last?.ca !== ca) {
    const options = { ca: certificates, allowPartialTrustChain: true } as SecureContextOptions;
    last = { ca, context: tls.createSecureContext(options) };
  }
  return { context: last.context, incomplete: named.includes(undefined) };
}
