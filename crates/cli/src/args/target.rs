//! The flags that describe a target: how to reach it, and what to check there.

use clap::Args;
use policy_core::{Api, Auth, Checks, Defect, ExtraBody, Strings, TargetSpec};

use super::values::{HeaderVariable, header_variable, one_of, tokens};

#[derive(Args)]
#[command(next_help_heading = "Access")]
pub struct Endpoint {
    /// A host, a base URL or an API's full URL [default: $OPENAI_BASE_URL, or $ANTHROPIC_BASE_URL for messages]
    #[arg(help_heading = None)]
    url: Option<String>,
    /// The API to speak [default: that of a full URL, else chat]
    #[arg(long, ignore_case = true, value_parser = one_of(Api::ALL, Api::name))]
    api: Option<Api>,
    /// The variable that holds the API key
    #[arg(long, value_name = "NAME", conflicts_with = "api_key_file")]
    api_key_env: Option<String>,
    /// The file that holds the API key
    #[arg(long, value_name = "FILE")]
    api_key_file: Option<String>,
    /// The header that carries the key [default: x-api-key for messages, api-key on Azure, else bearer]
    #[arg(long, ignore_case = true, value_parser = one_of(Auth::ALL, Auth::name))]
    auth: Option<Auth>,
    /// Send the header NAME with the value of the variable VAR; may be repeated
    #[arg(long, value_name = "NAME=VAR", value_parser = header_variable)]
    header_env: Vec<HeaderVariable>,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    cacert: Option<String>,
    /// Present the client certificate in this PEM file
    #[arg(long, value_name = "FILE")]
    cert: Option<String>,
    /// That certificate's private key, not an API key [default: the file of --cert]
    #[arg(long, value_name = "FILE")]
    key: Option<String>,
    /// Connect only to this address, keeping the URL's name for TLS and Host; may be repeated
    #[arg(long, value_name = "IP", value_delimiter = ',')]
    address: Option<Vec<String>>,
}

impl Endpoint {
    pub fn spec(&self) -> TargetSpec {
        let given = self.header_env.iter().cloned();
        let header_env: Strings = given.map(|one| (one.header, one.variable)).collect();
        TargetSpec {
            url: self.url.clone(),
            api: self.api,
            api_key_env: self.api_key_env.clone(),
            api_key_file: self.api_key_file.clone(),
            auth: self.auth,
            header_env: (!header_env.is_empty()).then_some(header_env),
            cacert: self.cacert.clone(),
            cert: self.cert.clone(),
            key: self.key.clone(),
            addresses: self.address.clone(),
            ..TargetSpec::default()
        }
    }

    pub fn spec_with(&self, model: &Option<String>, checks: &CheckFlags) -> TargetSpec {
        TargetSpec {
            model: model.clone(),
            checks: checks.checks(),
            ..self.spec()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
pub struct CheckFlags {
    /// Ask for a stream, and check its events
    #[arg(long)]
    stream: bool,
    /// Offer a tool, and require a valid call of it
    #[arg(long)]
    tools: bool,
    /// Play an agent's streamed tool call and its result, and check the context window
    #[arg(long)]
    agent: bool,
    /// Fail unless the reply names the requested model
    #[arg(long)]
    expect_model: bool,
    /// Require a context window of N tokens; 0 turns this off [default: 16384 for an agent]
    #[arg(long, value_name = "N", value_parser = tokens, allow_hyphen_values = true)]
    min_context: Option<u32>,
    /// Make these defects warnings; 'inferprobe explain defects' lists them
    #[arg(long, value_name = "DEFECT,...", value_delimiter = ',')]
    tolerate: Option<Vec<Defect>>,
    /// Fix the cap on a reply's tokens
    #[arg(long, value_name = "N", value_parser = tokens, allow_hyphen_values = true)]
    max_tokens: Option<u32>,
    /// Add this object's fields to every request to the model
    #[arg(long, value_name = "JSON")]
    extra_body: Option<ExtraBody>,
}

impl CheckFlags {
    /// A flag that is absent leaves its check as a targets file sets it.
    pub fn checks(&self) -> Checks {
        Checks {
            stream: self.stream.then_some(true),
            tools: self.tools.then_some(true),
            agent: self.agent.then_some(true),
            expect_model: self.expect_model.then_some(true),
            min_context: self.min_context,
            tolerate: self.tolerate.clone(),
            max_tokens: self.max_tokens,
            extra_body: self.extra_body.clone(),
        }
    }
}
