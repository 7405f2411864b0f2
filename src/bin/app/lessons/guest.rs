//! Guest lessons, which come from a web address or are dropped on the page. Like any lesson, they are plain
//! prose, so they cannot run code.

use std::{collections::BTreeMap, sync::Arc};

use leptos::{prelude::*, task::spawn_local};
use web_sys::Url;

use super::{
    catalogue::{CatalogueItem, Fault, parse},
    notebook,
};
use crate::state::backend::{bytes_of, remote};

/// Far more than any lesson needs.
pub const MAX_BYTES: u64 = 1 << 20;

/// The name in the address of the lesson that was dropped last. The notebook stores its file under the same name.
pub const PREVIEW: &str = "preview";

type Fetched = Option<Result<CatalogueItem, Fault>>;

thread_local! {
    /// Each web address that was requested, with its lesson once that has loaded.
    static KNOWN: ArcRwSignal<BTreeMap<String, Fetched>> = ArcRwSignal::default();
}

/// The host and path of a lesson that is named by a web address. It is `None` for this site's lessons.
pub fn origin(name: &str) -> Option<String> {
    let url = Url::new(name)
        .ok()
        .filter(|url| ["https:", "http:"].contains(&&*url.protocol()))?;
    Some(url.host() + &url.pathname())
}

/// The lesson at a web address, once it has loaded. Reactive.
pub fn get(address: &str) -> Fetched {
    let known = KNOWN.with(Clone::clone);
    if let Some(fetched) = known.read().get(address) {
        return fetched.clone();
    }
    let address = address.to_owned();
    known.write_untracked().insert(address.clone(), None);
    spawn_local(async move {
        let fetched = load(&address).await;
        known.write().insert(address, Some(fetched));
    });
    None
}

/// Forgets the lessons that failed, so that they are downloaded again.
pub fn retry() {
    KNOWN.with(|known| {
        known
            .write()
            .retain(|_, fetched| !matches!(fetched, Some(Err(_))))
    });
}

/// Stores a dropped lesson, and erases the answers to the previous dropped lesson.
pub fn set_preview(file: &str, text: &str) {
    notebook::erase(&format!("{PREVIEW}\n"));
    notebook::write(PREVIEW, &format!("{file}\n{text}"));
}

/// The lesson that was dropped last. Reactive.
pub fn preview() -> Result<CatalogueItem, Fault> {
    let kept = notebook::text(PREVIEW);
    let (file, text) = kept.split_once('\n').ok_or(Fault::Content(
        "Drop a lesson’s file on this page to preview it.".to_owned(),
    ))?;
    Ok(CatalogueItem {
        name: PREVIEW.to_owned(),
        number: 0,
        lesson: Arc::new(parse(file, text.into())?),
    })
}

async fn load(address: &str) -> Result<CatalogueItem, Fault> {
    let files = remote::fetch(address, MAX_BYTES)
        .await
        .map_err(Fault::Download)?;
    let [(file, blob)] = &files[..] else {
        return Err(Fault::Content("A lesson must be a single file.".to_owned()));
    };
    let lesson = parse(file, bytes_of(blob).await.unwrap_or_default())?;
    notebook::migrate(address, &lesson);
    Ok(CatalogueItem {
        name: address.to_owned(),
        number: 0,
        lesson: Arc::new(lesson),
    })
}
