//! From a URL to the base path that an API's route is added to.

use super::Api;
use crate::route::Url;

/// The base as the API's official client makes it, with nothing forgiven.
pub(crate) fn client_base_path(url: &Url, api: Api) -> String {
    [url.path(), api.dialect().client_prefix()].concat()
}

/// The base that a person means, whether they gave an origin, a base, a route or the list of models.
pub(crate) fn forgiving_base_path(url: &Url, api: Api, model: &str) -> String {
    let dialect = api.dialect();
    let stem = stem(url);
    if Api::of_url(url) == Some(api) {
        return stem.to_owned();
    }
    if url.is_azure() && matches!(stem, "" | "/openai") {
        return dialect.azure_base_path(url, model);
    }
    if stem.is_empty() {
        return "/v1".to_owned();
    }
    if ends_in_version(stem) {
        return stem.to_owned();
    }
    [stem, dialect.client_prefix()].concat()
}

/// The URL's path, less a route and what people paste by mistake.
pub(crate) fn stem(url: &Url) -> &str {
    let path = url.path();
    if let Some(api) = Api::of_url(url) {
        return &path[..path.len() - api.dialect().route().len()];
    }
    // Azure has a base that is `/models` itself.
    let before_list = path.strip_suffix("/models");
    let path = before_list
        .filter(|base| ends_in_version(base) || base.ends_with("/openai"))
        .unwrap_or(path);
    path.strip_suffix("/v1")
        .filter(|base| base.ends_with("/v1"))
        .unwrap_or(path)
}

fn ends_in_version(path: &str) -> bool {
    let last = path.rsplit('/').next().unwrap_or_default();
    last.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
