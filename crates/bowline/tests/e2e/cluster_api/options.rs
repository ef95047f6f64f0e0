//! Groups, template values, the allow-list and the dry run.

use bowline_testbed::cluster_api::{CLASS_NAME, CLASS_NAMESPACE};
use serde_json::{Value, json};

use super::scene::{MANAGED_BY, Scene, labelled, set_labels, unlabelled};

#[tokio::test]
async fn each_class_in_use_has_a_group_that_bears_its_labels() {
    let scene = Scene::new().await;
    let template = |kind| json!({"templateRef": {"apiVersion": "example.com/v1", "kind": kind, "name": "small"}});
    let class = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "ClusterClass",
        "metadata": {"namespace": scene.classes, "name": "small", "labels": {"size": "s", "tier": "gold"}},
        "spec": {"controlPlane": template("PlaneTemplate"), "infrastructure": template("SiteTemplate")},
    });
    let class = scene.sandbox.apply_value(&class).await;
    let web = scene.imported("web").await;
    let _operator = scene.operator("rancher").flag("capi-cluster-groups", "true").start().await;
    let selected = json!({CLASS_NAME: "small", CLASS_NAMESPACE: scene.classes});
    let group = scene.object("ClusterGroup", &scene.workspace, &format!("small.{}", scene.classes));
    let made = group.wait("to exist", |group| group["metadata"]["labels"]["tier"] == "gold").await;
    assert_eq!(made["spec"], json!({"selector": {"matchLabels": selected}}));

    let narrowed = json!({"matchLabels": {"only": "some"}, "matchExpressions": [{"key": "env", "operator": "Exists"}]});
    group.patch(json!({"spec": {"selector": narrowed}})).await;
    group.wait("to be repaired", |group| group["spec"] == made["spec"]).await;

    set_labels(&class, json!({"tier": null})).await;
    let labels = json!({"size": "s", MANAGED_BY: "bowline", CLASS_NAME: "small", CLASS_NAMESPACE: scene.classes});
    group.wait("to follow its class", |group| group["metadata"]["labels"] == labels).await;
    class.remove().await;
    scene.settle().await;
    assert_eq!(group.get().await["metadata"]["labels"], labels);

    scene.set_class(&web.capi, &scene.workspace, "local").await;
    scene.object("ClusterGroup", &scene.workspace, "local").wait("to exist", |_| true).await;
    group.gone().await;
}

#[tokio::test]
async fn the_turtles_gate_alone_offers_a_cluster_to_bundles() {
    let scene = Scene::new().await;
    let web = scene.imported("web").await;
    let gated = scene.operator("rancher").without("capi-fleet").flag("feature-gates", "fleet-integration=true");
    let _operator = gated.start().await;
    let offers =
        |cluster: &serde_json::Value| cluster["spec"]["templateValues"]["Cluster"]["metadata"]["name"] == "web";
    web.target.wait("to offer the cluster", offers).await;
}

#[tokio::test]
async fn template_values_follow_the_cluster_and_keep_other_keys() {
    let scene = Scene::new().await;
    let web = scene.imported("web").await;
    web.capi.patch_status(scene.version.status(true)).await;
    set_labels(&web.capi, json!({"env": "test"})).await;
    let left_by_turtles =
        json!({"Mine": {"a": 1}, "Cluster": {"status": {"phase": "Old"}, "metadata": {"resourceVersion": "1"}}});
    web.target.patch(json!({"spec": {"templateValues": left_by_turtles}})).await;
    let _operator = scene.operator("rancher").flag("capi-template-values", "true").start().await;
    let offered = async || {
        let mut expected = web.capi.get().await;
        expected.as_object_mut().unwrap().remove("status");
        expected["metadata"]
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "managedFields" && key != "resourceVersion");
        let values = json!({"Mine": {"a": 1}, "Cluster": expected});
        web.target.wait("to offer the cluster", |cluster| cluster["spec"]["templateValues"] == values).await;
    };
    offered().await;
    set_labels(&web.capi, json!({"env": null})).await;
    scene.set_class(&web.capi, &scene.classes, "large").await;
    offered().await;

    web.capi.remove().await;
    assert_eq!(unlabelled(&web.target).await["spec"]["templateValues"]["Mine"], json!({"a": 1}));
}

#[tokio::test]
async fn no_mapping_is_made_outside_the_allow_list() {
    let scene = Scene::new().await;
    let web = scene.imported("web").await;
    let _operator = scene.operator("rancher").flag("capi-class-namespaces", "platform,addons").start().await;
    web.capi.event("ClassNamespaceNotAllowed").await;
    let cluster = labelled(&web.target, &scene.classes, "small").await;
    assert_eq!(cluster["metadata"]["annotations"], Value::Null);
    assert_eq!(scene.mapping(&scene.classes, &scene.workspace).try_get().await, None);
}

#[tokio::test]
async fn a_dry_run_says_what_it_would_write_and_writes_nothing() {
    let scene = Scene::new().await;
    let web = scene.imported("web").await;
    scene.make_mapping(&scene.classes, "unused", json!({MANAGED_BY: "bowline"}), "unused").await;
    let operator = scene.operator("rancher").flag("dry-run", "true").start().await;
    operator
        .logged(&format!("create bundlenamespacemappings.fleet.cattle.io {}/{}", scene.classes, scene.workspace))
        .await;
    operator.logged(&format!("{} with the class {}/small", web.target.name, scene.classes)).await;
    operator
        .logged(&format!("delete the unused bundlenamespacemappings.fleet.cattle.io {}/unused", scene.classes))
        .await;
    assert_eq!(scene.writes(&operator), [""; 0]);
}
