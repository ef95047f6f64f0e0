//! GrafanaNotificationTemplate. The mark is a comment on the last line, outside every `define`.

use std::sync::LazyLock;

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Page, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::Request;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Check, Lint, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Adapter, Call, Desired, Failure, Finding, Id, Inputs, Kind, KindId, Observed, Resource, Traits};
use bowline_prometheus::go_template;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{body_of, config, naming};
use crate::client::Client;
use crate::text::{self, Placeholders};
use crate::{json, marks, notes};

const TEMPLATES: &str = "/api/v1/provisioning/templates";
const COMMENT: (&str, &str) = ("{{/* ", " */}}");

static DEFINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{-?\s*define\s").expect("the pattern is a valid constant"));

/// Go templates that contact points can use in their messages. `${bowline.cluster}` and
/// `${bowline.namespace}` are filled in wherever they stand in its text.
#[derive(Deserialize, JsonSchema)]
struct Spec {
    /// One or more `{{ define "name" }}` blocks. Their names are shared by the whole organisation.
    /// A text with none becomes one block that has this object's name in Grafana.
    #[schemars(length(min = 1, max = 262_144))]
    template: String,
}

fn id() -> KindId {
    crate::kind_id("GrafanaNotificationTemplate", "grafananotificationtemplates")
}

pub(super) fn kind() -> Kind {
    let crd = || crate::schema::crd::<Spec>(&id(), &["gnt"], Vec::new(), naming::schema(), json!({}));
    let check = |resource: &Resource| {
        let found = text_of(resource, Placeholders::sample(resource)).err().unwrap_or_default();
        [found, text::misspelt("spec", &resource.spec)].concat()
    };
    Kind::mirror(id(), crd, Templates).checked_by(check).with_tooling(&Templates)
}

/// The text as Grafana is to store it. It would wrap one without a `define` itself, mark and all.
fn text_of(resource: &Resource, here: Placeholders<'_>) -> Result<String, Vec<Finding>> {
    let spec: Spec = here.spec(resource).map_err(|finding| vec![finding])?;
    let (text, _) = split_mark(spec.template.trim());
    let blank = text.is_empty().then(|| Finding::error("spec.template", "is blank; give it a text"));
    let found: Vec<_> = [naming::check(resource, here), blank].into_iter().flatten().collect();
    match DEFINE.is_match(text) {
        _ if !found.is_empty() => Err(found),
        // Grafana does not recognise `{{- define`, and outside a block the dash does nothing.
        true => Ok(DEFINE.replace(text, "{{ define ").into_owned()),
        false => Ok(format!("{{{{ define {} }}}}{text}{{{{ end }}}}", Value::from(naming::of(resource, here)))),
    }
}

fn split_mark(text: &str) -> (&str, Option<&str>) {
    let marked = || {
        let (before, comment) = text.strip_suffix(COMMENT.1)?.rsplit_once(COMMENT.0)?;
        Some((before.trim_end(), Some(marks::parse(comment)?)))
    };
    marked().unwrap_or((text, None))
}

fn observe(template: &Value) -> Option<Observed> {
    let name = template["name"].as_str()?.to_owned();
    let (text, mark) = split_mark(json::text(&template["template"]).trim());
    let mut noted = Value::Null;
    notes::RESOURCE_VERSION.set(&mut noted, template["version"].as_str().map(String::from));
    Some(Observed {
        id: name.clone(),
        title: name,
        mark: mark.map(str::to_owned),
        body: Some(json!({"template": text})),
        origin: config::origin(&template["provenance"]),
        notes: noted,
        ..Observed::default()
    })
}

async fn put(call: &Call, write: Write<'_>, version: Option<&str>) -> Result<Written, Failure> {
    let (name, text) = (write.id.unwrap_or_default(), json::text(&write.desired.body["template"]));
    let comment = write.mark.map(|mark| format!("\n{}{}{mark}{}", COMMENT.0, marks::MARK_PREFIX, COMMENT.1));
    let body =
        json!({"template": format!("{text}{}", comment.unwrap_or_default()), "version": version.unwrap_or_default()});
    let reply = Client::new(&call.remote).configure(Request::put(TEMPLATES).segment(name).json(&body)).await?;
    Client::accept(reply).map(|_| Written::Id(name.to_owned()))
}

struct Templates;

#[async_trait]
impl Adapter for Templates {
    fn traits(&self) -> Traits {
        Traits { workers: 4, ..Traits::new("notification template") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let here = Placeholders::of(resource, inputs);
        let text = text_of(resource, here).or_else(|found| text::refuse(found).map(|()| String::new()))?;
        Ok(Desired {
            id: Id::Pinned(naming::of(resource, here)),
            body: json!({"template": text}),
            ..Desired::default()
        })
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(Client::new(&call.remote).named(TEMPLATES, id).await?.as_ref().and_then(observe))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let templates = Client::new(&call.remote).items(Request::get(TEMPLATES)).await?;
        Ok(Page { items: templates.iter().filter_map(observe).collect(), next: None })
    }

    /// Grafana has no call that only creates.
    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let name = write.id.unwrap_or_default();
        if self.read(call, name).await?.is_some() {
            return Err(Failure::already_exists(format!("a notification template called {name:?} already exists")));
        }
        put(call, write, None).await
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        put(call, write, notes::RESOURCE_VERSION.text(&current.notes)).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let client = Client::new(&call.remote);
        config::deleted(client, client.configure(config::delete(TEMPLATES, current)).await?).await
    }

    fn decides(&self, _difference: &Difference) -> bool {
        true
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        naming::stated(resource)
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        Ok(naming::imported(&observed.id, body_of(observed).clone(), Vec::new()))
    }
}

impl Review for Templates {
    /// Grafana's functions for notifications grow with each release, so any is taken.
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let error =
            go_template::check(json::text(&subject.resource.spec["template"]), &|name| !name.starts_with('$')).err();
        Vec::from_iter(
            error.map(|it| Check::TemplateSyntax.error("spec.template", format!("is no valid template, as {it}"))),
        )
    }
}

impl Tooling for Templates {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        super::KEY_ORDER
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        Some(json!({"name": scratch.name, "template": scratch.description()}))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{HERE, resource};

    #[test]
    fn only_a_text_without_a_define_is_wrapped_and_a_copied_mark_is_dropped() {
        let text = |template: &str| text_of(&resource(json!({"template": template}), json!({})), HERE).unwrap();
        assert_eq!(text(" {{ .Status }}\n"), r#"{{ define "prod.shop.it" }}{{ .Status }}{{ end }}"#);
        let defined = r#"{{- define "a" }}x{{ end }}"#;
        assert_eq!(text(&format!("{defined}\n{{{{/* bowline=1d{} */}}}}", "a".repeat(30))), defined.replace('-', ""));
        assert_eq!(split_mark("a {{/* bowline=mine */}}").1, None);
    }
}
