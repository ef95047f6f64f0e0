//! A dashboard's JSON, in any of the forms that people save it in.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bowline_engine::Resource;
use bowline_engine::document::{self, Meter, Size};
use flate2::read::MultiGzDecoder;
use serde_json::Value;

use crate::json;
use crate::server::DASHBOARDS;

/// Grafana refuses a larger request.
pub(super) const MAX_SIZE: usize = 16 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Which of Grafana's two dashboard formats a document has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Schema {
    Classic,
    /// With the version of the API that it was written for, if it says.
    V2(Option<String>),
}

/// A dashboard without what the server that exported it had added.
#[derive(Debug)]
pub(super) struct Document {
    pub schema: Schema,
    pub uid: Option<String>,
    pub content: Value,
}

/// The bytes behind `spec.gzipJson`.
pub(super) fn unbase64(text: &str) -> Result<Vec<u8>, String> {
    // `base64` wraps its output in lines.
    let text: Vec<u8> = text
        .trim_end_matches(|last: char| last == '=' || last.is_whitespace())
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    let bytes = STANDARD_NO_PAD
        .decode(text)
        .map_err(|_| "is not base64; make it with: gzip -c dashboard.json | base64".to_owned())?;
    if bytes.starts_with(&GZIP_MAGIC) {
        Ok(bytes)
    } else {
        Err("is not gzip; make it with: gzip -c dashboard.json | base64".to_owned())
    }
}

/// The length and the size of the JSON in `bytes`, if it is within the limits. Measuring first
/// keeps a bomb from taking even the memory that a dashboard may.
fn measure(bytes: &[u8]) -> Result<(usize, Size), String> {
    let (length, size) = if bytes.starts_with(&GZIP_MAGIC) {
        let mut meter = Meter::default();
        let length = std::io::copy(&mut gunzip(bytes), &mut meter).map_err(damaged)?;
        if length > MAX_SIZE as u64 {
            return Err(
                "unpacks to more than 16 MiB, which is the most that Grafana takes; split the dashboard".to_owned()
            );
        }
        (length as usize, meter.size())
    } else {
        (bytes.len(), Size::of_json(bytes))
    };
    size.check(length).map(|()| (length, size)).map_err(|error| error.to_string())
}

fn gunzip(bytes: &[u8]) -> impl Read {
    MultiGzDecoder::new(bytes).take(MAX_SIZE as u64 + 1)
}

fn damaged(error: std::io::Error) -> String {
    format!("is damaged gzip ({error}); pack the file again")
}

/// The memory that [`parse`] takes, which is none for what it refuses.
pub(super) fn weight(bytes: &[u8]) -> usize {
    measure(bytes).map_or(0, |(length, size)| length + size.weight)
}

/// The same for the dashboard that a spec holds.
pub(super) fn weight_in(resource: &Resource) -> usize {
    let packed = resource.spec["gzipJson"].as_str().and_then(|text| unbase64(text).ok());
    weight(json::text(&resource.spec["json"]).as_bytes()) + packed.map_or(0, |bytes| weight(&bytes))
}

/// Reads JSON, which may be gzipped or start with a byte-order mark.
pub(crate) fn parse(bytes: &[u8]) -> Result<Value, String> {
    let mut bytes = Cow::from(bytes);
    if bytes.starts_with(&GZIP_MAGIC) {
        let mut unpacked = Vec::with_capacity(measure(&bytes)?.0);
        gunzip(&bytes).read_to_end(&mut unpacked).map_err(damaged)?;
        bytes = unpacked.into();
    }
    document::parse(&bytes).map_err(|error| error.to_string())
}

/// Reads JSON that is packed as `spec.gzipJson` has it.
pub(crate) fn parse_packed(text: &str) -> Result<Value, String> {
    unbase64(text).and_then(|bytes| parse(&bytes))
}

impl Document {
    /// Takes a dashboard bare, as `/api` answers with it, or as a Kubernetes-style object.
    pub(super) fn new(mut value: Value) -> Result<Self, String> {
        if value["dashboard"].is_object() && value["title"].is_null() {
            value = json::take(&mut value, "dashboard");
        }
        let (mut version, mut name) = (None, Value::Null);
        if value["spec"].is_object() && value["title"].is_null() {
            let api_version = json::text(&value["apiVersion"]);
            version = api_version.strip_prefix(DASHBOARDS).and_then(|rest| rest.strip_prefix('/')).map(str::to_owned);
            if version.is_none() && api_version.contains('/') {
                return Err(format!(
                    "has the apiVersion {api_version:?}, so it is no dashboard; expected {DASHBOARDS}/..."
                ));
            }
            name = value["metadata"]["name"].clone();
            value = json::take(&mut value, "spec");
        }
        if !value.is_object() {
            return Err("is not a JSON object; export the dashboard from Grafana as JSON".to_owned());
        }
        let schema = match version {
            Some(version) if version.starts_with("v2") => Schema::V2(Some(version)),
            None if value["elements"].is_object() && value["layout"].is_object() => Schema::V2(None),
            _ => Schema::Classic,
        };
        let own = strip_server_fields(&mut value);
        let uid = [name, own].iter().map(|uid| json::text(uid).trim()).find(|uid| !uid.is_empty()).map(str::to_owned);
        Ok(Self { schema, uid, content: value })
    }
}

/// Removes what the server sets, and gives the uid. A stale `id` would make Grafana write to
/// whichever dashboard has that number there.
pub(super) fn strip_server_fields(content: &mut Value) -> Value {
    json::take(content, "id");
    json::take(content, "version");
    json::take(content, "uid")
}
