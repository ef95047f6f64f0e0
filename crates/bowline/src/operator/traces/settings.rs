//! The `OTEL_*` variables.
//!
//! They are read here, not by the library, which would send to localhost when none is set, takes
//! HTTP for every port, and says nothing of a value that it passes over.

use std::{collections::BTreeMap, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderMap, HeaderName, HeaderValue, header::AUTHORIZATION};
use percent_encoding::percent_decode_str;
use url::Url;

const GRPC_PORT: u16 = 4317;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A variable that cannot be used. Its value is left out, since it may hold a credential.
#[derive(Debug, thiserror::Error)]
#[error("{variable} must be {expected}")]
pub struct Invalid {
    variable: String,
    expected: &'static str,
}

/// Where spans go, and which of them.
pub(super) struct Settings {
    /// Without a user or a password, which are in `headers`.
    pub(super) url: Url,
    pub(super) grpc: bool,
    pub(super) headers: HeaderMap,
    /// For one batch, retries included.
    pub(super) timeout: Duration,
    /// PEM certificates to trust in place of the system's.
    pub(super) ca: Option<String>,
    /// Our own PEM certificate and key.
    pub(super) client_certificate: Option<(String, String)>,
    pub(super) resource: BTreeMap<String, String>,
    /// The share of traces that is kept.
    pub(super) ratio: f64,
}

/// A variable that is set and not blank.
struct Variable {
    name: String,
    value: String,
}

impl Variable {
    fn is(&self, word: &str) -> bool {
        self.value.eq_ignore_ascii_case(word)
    }

    fn invalid(&self, expected: &'static str) -> Invalid {
        Invalid { variable: self.name.clone(), expected }
    }

    /// Reads the value in lower case. One that `read` refuses is noted in `ignored`.
    fn parse<T>(
        &self,
        expected: &'static str,
        ignored: &mut Vec<Invalid>,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let parsed = read(&self.value.to_ascii_lowercase());
        ignored.extend(parsed.is_none().then(|| self.invalid(expected)));
        parsed
    }

    /// Reads `key=value,key=value`, where a value may be percent-encoded, and keeps the good items.
    fn pairs<T>(&self, ignored: &mut Vec<Invalid>, read: impl Fn(&str, &str) -> Option<T>) -> Vec<T> {
        let pair = |item: &str| {
            let (key, value) = item.split_once('=')?;
            read(key.trim(), &percent_decode_str(value.trim()).decode_utf8_lossy())
        };
        let items: Vec<_> = self.value.split(',').filter(|item| !item.trim().is_empty()).map(pair).collect();
        if items.iter().any(Option::is_none) {
            ignored.push(self.invalid("a list of name=value, separated by commas"));
        }
        items.into_iter().flatten().collect()
    }

    fn pem_file(self) -> Result<String, Invalid> {
        let text = std::fs::read(&self.value).map(|bytes| bowline_engine::inputs::trimmed_text(&bytes));
        let pem = text.ok().filter(|text| text.contains("-----BEGIN "));
        pem.ok_or_else(|| self.invalid("the path of a readable PEM file"))
    }
}

impl Settings {
    /// Reads the settings through `lookup`. `None` means that tracing is off.
    ///
    /// A bad value that has a default goes to `ignored`. A bad endpoint or certificate is an error.
    pub(super) fn read(
        lookup: &dyn Fn(&str) -> Option<String>,
        ignored: &mut Vec<Invalid>,
    ) -> Result<Option<Self>, Invalid> {
        let variable = |name: &str| {
            let value = lookup(name)?.trim().to_owned();
            (!value.is_empty()).then(|| Variable { name: name.to_owned(), value })
        };
        let otlp = |name: &str| {
            variable(&format!("OTEL_EXPORTER_OTLP_TRACES_{name}"))
                .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
        };
        let exporter = variable("OTEL_TRACES_EXPORTER");
        ignored
            .extend(exporter.iter().filter(|it| !it.is("otlp") && !it.is("none")).map(|it| it.invalid("otlp or none")));
        let disabled = is_true(variable("OTEL_SDK_DISABLED"), ignored) || exporter.is_some_and(|it| it.is("none"));
        let Some(endpoint) = otlp("ENDPOINT").filter(|_| !disabled) else {
            return Ok(None);
        };

        let mut url = address(&endpoint, is_true(otlp("INSECURE"), ignored))?;
        let named = otlp("PROTOCOL").and_then(|protocol| {
            protocol.parse("grpc or http/protobuf", ignored, |name| match name {
                "grpc" => Some(true),
                "http/protobuf" | "http/json" => Some(false),
                _ => None,
            })
        });
        // Go programs choose gRPC in code, so their deployments name only its port.
        let grpc = named.unwrap_or(!endpoint.value.contains("://") || url.port() == Some(GRPC_PORT));
        if !grpc && !endpoint.name.contains("TRACES") {
            url.set_path(&format!("{}/v1/traces", url.path().trim_end_matches('/')));
        }

        let mut headers: HeaderMap = otlp("HEADERS").iter().flat_map(|list| list.pairs(ignored, header)).collect();
        headers.extend(take_credentials(&mut url));
        // The library reads this one itself.
        if let Some(compression) = otlp("COMPRESSION").filter(|it| !it.is("gzip") && !it.is("none")) {
            ignored.push(compression.invalid("gzip or none"));
        }
        let timeout = otlp("TIMEOUT").and_then(|timeout| {
            timeout.parse("a positive number of milliseconds", ignored, |text| text.parse().ok().filter(|ms| *ms > 0))
        });

        Ok(Some(Self {
            url,
            grpc,
            headers,
            timeout: timeout.map_or(DEFAULT_TIMEOUT, |millis: u32| Duration::from_millis(millis.into())),
            ca: otlp("CERTIFICATE").map(Variable::pem_file).transpose()?,
            client_certificate: client_certificate(otlp("CLIENT_CERTIFICATE"), otlp("CLIENT_KEY"))?,
            resource: resource(variable("OTEL_RESOURCE_ATTRIBUTES"), variable("OTEL_SERVICE_NAME"), ignored),
            ratio: ratio(variable("OTEL_TRACES_SAMPLER"), variable("OTEL_TRACES_SAMPLER_ARG"), ignored).unwrap_or(1.0),
        }))
    }
}

