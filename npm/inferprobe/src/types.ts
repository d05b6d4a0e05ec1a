// Generated from the Rust types by `cargo xtask codegen`.

/**
 * What happened.
 */
export type Cause = "dns_failure" | "connect_failed" | "timeout" | "connection_lost" | "proxy_failed" | "model_loading" | "route_not_ready" | "server_error" | "response_truncated" | "tls_interrupted" | "provider_busy" | "rate_limited" | "reasoning_exhausted" | "token_field_rejected" | "auth_header_rejected" | "tls_certificate" | "tls_failed" | "not_http" | "transport_failed" | "proxy_denied" | "proxy_auth" | "edge_blocked" | "redirect" | "auth_failed" | "quota_exhausted" | "model_not_found" | "wrong_url" | "request_rejected" | "invalid_response" | "response_too_large" | "empty_answer" | "content_refused" | "stream_invalid" | "tool_call_missing" | "tool_result_failed" | "context_too_small" | "garbled_answer" | "model_mismatch" | "config_mismatch" | "prober_missing" | "prober_timed_out" | "prober_killed" | "prober_failed";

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
export type Decision = "ready" | "retry" | "retry_after_server_delay" | "raise_cap" | "swap_token_field" | "swap_auth_header" | "needs_person" | "permanent" | "no_adjustment_left" | "not_retried" | "no_server_delay" | "server_declined" | "server_delay_past_deadline" | "attempts_spent" | "deadline_reached";

/**
 * A reason that is no defect of a stream.
 */
export type Detail = "port_closed" | "no_way_out" | "connect_timeout" | "handshake_stalled" | "proxy_unreachable" | "proxy_silent" | "silent_via_proxy" | "proxy_hung_up" | "hung_up" | "out_of_files" | "spoke_first" | "bad_encoding" | "egress_denied" | "private_address" | "middleware_denied" | "credential_not_allowed" | "request_form_denied" | "model_denied" | "too_many_denials" | "sandbox_limit" | "no_route_configured" | "route_pending" | "proxy_broken" | "proxy_cannot_resolve" | "proxy_cannot_connect" | "proxy_login_wanted" | "certificate_expired" | "certificate_other_host" | "certificate_unknown_issuer" | "certificate_without_san" | "client_certificate_wanted" | "no_shared_cipher" | "not_tls" | "bot_check" | "region_blocked" | "address_blocked" | "gateway_forbids" | "host_refused" | "host_unknown" | "https_wanted" | "sign_in_wanted" | "moved" | "upstream_key_refused" | "upstream_key_missing" | "upstream_path_unknown" | "upstream_unnamed" | "upstream_down" | "upstream_timeout" | "upstream_tls" | "no_healthy_upstream" | "upstream_cooling_down" | "no_deployment" | "path_unknown" | "other_api" | "api_version" | "web_page" | "base_url_variable" | "empty_body" | "not_this_api" | "no_key_sent" | "key_withheld" | "key_refused" | "key_expired" | "scope_missing" | "list_forbidden" | "gateway_key_refused" | "gateway_header_wanted" | "password_wanted" | "no_credit" | "spend_limit" | "allowance_spent" | "no_allowance" | "api_not_enabled" | "model_not_allowed" | "request_over_limit" | "too_many_requests" | "model_unknown" | "model_retired" | "deployment_unknown" | "inference_profile_wanted" | "none_loaded" | "model_not_loaded" | "still_loading" | "not_chat_model" | "no_tool_support" | "system_role_refused" | "several_models" | "no_models" | "no_model_list" | "list_too_long" | "model_absent" | "filtered" | "no_text" | "cap_spent" | "garbage" | "template_tokens" | "gateway_notice" | "other_model" | "no_call" | "call_as_text" | "bad_call" | "agent_request_refused" | "tool_result_refused" | "tool_result_unanswered" | "call_repeated" | "window_too_small" | "model_too_small" | "long_prompt_refused" | "prompt_cut" | "long_prompt_timeout" | "needs_jinja" | "tool_parser_off" | "no_chat_template" | "template_failed" | "out_of_memory" | "load_failed" | "engine_crashed" | "overloaded" | "provider_trouble" | "unavailable" | "unexplained" | "streams_only" | "stream_refused" | "context_overflow" | "cap_too_large" | "field_rejected";

