//! Which reference is in use, and the means to put the user's own in its place.

use std::cell::{Cell, RefCell};

use leptos::{prelude::*, task::spawn_local};
use otulab::results::{CheckReference, Run};
use web_sys::File;

use crate::{
    state::{backend::named, *},
    ui::*,
};

thread_local! {
    /// The user's reference, in words.
    static TITLE: ArcRwSignal<String> = ArcRwSignal::default();
    /// Why the last files did not become the reference, if they did not.
    static FAULT: ArcRwSignal<Option<String>> = ArcRwSignal::default();
    /// Those files, which may have been meant as data.
    static REFUSED: RefCell<Vec<File>> = RefCell::default();
    /// Counts the choices of a reference, so that a slow one does not undo a later one.
    static CHOICE: Cell<u32> = const { Cell::new(0) };
}

fn begin_choice() -> u32 {
    FAULT.with(|fault| fault.set(None));
    CHOICE.set(CHOICE.get() + 1);
    CHOICE.get()
}

/// Makes `files` the reference once they have proved fit, so that wrong ones leave the last in place.
pub fn take(files: Vec<File>) {
    let (choice, names) = (begin_choice(), Vec::from_iter(files.iter().map(File::name)));
    let title = literal(&words::listed(names.iter().map(String::as_str)));
    spawn_local(async move {
        let loaded = backend().load(Origin::Files(named(files.clone()))).await;
        let reference = loaded.clone().ok();
        let checked = match loaded {
            Ok(_) => {
                backend()
                    .ask(
                        &Run {
                            reference,
                            ..Run::default()
                        },
                        CheckReference,
                    )
                    .await
            }
            Err(failure) => Err(failure),
        };
        match checked {
            _ if choice != CHOICE.get() => {}
            Ok(genes) => {
                TITLE.with(|it| {
                    it.set(format!(
                        "{title}, with {}",
                        words::counted(genes, "named sequence")
                    ))
                });
                return set_reference(reference);
            }
            Err(failure) if failure.is_cancelled() => {}
            Err(failure) => {
                let text = format!(
                    "**{title} was not taken, and the earlier reference stays.** {}",
                    literal(&failure.to_string())
                );
                REFUSED.set(files);
                FAULT.with(|fault| fault.set(Some(text)));
            }
        }
        reference.inspect(|&it| backend().release(it));
    });
}

/// Says which reference is in use, with buttons that change it.
pub fn chooser() -> AnyView {
    let data = expect_context::<Data>();
    on_cleanup(|| FAULT.with(|fault| fault.set(None)));
    let in_use = || {
        match own_reference() {
        Some(_) => format!("The reference is **your own**: {}. It lasts as long as this tab.", TITLE.with(Get::get)),
        None => "The reference is the built-in one: [type strains](?example=type-strains&view=data), the strains that define \
                 each named species. Drop any labelled file here to use that instead."
            .to_owned(),
    }
    };
    let back = || {
        begin_choice();
        set_reference(None);
    };
    let analyse = move || {
        begin_choice();
        data.open(REFUSED.take());
    };
    let fault = move || {
        let text = FAULT.with(Get::get)?;
        let offer = controls(vec![button("Open as data instead", analyse)]);
        Some(view! { <div class="stack" role="alert">{notice(text)}{offer}</div> }.into_any())
    };
    stack(vec![
        aside(in_use),
        controls(vec![
            file_button("button", "Use your own reference", take),
            live(move || own_reference().map(|_| button("Back to the built-in reference", back))),
        ]),
        live(fault),
    ])
}
