//! Documents that a spec names by URL.
//!
//! A download runs beside the reconcile that asks for it, so a slow host holds no worker that other
//! resources need. It sends no credential, and reaches only addresses that a connection may.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Weak};
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use reqwest::{Client, redirect};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use url::Url;

use super::{Request, Tls, address, body, client_builder};
use crate::failure::{Class, root_cause};
use crate::runtime::memory;
use crate::{Failure, reason};

const MAX_SIZE: usize = 16 << 20;
/// The most bytes that are cached. The oldest documents go first.
const MAX_CACHED: usize = 32 << 20;
/// What an entry weighs besides its document and its URL.
const ENTRY_WEIGHT: usize = 1 << 10;
const MAX_REDIRECTS: usize = 5;
const AT_ONCE_PER_NAMESPACE: usize = 4;
const TIMEOUT: Duration = Duration::from_secs(30);
/// How soon a reconcile looks again for a download that is under way.
const POLL: Duration = Duration::from_millis(250);

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// A document to download.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Download {
    /// Where it is; see [`parse`].
    pub url: Url,
    /// Its checksum in hexadecimal, if the spec gives one.
    pub sha256: Option<String>,
    /// The namespace that asks. Each has its own queue.
    pub namespace: String,
    /// A new value makes a new download, as a new `force-sync` should.
    pub token: Option<String>,
}

/// A URL that may not be downloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    /// It is malformed, or of another scheme.
    #[error("is no http or https URL; write one such as https://example.com/file.json")]
    NotHttp,
    /// It holds a credential.
    #[error("has a user name or a password, which everyone who reads the resource would see; remove it")]
    Credential,
    /// It leads to where clouds hand out the node's credentials.
    #[error("is a link-local address, which Bowline never calls; use another")]
    LinkLocal,
}

/// Reads a URL that may be downloaded.
pub fn parse(text: &str) -> Result<Url, UrlError> {
    let url = Url::parse(text.trim()).map_err(|_| UrlError::NotHttp)?;
    admit(&url).map(|()| url)
}

fn admit(url: &Url) -> Result<(), UrlError> {
    if !matches!(url.scheme(), "http" | "https") {
        Err(UrlError::NotHttp)
    } else if !url.username().is_empty() || url.password().is_some() {
        Err(UrlError::Credential)
    } else if address::literal(url).is_some_and(address::is_link_local) {
        Err(UrlError::LinkLocal)
    } else {
        Ok(())
    }
}

#[derive(Default)]
struct Cache {
    /// `None` while the download is under way.
    entries: HashMap<Download, Option<Finished>>,
    queues: HashMap<String, Weak<Semaphore>>,
}

struct Finished {
    result: Result<Bytes, Failure>,
    at: Instant,
    delivered: bool,
}

impl Download {
    /// The document, as it was at or after `since`; with `None`, any copy will do. Until it has
    /// arrived this fails with [`reason::DOWNLOADING`], and says when to ask again.
    pub fn poll(&self, since: Option<Instant>) -> Result<Bytes, Failure> {
        let mut cache = CACHE.lock();
        match cache.entries.get_mut(self) {
            Some(Some(done)) if !done.delivered || (done.result.is_ok() && since.is_none_or(|it| done.at >= it)) => {
                done.delivered = true;
                return done.result.clone();
            }
            Some(None) => {}
            _ => {
                cache.entries.insert(self.clone(), None);
                let (download, queue) = (self.clone(), cache.queue(&self.namespace));
                tokio::spawn(async move {
                    let _turn = queue.acquire().await;
                    let result = memory::scope(download.fetch()).await;
                    CACHE.lock().store(download, result);
                });
            }
        }
        Err(Failure::new(Class::Pending, reason::DOWNLOADING, format!("{self} is being downloaded")).after(POLL))
    }

