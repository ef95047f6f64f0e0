//! Unpacks Debian packages without installing them, so that none of their scripts runs.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use super::run;

/// Unpacks `package`, and whatever it needs that the machine lacks, under the empty folder `work`.
/// Gives the folder that stands for `/`.
pub(crate) fn unpack(package: &str, work: &Path) -> Result<PathBuf> {
    if download(package, work, &[]).is_err() {
        // The machine's package lists are missing or old. Private ones need no privileges.
        let lists = work.join("lists");
        fs::create_dir_all(lists.join("partial"))?;
        let private = [format!("-oDir::State::Lists={}", lists.display()), format!("-oDir::Cache={}", work.display())];
        run(Command::new("apt-get").args(&private).arg("update"))?;
        download(package, work, &private)?;
    }
    let root = work.join("root");
    for file in fs::read_dir(work)? {
        let file = file?.path();
        if file.extension().is_some_and(|ending| ending == "deb") {
            run(Command::new("dpkg-deb").arg("-x").args([&file, &root]))?;
        }
    }
    Ok(root)
}

fn download(package: &str, folder: &Path, options: &[String]) -> Result<()> {
    let apt = || {
        let mut command = Command::new("apt-get");
        command.args(options).current_dir(folder);
        command
    };
    let plan = run(apt().args(["--simulate", "--no-install-recommends", "install", package]))?;
    let missing = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    run(apt().arg("download").args(missing)).map(drop)
}
