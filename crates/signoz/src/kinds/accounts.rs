//! Users and service accounts, and the roles that they hold.
//!
//! A role is given by a link, an object of its own that a read of the account includes.

use std::collections::BTreeSet;

use async_trait::async_trait;
use bowline_engine::adapter::{Origin, Rename};
use bowline_engine::compare::Difference;
use bowline_engine::{Call, Failure, Finding, Inputs, Observed, reason};
use serde_json::{Value, json};

use super::role::Role;
use super::{Draft, Facts, Object, Sending, items, list_summaries, remove, text};
use crate::api::{self, Rows};
use crate::schemas::access::{role_name, service_account, user};
use crate::shape::Shape;

/// Links change without touching the account, and lists leave them out.
const ACCOUNT: Facts = Facts { stamps_every_change: false, soft_deleted: true, partial: true, ..Facts::USUAL };

/// How one kind of account is linked to roles.
struct Links {
    route: &'static str,
    /// The field of a new link that names the account.
    account: &'static str,
    /// The field of an account that holds its links.
    held: &'static str,
}

const USER_LINKS: Links = Links { route: "/api/v2/user_roles", account: "userId", held: "userRoles" };
const SERVICE_LINKS: Links =
    Links { route: "/api/v1/service_account_roles", account: "serviceAccountId", held: "serviceAccountRoles" };

impl Links {
    fn names<'a>(&self, row: &'a Value) -> BTreeSet<&'a str> {
        items(&row[self.held]).iter().filter_map(|link| text(&link["role"]["name"])).collect()
    }

    /// Gives the account `id`, whose row is `row`, exactly the roles with the ids `wanted`.
    /// Grants come first, so that it never has less than it had or is to have.
    async fn set(&self, call: &Call, id: &str, row: &Value, wanted: Option<Vec<String>>) -> Result<(), Failure> {
        let Some(wanted) = wanted else { return Ok(()) };
        let links = items(&row[self.held]);
        for role in wanted.iter().filter(|role| !links.iter().any(|link| link["roleId"] == **role)) {
            let link = json!({self.account: id, "roleId": role});
            api::post(call, self.route, &link).await.map_err(api::never_adopt)?;
        }
        for link in links.iter().filter(|link| !wanted.iter().any(|role| link["roleId"] == *role)) {
            api::delete(call, self.route, &api::id_of(link)?).await?;
        }
        Ok(())
    }

    /// Creates an account only once all its roles exist.
    async fn create(&self, call: &Call, route: &str, sending: Sending<'_>) -> Result<String, Failure> {
        let roles = role_ids(call, sending.meaning).await?;
        let id = api::post(call, route, &sending.body).await?;
        self.set(call, &id, &Value::Null, roles).await.map_err(Failure::in_doubt)?;
        Ok(id)
    }

    /// Updates the one field that an account has besides its roles, if it differs, then those.
    async fn update(
        &self,
        call: &Call,
        route: &str,
        id: &str,
        field: &str,
        sending: Sending<'_>,
    ) -> Result<(), Failure> {
        let roles = role_ids(call, sending.meaning).await?;
        let gone = || Failure::pending("the account was deleted during the update");
        let row = api::get(call, route, id).await?.ok_or_else(gone)?;
        if let Some(value) = text(&sending.body[field]).filter(|value| row[field] != *value) {
            api::put(call, route, id, &json!({field: value})).await?;
        }
        self.set(call, id, &row, roles).await
    }
}

/// The ids of the roles that `meaning` names; `None` if it leaves roles alone.
async fn role_ids(call: &Call, meaning: &Value) -> Result<Option<Vec<String>>, Failure> {
    let Some(names) = meaning["roles"].as_array() else { return Ok(None) };
    let roles = Role.list(call, None).await?.rows;
    let id = |name: &Value| match roles.iter().find(|role| role["name"] == *name) {
        Some(role) => api::id_of(role),
        None => Err(Failure::waiting(format!("SigNoz has no role {name}; create it or change spec.roles"))),
    };
    names.iter().map(id).collect::<Result<_, _>>().map(Some)
}

fn roles_field() -> (&'static str, Value) {
    let schema = json!({
        "type": "array",
        "description": "The names of exactly the roles to hold, such as `signoz-viewer`. An empty \
            list takes all away. If left out, roles are not touched.",
        "maxItems": 100,
        "items": {"type": "string", "minLength": 1, "maxLength": 50},
    });
    ("roles", schema)
}

fn add_roles(draft: &mut Draft, spec: &Value) {
    remove(&mut draft.meaning, "roles");
    if let Some(names) = spec["roles"].as_array() {
        let names: BTreeSet<_> = names.iter().filter_map(Value::as_str).map(role_name).collect();
        draft.meaning["roles"] = json!(names);
    }
}

/// Compares only `fields`, and of those only the ones that the resource states.
fn align_stated(fields: &[&str], desired: &mut Value, observed: &mut Value) {
    let stated: Vec<_> = fields.iter().copied().filter(|field| !desired[field].is_null()).collect();
    for side in [desired, observed].into_iter().filter_map(Value::as_object_mut) {
        side.retain(|field, _| stated.contains(&field.as_str()));
    }
}

