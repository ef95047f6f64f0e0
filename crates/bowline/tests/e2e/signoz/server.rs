//! The stand-in's oddities, as one script that a live run plays against the real server.

use bowline_testbed::random_name;
use bowline_testbed::signoz::samples::{self, NOWHERE};
use bowline_testbed::signoz::{Generation, Kind};
use serde_json::{Value, json};

use super::Server;

const ABSENT: &str = "01900000-0000-7000-8000-000000000000";

#[tokio::test]
async fn the_stand_in_answers_as_the_older_server_does() {
    let (server, name) = (Server::real_or(Generation::Older).await, random_name(8));
    let person = &server.person;
    assert!(person.generation() == Generation::Older, "this test needs a SigNoz of the older generation");
    let status = async |method, kind: Kind, id: &str, body: Option<&Value>| {
        person.try_call(method, person.path(kind, id).trim_end_matches('/'), body).await.0
    };
    // A second create; then a read, an update and a delete of an absent id; a read of a malformed one.
    for (kind, expected) in [
        (Kind::Dashboard, [409, 404, 404, 404, 400]),
        (Kind::SavedView, [409, 404, 400, 404, 400]),
        (Kind::NotificationChannel, [400, 404, 404, 404, 400]),
        (Kind::Rule, [201, 404, 404, 404, 400]),
        (Kind::RoutePolicy, [201, 404, 400, 204, 404]),
        (Kind::PlannedMaintenance, [201, 404, 404, 204, 400]),
        (Kind::ServiceAccount, [409, 404, 404, 404, 400]),
        (Kind::AuthDomain, [409, 404, 404, 204, 400]),
    ] {
        let body = match kind {
            Kind::NotificationChannel => json!({"name": name, "webhook_configs": [{"url": NOWHERE}]}),
            _ => samples::body(kind, &name, "first"),
        };
        let id = person.create(kind, &body).await;
        let answers = [
            status("POST", kind, "", Some(&body)).await,
            status("GET", kind, ABSENT, None).await,
            // A saved view's update refuses the name, so there the id is a real one.
            status("PUT", kind, if kind == Kind::SavedView { &id } else { ABSENT }, Some(&body)).await,
            status("DELETE", kind, ABSENT, None).await,
            status("GET", kind, "malformed", None).await,
        ];
        let rows = person.find(kind, &samples::identity(kind, &name)).await;
        for row in &rows {
            person.delete(kind, row["id"].as_str().unwrap()).await;
        }
        assert_eq!(answers, expected, "{kind:?}");

        let key = json!({"name": "service.name", "signal": "", "fieldContext": "resource", "fieldDataType": "string"});
        let rewritten = match kind {
            Kind::Dashboard => vec![
                ("/spec/display/name", json!(name)),
                ("/spec/panels/logs/spec/plugin/spec/formatting/decimalPrecision", json!("1")),
                ("/spec/panels/logs/spec/queries/0/spec/plugin/spec/groupBy/0", key),
            ],
            Kind::SavedView => {
                vec![("/spec/queries/0/spec/stepInterval", json!(60)), ("/spec/selectedFields", json!([]))]
            }
            Kind::Rule => vec![("/ruleType", json!("threshold_rule")), ("/condition/thresholds/spec/0/op", json!(">"))],
            Kind::RoutePolicy => vec![("/kind", json!("policy"))],
            Kind::PlannedMaintenance => vec![("/schedule/startTime", json!("2099-01-01T05:30:00+05:30"))],
            Kind::AuthDomain => vec![("/roleMapping/defaultRole", json!("signoz-viewer"))],
            _ => Vec::new(),
        };
        for (pointer, value) in rewritten {
            assert_eq!(rows[0].pointer(pointer), Some(&value), "{kind:?} {pointer}");
        }
    }
}
