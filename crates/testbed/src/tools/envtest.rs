//! The control plane from a checksummed envtest release, for a machine without a conda client.

use std::{env::consts, fs, path::Path, process::Command};

use anyhow::{Context, bail, ensure};
use sha2::{Digest, Sha512};

use super::{home, run};

const ENVTEST_VERSION: &str = "v1.30.0";

/// SHA-512 sums from `envtest-releases.yaml` in kubernetes-sigs/controller-tools.
const ENVTEST_SUMS: [(&str, &str); 4] = [
    (
        "darwin-amd64",
        "e705b35189052880afefeac72797834d2750bfcfc8971dd913cc2b5575ea7222e9cfa3ebb38a5e5deec8f06089ecc654beaf9c4fe990acf41e57758c26b3d62a",
    ),
    (
        "darwin-arm64",
        "48c1fa5555f021f8aa365faaa96b106804ce5e3022142a2a166bc91ecd5b22da79f012d20c1a4963e0236df00a214f3311cdd842de4ab19442ca1c83b3bcb859",
    ),
    (
        "linux-amd64",
        "d53870e1a6c9b3b50366489a9387f4e254c664955e932e3e25e2088bb437b270bfab75d241b50849233f9a34bb1f08b41567ebb81ea29352104ae0f5b1cb9e88",
    ),
    (
        "linux-arm64",
        "140748efaa394598f50175e809cd53896881ed046d93ebdfbd5442100f68b3d8d51fd22f8cf1ae06a6e43473897b789df0db6e0ae6c45c8320b000d5ee900005",
    ),
];

/// Fills `.tools/envtest`.
pub(super) fn fetch() -> anyhow::Result<()> {
    let os = if consts::OS == "macos" { "darwin" } else { consts::OS };
    let platform = format!("{os}-{}", consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64"));
    let Some((_, sum)) = ENVTEST_SUMS.iter().find(|(known, _)| *known == platform) else {
        bail!("no envtest release is pinned for {platform}; put etcd and kube-apiserver on PATH");
    };
    let url = format!(
        "https://github.com/kubernetes-sigs/controller-tools/releases/download/\
         envtest-{ENVTEST_VERSION}/envtest-{ENVTEST_VERSION}-{platform}.tar.gz"
    );
    eprintln!("Fetching {url}");
    let work = tempfile::tempdir_in(home())?;
    let archive = work.path().join("envtest.tar.gz");
    run(Command::new("curl").args(["-fsSL", "--retry", "3", &url, "-o"]).arg(&archive))?;
    unpack_envtest(&archive, sum, &home().join("envtest"))
}

fn sha512(file: &Path) -> anyhow::Result<String> {
    Ok(Sha512::digest(fs::read(file)?).iter().map(|byte| format!("{byte:02x}")).collect())
}

fn unpack_envtest(archive: &Path, sum: &str, target: &Path) -> anyhow::Result<()> {
    let actual = sha512(archive)?;
    ensure!(actual == sum, "the envtest download has the SHA-512 sum {actual}, not {sum}");
    let work = archive.parent().context("the archive is in a folder")?;
    run(Command::new("tar").arg("-xzf").arg(archive).current_dir(work))?;
    Ok(fs::rename(work.join("controller-tools/envtest"), target)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archive_is_unpacked_only_if_its_sum_matches() {
        let [source, work] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let programs = source.path().join("controller-tools/envtest");
        fs::create_dir_all(&programs).unwrap();
        fs::write(programs.join("etcd"), "").unwrap();
        let (archive, target) = (work.path().join("a.tar.gz"), work.path().join("bin"));
        run(Command::new("tar").arg("-czf").arg(&archive).arg("controller-tools").current_dir(&source)).unwrap();

        assert!(unpack_envtest(&archive, ENVTEST_SUMS[0].1, &target).is_err());
        assert!(!target.exists());
        unpack_envtest(&archive, &sha512(&archive).unwrap(), &target).unwrap();
        assert!(target.join("etcd").is_file());
    }
}
