//! Receives a reply's body within the limits and the memory budget.

use bytes::Bytes;
use reqwest::Response;

use super::Request;
use crate::content::document::{MAX_WEIGHT, Meter, Size};
use crate::failure::answered;
use crate::runtime::memory;
use crate::{Failure, reason};

/// Roughly what is kept of one item of a list.
const ITEM_WEIGHT: usize = 512;
/// Memory for a body of unknown length is drawn in steps of this.
const STEP: usize = 256 << 10;
/// A body over this size gets room for the largest reply at once. It is then never copied, and
/// allocators give so large a block back to the system. Only what is written to takes memory.
const LARGE: usize = 4 << 20;

/// The body of `response`, with memory drawn for it and for what parsing it will build.
pub(super) async fn receive(
    mut response: Response,
    request: &Request,
    max_reply: usize,
    call: &str,
    unreachable: impl Fn(reqwest::Error) -> Failure,
) -> Result<Bytes, Failure> {
    let too_large = |limit: usize, of: &str| {
        let reason = if request.max_reply < max_reply { reason::REPLY_TOO_LARGE } else { reason::BACKEND_ERROR };
        Failure::recoverable(reason, answered(call, format!("with more than the limit of {} MiB{of}", limit >> 20)))
            .in_doubt()
    };
    let limit = max_reply.min(request.max_reply);
    let mut drawn = usize::try_from(response.content_length().unwrap_or(0)).unwrap_or(usize::MAX);
    if drawn > limit {
        return Err(too_large(limit, ""));
    }
    memory::draw(drawn).await;
    let mut body = Vec::with_capacity(if drawn > LARGE { max_reply } else { drawn });
    while let Some(chunk) = response.chunk().await.map_err(&unreachable)? {
        let length = body.len() + chunk.len();
        if length > limit {
            return Err(too_large(limit, ""));
        }
        if length > drawn {
            let more = (length - drawn).next_multiple_of(STEP);
            memory::draw(more).await;
            drawn += more;
        }
        if length > LARGE {
            body.reserve_exact(max_reply - body.len());
        }
        body.extend_from_slice(&chunk);
    }
    let weight = match request.items_at.filter(|_| response.status().is_success()) {
        Some(depth) => Meter::count_at(depth, &body).saturating_mul(ITEM_WEIGHT),
        None => Size::of_json(&body).weight,
    };
    if weight > MAX_WEIGHT {
        return Err(too_large(MAX_WEIGHT, " once parsed"));
    }
    memory::draw(weight).await;
    Ok(body.into())
}
