//! What a person sees and does in Grafana. None of it shows in the call log or meets a fault.

use serde_json::{Value, json};

use super::{
    Answer, Grafana, Profile, State, TOKEN,
    dashboards::Dashboard,
    datasources::Datasource,
    json::{self, text},
    slos,
};
use crate::server::{Reply, Request};

/// The kinds of thing that Grafana stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Folder,
    Dashboard,
    Rule,
    Slo,
}

impl Kind {
    /// The field that holds an object's id.
    pub fn id_field(self) -> &'static str {
        if self == Self::Slo { "uuid" } else { "uid" }
    }

    /// The field that holds what people call an object.
    pub fn title_field(self) -> &'static str {
        if self == Self::Slo { "name" } else { "title" }
    }
}

fn granted(answer: Answer) -> Value {
    answer.unwrap_or_else(|no| panic!("Grafana answered {}: {}", no.status, no.value())).value()
}

impl State {
    /// Deletes an object on a client's behalf, and notes that it did.
    pub(super) fn delete(&mut self, kind: Kind, uid: &str) {
        let existed = match kind {
            Kind::Folder => self.folders.remove(uid).is_some(),
            Kind::Dashboard => self.dashboards.remove(uid).is_some(),
            Kind::Rule => self.rules.remove(uid).is_some(),
            Kind::Slo => self.retire_slo(uid),
        };
        if existed {
            self.deleted.push((kind, uid.to_owned()));
        }
    }

    fn object(&self, kind: Kind, uid: &str) -> Option<Value> {
        match kind {
            Kind::Folder => self.show_folder(uid).ok(),
            Kind::Rule => Some(self.rules.get(uid)?.shown()),
            Kind::Slo => self.slos.get(uid).filter(|slo| slo.status != "deleting").map(slos::Slo::shown),
            Kind::Dashboard => {
                let stored = self.dashboards.get(uid)?;
                let mut shown = stored.spec.clone();
                (shown["uid"], shown["version"], shown["folderUid"]) =
                    (json!(uid), json!(stored.generation), json!(stored.folder));
                Some(shown)
            }
        }
    }

    /// The uids of a kind: those that the SLO app generated, or all others.
    fn uids(&self, kind: Kind, generated: bool) -> Vec<String> {
        let all: Vec<(&String, bool)> = match kind {
            Kind::Folder => self.folders.keys().map(|uid| (uid, uid == slos::HOME)).collect(),
            Kind::Dashboard => self.dashboards.iter().map(|(uid, it)| (uid, it.generated)).collect(),
            Kind::Rule => {
                self.rules.iter().map(|(uid, it)| (uid, it.body["labels"][slos::UUID_LABEL].is_string())).collect()
            }
            Kind::Slo => {
                self.slos.iter().filter(|(_, it)| it.status != "deleting").map(|(uid, _)| (uid, false)).collect()
            }
        };
        all.into_iter().filter(|(_, is)| *is == generated).map(|(uid, _)| uid.clone()).collect()
    }

    /// Creates or replaces an object, by the same checks and rewrites as the API.
    fn save(&mut self, kind: Kind, mut body: Value) -> String {
        let uid = json::uid_or_new(&body[kind.id_field()]);
        body[kind.id_field()] = json!(uid);
        let provenance = text(&body["provenance"]).to_owned();
        granted(match (kind, self.object(kind, &uid).is_some()) {
            (Kind::Folder, false) => self.create_folder(&body),
            (Kind::Folder, true) => self.rename_folder(&uid, &body),
            (Kind::Rule, false) => self.create_rule(&body, &provenance),
            (Kind::Rule, true) => self.update_rule(&uid, &body, &provenance),
            (Kind::Slo, false) => self.create_slo(body),
            (Kind::Slo, true) => self.update_slo(&uid, body),
            (Kind::Dashboard, _) => {
                let [folder, ..] = ["folderUid", "id", "uid", "version"].map(|key| json::remove(&mut body, key));
                let schema = if body["elements"].is_object() { "v2beta1" } else { "v0alpha1" };
                let stored_as = self.dashboards.get(&uid).map_or(schema, |current| &current.stored_as).to_owned();
                let draft =
                    Dashboard { folder: text(&folder).to_owned(), spec: body, stored_as, ..Dashboard::default() };
                self.store_dashboard(&uid, draft)
                    .map(|_| Reply::empty(200))
                    .map_err(|message| json::plain(400, &message))
            }
        });
        if kind == Kind::Slo {
            self.advance_slos(true);
        }
        uid
    }
}

impl Grafana {
    /// Starts an empty Grafana Cloud stack of the newest version.
    pub fn cloud() -> Self {
        Self::start(State::default())
    }

    /// Starts an empty one of this release.
    pub fn of(profile: Profile) -> Self {
        Self::start(profile.state())
    }

    /// Starts an empty one of this major version, with the SLO app.
    pub fn of_version(version: u32) -> Self {
        Self::start(State::self_hosted(version))
    }

