// Certificates as people make them, with the openssl command.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { scratch, scratchFile } from "./run.mjs";

export const AS_CA = "basicConstraints = critical, CA:true";
export const FOR_LOCALHOST = "subjectAltName = DNS:localhost, IP:127.0.0.1";
export const FOR_CLIENTS = "extendedKeyUsage = clientAuth";

const openssl = (words) => execFileSync("openssl", words, { stdio: "pipe" });

/**
 * The paths of a new `certificate` and its `key`. With no `issuer` it signs itself, and with no
 * `extensions` OpenSSL before 3.2 makes it of version 1.
 */
export function issue(commonName, { issuer, extensions, rsa = false, days = 2 } = {}) {
  const folder = scratch();
  const [key, request, certificate] = ["key", "request", "certificate"].map((name) =>
    join(folder, `${name}.pem`),
  );
  const algorithm = rsa ? ["rsa:2048"] : ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"];
  openssl([
    "req",
    "-new",
    "-newkey",
    ...algorithm,
    "-nodes",
    "-subj",
    `/CN=${commonName}`,
    "-keyout",
    key,
    "-out",
    request,
  ]);
  const signer = issuer ? ["-CA", issuer.certificate, "-CAkey", issuer.key] : ["-signkey", key];
  const extras = extensions ? ["-extfile", scratchFile("extensions", extensions)] : [];
  openssl(["x509", "-req", "-in", request, ...signer, ...extras, "-days", `${days}`, "-out", certificate]);
  return { certificate, key };
}
