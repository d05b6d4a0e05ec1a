//! Servers that are functions from a request to a reply, and runs against them.

use policy_core::*;
use serde_json::{Value, json};

use crate::{driver::*, support::*};

/// A request, as a server sees it.
pub struct Asked {
    pub path: String,
    pub query: String,
    pub body: Value,
    pub headers: Vec<Header>,
}

impl Asked {
    fn new(request: &Request) -> Self {
        let url = request.url.trim_start_matches(ORIGIN);
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let body = request.body.as_deref().unwrap_or("null");
        Self {
            path: path.to_owned(),
            query: query.to_owned(),
            body: serde_json::from_str(body).unwrap(),
            headers: request.headers.clone(),
        }
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(sent, _)| sent == name)
    }

    pub fn is_for_list(&self) -> bool {
        self.path.ends_with("/models")
    }
}

pub fn refusal(status: u16, message: &str) -> Exchange {
    reply(status, json!({ "error": { "message": message } }))
}

pub fn good() -> Exchange {
    good_exchange(0)
}

pub fn list_of(ids: &[&str]) -> Exchange {
    reply(200, json!({ "data": ids }))
}

/// A target at [`ORIGIN`], with a key. It tolerates every defect, since [`good`] is no real stream.
pub fn target_with(task: Task, options: Value) -> Target {
    let mut spec = json!({ "url": ORIGIN, "apiKey": CANARY, "tolerate": Defect::ALL });
    for (name, value) in options.as_object().unwrap() {
        spec[name] = value.clone();
    }
    Target::resolve(task, &read(&spec), &Host::new(Env::new(), Audience::Node)).unwrap()
}

/// Gives the report as JSON, and what the server was asked.
pub fn run(
    task: Task,
    options: Value,
    mut server: impl FnMut(&Asked) -> Exchange,
) -> (Value, Vec<Asked>) {
    let target = target_with(task, options);
    let run = drive_against(&target, 0, |request| server(&Asked::new(request)));
    (
        json!(run.report),
        run.requests.iter().map(Asked::new).collect(),
    )
}

pub fn paths(requests: &[Asked]) -> Vec<&str> {
    requests.iter().map(|asked| asked.path.as_str()).collect()
}
