//! `/apis`, Grafana's Kubernetes-style API for dashboards, folders and the policy tree.

use std::{borrow::Cow, ops::Bound};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    Answer, Kind, State,
    dashboards::{Dashboard, migrate},
    json::{self, require, text},
    notify,
};
use crate::server::{Reply, Request};

const DASHBOARDS: &str = "dashboard.grafana.app";
const FOLDERS: &str = "folder.grafana.app";
const FOLDER_ANNOTATION: &str = "grafana.app/folder";
const GRANT_ANNOTATION: &str = "grafana.app/grant-permissions";

pub(super) fn failure(code: u16, reason: &str, message: &str) -> Reply {
    let status = json!({"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure", "message": message, "reason": reason, "code": code});
    Reply::json(code, &status)
}

fn bad_request(message: &str) -> Reply {
    failure(400, "BadRequest", message)
}

fn missing(plural: &str, group: &str, name: &str) -> Reply {
    let mut status = failure(404, "NotFound", &format!("{plural}.{group} {name:?} not found")).value();
    status["details"] = json!({"name": name, "group": group, "kind": plural});
    Reply::json(404, &status)
}

fn written(status: u16, json: String) -> Answer {
    Ok(Reply::bytes(status, "application/json", json))
}

fn success() -> Answer {
    json::ok(json!({"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success"}))
}

