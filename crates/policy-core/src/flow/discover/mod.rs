//! The flow of `discover`: from a URL and a key to the settings under which an agent works.
//!
//! It finds the model if none is named, runs a round of agent checks at each likely base until one
//! base answers, and then asks which extras chat takes.

mod features;
mod findings;
mod round;
mod search;
mod trial;

use std::sync::Arc;

use features::FeatureCheck;
use round::{Round, is_elsewhere};
use search::{KeyStep, Search};
use trial::{Standing, Trial};

use super::{Flow, Next, Plan, catalogue::Catalogue, listing::Listing, probe::Probe};
use crate::{
    config::Target,
    diagnose::{Cause, Detail, Problem},
    dialect::Api,
    reply::Response,
    report::{Outcome, Report, StepName},
};

/// Asked for where there is no list and no name, only to learn whether an API is there at all.
const NO_MODEL: &str = "inferprobe-unnamed";

#[derive(Clone)]
enum Stage {
    FindModel,
    /// The index of the trial that is running.
    Try(usize),
    /// The run has failed on an unknown model, and the list may show what was meant.
    Suggest(Problem),
    Features(Box<FeatureCheck>),
}

#[derive(Clone)]
pub(super) struct Discover {
    target: Arc<Target>,
    search: Search,
    stage: Stage,
    model: Option<String>,
    listing: Listing,
    catalogue: Option<Catalogue>,
    round: Round,
    /// The round at the likeliest base, which is the one to report if no base answers.
    first_round: Option<Round>,
}

impl Discover {
    pub fn new(target: Arc<Target>, seed: u32) -> Self {
        let mut discover = Self {
            search: Search::new(target.clone(), seed),
            stage: Stage::FindModel,
            model: target.model.clone(),
            listing: Listing::default(),
            catalogue: None,
            round: Round::default(),
            first_round: None,
            target,
        };
        if discover.model.is_some() {
            discover.start_round();
        }
        discover
    }

    fn find_model(&mut self, response: &Response) -> Next {
        let client = self.search.list_client();
        let problem = match self.listing.handle(&client, response) {
            Next::Request => return Next::Request,
            Next::Pass => return self.choose_model(response),
            Next::Fail(problem) => client.understand(problem),
        };
        match self.search.about_key(problem) {
            KeyStep::TryHeader(_) => return Next::Request,
            KeyStep::Refused(refusal) => return Next::Fail(refusal),
            KeyStep::Other => {}
        }
        let is_unknown_request = matches!(
            problem.cause,
            Cause::RequestRejected | Cause::InvalidResponse
        );
        if !is_elsewhere(problem) && !is_unknown_request {
            return Next::Fail(problem);
        }
        self.listing = Listing::default();
        if self.search.next_base() {
            Next::Request
        } else {
            self.start_round()
        }
    }

    fn choose_model(&mut self, response: &Response) -> Next {
        self.search.note_list();
        let catalogue = self
            .catalogue
            .insert(std::mem::take(&mut self.listing).catalogue);
        match catalogue.only_model() {
            Ok(model) => self.model = Some(model),
            Err(problem) => return Next::fail_on(response, problem),
        }
        self.start_round()
    }

    fn start_round(&mut self) -> Next {
        let model = self.model.as_deref().unwrap_or(NO_MODEL);
        let trial = |api: &Api| {
            let mut probe = Probe::new(self.search.client(*api, model));
            probe.catalogue = self.catalogue.clone();
            Trial::new(probe)
        };
        let chosen = self.target.chosen_api.as_ref().map(std::slice::from_ref);
        self.round.trials = chosen.unwrap_or(Api::ALL).iter().map(trial).collect();
        self.stage = Stage::Try(0);
        Next::Request
    }

    fn try_api(&mut self, index: usize, response: Response) -> Next {
        let trial = &mut self.round.trials[index];
        let next = trial.handle(response);
        if trial.was_answered {
            self.search.accept_key();
        }
        let mut found_api = true;
        if let Next::Fail(problem) = next {
            if let Some(next) = self.after_failure(index, problem) {
                return next;
            }
            found_api = !is_elsewhere(problem);
        }
        if found_api && self.model.is_none() {
            self.round = Round::default();
            self.stage = Stage::FindModel;
            return Next::Fail(Problem::new(Cause::ModelNotFound, Detail::NoModelList));
        }
        if matches!(next, Next::Request) {
            return next;
        }
        self.round.check_context_only_once();
        match self.round.next_open(index + 1, &self.target.policy) {
            Some(next) => self.run_trial(next),
            None => self.after_round(),
        }
    }

