//! `${bowline.cluster}` and `${bowline.namespace}`, which let one manifest serve every cluster.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Resource;
use crate::resource::finding::Finding;
use crate::runtime::identity::Identity;
use crate::runtime::inputs::Inputs;

const PREFIX: &str = "${bowline.";
const CLUSTER: &str = "${bowline.cluster}";
const NAMESPACE: &str = "${bowline.namespace}";

/// What the placeholders stand for.
#[derive(Clone, Copy, Debug)]
pub struct Placeholders<'a> {
    /// The cluster id.
    pub cluster: &'a str,
    /// The resource's namespace.
    pub namespace: &'a str,
}

impl<'a> Placeholders<'a> {
    /// The values for `resource` in this cluster.
    pub fn of(resource: &'a Resource, inputs: &'a Inputs<'_>) -> Self {
        Self::within(resource, inputs.identity())
    }

    /// The values for `resource` in the cluster with this identity.
    pub fn within(resource: &'a Resource, identity: &'a Identity) -> Self {
        Self { cluster: &identity.cluster_id, namespace: resource.namespace() }
    }

    /// Values for checks, which know no cluster. They are as short as can be, so that a check
    /// refuses only what every cluster would.
    pub fn sample(resource: &'a Resource) -> Self {
        let namespace = Some(resource.namespace()).filter(|namespace| !namespace.is_empty());
        Self { cluster: "c", namespace: namespace.unwrap_or("n") }
    }

    /// The spec, filled in.
    pub fn spec<T: DeserializeOwned>(&self, resource: &Resource) -> Result<T, Finding> {
        let mut spec = resource.spec.clone();
        self.fill(&mut spec);
        serde_json::from_value(spec).map_err(|error| Finding::error("spec", error.to_string()))
    }

    /// The resource with its spec filled in. It is copied only if it has a placeholder.
    pub fn resource<'r>(&self, resource: &'r Resource) -> Cow<'r, Resource> {
        let mut filled = Cow::Borrowed(resource);
        if holds(&resource.spec, PREFIX) {
            self.fill(&mut filled.to_mut().spec);
        }
        filled
    }

    /// Fills in every string and key of `value`.
    pub fn fill(&self, value: &mut Value) {
        rewrite(value, &mut |text| self.fill_text(text));
    }

    /// A second `$` in front keeps a placeholder as text. `None` means that nothing changes.
    fn fill_text(&self, text: &str) -> Option<String> {
        if !text.contains(PREFIX) {
            return None;
        }
        let mut filled = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(at) = rest.find(PREFIX) {
            let (before, from) = rest.split_at(at);
            let known = [(CLUSTER, self.cluster), (NAMESPACE, self.namespace)]
                .into_iter()
                .find(|(name, _)| from.starts_with(name));
            let (written, parts) = match (known, before.strip_suffix('$')) {
                (Some((name, _)), Some(before)) => (name, [before, name]),
                (Some((name, value)), None) => (name, [before, value]),
                (None, _) => (PREFIX, [before, PREFIX]),
            };
            filled.extend(parts);
            rest = &from[written.len()..];
        }
        Some(filled + rest)
    }
}

/// Fills in the spec of `resource` where it stands.
pub fn fill_in(resource: &mut Resource, identity: &Identity) {
    let namespace = resource.metadata.namespace.as_deref().unwrap_or_default();
    Placeholders { cluster: &identity.cluster_id, namespace }.fill(&mut resource.spec);
}

/// Whether `value` names the cluster, and so differs from one cluster to the next.
pub fn names_cluster(value: &Value) -> bool {
    holds(value, CLUSTER)
}

fn holds(value: &Value, part: &str) -> bool {
    match value {
        Value::String(text) => text.contains(part),
        Value::Array(items) => items.iter().any(|item| holds(item, part)),
        Value::Object(fields) => fields.iter().any(|(key, field)| key.contains(part) || holds(field, part)),
        _ => false,
    }
}

/// Rewrites `value` so that filling it in gives back exactly what it holds now.
pub fn escape(value: &mut Value) {
    rewrite(value, &mut |text| {
        text.contains(PREFIX).then(|| {
            [CLUSTER, NAMESPACE].iter().fold(text.to_owned(), |text, name| text.replace(name, &format!("${name}")))
        })
    });
}

/// Warns of each text in `value` that holds something like a placeholder that is none.
pub fn misspelt(path: &str, value: &Value) -> Vec<Finding> {
    match value {
        Value::String(text) => {
            let warn = |name| {
                Finding::warning(
                    path,
                    format!("{name} is left as it stands; the placeholders are {CLUSTER} and {NAMESPACE}"),
                )
            };
            unknown_placeholder(text).map(warn).into_iter().collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| misspelt(&format!("{path}[{index}]"), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| misspelt(&format!("{path}.{key}"), field)).collect()
        }
        _ => Vec::new(),
    }
}

fn unknown_placeholder(text: &str) -> Option<&str> {
    text.match_indices(PREFIX)
        .filter_map(|(at, _)| text[at..text.floor_char_boundary(at + 64)].split_inclusive('}').next())
        .find(|name| ![CLUSTER, NAMESPACE].contains(name) && name.ends_with('}'))
}

/// Replaces each string and key of `value` for which `change` gives a new text.
pub fn rewrite(value: &mut Value, change: &mut dyn FnMut(&str) -> Option<String>) {
    match value {
        Value::String(text) => {
            if let Some(changed) = change(text) {
                *text = changed;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, change)),
        Value::Object(fields) => {
            let mut renamed = Vec::new();
            for (key, field) in fields.iter_mut() {
                rewrite(field, change);
                renamed.extend(change(key).map(|new| (key.clone(), new)));
            }
            let moved: Vec<_> =
                renamed.into_iter().filter_map(|(old, new)| Some((new, fields.remove(&old)?))).collect();
            fields.extend(moved);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    const HERE: Placeholders = Placeholders { cluster: "prod \"eu\"", namespace: "shop" };

    #[test]
    fn placeholders_are_filled_in_strings_and_keys_at_any_depth() {
        let mut value =
            json!({"a": [{"${bowline.namespace}": "${bowline.cluster}/${bowline.namespace} ${x} ${bowline.x}"}]});
        HERE.fill(&mut value);
        assert_eq!(value, json!({"a": [{"shop": "prod \"eu\"/shop ${x} ${bowline.x}"}]}));
    }

    #[test]
    fn a_misspelt_placeholder_is_found() {
        assert_eq!(unknown_placeholder("${bowline.cluster} ${bowline.ns}"), Some("${bowline.ns}"));
        assert_eq!(unknown_placeholder("${bowline.cluster} ${other}"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn escaped_text_comes_back_unchanged(text in r"(\$|é|\}|\$\{bowline\.|cluster\}|\$\{bowline\.namespace\}){0,8}") {
            let original = json!({text.clone(): text});
            let mut value = original.clone();
            escape(&mut value);
            HERE.fill(&mut value);
            prop_assert_eq!(value, original);
        }
    }
}
