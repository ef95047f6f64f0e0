//! References from rules, SLOs and routes to the resources of contact points and mute timings.

use std::borrow::Cow;
use std::collections::HashMap;

use bowline_engine::record::Record;
use bowline_engine::{Failure, Finding, Inputs, Key, KindId, Resource};
use serde_json::{Value, json};

use super::{contact_point, naming, timing};
use crate::json;
use crate::text::Placeholders;

pub(crate) const CONTACT_POINT: &str = "contactPointRef";
/// Each list of references to timings, and the list of names that it adds to.
const TIMINGS: [(&str, &str); 2] =
    [("muteTimingRefs", "muteTimeIntervals"), ("activeTimingRefs", "activeTimeIntervals")];

/// The fields that hold references.
pub(crate) const FIELDS: [&str; 3] = [CONTACT_POINT, TIMINGS[0].0, TIMINGS[1].0];

/// What becomes of a reference to a resource that cannot be found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    /// It is taken to have its default name. For work without a server.
    Assume,
    /// It is waited for.
    Wait,
}

/// Whether `settings` has a reference of its own.
pub(crate) fn has_any(settings: &Value) -> bool {
    FIELDS.iter().any(|field| !settings[field].is_null())
}

/// The resource with names in place of the references in the field `settings` of its spec.
pub(crate) async fn resolved<'a>(
    resource: &'a Resource,
    settings: &str,
    inputs: &Inputs<'_>,
    missing: Missing,
) -> Result<Cow<'a, Resource>, Failure> {
    let mut resolved = Cow::Borrowed(resource);
    if has_any(&resource.spec[settings]) {
        resolve(&mut resolved.to_mut().spec[settings], resource, inputs, missing).await?;
    }
    Ok(resolved)
}

/// Replaces the references in `settings`, and in its nested routes, by names in Grafana.
pub(crate) async fn resolve(
    settings: &mut Value,
    resource: &Resource,
    inputs: &Inputs<'_>,
    missing: Missing,
) -> Result<(), Failure> {
    let key = |reference: &Value| {
        let mut reference = reference.clone();
        Placeholders::of(resource, inputs).fill(&mut reference);
        Key::new(reference["namespace"].as_str().unwrap_or(resource.namespace()), json::text(&reference["name"]))
    };
    let mut names = HashMap::new();
    substitute(&mut settings.clone(), &mut |kind, reference| {
        names.insert((kind, key(reference)), Value::Null);
        Value::Null
    });
    // In order, so that the same missing resource is named each time.
    let mut wanted: Vec<_> = names.iter_mut().collect();
    wanted.sort_by_key(|((kind, key), _)| (kind.name().to_owned(), key.clone()));
    for ((kind, key), name) in wanted {
        *name = name_of(kind, key, inputs, missing).await?.into();
        crate::text::escape(name);
    }
    substitute(settings, &mut |kind, reference| names.get(&(kind, key(reference))).cloned().unwrap_or_default());
    Ok(())
}

fn substitute(settings: &mut Value, name_of: &mut dyn FnMut(KindId, &Value) -> Value) {
    if let reference @ Value::Object(_) = json::take(settings, CONTACT_POINT) {
        json::set(settings, "receiver", name_of(contact_point::id(), &reference));
    }
    for (references, names) in TIMINGS {
        if let Value::Array(references) = json::take(settings, references) {
            let mut all = json::items(&settings[names]).to_vec();
            all.extend(references.iter().map(|reference| name_of(timing::id(), reference)));
            json::set(settings, names, all);
        }
    }
    let nested = settings.get_mut("routes").and_then(Value::as_array_mut);
    nested.into_iter().flatten().for_each(|route| substitute(route, name_of));
}

async fn name_of(kind: &KindId, key: &Key, inputs: &Inputs<'_>, missing: Missing) -> Result<String, Failure> {
    let here = Placeholders { cluster: &inputs.identity().cluster_id, namespace: &key.namespace };
    let planned = |found: Option<&Resource>| {
        found.map_or_else(|| naming::or_default(None, here, &key.name), |found| naming::of(found, here))
    };
    id_of(kind, key, inputs, missing, planned).await
}

/// The id of the object that a resource holds. Its spec does not count, as it may ask for someone
/// else's. `planned` gives the id for a manifest that has not been applied.
pub(super) async fn id_of(
    kind: &KindId,
    key: &Key,
    inputs: &Inputs<'_>,
    missing: Missing,
    planned: impl Fn(Option<&Resource>) -> String,
) -> Result<String, Failure> {
    let (found, kind) = (inputs.object(kind, key).await?, kind.name());
    let held = found.as_ref().and_then(|found| Record::of(&found.status)).filter(Record::is_held);
    match (held, found.as_deref()) {
        (Some(record), _) => Ok(record.id),
        (None, found) if missing == Missing::Assume || found.is_some_and(|found| found.metadata.uid.is_none()) => {
            Ok(planned(found))
        }
        (None, Some(_)) => {
            Err(Failure::waiting(format!("{kind} {key} is not in Grafana yet; if that lasts, see its status")))
        }
        (None, None) => {
            Err(Failure::waiting(format!("{kind} {key} does not exist; create it or change the reference")))
        }
    }
}

/// Refuses `settings` with two contact points, or with none if it `needs` one.
pub(crate) fn check(path: &str, settings: &Value, needs: bool) -> Option<Finding> {
    let message = match (settings["receiver"].is_null(), settings[CONTACT_POINT].is_null()) {
        (false, false) => "does not go with contactPointRef; remove one of them",
        (true, true) if needs => "is required; name a contact point here or in contactPointRef",
        _ => return None,
    };
    Some(Finding::error(format!("{path}.receiver"), message))
}

/// The schemas of the fields. A cluster-scoped resource names the namespace too.
pub(crate) fn schema(namespaced: bool) -> Value {
    let reference = |description: &str| {
        let name =
            |description| json!({"type": "string", "minLength": 1, "maxLength": 253, "description": description});
        let mut properties = json!({"name": name("The resource's name.")});
        if !namespaced {
            json::set(&mut properties, "namespace", name("The resource's namespace."));
        }
        let required: Vec<_> = json::fields(&mut properties).keys().cloned().collect();
        json!({"type": "object", "description": description, "required": required, "properties": properties})
    };
    let timings = |description: &str| json!({"type": "array", "maxItems": 32, "description": description, "items": reference("A GrafanaMuteTiming.")});
    json!({
        CONTACT_POINT: reference("The GrafanaContactPoint to notify."),
        TIMINGS[0].0: timings("GrafanaMuteTimings in which nothing is sent."),
        TIMINGS[1].0: timings("GrafanaMuteTimings outside which nothing is sent."),
    })
}
