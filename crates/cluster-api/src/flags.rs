//! The controller's command-line flags.

use std::{collections::BTreeSet, time::Duration};

use clap::{ArgAction, ValueEnum};
use kube::core::Selector;
use serde_json::{Map, Value, json};

use crate::{names, selector};

/// A new cluster bears these taints until its CNI and cloud controller run, and it is the agent
/// that installs those.
const DEFAULT_TOLERATIONS: &str = "node.kubernetes.io/not-ready:NoSchedule,\
    node.cluster.x-k8s.io/uninitialized:NoSchedule,\
    node.cloudprovider.kubernetes.io/uninitialized:NoSchedule";

/// Who registers clusters with Rancher Fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Leave Cluster API and Rancher Fleet alone
    Off,
    /// Rancher imports the clusters; Bowline labels them
    Rancher,
    /// There is no Rancher; Bowline registers and labels the clusters
    Standalone,
}

/// Settings of the Cluster API to Rancher Fleet controller.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "cluster-api")]
#[command(next_help_heading = "Cluster API to Rancher Fleet")]
pub struct Flags {
    /// Tie Cluster API clusters to Rancher Fleet [default: off]
    #[arg(long, value_enum, value_name = "MODE")]
    pub capi_fleet: Option<Mode>,

    /// Rancher Turtles' feature gates: fleet-integration=true means --capi-fleet=rancher and
    /// --capi-template-values, and the others are ignored
    #[arg(long, value_name = "GATE=BOOL", value_delimiter = ',', value_parser = gate)]
    pub feature_gates: Vec<(String, bool)>,

    /// Act only for Cluster API clusters with these labels; the others keep what they have
    #[arg(long, value_name = "SELECTOR", value_parser = selector::parse)]
    pub capi_cluster_selector: Option<Selector>,

    /// Make BundleNamespaceMappings only in these namespaces [default: all]
    #[arg(long, value_name = "NAMESPACES", value_delimiter = ',', value_parser = namespace)]
    pub capi_class_namespaces: Vec<String>,

    /// Keep a ClusterGroup for each ClusterClass in use
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    pub capi_cluster_groups: bool,

    /// Offer each Cluster API cluster to bundles as .ClusterValues.Cluster
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    pub capi_template_values: bool,

    /// Also write the class labels of cluster-api-addon-provider-fleet
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    pub capi_legacy_labels: bool,

    /// How long a mapping or a group must go unused before it is deleted
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = duration)]
    pub capi_mapping_grace: Duration,

    /// Standalone: the namespace of Rancher Fleet's agent in each cluster
    #[arg(long, value_name = "NAMESPACE", value_parser = namespace)]
    pub capi_agent_namespace: Option<String>,

    /// Standalone: a variable for the agent; repeat the flag for more (a value may hold commas)
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub capi_agent_env: Vec<Value>,

    /// Standalone: run the agent on the host's network, so that it can install the CNI
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    pub capi_agent_host_network: bool,

    /// Standalone: the taints that the agent tolerates, each KEY[=VALUE][:EFFECT]; empty for none
    #[arg(long, value_name = "TAINTS", default_value = DEFAULT_TOLERATIONS, value_parser = tolerations)]
    pub capi_agent_tolerations: Value,
}

impl Flags {
    /// The mode in force: `--capi-fleet` if given, else what the feature gate says.
    pub fn mode(&self) -> Mode {
        self.capi_fleet.unwrap_or(if self.has_turtles_gate() { Mode::Rancher } else { Mode::Off })
    }

    fn has_turtles_gate(&self) -> bool {
        self.feature_gates.iter().rfind(|(name, _)| name == "fleet-integration").is_some_and(|(_, on)| *on)
    }
}

/// The flags, in the form that the planner reads.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub standalone: bool,
    pub selector: Selector,
    /// The namespaces whose Cluster API clusters are served; empty means all.
    pub namespaces: Vec<String>,
    /// Where mappings may be made; empty means anywhere.
    pub class_namespaces: BTreeSet<String>,
    pub groups: bool,
    pub template_values: bool,
    pub legacy_labels: bool,
    pub grace: Duration,
    /// The agent's settings, as fields of a Rancher Fleet Cluster's `spec`.
    pub agent: Map<String, Value>,
}

impl From<&Flags> for Settings {
    fn from(flags: &Flags) -> Self {
        let agent = [
            ("agentNamespace", json!(flags.capi_agent_namespace.as_ref().filter(|name| !name.is_empty()))),
            ("agentEnvVars", json!(flags.capi_agent_env)),
            ("agentTolerations", flags.capi_agent_tolerations.clone()),
            ("hostNetwork", json!(flags.capi_agent_host_network.then_some(true))),
        ];
        Self {
            standalone: flags.mode() == Mode::Standalone,
            selector: flags.capi_cluster_selector.clone().unwrap_or_default(),
            namespaces: Vec::new(),
            class_namespaces: flags.capi_class_namespaces.iter().filter(|name| !name.is_empty()).cloned().collect(),
            groups: flags.capi_cluster_groups,
            // Turtles always writes them, and one cluster without them fails a bundle for all clusters.
            template_values: flags.capi_template_values || flags.has_turtles_gate(),
            legacy_labels: flags.capi_legacy_labels,
            grace: flags.capi_mapping_grace,
            agent: agent
                .into_iter()
                .filter(|(_, value)| !value.is_null() && *value != json!([]))
                .map(|(field, value)| (field.to_owned(), value))
                .collect(),
        }
    }
}

