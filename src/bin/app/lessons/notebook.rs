//! Stores what a student has written in the browser's local storage, until it is erased.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use gloo::events::EventListener;
use leptos::prelude::*;
use otulab::lesson::{
    Lesson,
    sheet::{Note, Sheet, Slot},
    student_key,
};
use web_sys::Storage;

// The names under which the parts of a [`Sheet`] are kept.
pub const NAME: &str = "name";
pub const STUDENT: &str = "student";
pub const CONCLUSION: &str = "conclusion";
pub const PRACTICAL: &str = "practical";
pub const FEEDBACK: &str = "feedback";

thread_local! {
    /// What the browser refused to store. It is kept in memory until the page is closed.
    static UNSAVED: RefCell<BTreeMap<String, String>> = RefCell::default();
    static CHANGED: ArcTrigger = {
        // Other tabs write too.
        EventListener::new(&window(), "storage", |_| CHANGED.with(Notify::notify)).forget();
        ArcTrigger::new()
    };
}

/// The start of every storage key. It includes the format's version, and the site's path because several sites
/// can share a host.
fn prefix() -> String {
    let path = location().pathname().unwrap_or_default();
    format!("otulab 1 {} ", path.trim_end_matches("index.html"))
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The text that is kept under a name. Reactive.
pub fn read(name: &str) -> Option<String> {
    CHANGED.with(Track::track);
    let unsaved = UNSAVED.with_borrow(|unsaved| unsaved.get(name).cloned());
    unsaved.or_else(|| storage()?.get_item(&(prefix() + name)).ok()?)
}

/// Keeps a text under a name.
pub fn write(name: &str, text: &str) {
    let saved = storage().is_some_and(|storage| storage.set_item(&(prefix() + name), text).is_ok());
    UNSAVED.with_borrow_mut(|unsaved| match saved {
        true => unsaved.remove(name),
        false => unsaved.insert(name.to_owned(), text.to_owned()),
    });
    CHANGED.with(Notify::notify);
}

/// Whether something would be lost on a reload. Reactive.
pub fn has_unsaved() -> bool {
    CHANGED.with(Track::track);
    UNSAVED.with_borrow(|unsaved| !unsaved.is_empty())
}

/// Every name under which something is kept. Reactive.
fn names() -> Vec<String> {
    CHANGED.with(Track::track);
    let mut names: Vec<_> = UNSAVED.with_borrow(|unsaved| unsaved.keys().cloned().collect());
    if let Some(storage) = storage() {
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
        let own = keys.filter_map(|key| Some(key.strip_prefix(&prefix())?.to_owned()));
        names.extend(own);
    }
    names
}

/// Erases everything whose name begins with `start`.
pub fn erase(start: &str) {
    for name in untrack(names).iter().filter(|name| name.starts_with(start)) {
        remove(name);
    }
    CHANGED.with(Notify::notify);
}

fn remove(name: &str) {
    UNSAVED.with_borrow_mut(|unsaved| unsaved.remove(name));
    storage().map(|storage| storage.remove_item(&(prefix() + name)));
}

/// The text that is kept under a name, which is empty if there is none. Reactive.
pub fn text(name: &str) -> String {
    read(name).unwrap_or_default()
}

/// Reactive.
pub fn note(slot: &Slot) -> Option<Note> {
    Note::from_stored(&read(&slot.name())?)
}

/// Every note, by lesson and then in the order of the steps. Reactive.
pub fn notes() -> Vec<(Slot, Note)> {
    let slots = BTreeSet::from_iter(names().iter().filter_map(|name| Slot::named(name)));
    let notes = slots.into_iter().filter_map(|slot| {
        Some((
            (slot.lesson.clone(), note(&slot)?.number, slot.clone()),
            note(&slot)?,
        ))
    });
    BTreeMap::from_iter(notes)
        .into_iter()
        .map(|((.., slot), note)| (slot, note))
        .collect()
}

/// Upgrades a lesson's notes that an older version stored without their step's number. That version stored a note
/// under the step's title. Several steps can share a title, so a note goes to the first step with its title and
/// question.
pub fn migrate(name: &str, lesson: &Lesson) {
    for (number, step) in (1..).zip(&lesson.steps) {
        let slot = Slot::new(name, step, "");
        for old in [
            slot.clone(),
            Slot {
                step: step.title.clone(),
                ..slot.clone()
            },
        ] {
            if let Some(note) = untrack(|| note(&old)).filter(|note| note.number == 0) {
                write(&slot.name(), &Note { number, ..note }.stored());
                if old != slot && !untrack(has_unsaved) {
                    remove(&old.name());
                }
                break;
            }
        }
    }
}

/// All of the student's work, except for work on a previewed lesson.
pub fn sheet(saved: String) -> Sheet {
    let [name, id, practical, feedback, conclusion] =
        [NAME, STUDENT, PRACTICAL, FEEDBACK, CONCLUSION].map(text);
    let mut notes = notes();
    notes.retain(|note| note.0.lesson != super::guest::PREVIEW);
    Sheet {
        name,
        id,
        saved,
        practical,
        feedback,
        conclusion,
        notes,
    }
}

/// Loads the work from a saved file, and returns whether it did so. It asks before overwriting any work in this
/// browser.
pub fn restore(sheet: &Sheet) -> bool {
    let texts = [
        (NAME, &sheet.name),
        (STUDENT, &sheet.id),
        (PRACTICAL, &sheet.practical),
        (FEEDBACK, &sheet.feedback),
        (CONCLUSION, &sheet.conclusion),
    ];
    let present = untrack(|| self::sheet(String::new()));
    let is_other = !present.id.is_empty() && student_key(&present.id) != student_key(&sheet.id);
    let differs = |(slot, note): &(Slot, Note)| {
        present
            .notes
            .iter()
            .any(|own| own.0 == *slot && own.1.given != note.given)
    };
    let loses_text =
        !sheet.conclusion.is_empty() && !sheet.conclusion.contains(&present.conclusion);
    let question = match is_other {
        true => format!("This browser holds the answers of student {}. Erase them, and open the answers of student {}?", present.id, sheet.id),
        false => "Some answers in this browser differ from those in the file. Replace them with the answers in the file?".to_owned(),
    };
    if (is_other || loses_text || sheet.notes.iter().any(differs))
        && window().confirm_with_message(&question) != Ok(true)
    {
        return false;
    } else if is_other {
        erase("");
    }
    for (name, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
        write(name, text);
    }
    for (slot, note) in &sheet.notes {
        write(&slot.name(), &note.stored());
    }
    true
}
