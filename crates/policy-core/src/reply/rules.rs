//! From a status and an error's evidence to a cause: the defaults, and the table of provider quirks.
//!
//! To teach inferprobe a new quirk, add a row to [`RULES`] and a case to `tests/conformance/cases`.

use Sign::{Code, Header, Page, Prose};

use super::{Finding, Head, evidence::Evidence};
use crate::{Api, Cause};

/// Something that a response shows. All text is in lower case, and any one word of a list will do.
enum Sign {
    /// A machine-readable field equals the word.
    Code(&'static [&'static str]),
    /// A message holds the fragment. Use it only where a provider has no code.
    Prose(&'static [&'static str]),
    /// An HTML body holds the fragment.
    Page(&'static [&'static str]),
    /// The named header holds the fragment.
    Header(&'static str, &'static str),
}

/// Stands in a row for an error told inside a 2xx reply.
const INSIDE: u16 = 2;
const ANY_4XX: u16 = 4;
const ANY_5XX: u16 = 5;
const REFUSAL: &[u16] = &[ANY_4XX, INSIDE];

/// The statuses where a row applies, the signs that must all show, and the cause.
type Rule = (&'static [u16], &'static [Sign], Cause);

const CAP_FIELDS: &[&str] = &["max_tokens", "max_completion_tokens"];

