//! A table that is paged, searched and downloaded, and whose cells can be links.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    plot::{Markup, Select, words},
    table::{Cell, Table},
};

use super::{button, download, empty_state::stays_empty};
use crate::state::keys::ROWS;

const PAGE: usize = 20;

type Link = dyn Fn(&[Cell], usize) -> Option<Select> + Send + Sync;

/// What a [`data_table`] shows.
pub struct Rows {
    title: String,
    table: Table,
    link: Box<Link>,
    /// What is downloaded, if that is not `table`.
    file: Option<Table>,
}

impl Rows {
    /// A table without links.
    pub fn new(title: &str, table: Table) -> Self {
        Self {
            title: title.to_owned(),
            table,
            link: Box::new(|_, _| None),
            file: None,
        }
    }

    /// Adds links. `link` takes a row and a column number, and returns what that cell selects.
    pub fn linked(
        self,
        link: impl Fn(&[Cell], usize) -> Option<Select> + Send + Sync + 'static,
    ) -> Self {
        Self {
            link: Box::new(link),
            ..self
        }
    }

    /// Adds a fuller version of the same rows. That version is downloaded, and the filter searches it too.
    pub fn saved_as(self, file: Table) -> Self {
        Self {
            file: Some(file),
            ..self
        }
    }

    fn file(&self) -> &Table {
        self.file.as_ref().unwrap_or(&self.table)
    }

    /// The title without its percentages, so that it stays the same as the slider moves.
    fn subject(&self) -> String {
        let words = self.title.split_whitespace();
        Vec::from_iter(words.filter(|word| !word.contains('%'))).join(" ")
    }

    fn matching(&self, search: &str) -> Vec<usize> {
        let search = search.trim().to_ascii_lowercase();
        let matches = |cell: &Cell| cell.to_string().to_ascii_lowercase().contains(&search);
        let rows = 0..self.table.rows.len();
        let tables = || [&self.table].into_iter().chain(&self.file);
        rows.filter(|&row| {
            search.is_empty() || tables().any(|table| table.rows[row].iter().any(matches))
        })
        .collect()
    }
}

/// The reader's page and filter in a table. They are kept in the browser's history, until the table's subject
/// changes.
#[derive(Clone, Default, PartialEq)]
struct Place {
    /// From 0.
    page: usize,
    filter: String,
}

impl Place {
    /// Reactive.
    fn read(id: &str, subject: &str) -> Option<Self> {
        let (lines, start) = (ROWS.text()?, format!("{id}\t{subject}\t"));
        let rest = lines.lines().find_map(|line| line.strip_prefix(&start))?;
        let (page, filter) = rest.split_once('\t')?;
        let (page, filter) = (page.parse().ok()?, filter.to_owned());
        Some(Self { page, filter })
    }

    fn write(&self, id: &str, subject: &str) {
        let (lines, start) = (ROWS.text().unwrap_or_default(), format!("{id}\t"));
        let own = format!("{start}{subject}\t{}\t{}", self.page, self.filter);
        let others = lines.lines().filter(|line| !line.starts_with(&start));
        let own = (*self != Self::default()).then_some(&*own);
        ROWS.set(Vec::from_iter(others.chain(own)).join("\n"));
    }
}

/// Shows the rows that `make` returns, and follows whatever `make` reads. `None` means "not ready yet". A table
/// that stays empty is hidden. `id` names the element and the download.
pub fn data_table(id: &str, make: impl Fn() -> Option<Rows> + Send + Sync + 'static) -> AnyView {
    erased(id.to_owned(), Box::new(make))
}

/// Replaces a table's headings. A column whose new heading is empty is removed.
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
    let id = StoredValue::new(id);
    let subject = Memo::new(move |_| rows.get().map(|rows| rows.subject()).unwrap_or_default());
    let place =
        Memo::new(move |_| Place::read(&id.read_value(), &subject.read()).unwrap_or_default());
    let go = move |page, filter| {
        untrack(|| Place { page, filter }.write(&id.get_value(), &subject.get()))
    };
    let search = Memo::new(move |_| place.get().filter);
    let is_filtered = move || !search.read().trim().is_empty();
    let found = Memo::new(move |_| {
        rows.get()
            .map(|rows| rows.matching(&search.read()))
            .unwrap_or_default()
    });
    let last_page = move || found.read().len().saturating_sub(1) / PAGE;
    let page = move || place.read().page.min(last_page());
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
            let first = words::count(before + 1);
            let last = words::count(all.min(before + PAGE as u64));
            format!("{first}–{last} of {}", words::count(all))
        }
    };
    let turn = move |by| {
        untrack(|| {
            go(
                page().saturating_add_signed(by).min(last_page()),
                search.get(),
            )
        })
    };
    let save_all = move || {
        if let Some(rows) = latest.get_untracked() {
            download::save_table(&id.get_value(), rows.file());
        }
    };
    let save_found = move || {
        if let Some(rows) = latest.get_untracked() {
            let mut table = rows.file().clone();
            let found = found.get_untracked().into_iter();
            table.rows = found.map(|row| rows.file().rows[row].clone()).collect();
            download::save_table(&format!("{}-filtered", id.get_value()), &table);
        }
    };
    let all = move || match is_filtered() {
        true => "Download TSV of all rows",
        false => "Download TSV",
    };
    let is_empty = Signal::derive(move || latest.read().is_none());
    view! {
        <div id=id.get_value() class="data-table" aria-busy=move || is_empty.get().to_string() hidden=stays_empty(is_empty)>
            <div class="table-head">
                <p class="table-title" aria-hidden="true">{title}</p>
                <input
                    type="search"
                    placeholder="Filter rows"
                    aria-label=move || format!("Filter rows: {}", title().unwrap_or_default())
                    hidden=is_short
                    prop:value=search
                    on:input=move |event| go(0, event_target_value(&event))
                />
            </div>
            <div class="scroller" role="group" tabindex="0" aria-label=title inner_html=html />
            <div class="tools">
                <span class="extent">{extent}</span>
                <span hidden=move || last_page() == 0>
                    {button("Previous", move || turn(-1))} {button("Next", move || turn(1))}
                </span>
                {move || is_filtered().then(|| view! { <span>{button("Download TSV of the filtered rows", save_found)}</span> })}
                {move || button(all(), save_all)}
            </div>
        </div>
    }
    .into_any()
}
