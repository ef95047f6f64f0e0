//! `bowline import`: the round trip from a full backend to manifests and back.

use bowline_testbed::cluster::{Operator, Sandbox, documents};
use bowline_testbed::fleet_management::FleetManagement;
use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::process::Scratch;
use bowline_testbed::repository;
use serde_json::{Value, json};

use super::{PROMETHEUS, alert, assert_has, exits, files, grafana_scene, handmade_rule, items, offline, read};
use crate::support;

/// Imports all of `backend`, applies it with kubectl, and checks that nothing is left to do.
pub(super) async fn round_trip(sandbox: &Sandbox, operator: &Operator, backend: &str, objects: usize) {
    exits(0, &operator.cli(&["import", backend, "--output-dir", "out"]).await);
    let folder = sandbox.scratch().path().join("out");
    let written = files(&folder);
    assert_eq!(written.len(), objects);
    exits(0, &sandbox.tool("kubectl", &["apply", "-f", folder.to_str().unwrap()]).await);
    for manifest in written.iter().flat_map(|file| documents(&read(file))) {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str).unwrap();
        sandbox.object(text("/apiVersion"), text("/kind"), text("/metadata/name")).ready().await;
    }
    // Others' objects name data sources that this backend lacks, of which there are warnings.
    let diff = operator.cli(&["diff", "out"]).await;
    let said =
        exits(0, &diff).lines().filter(|line| !line.ends_with("[missing-reference]") && !line.starts_with("  hint:"));
    assert_eq!(Vec::from_iter(said), [format!("{objects} unchanged.")]);
    let again = operator.cli(&["import", backend]).await;
    assert_eq!(exits(0, &again), "");
    assert_has(&again.stderr, &[&format!("Left out {objects} objects")]);
}

/// Compares field by field, since a whole dashboard is too long to read in a failure.
#[track_caller]
pub(super) fn assert_same(before: &Value, after: &Value) {
    let differences = bowline_engine::compare::differences(before, after);
    assert!(differences.is_empty(), "{:.3000}", format!("{differences:#?}"));
}

/// All that Grafana holds, without our marks and what any save changes.
pub(super) fn contents(grafana: &Grafana) -> Value {
    let mut all: Vec<_> =
        [Kind::Folder, Kind::Rule, Kind::Dashboard, Kind::Slo].into_iter().flat_map(|kind| grafana.all(kind)).collect();
    for object in &mut all {
        let interval = object["uid"].as_str().and_then(|uid| grafana.rule_interval(uid));
        let is_mark =
            |name: &str| ["createdby", "cluster", "bowline", "__bowline"].iter().any(|mark| name.starts_with(mark));
        let fields = object.as_object_mut().unwrap();
        fields.retain(|key, _| !matches!(key.as_str(), "version" | "updated" | "readOnly"));
        fields.insert("interval".into(), json!(interval));
        for (key, field) in fields {
            match (key.as_str(), field) {
                ("labels" | "annotations", Value::Object(map)) => map.retain(|name, _| !is_mark(name)),
                ("labels" | "tags", Value::Array(list)) => {
                    list.retain(|item| !is_mark(item.as_str().or(item["key"].as_str()).unwrap()))
                }
                ("description", Value::String(text)) => {
                    *text =
                        text.lines().filter(|line| !is_mark(line)).collect::<Vec<_>>().join("\n").trim_end().to_owned()
                }
                _ => {}
            }
        }
    }
    all.into()
}

/// Saves the rules of an export as Grafana's own importer would.
fn seed_export(grafana: &Grafana, export: &Value) {
    for group in items(&export["groups"]) {
        let known = grafana.all(Kind::Folder).into_iter().find(|folder| folder["title"] == group["folder"]);
        let folder = known.map_or_else(
            || grafana.seed(Kind::Folder, json!({"title": group["folder"]})),
            |folder| folder["uid"].as_str().unwrap().to_owned(),
        );
        for exported in items(&group["rules"]) {
            let mut rule = json!({"noDataState": "NoData", "execErrState": "Error", "for": "0s", "provenance": "api"});
            rule.as_object_mut().unwrap().extend(exported.as_object().unwrap().clone());
            (rule["folderUID"], rule["ruleGroup"], rule["keep_firing_for"]) =
                (json!(folder), group["name"].clone(), exported["keepFiringFor"].clone());
            grafana.seed(Kind::Rule, rule);
        }
    }
}

