//! What curl prints: heads under `-i` or `-v`, the body, its notes and its error, in any order.

use super::{
    Pasted, body, fault,
    head::{Head, header_line},
    refusal, status,
};
use crate::{diagnose::Fault, input::InputError};

/// curl writes these to stderr, so they may land in the middle of a body's line.
const INTERRUPTIONS: &[&str] = &[
    "curl: (",
    "curl exit",
    "* Connection #",
    "* Closing connection",
    "* TLSv1.",
];
/// The exit code of `--fail`, which stands for a status.
const FAILED_STATUS: u8 = 22;
/// The statuses with which a proxy refuses CONNECT, and an endpoint a request.
const TUNNEL_STATUSES: &[u16] = &[403, 502, 503, 504];

const NO_ERROR_LINE: &str = "With no body this may also be a proxy's refusal of CONNECT, \
                             which curl tells apart only under -v, or with neither -s nor -f.";

/// The lines of the output, sorted by what they are.
#[derive(Default)]
struct Transcript {
    head: Option<Head>,
    in_head: bool,
    body: String,
    /// `-v` has shown a CONNECT, and no request since.
    connecting: bool,
    exit: Option<u8>,
    /// The error line or, under `-sv`, the notes since curl last made progress. In lower case.
    complaint: String,
}

/// Reads the text if it has a head, an error line or the notes of `-v`.
pub fn read(text: &str) -> Option<Result<Pasted, InputError>> {
    let mut transcript = Transcript::default();
    for line in text.lines() {
        let (output, interruption) = split_interruption(line);
        if interruption.is_empty() {
            transcript.read_line(line, "\n");
        } else {
            transcript.read_line(output, "");
            transcript.read_line(interruption, "\n");
        }
    }
    let is_verbose = text.starts_with("* ") || text.contains("\n* Closing connection");
    let is_curl = transcript.head.is_some() || transcript.exit.is_some() || is_verbose;
    is_curl.then(|| transcript.conclude())
}

fn split_interruption(line: &str) -> (&str, &str) {
    let own = body::own_text_length(line);
    let rest = &line[own..];
    // `--retry` prints each head straight after the body before it.
    let at = Head::parse(rest).map(|_| 0).or_else(|| {
        INTERRUPTIONS
            .iter()
            .filter_map(|mark| rest.find(mark))
            .min()
    });
    match at.map(|at| own + at) {
        None | Some(0) => (line, ""),
        Some(at) => line.split_at(at),
    }
}

/// `curl: (7) Failed to connect`, or `curl exit 7` as our own smoke script says it.
fn error_line(line: &str) -> Option<(u8, &str)> {
    let leads = ["curl: (", "curl exit ", "curl exited with code "];
    let rest = leads.iter().find_map(|lead| line.strip_prefix(lead))?;
    let (code, message) = rest.split_once([')', ':']).unwrap_or((rest, ""));
    Some((code.parse().ok().filter(|&code| code > 0)?, message))
}

impl Transcript {
    fn read_line(&mut self, line: &str, line_break: &str) {
        let trimmed = line.trim();
        let (mark, marked) = trimmed.split_once(' ').unwrap_or((trimmed, ""));
        if let Some((exit, message)) = error_line(trimmed) {
            self.exit = Some(exit);
            self.complaint = message.to_ascii_lowercase();
            return;
        }
        match mark {
            "*" => self.read_note(marked),
            ">" => self.read_request(marked),
            "<" => _ = self.read_head(marked),
            "{" | "}" if marked.ends_with(" bytes data]") => {}
            "Warning:" | "Note:" => {}
            _ => {
                if !self.read_head(trimmed) {
                    self.body.extend([line, line_break]);
                }
            }
        }
    }

    fn read_note(&mut self, note: &str) {
        if self.exit.is_some() {
            return;
        }
        if note.starts_with("Connected to") || note.starts_with("Established connection") {
            self.complaint.clear();
        } else {
            self.complaint.extend([&note.to_ascii_lowercase(), "\n"]);
        }
    }

    fn read_request(&mut self, line: &str) {
        if line.contains(" HTTP/") {
            self.connecting = line.starts_with("CONNECT ");
            if self.exit.is_none() {
                self.complaint.clear();
            }
        }
    }

    /// Says whether the line belongs to a head.
    fn read_head(&mut self, line: &str) -> bool {
        if let Some(head) = Head::parse(line) {
            // A probe follows no redirect, so what `-L` went on to get does not count.
            if !self.is_redirected() {
                self.head = Some(head);
            }
            self.body.clear();
            self.in_head = true;
        } else if !self.in_head {
            return false;
        } else if let (Some(header), Some(head)) = (header_line(line), &mut self.head) {
            head.headers.push(header);
        } else {
            self.in_head = false;
            return line.is_empty();
        }
        true
    }

    fn is_redirected(&self) -> bool {
        self.head
            .as_ref()
            .is_some_and(|head| (300..400).contains(&head.status))
    }

