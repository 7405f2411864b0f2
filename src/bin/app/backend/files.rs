//! The bytes of every set of files. The page keeps them, so that a new worker can have them too.

use std::cell::RefCell;

use futures::future::{AbortHandle, abortable};
use js_sys::{Array, JsString, Uint8Array};
use leptos::prelude::*;
use otulab::{genomes::KNOWN_GENES, input::examples::Example, limits::Limits, service::FilesId};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, Response};

use super::{Failure, Status, address_of, busy::Wait};

/// Where files come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Example(&'static Example),
    /// What `?data=` names.
    Link(&'static str),
    /// Picked or dropped.
    Files(Vec<File>),
    /// Pasted.
    Text(String),
}

/// Files by name. A blob lies outside the page's memory, and reaches the worker without a copy.
pub type Files = Vec<(String, Blob)>;

/// Every set of files that was loaded, by [`FilesId`].
#[derive(Default)]
pub struct Library {
    sets: RefCell<Vec<(Option<Origin>, Files)>>,
    aborts: RefCell<Vec<AbortHandle>>,
    /// What each load that is under way is doing.
    loading: ArcRwSignal<Vec<&'static str>>,
}

/// Lists a load as under way until it is dropped.
struct Loading<'a>(&'a Library, &'static str);

impl Drop for Loading<'_> {
    fn drop(&mut self) {
        self.0.loading.update(|labels| {
            let at = labels.iter().position(|&label| label == self.1);
            at.map(|at| labels.remove(at));
            if labels.is_empty() {
                self.0.aborts.take();
            }
        });
    }
}

impl Library {
    /// The files that [`load`](Self::load) gave this id. The known genes may not be here yet.
    pub fn get(&self, id: FilesId) -> Option<Files> {
        let sets = self.sets.borrow();
        let set = match id {
            FilesId::KNOWN_GENES => (sets.iter())
                .find(|set| matches!(set.0, Some(Origin::Example(it)) if it.name == KNOWN_GENES)),
            _ => sets.get(id.0 as usize),
        };
        set.map(|set| set.1.clone())
    }

    /// Frees the bytes of some files. Their id is not given out again.
    pub fn release(&self, id: FilesId) {
        self.sets.borrow_mut()[id.0 as usize] = (None, Files::new());
    }

    /// What is being loaded. Reactive.
    pub fn status(&self) -> Option<Status> {
        self.loading.read().last().copied().map(Status::of)
    }

    /// Ends every load that is under way.
    pub fn cancel(&self) {
        self.aborts.take().iter().for_each(AbortHandle::abort);
    }

    /// Gets the bytes and keeps them. An example or a link is downloaded once.
    pub async fn load(&self, origin: Origin) -> Result<FilesId, Failure> {
        let (remote, label) = match origin {
            Origin::Example(_) => (Some(origin.clone()), "Downloading the example"),
            Origin::Link(_) => (Some(origin.clone()), "Downloading the data"),
            _ => (None, "Opening the files"),
        };
        let known = (self.sets.borrow().iter()).position(|set| set.0.is_some() && set.0 == remote);
        if let Some(id) = known {
            return Ok(FilesId(id as u32));
        }

        let (files, abort) = abortable(gather(origin));
        self.aborts.borrow_mut().push(abort);
        self.loading.update(|labels| labels.push(label));
        let _loading = (Loading(self, label), Wait::begin());
        let files = files.await.map_err(|_| Failure::CANCELLED)??;

        let mut sets = self.sets.borrow_mut();
        sets.push((remote, files));
        Ok(FilesId(sets.len() as u32 - 1))
    }
}

async fn gather(origin: Origin) -> Result<Files, Failure> {
    let mut gathered = Files::new();
    match origin {
        Origin::Example(example) => {
            for file in example.files {
                let name = String::from(js_sys::encode_uri_component(file.name));
                let blob = download(&format!("examples/{name}")).await;
                let failure = || Failure::Download(file.name.to_owned());
                gathered.push((file.name.to_owned(), blob.ok_or_else(failure)?));
            }
        }
        Origin::Link(link) => return super::remote::fetch(link).await,
        Origin::Files(files) => {
            check_size(files.iter().map(|file| file.size()).sum())?;
            for file in files {
                // A copy stays as it is when the file changes on disk.
                let bytes = JsFuture::from(file.array_buffer()).await;
                let blob = bytes.ok().and_then(|bytes| blob_of(&bytes));
                let failure = || Failure::Unreadable(file.name());
                gathered.push((file.name(), blob.ok_or_else(failure)?));
            }
        }
        Origin::Text(text) => {
            let blob = blob_of(&JsString::from(text)).ok_or(Failure::OutOfMemory)?;
            gathered.push(("pasted text".to_owned(), blob));
        }
    }
    Ok(gathered)
}

/// Refuses files that are past the limit even before they are unpacked.
pub(super) fn check_size(bytes: f64) -> Result<(), Failure> {
    let limits = Limits::PAGE;
    if bytes <= limits.bytes as f64 {
        return Ok(());
    }
    let (size, limit) = ((bytes as u64).div_ceil(1 << 20), limits.bytes >> 20);
    let cause = format!("These files hold {size} MB or more, and the limit is {limit} MB.");
    Err(limits.refuse(cause).into())
}

/// The bytes of a small file of this build.
pub async fn download_bytes(file: &str) -> Option<Vec<u8>> {
    let _wait = Wait::begin();
    let buffer = JsFuture::from(download(file).await?.array_buffer()).await;
    Some(Uint8Array::new(&buffer.ok()?).to_vec())
}

async fn download(file: &str) -> Option<Blob> {
    let response = JsFuture::from(window().fetch_with_str(&address_of(file))).await;
    let response = Some(Response::from(response.ok()?)).filter(Response::ok)?;
    Some(JsFuture::from(response.blob().ok()?).await.ok()?.into())
}

fn blob_of(content: &JsValue) -> Option<Blob> {
    Blob::new_with_buffer_source_sequence(&Array::of1(content)).ok()
}