/// The first row that fits decides. Rows with codes and headers stand before rows with prose.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    // Sandboxes: Squid, OpenShell and gh-aw-firewall.
    (&[ANY_4XX], &[Header("x-squid-error", "err_access_denied")], Cause::ProxyDenied),
    (&[ANY_4XX], &[Code(&["policy_denied", "ssrf_denied", "credential_endpoint_mismatch", "provider_not_configured"])], Cause::ProxyDenied),
    (&[ANY_5XX], &[Code(&["credential_unavailable", "provider_not_configured"])], Cause::RouteNotReady),
    (&[ANY_5XX], &[Header("x-squid-error", "err_")], Cause::ProxyFailed),
    (&[ANY_5XX], &[Code(&["upstream_unreachable"])], Cause::ProxyFailed),
    (REFUSAL, &[Code(&["max_runs_exceeded"])], Cause::QuotaExhausted),
    // Cloudflare's challenge, and OpenAI's regions.
    (REFUSAL, &[Header("cf-mitigated", "challenge")], Cause::EdgeBlocked),
    (REFUSAL, &[Code(&["unsupported_country_region_territory"])], Cause::EdgeBlocked),
    // OpenRouter's 402 that clears once other requests end.
    (REFUSAL, &[Code(&["openrouter_in_flight_budget", "in_flight_budget_exhausted"])], Cause::RateLimited),
    // No credit: OpenAI; Anthropic; LiteLLM, OpenRouter and Groq.
    (REFUSAL, &[Code(&["insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_usage_limit_exceeded"])], Cause::QuotaExhausted),
    (REFUSAL, &[Code(&["billing_error", "enforced_spend_limit_reached"])], Cause::QuotaExhausted),
    (REFUSAL, &[Code(&["budget_exceeded", "payment_required", "blocked_api_access"])], Cause::QuotaExhausted),
    // A bad key, which Gemini answers with 400.
    (REFUSAL, &[Code(&["api_key_invalid", "invalid_api_key", "authentication_error", "authentication", "token_not_found_in_db"])], Cause::AuthFailed),
    // Unknown models: OpenAI, Groq and LM Studio; Azure; Mistral. NVIDIA retires them with 410.
    (REFUSAL, &[Code(&["model_not_found", "model_decommissioned", "deploymentnotfound", "invalid_model"])], Cause::ModelNotFound),
    (&[410], &[Code(&["gone", "410"])], Cause::ModelNotFound),
    // Filters: Azure and OpenRouter.
    (REFUSAL, &[Code(&["content_filter", "responsibleaipolicyviolation", "content_policy_violation", "refusal"])], Cause::ContentRefused),
    // The cap's name: OpenAI and Azure; Mistral.
    (&[400, 422], &[Code(&["unsupported_parameter", "unknown_parameter", "extra_forbidden"]), Code(CAP_FIELDS)], Cause::TokenFieldRejected),
    // TGI's failed generation, and its rejections inside a stream.
    (&[424, INSIDE], &[Code(&["generation", "incomplete_generation"])], Cause::ProviderBusy),
    (&[INSIDE], &[Code(&["validation"])], Cause::RequestRejected),

    (&[ANY_4XX], &[Prose(&["connection not allowed by policy"])], Cause::ProxyDenied),
    (&[ANY_5XX], &[Prose(&["inference is not configured"])], Cause::RouteNotReady),
    (&[ANY_5XX], &[Prose(&["loading model", "model is loading", "currently loading"])], Cause::ModelLoading),
    (&[403], &[Prose(&["error code: 10"])], Cause::EdgeBlocked),
    (&[403], &[Page(&["cloudflare", "error code: 10"])], Cause::EdgeBlocked),
    (&[400, 403], &[Prose(&["location is not supported", "region, or territory not supported"])], Cause::EdgeBlocked),
    (&[403], &[Prose(&["moderation", "guardrail", "flagged"])], Cause::ContentRefused),
    // nginx, asked in plain http on its https port.
    (&[400], &[Page(&["sent to https port"])], Cause::WrongUrl),
    // Anthropic's balance and limits; Gemini's daily, absent and prepaid quotas; OpenRouter's daily cap.
    (&[400, 429, INSIDE], &[Prose(&["credit balance", "spend limit"])], Cause::QuotaExhausted),
    (&[400], &[Prose(&["usage limits"])], Cause::QuotaExhausted),
    (&[429], &[Prose(&["perday", "limit: 0\n", "limit: 0,", "limit: 0 ", "limit: 0. ", "limit: 0.\n", "prepayment credits", "free-models-per-day"])], Cause::QuotaExhausted),
    (&[400], &[Code(&["failed_precondition"])], Cause::QuotaExhausted),
    // One request above OpenAI's limit for a whole minute never fits.
    (&[429], &[Prose(&["request too large"])], Cause::RequestRejected),
    // xAI and Gemini.
    (&[400], &[Prose(&["incorrect api key", "api key not valid", "invalid api key", "valid api key"])], Cause::AuthFailed),
    // NVIDIA.
    (&[400], &[Prose(&["degraded"])], Cause::ProviderBusy),
    // OpenAI's 400 in place of a `length` finish.
    (&[400], &[Prose(&["model output limit"])], Cause::ReasoningExhausted),
    (&[400, 422], &[Prose(CAP_FIELDS), Prose(&["unsupported param", "not supported", "unrecognized", "unknown", "extra_forbidden", "not permitted", "unexpected keyword"])], Cause::TokenFieldRejected),
    // LM Studio's unknown path, and the same words in OpenAI's.
    (REFUSAL, &[Prose(&["unexpected endpoint", "invalid url"])], Cause::WrongUrl),
    // A router that repeats the path, which may well hold the word "model".
    (&[404], &[Prose(&["/chat/completions", "/responses", "/messages"])], Cause::WrongUrl),
    // NVIDIA; LiteLLM; DeepSeek; LM Studio; OpenRouter.
    (REFUSAL, &[Prose(&["not found for account", "invalid model", "model not exist", "no models loaded", "not a valid model", "no endpoints found"])], Cause::ModelNotFound),
    (&[404, INSIDE], &[Prose(&["model"]), Prose(&["not found", "does not exist"])], Cause::ModelNotFound),
    (&[400], &[Prose(&["model"]), Prose(&["does not exist", "model not found", "unknown model"])], Cause::ModelNotFound),
    (&[404], &[Code(&["model"])], Cause::ModelNotFound),
    // Ollama and Anthropic give a missing model the type that llama.cpp and Anthropic give a missing path.
    (&[404], &[Prose(&["not found\n"])], Cause::WrongUrl),
    (&[404, INSIDE], &[Code(&["not_found_error", "not_found"])], Cause::ModelNotFound),

    // Inside a 2xx reply no status speaks, so the general words must.
    (&[INSIDE], &[Code(&["rate_limit_exceeded", "rate_limit_error", "rate_limited", "too_many_requests", "slow_down"])], Cause::RateLimited),
    (&[INSIDE], &[Code(&["overloaded_error", "overloaded", "server_is_overloaded", "server_error", "api_error", "timeout_error", "unavailable_error", "service_unavailable_error", "provider_overloaded", "provider_unavailable", "server", "timeout", "proxy_stream_error"])], Cause::ProviderBusy),
    (&[INSIDE], &[Code(&["permission_error", "permission_denied"])], Cause::AuthFailed),
    (&[INSIDE], &[Code(&["invalid_request_error", "invalid_request", "invalid_prompt", "context_length_exceeded", "max_tokens_exceeded", "exceed_context_size_error"])], Cause::RequestRejected),
    // NVIDIA's reply while a request is still running.
    (&[202], &[], Cause::ProviderBusy),
];

