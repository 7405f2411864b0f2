//! Shows which reference database is in use, and lets the user replace it with their own.

use std::cell::{Cell, RefCell};

use leptos::{prelude::*, task::spawn_local};
use otulab::results::{CheckReference, Run};
use web_sys::File;

use crate::{
    state::{backend::named, *},
    ui::*,
};

thread_local! {
    /// A description of the user's reference.
    static TITLE: ArcRwSignal<String> = ArcRwSignal::default();
    /// Why the last files could not be used as the reference, if they could not.
    static FAULT: ArcRwSignal<Option<String>> = ArcRwSignal::default();
    /// Those files, kept in case the user meant to open them as data.
    static REFUSED: RefCell<Vec<File>> = RefCell::default();
    /// Counts the user's choices of a reference, so that a slow earlier choice cannot overwrite a later one.
    static CHOICE: Cell<u32> = const { Cell::new(0) };
}

fn begin_choice() -> u32 {
    FAULT.with(|fault| fault.set(None));
    CHOICE.set(CHOICE.get() + 1);
    CHOICE.get()
}

/// Makes `files` the reference. They are checked first, so that unsuitable files leave the current reference in
/// place.
pub fn take(files: Vec<File>) {
    let (choice, names) = (begin_choice(), Vec::from_iter(files.iter().map(File::name)));
    let title = literal(&words::listed(names.iter().map(String::as_str)));
    spawn_local(async move {
        let loaded = backend().load(Origin::Files(named(files.clone()))).await;
        let reference = loaded.clone().ok();
        let run = Run {
            reference,
            ..Run::default()
        };
        let checked = match loaded {
            Ok(_) => backend().ask(&run, CheckReference).await,
            Err(failure) => Err(failure),
        };
        match checked {
            _ if choice != CHOICE.get() => {}
            Ok(genes) => {
                let genes = words::counted(genes, "named sequence");
                TITLE.with(|own| own.set(format!("{title}, with {genes}")));
                return set_reference(reference);
            }
            Err(failure) if failure.is_cancelled() => {}
            Err(failure) => {
                let text = format!(
                    "**{title} could not be used as a reference, so the reference has not changed.** {}",
                    literal(&failure.to_string())
                );
                REFUSED.set(files);
                FAULT.with(|fault| fault.set(Some(text)));
            }
        }
        reference.inspect(|&files| backend().release(files));
    });
}

/// Says which reference is in use, with buttons that change it.
pub fn chooser() -> AnyView {
    let data = expect_context::<Data>();
    on_cleanup(|| FAULT.with(|fault| fault.set(None)));
    let in_use = || {
        match own_reference() {
            Some(_) => format!("The reference database is **your own**: {}. It is kept until you close this tab.", TITLE.with(Get::get)),
            None => "The reference database is the built-in one. It holds the [type \
                     strains](?example=type-strains&view=data) that define each named species. To use your own instead, \
                     drop a file of labelled sequences here."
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
