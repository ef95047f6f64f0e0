//! Contact points through Grafana's provisioning API, one integration at a time.

use std::collections::BTreeMap;

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Page, Report, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::Request;
use bowline_engine::resource::slug;
use bowline_engine::status::Condition;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits};
use serde_json::{Value, json};

use super::integrations::{self, uid};
use super::{render, secrets};
use crate::client::Client;
use crate::notify::users::Named;
use crate::notify::{body_of, config, naming};
use crate::{json, marks};

const CONTACT_POINTS: &str = "/api/v1/provisioning/contact-points";
/// The condition that is true while the contact point has an integration that is not the resource's.
const SHARED: &str = "ForeignIntegrations";

pub(super) struct ContactPoints;

/// The integrations by name. A failure reaches every resource, and only its own secrets can be taken
/// out of a message, so the server is not quoted.
async fn fetch(call: &Call, request: Request) -> Result<BTreeMap<String, Vec<Value>>, Failure> {
    let reply = Client::new(&call.remote).call(request).await?;
    if !reply.is_success() {
        return Err(reply.failure(""));
    }
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for integration in reply.json::<Option<Vec<Value>>>()?.into_iter().flatten().filter(|each| each["name"].is_string())
    {
        by_name.entry(json::text(&integration["name"]).to_owned()).or_default().push(integration);
    }
    Ok(by_name)
}

/// Adds an integration, or replaces the one whose uid is `replaced`.
async fn send(
    client: Client<'_>,
    write: Write<'_>,
    integration: &Value,
    replaced: Option<&str>,
) -> Result<(), Failure> {
    let mut body = integration.clone();
    json::set(&mut body, "name", write.id);
    json::set(&mut body, "uid", replaced.unwrap_or(uid(integration)));
    if let Some(mark) = write.mark {
        json::set(json::fields(&mut body).entry("settings").or_insert(Value::Null), integrations::MARK, mark);
    }
    let request =
        replaced.map_or_else(|| Request::post(CONTACT_POINTS), |uid| Request::put(CONTACT_POINTS).segment(uid));
    let reply = client.configure(request.json(&body)).await?;
    if config::says(&reply, "uidInUse") {
        let message = format!("the uid {:?} is that of another integration; remove it from the spec", uid(integration));
        return Err(Failure::already_exists(message));
    }
    Client::accept(reply).map(drop)
}

async fn remove(client: Client<'_>, integration: &Value) -> Result<(), Failure> {
    config::deleted(client, client.configure(Request::delete(CONTACT_POINTS).segment(uid(integration))).await?).await
}

#[async_trait]
impl Adapter for ContactPoints {
    fn traits(&self) -> Traits {
        Traits { workers: 4, ..Traits::new("contact point") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        render::render(resource, inputs).await
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        let mut all = fetch(call, Request::get(CONTACT_POINTS).query("name", id)).await?;
        Ok(all.remove(id).map(|all| integrations::observe(id, all)))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let all = fetch(call, Request::get(CONTACT_POINTS)).await?;
        Ok(Page { items: all.into_iter().map(|(name, all)| integrations::observe(&name, all)).collect(), next: None })
    }

    /// Grafana would add ours to a contact point of that name without a word.
    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let name = write.id.unwrap_or_default();
        if self.read(call, name).await?.is_some() {
            return Err(Failure::already_exists(format!("a contact point called {name:?} already exists")));
        }
        for integration in json::items(&write.desired.body["integrations"]) {
            send(Client::new(&call.remote), write, integration, None).await?;
        }
        Ok(Written::Id(name.to_owned()))
    }

    /// Adds before it removes, so that the contact point is never empty.
    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        let (client, foreign) = (Client::new(&call.remote), integrations::foreign(current));
        let plan = integrations::plan(&write.desired.body, current);
        for (wanted, stored) in plan.pairs {
            let named = Some(uid(wanted)).filter(|named| foreign.iter().any(|uid| uid == named));
            send(client, write, wanted, stored.map(uid).or(named)).await?;
        }
        for integration in plan.surplus {
            remove(client, integration).await?;
        }
        Ok(Written::Id(current.id.clone()))
    }

    /// Grafana guards only the last integration, and would let the others go while it is in use.
    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let (client, ours) = (Client::new(&call.remote), integrations::ours(current));
        if !ours.is_empty() && integrations::foreign(current).is_empty() {
            client.require_unused(Named::ContactPoint(&current.id)).await?;
        }
        for integration in ours {
            remove(client, integration).await?;
        }
        Ok(())
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        integrations::differences(&desired.body, observed)
    }

    fn decides(&self, difference: &Difference) -> bool {
        integrations::decides(difference)
    }

    async fn settle(&self, _: &Call, _: &Resource, _: &Desired, observed: &Observed) -> Result<Report, Failure> {
        let foreign = integrations::foreign(observed).join(", ");
        let message =
            format!("It also has integrations that are not this resource's, which are left alone: {foreign}.");
        Ok(match foreign.as_str() {
            "" => Report { cleared: vec![SHARED], ..Report::default() },
            _ => Report {
                conditions: vec![Condition::new(SHARED, true, "AddedInGrafana", message)],
                ..Report::default()
            },
        })
    }

    fn redact(&self, body: &mut Value) {
        let all = body.get_mut("integrations").and_then(Value::as_array_mut).into_iter().flatten();
        all.filter_map(|integration| integration.get_mut("settings")).for_each(secrets::redact);
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        naming::stated(resource)
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let (secret, mut keys) = (slug(&format!("contact point {}", observed.id)), Vec::new());
        let mut all = json::items(&body_of(observed)["integrations"]).to_vec();
        for (index, integration) in all.iter_mut().enumerate() {
            let (mut settings, mut values_from) = (json::take(integration, "settings"), Vec::new());
            for path in Vec::from_iter(secrets::hidden(&settings).into_iter().map(|(path, _)| path)) {
                let key = slug(&format!("{} {} {path}", json::text(&integration["type"]), index + 1));
                values_from.push(
                    json!({"path": path.to_string(), "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}),
                );
                settings.pointer_mut(&path.pointer()).into_iter().for_each(|value| *value = "".into());
                keys.push(key);
            }
            json::take(&mut settings, secrets::LIST);
            json::fields(&mut settings).retain(|_, value| value != "");
            json::set(integration, "settings", settings);
            json::set(integration, "valuesFrom", values_from);
            json::prune(integration);
        }
        let supply =
            (!keys.is_empty()).then(|| format!("create the Secret {secret:?} with the keys {}", keys.join(", ")));
        Ok(naming::imported(&observed.id, json!({"integrations": all}), supply.into_iter().collect()))
    }
}
