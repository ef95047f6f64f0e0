//! Fetches collectors' attributes from an HTTP endpoint or a SQL database.
//!
//! A source is chosen by whoever may write an ExternalAttributeSync, and its errors end up in
//! that resource's status. So addresses are checked, sizes are capped, and no error quotes a
//! reply or a credential.

mod address;
mod dsn;
mod http;
mod json;
mod records;
mod schedule;
mod sql;
mod zone;

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

pub use self::address::{AllowList, Allowed};
pub use self::http::check_url;
pub use self::records::{Mapping, Records};
pub use self::schedule::{Schedule, ScheduleError};
pub use self::sql::{Driver, check_query};
pub use self::zone::Zone;

/// The limit for one fetch, from the name look-up to the last record.
pub const TIMEOUT: Duration = Duration::from_secs(30);
/// The most records in one fetch.
pub const MAX_RECORDS: usize = 250_000;
/// The most bytes in one reply or result set.
pub const MAX_BYTES: usize = 32 << 20;

/// The keys of a Secret that sources read.
pub const SECRET_KEYS: [&str; 7] = ["bearer-token", "username", "password", "dsn", "ca.crt", "tls.crt", "tls.key"];

/// Where records come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A JSON document.
    Http {
        /// Where it is.
        url: Url,
        /// Whether to ask with POST, not GET.
        post: bool,
        /// The dotted keys that lead to the array of records.
        records_path: String,
    },
    /// A query's rows. The Secret's `dsn` says where the server is.
    Sql {
        /// The kind of server.
        driver: Driver,
        /// The query.
        query: String,
    },
}

/// The contents of a source's Secret.
#[derive(Debug, Default)]
pub struct Credentials(BTreeMap<String, SecretString>);

impl Credentials {
    /// Credentials from keys and values. Values are trimmed, and blank ones count as absent.
    pub fn new<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let trimmed = entries.into_iter().filter_map(|(key, value)| {
            let value = bowline_engine::inputs::trimmed_text(value.as_bytes());
            (!value.is_empty()).then(|| (key.to_owned(), value.into()))
        });
        Self(trimmed.collect())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(ExposeSecret::expose_secret)
    }
}

/// Why a fetch failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // Each message says it.
pub enum Error {
    #[error("{host} is a {class} address; an admin can allow it with --external-source-allow")]
    Forbidden { host: String, class: &'static str },
    #[error("the host {0} does not resolve; check its name")]
    Unresolved(String),
    #[error("cannot reach the source: {0}")]
    Unreachable(String),
    #[error("the source did not finish within {TIMEOUT:?}")]
    TimedOut,
    #[error("the Secret has no {0}; add it")]
    MissingKey(&'static str),
    #[error("the Secret's \"dsn\" cannot be used: {0}")]
    Dsn(&'static str),
    #[error("the Secret's \"ca.crt\" holds no PEM certificate")]
    Authority,
    #[error("the source answered HTTP {0}")]
    Status(u16),
    #[error("the source's redirect was not followed: {0}")]
    Redirect(&'static str),
    #[error("the reply is not JSON (line {line}, column {column})")]
    NotJson { line: usize, column: usize },
    #[error("the reply has no array at recordsPath {0:?}")]
    NoArray(String),
    #[error("the database answered with SQLSTATE {state}: {meaning}")]
    Database { state: String, meaning: String },
    #[error("the source's answer cannot be understood; check the driver, port and TLS settings")]
    Unreadable,
    #[error("the source returned more than {} MiB; ask it for less", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the source returned more than {MAX_RECORDS} records; ask it for fewer")]
    TooManyRecords,
}

impl Source {
    /// The server that a fetch would load, for limiting how often it is asked.
    pub fn target(&self, credentials: &Credentials) -> Result<String, Error> {
        match self {
            Self::Http { url, .. } => Ok(url.origin().ascii_serialization()),
            Self::Sql { driver, .. } => sql::target(*driver, credentials),
        }
    }

    /// Fetches all records. An error never comes with some of them. Safe to cancel.
    pub async fn fetch(
        &self,
        credentials: &Credentials,
        mapping: &Mapping,
        allowed: &AllowList,
    ) -> Result<Records, Error> {
        bowline_engine::http::install_crypto();
        let fetch = async {
            match self {
                Self::Http { url, post, records_path } => {
                    let body = http::fetch(url, *post, credentials, allowed).await?;
                    json::read(&body, records_path, mapping)
                }
                Self::Sql { driver, query } => sql::fetch(*driver, query, credentials, mapping, allowed).await,
            }
        };
        // The database drivers trust their server, and can panic when it is something else.
        match tokio::time::timeout(TIMEOUT, AssertUnwindSafe(fetch).catch_unwind()).await {
            Ok(outcome) => outcome.unwrap_or(Err(Error::Unreadable)),
            Err(_) => Err(Error::TimedOut),
        }
    }
}
