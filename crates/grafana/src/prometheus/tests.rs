use super::*;

fn converted(entry: &Entry) -> &Converted {
    match &entry.outcome {
        Outcome::Converted(converted) => converted,
        _ => panic!("{} is not converted", entry.label),
    }
}

fn target<'a>() -> Target<'a> {
    Target { folder: "f", datasource: "d", ..Target::default() }
}

#[test]
fn a_group_keeps_its_meaning_and_names_what_it_loses() {
    let file = json!({"groups": [{"name": "g", "interval": "15s", "limit": 5, "labels": {"team": "a", "tier": 1}, "rules": [
        {"alert": "Down", "expr": "up == 0\n", "for": "5m", "labels": {"team": "b"},
         "annotations": {"summary": "$value is {{ $value | humanize }}, {{.Value}}, {{ $x.Value }} at {{ $externalURL }}"}},
        {"record": "job:up:sum", "expr": "sum(ALERTS)"},
        {"expr": "up"},
        {"alert": "Soon", "expr": "up", "for": "soon"},
    ]}]});
    let Conversion { rules, notes, .. } = convert(&file, &target());
    let summary =
        "$value is {{ $values.A.Value | humanize }}, {{$values.A.Value}}, {{ $x.Value }} at {{ $externalURL }}";
    let alert = json!({
        "title": "Down", "folder": "f", "ruleGroup": "g", "evaluationInterval": "20s", "datasourceUid": "d", "expr": "up == 0",
        "for": "5m", "execErrState": "OK", "missingSeriesEvalsToResolve": 1, "labels": {"team": "b", "tier": "1"},
        "annotations": {"summary": summary},
    });
    assert_eq!(converted(&rules[0]).spec, alert);
    assert!(converted(&rules[0]).notes[0].starts_with("summary uses"));
    assert_eq!(converted(&rules[1]).spec["record"], json!({"metric": "job:up:sum", "targetDatasourceUid": "d"}));
    assert!(converted(&rules[1]).notes[0].contains("ALERTS"));
    assert!(matches!(&rules[2].outcome, Outcome::Bad(_)) && rules[2].label == "group \"g\": rule 3");
    assert!(matches!(&rules[3].outcome, Outcome::Bad(problem) if problem.contains("no duration")));
    assert!(
        matches!(notes.as_slice(), [limit, interval] if limit.contains("limit") && interval.contains("becomes 20s"))
    );
}

#[test]
fn overrides_match_the_rule_as_written_and_the_later_one_wins() {
    let file = json!({"groups": [{"name": "g", "labels": {"team": "a"}, "rules": [
        {"alert": "Disk", "expr": "a", "labels": {"severity": "critical"}},
        {"alert": "Disk", "expr": "b", "labels": {"severity": "warning"}},
        {"record": "Disk", "expr": "c"},
        {"alert": "Broken"},
    ]}]});
    let overrides: Vec<Override> = serde_json::from_value(json!([
        {"match": {"labels": {"team": "a"}}, "set": {"for": "1m", "execErrState": "Error", "labels": {"team": ""}}},
        {"match": {"alert": "Disk", "labels": {"severity": "critical"}}, "set": {"for": "30m", "labels": {"severity": "warning"}}},
        {"match": {"alert": "Disk", "labels": {"severity": "warning"}}, "drop": true},
        {"match": {"alert": "Broken", "namespace": "shop"}, "drop": true},
        {"match": {"alert": "Disk", "resource": "other"}, "drop": true},
    ]))
    .unwrap();
    let object = Key::new("shop", "alerts");
    let Conversion { rules, matched, .. } =
        convert(&file, &Target { overrides: &overrides, object: Some(&object), ..target() });
    let (alert, recording) = (&converted(&rules[0]).spec, &converted(&rules[2]).spec);
    assert_eq!([&alert["for"], &alert["execErrState"], &alert["ruleGroup"]], ["30m", "Error", "shop:alerts:g"]);
    assert_eq!(alert["labels"], json!({"severity": "warning"}));
    assert_eq!([&recording["for"], &recording["execErrState"], &recording["labels"]], [&Value::Null; 3]);
    assert!(matches!([&rules[1].outcome, &rules[3].outcome], [Outcome::Excluded, Outcome::Excluded]));
    assert_eq!(matched, [0, 1, 2, 3].into());
}

#[test]
fn long_names_of_groups_fit_and_stay_apart() {
    let object = Key::new("shop", "n".repeat(250));
    let [one, other] = ["a", "b"].map(|group| group_name(group, Some(&object)));
    assert!(one != other && one.len() == MAX_GROUP);
}

#[test]
fn a_groups_labels_cannot_fill_the_memory() {
    let rules = vec![json!({"alert": "A", "expr": "up"}); 1000];
    let file = json!({"groups": [{"name": "g", "labels": {"big": "x".repeat(1 << 20)}, "rules": rules}]});
    let kept =
        convert(&file, &target()).rules.iter().filter(|rule| matches!(rule.outcome, Outcome::Converted(_))).count();
    assert!((32..=64).contains(&kept), "{kept}");
}
