//! The threshold slider that all views share, with the menu of algorithms.

use leptos::prelude::*;
use otulab::{Threshold, cluster::Method, plot::words};

use crate::{lessons, state::*, ui::algorithm_menu};

/// The bar at the foot of the window.
pub fn dock(analysis: &Analysis) -> AnyView {
    follow_grips(analysis);
    let floor = analysis.floor();
    let threshold = Signal::derive(analysis.with(Analysis::threshold));
    let outcome = Signal::derive(analysis.with(|analysis| {
        let results = analysis.results();
        let Some(scores) = results.sweep.get(method(), analysis.threshold()) else {
            return "no result".to_owned();
        };
        let otus = words::counted(scores.otus, "OTU");
        match results.triplets.species {
            0 => otus,
            species => format!("{otus}, {}", words::ranked(species, analysis.rank())),
        }
    }));
    let best = Memo::new({
        let best = analysis.with(|analysis| lessons::marks(analysis).best);
        move |_| best()
    });
    let stop = move |class: &'static str, at: Threshold, label: String| {
        let share = f64::from(at.tenths().checked_sub(floor.tenths())?)
            / f64::from((1000 - floor.tenths()).max(1));
        Some(view! {
            <button type="button" class=class style=format!("--at:{share:.4}") on:click=move |_| THRESHOLD.set(at)>{label}</button>
        })
    };
    let has_threshold = || method() != Method::Conspecific;
    let offered = if analysis.results().coverage.is_16s() {
        &Method::OFFERED[..]
    } else {
        &Method::OFFERED[..6]
    };
    view! {
        <section class="dock" aria-label="Threshold and algorithm">
            <div class="reading">
                <label for="threshold">"Threshold"</label>
                <strong>{move || if has_threshold() { format!("{}%", threshold.get()) } else { "none".to_owned() }}</strong>
                <span class="outcome">{outcome}</span>
            </div>
            <div class="track" style:visibility=move || if has_threshold() { "" } else { "hidden" }>
                <input
                    id="threshold"
                    type="range"
                    min=floor.to_string()
                    max="100"
                    step="0.1"
                    prop:value=move || threshold.get().to_string()
                    aria-valuetext=move || format!("{}%: {}", threshold.get(), outcome.get())
                    on:input=|event| THRESHOLD.set(event_target_value(&event))
                />
                {stop("stop custom", Threshold::CONVENTIONAL, "customary 97%".to_owned())}
                {move || best.get().and_then(|best| stop("stop best", best.threshold, best.label()))}
            </div>
            {algorithm_menu(offered)}
        </section>
    }
    .into_any()
}

/// Lets the user drag the threshold's line in a figure, for as long as the slider is shown.
fn follow_grips(analysis: &Analysis) {
    // Where the drag began, the threshold then, and the identity that one pixel stands for.
    let (drag, analysis) = (StoredValue::new(None), analysis.clone());
    let floor = analysis.floor();
    let press = window_event_listener(leptos::ev::pointerdown, move |event| {
        let grip = event_target::<web_sys::Element>(&event);
        let span = grip
            .get_attribute("data-grip")
            .and_then(|span| span.parse::<f64>().ok());
        drag.set_value(span.map(|span| {
            (
                event.client_x(),
                untrack(|| analysis.threshold()),
                span / grip.get_bounding_client_rect().width(),
            )
        }));
        // The grip is replaced each time the figure is redrawn, so the figure itself must capture the pointer.
        if let (Some(_), Ok(Some(figure))) = (span, grip.closest(".figure")) {
            event.prevent_default();
            _ = figure.set_pointer_capture(event.pointer_id());
        }
    });
    let slide = window_event_listener(leptos::ev::pointermove, move |event| {
        if let Some((from, start, rate)) = drag.get_value().filter(|_| event.buttons() == 1) {
            let tenths =
                (10.0 * (start.percent() + rate * f64::from(event.client_x() - from))).round();
            Threshold::from_tenths((tenths as u16).clamp(floor.tenths(), 1000))
                .inspect(|to| THRESHOLD.set(to));
        }
    });
    on_cleanup(move || {
        press.remove();
        slide.remove();
    });
}
