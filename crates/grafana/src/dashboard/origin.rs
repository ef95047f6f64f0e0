//! Dashboards that are downloaded.

use bowline_engine::Resource;
use bowline_engine::controls::FORCE_SYNC;
use bowline_engine::http::download::{self, Download};
use bowline_engine::registry::Finding;

use super::spec::{GrafanaCom, Options};

pub(crate) const GRAFANA_COM: &str = "https://grafana.com";

/// Reads the address of grafana.com or of a mirror.
pub(crate) fn parse_site(text: &str) -> Result<String, String> {
    download::parse(text)
        .map(|url| url.as_str().trim_end_matches('/').to_owned())
        .map_err(|error| format!("it {error}"))
}

/// What the spec asks to download, if anything. `site` is where grafana.com is.
pub(super) fn download(resource: &Resource, options: &Options, site: &str) -> Result<Option<Download>, Finding> {
    let published = options.grafana_com.map(|GrafanaCom { id, revision }| {
        let revision = revision.map_or_else(|| "latest".to_owned(), |revision| revision.to_string());
        format!("{site}/api/dashboards/{id}/revisions/{revision}/download")
    });
    let Some(url) = options.url.as_ref().or(published.as_ref()) else { return Ok(None) };
    Ok(Some(Download {
        url: download::parse(url).map_err(|error| Finding::error("spec.url", error.to_string()))?,
        sha256: options.sha256.clone(),
        namespace: resource.namespace().to_owned(),
        token: resource.annotation(FORCE_SYNC).map(str::to_owned),
    }))
}
