//! `/api/folders`.

use serde_json::{Value, json};

use super::{
    Answer, Kind, State,
    json::{self, coded, labelled, plain, require, text},
};
use crate::server::{Reply, Request};

const MAX_DEPTH: usize = 4;

pub(super) struct Folder {
    pub id: u64,
    pub title: String,
    /// Empty at the root.
    pub parent: String,
    pub version: u64,
}

impl State {
    pub(super) fn folder_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        match (request.method.as_str(), path) {
            ("GET", []) => self.list_folders(request),
            ("POST", []) => self.create_folder(&json::body(request)?),
            ("GET", [uid]) => json::ok(self.show_folder(uid)?),
            ("GET", [uid, "counts"]) => self.folder(uid).and_then(|_| json::ok(self.counts(uid))),
            ("PUT", [uid]) => self.rename_folder(uid, &json::body(request)?),
            ("POST", [uid, "move"]) => self.move_folder(uid, text(&json::body(request)?["parentUid"])),
            ("DELETE", [uid]) => self.delete_folder(uid, request.param("forceDeleteRules") == Some("true")),
            _ => json::no_route(),
        }
    }

    fn folder(&self, uid: &str) -> Result<&Folder, Reply> {
        self.folders.get(uid).ok_or_else(|| match self.quirks.restricted_token {
            true => plain(
                403,
                "You'll need additional permissions to perform this action. Permissions needed: folders:read",
            ),
            false => labelled(404, "not-found", "folder not found"),
        })
    }

    /// The uids from the root down to `uid`.
    pub(super) fn lineage(&self, uid: &str) -> Vec<&str> {
        let mut line = Vec::new();
        let mut next = self.folders.get_key_value(uid);
        while let Some((uid, folder)) = next {
            line.insert(0, uid.as_str());
            next = self.folders.get_key_value(&folder.parent);
        }
        line
    }

    /// The titles from the root down to `uid`, joined by slashes.
    pub(super) fn folder_path(&self, uid: &str) -> String {
        let titles: Vec<_> = self.lineage(uid).iter().map(|uid| self.folders[*uid].title.as_str()).collect();
        titles.join("/")
    }

    fn folder_summary(uid: &str, folder: &Folder) -> Value {
        let mut summary = json!({"id": folder.id, "uid": uid, "title": folder.title});
        if !folder.parent.is_empty() {
            summary["parentUid"] = json!(folder.parent);
        }
        summary
    }

    pub(super) fn show_folder(&self, uid: &str) -> Result<Value, Reply> {
        let folder = self.folder(uid)?;
        let mut shown = Self::folder_summary(uid, folder);
        shown["url"] = json!(format!("/dashboards/f/{uid}/{}", json::slug(&folder.title)));
        shown["version"] = json!(folder.version);
        if !folder.parent.is_empty() {
            let parents = self.lineage(&folder.parent).into_iter();
            shown["parents"] = parents.map(|uid| Self::folder_summary(uid, &self.folders[uid])).collect();
        }
        Ok(shown)
    }

    fn list_folders(&self, request: &Request) -> Answer {
        let parent = request.param("parentUid").filter(|_| self.nests_folders()).unwrap_or_default();
        let level = self.folders.iter().filter(|(_, folder)| folder.parent == parent);
        let mut rows: Vec<_> = level.map(|(uid, folder)| Self::folder_summary(uid, folder)).collect();
        rows.sort_by_key(|row| text(&row["title"]).to_lowercase());
        if self.quirks.restricted_token && parent.is_empty() {
            rows.insert(0, json!({"id": -1, "uid": "sharedwithme", "title": "Shared with me"}));
        }
        json::ok(json::page(request, rows))
    }

    fn checked_title(body: &Value) -> Result<String, Reply> {
        let title = text(&body["title"]).trim();
        require(!title.is_empty(), || plain(400, "folder title cannot be empty"))?;
        require(!title.eq_ignore_ascii_case("general"), || plain(400, "A folder with that name already exists"))?;
        Ok(title.to_owned())
    }

    pub(super) fn create_folder(&mut self, body: &Value) -> Answer {
        let (uid, title, parent) =
            (json::uid_or_new(&body["uid"]), Self::checked_title(body)?, text(&body["parentUid"]));
        let parent = if self.nests_folders() { parent } else { "" };
        let usable = json::is_uid(&uid) && !matches!(uid.as_str(), "general" | "sharedwithme");
        require(usable, || plain(400, "uid contains illegal characters or is too long"))?;
        if !parent.is_empty() {
            self.folder(parent)?;
        }
        let too_deep = || coded(400, "folder.maximum-depth-reached", "Maximum nested folder depth reached");
        require(self.lineage(parent).len() < MAX_DEPTH, too_deep)?;
        require(!self.folders.contains_key(&uid), || match self.version {
            ..=11 => labelled(412, "version-mismatch", "the folder has been changed by someone else"),
            _ => plain(409, "a folder with the same uid already exists"),
        })?;
        let twin = self.folders.values().any(|other| other.parent == parent && other.title == title);
        require(!twin || self.version > 11, || {
            plain(409, "a folder with the same name already exists in the current location")
        })?;
        require(!self.at_quota(Kind::Folder, self.folders.len()), || plain(403, "Quota reached"))?;
        let folder = Folder { id: self.next_serial(), title, parent: parent.to_owned(), version: 1 };
        self.folders.insert(uid.clone(), folder);
        json::ok(self.show_folder(&uid)?)
    }

    pub(super) fn rename_folder(&mut self, uid: &str, body: &Value) -> Answer {
        let current = body["overwrite"] == true || body["version"] == self.folder(uid)?.version;
        require(current, || labelled(412, "version-mismatch", "the folder has been changed by someone else"))?;
        let title = Self::checked_title(body)?;
        self.change_folder(uid, |folder| folder.title = title)
    }

    fn move_folder(&mut self, uid: &str, parent: &str) -> Answer {
        if !parent.is_empty() {
            self.folder(parent)?;
        }
        require(!self.lineage(parent).contains(&uid), || {
            coded(400, "folder.circular-reference", "Circular reference detected")
        })?;
        self.change_folder(uid, |folder| folder.parent = parent.to_owned())
    }

    fn change_folder(&mut self, uid: &str, change: impl FnOnce(&mut Folder)) -> Answer {
        if let Some(folder) = self.folders.get_mut(uid) {
            change(folder);
            folder.version += 1;
        }
        json::ok(self.show_folder(uid)?)
    }

    /// The rules, dashboards and folders anywhere under `uid`.
    pub(super) fn contents(&self, uid: &str) -> Vec<(Kind, String)> {
        let rules = self.rules.iter().map(|(uid, rule)| (Kind::Rule, uid, rule.folder()));
        let dashboards = self.dashboards.iter().map(|(uid, it)| (Kind::Dashboard, uid, it.folder.as_str()));
        let folders = self.folders.iter().map(|(uid, it)| (Kind::Folder, uid, it.parent.as_str()));
        let inside = rules.chain(dashboards).chain(folders).filter(|(.., folder)| self.lineage(folder).contains(&uid));
        inside.map(|(kind, uid, _)| (kind, uid.clone())).collect()
    }

    /// What the server's own count finds under `uid`. It misses every rule on 12.0 to 12.2 and in
    /// Grafana Cloud, and recording rules on the later releases.
    pub(super) fn counted(&self, uid: &str) -> Vec<Kind> {
        let blind = self.cloud || (self.since(12, 0) && !self.since(12, 3));
        let missed = |rule: &str| blind || (self.since(12, 3) && !self.rules[rule].body["record"].is_null());
        let found = self.contents(uid).into_iter().filter(|(kind, uid)| *kind != Kind::Rule || !missed(uid));
        found.map(|(kind, _)| kind).collect()
    }

    fn counts(&self, uid: &str) -> Value {
        let counted = self.counted(uid);
        let [rules, dashboards, folders] = [Kind::Rule, Kind::Dashboard, Kind::Folder]
            .map(|wanted| counted.iter().filter(|kind| **kind == wanted).count());
        match self.version {
            ..=11 => json!({"alertrule": rules, "dashboard": dashboards, "folder": folders, "librarypanel": 0}),
            _ => json!({"alertrules": rules, "dashboards": dashboards, "folders": folders, "library_elements": 0}),
        }
    }

    /// Takes everything inside with it, whoever made that.
    pub(super) fn delete_folder(&mut self, uid: &str, rules_too: bool) -> Answer {
        let id = self.folder(uid)?.id;
        let contents = self.contents(uid);
        let has_rules = contents.iter().any(|(kind, _)| *kind == Kind::Rule);
        require(rules_too || !has_rules, || {
            coded(400, "folder.not-empty", "Folder cannot be deleted: folder is not empty")
        })?;
        for (kind, uid) in contents {
            self.delete(kind, &uid);
        }
        self.delete(Kind::Folder, uid);
        json::ok(json!({"id": id, "message": "Folder deleted"}))
    }
}
