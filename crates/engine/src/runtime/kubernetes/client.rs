//! The Kubernetes client, on which every call has a deadline and every page of a list a size.

use std::time::Duration;

use http::header::RETRY_AFTER;
use http::request::Parts;
use http::{Method, Request, Response};
use http_body_util::BodyExt;
use kube::client::Body;
use kube::{Client, Config};

use crate::content::document::Meter;

/// The default limit for one call, from sending to the last byte.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const READ_ATTEMPTS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
/// A page of a list that weighs more is asked for again with fewer objects.
const PAGE_WEIGHT: usize = 32 << 20;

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
    if request.method() != Method::GET {
        return whole(client.send(request).await?).await;
    }
    let mut head = request.into_parts().0;
    loop {
        let response = read(client, &head).await?;
        let limit = parameter(&head, "limit").and_then(|limit| limit.parse::<u32>().ok()).filter(|limit| *limit > 1);
        match limit {
            _ if !response.status().is_success() => return whole(response).await,
            _ if parameter(&head, "watch") == Some("true") => return Ok(response),
            None => return whole(response).await,
            Some(limit) => match page(response).await? {
                Some(page) => return Ok(page),
                None => set_limit(&mut head, limit.div_ceil(8))?,
            },
        }
    }
}

fn parameter<'a>(head: &'a Parts, name: &str) -> Option<&'a str> {
    head.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

/// A `continue` token holds only a position, so each page may have its own limit.
fn set_limit(head: &mut Parts, limit: u32) -> kube::Result<()> {
    let others = head.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.starts_with("limit="));
    let uri = format!("{}?{}&limit={limit}", head.uri.path(), others.collect::<Vec<_>>().join("&"));
    head.uri = uri.parse().map_err(|error| kube::Error::HttpError(http::Error::from(error)))?;
    Ok(())
}

async fn whole(response: Response<Body>) -> kube::Result<Response<Body>> {
    let (head, body) = response.into_parts();
    Ok(Response::from_parts(head, body.collect_bytes().await?.into()))
}

/// As [`whole`], unless the page weighs too much.
async fn page(response: Response<Body>) -> kube::Result<Option<Response<Body>>> {
    let ((head, mut body), mut bytes, mut meter) = (response.into_parts(), Vec::new(), Meter::default());
    while let Some(frame) = body.frame().await {
        let data = frame?.into_data().unwrap_or_default();
        meter.feed(&data);
        bytes.extend_from_slice(&data);
        if bytes.len() + meter.size().weight > PAGE_WEIGHT {
            return Ok(None);
        }
    }
    Ok(Some(Response::from_parts(head, bytes.into())))
}

/// Asks again while the API server says that it is busy.
async fn read(client: &Client, head: &Parts) -> kube::Result<Response<Body>> {
    let mut attempt = 0;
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
