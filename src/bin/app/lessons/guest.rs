//! A lesson that a link names by its address. Its text is prose, as any lesson's, and so can run nothing.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use web_sys::Url;

use super::catalogue::{CatalogueItem, Fault, parse};
use crate::state::backend::{bytes_of, remote};

/// Far more than any lesson needs.
const MAX_BYTES: u64 = 1 << 20;

type Fetched = Option<Result<CatalogueItem, Fault>>;

thread_local! {
    /// The address that was last asked for, and its lesson once that has come.
    static LAST: ArcRwSignal<(String, Fetched)> = ArcRwSignal::default();
}

/// Where a lesson of this name comes from, unless it is one of this site's.
pub fn origin(name: &str) -> Option<String> {
    let url = Url::new(name)
        .ok()
        .filter(|it| ["https:", "http:"].contains(&&*it.protocol()))?;
    Some(url.host() + &url.pathname())
}

/// The lesson at an address, once it has come. Reactive.
pub fn get(address: &str) -> Fetched {
    let last = LAST.with(Clone::clone);
    let (known, fetched) = last.get();
    if known == address {
        return fetched;
    }
    let address = address.to_owned();
    last.write_untracked().clone_from(&(address.clone(), None));
    spawn_local(async move {
        let fetched = load(&address).await;
        if last.read_untracked().0 == address {
            last.set((address, Some(fetched)));
        }
    });
    None
}

/// Has it downloaded again, if that has failed.
pub fn retry() {
    let last = LAST.with(Clone::clone);
    if matches!(last.get_untracked().1, Some(Err(_))) {
        last.set(Default::default());
    }
}

async fn load(address: &str) -> Result<CatalogueItem, Fault> {
    let files = remote::fetch(address, MAX_BYTES)
        .await
        .map_err(Fault::Download)?;
    let [(file, blob)] = &files[..] else {
        return Err(Fault::Content("A lesson is one file.".to_owned()));
    };
    Ok(CatalogueItem {
        name: address.to_owned(),
        number: 0,
        lesson: Arc::new(parse(file, bytes_of(blob).await.unwrap_or_default())?),
    })
}