/**
 * A departure from an API that breaks a client.
 */
export type Defect = "not_streamed" | "event_not_json" | "event_order" | "event_framing" | "unknown_event" | "usage_fields" | "finish_reason_missing" | "stream_not_ended" | "call_id" | "arguments_type" | "call_finish_reason" | "role_missing" | "chunk_fields" | "blank_error" | "content_as_parts" | "call_index" | "call_type" | "call_name" | "event_names" | "answer_not_streamed" | "response_labels" | "output_missing" | "event_fields" | "item_fields" | "item_index" | "id_changes" | "not_announced" | "not_closed" | "event_too_late";

/**
 * What a defect does to a probe. With `agent`, every defect fails it.
 */
export type Severity = "warns" | "fails";

/**
 * What refines a cause.
 */
export type Reason = Detail | Defect;

/**
 * What to change, so that a wizard knows which question to ask again.
 */
export type Fix = "key" | "account" | "model" | "url" | "network" | "server" | "request" | "wait";

/**
 * A warning that is no defect of a stream.
 */
export type Notice = "model_differs" | "ca_source_unreadable" | "unexpected_answer" | "tool_result_unused" | "context_unverified" | "bearer_needed" | "models_left_out" | "loopback_via_proxy";

/**
 * Something that leaves the verdict as it is.
 */
export type Warning = Notice | Defect;

/**
 * Where the key of a request came from.
 */
export type KeySource = "none" | "withheld" | "variable" | "file" | "option" | "headers";

/**
 * Who reads a hint.
 */
export type Audience = "cli" | "node" | "file";

/**
 * A step of a run that makes several requests.
 */
export type StepName = "models" | "answer" | "tool_call" | "tool_result" | "context" | "features";

/**
 * How one step went, the last time that it was tried.
 */
export type StepResult = {
/**
 * Which step.
 */
step: StepName,
/**
 * Whether it passed.
 */
passed: boolean,
/**
 * The time of its requests.
 */
durationMs: number,
/**
 * From its start to a stream's first text, reasoning or tool call.
 */
firstTokenMs?: number, };

/**
 * A model that the server lists.
 */
export type Model = {
/**
 * What to name in a request.
 */
id: string,
/**
 * Its context window, if the list gives one.
 */
contextTokens?: number, };

/**
 * One of an agent's usual extras in a chat request.
 */
export type Feature = "developerRole" | "store" | "streamOptions" | "maxCompletionTokens" | "strictTools" | "parallelToolCalls" | "reasoningEffort";

/**
 * Whether a URL is blocked.
 */
export type DenialVerdict = "denied" | "reachable" | "unproven";

/**
 * What was seen.
 */
export type DenialReason = "policy_denial" | "no_route" | "prohibited" | "refused" | "answered" | "tls_reply" | "timeout" | "dns_failure" | "proxy_down" | "proxy_auth" | "proxy_error" | "broken";

/**
 * The way that a request took.
 */
export type DenialRoute = "direct" | "proxy";

/**
 * The result of `inferprobe denied`.
 */
export type DenialReport = {
/**
 * The version of this format.
 */
schemaVersion: number,
/**
 * Whether the URL is blocked.
 */
verdict: DenialVerdict,
/**
 * What was seen.
 */
reason: DenialReason,
/**
 * The way that the request took.
 */
route: DenialRoute,
/**
 * The variable that named the proxy.
 */
proxyVariable: string | null,
/**
 * The status, if a response came.
 */
httpStatus: number | null,
/**
 * The length of the run.
 */
elapsedMs: number, };

