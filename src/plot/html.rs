//! Writes tables as HTML.

use super::{Markup, Select, words};
use crate::table::{Cell, Table};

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
            let first = cells.find(|cell| **cell != Cell::Missing);
            match &*table.columns[column] {
                _ if !matches!(first, Some(Cell::Text(_) | Cell::Prose(_))) => "number",
                "Species" | "species" => "species",
                "Reason" | "Remarks" | "Status" => "sentence",
                "Bases" => "bases",
                _ => "text",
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
                let mut content = Markup::default();
                match cell {
                    Cell::Count(count) => content.text(&words::count(*count)),
                    Cell::Prose(text) => content.prose(text),
                    _ => content.text(&cell.to_string()),
                };
                let content = content.finish();
                self.open("td", &[("class", class)]);
                match link(row, column).filter(|_| !content.is_empty()) {
                    Some(select) => self.open_link(&select, &[]).trusted(&content).close("a"),
                    None => self.trusted(&content),
                };
                self.close("td");
            }
            self.close("tr");
        }
        self.close("tbody").close("table")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tsv::Tsv;

    #[test]
    fn a_taxon_is_italic_in_the_page_and_plain_in_a_file() {
        let name = "=[Clostridium] *b* <img>";
        let table = Table::new(["Name", "Link"], [[name, name].map(Cell::taxon)]);
        let mut markup = Markup::default();
        let link = |_, column| (column == 1).then(|| Select::species("a"));
        markup.table("Names", &table, &mut (0..1), &link);
        let html = markup.finish();
        let italic = "<i>=[Clostridium] *b* &lt;img&gt;</i>";
        assert!(html.contains(&format!("{italic}</td>")), "{html}");
        assert!(html.contains(&format!("{italic}</a>")), "{html}");

        let mut file = Vec::new();
        Tsv::new(&mut file).table(&table).unwrap();
        let expected = format!("Name\tLink\n'{name}\t'{name}\n");
        assert_eq!(String::from_utf8(file).unwrap(), expected);
    }
}
