//! From a spec to the body of a contact point, and what is wrong with the spec.

use std::collections::{HashMap, HashSet};

use bowline_engine::values::Reference;
use bowline_engine::{Desired, Failure, Finding, Id, Inputs, Resource};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{integrations, secrets};
use crate::notify::naming;
use crate::text::{self, Placeholders};
use crate::{json, schema};

/// Where Grafana sends notifications. `${bowline.cluster}` and `${bowline.namespace}` are filled in
/// wherever they stand in its text.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Spec {
    /// The ways to reach someone. Each gets every notification.
    #[schemars(length(min = 1, max = 32))]
    integrations: Vec<Integration>,
}

/// One way to reach someone.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Integration {
    /// Grafana's name for it, such as `pagerduty`, `slack`, `webhook` or `email`.
    #[serde(rename = "type")]
    #[schemars(length(min = 1, max = 64))]
    kind: String,

    /// Its settings, as Grafana's API has them. Put credentials in `valuesFrom`.
    #[serde(default)]
    #[schemars(schema_with = "schema::any_object")]
    settings: Map<String, Value>,

    /// Sends nothing when an alert resolves.
    #[serde(default)]
    disable_resolve_message: bool,

    /// Its uid in Grafana, to take over one that exists. By default it derives from the name.
    #[serde(default)]
    #[schemars(length(min = 1, max = 128), pattern(schema::UID_PATTERN))]
    uid: Option<String>,
}

fn place(index: usize) -> String {
    format!("spec.integrations[{index}]")
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    [findings(resource, Placeholders::sample(resource)), text::misspelt("spec", &resource.spec)].concat()
}

fn findings(resource: &Resource, here: Placeholders<'_>) -> Vec<Finding> {
    let spec: Spec = match here.spec(resource) {
        Ok(spec) => spec,
        Err(finding) => return vec![finding],
    };
    let (mut found, mut uids) = (Vec::from_iter(naming::check(resource, here)), HashSet::new());
    for (index, Integration { settings, uid, .. }) in spec.integrations.into_iter().enumerate() {
        let (at, mut settings) = (place(index), Value::Object(settings));
        found.extend(
            schema::check_uid(uid.as_deref()).map(|finding| Finding::error(format!("{at}.uid"), finding.message)),
        );
        if uid.is_some_and(|uid| !uids.insert(uid)) {
            found.push(Finding::error(format!("{at}.uid"), "an earlier integration has it too; change one"));
        }
        for (path, _) in secrets::leaves(&settings).into_iter().filter(|(_, value)| *value == secrets::REDACTED) {
            let message = "is what Grafana shows in place of a secret; supply the real value with valuesFrom";
            found.push(Finding::error(format!("{at}.settings.{path}"), message));
        }
        for path in secrets::inline_credentials(&settings) {
            let message = "looks like a credential, which anyone who reads this manifest then has; move it to a Secret and use valuesFrom";
            found.push(Finding::warning(format!("{at}.settings.{path}"), message));
        }
        match Reference::all(&at, &resource.spec["integrations"][index]) {
            Err(finding) => found.push(finding),
            Ok(references) => found.extend(references.iter().filter_map(|reference| {
                let problem = reference.path.place(&mut settings, "".into()).err()?;
                Some(Finding::error(format!("{}.path", reference.at), problem))
            })),
        }
    }
    found
}

pub(super) async fn render(resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
    let here = Placeholders::of(resource, inputs);
    text::refuse(findings(resource, here))?;
    let (filled, name) = (here.resource(resource), naming::of(resource, here));
    let (mut all, mut hidden, mut counts) = (Vec::new(), Vec::new(), HashMap::<String, usize>::new());
    for (index, integration) in filled.spec_as::<Spec>()?.integrations.into_iter().enumerate() {
        let mut settings = Value::Object(integration.settings);
        json::take(&mut settings, integrations::MARK);
        let mut from_secrets = Vec::new();
        for reference in Reference::all(&place(index), &filled.spec["integrations"][index]).map_err(text::invalid)? {
            let value = reference.fetch(inputs).await?;
            reference.path.place(&mut settings, value.into()).map_err(Failure::invalid)?;
            from_secrets.extend(reference.secret.then_some(reference.path));
        }
        secrets::note(&mut settings, &from_secrets);
        hidden.extend(secrets::values(&settings));
        let count = counts.entry(integration.kind.clone()).and_modify(|count| *count += 1).or_default();
        let uid = integration.uid.unwrap_or_else(|| integrations::derive_uid(&name, &integration.kind, *count));
        let (kind, quiet) = (integration.kind, integration.disable_resolve_message);
        all.push(json!({"uid": uid, "type": kind, "settings": settings, "disableResolveMessage": quiet}));
    }
    Ok(Desired { id: Id::Pinned(name), body: json!({"integrations": all}), secrets: hidden, ..Desired::default() })
}