impl Sign {
    fn shows(&self, head: &Head, evidence: &Evidence) -> bool {
        match self {
            Code(words) => evidence
                .codes
                .iter()
                .any(|code| words.contains(&code.as_str())),
            Prose(fragments) => fragments
                .iter()
                .any(|fragment| evidence.prose.contains(fragment)),
            Page(fragments) => fragments
                .iter()
                .any(|fragment| evidence.page.contains(fragment)),
            Header(name, fragment) => head.header_has(name, fragment),
        }
    }
}

/// The cause of a status with nothing to refine it; `None` where the body may hold an answer.
pub(crate) fn by_status(status: u16) -> Option<Cause> {
    Some(match status {
        200..300 => return None,
        300..400 => Cause::Redirect,
        401 | 403 => Cause::AuthFailed,
        402 => Cause::QuotaExhausted,
        404 | 405 => Cause::WrongUrl,
        407 => Cause::ProxyAuth,
        408 | 498 => Cause::ProviderBusy,
        429 => Cause::RateLimited,
        400..500 => Cause::RequestRejected,
        500..600 => Cause::ServerError,
        _ => Cause::InvalidResponse,
    })
}

/// Names the cause of a response that is no answer. `fallback` stands for a 2xx that no rule knows.
pub(super) fn judge(
    head: &Head,
    evidence: &Evidence,
    api: Option<Api>,
    fallback: Cause,
) -> Finding {
    let inner = evidence.status.filter(|_| head.may_answer());
    // An error inside a 2xx is read as the 4xx that it names, but never as a 5xx, which `smoke` would retry.
    let inner_4xx = inner.filter(|&status| status < 500);
    let applies =
        |at: &u16| [head.status, head.status / 100].contains(at) || inner_4xx == Some(*at);
    let fits = |(at, signs, cause): &&Rule| {
        // Only chat completions have a second name for the cap.
        let possible = *cause != Cause::TokenFieldRejected || api == Some(Api::Chat);
        possible && at.iter().any(applies) && signs.iter().all(|sign| sign.shows(head, evidence))
    };
    let ruled = RULES.iter().find(fits).map(|(.., cause)| *cause);
    let cause = match head.status {
        401 | 407 if head.tunnel => Cause::ProxyAuth,
        500..600 if head.tunnel => ruled
            .filter(|&cause| cause == Cause::RouteNotReady)
            .unwrap_or(Cause::ProxyFailed),
        _ if head.tunnel => Cause::ProxyDenied,
        status => ruled
            .or(by_status(status))
            .or(inner_4xx.and_then(by_status))
            .or(inner.map(|_| Cause::ProviderBusy))
            .unwrap_or(fallback),
    };
    let at_proxy = matches!(
        cause,
        Cause::ProxyAuth | Cause::ProxyDenied | Cause::ProxyFailed | Cause::RouteNotReady
    );
    Finding {
        at_proxy,
        ..cause.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Policy, Preset};

    #[test]
    fn no_row_moves_the_smoke_boundary() {
        let smoke = Policy::preset(Preset::Smoke);
        for (statuses, _, cause) in RULES {
            for &at in *statuses {
                assert_eq!(
                    smoke.retries(*cause),
                    at == ANY_5XX || at >= 500,
                    "{cause:?} at {at}"
                );
            }
        }
    }

    #[test]
    fn every_word_is_in_lower_case() {
        for sign in RULES.iter().flat_map(|(_, signs, _)| *signs) {
            let words = match sign {
                Code(words) | Prose(words) | Page(words) => words.concat(),
                Header(name, fragment) => [*name, fragment].concat(),
            };
            assert_eq!(words, words.to_lowercase());
        }
    }
}