#[tokio::test]
async fn grafana_comes_back_unchanged_but_for_its_marks() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let parent = grafana.seed(Kind::Folder, json!({"title": "Zahlungen / 支付"}));
    let folder = grafana.seed(Kind::Folder, json!({"title": "$team", "parentUid": parent}));
    for (uid, title) in [("a", "Kosten > $5"), ("b", "kosten $5!"), ("c", "支付 ${bowline.cluster}"), ("d", "no")] {
        let mut rule = handmade_rule(uid, &folder, PROMETHEUS, "up == 0");
        rule["title"] = json!(title);
        grafana.seed(Kind::Rule, rule);
    }
    grafana.api("PUT", &format!("/api/v1/provisioning/folder/{folder}/rule-groups/handmade"), json!({"interval": 300}));
    grafana.seed(
        Kind::Dashboard,
        json!({"title": "Über $cost", "folderUid": folder, "tags": ["mine"], "panels": [{"gridPos": {"y": 0}}]}),
    );
    let ratio =
        json!({"successMetric": {"prometheusMetric": "good_total"}, "totalMetric": {"prometheusMetric": "all_total"}});
    let slo = json!({
        "uuid": "handmade", "name": "API", "description": "It answers.", "objectives": [{"value": 0.999, "window": "28d"}],
        "query": {"type": "ratio", "ratio": ratio}, "destinationDatasource": {"uid": PROMETHEUS}, "alerting": {"fastBurn": {}},
    });
    grafana.seed(Kind::Slo, slo);
    if let Some(corpus) = repository::shared("corpus/grafana") {
        grafana.add_receiver("grafana-default-email");
        files(&corpus.join("alerts")).iter().for_each(|file| seed_export(&grafana, &documents(&read(file))[0]));
        for file in files(&corpus.join("dashboards")) {
            let dashboard: Value = serde_json::from_str(&read(file)).unwrap();
            grafana.seed(Kind::Dashboard, dashboard.get("spec").unwrap_or(&dashboard).clone());
        }
    }
    let before = contents(&grafana);
    let objects = [Kind::Rule, Kind::Dashboard, Kind::Slo].map(|kind| grafana.uids(kind).len()).iter().sum::<usize>();

    round_trip(&sandbox, &operator, "grafana", objects + grafana.notifications().integrations.len()).await;
    assert_same(&before, &contents(&grafana));
    assert_eq!(grafana.deleted(), []);
}

