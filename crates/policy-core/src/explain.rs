//! A cause in words, with what each preset does about it.

use serde::Serialize;

use crate::{Cause, Class, InputError, Policy, Preset, curl, reply::rules};

names! {
    /// What a preset does about a cause.
    Treatment {
        Retry = "retry": "retries",
        RetryWithDelay = "retry_with_server_delay": "retries if the server names a delay",
        Resend = "resend": "resends at once, changed",
        Stop = "stop": "stops",
    }
}

/// What a cause means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS))]
pub struct Explanation {
    /// Null where the exit code or status is no failure.
    pub cause: Option<Cause>,
    /// Whether the cause can heal.
    pub class: Option<Class>,
    /// What happened.
    pub meaning: &'static str,
    /// The next thing to try.
    pub hint: Option<&'static str>,
    /// What `smoke` does.
    pub smoke: Option<Treatment>,
    /// What `wait` does.
    pub wait: Option<Treatment>,
}

impl Explanation {
    /// Every cause, in the order of the docs.
    pub fn all() -> Vec<Self> {
        Cause::ALL.iter().map(|&cause| Some(cause).into()).collect()
    }
}

impl From<Option<Cause>> for Explanation {
    fn from(cause: Option<Cause>) -> Self {
        let treatment = |preset| {
            cause.map(|cause| match Policy::preset(preset).retries(cause) {
                true if cause == Cause::RateLimited => Treatment::RetryWithDelay,
                true => Treatment::Retry,
                false if cause.class() == Class::Adjustable => Treatment::Resend,
                false => Treatment::Stop,
            })
        };
        Self {
            cause,
            class: cause.map(Cause::class),
            meaning: cause.map_or(
                "This is no failure; the endpoint is ready if the body holds an answer.",
                Cause::meaning,
            ),
            hint: cause.map(Cause::hint),
            smoke: treatment(Preset::Smoke),
            wait: treatment(Preset::Wait),
        }
    }
}

/// Explains a cause's name, `curl:EXIT` or `http:STATUS`.
pub fn explain(subject: &str) -> Result<Explanation, InputError> {
    let subject = subject.trim().to_ascii_lowercase();
    let refuse = |problem: &str| InputError::new("cause", problem);
    let number = |text: &str| text.trim().parse::<u16>().ok();
    let cause = match subject
        .split_once(':')
        .map(|(kind, text)| (kind.trim(), number(text)))
    {
        Some(("curl", Some(exit @ 0..256))) => {
            curl::fault(exit.into()).map(|fault| fault.cause(false))
        }
        Some(("curl", _)) => {
            return Err(refuse("a curl exit code is a whole number from 0 to 255"));
        }
        Some(("http", Some(status @ 100..600))) => rules::by_status(status),
        Some(("http", _)) => {
            return Err(refuse("an HTTP status is a whole number from 100 to 599"));
        }
        _ => {
            let cause = subject.replace(['-', ' '], "_").parse();
            Some(cause.map_err(|error: InputError| {
                refuse(&format!("{}, or curl:EXIT or http:STATUS", error.problem()))
            })?)
        }
    };
    Ok(cause.into())
}
