// Generated from the Rust types by `cargo xtask codegen`.

/**
 * What happened.
 */
export type Cause = "dns_failure" | "connect_failed" | "timeout" | "connection_lost" | "proxy_failed" | "model_loading" | "route_not_ready" | "server_error" | "response_truncated" | "tls_interrupted" | "provider_busy" | "rate_limited" | "reasoning_exhausted" | "token_field_rejected" | "tls_certificate" | "tls_failed" | "not_http" | "transport_failed" | "proxy_denied" | "proxy_auth" | "edge_blocked" | "redirect" | "auth_failed" | "quota_exhausted" | "model_not_found" | "wrong_url" | "request_rejected" | "invalid_response" | "response_too_large" | "empty_answer" | "content_refused" | "stream_invalid" | "tool_call_missing" | "model_mismatch" | "config_mismatch" | "prober_missing" | "prober_timed_out" | "prober_killed" | "prober_failed";

/**
 * Whether a cause can heal.
 */
export type Class = "transient" | "transient_wait" | "adjustable" | "permanent" | "not_run";

/**
 * The outcome of a run.
 */
export type Verdict = "ready" | "not_ready" | "failed" | "not_run";

/**
 * What the policy made of an attempt.
 */
export type Decision = "ready" | "retry" | "retry_after_server_delay" | "raise_cap" | "swap_token_field" | "permanent" | "no_adjustment_left" | "not_retried" | "no_server_delay" | "server_declined" | "server_delay_past_deadline" | "attempts_spent" | "deadline_reached";

/**
 * Something that leaves the verdict as it is.
 */
export type Warning = "model_differs" | "ca_source_unreadable";

/**
 * Who failed, where it is known not to be the endpoint.
 */
export type Hop = "proxy";

/**
 * A field of the OpenClaw config. `PROVIDER` stands for the provider's name, which is a value.
 */
export type ConfigField = "agents.defaults.model.primary" | "models.providers.PROVIDER.baseUrl" | "models.providers.inference.apiKey" | "models.providers.deepinfra";

/**
 * One request and what came of it.
 */
export type Attempt = {
/**
 * Null for a real answer.
 */
cause: Cause | null,
/**
 * The response's status, or that of a refused CONNECT.
 */
httpStatus: number | null,
/**
 * The body bytes that were read to judge it.
 */
responseBytes: number,
/**
 * From its start to its judgement; in a folded entry, the sum.
 */
durationMs: number,
/**
 * The sleep that followed; in a folded entry, the sum.
 */
waitMs: number,
/**
 * What the policy made of it.
 */
decision?: Decision,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * The delay that the server named.
 */
retryAfterMs?: number,
/**
 * From its start to a stream's first text, reasoning or tool call.
 */
firstTokenMs?: number,
/**
 * How many attempts a folded entry stands for; its other fields are the last one's.
 */
count?: number, };

/**
 * An attempt as it ends.
 */
export type Progress = {
/**
 * Its place in the run, from 1.
 */
number: number,
/**
 * Null for a real answer.
 */
cause: Cause | null,
/**
 * The response's status, or that of a refused CONNECT.
 */
httpStatus: number | null,
/**
 * The body bytes that were read to judge it.
 */
responseBytes: number,
/**
 * From its start to its judgement; in a folded entry, the sum.
 */
durationMs: number,
/**
 * The sleep that followed; in a folded entry, the sum.
 */
waitMs: number,
/**
 * What the policy made of it.
 */
decision?: Decision,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * The delay that the server named.
 */
retryAfterMs?: number,
/**
 * From its start to a stream's first text, reasoning or tool call.
 */
firstTokenMs?: number,
/**
 * How many attempts a folded entry stands for; its other fields are the last one's.
 */
count?: number, };

/**
 * The result of probing one endpoint.
 */
