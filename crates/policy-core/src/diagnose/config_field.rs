//! The fields of an agent's config that a mismatch may name.

names! {
    /// A field of the OpenClaw config. `PROVIDER` and `AGENT` stand for names, which are values.
    ConfigField {
        Primary = "agents.defaults.model.primary":
            "It must name the probed model, as PROVIDER/MODEL or by an alias; on inference.local the provider is inference.",
        AgentModel = "agents.entries.AGENT.model":
            "It overrides the default, so it must name the probed model. Of several agents, the default one counts.",
        BaseUrl = "models.providers.PROVIDER.baseUrl": "It must be the probed base URL.",
        Api = "models.providers.PROVIDER.api":
            "It must be the probed API: openai-completions (the default) for chat, openai-responses, or anthropic-messages.",
        ApiKey = "models.providers.inference.apiKey": "It must be the gateway's placeholder, never a real key.",
        DirectProvider = "models.providers.deepinfra": "It must be absent, since it goes around the gateway.",
    }
}
