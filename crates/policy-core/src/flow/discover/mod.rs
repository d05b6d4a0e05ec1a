//! The flow of `discover`: from a URL and a key to the settings under which an agent works.
//!
//! It finds the model if none is named, runs the agent check on each API at each likely base until
//! one base answers, and then asks which extras chat takes.

mod features;
mod search;
mod trial;

use std::sync::Arc;

use features::FeatureCheck;
use search::{KeyStep, Search, is_elsewhere};
use trial::{Standing, Trial};

use super::{Flow, Next, Plan, catalogue::Catalogue, listing::Listing, probe::Probe};
use crate::{
    config::Target,
    diagnose::{Cause, Class, Detail, Notice, Problem},
    dialect::Api,
    policy::Verdict,
    reply::Response,
    report::{Outcome, Report, StepName},
};

/// Asked for where there is no list and no name, only to learn whether an API is there at all.
const NO_MODEL: &str = "inferprobe-unnamed";

#[derive(Clone)]
enum Stage {
    FindModel(Listing),
    /// The index of the trial that is running.
    Try(usize),
    /// The model is unknown, and the list may show what was meant.
    Suggest(Listing, Problem),
    Features(Box<FeatureCheck>),
}

#[derive(Clone)]
pub(super) struct Discover {
    target: Arc<Target>,
    search: Search,
    stage: Stage,
    model: Option<String>,
    catalogue: Option<Catalogue>,
    /// One for each API, at the present base.
    trials: Vec<Trial>,
    /// Those at the given base, which are the ones to report if no base answers.
    first_trials: Vec<Trial>,
}

impl Discover {
    pub fn new(target: Arc<Target>, seed: u32) -> Self {
        let mut discover = Self {
            search: Search::new(target.clone(), seed),
            stage: Stage::FindModel(Listing::default()),
            model: target.model.clone(),
            catalogue: None,
            trials: Vec::new(),
            first_trials: Vec::new(),
            target,
        };
        if discover.model.is_some() {
            discover.start_trials();
        }
        discover
    }

    fn start_trials(&mut self) -> Next {
        let trial = |api: &Api| {
            let mut probe = Probe::new(
                self.search
                    .client(*api, self.model.as_deref().unwrap_or(NO_MODEL)),
            );
            probe.catalogue = self.catalogue.clone();
            Trial::new(probe)
        };
        let chosen = self.target.chosen_api.as_ref().map(std::slice::from_ref);
        self.trials = chosen.unwrap_or(Api::ALL).iter().map(trial).collect();
        self.stage = Stage::Try(0);
        Next::Request
    }

    fn find_model(&mut self, mut listing: Listing, response: &Response) -> Next {
        let client = self.search.list_client();
        let problem = match listing.handle(&client, response) {
            Next::Request => {
                self.stage = Stage::FindModel(listing);
                return Next::Request;
            }
            Next::Pass => return self.choose_model(listing.catalogue, response),
            Next::Fail(problem) => client.understand(problem),
        };
        match self.search.about_key(problem) {
            KeyStep::TryHeader(_) => return Next::Request,
            KeyStep::Refused(refusal) => return Next::Fail(refusal),
            KeyStep::Other => {}
        }
        let is_no_list = is_elsewhere(problem)
            || matches!(
                problem.cause,
                Cause::RequestRejected | Cause::InvalidResponse
            );
        if !is_no_list {
            return Next::Fail(problem);
        }
        if self.search.next_base() {
            Next::Request
        } else {
            self.start_trials()
        }
    }

    fn choose_model(&mut self, catalogue: Catalogue, response: &Response) -> Next {
        self.search.note_list();
        let only = catalogue.only_model();
        self.catalogue = Some(catalogue);
        match only {
            Ok(model) => self.model = Some(model),
            Err(problem) => {
                return Next::Fail(Problem {
                    status: response.status(),
                    ..problem
                });
            }
        }
        self.start_trials()
    }

