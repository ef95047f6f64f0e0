//! What rendering may read besides the resource itself.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use encoding_rs::{Encoding, UTF_8};

use crate::runtime::identity::Identity;
use crate::{Failure, Key, KindId, Resource};

/// Where named objects come from: the cluster for the operator, files for `validate`.
#[async_trait]
pub trait Source: Send + Sync {
    /// The object, or `None` if it does not exist.
    async fn get(&self, kind: &KindId, key: &Key) -> Result<Option<Arc<Resource>>, Failure>;

    /// Whether `namespace` has one of the selected resources, as far as can be told.
    async fn any(&self, _selection: &Selection, _namespace: &str) -> bool {
        false
    }
}

/// Some of the resources of one kind.
#[derive(Clone)]
pub struct Selection {
    /// What tells it from other selections.
    pub name: &'static str,
    /// The kind. Its CRD need not be installed.
    pub kind: KindId,
    /// Whether a resource is one of them.
    pub selects: fn(&Resource) -> bool,
}

/// Reads objects in one resource's namespace. In the operator, whatever is read is watched.
pub struct Inputs<'a> {
    identity: &'a Identity,
    namespace: &'a str,
    source: &'a dyn Source,
    used: AtomicBool,
    read_secret: AtomicBool,
}

impl<'a> Inputs<'a> {
    /// Inputs for a resource in `namespace`.
    pub fn new(identity: &'a Identity, namespace: &'a str, source: &'a dyn Source) -> Self {
        Self { identity, namespace, source, used: AtomicBool::new(false), read_secret: AtomicBool::new(false) }
    }

    /// Who we are.
    pub fn identity(&self) -> &Identity {
        self.identity
    }

    /// Another object in the namespace, with its status.
    pub async fn sibling(&self, kind: &KindId, name: &str) -> Result<Option<Arc<Resource>>, Failure> {
        self.object(kind, &Key::new(self.namespace, name)).await
    }

    /// An object in any namespace. Only a cluster-scoped resource may name one outside its own.
    pub async fn object(&self, kind: &KindId, key: &Key) -> Result<Option<Arc<Resource>>, Failure> {
        if !self.namespace.is_empty() && key.namespace != self.namespace {
            return Err(Failure::invalid(format!(
                "{} {key} is in another namespace; name one in this one",
                kind.name()
            )));
        }
        self.used.store(true, Ordering::Relaxed);
        self.read_secret.fetch_or(*kind == KindId::secret(), Ordering::Relaxed);
        self.source.get(kind, key).await
    }

    /// Whether the namespace has one of the selected resources. The operator renders again when it
    /// gets its first. The answer must not decide which object a spec means, and a kind that
    /// [rests on listings](crate::Traits::rest_on_listing) cannot use it.
    pub async fn any(&self, selection: &Selection) -> bool {
        self.source.any(selection, self.namespace).await
    }

    /// One key of a ConfigMap, from `data` or `binaryData`, as stored.
    pub async fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, Failure> {
        self.value(&KindId::config_map(), name, key).await
    }

    /// One key of a Secret, as stored. Put what is made of it in [`crate::Desired::secrets`].
    pub async fn secret(&self, name: &str, key: &str) -> Result<Vec<u8>, Failure> {
        self.value(&KindId::secret(), name, key).await
    }

    async fn value(&self, kind: &KindId, name: &str, key: &str) -> Result<Vec<u8>, Failure> {
        let (what, namespace) = (kind.name(), self.namespace);
        let Some(object) = self.sibling(kind, name).await? else {
            return Err(Failure::waiting(format!(
                "{what} {name:?} does not exist in namespace {namespace:?}; create it or change the reference"
            )));
        };
        data(kind, &object, key).ok_or_else(|| {
            Failure::waiting(format!("{what} {name:?} has no key {key:?}; add it or change the reference"))
        })
    }

    /// Notes that the result rests on something that nothing watches, so every drift check renders anew.
    pub fn depend_on_the_outside(&self) {
        self.used.store(true, Ordering::Relaxed);
    }

    /// Whether a Secret was read.
    pub(crate) fn held_a_secret(&self) -> bool {
        self.read_secret.load(Ordering::Relaxed)
    }

    /// Whether anything was read.
    pub(crate) fn were_used(&self) -> bool {
        self.used.load(Ordering::Relaxed)
    }
}

/// One key of a Secret or a ConfigMap, decoded.
pub fn data(kind: &KindId, object: &Resource, key: &str) -> Option<Vec<u8>> {
    match object.data[key].as_str() {
        Some(text) if kind.name() == "Secret" => STANDARD.decode(text).ok(),
        Some(text) => Some(text.as_bytes().to_vec()),
        None => STANDARD.decode(object.binary_data[key].as_str()?).ok(),
    }
}

/// A file's text, without its byte-order mark. It is UTF-8, unless the mark says UTF-16.
/// `None` if the bytes are not valid in that encoding.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])
}

/// A stored value as the text that was meant: without a byte-order mark or surrounding space.
pub fn trimmed_text(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding_and_is_no_part_of_the_text() {
        let marked = "\u{feff}één 🔥\r\n";
        let wide = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for bytes in [marked[3..].into(), marked.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).as_deref(), Some("één 🔥\r\n"));
            assert_eq!(trimmed_text(&bytes), "één 🔥");
        }
        assert_eq!((decode(b"caf\xE9"), decode(b"\xFF\xFEa")), (None, None));
    }
}
