//! This site's lessons. They are the files in `assets/lessons`, and are downloaded when they are first needed.

use std::sync::Arc;

use futures::future::join_all;
use leptos::{prelude::*, task::spawn_local};
use otulab::lesson::Lesson;

use super::{Place, guest, notebook};
use crate::state::{Failure, backend::download_bytes};

/// A lesson that was loaded and parsed.
#[derive(Clone, PartialEq)]
pub struct CatalogueItem {
    /// The lesson's name in the address: its file name without the number and the extension.
    pub name: String,
    /// The lesson's number in the list, from 1. A [guest](super::guest) lesson has 0.
    pub number: usize,
    pub lesson: Arc<Lesson>,
}

impl CatalogueItem {
    /// Its title, after its number if it has one.
    pub fn title(&self) -> String {
        match self.number {
            0 => self.lesson.title.clone(),
            number => format!("Lesson {number}. {}", self.lesson.title),
        }
    }

    /// Whether it is in the 50-minute plan of `docs/teaching.md`.
    pub fn is_core(&self) -> bool {
        ["identity", "threshold", "same-species"].contains(&self.name.as_str())
    }

    /// Each of its steps.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.lesson.steps.len()).map(|at| Place::new(self.clone(), at))
    }
}

/// Why a lesson cannot be shown.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The download failed, so trying again may help.
    #[error("{0}")]
    Download(Failure),
    #[error("{0}")]
    Content(String),
}

/// Every lesson.
#[derive(Clone, Default)]
pub struct Catalogue {
    pub lessons: Vec<CatalogueItem>,
    /// Each lesson that failed to load or parse, by name, with the reason. An empty name stands for the list.
    pub faults: Vec<(String, Fault)>,
}

impl Catalogue {
    /// The lesson of this name, in any letter case.
    pub fn find(&self, name: &str) -> Result<CatalogueItem, Fault> {
        let is_meant = |other: &str| other.eq_ignore_ascii_case(name);
        let fault = self
            .faults
            .iter()
            .find(|(failed, _)| failed.is_empty() || is_meant(failed));
        match (self.lessons.iter().find(|item| is_meant(&item.name)), fault) {
            (Some(item), _) => Ok(item.clone()),
            (None, Some((_, fault))) => Err(fault.clone()),
            (None, None) => Err(Fault::Content(format!("There is no lesson “{name}”."))),
        }
    }
}

thread_local! {
    static CATALOGUE: ArcRwSignal<Option<Catalogue>> = {
        let catalogue = ArcRwSignal::new(None);
        let loaded = catalogue.clone();
        spawn_local(async move { loaded.set(Some(load().await)) });
        catalogue
    };
}

/// The lessons, once they have loaded. Reactive.
pub fn get() -> Option<Catalogue> {
    CATALOGUE.with(Get::get)
}

/// The lesson with this name or at this web address, once it has loaded. Reactive.
pub fn find(name: &str) -> Option<Result<CatalogueItem, Fault>> {
    match name {
        guest::PREVIEW => Some(guest::preview()),
        _ if guest::origin(name).is_some() => guest::get(name),
        _ => Some(get()?.find(name)),
    }
}

/// Downloads the lessons again, if any download has failed.
pub fn retry() {
    let catalogue = CATALOGUE.with(Clone::clone);
    let faults = catalogue.get_untracked().unwrap_or_default().faults;
    if faults
        .iter()
        .any(|fault| matches!(fault.1, Fault::Download(_)))
    {
        spawn_local(async move { catalogue.set(Some(load().await)) });
    }
}

async fn download(file: &str, what: &str) -> Result<Vec<u8>, Fault> {
    let bytes = download_bytes(file).await;
    bytes.ok_or_else(|| Fault::Download(Failure::Download(what.to_owned())))
}

/// Parses a lesson from the bytes of its file.
pub(super) fn parse(file: &str, bytes: Vec<u8>) -> Result<Lesson, Fault> {
    let text = String::from_utf8(bytes).map_err(|_| {
        Fault::Content(format!(
            "{file} is not UTF-8 text. Save the file with the UTF-8 encoding."
        ))
    })?;
    text.parse()
        .map_err(|fault| Fault::Content(format!("{file}. {fault}")))
}

async fn load() -> Catalogue {
    let mut catalogue = Catalogue::default();
    let list = download("files.txt", "The list of lessons")
        .await
        .unwrap_or_else(|fault| {
            catalogue.faults.push((String::new(), fault));
            Vec::new()
        });
    let list = String::from_utf8_lossy(&list);
    // Each file with its number and its name, in order of number.
    let mut files: Vec<(u32, &str, &str)> = Vec::new();
    for file in list
        .lines()
        .filter_map(|line| line.strip_prefix("lessons/"))
    {
        if let Some((stem, "md" | "txt")) = file.rsplit_once('.') {
            let numbered = stem
                .split_once('-')
                .and_then(|(number, name)| Some((number.parse().ok()?, name)));
            let (number, name) = numbered.unwrap_or((u32::MAX, stem));
            files.insert(
                files.partition_point(|file| file.0 <= number),
                (number, name, file),
            );
        }
    }
    let read = async |file: &str| {
        let address = format!("lessons/{}", js_sys::encode_uri_component(file));
        parse(file, download(&address, file).await?)
    };
    let lessons = join_all(files.iter().map(|file| read(file.2))).await;
    for ((number, (_, name, _)), lesson) in (1..).zip(files).zip(lessons) {
        let name = name.to_owned();
        match lesson
            .inspect(|lesson| notebook::migrate(&name, lesson))
            .map(Arc::new)
        {
            Ok(lesson) => catalogue.lessons.push(CatalogueItem {
                name,
                number,
                lesson,
            }),
            Err(fault) => catalogue.faults.push((name, fault)),
        }
    }
    catalogue
}
