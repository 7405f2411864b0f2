//! Writes tables as HTML.

use super::{Markup, Select, words};
use crate::table::{Cell, Table};

/// The columns whose cells start with a taxon's name, as in “*Trinickia soli* and 2 more”.
const STARTS_WITH_NAME: [&str; 2] = ["What it is", "Nearest named species"];

impl Markup {
    /// Writes the given `rows` of `table`. `link` says what a cell, by row and column, selects.
    pub fn table(
        &mut self,
        caption: &str,
        table: &Table,
        rows: &mut dyn Iterator<Item = usize>,
        link: &dyn Fn(usize, usize) -> Option<Select>,
    ) -> &mut Self {
        let class = |column: usize| {
            let mut cells = table.rows.iter().filter_map(|row| row.get(column));
            match cells.find(|cell| **cell != Cell::Missing) {
                Some(Cell::Text(_)) if table.columns[column].eq_ignore_ascii_case("species") => {
                    "species"
                }
                Some(Cell::Text(_))
                    if ["Reason", "Remarks", "Status"].contains(&&*table.columns[column]) =>
                {
                    "sentence"
                }
                Some(Cell::Text(_)) if table.columns[column] == "Bases" => "bases",
                Some(Cell::Text(_)) => "text",
                _ => "number",
            }
        };
        let classes: Vec<_> = (0..table.columns.len()).map(class).collect();
        self.open("table", &[])
            .element("caption", &[], caption)
            .open("thead", &[])
            .open("tr", &[]);
        for (name, class) in table.columns.iter().zip(&classes) {
            self.element("th", &[("scope", &"col"), ("class", class)], name);
        }
        self.close("tr").close("thead").open("tbody", &[]);
        for row in rows {
            self.open("tr", &[]);
            for (column, (cell, class)) in table.rows[row].iter().zip(&classes).enumerate() {
                let text = match cell {
                    Cell::Count(count) => words::count(*count),
                    _ => cell.to_string(),
                };
                self.open("td", &[("class", class)]);
                match link(row, column).filter(|_| !text.is_empty()) {
                    Some(select) => self.link(&select, &[], &text),
                    None if STARTS_WITH_NAME.contains(&&*table.columns[column]) => {
                        let end = text.find(':').or(text.find(" and ")).unwrap_or(text.len());
                        self.element("i", &[], &text[..end]).text(&text[end..])
                    }
                    None => self.text(&text),
                };
                self.close("td");
            }
            self.close("tr");
        }
        self.close("tbody").close("table")
    }
}
