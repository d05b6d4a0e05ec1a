//! Exit codes, each with one meaning.

use std::process::ExitCode;

use policy_core::Verdict;

/// The code with which the process ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit(pub u8);

impl Exit {
    pub const SUCCESS: Self = Self(0);
    /// Bad usage, an unreadable file, or a result that could not be written.
    pub const USAGE: Self = Self(2);
    /// What shells give a process that Ctrl-C ended.
    pub const INTERRUPTED: Self = Self(130);
    /// What shells give a process that SIGTERM ended.
    pub const TERMINATED: Self = Self(143);
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        Self(verdict.exit_code())
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit.0)
    }
}
