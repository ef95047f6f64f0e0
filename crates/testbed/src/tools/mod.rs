//! Finding the programs that tests run, and fetching them on a machine that has none.
//!
//! The order is `KUBEBUILDER_ASSETS`, `PATH`, then what was fetched before. Fetching only unpacks
//! files into a folder: it needs no privileges and starts no service.

pub(crate) mod debian;
mod envtest;

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, bail, ensure};

use crate::repository;

const CONTROL_PLANE: [&str; 5] = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm"];
const CONTROL_PLANE_PACKAGES: [&str; 4] =
    ["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd", "kubernetes-helm"];

/// Programs with a folder of their own in `.tools/`, and their conda-forge packages. So adding
/// one, or a platform's lack of one, leaves the others in place.
const SINGLES: [(&str, &str); 3] =
    [("actionlint", "actionlint"), ("bwrap", "bubblewrap"), ("shellcheck", "shellcheck")];

/// Programs from Debian, each with the packages that may hold it. Later releases split `promtool`
/// off, and conda-forge's Prometheus is built without it.
const FROM_DEBIAN: [(&str, &[&str]); 4] = [
    ("prometheus", &["prometheus"]),
    ("promtool", &["prometheus", "promtool"]),
    ("prometheus-alertmanager", &["prometheus-alertmanager"]),
    ("amtool", &["prometheus-alertmanager"]),
];

/// Where a conda client, and where pixi, puts the programs of an environment.
const CONDA_BIN: &str = "bin";
const PIXI_BIN: &str = ".pixi/envs/default/bin";

fn home() -> PathBuf {
    repository::root().join(".tools")
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// A program that is on this machine already.
pub fn locate(name: &str) -> Option<PathBuf> {
    let assets = env::var_os("KUBEBUILDER_ASSETS").map(|folder| Path::new(&folder).join(name));
    let fetched = [("conda", CONDA_BIN), ("pixi", PIXI_BIN), ("envtest", ""), (name, CONDA_BIN), (name, PIXI_BIN)]
        .map(|(folder, bin)| home().join(folder).join(bin).join(name));
    let found = assets.into_iter().chain(on_path(name)).chain(fetched).find(|file| file.is_file())?;
    std::path::absolute(found).ok()
}

/// One of `etcd`, `kube-apiserver`, `kube-controller-manager`, `kubectl`, `helm`, `promtool`,
/// `prometheus`, `prometheus-alertmanager`, `amtool`, `bwrap`, `actionlint` and `shellcheck`.
/// The first call on a machine without it fetches it.
pub fn find(name: &str) -> anyhow::Result<PathBuf> {
    if let Some(found) = locate(name) {
        return Ok(found);
    }
    fs::create_dir_all(home())?;
    // Held until the return, against other threads and other test processes.
    let lock = File::create(home().join("lock"))?;
    lock.lock()?;
    if locate(name).is_none() {
        fetch(name).with_context(|| format!("{name} is not on PATH and could not be fetched; install it"))?;
    }
    locate(name)
        .with_context(|| format!("{name} is missing; put it on PATH, or install micromamba so that it can be fetched"))
}

/// Whether a program is here or can be fetched. An envtest release lacks Helm and the controller
/// manager.
pub fn is_available(name: &str) -> bool {
    locate(name).is_some() || (conda().is_some() && find(name).is_ok())
}

/// Whether namespaces can be deleted here.
pub fn has_controller_manager() -> bool {
    is_available("kube-controller-manager")
}

/// Whether bubblewrap works here. Only Linux has user namespaces, and some distributions keep
/// them from ordinary users.
pub fn try_bubblewrap() -> anyhow::Result<()> {
    let mut bwrap = Command::new(find("bwrap")?);
    let tried = bwrap.args(["--unshare-user", "--ro-bind", "/", "/", "true"]).output().context("cannot run bwrap")?;
    ensure!(tried.status.success(), "{}", String::from_utf8_lossy(&tried.stderr).trim());
    Ok(())
}

fn conda() -> Option<PathBuf> {
    ["micromamba", "mamba", "conda", "pixi"].into_iter().find_map(on_path)
}

fn fetch(name: &str) -> anyhow::Result<()> {
    if let Some((_, packages)) = FROM_DEBIAN.iter().find(|(program, _)| *program == name) {
        return from_debian(name, packages);
    }
    if let Some((_, package)) = SINGLES.iter().find(|(program, _)| *program == name) {
        let manager = conda().context("none of micromamba, mamba, conda and pixi is on PATH")?;
        return from_conda_forge(&manager, name, &[package]);
    }
    if !CONTROL_PLANE.contains(&name) {
        bail!("no package is known to hold it");
    }
    match conda() {
        Some(manager) => {
            let folder = if manager.ends_with("pixi") { "pixi" } else { "conda" };
            from_conda_forge(&manager, folder, &CONTROL_PLANE_PACKAGES)
        }
        None if home().join("envtest").exists() => Ok(()),
        None => envtest::fetch(),
    }
}

fn from_debian(name: &str, packages: &[&str]) -> anyhow::Result<()> {
    let bin = home().join(name).join(CONDA_BIN);
    for package in packages {
        eprintln!("Fetching {name} from Debian's {package} package into {}", bin.display());
        let work = tempfile::tempdir_in(home())?;
        let program = debian::unpack(package, work.path())?.join("usr/bin").join(name);
        if program.is_file() {
            fs::create_dir_all(&bin)?;
            return Ok(fs::rename(program, bin.join(name))?);
        }
    }
    bail!("none of the packages {packages:?} holds it")
}

/// Runs a command to its end, and gives what it printed.
fn run(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{command:?} failed:\n{out}{err}");
    Ok(out.into_owned())
}

fn from_conda_forge(manager: &Path, folder: &str, packages: &[&str]) -> anyhow::Result<()> {
    let prefix = home().join(folder);
    eprintln!("Fetching {} from conda-forge into {}", packages.join(", "), prefix.display());
    let _ = fs::remove_dir_all(&prefix);
    let installed = if manager.ends_with("pixi") {
        run(Command::new(manager).args(["init", "--channel", "conda-forge"]).arg(&prefix))
            .and_then(|_| run(Command::new(manager).arg("add").args(packages).current_dir(&prefix)))
    } else {
        let create = ["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
        run(Command::new(manager).args(create).arg(&prefix).args(packages))
    };
    // Half an install would pass for a whole one next time.
    installed.map(drop).inspect_err(|_| drop(fs::remove_dir_all(&prefix)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_checker_is_found_or_fetched_and_runs() {
        for name in ["promtool", "actionlint", "shellcheck"] {
            run(Command::new(find(name).unwrap()).arg("--version")).unwrap();
        }
    }

    #[test]
    fn a_program_that_no_package_holds_is_named() {
        let error = format!("{:#}", find("no-such-program").unwrap_err());
        assert!(error.starts_with("no-such-program is not on PATH") && error.contains("no package"), "{error}");
    }
}
