//! From a status and an error's evidence to a cause: the defaults, and the table of provider quirks.
//!
//! To teach inferprobe a new quirk, add a row to [`RULES`] and a case to `tests/conformance/cases`.

use Sign::{Code, Header, Page, Prose};
use Status::{Any4xx, Any5xx, Inside2xx, Is};

use super::{
    cause::Cause,
    delay,
    evidence::Evidence,
    problem::{Hop, Problem},
    reason::{Detail, Reason},
};
use crate::http::Head;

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

/// Where a row applies.
#[derive(Clone, Copy)]
enum Status {
    /// That status, or a 4xx that an error inside a 2xx reply names.
    Is(u16),
    Any4xx,
    Any5xx,
    /// An error told inside a 2xx reply.
    Inside2xx,
}

const REFUSAL: &[Status] = &[Any4xx, Inside2xx];

struct Rule {
    statuses: &'static [Status],
    /// All of these must show.
    signs: &'static [Sign],
    cause: Cause,
    detail: Option<Detail>,
}

const fn rule(statuses: &'static [Status], signs: &'static [Sign], cause: Cause) -> Rule {
    Rule {
        statuses,
        signs,
        cause,
        detail: None,
    }
}

impl Rule {
    const fn because(self, detail: Detail) -> Self {
        Self {
            detail: Some(detail),
            ..self
        }
    }

    fn fits(&self, head: &Head, evidence: &Evidence) -> bool {
        let applies = |status: &Status| match *status {
            Is(status) => head.status == status || inner_4xx(head, evidence) == Some(status),
            Any4xx => (400..500).contains(&head.status),
            Any5xx => (500..600).contains(&head.status),
            Inside2xx => (200..300).contains(&head.status),
        };
        self.statuses.iter().any(applies)
            && self.signs.iter().all(|sign| sign.shows(head, evidence))
    }

    fn problem(&self) -> Problem {
        Problem {
            reason: self.detail.map(Reason::from),
            ..self.cause.into()
        }
    }
}

const CAP_FIELDS: &[&str] = &["max_tokens", "max_completion_tokens"];

