//! Keys the fingerprints of bodies that hold a Secret's value.
//!
//! Whoever may read a resource knows the rest of its body, and could test guesses of the value
//! against a plain fingerprint in its status. The key is random, and is kept in the Secret
//! `bowline-hash-key` in the operator's namespace.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::content::fingerprint::Fingerprint;
use crate::kind::adapter::Observed;
use crate::kind::context::Context;
use crate::ownership::record::Record;
use crate::{Failure, Key, KindId, Resource, reason};

const SECRET: &str = "bowline-hash-key";

/// How one resource's fingerprints are stored.
pub(super) enum Keying {
    Plain,
    Keyed(String),
    /// With a key that this process cannot have. It only looks, and compares by meaning.
    Unknown,
}

impl Keying {
    /// The form in which `plain` is stored.
    pub fn seal(&self, plain: Fingerprint) -> Fingerprint {
        match self {
            Self::Keyed(key) => plain.with(Some(key)),
            Self::Plain | Self::Unknown => plain,
        }
    }

    /// `record`, with each keyed fingerprint that stands for `rendered` or for `object` made plain.
    /// One that was stored plain is left so, and still matches.
    pub fn open<'a>(&self, record: &'a Record, rendered: Option<Fingerprint>, object: &Observed) -> Cow<'a, Record> {
        let open = |stored: Option<Fingerprint>, plain: Option<Fingerprint>| {
            plain.filter(|plain| stored == Some(self.seal(*plain))).or(stored)
        };
        let (rendered, observed) = match self {
            Self::Plain => return Cow::Borrowed(record),
            Self::Unknown => (None, None),
            Self::Keyed(_) => {
                let seen = object.content().map(|content| content.with(object.mark.as_deref()));
                (open(record.rendered, rendered), open(record.observed, seen))
            }
        };
        Cow::Owned(Record { rendered, observed, ..record.clone() })
    }
}

/// The key, fetched when it is first needed.
pub(crate) struct HashKey {
    pub(super) context: Arc<Context>,
    pub(super) key: tokio::sync::OnceCell<String>,
}

impl HashKey {
    /// How the fingerprints of `resource` are stored, given whether a Secret went into its body.
    pub(super) async fn keying(&self, resource: &Key, confidential: bool) -> Result<Keying, Failure> {
        if !confidential {
            return Ok(Keying::Plain);
        }
        let writes = self.context.gate.is_open() && !self.context.settings.dry_run;
        match self.key.get_or_try_init(|| self.fetch_hash_key(writes)).await {
            // The name keeps a neighbour from testing guesses in a resource of their own.
            Ok(key) => Ok(Keying::Keyed(format!("{key} {resource}"))),
            Err(_) if !writes => Ok(Keying::Unknown),
            Err(failure) => Err(failure),
        }
    }

    async fn fetch_hash_key(&self, create: bool) -> Result<String, Failure> {
        let (cluster, kind) = (&self.context.cluster, KindId::secret());
        let key = Key::new(&self.context.settings.operator_namespace, SECRET);
        let failure = |what: &str| Failure::recoverable(reason::KUBERNETES_ERROR, format!("the Secret {key} {what}"));
        let mut secret = cluster.get(&kind, &key).await?;
        if secret.is_none() && create {
            let mut random = [0; 32];
            getrandom::fill(&mut random)
                .map_err(|_| failure("cannot be made, since the system gives no random bytes"))?;
            let mut new =
                Resource { api_version: "v1".to_owned(), kind: kind.name().to_owned(), ..Resource::default() };
            (new.metadata.namespace, new.metadata.name) = (Some(key.namespace.clone()), Some(key.name.clone()));
            new.data = json!({ "key": STANDARD.encode(random) });
            secret = match cluster.put(&kind, &new).await? {
                Some(created) => Some(created),
                None => cluster.get(&kind, &key).await?,
            };
        }
        let text = secret.and_then(|secret| secret.data["key"].as_str().map(str::to_owned));
        text.filter(|text| !text.is_empty()).ok_or_else(|| failure("holds no key; delete it, and a new one is made"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_matches_whether_it_was_stored_plain_or_keyed_but_not_under_another_key() {
        let object = Observed { body: Some(json!({ "password": "hunter2" })), ..Observed::default() };
        let (rendered, keying) = (Fingerprint::of(&json!("sent")), Keying::Keyed("key".into()));
        let mut plain = Record { rendered: Some(rendered), ..Record::default() };
        plain.observe(&object);
        let seal = |stored: Option<Fingerprint>| stored.map(|it| keying.seal(it));
        let keyed = Record { rendered: seal(plain.rendered), observed: seal(plain.observed), ..plain.clone() };
        assert!(keyed.rendered != plain.rendered && keyed.observed != plain.observed);
        for stored in [&plain, &keyed] {
            assert_eq!(*keying.open(stored, Some(rendered), &object), plain);
        }
        assert!(!Keying::Keyed("other".into()).open(&keyed, Some(rendered), &object).vouches_for(&object));
    }
}
