//! `bowline retire`, and above all what it leaves alone.

use bowline_testbed::grafana::Kind;
use bowline_testbed::server::{Fault, Moment, When};
use bowline_testbed::signoz::samples;
use bowline_testbed::signoz::{self, API_KEY, Generation, SigNoz};
use serde_json::{Value, json};

use super::import::assert_same;
use super::import_log::canonical;
use super::{PROMETHEUS, alert, assert_has, exits, grafana_scene, handmade_rule, items, read, reports};
use crate::support;

const DEAD: &str = r#"up{service="retired"} == 0"#;

fn outcomes(report: &Value) -> Value {
    items(&report["items"]).iter().map(|line| (line["title"].as_str().unwrap(), line["outcome"].clone())).collect()
}

#[tokio::test]
async fn only_what_is_nobodys_and_unchanged_is_paused_or_deleted() {
    let (sandbox, grafana, mut operator) = grafana_scene().await;
    let unlocked = |name: &str| alert(name, json!({"uid": name, "expr": DEAD, "editable": true}));
    operator.kill();
    let mut theirs = operator.settings().flag("cluster-id", "theirs").start().await;
    let foreign = sandbox.apply_value(&unlocked("foreign")).await;
    foreign.ready().await;
    theirs.kill();
    foreign.rip_out().await;
    operator.restart().await;
    let mut resources = Vec::new();
    for name in ["orphan", "managed", "unmarked"] {
        resources.push(sandbox.apply_value(&unlocked(name)).await);
        resources.last().unwrap().ready().await;
    }
    operator.kill();
    resources[0].rip_out().await;
    grafana.edit(Kind::Rule, "unmarked", |rule| (rule["annotations"], rule["labels"]) = (json!({}), json!({})));

    let folder = grafana.seed(Kind::Folder, json!({"title": "handmade"}));
    for name in ["dead", "edited", "raced", "remade", "wanted", "api", "file", "live"] {
        let mut rule = handmade_rule(name, &folder, PROMETHEUS, if name == "live" { "up" } else { DEAD });
        if matches!(name, "api" | "file") {
            (rule["provenance"], rule["ruleGroup"]) = (json!(name), json!(name));
        }
        grafana.seed(Kind::Rule, rule);
    }
    grafana.add_series(PROMETHEUS, &[("__name__", "up")]);
    let audit = operator.cli(&["audit", "-o", "json"]).await;
    // As PowerShell's `>` saves it.
    let wide = format!("\u{feff}{}", exits(0, &audit).replace('\n', "\r\n"));
    sandbox.scratch().write("audit.json", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();

    grafana.edit(Kind::Rule, "edited", |rule| rule["data"][0]["model"]["expr"] = json!("up"));
    grafana.remove(Kind::Rule, "remade");
    grafana.seed(Kind::Rule, handmade_rule("remade", &folder, PROMETHEUS, DEAD));
    sandbox.apply_value(&unlocked("wanted")).await;
    grafana.clear_calls();
    let plan = operator.cli(&["retire", "audit.json", "--delete"]).await;
    assert_has(exits(0, &plan), &["would delete", "2 alerts to delete", "Nothing was changed"]);
    let cautious = operator.cli(&["retire", "audit.json", "--delete", "--only-paused", "--yes"]).await;
    assert_has(exits(0, &cautious), &["No alert to delete", "someone may have resumed it"]);
    let by_id = ["retire", "--delete", "--yes", "managed", "unmarked", "orphan", "foreign", "wanted", "api", "file"];
    assert_has(exits(1, &operator.cli(&by_id).await), &["No alert to delete, 7 left alone, 0 failed"]);
    let occupied = operator.cli(&["retire", "audit.json", "--delete", "--yes", "--backup", "audit.json"]).await;
    exits(1, &occupied);
    assert_has(&occupied.stderr, &["cannot write the backup audit.json, so nothing was changed"]);
    assert_eq!(grafana.writes().len(), 0);

    // Someone edits a rule after the plan has read it.
    let gate = grafana.hold(When::call("GET", "/alert-rules/raced").skip(1), Moment::BeforeEffect);
    let args = ["retire", "audit.json", "--delete", "--yes", "--backup", "backup.yaml", "-o", "json"];
    let (output, ()) = tokio::join!(operator.cli(&args), async {
        gate.reached().await;
        assert_has(&read(sandbox.scratch().path().join("backup.yaml")), &["uid: dead", "uid: raced"]);
        grafana.edit(Kind::Rule, "raced", |rule| rule["for"] = json!("1h"));
        gate.release();
    });
    let expected = json!({
        "dead": "done", "edited": "skipped", "raced": "skipped", "remade": "skipped", "wanted": "refused", "api": "refused",
        "file": "refused", "managed": "refused", "unmarked": "refused", "orphan": "refused",
    });
    assert_eq!(outcomes(&reports(0, &output)), expected);
    assert_eq!(grafana.deleted(), [(Kind::Rule, "dead".to_owned())]);

    let mut before = grafana.get(Kind::Rule, "remade").unwrap();
    assert_has(exits(0, &operator.cli(&["retire", "remade", "--yes"]).await), &["1 alert paused", "retired-20"]);
    let after = grafana.get(Kind::Rule, "remade").unwrap();
    (before["isPaused"], before["updated"]) = (json!(true), after["updated"].clone());
    before["annotations"] = json!({"__bowline_write__": "1"});
    assert_same(&before, &after);

    grafana.inject(When::call("DELETE", ""), Fault::Reply(bowline_testbed::server::Reply::empty(204)));
    assert_has(exits(1, &operator.cli(&["retire", "remade", "--delete", "--yes"]).await), &["did not make it"]);
}

#[tokio::test]
async fn an_id_is_retired_only_where_it_is_certain_and_a_signoz_backup_restores_the_rule() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    let operator = sandbox.operator().start().await;
    let (person, kind) = (signoz.person(), signoz::Kind::Rule);
    let mut body = canonical(kind, "old", "text");
    body["disabled"] = json!(false);
    let id = person.create(kind, &body).await;
    let content = async || {
        let mut rule = person.list(kind).await.pop().unwrap();
        let mut rule = person.get(kind, rule["id"].take().as_str().unwrap()).await.unwrap();
        rule.as_object_mut()
            .unwrap()
            .retain(|key, _| !["id", "createdAt", "updatedAt", "annotations"].contains(&key.as_str()));
        rule
    };

    let twin = signoz.another_door();
    let mut config = samples::provider_config(&twin.url());
    config["metadata"]["name"] = json!("twin");
    sandbox.apply_value(&config).await;
    let delete = ["retire", &id, "--delete", "--yes"];
    assert_has(exits(1, &operator.cli(&delete).await), &["several servers have this id"]);
    twin.down().await;
    assert_has(exits(1, &operator.cli(&delete).await), &["a server that could not be asked may have this id"]);
    assert_eq!(signoz.writes().len(), 0);

    let mut before = content().await;
    exits(0, &operator.cli(&["retire", &id, "--yes", "--connection", "signoz"]).await);
    (before["disabled"], before["state"]) = (json!(true), json!("disabled"));
    assert_same(&before, &content().await);
    exits(0, &operator.cli(&[&delete[..], &["--connection", "signoz", "--backup", "backup.yaml"]].concat()).await);
    assert_eq!(signoz.rows(kind).len(), 0);
    sandbox.apply(&read(sandbox.scratch().path().join("backup.yaml"))).await.ready().await;
    assert_same(&before, &content().await);
}
