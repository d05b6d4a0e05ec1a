//! What can go wrong: the closed set of causes, each with its class, meaning and next step.

names! {
    /// Whether a cause can heal.
    Class {
        Transient = "transient": "May heal; both presets retry it.",
        TransientWait = "transient_wait": "May heal; only `wait` retries it.",
        Adjustable = "adjustable": "A changed request may mend it, and is sent at once.",
        Permanent = "permanent": "Waiting will not help; it gets one attempt.",
        NotRun = "not_run": "The prober did not run, so nothing is known of the endpoint.",
    }
}

impl Class {
    /// Whether time alone may mend it.
    pub(crate) fn may_heal(self) -> bool {
        matches!(self, Self::Transient | Self::TransientWait)
    }
}

names! {
    /// What to change, so that a wizard knows which question to ask again.
    Fix {
        Key = "key": "The key, or the header that carries it.",
        Account = "account": "The account's credit, limits or settings.",
        Model = "model": "The model's name, or the choice of model.",
        Url = "url": "The URL, or the API that is spoken to it.",
        Network = "network": "The proxy, the certificates or the sandbox's policy.",
        Server = "server": "The set-up of the server, or of the gateway before it.",
        Request = "request": "What is asked: the checks and their options.",
        Wait = "wait": "Nothing; it may pass with time.",
    }
}

macro_rules! causes {
    ($($class:ident {
        $($variant:ident = $name:literal ($fix:ident): $meaning:literal => $hint:literal,)+
    })+) => {
        names! {
            /// What happened.
            Cause { $($($variant = $name: $meaning,)+)+ }
        }

        impl Cause {
            /// Whether it can heal.
            pub fn class(self) -> Class {
                match self { $($(Self::$variant)|+ => Class::$class,)+ }
            }

            /// What to change, unless a reason knows better.
            pub fn fix(self) -> Fix {
                match self { $($(Self::$variant => Fix::$fix,)+)+ }
            }

            /// The next thing to try, as a template for `hint::render`.
            pub(crate) fn advice(self) -> &'static str {
                match self { $($(Self::$variant => $hint,)+)+ }
            }
        }
    };
}

