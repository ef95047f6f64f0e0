//! Users, service accounts, roles and auth domains.

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, require};
use super::{Kind, State, each, fill, items, pick, text};

/// How one kind of account is linked to roles.
pub struct Links {
    pub route: &'static str,
    kind: Kind,
    account: &'static str,
    held: &'static str,
}

pub const LINKS: [Links; 2] = [
    Links { route: "/api/v2/user_roles", kind: Kind::User, account: "userId", held: "userRoles" },
    Links {
        route: "/api/v1/service_account_roles",
        kind: Kind::ServiceAccount,
        account: "serviceAccountId",
        held: "serviceAccountRoles",
    },
];

// A link is kept in its account's row, and changes without moving the account's `updatedAt`.
impl Links {
    pub fn add(&self, state: &mut State, body: &Value) -> Result<String> {
        let (account, role, id) = (text(&body[self.account]), &body["roleId"], state.new_id());
        state.row(Kind::Role, text(role))?;
        let mut links = items(&state.row(self.kind, account)?[self.held]).to_vec();
        if let Some(link) = links.iter().find(|link| link["roleId"] == *role) {
            return Ok(text(&link["id"]).to_owned());
        }
        links.push(json!({"id": id, "roleId": role}));
        self.set(state, account, links);
        Ok(id)
    }

    pub fn remove(&self, state: &mut State, id: &str) -> Result {
        let holder = state.rows(self.kind).find(|row| items(&row[self.held]).iter().any(|link| link["id"] == id));
        let holder = holder.ok_or_else(|| Refusal::new(404, "not_found", "no such role link"))?.clone();
        let rest = items(&holder[self.held]).iter().filter(|link| link["id"] != id);
        self.set(state, text(&holder["id"]), rest.cloned().collect());
        Ok(())
    }

    fn set(&self, state: &mut State, account: &str, links: Vec<Value>) {
        if state.loses.contains(&(self.kind, format!("/{}", self.held))) {
            return;
        }
        if let Some(row) = state.row_mut(self.kind, account) {
            row[self.held] = if links.is_empty() { Value::Null } else { json!(links) };
        }
    }
}

pub fn seed(state: &mut State) {
    let roles = ["admin", "editor", "viewer", "anonymous"].map(|name| {
        let role =
            json!({"name": format!("signoz-{name}"), "description": "", "type": "managed", "transactionGroups": []});
        state.insert(Kind::Role, role)
    });
    let admin = |state: &mut State| json!([{"id": state.new_id(), "roleId": roles[0]}]);
    let root = json!({"email": "root@example.com", "displayName": "", "isRoot": true, "status": "active", "userRoles": admin(state)});
    state.insert(Kind::User, root);
    let caller = json!({"name": "bowline", "email": email_of("bowline"), "status": "active", "serviceAccountRoles": admin(state)});
    state.caller = state.insert(Kind::ServiceAccount, caller);
}

fn email_of(service_account: &str) -> Value {
    json!(format!("{service_account}@signozserviceaccount.com"))
}

/// An account with the role of each link spelt out.
pub fn with_roles(state: &State, row: &Value) -> Value {
    let mut view = row.clone();
    for links in &LINKS {
        for link in each(&mut view, &format!("/{}", links.held)) {
            link["role"] = state.row(Kind::Role, text(&link["roleId"])).cloned().unwrap_or_default();
        }
    }
    view
}

pub fn changeable(kind: Kind, row: &Value) -> Result {
    match kind {
        Kind::User if row["isRoot"] == true || row["status"] == "deleted" => {
            Err(Refusal::new(501, "unsupported", "this operation is not supported for the root user or a deleted one"))
        }
        _ if row["status"] == "deleted" => Err(Refusal::absent(kind, text(&row["id"]))),
        _ => Ok(()),
    }
}

pub fn user(state: &mut State, body: &Value, old: Option<&Value>) -> Result<Value> {
    let name = text(&body["displayName"]);
    if let Some(old) = old {
        changeable(Kind::User, old)?;
        let mut row = old.clone();
        if !name.is_empty() {
            row["displayName"] = json!(name);
        }
        return Ok(row);
    }
    let email = json!(text(&body["email"]).trim().to_lowercase());
    require(text(&email).contains('@'), "invalid email")?;
    if state.has(Kind::User, "email", &email) {
        return Err(Refusal::new(409, "user_already_exists", format!("user with email {email} already exists")));
    }
    let mut links = Vec::new();
    for role in items(&body["userRoles"]) {
        state
            .row(Kind::Role, text(&role["id"]))
            .map_err(|_| Refusal::new(400, "role_not_found", "not all roles found"))?;
        links.push(json!({"id": state.new_id(), "roleId": role["id"]}));
    }
    Ok(json!({"email": email, "displayName": name, "isRoot": false, "status": "pending_invite", "userRoles": links}))
}

pub fn service_account(state: &mut State, body: &Value, old: Option<&Value>) -> Result<Value> {
    let name = text(&body["name"]);
    let allowed = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    require(allowed && name.len() <= 50 && name.starts_with(char::is_lowercase), "invalid name")?;
    if let Some(old) = old {
        changeable(Kind::ServiceAccount, old)?;
    } else if state.has(Kind::ServiceAccount, "email", &email_of(name)) {
        let message = format!("service account with id: {} already exists", state.new_id());
        return Err(Refusal::new(409, "service_account_already_exists", message));
    }
    // A rename keeps the address that was derived from the first name.
    let mut row =
        old.cloned().unwrap_or(json!({"email": email_of(name), "status": "active", "serviceAccountRoles": null}));
    row["name"] = json!(name);
    Ok(row)
}

