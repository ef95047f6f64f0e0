//! Grafana's notification kinds as subjects. A person acts through the HTTP API, real or not.

use async_trait::async_trait;
use bowline_testbed::{
    cluster::{OperatorBuilder, Sandbox},
    grafana::{Kind, Profile},
    server::Wire,
};
use serde_json::{Value, json};

use super::{Found, Promise, Subject, grafana::Stack, run, suite};

const API: &str = "/api/v1/provisioning";
const SILENCES: &str = "/api/alertmanager/grafana/api/v2/silence";
/// The years that stand for the texts in a mute timing.
const TEXTS: [&str; 4] = ["quiet", "first", "second", "meddled"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sort {
    ContactPoint,
    Timing,
    Template,
    Route,
    ClusterRoute,
    Silence,
}

suite!(contact_point, Notify::of(Sort::ContactPoint, Profile::Cloud));
suite!(mute_timing, Notify::of(Sort::Timing, Profile::Cloud));
suite!(template, Notify::of(Sort::Template, Profile::Cloud));
suite!(route, Notify::of(Sort::Route, Profile::Cloud));
suite!(silence, Notify::of(Sort::Silence, Profile::Cloud));

/// The life cycle of every kind on one more release, and with `BOWLINE_TEST_GRAFANA_THOROUGH` set
/// every other promise too.
macro_rules! releases {
    ($($name:ident: $profile:ident),*) => {$(
        #[tokio::test]
        async fn $name() {
            let sorts = [Sort::ContactPoint, Sort::Timing, Sort::Template, Sort::Route, Sort::Silence];
            futures::future::join_all(sorts.map(|sort| conforms(sort, Profile::$profile))).await;
        }
    )*};
}

releases!(on_10_4: V10_4, on_11_1: V11_1, on_11_6: V11_6, on_12_1: V12_1, on_12_4: V12_4, on_13: V13);

fn is_thorough() -> bool {
    std::env::var_os("BOWLINE_TEST_GRAFANA_THOROUGH").is_some()
}

async fn conforms(sort: Sort, profile: Profile) {
    let promises = [Promise::LifeCycle, Promise::Keeping, Promise::Conflicts, Promise::Crashes];
    for promise in &promises[..if is_thorough() { 4 } else { 1 }] {
        run(*promise, &Notify::of(sort, profile)).await;
    }
}

/// Each run of a cluster-scoped kind costs a cluster, and it shares its adapter with the other route.
#[tokio::test]
async fn a_cluster_route_conforms_in_its_life_cycle_and_on_conflicts() {
    run(Promise::Conflicts, &Notify::of(Sort::ClusterRoute, Profile::Cloud)).await;
    for profile in Profile::ALL.into_iter().filter(|profile| is_thorough() || *profile == Profile::Cloud) {
        conforms(Sort::ClusterRoute, profile).await;
    }
}

struct Notify {
    sort: Sort,
    stack: Stack,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn year(text: &str) -> String {
    (2001 + TEXTS.iter().position(|known| *known == text).unwrap()).to_string()
}

/// The value in a route's matcher on `label`.
fn asks<'a>(route: &'a Value, label: &str) -> Option<&'a str> {
    items(&route["object_matchers"]).iter().find(|matcher| matcher[0] == label)?[2].as_str()
}

fn route_id(route: &Value) -> Option<&str> {
    asks(route, "bowline_route")?.split(' ').nth(3)
}

fn silence_id(silence: &Value) -> Option<&str> {
    silence["createdBy"].as_str()?.split(' ').nth(1)
}

impl Notify {
    fn of(sort: Sort, profile: Profile) -> Self {
        Self { sort, stack: Stack::of(Kind::Rule, profile) }
    }

    fn collection(&self) -> String {
        match self.sort {
            Sort::ContactPoint => format!("{API}/contact-points"),
            Sort::Timing => format!("{API}/mute-timings"),
            Sort::Template => format!("{API}/templates"),
            Sort::Route | Sort::ClusterRoute => format!("{API}/policies"),
            Sort::Silence => format!("{SILENCES}s"),
        }
    }

    async fn all(&self) -> Vec<Value> {
        let all = self.stack.call("GET", &self.collection(), None).await;
        let live = |object: &&Value| object["status"]["state"] != "expired";
        items(all.get("routes").unwrap_or(&all)).iter().filter(live).cloned().collect()
    }

    async fn stored(&self, id: &str) -> Value {
        self.all().await.into_iter().find(|object| object["name"] == id || silence_id(object) == Some(id)).unwrap()
    }

    async fn edit_routes(&self, change: impl FnOnce(&mut Vec<Value>)) {
        let mut tree = self.stack.call("GET", &self.collection(), None).await;
        change(tree["routes"].as_array_mut().unwrap());
        self.stack.call_unlocked("PUT", &self.collection(), &tree).await;
    }
}

