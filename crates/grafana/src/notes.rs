//! What the adapters note about an object beside its body. Lists keep these.

use bowline_engine::Observed;
use bowline_engine::adapter::Note;

/// The uid of the object's folder.
pub(crate) const FOLDER_UID: Note<String> = Note::new("folderUid");
/// The path of that folder, where it has been looked up.
pub(crate) const FOLDER_PATH: Note<String> = Note::new("folder");
/// The version of `/apis` through which a dashboard was read.
pub(crate) const API_VERSION: Note<String> = Note::new("apiVersion");
/// What makes a dashboard's save through `/api` conditional.
pub(crate) const VERSION: Note<u64> = Note::new("version");
/// The same through `/apis`.
pub(crate) const RESOURCE_VERSION: Note<String> = Note::new("resourceVersion");
/// A rule bears the annotation that makes Grafana see a change of its pause or lock.
pub(crate) const NUDGED: Note<bool> = Note::new("nudged");
/// Those of a rule's switches that are on.
pub(crate) const SWITCHES: Note<Vec<String>> = Note::new("switches");
/// The object has or had the replaced operator's name for the cluster label.
pub(crate) const LEGACY_LABEL: Note<bool> = Note::new("legacyLabel");

/// The uid of the folder of `object`; empty at the root.
pub(crate) fn folder_uid(object: &Observed) -> &str {
    FOLDER_UID.text(&object.notes).unwrap_or_default()
}
