//! Single sign-on for one email domain.

use async_trait::async_trait;
use bowline_engine::compare::Difference;
use bowline_engine::{Call, Failure};
use serde_json::{Value, json};

use super::{Facts, Object, Sending, remove, retain_described};
use crate::schemas::access::auth_domain;
use crate::shape::Shape;
use crate::{api, credentials};

pub struct AuthDomain;

#[async_trait]
impl Object for AuthDomain {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "AuthDomain",
            plural: "authdomains",
            noun: "auth domain",
            description: "Single sign-on to SigNoz for the users of one email domain.",
            shape: auth_domain,
            route: "/api/v2/auth_domains",
            holds_credentials: true,
            ..Facts::USUAL
        }
    }

    /// SigNoz trims and lower-cases email addresses.
    fn align(&self, shape: &Shape, desired: &mut Value, _observed: &mut Value) {
        retain_described(shape, desired);
        if let Some(Value::Object(admins)) = desired.pointer_mut("/config/spec/domainToAdminEmail") {
            for admin in admins.values_mut() {
                if let Some(email) = admin.as_str() {
                    *admin = json!(email.trim().to_lowercase());
                }
            }
        }
    }

    fn decides(&self, shape: &Shape, difference: &Difference) -> bool {
        // SigNoz refuses a domain without the secrets that it needs, so one that a read lacks is withheld.
        let field = difference.path.strip_prefix("config.spec.");
        let withheld = difference.observed.as_ref().is_none_or(|value| value == "")
            && field.is_some_and(credentials::is_credential);
        !withheld && shape.decides(difference)
    }

    async fn update(&self, call: &Call, id: &str, mut sending: Sending<'_>) -> Result<(), Failure> {
        remove(&mut sending.body, "name");
        api::put(call, self.facts().route, id, &sending.body).await
    }
}