fn is_true(switch: Option<Variable>, ignored: &mut Vec<Invalid>) -> bool {
    switch.and_then(|switch| switch.parse("true or false", ignored, |text| text.parse().ok())).unwrap_or(false)
}

fn address(endpoint: &Variable, insecure: bool) -> Result<Url, Invalid> {
    let scheme = match (endpoint.value.contains("://"), insecure) {
        (true, _) => "",
        (false, true) => "http://",
        (false, false) => "https://",
    };
    Url::parse(&format!("{scheme}{}", endpoint.value))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| endpoint.invalid("a URL such as http://collector:4318"))
}

fn header(name: &str, value: &str) -> Option<(HeaderName, HeaderValue)> {
    let mut value = HeaderValue::try_from(value).ok()?;
    value.set_sensitive(true);
    Some((HeaderName::try_from(name).ok()?, value))
}

/// Moves `user:password@` from the URL to a header.
fn take_credentials(url: &mut Url) -> Option<(HeaderName, HeaderValue)> {
    let pair = Some(format!("{}:{}", url.username(), url.password().unwrap_or_default())).filter(|pair| pair != ":")?;
    url.set_password(None).and_then(|()| url.set_username("")).ok()?;
    let encoded = BASE64_STANDARD.encode(percent_decode_str(&pair).collect::<Vec<_>>());
    header(AUTHORIZATION.as_str(), &format!("Basic {encoded}"))
}

fn client_certificate(
    certificate: Option<Variable>,
    key: Option<Variable>,
) -> Result<Option<(String, String)>, Invalid> {
    match (certificate, key) {
        (Some(certificate), Some(key)) => Ok(Some((certificate.pem_file()?, key.pem_file()?))),
        (Some(alone), None) => Err(alone.invalid("set together with OTEL_EXPORTER_OTLP_CLIENT_KEY")),
        (None, Some(alone)) => Err(alone.invalid("set together with OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE")),
        (None, None) => Ok(None),
    }
}

fn resource(
    attributes: Option<Variable>,
    service: Option<Variable>,
    ignored: &mut Vec<Invalid>,
) -> BTreeMap<String, String> {
    let owned = |key: &str, value: &str| (key.to_owned(), value.to_owned());
    let mut resource =
        BTreeMap::from([owned("service.name", "bowline"), owned("service.version", env!("CARGO_PKG_VERSION"))]);
    resource.extend(attributes.iter().flat_map(|list| list.pairs(ignored, |key, value| Some(owned(key, value)))));
    resource.extend(service.map(|name| owned("service.name", &name.value)));
    resource
}

