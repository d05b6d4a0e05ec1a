//! What other languages get: the machine by JSON, and the boundary for curl.

use policy_core::{api, curl};
use serde_json::{Value, json};

#[test]
fn a_machine_reads_by_the_clock_that_it_is_given() {
    let options = r#"[{"url":"localhost","model":"m","name":"n","stream":true,"policy":{"attempts":4}},{"http_proxy":"p"}]"#;
    let mut machine = api::Machine::open(options, false, 0).unwrap().remove(0);
    let call = |machine: &mut api::Machine, name, now: u32, arguments: Value| -> Value {
        serde_json::from_str(
            &machine
                .call(name, now.into(), &arguments.to_string())
                .unwrap(),
        )
        .unwrap()
    };
    let poll = |machine: &mut api::Machine, now| call(machine, "poll", now, json!([]))[0].take();
    assert_eq!(
        call(&mut machine, "request", 0, json!([]))["connectTimeoutMs"],
        10_000
    );

    // A poll times an attempt out, but not before its time.
    assert_eq!(
        poll(&mut machine, 0),
        json!({ "do": "send", "untilMs": 60_000 })
    );
    assert_eq!(poll(&mut machine, 59_999)["do"], "read");
    assert_eq!(
        poll(&mut machine, 60_000),
        json!({ "do": "sleep", "untilMs": 65_000 })
    );

    // So do bytes that come too late, however fast they follow each other.
    poll(&mut machine, 65_000);
    assert_eq!(
        call(&mut machine, "head", 65_000, json!([200, {}, false, 0])),
        125_000
    );
    assert_eq!(machine.body(124_999.0, b": wait\n"), Ok(Some(125_000.0)));
    assert_eq!(machine.body(125_000.0, b": wait\n"), Ok(None));

    // On a proxied route, a refused socket is the proxy's.
    poll(&mut machine, 135_000);
    call(&mut machine, "fault", 135_000, json!(["refused"]));
    assert_eq!(call(&mut machine, "progress", 0, json!([]))["hop"], "proxy");

    // A driver that wakes at the deadline sends nothing more.
    let report = poll(&mut machine, 270_000)["report"].take();
    assert_eq!(
        [&report["verdict"], &report["cause"], &report["name"]],
        ["not_ready", "connect_failed", "n"]
    );
    assert_eq!(report["attempts"].as_array().unwrap().len(), 3);
}

#[test]
fn a_driver_gets_the_policys_limits_and_a_report_of_a_run_that_it_cuts_short() {
    let target = crate::support::target(
        &json!({ "url": "localhost", "model": "m" }),
        Default::default(),
    );
    let policy = &target.policy;
    assert_eq!(
        (
            policy.attempts(),
            policy.connect_timeout_ms(),
            policy.deadline_ms()
        ),
        (Some(3), 10_000, 195_000)
    );
    let probe = policy_core::Probe::new(&target, 0);
    assert!(probe.request_body().contains("PONG") && probe.report(5).interrupted);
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
        .map(|arguments| api::call("totalBackoff", arguments).unwrap());
    assert_eq!(totals, ["15", "30", "0", "0.75"]);
    assert!(api::call("totalBackoff", "[4294967295,5]").is_err());
}
