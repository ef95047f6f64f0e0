//! The examples in each command's help, and which of the operator's flags it shows.

use clap::{Args, Command};

use crate::flags::OperatorFlags;
use crate::plugins::Plugins;

pub const MAIN: &str = "\
Examples:
  bowline generate alert                  write a first alert
  bowline validate deploy/                check manifests, offline
  bowline diff deploy/                    see what they would change
  bowline audit --html audit.html         find alerts that watch nothing";

pub const GENERATE: &str = "\
Whatever is needed and not given is asked for on a terminal.

Examples:
  bowline generate alert
  bowline generate alert high-error-rate --folder payments \\
      --query 'sum(rate(http_errors_total[5m]))' --threshold '> 5' --contact-point oncall
  bowline generate dashboard overview --from-file overview.json --folder payments
  bowline generate slo api --good 'requests_total{code!~\"5..\"}' --total requests_total
  bowline generate pipeline node-metrics --from-file node.alloy --matcher env=prod -f -";

pub const VALIDATE: &str = "\
Exits with 1 if there is an error. Other kinds are passed over.

Examples:
  bowline validate deploy/
  helm template ./chart | bowline validate -
  bowline validate -o json alerts.yaml";

pub const TEST: &str = "\
A test file is in promtool's format. Its rule_files may name manifests, PrometheusRules with their
sources, or plain rule files. It needs promtool on PATH. Exits with 1 if a test fails.

Examples:
  bowline test tests/
  bowline test --cluster-id prod -n payments high-error-rate-test.yaml";

pub const BACKTEST: &str = "\
Writes nothing to a backend. Exits with 1 if a rule could not be replayed.

Examples:
  bowline backtest deploy/ --since 7d
  bowline backtest --no-cluster high-error-rate.yaml --since 30d --html backtest.html";

pub const NOTHING_TO_REPLAY: &str = "There is no alert rule to replay here. A PrometheusRule needs its source.\n";

pub const SCHEMAS: &str = "\
Examples:
  bowline schemas --output-dir schemas
  kubeconform -schema-location default \\
      -schema-location 'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json' deploy/";

pub const DIFF: &str = "\
Writes nothing. Exits with 0 if nothing would change, 1 if something would, and 2 on an error.

Examples:
  bowline diff -n payments deploy/
  kustomize build overlays/prod | bowline diff -
  bowline diff --base ../main/deploy/ --backtest -o markdown deploy/
  bowline diff --no-cluster --cluster-id prod -n payments deploy/";

pub const IMPORT: &str = "\
Writes nothing to a backend. What cannot be carried over is named on stderr.

Examples:
  bowline import grafana --folder payments -n payments --output-dir deploy/
  bowline import signoz --kind rule,dashboard --title '^checkout' -n shop
  bowline import fleet-management --orphan
  bowline import grafana --managed -n payments --id errors
  kubectl get prometheusrules -o yaml | bowline import file - --folder migrated";

pub const IMPORT_FILE: &str = "Dashboard JSON, Grafana's alert exports, and PrometheusRule resources or rule files";

pub const IMPORT_LOG: &str = "What the operator deleted or overwrote, from the copies in its log";

pub const IMPORT_LOG_EXAMPLES: &str = "\
Needs no cluster and no backend. Takes the latest copy of each object that passes the filters.

Examples:
  kubectl -n bowline-system logs -l app.kubernetes.io/name=bowline --tail=-1 | bowline import log - --since 2h
  bowline import log bowline.log --only deleted --from-namespace payments --output-dir restored/";

pub const IMPORT_FOLDER: &str = "Only objects in this Grafana folder or below it";

pub const AUDIT: &str = "\
Writes nothing to a backend. Exits with 1 only if a part could not be audited.

Examples:
  bowline audit --html audit.html
  bowline audit --also-context staging --lookback 30d
  bowline audit -o json | jq -r '.items[] | select(.verdict == \"likelyDead\") | .url'";

pub const RETIRE: &str = "\
Refuses what a cluster or a provisioner holds. Exits with 1 if something fails, or if an alert whose id you
gave is not retired.

Examples:
  bowline audit -o json > audit.json
  bowline retire audit.json                    show the plan
  bowline retire audit.json --yes              pause the likely dead alerts that nobody manages
  bowline retire cpu-high --delete --yes       delete one alert
  kubectl apply -f retired-*.yaml              bring it back";

pub const STATUS: &str = "\
Examples:
  bowline status -n payments
  bowline status -A --failed
  bowline status -A -o json";

pub const SYNC: &str = "\
Exits with 1 unless that reconcile leaves the resource in sync.

Example:
  bowline sync grafanaalertrule/high-error-rate -n payments";

pub const SYNC_RESOURCE: &str = "write KIND/NAME, as in grafanaalertrule/high-error-rate";

pub const DOCTOR: &str = "\
Exits with 1 if a check fails.

Examples:
  bowline doctor
  bowline doctor --backends grafana --write-test";

pub const CRDS: &str = "\
Example:
  bowline crds --backends grafana | kubectl apply --server-side -f -";

pub const RBAC: &str = "\
Example:
  bowline rbac --backends grafana --namespace bowline-system | kubectl apply -f -";

pub const COMPLETIONS: &str = "\
Examples:
  source <(bowline completions bash)
  bowline completions zsh > \"${fpath[1]}/_bowline\"
  bowline completions fish > ~/.config/fish/completions/bowline.fish";

/// The operator's flags that change what another command sees, besides those that the backends name.
/// It takes the others too, silently.
const SHOWN: [&str; 7] = [
    "kubeconfig",
    "context",
    "cluster-id",
    "previous-cluster-ids",
    "operator-namespace",
    "watch-namespaces",
    "backends",
];

/// The commands that reach nothing. They take the backends' flags, and list none.
const OFFLINE: [&str; 2] = ["validate", "test"];

/// The long names of the flags that describe an install.
pub fn operator_flags(plugins: &Plugins) -> Vec<String> {
    plugins
        .extend(OperatorFlags::augment_args(Command::new("run")))
        .get_arguments()
        .filter_map(|arg| arg.get_long().map(str::to_owned))
        .collect()
}

/// Hides the flags that only matter to a running operator from the commands that borrow them,
/// and gives a command without examples those of its parent.
pub fn focused(command: Command, plugins: &Plugins) -> Command {
    fn hide(command: Command, hidden: &[String]) -> Command {
        if matches!(command.get_name(), "run" | "rbac") {
            return command;
        }
        let examples = command.get_after_help().cloned();
        let inherit = |subcommand: Command| match &examples {
            Some(examples) if subcommand.get_after_help().is_none() => subcommand.after_help(examples.clone()),
            _ => subcommand,
        };
        command.mut_subcommands(|subcommand| hide(inherit(subcommand), hidden)).mut_args(|arg| {
            let is_hidden = arg.get_long().is_some_and(|long| hidden.iter().any(|flag| flag == long));
            if is_hidden { arg.hide(true) } else { arg }
        })
    }
    let mut hidden = operator_flags(plugins);
    let offline = Vec::from_iter(hidden.iter().filter(|flag| *flag != "cluster-id").cloned());
    let command = OFFLINE.iter().fold(command, |command, name| command.mut_subcommand(name, |it| hide(it, &offline)));
    let shown: Vec<_> = plugins.iter().flat_map(|plugin| plugin.shown_flags()).chain(&SHOWN).copied().collect();
    hidden.retain(|flag| !shown.contains(&flag.as_str()));
    hide(command, &hidden)
}
