//! The files that Grafana exports rules to, and provisions them from.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::convert::from_provisioned;
use crate::{Converted, FolderPath, duration, json, text};

/// A doubled `$`, or a variable of Grafana's environment.
static DOLLAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\$|\$\w*\{[^}]*\}|\$\w+").expect("the pattern is a valid constant"));

/// Some releases export the variables of templates without doubling their `$`.
const MEANT_AS_TEXT: [&str; 4] = ["$$", "$labels", "$values", "$value"];

/// The rules of one export.
#[derive(Debug, Default)]
pub struct Export {
    /// A spec for each rule that could be converted.
    pub rules: Vec<Converted>,
    /// What else the export holds, and the rules that could not be converted.
    pub notes: Vec<String>,
}

/// Converts a document in the format that Grafana exports and provisions from files:
/// `{apiVersion: 1, groups: [...]}`. Whatever is not carried over is named in a note.
pub fn from_export(document: &Value) -> Export {
    let (mut export, left_out) = read_export(document, document, None);
    export.notes.extend(left_out);
    export
}

/// As [`from_export`], with the rules that are left out apart from the notes. `verbatim` is the
/// document with each scalar as its text, and `folder` replaces the groups' own.
pub(crate) fn read_export(document: &Value, verbatim: &Value, folder: Option<&str>) -> (Export, Vec<String>) {
    let (mut export, mut left_out) = (Export::default(), Vec::new());
    let mut rest = document.clone();
    json::take(&mut rest, "apiVersion");
    let groups = json::take(&mut rest, "groups");
    export.notes = json::leftovers("", &mut rest);
    if !groups.is_array() {
        export.notes.push("there is no list of groups, so there are no rules".to_owned());
    }
    for (index, mut group) in json::items(&groups).iter().cloned().enumerate() {
        let (written, mut variables) = (&verbatim["groups"][index], BTreeSet::new());
        read_texts(&mut group, written, &["name", "folder"], &mut variables);
        let [name, own_folder, rules, interval] =
            ["name", "folder", "rules", "interval"].map(|key| json::take(&mut group, key));
        let seconds = duration::parse(json::text(&interval)).map(|millis| millis / 1000);
        let mut notes = variable_notes(variables);
        if seconds.is_none() && !interval.is_null() {
            notes.push(format!("the interval {interval} is no duration and is left out"));
        }
        if let Some(org) = json::take(&mut group, "orgId").as_i64().filter(|org| *org > 1) {
            notes.push(format!("orgId {org} is left out, as the connection's token decides the organisation"));
        }
        notes.extend(json::leftovers("", &mut group));
        export.notes.extend(notes.iter().map(|note| format!("group {name}: {note}")));
        if !rules.is_array() && !rules.is_null() {
            left_out.push(format!("group {name}: its rules are left out, as they are no list; start each with -"));
        }

        let folder = FolderPath::parse(folder.unwrap_or(json::text(&own_folder)));
        for (index, mut rule) in json::items(&rules).iter().cloned().enumerate() {
            let variables = read_rule(&mut rule, &written["rules"][index]);
            let title = rule["title"].clone();
            match from_provisioned(rule, json::text(&name), &folder, seconds) {
                Ok(mut converted) => {
                    converted.notes.extend(variable_notes(variables));
                    export.rules.push(converted);
                }
                Err(problem) => left_out.push(format!("group {name}: the rule {title} is left out: {problem}")),
            }
        }
    }
    (export, left_out)
}

/// Reads `rule` as file provisioning does, and gives the variables that Grafana would fill in.
fn read_rule(rule: &mut Value, written: &Value) -> BTreeSet<String> {
    let mut variables = BTreeSet::new();
    let texts = ["uid", "title", "condition", "for", "dashboardUid", "labels", "notification_settings", "record"];
    read_texts(rule, written, &texts, &mut variables);
    json::set(rule, "annotations", written["annotations"].clone());
    let steps = rule.get_mut("data").and_then(Value::as_array_mut).into_iter().flatten();
    for (step, written) in steps.zip(json::items(&written["data"])) {
        read_texts(step, written, &["refId", "queryType", "datasourceUid"], &mut variables);
        for bound in
            step.get_mut("relativeTimeRange").and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut())
        {
            if let Some(seconds) = bound.as_str().and_then(|text| text.trim().parse::<i64>().ok()) {
                *bound = seconds.into();
            }
        }
    }
    if rule["record"].is_null() && json::text(&rule["execErrState"]).is_empty() {
        json::set(rule, "execErrState", "Alerting");
    }
    variables
}

/// Takes the fields at `keys` as text, in which `$$` is a `$`, and collects their variables.
fn read_texts(object: &mut Value, written: &Value, keys: &[&str], variables: &mut BTreeSet<String>) {
    for (key, mut value) in keys.iter().filter_map(|key| Some((key, written.get(key)?.clone()))) {
        if value.is_number() {
            value = value.to_string().into();
        }
        text::rewrite(&mut value, &mut |text| {
            let found = DOLLAR.find_iter(text).map(|found| found.as_str());
            variables.extend(
                found
                    .filter(|found| !MEANT_AS_TEXT.contains(found) && !found.starts_with("${bowline."))
                    .map(str::to_owned),
            );
            text.contains("$$").then(|| text.replace("$$", "$"))
        });
        json::set(object, key, value);
    }
}

fn variable_notes(variables: BTreeSet<String>) -> Vec<String> {
    let note =
        |name| format!("Grafana would fill in {name} from its environment, and Bowline does not; write the value");
    variables.into_iter().map(note).collect()
}