fn role_writable(state: &State, old: Option<&Value>) -> Result {
    if !state.quirks.licensed {
        return Err(Refusal::new(501, "role_unsupported", "not implemented"));
    }
    require(old.is_none_or(|old| old["type"] != "managed"), "cannot change a managed role")
}

pub fn role(state: &State, body: &Value, old: Option<&Value>) -> Result<Value> {
    role_writable(state, old)?;
    let name = &old.unwrap_or(body)["name"];
    let allowed = text(name).chars().all(|c| c.is_ascii_lowercase() || c == '-');
    require(allowed && (1..=50).contains(&text(name).len()) && !text(name).starts_with("signoz"), "invalid name")?;
    let complete = body["description"].is_string() && body["transactionGroups"].is_array();
    require(old.is_none() || complete, "description and transactionGroups are required")?;
    if old.is_none() && state.has(Kind::Role, "name", name) {
        return Err(Refusal::new(409, "already_exists", "the role already exists"));
    }
    let mut row = pick(body, "description transactionGroups");
    fill(&mut row, &json!({"name": name, "type": "custom", "description": "", "transactionGroups": []}));
    for group in each(&mut row, "/transactionGroups") {
        if group["objectGroup"]["resource"]["type"] == "telemetryresource" {
            each(group, "/objectGroup/selectors").for_each(spell_out_selector);
        }
    }
    Ok(row)
}

fn spell_out_selector(selector: &mut Value) {
    let given = text(selector);
    let bare = given != "*" && !given.contains('/');
    *selector = json!(if bare { format!("{given}/*") } else { given.replacen("/resource.", "/", 1) });
}

fn mapped_roles(domain: &Value) -> impl Iterator<Item = &Value> {
    let mapping = &domain["roleMapping"];
    let groups = mapping["groupMappings"].as_object().into_iter().flat_map(|groups| groups.values());
    groups.chain([&mapping["defaultRole"]]).filter(|role| !text(role).is_empty())
}

pub fn role_unused(state: &State, role: &Value) -> Result {
    role_writable(state, Some(role))?;
    let held = |links: &Links| {
        state.rows(links.kind).flat_map(|row| items(&row[links.held])).any(|link| link["roleId"] == role["id"])
    };
    let uses = [
        (held(&LINKS[0]), "role_has_user_assignees"),
        (held(&LINKS[1]), "role_has_service_account_assignees"),
        (
            state.rows(Kind::AuthDomain).flat_map(mapped_roles).any(|name| *name == role["name"]),
            "role_has_auth_domain_mappings",
        ),
    ];
    uses.into_iter()
        .find(|(used, _)| *used)
        .map_or(Ok(()), |(_, code)| Err(Refusal::new(400, code, "the role is in use")))
}

pub fn auth_domain(state: &State, body: &Value, old: Option<&Value>) -> Result<Value> {
    let claims = json!({"email": "email", "name": "name", "groups": "groups", "role": "role"});
    let (needed, defaults) = match text(&body["config"]["kind"]) {
        "saml" => (
            "entityId location certificate",
            json!({"attributeMapping": claims, "insecureSkipAuthNRequestsSigned": false}),
        ),
        "oidc" => {
            ("issuer clientId clientSecret", json!({"claimMapping": claims, "issuerAlias": "", "getUserInfo": false}))
        }
        "google" => ("clientId clientSecret", json!({"fetchGroups": false, "insecureSkipEmailVerified": false})),
        _ => return Err(Refusal::invalid("invalid authn provider")),
    };
    for field in needed.split(' ') {
        require(!text(&body["config"]["spec"][field]).is_empty(), &format!("{field} is required"))?;
    }
    let name = &old.unwrap_or(body)["name"];
    require(text(name).contains('.'), "invalid domain name")?;
    if old.is_none() && state.has(Kind::AuthDomain, "name", name) {
        return Err(Refusal::new(409, "auth_domain_already_exists", format!("domain with name {name} already exists")));
    }
    let mut row = pick(body, "enabled config roleMapping");
    fill(&mut row, &json!({"name": name, "enabled": false, "config": {"spec": defaults}, "roleMapping": null}));
    if let Some(Value::Object(admins)) = row.pointer_mut("/config/spec/domainToAdminEmail") {
        admins.values_mut().for_each(|email| *email = json!(text(email).trim().to_lowercase()));
    }
    if let Some(mapping) = row["roleMapping"].as_object_mut() {
        let spell_out = |role: &mut Value| {
            if let short @ ("admin" | "editor" | "viewer") = text(role).to_lowercase().as_str() {
                *role = json!(format!("signoz-{short}"));
            }
        };
        mapping.get_mut("defaultRole").into_iter().for_each(spell_out);
        let groups = mapping.entry("groupMappings").or_insert(Value::Null).as_object_mut();
        groups.into_iter().flat_map(|groups| groups.values_mut()).for_each(spell_out);
    }
    if let Some(unknown) = mapped_roles(&row).find(|role| !state.has(Kind::Role, "name", role)) {
        return Err(Refusal::new(
            400,
            "role_not_found",
            format!("not all roles found for the provided names: [{unknown}]"),
        ));
    }
    Ok(row)
}
