//! Three clusters and a person edit one policy tree at once, while the operators are killed.
//!
//! Each cluster's door judges its writes: all that is not that cluster's must stay as it was. Where
//! Grafana cannot make a write conditional that may fail, and then every route has to come back.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::ensure;
use bowline_testbed::{
    cluster::{Operator, Sandbox},
    control_plane::ControlPlane,
    grafana::{Grafana, Profile, TOKEN},
    server::{Backend, Reply, Request, StandIn},
    wait,
};
use serde_json::{Value, json};

const API_VERSION: &str = "monitoring.grafana-operator.io/v1alpha1";
const ROUTE: &str = "GrafanaNotificationRoute";
const CLUSTERS: usize = 3;
/// How many names of routes each cluster uses.
const NAMES: usize = 12;
/// Widens the time between a cluster's read and its write.
const LATENCY: Duration = Duration::from_millis(30);

#[derive(Default)]
struct Tally {
    writes: AtomicUsize,
    /// Writes that were refused since another came first.
    refused: AtomicUsize,
    /// Writes that changed someone else's routes.
    overreaching: AtomicUsize,
}

struct Door {
    grafana: Grafana,
    cluster: String,
    tally: Arc<Tally>,
}

/// The value that a route asks of a label.
fn asks<'a>(route: &'a Value, label: &str) -> Option<&'a str> {
    route["object_matchers"].as_array()?.iter().find(|matcher| matcher[0] == label)?[2].as_str()
}

/// The cluster whose alerts a route is for. The person's routes have none.
fn cluster_of(route: &Value) -> Option<&str> {
    asks(route, "bowline_namespace")?.split('/').next()
}

impl Backend for Door {
    fn handle(&mut self, request: &Request) -> Reply {
        let others = |tree: &Value| {
            let (mut root, mut routes) = (tree.clone(), tree["routes"].as_array().cloned().unwrap_or_default());
            routes.retain(|route| cluster_of(route) != Some(&self.cluster));
            root["routes"] = routes.into();
            root
        };
        self.grafana.with(|state| {
            let before = others(&state.notifications.tree);
            let reply = state.handle(request);
            let is_write = request.method == "PUT" && !request.path.contains("contact-points");
            let count = |counter: &AtomicUsize, applies: bool| counter.fetch_add(applies.into(), Ordering::Relaxed);
            count(&self.tally.writes, is_write && reply.status < 300);
            count(&self.tally.refused, is_write && reply.status == 409);
            count(&self.tally.overreaching, others(&state.notifications.tree) != before);
            reply
        })
    }
}

struct Cluster {
    sandbox: Sandbox,
    operator: Operator,
    _door: StandIn<Door>,
    /// The edition of each route that should exist.
    wanted: BTreeMap<String, usize>,
}

impl Cluster {
    async fn start(plane: &Arc<ControlPlane>, binary: &Path, grafana: &Grafana, tally: &Arc<Tally>) -> Self {
        let sandbox = Sandbox::new(plane, binary, &["grafana"]).await;
        let door =
            StandIn::start(Door { grafana: grafana.clone(), cluster: sandbox.id().to_owned(), tally: tally.clone() });
        door.set_latency(LATENCY);
        door.drop_bodies();
        let operator = sandbox.operator().env("GRAFANA_CLOUD_URL", &door.url()).env("GRAFANA_CLOUD_API_KEY", TOKEN);
        let operator = operator.flag("default-resources-interval", "2s").flag("sweep-interval", "2s").start().await;
        let email = json!({"type": "email", "settings": {"addresses": "team@example.invalid"}});
        sandbox.apply_value(&manifest("GrafanaContactPoint", "team", json!({"integrations": [email]}))).await;
        Self { sandbox, operator, _door: door, wanted: BTreeMap::new() }
    }

    async fn act(&mut self, step: usize, random: &mut fastrand::Rng) {
        let name = format!("route-{}", random.usize(..NAMES));
        let object = self.sandbox.object(API_VERSION, ROUTE, &name);
        if self.wanted.contains_key(&name) && random.usize(..3) == 0 {
            object.delete().await;
            self.wanted.remove(&name);
        } else if self.wanted.contains_key(&name) || object.try_get().await.is_none() {
            let matchers = [format!("route={name}"), format!("edition={step}")];
            let spec =
                json!({"matchers": matchers, "priority": random.i32(-1..2), "contactPointRef": {"name": "team"}});
            self.sandbox.apply_value(&manifest(ROUTE, &name, spec)).await;
            self.wanted.insert(name, step);
        }
    }

