//! `/api/v1/provisioning`: its rights, and alert rules.

use serde_json::{Value, json};

use super::{
    Answer, Kind, State,
    json::{self, coded, plain, require, text},
};
use crate::server::{Reply, Request};

#[derive(Clone)]
pub(super) struct Rule {
    pub id: u64,
    pub body: Value,
    /// In seconds. Grafana keeps it on each rule, so the rules of one group can disagree.
    pub interval: u64,
    /// `api` and `file` lock the UI.
    pub provenance: String,
    pub updated: String,
    pub updated_by: &'static str,
}

impl Rule {
    pub fn folder(&self) -> &str {
        text(&self.body["folderUID"])
    }

    pub fn group(&self) -> &str {
        text(&self.body["ruleGroup"])
    }

    pub fn shown(&self) -> Value {
        let mut shown = self.body.clone();
        shown["id"] = json!(self.id);
        shown["orgID"] = json!(1);
        shown["updated"] = json!(self.updated);
        if !self.provenance.is_empty() {
            shown["provenance"] = json!(self.provenance);
        }
        shown
    }

    fn yields_to(&self, provenance: &str) -> bool {
        self.provenance.is_empty() || self.provenance == provenance
    }
}

impl State {
    /// The rule's page reads this. Of the whole answer, only who saved the rule and when is modelled.
    pub(super) fn ruler_rule(&self, uid: &str) -> Answer {
        let rule = self.rules.get(uid).ok_or_else(|| Reply::empty(404))?;
        let mut shown = json!({"uid": uid, "title": rule.body["title"], "updated": rule.updated});
        if self.since(12, 0) {
            shown["updated_by"] = json!({"uid": "u1", "name": rule.updated_by});
        }
        json::ok(json!({"expr": "", "grafana_alert": shown}))
    }

    pub(super) fn provisioning_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        require(self.version >= 11 || !self.by_editor(), || {
            plain(
                403,
                "You'll need additional permissions to perform this action. Permissions needed: alert.provisioning:read",
            )
        })?;
        // The header counts by its presence, even as `false`.
        let provenance = if request.headers.contains_key("x-disable-provenance") { "" } else { "api" };
        match (request.method.as_str(), path) {
            ("GET", ["alert-rules"]) => json::ok(self.rules.values().map(Rule::shown).collect()),
            ("POST", ["alert-rules"]) => self.create_rule(&json::body(request)?, provenance),
            ("GET", ["alert-rules", uid]) => json::ok(self.rule(uid)?.shown()),
            ("PUT", ["alert-rules", uid]) => self.update_rule(uid, &json::body(request)?, provenance),
            ("DELETE", ["alert-rules", uid]) => match self.rules.contains_key(*uid) {
                false if self.quirks.missing_rule_delete_is_500 => Err(plain(500, "could not find alert rule")),
                _ => self.delete_rules(&[(*uid).to_owned()], provenance),
            },
            ("GET", ["folder", folder, "rule-groups", name]) => self.show_group(folder, name),
            ("PUT", ["folder", folder, "rule-groups", name]) => {
                self.replace_group(folder, name, json::body(request)?, provenance)
            }
            ("DELETE", ["folder", folder, "rule-groups", name]) => {
                self.show_group(folder, name)?;
                self.delete_rules(&self.members(folder, name), provenance)
            }
            _ => self.notification_api(request, path, provenance),
        }
    }

    fn rule(&self, uid: &str) -> Result<&Rule, Reply> {
        self.rules
            .get(uid)
            .ok_or_else(|| if self.since(10, 4) { Reply::empty(404) } else { Reply::json(404, &Value::Null) })
    }

    /// The uids of a group's rules, oldest first.
    pub(super) fn members(&self, folder: &str, group: &str) -> Vec<String> {
        let mut members: Vec<_> =
            self.rules.iter().filter(|(_, rule)| rule.folder() == folder && rule.group() == group).collect();
        members.sort_by_key(|(_, rule)| rule.id);
        members.into_iter().map(|(uid, _)| uid.clone()).collect()
    }

    pub(super) fn store_rule(
        &mut self,
        uid: &str,
        sent: &Value,
        provenance: &str,
        interval: u64,
    ) -> Result<Value, Reply> {
        let body = self.normalise_rule(uid, sent)?;
        let namesake = |(other, rule): (&String, &Rule)| {
            other != uid && rule.body["title"] == body["title"] && rule.body["folderUID"] == body["folderUID"]
        };
        require(self.version > 11 || !self.rules.iter().any(namesake), Self::title_taken)?;
        let id = match self.rules.get(uid) {
            Some(current) => current.id,
            None if self.at_quota(Kind::Rule, self.rules.len()) => {
                return Err(plain(403, "quota has been exceeded"));
            }
            None => self.next_serial(),
        };
        let rule = Rule {
            id,
            body,
            interval,
            provenance: provenance.to_owned(),
            updated: json::now(),
            updated_by: self.author,
        };
        let shown = rule.shown();
        self.rules.insert(uid.to_owned(), rule);
        Ok(shown)
    }

    fn title_taken() -> Reply {
        plain(
            400,
            "a conflicting alert rule is found: rule title under the same organisation and folder should be unique",
        )
    }

    pub(super) fn create_rule(&mut self, sent: &Value, provenance: &str) -> Answer {
        let uid = json::uid_or_new(&sent["uid"]);
        require(!self.rules.contains_key(&uid), || match self.version {
            ..=11 => Self::title_taken(),
            _ => coded(
                409,
                "alerting.alert-rule.conflict",
                &format!(
                    "alert rule with UID '{uid}' conflicts with an existing one: rule UID under the same organisation should be unique"
                ),
            ),
        })?;
        let (folder, group) = (text(&sent["folderUID"]), text(&sent["ruleGroup"]));
        let peers = self.rules.values().filter(|rule| rule.folder() == folder && rule.group() == group);
        let interval =
            peers.min_by_key(|rule| rule.id).map_or(self.quirks.default_group_interval, |rule| rule.interval);
        Ok(Reply::json(201, &self.store_rule(&uid, sent, provenance, interval)?))
    }

    pub(super) fn update_rule(&mut self, uid: &str, sent: &Value, provenance: &str) -> Answer {
        let current = self.rule(uid)?;
        // An Editor's update goes through a comparison that sees neither the pause nor the lock.
        if self.by_editor() {
            let mut body = self.normalise_rule(uid, sent)?;
            body["isPaused"] = current.body["isPaused"].clone();
            if body == current.body {
                require(self.since(11, 5), || plain(500, "cannot find rule in the delta"))?;
                return json::ok(sent.clone());
            }
        }
        let stuck = || plain(500, &format!("cannot change provenance from '{}' to '{provenance}'", current.provenance));
        require(current.yields_to(provenance), stuck)?;
        json::ok(self.store_rule(uid, sent, provenance, current.interval)?)
    }

    fn delete_rules(&mut self, uids: &[String], provenance: &str) -> Answer {
        let allowed = uids.iter().filter_map(|uid| self.rules.get(uid)).all(|rule| rule.yields_to(provenance));
        require(allowed, || {
            coded(409, "alerting.provenanceMismatch", &format!("cannot delete with provided provenance '{provenance}'"))
        })?;
        for uid in uids {
            self.delete(Kind::Rule, uid);
        }
        Ok(Reply::empty(204))
    }
}