causes! {
    Transient {
        DnsFailure = "dns_failure" (Url): "The host name did not resolve."
            => "Check the host name. In a sandbox, set HTTPS_PROXY: often only the proxy knows the name.",
        ConnectFailed = "connect_failed" (Url): "No connection could be opened."
            => "Check the host and port, and that the server is running. If it is still starting, {wait}.",
        Timeout = "timeout" (Wait): "No complete answer came in time."
            => "The model may be loading or queued: {wait}, or raise {attemptTimeout}.",
        ConnectionLost = "connection_lost" (Server): "The connection was closed or reset before the answer was complete."
            => "Look for a crash or restart in the server's log, and check whether the port wants https.",
        ProxyFailed = "proxy_failed" (Network): "The proxy could not reach the endpoint."
            => "Check that the endpoint is up, and that the proxy can resolve and reach its host and port.",
        ModelLoading = "model_loading" (Wait): "The server is still loading the model."
            => "Give the load time: {wait}.",
        RouteNotReady = "route_not_ready" (Wait): "The sandbox's gateway has no route or credential for this request yet."
            => "Routes refresh within seconds. If this lasts, set the provider and model on the gateway.",
        ServerError = "server_error" (Server): "The server answered with a 5xx status."
            => "Try again later, and read the log of the server or of the gateway before it.",
    }
    TransientWait {
        ResponseTruncated = "response_truncated" (Server): "The reply stopped before its end."
            => "Look for a crashed model process, or a proxy that cuts long replies.",
        TlsInterrupted = "tls_interrupted" (Network): "The connection was closed or reset during the TLS handshake."
            => "The server may be starting: {wait}. If this lasts, look for a firewall that filters by host name.",
        ProviderBusy = "provider_busy" (Wait): "The provider told of passing trouble without a 5xx status."
            => "Try again later or {wait}, and check the provider's status page.",
        RateLimited = "rate_limited" (Wait): "The provider asked for fewer requests."
            => "Let the limit reset, or raise it. The wait policy retries when the server names a delay.",
    }
    Adjustable {
        ReasoningExhausted = "reasoning_exhausted" (Model): "The token cap ran out before any answer."
            => "Lower the model's reasoning effort on the server, or probe a model that reasons less.",
        TokenFieldRejected = "token_field_rejected" (Server): "The server rejected the name of the token cap field."
            => "Allow a second attempt, which sends the other name. If both fail, check that the server speaks this API.",
        AuthHeaderRejected = "auth_header_rejected" (Key): "The server refused the key in x-api-key."
            => "Allow a second attempt, which sends the key as Bearer, or set {auth} to bearer.",
    }
    Permanent {
        TlsCertificate = "tls_certificate" (Network): "The certificate is untrusted, expired or for another host."
            => "Name the issuing CA with {cacert} or SSL_CERT_FILE, and check the host name and the clock.",
        TlsFailed = "tls_failed" (Url): "The TLS handshake failed."
            => "The port may speak plain http: check the scheme. TLS 1.2 or later is needed.",
        NotHttp = "not_http" (Url): "The port answered with something other than HTTP."
            => "Check the port, and whether it wants https.",
        TransportFailed = "transport_failed" (Network): "The request failed on this machine or on the way, for another reason."
            => "Check the proxy variables, the open-file limit and the network set-up.",
        ProxyDenied = "proxy_denied" (Network): "The proxy's policy does not allow this request."
            => "Allow this host, and the program that connects, in the sandbox's egress policy.",
        ProxyAuth = "proxy_auth" (Network): "The proxy wants credentials, or refused the ones it got."
            => "Put the right user and password in the proxy variable, percent-encoded.",
        EdgeBlocked = "edge_blocked" (Network): "A firewall, bot check or region rule blocked the request."
            => "Another key will not help: ask the operator to admit this network, or use the API's own host.",
        Redirect = "redirect" (Url): "The server redirected the request; redirects are never followed."
            => "Probe the final URL: check https, the host and the path. A redirect to a login page needs a service token.",
        AuthFailed = "auth_failed" (Key): "The key is missing, wrong or not allowed to do this."
            => "Check the key and what it may do. If the server wants it in another header, set {auth}.",
        QuotaExhausted = "quota_exhausted" (Account): "The account has no credit or quota left."
            => "Add credit or raise the spending limit; a retry will not help.",
        ModelNotFound = "model_not_found" (Model): "The server does not offer this model to this key."
            => "Check the model's exact name, and that it is pulled, deployed or enabled for the account.",
        WrongUrl = "wrong_url" (Url): "No such API is served at this URL."
            => "Check the scheme and the base path (most end in /v1), and that {api} is one the server speaks.",
        RequestRejected = "request_rejected" (Request): "The server rejected the request."
            => "Check that the model supports this API, streaming and tools.[ --dump-body FILE saves the server's reason.||]",
        InvalidResponse = "invalid_response" (Url): "The reply is not one that this API gives."
            => "Check the URL and {api}.[ --dump-body FILE saves the reply.||]",
        ResponseTooLarge = "response_too_large" (Url): "The reply passed 1 MiB for a body or event, or 16 MiB for a stream."
            => "Check that the URL is an inference endpoint, and that it honours the token cap.",
        EmptyAnswer = "empty_answer" (Server): "The reply holds no visible text."
            => "Check the model's chat template and context size.",
        ContentRefused = "content_refused" (Account): "The model or a content filter refused a harmless prompt."
            => "Check the content filter or guardrail of this deployment.",
        StreamInvalid = "stream_invalid" (Server): "The reply is not a stream that official clients can read."
            => "Update the server or gateway, or turn streaming off in the agent.",
        ToolCallMissing = "tool_call_missing" (Model): "The model made no structured tool call with valid arguments."
            => "Turn on the server's tool-call parser or template, or choose a model that calls tools.",
        ToolResultFailed = "tool_result_failed" (Server): "The turn that hands back a tool's result failed."
            => "Check that the server's chat template takes tool results, or choose a model whose template does.",
        ContextTooSmall = "context_too_small" (Server): "The model's context window is too small."
            => "Raise the window: -c in llama.cpp, OLLAMA_CONTEXT_LENGTH in Ollama, --max-model-len in vLLM. Or choose a model with a larger one.",
        GarbledAnswer = "garbled_answer" (Server): "The model wrote garbage up to the token cap."
            => "Check the model file, its chat template and stop tokens, and the GPU back end.",
        ModelMismatch = "model_mismatch" (Model): "The reply does not name the requested model."
            => "Load the requested model or mend the gateway's routing. For a known alias, drop {expectModel}.",
        ConfigMismatch = "config_mismatch" (Request): "The agent is not set to use the probed endpoint and model."
            => "Mend the named field in the OpenClaw config.",
    }
    NotRun {
        ProberMissing = "prober_missing" (Request): "The prober could not be started."
            => "Copy the static binary for this architecture into the sandbox, and make it executable.",
        ProberTimedOut = "prober_timed_out" (Request): "The prober was stopped by its parent's timeout."
            => "Give the child the timeoutMs of sandboxCommand, and check that the sandbox is running.",
        ProberKilled = "prober_killed" (Request): "The prober was ended by a signal."
            => "Check the sandbox's memory limit, and whether it was shut down.",
        ProberFailed = "prober_failed" (Request): "The prober ended without a report."
            => "Read the child's stderr: it names a bad option or a fault of the sandbox's exec command.",
    }
}
