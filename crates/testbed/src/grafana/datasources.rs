//! `/api/datasources`, and the series look-up of Prometheus and Loki behind its proxy.

use std::{collections::BTreeMap, net::SocketAddr, sync::LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use super::{
    Answer, State,
    json::{self, plain, require},
};
use crate::server::{Reply, Request};

pub(super) struct Datasource {
    id: u64,
    kind: String,
    pub is_default: bool,
    pub series: Vec<BTreeMap<String, String>>,
    /// A real server, to which the proxy passes every call.
    pub upstream: Option<SocketAddr>,
}

impl Datasource {
    pub fn new(id: u64, kind: &str) -> Self {
        Self { id, kind: kind.to_owned(), is_default: false, series: Vec::new(), upstream: None }
    }

    fn shown(&self, uid: &str) -> Value {
        json!({"id": self.id, "uid": uid, "name": uid, "type": self.kind, "access": "proxy", "isDefault": self.is_default})
    }

    fn find_series(&self, request: &Request) -> Answer {
        let bad = |error| Reply::json(400, &json!({"status": "error", "errorType": "bad_data", "error": error}));
        let selectors: Option<Vec<_>> = request.params("match[]").into_iter().map(parse_selector).collect();
        let selectors =
            selectors.filter(|all| !all.is_empty()).ok_or_else(|| bad("invalid parameter \"match[]\": parse error"))?;
        let narrow = selectors.iter().all(|matchers| matchers.iter().any(|matcher| !matcher.accepts("")));
        require(narrow, || bad("match[] must contain at least one non-empty matcher"))?;
        let found = self.series.iter().filter(|labels| {
            let passes = |matcher: &Matcher| matcher.accepts(labels.get(&matcher.label).map_or("", String::as_str));
            selectors.iter().any(|matchers| matchers.iter().all(passes))
        });
        let found: Vec<_> = found.take(json::number(request, "limit").unwrap_or(usize::MAX)).collect();
        json::ok(json!({"status": "success", "data": found}))
    }
}

struct Matcher {
    label: String,
    pattern: Regex,
    negated: bool,
}

impl Matcher {
    fn new(label: &str, operator: &str, value: &str) -> Option<Self> {
        let pattern = if operator.ends_with('~') { value.to_owned() } else { regex::escape(value) };
        let pattern = Regex::new(&format!("^(?s:{pattern})$")).ok()?;
        Some(Self { label: label.to_owned(), pattern, negated: operator.starts_with('!') })
    }

    fn accepts(&self, value: &str) -> bool {
        self.pattern.is_match(value) != self.negated
    }
}

/// Reads `name{a="b",c=~"d"}`, where either part may be missing and a label may be quoted.
fn parse_selector(selector: &str) -> Option<Vec<Matcher>> {
    static MATCHER: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#""(?:[^"\\]|\\.)*""#;
        Regex::new(&format!(r"^\s*([a-zA-Z_][a-zA-Z0-9_]*|{quoted})\s*(=~|!~|!=|=)\s*({quoted})\s*(?:,|$)"))
            .expect("a valid pattern")
    });
    let (name, rest) = selector.trim().split_once('{').unwrap_or((selector, "}"));
    let mut rest = rest.strip_suffix('}')?;
    let mut matchers = Vec::new();
    if !name.is_empty() {
        matchers.push(Matcher::new("__name__", "=", name.trim())?);
    }
    while !rest.trim().is_empty() {
        let (whole, [label, operator, value]) = MATCHER.captures(rest)?.extract();
        let label = serde_json::from_str(label).unwrap_or_else(|_| label.to_owned());
        matchers.push(Matcher::new(&label, operator, &serde_json::from_str::<String>(value).ok()?)?);
        rest = &rest[whole.len()..];
    }
    Some(matchers)
}

impl State {
    pub(super) fn datasource_api(&self, request: &Request, path: &[&str]) -> Answer {
        let forbidden = || {
            plain(
                403,
                "You'll need additional permissions to perform this action. Permissions needed: datasources:read",
            )
        };
        // Where each data source has permissions of its own, an Editor has none on a missing one.
        let missing = || if self.cloud && self.by_editor() { forbidden() } else { plain(404, "Data source not found") };
        let named = |uid: &str| self.datasources.get(uid).ok_or_else(missing);
        match path {
            [] if self.quirks.datasource_list_forbidden => Err(forbidden()),
            [] => json::ok(self.datasources.iter().map(|(uid, source)| source.shown(uid)).collect()),
            ["uid" | "name", uid] => json::ok(named(uid)?.shown(uid)),
            ["proxy", "uid", uid, rest @ ..] if let Some(upstream) = named(uid)?.upstream => {
                let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&request.query).finish();
                crate::prometheus::get(upstream, &format!("/{}?{query}", rest.join("/"))).map_err(|_| Reply::empty(502))
            }
            ["proxy", "uid", uid, rest @ ..] => match (named(uid)?.kind.as_str(), rest) {
                ("prometheus", ["api", "v1", "series"]) | ("loki", ["loki", "api", "v1", "series"]) => {
                    named(uid)?.find_series(request)
                }
                _ => Err(Reply::text(404, "404 page not found\n")),
            },
            _ => json::no_route(),
        }
    }
}
