//! The dashboard store, and `/api/dashboards`.

use serde_json::{Value, json};

use super::{
    Answer, Kind, State,
    json::{self, items, labelled, plain, require, text},
};
use crate::server::{Reply, Request};

/// The `schemaVersion` that migrations end at.
const LATEST_SCHEMA: u64 = 42;

#[derive(Clone, Default)]
pub(super) struct Dashboard {
    pub id: u64,
    pub generation: u64,
    pub revision: u64,
    pub created: String,
    pub updated: String,
    pub updated_by: &'static str,
    pub folder: String,
    /// Without `id`, `uid` and `version`.
    pub spec: Value,
    /// The API version that it was written in.
    pub stored_as: String,
    pub annotations: Value,
    pub labels: Value,
    /// It comes from a file, and the API may not change it.
    pub provisioned: bool,
    /// The SLO app made it.
    pub generated: bool,
    /// It was made at the top level with no permissions, so only administrators see it there.
    pub ungranted: bool,
}

impl Dashboard {
    pub fn is_v2(&self) -> bool {
        self.stored_as.starts_with("v2")
    }

    pub fn url(&self, uid: &str) -> String {
        format!("/d/{uid}/{}", json::slug(text(&self.spec["title"])))
    }

    /// The spec in the other schema. Only its outline is right, which is enough to differ.
    pub fn converted(&self) -> Value {
        let mut spec = json!({"title": self.spec["title"], "tags": items(&self.spec["tags"]), "editable": true});
        if self.is_v2() {
            spec["schemaVersion"] = json!(LATEST_SCHEMA);
            let elements = self.spec["elements"].as_object().into_iter().flatten();
            spec["panels"] = elements.map(|(_, element)| element["spec"].clone()).collect();
        } else {
            let panels = items(&self.spec["panels"]).iter().enumerate();
            spec["elements"] = panels
                .map(|(place, panel)| (format!("panel-{place}"), json!({"kind": "Panel", "spec": panel})))
                .collect();
            spec["layout"] = json!({"kind": "GridLayout", "spec": {"items": []}});
        }
        spec
    }
}

/// What `v1` and `v1beta1` do to a classic spec, in outline.
pub(super) fn migrate(spec: &mut Value) {
    if spec.is_object() && spec["schemaVersion"].as_u64() < Some(LATEST_SCHEMA) {
        spec["schemaVersion"] = json!(LATEST_SCHEMA);
        let rows = json::remove(spec, "rows");
        if !items(&rows).is_empty() {
            spec["panels"] = items(&rows).iter().flat_map(|row| items(&row["panels"]).to_vec()).collect();
        }
    }
}

fn strip_byte_order_marks(value: &mut Value) {
    match value {
        Value::String(text) if !text.is_ascii() => text.retain(|c| c != '\u{feff}'),
        Value::Array(items) => items.iter_mut().for_each(strip_byte_order_marks),
        Value::Object(fields) => fields.values_mut().for_each(strip_byte_order_marks),
        _ => {}
    }
}