/**
 * A URL that a sandbox should block.
 */
export type DenialSpec = {
/**
 * The URL to GET, with no key.
 */
url: string,
/**
 * Go around the proxy, to prove that there is no other way out.
 */
direct?: boolean,
/**
 * Count a directly refused connection as denied; a closed port looks the same.
 */
acceptRefused?: boolean,
/**
 * The time for the check; by default 10 s.
 */
timeout?: Duration,
/**
 * The path of a PEM file with more certificate authorities.
 */
cacert?: string, };

/**
 * What a run ends in.
 */
export type Outcome = Report | DenialReport;

/**
 * What a run finds out.
 */
export type Task = "check" | "models" | "discover" | "denied";

/**
 * Which closed set a name belongs to.
 */
export type Kind = "cause" | "reason" | "defect" | "decision" | "warning";

/**
 * What to check, beyond a plain answer.
 */
export type Checks = {
/**
 * Ask for a stream, and check its events.
 */
stream?: boolean,
/**
 * Offer a tool, and require a valid call of it.
 */
tools?: boolean,
/**
 * Play an agent's two streamed turns, fail on any defect, and check the context window.
 */
agent?: boolean,
/**
 * Fail unless the reply names the requested model.
 */
expectModel?: boolean,
/**
 * The tokens that the context window must hold; 0 turns the check off.
 */
minContext?: number,
/**
 * Defects that are only warnings.
 */
tolerate?: Array<Defect>,
/**
 * The token cap, which is then never raised.
 */
maxTokens?: number,
/**
 * More fields for every request to the model.
 */
extraBody?: ExtraBody, };

/**
 * A JSON object.
 */
export type ExtraBody = Record<string, unknown>;

/**
 * A request's method.
 */
export type Method = "GET" | "POST";

/**
 * A URL's user and password; both are secrets.
 */
export type Login = {
/**
 * The user, decoded.
 */
user: string,
/**
 * The password, decoded.
 */
password: string, };

/**
 * A client certificate.
 */
export type Identity = {
/**
 * The path of a PEM file with the certificate and its chain.
 */
cert: string,
/**
 * The path of a PEM file with its private key; it may be the same file.
 */
key: string, };

/**
 * Who failed, where it is known not to be the endpoint.
 */
export type Hop = "proxy";

/**
 * A field of the OpenClaw config. `PROVIDER` and `AGENT` stand for names, which are values.
 */
export type ConfigField = "agents.defaults.model.primary" | "agents.entries.AGENT.model" | "models.providers.PROVIDER.baseUrl" | "models.providers.PROVIDER.api" | "models.providers.inference.apiKey" | "models.providers.deepinfra";

/**
 * One try at the steps that had not passed yet, and what came of it.
 */
