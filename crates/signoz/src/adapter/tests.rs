use std::path::Path;

use bowline_engine::inputs::Source;
use bowline_engine::registry::Severity;
use bowline_engine::{Identity, Key};
use futures::executor::block_on;
use proptest::prelude::*;

use super::*;
use crate::kinds::ALL;

/// Every ConfigMap holds `number` and `blank`, and every Secret holds `token`: "s3cr3t\n".
struct Fixed;

#[async_trait]
impl Source for Fixed {
    async fn get(&self, kind: &KindId, key: &Key) -> Result<Option<Arc<Resource>>, Failure> {
        let found = match (kind.name(), key.name.as_str()) {
            ("Secret", _) => json!({"data": {"token": "czNjcjN0Cg=="}}),
            ("ConfigMap", _) => json!({"data": {"number": "42\n", "blank": "\n"}}),
            ("Rule", "ready") => json!({"status": {"signozResource": {"id": "id-2"}}}),
            ("Rule", "new") => json!({}),
            _ => return Ok(None),
        };
        Ok(Some(Arc::new(serde_json::from_value(found).unwrap())))
    }
}

fn adapter(kind: &str) -> Mirrored {
    Mirrored::new(ALL.into_iter().find(|object| object.facts().kind == kind).unwrap(), true)
}

fn resource(spec: Value) -> Resource {
    serde_json::from_value(json!({"metadata": {"name": "checkout"}, "spec": spec})).unwrap()
}

fn typed(body: &Value) -> Value {
    json!({"objectTemplate": {"spec": body}})
}

fn as_json(text: impl ToString) -> Value {
    json!({"objectTemplate": {"jsonSpec": text.to_string()}})
}

fn with(mut spec: Value, field: &str, value: Value) -> Value {
    spec[field] = value;
    spec
}

fn value_from(path: &str, source: &str, key: &str) -> Value {
    json!({"path": path, "valueFrom": {source: {"name": "values", "key": key}}})
}

fn render(kind: &str, spec: Value) -> Result<Desired, Failure> {
    let identity = Identity::new(None, &[], "uid", "bowline");
    block_on(adapter(kind).render(&resource(spec), &Inputs::new(&identity, "shop", &Fixed)))
}

fn findings(kind: &str, spec: Value) -> Vec<String> {
    adapter(kind).check(&resource(spec)).iter().map(ToString::to_string).collect()
}

fn observe(kind: &str, row: Value) -> Observed {
    adapter(kind).observe(with(row, "id", json!("id-1")), true).unwrap().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_corpus_fits_the_typed_form_and_means_the_same_in_both() {
    let corpus = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../../../shared/corpus/signoz");
    for (kind, folder) in [("Dashboard", "dashboards"), ("Rule", "rules")] {
        let files = std::fs::read_dir(corpus.join(folder)).expect("this test needs ../shared/corpus/signoz");
        let files = files.map(|file| file.unwrap().path());
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "json")) {
            let text = std::fs::read_to_string(&file).unwrap();
            let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            assert_eq!(findings(kind, as_json(&saved_on_windows)), [""; 0], "{file:?}");
            let meaning = render(kind, as_json(saved_on_windows)).unwrap().body;
            assert_eq!(render(kind, typed(&text.parse().unwrap())).unwrap().body, meaning, "{file:?}");

            let imported =
                import::manifest(adapter(kind).object, adapter(kind).shape(), &observe(kind, meaning.clone()));
            assert_eq!(imported.warnings, [""; 0], "{file:?}");
            assert_eq!(render(kind, imported.spec).unwrap().body, meaning, "{file:?}");
        }
    }
}

#[test]
fn an_export_takes_the_resources_name_and_sheds_what_the_server_added() {
    let mark = json!({"key": "bowline", "value": "1d".repeat(16)});
    let export =
        json!({"id": "x", "source": "user", "generateName": true, "schemaVersion": "v6", "tags": [mark], "spec": {}});
    let desired = render("Dashboard", as_json(export)).unwrap();
    assert_eq!(desired.identity.as_deref(), Some("checkout"));
    assert_eq!(desired.notes["body"], json!({"name": "checkout", "schemaVersion": "v6", "tags": [], "spec": {}}));
}

#[test]
fn a_dashboard_with_ten_tags_goes_unmarked() {
    let tagged = |count| {
        let tags: Vec<_> = (0..count).map(|n| json!({"key": "k", "value": n.to_string()})).collect();
        render("Dashboard", typed(&json!({"tags": tags, "spec": {}}))).unwrap().unmarked
    };
    assert_eq!((tagged(9), tagged(10)), (false, true));
}