    fn try_api(&mut self, index: usize, response: Response) -> Next {
        let next = self.trials[index].handle(response);
        if self.trials[index].was_answered {
            self.search.accept_key();
        }
        let problem = self.trials[index]
            .problem()
            .filter(|_| matches!(next, Next::Fail(_)));
        if let Some(problem) = problem
            && let Some(next) = self.after_failure(index, problem)
        {
            return next;
        }
        if self.model.is_none() && problem.is_none_or(|problem| !is_elsewhere(problem)) {
            self.trials.clear();
            self.stage = Stage::FindModel(Listing::default());
            return Next::Fail(Problem::new(Cause::ModelNotFound, Detail::NoModelList));
        }
        if matches!(next, Next::Request) {
            return next;
        }
        if self.trials[index].probe.current_step() == StepName::Context {
            let others = self
                .trials
                .iter_mut()
                .enumerate()
                .filter(|(other, _)| *other != index);
            others.for_each(|(_, trial)| trial.probe.context = None);
        }
        match self.next_open_trial(index + 1) {
            Some(next) => self.run_trial(next),
            None => self.after_trials(),
        }
    }

    /// What a trial's failure means for the whole run, unless it is only that API's.
    fn after_failure(&mut self, index: usize, problem: Problem) -> Option<Next> {
        let trial = &mut self.trials[index];
        match self.search.about_key(problem) {
            KeyStep::TryHeader(auth) => {
                trial.probe.client.fix_auth(auth);
                return Some(Next::Request);
            }
            KeyStep::Refused(refusal) if !self.search.has_accepted_key() => {
                trial.standing = Standing::Failed(refusal);
                trial.probe.client.fix_auth(self.search.restart_headers());
                return Some(Next::Fail(refusal));
            }
            KeyStep::Refused(_) | KeyStep::Other => {}
        }
        let policy = &self.target.policy;
        let may_heal = matches!(
            problem.cause.class(),
            Class::Transient | Class::TransientWait
        );
        let is_context = trial.probe.current_step() == StepName::Context;
        // What fails before any response, other than a model's silence, would fail on every API.
        let is_everyones = problem.status.is_none()
            && !is_context
            && !matches!(problem.cause, Cause::Timeout | Cause::ConnectionLost);
        let is_everyones = is_everyones || problem.hop.is_some() && problem.status.is_none();
        // One passing failure should not cost an API its place, and a lasting one should not hide the others.
        let deserves_wait = may_heal
            && !trial.was_awaited
            && policy.objection(problem).is_none()
            && policy.attempts != Some(1);
        trial.was_awaited |= deserves_wait;
        let ends_attempt = is_everyones || deserves_wait || (may_heal && is_context);
        (ends_attempt && self.ready_trial().is_none()).then_some(Next::Fail(problem))
    }

    /// The first trial from `start` on that has not run, or whose failure the policy retries.
    fn next_open_trial(&self, start: usize) -> Option<usize> {
        (start..self.trials.len()).find(|&index| match self.trials[index].standing {
            Standing::Open => true,
            Standing::Ready => false,
            Standing::Failed(problem) => self.target.policy.objection(problem).is_none(),
        })
    }

    fn run_trial(&mut self, index: usize) -> Next {
        let trial = &mut self.trials[index];
        if !trial.was_answered {
            trial.probe.client.fix_auth(self.search.restart_headers());
        }
        self.stage = Stage::Try(index);
        Next::Request
    }

    fn after_trials(&mut self) -> Next {
        if self.ready_trial().is_some() {
            let chat = self
                .trials
                .iter()
                .find(|trial| trial.probe.client.api == Api::Chat && trial.was_answered);
            let Some(chat) = chat else { return Next::Pass };
            self.stage = Stage::Features(Box::new(FeatureCheck::new(chat.probe.client.clone())));
            return Next::Request;
        }
        if self
            .trials
            .iter()
            .all(|trial| trial.problem().is_some_and(is_elsewhere))
        {
            if self.search.is_at_given_base() || self.first_trials.is_empty() {
                self.first_trials = self.trials.clone();
            }
            if self.search.next_base() {
                return self.start_trials();
            }
            self.trials = self.first_trials.clone();
        }
        let problem = self.most_useful_problem();
        if problem.cause == Cause::ModelNotFound && self.catalogue.is_none() {
            self.stage = Stage::Suggest(Listing::default(), problem);
            return Next::Request;
        }
        self.fail(problem)
    }

    fn suggest(&mut self, mut listing: Listing, problem: Problem, response: &Response) -> Next {
        if let Next::Request = listing.handle(&self.search.list_client(), response) {
            self.stage = Stage::Suggest(listing, problem);
            return Next::Request;
        }
        self.catalogue = Some(listing.catalogue);
        self.fail(problem)
    }

