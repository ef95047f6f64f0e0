//! How a kind tells `bowline audit` what its alerts select. The command judges them.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use bowline_prometheus::selectors::Needs;
use serde_json::Value;

use crate::Failure;
use crate::kind::adapter::Call;

/// How `audit` treats a kind's objects. It says of each whose it is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Audit {
    /// They are only listed, under this noun.
    Listed(&'static str),
    /// They are alerts. The function says what one selects, from the body that the adapter reads,
    /// and that is compared with what runs in the cluster.
    Alert(fn(&Value) -> Needs),
    /// They are alerts whose datasources can be asked for series too.
    AlertWithDatasources(&'static dyn Datasources),
    /// As [`Audit::Alert`], for dashboards.
    Dashboard(fn(&Value) -> Needs),
    /// As [`Audit::AlertWithDatasources`], for dashboards. Their queries fail one by one.
    DashboardWithDatasources(&'static dyn Datasources),
}

impl Audit {
    /// What the report calls one.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Listed(noun) => noun,
            Self::Alert(_) | Self::AlertWithDatasources(_) => "alert",
            Self::Dashboard(_) | Self::DashboardWithDatasources(_) => "dashboard",
        }
    }

    /// Whether they are alerts, which `bowline retire` takes.
    pub fn is_alert(self) -> bool {
        matches!(self, Self::Alert(_) | Self::AlertWithDatasources(_))
    }
}

/// The kind of datasource that can be asked for series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    /// It takes PromQL's selectors.
    Prometheus,
    /// It takes LogQL's stream selectors.
    Loki,
}

/// One query of an alert.
#[derive(Clone, Debug)]
pub enum Query {
    /// Its datasource can be asked.
    Selects {
        /// The datasource's id.
        datasource: String,
        /// The datasource's kind.
        store: Store,
        /// What the query selects.
        needs: Needs,
    },
    /// The server itself says that there is no datasource with this id.
    DatasourceGone(String),
    /// Nothing is known of it, for this reason.
    Unknown(String),
}

/// Reads alerts, and reaches their datasources through the backend.
#[async_trait]
pub trait Datasources: Send + Sync {
    /// The queries of the alerts with these ids, by id. An alert that is gone is left out.
    async fn queries(&self, call: &Call, ids: &BTreeSet<&str>) -> Result<HashMap<String, Vec<Query>>, Failure>;

    /// Whether `selector` had series within `lookback`. People delete what has none, so an
    /// incomplete answer is a failure.
    async fn has_series(
        &self,
        call: &Call,
        datasource: &str,
        store: Store,
        selector: &str,
        lookback: Duration,
    ) -> Result<bool, Failure>;
}
