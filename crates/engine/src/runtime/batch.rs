//! One call to a backend that serves many reconciles.
//!
//! A reconcile holds its object's lock only while it waits. Once it has given up, the object may be
//! kept or adopted, so no delete may leave on its behalf: see [`unless_one_leaves`].

use futures::stream::{FuturesUnordered, StreamExt};
use parking_lot::Mutex;
use tokio::sync::oneshot;

/// The items that wait for the next batch. Each is answered with an `A`.
pub struct Queue<T, A>(Mutex<Vec<Member<T, A>>>);

/// One item of a batch. Dropping it tells its reconcile that the outcome is unknown.
pub struct Member<T, A> {
    /// What was asked for.
    pub item: T,
    reply: oneshot::Sender<A>,
}

impl<T, A> Default for Queue<T, A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, A> Queue<T, A> {
    /// Queues `item` and waits for its answer. If `turn` comes first, this caller runs `send` for
    /// all who are waiting by then. `None` means that the batch failed or its sender was cancelled.
    pub async fn join<Turn, Sent: Future<Output = ()>>(
        &self,
        item: T,
        turn: impl Future<Output = Turn>,
        send: impl FnOnce(Turn, Vec<Member<T, A>>) -> Sent,
    ) -> Option<A> {
        let (reply, mut answer) = oneshot::channel();
        self.0.lock().push(Member { item, reply });
        let turn = tokio::select! {
            biased;
            answer = &mut answer => return answer.ok(),
            turn = turn => turn,
        };
        let mut batch = std::mem::take(&mut *self.0.lock());
        batch.retain(Member::is_waiting);
        send(turn, batch).await;
        answer.await.ok()
    }
}

impl<T, A> Member<T, A> {
    /// Whether its reconcile has not given up.
    pub fn is_waiting(&self) -> bool {
        !self.reply.is_closed()
    }

    /// Ends its wait.
    pub fn answer(self, answer: A) {
        // It may have given up.
        drop(self.reply.send(answer));
    }
}

/// Runs `call`, and cancels it as soon as one of `members` gives up. A call can wait for the rate
/// limit, or be sent again after a 429, long after its batch was made.
pub async fn unless_one_leaves<'a, T: 'a, A: 'a, R>(
    members: impl IntoIterator<Item = &'a mut Member<T, A>>,
    call: impl Future<Output = R>,
) -> Option<R> {
    let mut leaving = FuturesUnordered::new();
    for member in members {
        leaving.push(member.reply.closed());
    }
    tokio::select! {
        biased;
        Some(()) = leaving.next() => None,
        result = call => Some(result),
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};
    use std::pin::pin;
    use std::task::Poll;

    use futures::poll;

    use super::*;

    type Batch = Vec<Member<u8, usize>>;

    /// Joins without ever getting a turn.
    async fn follow(queue: &Queue<u8, usize>, item: u8) -> Option<usize> {
        queue.join(item, pending(), |(), _| ready(())).await
    }

    #[tokio::test]
    async fn whoever_gets_the_turn_sends_for_all_who_still_wait() {
        let queue = Queue::default();
        let (mut stays, mut leaves) = (pin!(follow(&queue, 1)), Box::pin(follow(&queue, 2)));
        assert!(poll!(&mut stays).is_pending() && poll!(&mut leaves).is_pending());
        drop(leaves);
        let send = async |(), batch: Batch| {
            assert_eq!(Vec::from_iter(batch.iter().map(|member| member.item)), [1, 3]);
            batch.into_iter().enumerate().for_each(|(place, member)| member.answer(place));
        };
        assert_eq!((queue.join(3, ready(()), send).await, stays.await), (Some(1), Some(0)));
    }

    #[tokio::test]
    async fn a_cancelled_sender_leaves_the_others_in_doubt_and_not_waiting() {
        let queue = Queue::default();
        let mut follower = pin!(follow(&queue, 1));
        let mut sender = Box::pin(queue.join(2, ready(()), async |(), _batch: Batch| pending().await));
        assert!(poll!(&mut follower).is_pending() && poll!(&mut sender).is_pending());
        drop(sender);
        assert_eq!(poll!(follower), Poll::Ready(None));
    }

    #[tokio::test]
    async fn a_call_that_is_ready_to_leave_does_not_once_a_member_has_given_up() {
        let (queue, (release, released)) = (Queue::default(), oneshot::channel());
        let send = async |(), mut batch: Batch| assert_eq!(unless_one_leaves(&mut batch, released).await, None);
        let (mut follower, mut sender) = (Box::pin(follow(&queue, 1)), pin!(queue.join(2, ready(()), send)));
        assert!(poll!(&mut follower).is_pending() && poll!(&mut sender).is_pending());
        release.send(()).unwrap();
        drop(follower);
        assert_eq!(sender.await, None);
        assert_eq!(unless_one_leaves(&mut Batch::new(), ready(7)).await, Some(7));
    }
}
