//! Calls to Grafana, and what its many kinds of refusal mean.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bowline_engine::failure::Class;
use bowline_engine::http::{Reply, Request};
use bowline_engine::listing::{self, Listing};
use bowline_engine::shared::Shared;
use bowline_engine::{Failure, KindId, Remote, reason};
use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json;

/// The provisioning API's collection of rules.
pub(crate) const RULES: &str = "/api/v1/provisioning/alert-rules";

/// The reason given when a limit of the Grafana organisation is reached.
const QUOTA_REACHED: &str = "QuotaReached";

/// How often a paused stack is asked to wake.
const WAKE_EVERY: Duration = Duration::from_secs(10);

/// One Grafana server.
#[derive(Clone, Copy)]
pub struct Client<'a> {
    remote: &'a Remote,
}

#[derive(Default)]
struct Probes {
    wake: Shared<()>,
    health: Shared<()>,
}

impl<'a> Client<'a> {
    /// A client for the server behind a connection.
    pub fn new(remote: &'a Remote) -> Self {
        Self { remote }
    }

    /// Makes a call. An answer from Grafana Cloud's gateway, in place of Grafana's own, is a
    /// failure, so that its 404 is never taken for a missing object.
    pub async fn call(&self, request: Request) -> Result<Reply, Failure> {
        self.past_gateway(request).await
    }

    fn past_gateway(&self, request: Request) -> BoxFuture<'_, Result<Reply, Failure>> {
        Box::pin(async move {
            let reply = self.remote.call(request).await?;
            match reply.status {
                404 if error_of(&reply)["code"] == "NotFound" => {
                    self.wake().await;
                    let message = "Grafana Cloud knows no running stack at this URL; if it is paused it is now waking, else check the URL";
                    Err(Failure::recoverable(reason::BACKEND_UNREACHABLE, message))
                }
                503 if is_loading(&reply) => {
                    let failure = Failure::recoverable(
                        reason::BACKEND_UNREACHABLE,
                        "the Grafana stack was asleep and is loading; nothing needs doing",
                    );
                    Err(Failure { retry_after: reply.retry_after, ..failure })
                }
                _ => Ok(reply),
            }
        })
    }

    /// Makes a call that must succeed, and reads its JSON.
    pub async fn json<T: DeserializeOwned>(&self, request: Request) -> Result<T, Failure> {
        Self::accept(self.call(request).await?)?.json()
    }

    /// The reply, if it is a success from the API rather than from a login page.
    pub fn accept(reply: Reply) -> Result<Reply, Failure> {
        if !reply.is_success() {
            return Err(Self::failure(&reply));
        }
        if reply.is_html() {
            reply.json::<Value>()?;
        }
        Ok(reply)
    }

    /// What a refusal means, with Grafana's own words.
    pub fn failure(reply: &Reply) -> Failure {
        let error = error_of(reply);
        let message = error["message"].as_str().unwrap_or_else(|| json::text(&error["error"]));
        let Some((class, reason, advice)) = healing(reply.status, message) else {
            return reply.failure(message);
        };
        Failure::new(class, reason, format!("{}; {advice}", reply.summary(message)))
    }

    /// Fails unless Grafana itself is answering now. A proxy with no route to it gives the same
    /// bare 404 as Grafana does for a missing object.
    pub(crate) fn confirm_grafana(&self) -> BoxFuture<'_, Result<(), Failure>> {
        Box::pin(async move {
            let probe = async {
                let health: Value = self.json(Request::get("/api/health")).await?;
                if health["database"] == "ok" {
                    Ok(())
                } else {
                    Err(Failure::backend(
                        "GET /api/health does not show a working Grafana; check the server and the URL",
                    ))
                }
            };
            self.state::<Probes>().health.get(Instant::now(), probe).await.map(drop)
        })
    }

    /// The server's base URL.
    pub fn url(&self) -> &str {
        self.remote.url()
    }

    /// The last list of a kind, if there is one.
    pub(crate) fn listing(&self, kind: &KindId) -> Option<Arc<Listing>> {
        listing::cached(kind, self.remote)
    }

    /// The one `T` of this connection.
    pub(crate) fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.remote.state()
    }

    /// Only the login page wakes a paused stack. What it answers does not matter.
    async fn wake(&self) {
        let knock = async {
            let _ = self.remote.call(Request::get("/login").query("disableAutoLogin", true).repeatable(false)).await;
            Ok(())
        };
        let _ = self.state::<Probes>().wake.get(ago(WAKE_EVERY), knock).await;
    }
}

/// The instant that lies `age` back, or now on a machine that has not been up so long.
pub(crate) fn ago(age: Duration) -> Instant {
    let now = Instant::now();
    now.checked_sub(age).unwrap_or(now)
}

/// The JSON of an error, or null.
pub(crate) fn error_of(reply: &Reply) -> Value {
    serde_json::from_slice(&reply.body).unwrap_or_default()
}

/// Whether a reply has no body. Before 10.4 Grafana writes that as `null`.
pub(crate) fn is_bare(reply: &Reply) -> bool {
    matches!(reply.body.trim_ascii(), b"" | b"null")
}

fn is_loading(reply: &Reply) -> bool {
    let page_says_so = || reply.body.windows(7).any(|word| word.eq_ignore_ascii_case(b"loading"));
    error_of(reply)["code"] == "Loading" || (reply.is_html() && page_says_so())
}

/// The refusals that can heal without an edit. Only their text tells them from the others.
fn healing(status: u16, message: &str) -> Option<(Class, &'static str, &'static str)> {
    let message = message.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    match status {
        403 if says(&["quota"]) => {
            Some((Class::Recoverable, QUOTA_REACHED, "raise the limit or remove what is not needed"))
        }
        400 if says(&["receiver", "contact point", "time interval", "timing", "folder", "datasource"])
            && says(&["not exist", "not found", "unknown"]) =>
        {
            Some((Class::Recoverable, reason::DEPENDENCY_NOT_READY, "create it in Grafana or change the spec"))
        }
        400 if says(&["recording rules cannot be created"]) => {
            Some((Class::Recoverable, reason::UNSUPPORTED, "switch recording rules on in Grafana's configuration"))
        }
        400 | 409 | 412 if says(&["title", "same name"]) && says(&["unique", "already exists"]) => Some((
            Class::Conflict,
            reason::CONFLICT,
            "this Grafana wants titles to differ within a folder, which ${bowline.cluster} in the title or the folder can ensure",
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_refusals_that_can_heal_are_retried() {
        let reason = |status, message| healing(status, message).map(|(_, reason, _)| reason);
        assert_eq!(reason(403, "Quota reached"), Some("QuotaReached"));
        assert_eq!(reason(403, "Access denied"), None);
        assert_eq!(reason(400, "invalid alert rule: receiver 'oncall' does not exist"), Some("DependencyNotReady"));
        assert_eq!(reason(400, "folder not found"), Some("DependencyNotReady"));
        assert_eq!(reason(400, "invalid alert rule: no queries or expressions are found"), None);
        assert_eq!(reason(412, "A dashboard with the same name in the folder already exists"), Some("Conflict"));
    }
}