    /// The variables that make it an operator's default connection.
    pub fn env(&self) -> [(&'static str, String); 2] {
        [("GRAFANA_CLOUD_URL", self.url()), ("GRAFANA_CLOUD_API_KEY", TOKEN.to_owned())]
    }

    /// Any API call, as an administrator. A null `body` sends none.
    pub fn api(&self, method: &str, target: &str, body: Value) -> Reply {
        let request = Request::new(method, target);
        self.with(|state| state.route(&if body.is_null() { request } else { request.with_json(&body) }))
    }

    /// An object as its API shows it. A dashboard is its JSON with `uid`, `version` and `folderUid`.
    pub fn get(&self, kind: Kind, uid: &str) -> Option<Value> {
        self.with(|state| state.object(kind, uid))
    }

    /// The sorted uids of a kind, without what the SLO app generated.
    pub fn uids(&self, kind: Kind) -> Vec<String> {
        self.with(|state| state.uids(kind, false))
    }

    /// The sorted uids of what the SLO app generated.
    pub fn generated(&self, kind: Kind) -> Vec<String> {
        self.with(|state| state.uids(kind, true))
    }

    /// The objects of a kind, without what the SLO app generated.
    pub fn all(&self, kind: Kind) -> Vec<Value> {
        self.with(|state| state.uids(kind, false).iter().filter_map(|uid| state.object(kind, uid)).collect())
    }

    /// The path of titles, such as `a/b`, of the folder with this uid.
    pub fn folder_path(&self, uid: &str) -> String {
        self.with(|state| state.folder_path(uid))
    }

    /// A rule's evaluation interval in seconds.
    pub fn rule_interval(&self, uid: &str) -> Option<u64> {
        self.with(|state| Some(state.rules.get(uid)?.interval))
    }

    /// Everything that clients have ever deleted, in order, even if it was made again.
    pub fn deleted(&self) -> Vec<(Kind, String)> {
        self.with(|state| state.deleted.clone())
    }

    /// Saves an object in the shape that [`Grafana::get`] gives, and gives its uid. A rule has
    /// the `provenance` in `body`. Panics if Grafana would refuse it.
    pub fn seed(&self, kind: Kind, body: Value) -> String {
        self.with(|state| state.save(kind, body))
    }

    /// Changes an object. For a locked rule this stands for another API client.
    pub fn edit(&self, kind: Kind, uid: &str, change: impl FnOnce(&mut Value)) {
        let mut body = self.get(kind, uid).unwrap_or_else(|| panic!("there is no {kind:?} {uid}"));
        change(&mut body);
        self.seed(kind, body);
    }

    /// "Save as": a copy under another uid and title, with our mark and all. Gives its uid.
    pub fn save_as(&self, kind: Kind, uid: &str) -> String {
        let mut copy = self.get(kind, uid).unwrap_or_else(|| panic!("there is no {kind:?} {uid}"));
        copy[kind.title_field()] = json!(format!("{} Copy", text(&copy[kind.title_field()])));
        json::remove(&mut copy, kind.id_field());
        json::remove(&mut copy, "provenance");
        self.seed(kind, copy)
    }

    /// Deletes an object; a folder with all that is in it. [`Grafana::deleted`] does not list it.
    pub fn remove(&self, kind: Kind, uid: &str) {
        self.with(|state| {
            let noted = state.deleted.len();
            match kind {
                Kind::Folder => drop(granted(state.delete_folder(uid, true))),
                _ => state.delete(kind, uid),
            }
            assert!(state.deleted.len() > noted, "there is no {kind:?} {uid}");
            state.deleted.truncate(noted);
        });
    }

    /// Makes a dashboard file-provisioned, so that the API can neither change nor delete it.
    pub fn provision_dashboard(&self, uid: &str) {
        self.with(|state| state.dashboards.get_mut(uid).expect("the dashboard exists").provisioned = true);
    }

    /// Has a tool such as `terraform` or `kubectl` claim a dashboard, as they do under `/apis`.
    pub fn manage_dashboard(&self, uid: &str, manager: &str, allows_edits: bool) {
        let mut annotations = json!({"grafana.app/managedBy": manager, "grafana.app/managerId": "standin"});
        if allows_edits {
            annotations["grafana.app/managerAllowsEdits"] = json!("true");
        }
        self.with(|state| state.dashboards.get_mut(uid).expect("the dashboard exists").annotations = annotations);
    }

    /// Sets what evaluating a rule gives: `ok`, `nodata` or `error`, and the error's text.
    pub fn set_health(&self, uid: &str, health: &str, error: &str) {
        self.with(|state| state.verdicts.insert(uid.to_owned(), (health.to_owned(), error.to_owned())));
    }

    /// Adds a data source of a type such as `prometheus` or `loki`.
    pub fn add_datasource(&self, uid: &str, kind: &str) {
        self.with(|state| {
            let source = Datasource::new(state.next_serial(), kind);
            state.datasources.insert(uid.to_owned(), source);
        });
    }

    /// Has a real server answer what is asked of a data source through the proxy.
    pub fn connect_datasource(&self, uid: &str, server: std::net::SocketAddr) {
        self.with(|state| state.datasources.get_mut(uid).expect("the data source exists").upstream = Some(server));
    }

    /// Makes one data source the default, and no other.
    pub fn set_default_datasource(&self, uid: &str) {
        self.with(|state| state.datasources.iter_mut().for_each(|(each, source)| source.is_default = each == uid));
    }

    /// Adds a series to a data source. A metric's name is the label `__name__`.
    pub fn add_series(&self, uid: &str, labels: &[(&str, &str)]) {
        let labels = labels.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
        self.with(|state| state.datasources.get_mut(uid).expect("the data source exists").series.push(labels));
    }
}
