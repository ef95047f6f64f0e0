//! From Prometheus rule groups to GrafanaAlertRule specs.

use bowline_prometheus::rules::{File, Group, Pairs, Rule};
use bowline_prometheus::{duration, template};
use serde_json::{Map, Value, json};

use crate::{Converted, rule};

/// Grafana's scheduler ticks this often, in seconds.
const TICK: u64 = 10;

/// Where the rules go.
pub struct Target<'a> {
    pub folder: &'a str,
    pub datasource: &'a str,
}

/// The rules of `{groups: [...]}`, and notes on all that is not carried over.
pub fn convert(rules_file: &Value, target: &Target<'_>) -> (Vec<Converted>, Vec<String>) {
    let file = File::read(rules_file);
    let (mut converted, mut notes) = (Vec::new(), left_out(&file.other_keys));
    for group in &file.groups {
        let name = group.name.as_deref().unwrap_or_default();
        let mut group_notes = left_out(&group.other_keys);
        let interval = group.interval.as_ref().and_then(|written| interval(written, &mut group_notes));
        let offset = group.query_offset.as_ref().and_then(|written| offset(written, &mut group_notes));
        for (index, rule) in group.rules.iter().enumerate() {
            match rule {
                Some(rule) => {
                    let mut rule = convert_rule(rule, group, interval.as_deref(), target);
                    offset.into_iter().for_each(|seconds| rule::offset_query(&mut rule.spec, seconds));
                    converted.push(rule);
                }
                None => group_notes.push(format!("rule {} is left out: it needs expr, and alert or record", index + 1)),
            }
        }
        if group.rules.is_empty() {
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

fn convert_rule(rule: &Rule, group: &Group, interval: Option<&str>, target: &Target<'_>) -> Converted {
    let mut notes = left_out(&rule.other_keys);
    let mut templates = |lists: &[&Pairs]| {
        let pairs = lists.iter().copied().flatten();
        let map: Map<_, _> =
            pairs.map(|(key, value)| (key.clone(), convert_template(key, value, &mut notes).into())).collect();
        Some(map).filter(|map| !map.is_empty())
    };
    let unless_zero = |written: &Option<String>| written.clone().filter(|duration| duration != "0");
    let mut spec = json!({
        "title": rule.name,
        "folder": target.folder,
        "ruleGroup": group.name,
        "evaluationInterval": interval,
        "datasourceUid": target.datasource,
        "expr": rule.expr,
        "for": unless_zero(&rule.pending_for),
        "keepFiringFor": unless_zero(&rule.keep_firing_for),
        // Prometheus resolves an alert as soon as its series is gone; Grafana waits for a second miss.
        "missingSeriesEvalsToResolve": rule.record.is_none().then_some(1),
        "labels": templates(&[&group.labels, &rule.labels]),
        "annotations": templates(&[&rule.annotations]),
        "record": rule.record.as_ref().map(|metric| json!({"metric": metric, "targetDatasourceUid": target.datasource})),
    });
    if let Some(fields) = spec.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    Converted { title: rule.name.clone(), spec, notes }
}

/// In Grafana `$value` and `.Value` describe all steps in words; the query's own number is that
/// of step A.
fn convert_template(key: &str, text: &str, notes: &mut Vec<String>) -> String {
    if template::needs_server(text) {
        notes.push(format!("{key} uses query or the external labels or URL, which Grafana's templates lack; edit it"));
    }
    template::replace_value(text, "$values.A.Value")
}

fn interval(written: &str, notes: &mut Vec<String>) -> Option<String> {
    let Some(millis) = duration::parse_or_seconds(written).filter(|millis| *millis > 0) else {
        notes.push(format!("the interval {written:?} is no duration and is left out"));
        return None;
    };
    if duration::parse(written).is_some() && millis.is_multiple_of(TICK * 1000) {
        return Some(written.to_owned());
    }
    let rounded = format!("{}s", millis.div_ceil(TICK * 1000) * TICK);
    if !millis.is_multiple_of(TICK * 1000) {
        notes.push(format!("the interval {written} becomes {rounded}, as Grafana needs a multiple of {TICK}s"));
    }
    Some(rounded)
}

/// In seconds. `None` for no offset.
fn offset(written: &str, notes: &mut Vec<String>) -> Option<u32> {
    let millis = duration::parse_or_seconds(written);
    let seconds = millis.and_then(|millis| u32::try_from(millis.div_ceil(1000)).ok());
    match seconds {
        None => notes.push(format!("the query_offset {written:?} is no usable duration and is left out")),
        Some(seconds) if millis != Some(u64::from(seconds) * 1000) => {
            notes.push(format!("the query_offset {written} becomes {seconds}s, as Grafana counts whole seconds"));
        }
        Some(_) => {}
    }
    seconds.filter(|seconds| *seconds > 0)
}

fn left_out(keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| format!("{key} has no counterpart in Grafana and is left out")).collect()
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
    fn an_interval_without_a_unit_gets_one_or_is_named() {
        for (written, kept, noted) in
            [("60s", Some("60s"), false), ("30", Some("30s"), false), ("15", Some("20s"), true), ("-5", None, true)]
        {
            let mut notes = Vec::new();
            assert_eq!((interval(written, &mut notes).as_deref(), !notes.is_empty()), (kept, noted), "{written}");
        }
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
