//! Policies as users write them: a preset and the fields that differ from it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Backoff, MAX_ATTEMPTS, MAX_BUDGET_MS, Policy, Preset};
use crate::{
    diagnose::{Cause, Class},
    input::{DURATION, InputError, Millis, TEXT_OR_STRUCT, ensure, expected, parse_number, parsed},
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
        if is_unlimited(text) {
            return Ok(Self(None));
        }
        let fits =
            |number: &f64| number.fract() == 0.0 && (1.0..=MAX_ATTEMPTS.into()).contains(number);
        let number = parse_number(text).filter(fits);
        let limit = number.map(|number| Self(Some(number as u32)));
        limit.ok_or_else(|| expected("a whole number from 1 to 10000, or unlimited"))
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

impl<'de> Deserialize<'de> for Limit<u32> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, "Attempts")
    }
}

impl<'de> Deserialize<'de> for Limit<Millis> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, DURATION)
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    #[cfg_attr(feature = "codegen", schemars(with = "Option<crate::input::Scalar>"))]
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
    /// More causes to retry, permanent ones too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub also_retry: Option<Vec<Cause>>,
}

impl From<Preset> for PolicySpec {
    fn from(preset: Preset) -> Self {
        Self {
            preset: Some(preset),
            ..Self::default()
        }
    }
}

impl PolicySpec {
    /// These fields, with `base` filling in what they leave out. Naming a preset starts afresh.
    pub fn over(&self, base: &Self) -> Self {
        if self.preset.is_some() {
            return self.clone();
        }
        let also_retry = [&base.also_retry, &self.also_retry].into_iter().flatten();
        Self {
            also_retry: also_retry
                .cloned()
                .reduce(|one, other| [one, other].concat()),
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
        let deadline = match self.deadline {
            Some(Limit(deadline)) => timeout("deadline", deadline)?,
            None => base.attempts.is_none().then_some(base.deadline_ms),
        };
        let also_retry = self.also_retry.as_deref().unwrap_or_default();
        let retry = self.retry.as_ref().unwrap_or(&base.retry);
        let is_retried = |cause: &Cause| retry.contains(cause) || also_retry.contains(cause);
        let mut named = self.retry.iter().flatten().chain(also_retry);
        let mut policy = Policy {
            preset: base.preset,
            attempts: self
                .attempts
                .map_or(base.attempts, |Limit(attempts)| attempts),
            attempt_timeout_ms: timeout("attemptTimeout", self.attempt_timeout)?
                .unwrap_or(base.attempt_timeout_ms),
            connect_timeout_ms: timeout("connectTimeout", self.connect_timeout)?
                .unwrap_or(base.connect_timeout_ms),
            double_timeout: self.double_timeout.unwrap_or(base.double_timeout),
            backoff: self.backoff.unwrap_or(base.backoff),
            delay_ms: time("delay", self.delay)?.unwrap_or(base.delay_ms),
            max_delay_ms: time("maxDelay", self.max_delay)?,
            factor: self.factor.unwrap_or(base.factor),
            jitter: self.jitter.unwrap_or(base.jitter),
            deadline_ms: deadline.unwrap_or(u64::MAX),
            overhead_ms: time("overhead", self.overhead)?.unwrap_or(base.overhead_ms),
            retry: Cause::ALL.iter().copied().filter(is_retried).collect(),
            retry_bare_rate_limit: named.any(|cause| *cause == Cause::RateLimited),
            retry_absent_model: base.retry_absent_model && self.retry.is_none(),
        };
        self.check(&policy)?;

        if deadline.is_none() {
            let unbounded = "is needed when attempts are unlimited, or the run has no bound";
            ensure(policy.attempts.is_some(), "deadline", unbounded)?;
            policy.deadline_ms = policy.worst_case(|_, _| ());
            let overflow = "the budget overflows 24 days; lower attempts, attemptTimeout or delay, or set a deadline";
            ensure(policy.deadline_ms <= MAX_BUDGET_MS, "attempts", overflow)?;
        }
        let fits = policy.deadline_ms + policy.overhead_ms <= MAX_BUDGET_MS;
        ensure(
            fits,
            "overhead",
            "the deadline plus the overhead overflows 24 days",
        )?;
        Ok(policy)
    }

    fn check(&self, policy: &Policy) -> Result<(), InputError> {
        let delays_fit = policy
            .max_delay_ms
            .is_none_or(|most| most >= policy.delay_ms);
        ensure(delays_fit, "maxDelay", "is below delay")?;

        let factor_applies = self.factor.is_none() || policy.backoff == Backoff::Exponential;
        ensure(
            factor_applies,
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

        let heals = |cause: &Cause| cause.class().may_heal();
        let only_transient = self.retry.iter().flatten().all(heals);
        ensure(
            only_transient,
            "retry",
            "takes only transient causes; name others in alsoRetry",
        )?;

        let is_an_endpoints =
            |cause: &Cause| cause.class() != Class::NotRun && *cause != Cause::ConfigMismatch;
        let only_endpoints = self.also_retry.iter().flatten().all(is_an_endpoints);
        ensure(
            only_endpoints,
            "alsoRetry",
            "takes only causes that an endpoint can give",
        )
    }
}

fn time(field: &str, given: Option<Millis>) -> Result<Option<u64>, InputError> {
    let ms = given.map(|Millis(ms)| ms);
    ensure(ms <= Some(MAX_BUDGET_MS), field, "must be under 24 days")?;
    Ok(ms)
}

/// A time that must leave room for something to happen.
pub(crate) fn timeout(field: &str, given: Option<Millis>) -> Result<Option<u64>, InputError> {
    ensure(given != Some(Millis(0)), field, "must be more than zero")?;
    time(field, given)
}

/// A preset's name, or a policy's fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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

impl<'de> Deserialize<'de> for PolicyInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_newtype_struct(TEXT_OR_STRUCT, NameOrFields)
            .map(Self)
    }
}

/// Not serde's `untagged`, whose errors do not say which field is wrong.
struct NameOrFields;

impl<'de> de::Visitor<'de> for NameOrFields {
    type Value = PolicySpec;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("smoke, wait or an object of policy fields")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<PolicySpec, E> {
        name.parse::<Preset>()
            .map(PolicySpec::from)
            .map_err(E::custom)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, fields: D) -> Result<PolicySpec, D::Error> {
        PolicySpec::deserialize(fields)
    }
}