    /// Ends the attempt, ready for another.
    fn fail(&mut self, problem: Problem) -> Next {
        self.run_trial(self.next_open_trial(0).unwrap_or(0));
        Next::Fail(problem)
    }

    /// That of the API which came furthest; of equals, the first.
    fn most_useful_problem(&self) -> Problem {
        let failed = self
            .trials
            .iter()
            .filter_map(|trial| Some((trial, trial.problem()?)));
        let progress = |(trial, problem): &(&Trial, Problem)| {
            (
                trial.probe.current_step(),
                trial.was_answered,
                !is_elsewhere(*problem),
            )
        };
        let furthest = failed.rev().max_by_key(progress);
        furthest.map_or(Cause::Timeout.into(), |(_, problem)| problem)
    }

    /// The trial in which the context was checked, for all of them.
    fn context_trial(&self) -> Option<&Trial> {
        self.trials
            .iter()
            .find(|trial| trial.probe.current_step() == StepName::Context)
    }

    fn ready_trial(&self) -> Option<&Trial> {
        let context_failed = self.context_trial().and_then(Trial::problem).is_some();
        let ready = self
            .trials
            .iter()
            .find(|trial| matches!(trial.standing, Standing::Ready));
        ready.filter(|_| !context_failed)
    }

    fn add_settings(&self, report: &mut Report, trial: &Trial) {
        let client = &trial.probe.client;
        let prefix = client.api.dialect().client_prefix();
        let base_path = client.base_path.strip_suffix(prefix).unwrap_or_default();
        report.api = Some(client.api);
        report.auth = self
            .target
            .credentials
            .key
            .secret
            .is_some()
            .then_some(client.auth);
        report.base_url = Some(self.target.url.shown_at(base_path));
        report.model = self.model.clone();
        trial.probe.add_to(report);
        if let Stage::Features(check) = &self.stage {
            report.features = Some(check.found.clone());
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
}

impl Flow for Discover {
    fn plan(&self) -> Plan {
        match &self.stage {
            Stage::FindModel(listing) => listing.plan(&self.search.list_client()),
            Stage::Try(index) => self.trials[*index].probe.plan(),
            Stage::Suggest(listing, _) => Plan {
                is_glance: true,
                ..listing.plan(&self.search.list_client())
            },
            Stage::Features(check) => check.plan(),
        }
    }

    fn step(&self) -> Option<StepName> {
        Some(match &self.stage {
            Stage::FindModel(_) | Stage::Suggest(..) => StepName::Models,
            Stage::Try(index) => self.trials[*index].probe.current_step(),
            Stage::Features(_) => StepName::Features,
        })
    }

    fn handle(&mut self, response: Response) -> Next {
        match &mut self.stage {
            Stage::FindModel(listing) => {
                let listing = std::mem::take(listing);
                self.find_model(listing, &response)
            }
            &mut Stage::Try(index) => self.try_api(index, response),
            Stage::Suggest(listing, problem) => {
                let (listing, problem) = (std::mem::take(listing), *problem);
                self.suggest(listing, problem, &response)
            }
            Stage::Features(check) => check.handle(&response),
        }
    }

    /// Ten requests to a model on a CPU would not fit in one attempt timeout.
    fn times_each_request(&self) -> bool {
        true
    }

    fn out_of_time(&self) -> Option<Problem> {
        if self.ready_trial().is_some() {
            return None;
        }
        let problem = self.most_useful_problem();
        Some(if is_elsewhere(problem) {
            Cause::Timeout.into()
        } else {
            problem
        })
    }

    fn outcome(&self, mut report: Report) -> Outcome {
        let context = self.context_trial();
        let context_problem = context.and_then(Trial::problem);
        let of_api = |trial: &Trial| Some((trial.probe.client.api, trial.report(context_problem)?));
        report.apis = Some(self.trials.iter().filter_map(of_api).collect());
        let window = context.and_then(|trial| trial.probe.context.as_ref()?.tokens);
        report.context_tokens = window.or(report.context_tokens);
        if let Some(trial) = self
            .ready_trial()
            .filter(|_| report.verdict == Verdict::Ready)
        {
            self.add_settings(&mut report, trial);
        }
        if let Some(catalogue) = self
            .catalogue
            .as_ref()
            .filter(|_| report.cause == Some(Cause::ModelNotFound))
        {
            self.add_choices(&mut report, catalogue);
        }
        Outcome::Report(Box::new(report))
    }
}
