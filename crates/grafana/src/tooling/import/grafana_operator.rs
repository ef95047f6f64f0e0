//! grafana-operator's GrafanaDashboard and GrafanaAlertRuleGroup.

use bowline_engine::controls::parse_duration;
use bowline_engine::tooling::import::{Conversion, Found, Outcome};
use serde_json::{Value, json};

use super::{Args, found, found_rule};
use crate::{Converted, FolderPath, dashboard, json, rule};

/// Fields that say which Grafana is meant, or how long to cache. Bowline has other means for both.
const NOT_CONTENT: [&str; 3] = ["instanceSelector", "allowCrossNamespaceImport", "contentCacheDuration"];

pub(super) fn convert(resource: &Value, args: &Args) -> Outcome {
    let [namespace, name] = ["namespace", "name"].map(|field| json::text(&resource["metadata"][field]));
    let (mut spec, mut conversion) = (resource["spec"].clone(), Conversion::default());
    let mut controls =
        json!({"suspend": json::take(&mut spec, "suspend"), "interval": json::take(&mut spec, "resyncPeriod")});
    json::prune(&mut controls);
    let folder = folder(&mut spec, namespace, args, &mut conversion.notes);
    match json::text(&resource["kind"]) {
        "GrafanaDashboard" => {
            let converted =
                from_dashboard(&mut spec, &folder).map_err(|problem| format!("GrafanaDashboard/{name}: {problem}"))?;
            conversion.found.push(Found { title: name.to_owned(), ..found(dashboard::id(), converted, args) });
        }
        "GrafanaAlertRuleGroup" => from_group(&mut spec, name, &folder, args, &mut conversion),
        _ => return Ok(None),
    }
    for Found { namespace: place, imported, .. } in &mut conversion.found {
        *place = Some(namespace.to_owned()).filter(|namespace| !namespace.is_empty());
        json::fields(&mut imported.spec).extend(json::fields(&mut controls).clone());
    }
    json::fields(&mut spec).retain(|field, _| !NOT_CONTENT.contains(&field.as_str()));
    conversion.notes.extend(json::leftovers("spec.", &mut spec));
    Ok(Some(conversion))
}

/// Its `folder` is one title, and by default the namespace. A uid or a reference tells no title.
fn folder(spec: &mut Value, namespace: &str, args: &Args, notes: &mut Vec<String>) -> String {
    let [title, reference, uid] = ["folder", "folderRef", "folderUID"].map(|field| json::take(spec, field));
    if let Some(folder) = &args.folder {
        return folder.clone();
    }
    let guess = reference.as_str().or(uid.as_str());
    notes.extend(guess.map(|guess| {
        format!("its folder's title is not known, so it is taken to be {guess:?}; check that, or pass --folder")
    }));
    let own = if namespace.is_empty() { "${bowline.namespace}" } else { namespace };
    FolderPath(vec![title.as_str().or(guess).unwrap_or(own).to_owned()]).to_string()
}

fn from_dashboard(spec: &mut Value, folder: &str) -> Result<Converted, String> {
    let pair =
        |input: &Value| (json::text(&input["inputName"]).to_owned(), json::text(&input["datasourceName"]).to_owned());
    let inputs: Vec<_> = json::items(&json::take(spec, "datasources")).iter().map(pair).collect();
    let inline = match (json::take(spec, "json"), json::take(spec, "gzipJson")) {
        (Value::String(text), _) => Some(dashboard::read(text.as_bytes())),
        (_, Value::String(packed)) => Some(dashboard::read_packed(&packed)),
        _ => None,
    };
    let mut converted = match inline {
        Some(content) => {
            let mut content = content.map_err(|problem| format!("its JSON {problem}"))?;
            // That operator replaces each name wherever it stands, declared or not.
            let fill = |text: &str| {
                inputs.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("${{{name}}}"), value))
            };
            crate::text::rewrite(&mut content, &mut |text| text.contains("${").then(|| fill(text)));
            dashboard::from_json(&content, Some(folder))?
        }
        None => {
            let mut outside =
                Value::from_iter(["configMapRef", "url", "grafanaCom"].map(|field| (field, json::take(spec, field))));
            json::prune(&mut outside);
            if json::fields(&mut outside).is_empty() {
                return Err("only json, gzipJson, configMapRef, url and grafanaCom can be carried over; render it to JSON first".to_owned());
            }
            outside.get_mut("configMapRef").into_iter().for_each(|reference| drop(json::take(reference, "optional")));
            json::set(&mut outside, "folder", folder);
            json::set(&mut outside, "inputs", Value::from_iter(inputs.clone()));
            json::set(
                &mut outside,
                "datasources",
                Value::from_iter(inputs.into_iter().map(|(name, value)| (format!("${{{name}}}"), value))),
            );
            Converted { title: String::new(), spec: outside, notes: Vec::new() }
        }
    };
    json::set(&mut converted.spec, "uid", json::take(spec, "uid"));
    json::prune(&mut converted.spec);
    Ok(converted)
}

fn from_group(spec: &mut Value, name: &str, folder: &str, args: &Args, conversion: &mut Conversion) {
    let [group, interval, editable, rules] =
        ["name", "interval", "editable", "rules"].map(|field| json::take(spec, field));
    let seconds = parse_duration(json::text(&interval)).ok().map(|interval| interval.as_secs());
    if seconds.is_none() {
        conversion.notes.push(format!("the interval {interval} is no duration and is left out"));
    }
    if !rules.is_array() {
        conversion.errors.push("its rules are left out, as they are no list; start each with -".to_owned());
    }
    for mut rule in json::items(&rules).iter().cloned() {
        let (title, settings) = (rule["title"].clone(), json::take(&mut rule, "notificationSettings"));
        json::set(&mut rule, "notification_settings", settings);
        json::set(&mut rule, "editable", editable.clone());
        // That operator passes these over.
        ["dashboardUid", "panelId"].into_iter().for_each(|field| drop(json::take(&mut rule, field)));
        match rule::from_provisioned(rule, group.as_str().unwrap_or(name), &FolderPath::parse(folder), seconds) {
            Ok(converted) => conversion.found.push(found_rule(converted, args)),
            Err(problem) => conversion.errors.push(format!("the rule {title} is left out: {problem}")),
        }
    }
}
