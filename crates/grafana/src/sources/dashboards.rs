//! The children that a ConfigMap asks for.

use std::collections::{BTreeMap, BTreeSet};

use bowline_engine::Resource;
use bowline_engine::fingerprint::letters;
use bowline_engine::http::download;
use serde_json::json;

use super::plan::{Candidate, Content, Reading, Surroundings};
use super::source::DEFAULT_FOLDER;
use super::spec::DashboardsSpec;
use crate::{dashboard, json, sidecar};

/// The most links that are redirected in a dashboard whose JSON is not at hand.
const MAX_BLIND_LINKS: usize = 200;

/// For each uid that some dashboard of a source could not have, the namespace and the uid of all
/// that ask for it.
pub(super) type Links = BTreeMap<String, BTreeSet<(String, String)>>;

pub(super) fn read(object: &Resource, spec: &DashboardsSpec, around: &Surroundings<'_>) -> Reading {
    let annotated = sidecar::folder(object, spec.folder_annotation.as_deref());
    let folder = annotated.as_deref().or(spec.folder.as_deref()).unwrap_or(DEFAULT_FOLDER);
    let mut reading = Reading::default();
    for file in sidecar::files(object) {
        let Some(title) = file.dashboard() else {
            reading.notes.insert(file.passed_over());
            continue;
        };
        let mut child = json!({
            "folder": folder,
            "datasources": spec.datasources,
            "inputs": spec.inputs,
            "uidFallback": true,
            "linkedUids": linked(&file, object.namespace(), around.links),
        });
        json::prune(&mut child);
        let content = match file.url() {
            Some(url) => download::parse(&url).map_or_else(
                |error| Content::Bad(error.to_string()),
                |_| {
                    json::set(&mut child, "url", url.trim());
                    Content::Spec(child)
                },
            ),
            None => {
                json::set(&mut child, "configMapRef", json!({"name": object.name(), "key": file.key}));
                Content::Spec(child)
            }
        };
        let (label, keys) = (format!("key {:?}", file.key), vec![letters(&[file.key], 8), letters(&[title], 8)]);
        reading.candidates.push(Candidate { label, title: Some(title.to_owned()), keys, content });
    }
    reading
}

/// Where the links of one dashboard must lead: to the dashboard in its own namespace if there is
/// one, and otherwise to the one that holds the uid, or to any.
fn linked<'a>(file: &sidecar::File<'_>, namespace: &str, links: &'a Links) -> BTreeMap<&'a str, &'a str> {
    let redirect = |(own, holders): (&'a String, &'a BTreeSet<(String, String)>)| {
        let (_, uid) = holders.iter().min_by_key(|(place, uid)| (place != namespace, uid != own))?;
        (uid != own).then_some((own.as_str(), uid.as_str()))
    };
    match file.text().filter(|_| file.url().is_none()) {
        _ if links.is_empty() => BTreeMap::new(),
        Some(text) => dashboard::linked_uids(&text).filter_map(|uid| redirect(links.get_key_value(uid)?)).collect(),
        None => links.iter().filter_map(redirect).take(MAX_BLIND_LINKS).collect(),
    }
}
