//! Lists of models: their pages and limits, and a check that finds its model in one.

use policy_core::Task;
use serde_json::{Value, json};

use crate::{
    driver::{Exchange, reply},
    pretend::*,
    support::ORIGIN,
};

/// Lists the models of a server that gives `pages` in turn.
fn list(pages: &[Value]) -> (Value, Vec<Asked>) {
    let mut pages = pages.iter();
    run(Task::Models, json!({}), |_| {
        reply(200, pages.next().unwrap())
    })
}

fn check_with_no_model(list: Exchange) -> (Value, Vec<Asked>) {
    run(Task::Check, json!({}), |asked| {
        if asked.is_for_list() {
            list.clone()
        } else {
            good()
        }
    })
}

#[test]
fn with_no_model_named_the_only_one_is_asked() {
    let (report, requests) = check_with_no_model(list_of(&["only"]));
    assert_eq!(report["verdict"], "ready");
    assert_eq!(requests[1].body["model"], "only");
}

#[test]
fn with_no_model_named_only_a_list_that_gives_none_asks_for_one() {
    let cases = [
        (list_of(&[]), "model_not_found", "no_models"),
        (list_of(&["a", "b"]), "model_not_found", "several_models"),
        (reply(404, ""), "model_not_found", "no_model_list"),
        (reply(200, "<html>"), "wrong_url", "web_page"),
        (reply(401, ""), "auth_failed", "key_refused"),
    ];
    for (list, cause, reason) in cases {
        let status = list.head.as_ref().unwrap().status;
        let (report, _) = check_with_no_model(list);
        assert_eq!([&report["cause"], &report["reason"]], [cause, reason]);
        assert_eq!(report["attempts"][0]["httpStatus"], status);
    }
}

#[test]
fn a_step_takes_the_time_of_its_pages_in_the_last_attempt() {
    // Each of a reply's three parts comes after a pause.
    let in_30_ms = |exchange| Exchange {
        pause_ms: 10,
        ..exchange
    };
    let first_page = json!({ "data": ["m"], "nextPageToken": "2" });
    let mut replies = [reply(503, ""), reply(200, first_page), list_of(&[]), good()].into_iter();
    let (report, _) = run(Task::Check, json!({}), |_| {
        in_30_ms(replies.next().unwrap())
    });
    assert_eq!(report["steps"][0]["durationMs"], 60);
    assert_eq!(report["steps"][1]["durationMs"], 30);
}

#[test]
fn each_kind_of_cursor_goes_into_its_own_parameter() {
    let cases = [
        (
            json!({ "data": [], "has_more": true, "last_id": "a" }),
            "after_id=a",
        ),
        (
            json!({ "object": "list", "data": [{ "id": "a" }], "has_more": true }),
            "after=a&after_id=a",
        ),
        (json!({ "models": [], "nextPageToken": "a" }), "pageToken=a"),
    ];
    for (page, query) in cases {
        let (report, requests) = list(&[page, json!([])]);
        assert_eq!(requests[1].query, query);
        assert_eq!(report["warnings"], json!([]));
    }
}

#[test]
fn a_cursor_may_have_2048_bytes() {
    for (bytes, verdict) in [(2048, "ready"), (2049, "failed"), (9000, "failed")] {
        let page = json!({ "data": [], "nextPageToken": "c".repeat(bytes) });
        assert_eq!(list(&[page, json!([])]).0["verdict"], verdict);
    }
}

#[test]
fn a_list_may_have_1000_pages() {
    let page = |number: u32| json!({ "data": [], "nextPageToken": number.to_string() });
    let (report, requests) = list(&Vec::from_iter((0..2000).map(page)));
    assert_eq!(report["reason"], "list_too_long");
    assert_eq!(report["attempts"][0]["httpStatus"], 200);
    assert_eq!(requests.len(), 1000);
}

#[test]
fn a_list_may_have_100_000_ids_with_those_that_are_left_out() {
    let first_page = json!({ "data": ["a", "b", "c", " ", " "], "nextPageToken": "2" });
    for (ids, verdict) in [(100_000, "ready"), (100_001, "failed"), (100_004, "failed")] {
        let rest = json!(vec![0; ids - 5]);
        assert_eq!(list(&[first_page.clone(), rest]).0["verdict"], verdict);
    }
}

#[test]
fn only_a_value_long_enough_to_be_a_secret_hides_an_id() {
    let options = json!({ "url": format!("{ORIGIN}?version=2024&token=12345678") });
    let (report, _) = run(Task::Models, options, |_| {
        list_of(&["m-2024", "m-12345678"])
    });
    assert_eq!(report["models"], json!([{ "id": "m-2024" }]));
}

#[test]
fn a_vendors_own_host_is_asked_as_its_client_asks() {
    let header_names = |url| {
        let (_, requests) = run(Task::Models, json!({ "url": url }), |_| good());
        Vec::from_iter(requests[0].headers.iter().map(|(name, _)| name.clone()))
    };
    assert_eq!(
        header_names("https://api.openai.com"),
        ["user-agent", "accept", "authorization"]
    );
    assert_eq!(
        header_names("https://api.anthropic.com"),
        ["user-agent", "accept", "anthropic-version", "x-api-key"]
    );
}
