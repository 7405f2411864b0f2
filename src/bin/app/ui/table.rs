//! A table that is paged, searched and downloaded, and whose cells can be links.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    plot::{Markup, Select, words},
    table::{Cell, Table},
};

use super::{button, download, empty_state::stays_empty};

const PAGE: usize = 20;

type Link = dyn Fn(&[Cell], usize) -> Option<Select> + Send + Sync;

/// What a [`data_table`] shows.
pub struct Rows {
    title: String,
    table: Table,
    link: Box<Link>,
}

impl Rows {
    /// A table without links.
    pub fn new(title: &str, table: Table) -> Self {
        Self {
            title: title.to_owned(),
            table,
            link: Box::new(|_, _| None),
        }
    }

    /// With links: `link` is given a row and a column, and says what that cell selects.
    pub fn linked(
        self,
        link: impl Fn(&[Cell], usize) -> Option<Select> + Send + Sync + 'static,
    ) -> Self {
        Self {
            link: Box::new(link),
            ..self
        }
    }

    fn matching(&self, search: &str) -> Vec<usize> {
        let search = search.trim().to_ascii_lowercase();
        let matches = |cell: &Cell| cell.to_string().to_ascii_lowercase().contains(&search);
        let rows = 0..self.table.rows.len();
        rows.filter(|&row| search.is_empty() || self.table.rows[row].iter().any(matches))
            .collect()
    }
}

/// Shows what `make` gives, and follows what it reads. `None` means "not yet"; a table that is
/// left without rows is hidden. `id` names the element and the download.
pub fn data_table(id: &str, make: impl Fn() -> Option<Rows> + Send + Sync + 'static) -> AnyView {
    erased(id.to_owned(), Box::new(make))
}

/// The table under other headings, without the columns whose heading is empty.
pub fn headed(mut table: Table, headings: &[&str]) -> Table {
    for row in &mut table.rows {
        let mut headings = headings.iter();
        row.retain(|_| headings.next() != Some(&""));
    }
    let kept = headings.iter().filter(|heading| !heading.is_empty());
    table.columns = kept.map(|&heading| heading.to_owned()).collect();
    table
}

/// A [`data_table`] that never changes, and has no links.
pub fn fixed_table(id: &str, title: &'static str, table: Table) -> AnyView {
    data_table(id, move || Some(Rows::new(title, table.clone())))
}

fn erased(id: String, make: Box<dyn Fn() -> Option<Rows> + Send + Sync>) -> AnyView {
    let latest = Memo::new_with_compare(move |_| make().map(Arc::new), |_, _| true);
    // The last rows stay in the layout, invisible, until the next come, so that the page does not jump.
    let rows = Memo::new_with_compare(
        move |last: Option<&Option<Arc<Rows>>>| latest.get().or(last.cloned().flatten()),
        |_, _| true,
    );
    let (search, wanted_page) = (RwSignal::new(String::new()), RwSignal::new(0_usize));
    let found = Memo::new(move |_| {
        rows.get()
            .map(|rows| rows.matching(&search.read()))
            .unwrap_or_default()
    });
    let last_page = move || found.read().len().saturating_sub(1) / PAGE;
    let page = move || wanted_page.get().min(last_page());
    let is_short = move || {
        rows.get().is_none_or(|rows| rows.table.rows.len() <= PAGE) && search.read().is_empty()
    };
    let title = move || rows.get().map(|rows| rows.title.clone());

    let html = move || {
        let mut markup = Markup::default();
        if let Some(rows) = rows.get() {
            let found = found.read();
            let mut shown = found.iter().copied().skip(page() * PAGE).take(PAGE);
            markup.table(&rows.title, &rows.table, &mut shown, &|row, column| {
                (rows.link)(&rows.table.rows[row], column)
            });
        }
        markup.finish()
    };
    let extent = move || match found.read().len() as u64 {
        all if all <= PAGE as u64 => words::counted(all, "row"),
        all => {
            let before = (page() * PAGE) as u64;
            let (first, last) = (
                words::count(before + 1),
                words::count(all.min(before + PAGE as u64)),
            );
            format!("{first}–{last} of {}", words::count(all))
        }
    };
    let turn = move |by| {
        wanted_page.set(untrack(|| {
            page().saturating_add_signed(by).min(last_page())
        }))
    };
    let name = id.clone();
    let save = move || {
        if let Some(rows) = latest.get_untracked() {
            download::save_table(&name, &rows.table);
        }
    };
    let is_empty = Signal::derive(move || latest.read().is_none());
    view! {
        <div id=id class="data-table" aria-busy=move || is_empty.get().to_string() hidden=stays_empty(is_empty)>
            <div class="table-head">
                <p class="table-title" aria-hidden="true">{title}</p>
                <input
                    type="search"
                    placeholder="Filter rows"
                    aria-label=move || format!("Filter rows: {}", title().unwrap_or_default())
                    hidden=is_short
                    on:input=move |event| {
                        search.set(event_target_value(&event));
                        wanted_page.set(0);
                    }
                />
            </div>
            <div class="scroller" role="group" tabindex="0" aria-label=title inner_html=html />
            <div class="tools">
                <span class="extent">{extent}</span>
                <span hidden=move || last_page() == 0>
                    {button("Previous", move || turn(-1))} {button("Next", move || turn(1))}
                </span>
                {button("Download TSV", save)}
            </div>
        </div>
    }
    .into_any()
}
