//! Describing a dashboard, and writing an edited one in the form of its resource.

use async_trait::async_trait;
use bowline_engine::http::Request;
use bowline_engine::upkeep::{Edit, Forms, Inlined, Particulars, Upkeep};
use bowline_engine::{Call, Observed};
use serde::Deserialize;
use serde_json::Value;

use super::adapter::Dashboards;
use super::{convert, document};
use crate::client::Client;
use crate::folder::Placed;
use crate::json;

/// The fields that say where the JSON comes from.
const ORIGINS: [&str; 6] = ["json", "gzipJson", "configMapRef", "url", "grafanaCom", "sha256"];

/// Reading this skips the panels without building them.
#[derive(Default, Deserialize)]
struct WithMeta {
    meta: Value,
}

#[async_trait]
impl Upkeep for Dashboards {
    fn particulars(&self, observed: &Observed) -> Particulars {
        let mut found = Particulars::default();
        found.folder = Placed::of(observed).path.filter(|path| !path.is_empty()).map(str::to_owned);
        let tags = observed.body.iter().flat_map(|body| json::items(&body["dashboard"]["tags"]));
        found.labels = tags.map(|tag| (json::text(tag).to_owned(), String::new())).collect();
        found
    }

    async fn last_edit(&self, call: &Call, id: &str) -> Edit {
        let request = Request::get("/api/dashboards/uid").segment(id);
        let WithMeta { meta } = Client::new(&call.remote).json(request).await.unwrap_or_default();
        Edit::of(&meta["updatedBy"], &meta["updated"])
    }

    fn align(&self, forms: &mut Forms) {
        let edited = content(&forms.live).filter(|_| forms.changed.iter().any(|path| path != "folder"));
        json::fields(&mut forms.live).retain(|key, _| key == "folder");
        if let Some(mut edited) = edited {
            // The uid is the object's, and may have been derived for this cluster.
            if let Some(mut own) = content(&forms.own).filter(|_| edited["spec"].is_null()) {
                json::take(&mut edited, "uid");
                json::fields(&mut edited).extend(json::fields(&mut own).remove_entry("uid"));
            }
            replace_content(forms, &edited);
        }
        let origins = ORIGINS.iter().filter_map(|key| Some(((*key).to_owned(), forms.own.get(key)?.clone())));
        json::fields(&mut forms.live).extend(origins);
    }
}

/// The JSON that a spec holds itself.
fn content(spec: &Value) -> Option<Value> {
    match spec["gzipJson"].as_str() {
        Some(packed) => document::parse_packed(packed).ok(),
        None => document::parse(spec["json"].as_str()?.as_bytes()).ok(),
    }
}

fn replace_content(Forms { own, notes, inlined, .. }: &mut Forms, edited: &Value) {
    let text = format!("{edited:#}\n");
    let in_config_map = own["configMapRef"].is_object();
    let packs = own["gzipJson"].is_string() || (text.len() > convert::MAX_INLINE && !in_config_map);
    if in_config_map {
        *inlined = Some(Inlined { text: "json", reference: "configMapRef" });
    } else if own["url"].is_string() || own["grafanaCom"].is_object() {
        notes.push("a download cannot hold the edit, so the JSON is written into the manifest".to_owned());
    }
    json::fields(own).retain(|key, _| !ORIGINS.contains(&key.as_str()));
    match packs.then(|| convert::pack(&edited.to_string())) {
        Some(Ok(packed)) => json::set(own, "gzipJson", packed),
        _ => json::set(own, "json", text),
    }
}
