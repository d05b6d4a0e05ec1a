//! Which of a stream's defects fail a probe, and which only warn.

use super::judge::Expectation;
use crate::{
    diagnose::{Defect, Severity},
    dialect::clients::{EVERYONE, Finding, NOBODY},
};

impl Expectation {
    /// Whether the defect fails any probe, so that reading on is of no use.
    pub(super) fn ends_at(&self, defect: Defect) -> bool {
        defect.severity() == Severity::Fails && !self.checks.tolerates(defect)
    }

    /// A stream that was not asked for says nothing of how stream helpers fare.
    pub(super) fn relevant(&self, findings: &[Finding]) -> Vec<Finding> {
        let is_relevant =
            |found: &&Finding| self.stream || found.defect.severity() == Severity::Fails;
        findings.iter().filter(is_relevant).copied().collect()
    }

    /// The defect to fail with: the first of those that break the most clients.
    pub(super) fn failing(&self, findings: &[Finding]) -> Option<Defect> {
        let counted = findings
            .iter()
            .filter(|found| !self.checks.tolerates(found.defect));
        // Minimal servers often leave the labels out, and no part of an answer depends on them.
        let weighty = counted
            .clone()
            .filter(|found| found.defect != Defect::ResponseLabels);
        let broken = weighty.fold(NOBODY, |broken, found| broken | found.breaks);
        let worst = counted.rev().max_by_key(|found| found.breaks.count())?;
        (self.strict || broken.count() == EVERYONE.count()).then_some(worst.defect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Checks;
    use crate::{
        dialect::{
            Api,
            clients::{NEWEST, NODE, OFFICIAL, PYTHON, VERCEL},
        },
        reply::Wanted,
    };

    const NO_ROLE: Finding = Finding {
        defect: Defect::RoleMissing,
        breaks: NODE,
    };
    const NO_ID: Finding = Finding {
        defect: Defect::CallId,
        breaks: PYTHON,
    };
    const NO_FINISH: Finding = Finding {
        defect: Defect::FinishReasonMissing,
        breaks: VERCEL,
    };
    const NO_INDEX: Finding = Finding {
        defect: Defect::CallIndex,
        breaks: OFFICIAL,
    };

    fn lenient() -> Expectation {
        Expectation {
            api: Api::Chat,
            model: "m".to_owned(),
            wanted: Wanted::Call,
            stream: true,
            cap: 16,
            strict: false,
            any_tool: false,
            checks: Checks::default(),
        }
    }

    #[test]
    fn defects_fail_once_they_break_every_client_between_them() {
        assert_eq!(lenient().failing(&[NO_ROLE, NO_ID, NO_INDEX]), None);
        assert_eq!(
            lenient().failing(&[NO_ROLE, NO_ID, NO_FINISH]),
            Some(Defect::RoleMissing)
        );
        assert_eq!(
            lenient().failing(&[NO_FINISH, NO_INDEX]),
            Some(Defect::CallIndex)
        );
    }

    #[test]
    fn a_defect_of_the_newest_releases_alone_fails_only_an_agent() {
        let newest = Finding {
            defect: Defect::EventFields,
            breaks: NEWEST,
        };
        assert_eq!(lenient().failing(&[newest, NO_ID, NO_FINISH]), None);
        let agent = Expectation {
            strict: true,
            ..lenient()
        };
        assert_eq!(agent.failing(&[newest]), Some(Defect::EventFields));
    }

    #[test]
    fn an_agent_fails_on_any_defect_that_is_not_tolerated() {
        let agent = Expectation {
            strict: true,
            checks: Checks {
                tolerate: Some(vec![Defect::CallIndex]),
                ..Checks::default()
            },
            ..lenient()
        };
        assert_eq!(agent.failing(&[NO_INDEX]), None);
        assert_eq!(
            agent.failing(&[NO_INDEX, NO_ROLE]),
            Some(Defect::RoleMissing)
        );
    }
}
