//! The flow of `check` and `wait`: find the model if none is named, talk to it, and check its window.

use super::{
    Flow, Next, Plan, catalogue::Catalogue, client::Client, context::ContextCheck,
    conversation::Conversation, listing::Listing,
};
use crate::{
    diagnose::{Cause, Detail, Problem, Warning},
    policy::{Decision, Verdict},
    reply::Response,
    report::{Outcome, Report, StepName, StepResult},
};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    FindModel,
    Talk,
    CheckContext,
}

#[derive(Clone)]
pub(super) struct Probe {
    pub client: Client,
    stage: Stage,
    listing: Listing,
    /// The list of models, if it was fetched already.
    pub catalogue: Option<Catalogue>,
    conversation: Conversation,
    pub context: Option<ContextCheck>,
    has_several_steps: bool,
    steps: Vec<StepResult>,
    /// The last of `steps` has more requests to come.
    is_mid_step: bool,
    warnings: Vec<Warning>,
    pong: bool,
}

impl Probe {
    pub fn new(client: Client) -> Self {
        let checks = &client.target.checks;
        let context = checks.context_tokens().map(ContextCheck::new);
        let lacks_model = client.model.is_empty();
        Self {
            stage: if lacks_model {
                Stage::FindModel
            } else {
                Stage::Talk
            },
            listing: Listing::default(),
            catalogue: None,
            conversation: Conversation::new(checks),
            has_several_steps: lacks_model || checks.plays_agent() || context.is_some(),
            context,
            steps: Vec::new(),
            is_mid_step: false,
            warnings: Vec::new(),
            pong: false,
            client,
        }
    }

    pub fn current_step(&self) -> StepName {
        match self.stage {
            Stage::FindModel => StepName::Models,
            Stage::Talk => self.conversation.step,
            Stage::CheckContext => StepName::Context,
        }
    }

    fn find_model(&mut self, response: &Response) -> Next {
        match self.listing.handle(&self.client, response) {
            Next::Pass => {}
            Next::Request => return Next::Request,
            Next::Fail(problem) => return Next::Fail(self.without_list(problem)),
        }
        let catalogue = std::mem::take(&mut self.listing).catalogue;
        match catalogue.only_model() {
            Ok(model) => self.client.choose_model(model),
            Err(problem) => return Next::fail_on(response, problem),
        }
        self.catalogue = Some(catalogue);
        self.stage = Stage::Talk;
        Next::Request
    }

    fn without_list(&self, problem: Problem) -> Problem {
        let problem = self.client.understand(problem);
        if problem.cause == Cause::WrongUrl
            && !problem.is_because(Detail::WebPage)
            && !problem.is_because(Detail::BaseUrlVariable)
        {
            return problem.becomes(Cause::ModelNotFound, Detail::NoModelList);
        }
        problem
    }

    fn talk(&mut self, response: &Response) -> Next {
        for warning in &response.warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(*warning);
            }
        }
        self.pong = response.pong;
        let next = self.conversation.handle(&self.client, response);
        let (Next::Pass, Some(context)) = (next, &mut self.context) else {
            return next;
        };
        self.stage = Stage::CheckContext;
        match &self.catalogue {
            Some(catalogue) => context.consult(&self.client, catalogue),
            None => Next::Request,
        }
    }

    /// Notes the time of a request for `step`, and how the steps stand after it.
    fn note(&mut self, step: StepName, response: &Response, next: Next) {
        let earlier = self.steps.pop_if(|last| last.step == step);
        let earlier_ms = earlier
            .filter(|_| self.is_mid_step)
            .map_or(0, |earlier| earlier.duration_ms);
        let has_moved_on = self.current_step() != step;
        let has_passed = matches!(next, Next::Pass);
        self.is_mid_step = !has_moved_on && matches!(next, Next::Request);
        self.steps.push(StepResult {
            step,
            passed: has_moved_on || has_passed,
            duration_ms: earlier_ms + response.duration_ms,
            first_token_ms: response.first_token_ms,
        });
        // The list alone has settled the context.
        if has_moved_on && !matches!(next, Next::Request) {
            self.steps.push(StepResult {
                step: self.current_step(),
                passed: has_passed,
                duration_ms: 0,
                first_token_ms: None,
            });
        }
    }

    pub fn add_to(&self, report: &mut Report) {
        report.warn(self.warnings.iter().copied());
        report.steps = self.has_several_steps.then(|| self.steps.clone());
        if let Some(context) = &self.context {
            report.warn(context.notice.map(Warning::from));
            report.context_tokens = context.tokens.or(report.context_tokens);
        }
        if report.verdict == Verdict::Ready {
            report.warn(self.client.notice().map(Warning::from));
            report.pong = self.pong;
        }
    }
}

impl Flow for Probe {
    fn plan(&self) -> Plan {
        match (self.stage, &self.context) {
            (Stage::FindModel, _) => self.listing.plan(&self.client),
            (Stage::CheckContext, Some(context)) => context.plan(&self.client),
            _ => self.conversation.plan(&self.client),
        }
    }

    fn step(&self) -> Option<StepName> {
        self.has_several_steps.then(|| self.current_step())
    }

    fn handle(&mut self, mut response: Response) -> Next {
        let step = self.current_step();
        response.problem = response
            .problem
            .map(|problem| self.client.understand(problem));
        let next = match (self.stage, &mut self.context) {
            (Stage::FindModel, _) => self.find_model(&response),
            (Stage::CheckContext, Some(context)) => context.handle(&self.client, &response),
            _ => self.talk(&response),
        };
        self.note(step, &response, next);
        next
    }

    fn adjust(&mut self, cause: Cause) -> Option<Decision> {
        self.client.adjust(cause)
    }

    fn outcome(&self, mut report: Report) -> Outcome {
        self.add_to(&mut report);
        Outcome::Report(Box::new(report))
    }
}