impl State {
    pub(super) fn dashboard_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        match (request.method.as_str(), path) {
            ("POST", ["db"]) => self.save_dashboard(json::body(request)?),
            ("GET", ["uid", uid]) => self.show_dashboard(uid),
            ("DELETE", ["uid", uid]) => {
                let dashboard = self.dashboard(uid)?;
                require(!dashboard.provisioned, || plain(400, "provisioned dashboard cannot be deleted"))?;
                let title = text(&dashboard.spec["title"]).to_owned();
                self.delete(Kind::Dashboard, uid);
                json::ok(json!({"title": title, "message": format!("Dashboard {title} deleted"), "uid": uid}))
            }
            _ => json::no_route(),
        }
    }

    fn dashboard(&self, uid: &str) -> Result<&Dashboard, Reply> {
        let found = self.dashboards.get(uid).filter(|_| !self.quirks.misleading_404);
        let found = found.ok_or_else(|| plain(404, "Dashboard not found"))?;
        require(self.may_see(found), || plain(403, "Access denied to this dashboard")).map(|()| found)
    }

    pub(super) fn may_see(&self, dashboard: &Dashboard) -> bool {
        !(self.by_editor() && dashboard.ungranted && dashboard.folder.is_empty())
    }

    fn show_dashboard(&self, uid: &str) -> Answer {
        let stored = self.dashboard(uid)?;
        let mut dashboard = if stored.is_v2() { stored.converted() } else { stored.spec.clone() };
        dashboard["id"] = json!(stored.id);
        dashboard["uid"] = json!(uid);
        dashboard["version"] = json!(stored.generation);
        let mut meta = json!({
            "type": "db",
            "url": stored.url(uid),
            "version": stored.generation,
            "created": stored.created,
            "updated": stored.updated,
            "updatedBy": stored.updated_by,
            "folderUid": stored.folder,
            "folderTitle": self.folders.get(&stored.folder).map_or("General", |folder| &folder.title),
            "provisioned": stored.provisioned,
        });
        if self.version >= 12 {
            meta["apiVersion"] = json!(stored.stored_as);
        }
        json::ok(Value::from_iter([("dashboard", dashboard), ("meta", meta)]))
    }

    pub(super) fn save_dashboard(&mut self, mut body: Value) -> Answer {
        let mut spec = json::remove(&mut body, "dashboard");
        require(spec.is_object(), || plain(400, "bad request data"))?;
        let [id, mut uid, version] = ["id", "uid", "version"].map(|key| json::remove(&mut spec, key));
        let id = id.as_u64().filter(|id| *id > 0);
        // The quota is checked before the uid is looked at, so it stops updates too.
        require(id.is_some() || !self.at_quota(Kind::Dashboard, self.dashboards.len()), || {
            plain(403, "Quota reached")
        })?;

        let mut stored_as = "v0alpha1".to_owned();
        let wrapped = self.version >= 13 && spec["apiVersion"].is_string() && spec["spec"].is_object();
        if wrapped {
            require(id.is_none(), || plain(400, "a resource must not have an id at its root"))?;
            text(&spec["apiVersion"]).rsplit('/').next().unwrap_or_default().clone_into(&mut stored_as);
            uid = spec["metadata"]["name"].clone();
            spec = spec["spec"].take();
        } else {
            let bare_v2 = self.version >= 13 && spec["elements"].is_object() && spec["layout"].is_object();
            require(!bare_v2, || {
                plain(400, "dashboard appears to be in v2 format; use the /apis/dashboard.grafana.app/v2 API")
            })?;
        }
        if let Some(id) = id {
            let holder = self.dashboards.iter().find(|(_, dashboard)| dashboard.id == id);
            let (holder, _) = holder.ok_or_else(|| labelled(404, "not-found", "Dashboard not found"))?;
            require(text(&uid).is_empty() || uid == **holder, || {
                plain(400, "A dashboard with the same uid already exists")
            })?;
            uid = json!(holder);
        }
        let uid = json::uid_or_new(&uid);
        require(text(&body["message"]).len() <= 500, || plain(400, "message too long, max 500 characters"))?;
        if let Some(current) = self.dashboards.get(&uid)
            && body["overwrite"] != true
        {
            require(!current.generated, || labelled(412, "plugin-dashboard", "The dashboard belongs to plugin SLO."))?;
            require(!wrapped && version == current.generation, || match wrapped || self.quirks.save_conflict_is_409 {
                true => plain(409, "Dashboard already exists. Use overwrite flag to update."),
                false => labelled(412, "version-mismatch", "The dashboard has been changed by someone else"),
            })?;
        }
        let claimed = self.dashboards.get(&uid).is_some_and(|current| {
            current.annotations["grafana.app/managedBy"].is_string()
                && current.annotations["grafana.app/managerAllowsEdits"] != "true"
        });
        require(self.version < 13 || !claimed, || plain(400, "Cannot save provisioned dashboard"))?;
        let namesake = |(other, it): (&String, &Dashboard)| {
            *other != uid && it.spec["title"] == spec["title"] && it.folder == text(&body["folderUid"])
        };
        require(self.since(11, 3) || !self.dashboards.iter().any(namesake), || {
            labelled(412, "name-exists", "A dashboard with the same name in the folder already exists")
        })?;
        if self.refreshes_too_often(&spec) {
            require(!self.unverified.refuses_low_refresh, || plain(400, "Dashboard refresh interval is too low"))?;
            spec["refresh"] = json!(format!("{}s", self.quirks.min_refresh));
        }
        let draft = Dashboard { folder: text(&body["folderUid"]).to_owned(), spec, stored_as, ..Dashboard::default() };
        let saved = self.store_dashboard(&uid, draft).map_err(|message| plain(400, &message))?;
        json::ok(json!({
            "status": "success",
            "id": saved.id,
            "uid": uid,
            "url": saved.url(&uid),
            "slug": json::slug(text(&saved.spec["title"])),
            "version": saved.generation,
            "folderUid": saved.folder,
        }))
    }

    pub(super) fn refreshes_too_often(&self, spec: &Value) -> bool {
        json::milliseconds(text(&spec["refresh"])).is_some_and(|period| period < self.quirks.min_refresh * 1000)
    }

    /// Checks, rewrites and stores what either API was sent. The error is the text of a 400.
    pub(super) fn store_dashboard(&mut self, uid: &str, mut draft: Dashboard) -> Result<&Dashboard, String> {
        strip_byte_order_marks(&mut draft.spec);
        let title = text(&draft.spec["title"]).trim().to_owned();
        let current = self.dashboards.get(uid);
        let longest_tag = if self.unverified.long_tags { 255 } else { 50 };
        let refusals = [
            (title.is_empty(), "Dashboard title cannot be empty"),
            (title.len() > 5000, "Dashboard title cannot contain more than 5000 characters"),
            (uid.len() > 40, "uid too long, max 40 characters"),
            (!json::is_uid(uid), "uid contains illegal characters"),
            (
                items(&draft.spec["tags"]).iter().any(|tag| text(tag).len() > longest_tag),
                "dashboard tag too long, max 50 characters",
            ),
            (!draft.folder.is_empty() && !self.folders.contains_key(&draft.folder), "folder not found"),
            (current.is_some_and(|current| current.provisioned), "Cannot save provisioned dashboard"),
        ];
        if let Some((_, message)) = refusals.into_iter().find(|(applies, _)| *applies) {
            return Err(message.to_owned());
        }
        draft.spec["title"] = json!(title);
        (draft.updated, draft.updated_by) = (json::now(), self.author);
        draft.revision = self.serial + 1;
        match current {
            Some(current) => {
                let changed = self.version < 12 || current.spec != draft.spec || current.folder != draft.folder;
                draft.generation = current.generation + u64::from(changed);
                (draft.id, draft.created, draft.generated) = (current.id, current.created.clone(), current.generated);
            }
            // Ids this large lose digits in a careless client.
            None => (draft.id, draft.generation, draft.created) = ((1 << 52) - draft.revision, 1, json::now()),
        }
        self.next_serial();
        self.dashboards.insert(uid.to_owned(), draft);
        Ok(&self.dashboards[uid])
    }
}
