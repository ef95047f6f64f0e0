//! `validate` against the real API server with the webhook.

use std::collections::BTreeMap;

use bowline_testbed::cluster::documents;
use bowline_testbed::repository;
use serde_json::{Value, json};

use super::{files, items, offline, read};
use crate::admission::{Hook, rehearse};
use crate::support;

const MUTANTS: usize = 600;
const GROUPS: [&str; 4] =
    ["monitoring.grafana-operator.io/", "resources.signoz.io/", "fleetmanagement.grafana.com/", "bowline.dev/"];

fn manifests_in(folder: &std::path::Path) -> Vec<Value> {
    let all = files(folder).into_iter().flat_map(|file| documents(&read(file)));
    all.filter(|manifest| {
        GROUPS.iter().any(|group| manifest["apiVersion"].as_str().is_some_and(|version| version.starts_with(group)))
    })
    .collect()
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| pointers(field, format!("{at}/{}", key.replace('/', "~1")), found))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{at}/{index}"), found))
        }
        _ => {}
    }
    found.push(at);
}

/// One slip of the kind that people make.
fn mutate(manifest: &mut Value, random: &mut fastrand::Rng) {
    manifest["metadata"]["labels"] = json!({"team": "a"});
    let mut places = vec!["/metadata/labels".to_owned(), "/metadata/labels/team".to_owned()];
    pointers(&manifest["spec"], "/spec".to_owned(), &mut places);
    let field = manifest.pointer_mut(&random.choice(places).unwrap()).unwrap();
    match (random.u8(..3), field) {
        (0, Value::Object(fields)) if !fields.is_empty() => {
            let key = random.choice(fields.keys().cloned().collect::<Vec<_>>()).unwrap();
            let value = fields.remove(&key).unwrap();
            fields.extend(random.bool().then(|| (format!("{key}x"), value)));
        }
        (0, Value::Array(items)) => items.extend(items.first().cloned()),
        (0, Value::String(text)) => {
            *text = random.choice([text.to_uppercase(), format!("{text} ("), "é".repeat(300)]).unwrap()
        }
        (_, field) => {
            let values = json!([null, "", " ", "x", "5m", "a==b", 0, -1, 1.5, 5_000_000_000_u64, true, [], ["x"], [null], {}, {"x": "y"}]);
            *field = random.choice(items(&values)).unwrap().clone();
        }
    }
}

#[tokio::test]
async fn validate_agrees_with_the_api_server_and_the_webhook() {
    let sandbox = support::sandbox(&["grafana", "signoz", "fleet-management"]).await;
    let hook = Hook::install(&sandbox).await;
    let _operator = hook.self_certified(sandbox.operator()).start().await;
    hook.answering().await;

    let mut good = manifests_in(&repository::root().join("examples"));
    let mut bad = Vec::new();
    if let Some(corpus) = repository::shared("corpus") {
        good.extend(manifests_in(&corpus.join("fleet-management/valid")));
        bad.extend(manifests_in(&corpus.join("fleet-management/invalid")));
        let converted = offline(sandbox.scratch(), &["import", "file", corpus.join("grafana").to_str().unwrap()]).await;
        good.extend(documents(super::exits(0, &converted)));
        for (folder, kind) in [("rules", "Rule"), ("dashboards", "Dashboard")] {
            for file in files(&corpus.join("signoz").join(folder)) {
                let spec = json!({"providerConfigRef": {"name": "main"}, "objectTemplate": {"spec": documents(&read(file))[0]}});
                good.push(json!({"apiVersion": "resources.signoz.io/v1alpha1", "kind": kind, "spec": spec}));
            }
        }
    }
    let mut by_kind: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
    for manifest in good.iter().filter(|manifest| manifest.to_string().len() < 5000) {
        by_kind.entry(manifest["kind"].to_string()).or_default().push(manifest);
    }
    let mut random = fastrand::Rng::with_seed(9);
    let mutant = |seeds: &Vec<&Value>| {
        let mut manifest = (*random.choice(seeds).unwrap()).clone();
        mutate(&mut manifest, &mut random);
        manifest
    };
    let mutants: Vec<_> = by_kind.values().cycle().take(MUTANTS).map(mutant).collect();

    let mut all = [good.clone(), bad, mutants].concat();
    for (index, manifest) in all.iter_mut().enumerate() {
        manifest["metadata"]["name"] = json!(format!("m{index}"));
        manifest["metadata"].as_object_mut().unwrap().remove("namespace");
        // The test's webhook picks cluster-scoped objects by this label.
        if let labels @ (Value::Null | Value::Object(_)) = &mut manifest["metadata"]["labels"] {
            labels["test"] = json!(sandbox.id());
        }
    }
    sandbox
        .scratch()
        .write("all.yaml", all.iter().map(|manifest| format!("{manifest}\n---\n")).collect::<String>())
        .unwrap();
    let report = super::reports(
        1,
        &offline(sandbox.scratch(), &["validate", "-n", sandbox.id(), "-o", "json", "all.yaml"]).await,
    );
    assert_eq!(report["checked"], all.len());

    let (mut refused, mut disagreements) = (0, Vec::new());
    for (index, manifest) in all.iter().enumerate() {
        let mut answer = rehearse(&sandbox, manifest).await;
        // Server-side apply refuses nulls that a create drops, and validate warns of just that.
        let is_null = |problem: &Value| problem["line"] == 2 * index + 1 && problem["message"] == "has no value";
        if items(&report["problems"]).iter().any(is_null) {
            let [version, kind] = ["apiVersion", "kind"].map(|field| manifest[field].as_str().unwrap());
            let collection = sandbox.collection(version, kind, sandbox.id()).await.unwrap();
            answer =
                sandbox.call("POST", &format!("{collection}?dryRun=All&fieldValidation=Strict"), Some(manifest)).await;
        }
        let warnings = sandbox.take_warnings();
        // Mutants of one seed claim one object, which only a whole set of files can show.
        let own = |problem: &&Value| {
            problem["line"] == 2 * index + 1
                && problem["severity"] == "error"
                && !problem["message"].as_str().unwrap().starts_with("claims ")
        };
        let errors: Vec<_> = items(&report["problems"]).iter().filter(own).collect();
        // The webhook only warns of a query's syntax, which a backend may outgrow.
        let is_lint = |error: &&Value| {
            warnings.iter().any(|warning| warning.contains(&format!("{}: ", error["field"].as_str().unwrap())))
        };
        refused += usize::from(answer.is_err());
        let agree = if answer.is_err() { !errors.is_empty() } else { errors.iter().all(is_lint) };
        if !agree || index < good.len() && (answer.is_err() || !errors.is_empty()) {
            disagreements.push(format!(
                "{:.600}\n  server: {:?}\n  validate: {}",
                manifest.to_string(),
                answer.err(),
                json!(errors)
            ));
        }
    }
    assert!(disagreements.is_empty(), "{} of {} differ:\n{}", disagreements.len(), all.len(), disagreements.join("\n"));
    assert!((MUTANTS / 4..MUTANTS * 9 / 10).contains(&refused), "{refused} refused: the mutants test too little");
}
