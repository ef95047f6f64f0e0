//! TenantPolicy and cross-namespace discoveries, with users, groups and service accounts.

use bowline_testbed::{
    cluster::Operator,
    server::{Fault, When},
};

use super::*;
use crate::pipelines::annotated;

/// Lets `subject` write `resource` of the group in `kube`'s namespace.
async fn allow(kube: &Kube, subject: Value, resource: &str) {
    let rules = json!([{"apiGroups": ["fleetmanagement.grafana.com"], "resources": [resource], "verbs": ["*"]}]);
    let (version, metadata) = ("rbac.authorization.k8s.io/v1", json!({"name": "writers"}));
    kube.apply_value(&json!({"apiVersion": version, "kind": "Role", "metadata": metadata, "rules": rules})).await;
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "writers"});
    let binding = json!({"apiVersion": version, "kind": "RoleBinding", "metadata": metadata, "roleRef": role, "subjects": [subject]});
    kube.apply_value(&binding).await;
}

/// Waits until a new binding is in force, and gives what admission then says.
async fn authorised(kube: &Kube, manifest: &Value) -> Result<Value, Refusal> {
    wait::eventually("the binding to take effect", async || match rehearse(kube, manifest).await {
        Err(refusal) if refusal.status == 403 && !refusal.message.contains("webhook") => Err(refusal.to_string()),
        answer => Ok(answer),
    })
    .await
}

/// An enforcing operator, and a policy that holds `subjects` to `team=a` in the main namespace.
async fn confine(scene: &Scene, subjects: Value) -> (Object, Operator) {
    let (sandbox, id) = (&scene.sandbox, scene.sandbox.id());
    allow(sandbox, json!({"kind": "Group", "name": "system:authenticated"}), "*").await;
    let hook = Hook::install(sandbox).await;
    let operator = scene.operator().flag("enable-tenant-policy-enforcement", "true");
    let operator = hook.self_certified(operator.flag("enable-pipeline-discovery-controller", "true")).start().await;
    hook.answering().await;
    let here = json!({"matchLabels": {"kubernetes.io/metadata.name": id}});
    let spec = json!({"subjects": subjects, "requiredMatchers": ["team=a"], "namespaceSelector": here});
    (sandbox.apply_value(&manifest("TenantPolicy", id, spec)).await, operator)
}

fn for_team(team: &str) -> Value {
    pipeline("logs", json!({"matchers": [format!("team = \"{team}\"")]}))
}

#[tokio::test]
async fn a_policy_binds_its_users_groups_and_service_accounts_in_its_namespaces() {
    let scene = Scene::new(Behaviour::default()).await;
    let (sandbox, id) = (&scene.sandbox, scene.sandbox.id());
    let other = sandbox.add_namespace("other").await;
    allow(&other, json!({"kind": "User", "name": "developer"}), "*").await;
    let subjects = json!([
        {"kind": "User", "name": "developer"},
        {"kind": "Group", "name": "team-a"},
        {"kind": "ServiceAccount", "name": "deployer", "namespace": id},
    ]);
    let (policy, _operator) = confine(&scene, subjects).await;
    assert_eq!(policy.ready().await["status"]["boundSubjectCount"], 3);

    let account = format!("system:serviceaccount:{id}:deployer");
    for tenant in
        [sandbox.as_user("developer", &[]), sandbox.as_user("member", &["team-a"]), sandbox.as_user(&account, &[])]
    {
        authorised(&tenant, &for_team("a")).await.unwrap();
        assert_refused(rehearse(&tenant, &for_team("b")).await, r#"spec.matchers must include one of [team="a"]"#);
    }
    rehearse(&sandbox.as_user("team-a", &["developer"]), &for_team("b")).await.unwrap();
    authorised(&other.as_user("developer", &[]), &for_team("b")).await.unwrap();

    // The same with a token of the account's own, through kubectl.
    let deployer = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "deployer"}});
    let granted =
        sandbox.apply_value(&deployer).await.call("POST", "/token", Some(&json!({"spec": {}}))).await.unwrap();
    let file = sandbox.scratch().write("pipeline.json", for_team("b").to_string()).unwrap();
    let token = granted["status"]["token"].as_str().unwrap();
    let refused = sandbox.tool("kubectl", &["--token", token, "create", "-f", file.to_str().unwrap()]).await.stderr;
    assert!(refused.contains(&format!("denied the request: spec: TenantPolicy {id} forbids this")), "{refused}");

    // The policy has no test label, so no webhook sees this.
    policy.patch(json!({"spec": {"requiredMatchers": ["team=a,env=b"]}})).await;
    policy.condition("Valid", "False", "ParseError").await;
    assert_refused(rehearse(&sandbox.as_user("developer", &[]), &for_team("a")).await, "forbids this");
}

