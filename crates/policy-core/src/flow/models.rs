//! The flow of `models`.

use std::sync::Arc;

use super::{Flow, Next, Plan, client::Client, listing::Listing};
use crate::{
    config::Target,
    diagnose::{Cause, Detail, Problem, Warning},
    dialect::Api,
    policy::{Decision, Verdict},
    reply::Response,
    report::{Outcome, Report},
};

#[derive(Clone)]
pub(super) struct Models {
    client: Client,
    listing: Listing,
}

impl Models {
    pub fn new(target: Arc<Target>, seed: u32) -> Self {
        let api = target
            .chosen_api
            .unwrap_or_else(|| Api::of_vendor(&target.url));
        Self {
            client: Client::for_api(target, api, seed),
            listing: Listing::default(),
        }
    }
}

impl Flow for Models {
    fn plan(&self) -> Plan {
        self.listing.plan(&self.client)
    }

    fn handle(&mut self, response: Response) -> Next {
        let no_models = Problem::new(Cause::ModelNotFound, Detail::NoModels);
        let awaits_models = self.client.target.policy.objection(no_models).is_none();
        match self.listing.handle(&self.client, &response) {
            Next::Fail(problem) => Next::Fail(self.client.understand(problem)),
            Next::Pass if awaits_models && self.listing.catalogue.is_empty() => {
                self.listing = Listing::default();
                Next::Fail(Problem {
                    status: response.status(),
                    ..no_models
                })
            }
            next => next,
        }
    }

    fn adjust(&mut self, cause: Cause) -> Option<Decision> {
        self.client.adjust(cause)
    }

    fn outcome(&self, mut report: Report) -> Outcome {
        // A part of a list could be taken for the whole.
        report.models = Some(Vec::new());
        if report.verdict == Verdict::Ready {
            report.models = Some(self.listing.catalogue.models());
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
