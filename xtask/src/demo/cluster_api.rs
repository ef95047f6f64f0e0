//! The demo for Cluster API: one bundle beside a ClusterClass selects every cluster of that class.

use anyhow::{Context, Result, ensure};
use bowline_testbed::{
    cluster::{Object, Sandbox},
    cluster_api::{self, CLASS_NAME, CLASS_NAMESPACE, RANCHER_FLEET, Version},
};
use serde_json::{Value, json};

use super::stage::{Stage, show, step};

const BUNDLE: &str = include_str!("../../../examples/cluster-api/helmop.yaml");
const VERSION: Version = Version::V1Beta2;
/// The namespace of the ClusterClasses and the bundle, and the one in which Rancher registers clusters.
const CLASSES: &str = "classes";
const WORKSPACE: &str = "fleet-default";

/// Tells the story.
pub async fn run(args: &super::Args) -> Result<()> {
    ensure!(!args.live, "the Cluster API demo has no backend to run against; leave out --live");
    let stage = Stage::open(args, &[]).await?;
    VERSION.install_crds(&stage.sandbox).await;
    step("Starting the operator with --capi-fleet=rancher");
    show("No controller of Cluster API, Rancher or Rancher Fleet runs here, so nothing is deployed.");
    show("The demo makes the objects that they would make, and Bowline does its own part.");
    let operator = stage.operator().flag("backends", "cluster-api").flag("capi-fleet", "rancher");
    let _operator = operator.flag("capi-mapping-grace", "1s").start().await;
    stage.perform(story(&stage)).await
}

/// A Cluster API cluster, and the two objects that Rancher makes when it imports one.
struct Imported {
    capi: Object,
    management: Object,
    target: Object,
}

impl Imported {
    async fn new(sandbox: &Sandbox, namespace: &str, name: &str, class: &str) -> Self {
        sandbox.create_namespace(namespace).await;
        let imported = format!("c-{name}");
        show(&format!("{namespace}/{name} is of the class {CLASSES}/{class}, and Rancher calls it {imported}."));
        let management = cluster_api::management_cluster(&imported, namespace, name, WORKSPACE);
        let cluster = Self {
            capi: sandbox.apply_value(&VERSION.cluster(namespace, name, CLASSES, class)).await,
            management: sandbox.apply_value(&management).await,
            target: sandbox.apply_value(&cluster_api::rancher_fleet_cluster(&imported, WORKSPACE)).await,
        };
        cluster.labelled(class).await;
        cluster
    }

    async fn labelled(&self, class: &str) {
        let bears = |it: &Value| {
            it["metadata"]["labels"][CLASS_NAME] == class && it["metadata"]["labels"][CLASS_NAMESPACE] == CLASSES
        };
        self.target.wait(&format!("to bear the class {class}"), bears).await;
    }
}

/// Asks the API server which clusters the bundle's selector matches.
async fn ensure_targets(stage: &Stage<'_>, bundle: &Object, wanted: &[&str]) -> Result<()> {
    let labels = bundle.get().await["spec"]["targets"][0]["clusterSelector"]["matchLabels"].take();
    let labels = labels.as_object().context("the bundle selects no labels")?.iter();
    let selector: Vec<_> = labels.map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or_default())).collect();
    let args = ["get", "clusters.fleet.cattle.io", "-n", WORKSPACE, "-o", "name", "-l", &selector.join(",")];
    let listed = stage.tool("kubectl", &args).await?;
    let found: Vec<_> = listed.lines().filter_map(|line| line.rsplit('/').next()).collect();
    ensure!(found == wanted, "the bundle should select {wanted:?}, and selects {found:?}");
    Ok(())
}

async fn story(stage: &Stage<'_>) -> Result<()> {
    let sandbox = &stage.sandbox;
    step("One bundle asks for every cluster of the class small (examples/cluster-api/helmop.yaml)");
    let classes = sandbox.create_namespace(CLASSES).await;
    sandbox.create_namespace(WORKSPACE).await;
    let bundle = sandbox.apply(BUNDLE).await;
    show(&format!("Applied {bundle}."));

    step("Teams create clusters in their own namespaces, and Rancher imports them");
    let web = Imported::new(sandbox, "apps", "web", "small").await;
    let api = Imported::new(sandbox, "payments", "api", "small").await;
    let batch = Imported::new(sandbox, "payments", "batch", "large").await;

    step("Bowline has labelled each with its class, so the bundle selects the two small ones");
    ensure_targets(stage, &bundle, &["c-api", "c-web"]).await?;
    let mapping = classes.object(RANCHER_FLEET, "BundleNamespaceMapping", WORKSPACE);
    let selector = json!({"matchLabels": {"kubernetes.io/metadata.name": WORKSPACE}});
    mapping.wait("to select the workspace", |it| it["namespaceSelector"] == selector).await;
    show(&format!("It also made {mapping}, which lets the bundle reach clusters in {WORKSPACE}."));

    step("payments/api moves to the class large, and the bundle no longer selects it");
    api.capi.patch(json!({"spec": {"topology": VERSION.topology(CLASSES, "large")}})).await;
    api.labelled("large").await;
    ensure_targets(stage, &bundle, &["c-web"]).await?;

    step("Someone removes a class label by hand, which would uninstall the bundle, and Bowline puts it back");
    web.target.patch(json!({"metadata": {"labels": {CLASS_NAME: null}}})).await;
    web.labelled("small").await;
    ensure_targets(stage, &bundle, &["c-web"]).await?;

    step("The clusters are deleted");
    for Imported { capi, management, target } in [web, api, batch] {
        for object in [capi, management, target] {
            object.remove().await;
        }
    }
    mapping.gone().await;
    ensure!(bundle.try_get().await.is_some(), "{bundle} is gone");
    show("The mapping went with the last cluster that needed it. The bundle stays.");
    Ok(())
}
