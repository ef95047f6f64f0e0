//! From Prometheus rule groups to GrafanaAlertRule specs, for sources and for `import file`.

mod overrides;
#[cfg(test)]
mod tests;
mod timing;

use std::collections::{BTreeMap, BTreeSet};

use bowline_engine::Key;
use bowline_engine::document::Size;
use bowline_engine::fingerprint::letters;
use bowline_prometheus::rules::{BadRule, File, Group, Pairs, Rule};
use bowline_prometheus::{duration, logql, selectors, template};
use serde_json::{Map, Value, json};

pub(crate) use self::overrides::Override;
use crate::datasources::DEFAULT_PROMETHEUS;
use crate::{Converted, json, rule};

/// The longest name that Grafana takes for a group.
const MAX_GROUP: usize = 190;
/// The most memory that the specs of one file may take. Labels of a group repeat in each rule.
const MAX_WEIGHT: usize = 64 << 20;

/// Where the rules go, and what is changed on the way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Target<'a> {
    pub folder: &'a str,
    pub datasource: &'a str,
    /// Where series are recorded. By default in `datasource`, or for LogQL in the default Prometheus.
    pub recording_target: Option<&'a str>,
    /// The PrometheusRule that holds them. Its groups stay apart from those of all others.
    pub object: Option<&'a Key>,
    pub overrides: &'a [Override],
    pub without_recording_rules: bool,
}

/// What a file gave.
#[derive(Default)]
pub(crate) struct Conversion {
    /// One for each rule of the file.
    pub rules: Vec<Entry>,
    /// What the file and its groups hold that is not carried over.
    pub notes: Vec<String>,
    /// The positions of the overrides that matched a rule.
    pub matched: BTreeSet<usize>,
}

/// One rule of a file.
pub(crate) struct Entry {
    /// What messages call it.
    pub label: String,
    pub group: String,
    /// Its `alert` or `record`, unless it has neither.
    pub name: Option<String>,
    /// The rule as its author wrote it, unless it cannot be read.
    pub written: Option<Rule>,
    pub outcome: Outcome,
}

pub(crate) enum Outcome {
    Converted(Converted),
    /// The target leaves it out.
    Excluded,
    /// Why it cannot be converted, to follow its label.
    Bad(String),
}

/// What the rules of one group share.
struct Shared<'a> {
    group: &'a Group,
    name: &'a str,
    interval: Option<String>,
    offset: Option<u32>,
}

/// Converts `{groups: [...]}`. A bad rule stops no other.
pub(crate) fn convert(rules_file: &Value, target: &Target<'_>) -> Conversion {
    let file = File::read(rules_file);
    let (mut conversion, mut room) =
        (Conversion { notes: left_out(&file.other_keys), ..Conversion::default() }, MAX_WEIGHT);
    if rules_file["groups"].is_null() {
        conversion.notes.push("it has no groups, and so no rules".to_owned());
    }
    for group in &file.groups {
        let mut notes = left_out(&group.other_keys);
        let shared = Shared {
            group,
            name: group.name.as_deref().unwrap_or_default(),
            interval: group.interval.as_ref().and_then(|written| timing::interval(written, &mut notes)),
            offset: group.query_offset.as_ref().and_then(|written| timing::offset(written, &mut notes)),
        };
        let shown = clipped(shared.name);
        for (index, rule) in group.rules.iter().enumerate() {
            let name = rule.as_ref().map_or_else(|bad| bad.name.clone(), |rule| Some(rule.name.clone()));
            let outcome = if room == 0 {
                Outcome::Bad(format!("comes after {} MiB of rules; split the file", MAX_WEIGHT >> 20))
            } else {
                outcome(rule, &shared, target, &mut conversion.matched)
            };
            if let Outcome::Converted(converted) = &outcome {
                room = room.saturating_sub(Size::of(&converted.spec).weight);
            }
            let called = name.as_ref().map_or_else(|| (index + 1).to_string(), |name| format!("{:?}", clipped(name)));
            let label = format!("group {shown:?}: rule {called}");
            conversion.rules.push(Entry { label, group: shown.to_owned(), name, written: rule.clone().ok(), outcome });
        }
        if group.rules.is_empty() {
            notes.push("it has no rules".to_owned());
        }
        conversion.notes.extend(notes.iter().map(|note| format!("group {shown:?}: {note}")));
    }
    conversion
}

fn clipped(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_GROUP)]
}

