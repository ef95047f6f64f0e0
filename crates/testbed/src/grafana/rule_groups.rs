//! `/api/v1/provisioning/folder/{uid}/rule-groups/{name}`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Answer, Kind, State,
    json::{self, coded, items, plain, require, text},
    rule_model::invalid,
    rules::Rule,
};
use crate::server::{Reply, Request};

/// A folder's uid and a group's name.
pub(super) type Key = (String, String);

impl State {
    /// Grafana lists the group for a PUT before, and outside, the transaction that writes it.
    pub(super) fn begin_group_put(&mut self, request: &Request) {
        if request.method == "PUT"
            && request.path.starts_with("/api/v1/provisioning/folder/")
            && let [.., folder, _, name] = request.segments().as_slice()
        {
            self.first_lists.insert((folder.clone(), name.clone()), self.group_rules(folder, name));
        }
    }

    fn group_rules(&self, folder: &str, name: &str) -> BTreeMap<String, Rule> {
        self.members(folder, name).into_iter().map(|uid| (uid.clone(), self.rules[&uid].clone())).collect()
    }

    pub(super) fn show_group(&self, folder: &str, name: &str) -> Answer {
        let members: Vec<_> = self.members(folder, name).iter().map(|uid| &self.rules[uid]).collect();
        let first =
            members.first().ok_or_else(|| coded(404, "alerting.alert-rule.notFound", "rule group not found"))?;
        let blank = |rule: &&Rule| Rule { provenance: String::new(), ..(*rule).clone() }.shown();
        let rules: Value = members.iter().map(blank).collect();
        json::ok(json!({"title": name, "folderUid": folder, "interval": first.interval, "rules": rules}))
    }

    /// With rules in the body, every other rule of the group is deleted, whoever made it.
    pub(super) fn replace_group(&mut self, folder: &str, name: &str, sent: Value, provenance: &str) -> Answer {
        let interval = sent["interval"].as_u64().filter(|seconds| *seconds > 0 && seconds.is_multiple_of(10));
        let interval = interval
            .ok_or_else(|| invalid("interval should be non-zero and divided exactly by scheduler interval: 10"))?;
        let first_list = self.first_lists.remove(&(folder.to_owned(), name.to_owned()));
        if items(&sent["rules"]).is_empty() {
            let listed = first_list.unwrap_or_else(|| self.group_rules(folder, name));
            self.set_interval(folder, name, listed, interval, provenance)?;
            return json::ok(sent);
        }
        let mut omitted = self.members(folder, name);
        let before = self.rules.clone();
        let written = items(&sent["rules"]).iter().try_for_each(|rule| {
            require(rule.is_object(), || plain(400, "bad request data"))?;
            let (uid, mut rule) = (json::uid_or_new(&rule["uid"]), rule.clone());
            let known = self.version > 11 || text(&rule["uid"]).is_empty() || before.contains_key(&uid);
            require(known, || plain(500, "failed to update rule: could not find alert rule"))?;
            let from_file = before.get(&uid).is_some_and(|rule| rule.provenance == "file");
            require(!from_file, || {
                coded(409, "alerting.provenanceMismatch", "cannot update a rule that was provisioned from a file")
            })?;
            (rule["folderUID"], rule["ruleGroup"]) = (json!(folder), json!(name));
            omitted.retain(|member| *member != uid);
            self.store_rule(&uid, &rule, provenance, interval).map(drop)
        });
        if let Err(refusal) = written {
            self.rules = before;
            return Err(refusal);
        }
        for uid in omitted {
            self.delete(Kind::Rule, &uid);
        }
        json::ok(sent)
    }

    /// Replaces the group by the rules that were `listed` when the call began. So a rule that was
    /// made since is deleted, an edit is undone, and a deleted rule returns.
    fn set_interval(
        &mut self,
        folder: &str,
        name: &str,
        listed: BTreeMap<String, Rule>,
        interval: u64,
        provenance: &str,
    ) -> Result<(), Reply> {
        if self.unverified.ignores_interval_put {
            return Ok(());
        }
        require(listed.values().all(|rule| rule.provenance != "file"), || {
            coded(409, "alerting.provenanceMismatch", "cannot update a rule that was provisioned from a file")
        })?;
        for uid in self.members(folder, name).iter().filter(|uid| !listed.contains_key(*uid)) {
            self.delete(Kind::Rule, uid);
        }
        for (uid, rule) in listed {
            if self.rules.get(&uid).is_none_or(|now| now.interval != interval || now.body != rule.body) {
                self.rules
                    .insert(uid, Rule { interval, provenance: provenance.to_owned(), updated: json::now(), ..rule });
            }
        }
        Ok(())
    }
}
