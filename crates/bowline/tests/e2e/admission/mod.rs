//! The webhook, called by the real API server.

mod certificates;
mod tenants;
mod validation;

use bowline::flags::BackendFlags;
use bowline_testbed::{
    cluster::{Kube, Object, OperatorBuilder, Refusal, Sandbox},
    fleet_management::Behaviour,
    process::free_port,
    wait,
};
use serde_json::{Value, json};

use crate::pipelines::{API, Scene, manifest, pipeline};

/// The label by which a test's webhook picks that test's cluster-scoped objects.
const TEST_LABEL: &str = "test";

/// The shipped webhooks, pointed at loopback and limited to one sandbox.
pub(crate) struct Hook {
    sandbox: Sandbox,
    configuration: Object,
    port: u16,
}

impl Hook {
    pub(crate) async fn install(sandbox: &Sandbox) -> Self {
        let (id, port) = (sandbox.id(), free_port());
        let namespaces = [id.to_owned(), format!("{id}-other")];
        let registry = BackendFlags::defaults(&[]).unwrap().registry();
        let mut webhooks = json!(bowline::admission::webhooks(&registry));
        for (webhook, known) in webhooks.as_array_mut().unwrap().iter_mut().zip(registry.kinds()) {
            let path = webhook["clientConfig"]["service"]["path"].as_str().unwrap();
            webhook["clientConfig"] = json!({"url": format!("https://127.0.0.1:{port}{path}")});
            if known.kind.id.namespaced {
                let named = json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": namespaces});
                webhook["namespaceSelector"] = json!({"matchExpressions": [named]});
            } else {
                webhook["objectSelector"] = json!({"matchLabels": {TEST_LABEL: id}});
            }
        }
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            // The chart grants rights on the configuration that has its full name.
        "metadata": {"name": sandbox.operator_namespace()},
            "webhooks": webhooks,
        });
        Self { sandbox: sandbox.clone(), configuration: sandbox.apply_value(&configuration).await, port }
    }

    /// Has `operator` listen where the API server calls.
    fn listening(&self, operator: OperatorBuilder) -> OperatorBuilder {
        operator.flag("webhook-bind-address", "127.0.0.1").flag("webhook-port", &self.port.to_string())
    }

    /// The same with a certificate of its own making.
    pub(crate) fn self_certified(&self, operator: OperatorBuilder) -> OperatorBuilder {
        self.listening(operator).flag("webhook-configuration", &self.configuration.name)
    }

    /// Waits until the API server reaches the webhook and trusts it.
    pub(crate) async fn answering(&self) {
        let probe = pipeline("probe", json!({"configType": "OpenTelemetryCollector"}));
        wait::eventually("the webhook to answer", async || match rehearse(&self.sandbox, &probe).await {
            Err(refusal) if refusal.message.contains("denied the request") => Ok(()),
            other => Err(format!("{other:?}")),
        })
        .await;
    }
}

/// Applies `manifest` in a dry run, which passes through admission and stores nothing.
pub(crate) async fn rehearse(kube: &Kube, manifest: &Value) -> Result<Value, Refusal> {
    let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str).unwrap();
    let object = kube.object(text("/apiVersion"), text("/kind"), text("/metadata/name"));
    object.call("PATCH", "?fieldManager=testbed&force=true&fieldValidation=Strict&dryRun=All", Some(manifest)).await
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Refusal>, expected: &str) {
    let refusal = result.expect_err(expected);
    assert!(refusal.message.contains(expected), "expected {expected:?} in: {refusal}");
}
