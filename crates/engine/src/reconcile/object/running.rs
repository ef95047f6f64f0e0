//! The kinds that are being served.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::KindParts;
use crate::KindId;

/// The running kinds. Only those whose caches are complete show.
#[derive(Clone, Default)]
pub(crate) struct RunningKinds(Arc<Mutex<HashMap<KindId, Arc<KindParts>>>>);

/// Takes a kind out of the running ones when its controller stops.
struct Running<'a>(&'a RunningKinds, &'a Arc<KindParts>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let Self(running, stopped) = self;
        running.0.lock().retain(|_, parts| !Arc::ptr_eq(parts, stopped));
    }
}

impl RunningKinds {
    /// Serves the kind of `parts` until dropped.
    pub async fn serve(&self, parts: Arc<KindParts>) {
        self.0.lock().insert(parts.kind.id.clone(), parts.clone());
        let _running = Running(self, &parts);
        parts.controller.clone().serve().await;
    }

    pub fn get(&self, kind: &KindId) -> Option<Arc<KindParts>> {
        self.0.lock().get(kind).filter(|parts| parts.controller.is_synced()).cloned()
    }

    pub fn all(&self) -> Vec<Arc<KindParts>> {
        self.0.lock().values().filter(|parts| parts.controller.is_synced()).cloned().collect()
    }
}
