//! SLOs through Grafana Cloud's SLO app, which answers at once and does the work later.

use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::adapter::Compat;
use bowline_engine::adapter::{Imported, Note, Page, Report, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::Request;
use bowline_engine::status::Condition;
use bowline_engine::upkeep::Upkeep;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits};
use serde_json::Value;

use super::{api, burn_routes, convert, meaning, render};
use crate::client::{Client, error_of};
use crate::folder::{self, Placed};
use crate::json;
use crate::marks::{self, ClusterLabel};
use crate::notes;
use crate::notify::references::{self, Missing};
use crate::notify::tenancy;
use crate::scope::{self, Scope};
use crate::text::Placeholders;

const SLOS: &str = "/api/plugins/grafana-slo-app/resources/v1/slo";
/// Why the burn alerts do not go where the spec says yet.
const UNROUTED: Note<String> = Note::new("unrouted");

impl Client<'_> {
    /// Every SLO as the app gives it, or `None` if this Grafana has no SLO app.
    pub async fn slos(&self) -> Result<Option<Vec<Value>>, Failure> {
        let reply = self.call(Request::get(SLOS)).await?;
        if reply.status == 404 && error_of(&reply).is_object() {
            return self.confirm_grafana().await.map(|()| None);
        }
        let mut answer: Value = Self::accept(reply)?.json()?;
        match answer.get_mut("slos").map(Value::take) {
            Some(Value::Array(slos)) => Ok(Some(slos)),
            Some(Value::Null) => Ok(Some(Vec::new())),
            _ => Err(Failure::backend(format!(
                "GET {SLOS} did not answer with SLOs; check that the endpoint is Grafana"
            ))),
        }
    }
}

pub(super) struct Slos {
    pub label: ClusterLabel,
    /// The scope of SLOs that state none.
    pub scope: Scope,
}

impl Slos {
    /// The body to write, with the cluster label under the name that this SLO uses.
    fn body(&self, desired: &Desired, current: Option<&Observed>) -> Value {
        let current = current.and_then(|current| current.body.as_ref()).unwrap_or(&Value::Null);
        self.label.apply(desired, &current["labels"])
    }

    fn observe(&self, call: &Call, slo: Value) -> Option<Observed> {
        let mut slo = api::observe(slo)?;
        self.label.note(&mut slo.notes, &slo.body.as_ref()?["labels"], &call.identity);
        Some(slo)
    }

    async fn fetch(client: Client<'_>, uuid: &str) -> Result<Option<Value>, Failure> {
        let reply = client.call(Request::get(SLOS).segment(uuid)).await?;
        if reply.status != 404 {
            return Client::accept(reply)?.json().map(Some);
        }
        // A Grafana without the app gives 404 too, which the list tells apart.
        let slos = client.slos().await?.ok_or_else(|| Failure::waiting("this Grafana has no SLO app, which comes with Grafana Cloud; enable it, or use a connection to a stack that has it"))?;
        Ok(slos.into_iter().find(|slo| slo["uuid"] == uuid))
    }
}

#[async_trait]
impl Adapter for Slos {
    fn traits(&self) -> Traits {
        Traits { confirm_delete: true, workers: 4, ..Traits::new("SLO") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        // The references are the routes' to follow. Looking them up lets `validate` check them.
        for burn in &crate::alerts::BURNS {
            references::resolve(&mut resource.spec["alerting"][burn.field].clone(), resource, inputs, Missing::Assume)
                .await?;
        }
        render::render(resource, Placeholders::of(resource, inputs), &self.label, &self.scope)
    }

    async fn render_for(&self, _call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let mut desired = render::render(resource, Placeholders::of(resource, inputs), &self.label, &self.scope)?;
        // The SLO's own labels would go onto its recorded series too.
        tenancy::label(&mut desired, "/alerting", resource, inputs).await;
        UNROUTED.set(&mut desired.notes, burn_routes::shortfall(resource, inputs).await?);
        Ok(desired)
    }

    fn warning_if_shared(&self, desired: &Desired) -> Option<Condition> {
        Some(scope::warning(desired))
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        let client = Client::new(&call.remote);
        let Some(slo) = Self::fetch(client, id).await? else {
            return Ok(None);
        };
        let wrong = || {
            Failure::backend(format!(
                "GET {SLOS}/{id} did not answer with that SLO; check that the endpoint is Grafana"
            ))
        };
        let mut slo = self.observe(call, slo).filter(|slo| slo.id == id).ok_or_else(wrong)?;
        if let Some(path) = client.folder_text(Placed::of(&slo).uid).await? {
            notes::FOLDER_PATH.set(&mut slo.notes, path);
        }
        Ok(Some(slo))
    }

    /// Without the app the list is empty, so that a sweep or an import of a self-hosted Grafana
    /// goes on. Nothing is concluded from that: every read fails.
    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let slos = Client::new(&call.remote).slos().await?.unwrap_or_default();
        Ok(Page {
            items: slos.into_iter().filter_map(|slo| self.observe(call, slo)).map(Observed::summarised).collect(),
            next: None,
        })
    }

