//! Why a request, or an attempt, did not pass.

use super::{
    cause::Cause,
    defect::Defect,
    reason::{Detail, Healing, Reason},
};

names! {
    /// Who failed, where it is known not to be the endpoint.
    Hop {
        Proxy = "proxy": "The proxy or the sandbox's gateway.",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub cause: Cause,
    pub reason: Option<Reason>,
    pub hop: Option<Hop>,
    /// The status of the response that showed it.
    pub status: Option<u16>,
    /// The delay that the server named.
    pub server_delay_ms: Option<u64>,
    /// The server sent `x-should-retry: false`.
    pub retry_declined: bool,
    /// The port refused the connection, which cost the server nothing.
    pub port_refused: bool,
    /// The context window that the server named.
    pub context_tokens: Option<u64>,
}

impl Problem {
    pub fn new(cause: Cause, reason: impl Into<Reason>) -> Self {
        Self::from(cause).becomes(cause, reason)
    }

    /// The same event, understood better.
    pub fn becomes(self, cause: Cause, reason: impl Into<Reason>) -> Self {
        Self {
            cause,
            reason: Some(reason.into()),
            ..self
        }
    }

    /// With this reason, unless it has one.
    pub fn or_because(self, reason: impl Into<Reason>) -> Self {
        self.becomes(self.cause, self.reason.unwrap_or(reason.into()))
    }

    pub fn is_because(self, reason: impl Into<Reason>) -> bool {
        self.reason == Some(reason.into())
    }

    /// Whether the way to the endpoint failed, so that it never saw the request.
    pub fn is_before_request(self) -> bool {
        let is_of_the_way = |detail| self.is_because(detail);
        let never_connected = [Detail::ConnectTimeout, Detail::HandshakeStalled]
            .into_iter()
            .any(is_of_the_way);
        never_connected || (self.hop.is_some() && self.status.is_none())
    }

    pub fn healing(self) -> Healing {
        match self.reason.map_or(Healing::AsCause, Reason::healing) {
            // Any other cause is retried only because the caller asked for that.
            Healing::NeedsPerson if self.cause != Cause::ServerError => Healing::AsCause,
            healing => healing,
        }
    }
}

impl From<Cause> for Problem {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            reason: None,
            hop: None,
            status: None,
            server_delay_ms: None,
            retry_declined: false,
            port_refused: false,
            context_tokens: None,
        }
    }
}

impl From<Defect> for Problem {
    fn from(defect: Defect) -> Self {
        Self::new(defect.cause(), defect)
    }
}