/// The first row that fits decides. Rows with codes and headers stand before rows with prose.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    // Sandboxes: Squid, OpenShell and gh-aw-firewall.
    rule(&[Any4xx], &[Header("x-squid-error", "err_access_denied")], Cause::ProxyDenied),
    rule(&[Any4xx], &[Code(&["policy_denied", "ssrf_denied", "credential_endpoint_mismatch", "provider_not_configured"])], Cause::ProxyDenied),
    rule(&[Any5xx], &[Code(&["credential_unavailable", "provider_not_configured"])], Cause::RouteNotReady),
    rule(&[Any5xx], &[Header("x-squid-error", "err_")], Cause::ProxyFailed),
    rule(&[Any5xx], &[Code(&["upstream_unreachable"])], Cause::ProxyFailed),
    rule(REFUSAL, &[Code(&["max_runs_exceeded"])], Cause::QuotaExhausted),
    // Cloudflare's challenge, and OpenAI's regions.
    rule(REFUSAL, &[Header("cf-mitigated", "challenge")], Cause::EdgeBlocked),
    rule(REFUSAL, &[Code(&["unsupported_country_region_territory"])], Cause::EdgeBlocked),
    // OpenRouter's 402 that clears once other requests end.
    rule(REFUSAL, &[Code(&["openrouter_in_flight_budget", "in_flight_budget_exhausted"])], Cause::RateLimited),
    // No credit: OpenAI; Anthropic; LiteLLM, OpenRouter and Groq.
    rule(REFUSAL, &[Code(&["insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_usage_limit_exceeded"])], Cause::QuotaExhausted),
    rule(REFUSAL, &[Code(&["billing_error", "enforced_spend_limit_reached"])], Cause::QuotaExhausted),
    rule(REFUSAL, &[Code(&["budget_exceeded", "payment_required", "blocked_api_access"])], Cause::QuotaExhausted),
    // A bad key, which Gemini answers with 400.
    rule(REFUSAL, &[Code(&["api_key_invalid", "invalid_api_key", "authentication_error", "authentication", "token_not_found_in_db"])], Cause::AuthFailed),
    // Unknown models: OpenAI, Groq and LM Studio; Azure; Mistral. NVIDIA retires them with 410.
    rule(REFUSAL, &[Code(&["model_not_found", "model_decommissioned", "deploymentnotfound", "invalid_model"])], Cause::ModelNotFound),
    rule(&[Is(410)], &[Code(&["gone", "410"])], Cause::ModelNotFound),
    // Filters: Azure and OpenRouter.
    rule(REFUSAL, &[Code(&["content_filter", "responsibleaipolicyviolation", "content_policy_violation", "refusal"])], Cause::ContentRefused),
    // The cap's name: OpenAI and Azure; Mistral.
    rule(&[Is(400), Is(422)], &[Code(&["unsupported_parameter", "unknown_parameter", "extra_forbidden"]), Code(CAP_FIELDS)], Cause::TokenFieldRejected),
    // llama.cpp and OpenAI.
    rule(REFUSAL, &[Code(&["exceed_context_size_error", "context_length_exceeded"])], Cause::ContextTooSmall).because(Detail::WindowTooSmall),
    // TGI's failed generation, and its rejections inside a stream.
    rule(&[Is(424), Inside2xx], &[Code(&["generation", "incomplete_generation"])], Cause::ProviderBusy),
    rule(&[Inside2xx], &[Code(&["validation"])], Cause::RequestRejected),

    rule(&[Any4xx], &[Prose(&["connection not allowed by policy"])], Cause::ProxyDenied),
    rule(&[Any5xx], &[Prose(&["inference is not configured"])], Cause::RouteNotReady),
    rule(&[Any5xx], &[Prose(&["loading model", "model is loading", "currently loading"])], Cause::ModelLoading),
    rule(&[Is(403)], &[Prose(&["error code: 10"])], Cause::EdgeBlocked),
    rule(&[Is(403)], &[Page(&["cloudflare", "error code: 10"])], Cause::EdgeBlocked),
    rule(&[Is(400), Is(403)], &[Prose(&["location is not supported", "region, or territory not supported"])], Cause::EdgeBlocked),
    rule(&[Is(403)], &[Prose(&["moderation", "guardrail", "flagged"])], Cause::ContentRefused),
    // nginx, asked in plain http on its https port.
    rule(&[Is(400)], &[Page(&["sent to https port"])], Cause::WrongUrl),
    // Anthropic's balance and limits; Gemini's daily, absent and prepaid quotas; OpenRouter's daily cap.
    rule(&[Is(400), Is(429), Inside2xx], &[Prose(&["credit balance", "spend limit"])], Cause::QuotaExhausted),
    rule(&[Is(400)], &[Prose(&["usage limits"])], Cause::QuotaExhausted),
    rule(&[Is(429)], &[Prose(&["perday", "limit: 0\n", "limit: 0,", "limit: 0 ", "limit: 0. ", "limit: 0.\n", "prepayment credits", "free-models-per-day"])], Cause::QuotaExhausted),
    rule(&[Is(400)], &[Code(&["failed_precondition"])], Cause::QuotaExhausted),
    // One request above OpenAI's limit for a whole minute never fits.
    rule(&[Is(429)], &[Prose(&["request too large"])], Cause::RequestRejected),
    // xAI and Gemini.
    rule(&[Is(400)], &[Prose(&["incorrect api key", "api key not valid", "invalid api key", "valid api key"])], Cause::AuthFailed),
    // NVIDIA.
    rule(&[Is(400)], &[Prose(&["degraded"])], Cause::ProviderBusy),
    // OpenAI's 400 in place of a `length` finish.
    rule(&[Is(400)], &[Prose(&["model output limit"])], Cause::ReasoningExhausted),
    rule(&[Is(400), Is(422)], &[Prose(CAP_FIELDS), Prose(&["unsupported param", "not supported", "unrecognized", "unknown", "extra_forbidden", "not permitted", "unexpected keyword"])], Cause::TokenFieldRejected),
    // LM Studio's unknown path, and the same words in OpenAI's.
    rule(REFUSAL, &[Prose(&["unexpected endpoint", "invalid url"])], Cause::WrongUrl),
    // A router that repeats the path, which may well hold the word "model".
    rule(&[Is(404)], &[Prose(&["/chat/completions", "/responses", "/messages"])], Cause::WrongUrl),
    // Ollama, and llama.cpp's router.
    rule(&[Is(400), Is(404)], &[Prose(&["model '", "model \""]), Prose(&["not found"])], Cause::ModelNotFound).because(Detail::ModelAbsent),
    // llama.cpp.
    rule(&[Any5xx], &[Prose(&["--jinja"])], Cause::ServerError).because(Detail::NeedsJinja),
    // ChatGPT's Codex back end.
    rule(&[Is(400)], &[Prose(&["stream must be set to true"])], Cause::RequestRejected).because(Detail::StreamsOnly),
    // NVIDIA; LiteLLM; DeepSeek; LM Studio; OpenRouter.
    rule(REFUSAL, &[Prose(&["not found for account", "invalid model", "model not exist", "no models loaded", "not a valid model", "no endpoints found"])], Cause::ModelNotFound),
    rule(&[Is(404), Inside2xx], &[Prose(&["model"]), Prose(&["not found", "does not exist"])], Cause::ModelNotFound),
    rule(&[Is(400)], &[Prose(&["model"]), Prose(&["does not exist", "model not found", "unknown model"])], Cause::ModelNotFound),
    rule(&[Is(404)], &[Code(&["model"])], Cause::ModelNotFound),
    // Ollama and Anthropic give a missing model the type that llama.cpp and Anthropic give a missing path.
    rule(&[Is(404)], &[Prose(&["not found\n"])], Cause::WrongUrl),
    rule(&[Is(404), Inside2xx], &[Code(&["not_found_error", "not_found"])], Cause::ModelNotFound),

    // Inside a 2xx reply no status speaks, so the general words must.
    rule(&[Inside2xx], &[Code(&["rate_limit_exceeded", "rate_limit_error", "rate_limited", "too_many_requests", "slow_down"])], Cause::RateLimited),
    rule(&[Inside2xx], &[Code(&["overloaded_error", "overloaded", "server_is_overloaded", "server_error", "api_error", "timeout_error", "unavailable_error", "service_unavailable_error", "provider_overloaded", "provider_unavailable", "server", "timeout", "proxy_stream_error"])], Cause::ProviderBusy),
    rule(&[Inside2xx], &[Code(&["permission_error", "permission_denied"])], Cause::AuthFailed),
    rule(&[Inside2xx], &[Code(&["invalid_request_error", "invalid_request", "invalid_prompt", "max_tokens_exceeded"])], Cause::RequestRejected),
    // NVIDIA's reply while a request is still running.
    rule(&[Is(202)], &[], Cause::ProviderBusy),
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

