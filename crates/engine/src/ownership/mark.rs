//! The mark that says whose a remote object is.
//!
//! Format 1 is 32 characters of `a-z0-9`, which fits a SigNoz tag and survives case folding:
//!
//! ```text
//! 1 d cccccc  iiiii   nnnnnn    rrrrrrrr aaaaa
//! │ │ cluster install namespace resource anchor (hashes)
//! │ └ fate: d (delete with the resource), k (keep), m (being moved away from)
//! └ format version
//! ```
//!
//! The anchor hashes the object's own id or unique name, so a copy made in a UI is unmarked.

use std::fmt;

use crate::content::fingerprint::{ALPHABET, letters};
use crate::kind::adapter::{Naming, Observed, Origin};
use crate::runtime::identity::Identity;
use crate::{Key, KindId};

const CLUSTER: usize = 6;
const INSTALL: usize = 5;
const NAMESPACE: usize = 6;
/// The widest field, since any two of a namespace's resources must differ in it.
const RESOURCE: usize = 8;
const ANCHOR: usize = 5;
const LENGTH: usize = 2 + CLUSTER + INSTALL + NAMESPACE + RESOURCE + ANCHOR;

/// What becomes of an object when its resource goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is deleted.
    Delete,
    /// It stays.
    Keep,
    /// It is the old end of a move. Seen at the new end too, it shows that both are one object.
    Moving,
}

/// The hashes of a resource's namespace, and of its kind, namespace and name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Owner(String);

impl Owner {
    /// The owner that stands for this resource.
    pub fn of(kind: &KindId, key: &Key) -> Self {
        let resource = letters(&["resource", &kind.full_name(), &key.namespace, &key.name], RESOURCE);
        Self(namespace_hash(&key.namespace) + &resource)
    }

    /// Whether both resources are in one namespace.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.0.get(..NAMESPACE) == other.0.get(..NAMESPACE)
    }

    /// Whether the resource is in one of `namespaces`; none means all. A cluster-scoped one always is.
    pub fn is_within(&self, namespaces: &[String]) -> bool {
        let is_in = |namespace: &str| self.0.starts_with(&namespace_hash(namespace));
        namespaces.is_empty() || is_in("") || namespaces.iter().any(|namespace| is_in(namespace))
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn namespace_hash(namespace: &str) -> String {
    letters(&["namespace", namespace], NAMESPACE)
}

fn anchor_hash(anchor: &str) -> String {
    letters(&["anchor", anchor], ANCHOR)
}

/// A mark that names the object that carries it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// What becomes of the object.
    pub fate: Fate,
    /// The resource that holds it.
    pub owner: Owner,
    cluster: String,
    install: String,
    anchor: String,
}

impl Mark {
    /// Reads format 1.
    pub fn parse(text: &str) -> Option<Self> {
        let fate = match text.get(..2)? {
            "1d" => Fate::Delete,
            "1k" => Fate::Keep,
            "1m" => Fate::Moving,
            _ => return None,
        };
        if text.len() != LENGTH || !text.bytes().skip(2).all(|byte| ALPHABET.contains(&byte)) {
            return None;
        }
        let (cluster, rest) = text[2..].split_at(CLUSTER);
        let (install, rest) = rest.split_at(INSTALL);
        let (owner, anchor) = rest.split_at(NAMESPACE + RESOURCE);
        Some(Self {
            fate,
            cluster: cluster.into(),
            install: install.into(),
            owner: Owner(owner.into()),
            anchor: anchor.into(),
        })
    }

    /// The same mark with another fate.
    #[must_use]
    pub fn with_fate(&self, fate: Fate) -> Self {
        Self { fate, ..self.clone() }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = match self.fate {
            Fate::Delete => 'd',
            Fate::Keep => 'k',
            Fate::Moving => 'm',
        };
        write!(f, "1{fate}{}{}{}{}", self.cluster, self.install, self.owner, self.anchor)
    }
}

/// Whose an object is, by what it carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// This install's.
    Ours(Mark),
    /// Another install's with our cluster id.
    OtherInstall(Mark),
    /// Another cluster's, by our mark or the replaced operator's. Also a mark of a later format.
    OtherCluster,
    /// The replaced operator's, in this cluster.
    Legacy,
    /// Generated or provisioned by what the text names.
    Protected(String),
    /// Nobody's that we know.
    Unmarked,
}

impl Ownership {
    /// The mark, if it is this cluster's.
    pub fn mark(&self) -> Option<&Mark> {
        match self {
            Self::Ours(mark) | Self::OtherInstall(mark) => Some(mark),
            _ => None,
        }
    }
}

/// Makes and reads the marks of one kind for one install.
#[derive(Clone, Debug)]
pub struct Marker {
    identity: Identity,
    clusters: Vec<String>,
    install: String,
    naming: Naming,
}

impl Marker {
    /// The UID of the kind's CRD counts towards the install. Objects that outlived a deleted
    /// CRD are thereby another install's: taken over by a live resource, never swept.
    pub fn new(identity: &Identity, crd_uid: &str, naming: Naming) -> Self {
        Self {
            clusters: identity.cluster_ids().map(|id| letters(&["cluster", id], CLUSTER)).collect(),
            install: letters(&["install", &identity.install_id, crd_uid], INSTALL),
            identity: identity.clone(),
            naming,
        }
    }

    /// The install as marks and statuses name it.
    pub fn install(&self) -> &str {
        &self.install
    }

    /// The mark for the object with this id and natural key.
    pub fn mark(&self, owner: &Owner, fate: Fate, id: Option<&str>, natural_key: Option<&str>) -> Mark {
        Mark {
            fate,
            owner: owner.clone(),
            cluster: self.clusters.first().cloned().unwrap_or_default(),
            install: self.install.clone(),
            anchor: anchor_hash(self.anchors(id, natural_key).next().unwrap_or_default()),
        }
    }

    /// What a mark may be tied to, best first. Where the server picks ids and allows duplicates,
    /// the name serves from the create until the update that follows it.
    fn anchors<'a>(&self, id: Option<&'a str>, natural_key: Option<&'a str>) -> impl Iterator<Item = &'a str> {
        let id = id.filter(|_| self.naming != Naming::ServerUnique);
        id.into_iter().chain(natural_key.filter(|_| self.naming != Naming::Client))
    }

    /// Whose `object` is.
    pub fn ownership(&self, object: &Observed) -> Ownership {
        if let Origin::Protected(by) = &object.origin {
            return Ownership::Protected(by.clone());
        }
        let text = object.mark.as_deref().unwrap_or_default();
        if text.len() == LENGTH && text.starts_with(|first| ('2'..='9').contains(&first)) {
            return Ownership::OtherCluster;
        }
        let names_object = |mark: &Mark| {
            self.anchors(Some(&object.id), object.identity.as_deref()).any(|anchor| anchor_hash(anchor) == mark.anchor)
        };
        match (Mark::parse(text), &object.origin) {
            // A copy of our object has our legacy marks too, and must not pass for a legacy object.
            (Some(mark), _) if !names_object(&mark) => Ownership::Unmarked,
            (Some(mark), _) if !self.clusters.contains(&mark.cluster) => Ownership::OtherCluster,
            (Some(mark), _) if mark.install == self.install => Ownership::Ours(mark),
            (Some(mark), _) => Ownership::OtherInstall(mark),
            (None, Origin::Legacy(cluster)) if self.identity.is_cluster(cluster) => Ownership::Legacy,
            (None, Origin::Legacy(_)) => Ownership::OtherCluster,
            (None, _) => Ownership::Unmarked,
        }
    }
}
