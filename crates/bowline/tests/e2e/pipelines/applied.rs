//! Ready means that the stack holds what decides who gets which configuration.

use bowline_testbed::fleet_management::Behaviour;
use serde_json::json;

use super::{Scene, pipeline};

#[tokio::test]
async fn a_deciding_field_that_the_stack_loses_is_not_applied_and_a_lost_source_is_only_noted() {
    let scene = Scene::new(Behaviour::default()).await;
    let _operator = scene.operator().flag("default-resources-retry-interval", "1h").start().await;
    for field in ["matchers", "enabled"] {
        scene.stack.lose(Some(field));
        let resource = scene.sandbox.apply_value(&pipeline(field, json!({}))).await;
        let message = resource.condition("Ready", "False", "NotApplied").await;
        assert!(message.contains(field), "{message}");
        resource.event("NotApplied").await;

        scene.stack.reset_counts();
        resource.force_sync().await;
        assert_eq!(scene.stack.writes(), 1);
        scene.stack.lose(None);
        resource.force_sync().await;
        resource.ready().await;
    }

    scene.stack.lose(Some("source"));
    let from_git = pipeline("source", json!({"source": {"type": "Git", "namespace": "repo"}}));
    let resource = scene.sandbox.apply_value(&from_git).await;
    resource.ready().await;
    assert!(resource.condition("Rewritten", "True", "").await.contains("source"));
}
