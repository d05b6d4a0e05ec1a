//! The module's exports, run as WebAssembly.
#![cfg(target_family = "wasm")]

use inferprobe_wasm::{call, open};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn budgets_are_counted_in_64_bits() {
    assert!(
        call("budget", "[]")
            .unwrap()
            .contains(r#""parentTimeoutMs":225000"#)
    );
    assert!(call("budget", r#"[{"attempts":10000}]"#).is_err());
}

#[wasm_bindgen_test]
fn a_machine_judges_a_stream_a_byte_at_a_time() {
    let options = r#"[{"url":"localhost","model":"m","stream":true}]"#;
    let mut machine = open("check", options).unwrap().machine(0, 0).unwrap();
    machine.call("poll", 0.0, "[]").unwrap();
    machine.call("head", 5.0, "[200,{},false,0]").unwrap();
    let choice =
        r#"{"index":0,"delta":{"role":"assistant","content":"PONG"},"finish_reason":"stop"}"#;
    let stream = format!("data: {{\"id\":\"c\",\"choices\":[{choice}]}}\n\ndata: [DONE]\n\n");
    let limits: Vec<_> = stream
        .as_bytes()
        .chunks(1)
        .map(|byte| machine.body(9.0, byte).unwrap())
        .collect();
    assert_eq!(
        (limits[0], limits[stream.len() - 1]),
        (Some(60_000.0), None)
    );
    assert!(
        machine
            .call("poll", 9.0, "[]")
            .unwrap()
            .contains(r#""verdict":"ready""#)
    );
}
