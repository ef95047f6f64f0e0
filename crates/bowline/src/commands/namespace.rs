//! The flags of a command that works in one namespace, with the user's own rights.

use anyhow::Result;

use crate::flags::KubeFlags;

#[derive(clap::Args)]
#[group(skip)]
pub struct Namespace {
    /// The namespace [default: the kubeconfig's]
    #[arg(short, long, value_parser = super::parse_namespace)]
    namespace: Option<String>,
    #[command(flatten)]
    kube: KubeFlags,
}

impl Namespace {
    pub async fn connect(self) -> Result<(kube::Client, String)> {
        let client = self.kube.client().await?;
        let namespace = self.namespace.unwrap_or_else(|| client.default_namespace().to_owned());
        Ok((client, namespace))
    }
}