export type Attempt = {
/**
 * Null for a pass.
 */
cause: Cause | null,
/**
 * The cause, more exactly.
 */
reason?: Reason,
/**
 * The status of the response that decided it, or that of a refused CONNECT.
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
 * How many requests it made, if not one; in a folded entry, the sum.
 */
requests?: number,
/**
 * In a run of several steps, the one at which it ended.
 */
step?: StepName,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * The delay that the server named.
 */
retryAfterMs?: number,
/**
 * From the start of its first stream to the first text, reasoning or tool call.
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
 * Null for a pass.
 */
cause: Cause | null,
/**
 * The cause, more exactly.
 */
reason?: Reason,
/**
 * The status of the response that decided it, or that of a refused CONNECT.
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
 * How many requests it made, if not one; in a folded entry, the sum.
 */
requests?: number,
/**
 * In a run of several steps, the one at which it ended.
 */
step?: StepName,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * The delay that the server named.
 */
retryAfterMs?: number,
/**
 * From the start of its first stream to the first text, reasoning or tool call.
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
 * The cause, more exactly.
 */
reason?: Reason,
/**
 * What to change.
 */
fix?: Fix,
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
 * The attempts in order. Past the tenth, those of one cause share an entry.
 */
attempts: Array<Attempt>,
/**
 * In a probe of several steps, each one that was reached.
 */
steps?: Array<StepResult>,
/**
 * The context window, where it is known.
 */
contextTokens?: number,
/**
 * Who failed, where it is known not to be the endpoint.
 */
hop?: Hop,
/**
 * On a failure, where the key came from.
 */
keySource?: KeySource,
/**
 * On a failure, the variable whose key was sent or withheld.
 */
keyVariable?: string,
/**
 * On a failure, the variable that named the proxy.
 */
proxyVariable?: string,
/**
 * The field at fault, with `config_mismatch`.
 */
field?: ConfigField,
/**
 * The models that the server lists: from `models`, and from `discover` when it could not choose.
 */
models?: Array<Model>,
/**
 * From `discover`: the first API on which an agent works.
 */
api?: Api,
/**
 * From `discover`: the header that the server took the key in.
 */
auth?: Auth,
/**
 * From `discover`: what that API's official client must be given.
 */
baseUrl?: string,
/**
 * From `discover`: the model that was asked.
 */
model?: string,
/**
 * From `discover`: the agent check's report for each API that was tried.
 */
apis?: { [key in Api]?: Report },
/**
 * From `discover`: which of an agent's usual chat extras the server takes.
 */
features?: { [key in Feature]?: boolean },
/**
 * From `discover`: the listed ids that are nearest to an unknown model.
 */
suggestions?: Array<string>,
/**
 * Set when the answer was PONG.
 */
pong: boolean,
/**
 * Set when the OpenClaw config was checked and matches.
 */
configOk: boolean,
/**
 * Set on a failure under the `wait` preset.
 */
waited: boolean,
/**
 * Set when a signal ended the run early.
 */
interrupted: boolean, };

/**
 * The API that the endpoint speaks.
 */
export type Api = "chat" | "responses" | "messages";

/**
 * The header that carries the key.
 */
export type Auth = "bearer" | "x-api-key" | "api-key";

/**
 * An endpoint, and what to check on it.
 */
export type TargetSpec = {
/**
 * What its report is called; in a list of targets, by default its model.
 */
name?: string,
/**
 * An origin, a base URL or the full route.
 */
url?: string,
/**
 * The model to ask; by default the only one that the server lists.
 */
model?: string,
/**
 * In a list of targets: several models, each probed as a target of its own.
 */
models?: Array<string>,
/**
 * The API to speak; by default that of a full route, or else chat.
 */
api?: Api,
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
 * The path of the file that holds the key.
 */
apiKeyFile?: string,
/**
 * The header that carries the key.
 */
auth?: Auth,
/**
 * More headers, with their values.
 */
headers?: { [key in string]: string },
/**
 * More headers, each with the name of the variable that holds its value.
 */
headerEnv?: { [key in string]: string },
/**
 * The path of a PEM file with more certificate authorities.
 */
cacert?: string,
/**
 * The path of a PEM file with a client certificate.
 */
cert?: string,
/**
 * The path of a PEM file with that certificate's private key; by default the same file.
 */
key?: string,
/**
 * Connect only to these IP addresses, keeping the host's name for TLS and `Host`.
 */
addresses?: Array<string>,
/**
 * Ask for a stream, and check its events.
 */
stream?: boolean,
/**
 * Offer a tool, and require a valid call of it.
 */
tools?: boolean,
/**
 * Play an agent's two streamed turns, fail on any defect, and check the context window.
 */
agent?: boolean,
/**
 * Fail unless the reply names the requested model.
 */
expectModel?: boolean,
/**
 * The tokens that the context window must hold; 0 turns the check off.
 */
minContext?: number,
/**
 * Defects that are only warnings.
 */
tolerate?: Array<Defect>,
/**
 * The token cap, which is then never raised.
 */
maxTokens?: number,
/**
 * More fields for every request to the model.
 */
extraBody?: ExtraBody, };

