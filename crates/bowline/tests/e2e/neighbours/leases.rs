//! A Lease with the name of a replaced operator's, which anyone can make in their own namespace.

use bowline_testbed::fleet_management::{Behaviour, FleetManagement};

use super::*;
use crate::pipelines::{Scene, pipeline};

fn lease(renewed: jiff::Timestamp) -> Value {
    let renewed = renewed.strftime("%Y-%m-%dT%H:%M:%S%.6fZ").to_string();
    json!({
        "apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "0fcf8538.grafana.com"},
        "spec": {"holderIdentity": "someone", "leaseDurationSeconds": 2_000_000_000, "renewTime": renewed},
    })
}

#[tokio::test]
async fn a_lease_stops_a_backend_only_while_it_is_renewed_and_where_it_is_looked_for() {
    // The Lease is seen from every namespace, so it would stop other tests' operators too.
    let sandbox = support::exclusive(&["fleet-management"]).await;
    let scene = Scene { sandbox, stack: FleetManagement::start_with(Behaviour::default()) };
    let sandbox = &scene.sandbox;
    let serves = async |name: &str, operator: OperatorBuilder| {
        let operator = operator.start().await;
        sandbox.apply_value(&pipeline(name, json!({}))).await.ready().await;
        assert!(!operator.log().contains("standing by"), "{name}");
        operator
    };

    sandbox.apply_value(&lease("2099-01-01T00:00:00Z".parse().unwrap())).await;
    let operator = serves("unrenewed", scene.operator()).await;
    sandbox.apply_value(&lease(jiff::Timestamp::now())).await;
    operator.logged("standing by").await;
    drop(operator);

    for (name, flag, value) in
        [("elsewhere", "replaced-operator-namespaces", "old"), ("off", "replaced-operator-check", "false")]
    {
        sandbox.apply_value(&lease(jiff::Timestamp::now())).await;
        drop(serves(name, scene.operator().flag(flag, value)).await);
    }
    sandbox.apply_value(&lease(jiff::Timestamp::now())).await;
    let named = scene.operator().flag("replaced-operator-namespaces", &format!("old,{}", sandbox.id()));
    named.start().await.logged("standing by").await;
}
