//! Dashboards as Grafana's three APIs give them, turned into what the engine compares.

use bowline_engine::Observed;
use bowline_engine::adapter::Origin;
use bowline_engine::fingerprint::Fingerprint;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{SLO_PREFIX, document};
use crate::notes;
use crate::{json, marks};

pub(super) const FOLDER_ANNOTATION: &str = "grafana.app/folder";

/// A dashboard under `/apis`, with its whole spec or only its [`Heading`].
#[derive(Deserialize)]
pub(super) struct Object<S> {
    metadata: Metadata,
    pub spec: Option<S>,
    #[serde(default)]
    status: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    #[serde(default)]
    uid: String,
    #[serde(default)]
    generation: u64,
    #[serde(default)]
    resource_version: String,
    #[serde(default)]
    annotations: Value,
}

/// All that a list needs of a spec. Reading it skips the panels without building them.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Heading {
    title: Value,
    tags: Value,
}

/// A hit of `/api/search`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hit {
    pub uid: String,
    #[serde(default)]
    pub is_deleted: bool,
    #[serde(default)]
    folder_uid: String,
    #[serde(default)]
    title: Value,
    #[serde(default)]
    tags: Value,
}

fn heading(id: String, title: &Value, tags: &Value, folder: &str, manager: Option<&str>) -> Observed {
    let tags = json::items(tags);
    let origin = match manager {
        _ if id.starts_with(SLO_PREFIX) => Origin::Protected(marks::SLO_APP.to_owned()),
        Some("classic-file-provisioning") => Origin::Protected("Grafana's file provisioning".to_owned()),
        Some("repo") => Origin::Protected("Git Sync".to_owned()),
        Some("plugin") => Origin::Protected("a plugin".to_owned()),
        _ => marks::origin_of_tags(tags),
    };
    let mark = tags.iter().find_map(|tag| marks::parse(json::text(tag))).map(str::to_owned);
    let mut observed = Observed { id, title: json::text(title).to_owned(), mark, origin, ..Observed::default() };
    notes::FOLDER_UID.set(&mut observed.notes, folder.to_owned());
    observed
}

fn with_body(mut observed: Observed, mut content: Value, v2: bool) -> Observed {
    document::strip_server_fields(&mut content);
    if let Some(Value::Array(tags)) = content.get_mut("tags")
        && let Some(mark) = tags.iter().position(|tag| marks::parse(json::text(tag)).is_some())
    {
        tags.remove(mark);
    }
    let mut body = json!({"folderUid": notes::folder_uid(&observed), "schema": if v2 { "v2" } else { "classic" }});
    json::set(&mut body, "dashboard", content);
    observed.body = Some(body);
    observed
}

impl<S> Object<S> {
    pub(super) fn name(&self) -> &str {
        &self.metadata.name
    }

    /// The version that the dashboard was saved in, if it was read in another.
    pub(super) fn stored_version(&self) -> Option<&str> {
        self.status["conversion"]["storedVersion"].as_str()
    }

    /// Whether the server could not give the dashboard in the version asked for.
    pub(super) fn is_unconverted(&self) -> bool {
        self.status["conversion"]["failed"] == true
    }

    /// What no other dashboard has, nor this one after a write. `None` if the server counts no writes.
    pub(super) fn edition(&self) -> Option<Fingerprint> {
        let Metadata { name, uid, generation, resource_version, .. } = &self.metadata;
        (*generation > 0).then(|| Fingerprint::of_parts(&[name, uid, &generation.to_string(), resource_version]))
    }

    fn folder(&self) -> &str {
        json::text(&self.metadata.annotations[FOLDER_ANNOTATION])
    }

    fn heading(&self, title: &Value, tags: &Value) -> Observed {
        let Metadata { name, uid, generation, annotations, .. } = &self.metadata;
        let manager = annotations["grafana.app/managedBy"].as_str().filter(|manager| !manager.is_empty());
        let mut observed = heading(name.clone(), title, tags, self.folder(), manager);
        // Grafana 13 refuses to save over any other tool's dashboard, unless that tool allows it.
        if let Some(manager) = manager.filter(|_| annotations["grafana.app/managerAllowsEdits"] != "true")
            && observed.mark.is_none()
            && !matches!(observed.origin, Origin::Protected(_))
        {
            observed.origin = Origin::Protected(format!("the tool {manager:.40}"));
        }
        // The generation starts again when a dashboard is re-created, and may miss a move.
        let revision = Fingerprint::of_parts(&[uid, &generation.to_string(), self.folder()]);
        Observed {
            revision: (*generation > 0).then(|| revision.to_string()),
            incarnation: Some(uid.clone()).filter(|uid| !uid.is_empty()),
            ..observed
        }
    }
}

impl Object<Heading> {
    pub(super) fn listed(mut self) -> Observed {
        let spec = self.spec.take().unwrap_or_default();
        self.heading(&spec.title, &spec.tags)
    }
}

impl Object<Value> {
    /// The dashboard, as read in this version of the API.
    pub(super) fn observed(mut self, version: &str) -> Observed {
        let content = self.spec.take().unwrap_or_default();
        let mut observed = self.heading(&content["title"], &content["tags"]);
        notes::API_VERSION.set(&mut observed.notes, version.to_owned());
        notes::VERSION.set(&mut observed.notes, self.metadata.generation);
        notes::RESOURCE_VERSION.set(&mut observed.notes, self.metadata.resource_version);
        with_body(observed, content, version.starts_with("v2"))
    }
}

impl Hit {
    pub(super) fn listed(self) -> Observed {
        heading(self.uid, &self.title, &self.tags, &self.folder_uid, None)
    }
}

/// The answer of `GET /api/dashboards/uid/{uid}`. `None` if it is not that dashboard.
pub(super) fn classic(uid: &str, mut answer: Value) -> Option<Observed> {
    let (content, meta) = (json::take(&mut answer, "dashboard"), &answer["meta"]);
    if content["uid"] != uid {
        return None;
    }
    let manager = (meta["provisioned"] == true).then_some("classic-file-provisioning");
    let mut observed =
        heading(uid.to_owned(), &content["title"], &content["tags"], json::text(&meta["folderUid"]), manager);
    observed.incarnation = content["id"].as_u64().map(|id| id.to_string());
    notes::VERSION.set(&mut observed.notes, content["version"].as_u64());
    Some(with_body(observed, content, false))
}
