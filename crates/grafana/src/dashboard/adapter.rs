//! Writing dashboards: classic ones through `/api`, which stores them as they are, and schema v2
//! through `/apis`, which alone takes it.

use async_trait::async_trait;
use bowline_engine::adapter::Compat;
use bowline_engine::adapter::{Imported, Page, Report, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::download::Download;
use bowline_engine::http::{Method, Reply, Request};
use bowline_engine::upkeep::Upkeep;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits, memory, reason};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::render::{self, Spec};
use super::stored::FOLDER_ANNOTATION;
use super::{convert, document, fetch, list, meaning, origin};
use crate::client::{Client, error_of};
use crate::folder::{self, Placed};
use crate::notes;
use crate::server::DASHBOARDS;
use crate::text::{self, Placeholders};
use crate::{Server, datasources, json, marks};

/// Without it, a dashboard that `/apis` creates at the top level is for administrators only.
const GRANT_ANNOTATION: &str = "grafana.app/grant-permissions";

pub(super) struct Dashboards {
    /// The address of grafana.com, or of a mirror.
    pub grafana_com: String,
}

/// An object with some fields replaced or added, written without being copied.
struct Overlay<'a>(&'a Value, Value);

impl Serialize for Overlay<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kept = self.0.as_object().into_iter().flatten().filter(|(key, _)| self.1.get(key).is_none());
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in kept.chain(self.1.as_object().into_iter().flatten()) {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct ClassicSave<'a> {
    dashboard: Overlay<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    folder_uid: &'a str,
    overwrite: bool,
    message: &'static str,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct V2Save<'a> {
    api_version: String,
    kind: &'static str,
    metadata: Value,
    spec: Overlay<'a>,
}

/// One write of a dashboard, over `current` if there is one.
struct Save<'a> {
    uid: &'a str,
    body: &'a Value,
    mark: Option<&'a str>,
    current: Option<&'a Observed>,
    path: &'a str,
    placed: Placed<'a>,
}

impl<'a> Save<'a> {
    fn of(write: Write<'a>, current: Option<&'a Observed>) -> Self {
        let body = &write.desired.body;
        let uid = current.map(|current| current.id.as_str()).or(write.id).unwrap_or_default();
        Self {
            uid,
            body,
            mark: write.mark,
            current,
            path: json::text(&body["folder"]),
            placed: current.map(Placed::of).unwrap_or_default(),
        }
    }

    fn content(&self, mut extra: Value) -> Overlay<'a> {
        let content = &self.body["dashboard"];
        let mark = self.mark.map(|mark| Value::from(format!("{}{mark}", marks::MARK_PREFIX)));
        json::set(&mut extra, "tags", json::items(&content["tags"]).iter().cloned().chain(mark).collect::<Value>());
        Overlay(content, extra)
    }

    async fn send(&self, client: Client<'_>, v2_version: Option<&str>) -> Result<Written, Failure> {
        let reply =
            if self.body["schema"] == "v2" { self.v2(client, v2_version).await? } else { self.classic(client).await? };
        if is_clash(&reply) {
            return Err(match self.current {
                None => Failure::already_exists(format!("a dashboard with the uid {:?} already exists", self.uid)),
                Some(_) => Failure::pending("the dashboard was edited during the write, which will be tried again"),
            });
        }
        Client::accept(reply).map(|_| Written::Id(self.uid.to_owned()))
    }

    /// The version that was read makes the write conditional, and its absence makes it a create.
    async fn classic(&self, client: Client<'_>) -> Result<Reply, Failure> {
        let request = |folder_uid: &str, overwrite, refresh: Option<&str>| {
            let version = self.current.and_then(|current| notes::VERSION.get(&current.notes));
            let mut extra = json!({"uid": self.uid, "version": version, "refresh": refresh});
            json::prune(&mut extra);
            Request::post("/api/dashboards/db").json(&ClassicSave {
                dashboard: self.content(extra),
                folder_uid,
                overwrite,
                message: "Saved by Bowline",
            })
        };
        let (mut server, mut refresh) = (None, None);
        let (mut folder, mut reply) =
            client.write_into(self.path, self.placed, &|folder| request(folder, false, None)).await?;
        // Most releases raise too short a refresh themselves. For one that refuses it, we do.
        if reply.status == 400 && json::text(&error_of(&reply)["message"]).contains("refresh interval") {
            refresh = Some(server.insert(client.server().await?).min_refresh());
            (folder, reply) =
                client.write_into(self.path, self.placed, &|folder| request(folder, false, refresh)).await?;
        }
        // Some builds with `/apis` refuse every conditional write. Older ones never get an
        // overwrite, since there it would also replace another dashboard of the same title.
        let Some(current) = self.current.filter(|current| current.revision.is_some() && is_clash(&reply)) else {
            return Ok(reply);
        };
        if fetch::read(client, self.uid).await?.is_none_or(|again| again.revision != current.revision) {
            return Ok(reply);
        }
        let reply = client.call(request(&folder, true, refresh)).await?;
        if folder != self.placed.uid {
            client.tidy_folder(self.placed.uid).await;
        }
        Ok(reply)
    }

    async fn v2(&self, client: Client<'_>, wanted: Option<&str>) -> Result<Reply, Failure> {
        let server = client.server().await?;
        let version = v2_version(&server, wanted).map_err(Failure::unsupported)?;
        let request = |folder: &str| {
            let grant = (self.current.is_none() && folder.is_empty()).then_some("default");
            let mut annotations = json!({FOLDER_ANNOTATION: folder, GRANT_ANNOTATION: grant});
            json::prune(&mut annotations);
            let mut metadata = json!({"name": self.uid, "annotations": annotations, "resourceVersion": self.current.and_then(|current| notes::RESOURCE_VERSION.text(&current.notes))});
            json::prune(&mut metadata);
            let request = match self.current {
                None => server.dashboards(Method::POST, version),
                Some(_) => server.dashboards(Method::PUT, version).segment(self.uid),
            };
            request.json(&V2Save {
                api_version: format!("{DASHBOARDS}/{version}"),
                kind: "Dashboard",
                metadata,
                spec: self.content(json!({})),
            })
        };
        Ok(client.write_into(self.path, self.placed, &request).await?.1)
    }
}

