//! A button that asks for files.

use leptos::prelude::*;
use web_sys::{File, FileList, HtmlInputElement};

/// A button that opens the file picker, and passes the chosen files to `take`.
pub fn file_button(
    class: &'static str,
    label: &'static str,
    take: impl Fn(Vec<File>) + 'static,
) -> AnyView {
    let change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        give(input.files(), &take);
        // Otherwise picking the same file again, as after editing it, fires no `change` event.
        input.set_value("");
    };
    view! { <label class=class>{label}<input type="file" multiple on:change=change /></label> }
        .into_any()
}

/// Passes the files of a picker, a drop or a paste to `take`, if there are any.
pub fn give(list: Option<FileList>, take: impl Fn(Vec<File>)) {
    let files: Vec<_> = list
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
        .collect();
    if !files.is_empty() {
        take(files);
    }
}
