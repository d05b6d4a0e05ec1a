//! No pasted text causes a panic, a sleep under the server's delay or one past the deadline.
#![no_main]

use policy_core::{Audience, Scenario, classify_text};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let openings = ["", "HTTP/1.1 429 Slow\n", "$ curl -v x\n* ", "Error: 429 "];
    for opening in openings {
        let text = format!("{opening}{text}");
        let Ok(found) = classify_text(&text, &Scenario::default(), None, Audience::Cli) else {
            continue;
        };
        assert!(found.wait.wait_ms < 195_000);
        assert!(
            found.wait.verdict.is_some() || found.wait.wait_ms >= found.retry_after_ms.unwrap_or(0)
        );
    }
});
