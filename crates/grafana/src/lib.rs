//! Grafana alert rules, dashboards, SLOs and notification settings.
//!
//! Each kind has a folder with its `spec`, its pure `render`ing, and the `adapter` that speaks
//! to the server through [`Client`]. The kinds share folders, placeholders and the marks that
//! the replaced operator also set.

mod alerts;
mod client;
pub mod dashboard;
mod datasources;
mod folder;
mod ids;
mod json;
mod locks;
mod marks;
mod names;
mod notes;
mod notify;
mod prometheus;
mod release;
mod rewrites;
pub mod rule;
mod schema;
mod scope;
mod server;
mod sidecar;
pub mod slo;
mod sources;
#[cfg(test)]
mod testing;
mod text;
mod tooling;

use bowline_engine::connection::{ConnectionKinds, DefaultAuth, DefaultConnection, Variable};
use bowline_engine::http::Policy;
use bowline_engine::{Backend, KindId};
use bowline_prometheus::duration;

pub use bowline_prometheus::{promql, promql_parser};
pub use client::Client;
pub use folder::FolderPath;
pub use release::Release;
pub use server::Server;
pub use tooling::PLUGIN;

/// The backend's name in `--backends` and in a Connection's `type`.
pub const NAME: &str = "grafana";
/// The API group of its kinds.
pub const GROUP: &str = "monitoring.grafana-operator.io";

/// The backend's flags.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "grafana")]
#[command(next_help_heading = "Grafana")]
pub struct Flags {
    /// A Secret with GRAFANA_CLOUD_URL and GRAFANA_CLOUD_API_KEY, in place of those variables:
    /// a name in the operator's namespace, or namespace/name
    #[arg(long, value_name = "SECRET")]
    pub grafana_secret: Option<String>,

    /// The label that carries the cluster id on alert rules and SLOs
    #[arg(long, value_name = "LABEL", default_value = marks::DEFAULT_CLUSTER_LABEL, value_parser = marks::parse_cluster_label)]
    pub grafana_cluster_label: String,
}

impl Default for Flags {
    fn default() -> Self {
        Self { grafana_secret: None, grafana_cluster_label: marks::DEFAULT_CLUSTER_LABEL.to_owned() }
    }
}

/// The flags that decide what resources mean, beside those in [`Flags`].
#[derive(Clone, Debug, clap::Args)]
#[group(id = "grafana-content")]
#[command(next_help_heading = "Grafana")]
struct ContentFlags {
    /// The scope of alert rules and SLOs that state none, such as 'cluster=${bowline.cluster}' [default: none]
    #[arg(long, value_name = "LABEL=VALUE,...", default_value = "", hide_default_value = true, value_parser = scope::Scope::parse)]
    grafana_default_scope: scope::Scope,

    /// Where dashboards with grafanaCom are downloaded from
    #[arg(long, value_name = "URL", default_value = dashboard::GRAFANA_COM, value_parser = dashboard::parse_site)]
    grafana_com_url: String,
}

/// All that Grafana registers, with no default scope.
pub fn backend(flags: &Flags) -> Backend {
    let grafana_com_url = dashboard::GRAFANA_COM.to_owned();
    backend_with(flags, ContentFlags { grafana_default_scope: scope::Scope::default(), grafana_com_url })
}

fn backend_with(flags: &Flags, content: ContentFlags) -> Backend {
    let scope = content.grafana_default_scope;
    let variable = |name| Variable { name, secret_key: None };
    let label = marks::ClusterLabel(flags.grafana_cluster_label.clone());
    let scope_setting = if scope.is_empty() { String::new() } else { scope.to_json().to_string() };
    let mut backend = Backend {
        kinds: vec![
            rule::kind(label.clone(), scope.clone()).with_tooling(&tooling::Rules),
            dashboard::kind(content.grafana_com_url).with_tooling(&tooling::Dashboards),
            slo::kind(label.clone(), scope.clone()).with_tooling(&tooling::Slos),
        ],
        connections: Some(ConnectionKinds::bowline()),
        default_connection: Some(DefaultConnection {
            endpoint: variable("GRAFANA_CLOUD_URL"),
            auth: DefaultAuth::Bearer(variable("GRAFANA_CLOUD_API_KEY")),
            secret_flag: "--grafana-secret",
            secret: flags.grafana_secret.clone(),
        }),
        http: Policy { strip_suffixes: &["/api"], ..Policy::default() },
        render_settings: flags.grafana_cluster_label.clone() + &scope_setting,
        ..Backend::new(NAME)
    };
    notify::register(&mut backend, &label);
    slo::register_burn_routes(&mut backend);
    sources::register(&mut backend, scope);
    backend
}

/// A spec made from one of Grafana's own formats.
#[derive(Clone, Debug, PartialEq)]
pub struct Converted {
    /// What Grafana calls the object.
    pub title: String,
    /// The spec, without what equals a default.
    pub spec: serde_json::Value,
    /// What could not be carried over, and what to check.
    pub notes: Vec<String>,
}

impl From<Converted> for bowline_engine::adapter::Imported {
    fn from(converted: Converted) -> Self {
        let adopt = (bowline_engine::adapter::ADOPT.to_owned(), "true".to_owned());
        Self { spec: converted.spec, annotations: [adopt].into(), warnings: converted.notes }
    }
}

fn kind_id(kind: &str, plural: &str) -> KindId {
    KindId::new(GROUP, "v1alpha1", kind, plural, true)
}
