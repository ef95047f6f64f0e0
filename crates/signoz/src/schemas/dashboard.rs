//! Dashboards: panels, the grids that place them, and variables.

use serde_json::{Map, Value, json};

use super::{chart::chart, query};
use crate::shape::{Shape, choice, flag, list, map, open, record, text, union, whole};

/// SigNoz refuses a dashboard with more tags.
pub const MAX_TAGS: usize = 10;

pub fn dashboard() -> Shape {
    let tag = record([("key", text().required().at_most(32)), ("value", text().required().at_most(32))]);
    record([
        (
            "name",
            text().doc(
                "Identifies the dashboard in SigNoz and cannot change. A DNS label; the \
                 resource's name if left out.",
            ),
        ),
        ("generateName", flag().doc("Accepted so that exports apply as they are. Has no effect.")),
        ("schemaVersion", text().doc("The version of this format: `v6` if left out.")),
        ("image", text().doc("An icon: a path under `/assets/Icons/`, or a base64 image URI.")),
        ("tags", list(tag.rewritten(fold_case)).at_most(MAX_TAGS).unordered()),
        (
            "spec",
            record([
                ("display", display()),
                ("variables", list(variable()).at_most(1000).deciding()),
                ("panels", map(panel()).at_most(1000).doc("The panels, by a key of your choice.")),
                ("layouts", list(grid()).at_most(500).doc("The sections, top to bottom.")),
                ("links", links()),
                ("duration", text().doc("The time range shown at first, such as `1h`.")),
                ("refreshInterval", text()),
            ])
            .required(),
        ),
    ])
    .rewritten(drop_implied_title)
}

/// A tag comes back in the case in which anyone in the organisation first wrote it.
fn fold_case(tag: &mut Map<String, Value>) {
    for part in tag.values_mut() {
        if let Some(text) = part.as_str() {
            *part = json!(text.trim().to_lowercase());
        }
    }
}

/// A dashboard without a title is given its name as one.
fn drop_implied_title(dashboard: &mut Map<String, Value>) {
    let name = dashboard.get("name").cloned();
    if let Some(Value::Object(spec)) = dashboard.get_mut("spec")
        && let Some(Value::Object(display)) = spec.get_mut("display")
        && display.get("name") == name.as_ref()
    {
        display.remove("name");
        if display.is_empty() {
            spec.remove("display");
        }
    }
}

fn display() -> Shape {
    record([("name", text().at_most(128).doc("The title.")), ("description", text())]).cosmetic()
}

fn links() -> Shape {
    list(record([("renderVariables", flag()), ("targetBlank", flag())]).and_texts("name url tooltip"))
}

fn grid() -> Shape {
    let reference = text().doc("`#/spec/panels/<key>`. Each panel is placed at most once.");
    let item = record([
        ("x", whole().doc("The first column, from 0 to 11.")),
        ("y", whole().doc("The first row. In YAML, quote this key: a bare `y` means true.")),
        ("width", whole()),
        ("height", whole()),
        ("content", record([("$ref", reference)]).deciding()),
    ]);
    let collapse = record([("open", flag().zero_counts())]);
    let grid = record([
        ("display", record([("title", text().at_most(256)), ("collapse", collapse)])),
        ("items", list(item).at_most(100)),
        ("repeatVariable", text()),
    ]);
    union("kind", [("Grid", grid)])
}

fn variable() -> Shape {
    let named =
        record([("name", text().required().doc("Queries refer to the variable as `$name`.")), ("display", display())]);
    let from_field = record([
        ("name", text().required().doc("The field whose values are offered.")),
        ("signal", choice("all metrics logs traces").assumed("all")),
    ]);
    let from_sql = text().required().doc("ClickHouse SQL that returns the values.");
    let from_list = text().required().doc("The values, separated by commas.");
    let source = union(
        "kind",
        [
            ("signoz/DynamicVariable", from_field),
            ("signoz/QueryVariable", record([("queryValue", from_sql)])),
            ("signoz/CustomVariable", record([("customValue", from_list)])),
        ],
    );
    let sort = choice(
        "none alphabetical-asc alphabetical-desc alphabetical-ci-asc alphabetical-ci-desc \
         numerical-asc numerical-desc",
    );
    let menu = named.clone().and([
        ("plugin", source.doc("Where the values come from.")),
        ("defaultValue", open().doc("One value, or a list of them with `allowMultiple`.").cosmetic()),
        ("allowMultiple", flag()),
        ("allowAllValue", flag().doc("Offers \"all\". Needs `allowMultiple`.")),
        ("sort", sort.assumed("none").cosmetic()),
    ]);
    union(
        "kind",
        [
            ("ListVariable", menu.and_texts("customAllValue capturingRegexp")),
            ("TextVariable", named.and([("value", text()), ("constant", flag())])),
        ],
    )
}

fn panel() -> Shape {
    let source = union(
        "kind",
        [
            ("signoz/BuilderQuery", query::builder()),
            ("signoz/AIBuilderQuery", query::ai_builder().recent()),
            ("signoz/CompositeQuery", record([("queries", query::queries())])),
            ("signoz/Formula", query::formula()),
            ("signoz/TraceOperator", query::trace_operator()),
            ("signoz/PromQLQuery", query::promql()),
            ("signoz/ClickHouseSQL", query::sql()),
        ],
    );
    let query = record([
        ("kind", query::request_type().required()),
        ("spec", record([("name", text().cosmetic()), ("plugin", source.required())]).required()),
    ]);
    let queries = list(query).required().at_most(1).deciding();
    let panel = record([
        ("display", display()),
        ("plugin", chart().required().doc("How the result is drawn.")),
        ("queries", queries.doc("Exactly one, or none for a text panel. `signoz/CompositeQuery` holds several.")),
        ("links", links()),
    ]);
    union("kind", [("Panel", panel)])
}