#[async_trait(?Send)]
impl Subject for Notify {
    fn backend(&self) -> &'static str {
        "grafana"
    }

    fn wire(&self) -> Option<&Wire> {
        self.stack.wire()
    }

    fn is_marked(&self) -> bool {
        true
    }

    fn is_cluster_scoped(&self) -> bool {
        self.sort == Sort::ClusterRoute
    }

    async fn connect(&self, sandbox: &Sandbox, operator: OperatorBuilder) -> OperatorBuilder {
        self.stack.connect(sandbox, operator).await
    }

    fn manifest(&self, name: &str, text: &str) -> Value {
        let (matchers, email) =
            ([format!("test={name}")], json!({"addresses": "nobody@example.invalid", "subject": text}));
        let (kind, spec) = match self.sort {
            Sort::ContactPoint => {
                ("ContactPoint", json!({"name": name, "integrations": [{"type": "email", "settings": email}]}))
            }
            Sort::Timing => ("MuteTiming", json!({"name": name, "timeIntervals": [{"years": [year(text)]}]})),
            Sort::Template => ("NotificationTemplate", json!({"name": name, "template": format!("<{text}>")})),
            Sort::Route => ("NotificationRoute", json!({"matchers": matchers, "groupBy": [text]})),
            Sort::ClusterRoute => ("ClusterNotificationRoute", json!({"matchers": matchers, "groupBy": [text]})),
            Sort::Silence => ("Silence", json!({"matchers": matchers, "comment": text, "duration": "1h"})),
        };
        let kind = format!("Grafana{kind}");
        json!({"apiVersion": "monitoring.grafana-operator.io/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
    }

    fn rival(&self, rival: &str, name: &str, id: &str, text: &str) -> Value {
        let mut manifest = self.manifest(name, text);
        manifest["metadata"]["name"] = json!(rival);
        if manifest["spec"]["name"].is_null() {
            manifest["spec"]["uid"] = json!(id);
        }
        manifest
    }

    async fn find(&self, name: &str) -> Vec<Found> {
        let found = |object: &Value| {
            let named = object["name"].as_str().filter(|called| *called == name);
            let (id, text) = match self.sort {
                Sort::ContactPoint => (named?, object["settings"]["subject"].as_str()?),
                Sort::Timing => {
                    (named?, *TEXTS.iter().find(|text| object["time_intervals"][0]["years"][0] == year(text))?)
                }
                Sort::Template => (named?, object["template"].as_str()?.split(['<', '>']).nth(1)?),
                Sort::Route | Sort::ClusterRoute => {
                    (route_id(object).filter(|_| asks(object, "test") == Some(name))?, object["group_by"][0].as_str()?)
                }
                Sort::Silence => {
                    let is_it = items(&object["matchers"]).iter().any(|matcher| matcher["value"] == name);
                    (silence_id(object).filter(|_| is_it)?, object["comment"].as_str()?)
                }
            };
            Some(Found { id: id.to_owned(), text: text.to_owned() })
        };
        self.all().await.iter().filter_map(found).collect()
    }

    async fn edit(&self, id: &str, text: &str) {
        if matches!(self.sort, Sort::Route | Sort::ClusterRoute) {
            let change = |routes: &mut Vec<Value>| {
                routes.iter_mut().find(|route| route_id(route) == Some(id)).unwrap()["group_by"] = json!([text]);
            };
            return self.edit_routes(change).await;
        }
        let (mut object, collection) = (self.stored(id).await, self.collection());
        let (method, path) = match self.sort {
            Sort::ContactPoint => {
                object["settings"]["subject"] = text.into();
                ("PUT", format!("{collection}/{}", object["uid"].as_str().unwrap()))
            }
            Sort::Timing => {
                object["time_intervals"][0]["years"][0] = year(text).into();
                ("PUT", format!("{collection}/{id}"))
            }
            Sort::Template => {
                let [before, _, after] = Vec::from_iter(object["template"].as_str().unwrap().split(['<', '>']))[..]
                else {
                    panic!("{object}")
                };
                object["template"] = format!("{before}<{text}>{after}").into();
                ("PUT", format!("{collection}/{id}"))
            }
            _ => {
                object["comment"] = text.into();
                ("POST", collection)
            }
        };
        self.stack.call(method, &path, Some(&object)).await;
    }

    async fn delete(&self, id: &str) {
        let path = match self.sort {
            Sort::Route | Sort::ClusterRoute => {
                return self.edit_routes(|all| all.retain(|it| route_id(it) != Some(id))).await;
            }
            Sort::ContactPoint => format!("{}/{}", self.collection(), self.stored(id).await["uid"].as_str().unwrap()),
            Sort::Timing | Sort::Template => format!("{}/{id}", self.collection()),
            Sort::Silence => format!("{SILENCES}/{}", self.stored(id).await["id"].as_str().unwrap()),
        };
        self.stack.call("DELETE", &path, None).await;
    }
}
