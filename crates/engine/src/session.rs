//! The engine, read-only, for one-off commands.

use std::sync::Arc;
use std::time::Instant;

use crate::compare::Difference;
use crate::connection::ConnectionRef;
use crate::inputs::Source;
use crate::mark::{Marker, Ownership};
use crate::mirror::Mirror;
use crate::registry::Registered;
use crate::{Call, Context, Failure, Key, Observed, Remote, Resource, listing};

/// What applying a manifest would do in the backend.
#[derive(Debug)]
pub enum Preview {
    /// Nothing.
    Unchanged {
        /// The object's id.
        id: String,
    },
    /// Nothing, since the resource is suspended, paused or read-only.
    Skipped,
    /// An object would be created.
    Create {
        /// Its id, if we choose it.
        id: Option<String>,
        /// Its content, with secrets masked.
        body: serde_json::Value,
        /// The id of the object that it replaces, in a move.
        replaces: Option<String>,
    },
    /// An object would be written.
    Update {
        /// Its id.
        id: String,
        /// What would change, with secrets masked. Empty if only the mark would.
        differences: Vec<Difference>,
        /// Whether the resource would take over an object that it does not hold yet.
        adopts: bool,
        /// The id of the object that it replaces, in a move.
        replaces: Option<String>,
    },
    /// The resource would report this, a `Conflict` for instance, and write nothing.
    Refused(Failure),
}

/// A remote object, and whose it is.
#[derive(Debug)]
pub struct Surveyed {
    /// The object as listed, without its body; read it for that.
    pub object: Arc<Observed>,
    /// What it carries.
    pub ownership: Ownership,
    /// The live resource that holds it, by its mark or its status, or that would take it over.
    pub holder: Option<Key>,
}

/// A view of one kind that mirrors remote objects. Opening it lists the kind's resources.
/// Build its [`Context`] with a closed [`crate::WriteGate`], and nothing can be written.
pub struct Session {
    mirror: Mirror,
    opened: Instant,
}

impl Session {
    /// Opens `kind`. If its CRD is not installed, it has no resources.
    pub async fn open(context: &Arc<Context>, kind: &Registered) -> Result<Self, Failure> {
        let opened = Instant::now();
        Ok(Self { mirror: Mirror::snapshot(context, kind).await?, opened })
    }

    /// What the operator would do with `manifest`, which has a namespace and the schema's
    /// defaults. `source` supplies what it names: files first, then `context.references`.
    pub async fn preview(&self, manifest: &Resource, source: &dyn Source) -> Result<Preview, Failure> {
        self.preview_with_cautions(manifest, source).await.map(|(preview, _)| preview)
    }

    /// As [`Session::preview`], with the kind's [cautions](crate::Adapter::cautions) about an update.
    pub async fn preview_with_cautions(
        &self,
        manifest: &Resource,
        source: &dyn Source,
    ) -> Result<(Preview, Vec<String>), Failure> {
        self.mirror.preview(manifest, source, self.opened).await
    }

    /// The setting for adapter calls through one connection.
    pub async fn call(&self, connection: &ConnectionRef) -> Result<Call, Failure> {
        let context = &self.mirror.context;
        let remote = context.connections.open(&self.mirror.backend, connection).await?;
        Ok(self.mirror.call(remote, self.opened))
    }

    /// All objects of the kind behind a connection.
    pub async fn survey(&self, remote: Arc<Remote>) -> Result<Vec<Surveyed>, Failure> {
        let call = self.mirror.call(remote, self.opened);
        self.mirror.identify(&call).await?;
        let listing = listing::of(&self.mirror.kind.id, &self.mirror.adapter, &call).await?;
        let mut surveyed = Vec::new();
        for object in listing.all() {
            let ownership = self.marker().ownership(&object);
            let mut holder = self.mirror.holder(&call.remote, &object, &ownership, None);
            if holder.is_none() && matches!(ownership, Ownership::Legacy | Ownership::OtherInstall(_)) {
                holder = match self.mirror.named_by(&ownership) {
                    Some(named) => Some(named),
                    None => self.mirror.claimant(&call, &object, None, None).await?.map(|(key, _)| key),
                };
            }
            surveyed.push(Surveyed { object, ownership, holder });
        }
        Ok(surveyed)
    }

    /// Opens `kind` with no cluster, as if it had no resources, on the default connection.
    /// Objects marked with the cluster id then count as another install's.
    pub fn detached(context: &Arc<Context>, kind: &Registered) -> Result<Self, Failure> {
        Ok(Self { mirror: Mirror::new(context, kind, "")?, opened: Instant::now() })
    }

    /// Reads and makes the kind's marks.
    pub fn marker(&self) -> &Marker {
        &self.mirror.marker
    }
}
