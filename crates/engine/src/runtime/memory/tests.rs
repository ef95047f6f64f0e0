use futures::FutureExt;
use futures::future::join_all;

use super::*;

const MIB: usize = 1 << 20;

fn budget() -> &'static Budget {
    Box::leak(Box::new(Budget::new()))
}

fn work(budget: &'static Budget, server: &str) -> Arc<Work> {
    let work = Work::new(budget, &budget.resources);
    work.account.lock().server = server.to_owned();
    Arc::new(work)
}

/// The work, if it got `bytes` without waiting.
fn granted(budget: &'static Budget, server: &str, bytes: usize) -> Option<Arc<Work>> {
    let work = work(budget, server);
    work.draw(bytes, 0).now_or_never()?;
    Some(work)
}

#[test]
fn large_work_takes_turns_while_other_work_goes_on() {
    let budget = budget();
    let first = granted(budget, "a", 300 * MIB).unwrap();
    assert!(granted(budget, "b", 40 * MIB).is_none());
    assert!(granted(budget, "a", 10 * MIB).is_some());
    drop(first);
    assert!(granted(budget, "b", 40 * MIB).is_some());
}

#[test]
fn one_server_cannot_take_the_whole_pool_and_small_work_never_waits() {
    let budget = budget();
    let hung: Vec<_> = std::iter::from_fn(|| granted(budget, "hung", 9 * MIB)).take(100).collect();
    assert_eq!(hung.len(), 4);
    let others: Vec<_> = std::iter::from_fn(|| granted(budget, "other", 9 * MIB)).take(100).collect();
    assert_eq!(others.len(), 2);
    assert!(granted(budget, "hung", MIB).is_some());
    let list = WORK.scope(work(budget, "hung"), shared(draw(24 * MIB)));
    assert!(list.now_or_never().is_some(), "those who hold the pool may all be waiting for this list");
}

#[tokio::test]
async fn work_that_grows_in_steps_always_ends_and_gives_everything_back() {
    for seed in 0..50 {
        let (budget, mut random) = (budget(), fastrand::Rng::with_seed(seed));
        let all = (0..30).map(|_| {
            let steps: Vec<_> = (0..random.usize(1..6)).map(|_| (random.usize(..14 * MIB), random.bool())).collect();
            WORK.scope(work(budget, ["a", "b", "c"][random.usize(..3)]), async move {
                for (bytes, is_list) in steps {
                    if is_list {
                        shared(draw(3 * bytes)).await
                    } else {
                        draw(bytes).await
                    }
                    tokio::task::yield_now().await;
                }
            })
        });
        let ended = tokio::time::timeout(Duration::from_secs(60), join_all(all)).await;
        assert!(ended.is_ok(), "seed {seed}");
        let all = [("a", PER_SERVER + FREE), ("b", POOL - PER_SERVER + FREE), ("c", usize::MAX)];
        assert!(all.map(|(server, bytes)| granted(budget, server, bytes)).iter().all(Option::is_some));
    }
}

#[tokio::test]
async fn a_wait_for_memory_does_not_count_against_a_deadline() {
    let (budget, limit) = (budget(), Duration::from_millis(200));
    let first = granted(budget, "a", 300 * MIB).unwrap();
    let release = async {
        tokio::time::sleep(limit * 3).await;
        drop(first);
    };
    let (second, ()) = tokio::join!(WORK.scope(work(budget, "b"), within(limit, draw(300 * MIB))), release);
    assert_eq!(second, Some(()));
    assert_eq!(within(limit, std::future::pending::<()>()).await, None);
}

#[tokio::test]
async fn work_that_has_the_turn_lends_it_to_the_list_that_it_waits_for() {
    let (budget, list, since) = (budget(), crate::runtime::shared::Shared::default(), Instant::now());
    let large = granted(budget, "a", 300 * MIB).unwrap();
    let fetch = async || {
        shared(draw(40 * MIB)).await;
        Ok(())
    };
    let mut sweep = Box::pin(WORK.scope(work(budget, "a"), list.get(since, fetch())));
    assert!((&mut sweep).now_or_never().is_none());
    let both = async { tokio::join!(sweep, WORK.scope(large.clone(), list.get(since, fetch()))) };
    assert!(tokio::time::timeout(Duration::from_secs(60), both).await.is_ok());
    assert!(granted(budget, "b", 40 * MIB).is_none());
}