    /// The status with which a proxy refused CONNECT.
    fn refused_tunnel(&self) -> Option<u16> {
        let shown = self.head.as_ref().map(|head| head.status);
        fault::refused_tunnel(&self.complaint)
            .or(shown.filter(|&status| self.connecting && status >= 300))
    }

    fn failure(&self) -> Option<Pasted> {
        match self.exit {
            Some(FAILED_STATUS) => None,
            Some(exit) => fault::of_curl_exit(exit, &self.complaint),
            None => fault::in_words(&self.complaint),
        }
    }

    fn conclude(mut self) -> Result<Pasted, InputError> {
        if let Some(status) = self.refused_tunnel() {
            return Ok(Pasted {
                headers: self.head.map_or_default(|head| head.headers),
                ..Pasted::of_refused_tunnel(status)
            });
        }
        let failure = self.failure();
        let head = self
            .head
            .take()
            .filter(|head| !head.is_interim() && !self.connecting);
        match (head, failure) {
            (Some(head), failure) => self.with_head(head, failure),
            (None, Some(failure)) => Ok(failure),
            (None, None) => self.without_head(),
        }
    }

    fn with_head(self, head: Head, failure: Option<Pasted>) -> Result<Pasted, InputError> {
        let body = body::trimmed(&self.body, head.body_length());
        let is_hidden = body.is_empty() && head.body_length() != Some(0);
        if is_hidden {
            return self.with_hidden_body(head, failure);
        }
        // A connection that never opened was an earlier try's, or that of a redirect.
        let fault = failure.and_then(|failure| failure.fault);
        let fault = fault.filter(|fault| !fault.before_connection());
        let may_be_tunnel = body.is_empty() && TUNNEL_STATUSES.contains(&head.status);
        Ok(Pasted {
            missing: may_be_tunnel.then_some(NO_ERROR_LINE),
            fault: fault.or(body::is_cut(&body).then_some(Fault::Truncated)),
            ..Pasted::of_response(head.status, head.headers, body)
        })
    }

    fn with_hidden_body(self, head: Head, failure: Option<Pasted>) -> Result<Pasted, InputError> {
        if head.status < 300 {
            return failure.ok_or_else(|| {
                refusal("the status is a success, but the body is missing; paste the output of curl -sSi")
            });
        }
        // Under -s, a proxy's refusal of CONNECT is a head with no body and no error line.
        let may_be_tunnel =
            head.status == 403 && head.body_length().is_some() && self.exit.is_none();
        if may_be_tunnel && !status::rules_know(head.status, &head.headers, "") {
            return Err(refusal(
                "the body is missing, so this 403 may be a proxy's or the endpoint's; \
                 paste the output of curl -sSi",
            ));
        }
        let mut pasted = Pasted::of_status(head.status);
        pasted.headers = head.headers;
        // A log may put the server's message in the place of the phrase.
        pasted.body += &head.phrase;
        Ok(pasted)
    }

    fn without_head(self) -> Result<Pasted, InputError> {
        let body = body::trimmed(&self.body, None);
        match status::Mention::find(&self.complaint) {
            Some(failed) if body.is_empty() => Ok(Pasted::of_status(failed.status)),
            Some(failed) => Ok(Pasted::of_response(failed.status, Vec::new(), body)),
            None => body::read_alone(&body).unwrap_or_else(|| {
                Err(refusal(
                    "the text ends before curl's response or error; paste all of its output",
                ))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasted(text: &str) -> Pasted {
        read(text).unwrap().unwrap()
    }

    #[test]
    fn the_last_head_counts_but_for_a_redirect() {
        let retried = "HTTP/1.1 100 Continue\n\nHTTP/2 503\n\n{}HTTP/2 429\nRetry-After: 7\n\n[1]";
        let headers = vec![("retry-after".to_owned(), "7".to_owned())];
        assert_eq!(
            pasted(retried),
            Pasted::of_response(429, headers, "[1]".to_owned())
        );
        assert_eq!(
            pasted("HTTP/2 302\n\nHTTP/2 200\n\n<html>").status,
            Some(302)
        );
    }

    #[test]
    fn a_refused_connect_is_the_proxys() {
        for text in [
            "curl: (56) Received HTTP code 403 from proxy after CONNECT",
            "> CONNECT a:443 HTTP/1.1\n< HTTP/1.1 403 Forbidden",
        ] {
            assert_eq!(pasted(text), Pasted::of_refused_tunnel(403));
        }
    }

    #[test]
    fn notes_are_curls_if_they_open_the_text_or_close_a_connection() {
        assert!(read("* Connection refused").is_some());
        assert!(read("Hello\n* Connection refused\n* Closing connection 0").is_some());
        assert!(read("To do:\n* Connection refused").is_none());
    }

    #[test]
    fn an_interruption_leaves_the_body_whole() {
        let text = "< HTTP/2 400\n<\n{\"a\":* Connection #0 to host a left intact\n1}";
        assert_eq!(pasted(text).body, "{\"a\":1}");
    }

    #[test]
    fn an_error_that_the_server_quotes_is_not_curls() {
        assert_eq!(
            pasted("HTTP/2 200\n\n{\"a\":\"curl: (18) cut\"}").fault,
            None
        );
    }
}
