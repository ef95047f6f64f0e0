//! Deletes that share a call because the rate limit holds them up.

use bowline_testbed::{
    cluster::Operator,
    server::{Fault, Moment, Reply},
};
use futures::future::join_all;

use super::*;

const COUNT: usize = 6;

fn bulk() -> When {
    When::writes().path("BulkDeletePipelines")
}

fn names_in_first_batch(scene: &Scene) -> Vec<String> {
    let asked: Value = serde_json::from_slice(&scene.stack.server().matching(&bulk())[0].request.body).unwrap();
    let named = scene.stack.pipelines().into_iter().filter(|it| asked["ids"].as_array().unwrap().contains(&it["id"]));
    named.map(|pipeline| pipeline["name"].as_str().unwrap().to_owned()).collect()
}

/// Pipelines whose resources are being deleted, and an operator that is yet to start on them. It
/// may make five calls a second.
async fn doomed(scene: &Scene) -> (Vec<Object>, OperatorBuilder) {
    let mut operator: Operator = scene.operator().start().await;
    let mut resources = Vec::new();
    for number in 0..COUNT {
        resources.push(scene.sandbox.apply_value(&pipeline(&format!("p{number}"), json!({}))).await);
    }
    join_all(resources.iter().map(Object::ready)).await;
    operator.kill();
    join_all(resources.iter().map(Object::delete)).await;
    scene.stack.reset_counts();
    (resources, operator.settings().flag("fleet-api-rps", "5").flag("fleet-api-burst", "1"))
}

#[tokio::test]
async fn a_shared_call_deletes_only_what_was_read_and_found_to_be_ours() {
    let scene = Scene::new(Behaviour::default()).await;
    scene.foreign("theirs", json!({}));
    let (resources, operator) = doomed(&scene).await;
    resources[0].patch(json!({"spec": {"reclaimPolicy": "Orphan"}})).await;
    // Another cluster has taken this one over.
    scene.stack.edit_pipeline("p1", |pipeline| {
        let mark = &mut pipeline["metadata"]["bowline.dev/owner"];
        *mark = json!(format!("1dother{}", &mark.as_str().unwrap()[7..]));
    });
    let _operator = operator.start().await;
    join_all(resources.iter().map(Object::gone)).await;
    assert_eq!(scene.names(), ["p0", "p1", "theirs"]);
    assert!(scene.stack.calls("BulkDeletePipelines") > 0 && scene.stack.calls("GetPipeline") >= COUNT);
}

#[tokio::test]
async fn a_pipeline_that_vanishes_from_a_batch_keeps_no_other_from_going() {
    let scene = Scene::new(Behaviour::default()).await;
    let (resources, operator) = doomed(&scene).await;
    let gate = scene.stack.server().hold(bulk().times(1), Moment::BeforeEffect);
    let _operator = operator.start().await;
    gate.reached().await;
    scene.stack.delete_pipeline(&names_in_first_batch(&scene)[0]);
    gate.release();
    join_all(resources.iter().map(Object::gone)).await;
    assert_eq!(scene.names(), [""; 0]);
}

#[tokio::test]
async fn pipelines_go_where_the_bulk_delete_is_missing_or_its_reply_is_lost() {
    for fault in [Fault::Reply(Reply::text(404, "404 page not found")), Fault::LostReply, Fault::Status(500)] {
        let scene = Scene::new(Behaviour::default()).await;
        let (resources, operator) = doomed(&scene).await;
        let injected = scene.stack.server().inject(bulk(), fault);
        let _operator = operator.start().await;
        join_all(resources.iter().map(Object::gone)).await;
        assert!(scene.names().is_empty() && injected.hits() > 0, "{:?}", scene.names());
    }
}

#[tokio::test]
async fn a_batch_that_is_held_up_spares_a_pipeline_whose_resource_has_given_up() {
    let scene = Scene::new(Behaviour::default()).await;
    let (resources, operator) = doomed(&scene).await;
    let refusals = scene.stack.server().inject(bulk().times(2), Fault::RetryAfter(2));
    let _operator = operator.start().await;
    refusals.hit(1).await;
    // The first to be read sends the batch, so the last is most likely one that only waits for it.
    let last = names_in_first_batch(&scene).pop().unwrap();
    scene.pipeline(&last).patch(json!({"metadata": {"finalizers": null}})).await;
    join_all(resources.iter().map(Object::gone)).await;
    assert_eq!(scene.names(), [last]);
}
