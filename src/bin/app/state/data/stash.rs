//! The user's open files, which `assets/stash.js` keeps across a reload.

use leptos::prelude::*;
use otulab::open_files::{OpenFile, OpenFiles};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File};

use crate::state::backend::Files;

#[wasm_bindgen(js_namespace = stash)]
extern "C" {
    fn get(key: u32) -> Option<Blob>;
    fn set(key: u32, blob: &Blob);
    fn list() -> Vec<u8>;
    fn save(list: &[u8], kept: &[u32], held: &[u32]);
}

thread_local! {
    static OPEN: ArcRwSignal<OpenFiles> = ArcRwSignal::new(OpenFiles::load(&list(), |key| get(key).is_some()));
}

/// Reads the state of the open files. Reactive.
pub fn open_files<T>(read: impl FnOnce(&OpenFiles) -> T) -> T {
    OPEN.with(|open| open.with(read))
}

/// Changes the state of the open files, and saves it.
pub(super) fn update<T>(change: impl FnOnce(&mut OpenFiles) -> T) -> T {
    let signal = OPEN.with(Clone::clone);
    let mut open = signal.get_untracked();
    let outcome = change(&mut open);
    if open != *signal.read_untracked() {
        let kept = Vec::from_iter(open.kept().map(|file| file.1));
        let on_trial = open.trial.iter().flat_map(|trial| &trial.version.files);
        save(
            &open.save(),
            &kept,
            &Vec::from_iter(on_trial.map(|file| file.1)),
        );
        signal.set(open);
    }
    outcome
}

/// Gives each file a key. The keys are random, because a duplicated tab shares its storage with the original.
pub(super) fn take(files: Vec<File>) -> Vec<OpenFile> {
    let keep = |file: File| {
        let key = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        set(key, &file);
        (file.name(), key)
    };
    files.into_iter().map(keep).collect()
}

pub(super) fn blobs(files: &[OpenFile]) -> Files {
    files
        .iter()
        .filter_map(|(name, key)| Some((name.clone(), get(*key)?)))
        .collect()
}

/// Replaces files on disk with copies, because the originals may change.
pub(super) fn replace(files: &[OpenFile], copies: &Files) {
    files
        .iter()
        .zip(copies)
        .for_each(|(file, copy)| set(file.1, &copy.1));
}
