//! From dashboard JSON to specs.

use std::io::Write;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bowline_engine::Observed;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::document::{Document, Schema};
use super::inputs;
use crate::notes;
use crate::server::DASHBOARDS;
use crate::{Converted, json, marks, text};

/// `kubectl apply` repeats a manifest, escaped, in an annotation that may hold 256 KiB.
pub(super) const MAX_INLINE: usize = 200 << 10;

/// The spec for a dashboard file, to go in `folder`. The JSON keeps its own uid. An input that
/// it needs gets Grafana Cloud's usual data source, with a note to check that.
pub fn from_json(json: &Value, folder: Option<&str>) -> Result<Converted, String> {
    let document = Document::new(json.clone()).map_err(|problem| format!("the file {problem}"))?;
    convert(document, folder.unwrap_or_default(), None)
}

/// As [`from_json`], for JSON that may be gzipped.
pub(crate) fn from_bytes(bytes: &[u8], folder: Option<&str>) -> Result<Converted, String> {
    let document = super::document::parse(bytes).and_then(Document::new).map_err(|problem| format!("it {problem}"))?;
    convert(document, folder.unwrap_or_default(), None)
}

/// The spec that adopts a dashboard and changes nothing in it.
pub(super) fn from_observed(observed: &Observed, folder: &str) -> Result<Converted, String> {
    let body = observed.body.as_ref().unwrap_or(&Value::Null);
    let schema = if body["schema"] == "v2" {
        Schema::V2(notes::API_VERSION.text(&observed.notes).map(str::to_owned))
    } else {
        Schema::Classic
    };
    convert(
        Document { schema, uid: Some(observed.id.clone()), content: body["dashboard"].clone() },
        folder,
        Some(&observed.id),
    )
}

fn convert(
    Document { schema, uid, mut content }: Document,
    folder: &str,
    adopted: Option<&str>,
) -> Result<Converted, String> {
    let title = json::text(&content["title"]).trim().to_owned();
    if title.is_empty() {
        return Err("the dashboard has no title; give it one".to_owned());
    }
    if let Some(Value::Array(tags)) = content.get_mut("tags") {
        marks::strip_tags(tags);
    }

    let (mut notes, mut values) = (Vec::new(), Value::Null);
    let declared = inputs::declared(&content);
    // Adoption changes nothing, so there not even a default may replace an input.
    let needed = if adopted.is_some() { inputs::used(&content) } else { inputs::required(&content) };
    for name in needed {
        let guess = match declared.get(&name).map_or("", |input| &input.plugin) {
            _ if adopted.is_some() || inputs::is_variable(&content, &name) => None,
            "prometheus" => Some("grafanacloud-prom"),
            "loki" => Some("grafanacloud-logs"),
            "tempo" => Some("grafanacloud-traces"),
            _ => None,
        };
        let value = guess.map_or_else(|| format!("${{{name}}}"), str::to_owned);
        if !inputs::is_variable(&content, &name) {
            notes.push(format!("inputs.{name} is {value:?}; set it to the data source's uid or the constant's value"));
        }
        json::set(&mut values, &name, value);
    }
    if content["__elements"].as_object().is_some_and(|elements| !elements.is_empty()) {
        notes.push("its library panels are not carried over; they must exist in Grafana".to_owned());
    }

    let mut whole = match schema {
        Schema::V2(Some(version)) => {
            json!({"apiVersion": format!("{DASHBOARDS}/{version}"), "kind": "Dashboard", "metadata": {"name": uid}, "spec": content})
        }
        Schema::V2(None) | Schema::Classic => {
            json::fields(&mut content).extend(uid.map(|uid| ("uid".to_owned(), uid.into())));
            content
        }
    };
    let mut spec = json!({"folder": folder, "uid": adopted, "inputs": values});
    json::prune(&mut spec);
    text::escape(&mut spec);
    text::escape(&mut whole);

    let pretty = serde_json::to_string_pretty(&whole).unwrap_or_default() + "\n";
    let escapes = pretty.bytes().filter(|byte| matches!(byte, b'"' | b'\\' | b'\n')).count();
    if pretty.len() + escapes + 2 <= MAX_INLINE {
        json::set(&mut spec, "json", pretty);
    } else {
        let packed = pack(&whole.to_string()).map_err(|error| format!("the dashboard cannot be packed: {error}"))?;
        if packed.len() > MAX_INLINE {
            notes.push("it is too large for a plain kubectl apply; use --server-side".to_owned());
        }
        json::set(&mut spec, "gzipJson", packed);
    }
    Ok(Converted { title, spec, notes })
}

/// A text as `spec.gzipJson` takes it.
pub(super) fn pack(text: &str) -> std::io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes())?;
    Ok(STANDARD.encode(encoder.finish()?))
}
