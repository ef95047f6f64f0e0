//! Whose an object is, and which command deals with it.

use bowline_engine::Surveyed;
use bowline_engine::connection::ConnectionRef;
use bowline_engine::mark::{Fate, Ownership};
use bowline_engine::registry::Registered;
use serde::Serialize;

use crate::commands::servers::flag_for;

/// Whose an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Orphaned,
    Unmanaged,
    /// A plugin generates it, or the server provisions it from files.
    Provisioned,
    OtherCluster,
    Managed,
}

impl Standing {
    pub fn words(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::OtherCluster => "another cluster's",
            Self::Orphaned => "orphaned",
            Self::Provisioned => "provisioned",
            Self::Unmanaged => "unmanaged",
        }
    }
}

/// Where objects were found.
pub struct Place<'a> {
    pub known: &'a Registered,
    pub connection: &'a ConnectionRef,
    /// There is no cluster to ask for resources.
    pub detached: bool,
}

impl Place<'_> {
    /// Whose the object is, what else is known of its owner, and the command that is the first step
    /// in getting rid of it.
    pub fn standing(&self, surveyed: &Surveyed) -> (Standing, Option<String>, Option<String>) {
        let (kind, id) = (&self.known.kind, surveyed.object.id.as_str());
        let said = |text: &str| Some(text.to_owned());
        let orphan = |owner: &str, next: Option<String>| (Standing::Orphaned, said(owner), next);
        match (&surveyed.ownership, &surveyed.holder) {
            (_, Some(holder)) => {
                let delete = ["kubectl", "-n", &holder.namespace, "delete", &kind.id.full_name(), &holder.name];
                (Standing::Managed, Some(holder.to_string()), command(delete))
            }
            (Ownership::OtherCluster, _) => (Standing::OtherCluster, None, None),
            (Ownership::Unmarked, _) if kind.tooling().audit().is_some_and(|it| it.is_alert()) => {
                (Standing::Unmanaged, None, retire(self.connection, self.detached, id))
            }
            (Ownership::Unmarked, _) => (Standing::Unmanaged, None, self.import(id)),
            (Ownership::Protected(by), _) => (Standing::Provisioned, Some(format!("belongs to {by}")), None),
            _ if self.detached => (Standing::Managed, said("by its mark; there is no cluster to ask"), None),
            (Ownership::Legacy, _) => {
                orphan(&format!("left by {}", kind.tooling().replaced_operator()), said("bowline sweep --legacy"))
            }
            (Ownership::Ours(mark), _) if mark.fate == Fate::Keep => orphan("kept on purpose", self.import(id)),
            (Ownership::OtherInstall(mark), _) if mark.fate == Fate::Keep => orphan("kept on purpose", None),
            (Ownership::OtherInstall(_), _) => {
                orphan("made by another install with this cluster id", said("bowline sweep --previous-installs"))
            }
            (Ownership::Ours(_), _) => orphan("its resource is gone", said("bowline sweep")),
        }
    }

    fn import(&self, id: &str) -> Option<String> {
        let (id, connection) = (format!("--id={id}"), flag_for(self.connection));
        let mut words = vec!["bowline", "import", self.known.backend.name, &id];
        match self.connection {
            ConnectionRef::Default => words.extend(self.detached.then_some("--no-cluster")),
            ConnectionRef::Namespaced(key) => words.extend(["-n", &key.namespace, "--connection", &key.name]),
            ConnectionRef::Cluster(_) => words.extend(["--connection", &connection]),
        }
        command(words)
    }
}

/// It always names the connection, since a copy of a server has the same ids.
fn retire(connection: &ConnectionRef, detached: bool, id: &str) -> Option<String> {
    let connection = flag_for(connection);
    let flags =
        ["bowline", "retire", "--connection", &connection].into_iter().chain(detached.then_some("--no-cluster"));
    command(flags.chain(id.starts_with('-').then_some("--")).chain([id]))
}

/// A line for a POSIX shell. `None` if a word holds what no terminal would show.
fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let quoted = |word: &'a str| match word {
        _ if word.contains(crate::terminal::is_hidden) => None,
        _ if word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=".contains(c)) && !word.is_empty() => {
            Some(word.to_owned())
        }
        _ => Some(format!("'{}'", word.replace('\'', r"'\''"))),
    };
    Some(words.into_iter().map(quoted).collect::<Option<Vec<_>>>()?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_takes_any_id_for_one_word() {
        let ids = ["plain", "a b", "it's", "$HOME", "a;b", "`x`", "*", "~", "", "\"\\", "支付"];
        let line = command(["printf", r"%s\n"].into_iter().chain(ids)).unwrap();
        let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), ids);
        assert_eq!(command(["a\nb"]), None);
    }

    #[test]
    fn an_id_is_never_taken_for_a_flag() {
        assert_eq!(
            retire(&ConnectionRef::Default, false, "--yes").unwrap(),
            "bowline retire --connection default -- --yes"
        );
    }
}
