//! What a Grafana server offers, learnt by asking it.

use std::sync::Arc;
use std::time::Duration;

use bowline_engine::Failure;
use bowline_engine::http::{Method, Request};
use bowline_engine::shared::Shared;
use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::Value;

use crate::client::{Client, ago};
use crate::json;
use crate::release::{Feature, Release};

pub(crate) const DASHBOARDS: &str = "dashboard.grafana.app";
pub(crate) const NOTIFICATIONS: &str = "notifications.alerting.grafana.app";
const FOLDERS: &str = "folder.grafana.app";

/// How long the answer is trusted, and so how soon an upgrade of Grafana is noticed.
const LIFE: Duration = Duration::from_secs(3600);
/// How old an answer may be that a refusal rests on.
const RECENT: Duration = Duration::from_secs(5);

/// A server's version and its APIs under `/apis`.
#[derive(Debug)]
pub struct Server {
    /// Grafana's version, or empty if it hides that.
    pub version: String,
    /// The versions of the dashboard API. Empty before Grafana 12.
    pub dashboard_versions: Vec<String>,
    /// The version of the folder API. None before Grafana 12.
    pub folder_version: Option<String>,
    settings: Settings,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    namespace: String,
    build_info: Value,
    feature_toggles: Value,
    unified_alerting: Value,
    min_refresh_interval: Value,
}

impl Server {
    /// The server's release, unless it hides that.
    pub fn release(&self) -> Option<Release> {
        self.version.parse().ok()
    }

    /// What Bowline cannot do on this server, each with what that would need.
    pub fn shortcomings(&self) -> Vec<String> {
        let mut all: Vec<_> = Feature::ALL.into_iter().filter_map(|feature| self.lacks(feature)).collect();
        if self.dashboard_versions.is_empty() {
            all.push("dashboards of schema v2 need Grafana 12.0".to_owned());
            all.push("checking 100 dashboards in one call needs Grafana 12.0".to_owned());
        }
        if !self.guards_folders() {
            all.push(format!("removing empty folders needs Grafana {}", Release::GUARDS_FOLDERS));
        }
        all
    }

    /// What `feature` needs that this server lacks. One that hides its version is given the
    /// benefit of the doubt, and the read-back judges.
    fn lacks(&self, feature: Feature) -> Option<String> {
        let (Feature { field, since, toggle }, toggles) = (feature, &self.settings.feature_toggles);
        if feature == Feature::RECORDING && self.settings.unified_alerting["recordingRulesEnabled"] == false {
            return Some(format!("{field} needs the setting enabled = true under [recording_rules]"));
        }
        let release = self.release()?;
        match toggle.filter(|(name, until)| release < *until && toggles.is_object() && toggles[name] != true) {
            Some((name, _)) => {
                Some(format!("{field} needs Grafana {since} or later with the feature toggle {name} on"))
            }
            None => (release < since).then(|| format!("{field} needs Grafana {since}")),
        }
    }

    /// Whether the server refuses to delete a folder that holds dashboards or folders. Grafana 12
    /// has the same call, and deletes them with the folder.
    pub(crate) fn guards_folders(&self) -> bool {
        self.folder_version.is_some() && self.release() >= Some(Release::GUARDS_FOLDERS)
    }

    /// The shortest `refresh` that a dashboard may have.
    pub(crate) fn min_refresh(&self) -> &str {
        self.settings.min_refresh_interval.as_str().unwrap_or("5s")
    }

    /// A call on the dashboards, in one version of their API.
    pub(crate) fn dashboards(&self, method: Method, version: &str) -> Request {
        self.collection(method, DASHBOARDS, version, "dashboards")
    }

    /// The call that deletes a folder, where the server [guards](Server::guards_folders) it.
    pub(crate) fn delete_empty_folder(&self, uid: &str) -> Option<Request> {
        let version = self.folder_version.as_ref().filter(|_| self.guards_folders())?;
        Some(self.collection(Method::DELETE, FOLDERS, version, "folders").segment(uid))
    }

    /// A call on a collection under `/apis`.
    pub(crate) fn collection(&self, method: Method, group: &str, version: &str, plural: &str) -> Request {
        Request::new(method, "/apis")
            .segment(group)
            .segment(version)
            .segment("namespaces")
            .segment(&self.settings.namespace)
            .segment(plural)
    }

    /// Whether this version of the dashboard API is served.
    pub(crate) fn serves(&self, version: &str) -> bool {
        self.dashboard_versions.iter().any(|served| served == version)
    }

    /// The newest version that takes schema v2.
    pub(crate) fn newest_v2(&self) -> Option<&'static str> {
        ["v2", "v2beta1", "v2alpha1"].into_iter().find(|version| self.serves(version))
    }

    /// The version that gives classic dashboards. Only `v0alpha1` gives them as they were saved.
    pub(crate) fn classic(&self) -> Option<&'static str> {
        ["v0alpha1", "v1", "v1beta1"].into_iter().find(|version| self.serves(version))
    }
}

