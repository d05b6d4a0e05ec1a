//! Reasons: the closed set that refines a cause, each with its fix and one hint.

use std::str::FromStr;

use super::{cause::Fix, defect::Defect};
use crate::input::InputError;

/// How a reason bears on retrying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Healing {
    /// As the class of its cause says.
    AsCause,
    /// A 5xx that will last until someone acts. The third in a row ends the run.
    NeedsPerson,
    /// The model may yet appear, so `wait` retries although the cause is permanent.
    WhileWaiting,
}

macro_rules! details {
    ($($variant:ident = $name:literal ($fix:ident, $healing:ident):
        $meaning:literal => $hint:literal,)+) => {
        names! {
            /// A reason that is no defect of a stream.
            Detail { $($variant = $name: $meaning,)+ }
        }

        impl Detail {
            fn fix(self) -> Fix {
                match self { $(Self::$variant => Fix::$fix,)+ }
            }

            fn healing(self) -> Healing {
                match self { $(Self::$variant => Healing::$healing,)+ }
            }

            fn advice(self) -> &'static str {
                match self { $(Self::$variant => $hint,)+ }
            }
        }
    };
}

details! {
    // The way there.
    ConnectTimeout = "connect_timeout" (Network, AsCause): "No connection opened in time."
        => "Check the host and port. A firewall may drop the packets; in a sandbox, set HTTPS_PROXY.",
    HandshakeStalled = "handshake_stalled" (Url, AsCause): "The port accepted, and never answered the TLS handshake."
        => "The port may speak plain http: try http:// in place of https://.",
    ProxyUnreachable = "proxy_unreachable" (Network, AsCause): "The proxy itself could not be used."
        => "The proxy failed, not the endpoint: check the scheme, host and port in the proxy variable.",
    ProxySilent = "proxy_silent" (Network, AsCause): "The proxy did not answer in time."
        => "The proxy never answered, so the model was not asked: check the proxy, and that it can reach the endpoint.",
    ProxyHungUp = "proxy_hung_up" (Network, AsCause): "The proxy closed the connection with no answer."
        => "Check that the endpoint is up, and that the proxy can resolve and reach its host and port.",
    OutOfFiles = "out_of_files" (Wait, AsCause): "This process ran out of file descriptors."
        => "The endpoint was not asked: probe fewer targets at once, or raise the open-file limit.",
    BadEncoding = "bad_encoding" (Server, AsCause): "The body is not the gzip that its header names."
        => "A gateway may inflate the reply and keep its Content-Encoding header; mend that, or turn its compression off.",

    // TLS.
    CertificateExpired = "certificate_expired" (Server, AsCause): "The certificate has expired, or is not valid yet."
        => "Renew the server's certificate, or mend this machine's clock.",
    CertificateName = "certificate_other_host" (Url, AsCause): "The certificate is for another host."
        => "Use a host name that the certificate lists, or issue one for this name.",
    CertificateIssuer = "certificate_unknown_issuer" (Network, AsCause): "No trusted authority issued the certificate."
        => "Trust the CA that issued this certificate, in {cacert} or SSL_CERT_FILE. The server must send its intermediate certificates too.",
    CertificateNoName = "certificate_without_san" (Server, AsCause): "The certificate has no subject alternative name."
        => "Issue it again with a subjectAltName for this host, or name the certificate itself in {cacert}.",
    ClientCertificate = "client_certificate_wanted" (Network, AsCause): "The server wants a client certificate that it trusts."
        => "The server asks for mutual TLS: {cert} and {key} must name a client certificate from a CA that it trusts.",
    NoSharedCipher = "no_shared_cipher" (Server, AsCause): "The server shares no TLS version or cipher with the prober."
        => "Turn on TLS 1.2 or 1.3 with an ECDHE cipher on the server. It may also not serve this host name.",
    NotTls = "not_tls" (Url, AsCause): "The port does not speak TLS."
        => "The port speaks plain http: use http:// in place of https://.",

    // The URL.
    WebPage = "web_page" (Url, AsCause): "A web page came in place of an answer."
        => "This is a website or a sign-in page. Use the API's own base URL, which most often ends in /v1.",
    BaseUrlVariable = "base_url_variable" (Url, AsCause): "The base-URL variable is not one that the official client can use."
        => "Clients add only the route to it: OPENAI_BASE_URL must end in /v1, ANTHROPIC_BASE_URL must not, and neither holds the route.",
    EmptyBody = "empty_body" (Url, AsCause): "The reply has no body."
        => "A web server answers so for a host that it does not serve: check the URL's host name against the gateway's sites.",
    NotThisApi = "not_this_api" (Url, AsCause): "The reply has another form than this API's."
        => "Check the URL and {api}.[ --dump-body FILE saves the reply.||]",

    // The key.
    NoKeySent = "no_key_sent" (Key, AsCause): "The server wants a key, and none was sent."
        => "No key was sent. [Set INFERPROBE_API_KEY, or name a variable with --api-key-env|Pass `apiKey`, or name a variable in `apiKeyEnv`|Give the target `apiKeyEnv` or `apiKeyFile`; a key in `defaults` goes only to `defaults.url`].",
    KeyWithheld = "key_withheld" (Key, AsCause): "A vendor's key is set, and was withheld from this host."
        => "No key was sent: a vendor's variable goes only to that vendor's host, or to its base-URL variable. To send it here, name it in {apiKeyEnv}.",
    KeyRefused = "key_refused" (Key, AsCause): "The server refused the key."
        => "Check that the key is whole, current, and meant for this server and model. If it belongs in another header, set {auth}.",

    // The model.
    SeveralModels = "several_models" (Model, AsCause): "No model was named, and the server lists several."
        => "Choose one of the several models, and name it in {model}.[ `inferprobe models URL` lists them.| `listModels()` lists them.|]",
    NoModels = "no_models" (Model, WhileWaiting): "The server lists no model."
        => "Pull, load or enable a model. If that is under way, {wait}.",
    NoModelList = "no_model_list" (Model, AsCause): "No model was named, and the server has no list of them."
        => "Name the model in {model}. If the server should have a list, check the URL.",
    ListTooLong = "list_too_long" (Url, AsCause): "The list of models passes 100,000 ids, 1,000 pages or 16 MiB a page."
        => "No real catalogue is so long: check the URL, and that the server's pages come to an end.",
    ModelAbsent = "model_absent" (Model, WhileWaiting): "The server gains models while it runs, and does not have this one yet."
        => "Check the model's name and tag, and pull or load it. If that is under way, {wait}.",

    // The answer.
    Filtered = "filtered" (Account, AsCause): "The reply was refused or filtered."
        => "Check the content filter or guardrail of this deployment.",
    NoText = "no_text" (Server, AsCause): "The model finished without visible text."
        => "Check the model's chat template and context size.",
    CapSpent = "cap_spent" (Request, AsCause): "The token cap ran out before any answer."
        => "Raise {maxTokens}, or lower the model's reasoning effort with {extraBody}.",
    Garbage = "garbage" (Server, AsCause): "The output has no letter or digit."
        => "The model computes nonsense: check its file and quantisation, and the GPU back end.",
    TemplateTokens = "template_tokens" (Server, AsCause): "The output holds the tokens of a chat template."
        => "The chat template or the stop tokens do not fit this model; set the right ones on the server.",
    GatewayNotice = "gateway_notice" (Key, AsCause): "The text is a gateway's notice, which no model wrote."
        => "The gateway answered in the model's place: check the key and the account there.[ --dump-body FILE saves the notice.||]",
    OtherModel = "other_model" (Model, AsCause): "The reply names another model, or none."
        => "Load the requested model or mend the gateway's routing. For a known alias, drop {expectModel}.",

    // Tools.
    NoCall = "no_call" (Model, AsCause): "The model did not call the tool."
        => "Choose a model that calls tools, and check that the server's template passes them on.",
    CallAsText = "call_as_text" (Server, AsCause): "The tool call came as text."
        => "The model wrote its call as text: turn on the server's tool-call parser for this model's family.",
    BadCall = "bad_call" (Model, AsCause): "The call names another tool, or its arguments are not valid."
        => "Check that the server's tool-call parser fits this model, or choose a model that calls tools well.",
    AgentRequestRefused = "agent_request_refused" (Server, AsCause): "The server refused an agent's first request."
        => "It has a system prompt, a stream and tools with a nested schema. Try {stream} and {tools} alone to see which is refused.",
    ToolResultRefused = "tool_result_refused" (Server, AsCause): "The server refused the turn with the tool's result."
        => "Its chat template or gateway does not take tool results, or the reasoning handed back with them: update it, or choose another model.",
    ToolResultUnanswered = "tool_result_unanswered" (Model, AsCause): "The model said nothing after the tool's result."
        => "Check that the chat template passes tool results on, or choose a stronger model.",
    CallRepeated = "call_repeated" (Server, AsCause): "The model made the same call again."
        => "The result does not reach the model, so an agent would loop: check that the chat template passes tool results on.",

    // The context window.
    WindowTooSmall = "window_too_small" (Server, AsCause): "The engine declares a window that is too small."
        => "Raise the context window: -c in llama.cpp (its slots share it), OLLAMA_CONTEXT_LENGTH or num_ctx in Ollama, --max-model-len in vLLM.",
    ModelTooSmall = "model_too_small" (Model, AsCause): "The catalogue gives this model a window that is too small."
        => "Choose a model with a larger context window, or lower {minContext}.",
    LongPromptRefused = "long_prompt_refused" (Server, AsCause): "The server refused the long prompt."
        => "Raise the server's context window and any limit on a request's size, or choose a model with a larger window.",
    PromptCut = "prompt_cut" (Server, AsCause): "The server cut the long prompt without a word."
        => "Raise the context window, such as OLLAMA_CONTEXT_LENGTH in Ollama; as it is, an agent loses its instructions.",
    LongPromptTimeout = "long_prompt_timeout" (Request, AsCause): "The time ran out on the long prompt of the context check."
        => "The model answers, but a CPU may need minutes for the long prompt: raise {attemptTimeout}, or lower {minContext}.",

    // Requests and servers.
    StreamsOnly = "streams_only" (Request, AsCause): "The server answers only with streams."
        => "Ask for a stream with {stream}.",
    NeedsJinja = "needs_jinja" (Server, NeedsPerson): "llama.cpp takes no tools without a flag."
        => "Start llama-server with --jinja.",
}

