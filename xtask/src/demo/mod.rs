//! A service's life, told on a local control plane.

mod cluster_api;
mod fleet_management;
mod grafana;
mod signoz;
mod stage;

/// Shows Bowline at work on a local control plane.
#[derive(clap::Args)]
pub struct Args {
    /// The backend to show
    #[arg(value_enum, default_value = "grafana")]
    backend: Backend,
    /// Leave everything running afterwards, and print the KUBECONFIG
    #[arg(long)]
    pub keep: bool,
    /// Use the backend named in the environment in place of a stand-in
    #[arg(long)]
    pub live: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    Grafana,
    Signoz,
    FleetManagement,
    ClusterApi,
}

/// Runs the demo.
pub async fn run(args: Args) -> anyhow::Result<()> {
    match args.backend {
        Backend::Grafana => grafana::run(&args).await,
        Backend::Signoz => signoz::run(&args).await,
        Backend::FleetManagement => fleet_management::run(&args).await,
        Backend::ClusterApi => cluster_api::run(&args).await,
    }
}
