//! What `discover` adds to its report.

use super::{Discover, Stage, trial::Trial};
use crate::{
    diagnose::{Cause, Notice},
    flow::catalogue::{Catalogue, Window},
    policy::Verdict,
    report::{ByName, Report},
};

impl Discover {
    pub(super) fn add_findings(&self, report: &mut Report) {
        let context_problem = self.round.context_trial().and_then(Trial::problem);
        let of_api = |trial: &Trial| Some((trial.probe.client.api, trial.report(context_problem)?));
        report.apis = Some(ByName(
            self.round.trials.iter().filter_map(of_api).collect(),
        ));
        if report.verdict == Verdict::Ready
            && let Some(trial) = self.round.ready()
        {
            self.add_settings(report, trial);
        }
        if report.cause == Some(Cause::ModelNotFound)
            && let Some(catalogue) = &self.catalogue
        {
            self.add_choices(report, catalogue);
        }
        report.context_tokens = self.window().or(report.context_tokens);
    }

    fn add_settings(&self, report: &mut Report, trial: &Trial) {
        let client = &trial.probe.client;
        let prefix = client.api.dialect().client_prefix();
        let base_path = client.base_path.strip_suffix(prefix).unwrap_or_default();
        let has_key = self.target.credentials.key.secret.is_some();
        report.api = Some(client.api);
        report.auth = has_key.then_some(client.auth);
        report.base_url = Some(self.target.url.shown_at(base_path));
        report.model = self.model.clone();
        trial.probe.add_to(report);
        if let Stage::Features(check) = &self.stage {
            report.features = Some(ByName(check.found.clone()));
        }
    }

    fn add_choices(&self, report: &mut Report, catalogue: &Catalogue) {
        match &self.model {
            Some(model) => report.suggestions = Some(catalogue.suggestions(model)),
            None => report.models = Some(catalogue.models()),
        }
        if catalogue.left_out > 0 {
            report.warn([Notice::ModelsLeftOut.into()]);
        }
    }

    /// What the context check found or, if there was none, what the engine declares.
    fn window(&self) -> Option<u64> {
        if let Some(trial) = self.round.context_trial() {
            return trial.probe.context.as_ref()?.tokens;
        }
        match self.catalogue.as_ref()?.window(self.model.as_ref()?)? {
            Window::Served(tokens) => Some(tokens),
            Window::Advertised(_) => None,
        }
    }
}