    /// Whether the tree has each wanted route once, in its last edition, and no other of this cluster's.
    async fn compare(&self, routes: &[Value]) -> Result<(), String> {
        let own = routes.iter().filter(|route| cluster_of(route) == Some(self.sandbox.id()));
        let mut found =
            Vec::from_iter(own.map(|route| ["route", "edition"].map(|label| asks(route, label).map(String::from))));
        found.sort();
        let wanted =
            Vec::from_iter(self.wanted.iter().map(|(name, edition)| [Some(name.clone()), Some(edition.to_string())]));
        let resources = self.sandbox.list(API_VERSION, ROUTE).await.len();
        let is_settled = found == wanted && resources == wanted.len();
        is_settled.then_some(()).ok_or_else(|| format!("{resources} resources; wanted {wanted:?}, found {found:?}"))
    }
}

fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// Adds or removes one of the person's routes, anywhere in the tree, and gives those that are left.
fn edit_by_hand(grafana: &Grafana, step: usize, random: &mut fastrand::Rng) -> Vec<Value> {
    let mut own = Vec::new();
    grafana.edit_routes(|routes| {
        let at = random.usize(..=routes.len());
        if routes.get(at).is_some_and(|route| cluster_of(route).is_none()) {
            routes.remove(at);
        } else {
            routes.insert(at, json!({"object_matchers": [["person", "=", step.to_string()]], "group_wait": "1m"}));
        }
        own.extend(routes.iter().filter(|route| cluster_of(route).is_none()).cloned());
    });
    own
}

async fn settle(clusters: &[Cluster], grafana: &Grafana) -> anyhow::Result<()> {
    wait::within(wait::PATIENCE, "the tree to hold exactly the wanted routes", async || {
        let routes = grafana.routes();
        for cluster in clusters {
            cluster.compare(&routes).await?;
        }
        Ok(())
    })
    .await
}

/// Makes `operations` edits on a Grafana with conditional writes, and as many on one without.
pub async fn run(binary: &Path, operations: usize, random: &mut fastrand::Rng) -> anyhow::Result<()> {
    let plane = ControlPlane::start(&[]).await?;
    for (profile, is_conditional) in [(Profile::Cloud, true), (Profile::V11_6, false)] {
        let (grafana, tally, mut clusters) = (Grafana::of(profile), Arc::default(), Vec::new());
        for _ in 0..CLUSTERS {
            clusters.push(Cluster::start(&plane, binary, &grafana, &tally).await);
        }
        for step in 0..operations {
            let cluster = &mut clusters[random.usize(..CLUSTERS)];
            match random.usize(..100) {
                0 => cluster.operator.restart().await,
                1..20 => drop(edit_by_hand(&grafana, step, random)),
                _ => cluster.act(step, random).await,
            }
            tokio::time::sleep(Duration::from_millis(random.u64(..60))).await;
        }
        settle(&clusters, &grafana).await?;

        // All of ours go at once. A write that is not conditional may still be under way before that.
        let left = edit_by_hand(&grafana, operations, random);
        for cluster in &mut clusters {
            for name in std::mem::take(&mut cluster.wanted).into_keys() {
                cluster.sandbox.object(API_VERSION, ROUTE, &name).delete().await;
            }
        }
        settle(&clusters, &grafana).await?;
        let [writes, refused, overreaching] =
            [&tally.writes, &tally.refused, &tally.overreaching].map(|it| it.load(Ordering::Relaxed));
        println!(
            "Policy tree on {profile:?}: {operations} operations, {writes} writes, {refused} refused as stale, \
             {overreaching} that changed another's routes; every route returned"
        );
        ensure!(writes > 0, "the operators never wrote the tree, so nothing was judged");
        ensure!(!is_conditional || overreaching == 0, "a conditional write changed another's routes");
        ensure!(grafana.routes() == left, "the person left {left:?}, and the tree has {:?}", grafana.routes());
    }
    Ok(())
}
