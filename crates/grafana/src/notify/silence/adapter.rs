//! Silences through Grafana's Alertmanager API.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Page, Report, Write, Written};
use bowline_engine::compare::{self, Difference};
use bowline_engine::http::Request;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits, reason};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::api::{self, API, IDS};
use super::render::{self, END, START};
use crate::client::Client;
use crate::marks::{self, ClusterLabel};
use crate::notify::references::Missing;
use crate::notify::{body_of, config, matchers, tenancy};
use crate::{json, text};

/// How far Grafana's clock may be from ours.
const SKEW: Duration = Duration::from_secs(60);

pub(super) struct Silences {
    pub label: ClusterLabel,
}

fn silences(body: &Value) -> &[Value] {
    json::items(&body["silences"])
}

/// How long the silence has left; nothing if it is over.
fn time_left(desired: &Desired) -> Option<Duration> {
    END.get(&desired.notes).map_or(Some(Duration::MAX), |end| Timestamp::now().duration_until(end).try_into().ok())
}

async fn expire(client: Client<'_>, id: &str) -> Result<(), Failure> {
    config::deleted(client, client.call(Request::delete(API).segment("silence").segment(id).repeatable(false)).await?)
        .await
}

/// Makes the wanted silences, and then ends the others of `current`, so that there is no gap.
async fn replace(call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
    let (client, id, ids) =
        (Client::new(&call.remote), write.id.unwrap_or_default(), IDS.get(&current.notes).unwrap_or_default());
    let mut stored: Vec<_> = ids.iter().map(String::as_str).zip(silences(body_of(current))).collect();
    let left = time_left(write.desired);
    for silence in silences(&write.desired.body).iter().filter(|_| left.is_some()) {
        let replaced =
            stored.iter().position(|(_, it)| it["matchers"] == silence["matchers"]).map(|at| stored.remove(at));
        let body = api::wire(silence, id, write.mark.unwrap_or_default(), replaced);
        let reply = client.call(Request::post(API).segment("silences").json(&body)).await?;
        if let Some(left) = left.filter(|left| reply.status == 400 && *left < SKEW) {
            return Err(Failure::pending("by Grafana's clock the silence is over").after(left));
        }
        Client::accept(reply)?;
    }
    for (id, _) in stored {
        expire(client, id).await?;
    }
    Ok(Written::Id(id.to_owned()))
}

#[async_trait]
impl Adapter for Silences {
    fn traits(&self) -> Traits {
        Traits::new("silence")
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        render::render(resource, inputs, &self.label, Missing::Assume).await
    }

    async fn render_for(&self, _call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        render::render(resource, inputs, &self.label, Missing::Wait).await
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(Client::new(&call.remote).silences(Instant::now()).await?.observe(id))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let all = Client::new(&call.remote).silences(call.since).await?;
        Ok(Page { items: all.ids().filter_map(|id| all.observe(id)).collect(), next: None })
    }

    fn has_expired(&self, desired: &Desired) -> bool {
        time_left(desired).is_none()
    }

    /// Grafana would make a second silence.
    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let id = write.id.unwrap_or_default();
        if self.read(call, id).await?.is_some() {
            return Err(Failure::already_exists(format!("the silence {id} already exists")));
        }
        replace(call, write, &Observed::default()).await
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        replace(call, write, current).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        for id in IDS.get(&current.notes).unwrap_or_default() {
            expire(Client::new(&call.remote), &id).await?;
        }
        Ok(())
    }

    /// Grafana moves a start that has passed to its own present.
    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        let comparable = |body: &Value| {
            let mut all = silences(body).to_vec();
            let has_begun = |it: &&mut Value| {
                render::time(json::text(&it["startsAt"])).is_none_or(|start| start <= Timestamp::now() + SKEW)
            };
            all.iter_mut().filter(has_begun).for_each(|silence| drop(json::take(silence, "startsAt")));
            json!({"silences": all})
        };
        compare::differences(&comparable(&desired.body), &comparable(body_of(observed)))
    }

    fn decides(&self, difference: &Difference) -> bool {
        !difference.path.ends_with(".comment")
    }

    async fn settle(&self, _: &Call, _: &Resource, desired: &Desired, _: &Observed) -> Result<Report, Failure> {
        let left = time_left(desired);
        let mut report =
            Report { recheck: left, reason: left.is_none().then_some(reason::EXPIRED), ..Report::default() };
        report.fields.extend(
            [("startsAt", START), ("endsAt", END)].map(|(field, note)| (field.into(), json!(note.get(&desired.notes)))),
        );
        Ok(report)
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        resource.spec["uid"].as_str().map(str::to_owned)
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    /// A person's silence may cover every namespace, so it is copied and not taken over.
    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let all = silences(body_of(observed));
        let matchers_of = |silence: &Value| matchers::from_triples(&silence["matchers"]);
        let own = all.iter().find(|silence| matchers_of(silence).iter().any(tenancy::is_boundary));
        let silence = own.or(all.first()).unwrap_or(&Value::Null);
        let mut matchers = matchers_of(silence);
        matchers.retain(|matcher| !tenancy::is_boundary(matcher));
        let mut spec = json!({
            "matchers": matchers::to_texts(&matchers),
            "includeNamespaceAlerts": own.is_some() && all.len() > 1,
            "startsAt": Some(&silence["startsAt"]).filter(|_| !api::has_begun(silence)),
            "endsAt": silence["endsAt"],
            "comment": silence["comment"],
            "uid": observed.mark.as_ref().map(|_| &observed.id),
        });
        json::prune(&mut spec);
        text::escape(&mut spec);
        if observed.mark.is_some() {
            return Ok(crate::Converted { title: observed.title.clone(), spec, notes: Vec::new() }.into());
        }
        let note = "this copy covers only its own namespace's alerts; the silence in Grafana stays until it ends";
        Ok(Imported { spec, warnings: vec![note.to_owned()], ..Imported::default() })
    }
}
