//! Stores the bytes of every set of files. The page keeps them so that it can send them again to a new worker.

use std::cell::RefCell;

use futures::{
    future::{AbortHandle, abortable},
    lock::Mutex,
};
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use otulab::{
    input::{
        FilesId,
        examples::{self, Example},
    },
    limits::Limits,
    reference::Reference,
};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, Response};

use super::{Failure, Status, address_of, busy::Wait};

/// Where files come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Example(&'static Example),
    /// What `?data=` names.
    Link(&'static str),
    /// Picked, dropped or pasted.
    Files(Files),
}

/// Files by name. A blob lies outside the page's memory, and reaches the worker without a copy.
pub type Files = Vec<(String, Blob)>;

/// A user's files by name.
pub fn named(files: Vec<File>) -> Files {
    files
        .into_iter()
        .map(|file| (file.name(), file.into()))
        .collect()
}

/// Sets of files by [`FilesId`]. The examples come first, each empty until it is downloaded.
pub struct FileStore {
    sets: RefCell<Vec<(Option<Origin>, Files)>>,
    /// One lock per example. It is held during the download, so that all callers share one download.
    downloads: Vec<Mutex<()>>,
    aborts: RefCell<Vec<AbortHandle>>,
    /// What each load that is under way is doing.
    loading: ArcRwSignal<Vec<&'static str>>,
}

/// Lists a load as under way until it is dropped.
struct Loading<'a>(&'a FileStore, &'static str);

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

impl FileStore {
    pub fn new() -> Self {
        let empty = |example| (Some(Origin::Example(example)), Files::new());
        Self {
            sets: RefCell::new(examples::ALL.iter().map(empty).collect()),
            downloads: examples::ALL.iter().map(|_| Mutex::new(())).collect(),
            aborts: RefCell::default(),
            loading: ArcRwSignal::default(),
        }
    }

    /// The files with this id. The error names an example that must be downloaded first.
    pub fn get(&self, id: FilesId) -> Result<Files, &'static str> {
        match &self.sets.borrow()[id.0 as usize] {
            (Some(Origin::Example(example)), files) if files.is_empty() => Err(example.name),
            (_, files) => Ok(files.clone()),
        }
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

    /// Like [`fetch`](Self::fetch), but it shows a status and can be cancelled.
    pub async fn load(&self, origin: Origin) -> Result<FilesId, Failure> {
        if let Some((id, true)) = self.find(&origin) {
            return Ok(id);
        }
        let label = match origin {
            Origin::Example(example) if example.name == Reference::EXAMPLE => {
                "Downloading the named species"
            }
            Origin::Example(_) => "Downloading the example",
            Origin::Link(_) => "Downloading the data",
            _ => "Opening the files",
        };
        let (id, abort) = abortable(self.fetch(origin));
        self.aborts.borrow_mut().push(abort);
        self.loading.update(|labels| labels.push(label));
        let _loading = (Loading(self, label), Wait::begin());
        id.await.map_err(|_| Failure::CANCELLED)?
    }

    /// Gets the bytes and stores them. The same example or link always gets the same id.
    pub async fn fetch(&self, origin: Origin) -> Result<FilesId, Failure> {
        let _turn = match &origin {
            Origin::Example(example) => Some(self.downloads[example.id().0 as usize].lock().await),
            _ => None,
        };
        if let Some((id, true)) = self.find(&origin) {
            return Ok(id);
        }
        let files = gather(origin.clone()).await?;
        let (known, mut sets) = (self.find(&origin), self.sets.borrow_mut());
        if let Some((id, _)) = known {
            sets[id.0 as usize].1 = files;
            return Ok(id);
        }
        let is_remote = matches!(origin, Origin::Link(_));
        sets.push((is_remote.then_some(origin), files));
        Ok(FilesId(sets.len() as u32 - 1))
    }

    /// The id of an example or a known link, and whether its bytes are here.
    fn find(&self, origin: &Origin) -> Option<(FilesId, bool)> {
        let sets = self.sets.borrow();
        let at = sets.iter().position(|set| set.0.as_ref() == Some(origin))?;
        Some((FilesId(at as u32), !sets[at].1.is_empty()))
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
        Origin::Link(link) => return super::remote::fetch(link, Limits::PAGE.bytes).await,
        Origin::Files(files) => {
            let size = |file: &(String, Blob)| file.1.size();
            let plain = files
                .iter()
                .filter(|file| !file.0.to_lowercase().ends_with(".gz"));
            check_size(plain.map(size).sum(), Limits::PAGE.bytes)?;
            check_size(files.iter().map(size).sum(), Limits::PAGE_GZIPPED)?;
            for (name, mut blob) in files {
                // Copy the file, so that it does not change if the original on disk does.
                if blob.is_instance_of::<File>() {
                    let bytes = JsFuture::from(blob.array_buffer()).await;
                    let copy = bytes.ok().and_then(|bytes| blob_of(&bytes));
                    blob = copy.ok_or_else(|| Failure::Unreadable(name.clone()))?;
                }
                gathered.push((name, blob));
            }
        }
    }
    Ok(gathered)
}

/// Refuses files that exceed the limit even before they are decompressed.
pub(super) fn check_size(bytes: f64, limit: u64) -> Result<(), Failure> {
    if bytes <= limit as f64 {
        return Ok(());
    }
    let (size, limit) = ((bytes as u64).div_ceil(1 << 20), limit >> 20);
    let cause = format!("These files are at least {size} MB, but the limit is {limit} MB.");
    Err(otulab::Error::TooLarge(cause).into())
}

/// Downloads a small file that belongs to this build of the site.
pub async fn download_bytes(file: &str) -> Option<Vec<u8>> {
    let _wait = Wait::begin();
    bytes_of(&download(file).await?).await
}

/// The bytes of a small file.
pub async fn bytes_of(blob: &Blob) -> Option<Vec<u8>> {
    let buffer = JsFuture::from(blob.array_buffer()).await;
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