/// Every trace starts in this process, so a parent-based sampler equals its root sampler.
fn ratio(sampler: Option<Variable>, argument: Option<Variable>, ignored: &mut Vec<Invalid>) -> Option<f64> {
    let sampler = sampler?;
    match sampler.value.to_ascii_lowercase().trim_start_matches("parentbased_") {
        "always_on" => Some(1.0),
        "always_off" => Some(0.0),
        "traceidratio" => argument?
            .parse("a number from 0 to 1", ignored, |text| text.parse().ok().filter(|it| (0.0..=1.0).contains(it))),
        _ => {
            ignored.push(sampler.invalid("always_on, always_off or traceidratio, with or without parentbased_"));
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads `NAME=value` items, each name less its `OTEL_`. Gives the ignored ones too.
    fn read(variables: &str) -> (Result<Option<Settings>, Invalid>, Vec<String>) {
        let lookup = |name: &str| {
            let prefix = format!("{}=", name.strip_prefix("OTEL_")?);
            variables.split("; ").find_map(|item| item.strip_prefix(&prefix)).map(str::to_owned)
        };
        let mut ignored = Vec::new();
        (Settings::read(&lookup, &mut ignored), ignored.iter().map(ToString::to_string).collect())
    }

    fn with_endpoint(variables: &str) -> (Settings, Vec<String>) {
        let (settings, ignored) = read(&format!("{variables}; EXPORTER_OTLP_ENDPOINT=http://c"));
        (settings.unwrap().unwrap(), ignored)
    }

    #[test]
    fn the_endpoint_decides_the_protocol_unless_one_is_named() {
        for (variables, url, grpc) in [
            ("EXPORTER_OTLP_ENDPOINT=http://c:4318/", "http://c:4318/v1/traces", false),
            ("EXPORTER_OTLP_ENDPOINT=https://c/otlp", "https://c/otlp/v1/traces", false),
            ("EXPORTER_OTLP_TRACES_ENDPOINT=https://c/in", "https://c/in", false),
            ("EXPORTER_OTLP_ENDPOINT=http://c:4317", "http://c:4317/", true),
            ("EXPORTER_OTLP_ENDPOINT=c:9; EXPORTER_OTLP_INSECURE=true", "http://c:9/", true),
            ("EXPORTER_OTLP_ENDPOINT=https://c; EXPORTER_OTLP_PROTOCOL=grpc", "https://c/", true),
            ("EXPORTER_OTLP_ENDPOINT=https://c; EXPORTER_OTLP_PROTOCOL=GRPC", "https://c/", true),
        ] {
            let (settings, ignored) = with_endpoint(variables);
            assert_eq!((settings.url.as_str(), settings.grpc, ignored.len()), (url, grpc, 0));
        }
    }

    #[test]
    fn tracing_is_off_without_an_endpoint_or_when_disabled() {
        for variables in [
            "",
            "EXPORTER_OTLP_ENDPOINT=",
            "EXPORTER_OTLP_ENDPOINT=http://c; SDK_DISABLED=true",
            "EXPORTER_OTLP_ENDPOINT=http://c; TRACES_EXPORTER=NONE",
        ] {
            assert!(read(variables).0.unwrap().is_none(), "{variables}");
        }
    }

    #[test]
    fn a_base64_credential_arrives_intact_and_is_never_shown() {
        let (settings, ignored) =
            with_endpoint("EXPORTER_OTLP_HEADERS=Authorization=Basic%20a+b/c==, Bearer hunter2, x-team = a&b");
        assert_eq!(settings.headers["authorization"], "Basic a+b/c==");
        assert_eq!(settings.headers["x-team"], "a&b");
        assert!(!format!("{:?}", settings.headers).contains("a+b"));
        assert!(ignored.len() == 1 && !ignored[0].contains("hunter2"));
    }

    #[test]
    fn a_password_in_the_endpoint_becomes_a_header() {
        let (settings, _) = with_endpoint("EXPORTER_OTLP_ENDPOINT=https://me:p%40ss@c");
        assert_eq!(settings.url.as_str(), "https://c/v1/traces");
        assert_eq!(settings.headers["authorization"], "Basic bWU6cEBzcw==");
    }

    #[test]
    fn a_sampling_ratio_must_be_a_share() {
        for (text, ratio, warnings) in [("0.25", 0.25, 0), ("25", 1.0, 1), ("NaN", 1.0, 1)] {
            let (settings, ignored) =
                with_endpoint(&format!("TRACES_SAMPLER=ParentBased_TraceIdRatio; TRACES_SAMPLER_ARG={text}"));
            assert_eq!((settings.ratio, ignored.len()), (ratio, warnings), "{text}");
        }
    }

    #[test]
    fn a_bad_value_is_named_and_its_default_is_used() {
        for (name, value) in [
            ("TRACES_SAMPLER", "parentbased_jaeger_remote"),
            ("EXPORTER_OTLP_TRACES_PROTOCOL", "thrift"),
            ("RESOURCE_ATTRIBUTES", "foo"),
            ("EXPORTER_OTLP_TIMEOUT", "5s"),
            ("EXPORTER_OTLP_COMPRESSION", "zstd"),
            ("SDK_DISABLED", "yes"),
            ("TRACES_EXPORTER", "zipkin"),
        ] {
            let (it, ignored) = with_endpoint(&format!("{name}={value}"));
            assert_eq!((it.ratio, it.grpc, it.resource.len(), it.timeout), (1.0, false, 2, DEFAULT_TIMEOUT));
            assert!(matches!(&*ignored, [only] if only.starts_with(&format!("OTEL_{name} must"))), "{ignored:?}");
        }
    }

    #[test]
    fn nothing_is_sent_without_the_certificates_that_were_asked_for() {
        for name in ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"] {
            let (outcome, _) = read(&format!("EXPORTER_OTLP_ENDPOINT=https://c; EXPORTER_OTLP_{name}=missing.pem"));
            assert_eq!(outcome.err().unwrap().variable, format!("OTEL_EXPORTER_OTLP_{name}"));
        }
    }
}
