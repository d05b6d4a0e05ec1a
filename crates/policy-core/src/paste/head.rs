//! A response's head as curl prints it.

/// A status line and the headers after it, with their names in lower case.
pub struct Head {
    pub status: u16,
    /// The text after the status.
    pub phrase: String,
    pub headers: Vec<(String, String)>,
}

impl Head {
    pub fn parse(line: &str) -> Option<Self> {
        let (version, rest) = line.split_once(' ')?;
        version
            .get(..5)?
            .eq_ignore_ascii_case("http/")
            .then_some(())?;
        let (status, phrase) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self {
            status: status
                .parse()
                .ok()
                .filter(|status| (100..1000).contains(status))?,
            phrase: phrase.to_owned(),
            headers: Vec::new(),
        })
    }

    fn header(&self, wanted: &str) -> Option<&str> {
        let (_, value) = self.headers.iter().find(|(name, _)| name == wanted)?;
        Some(value)
    }

    /// The length of the body as curl prints it.
    pub fn body_length(&self) -> Option<usize> {
        match self.header("content-encoding") {
            Some(_) => None,
            None => self.header("content-length")?.parse().ok(),
        }
    }

    /// `100 Continue` and an opened tunnel say nothing of the request.
    pub fn is_interim(&self) -> bool {
        self.status < 200 || self.phrase.eq_ignore_ascii_case("connection established")
    }
}

/// A header's name and value. The first line of a stream looks like one, and is not.
pub fn header_line(line: &str) -> Option<(String, String)> {
    let (name, value) = line.split_once(':')?;
    let is_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let is_event = ["", "data", "event"].contains(&name);
    (is_name && !is_event).then(|| (name.to_ascii_lowercase(), value.trim().to_owned()))
}