/// The version of the API in which to write a dashboard of schema v2, or why there is none.
fn v2_version<'a>(server: &Server, wanted: Option<&'a str>) -> Result<&'a str, String> {
    wanted.or(server.newest_v2()).filter(|version| server.serves(version)).ok_or_else(|| {
        let needed = match wanted {
            None | Some("v2alpha1") => "Grafana 12.0",
            Some("v2") => "Grafana 13.0",
            Some(_) => "a later Grafana",
        };
        let served =
            server.newest_v2().map_or_else(|| "only classic dashboards".to_owned(), |newest| format!("up to {newest}"));
        format!(
            "the dashboard has the schema {}, which needs {needed}; this one takes {served}, so upgrade it, or export the dashboard in a schema that it takes",
            wanted.unwrap_or("v2")
        )
    })
}

/// Whether the uid is taken, or the dashboard has changed since it was read.
fn is_clash(reply: &Reply) -> bool {
    reply.status == 409 || (reply.status == 412 && error_of(reply)["status"] == "version-mismatch")
}

/// Renders a dashboard whose JSON is in the cluster.
async fn render_stored(resource: &Resource, inputs: &Inputs<'_>, spec: Spec) -> Result<Desired, Failure> {
    let config_map = match &spec.base.config_map_ref {
        Some(reference) => Some(inputs.config_map(&reference.name, &reference.key).await?),
        None => None,
    };
    memory::draw_twice(config_map.as_deref().map_or(0, document::weight)).await;
    render::render(resource, Placeholders::of(resource, inputs), spec, config_map.as_deref())
}

async fn render_download(
    call: &Call,
    resource: &Resource,
    inputs: &Inputs<'_>,
    spec: Spec,
    download: &Download,
) -> Result<Desired, Failure> {
    inputs.depend_on_the_outside();
    // What has the right checksum cannot be out of date.
    let bytes = download.poll(download.sha256.is_none().then_some(call.since))?;
    memory::draw_twice(document::weight(&bytes)).await;
    // The host may serve something else next time, so this is tried again without an edit.
    render::render(resource, Placeholders::of(resource, inputs), spec, Some(&bytes))
        .map_err(|failure| Failure::recoverable(reason::DOWNLOAD_FAILED, failure.message))
}

