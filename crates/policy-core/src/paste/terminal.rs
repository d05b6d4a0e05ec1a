//! Taking the terminal out of a paste: colours, prompts, commands and curl's progress meter.

use super::body::own_text_length;

/// A line of the progress meter is this wide, and other output may follow it with no line break.
const METER_WIDTH: usize = 78;
/// A prompt's host and folder together are no longer than this.
const MAX_PROMPT_BYTES: usize = 200;

/// What the last command that printed anything printed. Text with no prompt is all output.
pub fn last_output(text: &str) -> String {
    let text = without_meter(&without_colours(text));
    let mut session = Session::default();
    let mut lines = text.lines().filter(|line| !line.starts_with("```"));
    while let Some(line) = lines.next() {
        let Some(prompt) = Prompt::find(line) else {
            session.print(line);
            continue;
        };
        session.print(prompt.output_before);
        session.begin(prompt.command);
        skip_rest_of_command(prompt.command, &mut lines);
    }
    session.begin("");
    session.last.trim().to_owned()
}

#[derive(Default)]
struct Session {
    last: String,
    current: String,
    /// The current command is `echo $?`, so its output is the exit code of the one before.
    echoes_exit: bool,
}

impl Session {
    fn print(&mut self, line: &str) {
        self.current.push_str(line);
        self.current.push('\n');
    }

    fn begin(&mut self, command: &str) {
        let printed = std::mem::take(&mut self.current);
        let is_blank = |text: &str| text.trim().is_empty();
        if self.echoes_exit && !is_blank(&self.last) {
            // Anything that was printed says more than the code does.
        } else if !is_blank(&printed) {
            self.last = printed;
        }
        self.echoes_exit = command.trim() == "echo $?";
    }
}

struct Prompt<'a> {
    /// A body with no last line break leaves the next prompt on its line.
    output_before: &'a str,
    command: &'a str,
}

impl<'a> Prompt<'a> {
    fn find(line: &'a str) -> Option<Self> {
        let (own, rest) = line.split_at(own_text_length(line));
        let (before, command) = named_prompt(rest)
            .or_else(|| bare_prompt(rest))
            .or_else(|| curl_command(rest))?;
        Some(Self {
            output_before: &line[..own.len() + before.len()],
            command,
        })
    }
}

/// `user@host:~$ command`, `[user@host dir]# command` or `user@host dir % command`.
fn named_prompt(line: &str) -> Option<(&str, &str)> {
    line.match_indices('@').take(4).find_map(|(at, _)| {
        let (before, after) = line.split_at(at);
        let sign = after
            .bytes()
            .take(MAX_PROMPT_BYTES)
            .position(|byte| b"$#%".contains(&byte))?;
        let (place, command) = (&after[..sign], &after[sign + 1..]);
        let is_place = match after.as_bytes()[sign] {
            b'%' => place.ends_with(' ') && place.split(' ').count() == 3,
            _ => place.ends_with(']') || (place.contains(':') && !place.contains(' ')),
        };
        if !is_place || !(command.is_empty() || command.starts_with(' ')) {
            return None;
        }
        // Nothing shows where a body ends and the user's name begins, so a lone word is the name.
        let name = before.rsplit(") ").next().unwrap_or(before);
        let is_name = !name.contains([' ', '>', '"']);
        Some((if is_name { "" } else { before }, command))
    })
}

fn bare_prompt(line: &str) -> Option<(&str, &str)> {
    let command = line.trim_start().strip_prefix(['$', '%', '❯', '➜'])?;
    (command.is_empty() || command.starts_with(' ')).then_some(("", command))
}

/// A curl command after a prompt of any other form, or with none.
fn curl_command(line: &str) -> Option<(&str, &str)> {
    let (prompt, arguments) = line
        .split_once("curl ")
        .or_else(|| line.split_once("curl.exe "))?;
    let prompt = prompt.trim_end();
    let is_prompt = prompt.is_empty() || prompt.ends_with(['$', '#', '%', '>', '+', '❯']);
    let first = arguments.split_whitespace().next()?;
    let is_argument = first.starts_with(['-', '"', '\'', '$']) || first.contains([':', '/']);
    (is_prompt && is_argument).then_some(("", arguments))
}

/// A command goes on after a backslash, and inside quotes, where the request's JSON often is.
fn skip_rest_of_command<'a>(first: &'a str, lines: &mut impl Iterator<Item = &'a str>) {
    let mut quote = None;
    for line in std::iter::once(first).chain(lines) {
        let mut escaped = false;
        for c in line.trim_end().chars() {
            match c {
                '\'' | '"' if !escaped && quote.is_none() => quote = Some(c),
                '\'' | '"' if !escaped && quote == Some(c) => quote = None,
                _ => {}
            }
            escaped = c == '\\' && !escaped && quote != Some('\'');
        }
        let goes_on = escaped || line.trim_end().ends_with(['^', '`']);
        if quote.is_none() && !goes_on {
            return;
        }
    }
}

fn without_colours(text: &str) -> String {
    let mut pieces = text.trim_start_matches('\u{feff}').split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.find(|c: char| c.is_ascii_alphabetic());
        plain.push_str(end.map_or("", |end| &piece[end + 1..]));
    }
    plain
}

/// The meter is redrawn after a carriage return, wherever the output has got to.
fn without_meter(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        if line.contains("% Received % Xferd") || line.contains("Dload  Upload") {
            continue;
        }
        let mut ends_in_meter = false;
        for piece in line.split('\r').filter(|piece| !piece.is_empty()) {
            let output = &piece[meter_length(piece)..];
            ends_in_meter = output.is_empty();
            plain.push_str(output);
        }
        if !ends_in_meter {
            plain.push('\n');
        }
    }
    plain
}

fn meter_length(piece: &str) -> usize {
    let length = piece
        .bytes()
        .take(METER_WIDTH)
        .take_while(|byte| b"0123456789 .:-kMG".contains(byte))
        .count();
    let columns = piece[..length].split_whitespace().count();
    if columns >= 8 { length } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_and_commands_are_dropped() {
        for text in [
            "dev@box:~$ curl -i localhost\n{\"a\":1}dev@box:~$ ",
            "(venv) [root@box app]# curl localhost \\\n  -d '{\n\"b\": 2\n}'\n{\"a\":1}\n",
            "me@mac app % curl -s localhost\n{\"a\":1}%",
            "PS C:\\> curl.exe localhost:80\r\n\x1b[1m{\"a\":1}\x1b[0m\r\n",
            "```sh\n$ curl -s first\n{}\n$ curl -s second\n{\"a\":1}\n$ echo $?\n0\n```",
        ] {
            assert_eq!(last_output(text), "{\"a\":1}", "{text}");
        }
    }

    #[test]
    fn a_body_that_looks_like_a_terminal_stays() {
        for text in [
            "{\"text\":\"run dev@box:~$ curl -i there\"}",
            "write to help@example.com for 100% of $5",
            "curl failed to verify the legitimacy of the server",
        ] {
            assert_eq!(last_output(text), text);
        }
    }

    #[test]
    fn the_meter_leaves_the_output_whole() {
        let meter =
            "100   171  100   169  100     2  19208    227 --:--:-- --:--:-- --:--:-- 21375";
        assert_eq!(
            last_output(&format!("\r{meter}404 not\r{meter}\n found")),
            "404 not found"
        );
    }
}
