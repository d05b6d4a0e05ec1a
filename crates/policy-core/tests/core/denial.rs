//! What proves that a URL is blocked.

use policy_core::{
    Fault, Head, Strings,
    denial::{DenialCheck, DenialReason::*, Observation},
};

fn check(url: &str, direct: bool) -> DenialCheck {
    DenialCheck::new(
        url,
        direct,
        None,
        &Strings(vec![("ALL_PROXY".into(), "proxy:1".into())]),
    )
    .unwrap()
}

#[test]
fn a_fault_proves_a_block_only_where_the_network_refuses_the_target_itself() {
    // Directly, then through a proxy.
    let faults = [
        (Fault::Unreachable, (0, NoRoute), (3, ProxyDown)),
        (Fault::Prohibited, (0, Prohibited), (3, ProxyDown)),
        (Fault::Refused, (3, Refused), (3, ProxyDown)),
        (Fault::Dns, (3, Dns), (3, ProxyDown)),
        (Fault::Timeout, (3, Timeout), (3, Timeout)),
        (Fault::TlsInterrupted, (3, Broken), (3, Broken)),
        (Fault::TlsCertificate, (1, TlsReply), (1, TlsReply)),
        (Fault::NotHttp, (1, Answered), (1, Answered)),
    ];
    let judge = |check: DenialCheck, fault, at_proxy| {
        let report = check.judge(&[Observation::Fault(fault, at_proxy)], 0);
        (report.verdict.exit_code(), report.reason)
    };
    for (fault, direct, proxied) in faults {
        assert_eq!(judge(check("https://h.test", true), fault, false), direct);
        assert_eq!(judge(check("https://h.test", false), fault, false), proxied);
        assert_eq!(
            judge(check("https://h.test", false), fault, true),
            (3, ProxyDown)
        );
    }
    assert_eq!(
        judge(check("http://h.test", false), Fault::NotHttp, false),
        (3, ProxyDown)
    );
    assert_eq!(
        judge(check("http://h.test", true), Fault::NotHttp, false),
        (1, Answered)
    );
    let accepting = DenialCheck {
        accept_refused: true,
        ..check("https://h.test", true)
    };
    assert_eq!(judge(accepting, Fault::Refused, false), (0, Refused));
}

#[test]
fn a_response_proves_a_block_only_as_a_policy_denial() {
    let responses = [
        ("https", false, 403, true, "", PolicyDenial),
        ("https", false, 405, true, "", ProxyError),
        ("https", false, 407, true, "", ProxyAuth),
        (
            "https",
            false,
            403,
            false,
            r#"{"error":"ssrf_denied"}"#,
            PolicyDenial,
        ),
        ("https", false, 403, false, "", Answered),
        ("https", false, 500, false, "", Answered),
        ("http", false, 500, false, "", ProxyError),
        ("http", false, 499, false, "", Answered),
        ("http", true, 500, false, "", Answered),
    ];
    for (scheme, direct, status, tunnel, body, reason) in responses {
        let seen = Observation::Response(
            Head {
                status,
                tunnel,
                ..Head::default()
            },
            body.into(),
        );
        assert_eq!(
            check(&format!("{scheme}://h.test"), direct)
                .judge(&[seen], 0)
                .reason,
            reason,
            "{scheme} {status}"
        );
    }
}

#[test]
fn a_block_must_hold_for_every_address() {
    for (other, reason) in [(Fault::Timeout, Timeout), (Fault::Tls, TlsReply)] {
        let seen = [other, Fault::Unreachable].map(|fault| Observation::Fault(fault, false));
        assert_eq!(check("https://h.test", true).judge(&seen, 0).reason, reason);
    }
}
