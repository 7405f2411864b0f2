//! Tab-separated tables that a spreadsheet can open safely.

use std::io::{self, Write};

use crate::table::{Cell, Table};

/// Writes rows of cells.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front. Every table does this in the
/// same way, so tables can still be joined on their ids.
pub struct Tsv<'a> {
    pub out: &'a mut dyn Write,
    guarded: bool,
}

impl<'a> Tsv<'a> {
    /// Writes to `out`.
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, guarded: true }
    }

    /// Adds no apostrophes, for output that only programs read.
    pub fn verbatim(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            guarded: false,
        }
    }

    /// Makes a writer to another `out` that escapes text as this writer does.
    pub fn like<'b>(&self, out: &'b mut dyn Write) -> Tsv<'b> {
        Tsv {
            out,
            guarded: self.guarded,
        }
    }

    /// Writes the names of the columns.
    pub fn header(&mut self, columns: &[&str]) -> io::Result<()> {
        let cells: Vec<Cell> = columns.iter().map(|&column| column.into()).collect();
        self.row(&cells)
    }

    /// Writes one row.
    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        for (column, cell) in cells.iter().enumerate() {
            if column > 0 {
                self.out.write_all(b"\t")?;
            }
            match cell {
                Cell::Text(text) => self.text(text)?,
                Cell::Prose(_) => self.text(&cell.to_string())?,
                other => write!(self.out, "{other}")?,
            }
        }
        self.out.write_all(b"\n")
    }

    /// Writes a header and all rows.
    pub fn table(&mut self, table: &Table) -> io::Result<()> {
        self.header(&table.columns.iter().map(String::as_str).collect::<Vec<_>>())?;
        table.rows.iter().try_for_each(|row| self.row(row))
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        let start = text.trim_start_matches(|character: char| {
            character.is_whitespace() || character.is_control()
        });
        // A spreadsheet strips an opening quote, and would then find what follows it.
        if self.guarded && start.starts_with(['=', '+', '-', '@', '"']) {
            self.out.write_all(b"'")?;
        }
        for (at, part) in text.split(char::is_control).enumerate() {
            if at > 0 {
                self.out.write_all(b" ")?;
            }
            self.out.write_all(part.as_bytes())?;
        }
        Ok(())
    }
}

/// A table as text.
///
/// ```
/// use otulab::{table::Table, tsv::tsv};
/// let table = Table::new(["id", "size"], [["=1+1".into(), 3_u32.into()]]);
/// assert_eq!(tsv(&table), "id\tsize\n'=1+1\t3\n");
/// ```
pub fn tsv(table: &Table) -> String {
    let mut bytes = Vec::new();
    Tsv::new(&mut bytes)
        .table(table)
        .expect("memory takes every write");
    String::from_utf8(bytes).expect("all cells are text")
}