    async fn fetch(&self) -> Result<Bytes, Failure> {
        let failed = |cause: String| {
            Failure::recoverable(
                reason::DOWNLOAD_FAILED,
                format!("cannot download {self}, so nothing is changed: {cause}"),
            )
        };
        let unreachable = |error: reqwest::Error| {
            Failure::backend(if error.is_timeout() { "timed out".to_owned() } else { root_cause(&error.without_url()) })
        };
        memory::attribute(&format!("downloads of {}", self.namespace));
        let sent = client().map_err(&failed)?.get(self.url.clone()).timeout(TIMEOUT).send().await;
        let response = sent.map_err(|error| failed(unreachable(error).message))?;
        if !response.status().is_success() {
            return Err(failed(format!("it answered {}; check the address", response.status().as_u16())));
        }
        let received = body::receive(response, &Request::get(""), MAX_SIZE, "it", unreachable).await;
        let bytes = received.map_err(|failure| failed(failure.message))?;
        let sum: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        if self.sha256.as_ref().is_some_and(|expected| !expected.eq_ignore_ascii_case(&sum)) {
            return Err(failed(format!("its sha256 is {sum}; if that is the file you mean, put this in the spec")));
        }
        Ok(bytes)
    }
}

/// Without the query, which may hold a token.
impl std::fmt::Display for Download {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }
}

impl Cache {
    fn queue(&mut self, namespace: &str) -> Arc<Semaphore> {
        self.queues.retain(|_, queue| queue.strong_count() > 0);
        self.queues.get(namespace).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::new(Semaphore::new(AT_ONCE_PER_NAMESPACE));
            self.queues.insert(namespace.to_owned(), Arc::downgrade(&queue));
            queue
        })
    }

    fn store(&mut self, download: Download, result: Result<Bytes, Failure>) {
        self.entries.insert(download, Some(Finished { result, at: Instant::now(), delivered: false }));
        let finished = self.entries.iter().filter_map(|(download, done)| {
            let done = done.as_ref()?;
            Some((done.at, ENTRY_WEIGHT + download.url.as_str().len() + done.result.as_ref().map_or(0, Bytes::len)))
        });
        let mut newest_first = Vec::from_iter(finished);
        newest_first.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0;
        let too_old = newest_first.into_iter().find(|(_, weight)| {
            total += weight;
            total > MAX_CACHED
        });
        if let Some((too_old, _)) = too_old {
            self.entries.retain(|_, done| done.as_ref().is_none_or(|done| done.at > too_old));
        }
    }
}

fn client() -> Result<Client, String> {
    static CLIENT: LazyLock<Result<Client, String>> = LazyLock::new(|| {
        let redirects = redirect::Policy::custom(|next| {
            let downgrades =
                next.url().scheme() != "https" && next.previous().iter().any(|url| url.scheme() == "https");
            if downgrades || next.previous().len() > MAX_REDIRECTS || admit(next.url()).is_err() {
                next.error("it redirects too often, from https to http, or to an address that Bowline never calls")
            } else {
                next.follow()
            }
        });
        let builder = client_builder(&Tls::default()).map_err(|error| error.to_string())?;
        builder.redirect(redirects).referer(false).dns_resolver(address::Resolver).build().map_err(|it| root_cause(&it))
    });
    CLIENT.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_that_a_connection_may_have_are_taken() {
        for (text, expected) in [
            (" https://host.example/a.json?raw=1\n", None),
            ("file:///etc/passwd", Some(UrlError::NotHttp)),
            ("https://ann:pw@host.example/a", Some(UrlError::Credential)),
            ("http://169.254.1.2/a", Some(UrlError::LinkLocal)),
        ] {
            assert_eq!(parse(text).err(), expected, "{text}");
        }
    }

    #[test]
    fn the_oldest_documents_make_room() {
        let mut cache = Cache::default();
        for name in ["a", "b", "c"] {
            let url = parse(&format!("https://host.example/{name}")).unwrap();
            let download = Download { url, sha256: None, namespace: String::new(), token: None };
            cache.store(download, Ok(vec![0; MAX_CACHED / 3].into()));
        }
        let mut kept = Vec::from_iter(cache.entries.keys().map(|download| download.url.path()));
        kept.sort_unstable();
        assert_eq!(kept, ["/b", "/c"]);
    }
}