/// An error inside a 2xx is read as the 4xx that it names, but never as a 5xx, which `smoke` would retry.
fn inner_4xx(head: &Head, evidence: &Evidence) -> Option<u16> {
    evidence
        .status
        .filter(|&status| head.is_success() && status < 500)
}

/// Names the problem of a response that is no answer. `fallback` stands for a 2xx that no rule knows.
pub(crate) fn judge(head: &Head, evidence: &Evidence, fallback: Problem) -> Problem {
    let ruled = RULES
        .iter()
        .find(|rule| rule.fits(head, evidence))
        .map(Rule::problem);
    let problem = if head.tunnel {
        of_refused_tunnel(head.status, ruled)
    } else {
        let inner = evidence.status.map(|_| Cause::ProviderBusy);
        let named = inner_4xx(head, evidence).and_then(by_status).or(inner);
        let general = by_status(head.status).or(named).map(Problem::from);
        ruled.or(general).unwrap_or(fallback)
    };
    let is_the_proxys = matches!(
        problem.cause,
        Cause::ProxyAuth | Cause::ProxyDenied | Cause::ProxyFailed | Cause::RouteNotReady
    );
    let problem = Problem {
        hop: is_the_proxys.then_some(Hop::Proxy),
        context_tokens: evidence.context_tokens,
        ..problem
    };
    with_head(problem, head, evidence)
}

/// Adds what the head says of any problem: the status, and whether and when to try again.
pub(crate) fn with_head(problem: Problem, head: &Head, evidence: &Evidence) -> Problem {
    Problem {
        status: Some(head.status),
        server_delay_ms: delay::named(head, evidence, problem.cause),
        retry_declined: head.header_has("x-should-retry", "false"),
        ..problem
    }
}

fn of_refused_tunnel(status: u16, ruled: Option<Problem>) -> Problem {
    let no_route_yet = ruled.filter(|ruled| ruled.cause == Cause::RouteNotReady);
    match status {
        401 | 407 => Cause::ProxyAuth.into(),
        500..600 => no_route_yet.unwrap_or(Cause::ProxyFailed.into()),
        _ => Cause::ProxyDenied.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::Class;

    #[test]
    fn no_row_moves_the_smoke_boundary() {
        for rule in RULES {
            for status in rule.statuses {
                let is_5xx = matches!(status, Any5xx | Is(500..));
                assert_eq!(
                    rule.cause.class() == Class::Transient,
                    is_5xx,
                    "{:?}",
                    rule.cause
                );
            }
        }
    }

    #[test]
    fn every_word_is_in_lower_case() {
        for sign in RULES.iter().flat_map(|rule| rule.signs) {
            let words = match sign {
                Code(words) | Prose(words) | Page(words) => words.concat(),
                Header(name, fragment) => [*name, fragment].concat(),
            };
            assert_eq!(words, words.to_lowercase());
        }
    }
}