#[async_trait]
impl Adapter for Dashboards {
    fn traits(&self) -> Traits {
        Traits { rest_on_listing: true, ..Traits::new("dashboard") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let spec = render::spec(resource, Placeholders::of(resource, inputs)).map_err(text::invalid)?;
        render_stored(resource, inputs, spec).await
    }

    async fn render_for(&self, call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let mut spec = render::spec(resource, Placeholders::of(resource, inputs)).map_err(text::invalid)?;
        for (field, values) in [("inputs", &mut spec.base.inputs), ("datasources", &mut spec.options.datasources)] {
            for (name, uid) in values {
                datasources::bind(call, inputs, &format!("{field}.{name}"), uid).await?;
            }
        }
        let mut desired = match origin::download(resource, &spec.options, &self.grafana_com).map_err(text::invalid)? {
            Some(download) => render_download(call, resource, inputs, spec, &download).await?,
            None => render_stored(resource, inputs, spec).await?,
        };
        if let Some(mut unbound) = render::UNBOUND.get(&desired.notes) {
            for (name, value) in &mut unbound {
                *value = datasources::default_of(value);
                datasources::bind(call, inputs, &format!("inputs.{name}"), value).await?;
            }
            super::inputs::fill_only(&mut desired.body["dashboard"], &unbound);
        }
        Ok(desired)
    }

    fn shares_preferred_id(&self, desired: &Desired) -> bool {
        render::UID_FALLBACK.get(&desired.notes) == Some(true)
    }

    fn render_checks(&self, resource: &Resource) -> bool {
        // A missing ConfigMap or a failed download would hide what is wrong with the rest of the spec.
        ["configMapRef", "url", "grafanaCom"].iter().all(|origin| resource.spec[origin].is_null())
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        let Some(mut dashboard) = fetch::read(Client::new(&call.remote), id).await? else { return Ok(None) };
        folder::name(call, &mut dashboard).await?;
        Ok(Some(dashboard))
    }

    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Page, Failure> {
        let (mut items, next) = list::page(Client::new(&call.remote), cursor).await?;
        folder::name_adoptable(call, &mut items).await?;
        Ok(Page { items, next })
    }

    async fn supports(&self, call: &Call, desired: &Desired) -> Result<(), Failure> {
        let (client, body) = (Client::new(&call.remote), &desired.body);
        if body["schema"] == "v2" {
            client.refuse(|server| v2_version(server, body["version"].as_str()).err()).await?;
        }
        client.require(folder::feature(body).as_slice()).await
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        Save::of(write, None).send(Client::new(&call.remote), write.desired.body["version"].as_str()).await
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        Save::of(write, Some(current)).send(Client::new(&call.remote), write.desired.body["version"].as_str()).await
    }

    async fn restamp(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        let body = current.body.as_ref().ok_or_else(|| fetch::unreadable(&current.id))?;
        // The path and the place agree, so the dashboard stays where it is.
        let placed = Placed { path: Some(""), ..Placed::of(current) };
        let save = Save { uid: &current.id, body, mark: Some(mark), current: Some(current), path: "", placed };
        save.send(Client::new(&call.remote), notes::API_VERSION.text(&current.notes)).await.map(drop)
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let client = Client::new(&call.remote);
        let request = match notes::API_VERSION.text(&current.notes) {
            Some(version) => client.server().await?.dashboards(Method::DELETE, version),
            None => Request::delete("/api/dashboards/uid"),
        };
        let reply = client.call(request.segment(&current.id)).await?;
        if !matches!(reply.status, 404 | 500) || fetch::read(client, &current.id).await?.is_some() {
            Client::accept(reply)?;
        }
        client.tidy_folder(Placed::of(current).uid).await;
        Ok(())
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        meaning::differences(&desired.body, observed)
    }

    fn decides(&self, difference: &Difference) -> bool {
        meaning::decides(difference)
    }

    fn cautions(&self, desired: &Desired, observed: &Observed) -> Vec<String> {
        meaning::cautions(&desired.body, observed)
    }

    async fn settle(
        &self,
        call: &Call,
        _resource: &Resource,
        _desired: &Desired,
        observed: &Observed,
    ) -> Result<Report, Failure> {
        Ok(marks::linking(super::url(call.remote.url(), &observed.id)))
    }

    fn upkeep(&self) -> &dyn Upkeep {
        self
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn tidy(&self, call: &Call) -> Result<(), Failure> {
        folder::tidy(call).await
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        resource.spec["uid"].as_str().map(str::to_owned)
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        convert::from_observed(observed, Placed::of(observed).known_path()?)
            .map(Imported::from)
            .map_err(Failure::invalid)
    }
}
