//! Reading a failure as a person pastes it: curl's output, a client's error or a line of a log.
//!
//! The reader only works out what the endpoint sent. The cause then comes from the same rules as a
//! probe's. Where the text cannot decide, it is refused with what is missing, rather than guessed.

mod body;
mod curl;
mod envelope;
mod fault;
mod head;
mod literal;
mod message;
mod status;
mod terminal;

pub use body::Shape;

use crate::{diagnose::Fault, input::InputError};

/// The longest text that is read.
const MAX_PASTE_BYTES: usize = 2 << 20;

const NO_BODY: &str = "The text holds no body, which could name another cause or show that a proxy \
                       answered. Paste the output of curl -sSi.";

/// What the endpoint sent, as far as the text shows it. It has a status, a fault or both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pasted {
    /// The response's status.
    pub status: Option<u16>,
    /// The response's headers.
    pub headers: Vec<(String, String)>,
    /// The response's body.
    pub body: String,
    /// Whether the status or fault is a proxy's, in answer to CONNECT.
    pub tunnel: bool,
    /// A transport failure; after a status, it takes the place of the body's end.
    pub fault: Option<Fault>,
    /// The request that such a reply answers.
    pub shape: Shape,
    /// What the text lacks that could change the cause.
    pub missing: Option<&'static str>,
}

impl Pasted {
    fn of_response(status: u16, headers: Vec<(String, String)>, body: String) -> Self {
        Self {
            status: Some(status),
            headers,
            shape: Shape::of(&body),
            body,
            ..Self::default()
        }
    }

    fn of_status(status: u16) -> Self {
        Self {
            status: Some(status),
            // The rules read an empty body as a sign of its own, and this one is only unknown.
            body: "?".to_owned(),
            missing: (status >= 400).then_some(NO_BODY),
            ..Self::default()
        }
    }

    fn of_fault(fault: Fault) -> Self {
        Self {
            fault: Some(fault),
            ..Self::default()
        }
    }

    fn of_refused_tunnel(status: u16) -> Self {
        Self {
            status: Some(status),
            tunnel: true,
            ..Self::default()
        }
    }
}

/// Reads pasted text, in time that grows no faster than its length.
pub fn read(text: &str) -> Result<Pasted, InputError> {
    if text.len() > MAX_PASTE_BYTES {
        return Err(refusal("the text is larger than 2 MiB"));
    }
    let output = terminal::last_output(text);
    if let Some(pasted) = lone_number(&output) {
        return Ok(pasted);
    }
    if let Some(result) = curl::read(&output) {
        return result;
    }
    if let Some(result) = body::read_alone(&output) {
        return result;
    }
    message::read(&output)
}

fn refusal(problem: &'static str) -> InputError {
    InputError::new("", problem)
}

/// A status or an exit code as people type it: `503`, `56`, `curl:56` or `curl exited with code 7`.
fn lone_number(text: &str) -> Option<Pasted> {
    const FILLERS: &[&str] = &["curl", "exit", "exited", "with", "code", "status", "error"];
    if text.len() > 40 {
        return None;
    }
    let text = text.to_ascii_lowercase();
    let mut words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || ":()".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let number: u16 = words.pop()?.parse().ok()?;
    if !words.iter().all(|word| FILLERS.contains(word)) {
        return None;
    }
    let names_curl = words.contains(&"curl");
    let is_exit = names_curl || (number < 100 && !words.contains(&"error"));
    match number {
        300..600 => Some(Pasted::of_status(number)),
        1..256 if is_exit => curl::read(&format!("curl: ({number})"))?.ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use proptest::{
        collection::vec,
        sample::select,
        strategy::{Strategy, ValueTree},
        test_runner::TestRunner,
    };

    use super::*;

    #[test]
    fn a_number_is_a_status_or_an_exit_code() {
        assert_eq!(read(" 503\r\n").unwrap().status, Some(503));
        for text in ["28", "curl:28", "exit 28", "curl exited with code 28"] {
            assert_eq!(read(text).unwrap().fault, Some(Fault::Timeout), "{text}");
        }
        for text in ["", "0", "200", "28 Jan 2027", "7 tests failed", "error 7"] {
            assert!(read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_short_text_is_a_lone_number() {
        assert!(lone_number(&format!("{:>40}", 503)).is_some());
        assert!(lone_number(&format!("{:>41}", 503)).is_none());
    }

    #[test]
    fn any_mix_of_the_forms_gives_a_status_or_a_fault_or_is_refused() {
        let pieces: Vec<&str> = "\n|\r|\n  | |é|❯ |a@b:~$ |curl -i |'|\"|\\|{|}|[|]|<|< |> |* |HTTP/2 |200|429|\
            content-length: 1|curl: (|7)|Error: |Error(|error: |data: |\x1b[|<title>| (path: |timed out"
            .split('|')
            .collect();
        let texts = vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat());
        let mut runner = TestRunner::deterministic();
        for _ in 0..3000 {
            let text = texts.new_tree(&mut runner).unwrap().current();
            if let Ok(pasted) = read(&text) {
                assert!(
                    pasted.status.is_some() || pasted.fault.is_some(),
                    "{text:?}"
                );
            }
        }
    }

    /// Quadratic work on any of these would take many minutes.
    #[test]
    fn a_long_text_is_read_in_linear_time() {
        let pieces = [
            "{",
            "[",
            "{'a':",
            "a@",
            "a@b:",
            "\r",
            "\x1b[",
            "$ curl '\n",
            "curl: (",
            "curl ",
            "< ",
            "error 40",
            "error: {\n",
            "HTTP/1.1 429\n",
            "a: b\n",
            "* a\n",
            "data: {\n",
            "1 ",
        ];
        for piece in pieces {
            let text = piece.repeat(MAX_PASTE_BYTES / 4 / piece.len());
            for text in [format!("429 {text}"), text] {
                let began = Instant::now();
                drop(read(&text));
                assert!(began.elapsed() < Duration::from_secs(60), "{piece:?}");
            }
        }
    }
}
