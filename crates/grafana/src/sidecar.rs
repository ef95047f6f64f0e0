//! ConfigMaps as the sidecar of Grafana's Helm chart reads them: each key is a file.

use std::borrow::Cow;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bowline_engine::Resource;
use bowline_engine::inputs::decode;

use crate::json;

const FOLDER_ANNOTATIONS: [&str; 2] = ["k8s-sidecar-target-directory", "grafana_folder"];
/// Where the chart puts dashboards that name no directory.
const BASE: &str = "/tmp/dashboards";

/// One key of a ConfigMap.
pub(crate) struct File<'a> {
    pub key: &'a str,
    pub bytes: Cow<'a, [u8]>,
}

impl File<'_> {
    /// The key without its ending, if it is that of a dashboard.
    pub fn dashboard(&self) -> Option<&str> {
        self.key.strip_suffix(".url").unwrap_or(self.key).strip_suffix(".json")
    }

    /// What to say of a key that is not a dashboard's.
    pub fn passed_over(&self) -> String {
        format!("key {:?} is passed over, as it ends neither in .json nor in .json.url", self.key)
    }

    pub fn text(&self) -> Option<Cow<'_, str>> {
        decode(&self.bytes)
    }

    /// Where the file is, if the key only holds its address.
    pub fn url(&self) -> Option<Cow<'_, str>> {
        self.key.ends_with(".url").then(|| self.text().unwrap_or_default())
    }
}

pub(crate) fn files(config_map: &Resource) -> impl Iterator<Item = File<'_>> {
    let [texts, binaries] =
        [&config_map.data, &config_map.binary_data].map(|data| data.as_object().into_iter().flatten());
    let texts = texts.map(|(key, text)| File { key, bytes: json::text(text).as_bytes().into() });
    texts.chain(
        binaries.map(|(key, text)| File { key, bytes: STANDARD.decode(json::text(text)).unwrap_or_default().into() }),
    )
}

/// The folder that a ConfigMap names, in `annotation` or else in one of the usual ones.
pub(crate) fn folder(config_map: &Resource, annotation: Option<&str>) -> Option<String> {
    let directory = match annotation {
        Some(annotation) => config_map.annotation(annotation),
        None => FOLDER_ANNOTATIONS.iter().find_map(|annotation| config_map.annotation(annotation)),
    };
    let directory = directory?.trim().trim_end_matches('/');
    let folder = match directory.strip_prefix(BASE) {
        Some(below) if below.is_empty() || below.starts_with('/') => below.trim_start_matches('/'),
        // Another base is unknown, so only the last directory can be told to be a folder.
        _ if directory.starts_with('/') => directory.rsplit('/').next()?,
        _ => directory.trim_start_matches("./"),
    };
    Some(folder.to_owned()).filter(|folder| !matches!(folder.as_str(), "" | "."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_directory_names_a_folder_below_the_sidecars_base() {
        for (directory, expected) in [
            ("Kubernetes", Some("Kubernetes")),
            ("./teams/shop/", Some("teams/shop")),
            ("/tmp/dashboards/teams/shop", Some("teams/shop")),
            ("/var/lib/grafana/dashboards/Nodes", Some("Nodes")),
            ("/tmp/dashboards/", None),
            ("", None),
        ] {
            let object = json!({"metadata": {"annotations": {"k8s-sidecar-target-directory": directory}}});
            assert_eq!(folder(&serde_json::from_value(object).unwrap(), None).as_deref(), expected, "{directory}");
        }
    }
}
