//! A backend's answer, and what its status means by default.

use std::time::Duration;

use bytes::Bytes;
use serde::Deserialize;

use crate::content::document::{self, MAX_DEPTH, Size};
use crate::failure::answered;
use crate::{Failure, reason};

/// A complete answer of any status.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: Bytes,
    /// The server's `Retry-After`.
    pub retry_after: Option<Duration>,
    /// How long the call waited for the rate limit.
    pub waited: Duration,
    /// Method and path, for messages.
    pub(super) call: String,
    /// Whether the server's words may be repeated to the resource's author.
    pub(super) quotable: bool,
}

impl Reply {
    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the body is a web page: a login form, a loading screen or a UI's catch-all.
    pub fn is_html(&self) -> bool {
        self.body.trim_ascii_start().starts_with(b"<")
    }

    /// The body as JSON. The failure quotes none of it.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Failure> {
        // What a server already holds must stay readable, or it could never be replaced or deleted.
        let deep = |error| match Size::of_json(&self.body).depth {
            depth if (MAX_DEPTH..=2 * MAX_DEPTH).contains(&depth) => T::deserialize(document::parse_deep(&self.body)?),
            _ => Err(error),
        };
        serde_json::from_slice(&self.body).or_else(deep).map_err(|_| {
            let what = if self.is_html() { "a web page" } else { "an unexpected body" };
            let answer = format!("{} with {what}; check that the endpoint is the server's API", self.status);
            Failure::backend(answered(&self.call, answer))
        })
    }

    /// The call and its status, with the server's `message` if that may be quoted.
    ///
    /// A namespaced connection can name any address, so its server is quoted only once it has
    /// proved to be the backend (see [`crate::Remote::recognise`]). Quote servers only this way.
    pub fn summary(&self, message: &str) -> String {
        let (call, status, message) = (&self.call, self.status, message.trim());
        if self.quotable && UNQUOTED.try_with(|()| ()).is_err() && !message.is_empty() {
            answered(call, format!("{status}: {message}"))
        } else {
            answered(call, status)
        }
    }

    /// The failure that the status means by default, with the [summary](Self::summary) of `message`:
    /// 401 and 403 are `Unauthorized`; 404, 408, 409, 412, 429, 3xx and 5xx may heal; other 4xx are
    /// `Rejected`. Change its class or reason where the backend knows better.
    pub fn failure(&self, message: &str) -> Failure {
        let (status, said) = (self.status, self.summary(message));
        let mut failure = match status {
            401 | 403 => Failure::unauthorized(format!("{said}; check the credential and its rights")),
            300..400 => Failure::recoverable(
                reason::BACKEND_ERROR,
                format!("{said}; redirects are not followed, so set the endpoint to the final URL"),
            ),
            404 | 409 | 412 | 429 => Failure::recoverable(reason::BACKEND_ERROR, said),
            400..499 if status != 408 => Failure::terminal(reason::REJECTED, said),
            _ => Failure::backend(said),
        };
        failure.retry_after = self.retry_after;
        failure
    }
}

tokio::task_local! {
    static UNQUOTED: ();
}

/// Runs `work` so that no failure in it quotes a server. For an object whose spec is gone: the server
/// may repeat the object's secrets, and nothing is left to recognise them by.
pub(crate) async fn unquoted<T>(work: impl Future<Output = T>) -> T {
    UNQUOTED.scope((), Box::pin(work)).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_servers_words_can_be_left_out() {
        let call = "GET /things/1".to_owned();
        let reply =
            Reply { status: 500, body: Bytes::new(), retry_after: None, waited: Duration::ZERO, call, quotable: true };
        let message = async || reply.failure("it answered 400: s3cret").message;
        assert_eq!(unquoted(message()).await, "GET /things/1 answered 500");
        assert_eq!(message().await, "GET /things/1 answered 500: it answered 400: s3cret");
    }
}