export type Report = {
/**
 * The version of this format.
 */
schemaVersion: number,
/**
 * The target's name, in a run over many.
 */
name?: string,
/**
 * The outcome.
 */
verdict: Verdict,
/**
 * Why it is not ready.
 */
cause: Cause | null,
/**
 * The next thing to try.
 */
hint: string | null,
/**
 * What else was noticed.
 */
warnings: Array<Warning>,
/**
 * The length of the run.
 */
elapsedMs: number,
/**
 * The attempts in order. Past the tenth, repeats of one cause share an entry.
 */
attempts: Array<Attempt>,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * The field at fault, with `config_mismatch`.
 */
field?: ConfigField,
/**
 * Set when the answer was PONG.
 */
pong?: boolean,
/**
 * Set when the OpenClaw config was checked and matches.
 */
configOk?: boolean,
/**
 * Set when a signal ended the run early.
 */
interrupted?: boolean, };

/**
 * The API that the endpoint speaks.
 */
export type Api = "chat" | "responses" | "messages";

/**
 * The header that carries the key.
 */
export type Auth = "bearer" | "x-api-key" | "api-key";

/**
 * Strings by name.
 */
export type Strings = Record<string, string>;

/**
 * An endpoint, and what to check on it.
 */
export type TargetSpec = {
/**
 * What its report is called.
 */
name?: string,
/**
 * An origin, a base URL or the full route.
 */
url?: string,
/**
 * The model to ask.
 */
model?: string,
/**
 * The API to speak; by default that of a full route, or else chat.
 */
api?: Api,
/**
 * Ask for a stream, and check its events.
 */
stream?: boolean,
/**
 * Offer a tool, and require a valid call of it.
 */
tools?: boolean,
/**
 * Fail unless the reply names the requested model.
 */
expectModel?: boolean,
/**
 * The retry policy.
 */
policy?: Policy,
/**
 * The key itself.
 */
apiKey?: string,
/**
 * The name of the variable that holds the key.
 */
apiKeyEnv?: string,
/**
 * The header that carries the key.
 */
auth?: Auth,
/**
 * More headers, with their values.
 */
headers?: Strings,
/**
 * More headers, each with the name of the variable that holds its value.
 */
headerEnv?: Strings,
/**
 * The path of a PEM file with more certificate authorities.
 */
cacert?: string, };

/**
 * A list of targets, and what they share.
 */
export type Targets = {
/**
 * Where editors find the schema; ignored.
 */
$schema?: string,
/**
 * Fields for each target that leaves them out. A key or header here goes only to the `url` here.
 */
defaults?: TargetSpec,
/**
 * The endpoints, each with a name of its own.
 */
targets: Array<TargetSpec>, };

/**
 * A duration: text such as `"500ms"`, `"5s"` or `"2m"`, or a number of seconds.
 */
export type Duration = string | number;

/**
 * A ready-made policy.
 */
export type Preset = "smoke" | "wait";

/**
 * How the sleep between attempts grows.
 */
export type Backoff = "constant" | "linear" | "exponential" | "adaptive";

/**
 * A retry policy. Each field that is left out keeps the value of the preset.
 */
export type PolicySpec = {
/**
 * Where editors find the schema; ignored.
 */
$schema?: string,
/**
 * The preset to start from.
 */
preset?: Preset,
/**
 * The most attempts, from 1 to 10000, or "unlimited".
 */
attempts?: number | "unlimited",
/**
 * The time for one attempt, from its connection to the end of its answer.
 */
attemptTimeout?: Duration,
/**
 * The part of an attempt that may go to opening its connection.
 */
connectTimeout?: Duration,
/**
 * Whether the attempt timeout doubles after a timeout.
 */
doubleTimeout?: boolean,
/**
 * How the sleep between attempts grows.
 */
backoff?: Backoff,
/**
 * The first sleep; under adaptive backoff, the least sleep after a response.
 */
delay?: Duration,
/**
 * The longest sleep that the policy chooses; a server may ask for more.
 */
maxDelay?: Duration,
/**
 * The growth of an exponential backoff, from 1 to 100.
 */
factor?: number,
/**
 * The share of a sleep that chance may take off it, from 0 to 1.
 */
jitter?: number,
/**
 * The time for the whole run. With "unlimited" it is derived from the attempts and sleeps.
 */
deadline?: Duration,
/**
 * What a parent process should allow beyond the deadline.
 */
overhead?: Duration,
/**
 * The transient causes to retry, in place of the preset's.
 */
retry?: Array<Cause>, };

/**
 * A preset's name, or a policy's fields.
 */
export type Policy = Preset | PolicySpec;

/**
 * A checked policy with every field filled in.
 */