    async fn supports(&self, call: &Call, desired: &Desired) -> Result<(), Failure> {
        Client::new(&call.remote).require(folder::feature(&desired.body).as_slice()).await
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let client = Client::new(&call.remote);
        let (uuid, body) = (write.id.unwrap_or_default(), self.body(write.desired, None));
        let taken = || Failure::already_exists(format!("an SLO with the uuid {uuid:?} already exists"));
        // The app does not promise to refuse a uuid that is taken; it might overwrite.
        if Self::fetch(client, uuid).await?.is_some() {
            return Err(taken());
        }
        let post = |folder: &str| Request::post(SLOS).json(&api::wire(&body, uuid, folder, write.mark));
        let (_, reply) = client.write_into(json::text(&body["folder"]), Placed::default(), &post).await?;
        if matches!(reply.status, 400 | 409 | 500) && Self::fetch(client, uuid).await?.is_some() {
            return Err(taken());
        }
        Client::accept(reply).map(|_| Written::Id(uuid.to_owned()))
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        let body = self.body(write.desired, Some(current));
        let put = |folder: &str| {
            Request::put(SLOS).segment(&current.id).json(&api::wire(&body, &current.id, folder, write.mark))
        };
        let (_, reply) =
            Client::new(&call.remote).write_into(json::text(&body["folder"]), Placed::of(current), &put).await?;
        Client::accept(reply).map(|_| Written::Id(current.id.clone()))
    }

    async fn restamp(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        let slo =
            api::wire(current.body.as_ref().unwrap_or(&Value::Null), &current.id, Placed::of(current).uid, Some(mark));
        Client::accept(Client::new(&call.remote).call(Request::put(SLOS).segment(&current.id).json(&slo)).await?)
            .map(drop)
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let client = Client::new(&call.remote);
        let reply = client.call(Request::delete(SLOS).segment(&current.id)).await?;
        if reply.status != 404 || Self::fetch(client, &current.id).await?.is_some() {
            Client::accept(reply)?;
        }
        // The folder empties only once the app is done. If that takes long, the sweep removes it.
        let folder = Placed::of(current).uid;
        if folder::may_be_ours(folder) {
            for wait in [0, 250, 750, 2000] {
                tokio::time::sleep(Duration::from_millis(wait)).await;
                if matches!(Self::fetch(client, &current.id).await, Ok(None)) {
                    client.tidy_folder(folder).await;
                    break;
                }
            }
        }
        Ok(())
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        let stored = observed.body.clone().unwrap_or_default();
        meaning::differences(self.body(desired, Some(observed)), stored, Placed::of(observed))
    }

    fn decides(&self, difference: &Difference) -> bool {
        meaning::decides(difference)
    }

    fn cautions(&self, desired: &Desired, observed: &Observed) -> Vec<String> {
        let (body, current) = (self.body(desired, Some(observed)), observed.body.as_ref().unwrap_or(&Value::Null));
        meaning::relabelling(current, &body["labels"]).map(|change| format!("this {change}")).into_iter().collect()
    }

    async fn settle(
        &self,
        call: &Call,
        _resource: &Resource,
        desired: &Desired,
        observed: &Observed,
    ) -> Result<Report, Failure> {
        if let Some(why) = UNROUTED.text(&desired.notes) {
            return Err(Failure::waiting(why));
        }
        let mut report = marks::linking(super::url(call.remote.url(), &observed.id));
        ClusterLabel::remember(&observed.notes, &mut report);
        tenancy::remember(desired, &mut report);
        Ok(report)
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

    async fn import(&self, call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let mut body = observed.body.clone().unwrap_or_default();
        let relabelling = meaning::relabelling(&body, &self.label.adopted(&body["labels"], &call.identity.cluster_id));
        self.label.strip(&mut body);
        body.pointer_mut("/alerting/labels").map(|labels| json::take(labels, crate::alerts::NAMESPACE_LABEL));
        let mut converted =
            convert::from_body(body, &observed.id, Placed::of(observed).known_path()?).map_err(Failure::invalid)?;
        converted.notes.extend(relabelling.map(|change| format!("adopting the SLO {change}")));
        Ok(converted.into())
    }
}
