//! Dashboards and saved views, which refuse any field that they do not know.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, is_label, require, strict};
use super::{Generation, Kind, State, each, fill, items, pick, queries, text};

const RESERVED_TAGS: [&str; 7] = ["name", "description", "created_at", "updated_at", "created_by", "locked", "source"];

/// The name of a new object, which must be free.
fn new_name(state: &mut State, kind: Kind, body: &Value) -> Result<Value> {
    let name = if body["generateName"] == true {
        require(text(&body["name"]).is_empty(), "name must be empty when generateName is true")?;
        json!(format!("generated-{}", crate::random_name(8)))
    } else {
        body["name"].clone()
    };
    require(is_label(text(&name)), "name must be a DNS-1123 label")?;
    if state.has(kind, "name", &name) {
        return Err(Refusal::new(409, "already_exists", format!("{kind:?} with id {} already exists", state.new_id())));
    }
    Ok(name)
}

pub fn unprotected(row: &Value, verb: &str) -> Result {
    require(row["source"] == "user", "integration dashboards cannot be modified")?;
    require(row["locked"] != true, &format!("cannot {verb} a locked dashboard, please unlock the dashboard to {verb}"))
}

pub fn lock(state: &mut State, id: &str, locked: bool) -> Result {
    let mut row = state.row(Kind::Dashboard, id)?.clone();
    row["locked"] = json!(locked);
    state.store(Kind::Dashboard, id, row);
    Ok(())
}

pub fn dashboard(state: &mut State, body: &Value, old: Option<&Value>) -> Result<Value> {
    strict(
        body,
        if old.is_some() {
            "schemaVersion image name tags spec"
        } else {
            "schemaVersion image name tags spec generateName"
        },
    )?;
    require(body["schemaVersion"] == "v6", "schemaVersion must be \"v6\"")?;
    let mut row = pick(body, "schemaVersion image spec");
    rewrite_spec(state, &mut row["spec"])?;
    row["tags"] = tags(state, items(&body["tags"]))?;
    row["name"] = match old {
        Some(old) if old["name"] != body["name"] => {
            return Err(Refusal::new(400, "dashboard_immutable", "name is immutable"));
        }
        Some(old) => unprotected(old, "update").map(|()| old["name"].clone())?,
        None => new_name(state, Kind::Dashboard, body)?,
    };
    if row["spec"]["display"]["name"] == "" {
        row["spec"]["display"]["name"] = row["name"].clone();
    }
    fill(&mut row, &json!({"image": "", "locked": false, "source": "user"}));
    Ok(row)
}

fn tags(state: &mut State, given: &[Value]) -> Result<Value> {
    require(given.len() <= 10, "a dashboard can have at most 10 tags")?;
    let mut tags = Vec::new();
    for tag in given {
        let (key, value) = (text(&tag["key"]).trim(), text(&tag["value"]).trim());
        let fits = |part: &str, more: &str| {
            (1..=32).contains(&part.len())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "$_@#{}:/-".contains(c) || more.contains(c))
        };
        require(fits(key, "") && fits(value, ".+=") && !RESERVED_TAGS.contains(&key), "invalid tag")?;
        let first =
            state.tags.entry(format!("{key} {value}").to_lowercase()).or_insert(json!({"key": key, "value": value}));
        if !tags.contains(first) {
            tags.push(first.clone());
        }
    }
    Ok(json!(tags))
}

fn rewrite_spec(state: &State, spec: &mut Value) -> Result {
    strict(spec, "display variables panels layouts duration refreshInterval links")?;
    let complete = spec["variables"].is_array() && spec["panels"].is_object() && spec["layouts"].is_array();
    require(complete, "spec.variables, spec.panels and spec.layouts are required")?;
    let display = json!({"name": "", "description": ""});
    fill(spec, &json!({"display": display, "duration": "", "refreshInterval": "", "links": null}));
    require(text(&spec["display"]["name"]).chars().count() <= 128, "the name must be at most 128 characters")?;

    for variable in each(spec, "/variables") {
        fill(variable, &json!({"spec": {"display": display}}));
        if variable["kind"] == "ListVariable" {
            let menu = &mut variable["spec"];
            fill(menu, &json!({"allowAllValue": false, "allowMultiple": false, "customAllValue": "", "sort": "none"}));
            require(
                menu["allowAllValue"] == false || menu["allowMultiple"] == true,
                "allowAllValue needs allowMultiple",
            )?;
        }
    }
    for panel in spec["panels"].as_object_mut().into_iter().flat_map(|panels| panels.values_mut()) {
        strict(panel, "kind spec")?;
        strict(&panel["spec"], "display plugin queries links")?;
        fill(&mut panel["spec"]["display"], &display);
        rewrite_chart(state, &mut panel["spec"]["plugin"])?;
        if panel["spec"]["plugin"]["kind"] == "signoz/TextPanel" {
            require(panel["spec"]["queries"] == json!([]), "a text panel must have an empty list of queries")?;
            continue;
        }
        require(items(&panel["spec"]["queries"]).len() == 1, "a panel must have exactly one query")?;
        let plugin = panel.pointer_mut("/spec/queries/0/spec/plugin");
        rewrite_source(state.generation, plugin.ok_or_else(|| Refusal::invalid("a query needs a plugin"))?)?;
    }
    check_layouts(spec)
}

