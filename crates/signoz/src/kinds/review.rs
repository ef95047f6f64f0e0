//! What `validate` can find out about SigNoz's kinds beyond what SigNoz would refuse.

use bowline_engine::tooling::review::{Check, INVALID_QUERY, Lint, Name, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_prometheus::{go_template, promql, template};
use serde_json::Value;

use super::tooling::{Dashboards, KEY_ORDER, Rules};
use crate::template::{Template, label};

const CHANNEL: &str = "channel";
/// The functions of Prometheus's templates that SigNoz lacks.
const UNDEFINED: [&str; 11] = [
    "graphLink",
    "humanizePercentage",
    "now",
    "parseDuration",
    "query",
    "stripDomain",
    "stripPort",
    "tableLink",
    "toDuration",
    "toTime",
    "urlQueryEscape",
];

/// A resource's template. The rendered body may hold secrets, and is not there without them.
struct Body {
    fields: Value,
    typed: bool,
}

impl Body {
    fn of(subject: Subject<'_>) -> Self {
        let template = Template::of(subject.resource).ok();
        let (fields, typed) = template.map(|template| (template.fields.into(), template.typed)).unwrap_or_default();
        Self { fields, typed }
    }

    /// The field of the resource that holds this field of the body.
    fn path(&self, field: &str) -> String {
        if self.typed { format!("spec.objectTemplate.spec.{field}") } else { "spec.objectTemplate.jsonSpec".to_owned() }
    }

    fn channels(&self, field: &str, list: &Value) -> Vec<(String, Name)> {
        items(list).filter_map(|name| Some((self.path(field), Name::new(CHANNEL, name.as_str()?)))).collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Adds each PromQL query within `value`, after its path.
fn find_promql<'a>(value: &'a Value, path: &str, found: &mut Vec<(String, &'a str)>) {
    let is_promql = value["type"] == "promql" || value["kind"] == "signoz/PromQLQuery";
    if let Some(query) = value["spec"]["query"].as_str().filter(|query| is_promql && !query.trim().is_empty()) {
        return found.extend((value["spec"]["disabled"] != true).then(|| (format!("{path}.spec.query"), query)));
    }
    for (name, field) in value.as_object().into_iter().flatten().filter(|(_, it)| it.is_object() || it.is_array()) {
        find_promql(field, &format!("{path}.{name}"), found);
    }
    items(value).enumerate().for_each(|(index, item)| find_promql(item, &format!("{path}[{index}]"), found));
}

/// What is wrong with each PromQL query under `field`, after its path.
fn broken_queries(body: &Body, field: &str) -> Vec<(String, String)> {
    let mut queries = Vec::new();
    find_promql(&body.fields[field], field, &mut queries);
    let problem = |(path, query): (String, &str)| {
        // SigNoz fills in `{{.name}}` too.
        let checked = if query.contains("{{") { promql::check_brackets(query) } else { promql::check_templated(query) };
        Some((body.path(&path), format!("{}: {}", INVALID_QUERY[0], checked.err()?)))
    };
    queries.into_iter().filter_map(problem).collect()
}

/// SigNoz rewrites every `$name` to a look-up of that label before it parses a template. Only
/// `{{$value}}` and `{{$threshold}}`, written just so, are spared.
fn lint_template(path: String, text: &str) -> Option<Lint> {
    let provides = |name: &str| {
        name.starts_with('$') || go_template::PROMETHEUS_FUNCTIONS.contains(&name) && !UNDEFINED.contains(&name)
    };
    if let Err(error) = go_template::check(text, &provides) {
        return Some(Check::TemplateSyntax.error(path, format!("is no template that SigNoz takes, as {error}")));
    }
    template::uses(text).into_iter().find_map(|(span, used)| {
        let stands_alone = text[..span.start].ends_with("{{") && text[span.end..].starts_with("}}");
        let fix = match used.strip_prefix("$labels.") {
            Some(name) => format!("{{{{.Labels.{name}}}}}"),
            None if matches!(used, "$value" | "$threshold") && !stands_alone => {
                format!("{{{{{used}}}}}, with no spaces and no function")
            }
            None => return None,
        };
        Some(Check::TemplateEmpty.warning(&path, format!("has {used}, which SigNoz renders empty there; write {fix}")))
    })
}

impl Review for Rules {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let body = Body::of(subject);
        let queries = broken_queries(&body, "condition").into_iter();
        let mut found = Vec::from_iter(queries.map(|(path, message)| Check::QuerySyntax.error(path, message)));
        for field in ["labels", "annotations"] {
            let texts = body.fields[field].as_object().into_iter().flatten();
            found.extend(
                texts.filter_map(|(name, text)| lint_template(body.path(&format!("{field}.{name}")), text.as_str()?)),
            );
        }
        found
    }

    fn needs(&self, subject: Subject<'_>) -> Vec<(String, Name)> {
        let body = Body::of(subject);
        let of_threshold = |(index, threshold): (usize, &Value)| {
            body.channels(&format!("condition.thresholds.spec[{index}].channels"), &threshold["channels"])
        };
        let named = items(&body.fields["condition"]["thresholds"]["spec"]).enumerate().flat_map(of_threshold);
        named.chain(body.channels("preferredChannels", &body.fields["preferredChannels"])).collect()
    }
}

impl Review for Dashboards {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let queries = broken_queries(&Body::of(subject), "spec").into_iter();
        queries.map(|(path, message)| Check::DashboardQuery.warning(path, message)).collect()
    }
}

pub struct Channels;

impl Review for Channels {
    fn provides(&self, subject: Subject<'_>) -> Vec<Name> {
        let body = Body::of(subject);
        let stated = ["displayName", "name"].into_iter().find_map(|field| body.fields[field].as_str());
        vec![Name::new(CHANNEL, stated.map_or_else(|| label(subject.resource.name()), str::to_owned))]
    }
}

pub struct RoutePolicies;

impl Review for RoutePolicies {
    fn needs(&self, subject: Subject<'_>) -> Vec<(String, Name)> {
        let body = Body::of(subject);
        body.channels("channels", &body.fields["channels"])
    }
}

pub struct MaintenanceWindows;

impl Review for MaintenanceWindows {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let (body, spec) = (Body::of(subject), &subject.resource.spec);
        let is_confined = items(&body.fields["alertIds"]).chain(items(&spec["ruleRefs"])).next().is_some()
            || body.fields["scope"].as_str().is_some_and(|scope| !scope.trim().is_empty())
            || items(&spec["valuesFrom"])
                .any(|it| it["path"].as_str().is_some_and(|path| path.starts_with("alertIds")));
        let message = "names no rule, so it mutes every rule in SigNoz, other teams' too; list yours in spec.ruleRefs";
        Vec::from_iter((!is_confined).then(|| Check::MutesEverything.warning("spec", message)))
    }
}

/// The tooling of kinds that add only their review to the usual.
macro_rules! reviewed {
    ($($kind:ty),*) => {$(
        impl Tooling for $kind {
            fn key_order(&self) -> KeyOrder {
                KEY_ORDER
            }

            fn review(&self) -> &dyn Review {
                self
            }
        }
    )*};
}

reviewed!(Channels, RoutePolicies, MaintenanceWindows);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_written_for_prometheus_are_found() {
        let check = |text| lint_template(String::new(), text).map(|lint| lint.check);
        for text in ["{{$value}} of {{$threshold}} in {{.Labels.pod}}", "$pod costs $5"] {
            assert_eq!(check(text), None, "{text}");
        }
        for text in ["{{ $labels.pod }}", "{{$labels.pod}}", "{{ $value }}", "{{$value | humanize}}"] {
            assert_eq!(check(text), Some(Check::TemplateEmpty), "{text}");
        }
        assert_eq!(check("{{ .Value | humanizePercentage }}"), Some(Check::TemplateSyntax));
    }
}
