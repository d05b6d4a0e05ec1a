//! No pasted head or retry hint causes a panic, a sleep under the server's delay or one past the deadline.
#![no_main]

use policy_core::{Scenario, classify, parse_pasted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for text in [text, &format!("HTTP/1.1 429 Slow\n{text}")] {
        if let Ok(found) =
            parse_pasted(text).and_then(|reply| classify(&reply, &Scenario::default()))
        {
            assert!(found.wait.wait_ms < 195_000);
            assert!(
                found.wait.verdict.is_some()
                    || found.wait.wait_ms >= found.retry_after_ms.unwrap_or(0)
            );
        }
    }
});
