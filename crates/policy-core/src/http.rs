//! The parts of HTTP that drivers and the core both speak of.

names! {
    /// A request's method.
    Method {
        Get = "GET": "The request has no body.",
        Post = "POST": "The request has a JSON body.",
    }
}

/// A header's name and its value.
pub type Header = (String, String);

/// A response's status and headers.
#[derive(Clone, Debug, Default)]
pub struct Head {
    /// The status code.
    pub status: u16,
    /// The headers, with names in any case.
    pub headers: Vec<Header>,
    /// Whether this is a proxy's refusal of CONNECT.
    pub tunnel: bool,
    /// This machine's wall clock at its arrival, for a delay that is given as a date.
    pub unix_ms: u64,
}

impl Head {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(given, _)| given.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
    }

    /// Whether the header holds `fragment`, which is in lower case.
    pub(crate) fn header_has(&self, name: &str, fragment: &str) -> bool {
        self.header(name)
            .is_some_and(|value| value.to_ascii_lowercase().contains(fragment))
    }

    /// Whether the body's end is marked by something other than the connection's close.
    pub fn is_framed(&self) -> bool {
        self.header("content-length").is_some() || self.header("transfer-encoding").is_some()
    }

    /// Whether the body must be inflated before the machine is given it.
    pub fn is_gzip(&self) -> bool {
        self.header_has("content-encoding", "gzip")
    }

    /// Whether the body may hold what was asked for.
    pub(crate) fn is_success(&self) -> bool {
        !self.tunnel && (200..300).contains(&self.status)
    }
}