/// What refines a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(feature = "codegen", schemars(untagged), ts(untagged))]
pub enum Reason {
    /// Anything but a defect.
    Detail(Detail),
    /// A departure from the API that breaks a client.
    Defect(Defect),
}

impl Reason {
    /// Every reason, in the order of the docs.
    pub fn all() -> impl Iterator<Item = Self> {
        let details = Detail::ALL.iter().copied().map(Self::Detail);
        details.chain(Defect::ALL.iter().copied().map(Self::Defect))
    }

    /// The spelling in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Detail(detail) => detail.name(),
            Self::Defect(defect) => defect.name(),
        }
    }

    /// One line for people.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Detail(detail) => detail.meaning(),
            Self::Defect(defect) => defect.meaning(),
        }
    }

    /// What to change.
    pub fn fix(self) -> Fix {
        match self {
            Self::Detail(detail) => detail.fix(),
            Self::Defect(_) => Fix::Server,
        }
    }

    pub(crate) fn healing(self) -> Healing {
        match self {
            Self::Detail(detail) => detail.healing(),
            Self::Defect(_) => Healing::AsCause,
        }
    }

    /// The next thing to try, as a template for `hint::render`.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Detail(detail) => detail.advice(),
            Self::Defect(defect) => defect.advice(),
        }
    }
}

impl From<Detail> for Reason {
    fn from(detail: Detail) -> Self {
        Self::Detail(detail)
    }
}

impl From<Defect> for Reason {
    fn from(defect: Defect) -> Self {
        Self::Defect(defect)
    }
}

impl FromStr for Reason {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let defect = text.parse().map(Self::Defect);
        let reason = defect.or_else(|_| text.parse().map(Self::Detail));
        reason.map_err(|_| InputError::new("", "is no reason that this release knows"))
    }
}

written_by_name!(Reason);
