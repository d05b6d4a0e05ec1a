//! The fields of an agent's config that a mismatch may name.

names! {
    /// A field of the OpenClaw config. `PROVIDER` stands for the provider's name, which is a value.
    ConfigField {
        Primary = "agents.defaults.model.primary":
            "It must be PROVIDER/MODEL for the probed model; on inference.local the provider is inference.",
        BaseUrl = "models.providers.PROVIDER.baseUrl": "It must be the probed base URL.",
        ApiKey = "models.providers.inference.apiKey": "It must be the gateway's placeholder, never a real key.",
        DirectProvider = "models.providers.deepinfra": "It must be absent, since it goes around the gateway.",
    }
}
