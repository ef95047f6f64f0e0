//! Custom roles, which need a licence.

use std::collections::BTreeSet;

use async_trait::async_trait;
use bowline_engine::adapter::Origin;
use bowline_engine::{Call, Failure, Finding};
use serde_json::{Value, json};

use super::{Facts, Object, Sending, items, list_summaries, remove, retain_described, text};
use crate::api::{self, Rows};
use crate::schemas::access::role;
use crate::shape::Shape;

pub struct Role;

#[async_trait]
impl Object for Role {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "Role",
            plural: "roles",
            noun: "role",
            description: "A custom role in SigNoz. Needs a SigNoz licence.",
            shape: role,
            route: "/api/v1/roles",
            // Not known of the grants, and a grant that goes unseen is worse than a read.
            stamps_every_change: false,
            ..Facts::USUAL
        }
    }

    fn check(&self, body: &Value) -> Vec<Finding> {
        let wrong =
            |name: &&str| name.starts_with("signoz") || !name.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let message = "must be lower-case letters and dashes, and not begin with signoz";
        text(&body["name"]).filter(wrong).map(|_| Finding::lint("name", message)).into_iter().collect()
    }

    fn origin(&self, row: &Value) -> Origin {
        if row["type"] == "managed" { Origin::Protected("SigNoz".to_owned()) } else { Origin::Unknown }
    }

    fn align(&self, shape: &Shape, desired: &mut Value, observed: &mut Value) {
        retain_described(shape, desired);
        if grants(desired) == grants(observed) {
            remove(desired, "transactionGroups");
            remove(observed, "transactionGroups");
        }
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Rows, Failure> {
        list_summaries(call, self.facts().route).await
    }

    async fn update(&self, call: &Call, id: &str, Sending { body, .. }: Sending<'_>) -> Result<(), Failure> {
        // Unlike a create, an update needs both even when they are empty.
        let update = json!({
            "description": body["description"].as_str().unwrap_or_default(),
            "transactionGroups": items(&body["transactionGroups"]),
        });
        api::put(call, self.facts().route, id, &update).await
    }
}

/// What a role allows, however that is ordered and grouped.
fn grants(role: &Value) -> BTreeSet<[String; 4]> {
    let mut grants = BTreeSet::new();
    for group in items(&role["transactionGroups"]) {
        let objects = &group["objectGroup"];
        let word = |value: &Value| value.as_str().unwrap_or_default().to_lowercase();
        let [relation, class, kind] =
            [&group["relation"], &objects["resource"]["type"], &objects["resource"]["kind"]].map(word);
        for selector in items(&objects["selectors"]).iter().filter_map(Value::as_str) {
            let selector = if class == "telemetryresource" { telemetry_selector(selector) } else { selector.into() };
            grants.insert([relation.clone(), class.clone(), kind.clone(), selector]);
        }
    }
    grants
}

/// `<query type>/<key>/<value>` as SigNoz stores it: a bare type gains `/*`, and the key loses its
/// context and its data type.
fn telemetry_selector(given: &str) -> String {
    match given.splitn(3, '/').collect::<Vec<_>>()[..] {
        [query_type] if query_type != "*" => format!("{query_type}/*"),
        [query_type, key, value] => {
            let key = key.strip_prefix("resource.").unwrap_or(key);
            format!("{query_type}/{}/{value}", key.rsplit_once(':').map_or(key, |(name, _)| name))
        }
        _ => given.to_owned(),
    }
}
