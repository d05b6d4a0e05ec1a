//! Hints, in the words of whoever reads them.
//!
//! A template may hold:
//! - `{field}`: that option, as a flag on the command line and by its name elsewhere;
//! - `{wait}`: the advice to wait, or to wait longer if the run did;
//! - `[a|b|c]`: one text for each [`Audience`], in its order.

use super::{
    cause::{Cause, Fix},
    reason::{Detail, Reason},
};
use crate::input::flag;

names! {
    /// Who reads a hint.
    Audience {
        Cli = "cli": "Someone at the command line, who sets flags.",
        Node = "node": "A program that passes options.",
        File = "file": "The author of a targets file, who sets fields.",
    }
}

names! {
    /// Where the key of a request came from.
    KeySource {
        None = "none": "No key was sent.",
        Withheld = "withheld": "No key was sent; the variable in `keyVariable` is for another host.",
        Variable = "variable": "The variable in `keyVariable`.",
        File = "file": "A file.",
        Option = "option": "The `apiKey` option.",
        Headers = "headers": "No key was given, but the caller's own headers or the URL's userinfo were sent.",
    }
}

/// LiteLLM 1.108 with no database answers a request that has no key with a bare 500.
const KEY_MAY_BE_WANTED: &str = "No key was sent, and some gateways fail so without one: if this one wants a key, name its variable in {apiKeyEnv}.";
/// Options that a program or a file gives inside `policy`.
const POLICY_FIELDS: [&str; 2] = ["deadline", "attemptTimeout"];

/// What is known of a run, beside its cause and reason.
#[derive(Default)]
pub(crate) struct Circumstances<'a> {
    /// It ran under the `wait` preset.
    pub waited: bool,
    pub key_source: Option<KeySource>,
    pub key_variable: Option<&'a str>,
    pub proxy_variable: Option<&'a str>,
    pub loopback_via_proxy: bool,
    pub context_tokens: Option<u64>,
}

/// The fixed advice of the reason, or else of the cause, and then the facts that bear on it.
pub(crate) fn hint(
    cause: Cause,
    reason: Option<Reason>,
    run: &Circumstances,
    audience: Audience,
) -> String {
    let advice = reason.map_or(cause.advice(), Reason::advice);
    let fix = reason.map_or(cause.fix(), Reason::fix);
    let wait = if run.waited {
        "raise {deadline}"
    } else {
        "{wait}"
    };
    let mut sentences = vec![advice.replace("{wait}", wait)];
    let is_because = |detail: Detail| reason == Some(detail.into());
    let may_be_our_key = fix == Fix::Key || (cause == Cause::AuthFailed && fix != Fix::Server);
    if may_be_our_key && !is_because(Detail::NoKeySent) {
        sentences.extend(about_key(run));
    }
    let sent_no_key = matches!(run.key_source, Some(KeySource::None | KeySource::Withheld));
    if is_because(Detail::Unexplained) && sent_no_key {
        sentences.push(KEY_MAY_BE_WANTED.to_owned());
    }
    if cause == Cause::ContextTooSmall || is_because(Detail::ContextOverflow) {
        sentences.extend(
            run.context_tokens
                .map(|tokens| format!("The window is {tokens} tokens.")),
        );
    }
    let may_be_the_proxys =
        matches!(fix, Fix::Network | Fix::Server | Fix::Url) || cause == Cause::Timeout;
    if may_be_the_proxys || run.loopback_via_proxy {
        sentences.extend(about_proxy(run));
    }
    render(&sentences.join(" "), audience)
}

fn about_key(run: &Circumstances) -> Option<String> {
    let variable = run.key_variable.unwrap_or("a variable");
    match run.key_source? {
        KeySource::Variable => Some(format!("The key that was sent came from {variable}.")),
        KeySource::File => Some("The key that was sent came from {apiKeyFile}.".to_owned()),
        KeySource::Option => Some("The key that was sent came from {apiKey}.".to_owned()),
        KeySource::Withheld => Some(format!("{variable} is set, and was withheld.")),
        KeySource::Headers => Some("No key was sent, only your own headers.".to_owned()),
        KeySource::None => Some("No key was sent.".to_owned()),
    }
}

fn about_proxy(run: &Circumstances) -> Option<String> {
    let mut sentence = format!(
        "The request went through the proxy in {}.",
        run.proxy_variable?
    );
    if run.loopback_via_proxy {
        sentence.push_str(" A server on this machine must be listed in NO_PROXY.");
    }
    Some(sentence)
}

/// Fills in a template.
pub(crate) fn render(template: &str, audience: Audience) -> String {
    let chosen = fill(template, ['[', ']'], |texts| {
        let text = texts.split('|').nth(audience as usize);
        text.map_or_else(|| format!("[{texts}]"), str::to_owned)
    });
    fill(&chosen, ['{', '}'], |field| match (field, audience) {
        ("wait", Audience::Cli) => "use `inferprobe wait`".to_owned(),
        ("wait", Audience::Node) => r#"use `policy: "wait"`"#.to_owned(),
        ("wait", Audience::File) => r#"use `policy = "wait"`"#.to_owned(),
        (_, Audience::Cli) => flag(field),
        (_, Audience::Node | Audience::File) => {
            let table = if POLICY_FIELDS.contains(&field) {
                "policy."
            } else {
                ""
            };
            format!("`{table}{field}`")
        }
    })
}

/// Replaces each pair of brackets by what `value` makes of the text inside.
fn fill(template: &str, [open, close]: [char; 2], value: impl Fn(&str) -> String) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once(open)
        && let Some((inside, after)) = after.split_once(close)
    {
        filled.push_str(before);
        filled.push_str(&value(inside));
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_audience_gets_its_own_words() {
        let words = |audience| render("Set {minContext}[, or {api}||!].", audience);
        assert_eq!(words(Audience::Cli), "Set --min-context, or --api.");
        assert_eq!(words(Audience::Node), "Set `minContext`.");
        assert_eq!(words(Audience::File), "Set `minContext`!.");
    }

    #[test]
    fn a_run_that_waited_is_not_told_to_wait() {
        let advice = |waited| {
            let run = Circumstances {
                waited,
                ..Circumstances::default()
            };
            hint(Cause::ModelLoading, None, &run, Audience::Cli)
        };
        assert!(advice(false).contains("inferprobe wait"));
        assert!(advice(true).contains("--deadline") && !advice(true).contains("wait"));
    }
}