export type ResolvedPolicy = {
/**
 * The preset that it started from.
 */
preset: Preset,
/**
 * The most attempts; null for as many as the deadline allows.
 */
attempts: number | null, attemptTimeoutMs: number, connectTimeoutMs: number, doubleTimeout: boolean, backoff: Backoff, delayMs: number, maxDelayMs: number | null, factor: number, jitter: number, deadlineMs: number, overheadMs: number,
/**
 * The causes that are retried.
 */
retry: Array<Cause>, };

/**
 * The cost of a policy.
 */
export type Budget = {
/**
 * When a run must have ended.
 */
deadlineMs: number,
/**
 * The timeout for a process that waits on the prober: the deadline plus the overhead.
 */
parentTimeoutMs: number,
/**
 * The sleeps of the run in which every attempt times out, before jitter.
 */
delaysMs: Array<number>,
/**
 * The attempts of that run, the first 10000 at most.
 */
attemptsMs: Array<number>,
/**
 * The part of the deadline that those lists leave; only a server's own delays can use it.
 */
spareMs: number,
/**
 * The parent timeout as a sum, such as `3 × 60 + 5 + 10 + 30 = 225 s`.
 */
arithmetic: string,
/**
 * The policy with every field filled in.
 */
policy: ResolvedPolicy, };

/**
 * The cost of a run over many targets.
 */
export type BatchBudget = {
/**
 * The rounds times the longest deadline.
 */
deadlineMs: number,
/**
 * The deadline plus the largest overhead.
 */
parentTimeoutMs: number,
/**
 * How many targets there are.
 */
targets: number,
/**
 * How many are probed at once.
 */
concurrency: number,
/**
 * The targets over the concurrency, rounded up.
 */
rounds: number,
/**
 * The longest deadline of one target.
 */
longestDeadlineMs: number, };

/**
 * How an exchange failed below HTTP.
 */
export type Fault = "dns" | "refused" | "unreachable" | "prohibited" | "timeout" | "lost" | "truncated" | "tls_interrupted" | "tls_certificate" | "tls" | "tunnel" | "not_http" | "other";

/**
 * What the endpoint does with an attempt. With no status, fault or exit code, it answers.
 */
export type Reply = {
/**
 * The response's status.
 */
status?: number,
/**
 * The response's headers.
 */
headers?: Strings,
/**
 * The response's body: a string as it is, any other value as JSON.
 */
body?: unknown,
/**
 * Whether the status or fault is a proxy's, in answer to CONNECT.
 */
tunnel?: boolean,
/**
 * A transport failure; after a status, it takes the place of the body's end.
 */
fault?: Fault,
/**
 * A transport failure as curl's exit code.
 */
curlExit?: number,
/**
 * How long the endpoint takes.
 */
takesMs?: number,
/**
 * Play this step for that many attempts.
 */
times?: number,
/**
 * Play this step for every attempt that starts before that time.
 */
untilMs?: number,
/**
 * Play this step for ever.
 */
forever?: boolean, };

/**
 * A scripted run. Each step serves one attempt unless it says more; after the last, the endpoint answers.
 */
export type Scenario = {
/**
 * What the endpoint does, in order.
 */
steps?: Array<Reply>,
/**
 * The API of the request.
 */
api?: Api,
/**
 * The model of the request.
 */
model?: string,
/**
 * Whether the request asks for a stream.
 */
stream?: boolean,
/**
 * Whether the request offers a tool.
 */
tools?: boolean,
/**
 * Whether the reply must name the model.
 */
expectModel?: boolean,
/**
 * Seeds the jitter.
 */
seed?: number, };

/**
 * How a policy fares against an outage of one length.
 */
export type Recovery = {
/**
 * How long the endpoint was down.
 */
outageMs: number,
/**
 * The run's outcome.
 */
verdict: Verdict,
/**
 * The run's length.
 */
elapsedMs: number,
/**
 * From the endpoint's recovery to the verdict `ready`; null for any other.
 */
lagMs: number | null,
/**
 * How many requests were tried.
 */
requests: number, };

/**
 * What a policy does after an attempt.
 */
export type Reaction = {
/**
 * What it decides.
 */
decision: Decision | null,
/**
 * The verdict that ends the run; null if it goes on.
 */
verdict: Verdict | null,
/**
 * The sleep before the next attempt.
 */
waitMs: number, };

