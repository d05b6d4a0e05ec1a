// From the error codes of Node and OpenSSL to the core's faults.
import type { Fault } from "../types.js";

/** The first row that fits counts. */
const FAULTS: [RegExp, Fault][] = [
  [/^(EMFILE|ENFILE)$/, "out_of_files"],
  [/^(ENOTFOUND|EAI_)/, "dns"],
  [/^ECONNREFUSED$/, "refused"],
  [/^(ENETUNREACH|EHOSTUNREACH|ENETDOWN|EADDRNOTAVAIL|EAFNOSUPPORT)$/, "unreachable"],
  [/^(EACCES|EPERM)$/, "prohibited"],
  [/^(ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/, "connect_timeout"],
  [/TIMEOUT/, "timeout"],
  [/^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET)$/, "lost"],
  [/^(HPE_|HTTPParserError$)/, "not_http"],
  [/^Z_BUF_ERROR$/, "truncated"],
  [/^Z_/, "bad_encoding"],
  [/ALERT_\w*(CERTIFICATE|UNKNOWN_CA)/, "client_certificate"],
  [/HANDSHAKE_FAILURE|INSUFFICIENT_SECURITY|PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL/, "no_shared_cipher"],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, "not_tls"],
  [/^(ERR_SSL_|EPROTO$)/, "tls"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "certificate_expired"],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "certificate_name"],
  [/^NO_ALTERNATIVE_NAME$/, "certificate_no_name"],
  [/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_SIGNATURE_FAILURE/, "certificate_issuer"],
  [/CERT|UNABLE_TO_|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH/, "tls_certificate"],
];

export function faultOf(error: unknown): Fault {
  // With several addresses, Node gives an error for each.
  const errors = error instanceof AggregateError ? error.errors : [error];
  // The parser of Node's fetch gives its errors only a name.
  const codes = errors.map((each) => String(each?.code ?? each?.name));
  const row = FAULTS.find(([pattern]) => codes.some((code) => pattern.test(code)));
  return row?.[1] ?? "other";
}
