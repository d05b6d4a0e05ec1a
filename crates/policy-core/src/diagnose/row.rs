//! The form of the rule table: what a row looks for in a response.

use super::{cause::Cause, evidence::Evidence, problem::Hop, reason::Detail};
use crate::http::Head;

/// One diagnosis, and each way in which a provider shows it.
pub(super) struct Rule {
    pub cause: Cause,
    pub detail: Option<Detail>,
    /// Who gave the response, where that is not the endpoint.
    pub hop: Option<Hop>,
    pub rows: &'static [Row],
}

pub(super) const fn rule(cause: Cause, detail: Detail, rows: &'static [Row]) -> Rule {
    Rule {
        detail: Some(detail),
        ..cause_only(cause, rows)
    }
}

/// A rule whose reason depends on what was sent, which only the probe knows.
pub(super) const fn cause_only(cause: Cause, rows: &'static [Row]) -> Rule {
    Rule {
        cause,
        detail: None,
        hop: None,
        rows,
    }
}

/// A rule for a response that a proxy gives in the endpoint's place.
pub(super) const fn proxy_rule(cause: Cause, detail: Detail, rows: &'static [Row]) -> Rule {
    Rule {
        hop: Some(Hop::Proxy),
        ..rule(cause, detail, rows)
    }
}

pub(super) struct Row {
    /// Who is known to answer so. The row holds for anyone who does.
    pub provider: &'static str,
    /// Any one of these will do.
    pub statuses: &'static [Status],
    /// All of these must show.
    pub signs: &'static [Sign],
}

pub(super) const fn row(
    provider: &'static str,
    statuses: &'static [Status],
    signs: &'static [Sign],
) -> Row {
    Row {
        provider,
        statuses,
        signs,
    }
}

impl Row {
    pub fn fits(&self, head: &Head, evidence: &Evidence) -> bool {
        let mut statuses = self.statuses.iter();
        let mut signs = self.signs.iter();
        statuses.any(|status| status.holds(head, evidence))
            && signs.all(|sign| sign.shows(head, evidence))
    }
}

/// Where a row applies.
#[derive(Clone, Copy)]
pub(super) enum Status {
    /// That status, also where an error inside a 2xx reply names it.
    Is(u16),
    Any3xx,
    Any4xx,
    Any5xx,
    /// An error told inside a 2xx reply.
    Inside2xx,
}

impl Status {
    fn holds(self, head: &Head, evidence: &Evidence) -> bool {
        match self {
            Self::Is(status) => {
                head.status == status || (head.is_success() && evidence.status == Some(status))
            }
            Self::Any3xx => (300..400).contains(&head.status),
            Self::Any4xx => (400..500).contains(&head.status),
            Self::Any5xx => (500..600).contains(&head.status),
            Self::Inside2xx => head.is_success(),
        }
    }
}

/// Something that a response shows. All text is in lower case, and any one word of a list will do.
pub(super) enum Sign {
    /// A machine-readable field equals the word.
    Code(&'static [&'static str]),
    /// A message holds the fragment. `\n` stands for the message's end.
    Prose(&'static [&'static str]),
    /// A message has the word "model", perhaps the model's name, and then the fragment.
    OfModel(&'static [&'static str]),
    /// An HTML body holds the fragment.
    Page(&'static [&'static str]),
    /// The named header holds the fragment; `""` is in any value.
    Header(&'static str, &'static [&'static str]),
    /// The body is empty.
    NoBody,
}

impl Sign {
    fn shows(&self, head: &Head, evidence: &Evidence) -> bool {
        let holds = |text: &str, fragments: &[&str]| fragments.iter().any(|f| text.contains(f));
        match self {
            Self::Code(words) => evidence.codes.iter().any(|code| words.contains(&&**code)),
            Self::Prose(fragments) => holds(&evidence.prose, fragments),
            Self::OfModel(fragments) => is_said_of_model(&evidence.prose, fragments),
            Self::Page(fragments) => holds(&evidence.page, fragments),
            Self::Header(name, fragments) => fragments.iter().any(|f| head.header_has(name, f)),
            Self::NoBody => evidence.prose.trim().is_empty() && evidence.page.is_empty(),
        }
    }
}

fn is_said_of_model(prose: &str, fragments: &[&str]) -> bool {
    let starts = |text: &str| fragments.iter().any(|fragment| text.starts_with(fragment));
    prose.split("model ").skip(1).any(|rest| {
        let after_name = rest
            .split_once(' ')
            .filter(|(name, _)| !name.contains('\n'));
        starts(rest) || after_name.is_some_and(|(_, after)| starts(after))
    })
}
