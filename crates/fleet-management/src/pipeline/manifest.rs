//! Between a spec and a pipeline's content, in both directions, and what differs between two.

use bowline_engine::{
    Failure, Resource,
    compare::{self, Difference},
    placeholders::{self, Placeholders},
};
use serde_json::{Value, json};

use super::{
    api::{Content, Source},
    contents,
    naming::remote_name,
    spec::{ConfigType, PipelineSpec, SourceType},
};
use crate::flags::NameScope;
use crate::matcher::{Matcher, Matchers};

/// What `resource` asks for.
pub(super) fn content_of(resource: &Resource, scope: NameScope) -> Result<Content, Failure> {
    let spec: PipelineSpec = resource.spec_as()?;
    Ok(Content {
        name: remote_name(resource, scope),
        contents: spec.contents.as_str().to_owned(),
        matchers: spec.matchers.iter().map(|text| text.trim().to_owned()).collect(),
        enabled: spec.enabled.unwrap_or(true),
        config_type: spec.config_type.wire().to_owned(),
        source: spec.source.kind.wire().map(|kind| Source { kind: kind.to_owned(), namespace: spec.source.namespace }),
    })
}

/// The spec that asks for `content`, less what equals a default.
pub(crate) fn spec_of(content: &Content) -> Result<Value, Failure> {
    let Some(config_type) = ConfigType::from_wire(&content.config_type) else {
        let Content { name, config_type, .. } = content;
        return Err(Failure::invalid(format!(
            "pipeline {name:?} has the type {config_type:?}, which this version does not know"
        )));
    };
    let mut spec = json!({"name": content.name, "contents": content.contents});
    if !content.matchers.is_empty() {
        spec["matchers"] = json!(content.matchers);
    }
    if !content.enabled {
        spec["enabled"] = false.into();
    }
    if config_type != ConfigType::default() {
        spec["configType"] = json!(config_type);
    }
    if let Some(source) = source_field(content.source.as_ref()) {
        spec["source"] = source;
    }
    placeholders::escape(&mut spec);
    Ok(spec)
}

/// A source as manifests spell it, if they can.
pub(super) fn source_field(source: Option<&Source>) -> Option<Value> {
    let source = source.filter(|source| !source.namespace.is_empty())?;
    Some(json!({"type": SourceType::from_wire(&source.kind)?, "namespace": source.namespace}))
}

/// Whether Grafana itself maintains the pipeline.
pub(super) fn is_grafanas(content: &Content) -> bool {
    content.source.as_ref().is_some_and(|source| Some(source.kind.as_str()) == SourceType::Grafana.wire())
}

/// Matchers as the service returned them.
pub(super) fn stored_matchers(texts: &[String]) -> Option<Matchers> {
    texts.iter().map(|text| Matcher::parse_stored(text).ok()).collect()
}

/// Whether an imported `resource` says what `content` does.
pub(crate) fn asks_for(resource: &Resource, content: &Content) -> bool {
    // Its placeholders are all escaped, so any values will do.
    let resource = Placeholders::sample(resource).resource(resource);
    content_of(&resource, NameScope::None).is_ok_and(|asked| differences(&asked, content.clone()).is_empty())
}

/// The fields that differ in meaning.
pub(super) fn differences(desired: &Content, mut observed: Content) -> Vec<Difference> {
    let config_type = ConfigType::from_wire(&desired.config_type).unwrap_or_default();
    if contents::equivalent(config_type, &desired.contents, &observed.contents) {
        observed.contents.clone_from(&desired.contents);
    }
    if stored_matchers(&desired.matchers).is_some_and(|wanted| Some(wanted) == stored_matchers(&observed.matchers)) {
        observed.matchers.clone_from(&desired.matchers);
    }
    if source_field(desired.source.as_ref()) == source_field(observed.source.as_ref()) {
        observed.source.clone_from(&desired.source);
    }
    compare::differences(&json!(desired), &json!(observed))
}

/// Whether one of the [`differences`] changes which collectors get the pipeline, or what they do.
pub(super) fn decides(Difference { path, desired, observed }: &Difference) -> bool {
    match (path.as_str(), desired, observed) {
        ("contents", Some(Value::String(sent)), Some(Value::String(stored))) => !contents::behave_alike(sent, stored),
        _ => !path.starts_with("source"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(spec: Value) -> Content {
        content_of(&Resource { spec, ..Resource::default() }, NameScope::None).unwrap()
    }

    fn differing(desired: &Content, observed: Content) -> Vec<String> {
        differences(desired, observed).into_iter().map(|difference| difference.path).collect()
    }

    #[test]
    fn what_the_service_rewrites_is_no_difference() {
        let desired =
            rendered(json!({"name": "p", "contents": "\u{feff}a {\n  b = 1\n}\n", "matchers": ["z=1", " a=2"]}));
        let stored = rendered(json!({"name": "p", "contents": "a {\n\tb = 1\n}", "matchers": ["a=\"2\"", "z=\"1\""]}));
        assert_eq!(differing(&desired, stored), [""; 0]);
    }

    #[test]
    fn each_field_that_matters_is_a_difference() {
        let desired = rendered(json!({"name": "p", "contents": "a {}", "matchers": ["a=1"]}));
        let source = json!({"type": "Git", "namespace": "repo"});
        let stored =
            rendered(json!({"name": "p", "contents": "b {}", "matchers": ["a=2"], "enabled": false, "source": source}));
        assert_eq!(differing(&desired, stored.clone()), ["contents", "enabled", "matchers[0]", "source"]);
        assert_eq!(differences(&desired, stored).iter().map(decides).collect::<Vec<_>>(), [true, true, true, false]);
    }

    #[test]
    fn an_imported_spec_renders_to_what_it_came_from() {
        for source in [("SOURCE_TYPE_TERRAFORM", "prod"), ("SOURCE_TYPE_GIT", ""), ("SOURCE_TYPE_LATER", "x")] {
            let stored = Content {
                name: "p".into(),
                contents: "service: {}".into(),
                matchers: vec!["a=\"b c\"".into()],
                enabled: false,
                config_type: "CONFIG_TYPE_OTEL".into(),
                source: Some(Source { kind: source.0.into(), namespace: source.1.into() }),
            };
            assert_eq!(differing(&rendered(spec_of(&stored).unwrap()), stored), [""; 0]);
        }
    }
}