/**
 * A list of targets, and what they share.
 */
export type Targets = {
/**
 * Where editors find the schema; ignored.
 */
$schema?: string,
/**
 * Fields for each target that leaves them out. A key, header or address here is only for the `url` here.
 */
defaults?: TargetSpec,
/**
 * The endpoints.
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
retry?: Array<Cause>,
/**
 * More causes to retry, permanent ones too.
 */
alsoRetry?: Array<Cause>, };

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
retry: Array<Cause>,
/**
 * Whether a rate limit is retried even if the server names no delay.
 */
retryBareRateLimit: boolean,
/**
 * Whether a model is waited for on a server that gains models while it runs.
 */
retryAbsentModel: boolean, };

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
export type Fault = "dns" | "refused" | "unreachable" | "prohibited" | "out_of_files" | "timeout" | "connect_timeout" | "handshake_timeout" | "lost" | "early_reply" | "truncated" | "bad_encoding" | "tls_interrupted" | "certificate_expired" | "certificate_name" | "certificate_issuer" | "certificate_no_name" | "tls_certificate" | "client_certificate" | "no_shared_cipher" | "not_tls" | "tls" | "proxy_denied" | "proxy_auth" | "proxy_failed" | "not_http" | "other";

/**
 * What the endpoint does with a request. With no status, fault or exit code, it answers.
 */
export type Reply = {
/**
 * The response's status.
 */
status?: number,
/**
 * The response's headers.
 */
headers?: { [key in string]: string },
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
 * Play this step for that many requests.
 */
times?: number,
/**
 * Play this step for every request that starts before that time.
 */
untilMs?: number,
/**
 * Play this step for ever.
 */
forever?: boolean, };

/**
 * A scripted run. Each step serves one request unless it says more; after the last, the endpoint answers.
 */
export type Scenario = {
/**
 * What the endpoint does, in order.
 */
steps?: Array<Reply>,
/**
 * What the run finds out; by default `check`.
 */
task?: Task,
/**
 * The endpoint's URL, unless a variable in `env` gives it; nothing is sent to it.
 */
url?: string,
/**
 * The variables of the run, such as a key or a proxy. Without them, hints say nothing of a key.
 */
env?: { [key in string]: string },
/**
 * The API of the request.
 */
api?: Api,
/**
 * The model of the request; for a check, by default `m`.
 */
model?: string,
/**
 * Seeds the jitter.
 */
seed?: number,
/**
 * Ask for a stream, and check its events.
 */
stream?: boolean,
/**
 * Offer a tool, and require a valid call of it.
 */
tools?: boolean,
/**
 * Play an agent's two streamed turns, fail on any defect, and check the context window.
 */
agent?: boolean,
/**
 * Fail unless the reply names the requested model.
 */
expectModel?: boolean,
/**
 * The tokens that the context window must hold; 0 turns the check off.
 */
minContext?: number,
/**
 * Defects that are only warnings.
 */
tolerate?: Array<Defect>,
/**
 * The token cap, which is then never raised.
 */
maxTokens?: number,
/**
 * More fields for every request to the model.
 */
extraBody?: ExtraBody, };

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
 * Bounds on how a policy fares against an outage, which hold for every seed of its jitter.
 */
export type Endurance = {
/**
 * An outage no longer than this ends in `ready`. With no jitter, any longer one does not.
 */
outlastsMs: number,
/**
 * No run makes more requests, however long the outage lasts.
 */
mostRequests: number,
/**
 * False if the simulation stopped at its limit of requests. Longer outages may then end in
 * `ready` too, and may take more requests.
 */
complete: boolean, };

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
 * The cause, more exactly.
 */
