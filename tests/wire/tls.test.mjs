// Whom a probe trusts, which certificate it shows, and how a handshake fails.
import { readFileSync } from "node:fs";
import { AS_CA, FOR_CLIENTS, FOR_LOCALHOST, issue } from "../support/openssl.mjs";
import { scratchFile } from "../support/run.mjs";
import { tlsFront } from "./fronts.mjs";
import { failed, IMPATIENT, notReady, once, playAll, ready, refused } from "./play.mjs";

const NOT_ON_THE_WEB = { fetch: refused(/the web build cannot/) };
/** An outcome for a handshake that fails, so that the server sees no request. */
const noHandshake = (cause, reason) => ({ ...failed(cause), reason, unseen: 1 });
const badCertificate = (reason) => noHandshake("tls_certificate", reason);

const SOURCES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "NODE_EXTRA_CA_CERTS",
  "cacert",
];

const root = issue("root", { extensions: AS_CA });
const stranger = issue("stranger", { extensions: AS_CA });
const intermediate = issue("intermediate", { issuer: root, extensions: AS_CA });
const server = issue("server", { issuer: root, extensions: FOR_LOCALHOST });
const deepServer = issue("server", { issuer: intermediate, extensions: FOR_LOCALHOST });

const text = (path) => readFileSync(path, "utf8");
const rootPem = text(root.certificate);
const at = (host, more) => (port) => ({ url: `https://${host}:${port}`, ...more });
const trusting = ({ certificate }, more) => at("localhost", { cacert: certificate, ...more });

const SAVED_FORMS = {
  "with a byte-order mark and CRLF": `\ufeff${rootPem.replaceAll("\n", "\r\n")}`,
  "as UTF-16": Buffer.from(`\ufeff${rootPem}`, "utf16le"),
  "indented, under a heading": `ca: |\n  ${rootPem.replaceAll("\n", "\n  ")}`,
  "after a damaged one and a key": `-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${text(root.key)}${rootPem}`,
};

playAll(
  "sources of trust",
  [
    ...SOURCES.map((trust) => ({
      name: `a CA from ${trust}`,
      script: { tls: "good" },
      trust,
      expect: ready(),
    })),
    ...Object.entries(SAVED_FORMS).map(([form, content]) => ({
      name: `a CA saved ${form}`,
      front: tlsFront([server]),
      options: trusting({ certificate: scratchFile("ca.pem", content) }),
      expect: ready(),
    })),
    {
      name: "a CA variable that names nothing",
      script: { tls: "good" },
      trust: "cacert",
      env: { SSL_CERT_FILE: "/nonexistent" },
      expect: { ...ready(), warnings: ["ca_source_unreadable"] },
    },
    {
      name: "a CA from a variable, beside a cacert that does not know the server",
      front: tlsFront([server]),
      options: trusting(stranger),
      env: { SSL_CERT_FILE: root.certificate },
      expect: ready(),
    },
    {
      name: "a chain to a root",
      front: tlsFront([deepServer, intermediate]),
      options: trusting(root),
      expect: ready(),
    },
    {
      name: "an intermediate as the CA",
      front: tlsFront([deepServer]),
      options: trusting(intermediate),
      expect: ready(),
    },
    {
      name: "the server's own certificate as the CA",
      front: tlsFront([server]),
      options: trusting(server),
      expect: ready(),
    },
    {
      name: "a self-signed certificate",
      script: { tls: "selfSigned" },
      trust: "cacert",
      pem: "certificate",
      expect: ready(),
    },
    {
      name: "TLS 1.2",
      front: tlsFront([server], { maxVersion: "TLSv1.2" }),
      options: trusting(root),
      expect: ready(),
    },
    ...[false, true].map((gzip) => ({
      name: `a body that ends by closing, with no close_notify${gzip ? ", as gzip" : ""}`,
      script: once({ fault: "unframed", gzip }, { tls: "good" }),
      trust: "cacert",
      expect: ready(),
    })),
    ...[false, true].map((gzip) => ({
      name: `a short body${gzip ? ", as gzip" : ""}`,
      script: once({ fault: "short", gzip }, { tls: "good" }),
      trust: "cacert",
      expect: notReady("response_truncated"),
    })),
  ],
  NOT_ON_THE_WEB,
);

const oneLiner = issue("localhost", { extensions: AS_CA, rsa: true });
const versionOne = issue("localhost");
const byAddress = issue("127.0.0.1", { extensions: AS_CA });
const commonNameOnly = issue("localhost", { issuer: root, extensions: "basicConstraints = CA:false" });
const otherAlternative = issue("localhost", { extensions: "subjectAltName = IP:127.0.0.9" });

playAll(
  "common names",
  [
    ...["TLSv1.2", "TLSv1.3"].flatMap((maxVersion) => [
      {
        name: `named as the CA, on ${maxVersion}`,
        front: tlsFront([oneLiner], { maxVersion }),
        options: trusting(oneLiner),
        expect: ready(),
      },
      {
        name: `named as the CA, with no extension, on ${maxVersion}`,
        front: tlsFront([versionOne], { maxVersion }),
        options: trusting(versionOne),
        expect: ready(),
      },
    ]),
    {
      name: "named by a variable",
      front: tlsFront([oneLiner]),
      options: at("localhost"),
      env: { SSL_CERT_FILE: oneLiner.certificate },
      expect: ready(),
    },
    {
      name: "an address",
      front: tlsFront([byAddress]),
      options: at("127.0.0.1", { cacert: byAddress.certificate }),
      expect: ready(),
    },
    {
      name: "reached by another name",
      front: tlsFront([oneLiner]),
      options: at("127.0.0.1", { cacert: oneLiner.certificate }),
      expect: badCertificate("certificate_other_host"),
    },
    {
      name: "beside an alternative name for another host",
      front: tlsFront([otherAlternative]),
      options: trusting(otherAlternative),
      expect: badCertificate("certificate_other_host"),
    },
    {
      name: "trusted only through its issuer",
      front: tlsFront([commonNameOnly]),
      options: trusting(root),
      expect: badCertificate("certificate_without_san"),
    },
    {
      name: "with another certificate of that name as the CA",
      front: tlsFront([oneLiner]),
      options: trusting(issue("localhost", { extensions: AS_CA, rsa: true })),
      expect: badCertificate("certificate_unknown_issuer"),
    },
  ],
  NOT_ON_THE_WEB,
);

