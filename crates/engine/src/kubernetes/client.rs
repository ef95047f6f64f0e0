//! The Kubernetes client, on which every call has a deadline.

use std::time::Duration;

use http::header::RETRY_AFTER;
use http::{Method, Request, Response};
use kube::client::Body;
use kube::{Client, Config};

/// The default limit for one call, from sending to the last byte.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const READ_ATTEMPTS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("the API server did not answer within {0:?}")]
struct TimedOut(Duration);

/// A client whose calls fail after `timeout`. A watch must begin within it, and may then last.
///
/// A write is sent once: a retry down here would pass no [`crate::WriteGate`].
pub fn client(mut config: Config, timeout: Duration) -> kube::Result<Client> {
    config.default_retry = false;
    let inner = Client::try_from(config)?;
    let (namespace, valid_until) = (inner.default_namespace().to_owned(), *inner.valid_until());
    let service = tower::service_fn(move |request| {
        let inner = inner.clone();
        async move {
            let answer = tokio::time::timeout(timeout, exchange(&inner, request)).await;
            answer.unwrap_or_else(|_| Err(kube::Error::Service(TimedOut(timeout).into())))
        }
    });
    Ok(Client::new(service, namespace).with_valid_until(valid_until))
}

async fn exchange(client: &Client, request: Request<Body>) -> kube::Result<Response<Body>> {
    let is_watch = request.uri().query().is_some_and(|query| query.split('&').any(|pair| pair == "watch=true"));
    let response =
        if request.method() == Method::GET { read(client, request).await? } else { client.send(request).await? };
    if is_watch && response.status().is_success() {
        return Ok(response);
    }
    let (head, body) = response.into_parts();
    Ok(Response::from_parts(head, body.collect_bytes().await?.into()))
}

/// Asks again while the API server says that it is busy.
async fn read(client: &Client, request: Request<Body>) -> kube::Result<Response<Body>> {
    let (head, mut attempt) = (request.into_parts().0, 0);
    loop {
        let response = client.send(Request::from_parts(head.clone(), Body::empty())).await?;
        attempt += 1;
        if attempt == READ_ATTEMPTS || !matches!(response.status().as_u16(), 429 | 503 | 504) {
            return Ok(response);
        }
        let asked = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        tokio::time::sleep(asked.map_or(FIRST_BACKOFF * attempt, Duration::from_secs)).await;
    }
}
