//! A Pipeline's spec, and its enums as manifests and as the service spell them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PipelineSpec {
    pub contents: Contents,
    #[serde(default)]
    pub matchers: Vec<String>,
    pub enabled: Option<bool>,
    #[serde(default)]
    pub config_type: ConfigType,
    #[serde(default)]
    pub source: Source,
}

/// `spec.contents`, without the byte-order mark that a file saved on Windows may begin with.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(super) struct Contents(String);

impl From<String> for Contents {
    fn from(text: String) -> Self {
        Self(text.trim_start_matches('\u{feff}').to_owned())
    }
}

impl Contents {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The kind of collector that a pipeline configures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ConfigType {
    #[default]
    Alloy,
    OpenTelemetryCollector,
}

impl ConfigType {
    pub fn wire(self) -> &'static str {
        match self {
            Self::Alloy => "CONFIG_TYPE_ALLOY",
            Self::OpenTelemetryCollector => "CONFIG_TYPE_OTEL",
        }
    }

    /// `None` for a type that the service has gained since.
    pub fn from_wire(text: &str) -> Option<Self> {
        [Self::Alloy, Self::OpenTelemetryCollector].into_iter().find(|known| known.wire() == text)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Source {
    #[serde(rename = "type")]
    pub kind: SourceType,
    pub namespace: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum SourceType {
    #[default]
    #[serde(alias = "")]
    Unspecified,
    Git,
    Terraform,
    Grafana,
    Kubernetes,
}

impl SourceType {
    /// `None` for the types that the service does not have.
    pub fn wire(self) -> Option<&'static str> {
        match self {
            Self::Git => Some("SOURCE_TYPE_GIT"),
            Self::Terraform => Some("SOURCE_TYPE_TERRAFORM"),
            Self::Grafana => Some("SOURCE_TYPE_GRAFANA"),
            Self::Unspecified | Self::Kubernetes => None,
        }
    }

    pub fn from_wire(text: &str) -> Option<Self> {
        [Self::Git, Self::Terraform, Self::Grafana].into_iter().find(|known| known.wire() == Some(text))
    }
}
