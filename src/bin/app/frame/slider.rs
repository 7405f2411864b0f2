//! The one threshold slider, with the choice of algorithm.

use leptos::prelude::*;
use otulab::{Threshold, cluster::Method, plot::words};

use crate::{lessons, state::*, ui::algorithm_menu};

/// The bar at the foot of the window.
pub fn dock(analysis: &Analysis) -> AnyView {
    let floor = analysis.floor();
    let threshold = Signal::derive(analysis.with(Analysis::threshold));
    let outcome = Signal::derive(analysis.with(|analysis| {
        let results = analysis.results();
        let Some(scores) = results.sweep.get(method(), analysis.threshold()) else {
            return "no answer".to_owned();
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
