//! Shows what the worker is doing and how long it will take, with a button to cancel.

use leptos::prelude::*;

use crate::{
    state::backend,
    ui::{button, live},
};

/// A card that floats over the view during long work. If the view already has a result, the card sits in a corner.
pub fn progress() -> AnyView {
    let backend = backend();
    let busy = Memo::new(move |_| backend.status().is_some());
    let stage = Memo::new(move |_| backend.status().map(|status| status.label));
    let time_left = move || match backend.status().and_then(|status| status.seconds_left) {
        Some(seconds @ ..90.0) => format!("About {} s left in this stage", seconds.ceil() as u32),
        Some(seconds) => format!(
            "About {} min left in this stage",
            (seconds / 60.0).round() as u32
        ),
        None => "\u{a0}".to_owned(),
    };
    let percent = move || Some((100.0 * backend.status()?.fraction?) as u32);
    live(move || {
        busy.get().then(|| {
            view! {
                <div class="progress">
                    <div>
                        <div>
                            <p role="status">{stage}</p>
                            <p class="aside">{time_left}</p>
                        </div>
                        {button("Cancel", move || backend.cancel())}
                        <progress max="100" value=percent aria-label="Progress of this stage" />
                    </div>
                </div>
            }
            .into_any()
        })
    })
}