fn outcome(
    rule: &Result<Rule, BadRule>,
    shared: &Shared<'_>,
    target: &Target<'_>,
    matched: &mut BTreeSet<usize>,
) -> Outcome {
    let rule = rule.clone().map(|mut rule| {
        let labels = shared.group.labels.iter().cloned().chain(rule.labels);
        rule.labels = BTreeMap::from_iter(labels).into_iter().collect();
        rule
    });
    let name = rule.as_ref().map_or_else(|bad| bad.name.as_deref().unwrap_or_default(), |rule| &rule.name);
    let mut overrides = Vec::new();
    for (index, each) in target.overrides.iter().enumerate() {
        if each.matcher.matches(target.object, shared.name, name, rule.as_ref().ok()) {
            matched.insert(index);
            overrides.push(each);
        }
    }
    match rule {
        _ if overrides.iter().any(|each| each.drop) => Outcome::Excluded,
        Ok(rule) if rule.record.is_some() && target.without_recording_rules => Outcome::Excluded,
        Ok(rule) => convert_rule(rule, shared, target, &overrides).map_or_else(Outcome::Bad, Outcome::Converted),
        Err(bad) => Outcome::Bad(bad.problem),
    }
}

fn convert_rule(
    mut rule: Rule,
    shared: &Shared<'_>,
    target: &Target<'_>,
    overrides: &[&Override],
) -> Result<Converted, String> {
    overrides.iter().for_each(|each| each.set.apply(&mut rule));
    let (is_alert, mut notes) = (rule.record.is_none(), Vec::new());
    if selectors::reads_alerts(&rule.expr) {
        notes
            .push("its query reads ALERTS, which Prometheus writes and Grafana does not; drop or change it".to_owned());
    }
    let mut templates = |pairs: &Pairs| {
        let converted = |(key, text): &(String, String)| {
            (key.clone(), if is_alert { convert_template(key, text, &mut notes) } else { text.clone() }.into())
        };
        pairs.iter().map(converted).collect::<Map<_, _>>()
    };
    let usual = if logql::is_logql(&rule.expr) { DEFAULT_PROMETHEUS } else { target.datasource };
    let recording_target = target.recording_target.unwrap_or(usual);
    let mut spec = json!({
        "title": rule.name,
        "folder": target.folder,
        "ruleGroup": group_name(shared.name, target.object),
        "evaluationInterval": shared.interval,
        "datasourceUid": target.datasource,
        "expr": rule.expr,
        "for": period("for", rule.pending_for.as_deref())?,
        "keepFiringFor": period("keep_firing_for", rule.keep_firing_for.as_deref())?,
        // In Prometheus a query that fails raises no alert, and one resolves as soon as its series is gone.
        "execErrState": is_alert.then_some("OK"),
        "missingSeriesEvalsToResolve": is_alert.then_some(1),
        "labels": templates(&rule.labels),
        "annotations": templates(&rule.annotations),
        "record": rule.record.as_ref().map(|metric| json!({"metric": metric, "targetDatasourceUid": recording_target})),
    });
    for mut fields in overrides.iter().map(|each| json::of(&each.set.grafana)) {
        json::fields(&mut fields).retain(|key, value| !value.is_null() && (is_alert || key == "isPaused"));
        json::fields(&mut spec).append(json::fields(&mut fields));
    }
    json::prune(&mut spec);
    shared.offset.into_iter().for_each(|seconds| rule::offset_query(&mut spec, seconds));
    Ok(Converted { title: rule.name, spec, notes })
}

/// No name of a namespace or of an object has a colon, so different groups get different names.
fn group_name(group: &str, object: Option<&Key>) -> String {
    let Some(Key { namespace, name }) = object else { return group.to_owned() };
    let whole = format!("{namespace}:{name}:{group}");
    let whole = whole.trim_start_matches(':');
    if whole.len() <= MAX_GROUP {
        return whole.to_owned();
    }
    format!("{}-{}", &whole[..whole.floor_char_boundary(MAX_GROUP - 9)], letters(&[whole], 8))
}

/// `None` for no time at all.
fn period<'a>(field: &str, written: Option<&'a str>) -> Result<Option<&'a str>, String> {
    match written {
        Some(text) if duration::parse(text).is_none() => {
            Err(format!("has {field}: {:?}, which is no duration; write one such as 5m", clipped(text)))
        }
        _ => Ok(written.filter(|text| *text != "0")),
    }
}

/// In Grafana `$value` and `.Value` describe all steps in words; the query's own number is that
/// of step A.
fn convert_template(key: &str, text: &str, notes: &mut Vec<String>) -> String {
    if template::needs_server(text) {
        notes.push(format!("{key} uses query or the external labels or URL, which Grafana's templates lack; edit it"));
    }
    template::replace_value(text, "$values.A.Value")
}

fn left_out(keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| format!("{key} has no counterpart in Grafana and is left out")).collect()
}
