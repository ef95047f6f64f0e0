//! Credentials that unpaid debts still need.
//!
//! A namespaced connection goes with its namespace, and any connection can be pointed elsewhere.
//! If a debt is left at that moment, the credential is copied to the Secret `bowline-ledger`, so
//! that the clean-up survives a restart. The copy goes with the last debt that needs it.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::{Ledger, StoredDebt, Unasked};
use crate::content::fingerprint::letters;
use crate::kind::registry::Backend;
use crate::ownership::record::Binding;
use crate::remote::connection::{ConnectionRef, Remote};
use crate::runtime::inputs::data;
use crate::{Failure, KindId, reason};

/// The key of a credential in the Secret.
fn slot(binding: &Binding) -> String {
    let connection = binding.connection.to_string();
    let parts = [&connection, &binding.endpoint].into_iter().chain(&binding.organisation);
    letters(&parts.map(String::as_str).collect::<Vec<_>>(), 16)
}

impl Ledger {
    pub(super) async fn save_credential(&self, debt: &StoredDebt) -> Result<(), Failure> {
        let (context, binding, kind, key) = (&self.context, debt.binding(), KindId::secret(), self.store.key());
        let may_vanish = matches!(binding.connection, ConnectionRef::Namespaced(_))
            || debt.unasked == Some(Unasked::ConnectionChanged);
        let registered = context.registry.kinds().iter().find(|known| known.kind.id.full_name() == debt.kind);
        let Some(known) = registered.filter(|_| may_vanish) else { return Ok(()) };
        let mut remembered = context.connections.remembered(&known.backend, &binding.connection, &binding.endpoint);
        // One whose organisation is not known yet may be another's.
        remembered.sort_by_key(|remote| remote.organisation().is_none());
        let Some(remote) = remembered.iter().find(|remote| binding.is_behind(remote)) else { return Ok(()) };

        let mut secret = context.cluster.get(&kind, &key).await?.unwrap_or_else(|| self.store.blank(&kind));
        let encoded = STANDARD.encode(json!(remote.access()).to_string());
        if secret.data[slot(&binding)] != encoded {
            secret.data[slot(&binding)] = encoded.into();
            let raced = || {
                Failure::recoverable(reason::KUBERNETES_ERROR, format!("the Secret {key} changed while it was written"))
            };
            context.cluster.put(&kind, &secret).await?.ok_or_else(raced)?;
        }
        Ok(())
    }

    /// Removes the credentials that no debt needs.
    pub async fn prune_credentials(&self) -> Result<(), Failure> {
        let _no_saving = self.saving.lock().await;
        let (cluster, kind) = (&self.context.cluster, KindId::secret());
        let Some(mut secret) = cluster.get(&kind, &self.store.key()).await? else { return Ok(()) };
        let needed: Vec<_> = self.debts().iter().map(|debt| slot(&debt.binding())).collect();
        if let Some(held) = secret.data.as_object_mut().filter(|held| held.keys().any(|key| !needed.contains(key))) {
            held.retain(|key, _| needed.contains(key));
            cluster.put(&kind, &secret).await?;
        }
        Ok(())
    }

    /// The credential that was saved for the place of `binding`.
    pub async fn saved_credential(&self, backend: &Backend, binding: &Binding) -> Option<Arc<Remote>> {
        let kind = KindId::secret();
        let secret = self.context.cluster.get(&kind, &self.store.key()).await.ok()??;
        let access = serde_json::from_slice(&data(&kind, &secret, &slot(binding))?).ok()?;
        self.context.connections.connect(backend, &binding.connection, access).ok()
    }
}
