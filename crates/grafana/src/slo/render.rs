//! From a spec to the body of an SLO, and what is wrong with the spec.

use bowline_engine::registry::Finding;
use bowline_engine::{Desired, Failure, Id, Resource};
use bowline_prometheus::promql_parser::parser::Expr;
use bowline_prometheus::scope::Language;
use serde_json::json;

use super::spec::{Indicator, IndicatorKind, SloSpec};
use super::{api, burn_routes};
use crate::marks::{self, ClusterLabel};
use crate::scope::Scope;
use crate::text::{self, Placeholders};
use crate::{FolderPath, duration, json, promql, schema};

pub(super) const DEFAULT_WINDOW: &str = "28d";
const SHORTEST_WINDOW: u64 = 7 * 24 * 3600 * 1000;
/// The app takes 1,024 characters, and the mark needs some of them.
const MAX_DESCRIPTION: usize = 960;

pub(super) fn render(
    resource: &Resource,
    here: Placeholders<'_>,
    label: &ClusterLabel,
    default_scope: &Scope,
) -> Result<Desired, Failure> {
    let mut spec: SloSpec = here.spec(resource).map_err(text::invalid)?;
    text::refuse(errors(&spec))?;
    let scope = default_scope.or_stated(resource, here).map_err(text::invalid)?;
    text::refuse(confine(&mut spec, &scope))?;
    let mut notes = ClusterLabel::notes(resource);
    scope.note(
        &mut notes,
        resource,
        &["good", "total", "query"].map(|field| &resource.spec["indicator"]["params"][field]),
    );
    let (indicator, params) = (&spec.indicator, &spec.indicator.params);
    let query = match indicator.kind {
        IndicatorKind::Ratio => json!({"type": "ratio", "ratio": {
            "successMetric": {"prometheusMetric": params.good.as_deref().map(str::trim)},
            "totalMetric": {"prometheusMetric": params.total.as_deref().map(str::trim)},
            "groupByLabels": indicator.group_by,
            "sourceDatasourceUid": indicator.source,
        }}),
        IndicatorKind::Freeform => {
            json!({"type": "freeform", "freeform": {"query": params.query, "sourceDatasourceUid": indicator.source}})
        }
    };
    let mut alerting = json::of(&spec.alerting);
    let min_failures = json::take(&mut alerting, "minFailures");
    json::set(&mut alerting, "advancedOptions", json!({"minFailures": min_failures}));

    let title = spec.title.trim();
    let mut body = json!({
        "name": title,
        "description": spec.description.as_deref().map(str::trim),
        "folder": FolderPath::parse(spec.folder.as_deref().unwrap_or_default()).to_string(),
        "objectives": [{"value": api::shift(spec.target, -2), "window": spec.time_window.as_deref().unwrap_or(DEFAULT_WINDOW)}],
        "query": query,
        "destinationDatasource": {"uid": spec.destination.as_ref().unwrap_or(&indicator.source)},
        "labels": label.labels(&spec.labels, here.cluster),
        "alerting": alerting,
    });
    api::normalise(&mut body);
    Ok(Desired {
        id: spec.uid.clone().map_or(Id::Any, Id::Pinned),
        identity: Some(title.to_owned()),
        body,
        notes,
        ..Desired::default()
    })
}

/// Rewrites the queries. The app sums a ratio's counters, so the labels must be grouped by to survive.
fn confine(spec: &mut SloSpec, scope: &Scope) -> Vec<Finding> {
    let Indicator { kind, params, group_by, .. } = &mut spec.indicator;
    if *kind == IndicatorKind::Ratio {
        let missing: Vec<_> = scope.names().filter(|name| !group_by.contains(name)).cloned().collect();
        group_by.extend(missing);
    }
    let queries = [("good", &mut params.good), ("total", &mut params.total), ("query", &mut params.query)];
    let confined = queries.into_iter().filter_map(|(field, query)| {
        scope.confine(&format!("spec.indicator.params.{field}"), query.as_mut()?, Language::PromQl)
    });
    confined.collect()
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    match (Placeholders::sample(resource).spec(resource), Scope::sample(resource)) {
        (Ok(mut spec), Ok(scope)) => [
            errors(&spec),
            burn_routes::check(resource),
            lints(&spec),
            confine(&mut spec, &scope),
            text::misspelt("spec", &resource.spec),
        ]
        .concat(),
        (Err(finding), _) | (_, Err(finding)) => vec![finding],
    }
}

pub(super) fn errors(spec: &SloSpec) -> Vec<Finding> {
    let mut found = Vec::new();
    found.extend(text::check_length("spec.title", &spec.title, 128));
    found.extend(
        spec.description
            .as_ref()
            .filter(|text| !text.trim().is_empty())
            .and_then(|text| text::check_length("spec.description", text, MAX_DESCRIPTION)),
    );
    found.extend(schema::check_uid(spec.uid.as_deref()));
    found.extend(FolderPath::parse(spec.folder.as_deref().unwrap_or_default()).check());
    if spec
        .time_window
        .as_ref()
        .is_some_and(|window| duration::parse(window).is_none_or(|millis| millis < SHORTEST_WINDOW))
    {
        found.push(Finding::error("spec.timeWindow", "must be at least 7d"));
    }

    let mut label_sets = vec![("spec.labels", &spec.labels)];
    if let Some(alerting) = &spec.alerting {
        label_sets.push(("spec.alerting.labels", &alerting.labels));
        label_sets.extend(alerting.fast_burn.iter().map(|burn| ("spec.alerting.fastBurn.labels", &burn.labels)));
        label_sets.extend(alerting.slow_burn.iter().map(|burn| ("spec.alerting.slowBurn.labels", &burn.labels)));
    }
    for (path, labels) in label_sets {
        for name in labels.keys() {
            if !marks::is_label_name(name) {
                found.push(Finding::error(
                    format!("{path}.{name}"),
                    "is no label name; use letters, digits and _, and no digit first",
                ));
            } else if name.starts_with("grafana_slo_") {
                found.push(Finding::error(
                    format!("{path}.{name}"),
                    "labels that start with grafana_slo_ are the SLO app's; choose another name",
                ));
            }
        }
    }
    found
}

fn lints(spec: &SloSpec) -> Vec<Finding> {
    let mut found = Vec::new();
    let params = &spec.indicator.params;
    for (field, query) in [("good", &params.good), ("total", &params.total), ("query", &params.query)] {
        let Some(query) = query else { continue };
        let problem = match promql::parse(query) {
            Err(problem) => format!("is not valid PromQL: {problem}"),
            Ok(_) if field == "query" && !query.contains("$__rate_interval") && !query.contains("$__interval") => {
                "must use $__rate_interval as its range, since the SLO app chooses the windows".to_owned()
            }
            Ok(parsed) if field != "query" && !matches!(parsed, Expr::VectorSelector(_)) => {
                "must be a bare counter such as http_requests_total{job=\"api\"}; for anything else use type freeform"
                    .to_owned()
            }
            Ok(_) => continue,
        };
        found.push(Finding::lint(format!("spec.indicator.params.{field}"), problem));
    }
    if spec.target <= 1.0 {
        found.push(Finding::warning(
            "spec.target",
            format!("is in percent; did you mean {}?", api::shift(spec.target, 2)),
        ));
    }
    if spec.alerting.as_ref().is_some_and(|alerting| alerting.fast_burn.is_none() && alerting.slow_burn.is_none()) {
        found.push(Finding::warning("spec.alerting", "raises no alert; add fastBurn: {} or slowBurn: {}"));
    }
    found
}