impl State {
    /// The versions that a group has, the preferred one first.
    fn versions(&self, group: &str) -> &'static [&'static str] {
        match (group, self.version) {
            (DASHBOARDS, 12) => &["v1beta1", "v0alpha1", "v2beta1", "v2alpha1"],
            (DASHBOARDS, _) => &["v2", "v2beta1", "v2alpha1", "v1", "v1beta1", "v0alpha1"],
            (FOLDERS, 12) => &["v1beta1"],
            (FOLDERS, _) => &["v1", "v1beta1"],
            (notify::GROUP, _) if self.since(13, 1) => &["v1beta1", "v0alpha1"],
            (notify::GROUP, _) => &["v0alpha1"],
            _ => &[],
        }
    }

    fn api_group(&self, group: &str) -> Value {
        let entry = |version| json!({"groupVersion": format!("{group}/{version}"), "version": version});
        let versions: Vec<_> = self.versions(group).iter().map(entry).collect();
        json!({"kind": "APIGroup", "apiVersion": "v1", "name": group, "preferredVersion": versions.first(), "versions": versions})
    }

    pub(super) fn kubernetes_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        let unknown = || Err(Reply::text(404, "404 page not found\n"));
        match (request.method.as_str(), path) {
            ("GET", [] | [""]) => {
                let groups = [DASHBOARDS, FOLDERS, notify::GROUP].map(|group| self.api_group(group));
                json::ok(json!({"kind": "APIGroupList", "apiVersion": "v1", "groups": groups}))
            }
            ("GET", [group] | [group, ""]) if !self.versions(group).is_empty() => json::ok(self.api_group(group)),
            (method, [group, version, "namespaces", namespace, rest @ ..])
                if self.versions(group).contains(version) =>
            {
                require(*namespace == self.quirks.namespace, || failure(403, "Forbidden", "invalid namespace"))?;
                match (method, *group, rest) {
                    ("GET", DASHBOARDS, ["dashboards"]) => self.list_resources(request, version),
                    ("POST", DASHBOARDS, ["dashboards"]) => self.write_resource(json::body(request)?, version, None),
                    ("PUT", DASHBOARDS, ["dashboards", name]) => {
                        self.write_resource(json::body(request)?, version, Some(name))
                    }
                    ("GET", DASHBOARDS, ["dashboards", name]) => {
                        written(200, self.resource(name, self.named(name)?, version))
                    }
                    ("DELETE", DASHBOARDS, ["dashboards", name]) => {
                        require(!self.named(name)?.provisioned, || {
                            bad_request("provisioned dashboard cannot be deleted")
                        })?;
                        self.delete(Kind::Dashboard, name);
                        success()
                    }
                    ("GET" | "PUT", notify::GROUP, ["routingtrees", "user-defined"]) => {
                        self.routing_tree_api(request, version)
                    }
                    ("DELETE", FOLDERS, ["folders", name]) => {
                        require(self.folders.contains_key(*name), || missing("folders", FOLDERS, name))?;
                        if self.version == 12 {
                            // It never reaches its check, and takes dashboards and subfolders along.
                            return self.delete_folder(name, false).and_then(|_| success());
                        }
                        // Rules that the count misses stay, in a folder that is gone.
                        require(self.counted(name).is_empty(), || {
                            bad_request("Folder cannot be deleted: folder is not empty")
                        })?;
                        self.delete(Kind::Folder, name);
                        success()
                    }
                    _ => unknown(),
                }
            }
            _ => unknown(),
        }
    }

    fn named(&self, name: &str) -> Result<&Dashboard, Reply> {
        match self.dashboards.get(name) {
            Some(stored) if self.may_see(stored) => Ok(stored),
            Some(_) => Err(failure(403, "Forbidden", &format!("dashboards.{DASHBOARDS} {name:?} is forbidden"))),
            // The authorizer fails to find the dashboard's folder.
            None if self.by_editor() && !self.since(12, 3) => {
                Err(failure(500, "InternalError", "Internal Server Error: could not resolve the dashboard's scope"))
            }
            None => Err(missing("dashboards", DASHBOARDS, name)),
        }
    }

    fn metadata(&self, name: &str, stored: &Dashboard) -> Value {
        let mut metadata = json!({
            "name": name,
            "namespace": self.quirks.namespace,
            "uid": format!("00000000-0000-4000-8000-{:012x}", stored.id & 0xffff_ffff_ffff),
            "generation": stored.generation,
            "resourceVersion": stored.revision.to_string(),
            "creationTimestamp": stored.created,
            "labels": stored.labels,
            "annotations": stored.annotations,
        });
        metadata["labels"]["grafana.app/deprecatedInternalID"] = json!(stored.id.to_string());
        let annotations = &mut metadata["annotations"];
        annotations["grafana.app/updatedTimestamp"] = json!(stored.updated);
        if !stored.folder.is_empty() {
            annotations[FOLDER_ANNOTATION] = json!(stored.folder);
        }
        if stored.provisioned {
            annotations["grafana.app/managedBy"] = json!("classic-file-provisioning");
        }
        metadata
    }

    /// A dashboard as `version` shows it, as JSON text. Under a benchmark, copies of each spec
    /// would take the CPU from what is measured.
    fn resource(&self, name: &str, stored: &Dashboard, version: &str) -> String {
        let other_schema = stored.is_v2() != version.starts_with("v2");
        let failed = other_schema && self.quirks.conversion_fails;
        let mut spec = match (other_schema, failed) {
            (_, true) => Cow::Owned(json!({})),
            (true, _) => Cow::Owned(stored.converted()),
            _ => Cow::Borrowed(&stored.spec),
        };
        if version.starts_with("v1") && !failed {
            migrate(spec.to_mut());
        }
        let status = match version == stored.stored_as {
            true => json!({}),
            false => json!({"conversion": {"failed": failed, "storedVersion": stored.stored_as}}),
        };
        let (metadata, spec) = (self.metadata(name, stored), serde_json::to_string(&spec).expect("a value is JSON"));
        format!(
            r#"{{"apiVersion":"{DASHBOARDS}/{version}","kind":"Dashboard","metadata":{metadata},"spec":{spec},"status":{status}}}"#
        )
    }

    fn list_resources(&self, request: &Request, version: &str) -> Answer {
        let token = BASE64_STANDARD.decode(request.param("continue").unwrap_or_default());
        let after = token
            .ok()
            .and_then(|name| String::from_utf8(name).ok())
            .ok_or_else(|| bad_request("invalid continue token"))?;
        let limit = json::number(request, "limit").unwrap_or(usize::MAX).min(self.quirks.page_cap);
        let mut rest = self
            .dashboards
            .range((Bound::Excluded(after), Bound::Unbounded))
            .filter(|(_, stored)| self.may_see(stored));
        let page: Vec<_> = rest.by_ref().take(limit).collect();
        let mut metadata = json!({"resourceVersion": self.serial.to_string()});
        if let (Some((last, _)), Some(_)) = (page.last(), rest.next()) {
            metadata["continue"] = json!(BASE64_STANDARD.encode(last));
        }
        let partial = self.quirks.metadata_lists
            && request.header("accept").is_some_and(|it| it.contains("as=PartialObjectMetadataList"));
        let (api_version, kind) = match partial {
            true => ("meta.k8s.io/v1".to_owned(), "PartialObjectMetadataList"),
            false => (format!("{DASHBOARDS}/{version}"), "DashboardList"),
        };
        let show = |(name, stored): (&String, &Dashboard)| match partial {
            true => {
                let metadata = self.metadata(name, stored);
                json!({"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": metadata})
                    .to_string()
            }
            false => self.resource(name, stored, version),
        };
        let items = page.into_iter().map(show).collect::<Vec<_>>().join(",");
        written(
            200,
            format!(r#"{{"apiVersion":"{api_version}","items":[{items}],"kind":"{kind}","metadata":{metadata}}}"#),
        )
    }

    /// A create, or the update of the dashboard that `target` names.
    fn write_resource(&mut self, mut body: Value, version: &str, target: Option<&str>) -> Answer {
        let (mut metadata, mut spec) = (body["metadata"].take(), body["spec"].take());
        let name = text(&metadata["name"]).to_owned();
        let revision = text(&metadata["resourceVersion"]);
        let addressed = body["apiVersion"] == format!("{DASHBOARDS}/{version}") && body["kind"] == "Dashboard";
        require(addressed && spec.is_object() && metadata.is_object(), || {
            bad_request("the body is not a Dashboard of this API version")
        })?;
        let here = metadata["namespace"].is_null() || metadata["namespace"] == self.quirks.namespace;
        require(here, || {
            bad_request("the namespace of the provided object does not match the namespace sent on the request")
        })?;
        match target {
            None => {
                require(revision.is_empty(), || {
                    failure(500, "InternalError", "resourceVersion should not be set on objects to be created")
                })?;
                let exists =
                    || failure(409, "AlreadyExists", &format!("dashboards.{DASHBOARDS} {name:?} already exists"));
                require(!self.dashboards.contains_key(&name), exists)?;
                require(!self.at_quota(Kind::Dashboard, self.dashboards.len()), || {
                    failure(403, "Forbidden", "Quota reached")
                })?;
            }
            Some(target) => {
                require(name == target, || bad_request("the name of the object does not match the name on the URL"))?;
                let current = self.metadata(target, self.named(target)?);
                let fresh = ["resourceVersion", "uid"]
                    .iter()
                    .all(|key| text(&metadata[key]).is_empty() || metadata[key] == current[key]);
                require(fresh, || {
                    failure(
                        409,
                        "Conflict",
                        "the object has been modified; please apply your changes to the latest version and try again",
                    )
                })?;
            }
        }
        if version.starts_with("v2") {
            let shaped = spec["elements"].is_object() && spec["layout"].is_object() && spec["id"].is_null();
            require(shaped, || {
                failure(
                    422,
                    "Invalid",
                    &format!("Dashboard.{DASHBOARDS} {name:?} is invalid: spec does not fit the v2 schema"),
                )
            })?;
        } else {
            for key in ["id", "uid", "version"] {
                json::remove(&mut spec, key);
            }
            require(!self.refreshes_too_often(&spec), || bad_request("Dashboard refresh interval is too low"))?;
        }
        if version.starts_with("v1") {
            migrate(&mut spec);
        }
        let [mut annotations, labels] = ["annotations", "labels"]
            .map(|key| json::remove(&mut metadata, key).as_object().cloned().unwrap_or_default());
        let folder = text(&annotations.remove(FOLDER_ANNOTATION).unwrap_or_default()).to_owned();
        let granted = annotations.remove(GRANT_ANNOTATION).is_some_and(|grant| grant == "default");
        require(!granted || (target.is_none() && folder.is_empty()), || {
            bad_request("permissions can be granted only when a dashboard is created at the top level")
        })?;
        let ungranted = self.dashboards.get(&name).map_or(folder.is_empty() && !granted, |current| current.ungranted);
        annotations.retain(|key, _| key.starts_with("grafana.app/") || !self.quirks.drops_annotations);
        let draft = Dashboard {
            folder,
            spec,
            stored_as: version.to_owned(),
            annotations: annotations.into(),
            labels: labels.into(),
            ungranted,
            ..Dashboard::default()
        };
        self.store_dashboard(&name, draft).map_err(|message| bad_request(&message))?;
        written(if target.is_some() { 200 } else { 201 }, self.resource(&name, &self.dashboards[&name], version))
    }
}
