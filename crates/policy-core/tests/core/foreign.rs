//! What other languages get: the machine by JSON, and the boundary for curl.

use policy_core::{Machine, curl, ffi};
use serde_json::{Value, json};

fn open(arguments: Value) -> Machine {
    ffi::Job::new("check", &arguments.to_string())
        .unwrap()
        .machine(0, 0)
        .unwrap()
}

fn call(machine: &mut Machine, name: &str, now: u32, arguments: Value) -> Value {
    let answer = ffi::call_machine(machine, name, now.into(), &arguments.to_string());
    serde_json::from_str(&answer.unwrap()).unwrap()
}

fn poll(machine: &mut Machine, now: u32) -> Value {
    call(machine, "poll", now, json!([]))
}

#[test]
fn a_machine_reads_by_the_clock_that_it_is_given() {
    let options = json!({ "url": "localhost", "model": "m", "name": "n", "stream": true, "policy": { "attempts": 4 } });
    let machine = &mut open(json!([options, { "http_proxy": "p" }]));

    // A poll times an attempt out, but not before its time.
    let send = poll(machine, 0);
    assert_eq!([&send["do"], &send["method"]], ["send", "POST"]);
    assert_eq!(
        [&send["untilMs"], &send["connectTimeoutMs"]],
        [60_000, 10_000]
    );
    assert_eq!(call(machine, "request", 0, json!([]))["body"], send["body"]);
    assert_eq!(poll(machine, 59_999)["do"], "read");
    assert_eq!(
        poll(machine, 60_000),
        json!({ "do": "sleep", "untilMs": 65_000 })
    );

    // So do bytes that come too late, however fast they follow each other.
    poll(machine, 65_000);
    assert_eq!(
        call(machine, "head", 65_000, json!([200, {}, false, 0])),
        125_000
    );
    assert_eq!(
        ffi::handle_body(machine, 124_999.0, b": wait\n"),
        Ok(Some(125_000.0))
    );
    assert_eq!(ffi::handle_body(machine, 125_000.0, b": wait\n"), Ok(None));

    // On a proxied route, a refused socket is the proxy's.
    poll(machine, 135_000);
    call(machine, "fault", 135_000, json!(["refused"]));
    assert_eq!(call(machine, "progress", 0, json!([]))["hop"], "proxy");

    // A driver that wakes at the deadline sends nothing more.
    let report = poll(machine, 270_000)["report"].take();
    assert_eq!(
        [&report["verdict"], &report["cause"], &report["name"]],
        ["not_ready", "connect_failed", "n"]
    );
    assert_eq!(report["attempts"].as_array().unwrap().len(), 3);
}

#[test]
fn a_run_that_is_cut_short_still_has_a_report() {
    let machine = open(json!([{ "url": "localhost", "model": "m" }]));
    let report = machine.outcome(5).into_report().unwrap();
    assert!(report.interrupted && report.elapsed_ms == 5);
}

#[test]
fn the_boundary_for_curl_is_the_designs() {
    let boundary = curl::boundary();
    assert_eq!(boundary.transient_exits, [6, 7, 28, 52, 55, 56]);
    assert_eq!(boundary.retryable_python, "500 <= http_status_code <= 599");
    assert_eq!(boundary.successful_python, "200 <= http_status_code <= 299");
    assert!(
        boundary
            .script
            .contains("6 | 7 | 28 | 52 | 55 | 56) return 4")
            && boundary.script.contains("\n    28) echo")
    );
    let totals = ["[3,5]", "[4,5]", "[0,5]", "[3,0.25]"]
        .map(|arguments| ffi::call("totalBackoff", arguments).unwrap());
    assert_eq!(totals, ["15.0", "30.0", "0.0", "0.75"]);
    assert!(ffi::call("totalBackoff", "[4294967295,5]").is_err());
}
