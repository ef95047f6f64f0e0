//! The one list of backends.

use bowline_engine::Registry;
use bowline_engine::tooling::Plugin;

/// The backends that `bowline` is built with. A new one needs only its entry here.
pub(crate) const BUILT_IN: &[&dyn Plugin] =
    &[bowline_grafana::PLUGIN, bowline_signoz::PLUGIN, bowline_fleet_management::PLUGIN, bowline_cluster_api::PLUGIN];

/// The names of the backends that [`BackendFlags`] has a field for.
pub const BACKENDS: [&str; 4] = ["grafana", "signoz", "fleet-management", "cluster-api"];

/// Which backends to use, and each one's own flags.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Backends")]
pub struct BackendFlags {
    /// Use only these backends; else each one whose CRDs are installed
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = BACKENDS)]
    pub backends: Vec<String>,
    /// Grafana's flags.
    #[command(flatten)]
    pub grafana: bowline_grafana::Flags,
    /// SigNoz's flags.
    #[command(flatten)]
    pub signoz: bowline_signoz::Flags,
    /// Grafana Fleet Management's flags.
    #[command(flatten)]
    pub fleet_management: bowline_fleet_management::Flags,
    /// The flags of the link between Cluster API and Rancher Fleet.
    #[command(flatten)]
    pub cluster_api: bowline_cluster_api::Flags,
}

impl BackendFlags {
    /// These flags as they are with none given, whatever the environment says, for commands
    /// that need only the kinds. No `backends` means all.
    pub fn defaults(backends: &[String]) -> Result<Self, clap::Error> {
        use clap::{Args, FromArgMatches};
        let matches = Self::augment_args(clap::Command::new("bowline")).try_get_matches_from(["bowline"])?;
        Ok(Self { backends: backends.to_vec(), ..Self::from_arg_matches(&matches)? })
    }

    /// The selected backends.
    pub fn registry(&self) -> Registry {
        let backends = vec![
            bowline_grafana::backend(&self.grafana),
            bowline_signoz::backend(&self.signoz),
            bowline_fleet_management::backend(&self.fleet_management),
            bowline_cluster_api::backend(&self.cluster_api),
        ];
        select(&Registry::new(backends), &self.backends)
    }

    /// Whether a flag asks for a check that only the webhook can make.
    pub(crate) fn need_the_webhook(&self) -> bool {
        self.fleet_management.enforces_tenant_policies()
    }
}

/// The backends with these names. No names means all.
pub(crate) fn select(registry: &Registry, names: &[String]) -> Registry {
    registry.only(|backend| names.is_empty() || names.iter().any(|name| name == backend.name))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    use regex::Regex;

    use super::*;

    fn files(folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
    }

    /// The other two hold the examples in the help, and how replaced operators spelt their flags.
    #[test]
    fn only_three_files_name_a_backend() {
        let names = BUILT_IN.iter().map(|plugin| plugin.name().replace('-', "[-_ ]?"));
        let named = Regex::new(&format!("(?i)fleet|{}", names.collect::<Vec<_>>().join("|"))).unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut naming = files(&source);
        naming.retain(|path| named.is_match(&fs::read_to_string(path).unwrap()));
        naming.sort();
        let allowed = ["arguments.rs", "help.rs", "registry.rs"].map(|file| source.join(file));
        assert_eq!(naming, allowed, "ask the backend through bowline_engine::tooling");
    }

    /// Comments and tests may. A kind whose name is one word, such as Rule, cannot be told from our types.
    #[test]
    fn only_the_help_names_a_kind() {
        let registry = BackendFlags::defaults(&[]).unwrap().registry();
        let kinds = registry.backends().iter().flat_map(|backend| &backend.kinds).map(|kind| kind.id.name());
        // Kubernetes has a ServiceAccount too.
        let kinds = kinds.filter(|name| name.matches(char::is_uppercase).count() > 1 && *name != "ServiceAccount");
        let names = Vec::from_iter(kinds.chain(["PrometheusRule", "gzipJson"]));
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for path in files(&source).into_iter().filter(|path| *path != source.join("help.rs")) {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| *line != "mod tests {");
            let mut code = code.filter(|line| !line.trim_start().starts_with("//"));
            let naming = code.find(|line| names.iter().any(|name| line.contains(name)));
            assert_eq!(naming, None, "{}: ask the kind through bowline_engine::tooling", path.display());
        }
    }

    #[test]
    fn this_file_hands_on_no_item_of_a_backend() {
        let handed_on = Regex::new(r"(?m)^pub\S* (use|(const|static|type) .*=) bowline_").unwrap();
        assert_eq!(handed_on.find(include_str!("registry.rs")), None, "let the backend register it");
    }
}
