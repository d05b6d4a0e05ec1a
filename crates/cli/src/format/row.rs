//! A target with its report.

use policy_core::{Report, Target};

pub struct Row<'a> {
    pub target: &'a Target,
    pub report: &'a Report,
}

impl Row<'_> {
    /// What results call the target. It comes from the options, so every run gives the same.
    pub fn name(&self) -> &str {
        let given = self.target.name.as_deref().or(self.target.model());
        given.unwrap_or("endpoint")
    }
}
