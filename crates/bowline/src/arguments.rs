//! Environment variables for flags, and the ways of writing flags that replaced operators took.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;

const RUN: &str = "run";
/// The program that the replaced operators' Deployments start. The image links it to ours.
const MANAGER: &str = "manager";

/// The variables that stand in for a flag, strongest first.
pub fn variables(flag: &str) -> Vec<String> {
    let name = flag.to_uppercase().replace('-', "_");
    let mut names = vec![format!("BOWLINE_{name}"), format!("SIGNOZ_OPERATOR_{name}")];
    names.extend((flag == "cluster-id").then(|| "CLUSTER_ID".to_owned()));
    names
}

/// Binds each flag of `run` to its variables, in every command that shares the flag. Flags that
/// confirm something, such as `sweep --yes`, thereby have none. An empty variable counts as unset.
pub fn with_environment(command: Command) -> Command {
    let run = command.find_subcommand(RUN).into_iter().flat_map(Command::get_arguments);
    let shared: Vec<String> = run.filter_map(|arg| arg.get_long().map(str::to_owned)).collect();
    bind(command, &shared)
}

fn bind(command: Command, shared: &[String]) -> Command {
    command.mut_subcommands(|subcommand| bind(subcommand, shared)).mut_args(|arg| {
        let Some(flag) = arg.get_long().filter(|flag| shared.iter().any(|shared| shared == flag)) else { return arg };
        let names = variables(flag);
        let set = names.iter().find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
        match set.or(names.first().filter(|name| std::env::var_os(name).is_none())) {
            Some(name) => arg.env(name.clone()).hide_env_values(true),
            None => arg,
        }
    })
}

/// Lets a replaced operator's Deployment change nothing but its image: flags with no command
/// mean `run`, as does `manager` alone, and there, as in Go, a long flag may have one dash.
pub fn normalise(command: &Command, args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut args: Vec<OsString> = args.into_iter().collect();
    // As grafana-cloud-operator spelt it.
    if args.get(1).is_some_and(|first| first == "--generate-alert" || first == "-generate-alert") {
        args.splice(1..2, ["generate", "alert"].map(OsString::from));
    }
    let run_flag = |arg: &OsString| {
        let name = arg.to_str()?.strip_prefix('-')?.trim_start_matches('-').split('=').next()?;
        command.find_subcommand(RUN)?.get_arguments().find(|known| known.get_long() == Some(name)).map(drop)
    };
    let is_bare_manager = matches!(&args[..], [program] if Path::new(program).ends_with(MANAGER));
    if is_bare_manager || args.get(1).and_then(run_flag).is_some() {
        args.insert(1, RUN.into());
    }
    if args.get(1).is_some_and(|first| first == RUN) {
        for arg in args.iter_mut().filter(|arg| run_flag(arg).is_some() && !arg.to_string_lossy().starts_with("--")) {
            *arg = format!("-{}", arg.to_string_lossy()).into();
        }
    }
    args
}

#[cfg(test)]
mod tests {
    use clap::Arg;

    use super::*;

    fn normalised(line: &str) -> String {
        let command =
            Command::new("bowline").subcommand(Command::new(RUN).arg(Arg::new("leader-elect").long("leader-elect")));
        let args = normalise(&command, line.split(' ').map(OsString::from));
        args.iter().map(|arg| arg.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_replaced_operators_arguments_mean_run() {
        assert_eq!(normalised("bowline --leader-elect"), "bowline run --leader-elect");
        assert_eq!(normalised("bowline -leader-elect=false"), "bowline run --leader-elect=false");
        assert_eq!(normalised("/manager"), "/manager run");
        for untouched in [
            "/manager --version",
            "/manager status",
            "/my-manager",
            "bowline --help",
            "bowline run -h",
            "bowline validate -leader-elect",
            "bowline",
        ] {
            assert_eq!(normalised(untouched), untouched);
        }
    }

    #[test]
    fn our_variable_beats_a_replaced_operators() {
        assert_eq!(variables("cluster-id"), ["BOWLINE_CLUSTER_ID", "SIGNOZ_OPERATOR_CLUSTER_ID", "CLUSTER_ID"]);
    }
}
