//! What the API server refuses of a typed template, with no operator running.

use std::collections::BTreeSet;

use bowline_testbed::cluster::documents;
use bowline_testbed::signoz::Kind;
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::{repository, wait};
use serde_json::{Value, json};

use crate::support;

#[tokio::test]
async fn a_wrong_type_or_a_missing_field_fails_at_apply() {
    let sandbox = support::sandbox(&["signoz"]).await;
    let query = "/condition/compositeQuery/queries/0";
    let cases: [(Kind, &str, &str, Value, &str); 8] = [
        (Kind::Dashboard, "/spec", "layouts", json!({}), "layouts"),
        (Kind::Rule, query, "spec", json!({"name": "A"}), "builder_query needs spec.signal"),
        (Kind::Rule, "/evaluation/spec", "evalWindow", json!("1d"), "evalWindow"),
        (Kind::PlannedMaintenance, "/schedule", "startTime", json!("tomorrow"), "date-time"),
        (Kind::NotificationChannel, "/config", "spec", json!({}), "webhook needs spec.url"),
        (Kind::AuthDomain, "/config", "kind", json!("saml"), "saml needs spec.entityId"),
        (Kind::Role, "", "transactionGroups", json!([{"relation": "read"}]), "objectGroup"),
        (Kind::ServiceAccount, "", "name", json!(5), "string"),
    ];
    for (kind, parent, field, value, expected) in cases {
        let mut body = samples::body(kind, "sample", "first");
        body.pointer_mut(parent).unwrap()[field] = value;
        let refusal =
            sandbox.try_apply_value(&samples::manifest(kind, "sample", Form::Typed, &body)).await.unwrap_err();
        assert!(refusal.message.contains(expected), "{kind:?} {field}: {refusal}");
    }

    let window = samples::manifest(
        Kind::PlannedMaintenance,
        "w",
        Form::Typed,
        &samples::body(Kind::PlannedMaintenance, "w", ""),
    );
    let both = json!({"spec": window["spec"]["objectTemplate"]["spec"], "jsonSpec": "{}"});
    for (field, value) in [("objectTemplate", both), ("objectTemplate", json!({})), ("ruleRefs", json!([]))] {
        let mut manifest = window.clone();
        manifest["spec"][field] = value;
        assert!(sandbox.try_apply_value(&manifest).await.unwrap_err().message.contains(field));
    }
}

#[tokio::test]
async fn kubectl_explains_the_known_settings_of_a_plugin() {
    let sandbox = support::sandbox(&["signoz"]).await;
    let field = "savedviews.spec.objectTemplate.spec.spec.queries.spec.aggregations.reduceTo";
    let explain = async || {
        let output = sandbox.tool("kubectl", &["explain", "--api-version", samples::API_VERSION, field]).await;
        output.success().map_err(|error| error.to_string())
    };
    let text = wait::eventually("the schema to be published", explain).await;
    assert!(text.contains("Known values: `last`"), "{text}");
}

/// Notes each field and word of `theirs`, a schema in SigNoz's `components`, that `ours` lacks.
fn gaps(components: &Value, theirs: &Value, ours: &Value, path: &str, found: &mut BTreeSet<String>) {
    if let Some(name) = theirs["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()) {
        return gaps(components, &components[name], ours, path, found);
    }
    if ours.is_null() {
        found.insert(path.to_owned());
        return;
    }
    for branch in theirs["oneOf"].as_array().into_iter().flatten().filter(|_| ours["properties"].is_object()) {
        gaps(components, branch, ours, path, found);
    }
    for (name, field) in theirs["properties"].as_object().into_iter().flatten() {
        gaps(components, field, &ours["properties"][name], &format!("{path}.{name}"), found);
    }
    for part in ["items", "additionalProperties"].into_iter().filter(|part| theirs[part].is_object()) {
        gaps(components, &theirs[part], &ours[part], path, found);
    }
    let known = ours["description"].as_str().and_then(|text| text.split_once("Known values: "));
    if let Some((theirs, (_, known))) = theirs["enum"].as_array().zip(known) {
        let is_known =
            |word: &str| word.is_empty() || known.to_lowercase().contains(&format!("`{}`", word.to_lowercase()));
        let unknown = theirs.iter().filter(|word| !word.as_str().is_some_and(is_known));
        found.extend(unknown.map(|word| format!("{path}={word}")));
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_typed_form_knows_every_field_and_word_that_signoz_publishes() {
    let file = repository::corpus("specs/signoz-openapi.yml");
    let text = std::fs::read_to_string(file).unwrap();
    // The routes are most of the file, and are not needed.
    let published = documents(text.split("\npaths:").next().unwrap()).remove(0);
    let components = &published["components"]["schemas"];
    let crds = documents(&support::sandbox(&["signoz"]).await.crds("signoz").await);
    let mut found = BTreeSet::new();
    for (kind, body) in [
        ("Dashboard", "DashboardtypesPostableDashboardV2"),
        ("SavedView", "SavedviewtypesPostableSavedView"),
        ("Rule", "RuletypesPostableRule"),
        ("RoutePolicy", "AlertmanagertypesPostableRoutePolicy"),
        ("PlannedMaintenance", "AlertmanagertypesPostablePlannedMaintenance"),
        ("Role", "AuthtypesPostableRole"),
        ("User", "AuthtypesPostableUser"),
        ("ServiceAccount", "ServiceaccounttypesPostableServiceAccount"),
        ("AuthDomain", "AuthtypesPostableAuthDomain"),
    ] {
        let crd = crds.iter().find(|crd| crd["spec"]["names"]["kind"] == kind).unwrap();
        let typed = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/objectTemplate/properties/spec";
        assert!(components[body].is_object());
        gaps(components, &components[body], crd.pointer(typed).unwrap(), kind, &mut found);
    }
    // These words are published because their type is shared, and SigNoz refuses them here.
    let states = ["disabled", "inactive", "pending", "recovering"];
    let states = states.map(|state| format!("Rule.notificationSettings.renotify.alertStates=\"{state}\""));
    assert_eq!(found, states.into_iter().chain(["AuthDomain.config.kind=\"email_password\"".to_owned()]).collect());
}
