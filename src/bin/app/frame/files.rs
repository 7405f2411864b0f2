//! The ways in for a user's own data: picker, drop and paste.

use leptos::{ev, html::Textarea, prelude::*};
use web_sys::{Element, File};

use crate::{state::*, ui::*};

/// The file picker.
pub fn picker() -> AnyView {
    file_button("button primary", "Open your files", open)
}

/// A box to paste or type sequences into.
pub fn paste_box(shown: RwSignal<bool>) -> AnyView {
    let text = NodeRef::<Textarea>::new();
    let analyse = move || {
        if let Some(text) = text.get() {
            data::open(Origin::Text(text.value()));
            shown.set(false);
        }
    };
    let area = view! {
        <textarea
            node_ref=text
            rows="7"
            spellcheck="false"
            placeholder=">isolate1;species=Bacillus_subtilis;\nTACGTAGGTGGCAAGCGTTGTCCGGAATTATTGGGCGTAAAGGG…"
        />
    };
    view! {
        <div class="panel stack" hidden=move || !shown.get()>
            {field("Sequences in FASTA format", area.into_any())}
            {controls(vec![button("Analyse", analyse), aside("Species names are optional. Nothing leaves your machine.")])}
        </div>
    }
    .into_any()
}

/// Takes files that are dropped, and files or FASTA text that are pasted, anywhere on the page.
pub fn drop_zone() -> AnyView {
    // Entering one element comes before leaving the last, so a count tells when the page is left.
    let depth = RwSignal::new(0_u32);
    let has_files = |event: &ev::DragEvent| {
        event
            .data_transfer()
            .is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragenter, move |event| {
        depth.update(|depth| *depth += u32::from(has_files(&event)))
    });
    window_event_listener(ev::dragleave, move |_| {
        depth.update(|depth| *depth = depth.saturating_sub(1))
    });
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        depth.set(0);
        if has_files(&event) {
            event.prevent_default();
            give(event.data_transfer().and_then(|data| data.files()), open);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let in_field = matches!(
            event_target::<Element>(&event)
                .closest("textarea, input:not([type=file], [type=range])"),
            Ok(Some(_))
        );
        if let Some(clipboard) = event.clipboard_data().filter(|_| !in_field) {
            match clipboard.get_data("text") {
                Ok(text) if text.trim_start().starts_with('>') => data::open(Origin::Text(text)),
                _ => give(clipboard.files(), open),
            }
        }
    });
    live(move || {
        (depth.get() > 0).then(|| {
            view! { <div class="drop-zone">"Drop your files. They stay on your machine."</div> }
                .into_any()
        })
    })
}

fn open(files: Vec<File>) {
    data::open(Origin::Files(files));
}