fn gate(text: &str) -> Result<(String, bool), String> {
    let (name, on) = text.split_once('=').ok_or("write GATE=true or GATE=false")?;
    // The spellings of Go's `strconv.ParseBool`, which is what Turtles accepts.
    match on.trim().to_ascii_lowercase().as_str() {
        "true" | "t" | "1" => Ok((name.trim().into(), true)),
        "false" | "f" | "0" => Ok((name.trim().into(), false)),
        _ => Err(format!("{on:?} is neither true nor false")),
    }
}

fn namespace(text: &str) -> Result<String, String> {
    let name = text.trim();
    if name.is_empty() || names::is_namespace(name) {
        return Ok(name.into());
    }
    Err("a namespace has at most 63 lower-case letters, digits and hyphens".into())
}

fn duration(text: &str) -> Result<Duration, String> {
    match text.parse::<kube::core::Duration>() {
        Ok(duration) if !duration.is_negative() => Ok(duration.into()),
        _ => Err("write a duration such as 60s or 5m".into()),
    }
}

fn variable(text: &str) -> Result<Value, String> {
    match text.split_once('=') {
        // Rancher Fleet drops an empty `value` when it rewrites the cluster.
        Some((name, "")) if !name.is_empty() => Ok(json!({"name": name})),
        Some((name, value)) if !name.is_empty() => Ok(json!({"name": name, "value": value})),
        _ => Err("write NAME=VALUE".into()),
    }
}

fn tolerations(text: &str) -> Result<Value, String> {
    text.split(',').map(str::trim).filter(|taint| !taint.is_empty()).map(toleration).collect()
}

fn toleration(text: &str) -> Result<Value, String> {
    let (taint, effect) = text.split_once(':').unwrap_or((text, ""));
    let (key, value) = taint.split_once('=').unwrap_or((taint, ""));
    if !names::is_label_key(key) || !names::is_label_value(value) {
        return Err(format!("{text:?} is not a taint; write KEY[=VALUE][:EFFECT]"));
    }
    if !["", "NoSchedule", "PreferNoSchedule", "NoExecute"].contains(&effect) {
        return Err(format!("{effect:?} is not an effect; write NoSchedule, PreferNoSchedule or NoExecute"));
    }
    let operator = if value.is_empty() { "Exists" } else { "Equal" };
    let fields = [("key", key), ("operator", operator), ("value", value), ("effect", effect)];
    Ok(fields.into_iter().filter(|(_, text)| !text.is_empty()).collect())
}

#[cfg(test)]
pub(crate) mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        flags: Flags,
    }

    pub fn parse(args: &str) -> Result<Flags, clap::Error> {
        Command::try_parse_from(["bowline"].into_iter().chain(args.split_whitespace())).map(|command| command.flags)
    }

    #[test]
    fn the_turtles_gate_means_rancher_unless_the_flag_says_otherwise() {
        for (args, mode) in [
            ("", Mode::Off),
            ("--feature-gates=fleet-integration=true", Mode::Rancher),
            ("--feature-gates=agent-tls-mode=true,fleet-integration=True", Mode::Rancher),
            ("--feature-gates=fleet-integration=false,no-cert-manager=true", Mode::Off),
            ("--feature-gates=fleet-integration=true --capi-fleet=off", Mode::Off),
            ("--capi-fleet standalone", Mode::Standalone),
        ] {
            assert_eq!(parse(args).unwrap().mode(), mode, "{args}");
        }
    }

    #[test]
    fn the_turtles_gate_brings_template_values() {
        for (args, offered) in [
            ("--feature-gates=fleet-integration=true", true),
            // As the chart passes it.
            ("--capi-template-values=false --feature-gates=fleet-integration=true", true),
            ("--capi-fleet=rancher --feature-gates=fleet-integration=false", false),
            ("--capi-fleet=rancher", false),
        ] {
            assert_eq!(Settings::from(&parse(args).unwrap()).template_values, offered, "{args}");
        }
    }

    #[test]
    fn agent_flags_become_fields_of_the_spec() {
        let flags = parse(
            "--capi-agent-namespace=agents --capi-agent-host-network --capi-agent-env=NO_PROXY=a,b=c \
             --capi-agent-tolerations=role=infra:NoExecute,spot",
        );
        assert_eq!(
            Value::Object(Settings::from(&flags.unwrap()).agent),
            json!({
                "agentNamespace": "agents",
                "hostNetwork": true,
                "agentEnvVars": [{"name": "NO_PROXY", "value": "a,b=c"}],
                "agentTolerations": [
                    {"key": "role", "operator": "Equal", "value": "infra", "effect": "NoExecute"},
                    {"key": "spot", "operator": "Exists"},
                ],
            })
        );
        assert!(Settings::from(&parse("--capi-agent-tolerations=").unwrap()).agent.is_empty());
    }

    #[test]
    fn bad_values_are_refused_at_start() {
        for args in [
            "--feature-gates=fleet-integration",
            "--capi-class-namespaces=a,B",
            "--capi-mapping-grace=-1s",
            "--capi-agent-env=PROXY",
            "--capi-agent-tolerations=spot:Never",
            "--capi-cluster-selector=a=b=c",
        ] {
            assert!(parse(args).is_err(), "{args}");
        }
    }
}
