//! The engine, read-only, for one-off commands.

use std::sync::Arc;
use std::time::Instant;

use crate::kind::adapter::{Call, Observed};
use crate::kind::context::Context;
use crate::kind::registry::Registered;
use crate::ownership::mark::{Marker, Ownership};
use crate::reconcile::object::{Comparison, Preview, Reader};
use crate::remote::connection::{ConnectionRef, Remote};
use crate::runtime::inputs::Source;
use crate::{Failure, Key, Resource};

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
    reader: Reader,
    opened: Instant,
}

impl Session {
    /// Opens `kind`. If its CRD is not installed, it has no resources.
    pub async fn open(context: &Arc<Context>, kind: &Registered) -> Result<Self, Failure> {
        let opened = Instant::now();
        Ok(Self { reader: Reader::snapshot(context, kind).await?, opened })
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
        self.reader.previewer.preview(manifest, source, self.opened).await
    }

    /// The setting for adapter calls through one connection.
    pub async fn call(&self, connection: &ConnectionRef) -> Result<Call, Failure> {
        let context = &self.reader.context;
        let remote = context.connections.open(&self.reader.kind.backend, connection).await?;
        Ok(self.reader.objects.call(remote, self.opened))
    }

    /// All objects of the kind behind a connection.
    pub async fn survey(&self, remote: Arc<Remote>) -> Result<Vec<Surveyed>, Failure> {
        let call = self.reader.objects.call(remote, self.opened);
        self.reader.objects.identify(&call).await?;
        let listing = self.reader.objects.listing(&call).await?;
        let mut surveyed = Vec::new();
        for object in listing.all() {
            let ownership = self.marker().ownership(&object);
            let mut holder = self.reader.peers.holder(&call.remote, &object, &ownership, None);
            if holder.is_none() && matches!(ownership, Ownership::Legacy | Ownership::OtherInstall(_)) {
                holder = match self.reader.peers.named_by(&ownership) {
                    Some(named) => Some(named),
                    None => self.reader.peers.claimant(&call, &object, None, None).await?.map(|(key, _)| key),
                };
            }
            surveyed.push(Surveyed { object, ownership, holder });
        }
        Ok(surveyed)
    }

    /// One object, read live and with its body. Its holder is also any resource that asks for it,
    /// as one does that is about to adopt it.
    pub async fn inspect(&self, call: &Call, id: &str) -> Result<Option<Surveyed>, Failure> {
        let Some(object) = self.reader.objects.read(call, id).await? else { return Ok(None) };
        let ownership = self.marker().ownership(&object);
        let holder = match self.reader.peers.holder(&call.remote, &object, &ownership, None) {
            Some(holder) => Some(holder),
            None => self.reader.peers.claimant(call, &object, None, None).await?.map(|(key, _)| key),
        };
        Ok(Some(Surveyed { object: Arc::new(object), ownership, holder }))
    }

    /// How `object`, from a read, differs from what `resource` renders to.
    pub async fn compare(&self, call: &Call, resource: &Resource, object: &Observed) -> Result<Comparison, Failure> {
        self.reader.previewer.compare(call, resource, object).await
    }

    /// Opens `kind` with no cluster, as if it had no resources, on the default connection.
    /// Objects marked with the cluster id then count as another install's.
    pub fn detached(context: &Arc<Context>, kind: &Registered) -> Result<Self, Failure> {
        Ok(Self { reader: Reader::new(context, kind, "")?, opened: Instant::now() })
    }

    /// Reads and makes the kind's marks.
    pub fn marker(&self) -> &Marker {
        &self.reader.kind.marker
    }
}
