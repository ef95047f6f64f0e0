//! The kinds that are being served.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Mirror;
use crate::KindId;

/// The running kinds. Only those whose caches are complete show.
#[derive(Clone, Default)]
pub(crate) struct Mirrors(Arc<Mutex<HashMap<KindId, Arc<Mirror>>>>);

/// Takes a kind out of the running ones when its controller stops.
struct Running<'a>(&'a Mirrors, &'a Arc<Mirror>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let Self(mirrors, stopped) = self;
        mirrors.0.lock().retain(|_, mirror| !Arc::ptr_eq(mirror, stopped));
    }
}

impl Mirrors {
    /// Serves the kind of `mirror` until dropped.
    pub async fn serve(&self, mirror: Arc<Mirror>) {
        self.0.lock().insert(mirror.kind.id.clone(), mirror.clone());
        let _running = Running(self, &mirror);
        mirror.controller.clone().serve().await;
    }

    pub fn get(&self, kind: &KindId) -> Option<Arc<Mirror>> {
        self.0.lock().get(kind).filter(|mirror| mirror.controller.is_synced()).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Mirror>> {
        self.0.lock().values().filter(|mirror| mirror.controller.is_synced()).cloned().collect()
    }
}
