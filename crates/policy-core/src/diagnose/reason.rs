//! Reasons: the closed set that refines a cause, each with its fix and one hint.

use std::str::FromStr;

use super::{cause::Fix, defect::Defect};
use crate::input::InputError;

names! {
    /// How a reason bears on retrying.
    Healing {
        AsCause = "as_cause": "It is retried as the class of its cause says.",
        NeedsPerson = "needs_person": "As a 5xx it lasts until someone acts, so the third in a row ends the run as failed.",
        WhileWaiting = "while_waiting": "The model may yet appear, so `wait` retries although the cause is permanent.",
    }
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
    PortClosed = "port_closed" (Url, AsCause): "Nothing listens on the port."
        => "Check the host and port, and that the server is running. In a container, localhost is the container itself. If the server is still starting, {wait}.",
    NoWayOut = "no_way_out" (Network, AsCause): "This machine has no route to the address, or forbids the connection."
        => "Check the address and the firewall. In a sandbox, set HTTPS_PROXY: often the proxy is the only way out.",
    ConnectTimeout = "connect_timeout" (Network, AsCause): "No connection opened in time."
        => "Check the host and port. A firewall may drop the packets; in a sandbox, set HTTPS_PROXY.",
    HandshakeStalled = "handshake_stalled" (Url, AsCause): "The port accepted, and never answered the TLS handshake."
        => "The port may speak plain http: try http:// in place of https://.",
    ProxyUnreachable = "proxy_unreachable" (Network, AsCause): "The proxy itself could not be used."
        => "The proxy failed, not the endpoint: check the scheme, host and port in the proxy variable.",
    ProxySilent = "proxy_silent" (Network, AsCause): "The proxy did not answer in time."
        => "The proxy never answered, so the model was not asked: check the proxy, and that it can reach the endpoint.",
    SilentViaProxy = "silent_via_proxy" (Network, AsCause): "No reply began, and for plain http the proxy's silence looks like the model's."
        => "Check first that the proxy answers at all, and can reach the endpoint. If it does, the model may be loading: {wait}.",
    ProxyHungUp = "proxy_hung_up" (Network, AsCause): "The proxy closed the connection with no answer."
        => "Check that the endpoint is up, and that the proxy can resolve and reach its host and port.",
    HungUp = "hung_up" (Server, AsCause): "The server closed a plain http connection with no reply."
        => "Look for a crash or restart in the server's log, and check whether the port wants https.",
    OutOfFiles = "out_of_files" (Wait, AsCause): "This process ran out of file descriptors."
        => "The endpoint was not asked: probe fewer targets at once, or raise the open-file limit.",
    SpokeFirst = "spoke_first" (Url, AsCause): "The server spoke before it was asked."
        => "Check the port: another protocol, such as SSH, speaks first. So does a web server that turns connections away under load.",
    BadEncoding = "bad_encoding" (Server, AsCause): "The body is not the gzip that its header names."
        => "A gateway may inflate the reply and keep its Content-Encoding header; mend that, or turn its compression off.",

    // Sandboxes and proxies.
    EgressDenied = "egress_denied" (Network, AsCause): "The proxy's policy has no rule that allows this request."
        => "Allow this host, port and path, and the program that connects, in the sandbox's egress policy.",
    PrivateAddress = "private_address" (Network, AsCause): "The proxy refuses hosts with a private or loopback address."
        => "List the endpoint's private address under allowed_ips in the sandbox's policy, or reach it through inference.local.",
    MiddlewareDenied = "middleware_denied" (Network, AsCause): "A middleware of the sandbox refused the request, or could not check it."
        => "The sandbox's log names the middleware that stopped the request: mend it, or exempt this host in the policy.",
    CredentialNotAllowed = "credential_not_allowed" (Network, AsCause): "The sandbox will not put its credential into this request."
        => "Use the placeholder key of the provider that is attached for this host, and let the sandbox's policy inspect that host's requests.",
    RequestFormDenied = "request_form_denied" (Url, AsCause): "The proxy refuses the request's host, path or protocol as it is written."
        => "Send no Host header other than the URL's host, write the path plainly, and check the protocol that the sandbox's policy names.",
    ModelDenied = "model_denied" (Model, AsCause): "The sandbox's policy does not allow this model."
        => "Choose an allowed model, or change the firewall's model policy: its allow list, price list or cost cap.",
    TooManyDenials = "too_many_denials" (Account, AsCause): "The sandbox stopped this run after its upstream refused too many requests."
        => "Mend the key that the firewall holds for its upstream, then start a new run: this one has reached its limit of refusals.",
    SandboxLimit = "sandbox_limit" (Account, AsCause): "This run has spent the sandbox's budget of requests, tokens or credits."
        => "The limit is the sandbox's, not the provider's: raise the firewall's budget of credits, tokens or requests, or start a new run.",
    NoRouteConfigured = "no_route_configured" (Server, AsCause): "The sandbox's gateway has no provider for this API."
        => "Configure a provider and its key on the sandbox's gateway, or set {api} to one that its provider speaks.",
    RoutePending = "route_pending" (Wait, AsCause): "The sandbox's gateway has no route or credential yet."
        => "Routes and credentials refresh within seconds. If this lasts, configure the provider, its key and the model on the sandbox's gateway.",
    ProxyBroken = "proxy_broken" (Network, AsCause): "A part of the proxy is out of order."
        => "The proxy failed, not the endpoint: look in the sandbox's log for a middleware that is down, or a CA that could not be set up.",
    ProxyCannotResolve = "proxy_cannot_resolve" (Url, AsCause): "The proxy could not resolve the host name."
        => "Check the host name. If only this machine's DNS knows it, list it in NO_PROXY.",
    ProxyCannotConnect = "proxy_cannot_connect" (Network, AsCause): "The proxy could not connect to the endpoint."
        => "Check that the endpoint is up, and that the proxy can resolve and reach its host and port.",
    ProxyLoginWanted = "proxy_login_wanted" (Network, AsCause): "The proxy wants a user and password, or refused the ones it got."
        => "Put the right user and password in the proxy variable, percent-encoded.",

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

    // Firewalls and web servers before the API.
    BotCheck = "bot_check" (Network, AsCause): "A bot check or web firewall blocked the request."
        => "Another key will not help: ask the operator to exempt the API's path from the bot check or firewall, or use the API's own host.",
    RegionBlocked = "region_blocked" (Network, AsCause): "The provider does not serve this region."
        => "Another key will not help: use a provider or a model that is offered in this country or region.",
    AddressBlocked = "address_blocked" (Network, AsCause): "The endpoint admits only certain networks."
        => "Another key will not help: add this machine's IP address to the endpoint's firewall rules, or use its private network.",
    GatewayForbids = "gateway_forbids" (Network, AsCause): "A web server before the API forbids the request."
        => "The refusal is a web server's, not the API's: check the gateway's access rules for this address, host and path.",
    HostRefused = "host_refused" (Url, AsCause): "The server forbids the request without a word, as Ollama does under a foreign host name."
        => "Ollama on loopback refuses a Host other than localhost: have the gateway send that Host header, or set OLLAMA_HOST=0.0.0.0. On another server, check the key.",
    HostUnknown = "host_unknown" (Url, AsCause): "The server does not answer to this host name."
        => "Use a host name that the server knows, or add this one to its allowed hosts.",
    HttpsWanted = "https_wanted" (Url, AsCause): "Plain http was sent to a port that speaks TLS."
        => "Use https:// in place of http://.",
    SignInWanted = "sign_in_wanted" (Network, AsCause): "The server redirects to a sign-in page."
        => "A login stands before the API: send its service token with {headerEnv}, or exempt the API's path from it.",
    Moved = "moved" (Url, AsCause): "The server redirects to another URL."
        => "Redirects are not followed, so give the final URL: check https, the host, the path and a trailing slash.",

    // Gateways and their upstream, the server behind them.
    UpstreamKeyRefused = "upstream_key_refused" (Server, NeedsPerson): "The gateway's upstream refused the gateway's key."
        => "The gateway let this request in, and its upstream refused the gateway's own key: mend this model's api_key in the gateway's config.",
    UpstreamKeyMissing = "upstream_key_missing" (Server, NeedsPerson): "The gateway has no key for its upstream."
        => "The gateway has no credentials for its upstream: set this model's api_key in the gateway's config, to any text if the upstream needs no key.",
    UpstreamPathUnknown = "upstream_path_unknown" (Server, AsCause): "The gateway's upstream has nothing at the path that the gateway asked for."
        => "This URL is right, and the gateway's URL for its upstream is not: mend this model's api_base in the gateway's config (most end in /v1).",
    UpstreamUnnamed = "upstream_unnamed" (Server, NeedsPerson): "The gateway does not know which provider serves this model."
        => "Put the upstream's provider before the model in the gateway's config, as in openai/NAME.",
    UpstreamDown = "upstream_down" (Server, AsCause): "The gateway got no usable reply from its upstream."
        => "The gateway is up, and its upstream is down or cannot be reached: check that the model server is running, and its address in the gateway. If it is starting, {wait}.",
    UpstreamTimeout = "upstream_timeout" (Server, AsCause): "The gateway gave up waiting for its upstream."
        => "The gateway timed out on its upstream: raise the gateway's timeout, such as proxy_read_timeout in nginx or timeout in LiteLLM. If the model is loading, {wait}.",
    UpstreamTls = "upstream_tls" (Server, AsCause): "TLS failed between the gateway and its upstream."
        => "Check the upstream's certificate, that the gateway trusts its CA, and the scheme in the gateway's config.",
    NoHealthyUpstream = "no_healthy_upstream" (Server, AsCause): "The gateway counts none of its upstreams as healthy."
        => "The gateway has no healthy upstream: check that a model server is running behind it, and passes its health check. If one is starting, {wait}.",
    UpstreamCoolingDown = "upstream_cooling_down" (Server, AsCause): "The gateway rests its upstream after a failure."
        => "This is no limit on your key: the upstream failed, and the gateway is in a cooldown. The gateway's log, or the first request after the cooldown, tells why.",
    NoDeployment = "no_deployment" (Model, AsCause): "The gateway has no deployment under this model name."
        => "Use a name from the gateway's own model list, or add a deployment for this model and enable its upstream.[ `inferprobe models URL` lists the names.| `listModels()` lists the names.|]",

    // The URL.
    PathUnknown = "path_unknown" (Url, AsCause): "The server has nothing at this host and path."
        => "Check the host and the base path (most end in /v1), and that {api} is one the server speaks.",
    OtherApi = "other_api" (Url, AsCause): "The model is served only through another API."
        => "Set {api} to the one that serves this model: responses for OpenAI's newest, else chat or messages.",
    ApiVersion = "api_version" (Url, AsCause): "The api-version in the URL is missing or not supported."
        => "Use the base path /openai/v1 with no api-version, or give a current api-version in the URL's query.",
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
    KeyExpired = "key_expired" (Key, AsCause): "The key or token has expired."
        => "Renew the expired key, or get a fresh token.",
    ScopeMissing = "scope_missing" (Key, AsCause): "The key has no permission for this API."
        => "The key is restricted: allow it to write to this API, or use a key with all permissions.",
    ListForbidden = "list_forbidden" (Model, AsCause): "The key has no permission to list models."
        => "The key may still be good for answers: name the model in {model}, or allow the key to read the list of models.",
    GatewayKeyRefused = "gateway_key_refused" (Key, AsCause): "The gateway does not know the key."
        => "Send a key that the gateway issued, not its upstream's. LiteLLM with no database takes only its master key.",
    GatewayHeaderWanted = "gateway_header_wanted" (Key, AsCause): "The gateway wants a header of its own."
        => "Send the gateway's own key or setting with {headerEnv}: cf-aig-authorization for Cloudflare, x-portkey-provider or x-portkey-config for Portkey, apikey for Kong.",
    PasswordWanted = "password_wanted" (Network, AsCause): "A web server before the API wants a user and password."
        => "The gateway asks for Basic authentication: give the right user:password@ in the URL, with no Bearer key in its place.",

    // The account.
    NoCredit = "no_credit" (Account, NeedsPerson): "The account's balance or quota is spent."
        => "Add credit to the account's balance, and check its plan and billing; a retry will not help.",
    SpendLimit = "spend_limit" (Account, NeedsPerson): "A spending limit on the key, project or account is reached."
        => "Raise the spending limit or budget of this key, project or account, or add credit; a retry will not help.",
    AllowanceSpent = "allowance_spent" (Account, AsCause): "The plan's allowance for some hours, a day or a month is spent."
        => "The usage limit resets only after hours or days: until then, add credit, upgrade the plan or use another model.",
    NoAllowance = "no_allowance" (Account, AsCause): "The plan has no allowance for this model."
        => "The plan's quota for this model is nil: turn on billing, upgrade the plan, or choose a model that it includes.",
    ApiNotEnabled = "api_not_enabled" (Account, AsCause): "The API is turned off for this project or account."
        => "Enable the API for the key's project, or ask the provider why the account is disabled.",
    ModelNotAllowed = "model_not_allowed" (Account, AsCause): "The key or account has no access to this model."
        => "Allow or enable the model for this key and account, in the provider's or gateway's access and privacy settings, or choose another model.",
    RequestOverLimit = "request_over_limit" (Account, AsCause): "One request is above the account's limit of tokens for a minute."
        => "It will never fit: raise the account's rate limit, or lower {maxTokens} or {minContext}.",
    TooManyRequests = "too_many_requests" (Wait, AsCause): "A rate limit is reached."
        => "Let the rate limit reset, send fewer requests, or have it raised. The wait policy retries when the server names a delay.",

    // The model.
    ModelUnknown = "model_unknown" (Model, AsCause): "The server knows no model of this name for this key."
        => "Check the model's exact name, and that it is deployed or enabled for the account.[ `inferprobe models URL` lists the names.| `listModels()` lists the names.|]",
    ModelRetired = "model_retired" (Model, AsCause): "The provider has retired this model."
        => "Choose a current model in place of the retired one.[ `inferprobe models URL` lists them.| `listModels()` lists them.|]",
    DeploymentUnknown = "deployment_unknown" (Model, AsCause): "Azure has no deployment of this name."
        => "Give the name of the deployment in {model}, not that of its model. A new deployment takes about five minutes to appear.",
    InferenceProfileWanted = "inference_profile_wanted" (Model, AsCause): "Bedrock serves this model only through an inference profile."
        => "Give the id of an inference profile in {model}: the model's id after a prefix such as us. or global.",
    NoneLoaded = "none_loaded" (Model, AsCause): "The server has no model loaded, and loads none on demand."
        => "Load the model, as with `lms load` in LM Studio, or turn on just-in-time loading.",
    ModelNotLoaded = "model_not_loaded" (Server, AsCause): "The server has the model, and has not loaded it."
        => "Load the model, or let the server load models on demand. If it is loading, {wait}.",
    StillLoading = "still_loading" (Wait, AsCause): "The server is loading the model."
        => "Give the model time to load: {wait}.",
    NotChatModel = "not_chat_model" (Model, NeedsPerson): "The model cannot chat."
        => "Choose a chat or instruct model: this one is for embeddings, plain completions or another task.",
    NoToolSupport = "no_tool_support" (Model, NeedsPerson): "The model or its template takes no tools."
        => "Choose a model that supports tools, or give this one a chat template that does.",
    SystemRoleRefused = "system_role_refused" (Model, NeedsPerson): "The model's template takes no system message, or not this order of roles."
        => "Give the server a chat template that takes the system and tool roles, or choose another model.",
    SeveralModels = "several_models" (Model, AsCause): "No model was named, and the server lists several."
        => "Choose one of the several models, and name it in {model}.[ `inferprobe models URL` lists them.| `listModels()` lists them.|]",
    NoModels = "no_models" (Model, WhileWaiting): "The server lists no model, or none that was asked for."
        => "Pull, load or enable a model[, or compare your pattern with `inferprobe models URL`||]. If one is on its way, {wait}.",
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

    // The server.
    NeedsJinja = "needs_jinja" (Server, NeedsPerson): "llama.cpp takes no tools without a flag."
        => "Start llama-server with --jinja, which tools need.",
    ToolParserOff = "tool_parser_off" (Server, NeedsPerson): "The server's tool-call parser is off."
        => "Start vLLM with --enable-auto-tool-choice, and the --tool-call-parser of this model's family.",
    NoChatTemplate = "no_chat_template" (Server, NeedsPerson): "The model has no chat template."
        => "Serve the model's instruct version, or start the server with a --chat-template.",
    TemplateFailed = "template_failed" (Server, NeedsPerson): "The model's chat template fails on this request."
        => "The server's log has the error: give it a chat template that fits the model, or update it.",
    OutOfMemory = "out_of_memory" (Server, NeedsPerson): "The model does not fit in memory."
        => "Free some memory, lower the context window, or choose a smaller model or quantization.",
    LoadFailed = "load_failed" (Server, NeedsPerson): "The server cannot load the model."
        => "The server's log says why the model does not load: it may need a newer server, a fresh download or more memory.",
    EngineCrashed = "engine_crashed" (Server, AsCause): "The process that runs the model has crashed."
        => "Look for the crash in the server's log, and restart it. Too little memory is the usual cause.",
    Overloaded = "overloaded" (Wait, AsCause): "The server has more requests than it can take."
        => "The server or its upstream is overloaded: try later, or use another model or region.",
    ProviderTrouble = "provider_trouble" (Wait, AsCause): "The provider took the request, and could not finish it."
        => "Try later or {wait}. If it lasts, read the server's log or the provider's status page.",
    Unavailable = "unavailable" (Wait, AsCause): "The server is unavailable, and does not say why."
        => "It may be starting, overloaded or rate-limiting, or be a gateway with no upstream: {wait}. If it lasts, read its log.",
    Unexplained = "unexplained" (Server, AsCause): "The server failed in words that no rule knows."
        => "Read the log of the server, or of the gateway before it.[ --dump-body FILE saves its reply.||]",

    // The request.
    StreamsOnly = "streams_only" (Request, AsCause): "The server answers only with streams."
        => "Ask for a stream with {stream}.",
    StreamRefused = "stream_refused" (Model, NeedsPerson): "The server will not stream this model, or not with tools."
        => "Choose another model, or turn streaming off in the agent and probe without {stream}. OpenAI streams some models only to a verified organization.",
    ContextOverflow = "context_overflow" (Server, NeedsPerson): "The prompt and the token cap do not fit in the context window."
        => "Raise the context window: -c in llama.cpp (its slots share it), OLLAMA_CONTEXT_LENGTH in Ollama, --max-model-len in vLLM. Or choose a model with a larger one, or lower {maxTokens}.",
    CapTooLarge = "cap_too_large" (Request, AsCause): "The token cap is above the model's limit."
        => "Set a lower cap in {maxTokens}.",
    FieldRejected = "field_rejected" (Request, AsCause): "The server does not take one of the request's fields."
        => "Check each field of {extraBody}, if you gave any, and that the model supports this API.[ --dump-body FILE saves the field's name.||]",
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

    /// How it bears on retrying.
    pub fn healing(self) -> Healing {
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
