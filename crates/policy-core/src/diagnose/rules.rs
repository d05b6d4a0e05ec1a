//! From a response that is no answer to its problem, by the first row of the table that fits.

use super::{
    cause::{Cause, Class},
    delay,
    evidence::Evidence,
    problem::{Hop, Problem},
    reason::{Detail, Reason},
    row::Rule,
    table::RULES,
    window,
};
use crate::http::Head;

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

/// Names the problem of a response that is no answer. `fallback` stands for a 2xx that no rule knows.
pub(crate) fn judge(head: &Head, evidence: &Evidence, fallback: Problem) -> Problem {
    let fits = |rule: &&Rule| rule.rows.iter().any(|row| row.fits(head, evidence));
    let rule = RULES.iter().find(fits);
    let mut problem = if head.tunnel {
        of_refused_tunnel(head.status, rule)
    } else if let Some(rule) = rule {
        of_rule(rule, head, evidence)
    } else {
        of_status(head, evidence).unwrap_or(fallback)
    };
    if problem.is_because(Detail::ContextOverflow) {
        let in_words = || window::named_in(&evidence.prose);
        problem.context_tokens = evidence.context_tokens.or_else(in_words);
    }
    with_head(problem, head, evidence)
}

/// `smoke` retries every 5xx and no other status, so a rule's cause counts only where it agrees.
fn of_rule(rule: &Rule, head: &Head, evidence: &Evidence) -> Problem {
    let is_5xx = (500..600).contains(&head.status);
    let agrees = (rule.cause.class() == Class::Transient) == is_5xx;
    let cause = if agrees {
        rule.cause
    } else {
        of_status(head, evidence).map_or(Cause::ProviderBusy, |problem| problem.cause)
    };
    Problem {
        reason: rule.detail.map(Reason::from),
        hop: rule.hop,
        ..cause.into()
    }
}

/// An error inside a 2xx is read as the 4xx that it names, but never as a 5xx, which `smoke` would retry.
fn of_status(head: &Head, evidence: &Evidence) -> Option<Problem> {
    if let Some(cause) = by_status(head.status) {
        return Some(cause.into());
    }
    match evidence.status? {
        500.. => Some(Problem::new(Cause::ProviderBusy, Detail::ProviderTrouble)),
        named => by_status(named).map(Problem::from),
    }
}

/// Only a proxy answers CONNECT, so only a rule about proxies can tell more than the status.
fn of_refused_tunnel(status: u16, rule: Option<&Rule>) -> Problem {
    let (cause, detail) = match status {
        401 | 407 => (Cause::ProxyAuth, Detail::ProxyLoginWanted),
        500..600 => (Cause::ProxyFailed, Detail::ProxyCannotConnect),
        _ => (Cause::ProxyDenied, Detail::EgressDenied),
    };
    let is_alike = |rule: &&Rule| {
        rule.cause == cause || (cause, rule.cause) == (Cause::ProxyFailed, Cause::RouteNotReady)
    };
    let problem = match rule.filter(is_alike) {
        Some(rule) => Problem::new(rule.cause, rule.detail.unwrap_or(detail)),
        None => Problem::new(cause, detail),
    };
    Problem {
        hop: Some(Hop::Proxy),
        ..problem
    }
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

#[cfg(feature = "codegen")]
impl Reason {
    /// The providers whose own words for this reason are known, in alphabetical order.
    pub fn providers(self) -> Vec<&'static str> {
        let rules = RULES
            .iter()
            .filter(|rule| rule.detail.map(Self::from) == Some(self));
        let rows = rules.flat_map(|rule| rule.rows);
        let mut providers: Vec<_> = rows.flat_map(|row| row.provider.split(", ")).collect();
        providers.retain(|&provider| provider != super::table::ANYONE);
        providers.sort_by_key(|provider| provider.to_ascii_lowercase());
        providers.dedup();
        providers
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::row::{Row, Sign, Status};

    fn words(sign: &Sign) -> Vec<&'static str> {
        let words = match *sign {
            Sign::Code(words) | Sign::Prose(words) | Sign::Page(words) => words,
            Sign::OfModel(words) | Sign::Header(_, words) => words,
            Sign::NoBody => "",
        };
        words.split('|').collect()
    }

    /// The least response that fits the row at this status, with the `nth` word of each sign that has so many.
    fn response(row: &Row, status: Status, nth: usize) -> (Head, Evidence) {
        let status = match status {
            Status::Is(status) => status,
            Status::Any3xx => 302,
            Status::Any4xx => 400,
            Status::Any5xx => 500,
            Status::Inside2xx => 200,
        };
        let mut head = Head {
            status,
            ..Head::default()
        };
        let mut evidence = Evidence::default();
        for sign in row.signs {
            let word = words(sign)
                .get(nth)
                .unwrap_or(&words(sign)[0])
                .to_lowercase();
            match *sign {
                Sign::Code(_) => {
                    evidence.prose += &format!("{word}\n");
                    evidence.codes.push(word);
                }
                Sign::Prose(_) => evidence.prose += &format!("{word} \n"),
                Sign::OfModel(_) => evidence.prose += &format!("model m {word}\n"),
                Sign::Page(_) => evidence.page += &word,
                Sign::Header(name, _) => head.headers.push((name.into(), word + "x")),
                Sign::NoBody => {}
            }
        }
        (head, evidence)
    }

    /// Calls `check` with each rule, and the problem that each word of each of its rows leads to.
    fn for_each_word(check: impl Fn(&Rule, Problem, &str)) {
        for rule in RULES {
            for row in rule.rows {
                let most_words = row.signs.iter().map(|sign| words(sign).len()).max();
                for nth in 0..most_words.unwrap_or(1) {
                    for &status in row.statuses {
                        let (head, evidence) = response(row, status, nth);
                        let label =
                            format!("{}: {} {:?}", row.provider, head.status, evidence.prose);
                        assert!(row.fits(&head, &evidence), "not in lower case: {label}");
                        let problem = judge(&head, &evidence, Cause::InvalidResponse.into());
                        check(rule, problem, &label);
                    }
                }
            }
        }
    }

    #[test]
    fn no_row_is_hidden_by_an_earlier_one() {
        for_each_word(|rule, problem, label| {
            assert_eq!(problem.reason, rule.detail.map(Reason::from), "{label}");
        });
    }

    #[test]
    fn no_row_moves_the_smoke_boundary() {
        for_each_word(|_, problem, label| {
            let is_5xx = problem.status >= Some(500);
            assert_eq!(problem.cause.class() == Class::Transient, is_5xx, "{label}");
        });
    }
}
