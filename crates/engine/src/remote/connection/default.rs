//! A backend's default connection, from the environment or from a Secret with the same keys.

use std::collections::BTreeMap;

use super::spec::{Problem, parse_endpoint};
use super::{Access, Credential};
use crate::remote::http::{Policy, Tls};
use crate::runtime::inputs::{data, trimmed_text};
use crate::{Key, KindId, Resource};

/// One setting of a default connection.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// The environment variable, also the key in the Secret. `BOWLINE_<name>` beats it.
    pub name: &'static str,
    /// Another key that the Secret may use, as the replaced operator's chart did.
    pub secret_key: Option<&'static str>,
}

impl Variable {
    /// The keys under which a Secret usually has it, best first.
    fn keys(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.secret_key)
    }
}

/// How a default connection authenticates.
#[derive(Clone, Copy, Debug)]
pub enum DefaultAuth {
    /// `Authorization: Bearer <token>`.
    Bearer(Variable),
    /// Basic auth.
    Basic {
        /// The user name.
        username: Variable,
        /// The password.
        password: Variable,
    },
}

/// Where a backend's default connection comes from.
#[derive(Clone, Debug)]
pub struct DefaultConnection {
    /// The endpoint.
    pub endpoint: Variable,
    /// The credential.
    pub auth: DefaultAuth,
    /// The flag that names a Secret, for messages, such as `--grafana-secret`.
    pub secret_flag: &'static str,
    /// That flag's value: a name in the operator's namespace, or `namespace/name`. It replaces
    /// the environment. A suffix such as `:password=token,username=id` names other keys.
    pub secret: Option<String>,
}

impl DefaultConnection {
    /// The Secret that holds the settings, if one is named.
    pub fn secret_key(&self, operator_namespace: &str) -> Option<Key> {
        let text = self.secret.as_deref().map(str::trim).filter(|text| !text.is_empty())?;
        let text = text.split_once(':').map_or(text, |(secret, _)| secret);
        let (namespace, name) = text.split_once('/').unwrap_or((operator_namespace, text));
        Some(Key::new(namespace, name))
    }

    /// Whether a Secret is named or the endpoint's variable is set.
    pub fn is_configured(&self) -> bool {
        self.secret_key("").is_some() || from_environment(self.endpoint).is_some()
    }

    /// The keys that the flag's value puts in place of the usual ones, by variable.
    fn renamed_keys(&self) -> Result<BTreeMap<&'static str, &str>, Problem> {
        let Some((_, list)) = self.secret.as_deref().and_then(|text| text.split_once(':')) else {
            return Ok(BTreeMap::new());
        };
        let variables = match self.auth {
            DefaultAuth::Bearer(token) => vec![self.endpoint, token],
            DefaultAuth::Basic { username, password } => vec![self.endpoint, username, password],
        };
        let mut renamed = BTreeMap::new();
        for pair in list.split(',') {
            let (usual, other) = pair.split_once('=').map_or(("", ""), |(usual, other)| (usual.trim(), other.trim()));
            let variable = variables.iter().find(|variable| variable.keys().any(|key| key == usual));
            if other.is_empty() || variable.is_none_or(|variable| renamed.insert(variable.name, other).is_some()) {
                let known: Vec<_> = variables.iter().map(|it| it.secret_key.unwrap_or(it.name)).collect();
                let (flag, known) = (self.secret_flag, known.join(", "));
                let fix = format!("after the colon, write USUAL=YOURS at most once for each of {known}");
                return Err(Problem::new("SpecInvalid", format!("{flag} cannot rename a key by {pair:?}; {fix}")));
            }
        }
        Ok(renamed)
    }

    /// Reads the settings from `secret`, or else from the environment.
    pub(crate) fn access(&self, secret: Option<&Resource>, policy: &Policy) -> Result<Access, Problem> {
        let renamed = self.renamed_keys()?;
        let read = |variable: Variable| match secret {
            Some(secret) => {
                let stored = |key: &str| data(&KindId::secret(), secret, key);
                let (key, value) = match renamed.get(variable.name) {
                    Some(key) => (*key, stored(key)),
                    None => (variable.name, variable.keys().find_map(stored)),
                };
                value.map(|value| trimmed_text(&value)).filter(|text| !text.is_empty()).ok_or_else(|| {
                    Problem::new(
                        "KeyNotFound",
                        format!("Secret \"{}\" has no value for the key {key:?}; add it", secret.key()),
                    )
                })
            }
            None => from_environment(variable).ok_or_else(|| {
                let (name, flag) = (variable.name, self.secret_flag);
                Problem::new(
                    "ValueEmpty",
                    format!("{name} is not set; set it, pass {flag}, or name a connection in spec.connectionRef"),
                )
            }),
        };
        let endpoint = parse_endpoint(&read(self.endpoint)?, policy)?;
        let credential = match self.auth {
            DefaultAuth::Bearer(token) => Credential::Header {
                name: "Authorization".to_owned(),
                scheme: Some("Bearer".to_owned()),
                value: read(token)?,
            },
            DefaultAuth::Basic { username, password } => {
                Credential::Basic { username: read(username)?, password: read(password)? }
            }
        };
        Ok(Access { endpoint: endpoint.into(), credential, tls: Tls::default() })
    }
}

fn from_environment(variable: Variable) -> Option<String> {
    let read =
        |name: &str| std::env::var(name).ok().map(|text| trimmed_text(text.as_bytes())).filter(|text| !text.is_empty());
    read(&format!("BOWLINE_{}", variable.name)).or_else(|| read(variable.name))
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;

    fn connection(flag: &str) -> DefaultConnection {
        DefaultConnection {
            endpoint: Variable { name: "URL", secret_key: Some("base-url") },
            auth: DefaultAuth::Bearer(Variable { name: "TOKEN", secret_key: None }),
            secret_flag: "--secret",
            secret: Some(flag.to_owned()),
        }
    }

    /// The endpoint that the flag leads to, or the complaint.
    fn endpoint(flag: &str) -> String {
        let entries = [("base-url", "https://usual.test"), ("other", "https://other.test"), ("TOKEN", "t")];
        let data = entries.into_iter().map(|(key, value)| (key, BASE64_STANDARD.encode(value))).collect();
        let access = connection(flag).access(Some(&Resource { data, ..Resource::default() }), &Policy::default());
        access.map_or_else(|problem| problem.message, |access| access.endpoint)
    }

    #[test]
    fn a_renamed_key_is_read_in_place_of_the_usual_one() {
        assert_eq!(connection("team/stack:URL=other").secret_key("system"), Some(Key::new("team", "stack")));
        assert_eq!(endpoint("stack"), "https://usual.test/");
        assert_eq!(endpoint("stack:URL=other"), "https://other.test/");
        assert_eq!(endpoint("stack:TOKEN=TOKEN, base-url=other"), "https://other.test/");
        assert!(endpoint("stack:URL=missing").contains(r#"no value for the key "missing""#));
    }

    #[test]
    fn a_renaming_that_means_nothing_is_refused() {
        for flag in ["stack:", "stack:URL", "stack:URL=", "stack:url=other", "stack:URL=a,base-url=b"] {
            assert!(endpoint(flag).ends_with("for each of base-url, TOKEN"), "{flag}: {}", endpoint(flag));
        }
    }
}