fn export_roles(body: &mut Value, spec: &mut Value) {
    spec["roles"] = remove(body, "roles").unwrap_or(json!([]));
}

pub struct User;

#[async_trait]
impl Object for User {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "User",
            plural: "users",
            noun: "user",
            description: "A person who may sign in to SigNoz.",
            shape: user,
            route: "/api/v2/users",
            natural_key_field: "email",
            ..ACCOUNT
        }
    }

    fn own_field(&self) -> Option<(&'static str, Value)> {
        Some(roles_field())
    }

    async fn extend(&self, draft: &mut Draft, spec: &Value, _: &Inputs<'_>) -> Result<(), Failure> {
        if spec["roles"].is_array() && !items(&draft.body["userRoles"]).is_empty() {
            return Err(Failure::invalid("spec.roles and the template's userRoles both give roles; keep one"));
        }
        // The other fields count only in a create, so a change to them is not worth a write.
        let name = remove(&mut draft.meaning, "displayName");
        draft.meaning = json!({"email": self.natural_key(&draft.body)});
        if let Some(name) = name {
            draft.meaning["displayName"] = name;
        }
        add_roles(draft, spec);
        Ok(())
    }

    fn natural_key(&self, body: &Value) -> Option<String> {
        text(&body["email"]).map(|email| email.trim().to_lowercase())
    }

    fn origin(&self, row: &Value) -> Origin {
        if row["isRoot"] == true { Origin::Protected("SigNoz, as its root user,".to_owned()) } else { Origin::Unknown }
    }

    fn content(&self, _: &Shape, row: Value) -> Value {
        json!({"email": row["email"], "displayName": row["displayName"], "roles": USER_LINKS.names(&row)})
    }

    fn align(&self, _: &Shape, desired: &mut Value, observed: &mut Value) {
        align_stated(&["email", "displayName", "roles"], desired, observed);
    }

    fn decides(&self, _: &Shape, difference: &Difference) -> bool {
        difference.path.starts_with("roles")
    }

    fn export(&self, body: &mut Value, spec: &mut Value) {
        export_roles(body, spec);
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Rows, Failure> {
        list_summaries(call, self.facts().route).await
    }

    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        USER_LINKS.create(call, self.facts().route, sending).await
    }

    async fn update(&self, call: &Call, id: &str, sending: Sending<'_>) -> Result<(), Failure> {
        USER_LINKS.update(call, self.facts().route, id, "displayName", sending).await
    }
}

pub struct ServiceAccount;

#[async_trait]
impl Object for ServiceAccount {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "ServiceAccount",
            plural: "serviceaccounts",
            noun: "service account",
            description: "An account for a program that calls SigNoz. Its keys are made in SigNoz.",
            shape: service_account,
            route: "/api/v1/service_accounts",
            rename: Rename::InPlace,
            ..ACCOUNT
        }
    }

    fn own_field(&self) -> Option<(&'static str, Value)> {
        Some(roles_field())
    }

    fn check(&self, body: &Value) -> Vec<Finding> {
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let wrong = |name: &&str| !name.starts_with(char::is_lowercase) || !name.chars().all(allowed);
        let message = "must be lower-case letters, digits and dashes, and begin with a letter";
        text(&body["name"]).filter(wrong).map(|_| Finding::lint("name", message)).into_iter().collect()
    }

    async fn extend(&self, draft: &mut Draft, spec: &Value, _: &Inputs<'_>) -> Result<(), Failure> {
        add_roles(draft, spec);
        Ok(())
    }

    fn content(&self, _: &Shape, row: Value) -> Value {
        json!({"name": row["name"], "roles": SERVICE_LINKS.names(&row)})
    }

    fn align(&self, _: &Shape, desired: &mut Value, observed: &mut Value) {
        align_stated(&["name", "roles"], desired, observed);
    }

    fn decides(&self, _: &Shape, difference: &Difference) -> bool {
        difference.path.starts_with("roles")
    }

    fn export(&self, body: &mut Value, spec: &mut Value) {
        export_roles(body, spec);
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Rows, Failure> {
        list_summaries(call, self.facts().route).await
    }

    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        SERVICE_LINKS.create(call, self.facts().route, sending).await
    }

    async fn update(&self, call: &Call, id: &str, sending: Sending<'_>) -> Result<(), Failure> {
        SERVICE_LINKS.update(call, self.facts().route, id, "name", sending).await
    }

    /// Deleting an account revokes its keys, which for our own would strand every other resource.
    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let route = self.facts().route;
        match api::get(call, route, "me").await {
            Ok(Some(caller)) if caller["id"] == current.id => Err(Failure::recoverable(
                reason::REJECTED,
                "the provider config's own key belongs to this service account; set reclaimPolicy: Orphan, or use another account's key",
            )),
            // A caller that is no service account is refused here, and has nothing to lose.
            Err(failure) if failure.in_doubt || failure.class == bowline_engine::failure::Class::Recoverable => {
                Err(failure)
            }
            _ => api::delete(call, route, &current.id).await,
        }
    }
}