/**
 * What a response means.
 */
export type Classification = {
/**
 * Null for a real answer.
 */
cause: Cause | null,
/**
 * Whether the cause can heal.
 */
class: Class | null,
/**
 * The next thing to try.
 */
hint: string | null,
/**
 * The delay that the server named.
 */
retryAfterMs: number | null,
/**
 * What `smoke` does.
 */
smoke: Reaction,
/**
 * What `wait` does.
 */
wait: Reaction, };

/**
 * What a preset does about a cause.
 */
export type Treatment = "retry" | "retry_with_server_delay" | "resend" | "stop";

/**
 * What a cause means.
 */
export type Explanation = {
/**
 * Null where the exit code or status is no failure.
 */
cause: Cause | null,
/**
 * Whether the cause can heal.
 */
class: Class | null,
/**
 * What happened.
 */
meaning: string,
/**
 * The next thing to try.
 */
hint: string | null,
/**
 * What `smoke` does.
 */
smoke: Treatment | null,
/**
 * What `wait` does.
 */
wait: Treatment | null, };

/**
 * Paths inside the sandbox.
 */
export type SandboxPaths = {
/**
 * The prober; by default `inferprobe`, found on the sandbox's PATH.
 */
binary?: string,
/**
 * A file that holds the key.
 */
apiKeyFile?: string,
/**
 * An OpenClaw config to check first.
 */
openclawConfig?: string, };

/**
 * A command to run with no shell.
 */
export type SandboxCommand = {
/**
 * The program and its arguments; none holds a line break or a key.
 */
argv: Array<string>,
/**
 * The timeout to give the child.
 */
timeoutMs: number, };

/**
 * An HTTP proxy.
 */
export type ProxyHop = {
/**
 * Its scheme, host and port.
 */
origin: string,
/**
 * The value of `Proxy-Authorization`; a secret.
 */
authorization: string | null,
/**
 * The variable that named it.
 */
variable: string, };

/**
 * The certificate authorities to trust, all of them together.
 */
export type Trust = {
/**
 * A PEM file that the caller named, which must hold a certificate.
 */
cacert: string | null,
/**
 * PEM files that variables name.
 */
files: Array<string>,
/**
 * Folders of PEM files that a variable names.
 */
folders: Array<string>,
/**
 * The first of these that exists is the system store; with none, the driver's bundled roots stand in.
 */
system: Array<string>, };

/**
 * How to reach an endpoint. Targets with equal routes can share a connection.
 */
export type Route = {
/**
 * The endpoint's scheme, host and port.
 */
origin: string,
/**
 * The proxy that must be used, if one applies.
 */
proxy: ProxyHop | null,
/**
 * Null where no hop speaks TLS.
 */
trust: Trust | null, };

/**
 * What every attempt of a probe sends, and by which way. It holds secrets.
 */
export type ProbeRequest = {
/**
 * The URL to POST to.
 */
url: string,
/**
 * The headers to send.
 */
headers: Array<[string, string]>,
/**
 * The way there.
 */
route: Route,
/**
 * The part of an attempt that may go to opening its connection.
 */
connectTimeoutMs: number, };

/**
 * What the driver does next.
 */
export type Step = { "do": "send",
/**
 * When to give up and poll again.
 */
untilMs: number, } | { "do": "read",
/**
 * When to give up and poll again.
 */
untilMs: number, } | { "do": "sleep",
/**
 * When to poll again.
 */
untilMs: number, } | { "do": "finished",
/**
 * Its result.
 */
report: Report, };

/**
 * The `smoke` policy in the terms of curl, shell and Python.
 */
export type CurlBoundary = {
/**
 * The exit codes that are retried.
 */
transientExits: Array<number>,
/**
 * The statuses that are retried.
 */
retryableStatuses: Array<number>,
/**
 * The statuses that may carry an answer.
 */
successfulStatuses: Array<number>,
/**
 * A Python condition on `http_status_code`.
 */
retryablePython: string,
/**
 * A Python condition on `http_status_code`.
 */
successfulPython: string,
/**
 * POSIX shell that defines `run_smoke_request`.
 */
script: string, };
