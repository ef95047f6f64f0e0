//! The promises that need no injected fault, and so hold on a real backend too.

use bowline_testbed::{cluster::Object, server::When};

use super::trial::{Trial, control, sandbox_for};

/// Create, update, drift, vanish, rest and delete. The interval is ten minutes until drift is
/// tried, so each step before shows that nothing waits for it.
pub async fn life_cycle(trial: &Trial<'_>) {
    let subject = trial.subject;
    let mut operator = trial.operator(&trial.sandbox).await.start().await;
    let (bystander, bystander_id) = trial.create("bystander", "quiet").await;
    let (resource, id) = trial.create("main", "first").await;
    let name = &resource.name;

    trial.apply(name, "second").await.ready().await;
    assert_eq!(trial.only(name, "second").await, id, "an update keeps the object");

    subject.edit(&id, "meddled").await;
    resource.force_sync().await;
    resource.ready().await;
    assert_eq!(trial.only(name, "second").await, id, "force-sync undoes an edit in place");

    control(&resource, "interval", "1s").await;
    resource.ready().await;
    subject.edit(&id, "meddled").await;
    assert_eq!(trial.becomes(name, "second").await, id, "the interval undoes an edit in place");

    subject.delete(&id).await;
    trial.becomes(name, "second").await;
    resource.force_sync().await;
    resource.ready().await;

    if let Some(wire) = subject.wire() {
        // Events are sent in the background, so the last may still be on its way.
        wire.more_calls(&When::reads(), 4).await;
        wire.clear_calls();
        operator.clear_kube_calls();
        operator.restart().await;
        let since = std::time::Instant::now();
        while since.elapsed().as_secs() < 3 {
            wire.more_calls(&When::reads(), 1).await;
        }
        assert!(wire.writes().is_empty(), "a restart and three intervals wrote {:?}", wire.writes());
        assert_eq!(operator.kube_writes(), [], "a restart and three intervals write nothing to Kubernetes");
    }

    resource.remove().await;
    trial.none(name).await;
    assert_eq!(trial.only(&bystander.name, "quiet").await, bystander_id);
}

/// `reclaimPolicy: Orphan` and `suspend` leave the object, for the sweep too.
pub async fn keeping(trial: &Trial<'_>) {
    let operator = trial.operator(&trial.sandbox).await.start().await;
    let (orphan, orphan_id) = trial.create("orphan", "first").await;
    control(&orphan, "reclaimPolicy", "Orphan").await;
    orphan.remove().await;

    let (paused, paused_id) = trial.create("paused", "first").await;
    let suspend = async || {
        control(&paused, "suspend", true).await;
        paused.condition("Suspended", "True", "").await;
    };
    suspend().await;
    trial.subject.edit(&paused_id, "meddled").await;
    trial.apply(&paused.name, "second").await.condition("Suspended", "True", "").await;
    trial.only(&paused.name, "meddled").await;

    control(&paused, "suspend", false).await;
    paused.ready().await;
    trial.only(&paused.name, "second").await;
    suspend().await;
    paused.remove().await;

    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(trial.only(&orphan.name, "first").await, orphan_id);
    assert_eq!(trial.only(&paused.name, "second").await, paused_id);
}

/// One holder at a time, a hand-over when it goes, and no touching another cluster's object.
pub async fn conflicts(trial: &Trial<'_>) {
    let (subject, sandbox) = (trial.subject, &trial.sandbox);
    let _operator = trial.operator(sandbox).await.start().await;
    let (holder, id) = trial.create("holder", "first").await;
    let name = &holder.name;
    let rival = subject.rival(&trial.name("rival"), name, &id, "second");
    let refused = async |resource: &Object| resource.condition("Ready", "False", "Conflict").await;

    let claimant = sandbox.apply_value(&rival).await;
    let message = refused(&claimant).await;
    assert!(message.contains(name), "the conflict names the holder: {message}");
    claimant.remove().await;
    assert_eq!(trial.only(name, "first").await, id, "deleting the loser leaves the object");

    if subject.is_marked() {
        let elsewhere = sandbox_for(subject).await;
        let _other = trial.operator(&elsewhere).await.start().await;
        let mut greedy = rival.clone();
        greedy["metadata"]["annotations"]["bowline.dev/adopt"] = "true".into();
        let foreigner = elsewhere.apply_value(&greedy).await;
        refused(&foreigner).await;
        foreigner.remove().await;
        assert_eq!(trial.only(name, "first").await, id, "another cluster leaves the object");
    }

    refused(&sandbox.apply_value(&rival).await).await;
    holder.remove().await;
    claimant.ready().await;
    assert_eq!(trial.only(name, "second").await, id, "the claimant inherits the very object");
    claimant.remove().await;
    trial.none(name).await;
}