reason: Reason | null,
/**
 * What to change.
 */
fix: Fix | null,
/**
 * Whether the cause can heal.
 */
class: Class | null,
/**
 * The next thing to try.
 */
hint: string | null,
/**
 * What else was noticed.
 */
warnings: Array<Warning>,
/**
 * What a pasted text lacks that could change the cause.
 */
missing?: string,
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
wait: Reaction,
/**
 * What the caller's own policy does, if one was given.
 */
policy: Reaction | null, };

/**
 * What a preset does about a cause.
 */
export type Treatment = "retry" | "retry_with_server_delay" | "resend" | "stop";

/**
 * What a name means.
 */
export type Explanation = {
/**
 * The name; null where an exit code or a status is no failure.
 */
name: string | null,
/**
 * Its set.
 */
kind: Kind,
/**
 * The cause itself, or the one that a defect gives.
 */
cause: Cause | null,
/**
 * Whether that cause can heal.
 */
class: Class | null,
/**
 * What happened.
 */
meaning: string,
/**
 * What to change.
 */
fix: Fix | null,
/**
 * The next thing to try.
 */
hint: string | null,
/**
 * What a defect does to a probe.
 */
severity: Severity | null,
/**
 * What `smoke` does about a cause.
 */
smoke: Treatment | null,
/**
 * What `wait` does about a cause.
 */
wait: Treatment | null, };

/**
 * What to run inside the sandbox, beside the target.
 */
export type SandboxPaths = {
/**
 * The prober; by default `inferprobe`, found on the sandbox's PATH.
 */
binary?: string,
/**
 * What to find out: `check` (the default), `models` or `discover`.
 */
command?: "check" | "models" | "discover",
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
argv: [string, ...string[]],
/**
 * The timeout to give the child.
 */
timeoutMs: number, };

/**
 * A proxy.
 */
export type ProxyHop = {
/**
 * Its scheme (http, https, socks4, socks4a, socks5 or socks5h), host and port.
 */
origin: string,
/**
 * The value of `Proxy-Authorization`; a secret.
 */
authorization: string | null,
/**
 * The same credentials, as SOCKS wants them.
 */
login: Login | null,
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
 * Why a driver could not use a certificate or key file. The meaning is the error's text.
 */
export type FileProblem = "unreadable" | "slow_pipe" | "no_certificate" | "no_key" | "another_key";

/**
 * How to reach an endpoint. A driver may share one client between equal routes.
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
trust: Trust | null,
/**
 * The client certificate to present.
 */
identity: Identity | null,
/**
 * If there are any, connect only to these, and keep the host's name for TLS and `Host`.
 */
addresses: Array<string>,
/**
 * If no connection opens, try each of the host's addresses, and report the least conclusive fault.
 */
everyAddress: boolean, };

/**
 * All that a driver needs to send one request. It holds secrets.
 */
export type ProbeRequest = {
/**
 * The method.
 */
method: Method,
/**
 * The URL.
 */
url: string,
/**
 * The headers, with names in lower case. A driver adds only what frames and compresses the message.
 */
headers: Array<[string, string]>,
/**
 * The JSON body of a POST.
 */
body: string | null,
/**
 * The way there.
 */
route: Route,
/**
 * The most time that may go to opening its connection.
 */
connectTimeoutMs: number, };

/**
 * What the driver does next.
 */
export type Step = { "do": "send",
/**
 * When to give up and poll again.
 */
untilMs: number,
/**
 * The method.
 */
method: Method,
/**
 * The URL.
 */
url: string,
/**
 * The headers, with names in lower case. A driver adds only what frames and compresses the message.
 */
headers: Array<[string, string]>,
/**
 * The JSON body of a POST.
 */
body: string | null,
/**
 * The way there.
 */
route: Route,
/**
 * The most time that may go to opening its connection.
 */
connectTimeoutMs: number, } | { "do": "read",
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
report: Outcome, };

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