#[tokio::test]
async fn a_tenant_cannot_take_anothers_object_pipeline_or_collector() {
    let scene = Scene::new(Behaviour::default()).await;
    let (sandbox, stack) = (&scene.sandbox, &scene.stack);
    stack.register("ours", &[("team", "a")]);
    stack.register("theirs", &[("team", "a")]);
    stack.set_remote("theirs", "team", "b");
    let theirs = sandbox.apply_value(&for_team("b")).await;
    // So wide a group has the operator in it too.
    let (_policy, _operator) = confine(&scene, json!([{"kind": "Group", "name": "system:serviceaccounts"}])).await;
    theirs.ready().await;
    let tenant = sandbox.as_user("system:serviceaccount:ci:deployer", &[]);

    assert_refused(authorised(&tenant, &for_team("a")).await, "the stored object is not the tenant's");
    let adopting = annotated(pipeline("new", json!({})), json!({"bowline.dev/adopt": "true"}));
    assert_refused(rehearse(&tenant, &adopting).await, "adopting");
    assert_refused(rehearse(&tenant, &manifest("PipelineDiscovery", "all", json!({}))).await, "use ReadOnly");
    let selector = json!({"matchers": ["team=a"], "collectorIDs": ["theirs"]});
    let by_id = manifest("RemoteAttributePolicy", "ids", json!({"selector": selector, "attributes": {"k": "v"}}));
    assert_refused(rehearse(&tenant, &by_id).await, "collectorIDs");

    let relabel = |id: &str| manifest("Collector", id, json!({"id": id, "remoteAttributes": {"team": "a"}}));
    rehearse(&tenant, &relabel("ours")).await.unwrap();
    for id in ["theirs", "unregistered"] {
        assert_refused(rehearse(&tenant, &relabel(id)).await, "must be registered and match");
    }
    let outage = stack.server().inject(When::any().path("GetCollector"), Fault::Status(500));
    assert_refused(rehearse(&tenant, &relabel("ours")).await, "cannot be checked");
    outage.clear();

    stack.put_pipeline(json!({"name": "unowned", "contents": "loki.write \"a\" {}", "matchers": ["team=c"]}));
    sandbox.apply_value(&manifest("PipelineDiscovery", "all", json!({"importMode": "ReadOnly"}))).await.ready().await;
    sandbox.object(API, "Pipeline", "unowned").ready().await;
}

#[tokio::test]
async fn a_discovery_mirrors_elsewhere_only_for_an_author_who_may_write_there() {
    let scene = Scene::new(Behaviour::default()).await;
    let (sandbox, developer) = (&scene.sandbox, json!({"kind": "User", "name": "developer"}));
    let other = sandbox.add_namespace("other").await;
    allow(sandbox, developer.clone(), "*").await;
    let hook = Hook::install(sandbox).await;
    // With default flags, and so with both discoveries off.
    let _operator = hook.self_certified(scene.operator()).start().await;
    hook.answering().await;

    let author = sandbox.as_user("developer", &[]);
    let into = |kind: &str, target: &str| manifest(kind, "all", json!({"targetNamespace": target}));
    for kind in ["PipelineDiscovery", "CollectorDiscovery"] {
        authorised(&author, &into(kind, sandbox.id())).await.unwrap();
        assert_refused(rehearse(&author, &into(kind, other.namespace())).await, "spec.targetNamespace");
    }

    allow(&other, developer, "pipelines").await;
    authorised(&other.as_user("developer", &[]), &for_team("a")).await.unwrap();
    rehearse(&author, &into("PipelineDiscovery", other.namespace())).await.unwrap();
    assert_refused(
        rehearse(&author, &into("CollectorDiscovery", other.namespace())).await,
        "may not create collectors",
    );
}
