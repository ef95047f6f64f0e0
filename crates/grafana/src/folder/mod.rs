//! Finding folders by path, and making each missing one once. No existing folder is ever edited.

mod path;
mod tidy;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use bowline_engine::adapter::Origin;
use bowline_engine::compare::{self, Difference};
use bowline_engine::failure::Class;
use bowline_engine::http::{Reply, Request};
use bowline_engine::locks::Locks;
use bowline_engine::{Call, Failure, Observed};
use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};

pub use path::FolderPath;
pub(crate) use path::may_be_ours;
pub(crate) use tidy::tidy;

use crate::client::{Client, error_of};
use crate::json;
use crate::locks::{Access, Held, ServerLocks};
use crate::notes;
use crate::release::Feature;

/// How long what was learnt about a folder is trusted.
const LIFE: Duration = Duration::from_secs(60);
const PAGE: usize = 1000;
/// Ends the paging of a server that ignores the page number.
pub(crate) const MAX_PAGES: usize = 1000;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Folder {
    uid: String,
    #[serde(default)]
    title: String,
    #[serde(default, alias = "folderUid")]
    parent_uid: String,
}

impl Folder {
    fn is_ours(&self) -> bool {
        path::uids(&self.parent_uid, &self.title).any(|uid| uid == self.uid)
    }
}

/// One lock for each folder, by its title, since a writer does not know the uid yet. It is shared by
/// writes and exclusive for a removal, so that no folder goes between being found and being filled.
static FILLING: ServerLocks = ServerLocks::new();

/// What one connection knows of its folders.
#[derive(Default)]
struct Folders {
    known: parking_lot::Mutex<HashMap<String, (Folder, Instant)>>,
    /// Held while a folder is looked up or made, so that a crowd asks once.
    asking: Locks,
}

impl Folders {
    fn learn(&self, folders: impl IntoIterator<Item = Folder>) {
        let mut known = self.known.lock();
        known.retain(|_, (_, seen)| seen.elapsed() < LIFE);
        known.extend(folders.into_iter().map(|folder| (folder.uid.clone(), (folder, Instant::now()))));
    }

    fn by_uid(&self, uid: &str) -> Option<Folder> {
        self.known.lock().get(uid).filter(|(_, seen)| seen.elapsed() < LIFE).map(|(folder, _)| folder.clone())
    }

    /// Titles can repeat. Every cluster must pick the same folder, so the lowest uid wins.
    fn by_title(&self, parent: &str, title: &str) -> Option<String> {
        let known = self.known.lock();
        let matching = known
            .values()
            .filter(|(folder, seen)| folder.title == title && folder.parent_uid == parent && seen.elapsed() < LIFE);
        matching.map(|(folder, _)| &folder.uid).min().cloned()
    }
}

/// Where an object is now: the uid of its folder, and that folder's path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed<'a> {
    pub uid: &'a str,
    pub path: Option<&'a str>,
}

impl<'a> Placed<'a> {
    /// Where an object from a read is.
    pub(crate) fn of(observed: &'a Observed) -> Self {
        Self {
            uid: observed.body.as_ref().map_or("", |body| json::text(&body["folderUid"])),
            path: notes::FOLDER_PATH.text(&observed.notes),
        }
    }

    /// The path, without which an imported manifest would move the object.
    pub(crate) fn known_path(&self) -> Result<&'a str, Failure> {
        self.path.ok_or_else(|| {
            Failure::unauthorized(format!(
                "the folder with the uid {:?} cannot be read; give the token the right to read it and its parents",
                self.uid
            ))
        })
    }
}

/// Compares a desired body, which names a folder by path, with one that names it by uid.
pub(crate) fn differences(desired: &Value, mut observed: Value, placed: Placed<'_>) -> Vec<Difference> {
    json::take(&mut observed, "folderUid");
    json::set(&mut observed, "folder", placed.path.unwrap_or(placed.uid));
    compare::differences(desired, &observed)
}

/// Whether a difference in the folder shows that an object is not where it was put. Two paths may
/// be one folder that someone has renamed, which is no reason to move; `fallback` is where the
/// server puts what it was given no folder for.
pub(crate) fn is_misplaced(difference: &Difference, fallback: &str) -> bool {
    [&difference.desired, &difference.observed].into_iter().flatten().any(|path| path == "" || path == fallback)
}

/// What a body's folder needs of the server.
pub(crate) fn feature(body: &Value) -> Option<Feature> {
    (FolderPath::parse(json::text(&body["folder"])).0.len() > 1).then_some(Feature::NESTED_FOLDERS)
}

