//! Decides whether a dropped file is a lesson, a file of saved answers, or data.

use leptos::{prelude::*, task::spawn_local};
use otulab::{
    lesson::{is_lesson, sheet::Sheet},
    plot::{Select, prose::literal},
};
use web_sys::File;

use super::{answer_sheet, class};
use crate::{
    lessons::{guest, notebook},
    state::{backend::bytes_of, *},
    views,
};

/// Opens the files that the user has picked or dropped, according to what they contain.
pub fn take(data: Data, files: Vec<File>) {
    if *untrack(views::current) == class::VIEW {
        return class::take(files);
    }
    let could_be_text = |file: &File| {
        file.size() <= guest::MAX_BYTES as f64
            && [".md", ".txt"]
                .iter()
                .any(|ending| file.name().to_lowercase().ends_with(ending))
    };
    let [file] = &files[..] else {
        return data.open(files);
    };
    if !could_be_text(file) {
        return data.open(files);
    }
    spawn_local(async move {
        let name = files[0].name();
        let bytes = bytes_of(&files[0]).await.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        if Sheet::starts(&text) {
            restore(&name, &text);
        } else if is_lesson(&text) {
            preview(&name, &text);
        } else {
            data.open(files);
        }
    });
}

fn restore(name: &str, text: &str) {
    alerts::clear();
    match text.parse() {
        Ok(sheet) if notebook::restore(&sheet) => {
            address::go(&Select::view(answer_sheet::VIEW.name).with(LESSON.name, ""))
        }
        Ok(_) => {}
        Err(reason) => alerts::warn(&format!(
            "**{} could not be opened.** {reason} Your answers in this browser are unchanged.",
            literal(name)
        )),
    }
}

fn preview(name: &str, text: &str) {
    alerts::clear();
    guest::set_preview(name, text);
    // An author who corrects a step and drops the file again stays at that step.
    let step = untrack(|| {
        STEP.get::<usize>()
            .filter(|_| LESSON.text().as_deref() == Some(guest::PREVIEW))
    })
    .unwrap_or(1);
    let place = untrack(|| guest::preview().ok()?.places().take(step).last());
    address::follow(
        &place.map_or(LESSON.select(guest::PREVIEW).to_string(), |place| {
            place.select()
        }),
    );
}