#[tokio::test]
async fn pipelines_come_back_unchanged_but_for_their_marks() {
    let (sandbox, stack) = (support::sandbox(&["fleet-management"]).await, FleetManagement::start());
    let operator = sandbox.operator().envs(stack.env()).start().await;
    let contents = "// über $HOME\nprometheus.exporter.self \"a\" { }\n";
    stack.put_pipeline(json!({"name": "by_hand", "contents": contents, "enabled": false, "metadata": {"team": "a"}}));
    let source = json!({"type": "SOURCE_TYPE_GIT", "namespace": "repo"});
    stack.put_pipeline(json!({"name": "from_git", "contents": contents, "enabled": true, "matchers": ["env=\"prod\""], "source": source}));
    let corpus = repository::shared("corpus/fleet-management/valid").map(|folder| files(&folder)).unwrap_or_default();
    for (index, manifest) in corpus
        .iter()
        .flat_map(|file| documents(&read(file)))
        .filter(|manifest| manifest["kind"] == "Pipeline")
        .enumerate()
    {
        let spec = &manifest["spec"];
        let config =
            if spec["configType"] == "OpenTelemetryCollector" { "CONFIG_TYPE_OTEL" } else { "CONFIG_TYPE_ALLOY" };
        stack.put_pipeline(json!({"name": format!("corpus_{index}"), "contents": spec["contents"], "matchers": spec["matchers"], "enabled": true, "configType": config}));
    }
    let contents = || {
        let mut all = stack.pipelines();
        for pipeline in &mut all {
            pipeline["updatedAt"].take();
            pipeline["metadata"]["bowline.dev/owner"].take();
            pipeline["metadata"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        }
        Value::from(all)
    };
    let before = contents();

    round_trip(&sandbox, &operator, "fleet-management", items(&before).len()).await;
    assert_same(&before, &contents());
}

#[tokio::test]
async fn filters_choose_and_no_name_or_file_is_taken_twice() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    sandbox.apply_value(&alert("cpu", json!({"title": "ours"}))).await.ready().await;
    let [shop, other] = ["team", "teams"].map(|title| grafana.seed(Kind::Folder, json!({"title": title})));
    for (uid, folder) in [("cpu", &shop), ("disk", &shop), ("net", &other)] {
        grafana.seed(Kind::Rule, handmade_rule(uid, folder, PROMETHEUS, "up"));
    }
    grafana.seed(Kind::Dashboard, json!({"uid": "board", "title": "disk", "folderUid": shop}));
    grafana.clear_calls();
    let import =
        async |filters: &[&str]| documents(exits(0, &operator.cli(&[&["import", "grafana"], filters].concat()).await));
    for (filters, expected) in [
        (&["--folder", "team"][..], json!(["cpu", "disk", "board"])),
        (&["--title", "^di", "--kind", "grafanadashboards"], json!(["board"])),
        (&["--id", "net"], json!(["net"])),
    ] {
        assert_eq!(
            import(filters).await.iter().map(|manifest| manifest["spec"]["uid"].clone()).collect::<Value>(),
            expected
        );
    }
    // Under the name of the live resource, it would displace that one's rule.
    let cpu = &import(&["--id", "cpu", "--orphan"]).await[0];
    assert!(
        cpu["metadata"]["name"].as_str().unwrap().starts_with("cpu-") && cpu["spec"]["reclaimPolicy"] == "Orphan",
        "{cpu}"
    );
    assert_eq!(grafana.writes().len(), 0);

    let edited = sandbox.scratch().write("grafanaalertrule-net.yaml", "mine").unwrap();
    let refused = operator.cli(&["import", "grafana", "--output-dir", "."]).await;
    exits(1, &refused);
    assert_has(&refused.stderr, &["nothing was written"]);
    assert_eq!(read(edited), "mine");
    assert!(!sandbox.scratch().path().join("grafanaalertrule-disk.yaml").exists());
}

#[tokio::test]
async fn an_import_says_which_adoptions_add_labels() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let folder = grafana.seed(Kind::Folder, json!({"title": "shop"}));
    let [alerting, mut recording] = ["alerting", "recording"].map(|uid| handmade_rule(uid, &folder, PROMETHEUS, "up"));
    recording["record"] = json!({"metric": "m", "from": "A"});
    for rule in [alerting, recording] {
        grafana.seed(Kind::Rule, rule);
    }
    let said = operator.cli(&["import", "grafana"]).await.stderr;
    assert_has(
        &said,
        &["alerting: adopting the rule adds the labels bowline_cluster, createdby, which resets its alerts"],
    );
    assert!(!said.contains("/recording:"), "{said}");

    let group = json!({"name": "g", "folder": "shop", "rules": [{"uid": "u", "title": "T", "condition": "A", "data": grafana.all(Kind::Rule)[0]["data"]}]});
    sandbox.scratch().write("export.json", json!({"apiVersion": 1, "groups": [group]}).to_string()).unwrap();
    assert_has(&operator.cli(&["import", "file", "export.json", "--adopt"]).await.stderr, &["resets its alerts"]);
}

#[tokio::test]
async fn prometheus_rules_keep_their_offset_and_resolve_as_soon_as_they_did() {
    let folder = Scratch::new("offset").unwrap();
    folder.write("in.yaml", include_str!("query-offset.yaml")).unwrap();
    let output = offline(&folder, &["import", "file", "in.yaml"]).await;
    let spec = &documents(exits(0, &output))[0]["spec"];
    assert_eq!(spec["data"][0]["relativeTimeRange"], json!({"from": 900, "to": 300}));
    assert_eq!([&spec["missingSeriesEvalsToResolve"], &spec["noDataState"]], [&json!(1), &json!("OK")]);
    assert_has(&output.stderr, &["execErrState"]);
    assert!(!output.stderr.contains("query_offset") && !output.stderr.contains("refuse"), "{}", output.stderr);

    let for_11 = offline(&folder, &["import", "file", "in.yaml", "--grafana-version", "11.6"]).await;
    assert!(!exits(0, &for_11).contains("missingSeries"));
    assert_has(&for_11.stderr, &["needs Grafana 12.0 and is left out"]);
}