    /// What a trial's failure means for the whole run, unless it is only that API's.
    fn after_failure(&mut self, index: usize, problem: Problem) -> Option<Next> {
        let has_ready_api = self.round.ready().is_some();
        let trial = &mut self.round.trials[index];
        match self.search.about_key(problem) {
            KeyStep::TryHeader(auth) => {
                trial.probe.client.fix_auth(auth);
                return Some(Next::Request);
            }
            KeyStep::Refused(refusal) if !self.search.has_accepted_key() => {
                trial.standing = Standing::Failed(refusal);
                self.run_trial(index);
                return Some(Next::Fail(refusal));
            }
            KeyStep::Refused(_) | KeyStep::Other => {}
        }
        if has_ready_api {
            return None;
        }
        let policy = &self.target.policy;
        let is_retried = policy.objection(problem).is_none() && policy.attempts != Some(1);
        // One passing failure should not cost an API its place, and a lasting one should not hide the others.
        let deserves_a_wait = is_retried && !std::mem::replace(&mut trial.was_awaited, true);
        // The other APIs would only wait for the same long prompt.
        let context_is_open = trial.is_at_context() && problem.cause.class().may_heal();
        (deserves_a_wait || context_is_open || bars_every_api(problem))
            .then_some(Next::Fail(problem))
    }

    fn run_trial(&mut self, index: usize) -> Next {
        let trial = &mut self.round.trials[index];
        if !trial.was_answered {
            trial.probe.client.fix_auth(self.search.restart_headers());
        }
        self.stage = Stage::Try(index);
        Next::Request
    }

    fn after_round(&mut self) -> Next {
        if let Some(base) = self.round.reopen_beside_last() {
            self.search.move_to(base);
            return self.run_trial(0);
        }
        if self.round.ready().is_some() {
            let Some(chat) = self.round.answered_chat() else {
                return Next::Pass;
            };
            self.stage = Stage::Features(Box::new(FeatureCheck::new(chat.probe.client.clone())));
            return Next::Request;
        }
        if self.round.found_nothing() {
            self.first_round.get_or_insert_with(|| self.round.clone());
            if self.search.next_base() {
                return self.start_round();
            }
            self.round = self.first_round.take().unwrap_or_default();
        }
        let problem = self
            .round
            .most_useful_problem()
            .expect("with no API ready, one has failed");
        if problem.cause == Cause::ModelNotFound && self.catalogue.is_none() {
            self.stage = Stage::Suggest(problem);
            return Next::Request;
        }
        self.fail(problem)
    }

    fn suggest(&mut self, problem: Problem, response: &Response) -> Next {
        if let Next::Request = self.listing.handle(&self.search.list_client(), response) {
            return Next::Request;
        }
        self.catalogue = Some(std::mem::take(&mut self.listing).catalogue);
        self.fail(problem)
    }

    /// Ends the attempt, ready for another.
    fn fail(&mut self, problem: Problem) -> Next {
        self.run_trial(self.round.next_open(0, &self.target.policy).unwrap_or(0));
        Next::Fail(problem)
    }
}

/// Whether the server could not be reached at all. Silence and a lost connection may be one route's.
fn bars_every_api(problem: Problem) -> bool {
    let may_be_one_routes = matches!(
        problem.cause,
        Cause::Timeout | Cause::ConnectionLost | Cause::ContextTooSmall
    );
    problem.is_before_request() || (problem.status.is_none() && !may_be_one_routes)
}

impl Flow for Discover {
    fn plan(&self) -> Plan {
        let list = || self.listing.plan(&self.search.list_client());
        match &self.stage {
            Stage::FindModel => list(),
            Stage::Try(index) => self.round.trials[*index].probe.plan(),
            Stage::Suggest(_) => list().into_glance(),
            Stage::Features(check) => check.plan(),
        }
    }

    fn step(&self) -> Option<StepName> {
        Some(match &self.stage {
            Stage::FindModel | Stage::Suggest(_) => StepName::Models,
            Stage::Try(index) => self.round.trials[*index].probe.current_step(),
            Stage::Features(_) => StepName::Features,
        })
    }

    fn handle(&mut self, response: Response) -> Next {
        match self.stage {
            Stage::FindModel => self.find_model(&response),
            Stage::Try(index) => self.try_api(index, response),
            Stage::Suggest(problem) => self.suggest(problem, &response),
            Stage::Features(ref mut check) => check.handle(&response),
        }
    }

    /// Ten requests to a model on a CPU would not fit in one attempt timeout.
    fn times_each_request(&self) -> bool {
        true
    }

    fn out_of_time(&self) -> Option<Problem> {
        if self.round.ready().is_some() {
            return None;
        }
        let known = self
            .round
            .most_useful_problem()
            .filter(|problem| !is_elsewhere(*problem));
        Some(known.unwrap_or(Cause::Timeout.into()))
    }

    fn outcome(&self, mut report: Report) -> Outcome {
        self.add_findings(&mut report);
        Outcome::Report(Box::new(report))
    }
}
