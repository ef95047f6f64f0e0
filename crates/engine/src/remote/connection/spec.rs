//! Turns a connection object's spec into an endpoint and a credential.

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use super::{Access, ConnectionKinds, Credential};
use crate::remote::http::{Policy, Tls, address};
use crate::resource::finding::Finding;
use crate::runtime::inputs::{Source, data, trimmed_text};
use crate::{Key, KindId, Resource};

/// The resource versions of the objects that a connection refers to, by kind and name.
pub(crate) type Versions = BTreeMap<String, BTreeMap<String, String>>;

/// Why a connection cannot be used, as its `Ready` condition says it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Problem {
    pub reason: &'static str,
    pub message: String,
}

impl Problem {
    /// The reason of a problem that may pass with no change to any object.
    pub const READ_FAILED: &str = "ReferenceReadFailed";

    pub fn new(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Spec {
    #[serde(rename = "type")]
    pub backend: Option<String>,
    pub allowed_namespaces: Option<Vec<String>>,
    endpoint: Given,
    auth: Auth,
    tls: TlsSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Auth {
    header: Option<Header>,
    basic: Option<Basic>,
}

#[derive(Deserialize)]
struct Header {
    name: Option<String>,
    scheme: Option<String>,
    #[serde(flatten)]
    given: Given,
}

#[derive(Deserialize)]
struct Basic {
    username: Given,
    password: Given,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TlsSpec {
    ca_secret_ref: Option<KeyRef>,
    insecure_skip_verify: bool,
}

/// A value, written out or referred to.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Given {
    value: Option<String>,
    value_from: Option<ValueFrom>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ValueFrom {
    secret_key_ref: Option<KeyRef>,
    config_map_key_ref: Option<KeyRef>,
}

#[derive(Deserialize)]
struct KeyRef {
    name: String,
    key: String,
}

/// Reads a spec's references, all in one namespace, and notes their versions.
pub(crate) struct Reader<'a> {
    pub source: &'a dyn Source,
    pub namespace: &'a str,
    /// Kind, then `namespace/name`, to resource version.
    pub versions: BTreeMap<String, BTreeMap<String, String>>,
}

impl Reader<'_> {
    async fn given(&mut self, field: &str, given: &Given) -> Result<String, Problem> {
        let text = match (&given.value, &given.value_from) {
            (Some(value), None) => trimmed_text(value.as_bytes()),
            (None, Some(ValueFrom { secret_key_ref: Some(key), config_map_key_ref: None })) => {
                self.key(field, &KindId::secret(), key).await?
            }
            (None, Some(ValueFrom { secret_key_ref: None, config_map_key_ref: Some(key) })) => {
                self.key(field, &KindId::config_map(), key).await?
            }
            _ => {
                return Err(Problem::new(
                    "SpecInvalid",
                    format!("{field} needs exactly one of value, valueFrom.secretKeyRef and valueFrom.configMapKeyRef"),
                ));
            }
        };
        if text.is_empty() {
            Err(Problem::new("ValueEmpty", format!("{field} is empty; give it a value")))
        } else {
            Ok(text)
        }
    }

    async fn key(&mut self, field: &str, kind: &KindId, reference: &KeyRef) -> Result<String, Problem> {
        let (what, key) = (kind.name(), Key::new(self.namespace, &reference.name));
        let found = self
            .source
            .get(kind, &key)
            .await
            .map_err(|failure| Problem::new(Problem::READ_FAILED, format!("{field}: {failure}")))?;
        let missing = if what == "Secret" { "SecretNotFound" } else { "ConfigMapNotFound" };
        let object = found.ok_or_else(|| {
            Problem::new(
                missing,
                format!("{field}: {what} \"{key}\" does not exist; create it or change the reference"),
            )
        })?;
        self.versions
            .entry(what.to_owned())
            .or_default()
            .insert(key.to_string(), object.metadata.resource_version.clone().unwrap_or_default());
        let value = data(kind, &object, &reference.key);
        let value = value.ok_or_else(|| {
            Problem::new(
                "KeyNotFound",
                format!("{field}: {what} \"{key}\" has no key {:?}; add it or change the reference", reference.key),
            )
        })?;
        Ok(trimmed_text(&value))
    }
}

impl Spec {
    pub fn of(resource: &Resource) -> Result<Self, Problem> {
        // The parser's own message could quote an inline credential.
        Self::deserialize(&resource.spec).map_err(|_| {
            Problem::new("SpecInvalid", "the spec does not fit the CRD; reinstall the CRDs with `bowline crds`")
        })
    }

    pub async fn access(
        &self,
        kinds: &ConnectionKinds,
        policy: &Policy,
        reader: &mut Reader<'_>,
    ) -> Result<Access, Problem> {
        let endpoint = parse_endpoint(&reader.given("spec.endpoint", &self.endpoint).await?, policy)?;
        let credential = match (&self.auth.header, &self.auth.basic) {
            (Some(header), None) => {
                let stated = |text: &Option<String>| {
                    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
                };
                let usual = kinds.scheme.filter(|_| header.name.is_none() && header.scheme.is_none());
                Credential::Header {
                    name: stated(&header.name).unwrap_or_else(|| kinds.header.to_owned()),
                    scheme: stated(&header.scheme).or(usual.map(str::to_owned)),
                    value: reader.given("spec.auth.header", &header.given).await?,
                }
            }
            (None, Some(basic)) => Credential::Basic {
                username: reader.given("spec.auth.basic.username", &basic.username).await?,
                password: reader.given("spec.auth.basic.password", &basic.password).await?,
            },
            _ => return Err(Problem::new("SpecInvalid", "spec.auth needs exactly one way to authenticate")),
        };
        let ca = match &self.tls.ca_secret_ref {
            Some(reference) => Some(reader.key("spec.tls.caSecretRef", &KindId::secret(), reference).await?),
            None => None,
        };
        Ok(Access { endpoint: endpoint.into(), credential, tls: Tls { ca, insecure: self.tls.insecure_skip_verify } })
    }
}

/// Checks an endpoint and brings it to one spelling. It may come from a Secret, so no message
/// quotes it.
pub(crate) fn parse_endpoint(text: &str, policy: &Policy) -> Result<Url, Problem> {
    let invalid = |why: &str| Problem::new("EndpointInvalid", format!("the endpoint {why}"));
    let text = text.trim().trim_end_matches('/');
    let text =
        policy.strip_suffixes.iter().find_map(|suffix| text.strip_suffix(suffix.trim_end_matches('/'))).unwrap_or(text);
    let url = Url::parse(text.trim_end_matches('/'))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.has_host());
    let url = url.ok_or_else(|| invalid("is not a URL that starts with http:// or https://"))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err(invalid("holds a user name, a query or a fragment; give only scheme, host, port and path"));
    }
    let literal = address::literal(&url);
    if literal.is_some_and(address::is_link_local) {
        return Err(invalid("is a link-local address, which is refused"));
    }
    let loopback = literal.map_or(url.host_str() == Some("localhost"), |address| address.is_loopback());
    if policy.require_tls && url.scheme() == "http" && !loopback {
        return Err(invalid("must start with https://, unless it is on loopback"));
    }
    Ok(url)
}