fn rewrite_chart(state: &State, plugin: &mut Value) -> Result {
    strict(plugin, "kind spec")?;
    let (kind, newer) = (text(&plugin["kind"]).to_owned(), state.generation == Generation::Newer);
    let parts = match kind.as_str() {
        _ if state.later_panels.contains(&kind) => return Ok(()),
        "signoz/AreaChartPanel" if newer => "visualization formatting chartAppearance axes legend thresholds",
        "signoz/HeatmapPanel" if newer => "visualization formatting chartAppearance axes legend",
        "signoz/ScatterPlotPanel" if newer => {
            "visualization dimensions formatting chartAppearance axes legend thresholds"
        }
        "signoz/TextPanel" if newer => "mode text presentation headerOptions",
        "signoz/TimeSeriesPanel" => "visualization formatting chartAppearance axes legend thresholds",
        "signoz/BarChartPanel" => "visualization formatting axes legend thresholds",
        "signoz/NumberPanel" | "signoz/TablePanel" => "visualization formatting thresholds",
        "signoz/PieChartPanel" => "visualization formatting legend",
        "signoz/HistogramPanel" => "histogramBuckets legend",
        "signoz/ListPanel" => "selectFields",
        other => return Err(Refusal::invalid(format!("unknown panel plugin kind {other:?}"))),
    };
    strict(&plugin["spec"], parts)?;
    let mut defaults = json!({
        "visualization": {"timePreference": "global_time"},
        "formatting": {"decimalPrecision": "2"},
        "chartAppearance": {"lineInterpolation": "spline", "lineStyle": "solid", "fillMode": "none", "showPoints": false},
        "axes": {"softMin": null, "softMax": null, "isLogScale": false},
        "legend": {"position": "bottom", "mode": "list", "customColors": null},
    });
    let axis = json!({"scale": "auto", "softMin": null, "softMax": null, "label": ""});
    let own = match kind.as_str() {
        "signoz/AreaChartPanel" => json!({
            "visualization": {"timePreference": "global_time", "fillSpans": false, "stack": "none"},
            "chartAppearance": {"lineInterpolation": "spline", "lineStyle": "solid", "fillMode": "solid", "fillOpacity": null},
        }),
        "signoz/HeatmapPanel" => json!({
            "axes": {"y": {"scale": "auto"}},
            "chartAppearance": {"colors": {"mode": "palette", "palette": "lava", "scale": "log", "steps": 0, "fill": ""}},
        }),
        "signoz/ScatterPlotPanel" => json!({"axes": {"x": axis, "y": axis}, "chartAppearance": {"points": null}}),
        "signoz/TextPanel" => json!({
            "mode": "markdown", "text": "", "headerOptions": {"hide": false},
            "presentation": {"textAlign": "left", "verticalAlign": "top"},
        }),
        _ => json!({}),
    };
    own.as_object().into_iter().flatten().for_each(|(part, default)| defaults[part] = default.clone());
    fill(&mut plugin["spec"], &pick(&defaults, parts));
    if let Some(precision @ Value::Number(_)) = plugin.pointer_mut("/spec/formatting/decimalPrecision") {
        *precision = json!(precision.to_string());
    }
    Ok(())
}

fn rewrite_source(generation: Generation, plugin: &mut Value) -> Result {
    strict(plugin, "kind spec")?;
    let kind = match text(&plugin["kind"]) {
        "signoz/CompositeQuery" => return queries::rewrite_all(generation, plugin, "/spec/queries"),
        "signoz/BuilderQuery" => "builder_query",
        "signoz/AIBuilderQuery" if generation == Generation::Newer => "builder_ai_query",
        "signoz/Formula" => "builder_formula",
        "signoz/TraceOperator" => "builder_trace_operator",
        "signoz/PromQLQuery" => "promql",
        "signoz/ClickHouseSQL" => "clickhouse_sql",
        _ => "unknown",
    };
    queries::rewrite(generation, kind, &mut plugin["spec"])
}

fn check_layouts(spec: &Value) -> Result {
    let mut placed = HashSet::new();
    for layout in items(&spec["layouts"]) {
        let mut taken: Vec<[i64; 4]> = Vec::new();
        for item in items(&layout["spec"]["items"]) {
            let key = text(&item["content"]["$ref"]).strip_prefix("#/spec/panels/").unwrap_or_default();
            require(spec["panels"].get(key).is_some() && placed.insert(key), "each $ref must name a panel, once")?;
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| item[side].as_i64().unwrap_or(0));
            require(width > 0 && height > 0 && x >= 0 && x + width <= 12, "an item must fit the 12 columns")?;
            let overlaps = |&[left, top, right, bottom]: &[i64; 4]| {
                x < right && left < x + width && y < bottom && top < y + height
            };
            require(!taken.iter().any(overlaps), "items overlap")?;
            taken.push([x, y, x + width, y + height]);
        }
    }
    Ok(())
}

pub fn saved_view(state: &mut State, body: &Value, old: Option<&Value>) -> Result<Value> {
    strict(
        body,
        if old.is_some() { "schemaVersion source spec" } else { "schemaVersion source spec name generateName" },
    )?;
    strict(&body["spec"], "displayName panelType requestType queries selectedFields display")?;
    require(body["schemaVersion"] == "v2", "schemaVersion must be \"v2\"")?;
    let is_ai = body["source"] == "ai_observability" && state.generation == Generation::Newer;
    require(is_ai || matches!(text(&body["source"]), "traces" | "logs" | "metrics" | "meter"), "invalid source")?;
    for field in ["displayName", "panelType", "requestType", "queries"] {
        require(!body["spec"][field].is_null(), &format!("spec.{field} is required"))?;
    }
    let mut row = pick(body, "schemaVersion source spec");
    queries::rewrite_all(state.generation, &mut row, "/spec/queries")?;
    let display = json!({"maxLines": 0, "fontSize": "", "format": "", "color": ""});
    fill(&mut row["spec"], &json!({"selectedFields": [], "display": display}));
    row["name"] = match old {
        Some(old) => old["name"].clone(),
        None => new_name(state, Kind::SavedView, body)?,
    };
    Ok(row)
}
