//! Mute timings through Grafana's provisioning API.

use std::collections::HashMap;

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Page, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::Request;
use bowline_engine::{Adapter, Call, Desired, Failure, Id, Inputs, Observed, Resource, Traits};
use serde_json::{Value, json};

use super::interval::{Interval, Spelling};
use super::mark;
use crate::client::Client;
use crate::notify::users::Named;
use crate::notify::{body_of, config, naming};
use crate::text::{self, Placeholders};
use crate::{json, marks, notes};

const TIMINGS: &str = "/api/v1/provisioning/mute-timings";
const INTERVALS: &str = "time_intervals";

fn observe(timing: &Value) -> Option<Observed> {
    let name = timing["name"].as_str()?.to_owned();
    let (marks, own): (Vec<_>, Vec<_>) =
        json::items(&timing[INTERVALS]).iter().partition(|interval| mark::of_interval(interval).is_some());
    let spelt = |value: &Value| {
        Interval::read(value, Spelling::Api).map_or_else(|_| value.clone(), |it| it.write(Spelling::Api))
    };
    let mut noted = Value::Null;
    notes::RESOURCE_VERSION.set(&mut noted, timing["version"].as_str().map(String::from));
    Some(Observed {
        id: name.clone(),
        title: name,
        mark: marks.into_iter().find_map(mark::of_interval),
        body: Some(json!({INTERVALS: Vec::from_iter(own.into_iter().map(spelt))})),
        origin: config::origin(&timing["provenance"]),
        notes: noted,
        ..Observed::default()
    })
}

fn wire(write: Write<'_>, version: Option<&str>) -> Value {
    let mut intervals = json::items(&write.desired.body[INTERVALS]).to_vec();
    intervals.extend(write.mark.map(mark::to_interval));
    json!({"name": write.id, INTERVALS: intervals, "version": version.unwrap_or_default()})
}

/// Every timing's intervals, as far as they can be read.
pub(in crate::notify) async fn intervals_by_name(
    client: Client<'_>,
) -> Result<HashMap<String, Vec<Interval>>, Failure> {
    let read = |timing: &Value| {
        let intervals = json::items(&timing[INTERVALS]).iter().filter_map(|it| Interval::read(it, Spelling::Api).ok());
        (json::text(&timing["name"]).to_owned(), intervals.collect())
    };
    Ok(client.items(Request::get(TIMINGS)).await?.iter().map(read).collect())
}

pub(super) struct Timings;

#[async_trait]
impl Adapter for Timings {
    fn traits(&self) -> Traits {
        Traits { workers: 4, ..Traits::new("mute timing") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let here = Placeholders::of(resource, inputs);
        let (intervals, found) = super::intervals(resource, here);
        text::refuse(found)?;
        let body = json!({INTERVALS: Vec::from_iter(intervals.iter().map(|interval| interval.write(Spelling::Api)))});
        Ok(Desired { id: Id::Pinned(naming::of(resource, here)), body, ..Desired::default() })
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(Client::new(&call.remote).named(TIMINGS, id).await?.as_ref().and_then(observe))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let timings = Client::new(&call.remote).items(Request::get(TIMINGS)).await?;
        Ok(Page { items: timings.iter().filter_map(observe).collect(), next: None })
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let name = write.id.unwrap_or_default();
        let reply = Client::new(&call.remote).configure(Request::post(TIMINGS).json(&wire(write, None))).await?;
        // Not every release gives the refusal an id.
        if reply.status == 400 && self.read(call, name).await?.is_some() {
            return Err(Failure::already_exists(format!("a mute timing called {name:?} already exists")));
        }
        Client::accept(reply).map(|_| Written::Id(name.to_owned()))
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        let body = wire(write, notes::RESOURCE_VERSION.text(&current.notes));
        let reply = Client::new(&call.remote).configure(Request::put(TIMINGS).segment(&current.id).json(&body)).await?;
        Client::accept(reply).map(|_| Written::Id(current.id.clone()))
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let client = Client::new(&call.remote);
        client.require_unused(Named::Timing(&current.id)).await?;
        config::deleted(client, client.configure(config::delete(TIMINGS, current)).await?).await
    }

    fn decides(&self, _difference: &Difference) -> bool {
        true
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        naming::stated(resource)
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let convert = |value| match Interval::read(value, Spelling::Api) {
            Ok(interval) => Ok(interval.write(Spelling::Spec)),
            Err(problem) => Err(Failure::invalid(format!("{}: {}", problem.field, problem.message))),
        };
        let intervals =
            json::items(&body_of(observed)[INTERVALS]).iter().map(convert).collect::<Result<Vec<_>, _>>()?;
        if intervals.is_empty() {
            return Err(Failure::invalid("it has no interval, and so never holds; give it one or delete it"));
        }
        Ok(naming::imported(&observed.id, json!({"timeIntervals": intervals}), Vec::new()))
    }
}