#[test]
fn values_are_trimmed_and_take_the_type_of_their_field() {
    let values = json!([
        value_from("config.spec.botToken", "secretKeyRef", "token"),
        value_from("config.spec.chatId", "configMapKeyRef", "number"),
        value_from("config.spec.message", "configMapKeyRef", "number"),
    ]);
    let spec = with(typed(&json!({"config": {"kind": "telegram"}})), "valuesFrom", values);
    assert_eq!(findings("NotificationChannel", spec.clone()), [""; 0]);
    let desired = render("NotificationChannel", spec).unwrap();
    assert_eq!(desired.notes["body"]["config"]["spec"], json!({"botToken": "s3cr3t", "chatId": 42, "message": "42"}));
    assert!(desired.secrets.contains(&"s3cr3t".to_owned()));
}

#[test]
fn a_wrong_values_from_is_named() {
    let webhook = |path: &str, key| {
        with(
            typed(&json!({"config": {"kind": "webhook"}})),
            "valuesFrom",
            json!([value_from(path, "configMapKeyRef", key)]),
        )
    };
    let found = findings("NotificationChannel", webhook("config.spec.uri", "number"));
    assert_eq!(found[0], "spec.objectTemplate.spec.config.spec.url: is required");
    assert!(found[1].contains("config.spec.uri: is not a known field"), "{found:?}");
    assert!(findings("NotificationChannel", webhook("displayName", "number"))[0].contains("identity"));
    let blank = render("NotificationChannel", webhook("config.spec.url", "blank")).unwrap_err();
    assert_eq!(blank.message, r#"key "blank" of ConfigMap "values" is empty; set it"#);
}

#[test]
fn a_changed_secret_shows_as_a_difference_without_either_value() {
    let values = json!([value_from("description", "secretKeyRef", "token")]);
    let policy = json!({"name": "p", "expression": "true", "channels": ["c"]});
    let webhook = |url: &str| json!({"displayName": "c", "config": {"kind": "webhook", "spec": {"url": url}}});
    let receiver = json!({"name": "c", "webhook_configs": [{"url": "0ld"}]});
    for (kind, spec, row) in [
        ("RoutePolicy", with(typed(&policy), "valuesFrom", values), with(policy, "description", json!("0ld"))),
        ("NotificationChannel", typed(&webhook("s3cr3t")), webhook("0ld")),
        ("NotificationChannel", typed(&webhook("s3cr3t")), json!({"name": "c", "data": receiver.to_string()})),
    ] {
        let differences = adapter(kind).differences(&render(kind, spec).unwrap(), &observe(kind, row));
        let shown = format!("{differences:?}");
        assert_eq!(differences.len(), 1, "{shown}");
        assert!(!shown.contains("0ld") && !shown.contains("s3cr3t"), "{shown}");
    }
}

#[test]
fn an_imported_channel_holds_references_and_no_credential() {
    let receiver = json!({"name": "pager", "webhook_configs": [{"url": "s3cr3t", "url_file": "", "max_alerts": 0}]});
    let channel = adapter("NotificationChannel");
    let observed = observe("NotificationChannel", json!({"name": "pager", "data": receiver.to_string()}));
    assert_eq!(
        import::manifest(channel.object, channel.shape(), &observed).spec,
        json!({
            "objectTemplate": {"spec": {"displayName": "pager", "config": {"kind": "webhook", "spec": {"sendResolved": false}}}},
            "valuesFrom": [{"path": "config.spec.url", "valueFrom": {"secretKeyRef": {"name": "signoz-pager", "key": "url"}}}],
        })
    );
}

#[test]
fn an_unresolved_rule_never_becomes_the_list_that_mutes_everything() {
    let window = |references| with(typed(&json!({"name": "w", "alertIds": ["id-1"]})), "ruleRefs", references);
    for unresolved in [json!([]), json!([{"name": "absent"}]), json!([{"name": "ready"}, {"name": "new"}])] {
        assert!(render("PlannedMaintenance", window(unresolved)).is_err());
    }
    let desired = render("PlannedMaintenance", window(json!([{"name": "ready"}]))).unwrap();
    assert_eq!(desired.notes["body"]["alertIds"], json!(["id-1", "id-2"]));
}

#[test]
fn roles_are_compared_only_when_the_resource_states_them() {
    let row = json!({"email": "a@example.com", "displayName": "A", "userRoles": [{"role": {"name": "signoz-admin"}}]});
    let spec = typed(&json!({"email": "A@Example.com"}));
    let differing =
        |spec| adapter("User").differences(&render("User", spec).unwrap(), &observe("User", row.clone())).len();
    assert_eq!(differing(spec.clone()), 0);
    assert_eq!(differing(with(spec.clone(), "roles", json!(["Admin"]))), 0);
    assert_eq!(differing(with(spec, "roles", json!([]))), 1);
}

#[test]
fn json_that_is_merely_unknown_is_warned_of_and_unreadable_json_is_refused() {
    let worst = |text: &str| adapter("ServiceAccount").check(&resource(as_json(text))).iter().map(|f| f.severity).max();
    assert_eq!(worst(r#"{"name": "ci"}"#), None);
    assert_eq!(worst(r#"{"name": "ci", "fromTheFuture": 1}"#), Some(Severity::Warning));
    for unreadable in ["{", "[]", "{}", &"[".repeat(10_000)] {
        assert_eq!(worst(unreadable), Some(Severity::Error));
    }
}

#[test]
fn describing_a_recent_kind_changes_no_recorded_meaning() {
    let note = json!({"kind": "signoz/TextPanel", "spec": {"mode": "markdown", "text": "a", "headerOptions": {"hide": false}}});
    let area = json!({"kind": "signoz/AreaChartPanel", "spec": {"thresholds": [{"value": 0, "color": "red"}]}});
    let dashboard = |plugins: [Value; 2]| {
        let [a, b] = plugins.map(|plugin| json!({"kind": "Panel", "spec": {"plugin": plugin, "queries": []}}));
        json!({"name": "d", "schemaVersion": "v6", "spec": {"panels": {"a": a, "b": b}}})
    };
    let recorded = dashboard([
        json!({"kind": "signoz/TextPanel", "spec": {"mode": "markdown", "text": "a"}}),
        json!({"kind": "signoz/AreaChartPanel", "spec": {"thresholds": [{"color": "red"}]}}),
    ]);
    let body = dashboard([note, area]);
    assert_eq!(render("Dashboard", as_json(&body)).unwrap().body, recorded);
    assert_eq!(observe("Dashboard", body).body, Some(recorded));
}

#[test]
fn the_settings_of_the_first_rule_schema_decide_only_there() {
    let rule = adapter("Rule");
    for (version, decides) in [("v1", true), ("v2alpha1", false)] {
        let stored = json!({"alert": "a", "schemaVersion": version, "condition": {}});
        let sent = with(with(stored.clone(), "frequency", json!("2m")), "condition", json!({"target": 5}));
        let found = rule.differences(&render("Rule", as_json(sent)).unwrap(), &observe("Rule", stored));
        assert_eq!(found.iter().filter(|difference| rule.decides(difference)).count(), 2 * usize::from(decides));
    }
}

#[test]
fn what_is_shown_of_a_template_with_a_new_setting_is_only_the_template() {
    let view = json!({"name": "v", "schemaVersion": "v2", "source": "profiles"});
    let mut shown = render("SavedView", typed(&view)).unwrap().body;
    adapter("SavedView").redact(&mut shown);
    assert_eq!(shown, view);
}

#[test]
fn a_channel_is_judged_by_where_and_when_it_delivers() {
    let decides = |sent: Value, stored: Value| {
        let channel = |spec| json!({"displayName": "c", "config": {"kind": "slack", "spec": spec}});
        let (kind, adapter) = ("NotificationChannel", adapter("NotificationChannel"));
        let found = adapter.differences(&render(kind, typed(&channel(sent))).unwrap(), &observe(kind, channel(stored)));
        found.iter().any(|difference| adapter.decides(difference))
    };
    for (sent, stored, expected) in [
        (json!({"apiUrl": "https://a/new"}), json!({"apiUrl": "https://a/old"}), true),
        (json!({"channel": "#a"}), json!({}), true),
        (json!({"sendResolved": false}), json!({"sendResolved": true}), true),
        (json!({"apiUrl": "HTTPS://a/é b"}), json!({"apiUrl": "https://a/%C3%A9%20b/"}), false),
        (json!({"sendResolved": false, "title": "t"}), json!({}), false),
        (json!({}), json!({"apiUrl": "https://default", "sendResolved": true}), false),
    ] {
        assert_eq!(decides(sent.clone(), stored.clone()), expected, "{sent} as {stored}");
    }
}

/// JSON of any structure, under the field names that the adapters look for.
fn any_json() -> impl Strategy<Value = Value> {
    let names = "name alert email spec config kind tags annotations condition thresholds data id \
        layouts items schedule alertIds userRoles role webhook_configs http_config url roles";
    let name = prop::sample::select(names.split_whitespace().collect::<Vec<_>>());
    let leaf = prop::sample::select(vec![json!(null), json!(1.5), json!(true), json!("webhook"), json!("")]);
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((name.clone(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_body_and_no_reply_panics_and_a_meaning_is_final(kind in 0..ALL.len(), body in any_json(), row in any_json()) {
        let name = ALL[kind].facts().kind;
        let adapter = adapter(name);
        adapter.check(&resource(as_json(&body)));
        let meaning = adapter.shape().meaning(&body);
        prop_assert_eq!(adapter.shape().meaning(&meaning), meaning);
        let row = if row.is_object() { with(row, "id", json!("id-1")) } else { row };
        if let (Ok(desired), Ok(Some(observed))) = (render(name, typed(&body)), adapter.observe(row, true)) {
            adapter.differences(&desired, &observed).iter().for_each(|difference| _ = adapter.decides(difference));
            adapter.marked(desired.notes["body"].clone(), Some("mark"));
            import::manifest(adapter.object, adapter.shape(), &observed);
        }
    }
}
