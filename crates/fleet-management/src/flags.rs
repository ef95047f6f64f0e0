//! The backend's flags. All but `--fleet-management-secret` are fleet-management-operator's.

use clap::ArgAction::Set;

use crate::collectors;

/// Settings for Grafana Fleet Management.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "fleet-management")]
#[command(next_help_heading = "Grafana Fleet Management")]
pub struct Flags {
    /// A Secret with the keys base-url, username and password, in place of the
    /// FLEET_MANAGEMENT_* variables
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub(crate) fleet_management_secret: Option<String>,

    /// Calls a second to one stack; match the stack's rate limit
    #[arg(long, value_name = "RATE", default_value_t = 3.0, value_parser = rate)]
    pub(crate) fleet_api_rps: f64,

    /// The most calls that one stack takes at once after a quiet spell
    #[arg(long, value_name = "CALLS", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) fleet_api_burst: u32,

    /// Reconcile Pipelines
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) enable_pipeline_controller: bool,

    /// Whether a pipeline's name begins with its resource's namespace
    #[arg(long, value_name = "SCOPE", value_enum, default_value = "none")]
    pub(crate) pipeline_name_scope: NameScope,

    /// Reconcile PipelineDiscoveries
    #[arg(long, value_name = "BOOL", default_value_t = false, action = Set, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) enable_pipeline_discovery_controller: bool,

    /// PipelineDiscoveries that poll at once, per connection
    #[arg(long, value_name = "COUNT", default_value_t = 1)]
    pub(crate) controller_pipeline_discovery_max_concurrent: u16,

    /// Have the webhook hold writers to their TenantPolicies
    #[arg(long, value_name = "BOOL", default_value_t = false, action = Set, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) enable_tenant_policy_enforcement: bool,

    /// Have the webhook refuse a discovery whose author may not create its resources in
    /// targetNamespace
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) enforce_cross_namespace_discovery_authz: bool,

    #[command(flatten)]
    pub(crate) collectors: collectors::Flags,
}

impl Flags {
    /// Whether TenantPolicies are meant to hold, which takes the webhook.
    pub fn enforces_tenant_policies(&self) -> bool {
        self.enable_tenant_policy_enforcement
    }
}

/// What a pipeline's name begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum NameScope {
    /// Nothing: the name is used as it is
    None,
    /// The resource's namespace and a dot
    Namespace,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.001..=1e6).contains(rate));
    rate.ok_or("expected a number of calls a second from 0.001 to 1000000")
}