/// Whether a list of names, each of which may end in `*`, admits `namespace`.
pub(crate) fn admits(allowed: &[String], namespace: &str) -> bool {
    allowed
        .iter()
        .map(|pattern| pattern.trim())
        .any(|pattern| pattern.strip_suffix('*').map_or(pattern == namespace, |prefix| namespace.starts_with(prefix)))
}

/// The checks of a connection kind that need no other object.
pub(crate) fn check(resource: &Resource) -> Vec<Finding> {
    let endpoint = resource.spec["endpoint"]["value"].as_str();
    let problem = endpoint.and_then(|text| parse_endpoint(text, &Policy::default()).err());
    problem.map(|problem| Finding::error("spec.endpoint.value", problem.message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endpoints_as_people_write_them_get_one_spelling() {
        let policy = Policy { strip_suffixes: &["/some.v1.Service"], ..Policy::default() };
        for text in
            ["https://host.example/a", " https://HOST.example:443/a//\n", "https://host.example/a/some.v1.Service/"]
        {
            assert_eq!(parse_endpoint(text, &policy).unwrap().as_str(), "https://host.example/a", "{text:?}");
        }
    }

    #[test]
    fn unsafe_endpoints_are_refused_without_being_quoted() {
        let policy = Policy { require_tls: true, ..Policy::default() };
        for text in [
            "host.example",
            "ftp://host.example",
            "https://u:p@host.example",
            "https://host.example?k=v",
            "https://169.254.1.2",
            "http://host.example",
        ] {
            let problem = parse_endpoint(text, &policy).unwrap_err();
            assert_eq!(problem.reason, "EndpointInvalid");
            assert!(!problem.message.contains("host.example"));
        }
        assert!(parse_endpoint("http://127.0.0.1:3000", &policy).is_ok());
    }

    #[test]
    fn namespaces_are_admitted_by_name_or_prefix_only() {
        let allowed = ["shop".to_owned(), "team-*".to_owned()];
        assert!(admits(&allowed, "shop") && admits(&allowed, "team-a"));
        assert!(!admits(&allowed, "shop2") && !admits(&allowed, "my-team-a") && !admits(&[], "shop"));
    }
}
