//! The queries of a dashboard's panels, in either schema.

use serde_json::Value;

use crate::json;

/// The uids that stand for no one data source.
const INDIRECT: [&str; 5] = ["default", "grafana", "-- Grafana --", "-- Mixed --", "-- Dashboard --"];

/// One query.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    /// The uid of its data source. Empty if it names none outright, and for what a library panel asks.
    pub datasource: String,
    pub expr: String,
}

/// Every query in a dashboard's JSON, but for expressions.
pub(crate) fn targets(content: &Value) -> Vec<Target> {
    let mut found = Vec::new();
    let mut add = |datasource: &Value, expr: &Value| {
        let datasource = Some(json::text(datasource)).filter(|uid| !INDIRECT.contains(uid)).unwrap_or_default();
        if !matches!(datasource, "__expr__" | "-100") {
            found.push(Target { datasource: datasource.to_owned(), expr: json::text(expr).to_owned() });
        }
    };
    // A collapsed row holds its panels, as every row did before schema version 16.
    let top = json::items(&content["panels"]).iter().chain(json::items(&content["rows"]));
    for panel in top.flat_map(|panel| json::items(&panel["panels"]).iter().chain([panel])) {
        if panel["libraryPanel"].is_object() {
            add(&Value::Null, &Value::Null);
        }
        let targets = json::items(&panel["targets"]).iter();
        for target in targets.filter(|_| !matches!(json::text(&panel["type"]), "row" | "text")) {
            // A query's own data source counts only in a mixed panel, and old ones are often left in.
            let (own, shared) = (&target["datasource"]["uid"], &panel["datasource"]["uid"]);
            let is_own = shared == "-- Mixed --" || own == "__expr__";
            add(if is_own { own } else { shared }, &target["expr"]);
        }
    }
    for element in content["elements"].as_object().into_iter().flat_map(|elements| elements.values()) {
        if element["kind"] == "LibraryPanel" {
            add(&Value::Null, &Value::Null);
        }
        for query in json::items(&element["spec"]["data"]["spec"]["queries"]).iter().map(|query| &query["spec"]) {
            let datasource = query["query"]["datasource"].get("name").unwrap_or(&query["datasource"]["uid"]);
            add(datasource, &query["query"]["spec"]["expr"]);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(content: &Value) -> Vec<String> {
        targets(content).iter().map(|target| format!("{}:{}", target.datasource, target.expr)).collect()
    }

    #[test]
    fn each_query_gets_the_data_source_that_grafana_would_ask() {
        let panel = |shared: Value, own: &str| json!({"datasource": shared, "targets": [{"datasource": {"uid": own}, "expr": "q"}]});
        let classic = json!({"panels": [
            panel(json!({"uid": "a"}), "left-over"),
            {"type": "row", "targets": [{}], "panels": [panel(json!({"uid": "-- Mixed --"}), "b")]},
            panel(json!({"uid": "a"}), "__expr__"),
            panel(json!("A name"), "c"),
            {"libraryPanel": {"uid": "x"}},
        ]});
        assert_eq!(found(&classic), ["a:q", "b:q", ":q", ":"]);

        let queries = json!([
            {"spec": {"query": {"datasource": {"name": "a"}, "spec": {"expr": "new"}}}},
            {"spec": {"datasource": {"uid": "b"}, "query": {"spec": {"expr": "old"}}}},
        ]);
        assert_eq!(
            found(&json!({"elements": {"p": {"spec": {"data": {"spec": {"queries": queries}}}}}})),
            ["a:new", "b:old"]
        );
    }
}
