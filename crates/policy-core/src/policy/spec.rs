//! Policies as users write them: a preset and the fields that differ from it.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Backoff, MAX_ATTEMPTS, MAX_BUDGET_MS, Policy, Preset};
use crate::{
    Cause, Class, FromJson, InputError, Json, Millis,
    input::{ensure, expected, from_object, scalar},
};

/// A bound, or the word `unlimited`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit<T>(pub Option<T>);

const UNLIMITED: &str = "unlimited";

fn is_unlimited(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case(UNLIMITED)
}

impl FromStr for Limit<u32> {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        match text.trim().parse() {
            Ok(attempts @ 1..=MAX_ATTEMPTS) => Ok(Self(Some(attempts))),
            _ if is_unlimited(text) => Ok(Self(None)),
            _ => Err(expected("a whole number from 1 to 10000, or unlimited")),
        }
    }
}

impl FromStr for Limit<Millis> {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if is_unlimited(text) {
            Ok(Self(None))
        } else {
            text.parse().map(Some).map(Self)
        }
    }
}

impl<T> FromJson for Limit<T>
where
    Self: FromStr<Err = InputError>,
{
    fn from_json(json: &Json) -> Result<Self, InputError> {
        scalar(json).parse()
    }
}

impl<T: Serialize> Serialize for Limit<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(bound) => bound.serialize(serializer),
            None => serializer.serialize_str(UNLIMITED),
        }
    }
}

/// A retry policy. Each field that is left out keeps the value of the preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(
    feature = "codegen",
    derive(schemars::JsonSchema, ts_rs::TS),
    ts(optional_fields)
)]
pub struct PolicySpec {
    /// Where editors find the schema; ignored.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The preset to start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// The most attempts, from 1 to 10000, or "unlimited".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "Option<crate::duration::Written>")
    )]
    #[cfg_attr(feature = "codegen", ts(optional, type = "number | \"unlimited\""))]
    pub attempts: Option<Limit<u32>>,
    /// The time for one attempt, from its connection to the end of its answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt_timeout: Option<Millis>,
    /// The part of an attempt that may go to opening its connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect_timeout: Option<Millis>,
    /// Whether the attempt timeout doubles after a timeout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub double_timeout: Option<bool>,
    /// How the sleep between attempts grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff: Option<Backoff>,
    /// The first sleep; under adaptive backoff, the least sleep after a response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<Millis>,
    /// The longest sleep that the policy chooses; a server may ask for more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_delay: Option<Millis>,
    /// The growth of an exponential backoff, from 1 to 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factor: Option<f64>,
    /// The share of a sleep that chance may take off it, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jitter: Option<f64>,
    /// The time for the whole run. With "unlimited" it is derived from the attempts and sleeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "Option<Millis>"),
        ts(optional, as = "Option<Millis>")
    )]
    pub deadline: Option<Limit<Millis>>,
    /// What a parent process should allow beyond the deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overhead: Option<Millis>,
    /// The transient causes to retry, in place of the preset's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Vec<Cause>>,
}

from_object!(strict PolicySpec {
    schema, preset, attempts, attempt_timeout, connect_timeout, double_timeout, backoff, delay, max_delay,
    factor, jitter, deadline, overhead, retry,
});

impl From<Preset> for PolicySpec {
    fn from(preset: Preset) -> Self {
        Self {
            preset: Some(preset),
            ..Self::default()
        }
    }
}

impl PolicySpec {
    /// These fields laid over `base`. Naming a preset starts afresh.
    pub fn over(&self, base: &Self) -> Self {
        if self.preset.is_some() {
            return self.clone();
        }
        Self {
            schema: None,
            preset: base.preset,
            attempts: self.attempts.or(base.attempts),
            attempt_timeout: self.attempt_timeout.or(base.attempt_timeout),
            connect_timeout: self.connect_timeout.or(base.connect_timeout),
            double_timeout: self.double_timeout.or(base.double_timeout),
            backoff: self.backoff.or(base.backoff),
            delay: self.delay.or(base.delay),
            max_delay: self.max_delay.or(base.max_delay),
            factor: self.factor.or(base.factor),
            jitter: self.jitter.or(base.jitter),
            deadline: self.deadline.or(base.deadline),
            overhead: self.overhead.or(base.overhead),
            retry: self.retry.as_ref().or(base.retry.as_ref()).cloned(),
        }
    }

