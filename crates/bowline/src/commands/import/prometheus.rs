//! From Prometheus rule groups to GrafanaAlertRule specs.

use bowline_grafana::promql_parser::util::parse_duration;
use bowline_grafana::{Converted, rule};
use serde_json::{Map, Value, json};

/// Grafana's scheduler ticks this often, in seconds.
const TICK: u64 = 10;

/// Where the rules go.
pub struct Target<'a> {
    pub folder: &'a str,
    pub datasource: &'a str,
}

/// The rules of `{groups: [...]}`, and notes on all that is not carried over.
pub fn convert(rules_file: &Value, target: &Target<'_>) -> (Vec<Converted>, Vec<String>) {
    let (mut converted, mut notes) = (Vec::new(), left_out(rules_file, &["groups"]));
    for group in items(&rules_file["groups"]) {
        let name = text(&group["name"]).unwrap_or_default();
        let mut group_notes = left_out(group, &["name", "interval", "query_offset", "labels", "rules"]);
        let interval = text(&group["interval"]).and_then(|written| interval(&written, &mut group_notes));
        let offset = text(&group["query_offset"]).and_then(|written| offset(&written, &mut group_notes));
        for (index, rule) in items(&group["rules"]).enumerate() {
            match convert_rule(rule, group, interval.as_deref(), target) {
                Some(mut rule) => {
                    offset.into_iter().for_each(|seconds| rule::offset_query(&mut rule.spec, seconds));
                    converted.push(rule);
                }
                None => group_notes.push(format!("rule {} is left out: it needs expr, and alert or record", index + 1)),
            }
        }
        if items(&group["rules"]).next().is_none() {
            group_notes.push("it has no rules".to_owned());
        }
        notes.extend(group_notes.iter().map(|note| format!("group {name:?}: {note}")));
    }
    // Grafana's own converter chooses OK, under which an outage of the data source resolves alerts.
    if converted.iter().any(|rule| rule.spec["record"].is_null()) {
        notes.push(
            "a query that fails raises a DatasourceError alert, where Prometheus raises none; set execErrState: KeepLast on a rule to raise none".to_owned(),
        );
    }
    (converted, notes)
}

fn convert_rule(rule: &Value, group: &Value, interval: Option<&str>, target: &Target<'_>) -> Option<Converted> {
    let (record, expr) = (text(&rule["record"]), text(&rule["expr"])?);
    let title = text(&rule["alert"]).or(record.clone())?;
    let mut notes = left_out(rule, &["alert", "record", "expr", "for", "keep_firing_for", "labels", "annotations"]);
    let mut templates = |maps: &[&Value]| {
        let entries = maps.iter().filter_map(|map| map.as_object()).flatten();
        let map: Map<_, _> = entries
            .map(|(key, value)| (key.clone(), template(key, &text(value).unwrap_or_default(), &mut notes).into()))
            .collect();
        Some(map).filter(|map| !map.is_empty())
    };
    let duration = |key: &str| text(&rule[key]).filter(|duration| duration != "0");
    let mut spec = json!({
        "title": title,
        "folder": target.folder,
        "ruleGroup": text(&group["name"]),
        "evaluationInterval": interval,
        "datasourceUid": target.datasource,
        "expr": expr.trim(),
        "for": duration("for"),
        "keepFiringFor": duration("keep_firing_for"),
        // Prometheus resolves an alert as soon as its series is gone; Grafana waits for a second miss.
        "missingSeriesEvalsToResolve": record.is_none().then_some(1),
        "labels": templates(&[&group["labels"], &rule["labels"]]),
        "annotations": templates(&[&rule["annotations"]]),
        "record": record.map(|metric| json!({"metric": metric, "targetDatasourceUid": target.datasource})),
    });
    spec.as_object_mut()?.retain(|_, value| !value.is_null());
    Some(Converted { title, spec, notes })
}

