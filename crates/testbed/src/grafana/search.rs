//! `/api/search`, whose hits have no version and no content.

use serde_json::{Value, json};

use super::{
    Answer, State,
    json::{self, items, plain, require, text},
};
use crate::server::Request;

impl State {
    pub(super) fn search(&self, request: &Request) -> Answer {
        let too_many =
            || plain(422, "Limit is above maximum allowed (5000), use paging parameter to access hits beyond limit");
        require(json::number(request, "limit") <= Some(5000), too_many)?;
        let folders = self.folders.iter().map(|(uid, folder)| {
            let url = format!("/dashboards/f/{uid}/{}", json::slug(&folder.title));
            self.hit(json!({"type": "dash-folder", "id": folder.id, "uid": uid, "title": folder.title, "url": url, "tags": []}), &folder.parent)
        });
        let dashboards = self.dashboards.iter().filter(|(_, it)| self.may_see(it)).map(|(uid, it)| {
            let (title, tags) = (&it.spec["title"], items(&it.spec["tags"]));
            self.hit(
                json!({"type": "dash-db", "id": it.id, "uid": uid, "title": title, "url": it.url(uid), "tags": tags}),
                &it.folder,
            )
        });
        let mut hits: Vec<_> = folders.chain(dashboards).filter(|hit| self.finds(request, hit)).collect();
        hits.sort_by_key(|hit| text(&hit["title"]).to_lowercase());
        json::ok(json::page(request, hits))
    }

    fn hit(&self, mut hit: Value, folder: &str) -> Value {
        hit["orgId"] = json!(1);
        hit["uri"] = json!(format!("db/{}", json::slug(text(&hit["title"]))));
        hit["slug"] = json!("");
        hit["isDeleted"] = json!(false);
        if let Some(parent) = self.folders.get(folder) {
            hit["folderUid"] = json!(folder);
            hit["folderTitle"] = json!(parent.title);
        }
        hit
    }

    fn finds(&self, request: &Request, hit: &Value) -> bool {
        let among = |name, value: &str| request.param(name).is_none() || request.params(name).contains(&value);
        let tags = request.params("tag");
        let matched = tags.iter().filter(|tag| items(&hit["tags"]).iter().any(|has| has == **tag)).count();
        let words = request.param("query").unwrap_or_default().to_lowercase();
        !self.quirks.search_lags
            && among("type", text(&hit["type"]))
            && among("dashboardUIDs", text(&hit["uid"]))
            && among("folderUIDs", hit["folderUid"].as_str().unwrap_or("general"))
            && text(&hit["title"]).to_lowercase().contains(&words)
            && (matched == tags.len() || (self.quirks.any_tag_matches && matched > 0))
    }
}