    /// Fills in the preset (`smoke` if none is named) and checks every field and the budget.
    pub fn resolve(&self) -> Result<Policy, InputError> {
        let base = Policy::preset(self.preset.unwrap_or(Preset::Smoke));
        let time = |field, given: Option<Millis>, least: u64| match given {
            Some(Millis(ms)) if ms < least => Err(InputError::new(field, "must be more than zero")),
            Some(Millis(ms)) if ms > MAX_BUDGET_MS => {
                Err(InputError::new(field, "must be under 24 days"))
            }
            _ => Ok(given.map(|Millis(ms)| ms)),
        };
        let deadline = match self.deadline {
            Some(Limit(deadline)) => time("deadline", deadline, 1)?,
            None => base.attempts.is_none().then_some(base.deadline_ms),
        };
        let mut policy = Policy {
            preset: base.preset,
            attempts: self
                .attempts
                .map_or(base.attempts, |Limit(attempts)| attempts),
            attempt_timeout_ms: time("attemptTimeout", self.attempt_timeout, 1)?
                .unwrap_or(base.attempt_timeout_ms),
            connect_timeout_ms: time("connectTimeout", self.connect_timeout, 1)?
                .unwrap_or(base.connect_timeout_ms),
            double_timeout: self.double_timeout.unwrap_or(base.double_timeout),
            backoff: self.backoff.unwrap_or(base.backoff),
            delay_ms: time("delay", self.delay, 0)?.unwrap_or(base.delay_ms),
            max_delay_ms: time("maxDelay", self.max_delay, 0)?,
            factor: self.factor.unwrap_or(base.factor),
            jitter: self.jitter.unwrap_or(base.jitter),
            deadline_ms: deadline.unwrap_or(u64::MAX),
            overhead_ms: time("overhead", self.overhead, 0)?.unwrap_or(base.overhead_ms),
            retry: self.retry.clone().unwrap_or(base.retry),
        };

        let heals =
            |cause: &Cause| matches!(cause.class(), Class::Transient | Class::TransientWait);
        let exponential = policy.backoff == Backoff::Exponential;
        let bounded = policy.attempts.is_some() || deadline.is_some();
        ensure(
            bounded,
            "deadline",
            "is needed when attempts are unlimited, or the run has no bound",
        )?;
        ensure(
            policy
                .max_delay_ms
                .is_none_or(|most| most >= policy.delay_ms),
            "maxDelay",
            "is below delay",
        )?;
        ensure(
            self.factor.is_none() || exponential,
            "factor",
            "applies only to exponential backoff",
        )?;
        ensure(
            (1.0..=100.0).contains(&policy.factor),
            "factor",
            "expected a number from 1 to 100",
        )?;
        ensure(
            (0.0..=1.0).contains(&policy.jitter),
            "jitter",
            "expected a number from 0 to 1",
        )?;
        ensure(
            policy.retry.iter().all(heals),
            "retry",
            "only transient causes can be retried",
        )?;

        if deadline.is_none() {
            policy.deadline_ms = policy.worst_case(|_, _| ());
            let problem = "the budget overflows 24 days; lower attempts, attemptTimeout or delay, or set a deadline";
            ensure(policy.deadline_ms <= MAX_BUDGET_MS, "attempts", problem)?;
        }
        let fits = policy.deadline_ms + policy.overhead_ms <= MAX_BUDGET_MS;
        ensure(
            fits,
            "overhead",
            "the deadline plus the overhead overflows 24 days",
        )?;
        Ok(policy)
    }
}

/// A preset's name, or a policy's fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(
    feature = "codegen",
    schemars(rename = "Policy"),
    ts(rename = "Policy")
)]
pub struct PolicyInput(
    #[cfg_attr(
        feature = "codegen",
        schemars(with = "Either"),
        ts(type = "Preset | PolicySpec")
    )]
    pub PolicySpec,
);

#[cfg(feature = "codegen")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only describes the schema")]
enum Either {
    Name(Preset),
    Fields(Box<PolicySpec>),
}

impl PolicyInput {
    /// Resolves the value of a field called `policy`.
    pub(crate) fn resolve(given: Option<&Self>) -> Result<Policy, InputError> {
        given
            .unwrap_or(&Self::default())
            .0
            .resolve()
            .map_err(|error| error.within("policy"))
    }
}

impl FromJson for PolicyInput {
    fn from_json(json: &Json) -> Result<Self, InputError> {
        match json {
            Json::String(name) => name.parse::<Preset>().map(PolicySpec::from),
            Json::Object(_) => PolicySpec::from_json(json),
            _ => Err(expected("smoke, wait or an object of policy fields")),
        }
        .map(Self)
    }
}
