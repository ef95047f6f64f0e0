//! From a spec to the body of a dashboard: `{folder, schema, dashboard}`.

use std::collections::BTreeMap;

use bowline_engine::adapter::{ADOPT, Note};
use bowline_engine::registry::Finding;
use bowline_engine::{Desired, Failure, Id, Resource};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{self, Document, Schema};
use super::spec::{ConfigMapRef, DashboardSpec, ONE_ORIGIN, Options};
use super::{SLO_PREFIX, inputs, origin, references};
use crate::text::{self, Placeholders};
use crate::{FolderPath, folder, json, marks, schema};

const MAX_TITLE: usize = 5000;

/// The data source inputs that have no value, each with the type that it wants.
pub(super) const UNBOUND: Note<BTreeMap<String, String>> = Note::new("unbound");
/// `spec.uidFallback`.
pub(super) const UID_FALLBACK: Note<bool> = Note::new("uidFallback");

/// A whole spec, less its inline JSON.
#[derive(Deserialize)]
pub(super) struct Spec {
    #[serde(flatten)]
    pub base: DashboardSpec,
    #[serde(flatten)]
    pub options: Options,
}

/// The spec with its placeholders filled in, but for the JSON, which is filled once parsed.
pub(super) fn spec(resource: &Resource, here: Placeholders<'_>) -> Result<Spec, Finding> {
    let small =
        resource.spec.as_object().into_iter().flatten().filter(|(key, _)| !matches!(key.as_str(), "json" | "gzipJson"));
    let spec = small.map(|(key, value)| (key.as_str(), value.clone())).collect();
    here.spec(&Resource { spec, ..Resource::default() })
}

/// Where the JSON comes from, and what it says.
struct Source {
    path: &'static str,
    /// Names the source in messages where the path does not.
    subject: String,
    parsed: Result<Value, String>,
}

/// `fetched` is the ConfigMap's key or the download, if that is at hand.
fn source(resource: &Resource, spec: &Spec, fetched: Option<&[u8]>) -> Result<Option<Source>, Finding> {
    let inline = |path, parsed| Ok(Some(Source { path, subject: String::new(), parsed }));
    let outside = |path, subject| Ok(fetched.map(|bytes| Source { path, subject, parsed: document::parse(bytes) }));
    let origins = ["json", "gzipJson", "configMapRef", "url", "grafanaCom"];
    if origins.iter().filter(|origin| !resource.spec[origin].is_null()).count() != 1 {
        return Err(Finding::error("spec", ONE_ORIGIN));
    }
    match (resource.spec["json"].as_str(), resource.spec["gzipJson"].as_str(), &spec.base.config_map_ref) {
        (Some(text), ..) => inline("spec.json", document::parse(text.as_bytes())),
        (_, Some(text), _) => inline("spec.gzipJson", document::parse_packed(text)),
        (.., Some(ConfigMapRef { name, key })) => {
            outside("spec.configMapRef", format!("the key {key:?} of ConfigMap {name:?} "))
        }
        _ => {
            outside(if spec.options.url.is_some() { "spec.url" } else { "spec.grafanaCom" }, "the download ".to_owned())
        }
    }
}

/// What is wrong with the spec, whatever its JSON says.
fn check_fields(resource: &Resource, Spec { base, options }: &Spec) -> Vec<Finding> {
    let mut found = Vec::new();
    found.extend(schema::check_uid(base.uid.as_deref()));
    found.extend(FolderPath::parse(base.folder.as_deref().unwrap_or_default()).check());
    if base.uid.as_ref().is_some_and(|uid| uid.starts_with(SLO_PREFIX)) {
        found.push(Finding::error(
            "spec.uid",
            format!("uids that start with {SLO_PREFIX} are the SLO app's; choose another"),
        ));
    }
    found.extend(origin::download(resource, options, origin::GRAFANA_COM).err());
    for (name, uid) in &options.datasources {
        found.extend(text::check_length(&format!("spec.datasources.{name}"), uid, references::MAX_REPLACEMENT));
    }
    for (name, uid) in options.linked_uids.iter().filter(|(_, uid)| !schema::is_uid(uid)) {
        found.push(Finding::error(format!("spec.linkedUids.{name}"), format!("{uid:?} is no uid; name a dashboard's")));
    }
    found
}

/// Fills in the inputs that have a value, and notes those that are left to Grafana's defaults.
fn fill_inputs(
    resource: &Resource,
    content: &mut Value,
    values: &BTreeMap<String, String>,
    notes: &mut Value,
) -> Vec<Finding> {
    let (declared, mut found, mut unbound) = (inputs::declared(content), Vec::new(), BTreeMap::new());
    for name in inputs::fill(content, values) {
        let advice = match declared.get(&name) {
            _ if values.contains_key(&name) => {
                "its value would make the dashboard larger than 16 MiB; shorten it".to_owned()
            }
            Some(input) if !input.plugin.is_empty() => {
                unbound.insert(name, input.plugin.clone());
                continue;
            }
            _ if inputs::is_variable(content, &name) => {
                format!("set it, or set it to \"${{{name}}}\" to leave it to the dashboard's variable of that name")
            }
            _ => "set it to a data source's uid or to the constant's value".to_owned(),
        };
        found.push(Finding::error("spec.inputs", format!("the dashboard needs the input {name}; {advice}")));
    }
    for (name, value) in values {
        let path = format!("spec.inputs.{name}");
        if !declared.contains_key(name) {
            found.push(Finding::warning(path, "is not among the dashboard's __inputs, so it has no effect"));
        } else if *value == format!("${{{name}}}") && !inputs::is_variable(content, name) {
            let fix = "set a data source's uid, or remove the input to get Grafana's default";
            // A dashboard that is adopted has this fault already, and adopting it is meant to change nothing.
            let finding = if resource.annotation(ADOPT).is_some() { Finding::warning } else { Finding::lint };
            found.push(finding(path, format!("{value} is no variable of the dashboard; {fix}")));
        }
    }
    if !unbound.is_empty() {
        UNBOUND.set(notes, unbound);
    }
    found
}

