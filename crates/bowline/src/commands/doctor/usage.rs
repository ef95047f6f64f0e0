//! Tells a backend that nobody has set up from one that is set up wrongly.

use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::Crd;
use bowline_engine::{Backend, Failure, Key, KindId};

use crate::commands::link::Link;

#[derive(Debug, PartialEq, Eq)]
pub enum Usage {
    /// It has a connection or a resource, or that could not be ruled out.
    Used,
    /// It has neither.
    Unused,
    /// It has neither, but the operator names a Secret for it, as `deploy/install.yaml` always does.
    AwaitsSecret(Key),
}

impl Usage {
    pub async fn of(link: &Link, backend: &Backend, connections: &[ConnectionRef]) -> Self {
        let unused = match connections {
            [] => Some(Self::Unused),
            [ConnectionRef::Default] => missing_secret(link, backend).await.map(Self::AwaitsSecret),
            _ => None,
        };
        match unused {
            Some(unused) if matches!(has_resources(link, backend).await, Ok(false)) => unused,
            _ => Self::Used,
        }
    }
}

/// The Secret of the default connection, if the API server says that it does not exist.
async fn missing_secret(link: &Link, backend: &Backend) -> Option<Key> {
    let secret = backend.default_connection.as_ref()?.secret_key(&link.context.settings.operator_namespace)?;
    matches!(link.cluster()?.get(&KindId::secret(), &secret).await, Ok(None)).then_some(secret)
}

async fn has_resources(link: &Link, backend: &Backend) -> Result<bool, Failure> {
    let Some(cluster) = link.cluster() else { return Ok(false) };
    for kind in backend.kinds.iter().filter(|kind| kind.enabled) {
        if matches!(cluster.crd(&kind.id).await?, Crd::Installed(_)) && cluster.has_any(&kind.id).await? {
            return Ok(true);
        }
    }
    Ok(false)
}