impl Client<'_> {
    /// What the server offers. It is asked once an hour.
    pub async fn server(&self) -> Result<Arc<Server>, Failure> {
        self.state::<Shared<Server>>().get(ago(LIFE), self.discover()).await
    }

    /// Refuses the features that the server lacks.
    pub(crate) async fn require(&self, features: &[Feature]) -> Result<(), Failure> {
        if features.is_empty() {
            return Ok(());
        }
        self.refuse(|server| {
            let lacking: Vec<_> = features.iter().filter_map(|feature| server.lacks(*feature)).collect();
            (!lacking.is_empty()).then(|| {
                format!(
                    "{}; this is Grafana {}, so upgrade or configure it, or change the spec",
                    lacking.join("; "),
                    server.version
                )
            })
        })
        .await
    }

    /// Fails as `Unsupported` with what `objection` finds. It must find that in a recent answer
    /// too, so that an upgrade of Grafana is noticed at the next try.
    pub(crate) async fn refuse(&self, objection: impl Fn(&Server) -> Option<String>) -> Result<(), Failure> {
        if objection(&*self.server().await?).is_none() {
            return Ok(());
        }
        let server = self.state::<Shared<Server>>().get(ago(RECENT), self.discover()).await?;
        objection(&server).map(Failure::unsupported).map_or(Ok(()), Err)
    }

    /// The id of the credential's organisation, unless its role may not read that.
    pub(crate) async fn organisation(&self) -> Result<Option<String>, Failure> {
        let reply = self.call(Request::get("/api/org")).await?;
        if matches!(reply.status, 403 | 404) {
            return self.confirm_grafana().await.map(|()| None);
        }
        let organisation: Value = Self::accept(reply)?.json()?;
        let unnamed = || Failure::backend("GET /api/org names no organisation; check that the endpoint is Grafana");
        organisation["id"].as_u64().map(|id| Some(id.to_string())).ok_or_else(unnamed)
    }

    /// The newest version of the notifications API that we know, if the server has one.
    pub(crate) async fn notifications_version(&self) -> Result<Option<&'static str>, Failure> {
        struct Version(Option<&'static str>);
        // Grafana 11's is experimental, and leaves fields out.
        if self.server().await?.dashboard_versions.is_empty() {
            return Ok(None);
        }
        let fetch = async {
            let served = self.versions(NOTIFICATIONS).await?;
            Ok(Version(["v1beta1", "v0alpha1"].into_iter().find(|version| served.iter().any(|name| name == version))))
        };
        Ok(self.state::<Shared<Version>>().get(ago(LIFE), fetch).await?.0)
    }

    /// Has the server asked again, after it did not serve what it had offered.
    pub(crate) async fn forget_server(&self) {
        self.state::<Shared<Server>>().forget().await;
    }

    fn discover(&self) -> BoxFuture<'_, Result<Server, Failure>> {
        Box::pin(async move {
            let settings: Settings = self.json(Request::get("/api/frontend/settings")).await?;
            let version = json::text(&settings.build_info["version"]).to_owned();
            let mut server = Server { version, dashboard_versions: Vec::new(), folder_version: None, settings };
            if server.settings.namespace.is_empty() {
                return Ok(server);
            }
            let (dashboards, folders) = tokio::try_join!(self.versions(DASHBOARDS), self.versions(FOLDERS))?;
            let settled = |served: &[String]| {
                ["v1", "v1beta1"].into_iter().find(|version| served.iter().any(|name| name == version))
            };
            // Grafana 11 can serve an experimental v0alpha1, which does not promise what we rely on.
            if settled(&dashboards).is_some() {
                server.dashboard_versions = dashboards;
            }
            server.folder_version = settled(&folders).map(str::to_owned);
            Ok(server)
        })
    }

    async fn versions(&self, group: &str) -> Result<Vec<String>, Failure> {
        let reply = self.call(Request::get("/apis").segment(group)).await?;
        // An old Grafana treats the path as a page: it shows one, or sends us to log in.
        if matches!(reply.status, 302 | 403 | 404) || (reply.is_success() && reply.is_html()) {
            self.confirm_grafana().await?;
            return Ok(Vec::new());
        }
        let found: Value = Self::accept(reply)?.json()?;
        Ok(json::items(&found["versions"]).iter().map(|entry| json::text(&entry["version"]).to_owned()).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn server(version: &str, settings: Value) -> Server {
        let settings = serde_json::from_value(settings).unwrap();
        Server { version: version.into(), dashboard_versions: vec![], folder_version: Some("v1beta1".into()), settings }
    }

    #[test]
    fn recording_needs_its_release_its_toggle_and_its_setting() {
        let on = json!({"featureToggles": {"grafanaManagedRecordingRules": true}});
        for (version, settings, needed) in [
            ("11.1.0", on.clone(), Some("needs Grafana 11.2")),
            ("11.2.0", on, None),
            ("11.6.0", json!({"featureToggles": {}}), Some("feature toggle grafanaManagedRecordingRules")),
            ("12.0.2", json!({"featureToggles": {}}), Some("feature toggle grafanaManagedRecordingRules")),
            ("12.1.0", json!({"featureToggles": {}}), None),
            ("12.1.0", json!({"unifiedAlerting": {"recordingRulesEnabled": false}}), Some("[recording_rules]")),
            ("", json!({"featureToggles": [], "unifiedAlerting": 1}), None),
        ] {
            let found = server(version, settings).lacks(Feature::RECORDING);
            assert_eq!(found.is_some(), needed.is_some(), "{version}: {found:?}");
            assert!(found.unwrap_or_default().contains(needed.unwrap_or_default()));
        }
    }

    #[test]
    fn a_folder_is_deleted_only_on_a_release_that_is_known_to_guard_it() {
        let deletes = |version| server(version, json!({})).delete_empty_folder("f").is_some();
        assert_eq!(["", "dev", "12.4.9", "13.0.0"].map(deletes), [false, false, false, true]);
    }
}
