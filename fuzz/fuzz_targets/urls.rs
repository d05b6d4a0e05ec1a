//! The transport's parser finds the host that the core chose the key and the proxy for.
#![no_main]

use policy_core::{Strings, Target, TargetSpec};
use url::Url;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.split('\n').map(str::to_owned);
    let spec = TargetSpec {
        url: lines.next(),
        model: Some("m".into()),
        ..TargetSpec::default()
    };
    let variables = ["ALL_PROXY", "NO_PROXY", "OPENAI_BASE_URL"]
        .map(str::to_owned)
        .into_iter()
        .zip(lines);
    let Ok(target) = Target::resolve(&spec, &Strings(variables.collect())) else {
        return;
    };
    // Only the transport decodes punycode, and it refuses what is none.
    if text.to_ascii_lowercase().contains("xn--") {
        return;
    }
    let url = Url::parse(&target.url).unwrap();
    let (host, port) = (
        url.host_str().unwrap(),
        url.port_or_known_default().unwrap(),
    );
    assert!(url.username().is_empty() && url.fragment().is_none());
    // An IPv6 address has many spellings.
    assert!(
        host.starts_with('[') || target.route.origin == format!("{}://{host}:{port}", url.scheme())
    );
    assert!(
        target
            .route
            .proxy
            .is_none_or(|proxy| Url::parse(&proxy.origin).is_ok())
    );
});
