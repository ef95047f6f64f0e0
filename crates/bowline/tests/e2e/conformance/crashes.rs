//! `kill -9` on either side of every write.
//!
//! Reads change nothing, so these are all the states of the backend that a crash can leave.

use bowline_testbed::{
    cluster::Operator,
    server::{Gate, Moment, When},
};

use super::trial::Trial;

/// Kills the operator if a call reaches `gate` before `work` is done. Gives whether one did.
async fn kill_at(gate: Gate, operator: &mut Operator, work: impl Future) -> bool {
    tokio::select! {
        () = gate.reached() => operator.kill(),
        _ = work => return false,
    }
    true
}

pub async fn crashes(trial: &Trial<'_>) {
    let wire = trial.subject.wire().expect("this test needs a stand-in, since calls to a real backend cannot be held");
    let mut operator = trial.operator(&trial.sandbox).await.start().await;
    // What is made only once, such as a folder, would shift the steps between rounds.
    let (bystander, bystander_id) = trial.create("bystander", "quiet").await;

    for (side, moment) in [("before", Moment::BeforeEffect), ("after", Moment::AfterEffect)] {
        for step in 0.. {
            let name = trial.name(&format!("{side}-{step}"));
            let gate = || wire.hold(When::writes().skip(step).times(1), moment);
            let (mut crashes, mut ids) = (0, Vec::new());
            for text in ["first", "second"] {
                let (gate, resource) = (gate(), trial.apply(&name, text).await);
                if kill_at(gate, &mut operator, resource.ready()).await {
                    crashes += 1;
                    operator.restart().await;
                    resource.ready().await;
                }
                ids.push(trial.only(&name, text).await);
            }
            assert_eq!(ids[0], ids[1], "an interrupted update keeps the object");

            let resource = trial.apply(&name, "second").await;
            let gate = gate();
            resource.delete().await;
            if kill_at(gate, &mut operator, resource.gone()).await {
                crashes += 1;
                operator.restart().await;
                resource.gone().await;
            }
            trial.none(&name).await;
            assert!(step > 0 || crashes == 3, "a create, an update and a delete each write");
            if crashes == 0 {
                break;
            }
        }
    }

    // The worst case: the object exists, nothing records it, and its resource is deleted.
    let gate = wire.hold(When::writes().times(1), Moment::AfterEffect);
    let resource = trial.apply(&trial.name("unrecorded"), "first").await;
    assert!(kill_at(gate, &mut operator, resource.ready()).await);
    resource.delete().await;
    operator.restart().await;
    resource.gone().await;
    trial.none(&resource.name).await;

    assert_eq!(trial.only(&bystander.name, "quiet").await, bystander_id);
}