/// The natural key by which an object of the replaced operator is found.
pub(crate) fn natural_key(folder: &str, title: &str) -> String {
    format!("{title:?} in folder {folder:?}")
}

/// Gives a rule or a dashboard the path of its folder, and with that its natural key.
pub(crate) async fn name(call: &Call, object: &mut Observed) -> Result<(), Failure> {
    if let Some(path) = Client::new(&call.remote).folder_text(notes::folder_uid(object)).await? {
        object.identity = Some(natural_key(&path, &object.title));
        notes::FOLDER_PATH.set(&mut object.notes, path);
    }
    Ok(())
}

/// Naming a folder can cost a call, so in a list it is done only for what may be adopted.
pub(crate) async fn name_adoptable(call: &Call, objects: &mut [Observed]) -> Result<(), Failure> {
    for object in objects {
        if object.mark.is_none()
            && matches!(&object.origin, Origin::Legacy(cluster) if call.identity.is_cluster(cluster))
        {
            name(call, object).await?;
        }
    }
    Ok(())
}

fn flattened() -> Failure {
    Failure::unsupported(
        "this Grafana keeps all folders at the top level; switch its feature toggle nestedFolders on, or name one folder",
    )
}

impl Client<'_> {
    /// The path of the folder with this uid. `None` if it is gone or hidden from the token.
    pub async fn folder_path(&self, uid: &str) -> Result<Option<FolderPath>, Failure> {
        let folders = self.state::<Folders>();
        let (mut titles, mut uid) = (Vec::new(), uid.to_owned());
        while !uid.is_empty() && uid != "general" {
            let folder = match folders.by_uid(&uid) {
                Some(folder) => Some(folder),
                None => {
                    let _asking = folders.asking.lock(&uid).await;
                    match folders.by_uid(&uid) {
                        None => self.read_folder(&uid).await?,
                        found => found,
                    }
                }
            };
            // The length check ends a cycle, which moves seen at different times can suggest.
            let Some(folder) = folder.filter(|_| titles.len() < 32) else {
                return Ok(None);
            };
            titles.insert(0, folder.title);
            uid = folder.parent_uid;
        }
        Ok(Some(FolderPath(titles)))
    }

    /// [`Client::folder_path`] as text.
    pub(crate) async fn folder_text(&self, uid: &str) -> Result<Option<String>, Failure> {
        Ok(self.folder_path(uid).await?.map(|path| path.to_string()))
    }

    /// Sends the write that `request` builds for the uid of the folder at `path`, and gives that
    /// uid with the reply. An object that is already at the path stays in its folder.
    pub(crate) fn write_into<'a>(
        &'a self,
        path: &'a str,
        now: Placed<'a>,
        request: &'a (dyn Fn(&str) -> Request + Sync),
    ) -> BoxFuture<'a, Result<(String, Reply), Failure>> {
        Box::pin(async move {
            if now.path == Some(path) {
                return Ok((now.uid.to_owned(), self.call(request(now.uid)).await?));
            }
            let (folders, path) = (self.state::<Folders>(), FolderPath::parse(path));
            let filling = self.pin_folders(&path).await;
            let mut uid = self.ensure(&path).await?;
            let mut reply = self.call(request(&uid)).await?;
            // Someone may have deleted the folder since we saw it. Each API refuses that differently.
            if matches!(reply.status, 400 | 403 | 404) && !uid.is_empty() && self.read_folder(&uid).await?.is_none() {
                folders.known.lock().clear();
                uid = self.ensure(&path).await?;
                reply = self.call(request(&uid)).await?;
            }
            drop(filling);
            if reply.is_success() && uid != now.uid {
                self.tidy_folder(now.uid).await;
            } else if !reply.is_success() && Self::failure(&reply).class == Class::Terminal {
                self.tidy_folder(&uid).await;
            }
            Ok((uid, reply))
        })
    }

    /// Stops the folders of `path` from being removed until the guard is dropped. Nothing that
    /// tidies or calls [`Client::write_into`] may run meanwhile.
    pub(crate) async fn pin_folders(&self, path: &FolderPath) -> Held {
        let titles: Vec<_> = path.0.iter().map(String::as_str).collect();
        FILLING.lock(self.url(), &titles, Access::Shared).await
    }

    /// The uid that [`Client::write_into`] would use, if that folder exists yet.
    pub(crate) async fn find_folder(&self, path: &str, now: Placed<'_>) -> Result<Option<String>, Failure> {
        if now.path == Some(path) {
            return Ok(Some(now.uid.to_owned()));
        }
        let folders = self.state::<Folders>();
        let mut uid = String::new();
        for title in FolderPath::parse(path).0 {
            if folders.by_title(&uid, &title).is_none() {
                self.look_for(&uid, &title).await?;
            }
            let Some(child) = folders.by_title(&uid, &title) else {
                return Ok(None);
            };
            uid = child;
        }
        Ok(Some(uid))
    }

    async fn ensure(&self, path: &FolderPath) -> Result<String, Failure> {
        let mut uid = String::new();
        for title in &path.0 {
            uid = match self.ensure_child(&uid, title).await {
                Ok(child) => child,
                Err(failure) => {
                    // The parent that we remember may be gone.
                    self.state::<Folders>().known.lock().remove(&uid);
                    return Err(Failure {
                        message: format!("cannot find or make the folder {title:?}: {}", failure.message),
                        in_doubt: false,
                        ..failure
                    });
                }
            };
        }
        Ok(uid)
    }

    async fn ensure_child(&self, parent: &str, title: &str) -> Result<String, Failure> {
        let folders = self.state::<Folders>();
        if let Some(uid) = folders.by_title(parent, title) {
            return Ok(uid);
        }
        let _asking = folders.asking.lock(&format!("{parent}/{title}")).await;
        if folders.by_title(parent, title).is_none() {
            self.look_for(parent, title).await?;
        }
        match folders.by_title(parent, title) {
            Some(uid) => Ok(uid),
            None => self.make(parent, title).await,
        }
    }

    async fn make(&self, parent: &str, title: &str) -> Result<String, Failure> {
        let folders = self.state::<Folders>();
        for uid in path::uids(parent, title) {
            let mut body = json!({"uid": uid, "title": title, "parentUid": parent});
            json::prune(&mut body);
            let reply = self.call(Request::post("/api/folders").json(&body)).await?;
            if !matches!(reply.status, 409 | 412) {
                let made: Folder = Self::accept(reply)?.json()?;
                tracing::info!(uid, title, "made a folder");
                if made.parent_uid == parent {
                    folders.learn([made]);
                } else if self.read_folder(&uid).await?.is_none_or(|folder| folder.parent_uid != parent) {
                    return Err(flattened());
                }
                return Ok(uid);
            }
            match self.read_folder(&uid).await? {
                Some(folder) if folder.title == title && folder.parent_uid == parent => {
                    return Ok(uid);
                }
                // Someone renamed or moved it, which makes it theirs.
                Some(_) => {}
                None => {
                    self.look_for(parent, title).await?;
                    return folders.by_title(parent, title).ok_or_else(|| Self::failure(&reply));
                }
            }
        }
        Err(Failure::conflict(
            "every uid that Bowline would give it is taken by a renamed folder; make the folder in Grafana",
        ))
    }

    /// Learns the folders in `parent` that are called `title`, and whichever others come with them.
    async fn look_for(&self, parent: &str, title: &str) -> Result<(), Failure> {
        let (placed, doubtful): (Vec<_>, Vec<_>) =
            self.children(parent).await?.into_iter().partition(|folder| folder.parent_uid == parent);
        self.state::<Folders>().learn(placed);
        // A Grafana without nested folders lists the top level, whatever it is asked for.
        for folder in doubtful.iter().filter(|folder| folder.title == title) {
            if self.read_folder(&folder.uid).await?.is_some_and(|it| it.parent_uid.is_empty() && !parent.is_empty()) {
                return Err(flattened());
            }
        }
        Ok(())
    }

    async fn children(&self, parent: &str) -> Result<Vec<Folder>, Failure> {
        let request = Request::get("/api/folders");
        let request = if parent.is_empty() { request } else { request.query("parentUid", parent) };
        Ok(self.pages(request).await?.into_iter().filter(|folder| folder.uid != "sharedwithme").collect())
    }

    async fn pages(&self, request: Request) -> Result<Vec<Folder>, Failure> {
        let mut all = Vec::new();
        for page in 1..=MAX_PAGES {
            let found: Vec<Folder> = self.json(request.clone().query("limit", PAGE).query("page", page)).await?;
            let last = found.len() < PAGE;
            all.extend(found);
            if last {
                return Ok(all);
            }
        }
        Err(Failure::backend("Grafana's list of folders does not end"))
    }

    async fn read_folder(&self, uid: &str) -> Result<Option<Folder>, Failure> {
        let folders = self.state::<Folders>();
        let reply = self.call(Request::get("/api/folders").segment(uid)).await?;
        // A token with few rights gets 403 for a folder that does not exist.
        if matches!(reply.status, 403 | 404) && error_of(&reply).is_object() {
            folders.known.lock().remove(uid);
            return Ok(None);
        }
        let folder: Folder = Self::accept(reply)?.json()?;
        folders.learn([folder.clone()]);
        Ok(Some(folder))
    }
}
