//! A call to a backend.

use bytes::Bytes;
use reqwest::Method;
use serde::Serialize;
use url::Url;

use crate::Failure;

/// A call, relative to a connection's endpoint. Text given to it stays text in the URL.
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) method: Method,
    route: String,
    segments: Vec<String>,
    query: Vec<(String, String)>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) body: Option<Result<Bytes, String>>,
    pub(super) writes: bool,
    pub(super) repeatable: bool,
    pub(super) max_reply: usize,
    pub(super) items_at: Option<usize>,
}

impl Request {
    /// A call to a fixed `route` such as `/api/folders`. Add ids with [`Request::segment`].
    pub fn new(method: Method, route: impl Into<String>) -> Self {
        Self {
            writes: !method.is_safe(),
            repeatable: method.is_idempotent(),
            method,
            route: route.into(),
            segments: Vec::new(),
            query: Vec::new(),
            headers: Vec::new(),
            body: None,
            max_reply: usize::MAX,
            items_at: None,
        }
    }

    /// A GET.
    pub fn get(route: impl Into<String>) -> Self {
        Self::new(Method::GET, route)
    }

    /// A POST, which is never repeated once it may have arrived.
    pub fn post(route: impl Into<String>) -> Self {
        Self::new(Method::POST, route)
    }

    /// A PUT.
    pub fn put(route: impl Into<String>) -> Self {
        Self::new(Method::PUT, route)
    }

    /// A DELETE.
    pub fn delete(route: impl Into<String>) -> Self {
        Self::new(Method::DELETE, route)
    }

    /// Appends one path segment, escaped.
    #[must_use]
    pub fn segment(mut self, text: impl Into<String>) -> Self {
        self.segments.push(text.into());
        self
    }

    /// Appends a query parameter, escaped.
    #[must_use]
    pub fn query(mut self, name: &str, value: impl ToString) -> Self {
        self.query.push((name.to_owned(), value.to_string()));
        self
    }

    /// Sets a header.
    #[must_use]
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Sets a JSON body.
    #[must_use]
    pub fn json(mut self, body: &(impl Serialize + ?Sized)) -> Self {
        self.body = Some(serde_json::to_vec(body).map(Bytes::from).map_err(|error| error.to_string()));
        self
    }

    /// Says that the call changes nothing although it is a POST: it may be repeated, and it is
    /// allowed in a dry run.
    #[must_use]
    pub fn reading(mut self) -> Self {
        self.writes = false;
        self.repeatable = true;
        self
    }

    /// Says whether sending the call twice is harmless, where its method suggests otherwise.
    #[must_use]
    pub fn repeatable(mut self, repeatable: bool) -> Self {
        self.repeatable = repeatable;
        self
    }

    /// Lowers the limit on the reply, in bytes. A longer one is a failure with the reason
    /// [`REPLY_TOO_LARGE`](crate::reason::REPLY_TOO_LARGE), so that the caller can ask for less.
    #[must_use]
    pub fn max_reply(mut self, bytes: usize) -> Self {
        self.max_reply = bytes;
        self
    }

    /// Says that the reply is not parsed into one tree, but item by item into something small.
    /// The items lie within `depth` maps and lists. Only they count against the memory budget.
    #[must_use]
    pub fn items_at(mut self, depth: usize) -> Self {
        self.items_at = Some(depth);
        self
    }

    pub(super) fn url(&self, base: &Url) -> Result<Url, Failure> {
        // URL parsers drop or climb on these, which would turn a call on one object into a call
        // on its collection.
        if let Some(bad) =
            self.segments.iter().find(|text| matches!(text.replace(['\t', '\n', '\r'], "").as_str(), "" | "." | ".."))
        {
            return Err(Failure::invalid(format!("{bad:?} cannot be used as an id or a name in a URL")));
        }
        let mut url = base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(self.route.split('/').filter(|part| !part.is_empty())).extend(&self.segments);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(request: Request) -> Result<String, Failure> {
        request.url(&Url::parse("https://host.example/prefix/").unwrap()).map(String::from)
    }

    #[test]
    fn users_text_stays_text_and_the_base_path_is_kept() {
        let request = Request::get("/api/groups").segment("a/b?c#d %2e").query("tag", "x&y=z");
        assert_eq!(url(request).unwrap(), "https://host.example/prefix/api/groups/a%2Fb%3Fc%23d%20%252e?tag=x%26y%3Dz");
    }

    #[test]
    fn no_segment_can_address_the_collection() {
        for segment in ["", ".", "..", ".\n.", "\t"] {
            assert!(url(Request::delete("/api/rules").segment(segment)).is_err(), "{segment:?}");
        }
    }
}