/// The dashboard as it will be saved, if it can be read, and what is wrong with the spec.
fn build(
    resource: &Resource,
    here: Placeholders<'_>,
    spec: &Spec,
    fetched: Option<&[u8]>,
    notes: &mut Value,
) -> (Option<Document>, Vec<Finding>) {
    let mut found = check_fields(resource, spec);
    let Source { path, subject, parsed } = match source(resource, spec, fetched) {
        Ok(Some(source)) => source,
        Ok(None) => return (None, found),
        Err(finding) => return (None, [found, vec![finding]].concat()),
    };
    let about = |problem: &str| format!("{subject}{problem}");
    let filled = parsed.and_then(|mut value| {
        here.fill(&mut value);
        Document::new(value)
    });
    let mut document = match filled {
        Ok(document) => document,
        Err(problem) => {
            return (None, [found, vec![Finding::error(path, about(&problem))]].concat());
        }
    };
    let content = &mut document.content;
    if found.is_empty() {
        references::remap(content, &spec.options.datasources);
        references::relink(content, &spec.options.linked_uids);
    }
    found.extend(fill_inputs(resource, content, &spec.base.inputs, notes));
    if content["__elements"].as_object().is_some_and(|elements| !elements.is_empty()) {
        found.push(Finding::warning(
            path,
            about("uses library panels, which Bowline does not create; they must exist in Grafana"),
        ));
    }

    let title = json::text(&content["title"]).replace('\u{feff}', "").trim().to_owned();
    if title.is_empty() || title.len() > MAX_TITLE {
        found.push(Finding::error(path, about(&format!("needs a title of 1 to {MAX_TITLE} bytes"))));
    }
    json::set(content, "title", title);

    let tags = json::take(content, "tags");
    if !tags.is_null() && !tags.as_array().is_some_and(|tags| tags.iter().all(Value::is_string)) {
        found.push(Finding::error(path, about("has tags that are not a list of texts")));
    }
    let mut tags = json::items(&tags).to_vec();
    marks::strip_tags(&mut tags);
    for tag in tags.iter().filter(|tag| json::text(tag).len() > marks::MAX_TAG) {
        found.push(if json::text(tag).len() > marks::MAX_NEWER_TAG {
            Finding::error(
                path,
                about(&format!("has the tag {tag}; no Grafana takes more than {} bytes", marks::MAX_NEWER_TAG)),
            )
        } else {
            Finding::warning(
                path,
                about(&format!("has the tag {tag}; most releases of Grafana take at most {} bytes", marks::MAX_TAG)),
            )
        });
    }
    tags.extend(marks::tags(here.cluster));
    json::set(content, "tags", tags);

    if let Some(uid) = document
        .uid
        .take_if(|uid| !schema::is_uid(uid) || uid.starts_with(SLO_PREFIX))
        .filter(|_| spec.base.uid.is_none())
    {
        found.push(Finding::warning(
            path,
            about(&format!("has the uid {uid:?}, which cannot be used; the dashboard gets a derived one")),
        ));
    }
    (Some(document), found)
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    let here = Placeholders::sample(resource);
    match spec(resource, here) {
        Ok(spec) => {
            [build(resource, here, &spec, None, &mut Value::Null).1, text::misspelt("spec", &resource.spec)].concat()
        }
        Err(finding) => vec![finding],
    }
}

/// For a download that is not at hand, the result has no body.
pub(super) fn render(
    resource: &Resource,
    here: Placeholders<'_>,
    spec: Spec,
    fetched: Option<&[u8]>,
) -> Result<Desired, Failure> {
    let mut notes = Value::Null;
    let (document, found) = build(resource, here, &spec, fetched, &mut notes);
    text::refuse(found)?;
    let Spec { base: spec, options } = spec;
    let Some(document) = document else {
        return Ok(Desired { id: spec.uid.map(Id::Pinned).unwrap_or_default(), ..Desired::default() });
    };
    if options.uid_fallback {
        UID_FALLBACK.set(&mut notes, true);
    }
    let folder = FolderPath::parse(spec.folder.as_deref().unwrap_or_default()).to_string();
    let mut body = match document.schema {
        Schema::Classic => json!({"folder": folder, "schema": "classic"}),
        Schema::V2(version) => json!({"folder": folder, "schema": "v2", "version": version}),
    };
    let natural_key = folder::natural_key(&folder, json::text(&document.content["title"]));
    json::set(&mut body, "dashboard", document.content);
    let id = spec.uid.map(Id::Pinned).or(document.uid.map(Id::Preferred)).unwrap_or_default();
    Ok(Desired { id, identity: Some(natural_key), body, notes, ..Desired::default() })
}
