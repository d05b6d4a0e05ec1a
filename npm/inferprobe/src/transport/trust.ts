// Whom a route trusts and which certificate it shows, as TLS contexts.
//
// OpenSSL needs some 25 ms to read the system's bundle into a context, and contexts cannot share
// one. So a `cacert` gets a small context of its own, which is tried first, and all the other
// sources get one that targets share and that is built when a handshake needs it.
import type { PeerCertificate, SecureContext, SecureContextOptions } from "node:tls";
import { builtin } from "../platform/builtin.js";
import type { Identity, Route, Trust } from "../types.js";
import { certificatesAt, certificatesIn, isFile, readNamed, refuse, unlessUnreadable } from "./pem.js";

/** The PEM of a client certificate and of its key. */
type ClientCertificate = { cert: string; key: string };

/** Some trusted certificates, ready for a handshake. */
export interface Store {
  context: SecureContext;
  certificates: string[];
}

/** The stores that one route trusts, in the order in which they are tried. */
export interface Authorities {
  stores: (() => Store)[];
  /** A variable names a source that is not there. */
  incomplete: boolean;
}

/** Gives the authorities of each route of a job. It reads each named file once, and throws for a bad one. */
export function authoritiesOfJob(): (route: Route) => Authorities {
  const cacerts = memo(readCacert);
  const identities = memo(readIdentity);
  const allThere = memo(isComplete);
  const ownStores = memo(([cacert, identity]: [string, Identity | null]) => {
    return newStore(cacerts(cacert), identity && identities(identity));
  });
  const sharedStores = memo(([trust, identity]: [Trust, Identity | null]) => {
    return sharedStore(readSources(trust), identity && identities(identity));
  });
  return ({ trust, identity }) => {
    if (trust?.cacert) cacerts(trust.cacert);
    if (identity) identities(identity);
    if (!trust) return { stores: [], incomplete: false };
    const { cacert } = trust;
    const others = { ...trust, cacert: null };
    const shared = () => sharedStores([others, identity]);
    const stores = cacert ? [() => ownStores([cacert, identity]), shared] : [shared];
    return { stores, incomplete: !allThere(others) };
  };
}

/** Remembers what `work` gave for each input, which is told apart by its JSON. */
function memo<Input, Output>(work: (input: Input) => Output): (input: Input) => Output {
  let known: Map<string, Output> | undefined;
  return (input) => {
    const key = JSON.stringify(input);
    known ??= new Map();
    if (!known.has(key)) known.set(key, work(input));
    return known.get(key) as Output;
  };
}

function parse(certificate: string | undefined) {
  return unlessUnreadable(() => new (builtin("node:crypto").X509Certificate)(certificate ?? ""));
}

function readCacert(path: string): string[] {
  const certificates = certificatesIn(readNamed(path, "cacert"));
  return certificates.some(parse) ? certificates : refuse("cacert", "no_certificate");
}

function readIdentity(paths: Identity): ClientCertificate {
  const pem = readNamed(paths.cert, "cert");
  const chain = certificatesIn(pem);
  const leaf = parse(chain[0]) ?? refuse("cert", "no_certificate");
  // One file may hold both, and a pipe can be read only once.
  const key = paths.key === paths.cert ? pem : readNamed(paths.key, "key");
  // With no passphrase at all, OpenSSL would ask the terminal for one.
  const parsed = unlessUnreadable(() => builtin("node:crypto").createPrivateKey({ key, passphrase: "" }));
  if (!leaf.checkPrivateKey(parsed ?? refuse("key", "no_key"))) refuse("key", "another_key");
  return { cert: chain.join("\n"), key };
}

function isComplete({ files, folders }: Trust): boolean {
  const fs = builtin("node:fs");
  const isReadable = (path: string) => unlessUnreadable(() => fs.accessSync(path, fs.constants.R_OK) ?? true);
  const isFolder = (path: string) => unlessUnreadable(() => fs.statSync(path).isDirectory());
  return files.every((path) => isFile(path) && isReadable(path)) && folders.every(isFolder);
}

function readSources({ files, folders, system }: Trust): string[] {
  const inFolder = (folder: string) => {
    const names = unlessUnreadable(() => builtin("node:fs").readdirSync(folder)) ?? [];
    return names.map((name) => `${folder}/${name}`);
  };
  const named = [...files, ...folders.flatMap(inFolder)].flatMap(certificatesAt);
  return [...new Set([...named, ...readSystem(system)])];
}

function readSystem(bundles: readonly string[]): readonly string[] {
  for (const path of bundles) {
    const certificates = certificatesAt(path);
    if (certificates.length > 0) return certificates;
  }
  return builtin("node:tls").rootCertificates;
}

function newStore(certificates: string[], client: ClientCertificate | null): Store {
  // As in curl, a trusted certificate need not be a root.
  const options = { ca: certificates, allowPartialTrustChain: true, ...client } as SecureContextOptions;
  return { context: builtin("node:tls").createSecureContext(options), certificates };
}

let last: { pem: string; store: Store } | undefined;

/** The last shared store serves the next job too, as long as the files say the same. */
function sharedStore(certificates: string[], client: ClientCertificate | null): Store {
  const pem = [client?.cert, ...certificates].join();
  if (last?.pem !== pem) last = { pem, store: newStore(certificates, client) };
  return last.store;
}

/**
 * Whether a certificate is for `host`. Its common name counts only if it has no other, and the user
 * trusts this very certificate; Node's own check would take it from any.
 */
export function checkName(host: string, certificate: PeerCertificate, store: Store): Error | undefined {
  const { checkServerIdentity } = builtin("node:tls");
  if (certificate.subjectaltname) {
    return checkServerIdentity(host, { ...certificate, subject: {} as PeerCertificate["subject"] });
  }
  const encoded = `-${certificate.raw.toString("base64")}-`;
  if (!store.certificates.some((pem) => pem.replace(/\s/g, "").includes(encoded))) {
    return Object.assign(new Error("no subject alternative name"), { code: "NO_ALTERNATIVE_NAME" });
  }
  // Node never reads a common name as an address.
  return certificate.subject?.CN === host ? undefined : checkServerIdentity(host, certificate);
}
