//! Finds a database server's programs, or unpacks Debian's build of them.
//!
//! Unpacking needs no privileges, starts no service and changes nothing outside one folder.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Engine;
use crate::tools::debian;

/// Where a server's programs are.
pub(super) struct Installation {
    /// The server itself, with links resolved.
    pub server: PathBuf,
    /// Where unpacked libraries are, if any.
    libraries: Vec<PathBuf>,
}

impl Installation {
    /// A command for the server or a program beside it.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(self.server.with_file_name(program));
        command.env_clear().env("LC_ALL", "C");
        command.env("LD_LIBRARY_PATH", std::env::join_paths(&self.libraries)?);
        Ok(command)
    }
}

pub(super) fn find_or_unpack(engine: Engine) -> Result<Installation> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path).map(|folder| folder.join(engine.server()));
    if let Some(server) = on_path.chain(in_debian_layout(engine, Path::new("/"))).find(|server| server.is_file()) {
        return Ok(Installation { server: server.canonicalize()?, libraries: Vec::new() });
    }

    let root = unpacked(engine).with_context(|| {
        let (server, package) = (engine.server(), engine.package());
        format!("{server} is not on PATH and Debian's {package} could not be unpacked; install it")
    })?;
    let server = in_debian_layout(engine, &root);
    let server = server.into_iter().find(|server| server.is_file());
    let triplet = format!("{}-linux-gnu", std::env::consts::ARCH);
    Ok(Installation {
        server: server.with_context(|| format!("no server under {}", root.display()))?,
        libraries: ["usr/lib", "lib"].map(|folder| root.join(folder).join(&triplet)).into(),
    })
}

fn in_debian_layout(engine: Engine, root: &Path) -> Vec<PathBuf> {
    let versions = fs::read_dir(root.join("usr/lib/postgresql"));
    let versions = versions.into_iter().flatten().flatten();
    versions
        .map(|version| version.path().join("bin"))
        .chain([root.join("usr/sbin")])
        .map(|folder| folder.join(engine.server()))
        .collect()
}

/// Unpacks the package and whatever it needs that the machine lacks, once.
fn unpacked(engine: Engine) -> Result<PathBuf> {
    // Not under the home folder: PostgreSQL runs as `nobody` when the tests run as root.
    let user = nix::unistd::geteuid().as_raw();
    let cache = std::env::temp_dir().join(format!("bowline-databases-{user}"));
    fs::create_dir_all(&cache)?;
    let owner = fs::symlink_metadata(&cache)?.uid();
    ensure!(owner == user, "{} is another user's", cache.display());
    fs::set_permissions(&cache, fs::Permissions::from_mode(0o755))?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;

    let root = cache.join(engine.package());
    if root.is_dir() {
        return Ok(root);
    }
    let work = tempfile::tempdir_in(&cache)?;
    fs::rename(debian::unpack(engine.package(), work.path())?, &root)?;
    Ok(root)
}
