//! From a spec to the body of a dashboard: `{folder, schema, dashboard}`.

use bowline_engine::registry::Finding;
use bowline_engine::{Desired, Failure, Id, Resource};
use serde_json::{Value, json};

use super::document::{self, Document, Schema};
use super::spec::DashboardSpec;
use super::{SLO_PREFIX, inputs};
use crate::text::{self, Placeholders};
use crate::{FolderPath, folder, json, marks, schema};

const MAX_TITLE: usize = 5000;

/// The spec with its placeholders filled in, but for the JSON, which is filled once parsed.
pub(super) fn spec(resource: &Resource, here: Placeholders<'_>) -> Result<DashboardSpec, Finding> {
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

fn source(resource: &Resource, spec: &DashboardSpec, config_map: Option<&[u8]>) -> Result<Option<Source>, Finding> {
    let inline = |path, parsed| Ok(Some(Source { path, subject: String::new(), parsed }));
    match (resource.spec["json"].as_str(), resource.spec["gzipJson"].as_str(), &spec.config_map_ref) {
        (Some(text), None, None) => inline("spec.json", document::parse(text.as_bytes())),
        (None, Some(text), None) => {
            inline("spec.gzipJson", document::unbase64(text).and_then(|bytes| document::parse(&bytes)))
        }
        (None, None, Some(reference)) => Ok(config_map.map(|bytes| Source {
            path: "spec.configMapRef",
            subject: format!("the key {:?} of ConfigMap {:?} ", reference.key, reference.name),
            parsed: document::parse(bytes),
        })),
        _ => Err(Finding::error("spec", "set exactly one of json, gzipJson and configMapRef")),
    }
}

/// The dashboard as it will be saved, if it can be read, and what is wrong with the spec.
fn build(
    resource: &Resource,
    here: Placeholders<'_>,
    spec: &DashboardSpec,
    config_map: Option<&[u8]>,
) -> (Option<Document>, Vec<Finding>) {
    let mut found = Vec::new();
    found.extend(schema::check_uid(spec.uid.as_deref()));
    found.extend(FolderPath::parse(spec.folder.as_deref().unwrap_or_default()).check());
    if spec.uid.as_ref().is_some_and(|uid| uid.starts_with(SLO_PREFIX)) {
        found.push(Finding::error(
            "spec.uid",
            format!("uids that start with {SLO_PREFIX} are the SLO app's; choose another"),
        ));
    }
    let Source { path, subject, parsed } = match source(resource, spec, config_map) {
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

    let declared = inputs::declared(content);
    for name in inputs::fill(content, &spec.inputs) {
        let advice = if spec.inputs.contains_key(&name) {
            "its value would make the dashboard larger than 16 MiB; shorten it".to_owned()
        } else if inputs::is_variable(content, &name) {
            format!("set it, or set it to \"${{{name}}}\" to leave it to the dashboard's variable of that name")
        } else {
            "set it to a data source's uid or to the constant's value".to_owned()
        };
        found.push(Finding::error("spec.inputs", format!("the dashboard needs the input {name}; {advice}")));
    }
    for name in spec.inputs.keys().filter(|name| !declared.contains_key(*name)) {
        found.push(Finding::warning(
            format!("spec.inputs.{name}"),
            "is not among the dashboard's __inputs, so it has no effect",
        ));
    }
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

    if let Some(uid) =
        document.uid.take_if(|uid| !schema::is_uid(uid) || uid.starts_with(SLO_PREFIX)).filter(|_| spec.uid.is_none())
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
        Ok(spec) => [build(resource, here, &spec, None).1, text::misspelt("spec", &resource.spec)].concat(),
        Err(finding) => vec![finding],
    }
}

pub(super) fn render(
    resource: &Resource,
    here: Placeholders<'_>,
    spec: DashboardSpec,
    config_map: Option<&[u8]>,
) -> Result<Desired, Failure> {
    let (document, found) = build(resource, here, &spec, config_map);
    text::refuse(found)?;
    let document = document.ok_or_else(|| Failure::invalid("spec: there is no dashboard to read"))?;
    let folder = FolderPath::parse(spec.folder.as_deref().unwrap_or_default()).to_string();
    let mut body = match document.schema {
        Schema::Classic => json!({"folder": folder, "schema": "classic"}),
        Schema::V2(version) => json!({"folder": folder, "schema": "v2", "version": version}),
    };
    let identity = folder::identity(&folder, json::text(&document.content["title"]));
    json::set(&mut body, "dashboard", document.content);
    let id = spec.uid.map(Id::Pinned).or(document.uid.map(Id::Preferred)).unwrap_or_default();
    Ok(Desired { id, identity: Some(identity), body, ..Desired::default() })
}
