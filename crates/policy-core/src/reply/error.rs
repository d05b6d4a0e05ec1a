//! Errors that come inside a 2xx reply.

use serde_json::Value;

use crate::{
    diagnose::{Cause, Evidence, Problem},
    json::Fields,
};

/// Why a response is no answer, before the rule table has looked at it.
#[derive(Clone)]
pub(super) struct Trouble {
    pub evidence: Box<Evidence>,
    /// Stands if neither a rule nor the status says more.
    pub fallback: Problem,
}

impl Trouble {
    pub fn told(evidence: Evidence, fallback: impl Into<Problem>) -> Self {
        Self {
            evidence: Box::new(evidence),
            fallback: fallback.into(),
        }
    }

    /// Trouble of which the server said nothing.
    pub fn untold(fallback: impl Into<Problem>) -> Self {
        Self::told(Evidence::default(), fallback)
    }
}

/// The error that a reply or an event carries: at its top, in its first choice or in its response.
pub(super) fn error_in(json: &Value) -> Option<Trouble> {
    let choice = &json["choices"][0];
    let holder = [json, choice, &json["response"]]
        .into_iter()
        .find(|holder| tells_of_error(holder))?;
    // These come only once a request was accepted and its generation broke off.
    let broke_off = is_filled(&holder["x_groq"]["error"])
        || holder["error"]["http_status_code"].is_u64()
        || choice["finish_reason"] == "error";
    let fallback = if broke_off {
        Cause::ProviderBusy
    } else {
        Cause::InvalidResponse
    };
    Some(Trouble::told(Evidence::of_json(holder), fallback))
}

fn tells_of_error(json: &Value) -> bool {
    // MiniMax has this code in every reply, and 0 in a good one.
    let has_failed = json["base_resp"]["status_code"]
        .as_u64()
        .is_some_and(|code| code != 0);
    has_failed
        || is_filled(&json["error"])
        || is_filled(&json["x_groq"]["error"])
        || json.text("type") == "error"
        || json.text("object") == "error"
}

/// Some servers send an `error` with blank fields beside every good answer.
fn is_filled(error: &Value) -> bool {
    let says_something =
        |value: &Value| is_filled(value) || value.as_f64().is_some_and(|code| code != 0.0);
    match error {
        Value::Object(fields) => fields.values().any(says_something),
        Value::Array(errors) => errors.iter().any(says_something),
        Value::String(text) => !text.trim().is_empty(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_error_counts_only_if_it_says_something() {
        let is_error = |error: &Value| error_in(&json!({ "error": error })).is_some();
        let blank = json!([null, false, " ", {}, [], { "message": "", "code": 0, "details": [], "inner": { "type": null } }]);
        assert!(!blank.as_array().unwrap().iter().any(is_error));
        let told =
            json!(["no", ["no"], { "message": "", "code": 502 }, { "inner": { "type": "t" } }]);
        assert!(told.as_array().unwrap().iter().all(is_error));
    }
}