/// Rewrites the actions of a template. In Grafana `$value` and `.Value` describe all steps in
/// words; the query's own number is that of step A.
fn template(key: &str, text: &str, notes: &mut Vec<String>) -> String {
    static ACTION: std::sync::LazyLock<[regex::Regex; 3]> = std::sync::LazyLock::new(|| {
        [
            r"(?s)\{\{.*?\}\}",
            r"\$value\b|(?<before>\{\{-?|[\s(|])\.Value\b",
            r"\$external(Labels|URL)\b|\.External(Labels|URL)\b|[\s{(|]query\b",
        ]
        .map(|pattern| regex::Regex::new(pattern).expect("the patterns are valid constants"))
    });
    let [action, value, foreign] = &*ACTION;
    if action.find_iter(text).any(|action| foreign.is_match(action.as_str())) {
        notes.push(format!("{key} uses query or the external labels or URL, which Grafana's templates lack; edit it"));
    }
    action
        .replace_all(text, |found: &regex::Captures<'_>| {
            value.replace_all(&found[0], "${before}$$values.A.Value").into_owned()
        })
        .into_owned()
}

fn interval(written: &str, notes: &mut Vec<String>) -> Option<String> {
    match parse_duration(written) {
        Ok(duration) if duration.subsec_nanos() == 0 && duration.as_secs() % TICK == 0 => Some(written.to_owned()),
        Ok(duration) => {
            let rounded = format!("{}s", (duration.as_secs() / TICK + 1) * TICK);
            notes.push(format!("the interval {written} becomes {rounded}, as Grafana needs a multiple of {TICK}s"));
            Some(rounded)
        }
        Err(_) => {
            notes.push(format!("the interval {written:?} is no duration and is left out"));
            None
        }
    }
}

/// In seconds. `None` for no offset.
fn offset(written: &str, notes: &mut Vec<String>) -> Option<u32> {
    if matches!(written, "0" | "0s" | "0m" | "0h" | "0ms") {
        return None;
    }
    let millis = parse_duration(written).ok().map(|duration| duration.as_millis());
    let seconds = millis.and_then(|millis| u32::try_from(millis.div_ceil(1000)).ok());
    match seconds {
        None => notes.push(format!("the query_offset {written:?} is no usable duration and is left out")),
        Some(seconds) if millis != Some(u128::from(seconds) * 1000) => {
            notes.push(format!("the query_offset {written} becomes {seconds}s, as Grafana counts whole seconds"));
        }
        Some(_) => {}
    }
    seconds
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Prometheus reads `severity: 1` and `expr: 1` as text.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn left_out(object: &Value, carried: &[&str]) -> Vec<String> {
    let others = object
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| !carried.contains(&key.as_str()) && !value.is_null());
    others.map(|(key, _)| format!("{key} has no counterpart in Grafana and is left out")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_keeps_its_meaning_and_names_what_it_loses() {
        let file = json!({"groups": [{"name": "g", "interval": "15s", "limit": 5, "labels": {"team": "a", "tier": 1}, "rules": [
            {"alert": "Down", "expr": "up == 0\n", "for": "5m", "labels": {"team": "b"},
             "annotations": {"summary": "$value is {{ $value | humanize }}, {{.Value}}, {{ $x.Value }} at {{ $externalURL }}"}},
            {"record": "job:up:sum", "expr": "sum(up)"},
            {"expr": "up"},
        ]}]});
        let (rules, notes) = convert(&file, &Target { folder: "f", datasource: "d" });
        let summary =
            "$value is {{ $values.A.Value | humanize }}, {{$values.A.Value}}, {{ $x.Value }} at {{ $externalURL }}";
        let alert = json!({
            "title": "Down", "folder": "f", "ruleGroup": "g", "evaluationInterval": "20s", "datasourceUid": "d", "expr": "up == 0",
            "for": "5m", "missingSeriesEvalsToResolve": 1, "labels": {"team": "b", "tier": "1"}, "annotations": {"summary": summary},
        });
        assert_eq!(rules[0].spec, alert);
        assert!(rules[0].notes[0].starts_with("summary uses"));
        assert_eq!(rules[1].spec["record"], json!({"metric": "job:up:sum", "targetDatasourceUid": "d"}));
        for (note, word) in notes.iter().zip(["limit", "becomes 20s", "rule 3", "execErrState"]) {
            assert!(note.contains(word), "{note}");
        }
        assert_eq!((rules.len(), notes.len()), (2, 4));
    }

    #[test]
    fn an_offset_is_carried_over_in_whole_seconds_or_named() {
        for (written, seconds, noted) in [
            ("5m", Some(300), false),
            ("0s", None, false),
            ("1500ms", Some(2), true),
            ("soon", None, true),
            ("200y", None, true),
        ] {
            let mut notes = Vec::new();
            assert_eq!((offset(written, &mut notes), !notes.is_empty()), (seconds, noted), "{written}");
        }
    }
}
