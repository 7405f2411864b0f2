//! A figure with its title, caption, table and downloads.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    metrics::Metric,
    plot::{Figure, words},
};

use super::{
    Rows, Text, aside, button, data_table, download, drawing::drawing, embed,
    empty_state::stays_empty, live, styled, toggle,
};
use crate::state::*;

/// The width of a downloaded figure in pixels, which matches the text width of a printed page.
const FILE_WIDTH: f64 = 680.0;

/// Shows the figure that `make` returns, and redraws it when anything that `make` reads changes. `None` means
/// "not ready yet". A figure that stays empty is hidden.
///
/// `id` names the downloads, and `?embed=ID` shows the figure alone. An id is the view's name, a hyphen and a
/// word. Saved embeds depend on it, so it must never change.
pub fn figure(
    id: &str,
    caption: impl Into<Text>,
    make: impl Fn() -> Option<Figure> + Send + Sync + 'static,
) -> AnyView {
    erased(id.to_owned(), caption.into(), Box::new(make))
}

/// Turns a TSV column name into a heading for the page.
fn heading(column: &str) -> String {
    let metric = column.parse::<Metric>().map(Metric::symbol).ok();
    match column {
        "reference_low" | "low" => "Low end of the range".to_owned(),
        "reference_high" | "high" => "High end of the range".to_owned(),
        "id1" => "First sequence".to_owned(),
        "id2" => "Second sequence".to_owned(),
        "ari" => "Adjusted Rand index".to_owned(),
        "r2" => "R²".to_owned(),
        _ if column.contains(char::is_uppercase) => column.to_owned(),
        _ => metric.map_or_else(
            || words::capital(column.replace('_', " ").replace("otu", "OTU")),
            str::to_owned,
        ),
    }
}

fn erased(
    id: String,
    caption: Text,
    make: Box<dyn Fn() -> Option<Figure> + Send + Sync>,
) -> AnyView {
    let figure = Memo::new_with_compare(move |_| make().map(Arc::new), |_, _| true);
    let title = Memo::new(move |last: Option<&String>| {
        figure
            .get()
            .map(|figure| figure.title.clone())
            .or(last.cloned())
            .unwrap_or_default()
    });
    let id = StoredValue::new(id);
    let unfolded = RwSignal::new(false);
    let offered = RwSignal::new(false);
    let file = move |ending: &str| {
        Some((
            format!("{}.{ending}", id.get_value()),
            figure.get_untracked()?.svg(FILE_WIDTH),
        ))
    };
    let save_svg = move || {
        if let Some((name, svg)) = file("svg") {
            download::save(&name, download::SVG, svg.as_bytes());
        }
    };
    let save_png = move || {
        if let Some((name, svg)) = file("png") {
            download::save_png(name, svg);
        }
    };
    let save_tsv = move || {
        if let Some(figure) = figure.get_untracked() {
            download::save_table(&id.get_value(), &figure.table);
        }
    };
    let table = move || {
        let rows = move || {
            figure.get().map(|figure| {
                let mut shown = figure.table.clone();
                for column in &mut shown.columns {
                    *column = heading(column);
                }
                Rows::new(&figure.title, shown).saved_as(figure.table.clone())
            })
        };
        unfolded
            .get()
            .then(|| data_table(&format!("{}-table", id.get_value()), rows))
    };
    let embed_caption = caption.clone();
    let offer = move || {
        offered.get().then_some(())?;
        if let Some(reason) = embed::why_unavailable() {
            return Some(aside(reason));
        }
        let code = embed::code(&id.get_value(), &*figure.get()?, &embed_caption.get())?;
        Some(view! { <p class="aside">"Paste this into a web page: "<code class="snippet">{code}</code></p> }.into_any())
    };
    let embedding = || embed::why_unavailable().map_or("Embed", |_| "Why no embed?");
    let is_empty = Signal::derive(move || figure.read().is_none());
    view! {
        <figure
            id=id.get_value()
            class="figure"
            class:embedded=move || EMBED.text() == Some(id.get_value())
            aria-busy=move || is_empty.get().to_string()
            hidden=stays_empty(is_empty)
        >
            <figcaption>{title}</figcaption>
            {drawing(figure)}
            {styled("aside", caption)}
            <div class="tools" role="group" aria-label=move || format!("Table and downloads: {}", title.get())>
                {toggle("Table", unfolded)}
                {button("SVG", save_svg)}
                {button("PNG", save_png)}
                {button("TSV", save_tsv)}
                {toggle(embedding, offered)}
            </div>
            {live(offer)}
            {live(table)}
        </figure>
    }
    .into_any()
}
