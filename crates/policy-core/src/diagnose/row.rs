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
    /// Who is known to answer so, for the docs. The row holds for anyone who does.
    /// Other builds leave it out, for the size of the WASM module.
    #[cfg(any(test, feature = "codegen"))]
    pub provider: &'static str,
    /// Any one of these will do.
    pub statuses: &'static [Status],
    /// All of these must show.
    pub signs: &'static [Sign],
}

pub(super) const fn row(
    _provider: &'static str,
    statuses: &'static [Status],
    signs: &'static [Sign],
) -> Row {
    Row {
        #[cfg(any(test, feature = "codegen"))]
        provider: _provider,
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

/// Alternatives in lower case, with `|` between them. As lists they would add kilobytes to the WASM module.
pub(super) type Words = &'static str;

/// Something that a response shows.
pub(super) enum Sign {
    /// A machine-readable field equals the word.
    Code(Words),
    /// A message holds the fragment. `\n` stands for the message's end.
    Prose(Words),
    /// A message has the word "model", perhaps the model's name, and then the fragment.
    OfModel(Words),
    /// An HTML body holds the fragment.
    Page(Words),
    /// The named header holds the fragment; `""` is in any value.
    Header(&'static str, Words),
    /// The body is empty.
    NoBody,
}

impl Sign {
    fn shows(&self, head: &Head, evidence: &Evidence) -> bool {
        match *self {
            Self::Code(words) => any(words, &|word| {
                evidence.codes.iter().any(|code| code == word)
            }),
            Self::Prose(words) => any(words, &|word| evidence.prose.contains(word)),
            Self::OfModel(words) => is_said_of_model(&evidence.prose, words),
            Self::Page(words) => any(words, &|word| evidence.page.contains(word)),
            Self::Header(name, words) => any(words, &|word| head.header_has(name, word)),
            Self::NoBody => evidence.prose.trim().is_empty() && evidence.page.is_empty(),
        }
    }
}

fn any(words: Words, fits: &dyn Fn(&str) -> bool) -> bool {
    words.split('|').any(fits)
}

fn is_said_of_model(prose: &str, words: Words) -> bool {
    let starts = |text: &str| any(words, &|word| text.starts_with(word));
    prose.split("model ").skip(1).any(|rest| {
        let after_name = rest
            .split_once(' ')
            .filter(|(name, _)| !name.contains('\n'));
        starts(rest) || after_name.is_some_and(|(_, after)| starts(after))
    })
}