playAll(
  "certificates that are refused",
  [
    {
      name: "an unknown issuer",
      script: { tls: "good" },
      expect: badCertificate("certificate_unknown_issuer"),
      on: { fetch: {} },
    },
    {
      name: "an unknown issuer, with Node's checks turned off",
      script: { tls: "selfSigned" },
      trust: "SSL_CERT_FILE",
      env: { NODE_TLS_REJECT_UNAUTHORIZED: "0", NODE_NO_WARNINGS: "1" },
      expect: badCertificate("certificate_unknown_issuer"),
    },
    ...["stolen", "stolenOnTls12"].flatMap((tls) =>
      ["ca", "certificate"].map((pem) => ({
        name: `${tls}, with the ${pem} trusted`,
        script: { tls },
        trust: "cacert",
        pem,
        expect: noHandshake("tls_failed"),
      })),
    ),
    {
      name: "a missing intermediate",
      front: tlsFront([deepServer]),
      options: trusting(root),
      expect: badCertificate("certificate_unknown_issuer"),
    },
    {
      name: "a CA that was made anew under its old name",
      front: tlsFront([server]),
      options: trusting(issue("root", { extensions: AS_CA })),
      expect: badCertificate("certificate_unknown_issuer"),
    },
    {
      name: "another host",
      script: { tls: "wrongHost" },
      trust: "cacert",
      expect: badCertificate("certificate_other_host"),
    },
    {
      name: "expired",
      script: { tls: "expired" },
      trust: "cacert",
      expect: badCertificate("certificate_expired"),
    },
    {
      name: "expired, though named as the CA",
      script: { tls: "expiredSelfSigned" },
      trust: "cacert",
      pem: "certificate",
      expect: badCertificate("certificate_expired"),
    },
  ],
  NOT_ON_THE_WEB,
);

playAll("handshakes that fail", [
  {
    name: "a plain port",
    script: once({ fault: "handshake", body: "HTTP/1.1 400 Bad Request\r\n\r\n" }, { tls: "good" }),
    expect: noHandshake("tls_failed", "not_tls"),
  },
  {
    name: "no shared cipher",
    front: tlsFront([server], { maxVersion: "TLSv1.2", ciphers: "ECDHE-ECDSA-CAMELLIA128-SHA256" }),
    options: at("localhost"),
    expect: noHandshake("tls_failed", "no_shared_cipher"),
  },
  {
    name: "no shared version",
    front: tlsFront([server], { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" }),
    options: at("localhost"),
    expect: noHandshake("tls_failed", "no_shared_cipher"),
  },
  {
    name: "a reset",
    script: once({ fault: "handshake", forever: true }, { tls: "good" }),
    policy: { attempts: 1 },
    expect: { ...notReady("tls_interrupted"), unseen: 1 },
    // fetch does not tell its stages apart.
    on: { fetch: notReady("connection_lost") },
  },
  {
    name: "a reset that passes",
    script: once({ fault: "handshake" }, { tls: "good" }),
    trust: "cacert",
    expect: { ...notReady("tls_interrupted"), unseen: 1 },
    underWait: { ...ready("tls_interrupted"), unseen: 1 },
    on: NOT_ON_THE_WEB,
  },
  ...[IMPATIENT, { connectTimeout: 2 }].map((policy) => ({
    name: `a stall, until ${Object.keys(policy)}`,
    script: once({ fault: "mute" }, { tls: "good" }),
    trust: "cacert",
    policy,
    expect: { ...ready("timeout"), reason: "handshake_stalled", unseen: 1 },
    on: NOT_ON_THE_WEB,
  })),
]);

const client = issue("client", { issuer: root, extensions: FOR_CLIENTS });
const deepClient = issue("client", { issuer: intermediate, extensions: FOR_CLIENTS, rsa: true });
const mutual = (more) => tlsFront([server], { requestCert: true, ca: rootPem, ...more });
const showing = (cert, key) => trusting(root, { cert, key });
const allInOne = scratchFile(
  "client.pem",
  [deepClient.key, deepClient.certificate, intermediate.certificate].map(text).join(""),
);

playAll(
  "client certificates",
  [
    ...["TLSv1.2", "TLSv1.3"].flatMap((maxVersion) => [
      {
        name: `given, on ${maxVersion}`,
        front: mutual({ maxVersion }),
        options: showing(client.certificate, client.key),
        expect: ready(),
      },
      {
        name: `wanted, on ${maxVersion}`,
        front: mutual({ maxVersion }),
        options: trusting(root),
        expect: noHandshake("tls_failed", "client_certificate_wanted"),
      },
    ]),
    {
      name: "a key and a chain in one file",
      front: mutual(),
      options: showing(allInOne, allInOne),
      expect: ready(),
    },
    {
      name: "asked for, but not needed",
      front: mutual({ rejectUnauthorized: false }),
      options: trusting(root),
      expect: ready(),
    },
  ],
  NOT_ON_THE_WEB,
);
