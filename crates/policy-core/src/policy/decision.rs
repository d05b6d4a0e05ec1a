//! What follows an attempt, and why.

/// What text output prints for the verdict `ready`, and for nothing else.
pub const READY_MARKER: &str = "INFERENCE_SMOKE_OK";

names! {
    /// The outcome of a run.
    Verdict {
        Ready = "ready": "The endpoint gave a real answer.",
        NotReady = "not_ready": "The last cause may heal, but the policy is spent or does not retry it.",
        Failed = "failed": "Waiting will not help.",
        NotRun = "not_run": "The prober did not run; only `readReport` gives this.",
    }
}

impl Verdict {
    /// The exit code of the command-line tool.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Ready => 0,
            Self::Failed => 1,
            Self::NotRun => 2,
            Self::NotReady => 3,
        }
    }

    /// The verdict of a run over two targets.
    pub fn worse(self, other: Self) -> Self {
        self.max(other)
    }
}

names! {
    /// What the policy made of an attempt.
    Decision {
        Ready = "ready": "The endpoint gave a real answer.",
        Retry = "retry": "The cause may heal, so the policy sleeps and tries again.",
        RetryAfterServerDelay = "retry_after_server_delay": "The server named a delay, so the sleep is that long.",
        RaiseCap = "raise_cap": "The request is sent again at once, with a higher token cap.",
        SwapTokenField = "swap_token_field": "The request is sent again at once, with the other token field.",
        SwapAuthHeader = "swap_auth_header": "The request is sent again at once, with the key as Bearer.",
        NeedsPerson = "needs_person": "The server gave the same error three times, and only a person can mend it.",
        Permanent = "permanent": "Waiting will not help.",
        NoAdjustmentLeft = "no_adjustment_left": "No change to the request is left to try.",
        NotRetried = "not_retried": "The cause may heal, but this policy does not retry it.",
        NoServerDelay = "no_server_delay": "The server named no delay, and a blind retry would add to its load.",
        ServerDeclined = "server_declined": "The server asked not to be retried.",
        ServerDelayPastDeadline = "server_delay_past_deadline": "The server's delay passes the deadline.",
        AttemptsSpent = "attempts_spent": "No attempt is left.",
        DeadlineReached = "deadline_reached": "The deadline leaves no time for another attempt.",
    }
}

impl Decision {
    /// The verdict that it ends the run with, or `None` if the run goes on.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Retry
            | Self::RetryAfterServerDelay
            | Self::RaiseCap
            | Self::SwapTokenField
            | Self::SwapAuthHeader => None,
            Self::Ready => Some(Verdict::Ready),
            Self::Permanent | Self::NeedsPerson | Self::NoAdjustmentLeft => Some(Verdict::Failed),
            Self::NotRetried
            | Self::NoServerDelay
            | Self::ServerDeclined
            | Self::ServerDelayPastDeadline
            | Self::AttemptsSpent
            | Self::DeadlineReached => Some(Verdict::NotReady),
        }
    }
}
