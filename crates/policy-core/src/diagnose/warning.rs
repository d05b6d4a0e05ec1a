//! What a report tells without changing its verdict.

use std::str::FromStr;

use super::defect::Defect;
use crate::input::InputError;

names! {
    /// A warning that is no defect of a stream.
    Notice {
        ModelDiffers = "model_differs": "The reply names another model than the one requested.",
        CaSourceUnreadable = "ca_source_unreadable": "A CA variable names a file or folder that cannot be read.",
        UnexpectedAnswer = "unexpected_answer": "The model answered, but not with PONG.",
        ToolResultUnused = "tool_result_unused": "The answer after the tool's result does not hold that result.",
        ContextUnverified = "context_unverified": "The long prompt was accepted, but no usage shows that it was read whole.",
        BearerNeeded = "bearer_needed": "The server refused the key in x-api-key, and took it as Bearer.",
        ModelsLeftOut = "models_left_out": "An id was left out: it is over 256 bytes, or holds a control character or a secret.",
        LoopbackViaProxy = "loopback_via_proxy": "The request for this machine went to a proxy, since NO_PROXY does not exempt it.",
    }
}

/// Something that leaves the verdict as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(feature = "codegen", schemars(untagged), ts(untagged))]
pub enum Warning {
    /// Anything but a defect.
    Notice(Notice),
    /// A defect that did not fail the probe.
    Defect(Defect),
}

impl Warning {
    /// The spelling in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Notice(notice) => notice.name(),
            Self::Defect(defect) => defect.name(),
        }
    }

    /// One line for people.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Notice(notice) => notice.meaning(),
            Self::Defect(defect) => defect.meaning(),
        }
    }
}

impl From<Notice> for Warning {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

impl From<Defect> for Warning {
    fn from(defect: Defect) -> Self {
        Self::Defect(defect)
    }
}

impl FromStr for Warning {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let notice = text.parse().map(Self::Notice);
        let warning = notice.or_else(|_| text.parse().map(Self::Defect));
        warning.map_err(|_| InputError::new("", "is no warning that this release knows"))
    }
}

written_by_name!(Warning);
