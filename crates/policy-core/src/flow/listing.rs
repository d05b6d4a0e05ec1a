//! Fetching the list of models, page by page.

use serde_json::Value;

use super::{Next, Plan, catalogue::Catalogue, client::Client};
use crate::{
    diagnose::{Cause, Detail, Notice, Problem},
    json::Fields,
    reply::Response,
};

/// Anthropic's pages hold 20 models, and no catalogue has more than a few thousand.
const MAX_PAGES: u32 = 1000;
const MAX_CURSOR_BYTES: usize = 2048;

/// Where the next page starts.
#[derive(Clone, PartialEq)]
struct Cursor {
    parameters: &'static [&'static str],
    value: String,
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub catalogue: Catalogue,
    cursor: Option<Cursor>,
    pages: u32,
}

impl Listing {
    pub fn plan(&self, client: &Client) -> Plan {
        // On Azure a base may be one deployment's, and the list lies above them all.
        let above_deployment = client.base_path.split("/deployments/").next();
        let base = above_deployment
            .filter(|_| client.target.url.is_azure())
            .unwrap_or(&client.base_path);
        let mut query = Vec::new();
        if let Some(cursor) = &self.cursor {
            query.extend(
                cursor
                    .parameters
                    .iter()
                    .map(|name| (*name, cursor.value.as_str())),
            );
        }
        client.get(&format!("{base}/models"), &query)
    }

    /// Passes once the last page is in.
    pub fn handle(&mut self, client: &Client, response: &Response) -> Next {
        if let Some(problem) = response.problem {
            // No model was named in this request, so what was not found is the list.
            let is_no_list = problem.cause == Cause::ModelNotFound;
            return Next::Fail(if is_no_list {
                Problem {
                    cause: Cause::WrongUrl,
                    reason: None,
                    ..problem
                }
            } else {
                problem
            });
        }
        self.add(client, &response.json).unwrap_or_else(|problem| {
            *self = Self::default();
            Next::fail_on(response, problem)
        })
    }

    fn add(&mut self, client: &Client, page: &Value) -> Result<Next, Problem> {
        self.catalogue.add(page, &client.target)?;
        self.pages += 1;
        let Some(cursor) = cursor_of(page) else {
            return Ok(Next::Pass);
        };
        let leads_nowhere =
            cursor.value.len() > MAX_CURSOR_BYTES || self.cursor.as_ref() == Some(&cursor);
        if leads_nowhere || self.pages == MAX_PAGES {
            return Err(Problem::new(Cause::ResponseTooLarge, Detail::ListTooLong));
        }
        self.cursor = Some(cursor);
        Ok(Next::Request)
    }

    pub fn notice(&self) -> Option<Notice> {
        (self.catalogue.left_out > 0).then_some(Notice::ModelsLeftOut)
    }
}

/// A cursor goes only into the query, so no list can lead a request elsewhere.
fn cursor_of(page: &Value) -> Option<Cursor> {
    let cursor = |parameters, value: &str| {
        (!value.is_empty()).then(|| Cursor {
            parameters,
            value: value.to_owned(),
        })
    };
    if page["has_more"] != true {
        // Gemini's.
        return cursor(&["pageToken"], page.text("nextPageToken"));
    }
    let last_listed = page.list("data").last().map(|item| item.text("id"));
    let last = page["last_id"].as_str().or(last_listed).unwrap_or_default();
    // Anthropic's lists have no `object`. Servers that copy OpenAI's form read one name or the other.
    cursor(
        if page["object"] == "list" {
            &["after", "after_id"]
        } else {
            &["after_id"]
        },
        last,
    )
}
