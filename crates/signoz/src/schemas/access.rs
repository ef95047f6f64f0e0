//! Who may sign in, and what they may do.

use serde_json::{Map, Value, json};

use crate::shape::{Shape, choice, flag, list, map, record, text, union};

pub fn user() -> Shape {
    record([
        ("email", text().required().doc("Identifies the user in SigNoz and cannot change.")),
        ("displayName", text()),
        ("frontendBaseUrl", text().doc("SigNoz's public address. If set, a new user is sent an invitation.")),
        (
            "userRoles",
            list(record([("id", text().required())])).doc("Ids of roles given once, at creation. Prefer `spec.roles`."),
        ),
    ])
}

pub fn service_account() -> Shape {
    let name = text().required().at_most(50);
    record([("name", name.doc("Identifies the account: lower-case letters, digits and `-`."))])
}

pub fn role() -> Shape {
    let resource = record([
        ("type", choice("metaresource telemetryresource user serviceaccount role organization anonymous").required()),
        (
            "kind",
            choice(
                "dashboard public-dashboard saved-view quick-filter trace-funnel \
                 rule planned-maintenance route-policy notification-channel \
                 logs traces metrics meter-metrics audit-logs logs-field traces-field \
                 pipeline ingestion-key ingestion-limit ttl-setting apdex-setting \
                 integration cloud-integration cloud-integration-service \
                 user serviceaccount anonymous role auth-domain session factor-password \
                 factor-api-key user-preference organization org-preference license subscription \
                 deployment-host metrics-field llm-pricing-rule",
            )
            .required(),
        ),
    ]);
    let objects = record([
        ("resource", resource.required()),
        ("selectors", list(text()).required().doc("Which of them; `*` for all.")),
    ]);
    let grant = record([
        ("relation", choice("read list create update delete attach detach assignee").required()),
        ("objectGroup", objects.required()),
    ]);
    let name = text().required().at_most(50);
    record([
        ("name", name.doc("Identifies the role and cannot change: lower-case letters and `-`.")),
        ("description", text()),
        ("transactionGroups", list(grant).deciding_when_absent().doc("What the role allows.")),
    ])
}

pub fn auth_domain() -> Shape {
    let claims = record([
        ("email", text().assumed("email")),
        ("name", text().assumed("name")),
        ("groups", text().assumed("groups")),
        ("role", text().assumed("role")),
    ])
    .doc("What the identity provider calls each of these.");
    let client = record([
        ("clientId", text().required()),
        ("clientSecret", text().required().doc("Best supplied by `spec.valuesFrom`.")),
        ("insecureSkipEmailVerified", flag()),
    ]);
    let saml = record([
        ("entityId", text().required()),
        ("location", text().required().doc("The identity provider's sign-in address.")),
        ("certificate", text().required()),
        ("attributeMapping", claims.clone()),
        ("insecureSkipAuthNRequestsSigned", flag()),
    ]);
    let oidc = client.clone().and([
        ("issuer", text().required()),
        ("issuerAlias", text()),
        ("claimMapping", claims),
        ("getUserInfo", flag()),
    ]);
    let google = client.and([
        ("fetchGroups", flag()),
        ("fetchTransitiveGroupMembership", flag()),
        ("allowedGroups", list(text())),
        ("domainToAdminEmail", map(text())),
        ("serviceAccountJson", text().doc("Best supplied by `spec.valuesFrom`.")),
    ]);
    let config = union("kind", [("saml", saml), ("oidc", oidc), ("google", google)]);
    let roles = record([
        ("defaultRole", text().doc("The name of the role that a new user gets.")),
        ("groupMappings", map(text()).doc("The name of a role for each of the provider's groups.")),
        ("useRoleAttribute", flag()),
    ]);
    record([
        ("name", text().required().doc("The domain of users' email addresses. Cannot change.")),
        ("enabled", flag().deciding_when_absent().doc("Sends users of the domain to the identity provider.")),
        ("config", config.filled_later().required().deciding()),
        ("roleMapping", roles.deciding().rewritten(spell_out_roles)),
    ])
}

/// The name under which SigNoz keeps a role: `Viewer` is short for `signoz-viewer`.
pub fn role_name(given: &str) -> String {
    match given.to_lowercase().as_str() {
        short @ ("admin" | "editor" | "viewer") => format!("signoz-{short}"),
        _ => given.to_owned(),
    }
}

fn spell_out_roles(mapping: &mut Map<String, Value>) {
    let spell_out = |role: &mut Value| {
        if let Some(given) = role.as_str() {
            *role = json!(role_name(given));
        }
    };
    mapping.get_mut("defaultRole").into_iter().for_each(spell_out);
    if let Some(Value::Object(groups)) = mapping.get_mut("groupMappings") {
        groups.values_mut().for_each(spell_out);
    }
}
