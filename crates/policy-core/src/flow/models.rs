//! The flow of `models`.

use std::sync::Arc;

use super::{Flow, Next, Plan, client::Client, listing::Listing};
use crate::{
    config::Target,
    diagnose::{Cause, Detail, Problem, Warning},
    policy::{Decision, Verdict},
    reply::Response,
    report::{Model, Outcome, Report},
};

#[derive(Clone)]
pub(super) struct Models {
    client: Client,
    listing: Listing,
}

impl Models {
    pub fn new(target: Arc<Target>, seed: u32) -> Self {
        let api = target.likeliest_api();
        Self {
            client: Client::new(target, api, seed),
            listing: Listing::default(),
        }
    }

    fn wanted_models(&self) -> Vec<Model> {
        let mut models = self.listing.catalogue.models();
        if let Some(is_wanted) = &self.client.target.wanted_ids {
            models.retain(|model| is_wanted(&model.id));
        }
        models
    }

    /// An empty list is a result, unless models are wanted or the policy waits for them.
    fn lack(&self) -> Option<Problem> {
        let target = &self.client.target;
        let problem = Problem::new(Cause::ModelNotFound, Detail::NoModels);
        let matters = target.wanted_ids.is_some() || target.policy.objection(problem).is_none();
        (matters && self.wanted_models().is_empty()).then_some(problem)
    }
}

impl Flow for Models {
    fn plan(&self) -> Plan {
        self.listing.plan(&self.client)
    }

    fn handle(&mut self, response: Response) -> Next {
        match self.listing.handle(&self.client, &response) {
            Next::Request => Next::Request,
            Next::Fail(problem) => Next::Fail(self.client.understand(problem)),
            Next::Pass => {
                let Some(lack) = self.lack() else {
                    return Next::Pass;
                };
                self.listing = Listing::default();
                Next::fail_on(&response, lack)
            }
        }
    }

    fn adjust(&mut self, cause: Cause) -> Option<Decision> {
        self.client.adjust(cause)
    }

    fn outcome(&self, mut report: Report) -> Outcome {
        // A part of a list could be taken for the whole.
        report.models = Some(Vec::new());
        if report.verdict == Verdict::Ready {
            report.models = Some(self.wanted_models());
            let notices = self
                .listing
                .notice()
                .into_iter()
                .chain(self.client.notice());
            report.warn(notices.map(Warning::from));
        }
        Outcome::Report(Box::new(report))
    }
}
