//! What providers' errors mean. The first row that fits decides.
//!
//! To teach inferprobe a new error, add a row here and a case to `tests/conformance/cases`. Prefer
//! a code to prose, and a long fragment to a short one; `|` stands between alternatives. A row cannot
//! change what `smoke` retries: where its cause would, the status gives the cause and the row only the reason.

use super::{
    cause::Cause,
    reason::Detail,
    row::{
        Rule,
        Sign::{Code, Header, NoBody, OfModel, Page, Prose},
        Status::{self, Any3xx, Any4xx, Any5xx, Inside2xx, Is},
        cause_only, proxy_rule, row, rule,
    },
};

const ANY: &[Status] = &[Any4xx, Any5xx, Inside2xx];
const REFUSAL: &[Status] = &[Any4xx, Inside2xx];
const FAILURE: &[Status] = &[Any5xx, Inside2xx];
const INSIDE: &[Status] = &[Inside2xx];
const INVALID: &[Status] = &[Is(400), Is(422)];
/// For a row of HTTP's own meanings, or of words that are no one provider's.
pub(super) const ANYONE: &str = "any server";

const CAP_FIELDS: &str = "max_tokens|max_completion_tokens";
const ROUTES: &str = "/chat/completions|/responses|/messages";
const UNSUPPORTED: &str = "not support|n't support|unsupported|not enabled";

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    // ---- Sandboxes and proxies, which answer in the endpoint's place. ----
    proxy_rule(Cause::ProxyDenied, Detail::PrivateAddress, &[
        row("OpenShell", &[Any4xx], &[Code("ssrf_denied")]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::MiddlewareDenied, &[
        row("OpenShell", &[Any4xx], &[Code(
            "middleware_denied|middleware_failed|middleware_required",
        )]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::CredentialNotAllowed, &[
        row("OpenShell", &[Any4xx], &[Code(
            "credential_endpoint_mismatch|uninspected_credentials|\
             invalid_credential_placeholder",
        )]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::RequestFormDenied, &[
        row("OpenShell", &[Any4xx], &[Code(
            "request_authority_mismatch|invalid_request_target|unsupported_l7_protocol|\
             unsupported_proxy_scheme|invalid_policy_local_scheme|invalid_graphql_request|\
             invalid_jsonrpc_request",
        )]),
        row("OpenShell", &[Is(400)], &[Prose("use connect for https urls")]),
        row("gh-aw-firewall", &[Is(400)], &[Prose("url must be a relative path")]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::EgressDenied, &[
        row("OpenShell", &[Any4xx], &[Code("policy_denied")]),
        row("OpenShell", &[Any4xx], &[Prose("connection not allowed by policy")]),
        row("OpenShell", &[Is(403)], &[Header("x-openshell-policy", "")]),
        row("Squid", &[Any4xx], &[Header("x-squid-error", "err_access_denied")]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::ModelDenied, &[
        row("gh-aw-firewall", &[Any4xx], &[Code(
            "model_policy_violation|model_multiplier_cap_exceeded|\
             model_multiplier_cap_unverifiable|unknown_model_ai_credits",
        )]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::TooManyDenials, &[
        row("gh-aw-firewall", &[Any4xx], &[Code("permission_denied_limit_exceeded")]),
    ]),
    proxy_rule(Cause::QuotaExhausted, Detail::SandboxLimit, &[
        row("gh-aw-firewall", REFUSAL, &[Code(
            "max_runs_exceeded|ai_credits_limit_exceeded|effective_tokens_limit_exceeded|\
             max_cache_misses_exceeded",
        )]),
    ]),
    proxy_rule(Cause::RateLimited, Detail::TooManyRequests, &[
        row("gh-aw-firewall", &[Is(429)], &[Prose(" provider. limit: ")]),
    ]),
    proxy_rule(Cause::ModelNotFound, Detail::ModelRetired, &[
        row("gh-aw-firewall", &[Any4xx], &[Code("retired_model")]),
    ]),
    proxy_rule(Cause::ProxyDenied, Detail::NoRouteConfigured, &[
        row("OpenShell", &[Any4xx], &[Prose(
            "no inference route configured|no compatible inference route",
        )]),
        row("gh-aw-firewall", &[Any4xx], &[Code("provider_not_configured")]),
        row("gh-aw-firewall", &[Any4xx], &[Prose("proxy not configured")]),
    ]),
    proxy_rule(Cause::RouteNotReady, Detail::RoutePending, &[
        row("OpenShell", &[Any5xx], &[Prose("inference is not configured")]),
        row("OpenShell", &[Any5xx], &[Code(
            "credential_unavailable|credential_injection_failed|token_grant_failed",
        )]),
        row("gh-aw-firewall", &[Any5xx], &[Code("provider_not_configured")]),
        row("gh-aw-firewall", &[Any5xx], &[Prose(
            "proxy not configured|oidc token unavailable|aws request signing unavailable",
        )]),
    ]),
    proxy_rule(Cause::ProxyFailed, Detail::ProxyBroken, &[
        row("OpenShell", &[Any5xx], &[Code("middleware_failed|tls_termination_unavailable")]),
    ]),
    proxy_rule(Cause::ProxyFailed, Detail::ProxyCannotResolve, &[
        row("Squid", &[Any5xx], &[Header("x-squid-error", "err_dns_fail")]),
    ]),
    proxy_rule(Cause::ProxyFailed, Detail::ProxyCannotConnect, &[
        row("OpenShell", &[Any5xx], &[Code("upstream_unreachable")]),
        row("Squid", &[Any5xx], &[Header("x-squid-error", "err_")]),
    ]),
    proxy_rule(Cause::ProxyAuth, Detail::ProxyLoginWanted, &[
        row(ANYONE, &[Is(407)], &[]),
    ]),

    // ---- Firewalls and web servers before the API. ----
    rule(Cause::EdgeBlocked, Detail::BotCheck, &[
        row("Cloudflare", REFUSAL, &[Header("cf-mitigated", "challenge")]),
        row("Cloudflare", &[Is(403)], &[Prose("error code: 10")]),
        row("Cloudflare", &[Is(403)], &[Page("cloudflare|error code: 10")]),
    ]),
    rule(Cause::EdgeBlocked, Detail::RegionBlocked, &[
        row("OpenAI", REFUSAL, &[Code("unsupported_country_region_territory")]),
        row("OpenAI", &[Is(400), Is(403)], &[Prose("region, or territory not supported")]),
        row("Gemini", &[Is(400), Is(403)], &[Prose("location is not supported")]),
        row("OpenRouter", &[Is(400), Is(403)], &[Prose("not available in your region")]),
        row("Bedrock", &[Is(400), Is(403)], &[Prose("from unsupported countries")]),
    ]),
    rule(Cause::EdgeBlocked, Detail::AddressBlocked, &[
        row("Azure", &[Is(403)], &[Prose(
            "virtual network/firewall rules|public access is disabled",
        )]),
        row("Groq", &[Is(403)], &[Prose("check your network settings")]),
        row("Kong", &[Is(403)], &[Prose("ip address is not allowed|ip address not allowed")]),
    ]),
    rule(Cause::WrongUrl, Detail::HttpsWanted, &[
        row("nginx", &[Is(400), Is(497)], &[Page("sent to https port")]),
        row("Apache", &[Is(400)], &[Page("plain http to an ssl-enabled")]),
        row("Caddy", &[Is(400)], &[Prose("http request to an https server")]),
        row("Kong", &[Is(400), Is(426)], &[Prose("please use https|sent to https port")]),
    ]),
    rule(Cause::RequestRejected, Detail::ClientCertificate, &[
        row("nginx", &[Any4xx], &[Page("no required ssl certificate|ssl certificate error")]),
        row("Kong", &[Any4xx], &[Prose(
            "no required tls certificate|no required ssl certificate",
        )]),
    ]),

    // ---- Limits. Those that clear stand before the balances whose words they borrow. ----
    rule(Cause::RateLimited, Detail::TooManyRequests, &[
        row("OpenRouter", REFUSAL, &[Code(
            "openrouter_in_flight_budget|in_flight_budget_exhausted",
        )]),
        row("DashScope", &[Is(429), Inside2xx], &[Prose("error-code#token-limit")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::NoCredit, &[
        row("OpenAI", ANY, &[Code(
            "insufficient_quota|credit_balance_exhausted|billing_not_active",
        )]),
        row("Anthropic", ANY, &[Code("billing_error")]),
        row("OpenRouter", ANY, &[Code("payment_required")]),
        row("Vertex", ANY, &[Code("billing_disabled")]),
        row("Moonshot", ANY, &[Code("exceeded_current_quota_error")]),
        row("DashScope", ANY, &[Code("arrearage|allocationquota.freetieronly")]),
        row("Volcengine", ANY, &[Code("accountoverdueerror|invalidsubscription")]),
        row("Z.ai", ANY, &[Code("1113|1309")]),
        row("MiniMax", ANY, &[Code("insufficient_balance_error|insufficient_balance")]),
        row("MiniMax", INSIDE, &[Code("1008")]),
        row("one-api", ANY, &[Code(
            "insufficient_user_quota|pre_consume_token_quota_failed",
        )]),
    ]),
    rule(Cause::QuotaExhausted, Detail::SpendLimit, &[
        row("OpenAI", ANY, &[Code(
            "organization_spend_limit_exceeded|project_spend_limit_exceeded|\
             organization_usage_limit_exceeded|billing_hard_limit_reached",
        )]),
        row("Anthropic", ANY, &[Code("enforced_spend_limit_reached")]),
        row("LiteLLM", ANY, &[Code("budget_exceeded")]),
        row("Groq", ANY, &[Code("blocked_api_access")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::NoAllowance, &[
        row("Gemini", &[Is(429)], &[Prose(
            "limit: 0\n|limit: 0,|limit: 0 |limit: 0. |limit: 0.\n",
        )]),
        row("Z.ai", REFUSAL, &[Code("1311")]),
        row("Ollama", REFUSAL, &[Prose("requires a subscription")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::AllowanceSpent, &[
        row("Gemini", &[Is(429)], &[Prose("perday|_per_day")]),
        row("OpenRouter", &[Is(429)], &[Prose("free-models-per-day")]),
        row("ChatGPT", REFUSAL, &[Code("usage_limit_reached")]),
        row("Z.ai", REFUSAL, &[Code("1304|1308|1310")]),
        row("MiniMax", INSIDE, &[Code("2056")]),
    ]),
    rule(Cause::RequestRejected, Detail::RequestOverLimit, &[
        row("OpenAI", &[Is(429)], &[Prose("request too large")]),
        row("Groq", &[Is(413)], &[Code("rate_limit_exceeded")]),
        row("Groq", &[Is(413)], &[Prose("tokens per minute")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::SpendLimit, &[
        row("LiteLLM", ANY, &[Prose(
            "budget has been exceeded|exceededbudget|crossed budget",
        )]),
    ]),
    rule(Cause::RateLimited, Detail::UpstreamCoolingDown, &[
        row("LiteLLM", &[Is(429), Inside2xx], &[Code("all_deployments_in_cooldown")]),
        row("LiteLLM", &[Is(429), Inside2xx], &[Prose("no deployments available")]),
    ]),
    rule(Cause::RateLimited, Detail::TooManyRequests, &[
        row("Gemini", &[Is(429)], &[Prose("perminute|per_minute|please retry in")]),
        row("Gemini", &[Is(429)], &[Prose("gemini-api/docs/rate-limits")]),
        row("OpenAI", &[Is(429)], &[Prose(
            "per min|per-min|per second|(rpm)|(tpm)",
        )]),
        row("Z.ai", &[Is(429)], &[Prose("concurren")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::NoCredit, &[
        row("OpenAI", ANY, &[Prose("exceeded your current quota|account is not active")]),
        row("Anthropic", ANY, &[Prose("credit balance|out of extra usage")]),
        row("Gemini", ANY, &[Prose("prepayment credits|requires billing to be enabled")]),
        row("OpenRouter", ANY, &[Prose("insufficient credit|requires more credits")]),
        row("Z.ai", ANY, &[Prose("insufficient balance|no resource package|余额不足")]),
        row("Moonshot", ANY, &[Prose("check your account balance")]),
        row("SiliconFlow", ANY, &[Prose(
            "balance is insufficient|insufficient account balance|balance is too low",
        )]),
        row("DashScope", ANY, &[Prose("account is in good standing|欠费")]),
        row("DashScope", ANY, &[Prose("free tier|free quota"), Prose("exhausted")]),
        row("xAI", ANY, &[Prose(
            "all available credits|out of credit|have any credits|no credits",
        )]),
        row("Together", ANY, &[Prose("credit limit"), Prose("exceeded|reached")]),
        row("Hugging Face", ANY, &[Prose("monthly included credits")]),
        row("Ollama", ANY, &[Prose("payment is past due")]),
        row("Vercel", ANY, &[Prose("insufficient funds|requires a valid credit card")]),
        row("one-api", ANY, &[Prose(
            "quota is not enough|quota is exhausted|insufficient quota|\
             额度不足|额度已用尽",
        )]),
        row(ANYONE, REFUSAL, &[
            Prose("credit|balance |balance.|balance\n"),
            Prose(
                "insufficient| exhausted|depleted|not enough|not_enough|run out",
            ),
        ]),
        row(ANYONE, REFUSAL, &[Prose(
            ":insufficient_quota|in arrears|plan and billing details|\
             billing is not enabled",
        )]),
        row(ANYONE, &[Is(403)], &[Prose("quota exceeded|quota exhausted")]),
        row(ANYONE, &[Is(400), Is(403)], &[Prose(
            "please top up|please recharge|payment required|credits expired",
        )]),
    ]),
    rule(Cause::QuotaExhausted, Detail::SpendLimit, &[
        row("Anthropic", ANY, &[Prose("spend limit|api usage limits")]),
        row("Anthropic", &[Is(400)], &[Prose("usage limits")]),
        row("Fireworks", ANY, &[Prose("spending limit")]),
        row("Gemini", ANY, &[Prose("spending cap")]),
        row("OpenAI", ANY, &[Prose("billing hard limit")]),
        row("OpenRouter", &[Is(402), Is(403)], &[Prose("key limit exceeded")]),
        row(ANYONE, REFUSAL, &[Prose("budget exceeded|budget exhausted|out of budget")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::AllowanceSpent, &[
        row("Ollama, Z.ai", REFUSAL, &[Prose("usage limit"), Prose("reached|exceeded")]),
        row("Z.ai", REFUSAL, &[Prose("monthly limit exhausted|使用上限")]),
        row(ANYONE, REFUSAL, &[Prose("monthly quota"), Prose("reached|exceeded")]),
        row("Azure", &[Is(403)], &[Prose("out of call volume quota")]),
        row("Cohere", &[Is(429)], &[Prose("api calls / month")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::NoCredit, &[
        row("Gemini", &[Is(400)], &[Code("failed_precondition")]),
    ]),

    // ---- The context window, and the token cap. ----
    rule(Cause::ContextTooSmall, Detail::ContextOverflow, &[
        row("OpenAI", ANY, &[Code("context_length_exceeded")]),
        row("OpenAI", ANY, &[Prose("exceeds the context window")]),
        row("llama.cpp", ANY, &[Code("exceed_context_size_error")]),
        row("llama.cpp", ANY, &[Prose("exceeds the available context size")]),
        row("vLLM", ANY, &[Prose(
            "maximum context length|maximum model length|max_model_len|\
             context length is only",
        )]),
        row("SGLang", ANY, &[Prose("model's context length|maximum allowed length (")]),
        row("Ollama", ANY, &[Prose(
            "exceeded max context length|exceeds the context length",
        )]),
        row("LM Studio", ANY, &[Prose("greater than the context length|context overflows")]),
        row("TGI", ANY, &[Prose("`max_new_tokens` must be <=|`inputs` must have less than")]),
        row("LiteLLM", ANY, &[Prose("contextwindowexceeded")]),
        row("Anthropic", ANY, &[Prose("prompt is too long|exceed context limit")]),
        row("Bedrock", ANY, &[Prose("input is too long")]),
        row("Gemini", ANY, &[Prose("exceeds the maximum number of tokens")]),
        row("xAI", ANY, &[Prose("maximum prompt length")]),
        row("Groq, Cerebras", ANY, &[Prose("reduce the length of the messages")]),
        row("Moonshot", ANY, &[Prose("exceeded model token limit")]),
        row("MiniMax", ANY, &[Prose("context window exceeds limit")]),
        row("Z.ai", ANY, &[Prose("prompt exceeds max length")]),
        row("DashScope", ANY, &[Prose("range of input length")]),
        row("GitHub Copilot", ANY, &[Code("model_max_prompt_tokens_exceeded")]),
        row(ANYONE, ANY, &[Prose(
            "context length exceeded|context window exceeded|exceeded the context window|\
             prompt too long|input too long",
        )]),
    ]),
    cause_only(Cause::ReasoningExhausted, &[
        row("OpenAI", &[Is(400)], &[Prose("model output limit")]),
    ]),
    rule(Cause::RequestRejected, Detail::CapTooLarge, &[
        row("OpenAI", INVALID, &[Prose(CAP_FIELDS), Prose("is too large")]),
        row("Anthropic", INVALID, &[Prose("maximum allowed number of output tokens")]),
        row("Groq", INVALID, &[Prose(CAP_FIELDS), Prose("less than or equal to")]),
        row("DashScope, DeepSeek", INVALID, &[Prose("range of max_tokens")]),
        row("OpenRouter", REFUSAL, &[Code("max_tokens_exceeded")]),
    ]),
    cause_only(Cause::TokenFieldRejected, &[
        row("OpenAI, Mistral", INVALID, &[
            Code("unsupported_parameter|unknown_parameter|extra_forbidden"),
            Code(CAP_FIELDS),
        ]),
        row("Azure", INVALID, &[Prose(CAP_FIELDS), Prose(
            "unsupported param|not supported|unrecognized|unknown|extra_forbidden|\
             not permitted|unexpected keyword",
        )]),
    ]),

    // ---- Servers that need a flag, more memory or another model file. ----
    rule(Cause::RequestRejected, Detail::NeedsJinja, &[
        row("llama.cpp", ANY, &[Prose("--jinja")]),
    ]),
    rule(Cause::RequestRejected, Detail::ToolParserOff, &[
        row("vLLM", ANY, &[Prose("--enable-auto-tool-choice|--tool-call-parser")]),
    ]),
    rule(Cause::ServerError, Detail::OutOfMemory, &[
        row("Ollama", ANY, &[Prose(
            "more system memory|more gpu memory|out of memory|out-of-memory|\
             unable to allocate|failed to allocate|cudamalloc failed|insufficient memory|\
             memory layout cannot be allocated|unable to load full model on gpu|\
             terminated: signal: killed",
        )]),
        row("vLLM", ANY, &[Prose("outofmemoryerror|not enough memory")]),
        row("LM Studio", ANY, &[Prose("insufficient system resources")]),
    ]),
    rule(Cause::ModelLoading, Detail::ModelNotLoaded, &[
        row("Ollama", &[Any5xx], &[Prose("timed out waiting for llama"), Prose("progress")]),
    ]),
    rule(Cause::ServerError, Detail::LoadFailed, &[
        row("Ollama", ANY, &[Prose(
            "error loading model|unable to load model|unknown model architecture|\
             process has terminated|incompatible with your version of ollama|\
             no longer compatible with your version",
        )]),
        row("llama.cpp", ANY, &[Prose("model name="), Prose("failed to load")]),
        row("LM Studio", ANY, &[Prose("failed to load model|failed to load the model")]),
        row("LocalAI", ANY, &[Prose("could not load model")]),
    ]),
    rule(Cause::ServerError, Detail::EngineCrashed, &[
        row("Ollama", ANY, &[Prose(
            "runner has unexpectedly stopped|process no longer running|\
             error was encountered while running the model",
        )]),
        row("vLLM", ANY, &[Prose("enginecore encountered|enginedeaderror")]),
        row("LM Studio", ANY, &[Prose("model has crashed")]),
    ]),
    rule(Cause::ModelLoading, Detail::StillLoading, &[
        row("llama.cpp", FAILURE, &[Prose("loading model")]),
        row(ANYONE, FAILURE, &[OfModel("is loading|is still loading")]),
        row("Hugging Face", FAILURE, &[Prose("currently loading")]),
        row("KServe", FAILURE, &[Prose("model with name"), Prose("is not ready")]),
    ]),
    rule(Cause::ProviderBusy, Detail::ModelNotLoaded, &[
        row("llama.cpp", ANY, &[OfModel("is not loaded|not loaded|limit reached, try")]),
        row("LM Studio", ANY, &[Prose("model is unloaded|model unloaded")]),
        row("Bedrock", &[Any4xx], &[OfModel("is not ready|is loading|is still loading")]),
    ]),

    // ---- Keys: the gateway's own for its upstream, then the caller's. ----
    rule(Cause::AuthFailed, Detail::UpstreamKeyMissing, &[
        row("LiteLLM", ANY, &[Prose("litellm."), Prose(
            "missing credentials|api_key client option must be set|\
             unable to locate credentials|no key is set",
        )]),
        row("LiteLLM", &[Any5xx], &[Prose(
            "missing credentials|api_key client option must be set",
        )]),
    ]),
    rule(Cause::AuthFailed, Detail::UpstreamKeyRefused, &[
        row("LiteLLM", ANY, &[Prose(
            "litellm.authenticationerror|litellm.permissiondeniederror",
        )]),
        row("OpenRouter", &[Is(401)], &[Prose("provider returned error")]),
    ]),
    rule(Cause::AuthFailed, Detail::ModelNotAllowed, &[
        row("LiteLLM", REFUSAL, &[Code(
            "key_model_access_denied|team_model_access_denied|user_model_access_denied|\
             org_model_access_denied|project_model_access_denied",
        )]),
        row("LiteLLM", &[Is(401), Is(403)], &[Prose("not allowed to access model")]),
        row("Bedrock", &[Is(403)], &[Prose("have access to the model")]),
        row("one-api", &[Is(403)], &[Prose("no access to model|无权使用模型|无权访问模型")]),
    ]),
    rule(Cause::AuthFailed, Detail::ListForbidden, &[
        row("OpenAI", &[Is(401), Is(403)], &[Prose("missing scopes: api.model.read")]),
    ]),
    rule(Cause::AuthFailed, Detail::ScopeMissing, &[
        row("OpenAI", &[Is(401), Is(403)], &[Prose("missing scopes:")]),
    ]),
    rule(Cause::AuthFailed, Detail::KeyExpired, &[
        row("LiteLLM", REFUSAL, &[Code("expired_key")]),
        row("Vertex", REFUSAL, &[Code("access_token_expired|token_expired")]),
        row("Gemini, LiteLLM", &[Is(400)], &[Prose("api key expired|expired key")]),
        row("Bedrock", &[Is(401), Is(403)], &[Prose("is expired|has expired")]),
    ]),
    rule(Cause::AuthFailed, Detail::GatewayKeyRefused, &[
        row("LiteLLM", REFUSAL, &[Code("no_db_connection|token_not_found_in_db")]),
        row("LiteLLM", REFUSAL, &[Prose(
            "no connected db|invalid proxy server token|virtual key expected",
        )]),
        row("one-api", &[Is(401)], &[Prose("无效的令牌")]),
    ]),
    rule(Cause::AuthFailed, Detail::GatewayHeaderWanted, &[
        row("Cloudflare AI Gateway", &[Is(401)], &[Code("2009")]),
        row("Portkey", &[Is(400), Is(401)], &[Prose("x-portkey-")]),
        row("Kong", &[Is(401)], &[Prose("no api key found in request")]),
    ]),
    rule(Cause::AuthFailed, Detail::PasswordWanted, &[
        row("nginx", &[Is(401)], &[Header("www-authenticate", "basic ")]),
    ]),
    rule(Cause::AuthFailed, Detail::ApiNotEnabled, &[
        row("Vertex", &[Is(403)], &[Code("service_disabled")]),
        row("OpenAI", &[Is(401), Is(403)], &[Code("account_deactivated")]),
        row("Anthropic", &[Is(400)], &[Prose("organization has been disabled")]),
    ]),
    cause_only(Cause::AuthFailed, &[
        row("OpenAI", REFUSAL, &[Code("invalid_api_key")]),
        row("Anthropic", REFUSAL, &[Code("authentication_error")]),
        row("OpenRouter", REFUSAL, &[Code("authentication")]),
        row("Gemini", REFUSAL, &[Code("api_key_invalid")]),
        row("Gemini, xAI", &[Is(400), Inside2xx], &[Prose(
            "incorrect api key|api key not valid|valid api key|\
             invalid x-api-key|didn't provide an api key|\
             missing authorization header|missing or invalid authorization header",
        )]),
        row("MiniMax", INSIDE, &[Code("1004|2049")]),
        row(ANYONE, &[Is(400), Inside2xx], &[Prose(
            "unauthorized|authentication error|authentication failed|api key is missing|\
             missing api key|api key is required|api key is invalid",
        )]),
    ]),

    // ---- Filters. ----
    rule(Cause::ContentRefused, Detail::Filtered, &[
        row("Azure", REFUSAL, &[Code("content_filter|responsibleaipolicyviolation")]),
        row("Azure", REFUSAL, &[Prose("content management policy")]),
        row("OpenRouter", REFUSAL, &[Code("content_policy_violation|refusal")]),
        row("OpenRouter", &[Is(403)], &[Prose("moderation|guardrail|flagged")]),
        row("LiteLLM", REFUSAL, &[Prose("contentpolicyviolation|violated guardrail")]),
        row("Portkey", &[Is(446)], &[Code("hooks_failed")]),
        row("DashScope", REFUSAL, &[Code("data_inspection_failed")]),
        row("Z.ai", REFUSAL, &[Code("1301")]),
        row("MiniMax", INSIDE, &[Code("1026|1027")]),
    ]),

    // ---- What the model cannot do. ----
    rule(Cause::RequestRejected, Detail::StreamsOnly, &[
        row("ChatGPT", INVALID, &[Prose("stream must be set to true|stream must be true")]),
        row("DashScope", INVALID, &[Prose(
            "only support stream|only supports stream|for non-streaming calls|\
             not support non-stream",
        )]),
        row("Anthropic", INVALID, &[Prose("streaming is required")]),
        row(ANYONE, INVALID, &[Prose(
            "only streaming|streaming only|requires stream|non-streaming is not|\
             non-streaming requests are not|streaming required|stream=true",
        )]),
    ]),
    rule(Cause::RequestRejected, Detail::StreamRefused, &[
        row("OpenAI", INVALID, &[Code("stream"), Code("unsupported_value")]),
        row("OpenAI", INVALID, &[Prose("verified to stream|streaming is not supported")]),
        row("Bedrock", INVALID, &[Prose("tool use in streaming mode|support streaming")]),
        row("llama.cpp", ANY, &[Prose("cannot use tools with stream")]),
    ]),
    rule(Cause::RequestRejected, Detail::NoToolSupport, &[
        row("Ollama, Bedrock", ANY, &[Prose("not support tool|n't support tool")]),
        row("OpenRouter", ANY, &[Prose("no endpoints found that support tool")]),
        row("OpenAI", ANY, &[Prose("tools is not supported|tools are not supported")]),
        row("llama.cpp", ANY, &[Prose("unsupported param: tools")]),
        row("OpenAI", INVALID, &[Code("tools"), Code("unsupported_parameter")]),
        row("Groq, Gemini", INVALID, &[
            Prose("tool calling|tool use|function calling|function call is"),
            Prose(UNSUPPORTED),
        ]),
        row("LiteLLM", INVALID, &[Prose("does not support parameters"), Prose("'tools'")]),
    ]),
    rule(Cause::RequestRejected, Detail::SystemRoleRefused, &[
        row("vLLM, llama.cpp", ANY, &[Prose(
            "system role not supported|roles must alternate",
        )]),
        row("OpenAI", INVALID, &[Prose("does not support 'system'")]),
        row("Gemini", INVALID, &[Prose("developer instruction is not enabled")]),
        row("Bedrock", INVALID, &[Prose("support system messages")]),
    ]),
    rule(Cause::RequestRejected, Detail::NoChatTemplate, &[
        row("vLLM, SGLang", ANY, &[Prose(
            "must provide a chat template|chat_template is not set|no hf chat template",
        )]),
        row("TGI", ANY, &[Code("template_error"), Prose("template not found")]),
    ]),
    rule(Cause::ServerError, Detail::TemplateFailed, &[
        row("llama.cpp", ANY, &[Prose("jinja exception|generate parser for this template")]),
        row("LM Studio", ANY, &[Prose("error rendering prompt with jinja")]),
        row("TGI", ANY, &[Code("template_error")]),
    ]),
    rule(Cause::RequestRejected, Detail::NotChatModel, &[
        row("OpenAI, Hugging Face", ANY, &[Prose("not a chat model")]),
        row("Ollama, vLLM", ANY, &[Prose("does not support chat|does not support generate")]),
        row("llama.cpp", ANY, &[Prose("logits computation|does not support completions")]),
        row("Azure", ANY, &[Prose("operation does not work with the specified model")]),
        row("LM Studio", ANY, &[Prose("model is not llm")]),
        row(ANYONE, INVALID, &[Prose("is an embedding model")]),
    ]),
    rule(Cause::WrongUrl, Detail::OtherApi, &[
        row("OpenAI", &[Is(404)], &[Prose("only supported in v1/")]),
    ]),
    rule(Cause::RequestRejected, Detail::OtherApi, &[
        row("OpenAI", INVALID, &[Prose("only supported in v1/|with the responses api")]),
        row("GitHub Copilot", INVALID, &[Code("unsupported_api_for_model")]),
        row("Bedrock", INVALID, &[Prose("does not support the '/")]),
    ]),
    rule(Cause::ToolCallMissing, Detail::BadCall, &[
        row("Groq", &[Is(400), Inside2xx], &[Code("tool_use_failed")]),
    ]),
    rule(Cause::RequestRejected, Detail::ApiVersion, &[
        row("Azure", &[Is(400)], &[Prose("api-version|api version")]),
    ]),

    // ---- Unknown models, and the unknown paths that look like them. ----
    rule(Cause::ModelNotFound, Detail::NoDeployment, &[
        row("LiteLLM", ANY, &[Prose("no healthy deployments|invalid model name passed")]),
        row("one-api", ANY, &[Prose("no available channel|无可用渠道")]),
        row("Envoy AI Gateway", REFUSAL, &[Prose("is not configured in the gateway")]),
    ]),
    rule(Cause::ModelNotFound, Detail::DeploymentUnknown, &[
        row("Azure", REFUSAL, &[Code("deploymentnotfound")]),
        row("Azure", REFUSAL, &[Prose("deployment for this resource does not exist")]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelRetired, &[
        row("Groq", REFUSAL, &[Code("model_decommissioned")]),
        row("NVIDIA", &[Is(410)], &[Code("gone|410")]),
        row("OpenAI, Gemini", &[Is(400), Is(404), Is(410)], &[Prose("model"), Prose(
            "has been deprecated|has been decommissioned|no longer available|\
             end of life|end of its life",
        )]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelNotAllowed, &[
        row("NVIDIA", REFUSAL, &[Prose("not found for account")]),
        row("OpenAI", REFUSAL, &[Prose(
            "not have access to model|verified to use the model",
        )]),
        row("Together", REFUSAL, &[Prose("non-serverless model")]),
        row("Hugging Face", REFUSAL, &[Prose("not supported by any provider")]),
        row("Bedrock", REFUSAL, &[Prose("model use case details")]),
        row("OpenRouter", &[Is(404)], &[Prose("data policy|no allowed providers")]),
    ]),
    rule(Cause::ModelNotFound, Detail::InferenceProfileWanted, &[
        row("Bedrock", REFUSAL, &[Prose("with on-demand throughput")]),
    ]),
    rule(Cause::ModelNotFound, Detail::NoneLoaded, &[
        row("LM Studio", REFUSAL, &[Prose("no models loaded")]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelUnknown, &[
        row("OpenAI", ANY, &[Code("model_not_found")]),
        row("Mistral", REFUSAL, &[Code("invalid_model")]),
        row("Azure", REFUSAL, &[Code("unknown_model|unavailable_model")]),
        row("Together", REFUSAL, &[Code("model_not_available")]),
        row("GitHub Copilot", REFUSAL, &[Code("model_not_supported")]),
        row("Volcengine", REFUSAL, &[Code("invalidendpointormodel.notfound|modelnotopen")]),
        row("Z.ai", REFUSAL, &[Code("1211")]),
    ]),
    rule(Cause::RequestRejected, Detail::UpstreamUnnamed, &[
        row("LiteLLM", ANY, &[Prose("llm provider not provided")]),
    ]),
    rule(Cause::WrongUrl, Detail::UpstreamPathUnknown, &[
        row("LiteLLM", &[Is(404)], &[Prose("litellm.notfounderror"), Prose(
            "file not found|page not found|404 not found|- not found|'not found'|\
             \"not found\"|error code: 404\n|invalid url|<html",
        )]),
    ]),
    rule(Cause::WrongUrl, Detail::PathUnknown, &[
        row("LM Studio", REFUSAL, &[Prose("unexpected endpoint")]),
        row("OpenAI", REFUSAL, &[Prose("invalid url|unknown request url")]),
        row("Bedrock", REFUSAL, &[Prose("unknownoperationexception")]),
        row("Z.ai", INSIDE, &[Prose("404 not_found")]),
        // The path that a router repeats may well hold the word "model".
        row("Express, Fastify", &[Is(404)], &[Prose(ROUTES)]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelAbsent, &[
        row("Ollama, llama.cpp", &[Is(400), Is(404), Is(500), Inside2xx], &[
            Prose("model '|model \""),
            Prose("' not found|\" not found"),
        ]),
        row("Ollama", REFUSAL, &[Prose("try pulling it first")]),
        row("KServe", REFUSAL, &[Prose("model with name"), Prose("does not exist")]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelUnknown, &[
        row("DeepSeek", REFUSAL, &[Prose("model not exist|supported api model names")]),
        row("OpenRouter", REFUSAL, &[Prose("not a valid model|no endpoints found")]),
        row("Mistral, Perplexity", REFUSAL, &[Prose("invalid model")]),
        row("Bedrock", REFUSAL, &[Prose("model identifier is invalid")]),
        row("Moonshot", REFUSAL, &[Prose("not found the model")]),
        row("Cloudflare", REFUSAL, &[Prose("no such model")]),
        row("Z.ai, MiniMax", REFUSAL, &[Prose("unknown model|模型不存在")]),
        row("xAI", REFUSAL, &[Prose("model not found")]),
        row(ANYONE, ANY, &[OfModel(
            "not found|is not found|was not found|does not exist",
        )]),
        row(ANYONE, &[Is(400), Is(401), Is(403), Is(404)], &[OfModel(
            "is not supported|not supported|is not available",
        )]),
        row(ANYONE, REFUSAL, &[Prose(
            "unsupported model|no model named|unrecognized model|could not find model",
        )]),
        row("vLLM, SiliconFlow", &[Is(400), Is(404), Is(422), Inside2xx], &[
            Prose("model"),
            Prose("does not exist"),
        ]),
        row("Gemini, Vertex", &[Is(404), Inside2xx], &[Prose("model"), Prose("not found")]),
        row("vLLM", &[Is(404)], &[Code("model")]),
        row("Anthropic", &[Is(404)], &[Prose("model: ")]),
    ]),
    // A missing path and a missing model share the type `not_found_error`.
    rule(Cause::WrongUrl, Detail::PathUnknown, &[
        row("llama.cpp, Anthropic", &[Is(404)], &[Prose("not found\n")]),
    ]),
    rule(Cause::ModelNotFound, Detail::ModelUnknown, &[
        row("Anthropic", &[Is(404), Inside2xx], &[Code("not_found_error|not_found")]),
    ]),

    // ---- Gateways whose upstream is in trouble. ----
    rule(Cause::ServerError, Detail::UpstreamTimeout, &[
        row("LiteLLM", ANY, &[Prose("litellm.timeout")]),
        row("Portkey", &[Is(408)], &[Prose("exceeded the timeout")]),
        row("Cloudflare", &[Is(524)], &[]),
        row(ANYONE, &[Is(504)], &[]),
    ]),
    rule(Cause::ServerError, Detail::NoHealthyUpstream, &[
        row("Envoy", FAILURE, &[Prose("no healthy upstream")]),
        row("HAProxy", &[Is(503)], &[Page("no server is available")]),
        row("Traefik", &[Is(503)], &[Prose("no available server")]),
        row("Kong", &[Is(503)], &[Prose("from the ring-balancer")]),
        row("OpenShift", &[Is(503)], &[Page("application is not available")]),
        row("Kubernetes", &[Is(503)], &[Prose("no endpoints available")]),
    ]),
    rule(Cause::ServerError, Detail::UpstreamTls, &[
        row("Cloudflare", &[Is(525), Is(526)], &[]),
        row("LiteLLM, Envoy", &[Any5xx], &[Prose("certificate_verify_failed|tls_error")]),
    ]),
    rule(Cause::ServerError, Detail::UpstreamDown, &[
        row("LiteLLM", FAILURE, &[Prose(
            "connection error|cannot connect to host|connection refused|\
             all connection attempts failed",
        )]),
        row("Envoy", FAILURE, &[Prose("upstream connect error")]),
        row("Kong", &[Is(503)], &[Prose("name resolution failed")]),
        row("llama.cpp", &[Any5xx], &[Prose("proxy error: ")]),
        row("one-api", &[Any5xx], &[Code("do_request_failed")]),
        row("OpenShell", &[Any5xx], &[Prose("inference service unavailable")]),
        row("ngrok", &[Is(404)], &[Header("ngrok-error-code", "err_ngrok_3200")]),
        row("Cloudflare", &[Is(520), Is(521), Is(522), Is(523), Is(530)], &[]),
    ]),
    rule(Cause::RateLimited, Detail::Overloaded, &[
        row("TGI, Moonshot", &[Is(429)], &[Prose("overloaded")]),
        row("Mistral", &[Is(429)], &[Prose("capacity exceeded")]),
        row("OpenRouter", &[Is(429)], &[Prose("rate-limited upstream")]),
        row("Cerebras", &[Is(429)], &[Code("queue_exceeded")]),
        row("one-api", &[Is(429)], &[Prose("上游负载已饱和")]),
    ]),
    rule(Cause::ProviderBusy, Detail::Overloaded, &[
        row("Anthropic, OpenAI", FAILURE, &[Prose("overloaded|high demand")]),
        row("Ollama", FAILURE, &[Prose("server busy")]),
        row("SGLang", FAILURE, &[Prose("queue is full")]),
        row("Groq", &[Is(498)], &[]),
        row("Anthropic", &[Is(529)], &[]),
    ]),
    rule(Cause::ProviderBusy, Detail::ProviderTrouble, &[
        row("NVIDIA", &[Is(400)], &[Prose("degraded")]),
        row("TGI", &[Is(424), Inside2xx], &[Code("generation|incomplete_generation")]),
    ]),

    // ---- Inside a 2xx reply no status speaks, so the general codes must. ----
    rule(Cause::RateLimited, Detail::TooManyRequests, &[
        row("OpenAI, Anthropic", INSIDE, &[Code(
            "rate_limit_exceeded|rate_limit_error|rate_limited|too_many_requests|\
             slow_down",
        )]),
        row("OpenAI, Anthropic", INSIDE, &[Prose("rate limit")]),
        row("MiniMax", INSIDE, &[Code("1002|1039")]),
    ]),
    cause_only(Cause::RequestRejected, &[
        row("TGI", INSIDE, &[Code("validation")]),
    ]),
    rule(Cause::ProviderBusy, Detail::ProviderTrouble, &[
        row("OpenAI", INSIDE, &[Code("server_error|service_unavailable_error")]),
        row("OpenAI", INSIDE, &[Prose("server had an error")]),
        row("Anthropic", INSIDE, &[Code("api_error|timeout_error")]),
        row("llama.cpp", INSIDE, &[Code("unavailable_error")]),
        row("OpenRouter", INSIDE, &[Code("provider_unavailable|server|timeout")]),
        row("OpenShell", INSIDE, &[Code("proxy_stream_error")]),
        row("MiniMax", INSIDE, &[Code("1000|1001|1013|1024|1033")]),
    ]),
    cause_only(Cause::AuthFailed, &[
        row("Anthropic, OpenRouter", INSIDE, &[Code("permission_error|permission_denied")]),
    ]),
    cause_only(Cause::RequestRejected, &[
        row("OpenAI, OpenRouter", INSIDE, &[Code(
            "invalid_request_error|invalid_request|invalid_prompt",
        )]),
        row("MiniMax", INSIDE, &[Code("2013")]),
    ]),
    rule(Cause::ProviderBusy, Detail::ProviderTrouble, &[
        // The request is still running.
        row("NVIDIA", &[Is(202)], &[]),
    ]),

    // ---- With no known words, the status and the form of the body are all there is. ----
    rule(Cause::Redirect, Detail::SignInWanted, &[
        row("Cloudflare Access, oauth2-proxy", &[Any3xx], &[Header("location", 
            "login|signin|sign_in|sign-in|/oauth|/authorize",
        )]),
    ]),
    rule(Cause::Redirect, Detail::Moved, &[
        row(ANYONE, &[Any3xx], &[]),
    ]),
    rule(Cause::AuthFailed, Detail::HostRefused, &[
        row("Ollama", &[Is(403)], &[NoBody]),
    ]),
    rule(Cause::WrongUrl, Detail::HostUnknown, &[
        row(ANYONE, &[Is(400), Is(403), Is(421)], &[Prose("invalid host header")]),
    ]),
    rule(Cause::AuthFailed, Detail::GatewayForbids, &[
        row("nginx, HAProxy", &[Is(403)], &[Page("forbidden|access denied")]),
        row("Envoy", &[Is(403)], &[Prose("rbac: access denied")]),
    ]),
    rule(Cause::RequestRejected, Detail::FieldRejected, &[
        row("OpenAI, Mistral", INVALID, &[Code(
            "unsupported_parameter|unknown_parameter|unsupported_value|extra_forbidden",
        )]),
        row("Azure", INVALID, &[Prose(
            "unrecognized request argument|unsupported parameter",
        )]),
        row("Gemini", INVALID, &[Prose("cannot find field")]),
        row("Anthropic", INVALID, &[Prose("extra inputs are not permitted")]),
    ]),
    rule(Cause::QuotaExhausted, Detail::NoCredit, &[
        row(ANYONE, &[Is(402)], &[]),
    ]),
    rule(Cause::WrongUrl, Detail::PathUnknown, &[
        row(ANYONE, &[Is(404), Is(405)], &[]),
    ]),
    rule(Cause::ProviderBusy, Detail::UpstreamTimeout, &[
        row(ANYONE, &[Is(408)], &[]),
    ]),
    rule(Cause::RateLimited, Detail::TooManyRequests, &[
        row(ANYONE, &[Is(429)], &[]),
    ]),
    rule(Cause::ServerError, Detail::UpstreamDown, &[
        row(ANYONE, &[Is(502)], &[]),
    ]),
    rule(Cause::ServerError, Detail::Unavailable, &[
        row(ANYONE, &[Is(503)], &[]),
    ]),
    rule(Cause::ServerError, Detail::Unexplained, &[
        row(ANYONE, &[Any5xx], &[]),
    ]),
];
