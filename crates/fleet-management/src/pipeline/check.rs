//! The checks of a Pipeline that reconcile, the webhook and `bowline validate` share.

use bowline_engine::{Finding, Resource};

use super::{
    contents,
    naming::{self, IMPORT_ADOPT, IMPORT_MODE, NAME_SCOPE, READ_ONLY},
    spec::{ConfigType, PipelineSpec, Source, SourceType},
};
use crate::{
    discovery::is_dns_label,
    flags::NameScope,
    matcher::{self, ID_KEY, Matcher},
};

pub(super) const MAX_NAME: usize = 253;

pub(super) fn check(resource: &Resource, scope: NameScope) -> Vec<Finding> {
    let spec: PipelineSpec = match resource.spec_as() {
        Ok(spec) => spec,
        Err(failure) => return vec![Finding::error("spec", failure.message)],
    };
    let mut findings = matcher::check("spec.matchers", &spec.matchers);
    findings.extend(contents::check(spec.config_type, &spec.contents));
    findings.extend(source(&spec.source));
    findings.extend(import_mode(resource, &spec.source));
    findings.extend(name(resource, scope, spec.config_type));
    if misspells_id(&spec.matchers) {
        let message = format!("Fleet Management calls a collector's id {ID_KEY}, not collector.id");
        findings.push(Finding::warning("spec.matchers", message));
    }
    findings
}

/// Whether a matcher spells the id as only attribute policies may.
pub(super) fn misspells_id(matchers: &[String]) -> bool {
    matchers.iter().any(|text| Matcher::parse(text).is_ok_and(|m| m.key() == "collector.id"))
}

fn annotation(key: &str) -> String {
    format!("metadata.annotations[{key}]")
}

fn source(source: &Source) -> Option<Finding> {
    const FIELD: &str = "spec.source.namespace";
    match (source.kind, source.namespace.is_empty()) {
        (SourceType::Kubernetes, _) => Some(Finding::warning(
            "spec.source.type",
            "Fleet Management has no source type Kubernetes, so the source is not sent",
        )),
        (SourceType::Unspecified, false) => {
            Some(Finding::error(FIELD, "needs spec.source.type; set it or remove the source"))
        }
        (SourceType::Unspecified, true) | (_, false) => None,
        (kind, true) => Some(Finding::error(
            FIELD,
            format!("is required for source type {kind:?}; name the repository or workspace"),
        )),
    }
}

fn import_mode(resource: &Resource, source: &Source) -> Option<Finding> {
    let field = annotation(IMPORT_MODE);
    match resource.annotation(IMPORT_MODE)? {
        IMPORT_ADOPT if source.kind == SourceType::Grafana => {
            Some(Finding::error(field, "a pipeline whose source is Grafana cannot be adopted; use read-only"))
        }
        IMPORT_ADOPT | READ_ONLY => None,
        other => Some(Finding::warning(field, format!("{other:?} is neither read-only nor adopt, and has no effect"))),
    }
}

fn name(resource: &Resource, default: NameScope, config_type: ConfigType) -> Option<Finding> {
    const FIELD: &str = "spec.name";
    let scope = match default.for_resource(resource) {
        Ok(scope) => scope,
        Err(other) => {
            return Some(Finding::error(
                annotation(NAME_SCOPE),
                format!("{other:?} is not a scope; use none or namespace"),
            ));
        }
    };
    let given = naming::spec_name(resource).unwrap_or_default();
    if given.chars().count() > MAX_NAME {
        return Some(Finding::error(FIELD, format!("is longer than {MAX_NAME} characters; shorten it")));
    }
    if given.chars().any(|c| c.is_whitespace() || c.is_control()) {
        return Some(Finding::error(FIELD, format!("{given:?} has whitespace or a control character; use '_'")));
    }
    if naming::is_imported(resource) {
        return None;
    }
    if (default, scope) == (NameScope::Namespace, NameScope::None)
        && let Some((prefix, _)) = given.split_once('.').filter(|(prefix, _)| is_dns_label(prefix))
    {
        let message = format!(
            "{given:?} would pass for a pipeline of namespace {prefix:?}; remove the dot or the annotation {NAME_SCOPE}"
        );
        return Some(Finding::error(FIELD, message));
    }
    // The scope's own dot is the administrator's choice, not something to warn each author of.
    let own = naming::spec_name(resource).unwrap_or(resource.name());
    let identifier =
        !own.starts_with(|c: char| c.is_ascii_digit()) && own.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (config_type == ConfigType::Alloy && !identifier).then(|| {
        Finding::warning(
            FIELD,
            format!("{own:?} is not an Alloy identifier, which the stack may require; use letters, digits and '_'"),
        )
    })
}

#[cfg(test)]
mod tests {
    use bowline_engine::registry::Severity::{self, Error, Warning};
    use serde_json::{Value, json};

    use super::*;

    fn found(annotations: Value, mut spec: Value, scope: NameScope) -> Vec<(Severity, String)> {
        spec["contents"] = "loki.write \"a\" {}".into();
        let metadata = json!({"namespace": "team", "name": "logs", "annotations": annotations});
        let resource = serde_json::from_value(json!({"metadata": metadata, "spec": spec})).unwrap();
        check(&resource, scope).into_iter().map(|finding| (finding.severity, finding.path)).collect()
    }

    #[test]
    fn each_fault_is_reported_at_its_field() {
        for (spec, severity, path) in [
            (json!({"matchers": ["a=b", "a==b"]}), Error, "spec.matchers[1]"),
            (json!({"matchers": ["a=~("]}), Warning, "spec.matchers[0]"),
            (json!({"matchers": ["collector.id=x"]}), Warning, "spec.matchers"),
            (json!({"source": {"type": "Git"}}), Error, "spec.source.namespace"),
            (json!({"source": {"namespace": "x"}}), Error, "spec.source.namespace"),
            (json!({"source": {"type": "Kubernetes"}}), Warning, "spec.source.type"),
            (json!({"name": "a b"}), Error, "spec.name"),
            (json!({"name": "a".repeat(254)}), Error, "spec.name"),
            (json!({"name": "a-b"}), Warning, "spec.name"),
            (json!({"enabled": "yes"}), Error, "spec"),
        ] {
            assert_eq!(found(json!({}), spec, NameScope::None), [(severity, path.to_owned())]);
        }
        assert_eq!(found(json!({}), json!({"source": {}}), NameScope::Namespace), []);
    }

    #[test]
    fn grafanas_pipelines_cannot_be_adopted() {
        let spec = json!({"source": {"type": "Grafana", "namespace": "x"}});
        let findings = found(json!({IMPORT_MODE: "adopt"}), spec, NameScope::None);
        assert_eq!(findings, [(Error, annotation(IMPORT_MODE))]);
    }

    #[test]
    fn opting_out_of_the_scope_does_not_open_another_namespaces_names() {
        let opted_out = |flag| found(json!({NAME_SCOPE: "none"}), json!({"name": "other.logs"}), flag)[0].0;
        assert_eq!(opted_out(NameScope::Namespace), Error);
        assert_eq!(opted_out(NameScope::None), Warning);
        assert_eq!(
            found(json!({NAME_SCOPE: "cluster"}), json!({}), NameScope::None),
            [(Error, annotation(NAME_SCOPE))]
        );
    }
}
