//! Which provider and model OpenClaw takes a name to mean.

use serde_json::Value;

use super::variables::Variables;

/// OpenClaw's choice for a bare id that no one provider lists.
const DEFAULT_PROVIDER: &str = "openai";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ModelRef {
    /// In lower case.
    pub provider: String,
    pub id: String,
}

impl ModelRef {
    fn new(provider: &str, id: &str) -> Self {
        Self {
            provider: provider.trim().to_ascii_lowercase(),
            id: id.trim().to_owned(),
        }
    }

    /// The provider ends at the first slash; the id may hold more.
    fn parse(name: &str) -> Self {
        let (provider, id) = name.split_once('/').unwrap_or((DEFAULT_PROVIDER, name));
        Self::new(provider, id)
    }
}

struct Alias {
    name: String,
    model: ModelRef,
}

/// The models that one agent knows.
pub(super) struct Catalog {
    /// A later one wins, so the agent's own stand last.
    aliases: Vec<Alias>,
    /// The keys of the agent's `models`.
    own: Vec<ModelRef>,
    /// The keys of `agents.defaults.models`.
    shared: Vec<ModelRef>,
    /// The entries of `models.providers.*.models`.
    served: Vec<ModelRef>,
}

impl Catalog {
    pub fn new(config: &Value, agent: &Value, variables: Variables) -> Self {
        let shared = &config["agents"]["defaults"]["models"];
        let own = &agent["models"];
        let aliases = fields(shared)
            .chain(fields(own))
            .filter_map(|(key, entry)| {
                let name = variables.text(&entry["alias"])?;
                let model = ModelRef::parse(key);
                Some(Alias { name, model })
            });
        let served = fields(&config["models"]["providers"]).flat_map(|(provider, entry)| {
            let ids = items(&entry["models"]).filter_map(move |model| variables.text(&model["id"]));
            ids.map(|id| ModelRef::new(provider, &id))
        });
        let keys = |models| {
            let qualified = fields(models).filter(|(key, _)| key.contains('/'));
            qualified.map(|(key, _)| ModelRef::parse(key)).collect()
        };
        Self {
            aliases: aliases.collect(),
            own: keys(own),
            shared: keys(shared),
            served: served.collect(),
        }
    }

    /// `name` is an alias, `PROVIDER/ALIAS`, `PROVIDER/ID` or a bare id, with or without `@PROFILE`.
    pub fn resolve(&self, name: &str) -> ModelRef {
        let plain = without_profile(name);
        let literal = ModelRef::parse(plain);
        let is_qualified = plain.contains('/');
        if is_qualified && self.served.contains(&literal) {
            return literal;
        }
        if let Some(model) = self.alias(name, None).or(self.alias(plain, None)) {
            return model.clone();
        }
        if is_qualified {
            let aliased = self.alias(&literal.id, Some(&literal.provider));
            return aliased.cloned().unwrap_or(literal);
        }
        match self.only_provider(plain) {
            Some(provider) => ModelRef::new(provider, plain),
            None => literal,
        }
    }

    fn alias(&self, name: &str, provider: Option<&str>) -> Option<&ModelRef> {
        let found = self.aliases.iter().rfind(|alias| {
            let in_scope = provider.is_none_or(|provider| provider == alias.model.provider);
            in_scope && alias.name.eq_ignore_ascii_case(name)
        });
        found.map(|alias| &alias.model)
    }

    fn only_provider(&self, id: &str) -> Option<&str> {
        let mut providers = providers_of(id, self.own.iter());
        if providers.is_empty() {
            providers = providers_of(id, self.shared.iter().chain(&self.served));
        }
        let first = *providers.first()?;
        providers
            .iter()
            .all(|other| *other == first)
            .then_some(first)
    }
}

/// Those that list `id` as it is spelled or, failing that, in any case.
fn providers_of<'a>(id: &str, models: impl Iterator<Item = &'a ModelRef>) -> Vec<&'a str> {
    let alike = models.filter(|model| model.id.eq_ignore_ascii_case(id));
    let (exact, loose): (Vec<_>, Vec<_>) = alike.partition(|model| model.id == id);
    let found = if exact.is_empty() { loose } else { exact };
    found.into_iter().map(|model| &*model.provider).collect()
}

/// Drops `@PROFILE`. An `@` before the last slash, a date or a quantization is part of the id.
fn without_profile(name: &str) -> &str {
    let last_segment = name.rfind('/').map_or(0, |slash| slash + 1);
    let mut parts = name[last_segment..].split('@').peekable();
    let mut end = last_segment + parts.next().map_or(0, str::len);
    for belongs_to_id in [is_date, is_quantization] {
        if let Some(part) = parts.next_if(|part| belongs_to_id(part)) {
            end += "@".len() + part.len();
        }
    }
    let has_profile = end > 0 && name.len() > end + "@".len();
    if has_profile {
        name[..end].trim()
    } else {
        name
    }
}

fn is_date(part: &str) -> bool {
    part.len() == "20250101".len() && is_number(part)
}

/// Such as `q4_k_m`, `iq3_xxs` or `4bit`.
fn is_quantization(part: &str) -> bool {
    let part = part.to_ascii_lowercase();
    let first_word = part.split('_').next().unwrap_or_default();
    let bits = (part.strip_suffix("bit"))
        .or(first_word.strip_prefix("iq"))
        .or(first_word.strip_prefix('q'));
    bits.is_some_and(is_number)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_no_part_of_the_id() {
        for (name, id) in [
            ("p/m@work", "p/m"),
            ("p/m@me@example.test", "p/m"),
            ("p/m@20250101@work", "p/m@20250101"),
            ("p/m@Q4_K_M@work", "p/m@Q4_K_M"),
            ("p/m@quick", "p/m"),
        ] {
            assert_eq!(without_profile(name), id);
        }
    }

    #[test]
    fn other_at_signs_are() {
        for name in [
            "p/@cf/org/m",
            "p/m@20250101",
            "p/m@iq3_xxs",
            "p/m@4bit",
            "p/m@",
            "@m",
        ] {
            assert_eq!(without_profile(name), name);
        }
    }
}
