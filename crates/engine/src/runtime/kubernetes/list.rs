//! Lists in pages, so that only one page is ever held whole.

use std::fmt::Debug;

use kube::api::{Api, ListParams};
use kube::core::ObjectList;
use serde::de::DeserializeOwned;

/// Lists `api` live, `page_size` objects at a time, and hands each to `visit`. An error means that
/// the list is incomplete.
pub async fn list_paged<K>(api: &Api<K>, page_size: u32, visit: impl FnMut(K)) -> kube::Result<()>
where
    K: Clone + DeserializeOwned + Debug,
{
    let fetch = move |params: ListParams| async move { api.list(&params).await };
    follow_pages(ListParams::default().limit(page_size), fetch, visit).await.map(drop)
}

/// Calls `fetch` for one page after another. Returns the resource version of the list.
pub(super) async fn follow_pages<K: Clone, F: Future<Output = kube::Result<ObjectList<K>>>>(
    mut params: ListParams,
    fetch: impl Fn(ListParams) -> F,
    mut visit: impl FnMut(K),
) -> kube::Result<Option<String>> {
    loop {
        let page = fetch(params.clone()).await?;
        page.items.into_iter().for_each(&mut visit);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(page.metadata.resource_version);
        }
    }
}
